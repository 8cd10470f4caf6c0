"""A permit as the rules see it: who is on it, what it asks for, and when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lastro import Reason
from lastro.facts import Record
from lastro.flows.permit import words as say
from lastro.flows.permit.base import Base, code_of
from lastro.flows.permit.credentials import Term
from lastro.flows.permit.evidence import Check, Finding, RuleRef, Verdict, weigh


@dataclass
class Person:
    id: str
    roles: set[str] = field(default_factory=set)
    links: list[Record] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    base: Base
    id: str
    crew: Sequence[Person]
    requires: dict[str, Record]
    involves: Sequence[Record]
    term: Term
    courses: dict[str, set[str]] = field(default_factory=dict)
    """For each person, the trainings that the rules ask of them."""

    def required(self, kind: str) -> list[str]:
        return [each for each in self.requires if each.startswith(f"{kind}:")]

    def check(
        self, person: Person | None, topic: str, check: Check, rule: RuleRef | None = None, what: Reason | None = None
    ) -> Iterator[Finding]:
        """On a person, or without one on the permit itself."""
        called_for = [self.requires[topic]] if topic in self.requires else []
        because = [*person.links, *called_for] if person else self.involves if rule else ()
        if finding := weigh(self.base, person.id if person else self.id, topic, check, because=because, rule=rule):
            who = self.base.name(person.id) if person else code_of(self.id)
            reason = say.ABOUT(who=who, what=what or say.thing(topic), reason=finding.reason)
            yield finding.model_copy(update={"reason": reason})

    def report(
        self, person: Person, topic: str, verdict: Verdict, records: Sequence[Record], rule: RuleRef
    ) -> Iterator[Finding]:
        """A doubt raised by records that are no longer the current ones."""
        for finding in self.check(person, topic, lambda _: verdict, rule):
            yield finding.model_copy(update={"citations": (*(each.cite() for each in records), *finding.citations)})
