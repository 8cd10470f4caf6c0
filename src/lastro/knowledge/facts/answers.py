"""From what each source says to one answer, or to a conflict."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

from lastro.core.evidence import Citation
from lastro.knowledge.facts.records import Act, Freshness, Record
from lastro.knowledge.facts.rows import Key
from lastro.knowledge.facts.rulebook import RANKS, Rule

_FRESHEST_FIRST: tuple[Freshness, ...] = ("FRESH", "UNKNOWN", "STALE", "EXPIRED")
_DAY = re.compile(r'"\d{4}-\d\d-\d\d"')


class Settlement(NamedTuple):
    """How a conflict was ended."""

    how: Literal["person", "prefer"] | Rule
    chosen: str
    """The id of the record that won."""
    decision: Act | None = None

    def to_json(self) -> dict[str, Any]:
        return {"how": self.how, "chosen": self.chosen, **(self.decision.to_json() if self.decision else {})}


@dataclass(frozen=True)
class Answer:
    subject: str
    predicate: str
    status: Literal["known", "unknown", "conflict"]
    records: tuple[Record, ...] = ()
    """What each source says, the evidence first. For an unknown value, those that have expired."""
    evidence: tuple[Record, ...] = ()
    """The best record for the value, for each of a relationship's values, or for each side of a conflict."""
    settlement: Settlement | None = None
    advisory: tuple[Record, ...] = ()
    """Inferences, recommendations, feedback and what agents say. None of it counts."""

    @property
    def value(self) -> Any:
        """None unless it is known. A list for a relationship."""
        if self.status != "known":
            return None
        if any(record.is_one_of_many for record in self.records):
            return [record.value for record in self.evidence]
        return self.evidence[0].value

    @property
    def freshness(self) -> Freshness:
        """That of the least fresh evidence."""
        return max((each.freshness for each in self.evidence), key=_FRESHEST_FIRST.index, default="UNKNOWN")

    @property
    def age(self) -> timedelta | None:
        return max((record.age for record in self.evidence), default=None)

    @property
    def digest(self) -> str:
        """Private. Changes with the status, the value, the freshness or the records, and not with the age alone."""
        records = sorted((r.id, r.status, r.freshness, r.authority, bool(r.certification)) for r in self.records)
        return blake2b(
            json.dumps([self.status, self.value, self.freshness, records]).encode(), digest_size=8
        ).hexdigest()

    def cite(self) -> list[Citation]:
        return [record.cite() for record in self.evidence]

    def to_json(self) -> dict[str, Any]:
        return {
            "subjectId": self.subject,
            "predicate": self.predicate,
            "status": self.status,
            "value": self.value,
            "freshness": self.freshness,
            "ageSeconds": None if self.age is None else int(self.age.total_seconds()),
            "records": [record.to_json() for record in self.records],
            "settlement": self.settlement and self.settlement.to_json(),
            "advisory": [record.to_json() for record in self.advisory],
            "digest": self.digest,
        }


def answer(key: Key, latest: Sequence[Record], now: int) -> Answer:
    """A record that the reader may not see is left out, but still disputes or overrules those that they may."""
    advisory = tuple(each for each in latest if each.is_advisory and each.readable and each.freshness != "EXPIRED")
    said = [record for record in latest if not record.is_advisory]
    if len(said) > 1:
        said.sort(key=_best_first)
    holding = [record for record in said if record.freshness != "EXPIRED"]
    shown = tuple(record for record in holding if record.readable)
    if not shown:
        lapsed = tuple(record for record in said if record.readable)
        return Answer(*key, "unknown", lapsed, lapsed[:1], advisory=advisory)
    if not disagree(holding):
        return Answer(*key, "known", shown, _one_for_each_value(shown), advisory=advisory)
    if not (settlement := settle(holding, now)):
        return Answer(*key, "conflict", shown, _one_for_each_value(shown), advisory=advisory)
    chosen = next(record for record in holding if record.id == settlement.chosen)
    if not (winners := [record for record in shown if record.row.object == chosen.row.object]):
        return Answer(*key, "unknown", advisory=advisory)
    losers = [record for record in shown if record not in winners]
    settlement = settlement if chosen.readable else Settlement(settlement.how, winners[0].id)
    return Answer(*key, "known", (*winners, *losers), (winners[0],), settlement, advisory)


def answers(latest: Iterable[Record], now: int) -> list[Answer]:
    """One for each subject and predicate of which the reader may see something, in their order."""
    found = (answer(key, records, now) for key, records in sorted(by_key(latest).items()))
    return [each for each in found if each.records or each.advisory]


def by_key(records: Iterable[Record]) -> dict[Key, list[Record]]:
    found: dict[Key, list[Record]] = {}
    for record in records:
        found.setdefault(record.key, []).append(record)
    return found


def disagree(records: Sequence[Record]) -> bool:
    return len({each.row.object for each in records}) > 1 and not any(each.is_one_of_many for each in records)


def settle(sides: Sequence[Record], now: int) -> Settlement | None:
    """By the last person to decide, while that lasts and they saw every side. Else by the predicate's policy."""
    if choices := [(mark, record) for record in sides if (mark := record.mark("chosen"))]:
        mark, chosen = max(choices, key=lambda choice: choice[0].revision)
        rivals = {record.id for record in sides if record.row.object != chosen.row.object}
        if now < (mark.ends_at or 0) and rivals.issubset(mark.says["over"]):
            return Settlement("person", chosen.id, Act.of(mark))
    policy, left = sides[0].policy, sorted(sides, key=_best_first)
    rules: tuple[Literal["prefer"] | Rule, ...] = ("prefer", *policy.conflicts)
    for rule in rules:
        if rule in ("lowest", "highest") and not _are_comparable(left):
            continue
        measure = _MEASURES[rule]
        best = (min if rule in ("prefer", "lowest") else max)(map(measure, left))
        if not disagree(left := [record for record in left if measure(record) == best]):
            return Settlement(rule, left[0].id)
    return None


_MEASURES: dict[str, Callable[[Record], Any]] = {
    "prefer": lambda record: (*record.policy.prefer, record.source.id).index(record.source.id),
    "authority": lambda record: RANKS[record.authority],
    "freshness": lambda record: record.observed_at,
    "lowest": lambda record: record.value,
    "highest": lambda record: record.value,
}


def _are_comparable(records: Sequence[Record]) -> bool:
    are_numbers = all(type(record.value) in (int, float) for record in records)
    return are_numbers or all(_DAY.fullmatch(record.row.object or "") for record in records)


def _best_first(record: Record) -> tuple[Any, ...]:
    """What the trust gate would pass comes before what it would not."""
    rank, lapsed = RANKS[record.authority], -record.period.end if record.freshness == "EXPIRED" else 0
    freshness = _FRESHEST_FIRST.index(record.freshness)
    return lapsed, bool(record.revocation), not rank, freshness, not record.certification, -rank, record.source.id


def _one_for_each_value(records: Sequence[Record]) -> tuple[Record, ...]:
    best = {record.row.object or "": record for record in reversed(records)}
    return tuple(best[value] for value in sorted(best))
