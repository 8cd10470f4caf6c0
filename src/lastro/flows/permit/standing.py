"""How a person's trainings, exams, authorisations and equipment stand, and which of them run out soon."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from lastro import Lastro, Reason, Wording
from lastro.facts import When
from lastro.flows.permit import words as say
from lastro.flows.permit.assessment import assess, finding_json, is_finished
from lastro.flows.permit.base import Base, code_of, plain
from lastro.flows.permit.credentials import Term, holds
from lastro.flows.permit.evidence import Finding
from lastro.flows.permit.job import Job, Person
from lastro.flows.permit.rulebook import Rulebook
from lastro.flows.permit.times import Window
from lastro.formats import Language

KINDS = ("training", "aso", "authorization", "ppe")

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


def standing(base: Base, subject: str) -> Iterator[Finding]:
    """One finding for each thing that the person holds, for the base's own moment."""
    book, day, person = Rulebook.of(base), base.moment.date(), Person(subject)
    term = Term(Window(base.moment, base.moment), base.moment, book.policy.anniversary_counts)
    job, periods = Job(base, subject, [person], {}, (), term), book.periods(day)
    said = {predicate.rpartition(".")[0] for predicate, answer in base.about(subject).items() if answer.records}
    for topic in sorted(each for each in said if each.partition(":")[0] in KINDS):
        kind, _, code = topic.partition(":")
        own = [(rule, ref) for _, rule, ref in book.on(day) if _is_about(rule, kind, code)]
        for rule, ref in own[:1] if kind == "aso" else ():
            yield from job.check(person, topic, partial(rule.judge, job, topic), ref)
        if kind != "aso":
            months, under = periods.get(f"{kind}:{plain(code)}", (None, None))
            check = partial(holds, topic=topic, term=term, months=months, open_ended=kind == "authorization")
            yield from job.check(person, topic, check, under)
            for rule, ref in own:
                yield from job.check(person, topic, partial(rule.judge, job, topic), ref, say.INSPECTION(code=code))


def expiring(lastro: Lastro, within: timedelta, *, at: When | None = None) -> list[Expiry]:
    """Whatever has its last day from today to the end of that time, the soonest first. In a dispute, any side counts."""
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


def _is_about(rule: Any, kind: str, code: str) -> bool:
    wanted = {"aso": "fitness" if code else "exam", "ppe": "inspection"}.get(kind)
    return rule.check == wanted and getattr(rule, "code", "") == code
