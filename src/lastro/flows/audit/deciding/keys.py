"""How a decision finds its line again, after a late document or in a later case of the same lot."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from lastro.flows.audit.identifiers import canonical
from lastro.flows.audit.report import Item
from lastro.flows.audit.verdicts import Verdict


def keyed(items: Sequence[Item], wanted: Callable[[Item], bool] = lambda _: True) -> Iterator[tuple[str, Item]]:
    """Each line under `PLACE-FINDINGS`: which line it is, and all that the audit found about it.

    Where a decision on another line has changed that, `~STANDING~FINDINGS` follows, with what it finds now.
    """
    seen: Counter[tuple[str, int]] = Counter()
    for item in items:
        seen[place := (item.guide, item.sequence)] += 1  # a bill can repeat its numbers
        if wanted(item):
            yield f"{digest(place, seen[place])}-{_findings(item, item.first or item.audited)}{change_in(item)}", item


def change_in(item: Item) -> str:
    if not item.first:
        return ""
    found = item.audited
    premises = [(each.line, each.paid) for each in found.premises]
    return f"~{standing_of(found)}~{digest(_findings(item, found), premises)}"


def standing_of(verdict: Verdict) -> str:
    return "proposed" if verdict.proposal else "pending" if verdict.pending else "judged"


def standing_in(change: str) -> str:
    return change.split("~")[1]


def parts_of(key: str) -> tuple[str, str]:
    """The key of the line as it was written, and its `change_in`."""
    written, mark, change = key.partition("~")
    return written, mark + change


def place_of(key: str) -> str:
    return key.partition("-")[0]


def seal_of(items: Sequence[Item]) -> str:
    outcomes = [(key, item.verdict.due, item.verdict.pending, item.glosa_codes) for key, item in keyed(items)]
    return hashlib.sha256(canonical(outcomes)).hexdigest()


def digest(*parts: object) -> str:
    return hashlib.blake2b(canonical(parts), digest_size=6).hexdigest()


def _findings(item: Item, found: Verdict) -> str:
    """By quotes and not by addresses, so that a longer export of the same chart touches only the lines it adds to."""
    billed = (item.table, item.code, item.day, item.quantity and item.quantity.normalize(), item.billed)
    glosas = [(glosa.rule, glosa.code, glosa.amount) for glosa in (found.proposal or found).glosas]
    quotes = sorted(citation.quote for citation in found.citations[len(found.bill) :])
    return digest(billed, found.due, found.doubts, glosas, quotes)
