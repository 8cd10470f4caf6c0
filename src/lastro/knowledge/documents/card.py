"""Who answers for a document, and who may read it."""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Literal

from lastro.knowledge.scope import may_read

Authority = Literal["AUTHORITATIVE", "TRUSTED", "VERIFIED", "UNVERIFIED"]


@dataclass(frozen=True, slots=True)
class Card:
    """The latest card of a document applies to all its versions, at any recorded time."""

    owner: str
    authority: Authority = "UNVERIFIED"
    classification: str = "internal"
    collection: str = "documents"
    readers: tuple[str, ...] = ()
    """The roles that may read it. None means the whole tenant."""
    sensitive: tuple[str, ...] = ()
    """Patterns and columns that only the `cleared` roles see."""
    cleared: tuple[str, ...] = ()
    review_days: int | None = None
    subjects: tuple[str, ...] = ()
    """The people whom it is about, by semantic id. Erasing one of them erases every version."""

    @property
    def restricts(self) -> bool:
        """Private."""
        return bool(self.readers or self.sensitive)

    def hides_from(self, roles: frozenset[str]) -> bool:
        """Private."""
        return bool(self.sensitive) and roles.isdisjoint(self.cleared)

    def opens_fully_to(self, roles: frozenset[str]) -> bool:
        """Private."""
        return may_read(roles, self.readers) and not self.hides_from(roles)


@lru_cache(maxsize=1024)  # most documents share a few cards
def encode_card(card: Card) -> str:
    defaults = asdict(Card(""))
    return json.dumps({name: value for name, value in asdict(card).items() if value != defaults[name]})


@lru_cache(maxsize=1024)
def decode_card(text: str) -> Card:
    values = json.loads(text)
    return Card(**values | {name: tuple(value) for name, value in values.items() if isinstance(value, list)})
