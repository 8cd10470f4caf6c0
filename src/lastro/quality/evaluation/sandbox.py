"""Where a known case runs: a store that is thrown away, and a copy of the flow whose effects have no bodies.

Reviews, demands, claims and events all stay in that store, which no worker or server watches. A capability that writes
needs an effect's intent, so it cannot be reached either. Models, and capabilities that only read, are called as usual.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lastro.cases.flow import Flow
from lastro.cases.roles import Role
from lastro.cases.slots import Slot
from lastro.core.clock import Clock, to_micros
from lastro.core.errors import LastroError, Withheld
from lastro.core.language_models import Model
from lastro.core.principal import Principal
from lastro.core.wording import Wording
from lastro.quality.evaluation.sets import KNOWLEDGE, KnownCase, invalid, within
from lastro.workspace import Lastro

SOURCES, POLICIES, FACTS, INVENTORY, DOCUMENTS = (
    "sources.json",
    "policies.json",
    "facts.jsonl",
    "inventory.csv",
    "documents",
)

WITHHELD = Wording(
    "eval.withheld", en="An evaluation does not carry out effects.", pt="Uma avaliação não realiza efeitos."
)
_STRAY = Wording(
    "eval.stray",
    en="a knowledge folder holds only {known}",
    pt="uma pasta de conhecimento só contém {known}",
)


class _StartingAt(Clock):
    def __init__(self, start: datetime) -> None:
        self._shift = to_micros(start) - super().micros()

    def micros(self) -> int:
        return super().micros() + self._shift


@contextmanager
def sandbox(real: Lastro, case: KnownCase, *, model: Model | None, knowledge: Path | None) -> Iterator[Lastro]:
    """It has the shared `knowledge` and the case's own. Of the real tenant it takes only two settings."""
    with (
        TemporaryDirectory(prefix="lastro-eval-", ignore_cleanup_errors=True) as scratch,
        Lastro(
            Path(scratch, "lastro.db"),
            tenant=real.tenant,
            principal=Principal("evaluation", frozenset(case.expected.as_roles)),
            clock=_StartingAt(case.expected.now) if case.expected.now else None,
            models=real.knowledge.desk.models,
            model=model or "none",
            capabilities=real.capabilities,
        ) as lastro,
    ):
        lastro.settings.set_zone(real.settings.zone().key)
        lastro.settings.set_remote_levels(real.settings.remote_levels())
        for folder in (knowledge, case.folder / KNOWLEDGE):
            if folder and folder.is_dir():
                _load(lastro, folder)
        yield lastro


def disarmed(flow: Flow, given: Mapping[str, tuple[Slot, object]]) -> Flow:
    """Every role runs, sampled or not, but for effects: each gives what the case says it would have, or is withheld."""

    def disarm(role: Role) -> Role:
        def stand_in(**_: Any) -> object:
            if role.name not in given:
                raise Withheld(WITHHELD())
            return given[role.name][1]

        if not role.effect:
            return replace(role, sample=None)
        hooks = {name: hook for name, hook in role.hooks.items() if name != "reconcile"}
        return replace(role, sample=None, hooks=hooks, body=replace(role.body, function=stand_in))

    made = copy(flow)
    made.roles = {name: disarm(role) for name, role in flow.roles.items()}
    made.order = [made.roles[role.name] for role in flow.order]
    made.producers = {slot: made.roles[role.name] for slot, role in flow.producers.items()}
    return made


def up_to(flow: Flow, role: str, given: Mapping[str, tuple[Slot, object]]) -> tuple[Flow, dict[str, object]]:
    """The flow cut down to a role and what it depends on, and the given deliveries, which are now among its inputs."""
    made, wanted, values = copy(flow), {role}, {}
    made.inputs = dict(flow.inputs)
    for each in reversed(flow.order):
        if each.name not in wanted:
            continue
        if each.name != role and each.name in given and each.name not in flow.fan_outs:
            slot, value = given[each.name]
            made.inputs[slot.name], values[slot.name] = slot, value
            wanted.remove(each.name)
        else:
            wanted.update(flow.producers[slot.name].name for slot in each.needs if slot.name in flow.producers)
    made.order = [each for each in flow.order if each.name in wanted]
    made.goal = flow.roles[role].delivers
    return made, values


def _load(lastro: Lastro, folder: Path) -> None:
    known = (SOURCES, POLICIES, FACTS, INVENTORY, DOCUMENTS)
    for stray in (each for each in folder.iterdir() if each.name not in known and each.name[0] not in "_."):
        raise invalid(stray, _STRAY(known=known))
    try:
        for error in _refusals(lastro, folder):
            raise error
    except LastroError as error:
        raise within(folder, error) from error


def _refusals(lastro: Lastro, folder: Path) -> Iterator[LastroError]:
    if (folder / SOURCES).exists():
        lastro.sources.add(folder / SOURCES)
    if (folder / POLICIES).exists():
        lastro.sources.set_policies(folder / POLICIES)
    if (folder / FACTS).exists():
        yield from (each.error for each in lastro.facts.add(folder / FACTS).refused)
    if (folder / INVENTORY).exists():
        yield from (each.error for each in lastro.documents.add(inventory=folder / INVENTORY).refused)
    elif (folder / DOCUMENTS).is_dir():
        for path in sorted(each for each in (folder / DOCUMENTS).iterdir() if each.name[0] != "."):
            collection = path.name if path.is_dir() else DOCUMENTS
            report = lastro.documents.add(path, owner="evaluation", collection=collection)
            yield from (each.error for each in report.refused)
