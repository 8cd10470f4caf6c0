"""The knowledge base exactly as it stood at some moment, so that the ordinary queries can be put to it."""

from dataclasses import replace
from typing import NamedTuple

from lastro.capabilities.registry import Registry
from lastro.core.clock import Clock
from lastro.knowledge.revisions import Revision
from lastro.knowledge.shelf import ERASURE, Catalogue, Desk, Shelf
from lastro.store import Store


class Moment(NamedTuple):
    revision: int
    recorded_at: int
    global_revision: int
    global_recorded_at: int
    clock: int

    @classmethod
    def of(cls, desk: Desk) -> "Moment":
        catalogues = desk.catalogues()
        return cls(*catalogues[0].revision, *catalogues[-1].revision, desk.clock.micros())

    def is_still(self, desk: Desk) -> bool:
        """Whether this process has seen no later revision since."""
        return (desk.own.seen.number, desk.shared.seen.number) == (self.revision, self.global_revision)


def desk_at(desk: Desk, moment: Moment) -> Desk:
    """Only for checksums and digests: it has the permissions of that time, which must never decide what is shown."""
    own = _PastShelf(desk.own.store, Revision(moment.revision, moment.recorded_at))
    shared = _PastShelf(desk.shared.store, Revision(moment.global_revision, moment.global_recorded_at))
    clock = _Stopped(moment.clock)
    return replace(
        desk, own=own, shared=own if desk.own is desk.shared else shared, clock=clock, capabilities=Registry()
    )


def erasures_since(desk: Desk, moment: Moment) -> list[str]:
    """The receipts of those that have taken something from the base, or may have."""
    settings = desk.own.current().settings
    return [each.name for each in settings if each.kind == ERASURE and each.recorded_at > moment.recorded_at]


class _PastShelf(Shelf):
    def __init__(self, store: Store, revision: Revision) -> None:
        super().__init__(store)
        self._catalogue = replace(self._advanced(self._catalogue, revision), is_past=True)

    def current(self) -> Catalogue:
        return self._catalogue


class _Stopped(Clock):
    def __init__(self, micros: int) -> None:
        self._micros = micros

    def micros(self) -> int:
        return self._micros
