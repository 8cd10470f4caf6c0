"""What calamine does not tell of an XLSX: errors, formulas never calculated, and zeros that a cell's format adds.

The sheets are searched as bytes, which costs a fraction of parsing them a second time.
"""

import re
from collections.abc import Iterator

from lxml.etree import _Element

from lastro.core.wording import Wording
from lastro.readers.archives import Archive
from lastro.readers.tables.sheet import Cell, Unreadable, check_size
from lastro.readers.tables.values import ERROR_CELL
from lastro.readers.xml_text import xml_part

Corrections = dict[tuple[int, int], Cell]
"""Cells by row and column, counted from zero."""

_ADDRESS = re.compile(rb' r="([A-Z]{1,3})(\d+)"')
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_VALUE = re.compile(rb"<v>([^<]+)<")
_ERROR = re.compile(rb' t="e"')
_FORMULA = re.compile(rb"<f[ >/]")
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(1|true)"')

NOT_CALCULATED = Wording(
    "table.not_calculated",
    en="The cell has a formula that was never calculated. Open the file in a spreadsheet and save it.",
    pt="A célula tem uma fórmula que nunca foi calculada. Abra o arquivo em uma planilha e salve-o.",
)


def corrections_by_sheet(file: str, archive: Archive) -> dict[str, Corrections]:
    recalculates = bool(_RECALCULATE.search(archive.read("xl/workbook.xml")))
    targets = {each.get("Id"): each.get("Target", "") for each in xml_part(file, archive, "xl/_rels/workbook.xml.rels")}
    padded = _padded_styles(xml_part(file, archive, "xl/styles.xml")) if "xl/styles.xml" in archive.names else {}
    corrections, cells = {}, 0
    for sheet in xml_part(file, archive, "xl/workbook.xml").iterfind(".//{*}sheet"):
        target = targets.get(next((str(value) for key, value in sheet.items() if str(key).endswith("}id")), None))
        if target:
            xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
            if prefix := re.search(rb"<(\w+:)worksheet", xml[:500]):  # as .NET libraries write it
                xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
            height, width = _extent(xml)
            check_size(file, height, width, besides=cells + xml.count(b"<c>"))  # a cell may have no address
            cells += height * width + xml.count(b"<c>")
            corrections[sheet.get("name", "")] = dict(
                [*_padded(xml, padded), *_errors(xml), *_uncalculated(xml, recalculates)]
            )
    return corrections


def _extent(xml: bytes) -> tuple[int, int]:
    """calamine allocates the whole rectangle, so one stray cell in a far corner would exhaust memory."""
    last = _ADDRESS.match(xml, max(xml.rfind(b' r="', 0, max(xml.rfind(b"v>"), xml.rfind(b"is>"))), 0))
    return (int(last[2]), max(map(_column, {last[1], *_FAR_COLUMN.findall(xml)})) + 1) if last else (0, 0)


def _errors(xml: bytes) -> Iterator[tuple[tuple[int, int], Cell]]:
    for place, _, value in _cells_with(_ERROR, xml):
        yield place, Unreadable(value, ERROR_CELL(value=value))


def _uncalculated(xml: bytes, recalculates: bool) -> Iterator[tuple[tuple[int, int], Cell]]:
    formulas = list(_cells_with(_FORMULA, xml))
    # Some libraries write 0 for every formula, and ask the spreadsheet to calculate on opening.
    placeholders = recalculates and all(value in ("", "0") for _, _, value in formulas)
    for place, cell, value in formulas:
        if (placeholders and value) or (not value and b't="str"' not in cell):
            yield place, Unreadable("=", NOT_CALCULATED())


def _padded(xml: bytes, styles: dict[int, str]) -> Iterator[tuple[tuple[int, int], Cell]]:
    for style, mask in styles.items():
        for place, cell, value in _cells_with(re.compile(b' s="%d"' % style), xml):
            if value.isdigit() and len(value) <= 15 and (b' t="' not in cell or b' t="n"' in cell):
                yield place, value.zfill(mask.count("0"))


def _padded_styles(styles: _Element) -> dict[int, str]:
    """The styles such as 0000 or 000\\.000\\.000\\-00, which show a number with leading zeros."""
    masks = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = (masks.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: mask for style, mask in enumerate(used) if re.fullmatch(r'00(0|-|\\[./-]|"[./-]")*', mask)}


def _cells_with(mark: re.Pattern[bytes], xml: bytes) -> Iterator[tuple[tuple[int, int], bytes, str]]:
    """The place, markup and stored value of each cell whose markup has the mark."""
    for found in mark.finditer(xml):
        start = xml.rfind(b"<c ", max(found.start() - 500, 0), found.start() + 1)
        tag = xml[start : xml.find(b">", start) + 1]
        if start < 0 or tag.endswith(b"/>") or not (address := _ADDRESS.search(tag)):
            continue
        cell = xml[start : xml.find(b"</c>", start)]
        if found.start() < start + len(cell):
            value = _VALUE.search(cell)
            yield (int(address[2]) - 1, _column(address[1])), cell, value[1].decode() if value else ""


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
