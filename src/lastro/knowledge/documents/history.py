"""Everything that was recorded about one document, and which version that leaves answering when."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple

from lastro.core.clock import DAY
from lastro.core.period import Period
from lastro.knowledge.documents.card import Card, decode_card
from lastro.knowledge.revisions import Revision
from lastro.knowledge.scope import may_read
from lastro.store import Store, Transaction

Kind = Literal["edition", "described", "indexed", "reviewed", "superseded", "removed", "revoked"]
"""An `edition` makes a version answer for a period. The last three leave a period with none."""


class Change(NamedTuple):
    """A row of the tenant's change log. What it leaves as None stays as it was."""

    document: str
    kind: Kind
    version: str | None = None
    valid_from: int | None = None
    valid_until: int | None = None
    card: str | None = None
    path: str | None = None
    """Where the file is, to notice when it is gone."""
    details: str | None = None
    """JSON, parsed only for what is shown."""
    first_row: int | None = None
    shape: bytes | None = None
    """The length and audience of each of the version's rows in the index."""
    revision: int = 0
    recorded_at: int = 0
    author: str = ""

    @property
    def period(self) -> Period | None:
        return (
            None if self.valid_from is None or self.valid_until is None else Period(self.valid_from, self.valid_until)
        )

    @property
    def says(self) -> dict[str, Any]:
        return dict(json.loads(self.details)) if self.details else {}

    @property
    def happened_at(self) -> int:
        """When it was recorded, unless it tells of something earlier, such as an inventory's date of review."""
        return int(self.says.get("at", self.recorded_at))


class Piece(NamedTuple):
    """A period in which one version answers."""

    version: str
    period: Period
    edition: Change


class History:
    def __init__(self, changes: tuple[Change, ...]) -> None:
        self.changes = changes
        self.id = changes[0].document
        self.card = decode_card(next(change.card for change in reversed(changes) if change.card))

    @property
    def path(self) -> str:
        return next((change.path for change in reversed(self.changes) if change.path is not None), "")

    @property
    def latest(self) -> Change:
        """The edition that was added last."""
        return self.last("edition") or self.changes[0]

    @property
    def standing(self) -> Change:
        """The last change to what answers."""
        return self.last("edition", "superseded", "removed", "revoked") or self.changes[0]

    @property
    def successor(self) -> str | None:
        """The id of the later edition that took its place."""
        return self.standing.says.get("by") if self.standing.kind == "superseded" else None

    @property
    def editions(self) -> dict[str, Change]:
        """Each version ever kept, as it was last added."""
        return {change.version: change for change in self.changes if change.kind == "edition" and change.version}

    @property
    def reviewed_at(self) -> int:
        """A new version counts as a review. The same text with other dates does not."""
        new = (
            each
            for each in reversed(self.changes)
            if each.kind == "reviewed" or (each.kind == "edition" and each.shape)
        )
        return next(new).happened_at

    @property
    def review_due(self) -> int | None:
        return None if self.card.review_days is None else self.reviewed_at + self.card.review_days * DAY

    def last(self, *kinds: Kind) -> Change | None:
        return next((change for change in reversed(self.changes) if change.kind in kinds), None)

    def path_of(self, version: str) -> str:
        return next(change.path for change in reversed(self.changes) if change.version == version and change.path)

    def rows_of(self, version: str) -> tuple[int, bytes]:
        """The first row and the shape of a version, as the present card has it indexed."""
        for change in reversed(self.changes):
            if change.version == version and change.first_row is not None and change.shape is not None:
                return change.first_row, change.shape
        raise KeyError(version)

    def unchecked_pages(self, version: str) -> list[int]:
        """Those recognised from images, until a review that came after this version did."""
        arrival = next(change for change in self.changes if change.kind == "edition" and change.version == version)
        review = self.last("reviewed")
        return [] if review and review.revision > arrival.revision else list(arrival.says.get("ocr_pages", ()))

    def is_revoked(self, edition: Change) -> bool:
        revocation = self.last("revoked")
        return revocation is not None and revocation.revision > edition.revision

    def opens(self, version: str, roles: frozenset[str]) -> bool:
        """For roles that the present card admits. Another owner's file of the same name opens nothing that it found."""
        if len(self.changes) == 1 or (earlier := self._handed_over.get(version)) is None:
            return True
        is_still_masked = self.card.hides_from(roles) and set(earlier.sensitive) <= set(self.card.sensitive)
        return may_read(roles, earlier.readers) and (is_still_masked or not earlier.hides_from(roles))

    @cached_property
    def _handed_over(self) -> dict[str, Card]:
        """The card that each version had when a version of another owner arrived, unless it was added again since."""
        cards: dict[str, Card] = {}
        versions: set[str] = set()
        before = None
        for change in self.changes:
            card = decode_card(change.card) if change.card else before
            if card and change.card and change.kind == "edition" and change.version:
                if before and before.owner != card.owner:
                    cards = dict.fromkeys(versions, before) | cards
                cards.pop(change.version, None)
                versions.add(change.version)
            before = card
        return cards

    def timeline(self, known_at: int | None = None) -> list[Piece]:
        """By what was recorded until then. Where two periods overlap, the one recorded later holds."""
        if known_at is None or known_at >= self.changes[-1].recorded_at:
            return self._timeline
        return _timeline(tuple(change for change in self.changes if change.recorded_at <= known_at))

    @cached_property
    def _timeline(self) -> list[Piece]:
        return _timeline(self.changes)


def details(**says: object) -> str | None:
    kept = {name: value for name, value in says.items() if value}
    return json.dumps(kept) if kept else None


def write_changes(transaction: Transaction, changes: Iterable[Change], revision: Revision, author: str) -> None:
    stamp = {"revision": revision.number, "recorded_at": revision.recorded_at, "author": author}
    transaction.query_many(
        f"INSERT INTO document_changes VALUES (:tenant, :position, :{', :'.join(Change._fields)})",
        (change._asdict() | stamp | {"position": position} for position, change in enumerate(changes)),
    )


def changes_between(store: Store, after: int, last: int) -> Iterator[Change]:
    rows = store.query(
        f"SELECT {', '.join(Change._fields)} FROM document_changes"
        " WHERE tenant = :tenant AND revision > :after AND revision <= :last ORDER BY revision, position",
        after=after,
        last=last,
    )
    # A corpus repeats its card, path and dates on every line, and the changes stay in memory.
    shared: dict[Any, Any] = {}
    return (Change._make(map(shared.setdefault, row, row)) for row in rows)


def _timeline(changes: tuple[Change, ...]) -> list[Piece]:
    pieces: list[Piece] = []
    taken: list[Period] = []
    later_version = None
    for change in reversed(changes):
        period, version = change.period, change.version
        # The same content, added again for an overlapping period, corrects its validity.
        if period is None or (version and version == later_version and period.overlaps(taken[-1])):
            continue
        if version:
            pieces += [Piece(version, part, change) for part in (period.without(taken) if taken else [period])]
        taken.append(period)
        later_version = version
    return sorted(pieces, key=lambda piece: piece.period) if len(pieces) > 1 else pieces
