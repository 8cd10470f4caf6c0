"""Putting claims in their lines: which are news, which confirm, and which were heard before."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from lastro.core.period import Period
from lastro.knowledge.facts import words
from lastro.knowledge.facts.claims import CLOCK_SKEW, Claim
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.facts.rows import MARKED, SEMANTIC_ID, SINGLE, Key, Mark, marks_of
from lastro.knowledge.index.lookup import among

Outcome = Literal["added", "updated", "deleted", "late", "confirmed", "unchanged", "revoked"]
"""`late` is kept, and holds only where the source has said nothing newer. `revoked` was revoked, and stays out."""

_DAY = 86_400_000_000
_UNDATED = Period().start
_OF_LINE = "FROM fact_statements s WHERE s.tenant = :tenant AND s.line = l.line"
_LINES = f"""
    SELECT subject, predicate, source, lane, line, (SELECT MAX(version) {_OF_LINE}), (SELECT MAX(said_at) {_OF_LINE}),
    {MARKED} FROM fact_lines l WHERE tenant = :tenant AND subject IN :keys
"""


class Filed(NamedTuple):
    claim: Claim
    outcome: Outcome
    line: int
    version: int


class _Said(NamedTuple):
    said_at: int
    number: int
    line: int
    version: int
    twin: int
    object: str | None
    valid_from: int
    valid_until: int
    recorded_at: int
    upload: str
    place: int

    @property
    def period(self) -> Period:
        return Period(self.valid_from, self.valid_until)


_SAID = f"SELECT {', '.join(_Said._fields)} FROM fact_statements WHERE tenant = :tenant"
_TWINS = f"""
    {_SAID} AND number IN (
        SELECT MAX(number) FROM fact_statements WHERE tenant = :tenant AND twin IN :keys GROUP BY twin
    )
"""
_LATER = f"""
    SELECT t.number, {", ".join(f"s.{name}" for name in _Said._fields)}
    FROM fact_statements t CROSS JOIN fact_statements s
    WHERE t.tenant = :tenant AND t.number IN :keys AND s.tenant = :tenant AND s.line = t.line
    AND (s.said_at, s.number) > (t.said_at, t.number) AND s.valid_from < t.valid_until AND t.valid_from < s.valid_until
"""
# A file that has held something else since is a new statement, even if its bytes are those of an old one.
_FROM_THIS_FILE = """
    SELECT twin, place FROM fact_statements t
    WHERE tenant = :tenant AND twin IN :keys AND upload = :upload AND file = :file AND NOT EXISTS (
        SELECT 1 FROM fact_statements s WHERE s.tenant = :tenant AND s.line = t.line AND s.said_at >= t.said_at
        AND s.number > t.number AND s.file = :file AND s.upload <> :upload
    )
"""


class _Ban(NamedTuple):
    """A revoked statement whose value nobody has reinstated."""

    said: _Said
    since: int

    def covers(self, claim: Claim) -> bool:
        """What starts to hold after the revocation is news, as is each decision and each guess."""
        is_same = claim.object is not None and claim.object == self.said.object
        is_news = claim.period.start >= self.since or claim.type == "DECISION" or claim.is_aside
        return is_same and not is_news and claim.period.overlaps(self.said.period)


@dataclass(slots=True)
class _Line:
    number: int
    versions: int = 0
    latest: int = _UNDATED
    marks: Sequence[Mark] = ()
    news: list[_Said] = field(default_factory=list)
    bans: Sequence[_Ban] = ()


class Filing:
    """One batch of claims from one upload. Its queries grow with the batch, and not with the history behind it."""

    def __init__(self, write: Write, upload: str, file: str | None = None, *, reinstate: bool = False) -> None:
        self._write, self._upload, self._file, self._reinstate = write, upload, file, reinstate
        self._lines: dict[tuple[str, str, str, str], _Line] = {}
        self._voices: dict[Key, int] = {}
        self._subjects: set[str] = set()
        self._twins: dict[int, _Said] = {}
        self._later: dict[int, list[_Said]] = {}
        self._words: set[tuple[str, str]] = set()
        self._new_lines: list[dict[str, Any]] = []
        self._statements: list[dict[str, Any]] = []
        self._access: dict[int, dict[str, Any]] = {}
        self.contested: dict[Key, Period] = {}
        """Where several sources speak, with a period that holds all that changed there."""
        self.is_outdated = False
        """The file was added before, and its source has since replaced some of what it said."""
        self.contradictions: list[tuple[int, int]] = []
        """The places of two entries with different values for the same period and time. The second holds."""
        self._repeated: set[int] = set()
        self._last_said: dict[tuple[int, int, int, int], _Said] = {}

    def file(self, claims: Sequence[Claim]) -> list[Filed]:
        write, last_known = self._write, self._write.last_line
        self._load_lines({claim.subject for claim in claims})
        lines = list(map(self._line_of, claims))
        twins = list(map(_twin_of, claims, lines))
        possible = {twin for twin, line in zip(twins, lines, strict=True) if line.number <= last_known}
        heard = among(write.transaction, _TWINS, sorted(possible))
        self._twins = {said.twin: said for said in map(_Said._make, heard)}
        self._load_later(twins, claims)
        if not self._reinstate:
            self._load_repeated(twins, claims)
            self._load_bans(lines)
        filed = list(map(self._file_one, claims, lines, twins))
        write.insert("fact_lines", self._new_lines)
        self._statements.sort(key=itemgetter("line"))  # so that each page of an index is written once
        write.insert("fact_statements", self._statements)
        entries = [{"word": word, "subject": subject} for word, subject in sorted(self._words)]
        write.insert("fact_words", entries, unless_there=True)
        restricted: dict[str, list[tuple[int, int]]] = {}
        for line, access in self._access.items():
            restricted.setdefault(json.dumps(access), []).append((line, 0))
        for text, addresses in restricted.items():
            write.mark("access", addresses, **json.loads(text))
        return filed

    def _load_lines(self, subjects: set[str]) -> None:
        rows = among(self._write.transaction, _LINES, sorted(subjects))
        marks = marks_of(self._write.transaction, (row[4] for row in rows if row[-1]))
        for subject, predicate, source, lane, number, versions, latest, _ in rows:
            self._lines[subject, predicate, source, lane] = _Line(number, versions, latest, marks.get(number, ()))
            self._subjects.add(subject)
            if lane == SINGLE:
                self._voices[subject, predicate] = self._voices.get((subject, predicate), 0) + 1

    def _load_later(self, checksums: Sequence[int], claims: Sequence[Claim]) -> None:
        """For each twin that a claim may confirm, the statements of other versions that replaced some of it."""
        pairs = zip(map(self._twins.get, checksums), claims, strict=True)
        wanted = {twin.number for twin, claim in pairs if twin and not _is_repeat(claim, twin)}
        for number, *said in among(self._write.transaction, _LATER, sorted(wanted)):
            self._later.setdefault(number, []).append(_Said._make(said))

    def _load_repeated(self, checksums: Sequence[int], claims: Sequence[Claim]) -> None:
        """What this very file has said before. A batch goes in whole, so one entry in its old place tells of all."""
        pairs = zip(checksums, claims, strict=True)
        undated = {(twin, claim.place) for twin, claim in pairs if claim.observed_at is None and twin in self._twins}
        if self._file and undated:
            keys = sorted({twin for twin, _ in undated})
            heard = among(self._write.transaction, _FROM_THIS_FILE, keys, upload=self._upload, file=self._file)
            if not undated.isdisjoint(heard):
                self._repeated = {twin for twin, _ in heard}

    def _load_bans(self, lines: Sequence[_Line]) -> None:
        revoked = {line.number: line for line in lines if line.marks and any(m.kind == "revoked" for m in line.marks)}
        stated: dict[int, list[_Said]] = {}
        for said in map(_Said._make, among(self._write.transaction, f"{_SAID} AND line IN :keys", sorted(revoked))):
            stated.setdefault(said.line, []).append(said)
        for number, statements in stated.items():
            revoked[number].bans = list(_bans(revoked[number].marks, statements))

    def _line_of(self, claim: Claim) -> _Line:
        subject, predicate, lane = claim.subject, claim.predicate, claim.lane
        if line := self._lines.get((subject, predicate, claim.source.id, lane)):
            return line
        self._write.last_line += 1
        line = self._lines[subject, predicate, claim.source.id, lane] = _Line(self._write.last_line)
        self._new_lines.append(
            {"subject": subject, "predicate": predicate, "source": claim.source.id, "lane": lane, "line": line.number}
        )
        if lane == SINGLE:
            self._voices[subject, predicate] = self._voices.get((subject, predicate), 0) + 1
        for end in (subject, claim.value) if claim.type == "RELATIONSHIP" else (subject,):
            if end not in self._subjects:
                self._subjects.add(end)
                self._words.update((entry, end) for entry in words.id_entries(end))
        return line

    def _file_one(self, claim: Claim, line: _Line, checksum: int) -> Filed:
        restricted = bool(claim.access) and self._restrict(line, claim.access)
        twin = self._twins.get(checksum)
        outcome = self._as_before(claim, line, twin) if twin and _is_same(claim, line, twin) else None
        if twin and outcome:
            if outcome == "confirmed":
                self._state(claim, line, twin.version, checksum)
            return Filed(claim, "updated" if restricted else outcome, line.number, twin.version)
        if line.bans and not twin and (ban := next((each for each in line.bans if each.covers(claim)), None)):
            return Filed(claim, "revoked", line.number, ban.said.version)
        if claim.observed_at is not None and claim.observed_at < line.latest:
            outcome = "late"
        else:
            outcome = "deleted" if claim.object is None else "updated" if line.versions else "added"
        line.versions += 1
        self._state(claim, line, line.versions, checksum)
        if claim.type != "RELATIONSHIP" and not claim.is_aside:
            self._index(claim)
        return Filed(claim, outcome, line.number, line.versions)

    def _as_before(self, claim: Claim, line: _Line, twin: _Said) -> Outcome | None:
        """What a claim is, given that the line has said the same. None if it is news all the same."""
        marked = {mark.kind for mark in line.marks if mark.version == twin.version}
        if "revoked" in marked or self._write.lens.rules.ban_on(claim.source.id, twin.recorded_at):
            return None if self._reinstate else "revoked"
        if _is_repeat(claim, twin):
            return "unchanged"
        if "validated" in marked and twin.upload != self._upload:  # the same correction, made anew
            return None
        rivals = [
            said
            for said in (*self._later.get(twin.number, ()), *line.news)
            if said > twin and said.valid_from < twin.valid_until and twin.valid_from < said.valid_until
        ]
        if claim.observed_at is None and twin.twin in self._repeated:
            self.is_outdated |= any(said.upload != self._upload for said in rivals)
            return "unchanged"
        # An upload that is read again meets its own later entries, which it is about to repeat.
        is_replay = twin.upload == self._upload and claim.observed_at is None
        if is_replay and all(said.upload == self._upload and said.place > claim.place for said in rivals):
            return "unchanged"
        return None if rivals else "confirmed"

    def _state(self, claim: Claim, line: _Line, version: int, checksum: int) -> None:
        write, value = self._write, claim.value
        write.last_statement += 1
        said_at = max(line.latest, write.at - CLOCK_SKEW) if claim.observed_at is None else claim.observed_at
        line.latest = max(line.latest, said_at)
        said = self._twins[checksum] = _Said(
            said_at, write.last_statement, line.number, version, checksum, claim.object,
            claim.period.start, claim.period.end, write.at, self._upload, claim.place,
        )  # fmt: skip
        line.news.append(said)
        earlier = self._last_said.get(slot := (line.number, said_at, said.valid_from, said.valid_until))
        if earlier and claim.object and earlier.object not in (None, claim.object):
            self.contradictions.append((earlier.place, claim.place))
        self._last_said[slot] = said
        is_id = type(value) is str and ":" in value and len(value) <= 200 and value.isprintable()
        self._statements.append({
            "said_at": said_at, "number": said.number, "line": line.number, "version": version, "twin": checksum,
            "type": claim.type, "object": claim.object, "valid_from": said.valid_from, "valid_until": said.valid_until,
            "mention": value if is_id and SEMANTIC_ID.fullmatch(value) else None, "observed_at": claim.observed_at,
            "revision": write.revision, "recorded_at": write.at, "file": self._file, "upload": self._upload,
            "place": claim.place, "quote": claim.quote, "details": json.dumps(claim.details) if claim.details else None,
        })  # fmt: skip
        if self._voices.get(key := (claim.subject, claim.predicate), 0) > 1:
            so_far = self.contested.get(key, claim.period)
            self.contested[key] = Period(min(so_far.start, claim.period.start), max(so_far.end, claim.period.end))

    def _restrict(self, line: _Line, given: dict[str, Any]) -> bool:
        """What is not given stays as it was."""
        marked = (mark.says for mark in reversed(line.marks) if mark.kind == "access")
        before = self._access.get(line.number) or next(marked, {})
        if changed := before | given != before:
            self._access[line.number] = before | given
        return changed

    def _index(self, claim: Claim) -> None:
        for name in words.names_in(claim.type, claim.predicate, claim.value):
            self._words.add((words.name_entry(name), claim.subject))
        for text in words.texts_in(claim.value):
            self._words.update((entry, claim.subject) for entry in words.word_entries(text))


def _bans(marks: Sequence[Mark], statements: Sequence[_Said]) -> Iterator[_Ban]:
    by_version = {said.version: said for said in statements}
    for mark in marks:
        if mark.kind == "revoked" and (said := by_version.get(mark.version)):
            since = (each for each in statements if each.recorded_at > mark.recorded_at)
            if not any(each.object == said.object and each.period.overlaps(said.period) for each in since):
                yield _Ban(said, mark.recorded_at)


def _twin_of(claim: Claim, line: _Line) -> int:
    """A checksum, led by the day and the line so that one day's news falls on neighbouring pages of the index."""
    return claim.period.start // _DAY % 256 << 55 | line.number % 2**23 << 32 | claim.checksum(line.number)


def _is_same(claim: Claim, line: _Line, twin: _Said) -> bool:
    said = line.number, claim.object, claim.period.start, claim.period.end
    return said == (twin.line, twin.object, twin.valid_from, twin.valid_until)


def _is_repeat(claim: Claim, twin: _Said) -> bool:
    return claim.observed_at is not None and claim.observed_at <= twin.said_at
