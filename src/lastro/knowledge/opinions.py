"""What roles infer and recommend: kept beside the facts, never among them, and as restricted as what it came from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lastro.core.wording import Reason
from lastro.knowledge.clearance import Place
from lastro.knowledge.events import journal
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.arrivals import canonical
from lastro.knowledge.facts.entities import Resolver
from lastro.knowledge.facts.ledger import Cause
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.knowledge.facts.rulebook import ROLES
from lastro.knowledge.facts.service import Facts
from lastro.knowledge.scope import Names
from lastro.knowledge.shelf import Desk

_LEVELS = ("public", "internal", "confidential", "restricted")
_LAST_RESORT = ("admin",)

_Limit = tuple[Iterable[Sequence[str]], str]
"""The lists of roles of which a reader needs one each, and a classification."""


def record(desk: Desk, said: dict[str, Any], *, case: str, role: str, seen: Iterable[Place], readers: Names) -> Record:
    """`said` is a record without its provenance, and `seen` is what the role was shown. Raises `Unfit`."""
    lens, reference = Lens.open(desk).unrestricted(), f"{case}/{role}"
    subject, predicate = fields.name(said, "subjectId"), fields.name(said, "predicate")
    subject, value = Resolver(lens, [subject])(subject, ROLES), canonical(said["object"])
    audience = fields.roles({"readers": readers})
    found = lens.every("l.subject = :s AND l.predicate = :p AND l.source = :by", s=subject, p=predicate, by=ROLES)
    line = [each for each in found if each.type == said["type"] and each.details.get("owner") == role]

    own = (each for each in line if each.details.get("provenance", {}).get("sourceReference") == reference)
    last = max(own, key=lambda each: each.row.number, default=None)
    # The step is running again, and must not speak over what other cases have said since.
    if last and (last.row.object, last.details["inputReferences"]) == (value, said["inputReferences"]):
        return last

    # A restriction holds for every version on a line, so a new version must not loosen it.
    before = line[-1].access if line else {}
    asked: _Limit = [audience, before.get("readers", ())], before.get("classification", "internal")
    limits = [asked, *_limits(desk, lens, seen)]
    signed = {"owner": role, "provenance": {"sourceId": ROLES, "sourceReference": reference}}
    whole = said | signed | {"subjectId": subject, "validFrom": desk.clock.now().isoformat()} | _strictest(limits)
    report = Facts(desk.trusted(), _cause(desk, case)).add([whole])
    for refusal in report.refused:
        raise fields.Unfit(Reason(**refusal.error.message.values["cause"]))
    return Lens.open(desk).unrestricted().statements_of(report.ids[0])[-1]


def _limits(desk: Desk, lens: Lens, places: Iterable[Place]) -> Iterator[_Limit]:
    catalogues = desk.catalogues()
    for source, version in set(places):
        for each in lens.statements_of(version)[-1:] if KNOWLEDGE_ID.fullmatch(version) else ():
            yield each.audiences, (each.access.get("classification") or each.source.classification).casefold()
        for catalogue in catalogues:
            if (history := catalogue.histories.get(source)) and version in history.editions:
                card = history.card
                yield (card.readers, (card.cleared or _LAST_RESORT) if card.sensitive else ()), card.classification


def _strictest(limits: Sequence[_Limit]) -> dict[str, Any]:
    """A record has one list of readers, so it gets the roles that are in every list."""
    lists = [set(audience) for audiences, _ in limits for audience in audiences if audience]
    readers = sorted(set.intersection(*lists) or _LAST_RESORT) if lists else ["*"]
    level = max(sorted(level for _, level in limits), key=lambda each: (*_LEVELS, each).index(each))
    return {"readers": readers, "classification": level} if lists or level != "internal" else {}


def _cause(desk: Desk, case: str) -> Cause | None:
    """The event that started the case, so that a flow which answers its own opinions is stopped like any loop."""
    store = desk.own.store
    started_by = "SELECT event FROM reactions WHERE tenant = :tenant AND case_id = :case ORDER BY depth DESC LIMIT 1"
    entries = (journal.find(store, key) for (key,) in store.query(started_by, case=case))
    return next((entry.cause for entry in entries if entry), None)
