"""A spreadsheet's rows as records, through a mapping: records whose fields name columns in braces."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lastro.core.wording import Reason, Wording
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Fields, Unfit
from lastro.knowledge.facts.uploads import Entry, Upload
from lastro.readers import Column, Source
from lastro.readers.tables.body import Body, body_under
from lastro.readers.tables.header import Header
from lastro.readers.tables.sheet import Cell, Unreadable, show
from lastro.readers.tables.table import BLANK, MONTH_FIRST, SKIPPED_SHEET, find_headers, skipped_rows
from lastro.readers.tables.values import Converter

_READ_AS: dict[str, Literal["text", "code", "number", "date"]] = {
    "text": "text", "code": "code", "number": "number", "money": "number", "date": "date", "instant": "date",
}  # fmt: skip
_SLOT = re.compile(r"\{([^{}]+?)(?::([a-z]+))?\}")
_CLOCK = re.compile(r"(?i)(?<=[\sT])(\d{1,2})[:h](\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?\s*(z|[+-]\d\d:?\d\d)?$")
_LOOKS_LIKE_A_DAY = re.compile(r"\d{1,2}/\d{1,2}/(\d\d){1,2}")
_PLAINLY_A_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,8})([.,][0-9]{1,2})?")
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}(?:(?:\.[0-9]{3})+,|(?:,[0-9]{3})+\.)[0-9]{1,2}")
_REAIS = re.compile(r"(-?)R\$\s*(-?)([0-9]+|[0-9]{1,3}(?:\.[0-9]{3})+)(?:,([0-9]{1,2}))?")
_TIMES = ("validFrom", "validUntil", "observedAt", "retrievedAt")
_PLAIN_COLUMNS = ("subjectId", "predicate", "object", "type", "sourceId", *_TIMES[:3])

_CELL = Wording("facts.cell", en="Column {column}: {cause}", pt="Coluna {column}: {cause}")
_NO_COLUMN = Wording(
    "facts.no_column",
    en='The mapping names no column. Write one in braces, as in "employee:{{matricula}}".',
    pt='O mapeamento não cita coluna. Escreva-a entre chaves, como em "employee:{{matricula}}".',
)
_BLANKS = Wording(
    "facts.blank_cells",
    en="Blank cells gave no record: {count}, from rows {rows}.",
    pt="Células vazias não geraram registro: {count}, a começar pelas linhas {rows}.",
)


class _Slot(NamedTuple):
    column: str
    kind: str


def from_sheet(path: Path, mapping: Fields | Path | str | None, source: str | None) -> Upload:
    """Without a mapping, the columns are a record's own fields."""
    file = Source.read(path)
    templates = [] if mapping is None else _templates(mapping, source)
    required = dict.fromkeys(slot.column for slot in _slots(templates)) or _PLAIN_COLUMNS[:3]
    columns = [Column(name, required=name in required) for name in (required if templates else _PLAIN_COLUMNS)]
    headers = find_headers(file.name, iter([file.sheets()]), columns)
    complete = [header for header in headers if not header.lacks(columns)]
    chosen = [header for header in complete if not header.sheet.hidden] or complete
    read = {header.sheet.name for header in chosen}
    notes = [SKIPPED_SHEET(file=header.sheet.within(file.name)) for header in headers if header.sheet.name not in read]
    sheets = [
        _Sheet(file.name, body_under(header, file.name), templates or _plain(header, source)) for header in chosen
    ]

    def entries() -> Iterator[Entry]:
        for sheet in sheets:
            yield from sheet.entries()
            notes.extend(sheet.notes())

    def where(entry: Entry) -> Reason:
        return fields.ROW(file=f"{file.name}, {entry.sheet}" if entry.sheet else file.name, number=entry.place)

    return Upload(sha256(file.data).hexdigest()[:16], file.name, entries(), where, notes)


class _Sheet:
    def __init__(self, file: str, body: Body, templates: Sequence[Fields]) -> None:
        self._file, self._body, self._templates = file, body, templates
        self._positions = {column.name: position for column, position in body.positions.items()}
        self._blanks: list[int] = []
        slots = {slot for template in templates for slot in _slots(template)}
        cells = {slot: [row[self._positions[slot.column]] for row in body.rows] for slot in slots}
        kinds = {slot: Column(slot.column, _READ_AS.get(slot.kind, "text")) for slot in slots}
        days = {slot: list(filter(_is_a_day, cells[slot])) for slot in slots if slot.kind == "any"}
        self._converter = Converter(
            {kinds[slot]: cells[slot] for slot in slots} | {Column(s.column, "date"): days[s] for s in days},
            (cell for row in body.rows for cell in row),
        )
        self._values = {slot: self._converter.values(kinds[slot]) for slot in slots}
        for slot in days:
            self._values[slot] |= self._converter.values(Column(slot.column, "date"))

    def entries(self) -> Iterator[Entry]:
        """A row goes in whole or not at all. Each record quotes only its own cells, as others may be restricted."""
        sheet = self._body.header.sheet.name
        used = [sorted({self._positions[slot.column] for slot in _slots(each)}) for each in self._templates]
        for number, row in zip(self._body.numbers, self._body.rows, strict=True):
            try:
                records = [self._filled(template, row) for template in self._templates]
            except Unfit as unfit:
                yield Entry(number, unfit, "", sheet)
                continue
            for record, positions in zip(records, used, strict=True):
                if record.get("object") is None and not record.get("deleted"):
                    self._blanks.append(number)
                else:
                    quote = " | ".join(filter(None, (show(row[position]) for position in positions)))
                    yield Entry(number, record, quote.replace("\0", "") or str(record["object"]), sheet)

    def notes(self) -> Iterator[Reason]:
        place = self._body.header.sheet.within(self._file)
        if self._body.skipped:
            yield skipped_rows(self._file, self._body)
        if self._blanks:
            yield _BLANKS(count=len(self._blanks), rows=list(dict.fromkeys(self._blanks))[:10])
        if proof := self._converter.month_first_proof:
            yield MONTH_FIRST(file=place, value=proof)

    def _filled(self, template: Any, row: Sequence[Cell], field: str = "") -> Any:
        """None where a cell that it needs is blank."""
        if isinstance(template, Mapping):
            filled = {name: self._filled(each, row, name) for name, each in template.items()}
            return {name: value for name, value in filled.items() if value is not None} or None
        if isinstance(template, list):
            return [value for each in template if (value := self._filled(each, row, field)) is not None] or None
        if not (slots := _slots(template, field)):
            return template
        values = [self._value(slot, row) for slot in slots]
        if None in values and field in ("subjectId", "predicate"):
            raise Unfit(_CELL(column=slots[values.index(None)].column, cause=BLANK()))
        if None in values or _SLOT.fullmatch(template):
            return None if None in values else values[0]
        return _SLOT.sub(lambda _: str(values.pop(0)), template)

    def _value(self, slot: _Slot, row: Sequence[Cell]) -> Any:
        cell = row[self._positions[slot.column]]
        value = self._values[slot][cell]
        if slot.kind == "instant" and (instant := _instant(cell, value)):
            return instant
        if isinstance(value, Unreadable):
            raise Unfit(_CELL(column=slot.column, cause=value.cause))
        if isinstance(value, Decimal) and slot.kind == "money":
            return f"{value:.{max(2, -int(value.normalize().as_tuple().exponent))}f}"
        if isinstance(value, Decimal):
            return int(value) if value == value.to_integral() else float(value)
        if slot.kind == "any" and isinstance(value, str):
            return _as_written(value)
        return value.isoformat() if isinstance(value, date) else value


def _as_written(text: str) -> str | float:
    """A number or money where it can be read only one way. 1.500 can be read two, and stays text."""
    if money := _REAIS.fullmatch(text):
        before, after, whole, cents = money.groups("")
        return f"{before or after}{int(whole.replace('.', ''))}.{cents:0<2}"
    if _GROUPED.fullmatch(text) or _PLAINLY_A_NUMBER.fullmatch(text):
        return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
    return text


def _instant(cell: Cell, day: object) -> str | None:
    """Where the cell has a time of day. Midnight is how spreadsheets write a bare date."""
    text = show(cell)
    if not (clock := _CLOCK.search(text)):
        return None
    hour, minute, second, half, offset = clock.groups()
    if half:
        hour = str(int(hour) % 12 + 12 * (half.lower() == "pm"))
    if not (int(hour) or int(minute) or float(second or 0) or offset):
        return None
    if isinstance(day, date):
        return f"{day}T{int(hour):02}:{minute}:{second or '00'}{(offset or '').upper()}"
    return text if offset else None


def _is_a_day(cell: Cell) -> bool:
    if isinstance(cell, datetime):
        return _instant(cell, cell.date()) is None
    return isinstance(cell, date) or bool(isinstance(cell, str) and _LOOKS_LIKE_A_DAY.fullmatch(cell))


def _slots(template: Any, field: str = "") -> list[_Slot]:
    if isinstance(template, Mapping):
        return [slot for name, each in template.items() for slot in _slots(each, name)]
    if isinstance(template, list):
        return [slot for each in template for slot in _slots(each, field)]
    if not isinstance(template, str):
        return []
    is_value = _SLOT.fullmatch(template) and field not in ("subjectId", "predicate", "type", "sourceId")
    default = "instant" if field in _TIMES else "any" if is_value else "code"
    return [_Slot(column, kind or default) for column, kind in _SLOT.findall(template)]


def _templates(mapping: Fields | Path | str, source: str | None) -> list[Fields]:
    given = mapping if isinstance(mapping, Mapping) else fields.read_json(Path(mapping))
    shared = {name: value for name, value in given.items() if name != "records"} if isinstance(given, Mapping) else {}
    defaults = {"type": "FACT", "provenance": {"sourceId": source}}
    templates: list[Fields] = []
    for place, entry in fields.entries(Path(mapping) if isinstance(mapping, str) else mapping, "records"):
        template = {**defaults, **shared, **entry}
        with fields.refusing(place):
            for field in ("subjectId", "predicate", "object"):
                if field not in template:
                    raise Unfit(fields.MISSING(field=field))
            for slot in _slots(template):
                fields.choice({slot.column: slot.kind}, slot.column, (*_READ_AS, "any"))
        templates.append(template)
    if not any(map(_slots, templates)):
        raise fields.REFUSED(place=mapping if isinstance(mapping, str | Path) else "mapping", cause=_NO_COLUMN())
    return templates


def _plain(header: Header, source: str | None) -> list[Fields]:
    template: dict[str, Any] = {"type": "FACT", "sourceId": source}
    template |= {column.name: f"{{{column.name}}}" for column in header.candidates}
    template["provenance"] = {"sourceId": template.pop("sourceId")}
    return [template]
