"""From a glosa's code back to the rules that could answer it."""

from collections.abc import Iterator
from functools import lru_cache

from lastro.flows.audit.bill import NEWEST_TISS, OLDEST_TISS, Kind
from lastro.flows.audit.catalogue import BY_AUDIT, CODES

_ALSO = {"1714": "R07", "1438": "R33", "3288": "R33", "5002": "R01", "3108": "R11"}
"""Codes that payers use for a rule's cause, and that the audit does not always write."""


def codes_in(version: str) -> set[str]:
    """Those that the audit is sure of in a version. Table 38 has more, and only an XSD can vouch for them."""
    return {code for code, _ in _coded(version)} | {BY_AUDIT.pick(version, Kind.OTHER)}


@lru_cache(maxsize=1024)
def rules_for(code: str) -> tuple[str, ...]:
    """In either generation of codes, since payers go on using the old ones."""
    pairs = (*_coded(OLDEST_TISS), *_coded(NEWEST_TISS), *_ALSO.items())
    return tuple(sorted({rule for each, rule in pairs if each == code}))


def _coded(version: str) -> Iterator[tuple[str, str]]:
    return ((code.pick(version, kind), rule) for rule, codes in CODES.items() for code in codes for kind in Kind)
