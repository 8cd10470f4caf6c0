"""Taking an upload in: read, check, resolve, file and look for conflicts, a batch to a transaction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from lastro.core.errors import LastroError, Problem
from lastro.core.period import Period
from lastro.core.wording import Language, Reason, Wording
from lastro.knowledge.facts import conflicts, corrections, standing, words
from lastro.knowledge.facts.claims import Claim, canonical, check_whole, read_claim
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
class Report:
    """The counts are exact. The two lists stop at 10,000."""

    upload: str
    outcomes: Counter[str] = field(default_factory=Counter)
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

    def run(self, progress: Progress | None) -> Report:
        self._report = report = Report(self.upload.id)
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
        naming: list[tuple[Entry, Claim]] = []
        others: list[tuple[Entry, Claim]] = []
        for entry in batch:
            try:
                claim = self._claim(entry, write.lens)
            except Unfit as unfit:
                self._refuse(entry, unfit)
            else:
                is_naming = claim.type == "ENTITY" or words.names_in(claim.type, claim.predicate, claim.value)
                (naming if is_naming else others).append((entry, claim))
        for part in filter(None, (naming, others)):  # names first, so that the rest can be resolved by them
            self._file(write, self._permitted(write.lens, self._resolved(write.lens, part)))
        if self._report.outcomes["refused"] > refused_before:
            write.alert("VALIDATION_FAILURE", self._topic(write), _REFUSALS(upload=self.upload.id))

    def _topic(self, write: Write) -> str:
        """The same for a file that comes back corrected. It is hashed, since a file may be named after a person."""
        return write.payloads.ref(self.upload.file or self.upload.id)

    def _claim(self, entry: Entry, lens: Lens) -> Claim:
        if isinstance(entry.given, Unfit):
            raise entry.given
        claim = read_claim(entry.given, lens, self.source, self._notes)
        claim.place, claim.quote = entry.place, entry.quote
        if claim.observed_at is None:
            claim.observed_at = self.observed_at
        if entry.sheet is not None:
            claim.details["sheet"] = entry.sheet
        if claim.type == "USER_FEEDBACK":
            claim.details.setdefault("owner", self.desk.principal.name)
        claim.access |= self.access
        check_whole(claim, lens, self._notes)
        return claim

    def _resolved(self, lens: Lens, part: Sequence[tuple[Entry, Claim]]) -> list[tuple[Entry, Claim]]:
        ids = {claim.subject for _, claim in part} | {claim.value for _, claim in part if claim.type == "RELATIONSHIP"}
        resolve, claims = Resolver(lens, ids), []
        for entry, claim in part:
            try:
                claim.subject = resolve(claim.subject, claim.source.id)
                if claim.type == "RELATIONSHIP":
                    claim.value = resolve(claim.value, claim.source.id)
                    claim.object = claim.object and canonical(claim.value)
                claims.append((entry, claim))
            except Unfit as unfit:
                self._refuse(entry, unfit)
        return claims

    def _permitted(self, lens: Lens, part: Sequence[tuple[Entry, Claim]]) -> list[Claim]:
        """Without those that would go on a line which the principal may not read."""
        subjects = [] if self.desk.principal.trusted else sorted({claim.subject for _, claim in part})
        earlier = lens.every("l.subject IN :keys AND s.version = 1", keys=subjects) if subjects else []
        lines = {(*each.key, each.source.id, each.row.lane): each for each in earlier}
        claims = []
        for entry, claim in part:
            record = lines.get((claim.subject, claim.predicate, claim.source.id, claim.lane)) if lines else None
            if record and (roles := standing.lacking(self.desk, record.audiences)):
                self._refuse(entry, Unfit(_NOT_THEIRS(roles=roles)))
            else:
                claims.append(claim)
        return claims

    def _file(self, write: Write, claims: Sequence[Claim]) -> None:
        report, tenant = self._report, write.lens.tenant
        filing = Filing(write, self.upload.id, self.upload.file, reinstate=self.reinstate)
        filed = filing.file(claims)
        self._contradictions += filing.contradictions
        if filing.is_outdated:
            self._notes[_OUTDATED.code] = _OUTDATED()
        report.outcomes.update(each.outcome for each in filed)
        for claim, outcome, line, version in filed[: MOST_LISTED - len(report.records)]:
            report.records.append(Taken(claim.place, knowledge_id(tenant, line, version), outcome))
        for claim, outcome, line, version in filed:
            if (
                claim.type == "USER_FEEDBACK"
                and outcome in ("added", "updated", "late")
                and claim.source.type != "AGENT"
            ):
                corrections.consider(write, knowledge_id(tenant, line, version))
            if self.complete:
                self._listed.setdefault((claim.source.id, claim.predicate), set()).add(claim.subject)
                self._lines.add(line)
        if self.vouching:
            fit = (each for each in filed if each.outcome != "revoked" and not each.claim.is_aside)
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
            if record.row.line not in self._lines and record.freshness != "EXPIRED" and not record.is_aside
            if not standing.lacking(self.desk, record.audiences)
        ]
        self.complete = self.vouching = None
        for start in range(0, len(missing), BATCH):
            with writing(self.desk, self.cause) as write:
                self._file(write, missing[start : start + BATCH])

    def _withdrawal(self, record: Record, now: int) -> Claim:
        since = Period(self.observed_at or now)
        return Claim(record.type, *record.key, record.value, None, record.source, since, self.observed_at, {}, {})
