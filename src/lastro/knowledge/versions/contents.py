"""What the base says, apart from how it came to say it. Two revisions that answer alike have one checksum."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import groupby

from lastro.core.period import Period
from lastro.knowledge import survey
from lastro.knowledge.documents.history import History
from lastro.knowledge.facts.history import versions
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rulebook import POLICY, SOURCE
from lastro.knowledge.scope import is_within, names
from lastro.knowledge.shelf import Catalogue, Desk

Stretch = tuple[int, int, str]
"""A start, an end, and what holds between them."""


@dataclass
class Contents:
    documents: int = 0
    records: int = 0
    sources: set[str] = field(default_factory=set)
    checksum: str = ""


def contents(desk: Desk, scope: Sequence[str]) -> Contents:
    """A scope lists collections, and the starts of subjects. An empty one is everything."""
    found, total = Contents(), 0
    for history in desk.own.current().histories.values():
        if covers_document(scope, history) and (stretches := document_stretches(history)):
            found.documents += 1
            total += _hashed("document", history.id, stretches)
    lens = Lens.open(desk).unrestricted()
    for bounds in survey.subject_ranges(lens):
        for line in lines(survey.every_in(lens, bounds), scope):
            if stretches := line_stretches(lens, line):
                found.records += len(stretches)
                found.sources.add(line[0].source.id)
                total += _hashed("fact", *line[0].row[:4], stretches)
    # A sum, so that the order in which a store returns rows does not matter.
    found.checksum = sha256(str(total).encode()).hexdigest()
    return found


def policy_version(catalogue: Catalogue) -> str:
    """Of the sources and policies in force."""
    return f"{_hashed(*(sorted(catalogue.settings_of(kind).items()) for kind in (SOURCE, POLICY))):064x}"[:16]


def covers_document(scope: Sequence[str], history: History) -> bool:
    return not scope or is_within(history.card.collection, names(scope))


def lines(statements: Iterable[Record], scope: Sequence[str]) -> Iterator[list[Record]]:
    """Without inferences and the like, which never supply a value."""
    wanted = (
        each for each in statements if not each.is_advisory and (not scope or each.subject.startswith(tuple(scope)))
    )
    return (list(line) for _, line in groupby(wanted, lambda each: each.row.line))


def document_stretches(history: History) -> list[Stretch]:
    return _joined((piece.period, piece.version) for piece in history.timeline())


def line_stretches(lens: Lens, line: Sequence[Record]) -> list[Stretch]:
    standing = (
        version for version in versions(lens, line) if version.record.row.object and not version.record.revocation
    )
    return _joined(
        (period, f"{each.record.type} {each.record.row.object}") for each in standing for period in each.periods
    )


def _joined(pieces: Iterable[tuple[Period, str]]) -> list[Stretch]:
    stretches: list[Stretch] = []
    for period, said in sorted(pieces):
        continues = stretches and stretches[-1][1:] == (period.start, said)
        stretches.append((stretches.pop()[0] if continues else period.start, period.end, said))
    return stretches


def _hashed(*parts: object) -> int:
    return int.from_bytes(sha256(json.dumps(parts).encode()).digest())
