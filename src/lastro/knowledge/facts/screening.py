"""A quick look at where new statements may have met a disagreement, which spares a load the whole histories."""

from collections.abc import Iterable, Mapping

from lastro.core.period import Period
from lastro.knowledge.facts.history import take
from lastro.knowledge.facts.rows import Key, Rows
from lastro.store.lookup import among

_COVERING = """
    FROM fact_statements WHERE tenant = :tenant AND line = l.line AND valid_from <= :start AND valid_until >= :end
    ORDER BY said_at DESC, number DESC LIMIT 1
"""
# Nothing said before the last statement that covers the whole period can show in it.
_WITHIN = f"""
    SELECT l.subject, s.said_at, s.number, l.line, s.object, s.valid_from, s.valid_until
    FROM fact_lines l CROSS JOIN fact_statements s
    WHERE l.tenant = :tenant AND l.subject IN :keys AND l.predicate = :predicate AND l.lane = ''
    AND s.tenant = :tenant AND s.line = l.line AND s.valid_from < :end AND s.valid_until > :start
    AND (s.said_at, s.number)
        >= (COALESCE((SELECT said_at {_COVERING}), :dawn), COALESCE((SELECT number {_COVERING}), 0))
"""


def ever_disputed(rows: Rows, keys: Iterable[Key]) -> set[Key]:
    wanted = set(keys)
    sql = "SELECT subject, predicate FROM fact_disputes WHERE tenant = :tenant AND subject IN :keys"
    return wanted.intersection(among(rows, sql, sorted({subject for subject, _ in wanted})))


def suspects(rows: Rows, changed: Mapping[Key, Period]) -> set[Key]:
    """Those in which two sources differ within the period that changed. Revocations are left for a closer look."""
    groups: dict[tuple[str, Period], list[str]] = {}
    for (subject, predicate), period in changed.items():
        groups.setdefault((predicate, period), []).append(subject)
    found = set()
    for (predicate, period), subjects in groups.items():
        said: dict[str, list[tuple[int, str | None, int, int]]] = {}
        bounds = {"start": period.start, "end": period.end, "dawn": Period().start}
        for row in sorted(among(rows, _WITHIN, subjects, predicate=predicate, **bounds), reverse=True):
            said.setdefault(row[0], []).append(row[3:])
        found |= {(subject, predicate) for subject, latest_first in said.items() if _differ(latest_first, period)}
    return found


def _differ(latest_first: list[tuple[int, str | None, int, int]], within: Period) -> bool:
    if len({value for _, value, _, _ in latest_first}) < 2:
        return False
    free: dict[int, list[Period]] = {}
    pieces = sorted(
        (part.start, part.end, value)
        for line, value, start, end in latest_first
        for part in take(free.setdefault(line, [within]), Period(start, end))
        if value is not None
    )
    reach, last_value = within.start, None
    for start, end, value in pieces:  # pieces of one line never overlap
        if start < reach and value != last_value:
            return True
        reach, last_value = max(reach, end), value
    return False
