"""The addresses that pages link to."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode
from zlib import crc32

from lastro.core.evidence import Citation

_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")
_PRINT = re.compile(r"([1-9][0-9]{0,8})-([0-9a-f]{8})")
_END, _FARTHEST = 200, 200_000


def url(path: str, /, **query: object) -> str:
    """Without the parameters that are None or empty."""
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def local(address: str, otherwise: str = "/") -> str:
    """An address that a request sent, unless it leads off this server."""
    return address if _LOCAL_PATH.fullmatch(address) else otherwise


def citation_of(value: Citation | Mapping[str, Any]) -> Citation:
    if isinstance(value, Citation):
        return value
    return Citation(**{name: value[name] for name in Citation.__slots__ if name in value})


def address_of(cited: Citation | Mapping[str, Any], case: str | None = None) -> dict[str, object]:
    """A quote may be health data, and addresses are logged. So one carries only a fingerprint, to find it by."""
    citation = citation_of(cited)
    return {
        "case": case,
        "source": citation.source,
        "version": citation.version,
        "locator": citation.locator,
        "mark": fingerprint(citation.quote),
    }


def evidence_url(cited: Citation | Mapping[str, Any], case: str | None = None) -> str:
    return url("/evidence", **address_of(cited, case))


def fingerprint(quote: str) -> str:
    flat = " ".join(quote.split())
    return flat and f"{len(flat)}-{_checksum(flat, 0, len(flat)):08x}"


def quote_in(text: str, mark: str) -> str | None:
    """The words of a text that have this fingerprint, with single spaces."""
    if not (found := _PRINT.fullmatch(mark)):
        return None
    flat, size, wanted = " ".join(text.split()), int(found[1]), int(found[2], 16)
    starts = range(min(len(flat) - size + 1, _FARTHEST))
    return next((flat[at : at + size] for at in starts if _checksum(flat, at, at + size) == wanted), None)


def _checksum(text: str, start: int, end: int) -> int:
    """Of a long span, only its two ends, so that trying every place stays cheap."""
    ends = text[start : min(start + _END, end)] + text[max(end - _END, start) : end]
    return crc32(ends.encode(errors="replace"))
