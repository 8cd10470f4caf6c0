"""A version of a document as a `Source`, whose citations carry the document's id whatever its file was called."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from lastro.knowledge.documents.redaction import Redactor
from lastro.readers import Document, Source
from lastro.readers.kinds import Kind, kind_of
from lastro.readers.tables.passages import row_passages
from lastro.readers.tables.sheet import Sheet


class KeptSource(Source):
    """Its passages are those that were indexed, so a citation opens the same after the readers have changed."""

    def __init__(self, name: str, version: str, data: bytes, file: str | None, read: Callable[[], Document]) -> None:
        """Without a `file`, the data is plain text."""
        super().__init__(name, data)
        self.version = version
        self._file = file
        self._read = read

    @cached_property
    def _kind(self) -> Kind:
        return kind_of(self._file, self.data) if self._file else "text"

    @cached_property
    def _document(self) -> Document:
        return self._read()


class RedactedSource(Source):
    """It keeps nothing of the original: its `data` is the redacted text, and it has no page to draw boxes on."""

    def __init__(self, original: Source, redactor: Redactor) -> None:
        sheets: list[Sheet] = []
        if original.is_table:
            sheets = list(map(redactor.sheet, original.sheets()))
            rows = [passage for sheet in sheets if not sheet.hidden for passage in row_passages(sheet)]
            document = replace(redactor.document(replace(original.document(), passages=())), passages=rows)
        else:
            document = redactor.document(original.document())
        super().__init__(original.name, plain_bytes(document))
        self.version = original.version
        self._kind = "workbook" if sheets else "text"
        self._sheets = {sheet.name: sheet for sheet in sheets}
        self._document = document


def plain_bytes(document: Document) -> bytes:
    return "\n\n".join(passage.text for passage in document.passages).encode()
