"""Going through all of a tenant's facts in bounded memory."""

from collections.abc import Iterator

from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record

_PAGE = 2000
_BETWEEN = "l.subject > :after AND l.subject <= :last"


def subject_ranges(lens: Lens) -> Iterator[dict[str, str]]:
    """Bounds that cover every subject, each with a few thousand lines."""
    after = ""
    while page := lens.rows.query(
        "SELECT subject FROM fact_lines WHERE tenant = :tenant AND subject > :after ORDER BY subject LIMIT :page",
        after=after,
        page=_PAGE,
    ):
        yield {"after": after, "last": page[-1][0]}
        after = page[-1][0]


def latest_in(lens: Lens, bounds: dict[str, str]) -> list[Record]:
    return lens.latest(_BETWEEN, **bounds)


def every_in(lens: Lens, bounds: dict[str, str]) -> list[Record]:
    return lens.every(_BETWEEN, **bounds)


def holding(lens: Lens) -> Iterator[Record]:
    """Each record that supplies a value now."""
    for bounds in subject_ranges(lens):
        yield from (each for each in latest_in(lens, bounds) if each.holds)
