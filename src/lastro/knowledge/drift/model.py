"""What every description of a system is reduced to: operations, with what they take and what they give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

from lastro.core.evidence import Citation

Kind = Literal["ui", "typedoc", "registry", "code", "openapi", "replies"]
"""In the order of how far each is from the running system. Of two, the first is what was believed."""


class Place(Protocol):
    """Hashable, and cited only if a finding needs it."""

    def cite(self) -> Citation: ...


@dataclass(frozen=True)
class Field:
    """A parameter, or a member of a body or of a reply."""

    name: str
    at: Place
    types: frozenset[str] = frozenset()
    """JSON's names for them. None means that it does not say."""
    required: bool | None = None
    where: str = ""
    """`path`, `query`, `header`, `cookie` or `body`, over HTTP."""
    position: int | None = None
    """In a path, where it is the position that counts and not the name."""
    description: str = ""
    values: frozenset[str] = frozenset()
    inside: Callable[[], Sequence["Field"]] = tuple
    """Put off, since a schema may contain itself."""

    @cached_property
    def members(self) -> Sequence["Field"]:
        """Those of an object, or of a list's items."""
        return self.inside()


@dataclass(frozen=True, eq=False)
class Operation:
    name: str
    at: Place
    takes: Sequence[Field] | None = None
    """None where the description does not say."""
    gives: Sequence[Field] = ()
    ids: Sequence[str] = ()
    """Its semantic ids, the surest first."""
    route: str | None = None
    """Such as `GET /permits/{id}`."""
    is_promised: bool = False
    """It names something that must exist elsewhere."""


@dataclass(frozen=True, eq=False)
class Description:
    kind: Kind
    name: str
    at: Place
    operations: Sequence[Operation]
    title: str = ""
