"""The facts as of two times, read the same way inside a case and outside one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from typing import Any, Self

from lastro import Lastro, Problem, Reason, Step, Wording
from lastro.facts import Answer, Judgement, Record, When
from lastro.flows.permit.times import last_instant, shown
from lastro.formats import fold

PERMIT = "workPermit"
ROLES = {"ASSIGNED_TO": "worker", "SUPERVISED_BY": "supervisor", "ATTENDED_BY": "attendant", "RESCUED_BY": "rescuer"}

_UNKNOWN = Problem(
    "permit_not_found",
    en=(
        "There is no work permit {id}.",
        "Check the id, the tenant and --as-role, or add it with `lastro permit load`.",
    ),
    pt=("Não existe a permissão {id}.", "Confira o id, o tenant e --as-role, ou inclua-a com `lastro permit load`."),
)
_STALE = Wording(
    "permit.stale",
    en="{what} is stale: {source} last confirmed it on {when}.",
    pt="{what} está desatualizado: {source} o confirmou pela última vez em {when}.",
)


@dataclass(frozen=True)
class Base:
    facts: Any
    """`lastro.facts` or `step.facts`, which take the same queries."""
    gate: Callable[..., Judgement]
    zone: tzinfo
    now: datetime
    at: When | None = None
    known_at: When | None = None
    _read: dict[tuple[object, ...], dict[str, Answer]] = field(default_factory=dict)

    @classmethod
    def of(cls, lastro: Lastro, at: When | None = None, known_at: When | None = None) -> Self:
        def gate(*citations: Any, **as_of: Any) -> Judgement:
            return lastro.trust.check(citations, **as_of)

        return cls(lastro.facts, gate, lastro.settings.zone(), lastro.now(), at, known_at)

    @classmethod
    def of_step(cls, step: Step, at: When | None = None, known_at: When | None = None) -> Self:
        facts = step.facts
        step.set_aside_uncited()  # every finding cites its facts, and a stale phone number must not hold a release
        return cls(facts, facts.trust, facts.zone, step.now(), at, known_at)

    def on(self, at: When | None, known_at: When | None = None) -> Self:
        return replace(self, at=at, known_at=known_at or self.known_at)

    @property
    def moment(self) -> datetime:
        """The valid time."""
        return last_instant(self.at or self.now, self.zone)

    def about(self, subject: str) -> dict[str, Answer]:
        if (key := (subject, self.at, self.known_at)) not in self._read:
            self._read[key] = self.facts.about(subject, at=self.at, known_at=self.known_at)
        return self._read[key]

    def links(self, subject: str, predicate: str) -> Sequence[Record]:
        """A record for each value. In a conflict every side counts, so that nobody goes unchecked."""
        answer = self.about(subject).get(predicate)
        return answer.evidence if answer and answer.status != "unknown" else ()

    def hides(self, subject: str, *prefixes: str) -> bool:
        return bool(self.facts.hidden(subject, *prefixes, at=self.at, known_at=self.known_at))

    def distrusted(self, subject: str, *prefixes: str) -> list[Record]:
        """What was lost with a revoked source, and no other has since stated or withdrawn.

        A record that a person revoked by itself is not among them: that says it was wrong.
        """
        instant = round(self.moment.timestamp() * 1e6)
        said = [
            each.record
            for each in self.facts.history(subject, at=self.at, known_at=self.known_at)
            if each.record.predicate.startswith(prefixes)
            and not each.record.is_advisory
            and any(period.start <= instant < period.end for period in each.periods)
        ]
        standing = (each for each in said if not each.revocation and each.authority != "UNVERIFIED")
        answered = {(each.predicate, each.row.lane) for each in standing}
        lost = (each for each in said if each.revocation and not each.marks("revoked") and each.value is not None)
        return [each for each in lost if (each.predicate, each.row.lane) not in answered]

    def crew(self, permit: str) -> dict[str, Sequence[Record]]:
        """By role."""
        return {role: self.links(permit, predicate) for predicate, role in ROLES.items()}

    def name(self, subject: str) -> str:
        about, code = self.about(subject), code_of(subject)
        values = [about[each].value for each in ("name", "nome") if each in about]
        name = next((each.get("name") if isinstance(each, dict) else each for each in values), None)
        return f"{name} ({code})" if isinstance(name, str) else code

    def permits(self) -> list[str]:
        return list(self.facts.subjects(PERMIT, at=self.at, known_at=self.known_at))

    def permits_of(self, person: str) -> list[str]:
        found = self.facts.relations(person, *ROLES, direction="in", at=self.at, known_at=self.known_at)
        return sorted({each.subject for each in found if each.subject.startswith(f"{PERMIT}:")})

    def permit(self, given: str) -> str:
        """The semantic id, from itself or its code."""
        code = given.strip().removeprefix(f"{PERMIT}:")
        if code.isprintable() and self.facts.about(f"{PERMIT}:{code}", at=self.at, known_at=self.known_at):
            return f"{PERMIT}:{code}"
        found = self.facts.find(code, kind=PERMIT, at=self.at, known_at=self.known_at)
        if len(exact := [each.id for each in found if each.exact]) != 1:
            raise _UNKNOWN(id=given)
        return str(exact[0])

    def doubts(self, records: Sequence[Record]) -> list[Reason]:
        """What the trust gate holds against these, a dispute apart. No sentence changes as time passes."""
        checks = self.gate(*(record.cite() for record in records), at=self.at, known_at=self.known_at)
        by_id = {record.id: record for record in records}
        return [
            self._stale(by_id[check.citation.version]) if problem.code == "trust.stale" else problem
            for check in checks
            for problem in [each for each in check.problems if each.code != "trust.disputed"][:1]
        ]

    def _stale(self, record: Record) -> Reason:
        return _STALE(what=record.locator, source=record.source.id, when=shown(record.observed_at, self.zone))


def code_of(subject: str) -> str:
    return subject.partition(":")[2] or subject


def plain(text: object) -> str:
    """As codes and states are compared: "nr-10" is NR10."""
    return re.sub(r"[\W_]+", "", fold(str(text))).upper()
