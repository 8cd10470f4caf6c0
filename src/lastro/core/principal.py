"""Who is acting."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Principal:
    """A person or a program, with the access roles that it holds."""

    name: str
    roles: frozenset[str] = frozenset()
