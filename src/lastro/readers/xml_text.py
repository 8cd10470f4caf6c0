"""XML as a tree. No entity is expanded, and nothing else is opened."""

import re
from typing import TYPE_CHECKING

from lastro.core.errors import InputError, Problem
from lastro.core.wording import Reason
from lastro.readers.archives import Archive
from lastro.readers.encoding import decode
from lastro.readers.limits import ELEMENTS, MAX_ELEMENTS, TOO_COMPLEX
from lastro.readers.refusals import DAMAGED, EMPTY, TOO_DEEP
from lastro.readers.syntax import INVALID

if TYPE_CHECKING:
    from lxml.etree import _Element

_DOCTYPE = re.compile(r"(?:<!--.*?-->|<\?.*?\?>|\s)*+<!DOCTYPE", re.DOTALL)

HAS_DOCTYPE = Problem(
    "xml_has_doctype",
    en=("{file} declares a DOCTYPE, which is not read.", "Remove it, or export the file again."),
    pt=("{file} declara um DOCTYPE, que não é lido.", "Remova-o, ou exporte o arquivo de novo."),
)


def load_xml(file: str, text: str) -> "_Element":
    """From text, because the bytes are often not in the encoding that they declare. Comments are left out."""
    from lxml import etree

    content = text.lstrip("\ufeff \t\r\n").rstrip("\0\x1a")
    if not content:
        raise EMPTY(file=file)
    if _DOCTYPE.match(content):
        raise HAS_DOCTYPE(file=file)
    check_elements(file, content)
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(content.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        cause = re.split(r", line \d+, column \d+|, use XML_PARSE|\n", str(error))[0][:120]
        portuguese = "o arquivo termina antes do fim" if cause.startswith("Premature") else "a marcação está malformada"
        said = Reason.in_both(en=cause, pt=portuguese)
        raise INVALID(file=file, line=error.lineno, format="XML", cause=said) from error


def xml_part(file: str, archive: Archive, name: str) -> "_Element":
    """A part of an Office file. A mistake in it is nothing that a person could mend."""
    try:
        return load_xml(file, decode(archive.read(name)))
    except InputError as error:
        if INVALID.describes(error):
            raise (TOO_DEEP if "Excessive depth" in str(error.__cause__) else DAMAGED)(file=file) from error
        raise


def check_elements(file: str, markup: str) -> None:
    if markup.count("<") - markup.count("</") > MAX_ELEMENTS:
        raise TOO_COMPLEX(file=file, limit=MAX_ELEMENTS, what=ELEMENTS())
