"""Bytes to text and tables, with addresses that a person can open."""

from lastro.readers.documents.model import Box, Document, Link, Passage
from lastro.readers.files import files_under
from lastro.readers.source import Source
from lastro.readers.tables.header import Column
from lastro.readers.tables.table import Row, Table

__all__ = ["Box", "Column", "Document", "Link", "Passage", "Row", "Source", "Table", "files_under"]
