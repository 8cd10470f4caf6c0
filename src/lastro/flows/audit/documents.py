"""The files of a case: which are there, what each one is, and which are absent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import PurePath
from typing import Literal

from lastro import InputError, Problem, Reason, Value, Wording
from lastro.flows.audit import columns
from lastro.flows.audit.bill import Bill, within
from lastro.flows.audit.chart.entries import Readings
from lastro.flows.audit.flat import read_flat
from lastro.flows.audit.printed import read_printed
from lastro.flows.audit.terms.confirmed import take_stock_of_terms
from lastro.flows.audit.terms.file import is_data
from lastro.flows.audit.tiss import read_tiss
from lastro.readers import Source, Table

Part = Literal["contract", "chart", "protocol"]
PARTS: tuple[Part, ...] = ("contract", "chart", "protocol")

_TABLE_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")

NOT_A_BILL = Problem(
    "bill_unknown_format",
    en=("{file} is neither TISS XML nor a table.", "Give the lot's XML, the items as CSV or XLSX, or the bill's PDF."),
    pt=("{file} não é um XML TISS nem uma tabela.", "Informe o XML do lote, os itens em CSV ou XLSX, ou o PDF."),
)
NO_ITEMS = Problem(
    "bill_no_items",
    en=("{file} has no billed items.", "Check that it is the right file, and that it was exported whole."),
    pt=("{file} não tem itens cobrados.", "Confira se é o arquivo certo, e se foi exportado por inteiro."),
)
ENDS_BEFORE_START = Wording(
    "audit.ends_before_start", en="The price ends before it starts.", pt="A vigência termina antes de começar."
)
ABSENCES: dict[Part, Wording] = {
    "contract": Wording("audit.no_contract", en="No table with prices was given.", pt="Não há tabela com preços."),
    "chart": Wording("audit.no_chart", en="No chart was given.", pt="Não há prontuário."),
    "protocol": Wording("audit.no_protocol", en="No clinical protocol was given.", pt="Não há protocolo clínico."),
}
REPEATED_FILE = Wording(
    "audit.repeated_file",
    en="{file} is a copy of {first}, and counts once.",
    pt="{file} é uma cópia de {first}, e conta uma só vez.",
)
UNREAD_CHART = Wording(
    "audit.unread_chart",
    en="{file} was not read whole. {cause}",
    pt="{file} não foi lido por inteiro. {cause}",
)


@dataclass(frozen=True, slots=True)
class Paper:
    """A file given to the case, or an edition from the knowledge base for the days on which it is in force."""

    source: Source
    collection: str = ""
    """Empty for a file."""
    first_day: date | None = None
    last_day: date | None = None

    def in_force(self, day: date) -> bool:
        return within(day, self.first_day, self.last_day)

    @property
    def content(self) -> tuple[str, date | None, date | None]:
        return self.source.version, self.first_day, self.last_day


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    part: Part | Literal["authorisations", "history", "tuss", "invoices"]
    name: str
    version: str
    collection: str
    first_day: date | None
    last_day: date | None
    rows: int | None
    """None for what is not a table."""
    unread: bool
    """Some of it, or all, could hold evidence that the audit did not see."""


class Dossier(Value):
    documents: tuple[Document, ...]
    absent: tuple[Part, ...]
    """Each has its sentence in `ABSENCES`."""
    notes: tuple[Reason, ...]

    def has(self, part: Part) -> bool:
        """A contract needs prices; any file will do for a chart or a protocol."""
        return any(each.part == part and (part != "contract" or each.rows is not None) for each in self.documents)

    def unread(self, part: Part) -> tuple[str, ...]:
        return tuple(each.name for each in self.documents if each.part == part and each.unread)


def read_bill(source: Source) -> Bill:
    if source.is_xml:
        bill = read_tiss(source)
    elif is_table(source) or not source.data.strip():  # the table reader says that it is empty
        bill = read_flat(source)
    elif source.is_pdf:
        bill = read_printed(source)
    else:
        raise NOT_A_BILL(file=source.name)
    if not bill.lines:
        raise NO_ITEMS(file=source.name)
    return bill


def read_prices(source: Source) -> Table:
    table = source.table(columns.PRICES)
    for row in table if {"vigencia_inicio", "vigencia_fim"} <= table.columns else ():
        if row["vigencia_fim"] and row["vigencia_inicio"] and row["vigencia_fim"] < row["vigencia_inicio"]:
            raise row.problem("vigencia_fim", ENDS_BEFORE_START())
    return table


def read_events(source: Source) -> Table:
    return source.table(columns.EVENTS, whole=True)  # a row left out would become a glosa


def is_table(source: Source) -> bool:
    """By its name too, so that a damaged spreadsheet is an error, and never a document with no rows in it."""
    return source.is_table or PurePath(source.name).suffix.lower() in _TABLE_EXTENSIONS


def is_chart_table(source: Source) -> bool:
    """Notes in plain text can look like a table, so there the columns decide."""
    if is_table(source) and PurePath(source.name).suffix.lower() == ".txt":
        try:
            source.parsed(read_events)
        except InputError as error:
            return error.code in ("table_row_in_one_cell", "table_row_left_out")  # it has the columns
    return is_table(source)


def distinct(papers: Iterable[Paper]) -> list[Paper]:
    """Each content once. The same chart given twice would double every dose."""
    firsts: dict[object, Paper] = {}
    for paper in papers:
        firsts.setdefault(paper.content, paper)
    return list(firsts.values())


def take_stock(papers: Mapping[Part, Sequence[Paper]], readings: Readings) -> Dossier:
    """List the files, reading every table. A table that cannot be read raises `InputError`."""
    terms = take_stock_of_terms(distinct(papers["contract"]))
    documents, notes, tables = [], [*terms.notes, *readings.notes], []
    for part, given in papers.items():
        firsts = {paper.content: paper for paper in distinct(given)}
        notes += [
            REPEATED_FILE(file=paper.source.name, first=first.name)
            for paper in given
            if (first := firsts[paper.content].source).name != paper.source.name
        ]
        for paper in firsts.values():
            source = paper.source
            table = _table(part, source)
            gaps = _gaps_in_text(part, source, readings) if table is None else ()
            notes += gaps if table is None else table.notes
            tables += [] if table is None else [(source.name, table)]
            documents.append(
                Document(
                    part=part,
                    name=source.name,
                    version=source.version,
                    collection=paper.collection,
                    first_day=paper.first_day,
                    last_day=paper.last_day,
                    rows=terms.prices.get(source.version) if table is None else len(table.rows),
                    unread=bool(gaps) or source.name in terms.unread,
                )
            )
    found = Dossier(documents=tuple(documents), absent=(), notes=(*notes, *columns.notes_on_ignored(tables)))
    return found.model_copy(update={"absent": tuple(part for part in PARTS if not found.has(part))})


def _table(part: Part, source: Source) -> Table | None:
    if part == "chart":
        return source.parsed(read_events) if is_chart_table(source) else None
    return source.parsed(read_prices) if part == "contract" and is_table(source) and not is_data(source) else None


def _gaps_in_text(part: Part, source: Source, readings: Readings) -> tuple[Reason, ...]:
    if part == "protocol":
        return ()
    if part == "chart":
        gaps = (gap for each in readings.files if each.file == source.name for gap in each.gaps)
        return tuple(UNREAD_CHART(file=source.name, cause=gap) for gap in gaps)
    try:
        return () if is_data(source) else source.document().notes
    except InputError as error:  # the price tables can still be applied
        return (error.message,)
