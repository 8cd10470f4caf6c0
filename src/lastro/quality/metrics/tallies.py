"""Counts by flow and day. They are kept in the store, so that only the logs that have changed are read again."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, tzinfo
from hashlib import sha256
from typing import NamedTuple

from lastro.cases.events import Status
from lastro.cases.step import Progress
from lastro.core.clock import from_micros
from lastro.core.period import Period
from lastro.quality.metrics.counting import VERSION, Counts, count
from lastro.quality.runs import read_runs
from lastro.store import Store
from lastro.store.lookup import among
from lastro.store.payloads import Payloads

_CASES_A_BLOCK = 250
_QUARTER_HOUR = 15 * 60 * 1_000_000
"""Every zone's days begin on one."""


class Indexed(NamedTuple):
    case: str
    status: Status
    length: int


@dataclass(frozen=True)
class Block:
    """Cases of one flow that were opened one after another, on one day."""

    flow: str
    day: date
    cases: list[Indexed]
    counts: Counts

    @property
    def stamp(self) -> str:
        """A log only grows, so its length stands for its contents."""
        logs = "".join([f"{each.case} {each.length} " for each in self.cases])
        return sha256(f"{VERSION} {logs}".encode()).hexdigest()


def tallied(store: Store, flow: str | None, period: Period, zone: tzinfo, progress: Progress | None) -> list[Block]:
    blocks = {block.cases[0].case: block for block in _blocks(store, flow, period, zone)}
    stale = dict(blocks)
    select = "SELECT first_case, stamp, counts FROM tallies WHERE tenant = :tenant AND first_case IN :keys"
    for first, stamp, counts in among(store, select, list(blocks)):
        if stamp == blocks[first].stamp:
            stale.pop(first).counts.update({tuple(key): value for *key, value in json.loads(counts)})
    for done, block in enumerate(stale.values(), 1):
        _count(store, block)
        if progress:
            progress("metrics", done, len(stale))
    return list(blocks.values())


def _blocks(store: Store, flow: str | None, period: Period, zone: tzinfo) -> Iterator[Block]:
    rows = store.query(
        "SELECT flow, opened_at, id, status, seq FROM cases WHERE tenant = :tenant"
        + (" AND flow = :flow" if flow else "")
        + " AND opened_at >= :start AND opened_at < :end ORDER BY opened_at, id",
        flow=flow,
        start=period.start,
        end=period.end,
    )
    days = {at: from_micros(at * _QUARTER_HOUR).astimezone(zone).date() for at in {r[1] // _QUARTER_HOUR for r in rows}}
    grouped: defaultdict[tuple[str, date], list[Indexed]] = defaultdict(list)
    for name, opened_at, case, status, length in rows:
        grouped[name, days[opened_at // _QUARTER_HOUR]].append(Indexed(case, status, length))
    for (name, day), cases in grouped.items():
        for start in range(0, len(cases), _CASES_A_BLOCK):
            yield Block(name, day, cases[start : start + _CASES_A_BLOCK], Counts())


def _count(store: Store, block: Block) -> None:
    payloads = Payloads(store)
    for run in read_runs(store, block.cases):
        count(run, payloads, block.counts)
    row = {
        "first": block.cases[0].case,
        "stamp": block.stamp,
        "counts": json.dumps([[*key, value] for key, value in block.counts.items() if value]),
    }
    upsert = (
        "INSERT INTO tallies VALUES (:tenant, :first, :stamp, :counts)"
        " ON CONFLICT (tenant, first_case) DO UPDATE SET stamp = excluded.stamp, counts = excluded.counts"
    )
    store.write(lambda transaction: transaction.query(upsert, **row), sync=False)
