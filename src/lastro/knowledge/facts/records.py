"""A record as one reading finds it: who said it, when, how old it is, and what was done to it since."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from lastro.core.clock import from_micros
from lastro.core.evidence import Citation
from lastro.core.period import Period
from lastro.knowledge.documents.card import Authority
from lastro.knowledge.facts.rows import ADVISORY, SINGLE, Key, Mark, MarkKind, Row, knowledge_id
from lastro.knowledge.facts.rulebook import RANKS, KnowledgeSource, Policy

if TYPE_CHECKING:
    from lastro.knowledge.facts.lens import Lens

Freshness = Literal["FRESH", "STALE", "EXPIRED", "UNKNOWN"]
Status = Literal["INGESTED", "VALIDATED", "ACTIVE", "SUPERSEDED", "EXPIRED", "REVOKED", "DELETED", "ARCHIVED"]
"""The first two are of feedback, before and after its validation. `DELETED` is a source's withdrawal."""

_INFERENCE_LASTS = 3_600_000_000


class Act(NamedTuple):
    """Something that a named person did to a record."""

    by: str
    reason: str
    at: datetime
    until: datetime | None = None

    @classmethod
    def of(cls, mark: Mark) -> "Act":
        until = None if mark.ends_at is None else from_micros(mark.ends_at)
        return cls(mark.author, mark.says.get("reason", ""), from_micros(mark.recorded_at), until)

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"at": self.at.isoformat(), "until": self.until and self.until.isoformat()}


class Record:
    """Permissions and revocation are as of now. All else is as of the reading's recorded time."""

    subject: str
    predicate: str
    type: str
    version: int
    source: KnowledgeSource
    details: dict[str, Any]
    """What else it came with, such as a decision's `reason` or an inference's `model`."""

    def __init__(self, row: Row, marks: Sequence[Mark], lens: "Lens") -> None:
        self.row, self._marks, self._lens = row, marks, lens
        self.subject, self.predicate, self.type, self.version = row.subject, row.predicate, row.type, row.version
        self.source = lens.rules.sources[row.source]
        self.details = json.loads(row.details) if row.details else {}
        self._observed = row.recorded_at if row.observed_at is None else row.observed_at
        self.period = Period(row.valid_from, row.valid_until)
        if row.type == "INFERENCE" and not self.period.has_end:
            self.period = Period(row.valid_from, max(self._observed, row.valid_from) + _INFERENCE_LASTS)

    @cached_property
    def id(self) -> str:
        return knowledge_id(self._lens.tenant, self.row.line, self.version)

    @property
    def key(self) -> Key:
        """Private."""
        return self.subject, self.predicate

    @property
    def value(self) -> Any:
        return self.row.object and json.loads(self.row.object)

    @property
    def policy(self) -> Policy:
        return self._lens.rules.policy(self.predicate)

    @property
    def is_advisory(self) -> bool:
        """An inference, a recommendation, feedback or an agent's word. It never supplies a value."""
        return self.row.lane.startswith(ADVISORY)

    @property
    def holds(self) -> bool:
        """Private. It may supply a value at the reading's valid time: it is neither advisory nor expired."""
        return not self.is_advisory and self.freshness != "EXPIRED"

    @property
    def is_one_of_many(self) -> bool:
        """Private."""
        return self.row.lane != SINGLE and not self.is_advisory

    @property
    def stands(self) -> bool:
        """Private. It says something, and had not been revoked by the reading's recorded time."""
        return self.row.object is not None and not (self.revocation and self.revocation.at <= self._lens.known_time)

    @property
    def observed_at(self) -> datetime:
        """When its source last said so: `observedAt`, else `retrievedAt`, else the import."""
        return from_micros(self._observed)

    @property
    def recorded_at(self) -> datetime:
        return from_micros(self.row.recorded_at)

    @property
    def age(self) -> timedelta:
        return timedelta(microseconds=max(self._lens.now - self._observed, 0))

    @property
    def fresh_for(self) -> timedelta | None:
        limits = [limit for limit in (self.source.freshness, self.policy.freshness) if limit]
        return timedelta(microseconds=min(limits)) if limits else None

    @cached_property
    def freshness(self) -> Freshness:
        if self.period.end <= self._lens.at:
            return "EXPIRED"
        if (limit := self.fresh_for) is None:
            return "UNKNOWN"
        return "STALE" if self.age > limit else "FRESH"

    @property
    def authority(self) -> Authority:
        """The source's, or less if the record says so. A certification in force lifts it to `VERIFIED`."""
        level: Authority = self.source.authority
        if own := self.details.get("authorityLevel"):
            level = min(level, own, key=RANKS.__getitem__)
        return "VERIFIED" if level == "UNVERIFIED" and self.certification else level

    @property
    def confidence(self) -> float | None:
        return self.details.get("confidence")

    @property
    def certification(self) -> Act | None:
        """The one in force."""
        mark = self.mark("certified")
        return Act.of(mark) if mark and self._lens.now < (mark.ends_at or 0) else None

    @cached_property
    def revocation(self) -> Act | None:
        """Its own or its source's, even if that came after the reading's recorded time."""
        acts = [Act.of(mark) for mark in self._marks if mark.kind == "revoked" and mark.version == self.version]
        if ban := self._lens.rules_now.ban_on(self.row.source, self.row.recorded_at):
            acts.append(Act(ban.by, ban.reason, from_micros(ban.period.start)))
        return min(acts, key=lambda act: act.at, default=None)

    @cached_property
    def status(self) -> Status:
        if self.revocation:
            return "REVOKED"
        if self.row.object is None:
            return "DELETED"
        if self.type == "USER_FEEDBACK":
            return "VALIDATED" if self.mark("validated") else "INGESTED"
        return "EXPIRED" if self.freshness == "EXPIRED" else "ACTIVE"

    @property
    def access(self) -> dict[str, Any]:
        """Private. The readers and the classification last given to any version of it."""
        return next((mark.says for mark in reversed(self._marks) if mark.kind == "access"), {})

    @property
    def audiences(self) -> tuple[Sequence[str], ...]:
        """Private. A reader needs a role from each."""
        declared = self._lens.rules_now.audiences(self.row.source, self.predicate)
        return (*declared, own) if self._marks and (own := self.access.get("readers")) else declared

    @cached_property
    def readable(self) -> bool:
        """Private."""
        roles = self._lens.roles
        return roles is None or not any(map(roles.isdisjoint, self.audiences))

    @property
    def locator(self) -> str:
        """The subject, a space, and the predicate. A subject has no spaces."""
        return f"{self.subject} {self.predicate}"

    def marks(self, kind: MarkKind) -> list[Mark]:
        """Oldest first, up to the reading's recorded time."""
        own = (mark for mark in self._marks if mark.kind == kind and mark.version == self.version)
        return [mark for mark in own if mark.recorded_at <= self._lens.known_at]

    def mark(self, kind: MarkKind) -> Mark | None:
        return found[-1] if self._marks and (found := self.marks(kind)) else None

    def cite(self) -> Citation:
        """`lastro facts show`, given its `version`, opens it."""
        row = self.row.place if "sheet" in self.details else None
        return Citation(self.source.id, self.id, self.locator, self.row.quote, row=row)

    def to_json(self) -> dict[str, Any]:
        row, details = self.row, dict(self.details)
        first, last = self.period.to_json(self._lens.zone).values()
        return {
            "knowledgeId": self.id,
            "tenantId": self._lens.tenant,
            "type": self.type,
            "subjectId": self.subject,
            "predicate": self.predicate,
            "object": self.value,
            "validFrom": first,
            "validUntil": last,
            "observedAt": self.observed_at.isoformat(),
            "version": self.version,
            "status": self.status,
            "freshness": self.freshness,
            "ageSeconds": int(self.age.total_seconds()),
            "provenance": {
                "sourceId": self.source.id,
                "sourceType": self.source.type,
                "sourceReference": self.source.declared.get("sourceReference"),
                **details.pop("provenance", {}),
                "authorityLevel": self.authority,
                "confidence": details.pop("confidence", None),
                "importedAt": self.recorded_at.isoformat(),
                "file": row.file,
                "row" if "sheet" in details else "line": row.place,
                "upload": row.upload,
            },
            "revision": row.revision,
            "owner": self.source.owner,
            "classification": self.access.get("classification") or self.source.classification,
            "readers": [list(audience) for audience in self.audiences],
            **{name: value for name, value in details.items() if name != "authorityLevel"},
            "certification": self.certification and self.certification.to_json(),
            "revocation": self.revocation and self.revocation.to_json(),
            "citation": self.cite().to_json(),
        }

    def __repr__(self) -> str:
        return f"Record({self.id!r}, {self.locator!r}, {self.value!r})"
