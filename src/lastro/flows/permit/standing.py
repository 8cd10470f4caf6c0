"""How a person's trainings, exams, authorisations and equipment stand, and which of them run out soon."""

from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from lastro import Lastro, Reason, Wording
from lastro.facts import When
from lastro.flows.permit import words as say
from lastro.flows.permit.assessment import assess, finding_json, is_finished
from lastro.flows.permit.base import ROLES, Base, code_of
from lastro.flows.permit.credentials import KINDS, Term, holds
from lastro.flows.permit.evidence import Finding
from lastro.flows.permit.job import Job, Person
from lastro.flows.permit.rulebook import Rulebook
from lastro.flows.permit.rules.people import PersonRule
from lastro.flows.permit.times import Window
from lastro.formats import Language

_ONLY_WHEN_FAILED = ("hours", "retraining", "return_exam")
_RENEW = Wording("permit.renew", en="Renew {who}'s {what} by {day:date}.", pt="Renovar {what} de {who} até {day:date}.")


class Expiry(NamedTuple):
    finding: Finding
    permits: list[str]
    """The open ones that ask for it."""
    recommendation: Reason
    """Advice. It is not stored, and nothing rests on it."""

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        advice = {"type": "RECOMMENDATION", "text": self.recommendation.say(language)}
        return finding_json(self.finding, language) | {"permits": self.permits, "recommendation": advice}


def standing(base: Base, subject: str) -> list[Finding]:
    """How long each thing that the person holds lasts, and whatever voids it, for the base's own moment."""
    book, person = Rulebook.of(base), Person(subject, set(ROLES.values()))
    said = {predicate.rpartition(".")[0] for predicate, answer in base.about(subject).items() if answer.records}
    held = sorted(each for each in said if each.partition(":")[0] in KINDS)
    term = Term(Window(base.moment, base.moment), base.moment, book.policy.anniversary_counts)
    job = Job(base, subject, [person], {}, (), term, {subject: {each for each in held if each.startswith("training:")}})
    findings, ruled = list[Finding](), set[str]()
    for _, rule, ref in book.on(term.today):
        found = [each for each in rule.apply(job, ref) if each.topic in held] if isinstance(rule, PersonRule) else []
        if rule.check in _ONLY_WHEN_FAILED:
            findings += (each for each in found if each.outcome == "failed")
        else:
            findings += found
            ruled.update(each.topic for each in found)
    for topic in (each for each in held if each not in ruled):
        check = partial(holds, topic=topic, term=term, open_ended=topic.startswith("authorization:"))
        findings += job.check(person, topic, check)
    return sorted(findings, key=lambda each: (each.outcome == "met", each.topic))


def expiring(lastro: Lastro, within: timedelta, *, at: When | None = None) -> list[Expiry]:
    """What has its last day from today to the end of that time, the soonest first. In a dispute, the earliest side."""
    base = Base.of(lastro, at)
    today, found = base.moment.date(), []
    for person in base.facts.subjects("employee", at=at):
        soon = [each for each in standing(base, person) if each.until and timedelta() <= each.until - today <= within]
        permits = [
            assess(base, each) for each in (base.permits_of(person) if soon else ()) if not is_finished(base, each)
        ]
        for finding in soon:
            asking = [p for p in permits if any((f.subject, f.topic) == (person, finding.topic) for f in p.findings)]
            advice = _RENEW(who=base.name(person), what=say.thing(finding.topic), day=finding.until)
            found.append(Expiry(finding, [code_of(each.permit) for each in asking], advice))
    return sorted(found, key=lambda each: (each.finding.until, each.finding.subject))
