"""The decision on a permit: the knowledge base supplies the facts, and the rules decide."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from hashlib import sha256
from typing import Any, Literal

from lastro import Citation, InputError, Reason, Value
from lastro.flows.permit import scope
from lastro.flows.permit import words as say
from lastro.flows.permit.base import Base, code_of, plain
from lastro.flows.permit.credentials import Term, holds, leaves
from lastro.flows.permit.evidence import Finding, Outcome, Reading, RuleRef, Verdict
from lastro.flows.permit.job import Job, Person
from lastro.flows.permit.rulebook import SITE, InForce, Rulebook
from lastro.flows.permit.times import TICK, Window, first_instant, last_instant, shown
from lastro.formats import Language

Decision = Literal["releasable", "blocked", "requires_review"]

_GRAVEST_FIRST: tuple[Outcome, ...] = ("failed", "disputed", "missing", "untrusted", "unclear", "met")


class Assessment(Value):
    """It holds no reading of the clock, so it changes only when a finding does."""

    permit: str
    findings: tuple[Finding, ...]
    """The gravest first."""

    @property
    def decision(self) -> Decision:
        if any(each.outcome == "failed" for each in self.findings):
            return "blocked"
        return "requires_review" if self.obstacles or not self.findings else "releasable"

    @property
    def obstacles(self) -> list[Finding]:
        return [each for each in self.findings if each.outcome != "met"]

    @property
    def reasons(self) -> Sequence[Finding]:
        """What stands in the way, or else all that was met."""
        return self.obstacles or self.findings

    @property
    def headline(self) -> Reason:
        return say.DECISION[self.decision](permit=code_of(self.permit))

    @property
    def people(self) -> list[str]:
        return sorted({each.subject for each in self.findings} - {self.permit})

    @property
    def digest(self) -> str:
        """Private."""
        return sha256(self.model_dump_json().encode()).hexdigest()[:16]

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "permit": self.permit,
            "decision": self.decision,
            "reasons": [finding_json(each, language) for each in self.reasons],
            "checks": [finding_json(each, language) for each in self.findings],
        }


def sentence(finding: Finding) -> Reason:
    """With the item and the edition of its rule."""
    if not (rule := finding.rule) or rule.norm == SITE:
        return finding.reason
    return say.UNDER(reason=finding.reason, norm=rule.norm, item=rule.item, edition=rule.edition)


def finding_json(finding: Finding, language: Language) -> dict[str, Any]:
    fields = finding.model_dump(mode="json", exclude={"reason", "citations"})
    return {"text": sentence(finding).say(language), **fields, "citations": [c.to_json() for c in finding.citations]}


def citations_of(findings: Sequence[Finding]) -> list[Citation]:
    return list(dict.fromkeys(citation for each in findings for citation in each.citations))


def assess(base: Base, permit: str) -> Assessment:
    """Everything is judged as it stands at both ends of what is left of the work."""
    window = window_of(base, permit)
    findings: list[Finding] = []
    for instant in dict.fromkeys(window):
        then = base if instant == base.moment else base.on(instant)
        findings += [each for each in _findings(then, permit, window, base.moment) if each not in findings]
    findings.sort(key=lambda each: _GRAVEST_FIRST.index(each.outcome))
    return Assessment(permit=permit, findings=tuple(findings))


def window_of(base: Base, permit: str) -> Window:
    """The widest that any source gives, from now on. A permit with none, or one that is over, is judged for now."""
    firsts, lasts = [], [base.moment]
    with suppress(InputError, OverflowError):  # the check of the window reports it
        firsts = [first_instant(str(each.value), base.zone) for each in base.links(permit, "startsAt")]
        lasts += [_end(last_instant(str(each.value), base.zone)) for each in base.links(permit, "endsAt")]
    first = max(min(firsts, default=base.moment), base.moment)
    return Window(first, max(first, *lasts))


def is_finished(base: Base, permit: str) -> bool:
    """Every source says that its work is over or called off, so that nothing is left to release."""
    states, ends = (base.links(permit, each) for each in ("status", "endsAt"))
    if states and all(plain(each.value) in Rulebook.of(base).policy.closed_statuses for each in states):
        return True
    with suppress(InputError, OverflowError):
        return bool(ends) and all(last_instant(str(each.value), base.zone) < base.moment for each in ends)
    return False


def _end(last: datetime) -> datetime:
    """Work that ends at midnight does not reach into the next day."""
    return last if last.microsecond else last - TICK


def _findings(base: Base, permit: str, window: Window, now: datetime) -> Iterator[Finding]:
    book, day = Rulebook.of(base), base.moment.date()
    crew: dict[str, Person] = {}
    for role, links in base.crew(permit).items():
        for link in links:
            person = crew.setdefault(str(link.value), Person(str(link.value)))
            person.roles.add(role)
            person.links.append(link)
    requires = {str(link.value): link for link in base.links(permit, "REQUIRES")}
    involves = [link for predicate in scope.ACTIVITY for link in base.links(permit, predicate)]
    periods, policy = book.periods(day), book.policy
    term = Term(window, now, policy.anniversary_counts)
    job = Job(base, permit, list(crew.values()), requires, involves, term)
    activities = {code for link in involves if (code := book.activity(code_of(str(link.value))))}
    rules = [each for each in book.on(day) if each.norm.covers(each.rule, activities)]
    for person in job.crew:
        job.courses[person.id] = {*job.required("training"), *_courses(job, rules, person)}

    yield from scope.links_hold(job)
    yield from scope.nothing_hidden(job)
    yield from scope.nothing_lost(job)
    yield from scope.rules_at_hand(job, book, rules, activities)
    yield from job.check(None, "status", partial(_state, policy.open_statuses, policy.closed_statuses))
    yield from _window(job)
    if not involves:
        yield from job.check(None, "risk", _risk)
    for _, rule, ref in rules:
        yield from rule.apply(job, ref)
    for person in job.crew:
        yield from job.check(person, "status", partial(_state, policy.active_statuses, policy.inactive_statuses))
        yield from job.check(person, "leave", partial(_present, window=window), what=say.LEAVE())
        yield from _required(job, rules, periods, person)


def _required(
    job: Job, rules: Sequence[InForce], periods: dict[str, tuple[int, RuleRef]], person: Person
) -> Iterator[Finding]:
    """What the permit itself asks for, where no rule has judged it already."""
    judged = {*_courses(job, rules, person)}
    if any(rule.check == "equipment_life" and person in rule.people(job) for _, rule, _ in rules):
        judged.update(job.required("ppe"))
    for topic in job.requires:
        if topic not in judged:
            kind = topic.partition(":")[0]
            months, ref = periods.get(f"{kind}:{plain(code_of(topic))}", (None, None))
            check = partial(holds, topic=topic, term=job.term, months=months, open_ended=kind == "authorization")
            yield from job.check(person, topic, check, ref)


def _risk(reading: Reading) -> Verdict | None:
    return Verdict("met", say.IS(value=reading.value("risk"))) if reading.has("risk") else None


def _courses(job: Job, rules: Sequence[InForce], person: Person) -> Iterator[str]:
    for _, rule, _ in rules:
        if rule.check == "training" and person in rule.people(job):
            yield f"training:{rule.course}"


def _state(accepted: Sequence[str], refused: Sequence[str], reading: Reading) -> Verdict | None:
    if not reading.has("status"):
        return None
    word, value = reading.word("status"), reading.value("status")
    if word in refused:
        return Verdict("failed", say.IS(value=value))
    return (
        Verdict("met", say.IS(value=value)) if word in accepted else Verdict("unclear", say.UNKNOWN_STATUS(value=value))
    )


def _window(job: Job) -> Iterator[Finding]:
    zone = job.base.zone

    def is_sound(reading: Reading) -> Verdict | None:
        if not (job.involves or reading.has("startsAt") or reading.has("endsAt")):
            return None
        first, last = reading.first("startsAt"), reading.last("endsAt")
        if last <= first:
            return Verdict("unclear", say.BACKWARDS())
        if last < job.term.now:
            return Verdict("failed", say.OVER(last=shown(last, zone)))
        return Verdict("met", say.RUNS(first=shown(first, zone), last=shown(last, zone)))

    return job.check(None, "window", is_sound, what=say.WINDOW())


def _present(reading: Reading, window: Window) -> Verdict | None:
    for _, first, last in leaves(reading):
        if first <= window.last.date() and (last is None or last >= window.first.date()):
            return Verdict("failed", say.AWAY(first=first))
    return Verdict("met", say.PRESENT()) if reading.used else None
