"""One tenant's knowledge as this process holds it, brought up to date before every use."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from lastro.capabilities.registry import Registry
from lastro.core.clock import Clock
from lastro.core.period import When, last_instant
from lastro.core.principal import Principal
from lastro.inference.models import Models
from lastro.knowledge.documents.history import Change, History, Piece, changes_between
from lastro.knowledge.revisions import Revision, last_revision
from lastro.knowledge.scope import Names, Scope, names
from lastro.store import Store

T = TypeVar("T")
Progress = Callable[[str, int, int], None]
"""Told what is being done, how much is done, and of how much."""

GLOBAL = "*"
"""The tenant whose documents every tenant reads."""
ERASURE = "erasure"
"""The kind of setting that tells every process that rows are gone, and that what it remembers must go too."""
SUBSCRIPTION = "subscription"
"""The kind of setting that lets events start a flow."""
DEFAULT_ZONE = "America/Sao_Paulo"

_MOST_REMEMBERED = 32


class Setting(NamedTuple):
    recorded_at: int
    kind: str
    name: str
    value: str | None


@dataclass(frozen=True, eq=False)
class Catalogue:
    """A tenant's documents and settings at one revision, without their text. It never changes."""

    store: Store
    revision: Revision
    histories: Mapping[str, History]
    settings: tuple[Setting, ...]
    is_past: bool = False
    """It stands for a moment that is over, so not even a later revocation shows."""
    _memory: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def is_global(self) -> bool:
        return self.store.tenant == GLOBAL

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings_of("time").get("zone", DEFAULT_ZONE))

    def settings_of(self, kind: str, known_at: int | None = None) -> dict[str, str]:
        known = (each for each in self.settings if known_at is None or each.recorded_at <= known_at)
        latest = {each.name: each.value for each in known if each.kind == kind}
        return {name: value for name, value in latest.items() if value is not None}

    def pieces(self, scope: Scope) -> Iterator[tuple[History, Piece]]:
        """Each edition that the scope reaches, with a period in which it answers. Nothing else decides visibility."""
        for history in self.histories.values():
            if scope.reaches(history.card.collection, history.card.readers):
                for piece in history.timeline(scope.known_at):
                    if history.opens(piece.version, scope.roles):
                        yield history, piece

    def histories_after(self, changes: Iterable[Change]) -> dict[str, History]:
        """A document that they do not touch keeps the very same `History`."""
        news: dict[str, list[Change]] = {}
        for change in changes:
            news.setdefault(change.document, []).append(change)
        histories = dict(self.histories)
        for document, added in news.items():
            earlier = histories[document].changes if document in histories else ()
            histories[document] = History((*earlier, *added))
        return histories

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A cache that belongs to one tenant and one revision, so it can neither leak nor go stale."""
        try:
            value: T = self._memory[key]
        except KeyError:
            if len(self._memory) >= _MOST_REMEMBERED:
                self._memory.clear()
            value = self._memory[key] = compute()
        return value


class Shelf:
    """Follows one tenant's change log. It is safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._catalogue = Catalogue(store, Revision(0, 0), {}, ())
        self._catching_up = threading.Lock()
        self.pauses: dict[Hashable, int] = {}
        """Until when this process will not ask a source again."""

    @property
    def seen(self) -> Revision:
        return self._catalogue.revision

    def current(self) -> Catalogue:
        """With everything that any process had committed when it was called."""
        head = last_revision(self.store)
        with self._catching_up:
            if head.number > self._catalogue.revision.number:
                self._catalogue = self._advanced(self._catalogue, head)
            return self._catalogue

    def _advanced(self, old: Catalogue, head: Revision) -> Catalogue:
        settings = self.store.query(
            "SELECT recorded_at, kind, name, value FROM knowledge_settings"
            " WHERE tenant = :tenant AND revision > :after AND revision <= :last ORDER BY revision",
            after=old.revision.number,
            last=head.number,
        )
        if old.revision.number and any(kind == ERASURE for _, kind, *_ in settings):
            return self._advanced(Catalogue(self.store, Revision(0, 0), {}, ()), head)
        histories = old.histories_after(changes_between(self.store, old.revision.number, head.number))
        return Catalogue(self.store, head, histories, (*old.settings, *map(Setting._make, settings)))


@dataclass(frozen=True)
class Desk:
    """One principal's access to a tenant's shelf and to the global one."""

    own: Shelf
    shared: Shelf
    clock: Clock
    principal: Principal
    models: Models
    capabilities: Registry = field(default_factory=Registry)

    @classmethod
    def open(
        cls, store: Store, shelves: dict[str, Shelf], clock: Clock, principal: Principal, models: Models
    ) -> "Desk":
        """`shelves` holds those already opened on this database, by tenant."""
        for tenant in {store.tenant, GLOBAL} - shelves.keys():
            shelves.setdefault(tenant, Shelf(Store(store.database, tenant)))
        return cls(shelves[store.tenant], shelves[GLOBAL], clock, principal, models)

    def catalogues(self) -> list[Catalogue]:
        """The tenant's, and then the global one."""
        return [shelf.current() for shelf in dict.fromkeys((self.own, self.shared))]

    def trusted(self) -> "Desk":
        """For a write that a declared rule makes, whoever's request set it off."""
        return replace(self, principal=replace(self.principal, trusted=True))

    def roles(self, given: Names | None) -> frozenset[str]:
        return names(self.principal.roles if given is None else given)

    def scope(
        self,
        zone: ZoneInfo,
        *,
        at: When | None = None,
        known_at: When | None = None,
        roles: Names | None = None,
        collections: Names | None = None,
    ) -> Scope:
        """By default now, everything recorded, the principal's roles and every collection."""
        now = self.clock.micros()
        known = None if known_at is None else last_instant(known_at, zone)
        return Scope(
            at=now if at is None else last_instant(at, zone),
            known_at=None if known is None or known > now else known,
            roles=self.roles(roles),
            collections=None if collections is None else names(collections),
        )
