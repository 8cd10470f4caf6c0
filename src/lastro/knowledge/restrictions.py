"""Which access roles open anything in a tenant. Holding or lacking any other makes no difference to what is read."""

import json

from lastro.knowledge.documents.card import decode_card
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.rulebook import POLICY, SOURCE
from lastro.knowledge.shelf import Catalogue, Desk


def opening_roles(desk: Desk) -> frozenset[str]:
    """Those that a document, source, policy or record has ever been kept for, and those that a capability asks for."""
    ever = (each.remember("opening roles", lambda: _named_in(each)) for each in desk.catalogues())  # noqa: B023
    return frozenset[str]().union(*ever, *(capability.roles for capability in desk.capabilities))


def _named_in(catalogue: Catalogue) -> frozenset[str]:
    cards = {change.card for history in catalogue.histories.values() for change in history.changes if change.card}
    marks = catalogue.store.query("SELECT DISTINCT details FROM fact_marks WHERE tenant = :tenant AND kind = 'access'")
    declared = [each.value for each in catalogue.settings if each.value and each.kind in (SOURCE, POLICY)]
    return frozenset[str]().union(
        *(card.readers + card.cleared for card in map(decode_card, cards)),
        *(fields.roles(json.loads(text)) for text in (*declared, *(details for (details,) in marks))),
    )
