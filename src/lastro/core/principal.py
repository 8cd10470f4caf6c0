"""Who is acting."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True, slots=True)
class Principal:
    """A person or a program, with the access roles that it holds."""

    name: str
    roles: frozenset[str] = frozenset()
    _: KW_ONLY
    closed_flows: frozenset[str] = frozenset()
    """Private. Those whose cases a server does not open for it. The Python API trusts its caller, and ignores them."""
    trusted: bool = True
    """Private. Whoever holds the store is. Anyone else changes only the knowledge that their roles read."""
