"""Where sources disagree over the same period, and the one review that asks a person about it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from lastro.core.clock import DAY
from lastro.core.period import Period
from lastro.inbox.reviews import Decision, Option, Question, withdraw_review
from lastro.knowledge.facts import questions, screening
from lastro.knowledge.facts.answers import Settlement, disagree, settle
from lastro.knowledge.facts.asking import Asked, ask, asked_about, cite_openly, openly
from lastro.knowledge.facts.history import versions
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import Key

_MOST_SHOWN = 20


class Dispute(NamedTuple):
    period: Period
    sides: Sequence[Record]
    settlement: Settlement | None


@dataclass(frozen=True)
class Conflict:
    subject: str
    predicate: str
    period: Period
    records: tuple[Record, ...]
    settlement: Settlement | None
    review: str | None
    """The one that waits for a decision."""
    _zone: ZoneInfo

    def to_json(self) -> dict[str, Any]:
        first, last = self.period.to_json(self._zone).values()
        return {
            "subjectId": self.subject,
            "predicate": self.predicate,
            "validFrom": first,
            "validUntil": last,
            "records": [record.to_json() for record in self.records],
            "settlement": self.settlement and self.settlement.to_json(),
            "review": self.review,
        }


def disputes(lens: Lens, key: Key) -> list[Dispute]:
    """Each stretch of valid time in which the same records disagree."""
    statements = lens.every("l.subject = :s AND l.predicate = :p AND l.lane = ''", s=key[0], p=key[1])
    return list(_disputes(lens, statements))


def disputed_keys(lens: Lens) -> list[Key]:
    """Where there is, or once was, a dispute."""
    return sorted(lens.rows.query("SELECT subject, predicate FROM fact_disputes WHERE tenant = :tenant"))


def conflicts(lens: Lens, *, settled: bool) -> Iterator[Conflict]:
    for key in disputed_keys(lens):
        for period, sides, settlement in disputes(lens, key):
            shown = tuple(record for record in sides if record.readable)
            if settlement and not (settled and len(shown) == len(sides)):
                continue
            waiting = (each.review for each in asked_about(lens.rows, key, "conflict") if each.status == "open")
            if shown:
                yield Conflict(*key, period, shown, settlement, None if settlement else next(waiting, None), lens.zone)


def reconsider(write: Write, keys: Collection[Key], changed: Mapping[Key, Period] | None = None) -> set[Key]:
    """Leave one open review for each of these with an unsettled dispute, and none for the rest. Gives the former.

    Only a new statement can start a dispute, so `changed` gives the periods of those.
    """
    before, unsettled = screening.ever_disputed(write.transaction, keys), set()
    for key in sorted(before | screening.suspects(write.transaction, changed or {})):
        found = disputes(write.lens, key)
        if found and key not in before:
            write.insert("fact_disputes", [{"subject": key[0], "predicate": key[1]}])
        waiting = [dispute for dispute in found if not dispute.settlement]
        _keep_asking(write, key, waiting)
        if waiting:
            unsettled.add(key)
    return unsettled


def choose(
    write: Write, chosen: Sequence[Record], over: Collection[str], *, by: str, until: int, **details: str
) -> None:
    addresses = [(record.row.line, record.version) for record in chosen]
    write.mark("chosen", addresses, by=by, until=until, over=sorted(over), **details)


def decided(write: Write, asked: Asked, sides: Sequence[Record], decision: Decision) -> None:
    """A review's choice is a source, and stands for the records of it that the review showed."""
    chosen = [side for side in sides if side.source.id == decision.choice]
    if chosen and not _was_applied(asked, sides):
        until = write.at + chosen[0].policy.decision_lasts
        choose(write, chosen, asked.records, by=decision.by, until=until, reason=decision.reason, review=asked.review)
        reconsider(write, [asked.key])


def _was_applied(asked: Asked, sides: Sequence[Record]) -> bool:
    return any(mark.says.get("review") == asked.review for side in sides for mark in side.marks("chosen"))


def _disputes(lens: Lens, statements: Sequence[Record]) -> Iterator[Dispute]:
    starting: dict[int, list[tuple[int, Record]]] = {}
    for version in versions(lens, statements):
        for period in version.periods if version.record.stands else ():
            starting.setdefault(period.start, []).append((period.end, version.record))
            starting.setdefault(period.end, [])
    holding: list[tuple[int, Record]] = []
    for start, end in pairwise(sorted(starting)):
        holding = [each for each in holding if each[0] > start] + starting[start]
        if disagree(sides := sorted((record for _, record in holding), key=lambda record: record.source.id)):
            yield Dispute(Period(start, end), sides, settle(sides, lens.now))


def _keep_asking(write: Write, key: Key, waiting: Sequence[Dispute]) -> None:
    topic, sides = " ".join(key), list({side.id: side for dispute in waiting for side in dispute.sides}.values())
    for last in asked_about(write.transaction, key, "conflict")[-1:]:
        is_pending = last.status == "open" or (last.status == "decided" and not _was_applied(last, sides))
        if is_pending and last.records == sorted(side.id for side in sides):
            return
        if last.status == "open":
            withdraw_review(write.transaction, last.review)
            write.changed = True
    if not sides:
        write.all_clear("KNOWLEDGE_CONFLICT", write.payloads.ref(topic))
        return
    sources, days = sorted({side.source.id for side in sides}), -(-sides[0].policy.decision_lasts // DAY)
    about = openly(min(sides, key=lambda side: len(side.audiences)), topic)
    shown = sides[-_MOST_SHOWN:]
    said = [questions.SAYS(source=side.source.id, value=openly(side, side.value), id=side.id) for side in shown]
    start, end = Period(waiting[0].period.start, waiting[-1].period.end).to_json(write.lens.zone).values()
    when = questions.WHEN[bool(start), bool(end)](first=start or "", last=end or "")
    is_hidden = any(side.audiences for side in sides)  # a restricted record's dates are part of what it says
    question = Question(
        text=questions.CONFLICT(about=about, when=questions.SOME_DATES() if is_hidden else when, sides=said),
        options=tuple(Option(name=source, causes=questions.CHOOSING(source=source, days=days)) for source in sources),
        evidence=tuple(map(cite_openly, sides)),
    )
    ask(write, "conflict", topic, sides, question)
    message = questions.DISPUTED(sources=sources, about=about)
    write.alert("KNOWLEDGE_CONFLICT", write.payloads.ref(topic), message, key[0])
