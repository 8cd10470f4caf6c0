"""Adding facts, and what people do to them afterwards."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from lastro.core.clock import to_micros
from lastro.core.evidence import Citation
from lastro.core.period import Period, When
from lastro.core.text import fold
from lastro.core.wording import Language
from lastro.inbox.reviews import Decision
from lastro.knowledge import usage
from lastro.knowledge.facts import asking, conflicts, corrections, fields, permissions, refusals, upkeep, uploads
from lastro.knowledge.facts.arrivals import read_access
from lastro.knowledge.facts.fields import Fields
from lastro.knowledge.facts.history import Version
from lastro.knowledge.facts.intake import Complete, FactsAdded, Intake, Vouching, certify
from lastro.knowledge.facts.ledger import Cause, Write, writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.queries import Queries
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.knowledge.facts.rulebook import CORRECTIONS
from lastro.knowledge.scope import Names
from lastro.knowledge.shelf import Desk, Progress

_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


class Revoked(NamedTuple):
    record: Record
    decisions: list[usage.Use]
    """The cases and decisions that rested on it, oldest first. They are left as they are."""


class Facts(Queries):
    """One tenant's facts. Wherever `by` is left out, it is the principal."""

    def __init__(self, desk: Desk, cause: Cause | None = None) -> None:
        super().__init__(desk)
        self._cause = cause

    def add(
        self,
        records: str | os.PathLike[str] | Iterable[Fields],
        *,
        mapping: Fields | Path | str | None = None,
        source: str | None = None,
        observed_at: When | None = None,
        readers: Names | None = None,
        classification: str | None = None,
        verified_by: str | None = None,
        reason: str = "",
        until: When | None = None,
        complete: Complete | None = None,
        reinstate: bool = False,
        progress: Progress | None = None,
    ) -> FactsAdded:
        """Take in a file or some records. What is turned away is in the report, and the rest goes in.

        `source` and `observed_at` are for the records that lack them. `verified_by` certifies them all, `until` some
        time. With `complete`, what the source no longer lists is deleted from now on.
        """
        lens = Lens.open(self._desk)
        with fields.refusing("facts add"):
            access = read_access({"readers": readers, "classification": classification})
            observed = (
                None if observed_at is None else min(fields.instant(observed_at, "observedAt", lens.zone), lens.now)
            )
        vouching = None
        if verified_by is not None:
            vouching = Vouching(*permissions.signed(self._desk, verified_by, reason or "upload"), _end(lens, until))
        upload = _upload(records, mapping, source)
        intake = Intake(self._desk, upload, self._cause, source, observed, access, vouching, complete, reinstate)
        return intake.run(progress)

    def revoke(self, id: str, *, reason: str, by: str | None = None, roles: Names | None = None) -> Revoked:
        """It answers no more, and what it had replaced does not come back. Revoking it again changes nothing."""
        by, reason = permissions.signed(self._desk, by, reason)
        record = self.show(id, roles=roles).record
        with writing(self._desk, self._cause) as write:
            _revoke(write, _record(write, id), by, reason)
        uses = [use for use in usage.uses_of(self._desk.own.store, record.source.id) if use.version == id]
        return Revoked(self.show(id, roles=roles).record, uses)

    def certify(
        self,
        *ids: str,
        upload: str | None = None,
        by: str,
        reason: str,
        until: When | None = None,
        roles: Names | None = None,
    ) -> list[str]:
        """A person vouches for records, or for all those of an upload, until some time. Doing it again renews it."""
        lens = Lens.open(self._desk, roles=roles)
        vouching = Vouching(*permissions.signed(self._desk, by, reason), _end(lens, until))
        records = {id: self._version(lens, id).record for id in ids}
        for record in records.values():
            if record.is_advisory or not record.stands:
                raise refusals.NOT_CERTIFIABLE(id=record.id)
        if upload is not None:
            found = lens.every("s.upload = :upload", upload=upload)
            if not (fit := {each.id: each for each in found if each.readable and each.stands and not each.is_advisory}):
                raise refusals.UNKNOWN_UPLOAD(upload=upload)
            records |= fit
        with writing(self._desk, self._cause) as write:
            certify(write, [(each.key, each.row.line, each.version) for each in records.values()], vouching)
        return list(records)

    def due(self, within: timedelta = timedelta(), *, roles: Names | None = None) -> list[Record]:
        """The active records whose certification has run out, or will `within` some time."""
        lens = Lens.open(self._desk, roles=roles)
        return upkeep.due(lens, lens.now + to_micros(within))

    def settle(
        self, id: str, *, by: str, reason: str, until: When | None = None, roles: Names | None = None
    ) -> Version:
        """A person chooses one record over those that dispute it. A source's next statement asks again."""
        by, reason = permissions.signed(self._desk, by, reason)
        self.show(id, roles=roles)
        with writing(self._desk, self._cause) as write:
            record = _record(write, id)
            found = (dispute.sides for dispute in conflicts.disputes(write.lens, record.key))
            if not (rivals := {side.id for sides in found if id in [s.id for s in sides] for side in sides}):
                raise refusals.NO_CONFLICT(id=id)
            _require_readable(replace(write.lens, roles=self._desk.roles(roles)), rivals)
            end = _end(write.lens, until) or write.at + record.policy.decision_lasts
            conflicts.choose(write, [record], rivals, by=by, until=end, reason=reason)
            conflicts.reconsider(write, [record.key])
        return self.show(id, roles=roles)

    def correct(
        self,
        subject: str,
        predicate: str,
        value: Any,
        *,
        reason: str,
        by: str | None = None,
        deny: bool = False,
        valid_from: When | None = None,
    ) -> str:
        """A user says that the value is this or, with `deny`, that it is not. Gives the id of the feedback."""
        by, reason = permissions.signed(self._desk, by, reason)
        said = {"subjectId": subject, "predicate": predicate, "object": value, "validFrom": valid_from}
        signed: dict[str, Any] = {"type": "USER_FEEDBACK", "owner": by, "reason": reason, "deleted": deny}
        signed["observedAt"] = self._desk.clock.now()
        with fields.refusing("facts correct"):
            key = fields.name(said, "subjectId"), fields.name(said, "predicate")
        readers = corrections.readers_for(Lens.open(self._desk), key)
        report = self.add([said | signed], source=CORRECTIONS, readers=readers, reinstate=True)
        for refusal in report.refused:
            raise refusal.error
        return report.ids[0]

    def validate(
        self,
        id: str,
        *,
        reason: str,
        by: str | None = None,
        evidence: Sequence[Citation] = (),
        roles: Names | None = None,
    ) -> Version:
        """Make a user's correction count. It takes another person, or for a predicate that is not critical, trusted
        `evidence` that quotes the value."""
        name, reason = permissions.signed(self._desk, by, reason)
        feedback = self.show(id, roles=roles).record
        if by is None and (feedback.policy.critical or not self._backs(evidence, feedback)):
            raise refusals.PERSON_NEEDED(id=id)
        if by is not None and fold(by) == fold(str(feedback.details.get("owner"))):
            raise refusals.OWN_CORRECTION(id=id, by=name)
        with writing(self._desk, self._cause) as write:
            if not corrections.waits(feedback := _record(write, id)):
                raise refusals.NOT_FEEDBACK(id=id)
            permissions.require(self._desk, feedback.locator, corrections.audiences_reached(write.lens, feedback.key))
            corrections.validate(write, feedback, by=name, reason=reason, is_person=by is not None)
        return self.show(id, roles=roles)

    def describe(self, version: Version, language: Language = "en") -> dict[str, Any]:
        """Private. As JSON: a record, each time that its source stated it, and whether an action may rest on it now."""
        from lastro.knowledge.trust import Trust

        [check] = Trust(self._desk).check([version.record.cite()])
        stated = [each.cite().to_json() | {"recordedAt": each.recorded_at.isoformat()} for each in version.statements]
        return version.to_json() | {"statements": stated, "trust": check.to_json(language)}

    def sweep(self) -> upkeep.Swept:
        """Record what has expired, and ask again about conflicts and certifications whose time has run out."""
        with writing(self._desk, self._cause) as write:
            swept = upkeep.sweep(write)
        return swept  # noqa: RET504 - a write with no changes leaves its block by an exception

    def require_standing(self, review: str, roles: Names | None = None) -> None:
        """Private. Raises unless these roles may read every record that a review is about. Any other review passes."""
        if asked := asking.asked_in(self._desk.own.store, review):
            _require_readable(lens := Lens.open(self._desk, roles=roles), asked.records)
            if asked.kind == "correction":
                permissions.require(self._desk, review, corrections.audiences_reached(lens, asked.key))

    def on_decision(self, decision: Decision) -> None:
        """Private. Carry out a decision of the inbox, if it is about facts. Doing it twice changes nothing."""
        if not (asked := asking.asked_in(self._desk.own.store, decision.review)):
            return
        by, reason = decision.by, decision.reason
        with writing(self._desk, self._cause) as write:
            records = [record for id in asked.records for record in write.lens.statements_of(id)[-1:]]
            if asked.kind == "conflict":
                conflicts.decided(write, asked, records, decision)
            for feedback in filter(corrections.waits, records):
                if decision.choice == "approve":
                    corrections.validate(write, feedback, by=by, reason=reason, is_person=True)
                else:
                    _revoke(write, feedback, by, reason)

    def _backs(self, evidence: Sequence[Citation], feedback: Record) -> bool:
        from lastro.knowledge.trust import Trust

        checks = Trust(self._desk).check(evidence).checks
        trusted = (check.citation for check in checks if check.passed and self._is_true_quote(check.citation))
        is_quoted = any(each.quoting(str(feedback.value)).is_quoted_in(each.quote) for each in trusted)
        return is_quoted and not feedback.details.get("deleted")

    def _is_true_quote(self, citation: Citation) -> bool:
        """The trust gate checks the quote of a fact, and only the standing of a document."""
        from lastro.knowledge.documents.service import Documents

        if KNOWLEDGE_ID.fullmatch(citation.version):
            return True
        source = Documents(self._desk).source(citation.source, citation.version)
        return citation.is_quoted_in(source.text_at(citation) or "")


def _upload(records: Any, mapping: Fields | Path | str | None, source: str | None) -> uploads.Upload:
    if not isinstance(records, str | os.PathLike):
        return uploads.from_records([records] if isinstance(records, dict) else records)
    if mapping is None and Path(records).suffix.lower() not in _SHEETS:
        return uploads.from_json(Path(records))
    from lastro.knowledge.facts.sheets import from_sheet

    return from_sheet(Path(records), mapping, source)


def _record(write: Write, id: str) -> Record:
    for record in write.lens.statements_of(id)[-1:]:
        return record
    raise refusals.UNKNOWN(id=id)


def _require_readable(lens: Lens, ids: Iterable[str]) -> None:
    if hidden := sorted(id for id in ids if not all(each.readable for each in lens.statements_of(id)[-1:])):
        raise refusals.UNSEEN_SIDE(ids=hidden)


def _revoke(write: Write, record: Record, by: str, reason: str) -> None:
    if not record.revocation:
        write.mark("revoked", [(record.row.line, record.version)], by=by, reason=reason)
        corrections.stop_asking(write, record)
        conflicts.reconsider(write, [record.key])


def _end(lens: Lens, until: When | None) -> int | None:
    if until is None:
        return None
    period = Period.between(None, until, lens.zone)
    if period.end <= lens.now:
        raise refusals.ALREADY_OVER(until=until)
    return min(period.end, lens.now + fields.LONGEST_SPAN)
