"""The flow under check, and the form of an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args, get_type_hints

from pydantic import BaseModel

from lastro.cases import events as e
from lastro.cases.flow import Flow
from lastro.cases.roles import Role
from lastro.core.text import fold
from lastro.core.wording import Reason
from lastro.quality.runs import Run, read_runs, store_of
from lastro.workspace import Lastro

Status = Literal["pass", "fail", "unknown"]

ENOUGH_RUNS = 10
"""Fewer cases than this, all alike, show no habit."""

_LATEST_RUNS = 200
_MOST_NAMED = 8
_PLACEHOLDERS = frozenset(
    {"", "na", "none", "nothing", "nada", "nenhum", "nobody", "ninguem", "todo", "tbd", "x", "xxx"}
)


class Answer(NamedTuple):
    status: Status
    evidence: Reason
    action: Reason | None = None
    """What to do, unless it passes."""


@dataclass(frozen=True)
class Subject:
    lastro: Lastro
    flow: Flow

    @cached_property
    def runs(self) -> list[Run]:
        """The latest cases that this version of the flow ran to their end, or to a person."""
        store = store_of(self.lastro)
        cases = store.query(
            "SELECT id, status, seq FROM cases WHERE tenant = :tenant AND flow = :flow"
            " AND status IN ('completed', 'partial', 'waiting') ORDER BY opened_at DESC, id DESC LIMIT :limit",
            flow=self.flow.name,
            limit=_LATEST_RUNS,
        )
        return [run for run in read_runs(store, cases) if run.opened.flow_version == self.flow.version]

    @cached_property
    def roles(self) -> list[Role]:
        """Those that the flow's author declared, without the parts that a model's role is made of."""
        parts = tuple(name + e.UNDER for name, role in self.flow.roles.items() if role.backing)
        return [role for name, role in self.flow.roles.items() if not name.startswith(parts)]

    def deliveries(self, role: Role) -> list[e.Delivered]:
        steps = (event for run in self.runs for event in run.events)
        return [event for event in steps if isinstance(event, e.Delivered) and event.task.role == role.name]


def is_placeholder(text: str | None) -> bool:
    return "".join(filter(str.isalnum, fold(text or ""))) in _PLACEHOLDERS


def is_a_pattern(role: Role) -> bool:
    return role.body.function.__module__.startswith("lastro.patterns.")


def some(names: Sequence[object]) -> list[object]:
    """The first few, for a sentence."""
    return [*names[:_MOST_NAMED], *[f"+{len(names) - _MOST_NAMED}"] * (len(names) > _MOST_NAMED)]


def types_in(annotation: object, seen: set[type] | None = None) -> Iterator[type]:
    """Every class that a value of this type can hold, at any depth, but for those `seen` and what is in them."""
    seen = set() if seen is None else seen
    inner = list(get_args(annotation))
    if isinstance(annotation, type) and annotation not in seen:
        seen.add(annotation)
        yield annotation
        if issubclass(annotation, BaseModel):
            annotation.model_rebuild()
            inner += [field.annotation for field in annotation.model_fields.values()]
        elif is_dataclass(annotation) or issubclass(annotation, tuple | dict):
            inner += get_type_hints(annotation).values()
    for each in inner:
        yield from types_in(each, seen)
