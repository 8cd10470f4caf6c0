"""The HTML and the XML that systems export under the name of a spreadsheet."""

import re
from datetime import datetime

from lxml.etree import _Element

from lastro.readers.refusals import DAMAGED
from lastro.readers.tables.sheet import Cell, Sheet, check_size
from lastro.readers.xml_text import load_xml

_EXCEL_2003 = "{urn:schemas-microsoft-com:office:spreadsheet}"


def read_web_sheet(file: str, text: str) -> list[Sheet]:
    if "<Workbook" in text[:2000]:
        try:
            return _excel_2003(file, load_xml(file, text))
        except ValueError as error:
            raise DAMAGED(file=file) from error
    from lastro.readers.documents.html import grid_of, parse_html

    # A spreadsheet opens the tables of a page one below the other.
    tables = parse_html(re.sub(r"(?i)<br\b[^>]*>", " ", text)).xpath("//table[not(.//table)]")
    return [Sheet([list(row) for table in tables for row in grid_of(table)])]


def _excel_2003(file: str, workbook: _Element) -> list[Sheet]:
    worksheets = [each for each in workbook.iter(f"{_EXCEL_2003}Worksheet") if each.find(".//{*}Data") is not None]
    return [
        Sheet(_rows(file, each), name=each.get(f"{_EXCEL_2003}Name", "") if len(worksheets) > 1 else "")
        for each in worksheets
    ]


def _rows(file: str, worksheet: _Element) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for row in worksheet.iter(f"{_EXCEL_2003}Row"):
        number = int(row.get(f"{_EXCEL_2003}Index", len(rows) + 1))
        cells: list[Cell] = []
        for cell in row.iterfind(f"{_EXCEL_2003}Cell"):
            position = int(cell.get(f"{_EXCEL_2003}Index", len(cells) + 1))
            merged = int(cell.get(f"{_EXCEL_2003}MergeAcross", 0))
            check_size(file, number, position + merged)
            cells += [*[""] * (position - 1 - len(cells)), _value(cell.find(f"{_EXCEL_2003}Data")), *[""] * merged]
        check_size(file, number, 1)
        rows += [*([] for _ in range(number - 1 - len(rows))), cells]
    return rows


def _value(data: _Element | None) -> Cell:
    text = "" if data is None else "".join(map(str, data.itertext())).strip()
    kind = data.get(f"{_EXCEL_2003}Type") if data is not None and text else None
    return float(text) if kind == "Number" else datetime.fromisoformat(text) if kind == "DateTime" else text
