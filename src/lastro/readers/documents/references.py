"""References from one clause to another: "item 35.4.1", "cláusula sétima", "Quadro 2 do Anexo I"."""

import re
from collections.abc import Iterator

from lastro.readers.documents.markers import marker_of
from lastro.readers.documents.model import Link

_NUMBER = r"(?:[A-Z]\.)?\d{1,3}(?:\.\d{1,2})*"
_ITEMS = re.compile(
    rf"(?i:\b(?:(?:sub)?ite(?:m|ns|ms)|cl[aá]usulas?|clauses?)) ({_NUMBER}(?:(?:,| e| a| ou| and) {_NUMBER})*)"
)
_NAMED = re.compile(r"(?i)\b(?:anexo|annex|quadro|tabela|table|cl[aá]usula|art\.?|artigo) ")
_OF_A_PART = re.compile(r"[ªº]?,? d[oa] (?=Anexo|ANEXO)")
_OF_ANOTHER_DOCUMENT = re.compile(r"[ªº]?,? ?(?:d[oa]|of the) (?!Anexo|ANEXO|Contrato|CONTRATO)[A-Z]")


def references(text: str, clause: str | None, part: str | None, clauses: set[str]) -> Iterator[Link]:
    """Links to the clauses that this document has. Within an annex, its own numbers come first."""
    for label, after in _mentions(" ".join(text.split())) if clauses else ():
        if _OF_ANOTHER_DOCUMENT.match(after):
            continue
        scopes = [part, None]
        if (of := _OF_A_PART.match(after)) and (named := marker_of(after[of.end() :])):
            scopes = [named.label]
        candidates = (f"{scope} {label}" if scope else label for scope in scopes)
        target = next((each for each in candidates if each in clauses), None)
        if target and target != clause:
            yield Link("clause", target)


def _mentions(text: str) -> Iterator[tuple[str, str]]:
    """Each label that is mentioned, with the words after it."""
    for found in _ITEMS.finditer(text):
        for number in re.findall(_NUMBER, found[1]):
            yield number, text[found.end() : found.end() + 40]
    for found in _NAMED.finditer(text, 1):
        if marker := marker_of(text[found.start() : found.start() + 80]):
            yield marker.label, "" if marker.punctuated else f" {marker.rest}"
