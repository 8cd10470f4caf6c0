"""Adding, listing, opening and revoking a tenant's documents."""

import json
import os
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any, Unpack

from lastro.core.errors import Problem
from lastro.core.period import Period, When
from lastro.knowledge import usage
from lastro.knowledge.documents import news
from lastro.knowledge.documents.declared import Declared, from_options
from lastro.knowledge.documents.editions import Edition
from lastro.knowledge.documents.history import Change, Piece, details
from lastro.knowledge.documents.inventory import Item
from lastro.knowledge.documents.report import Report
from lastro.knowledge.facts import permissions, refusals
from lastro.knowledge.revisions import next_revision
from lastro.knowledge.scope import Names, is_within, may_read, names
from lastro.knowledge.shelf import Desk, Progress
from lastro.readers import Source

_UNKNOWN = Problem(
    "document_not_found",
    en=("There is no document {id} that you may read.", "Run `lastro docs list`. A restricted one needs --as-role."),
    pt=("Não há documento {id} que você possa ler.", "Rode `lastro docs list`. Um restrito pede --as-role."),
)
_UNKNOWN_VERSION = Problem(
    "document_version_not_found",
    en=("{id} has no version {version}.", "Run `lastro docs show` on it to see its versions."),
    pt=("{id} não tem a versão {version}.", "Rode `lastro docs show` nele para ver as versões."),
)
_NOT_OWN = Problem(
    "document_not_here",
    en=("This tenant has no document {id}.", "Run `lastro docs list`. A global one is changed with --global."),
    pt=("Este tenant não tem o documento {id}.", "Rode `lastro docs list`. Um global se altera com --global."),
)


class Documents:
    """Wherever `roles` are left out, they are the principal's. Reading reaches the global documents too."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def add(
        self,
        *paths: str | os.PathLike[str],
        id: str | None = None,
        inventory: str | os.PathLike[str] | None = None,
        reinstate: bool = False,
        embed: bool = True,
        progress: Progress | None = None,
        **declared: Unpack[Declared],
    ) -> Report:
        """Admit files, folders and `.jsonl` corpora. What is turned away is in the report, and the rest goes in.

        What is `declared` here overrides the inventory, which overrides front matter. Only a bad option or an
        unreadable inventory raises, and then nothing was written.
        """
        return self._admit(paths, None, id, inventory, reinstate, embed, progress, declared)

    def upload(
        self,
        *paths: str | os.PathLike[str],
        id: str | None = None,
        inventory: str | os.PathLike[str] | None = None,
        reinstate: bool = False,
        embed: bool = True,
        **declared: Unpack[Declared],
    ) -> Report:
        """Private. Like `add`, for copies that the principal sent.

        Each is known by its name and not by where it lies, and replaces only a document that they may read in full.
        """
        return self._admit(paths, self._desk.roles(None), id, inventory, reinstate, embed, None, declared)

    def _admit(
        self,
        paths: tuple[str | os.PathLike[str], ...],
        sender: frozenset[str] | None,
        id: str | None,
        inventory: str | os.PathLike[str] | None,
        reinstate: bool,
        embed: bool,
        progress: Progress | None,
        declared: Declared,
    ) -> Report:
        from lastro.knowledge.documents.admission import Admission
        from lastro.knowledge.documents.arrivals import Offer
        from lastro.knowledge.documents.intake import Intake

        report = Report()
        admission = Admission(from_options(declared), reinstate, self._desk.clock.micros())
        listing = Path(inventory) if inventory else None
        offer = Offer(
            list(map(Path, paths)), report, id=id, inventory=listing, options=admission.options, sender=sender
        )
        Intake(self._desk, admission, report).take(offer, progress)
        if embed:
            from lastro.knowledge.search.vectors import embed_missing

            report.notes += embed_missing(self._desk, progress)
        return report

    def revoke(self, id: str, *, reason: str) -> Item:
        """No version answers any more, in any process. Each can still be opened, for the cases that cite it."""
        if not reason.strip():
            raise refusals.NO_REASON()
        always = Period()
        return self._record(Change(id, "revoked", None, always.start, always.end, details=details(reason=reason)))

    def reviewed(self, id: str, *, note: str = "") -> Item:
        """Its owner found it still right, so its review interval starts again."""
        return self._record(Change(id, "reviewed", details=details(reason=note)))

    def inventory(
        self, *, collections: Names | None = None, roles: Names | None = None, restricted: bool = False
    ) -> list[Item]:
        """By id. `restricted` adds those that the roles may not read, without anything of their text."""
        wanted = None if collections is None else names(collections)
        items = (item for item in self._items(roles) if wanted is None or is_within(item.card.collection, wanted))
        return sorted((item for item in items if restricted or item.readable), key=lambda item: item.id)

    def get(self, id: str, *, roles: Names | None = None) -> Item:
        for item in self._items(roles, id):
            if item.readable:
                return item
        raise _UNKNOWN(id=id)

    def describe(self, id: str, *, roles: Names | None = None) -> dict[str, Any]:
        """Private. Its card, its history and the cases that cite it, as JSON."""
        item, cases = self.get(id, roles=roles), dict.fromkeys(use.case for use in self.uses(id))
        return item.to_json() | {"history": item.history_json(), "cases": list(cases)}

    def uses(self, id: str) -> list[usage.Use]:
        """The tenant's cases and decisions that rested on it, oldest first."""
        return usage.uses_of(self._desk.own.store, id)

    def in_force(
        self,
        *,
        collections: Names | None = None,
        roles: Names | None = None,
        at: When | None = None,
        known_at: When | None = None,
    ) -> list[Edition]:
        """The editions that answer `at` a time, or without one every edition with its period, by id and period.

        A version that another interrupts comes once for each of its periods.
        """
        catalogues = self._desk.catalogues()
        scope = self._desk.scope(catalogues[0].zone, at=at, known_at=known_at, roles=roles, collections=collections)
        editions = [
            Edition(catalogue, history, piece, scope.roles)
            for catalogue in catalogues
            for history, piece in catalogue.pieces(scope)
            if at is None or scope.at in piece.period
        ]
        return sorted(editions, key=lambda edition: (edition.id, edition.period))

    def edition(self, id: str, version: str, *, roles: Names | None = None) -> Edition:
        """Any version ever kept, with the validity that it was given. Who may read it is judged as of now."""
        held, known = self._desk.roles(roles), False
        for catalogue in self._desk.catalogues():
            if (history := catalogue.histories.get(id)) and may_read(held, history.card.readers):
                known = True
                if (change := history.editions.get(version)) and history.opens(version, held):
                    return Edition(catalogue, history, Piece(version, change.period or Period(), change), held)
        raise _UNKNOWN_VERSION(id=id, version=version) if known else _UNKNOWN(id=id)

    def source(self, id: str, version: str, *, roles: Names | None = None) -> Source:
        """What a citation points into, even if it was since replaced, removed or revoked."""
        return self.edition(id, version, roles=roles).source()

    def fingerprint(
        self,
        collections: Names | None = None,
        *,
        roles: Names | None = None,
        at: When | None = None,
        known_at: When | None = None,
    ) -> str:
        """A hash of what the roles can read there: versions, periods, authority and redaction. Not of the clock."""
        digest = blake2b(digest_size=16)
        for each in self.in_force(collections=collections, roles=roles, at=at, known_at=known_at):
            hidden = each.card.sensitive if each.redacted else ()
            state = each.id, each.version, each.period.start, each.period.end, each.revoked, hidden
            digest.update(json.dumps([*state, each.card.collection, each.card.authority]).encode())
        return digest.hexdigest()

    def _items(self, roles: Names | None, id: str | None = None) -> Iterator[Item]:
        held, now, overturns = self._desk.roles(roles), self._desk.clock.micros(), usage.overturns(self._desk.own.store)
        for catalogue in self._desk.catalogues():
            ids: Sequence[str] = list(catalogue.histories) if id is None else [id]
            for history in filter(None, map(catalogue.histories.get, ids)):
                yield Item(catalogue, history, held, now, overturns.get(history.id, ()))

    def _record(self, change: Change) -> Item:
        if not (history := self._desk.own.current().histories.get(change.document)):
            raise _NOT_OWN(id=change.document)
        card = history.card
        permissions.require(
            self._desk, history.id, [card.readers, (card.cleared or ("admin",)) if card.sensitive else ()]
        )
        with self._desk.own.store.transaction() as transaction:
            revision = next_revision(transaction, self._desk.clock.micros())
            news.record(self._desk, transaction, [change], revision)
        return next(self._items(None, change.document))
