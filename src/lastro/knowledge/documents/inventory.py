"""Each document as whoever looks after the base sees it: who answers for it, until when, and what is due."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, Literal

from lastro.core.clock import from_micros
from lastro.core.period import Period
from lastro.knowledge.documents.card import Card
from lastro.knowledge.documents.editions import Edition
from lastro.knowledge.documents.history import Change, History, Piece
from lastro.knowledge.scope import may_read
from lastro.knowledge.shelf import Catalogue
from lastro.knowledge.usage import Use

Status = Literal["in_force", "not_yet", "expired", "superseded", "removed", "revoked"]
Flag = Literal["overdue", "overturned", "open_ended", "whole_tenant", "ocr_unchecked"]


@dataclass(frozen=True, eq=False)
class Item:
    """To roles that may not read the document, it gives nothing of its text: no title, edition or reason."""

    _catalogue: Catalogue
    _history: History
    _roles: frozenset[str]
    _now: int
    _overturns: Sequence[Use]

    @property
    def id(self) -> str:
        return self._history.id

    @property
    def card(self) -> Card:
        return self._history.card

    @property
    def readable(self) -> bool:
        return may_read(self._roles, self.card.readers)

    @property
    def status(self) -> Status:
        periods = [piece.period for piece in self._history.timeline()]
        if any(self._now in period for period in periods):
            return "in_force"
        if any(self._now < period.start for period in periods):
            return "not_yet"
        kind = self._history.standing.kind
        return kind if kind in ("superseded", "removed", "revoked") else "expired"

    @property
    def overturned(self) -> list[Use]:
        """The decisions that cited it and that a person overturned since its last review."""
        history = self._history
        return [use for use in self._overturns if use.version in history.editions and use.at > history.reviewed_at]

    @property
    def review_due(self) -> date | None:
        """The day from which it is overdue. An overturned decision brings it forward."""
        due = [at for at in (self._history.review_due, *(use.at for use in self.overturned)) if at is not None]
        return self._day(min(due)) if due else None

    @property
    def flags(self) -> list[Flag]:
        history, edition = self._history, self._edition
        due, live = history.review_due, self.status in ("in_force", "not_yet")
        raised: dict[Flag, object] = {
            "overdue": live and due is not None and due <= self._now,
            "overturned": self.overturned,
            "open_ended": not edition.period.has_end,
            "whole_tenant": not self.card.readers,
            "ocr_unchecked": any(history.unchecked_pages(piece.version) for piece in history.timeline()),
        }
        return [flag for flag, is_raised in raised.items() if is_raised and history.timeline()]

    @property
    def is_due(self) -> bool:
        """Whether it needs a review."""
        return not {"overdue", "overturned", "ocr_unchecked"}.isdisjoint(self.flags)

    def to_json(self) -> dict[str, Any]:
        edition, due = self._edition, self.review_due
        is_open = self.readable and self._history.opens(edition.version, self._roles)
        sees_all = self.readable and not edition.redacted
        return {
            "id": self.id,
            "version": edition.version,
            "title": edition.title if is_open else None,
            "edition": edition.label if is_open else None,
            "status": self.status,
            "flags": self.flags,
            **asdict(self.card),
            "sensitive": [rule if sees_all or rule[0] != "/" else "/…/" for rule in self.card.sensitive],
            "subjects": self.card.subjects if sees_all else (),
            **edition.validity_json(),
            "reviewed_on": self._day(self._history.reviewed_at).isoformat(),
            "review_due": due and due.isoformat(),
            "overturned_in": list(dict.fromkeys(use.case for use in self.overturned)),
            "superseded_by": self._history.successor,
            "ocr_pages": edition.ocr_pages,
            "global": edition.is_global,
        }

    def history_json(self) -> list[dict[str, Any]]:
        """Private. Every change, oldest first."""
        return [self._change_json(change) for change in self._history.changes if change.kind != "indexed"]

    @property
    def _edition(self) -> Edition:
        """The one in force, else the next or the last to be, else the last added."""
        pieces, latest = self._history.timeline(), self._history.latest
        fallback = pieces[-1] if pieces else Piece(latest.version or "", latest.period or Period(), latest)
        piece = next((each for each in pieces if self._now < each.period.end), fallback)
        return Edition(self._catalogue, self._history, piece, self._roles)

    def _change_json(self, change: Change) -> dict[str, Any]:
        says = change.says if self.readable else {}
        return {
            "change": change.kind,
            "version": change.version,
            **(change.period or Period()).to_json(self._catalogue.zone),
            "recorded_at": from_micros(change.recorded_at).isoformat(),
            "by": change.author,
            "note": next((says[key] for key in ("reason", "by", "file") if key in says), None),
        }

    def _day(self, instant: int) -> date:
        return from_micros(instant).astimezone(self._catalogue.zone).date()
