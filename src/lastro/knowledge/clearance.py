"""Which of the tenant's knowledge may be sent to a model outside the organisation."""

from collections.abc import Iterable, Iterator

from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.knowledge.settings import Settings
from lastro.knowledge.shelf import Desk

Place = tuple[str, str]
"""A citation's source and version."""


def confined(desk: Desk, places: Iterable[Place]) -> dict[Place, str]:
    """Those that must stay, with the classification that they have now. What the base does not hold has none."""
    allowed = Settings(desk).remote_levels()
    return {place: level for place, level in _levels(desk, set(places)) if level not in allowed}


def _levels(desk: Desk, places: set[Place]) -> Iterator[tuple[Place, str]]:
    if not places:
        return
    lens, catalogues = Lens.open(desk).unrestricted(), desk.catalogues()
    for source, version in sorted(places):
        for record in lens.statements_of(version) if KNOWLEDGE_ID.fullmatch(version) else ():
            yield (source, version), (record.access.get("classification") or record.source.classification).casefold()
        for catalogue in catalogues:
            if (history := catalogue.histories.get(source)) and version in history.editions:
                yield (source, version), history.card.classification
