"""One file's bytes, and everything that can be read from them."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from lastro.core.errors import InputError
from lastro.core.evidence import Citation
from lastro.readers import dispatch
from lastro.readers.documents.model import Box, Document, Passage
from lastro.readers.documents.written import lines_of_draft, lines_of_text
from lastro.readers.encoding import decode
from lastro.readers.files import read_bytes
from lastro.readers.kinds import REFUSALS, Kind, kind_of
from lastro.readers.lines import Lines, is_line_locator
from lastro.readers.refusals import EMPTY
from lastro.readers.tables.delimited import delimiters, read_delimited
from lastro.readers.tables.header import Column
from lastro.readers.tables.passages import row_passages
from lastro.readers.tables.sheet import Sheet
from lastro.readers.tables.table import Table, find_headers, read_table

if TYPE_CHECKING:
    from lastro.readers.pdf.reader import PagedText

T = TypeVar("T")

_ROW = re.compile(r"(?:(.+)!)?row ([1-9][0-9]{0,9})", re.DOTALL)
_WRITTEN = re.compile(r"(page [0-9]+ line|paragraph) [0-9]+")
_BINARY = ("xlsx", "workbook", "pdf", "image", "docx", *REFUSALS)


class Source:
    """One file's bytes. It parses them when asked, and remembers what it parsed. A bad file raises `InputError`."""

    name: str
    data: bytes

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data
        self._parsed: dict[Callable[[Source], Any], Any] = {}
        self._tables: dict[tuple[tuple[Column, ...], bool], Table] = {}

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

    @property
    def is_pdf(self) -> bool:
        return self._kind == "pdf"

    @property
    def is_image(self) -> bool:
        """A PNG, JPEG or TIFF. It is read as a scan, which a folder's logos and screenshots are not."""
        return self._kind == "image"

    @cached_property
    def text(self) -> str:
        """The bytes decoded, with their line ends as they are."""
        return decode(self.data)

    def table(self, columns: Sequence[Column], *, whole: bool = False) -> Table:
        """The rows under every header that has the required columns. What is ambiguous is an error, never a guess.

        With `whole`, so is a sheet or a row that would be left out and may be data.
        """
        key = tuple(columns), whole
        if key not in self._tables:
            headers = find_headers(self.name, self._layouts(), columns)
            self._tables[key] = read_table(self.name, self.version, headers, columns, whole=whole)
        return self._tables[key]

    def sheets(self) -> list[Sheet]:
        """A table's cells as the file has them, hidden sheets included."""
        return list(self._sheets.values())

    def document(self) -> Document:
        """The file as passages, with what it says of itself."""
        return self._document

    def passages(self) -> Sequence[Passage]:
        return self._document.passages

    def lines(self) -> Sequence[Passage]:
        """A document's lines, paragraphs and table rows as they stand, with its page headers. Each can be cited."""
        return list(self._written.values())

    def cite(self, passage: Passage) -> Citation:
        return Citation(
            self.name,
            self.version,
            passage.locator,
            passage.text,
            page=passage.page,
            row=passage.row,
            clause=passage.clause,
        )

    def cite_text(self, start: int, end: int) -> Citation:
        """A citation of `text[start:end]`, by its lines."""
        return Citation(self.name, self.version, self._lines.locator(start, end), self.text[start:end])

    def line_at(self, offset: int) -> int:
        """The number of the line that holds this character of `text`."""
        return self._lines.number_at(offset)

    def text_at(self, citation: Citation) -> str | None:
        """The text at a citation's address. None if there is none, or its page, row or clause is not that address's."""
        place = (citation.page, citation.row, citation.clause)
        if is_line_locator(citation.locator):
            return self._lines.text_at(citation.locator) if place == (None, None, None) else None
        if self.is_table:
            row = _ROW.fullmatch(citation.locator)
            sheet = self._sheets.get(row[1] or "") if row else None
            if not row or not sheet or place != (None, int(row[2]), None) or int(row[2]) > len(sheet.rows):
                return None
            return sheet.text_of(int(row[2]))
        passage = self._passage_at(citation.locator)
        return passage.text if passage and place == (passage.page, passage.row, passage.clause) else None

    def boxes(self, citation: Citation) -> list[Box]:
        """Where a quote is on the pages of a PDF or a scan, a rectangle a line. Empty if it is not at its address."""
        passage = self._passage_at(citation.locator)
        return self._pages.boxes(passage, citation.quote) if passage and self._pages else []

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
    def _lines(self) -> Lines:
        return Lines("" if self._kind in _BINARY else self.text)

    @cached_property
    def _sheets(self) -> dict[str, Sheet]:
        return {sheet.name: sheet for sheet in dispatch.read_sheets(self.name, self.data, self._kind)}

    def _layouts(self) -> Iterator[Sequence[Sheet]]:
        """The sheets, and then the file cut by each less likely delimiter that finds the same rows."""
        yield self.sheets()
        for delimiter in delimiters(self.text)[1:] if self._kind == "csv" else ():
            with suppress(InputError):
                if (sheet := read_delimited(self.name, self.text, delimiter)).records == self._sheets[""].records:
                    yield [sheet]

    @cached_property
    def _pages(self) -> "PagedText | None":
        return dispatch.read_pages(self.name, self.data, self._kind) if self._kind in ("pdf", "image") else None

    @cached_property
    def _document(self) -> Document:
        if self.is_table:
            shown = [sheet for sheet in self._sheets.values() if not sheet.hidden]
            document = Document(Path(self.name).stem, [passage for sheet in shown for passage in row_passages(sheet)])
        elif self._kind == "data":
            document = dispatch.read_data(self.name, self.data)
        else:
            from lastro.readers.documents.document import document_from

            draft = self._pages.draft if self._pages else dispatch.read_draft(self.name, self.data, self._kind)
            document = document_from(self.name, draft)
        if not document.passages:
            raise EMPTY(file=self.name)
        return document

    @cached_property
    def _written(self) -> dict[str, Passage]:
        if self._pages:
            lines = self._pages.lines
        elif self._kind in ("text", "markdown", "csv"):
            lines = lines_of_text(self.text)
        else:
            lines = lines_of_draft(dispatch.read_draft(self.name, self.data, self._kind))
        return {line.locator: line for line in lines}

    def _passage_at(self, locator: str) -> Passage | None:
        if _WRITTEN.fullmatch(locator):
            with suppress(InputError):
                return self._written.get(locator)
        return self._passages_by_locator.get(locator)

    @cached_property
    def _passages_by_locator(self) -> dict[str, Passage]:
        try:
            return {passage.locator: passage for passage in self.passages()}
        except InputError:
            return {}
