"""Making roles whose types are known only when a pattern is put together."""

import inspect
import json
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from types import GenericAlias
from typing import Any

from lastro.cases.acceptance import Parcel
from lastro.cases.roles import Role
from lastro.cases.slots import Slot
from lastro.cases.step import Step
from lastro.core.evidence import Citation

Known = dict[str, Any]
"""Values by the label of their type."""


def typed(work: Callable[[Known, Step], object], needs: Mapping[str, Slot], delivers: Iterable[Slot]) -> Any:
    """A function that `role` can declare, with these parameters and deliveries."""

    def function(step: Step, **values: object) -> object:
        return work({needs[name].label: value for name, value in values.items()}, step)

    hints = {name: annotation_of(slot) for name, slot in needs.items()} | {"step": Step}
    function.__annotations__ = hints | {"return": reduce(operator.or_, map(annotation_of, delivers))}
    parameters = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in hints]
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return function


def annotation_of(slot: Slot) -> Any:
    annotation = slot.annotation
    if slot.many:
        annotation = GenericAlias(dict, (str, annotation | None if slot.with_gaps else annotation))
    return annotation | None if slot.optional else annotation


def description_of(role: Role) -> str:
    """For whoever chooses among roles: the first paragraph of its docstring, and what it never does."""
    summary = (inspect.getdoc(role.body.function) or "").partition("\n\n")[0]
    return f"{' '.join(summary.split())} It must never {role.never}.".strip()


def as_json(slot: Slot, value: object) -> tuple[Any, list[Citation]]:
    """A value as plain JSON, with the citations in it."""
    return json.loads(slot.whole.dump_json(value, by_alias=True)), Parcel.pack(slot, value).citations


def slot_of(role: Role, delivery: object) -> Slot:
    return next(slot for slot in role.delivers if slot.holds(delivery))
