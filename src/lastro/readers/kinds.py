"""What a file is: by its content first, and by its extension second."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Literal

from lastro.core.errors import InputError, LastroError
from lastro.readers.archives import EXPANDS_TOO_FAR, Archive, expands_too_far
from lastro.readers.encoding import decode
from lastro.readers.refusals import DAMAGED, EMPTY, ENCRYPTED, UNSUPPORTED
from lastro.readers.tables.delimited import looks_like_table

Kind = Literal[
    "csv", "xlsx", "workbook", "web_sheet", "xml", "pdf", "image", "docx", "html", "markdown", "data", "text",
    "empty", "encrypted", "damaged", "too_large", "unsupported",
]  # fmt: skip
"""`workbook` is XLS, XLSB or ODS; `web_sheet` is the HTML or XML that systems name .xls; `data` is JSON or YAML."""

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_HTML = re.compile(r"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*+<(!doctype html|html|head|body|table|meta)\b", re.I | re.S)
_XML = re.compile(r"<(\?xml|!--|!DOCTYPE|[A-Za-z_][\w:.-]*(\s+[\w:.-]+\s*=|\s*/?>))")
_BY_EXTENSION: dict[str, Kind] = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".xls"), "csv"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".json", ".yaml", ".yml"), "data"),
}
_NEVER_TEXT = (".pdf", ".docx", ".xlsx", ".xlsm", ".ods")

REFUSALS: dict[str, Callable[..., LastroError]] = {
    "empty": EMPTY,
    "encrypted": ENCRYPTED,
    "damaged": DAMAGED,
    "too_large": expands_too_far,
    "unsupported": UNSUPPORTED,
}


def kind_of(name: str, data: bytes) -> Kind:
    if data.startswith(_ZIP):
        return _kind_of_archive(data)
    if data.startswith(_OLE):
        return _kind_of_compound_file(data)
    if data.startswith(_IMAGES):
        return "image"
    if re.search(rb"(^|[\r\n]|\xbf)\s*%PDF-\d", data[:1024]):
        return "pdf"
    return _kind_of_text(PurePath(name).suffix.lower(), decode(data[: 1 << 17]).lstrip("\ufeff \t\r\n"))


def _kind_of_archive(data: bytes) -> Kind:
    try:
        names = Archive("", data).names
    except InputError as error:
        return "too_large" if EXPANDS_TOO_FAR.describes(error) else "damaged"
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "xl/workbook.bin" in names or b"opendocument.spreadsheet" in data[:200]:
        return "workbook"
    return "docx" if any(name.startswith("word/document") for name in names) else "unsupported"


def _kind_of_compound_file(data: bytes) -> Kind:
    def has(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le") in data

    if has("EncryptedPackage"):
        return "encrypted"
    return "workbook" if (has("Workbook") or has("Book")) and not has("WordDocument") else "unsupported"


def _kind_of_text(extension: str, head: str) -> Kind:
    if not head:
        return "empty"
    if len(_CONTROLS.findall(head.rstrip("\0"))) > len(head) / 100 or head.startswith("{\\rtf"):
        return "damaged" if extension in _NEVER_TEXT else "unsupported"
    if extension in (".md", ".mdx", ".markdown"):
        return "markdown"
    if markup := _kind_of_markup(extension, head):
        return markup
    if extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    if re.match(r'[{\[]\s*["{\[]', head):
        return "data"
    if looks_like_table(head):
        return "csv"
    return "damaged" if extension in _NEVER_TEXT else "text"


def _kind_of_markup(extension: str, head: str) -> Kind | None:
    if not _XML.match(head) and not _HTML.match(head):
        return None
    if "<Workbook" in head[:2000] and "office:spreadsheet" in head[:2000]:
        return "web_sheet"
    if extension in (".xls", ".xlsx"):
        return "web_sheet" if "<table" in head.lower() else "xml"
    if _HTML.match(head) or _BY_EXTENSION.get(extension) == "html":
        return "damaged" if extension in _NEVER_TEXT else "html"  # a download that brought a login page
    return "xml"
