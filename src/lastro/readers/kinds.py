"""What a file is: by its content first, and by its extension second."""

import io
import re
import zipfile
import zlib
from pathlib import PurePath
from typing import Literal

from lastro.core.errors import Problem
from lastro.readers.encoding import decode
from lastro.readers.tables.delimited import looks_like_table

Kind = Literal[
    "csv", "xlsx", "workbook", "web_sheet", "xml", "pdf", "image", "docx", "html", "markdown", "data", "text",
    "empty", "encrypted", "damaged", "unsupported",
]  # fmt: skip
"""`workbook` is XLS, XLSB or ODS; `web_sheet` is the HTML or XML that systems name .xls; `data` is JSON or YAML."""

MAX_EXPANDED_MB = 512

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

EMPTY = Problem(
    "file_empty",
    en=("{file} has nothing to read.", "Check that it was saved or downloaded whole."),
    pt=("{file} não tem nada para ler.", "Confira se ele foi salvo ou baixado por inteiro."),
)
ENCRYPTED = Problem(
    "file_encrypted",
    en=("{file} is protected by a password.", "Open it with the password and save a copy without one."),
    pt=("{file} está protegido por senha.", "Abra-o com a senha e salve uma cópia sem ela."),
)
DAMAGED = Problem(
    "file_damaged",
    en=("{file} is damaged or incomplete.", "Get it again, or open it in its own program and save a copy."),
    pt=(
        "{file} está danificado ou incompleto.",
        "Obtenha-o de novo, ou abra-o no programa de origem e salve uma cópia.",
    ),
)
UNSUPPORTED = Problem(
    "file_unsupported",
    en=("{file} is not in a format that can be read here.", "Save it as PDF, DOCX, HTML, Markdown, text, CSV or XLSX."),
    pt=("{file} não está em um formato lido aqui.", "Salve-o como PDF, DOCX, HTML, Markdown, texto, CSV ou XLSX."),
)
EXPANDS_TOO_FAR = Problem(
    "file_expands_too_far",
    en=("{file} expands to more than {limit} MB.", "Split it, or copy only the part in use into a new file."),
    pt=(
        "{file} passa de {limit} MB quando descompactado.",
        "Divida-o, ou copie só a parte usada para um arquivo novo.",
    ),
)
REFUSALS = {"empty": EMPTY, "encrypted": ENCRYPTED, "damaged": DAMAGED, "unsupported": UNSUPPORTED}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)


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


def check_expansion(name: str, data: bytes) -> None:
    """Refuse an archive that would not fit in memory, going by what it expands to and not by what it says."""
    if not data.startswith(_ZIP):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_EXPANDED_MB << 20:
                raise EXPANDS_TOO_FAR(file=name, limit=MAX_EXPANDED_MB)
            if archive.testzip():  # an entry that understates its size fails its checksum
                raise DAMAGED(file=name)
    except ZIP_ERRORS as error:
        raise DAMAGED(file=name) from error


def _kind_of_archive(data: bytes) -> Kind:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = set(archive.namelist())
    except ZIP_ERRORS:
        return "damaged"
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
