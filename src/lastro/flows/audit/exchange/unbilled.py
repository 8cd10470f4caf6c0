"""What the chart records and the bill leaves out, as trial lines that the audit's own rules can judge."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from lastro import Citation, InputError
from lastro.flows.audit.bill import ZERO, Bill, Kind, Line, add, within
from lastro.flows.audit.chart.entries import Act, Item, Reading
from lastro.flows.audit.chart.items import states_a_strength
from lastro.flows.audit.chart.owners import ANY, Owners
from lastro.flows.audit.chart.tokens import tokens_of
from lastro.flows.audit.documents import Paper, distinct, is_chart_table, is_table, read_events, read_prices
from lastro.flows.audit.evidence import Evidence, Use
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.terms.file import is_data
from lastro.flows.audit.terms.model import ItemPrice, Terms
from lastro.formats import CENT, fold
from lastro.readers import Row, Source

# A trial line asks for next to nothing, so that no rule cuts its price and the verdict shows the contract's.
_TRIAL_PRICE = CENT
_LONGEST_HEAD = 30


def unmatched_rows(bill: Bill, chart: Sequence[Paper]) -> Iterator[Line]:
    """A line for each guide, item and day of the chart's tables that the bill does not have."""
    numbers = {key(guide.number): index for index, guide in enumerate(bill.guides)}
    seen = {(line.guide, key(line.code), line.day) for line in bill.lines}
    billed = {(code, day) for _, code, day in seen}
    periods = _periods(bill)
    for paper in distinct(chart):
        for row in paper.source.parsed(read_events) if is_chart_table(paper.source) else ():
            code, day = key(row["codigo"] or ""), row["data"]
            if row["guia"] and "" not in numbers:
                guide = numbers.get(key(row["guia"]))
                window = None if guide is None else bill.guides[guide].window
                guide = None if window and not within(day, window.first_day, window.last_day) else guide
            else:  # it could be any guide's, so it counts only where no line of any guide could own it
                owners = [index for index, period in periods.items() if within(day, *period)]
                guide = owners[0] if len(owners) == 1 and (code, day) not in billed else None
            if guide is not None and guide in periods and code and (guide, code, day) not in seen:
                seen.add((guide, code, day))
                yield _blank(guide, row["codigo"], _description(row), day, row.cite())


def unmatched_doses(bill: Bill, readings: Sequence[Reading], items: Sequence[Item]) -> Iterator[Line]:
    """The same, of what the chart's documents record as given."""
    owners, periods = Owners(bill, readings), _periods(bill)
    descriptions = {item.code: item.description for item in items}
    seen = {(line.guide, key(line.code), line.day) for line in bill.lines}
    for entry in (entry for reading in readings for entry in reading.entries if entry.code and entry.act is Act.GIVEN):
        owner, code, day = owners.of(entry.place), key(entry.code), entry.days[0]
        ours = (index for index in periods if owner in (ANY, key(bill.guides[index].number)))
        guides = [index for index in ours if within(day, *periods[index])]
        if len(guides) == 1 and not any((guides[0], code, each) in seen for each in entry.days):
            seen.add((guides[0], code, day))
            yield _blank(guides[0], entry.code, descriptions[entry.code], day, entry.citations[0])


def unbilled_items(bill: Bill, contract: Sequence[Paper], terms: Terms, documents: Sequence[Source]) -> Iterator[Item]:
    """What the contract prices and describes, the bill lacks, and the documents have the code or first word of."""
    words: set[str] = set()
    for source in documents:
        with suppress(InputError):  # the dossier says which documents could not be read
            words.update(token.text for line in source.lines() for token in tokens_of(line.text))
    described = {term.codigo: term.descricao for term in terms.of(ItemPrice) if term.confirmado}
    for paper in distinct(contract):
        if is_table(paper.source) and not is_data(paper.source):
            described |= {row["codigo"]: _description(row) for row in paper.source.parsed(read_prices)}
    billed = {key(line.code) for line in bill.lines}
    for code, description in described.items():
        head = "".join(token.text for token in tokens_of(description[:_LONGEST_HEAD])[:1])
        if key(code) not in billed and {code, head, f"{head}s"} & words:
            yield Item(code=code, description=description, drug=states_a_strength(description))


def surplus(bill: Bill, evidence: Evidence) -> Iterator[Line]:
    """A line for what is recorded above what is billed. An item billed on the wrong day is not unbilled."""
    gaps = defaultdict(list)
    for use in evidence.uses:
        first = bill.lines[use.lines[0]]
        billed = add(bill.lines[index].quantity or ZERO for index in use.lines)
        gaps[first.guide, key(first.code)].append((use, add(each.done for each in use.events) - billed))
    for days in gaps.values():
        owed = -add(gap for _, gap in days if gap < 0)
        for use, gap in days:
            lines = [bill.lines[index] for index in use.lines]
            if gap > owed and len({line.guide for line in lines}) == 1 and all(x.quantity is not None for x in lines):
                yield _trial(lines[0], use, gap - owed)
            owed = max(owed - max(gap, ZERO), ZERO)


def with_lines(bill: Bill, more: Iterable[Line]) -> Bill:
    """The bill with these after its own lines, and no totals for them to upset."""
    last = max(line.sequence for line in bill.lines)
    added = (replace(line, id=len(bill.lines) + n, sequence=last + n + 1) for n, line in enumerate(more))
    guides = tuple(replace(guide, declared=None) for guide in bill.guides)
    return bill.model_copy(update={"lines": (*bill.lines, *added), "guides": guides})


def _periods(bill: Bill) -> dict[int, tuple[date | None, date | None]]:
    """The days that each guide answers for. A guide for fees or a consultation bills nothing that was used."""
    days: defaultdict[int, list[date]] = defaultdict(list)
    for line in bill.lines:
        days[line.guide] += [line.day] if line.day else []
    periods: dict[int, tuple[date | None, date | None]] = {}
    for index, guide in enumerate(bill.guides):
        if guide.layout in ("guiaHonorarios", "guiaConsulta") or not days[index]:
            continue
        window = guide.window
        periods[index] = (window.first_day, window.last_day) if window else (min(days[index]), max(days[index]))
    return periods


def _description(row: Row) -> str:
    return next((cell.text for header, cell in row.others() if fold(header.text).startswith("desc")), "")


def _blank(guide: int, code: str, description: str, day: date, citation: Citation) -> Line:
    return Line(
        id=0,
        guide=guide,
        sequence=0,
        table="",
        code=code,
        description=description,
        kind=Kind.OTHER,
        day=day,
        quantity=ZERO,
        unit_price=None,
        total=ZERO,
        citation=citation,
    )


def _trial(like: Line, use: Use, quantity: Decimal) -> Line:
    table, kind = like.table, like.kind
    if not like.total:  # a row of the chart, whose table only the contract can tell
        table = next((price.table for price in use.prices), "")
        kind = Kind.of(table=table, expense="", code=like.code, description=like.description)
    return replace(like, table=table, kind=kind, quantity=quantity, unit_price=None, total=_TRIAL_PRICE)
