"""The wait, rework and volume of each step, ranked by the time that is lost there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from math import ceil, inf
from statistics import median
from typing import Any

from lastro.core.clock import from_micros
from lastro.core.wording import Language, Reason, Wording
from lastro.quality.bottlenecks.kinds import Kind
from lastro.quality.bottlenecks.log import ProcessLog, Visit
from lastro.quality.figures import SECOND, Rate

_OVERLAPS = Wording(
    "bottlenecks.overlaps",
    en="Steps that began while another of their case was under way, and so did not wait: {count:number}.",
    pt="Etapas iniciadas com outra do mesmo caso em andamento, e que por isso não esperaram: {count:number}.",
)
_UNFINISHED = Wording(
    "bottlenecks.unfinished",
    en="Unfinished steps: {count:number}. They count in the volume. Their time, and the wait after them, are unknown.",
    pt="Etapas não concluídas: {count:number}. Contam no volume. O tempo delas e a espera seguinte são desconhecidos.",
)


@dataclass
class Times:
    """Durations in microseconds. Each figure is None while there are none."""

    each: list[int] = field(default_factory=list)

    @property
    def total(self) -> int | None:
        return sum(self.each) if self.each else None

    @property
    def median(self) -> float | None:
        return median(self.each) if self.each else None

    @property
    def p90(self) -> int | None:
        return sorted(self.each)[ceil(len(self.each) * 0.9) - 1] if self.each else None

    def to_json(self) -> dict[str, Any]:
        figures = {"total_seconds": self.total, "median_seconds": self.median, "p90_seconds": self.p90}
        return {"of": len(self.each)} | {name: value and value / SECOND for name, value in figures.items()}


@dataclass
class StepFigures:
    name: str
    kind: Kind
    cases: int = 0
    visits: int = 0
    unfinished: int = 0
    overlapping: int = 0
    reworked: int = 0
    """The cases that came back to it."""
    redone: int = 0
    """Microseconds of work in those returns."""
    wait: Times = field(default_factory=Times)
    work: Times = field(default_factory=Times)

    @property
    def waited(self) -> int:
        return self.wait.total or 0

    @property
    def lost(self) -> int:
        return self.waited + self.redone

    @property
    def rework(self) -> Rate:
        return Rate(self.reworked, self.cases)


@dataclass(frozen=True)
class Study:
    file: str
    cases: int
    first_day: date
    last_day: date
    steps: Sequence[StepFigures]
    """The one that loses the most time first."""
    notes: Sequence[Reason]

    @property
    def days(self) -> int:
        return (self.last_day - self.first_day).days + 1

    @property
    def lost(self) -> int:
        return sum(step.lost for step in self.steps)

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        lost = self.lost
        return {
            "file": self.file,
            "cases": self.cases,
            "first_day": self.first_day.isoformat(),
            "last_day": self.last_day.isoformat(),
            "steps": [
                {
                    "rank": rank,
                    "step": step.name,
                    "lost_seconds": step.lost / SECOND,
                    "share_of_lost": step.lost / lost if lost else None,
                    "wait": step.wait.to_json(),
                    "work": step.work.to_json(),
                    "rework": step.rework.to_json() | {"seconds": step.redone / SECOND},
                    "volume": {"cases": step.cases, "visits": step.visits, "cases_a_day": step.cases / self.days},
                    "unfinished": step.unfinished,
                    "overlapping": step.overlapping,
                    **step.kind.to_json(),
                }
                for rank, step in enumerate(self.steps, 1)
            ],
            "notes": [note.say(language) for note in self.notes],
        }


def study(log: ProcessLog) -> Study:
    steps = {visit.step: StepFigures(visit.step, log.kinds[visit.step]) for visits in log.cases for visit in visits}
    for visits in log.cases:
        _follow(sorted(visits, key=_order), steps)
    starts = [visit.start for visits in log.cases for visit in visits if visit.start is not None]
    first, last = (from_micros(each).astimezone(log.zone).date() for each in (min(starts), max(starts)))
    notes = list(log.notes)
    if overlapping := sum(step.overlapping for step in steps.values()):
        notes.append(_OVERLAPS(count=overlapping))
    if unfinished := sum(step.unfinished for step in steps.values()):
        notes.append(_UNFINISHED(count=unfinished))
    ranked = sorted(steps.values(), key=lambda step: (-step.lost, -step.cases, step.name))
    return Study(log.file, len(log.cases), first, last, ranked, notes)


def _order(visit: Visit) -> tuple[float, float, str]:
    return inf if visit.start is None else visit.start, inf if visit.end is None else visit.end, visit.step


def _follow(visits: Iterable[Visit], steps: dict[str, StepFigures]) -> None:
    """A wait is time in which nobody worked on the case, charged to the step that ended it. So none counts twice."""
    busy_until: int | None = None
    ends: dict[str, int | None] = {}
    came_back, is_known = set[str](), True
    for name, start, end in visits:
        step, last_end = steps[name], ends.get(name)
        is_return = last_end is not None and (start is None or start >= last_end)  # else two people share one turn
        step.visits += 1
        step.cases += name not in ends
        step.unfinished += end is None
        if is_return:
            came_back.add(name)
        if start is not None and busy_until is not None and (is_known or start < busy_until):
            step.wait.each.append(max(start - busy_until, 0))
            step.overlapping += start < busy_until
        is_known = end is not None  # a step left open was over, at the latest, when the case went on
        if start is not None and end is not None:
            step.work.each.append(end - start)
            step.redone += (end - start) * is_return
            busy_until = end if busy_until is None else max(busy_until, end)
        ends[name] = end if end is None or last_end is None else max(last_end, end)
    for name in came_back:
        steps[name].reworked += 1
