"""The contract's terms, for rules that turn on a single one."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from lastro.flows.audit.rules.frame import Audit
from lastro.flows.audit.terms.model import Term

T = TypeVar("T", bound=Term)


def confirmed(audit: Audit, kind: type[T], where: Callable[[T], bool] = lambda _: True) -> list[T]:
    return [term for term in audit.evidence.contract.terms.of(kind) if term.confirmado and where(term)]


def on(day: date | None, terms: list[T]) -> list[T]:
    return [term for term in terms if day and term.in_force(day)]
