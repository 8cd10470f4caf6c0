"""Comparing and showing text as people type it."""

import re
import unicodedata

_MARKS = re.compile("[\u0300-\u036f]")
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def fold(text: str) -> str:
    """Lower case, without accents, with single spaces."""
    if not text.isascii():
        text = _MARKS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


def visible(text: str) -> str:
    """With a mark for each character that could hide or reorder the text around it."""
    return _CONTROL.sub("\ufffd", text)


def encodable(text: str) -> str:
    """With "?" for each lone surrogate, which JSON and file names may bring and UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()
