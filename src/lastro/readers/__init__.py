"""Bytes to text and tables, with addresses that a person can open."""

from lastro.readers.documents.model import Document, Passage
from lastro.readers.files import files_under
from lastro.readers.source import Source
from lastro.readers.tables.header import Column
from lastro.readers.tables.table import Row, Table

__all__ = ["Column", "Document", "Passage", "Row", "Source", "Table", "files_under"]
