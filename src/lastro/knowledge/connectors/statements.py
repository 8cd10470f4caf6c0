"""From what a source's items stated and what they state now, to the records that bring the facts up to date."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import tzinfo
from typing import NamedTuple

from lastro.core.clock import from_micros
from lastro.core.period import Period
from lastro.knowledge.connectors.items import Statement
from lastro.knowledge.facts import fields
from lastro.store import Store, Transaction
from lastro.store.lookup import among

Stated = Mapping[str, Sequence[Statement]]
"""By item."""

_PASSING = ("STATE", "RELATIONSHIP")
"""When one of these changes, the past stays as it was. A change in any other is a correction."""
_VOID = ""
"""The subject of the row that remembers a voided item, in case it arrives later."""
_OURS = "FROM connector_statements WHERE tenant = :tenant AND connector = :connector"


class _Held(NamedTuple):
    item: str
    statement: Statement
    period: Period


class Ledger:
    def __init__(self, store: Store, connector: str) -> None:
        self._store, self._connector = store, connector

    def items(self) -> set[str]:
        return {item for (item,) in self._query(f"SELECT DISTINCT item {_OURS} AND subject <> ''")}

    def voided(self) -> set[str]:
        return {item for (item,) in self._query(f"SELECT item {_OURS} AND subject = ''")}

    def knows(self, subject: str, predicate: str) -> bool:
        rows = self._query(f"SELECT body {_OURS} AND subject = :subject", subject=subject)
        return any(json.loads(body)[0]["predicate"] == predicate for (body,) in rows)

    def around(self, items: Collection[str], subjects: set[str]) -> dict[str, list[Statement]]:
        """All that was stated of these subjects, and of those that these items spoke of."""
        sql = f"SELECT DISTINCT subject {_OURS} AND item IN :keys"
        subjects = subjects | {each for (each,) in among(self._store, sql, sorted(items), connector=self._connector)}
        sql = f"SELECT item, number, body {_OURS} AND subject IN :keys"
        found: dict[str, list[Statement]] = {}
        for item, _, body in sorted(among(self._store, sql, sorted(subjects - {_VOID}), connector=self._connector)):
            found.setdefault(item, []).append(Statement(*json.loads(body)))
        return found

    def replace(self, transaction: Transaction, stated: Stated, voided: Iterable[str]) -> None:
        rows = [(item, 0, _VOID, "") for item in voided]
        for item, statements in stated.items():
            rows += ((item, n, each.record["subjectId"], json.dumps(each)) for n, each in enumerate(statements))
        among(transaction, f"DELETE {_OURS} AND item IN :keys", sorted(stated), connector=self._connector)
        transaction.query_many(
            "INSERT INTO connector_statements VALUES (:tenant, :connector, :item, :number, :subject, :body)"
            " ON CONFLICT DO NOTHING",
            [
                {"connector": self._connector, "item": item, "number": number, "subject": subject, "body": body}
                for item, number, subject, body in rows
            ],
        )

    def _query(self, sql: str, **parameters: object) -> Sequence[tuple[str, ...]]:
        return self._store.query(sql, connector=self._connector, **parameters)


def lane_of(statement: Statement) -> tuple[str, str, str]:
    """Statements of one lane replace one another."""
    record = statement.record
    is_one_of_many = record["type"] == "RELATIONSHIP" or record["predicate"] == "alias"
    return record["subjectId"], record["predicate"], str(record["object"]) if is_one_of_many else ""


def dated(now: Sequence[Statement], before: Sequence[Statement], observed: int) -> list[Statement]:
    """A state that gives no time holds from when it was first seen to differ."""
    if not before:
        return list(now)
    known = {(lane_of(each), json.dumps(each.record["object"])): each.record.get("validFrom") for each in before}

    def since(each: Statement) -> Statement:
        start = known.get((lane_of(each), json.dumps(each.record["object"])), _instant(observed))
        return each._replace(record=each.record | {"validFrom": start})

    return [
        since(each) if each.record["type"] in _PASSING and not each.record.get("validFrom") else each for each in now
    ]


def changes(
    before: Stated, after: Stated, *, confirmed: Collection[str], voided: Collection[str], observed: int, zone: tzinfo
) -> Iterator[Statement]:
    """Withdrawals, and then all that is new or that one of the `confirmed` items states."""
    old, new = _timeline(before, zone), _timeline(after, zone)
    starts = _starts(new)
    lanes: dict[tuple[str, str, str], list[Period]] = {}
    for held in new:
        lanes.setdefault(lane_of(held.statement), []).append(held.period)
    was, remains = set(map(_said, old)), set(map(_said, new))
    for item, statement, period in (held for held in old if _said(held) not in remains):
        if item in voided:
            start = period.start
        elif statement.record["type"] in _PASSING:
            start = max(period.start, observed)
        else:  # a row that was typed over with its renewal still held until then
            start = min(
                (each for each in starts.get(_series(statement), ()) if each > period.start), default=period.start
            )
        is_covered = any(each.start <= start and period.end <= each.end for each in lanes.get(lane_of(statement), ()))
        if start < period.end and not is_covered:
            withdrawal = _during(statement, Period(start, period.end))
            yield withdrawal._replace(record=withdrawal.record | {"deleted": True})
    yield from (
        _during(held.statement, held.period) for held in new if held.item in confirmed or _said(held) not in was
    )


def _timeline(stated: Stated, zone: tzinfo) -> list[_Held]:
    """Oldest first, each ending where the next of its series starts, so that stating all again changes nothing."""
    found = {}
    for item, statements in stated.items():
        for each in statements:
            period = fields.validity(each.record.get("validFrom") or None, each.record.get("validUntil") or None, zone)
            found[lane_of(each), period.start] = _Held(item, each, period)
    starts, timeline = _starts(found.values()), []
    for held in sorted(found.values(), key=lambda each: each.period.start):
        later = (each for each in starts[_series(held.statement)] if each > held.period.start)
        timeline.append(held._replace(period=Period(held.period.start, min([held.period.end, *later]))))
    return timeline


def _starts(timeline: Iterable[_Held]) -> dict[tuple[str, ...], set[int]]:
    starts: dict[tuple[str, ...], set[int]] = {}
    for held in timeline:
        starts.setdefault(_series(held.statement), set()).add(held.period.start)
    return starts


def _series(statement: Statement) -> tuple[str, ...]:
    return (statement.record["subjectId"], statement.series) if statement.series else lane_of(statement)


def _said(held: _Held) -> tuple[object, ...]:
    return lane_of(held.statement), held.period, json.dumps(held.statement.record["object"])


def _during(statement: Statement, period: Period) -> Statement:
    start = None if period.start == Period().start else _instant(period.start)
    bounds = {"validFrom": start, "validUntil": _instant(period.end) if period.has_end else None}
    return statement._replace(record=statement.record | bounds)


def _instant(micros: int) -> str:
    return from_micros(micros).isoformat()
