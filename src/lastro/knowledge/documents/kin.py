"""What the base already holds of a file's content, under any name. Renaming or copying lifts no restriction."""

from hashlib import blake2b
from pathlib import Path

from lastro.knowledge.documents.arrivals import Arrival
from lastro.knowledge.documents.card import Card
from lastro.knowledge.documents.history import History
from lastro.knowledge.shelf import Catalogue
from lastro.readers import Document


def text_digest(document: Document) -> str:
    """The same for two files that differ only in spacing, encoding or front matter."""
    text = "".join(word for each in document.passages for part in (*each.headings, each.text) for word in part.split())
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def original_of(catalogue: Catalogue, arrival: Arrival) -> History | None:
    """The document that a new file was renamed from, or the restricted one of which a folder has gained a copy."""
    if arrival.has_own_id:
        return None
    version = arrival.source.version
    kin = (
        history
        for history in _holders(catalogue, version)
        if (arrival.found and history.card.restricts) or not Path(history.path_of(version)).exists()
    )
    return max(kin, key=lambda history: (history.card.restricts, history.latest.revision), default=None)


def replaced_in(catalogue: Catalogue, arrival: Arrival, card: Card) -> str | None:
    """The document for the same readers in which a later version took the place of these very bytes."""
    for other in _holders(catalogue, version := arrival.source.version):
        answering = {piece.version for piece in other.timeline()}
        is_alike = (other.card.collection, other.card.readers) == (card.collection, card.readers)
        if is_alike and answering and version not in answering:
            return other.id
    return None


def revoked_in(catalogue: Catalogue, arrival: Arrival, digest: str | None) -> History | None:
    """The document in which this text is revoked: its own, or for a new file that was given no id, any."""

    def revoked() -> dict[str, list[History]]:
        found: dict[str, list[History]] = {}
        for history in catalogue.histories.values():
            if len(history.changes) > 1 and history.last("revoked"):
                for edition in filter(history.is_revoked, history.editions.values()):
                    found.setdefault(edition.says.get("text", ""), []).append(history)
        return found

    own = catalogue.histories.get(arrival.source.name)
    if digest is None or (own and any(piece.edition.says.get("text") == digest for piece in own.timeline())):
        return None
    holders = catalogue.remember("revoked texts", revoked).get(digest, [])
    return next((each for each in holders if each is own or not (own or arrival.has_own_id)), None)


def _holders(catalogue: Catalogue, version: str) -> list[History]:
    def by_version() -> dict[str | None, list[History]]:
        found: dict[str | None, list[History]] = {}
        for history in catalogue.histories.values():
            for change in history.changes:
                if change.kind == "edition" and change.shape is not None:
                    found.setdefault(change.version, []).append(history)
        return found

    return catalogue.remember("holders", by_version).get(version, [])
