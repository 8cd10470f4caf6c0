"""The roles that read a chart's documents. Each file is an assignment, so a case reads it once."""

from collections.abc import Iterator, Sequence
from datetime import date

from lastro import CannotTell, File, Reason, Step, Value, Wording, role
from lastro.checking import judge
from lastro.flows.audit.bill import Bill
from lastro.flows.audit.chart.entries import Item, Reading, Readings
from lastro.flows.audit.chart.items import is_drug
from lastro.flows.audit.chart.model import CLASSIFICATION, interpret, interpreter
from lastro.flows.audit.chart.reading import read_sheet
from lastro.flows.audit.documents import is_chart_table, read_bill
from lastro.flows.audit.gathering import gather
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.request import Request
from lastro.flows.audit.terms.file import read_terms
from lastro.flows.audit.terms.model import BillingUnit, Terms
from lastro.patterns import may_be_shown

_MOST_QUESTIONS_A_FILE = 200

_NOT_ALL_READ = Wording(
    "audit.chart_not_all_read",
    en="Each document of the chart must be read, or declared unreadable.",
    pt="Cada documento do prontuário deve ser lido, ou declarado ilegível.",
)
KEPT_FROM_MODEL = Wording(
    "audit.chart_kept_from_model",
    en="The chart was not sent to the remote model. For that, `lastro settings remote-models` must allow restricted.",
    pt="O prontuário não foi enviado ao modelo remoto. `lastro settings remote-models` deve permitir restricted.",
)


class Sheet(Value):
    chart: File
    items: tuple[Item, ...]
    around: date


@role(reads=["chart"], never="see what is billed of an item, or conclude")
def sheet_reader(sheet: Sheet, step: Step) -> Reading:
    """Read what one document says of the billed items."""
    return read_sheet(step.open(sheet.chart), sheet.items, sheet.around)


@role(reads=["bill", "contract", "chart"], delegates=[sheet_reader, interpreter, judge], never="conclude")
def chart_reader(request: Request, step: Step) -> Readings:
    """Have each document of the chart read by code, and what is left by the model, if there is one."""
    files: dict[str, File] = {}
    for file in request.chart:
        if not is_chart_table(step.open(file)):
            files.setdefault(file.sha256, file)
    if not files:
        return Readings()
    bill = step.open(request.bill).parsed(read_bill)
    items = tuple(billed_items(bill, read_terms(gather("contract", request, bill, step))))
    asked = {
        file: step.delegate(sheet_reader, Sheet(chart=file, items=items, around=bill.first_day))
        for file in files.values()
    }
    readings = [_or_gap(file, assignment.result()) for file, assignment in asked.items()]
    if may_be_shown(CLASSIFICATION, step):
        return Readings(files=tuple(_interpreted(reading, items, step) for reading in readings))
    kept = step.model and any(entry.readable for reading in readings for entry in reading.entries)
    return Readings(files=tuple(readings), notes=(KEPT_FROM_MODEL(),) if kept else ())


@chart_reader.accept
def reads_every_document(readings: Readings, request: Request, step: Step) -> Iterator[Reason]:
    documents = {file.sha256 for file in request.chart if not is_chart_table(step.open(file))}
    if len(readings.files) != len(documents):
        yield _NOT_ALL_READ()


def billed_items(bill: Bill, terms: Terms) -> Iterator[Item]:
    units = {key(term.codigo): term for term in terms.of(BillingUnit) if term.confirmado}
    for code, line in {line.code: line for line in bill.lines}.items():
        term = units.get(key(code))
        holds = (term.dose, term.unidade) if term else None
        yield Item(code=code, description=line.description, drug=is_drug(line), holds=holds)


def _or_gap(file: File, result: Reading | CannotTell) -> Reading:
    return Reading(file=file.name, gaps=(Reason.of(result.reason),)) if isinstance(result, CannotTell) else result


def _interpreted(reading: Reading, items: Sequence[Item], step: Step) -> Reading:
    unclear = list(dict.fromkeys(entry for entry in reading.entries if entry.readable))
    read = interpret(unclear[:_MOST_QUESTIONS_A_FILE], items, step)
    entries = (each for entry in dict.fromkeys(reading.entries) for each in read.get(entry, [entry]))
    return reading.model_copy(update={"entries": tuple(entries)}) if read else reading
