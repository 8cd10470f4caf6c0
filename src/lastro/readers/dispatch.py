"""Which reader takes which kind of file. Each is imported here on first use, with the library that it needs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING

from lastro.core.errors import Problem
from lastro.readers.documents.model import Document, Passage
from lastro.readers.encoding import decode
from lastro.readers.kinds import REFUSALS, Kind
from lastro.readers.lines import Lines
from lastro.readers.refusals import DAMAGED, TOO_DEEP, UNSUPPORTED
from lastro.readers.tables.delimited import delimiters, read_delimited
from lastro.readers.tables.sheet import Sheet, too_many_cells
from lastro.readers.xml_text import check_elements

if TYPE_CHECKING:
    from lastro.readers.documents.blocks import Draft
    from lastro.readers.pdf.reader import PagedText

NOT_A_TABLE = Problem(
    "not_a_table",
    en=("{file} is not a table.", "Save it as CSV or XLSX, with the names of the columns in a row above the data."),
    pt=("{file} não é uma tabela.", "Salve-o como CSV ou XLSX, com os nomes das colunas em uma linha acima dos dados."),
)


def read_sheets(file: str, data: bytes, kind: Kind) -> list[Sheet]:
    if kind == "csv":
        text = decode(data)
        return [read_delimited(file, text, delimiters(text)[0])]
    if kind in ("xlsx", "workbook"):
        from lastro.readers.tables.workbook import read_workbook

        return read_workbook(file, data, is_xlsx=kind == "xlsx")
    if kind == "web_sheet":
        from lastro.readers.tables.web import read_web_sheet

        with _bounded(file):
            return read_web_sheet(file, _markup(file, data))
    raise REFUSALS.get(kind, NOT_A_TABLE)(file=file)


def read_pages(file: str, data: bytes, kind: Kind) -> "PagedText":
    from lastro.readers.pdf.reader import read_image, read_pdf

    return read_pdf(file, data) if kind == "pdf" else read_image(file, data)


def read_draft(file: str, data: bytes, kind: Kind) -> "Draft":
    if kind == "docx":
        from lastro.readers.documents.docx import read_docx

        return read_docx(file, data)
    if kind == "html":
        from lastro.readers.documents.html import read_html

        with _bounded(file):
            return read_html(_markup(file, data))
    if kind == "markdown":
        from lastro.readers.documents.markdown import read_markdown

        with _bounded(file):
            return read_markdown(file, decode(data))
    if kind == "text":
        from lastro.readers.documents.text import read_text

        return read_text(decode(data))
    raise REFUSALS.get(kind, UNSUPPORTED)(file=file)


def read_data(file: str, data: bytes) -> Document:
    from lastro.readers.documents.openapi import is_openapi, read_openapi
    from lastro.readers.documents.typedoc import is_typedoc, read_typedoc
    from lastro.readers.json_text import load_json
    from lastro.readers.yaml_text import load_yaml

    text = decode(data)
    try:
        root = load_yaml(file, text) if file.lower().endswith((".yaml", ".yml")) else load_json(file, text)
        if is_openapi(root):
            return read_openapi(file, root)
        if is_typedoc(root):
            return read_typedoc(root)
        if isinstance(root, dict) and isinstance(root.get("termos"), list):  # a contract's terms, cited by line
            return Document(PurePath(file).stem, list(_paragraphs(text)))
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:  # some part has the wrong shape
        raise DAMAGED(file=file) from error
    raise UNSUPPORTED(file=file)


def _paragraphs(text: str) -> Iterator[Passage]:
    lines = Lines(text)
    for found in re.finditer(r"(?:.*\S.*(?:\n|$)){1,30}", text):
        yield Passage(found[0].strip(), lines.locator(*found.span()))


def _markup(file: str, data: bytes) -> str:
    check_elements(file, text := decode(data))
    return text


@contextmanager
def _bounded(file: str) -> Iterator[None]:
    try:
        yield
    except RecursionError as error:
        raise TOO_DEEP(file=file) from error
    except OverflowError as error:
        raise too_many_cells(file) from error
