"""Where a page of a list ended, so that the next starts there however the list has changed."""

from typing import NamedTuple


class Key(NamedTuple):
    """A row's place in its list."""

    opened_at: int
    id: str
    closed: bool = False
    """In a list that gives what is open first."""
    rank: int = 0
    """In a list that gives the lowest rank first."""


def beyond(key: Key | None, *, newest_first: bool = False, ranked: bool = False) -> tuple[str, dict[str, object]]:
    """The end of a query on `opened_at` and `id`, which takes `:limit` too, with its other parameters."""
    sign, order = ("<", " DESC") if newest_first else (">", "")
    columns = ("rank", "opened_at", "id") if ranked else ("opened_at", "id")
    parameters = {f"after_{column}": getattr(key, column) for column in columns if key}
    start = f" AND ({', '.join(columns)}) {sign} (:{', :'.join(parameters)})" if key else ""
    return f"{start} ORDER BY {', '.join(column + order for column in columns)} LIMIT :limit", parameters
