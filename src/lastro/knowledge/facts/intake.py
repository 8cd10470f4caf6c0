"""Taking an upload in: read, check, resolve, file and look for conflicts, a batch to a transaction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from lastro.core.errors import LastroError, Problem
from lastro.core.period import Period
from lastro.core.wording import Language, Reason, Wording
from lastro.knowledge.facts import conflicts, corrections, indexing, permissions
from lastro.knowledge.facts.arrivals import Arrival, canonical, check_whole, read_arrival
from lastro.knowledge.facts.entities import Resolver
from lastro.knowledge.facts.fields import REFUSED, Unfit
from lastro.knowledge.facts.filing import Filing, Outcome
from lastro.knowledge.facts.ledger import Cause, Write, writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import Key, knowledge_id
from lastro.knowledge.facts.uploads import BATCH, Entry, Upload, batches
from lastro.knowledge.shelf import Desk, Progress

Complete = Literal["source", "subjects"]
"""What an upload lists in full, for its predicates: all that its source knows, or all about its subjects."""

MOST_LISTED = 10_000

_REFUSALS = Wording(
    "facts.refusals_alert",
    en="Some records of the upload {upload} were refused.",
    pt="Alguns registros do envio {upload} foram recusados.",
)
_INCOMPLETE = Wording(
    "facts.incomplete",
    en="Nothing was deleted, since what is missing may be among the refused.",
    pt="Nada foi excluído, pois o que falta pode estar entre os recusados.",
)
_OUTDATED = Wording(
    "facts.outdated_file",
    en="This file was added before, and what came after it still holds. To go back to it, add it with --reinstate.",
    pt="Este arquivo já foi adicionado, e o que veio depois continua valendo. Para voltar a ele, use --reinstate.",
)
_CONTRADICTIONS = Wording(
    "facts.contradictions",
    en="Lines that give one fact two values for the same period: {count}, such as {lines}. The later line holds.",
    pt="Linhas que dão dois valores a um fato no mesmo período: {count}, como {lines}. Vale a última.",
)
_STAYS_OUT = Wording(
    "facts.stays_out",
    en="What was revoked stays out. To bring it back, add it with --reinstate.",
    pt="O que foi revogado continua fora. Para trazê-lo de volta, adicione com --reinstate.",
)
_NOT_THEIRS = Wording(
    "facts.not_theirs",
    en="It would replace a record that only the roles {roles} read.",
    pt="Ele substituiria um registro que só os papéis {roles} leem.",
)
_SOME_REFUSED = Problem(
    "facts_refused",
    en=("Refused: {count}. {first}", "Everything else went in. Correct the file and add it again."),
    pt=("Recusados: {count}. {first}", "Todo o resto entrou. Corrija o arquivo e adicione-o de novo."),
)


class Taken(NamedTuple):
    place: int
    id: str
    outcome: Outcome


class Refusal(NamedTuple):
    place: int
    error: LastroError


@dataclass
class FactsAdded:
    """The counts are exact. The two lists stop at 10,000."""

    upload: str
    outcomes: Counter[str] = field(default_factory=Counter)
    """Private."""
    records: list[Taken] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    conflicts: int = 0
    """How many of the facts that it changed are left in dispute."""
    notes: list[Reason] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        return {name: self.outcomes[name] for name in (*get_args(Outcome), "refused")}

    @property
    def ids(self) -> list[str]:
        return [taken.id for taken in self.records]

    @property
    def error(self) -> LastroError | None:
        """Sums up what was refused."""
        for first in self.refused:
            return _SOME_REFUSED(count=self.counts["refused"], first=first.error.message)
        return None

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "upload": self.upload,
            "counts": self.counts,
            "conflicts": self.conflicts,
            "records": [{"line": place, "knowledgeId": id, "outcome": how} for place, id, how in self.records],
            "refused": [{"line": place, **error.to_json(language)} for place, error in self.refused],
            "notes": [note.say(language) for note in self.notes],
        } | ({"error": self.error.to_json(language)} if self.error else {})


class Vouching(NamedTuple):
    by: str
    reason: str
    until: int | None


def certify(write: Write, records: Sequence[tuple[Key, int, int]], vouching: Vouching) -> None:
    """Each record is its key, its line and its version."""
    by_end: dict[int, list[tuple[int, int]]] = {}
    for (_, predicate), line, version in records:
        until = vouching.until or write.at + write.lens.rules.policy(predicate).decision_lasts
        by_end.setdefault(until, []).append((line, version))
    for until, addresses in by_end.items():
        write.mark("certified", addresses, by=vouching.by, until=until, reason=vouching.reason)
    conflicts.reconsider(write, {key for key, _, _ in records})  # a policy may settle by authority


@dataclass
class Intake:
    desk: Desk
    upload: Upload
    cause: Cause | None
    source: str | None
    observed_at: int | None
    access: dict[str, Any]
    vouching: Vouching | None
    complete: Complete | None
    reinstate: bool

    def run(self, progress: Progress | None) -> FactsAdded:
        self._report = report = FactsAdded(self.upload.id)
        self._notes: dict[str, Reason] = {}
        self._listed: dict[tuple[str, str], set[str]] = {}
        self._lines: set[int] = set()
        self._disputed: set[Key] = set()
        self._contradictions: list[tuple[int, int]] = []
        for batch in batches(self.upload.entries):
            with writing(self.desk, self.cause) as write:
                self._take(write, batch)
            if progress:
                progress(f"{self.upload.file or self.upload.id}: {batch[-1].place}", 0, 0)
        report.notes = [*self.upload.notes, *self._notes.values()]
        if self._contradictions:
            lines = [f"{first}/{second}" for first, second in dict.fromkeys(self._contradictions[:10])]
            report.notes.append(_CONTRADICTIONS(count=len(self._contradictions), lines=lines))
        if report.outcomes["revoked"]:
            report.notes.append(_STAYS_OUT())
        if self.complete and report.refused:
            report.notes.append(_INCOMPLETE())
        elif self.complete and _OUTDATED.code not in self._notes:
            self._delete_the_rest()
        if self.upload.file and not report.refused:
            with writing(self.desk, self.cause) as write:
                write.all_clear("VALIDATION_FAILURE", self._topic(write))
        report.conflicts = len(self._disputed)
        report.records.sort()
        report.refused.sort(key=lambda refusal: refusal.place)
        return report

    def _take(self, write: Write, batch: Sequence[Entry]) -> None:
        refused_before = self._report.outcomes["refused"]
        naming: list[tuple[Entry, Arrival]] = []
        others: list[tuple[Entry, Arrival]] = []
        for entry in batch:
            try:
                arrival = self._arrival(entry, write.lens)
            except Unfit as unfit:
                self._refuse(entry, unfit)
            else:
                is_naming = arrival.type == "ENTITY" or indexing.names_in(
                    arrival.type, arrival.predicate, arrival.value
                )
                (naming if is_naming else others).append((entry, arrival))
        for part in filter(None, (naming, others)):  # names first, so that the rest can be resolved by them
            self._file(write, self._permitted(write.lens, self._resolved(write.lens, part)))
        if self._report.outcomes["refused"] > refused_before:
            write.alert("VALIDATION_FAILURE", self._topic(write), _REFUSALS(upload=self.upload.id))

    def _topic(self, write: Write) -> str:
        """The same for a file that comes back corrected. It is hashed, since a file may be named after a person."""
        return write.payloads.ref(self.upload.file or self.upload.id)

    def _arrival(self, entry: Entry, lens: Lens) -> Arrival:
        if isinstance(entry.given, Unfit):
            raise entry.given
        arrival = read_arrival(entry.given, lens, self.source, self._notes)
        arrival.place, arrival.quote = entry.place, entry.quote
        if arrival.observed_at is None:
            arrival.observed_at = self.observed_at
        if entry.sheet is not None:
            arrival.details["sheet"] = entry.sheet
        if arrival.type == "USER_FEEDBACK":
            arrival.details.setdefault("owner", self.desk.principal.name)
        arrival.access |= self.access
        check_whole(arrival, lens, self._notes)
        return arrival

    def _resolved(self, lens: Lens, part: Sequence[tuple[Entry, Arrival]]) -> list[tuple[Entry, Arrival]]:
        ids = {arrival.subject for _, arrival in part} | {
            arrival.value for _, arrival in part if arrival.type == "RELATIONSHIP"
        }
        resolve, arrivals = Resolver(lens, ids), []
        for entry, arrival in part:
            try:
                arrival.subject = resolve(arrival.subject, arrival.source.id)
                if arrival.type == "RELATIONSHIP":
                    arrival.value = resolve(arrival.value, arrival.source.id)
                    arrival.object = arrival.object and canonical(arrival.value)
                arrivals.append((entry, arrival))
            except Unfit as unfit:
                self._refuse(entry, unfit)
        return arrivals

    def _permitted(self, lens: Lens, part: Sequence[tuple[Entry, Arrival]]) -> list[Arrival]:
        """Without those that would go on a line which the principal may not read."""
        subjects = [] if self.desk.principal.trusted else sorted({arrival.subject for _, arrival in part})
        earlier = lens.every("l.subject IN :keys AND s.version = 1", keys=subjects) if subjects else []
        lines = {(*each.key, each.source.id, each.row.lane): each for each in earlier}
        arrivals = []
        for entry, arrival in part:
            record = lines.get((arrival.subject, arrival.predicate, arrival.source.id, arrival.lane)) if lines else None
            if record and (roles := permissions.lacking(self.desk, record.audiences)):
                self._refuse(entry, Unfit(_NOT_THEIRS(roles=roles)))
            else:
                arrivals.append(arrival)
        return arrivals

    def _file(self, write: Write, arrivals: Sequence[Arrival]) -> None:
        report, tenant = self._report, write.lens.tenant
        filing = Filing(write, self.upload.id, self.upload.file, reinstate=self.reinstate)
        filed = filing.file(arrivals)
        self._contradictions += filing.contradictions
        if filing.is_outdated:
            self._notes[_OUTDATED.code] = _OUTDATED()
        report.outcomes.update(each.outcome for each in filed)
        for arrival, outcome, line, version in filed[: MOST_LISTED - len(report.records)]:
            report.records.append(Taken(arrival.place, knowledge_id(tenant, line, version), outcome))
        for arrival, outcome, line, version in filed:
            if (
                arrival.type == "USER_FEEDBACK"
                and outcome in ("added", "updated", "late")
                and arrival.source.type != "AGENT"
            ):
                corrections.consider(write, knowledge_id(tenant, line, version))
            if self.complete:
                self._listed.setdefault((arrival.source.id, arrival.predicate), set()).add(arrival.subject)
                self._lines.add(line)
        if self.vouching:
            fit = (each for each in filed if each.outcome != "revoked" and not each.arrival.is_advisory)
            certify(write, [((c.subject, c.predicate), line, version) for c, _, line, version in fit], self.vouching)
        self._disputed.difference_update(filing.contested)
        self._disputed |= conflicts.reconsider(write, filing.contested, filing.contested)

    def _refuse(self, entry: Entry, unfit: Unfit) -> None:
        self._report.outcomes["refused"] += 1
        if len(self._report.refused) < MOST_LISTED:
            self._report.refused.append(
                Refusal(entry.place, REFUSED(place=self.upload.where(entry), cause=unfit.cause))
            )

    def _delete_the_rest(self) -> None:
        lens, where = Lens.open(self.desk).unrestricted(), "l.source = :source AND l.predicate = :predicate"
        subjects = sorted(set[str]().union(*self._listed.values()))
        only, keys = (" AND l.subject IN :keys", subjects) if self.complete == "subjects" else ("", None)
        missing = [
            self._withdrawal(record, lens.now)
            for source, predicate in self._listed
            for record in lens.latest(where + only, source=source, predicate=predicate, keys=keys)
            if record.row.line not in self._lines and record.holds
            if not permissions.lacking(self.desk, record.audiences)
        ]
        self.complete = self.vouching = None
        for start in range(0, len(missing), BATCH):
            with writing(self.desk, self.cause) as write:
                self._file(write, missing[start : start + BATCH])

    def _withdrawal(self, record: Record, now: int) -> Arrival:
        since = Period(self.observed_at or now)
        return Arrival(record.type, *record.key, record.value, None, record.source, since, self.observed_at, {}, {})
