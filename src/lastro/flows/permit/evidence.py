"""From a check on plain values to a finding. This is the one place that decides what evidence is good enough."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeVar

from lastro import Citation, InputError, Reason, Value, Wording
from lastro.facts import Answer, Record
from lastro.flows.permit.base import Base, plain
from lastro.flows.permit.times import first_instant, last_instant

T = TypeVar("T")
Outcome = Literal["met", "failed", "missing", "disputed", "untrusted", "unclear"]
"""`failed` blocks, `met` does not, and each of the others calls for a review."""

_MOST_READINGS = 64

_MISSING = Wording("permit.missing", en="There is no record of {what}.", pt="Não há registro de {what}.")
_UNREADABLE = Wording(
    "permit.unreadable",
    en='{what} is "{value}", which cannot be read as it should.',
    pt='{what} é "{value}", que não pode ser lido como deveria.',
)
_SIDE = Wording("permit.side", en="{source} says {value}", pt="{source} diz {value}")
DISPUTE = Wording(
    "permit.dispute", en="The sources disagree on {what}: {sides}.", pt="As fontes divergem sobre {what}: {sides}."
)
_SETTLED = Wording(
    "permit.settled",
    en="A conflict on {what} was settled for {source} ({how}).",
    pt="Um conflito sobre {what} foi decidido a favor de {source} ({how}).",
)
_SENTENCES = Wording("permit.sentences", en="{all:sentences}", pt="{all:sentences}")


class RuleRef(Value):
    norm: str
    item: str
    edition: str
    says: str


class Finding(Value):
    outcome: Outcome
    topic: str
    """What was checked, such as `training:NR10`."""
    subject: str
    reason: Reason
    citations: tuple[Citation, ...] = ()
    rule: RuleRef | None = None
    until: date | None = None
    """The last day of what it is about, where that runs out."""


class Verdict(NamedTuple):
    outcome: Outcome
    reason: Reason
    until: date | None = None


class _Fork(Exception):
    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class _Lacking(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class Reading:
    """One subject's values, taking one side of each conflict. It remembers the records that it gave."""

    def __init__(self, base: Base, subject: str, sides: dict[str, Record]) -> None:
        self._zone, self._subject, self._sides = base.zone, subject, sides
        self.answers = base.about(subject)
        self.used: dict[str, Record] = {}

    def peek(self, predicate: str) -> Record | None:
        """The record, without resting on it."""
        answer = self.answers.get(predicate)
        if answer is None or answer.status == "unknown":
            return None
        if (answer.status == "conflict" or len(answer.evidence) > 1) and predicate not in self._sides:
            raise _Fork(answer)
        return self._sides.get(predicate, answer.evidence[0])

    def has(self, predicate: str) -> bool:
        """One whose validity has run out still counts as said, so that asking for it finds it missing."""
        return predicate in self.answers and bool(self.answers[predicate].records)

    def value(self, predicate: str) -> Any:
        if not (record := self.peek(predicate)):
            raise self.lacks(predicate)
        self.used[predicate] = record
        return record.value

    def lacks(self, predicate: str) -> Exception:
        return _Lacking(Verdict("missing", _MISSING(what=f"{self._subject} {predicate}")))

    def unreadable(self, predicate: str) -> Exception:
        reason = _UNREADABLE(what=f"{self._subject} {predicate}", value=self.value(predicate))
        return _Lacking(Verdict("unclear", reason))

    def word(self, predicate: str) -> str:
        return plain(self.value(predicate))

    def number(self, predicate: str) -> Decimal:
        return self._as(predicate, _number)

    def first(self, predicate: str) -> datetime:
        return self._as(predicate, lambda text: first_instant(text, self._zone))

    def last(self, predicate: str) -> datetime:
        return self._as(predicate, lambda text: last_instant(text, self._zone))

    def day(self, predicate: str) -> date:
        return self.first(predicate).date()

    def _as(self, predicate: str, convert: Callable[[str], T]) -> T:
        value = self.value(predicate)
        try:
            return convert(str(value))
        except (InputError, ValueError, ArithmeticError):
            raise self.unreadable(predicate) from None


Check = Callable[[Reading], Verdict | None]
"""None where there is nothing to say."""


def weigh(
    base: Base, subject: str, topic: str, check: Check, *, because: Sequence[Record] = (), rule: RuleRef | None = None
) -> Finding | None:
    """Run a check on every side of every conflict that it meets.

    It is met only on trusted and undisputed records, and failed only if every side fails and one of them is trusted.
    `because` are the records that call for the check. They are cited, and judged in a finding of their own.
    """
    tried, disputes = _every_way(base, subject, check)
    if not (verdicts := [(verdict, used) for verdict, used in tried if verdict]):
        return None
    doubts = [base.doubts(used) for _, used in verdicts]
    outcomes = {verdict.outcome if verdict else "met" for verdict, _ in tried}
    verdict = next((verdict for verdict, _ in verdicts if verdict.outcome != "met"), verdicts[0][0])
    outcome = verdict.outcome
    if outcomes == {"failed"} and not all(doubts) and len(tried) < _MOST_READINGS:
        verdict = verdicts[doubts.index([])][0]
    elif disputes:
        outcome = "disputed"
    elif any(doubts) and outcome != "missing":
        outcome = "untrusted"
    records = [record for _, used in verdicts for record in used]
    sentences = [
        *([verdict.reason] if len(outcomes) == 1 else []),
        *(DISPUTE(what=f"{subject} {each.predicate}", sides=sides_of(each.evidence)) for each in disputes),
        *(doubt for each in doubts for doubt in each),
        *_settlements(base, records),
    ]
    cited = [*records, *(record for each in disputes for record in each.evidence), *because]
    return Finding(
        outcome=outcome,
        topic=topic,
        subject=subject,
        reason=joined(sentences),
        citations=tuple(dict.fromkeys(record.cite() for record in cited)),
        rule=rule,
        until=min((each.until for each, _ in verdicts if each.until), default=None),
    )


def sides_of(records: Sequence[Record]) -> list[Reason]:
    return [_SIDE(source=record.source.id, value=record.value) for record in records]


def joined(sentences: Sequence[Reason]) -> Reason:
    distinct = [each for index, each in enumerate(sentences) if each not in sentences[:index]]
    return distinct[0] if len(distinct) == 1 else _SENTENCES(all=distinct)


def _every_way(
    base: Base, subject: str, check: Check
) -> tuple[list[tuple[Verdict | None, list[Record]]], list[Answer]]:
    todo: list[dict[str, Record]] = [{}]
    tried: list[tuple[Verdict | None, list[Record]]] = []
    disputes: dict[str, Answer] = {}
    while todo and len(tried) < _MOST_READINGS:
        reading = Reading(base, subject, sides := todo.pop(0))
        try:
            verdict = check(reading)
        except _Lacking as lacking:
            verdict = lacking.verdict
        except _Fork as fork:
            disputes[fork.answer.predicate] = fork.answer
            todo[:0] = [sides | {fork.answer.predicate: side} for side in fork.answer.evidence]
            continue
        tried.append((verdict, list(reading.used.values())))
    return tried, list(disputes.values())


def as_number(value: object) -> Decimal | None:
    try:
        return _number(str(value))
    except (ValueError, ArithmeticError):
        return None


def _number(text: str) -> Decimal:
    if not (number := Decimal(text.replace(",", "."))).is_finite() or abs(number.adjusted()) > 20:
        raise ValueError(text)
    return number


def _settlements(base: Base, records: Sequence[Record]) -> list[Reason]:
    return [
        _SETTLED(what=each.locator, source=each.source.id, how=settled.decision.by if settled.decision else settled.how)
        for each in records
        if (settled := base.about(each.subject)[each.predicate].settlement)
    ]
