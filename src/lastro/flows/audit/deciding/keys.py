"""How a decision finds its line again, after a late document or in a later case of the same lot."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from lastro.flows.audit.identifiers import canonical
from lastro.flows.audit.report import Item


def keyed(items: Sequence[Item], wanted: Callable[[Item], bool] = lambda _: True) -> Iterator[tuple[str, Item]]:
    """Each line under `PLACE-FINDINGS`: which line it is, and all that the audit found about it."""
    seen: Counter[tuple[str, int]] = Counter()
    for item in items:
        seen[place := (item.guide, item.sequence)] += 1  # a bill can repeat its numbers
        if wanted(item):
            yield f"{digest(place, seen[place])}-{_findings(item)}", item


def place_of(key: str) -> str:
    return key.partition("-")[0]


def seal_of(items: Sequence[Item]) -> str:
    outcomes = [(key, item.verdict.due, item.verdict.pending, item.glosa_codes) for key, item in keyed(items)]
    return hashlib.sha256(canonical(outcomes)).hexdigest()


def digest(*parts: object) -> str:
    return hashlib.blake2b(canonical(parts), digest_size=6).hexdigest()


def _findings(item: Item) -> str:
    """By quotes and not by addresses, so that a longer export of the same chart touches only the lines it adds to."""
    found = item.audited
    billed = (item.table, item.code, item.day, item.quantity and item.quantity.normalize(), item.billed)
    glosas = [(glosa.rule, glosa.code, glosa.amount) for glosa in item.objections]
    quotes = sorted(citation.quote for citation in found.citations[len(found.bill) :])
    return digest(billed, found.due, found.doubts, glosas, quotes)
