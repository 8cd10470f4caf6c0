"""Measuring the cases that were opened in a period."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from lastro.cases.step import Progress
from lastro.core.errors import LastroError, Problem
from lastro.core.period import Period, When, parse_when
from lastro.core.wording import Reason
from lastro.quality.figures import Rate
from lastro.quality.metrics.counting import Counts, conflicts_in
from lastro.quality.metrics.results import Every, FlowMetrics, Metrics, Recurring, cases_in
from lastro.quality.metrics.tallies import Block, tallied
from lastro.quality.runs import read_runs, store_of
from lastro.store.payloads import Payloads
from lastro.workspace import Lastro

_MOST_CONFLICTS = 10
_LONGEST_BY: dict[Every, timedelta] = {"day": timedelta(days=31), "week": timedelta(weeks=30)}

_BAD_PERIOD = Problem(
    "metrics_bad_period",
    en=("The period must be from one day to the same or a later one.", "Give two dates, as in 2026-09-01."),
    pt=("O período deve ir de um dia a ele mesmo ou a outro posterior.", "Informe duas datas, como 01/09/2026."),
)


def measure(
    lastro: Lastro,
    flow: str | None = None,
    *,
    since: When | None = None,
    until: When | None = None,
    every: Every | None = None,
    may_see: Callable[[str], bool] = lambda case: True,
    progress: Progress | None = None,
) -> Metrics:
    """Both days count, in the tenant's zone. Only a case that `may_see` allows is quoted, to show a conflict."""
    first, last = (None if each is None else parse_when(each) for each in (since, until))
    if isinstance(first, datetime) or isinstance(last, datetime) or (first and last and last < first):
        raise _BAD_PERIOD()
    zone = lastro.settings.zone()
    blocks = tallied(store_of(lastro), flow, Period.between(first, last, zone), zone, progress)
    _add_samples(lastro, flow, blocks)
    every = every or _fitting([block.day for block in blocks])
    flows = []
    for name in [flow] if flow else sorted({block.flow for block in blocks}):
        own, counts = [block for block in blocks if block.flow == name], Counts()
        series: defaultdict[date, Counts] = defaultdict(Counts)
        for block in own:
            counts.update(block.counts)
            series[start_of(block.day, every)].update(block.counts)
        conflicts = list(_recurring(lastro, counts, own, may_see))
        flows.append(FlowMetrics(name, counts, dict(sorted(series.items())), conflicts))
    return Metrics(first, last, every, flows)


def flows_with_cases(lastro: Lastro) -> list[str]:
    rows = store_of(lastro).query("SELECT DISTINCT flow FROM cases WHERE tenant = :tenant ORDER BY flow")
    return [name for (name,) in rows]


def start_of(day: date, every: Every) -> date:
    return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[every])


def _fitting(days: Sequence[date]) -> Every:
    span = max(days) - min(days) if days else timedelta()
    return next((every for every, longest in _LONGEST_BY.items() if span <= longest), "month")


def _add_samples(lastro: Lastro, flow: str | None, blocks: Sequence[Block]) -> None:
    """A specialist's verdict is in no case's log, and so is not among the counts that are kept."""
    verdicts = {each.case: each.verdict for each in lastro.samples.verdicts(flow) if each.verdict}
    for block in blocks if verdicts else ():
        block.counts.update(("sample", verdicts[each.case]) for each in block.cases if each.case in verdicts)


def _recurring(
    lastro: Lastro, counts: Counts, blocks: Sequence[Block], may_see: Callable[[str], bool]
) -> Iterator[Recurring]:
    keys = [key for key, cases in counts.most_common() if key[0] == "conflict" and cases > 1]
    for key in keys[:_MOST_CONFLICTS]:
        latest = next(block for block in reversed(blocks) if block.counts[key])
        example, words = _example(lastro, latest, key[1:], may_see)
        yield Recurring(key[1], key[2], Rate(counts[key], cases_in(counts)), example, words)


def _example(
    lastro: Lastro, block: Block, wanted: tuple[str, ...], may_see: Callable[[str], bool]
) -> tuple[str | None, Reason | None]:
    store = store_of(lastro)
    for run in reversed(read_runs(store, block.cases)):
        for conflict in conflicts_in(run, Payloads(store)):
            if (conflict.role, conflict.origin, conflict.matter) == wanted and may_see(run.case):
                with suppress(LastroError):
                    lastro.cases.flow_of(run.case)  # its module has the wordings
                return run.case, conflict.words
    return None, None
