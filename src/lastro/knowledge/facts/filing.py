"""Putting arrivals in their lines: which are news, which confirm, and which were heard before."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from lastro.core.clock import DAY
from lastro.core.period import Period
from lastro.knowledge.facts import indexing
from lastro.knowledge.facts.arrivals import CLOCK_SKEW, Arrival
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.facts.rows import MARKED, SEMANTIC_ID, SINGLE, Key, Mark, marks_of
from lastro.store.lookup import among

Outcome = Literal["added", "updated", "deleted", "late", "confirmed", "unchanged", "revoked"]
"""`late` is kept, and holds only where the source has said nothing newer. `revoked` was revoked, and stays out."""

_UNDATED = Period().start
_OF_LINE = "FROM fact_statements s WHERE s.tenant = :tenant AND s.line = l.line"
_LINES = f"""
    SELECT subject, predicate, source, lane, line, (SELECT MAX(version) {_OF_LINE}), (SELECT MAX(said_at) {_OF_LINE}),
    {MARKED} FROM fact_lines l WHERE tenant = :tenant AND subject IN :keys
"""


class Filed(NamedTuple):
    arrival: Arrival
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

    def covers(self, arrival: Arrival) -> bool:
        """What starts to hold after the revocation is news, as is each decision and each guess."""
        is_same = arrival.object is not None and arrival.object == self.said.object
        is_news = arrival.period.start >= self.since or arrival.type == "DECISION" or arrival.is_advisory
        return is_same and not is_news and arrival.period.overlaps(self.said.period)


@dataclass(slots=True)
class _Line:
    number: int
    versions: int = 0
    latest: int = _UNDATED
    marks: Sequence[Mark] = ()
    news: list[_Said] = field(default_factory=list)
    bans: Sequence[_Ban] = ()


class Filing:
    """One batch of arrivals from one upload. Its queries grow with the batch, and not with the history behind it."""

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

    def file(self, arrivals: Sequence[Arrival]) -> list[Filed]:
        write, last_known = self._write, self._write.last_line
        self._load_lines({arrival.subject for arrival in arrivals})
        lines = list(map(self._line_of, arrivals))
        twins = list(map(_twin_of, arrivals, lines))
        possible = {twin for twin, line in zip(twins, lines, strict=True) if line.number <= last_known}
        heard = among(write.transaction, _TWINS, sorted(possible))
        self._twins = {said.twin: said for said in map(_Said._make, heard)}
        self._load_later(twins, arrivals)
        if not self._reinstate:
            self._load_repeated(twins, arrivals)
            self._load_bans(lines)
        filed = list(map(self._file_one, arrivals, lines, twins))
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

    def _load_later(self, checksums: Sequence[int], arrivals: Sequence[Arrival]) -> None:
        """For each twin that an arrival may confirm, the statements of other versions that replaced some of it."""
        pairs = zip(map(self._twins.get, checksums), arrivals, strict=True)
        wanted = {twin.number for twin, arrival in pairs if twin and not _is_repeat(arrival, twin)}
        for number, *said in among(self._write.transaction, _LATER, sorted(wanted)):
            self._later.setdefault(number, []).append(_Said._make(said))

    def _load_repeated(self, checksums: Sequence[int], arrivals: Sequence[Arrival]) -> None:
        """What this very file has said before. A batch goes in whole, so one entry in its old place tells of all."""
        pairs = zip(checksums, arrivals, strict=True)
        undated = {
            (twin, arrival.place) for twin, arrival in pairs if arrival.observed_at is None and twin in self._twins
        }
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

    def _line_of(self, arrival: Arrival) -> _Line:
        subject, predicate, lane = arrival.subject, arrival.predicate, arrival.lane
        if line := self._lines.get((subject, predicate, arrival.source.id, lane)):
            return line
        self._write.last_line += 1
        line = self._lines[subject, predicate, arrival.source.id, lane] = _Line(self._write.last_line)
        self._new_lines.append(
            {"subject": subject, "predicate": predicate, "source": arrival.source.id, "lane": lane, "line": line.number}
        )
        if lane == SINGLE:
            self._voices[subject, predicate] = self._voices.get((subject, predicate), 0) + 1
        for end in (subject, arrival.value) if arrival.type == "RELATIONSHIP" else (subject,):
            if end not in self._subjects:
                self._subjects.add(end)
                self._words.update((entry, end) for entry in indexing.id_entries(end))
        return line

    def _file_one(self, arrival: Arrival, line: _Line, checksum: int) -> Filed:
        restricted = bool(arrival.access) and self._restrict(line, arrival.access)
        twin = self._twins.get(checksum)
        outcome = self._as_before(arrival, line, twin) if twin and _is_same(arrival, line, twin) else None
        if twin and outcome:
            if outcome == "confirmed":
                self._state(arrival, line, twin.version, checksum)
            return Filed(arrival, "updated" if restricted else outcome, line.number, twin.version)
        if line.bans and not twin and (ban := next((each for each in line.bans if each.covers(arrival)), None)):
            return Filed(arrival, "revoked", line.number, ban.said.version)
        if arrival.observed_at is not None and arrival.observed_at < line.latest:
            outcome = "late"
        else:
            outcome = "deleted" if arrival.object is None else "updated" if line.versions else "added"
        line.versions += 1
        self._state(arrival, line, line.versions, checksum)
        if arrival.type != "RELATIONSHIP" and not arrival.is_advisory:
            entries = indexing.value_entries(arrival.type, arrival.predicate, arrival.value)
            self._words.update((entry, arrival.subject) for entry in entries)
        return Filed(arrival, outcome, line.number, line.versions)

    def _as_before(self, arrival: Arrival, line: _Line, twin: _Said) -> Outcome | None:
        """What an arrival is, given that the line has said the same. None if it is news all the same."""
        marked = {mark.kind for mark in line.marks if mark.version == twin.version}
        if "revoked" in marked or self._write.lens.rules.ban_on(arrival.source.id, twin.recorded_at):
            return None if self._reinstate else "revoked"
        if _is_repeat(arrival, twin):
            return "unchanged"
        if "validated" in marked and twin.upload != self._upload:  # the same correction, made anew
            return None
        rivals = [
            said
            for said in (*self._later.get(twin.number, ()), *line.news)
            if said > twin and said.valid_from < twin.valid_until and twin.valid_from < said.valid_until
        ]
        if arrival.observed_at is None and twin.twin in self._repeated:
            self.is_outdated |= any(said.upload != self._upload for said in rivals)
            return "unchanged"
        # An upload that is read again meets its own later entries, which it is about to repeat.
        is_replay = twin.upload == self._upload and arrival.observed_at is None
        if is_replay and all(said.upload == self._upload and said.place > arrival.place for said in rivals):
            return "unchanged"
        return None if rivals else "confirmed"

    def _state(self, arrival: Arrival, line: _Line, version: int, checksum: int) -> None:
        write, value = self._write, arrival.value
        write.last_statement += 1
        said_at = max(line.latest, write.at - CLOCK_SKEW) if arrival.observed_at is None else arrival.observed_at
        line.latest = max(line.latest, said_at)
        said = self._twins[checksum] = _Said(
            said_at, write.last_statement, line.number, version, checksum, arrival.object,
            arrival.period.start, arrival.period.end, write.at, self._upload, arrival.place,
        )  # fmt: skip
        line.news.append(said)
        earlier = self._last_said.get(slot := (line.number, said_at, said.valid_from, said.valid_until))
        if earlier and arrival.object and earlier.object not in (None, arrival.object):
            self.contradictions.append((earlier.place, arrival.place))
        self._last_said[slot] = said
        is_id = type(value) is str and ":" in value and len(value) <= 200 and value.isprintable()
        self._statements.append({
            "said_at": said_at, "number": said.number, "line": line.number, "version": version, "twin": checksum,
            "type": arrival.type, "object": said.object, "valid_from": said.valid_from, "valid_until": said.valid_until,
            "mention": value if is_id and SEMANTIC_ID.fullmatch(value) else None, "observed_at": arrival.observed_at,
            "revision": write.revision, "recorded_at": write.at, "file": self._file, "upload": self._upload,
            "place": arrival.place, "quote": arrival.quote,
            "details": json.dumps(arrival.details) if arrival.details else None,
        })  # fmt: skip
        if self._voices.get(key := (arrival.subject, arrival.predicate), 0) > 1:
            so_far = self.contested.get(key, arrival.period)
            self.contested[key] = Period(min(so_far.start, arrival.period.start), max(so_far.end, arrival.period.end))

    def _restrict(self, line: _Line, given: dict[str, Any]) -> bool:
        """What is not given stays as it was."""
        marked = (mark.says for mark in reversed(line.marks) if mark.kind == "access")
        before = self._access.get(line.number) or next(marked, {})
        if changed := before | given != before:
            self._access[line.number] = before | given
        return changed


def _bans(marks: Sequence[Mark], statements: Sequence[_Said]) -> Iterator[_Ban]:
    by_version = {said.version: said for said in statements}
    for mark in marks:
        if mark.kind == "revoked" and (said := by_version.get(mark.version)):
            since = (each for each in statements if each.recorded_at > mark.recorded_at)
            if not any(each.object == said.object and each.period.overlaps(said.period) for each in since):
                yield _Ban(said, mark.recorded_at)


def _twin_of(arrival: Arrival, line: _Line) -> int:
    """A checksum, led by the day and the line so that one day's news falls on neighbouring pages of the index."""
    return arrival.period.start // DAY % 256 << 55 | line.number % 2**23 << 32 | arrival.checksum(line.number)


def _is_same(arrival: Arrival, line: _Line, twin: _Said) -> bool:
    said = line.number, arrival.object, arrival.period.start, arrival.period.end
    return said == (twin.line, twin.object, twin.valid_from, twin.valid_until)


def _is_repeat(arrival: Arrival, twin: _Said) -> bool:
    return arrival.observed_at is not None and arrival.observed_at <= twin.said_at
