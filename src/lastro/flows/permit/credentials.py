"""Whether something that a person holds, such as a training or an authorisation, lasts through the work."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from lastro.facts import Record
from lastro.flows.permit import words as say
from lastro.flows.permit.base import Base
from lastro.flows.permit.evidence import Reading, Verdict
from lastro.flows.permit.times import DAY, Window, months_after

_GOOD = frozenset({"VALID", "VALIDO", "VALIDA", "ACTIVE", "ATIVO", "ATIVA", "COMPLETED", "PASSED"})
_BAD = frozenset({"EXPIRED", "VENCIDO", "REVOKED", "REVOGADO", "REVOGADA", "FAILED", "REPROVADO", "SUSPENDED"})
_STARTS = {"training": "completedAt", "aso": "examinedAt", "authorization": "grantedAt", "ppe": "deliveredAt"}
KINDS = tuple(_STARTS)


@dataclass(frozen=True)
class Term:
    """The time that a check is made for."""

    window: Window
    now: datetime
    anniversary_counts: bool = False

    @property
    def today(self) -> date:
        return self.now.date()

    def last_day(self, start: date, months: int) -> date:
        return months_after(start, months) - DAY * (not self.anniversary_counts)

    def covered_by(self, end: datetime) -> Verdict:
        day = end.date()
        if end >= self.window.last:
            return Verdict("met", say.VALID(day=day), day)
        return Verdict("failed", (say.EXPIRED if day < self.today else say.RUNS_OUT)(day=day), day)

    def counted(self, start: date, months: int) -> Verdict:
        if start > self.today:
            return Verdict("unclear", say.IN_FUTURE(day=start))
        verdict = self.covered_by(datetime.combine(self.last_day(start, months), time.max, self.window.last.tzinfo))
        return verdict._replace(reason=say.COUNTED(verdict=verdict.reason, months=months, day=start))


class Leave(NamedTuple):
    predicate: str
    first: date
    last: date | None
    """None while it lasts."""


def start_of(topic: str) -> str:
    return f"{topic}.{_STARTS.get(topic.partition(':')[0], 'issuedAt')}"


def is_current(reading: Reading, topic: str, field: str) -> bool:
    """Whether a detail is stated, and is not left over from a certificate that its source has since renewed."""
    if not reading.has(f"{topic}.{field}"):
        return False
    detail, start = reading.peek(f"{topic}.{field}"), reading.peek(start_of(topic))
    if not (detail and start) or detail.source.id != start.source.id:
        return True
    return detail.period.start >= start.period.start or not detail.period.has_start


def detail(reading: Reading, topic: str, field: str) -> str:
    """The predicate of a detail that must be there."""
    if not is_current(reading, topic, field):
        raise reading.lacks(f"{topic}.{field}")
    return f"{topic}.{field}"


def holds(reading: Reading, topic: str, term: Term, *, months: int | None = None, open_ended: bool = False) -> Verdict:
    """By the earlier of the stated and the derived end, unless a source says that it has lapsed."""
    start, ends = start_of(topic), list[tuple[Verdict, Record]]()
    if months and reading.has(start):
        ends.append((term.counted(reading.day(start), months), reading.used[start]))
    if months and is_current(reading, topic, "oldestReusedAt"):
        reused = term.counted(reading.day(f"{topic}.oldestReusedAt"), months)
        ends.append(
            (reused._replace(reason=say.REUSED(verdict=reused.reason)), reading.used[f"{topic}.oldestReusedAt"])
        )
    if is_current(reading, topic, "validUntil"):
        ends.append((term.covered_by(reading.last(f"{topic}.validUntil")), reading.used[f"{topic}.validUntil"]))
    if open_ended and not ends and reading.has(start):
        ends.append((on_record(reading, start, term), reading.used[start]))
    verdict, record = min(ends, key=lambda end: _gravity(end[0]), default=(None, None))
    if _has_state(reading, topic, term.now.tzinfo):
        state, told = reading.word(f"{topic}.status"), reading.used[f"{topic}.status"]
        said = {"source": told.source.id, "state": told.value}
        if verdict and verdict.until and record and record.source.id != told.source.id:
            if state in _BAD and verdict.until >= term.today:
                return Verdict("disputed", say.CONTRADICTED(**said, other=record.source.id, day=verdict.until))
            if state in _GOOD and verdict.until < min(term.today, told.observed_at.date()):
                return Verdict("disputed", say.STILL_VALID(**said, other=record.source.id, day=verdict.until))
        if state not in _GOOD and not (verdict and verdict.outcome == "failed"):
            return Verdict("failed" if state in _BAD else "unclear", say.WITHDRAWN(**said))
    if not verdict:
        raise reading.lacks(f"{topic}.validUntil" + (f" / {start}" if months or open_ended else ""))
    return verdict


def completions(base: Base, person: str, topic: str) -> Iterator[tuple[Record, Record | None]]:
    """The hours of each completion of a course, the latest first, with its kind where that is stated."""
    while found := base.links(person, f"{topic}.hours"):
        since, kinds = found[0].period, base.links(person, f"{topic}.kind")
        yield found[0], next((each for each in kinds if each.period.start == since.start), None)
        if not since.has_start:
            return
        base = base.on(datetime.fromtimestamp(since.start // 1_000_000 - 1, base.zone))


def on_record(reading: Reading, predicate: str, term: Term) -> Verdict:
    if (day := reading.day(predicate)) > term.today:
        return Verdict("unclear", say.IN_FUTURE(day=day))
    return Verdict("met", say.ON_RECORD(day=day))


def leaves(reading: Reading) -> list[Leave]:
    found = []
    for predicate in sorted({each.rpartition(".")[0] for each in reading.answers if each.startswith("leave:")}):
        try:
            first = date.fromisoformat(predicate.removeprefix("leave:"))
        except ValueError:
            raise reading.lacks("leave:YYYY-MM-DD.until") from None
        if reading.has(f"{predicate}.until"):
            if (last := reading.day(f"{predicate}.until")) < first:
                raise reading.unreadable(f"{predicate}.until")
            found.append(Leave(predicate, first, last))
        elif reading.has(f"{predicate}.medical"):
            reading.value(f"{predicate}.medical")
            found.append(Leave(predicate, first, None))
    return found


def absences(found: list[Leave]) -> list[tuple[date, date]]:
    """The leaves that have an end, with those that touch joined: an extension is often filed as another leave."""
    joined: list[tuple[date, date]] = []
    for _, first, last in found:
        if last and joined and (first - joined[-1][1]).days <= 1:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        elif last:
            joined.append((first, last))
    return joined


def _has_state(reading: Reading, topic: str, zone: tzinfo | None) -> bool:
    """A state that began before the latest certificate did was that of an earlier one."""
    if not reading.has(f"{topic}.status"):
        return False
    state, stated, start = reading.peek(f"{topic}.status"), reading.peek(f"{topic}.validUntil"), start_of(topic)
    if not (state and state.period.has_start):
        return True
    if stated and stated.source.id == state.source.id and stated.period.start > state.period.start:
        return False
    return not reading.has(start) or datetime.fromtimestamp(state.period.start / 1e6, zone).date() >= reading.day(start)


def _gravity(verdict: Verdict) -> tuple[bool, bool, date]:
    return verdict.outcome != "failed", verdict.outcome == "met", verdict.until or date.max
