"""One file's bytes, and everything that can be read from them."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from lastro.core.errors import InputError, Problem
from lastro.core.evidence import Citation
from lastro.readers.documents.model import Document, Passage
from lastro.readers.encoding import decode
from lastro.readers.files import read_bytes
from lastro.readers.kinds import REFUSALS, Kind, kind_of
from lastro.readers.tables.delimited import delimiters, read_delimited
from lastro.readers.tables.header import Column
from lastro.readers.tables.sheet import Sheet
from lastro.readers.tables.table import Table, find_headers, read_table

T = TypeVar("T")

_LINES = re.compile(r"line ([1-9][0-9]{0,9})|lines ([1-9][0-9]{0,9})-([1-9][0-9]{0,9})")
_ROW = re.compile(r"(?:(.+)!)?row ([1-9][0-9]{0,9})", re.DOTALL)
_BINARY = ("xlsx", "workbook", "pdf", "image", "docx", *REFUSALS)

NOT_A_TABLE = Problem(
    "not_a_table",
    en=("{file} is not a table.", "Save it as CSV or XLSX, with the names of the columns in a row above the data."),
    pt=("{file} não é uma tabela.", "Salve-o como CSV ou XLSX, com os nomes das colunas em uma linha acima dos dados."),
)


class Source:
    """One file's bytes. It parses them when asked, and remembers what it parsed. A bad file raises `InputError`."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data
        self._parsed: dict[Callable[[Source], Any], Any] = {}
        self._tables: dict[tuple[Column, ...], Table] = {}

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Source":
        """The file at a path, named by its file name."""
        return cls(Path(path).name, read_bytes(Path(path)))

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]

    @property
    def is_table(self) -> bool:
        return self._kind in ("csv", "xlsx", "workbook", "web_sheet")

    @property
    def is_xml(self) -> bool:
        return self._kind == "xml"

    @cached_property
    def text(self) -> str:
        """The bytes decoded, with their line ends as they are."""
        return decode(self.data)

    def table(self, columns: Sequence[Column]) -> Table:
        """The rows under every header that has the required columns. What is ambiguous is an error, never a guess."""
        key = tuple(columns)
        if key not in self._tables:
            headers = find_headers(self.name, self._layouts(), key)
            self._tables[key] = read_table(self.name, self.version, headers, key)
        return self._tables[key]

    def document(self) -> Document:
        """The file as passages, with what it says of itself."""
        return self._document

    def passages(self) -> Sequence[Passage]:
        return self._document.passages

    def cite(self, passage: Passage) -> Citation:
        return Citation(
            self.name, self.version, passage.locator, passage.text, passage.page, passage.row, passage.clause
        )

    def cite_lines(self, first: int, last: int, quote: str) -> Citation:
        """A citation of lines counted from 1, both included."""
        return Citation(self.name, self.version, f"line {first}" if first == last else f"lines {first}-{last}", quote)

    def text_at(self, citation: Citation) -> str | None:
        """The text at a citation's address. None if there is none, or its page, row or clause is not that address's."""
        place = (citation.page, citation.row, citation.clause)
        if lines := _LINES.fullmatch(citation.locator):
            first, last = int(lines[1] or lines[2]), int(lines[1] or lines[3])
            starts = self._line_starts
            if place != (None, None, None) or not first <= last < len(starts):
                return None
            return self.text[starts[first - 1] : starts[last]]
        if self.is_table:
            row = _ROW.fullmatch(citation.locator)
            sheet = self._sheets.get(row[1] or "") if row else None
            if not row or not sheet or place != (None, int(row[2]), None) or int(row[2]) > len(sheet.rows):
                return None
            return sheet.text_of(int(row[2]))
        passage = self._passages_by_locator.get(citation.locator)
        return passage.text if passage and place == (passage.page, passage.row, passage.clause) else None

    def parsed(self, parser: Callable[["Source"], T]) -> T:
        """`parser(self)`, computed once."""
        if parser not in self._parsed:
            self._parsed[parser] = parser(self)
        result: T = self._parsed[parser]
        return result

    def __repr__(self) -> str:
        return f"Source({self.name!r}, {len(self.data)} bytes)"

    @cached_property
    def _kind(self) -> Kind:
        return kind_of(self.name, self.data)

    @cached_property
    def _line_starts(self) -> list[int]:
        if self._kind in _BINARY:
            return []
        starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]
        return starts if starts[-1] == len(self.text) else [*starts, len(self.text)]

    @cached_property
    def _sheets(self) -> dict[str, Sheet]:
        if self._kind in REFUSALS:
            raise REFUSALS[self._kind](file=self.name)
        if self._kind == "csv":
            return {"": read_delimited(self.name, self.text, delimiters(self.text)[0])}
        if self._kind in ("xlsx", "workbook"):
            from lastro.readers.tables.workbook import read_workbook

            return {sheet.name: sheet for sheet in read_workbook(self.name, self.data, is_xlsx=self._kind == "xlsx")}
        raise NOT_A_TABLE(file=self.name)

    def _layouts(self) -> Iterator[Sequence[Sheet]]:
        """The sheets, and then the file cut by each less likely delimiter that finds the same rows."""
        if not self.is_table and self._kind not in REFUSALS:
            raise NOT_A_TABLE(file=self.name)
        yield list(self._sheets.values())
        for delimiter in delimiters(self.text)[1:] if self._kind == "csv" else ():
            with suppress(InputError):
                if (sheet := read_delimited(self.name, self.text, delimiter)).records == self._sheets[""].records:
                    yield [sheet]

    @cached_property
    def _document(self) -> Document:
        if self._kind in REFUSALS:
            raise REFUSALS[self._kind](file=self.name)
        from lastro.readers.documents.document import document_from
        from lastro.readers.documents.blocks import Draft
        from lastro.readers.documents.text import lines_of
        from lastro.readers.pdf.reader import read_pdf

        return document_from(
            self.name, read_pdf(self.name, self.data).draft if self._kind == "pdf" else Draft(list(lines_of(self.text)))
        )

    @cached_property
    def _passages_by_locator(self) -> dict[str, Passage]:
        try:
            return {passage.locator: passage for passage in self.passages()}
        except InputError:
            return {}
