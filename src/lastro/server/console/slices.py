"""Pages of a list that is held whole."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from starlette.requests import Request

T = TypeVar("T")


class Slice(NamedTuple, Generic[T]):
    items: Sequence[T]
    first: int
    """Counted from 1."""
    last: int
    total: int

    @property
    def next(self) -> int | None:
        return self.last if self.last < self.total else None


def slice_of(request: Request, items: Sequence[T], size: int = 50) -> Slice[T]:
    """The one that `?after=` names. A place that the list no longer has is its start."""
    after = request.query_params.get("after", "")
    start = int(after) if after.isdecimal() and len(after) < 10 and int(after) < len(items) else 0
    return Slice(items[start : start + size], start + 1, min(start + size, len(items)), len(items))
