"""CSV and its relatives."""

import csv
import io
import re
from itertools import islice

from lastro.core.errors import Problem
from lastro.readers.tables.header import MAX_TITLE_ROWS
from lastro.readers.tables.sheet import Cell, Sheet, check_size

# Commas also turn up in prose and in decimals, so they count for less.
_WEIGHTS = {";": 1.0, "\t": 1.0, "|": 0.9, ",": 0.7}
_DECLARATION = re.compile(r'"?sep=(.)"?[;,\t]*(\r\n?|\n)', re.IGNORECASE)
_NAME = re.compile(r"(?!\(?\w{1,4}\)$)[\W_]*[^\W\d_].{0,60}", re.DOTALL)

UNCLOSED_QUOTE = Problem(
    "table_unclosed_quote",
    en=("{file}, row {row}: a cell opens with a quotation mark and does not close.", "Close it or remove it."),
    pt=("{file}, linha {row}: uma célula abre aspas e não as fecha.", "Feche as aspas ou remova-as."),
)
LONG_CELL = Problem(
    "table_cell_too_long",
    en=("{file}, row {row}: a cell has more than {limit:number} characters.", "Shorten it, or remove its column."),
    pt=("{file}, linha {row}: uma célula tem mais de {limit:number} caracteres.", "Encurte-a, ou remova a coluna."),
)


def delimiters(text: str) -> list[str]:
    """The delimiter that the file declares, or all of them from the likeliest down."""
    if declared := _DECLARATION.match(text):
        return [declared[1]]
    return sorted(_WEIGHTS, key=lambda each: -_WEIGHTS[each] * _cells_under_a_header(_sample(text, each)))


def looks_like_table(text: str) -> bool:
    """Whether text with no telling extension is a header over rows of its width, and not prose."""
    if _DECLARATION.match(text):
        return True
    delimiter = delimiters(text)[0]
    rows = _sample(text, delimiter)
    for index, header in enumerate(rows[:-1]):
        below = rows[index + 1 :]
        if is_header(header) and index <= max(len(below), 5):
            regular = [row for row in below if len(row) == len(header)]
            spaced = delimiter in ",;" and any(cell.startswith(" ") for cell in header)
            figures = all(any(re.fullmatch(r"[\d\sR$.,/:-]+", cell) for cell in row) for row in regular)
            if len(regular) >= 0.7 * len(below) and (figures or not spaced):
                return True
    return False


def read_delimited(file: str, text: str, delimiter: str) -> Sheet:
    if declared := _DECLARATION.match(text):
        text = text[declared.end() :]  # a spreadsheet does not show this line, or count it
    check_size(file, max(text.count("\n"), text.count("\r")), 1, besides=text.count(delimiter))
    lines = io.StringIO(text.rstrip("\x1a\0").replace("\ufeff", ""), newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[list[Cell]] = []
    records: list[str] = []
    start = 0
    try:
        for cells in reader:
            end = reader.line_num
            if (end - start > 1 or end == len(lines)) and _runs_on(lines[start:end], delimiter, len(cells)):
                raise UNCLOSED_QUOTE(file=file, row=len(rows) + 1)
            rows.append(list(map(str.strip, cells)))
            records.append("".join(lines[start:end]))
            start = end
    except csv.Error as error:
        if reader.line_num - start == 1:  # over several lines, it is a quotation mark that swallowed them
            raise LONG_CELL(file=file, row=len(rows) + 1, limit=csv.field_size_limit()) from error
        raise UNCLOSED_QUOTE(file=file, row=len(rows) + 1) from error
    check_size(file, 1, max(map(len, rows), default=0))
    return Sheet(rows, delimiter=delimiter, records=records)


def _runs_on(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether a stray quotation mark swallowed what follows it, which is not the same as a cell of several lines."""
    if len(lines) == 1:
        return len(list(csv.reader([*lines, "next"], delimiter=delimiter, skipinitialspace=True))) == 1
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return width > 1 and all(line.count(delimiter) == width - 1 for line in lines if line.strip())


def _sample(text: str, delimiter: str) -> list[list[str]]:
    lines = islice(io.StringIO(text[:100_000], newline=""), MAX_TITLE_ROWS + 50)
    return [row for row in csv.reader(lines, delimiter=delimiter) if any(map(str.strip, row))]


def is_header(row: list[str]) -> bool:
    names = [cell for cell in row if cell.strip()]
    return len(names) > 1 and sum(bool(_NAME.fullmatch(name)) for name in names) > 0.7 * len(names)


def _cells_under_a_header(rows: list[list[str]]) -> int:
    starts = {len(row): index for index, row in reversed(list(enumerate(rows))) if is_header(row)}
    return max(
        (sum(len(row) for row in rows[start:] if 1 < len(row) <= width + 1) for width, start in starts.items()),
        default=0,
    )
