"""From a name, an alias, an outside id or a kind to semantic ids."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from lastro.core.wording import Wording
from lastro.knowledge.facts import indexing
from lastro.knowledge.facts.fields import Unfit
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import SEMANTIC_ID
from lastro.knowledge.index.terms import is_stop_word, tokens
from lastro.store.lookup import among

_INDEXED = "SELECT word, subject FROM fact_words WHERE tenant = :tenant AND word IN :keys"
_PAGE = 512

_UNRESOLVED = Wording(
    "facts.unresolved",
    en='"{name}" is not a semantic id such as employee:EMP-104, nor the name or alias of one.',
    pt='"{name}" não é um id semântico como employee:EMP-104, nem o nome ou alias de um.',
)
_AMBIGUOUS = Wording(
    "facts.ambiguous", en='"{name}" could be any of {subjects}.', pt='"{name}" pode ser qualquer um de {subjects}.'
)


class Entity(NamedTuple):
    id: str
    name: str | None
    exact: bool
    """The text was its whole id, code, name or alias."""


class Resolver:
    """Turns the ids that some records came with into semantic ids."""

    def __init__(self, lens: Lens, given: Collection[str]) -> None:
        self._named: dict[str, list[Record]] = {}
        subjects = indexed(lens, map(indexing.name_entry, given))
        for record in _holding(lens, subjects):
            for name in _names(record):
                self._named.setdefault(indexing.name_entry(name), []).append(record)

    def __call__(self, name: str, source: str) -> str:
        """An unverified alias counts only for its own source, or it could move a trusted fact to someone else."""
        if self._named and (records := self._named.get(indexing.name_entry(name))):
            subjects = {r.subject for r in records if r.source.id == source or r.authority != "UNVERIFIED"}
            if len(subjects) > 1:
                raise Unfit(_AMBIGUOUS(name=name, subjects=sorted(subjects)))
            if subjects:
                return subjects.pop()
        if not SEMANTIC_ID.fullmatch(name):
            raise Unfit(_UNRESOLVED(name=name))
        return name


def find(lens: Lens, text: str, kind: str | None) -> list[Entity]:
    """Those with this id, code, name or alias, and then those with all its words in one name."""
    asked = {token for token in tokens(text) if not is_stop_word(token)}
    codes = {indexing.code_entry(text)} - {indexing.code_entry("")}
    entries = indexing.word_entries(text)
    candidates = indexed(lens, [indexing.name_entry(text), *codes]) | ({text} if text.isprintable() else set())
    if entries:
        candidates |= set.intersection(*(indexed(lens, [entry]) for entry in entries[:8]))
    candidates = {
        each for each in candidates if kind is None or indexing.id_entries(each)[0] == indexing.kind_entry(kind)
    }
    found = []
    for subject, records in _visible(lens, candidates).items():
        names = [name for record in sorted(records, key=lambda r: r.predicate == "alias") for name in _names(record)]
        is_named = indexing.name_entry(text) in map(indexing.name_entry, names)
        exact = is_named or subject == text or indexing.id_entries(subject)[1] in codes
        if exact or (asked and any(asked.issubset(tokens(name)) for name in names)):
            found.append(Entity(subject, names[0] if names else None, exact))
    return sorted(found, key=lambda entity: (not entity.exact, entity.id))


def of_kind(lens: Lens, kind: str) -> list[str]:
    subjects = sorted(indexed(lens, [indexing.kind_entry(kind)]))
    pages = (subjects[start : start + _PAGE] for start in range(0, len(subjects), _PAGE))
    return [subject for page in pages for subject in sorted(_visible(lens, page))]


def indexed(lens: Lens, entries: Iterable[str]) -> set[str]:
    return {subject for _, subject in among(lens.rows, _INDEXED, sorted(set(entries)))}


def _visible(lens: Lens, subjects: Collection[str]) -> dict[str, list[Record]]:
    """Those of which the reader can see something, each with what is said of it. One may only be pointed at."""
    found: dict[str, list[Record]] = {}
    for record in _holding(lens, subjects):
        if record.readable:
            found.setdefault(record.subject, []).append(record)
    for record in lens.latest("l.lane <> '' AND l.lane IN :keys", keys=sorted(set(subjects) - found.keys())):
        if record.readable and record.freshness != "EXPIRED" and SEMANTIC_ID.fullmatch(record.row.lane):
            found[record.row.lane] = []
    return found


def _holding(lens: Lens, subjects: Iterable[str]) -> list[Record]:
    return [each for each in lens.of_subjects(subjects) if each.holds]


def _names(record: Record) -> Sequence[str]:
    return indexing.names_in(record.type, record.predicate, record.value)
