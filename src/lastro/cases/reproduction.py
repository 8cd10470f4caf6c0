"""The versions behind each of a case's steps, and whether the knowledge of that time still reads the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from lastro.cases import events as e
from lastro.cases import library
from lastro.cases.library import Library, Reading
from lastro.cases.log import Log
from lastro.core.clock import from_micros
from lastro.knowledge.service import Knowledge
from lastro.knowledge.versions.contents import policy_version
from lastro.knowledge.versions.past import Moment, desk_at, erasures_since

Outcome = Literal["reproduced", "erased", "differs"]


@dataclass(frozen=True)
class Reread:
    reading: Reading
    outcome: Outcome
    """`erased` is a difference that an erasure since then may explain."""
    changed_since: bool
    """The same question gets another answer today."""

    @property
    def label(self) -> str:
        return " ".join(str(part) for part in self.reading if part)


@dataclass(frozen=True)
class StepVersions:
    seq: int
    role: str
    kind: str
    at: int
    flow_version: str
    capabilities: dict[str, str]
    knowledge: Moment | None
    policy_version: str | None
    readings: tuple[Reread, ...]

    def to_json(self) -> dict[str, Any]:
        known = self.knowledge
        return {
            **{name: getattr(self, name) for name in ("seq", "role", "kind", "flow_version", "capabilities")},
            "at": from_micros(self.at).isoformat(),
            "knowledge_revision": known and known.revision,
            "global_revision": known and known.global_revision,
            "known_at": known and from_micros(max(known.recorded_at, known.clock)).isoformat(),
            "policy_version": self.policy_version,
            "readings": [vars(each) | {"reading": each.reading._asdict()} for each in self.readings],
        }


def reproduce(log: Log, knowledge: Knowledge) -> Iterator[StepVersions]:
    """For each turn in which a role was called. It calls no role and no capability, and writes nothing."""
    opening, flow_version = log.opening, log.state.opened.flow_version

    @cache
    def library_at(moment: Moment) -> Library:
        return Library.of_case(Knowledge(desk_at(knowledge.desk, moment)), log.case, opening)

    @cache
    def digest(reading: Reading, moment: Moment) -> str:
        return library_at(moment).digest(reading)

    def reread(reading: Reading, recorded: str, moments: list[Moment]) -> Reread:
        outcome: Outcome = "reproduced"
        if all(digest(reading, moment) != recorded for moment in moments):
            outcome = "erased" if moments and erasures_since(knowledge.desk, moments[0]) else "differs"
        return Reread(reading, outcome, digest(reading, today) != recorded)

    today = Moment.of(knowledge.desk)
    for seq, event in enumerate(log.events, 1):
        if isinstance(event, e.Upgraded):
            flow_version = event.flow_version
        elif isinstance(event, e.Stepped) and (event.calls or event.read or event.called):
            moments = list(map(Moment._make, event.moments or ()))
            readings = library.load(log.payloads, event.read) if event.read else {}
            yield StepVersions(
                seq,
                event.task.role,
                event.kind,
                event.at,
                flow_version,
                dict(event.called or ()),
                moments[-1] if moments else None,
                policy_version(library_at(moments[-1]).knowledge.desk.own.current()) if moments else None,
                tuple(reread(reading, recorded, moments) for reading, recorded in readings.items()),
            )


def reproduction_json(case: str, steps: Sequence[StepVersions]) -> dict[str, Any]:
    reproduced = all(each.outcome == "reproduced" for step in steps for each in step.readings)
    return {"case": case, "reproduced": reproduced, "steps": [step.to_json() for step in steps]}
