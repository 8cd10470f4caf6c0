"""What the passing of time changes. Answers never wait for this: it only tells people and other programs."""

from typing import NamedTuple

from lastro.core.wording import Wording
from lastro.knowledge.facts import conflicts
from lastro.knowledge.facts.history import Version, versions
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record

_RECERTIFICATION = "recertification"
# The last two conditions are those of the index.
_ENDED = """
    SELECT DISTINCT line, version FROM fact_statements WHERE tenant = :tenant AND object IS NOT NULL
    AND valid_until <= :now AND valid_until > COALESCE(
        (SELECT MAX(ends_at) FROM fact_marks WHERE tenant = :tenant AND kind = 'expired'), 0
    ) AND valid_until > recorded_at AND valid_until < 4611686018427387904
"""
_LAST_CERTIFIED = """
    SELECT line, version FROM fact_marks m WHERE tenant = :tenant AND kind = 'certified' AND ends_at <= :until
    AND NOT EXISTS (
        SELECT 1 FROM fact_marks later WHERE later.tenant = :tenant AND later.line = m.line
        AND later.version = m.version AND later.kind = 'certified' AND later.revision > m.revision
    )
"""

_LAPSED = Wording(
    "facts.lapsed_alert",
    en="Some certifications have run out. Run `lastro facts due`.",
    pt="Há certificações vencidas. Rode `lastro facts due`.",
)


class Swept(NamedTuple):
    expired: int
    """Records whose validity has run out since the last sweep."""
    conflicts: int
    """Facts in dispute, each now with an open review."""
    uncertified: int


def sweep(write: Write) -> Swept:
    lens = write.lens
    expired = [
        version.record
        for version in _versions(lens, lens.rows.query(_ENDED, now=lens.now))
        if version.periods and version.periods[-1].end == version.record.period.end and version.record.stands
    ]
    write.mark("expired", [(each.row.line, each.version) for each in expired], until=lens.now)
    if lapsed := due(lens, lens.now):
        write.alert("KNOWLEDGE_STALE", _RECERTIFICATION, _LAPSED())
    else:
        write.all_clear("KNOWLEDGE_STALE", _RECERTIFICATION)
    return Swept(len(expired), len(conflicts.reconsider(write, conflicts.disputed_keys(lens))), len(lapsed))


def due(lens: Lens, until: int) -> list[Record]:
    """The active records whose last certification ends by then."""
    found = _versions(lens, lens.rows.query(_LAST_CERTIFIED, until=until))
    return [version.record for version in found if version.record.status == "ACTIVE" and version.record.readable]


def _versions(lens: Lens, addresses: list[tuple[int, int]]) -> list[Version]:
    wanted = set(addresses)
    statements = lens.every("l.line IN :keys", keys=sorted({line for line, _ in wanted}))
    return [each for each in versions(lens, statements) if (each.record.row.line, each.record.version) in wanted]
