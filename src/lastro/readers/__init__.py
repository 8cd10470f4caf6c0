"""Bytes to text and tables, with addresses that a person can open."""

from lastro.readers.archives import Archive
from lastro.readers.documents.model import Box, Document, Link, Passage
from lastro.readers.files import files_under
from lastro.readers.source import Source
from lastro.readers.tables.header import Column
from lastro.readers.tables.leftovers import Aside, Loose
from lastro.readers.tables.sheet import Sheet
from lastro.readers.tables.table import Row, Table

__all__ = [
    "Archive",
    "Aside",
    "Box",
    "Column",
    "Document",
    "Link",
    "Loose",
    "Passage",
    "Row",
    "Sheet",
    "Source",
    "Table",
    "files_under",
]
