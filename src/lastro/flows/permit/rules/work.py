"""The rules on the permit itself."""

from abc import abstractmethod
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from functools import partial
from typing import Literal

from lastro.flows.permit import words as say
from lastro.flows.permit.credentials import on_record
from lastro.flows.permit.evidence import Finding, Reading, RuleRef, Verdict
from lastro.flows.permit.job import Job
from lastro.flows.permit.rules.rule import NO, YES, Code, Count, Figure, Role, Rule, TopicRule
from lastro.flows.permit.times import months_after, shown


class Crew(Rule):
    check: Literal["crew"]
    role: Role
    at_least: Count = 1
    apart_from: Role | None = None

    def apply(self, job: Job, ref: RuleRef) -> Iterator[Finding]:
        count = sum(self.role in each.roles and self.apart_from not in each.roles for each in job.crew)
        verdict = Verdict("met" if count >= self.at_least else "missing", say.CREW(count=count, least=self.at_least))
        return job.check(None, self.role, lambda _: verdict, ref, say.ROLE[self.role]())


class Length(Rule):
    check: Literal["length"]
    review_over_hours: Figure
    most_hours: Figure

    def apply(self, job: Job, ref: RuleRef) -> Iterator[Finding]:
        return job.check(None, "length", self._judge, ref, say.WINDOW())

    def _judge(self, reading: Reading) -> Verdict:
        seconds = reading.last("endsAt").timestamp() - reading.first("startsAt").timestamp()
        hours = round(Decimal(seconds) / 3600, 2)
        if hours > self.most_hours:
            return Verdict("failed", say.LENGTH(hours=hours, most=self.most_hours))
        outcome: Literal["met", "unclear"] = "unclear" if hours > self.review_over_hours else "met"
        return Verdict(outcome, say.LENGTH(hours=hours, most=self.review_over_hours))


class PermitRule(TopicRule):
    predicate: str

    def apply(self, job: Job, ref: RuleRef) -> Iterator[Finding]:
        if self.is_due(job, job.id, self.predicate):
            yield from job.check(None, self.predicate, partial(self.judge, job), ref)

    @abstractmethod
    def judge(self, job: Job, reading: Reading) -> Verdict: ...


class Stated(PermitRule):
    check: Literal["value"]
    accept: tuple[Code, ...] = ()
    """By default, any value."""
    refuse: tuple[Code, ...] = ()

    def judge(self, job: Job, reading: Reading) -> Verdict:
        word, value = reading.word(self.predicate), reading.value(self.predicate)
        if word in self.refuse:
            return Verdict("failed", say.IS(value=value))
        if self.accept and word not in self.accept:
            return Verdict("unclear", say.NOT_ACCEPTED(value=value, accepted=self.accept))
        return Verdict("met" if word and word not in NO else "unclear", say.IS(value=value))


class Range(PermitRule):
    check: Literal["range"]
    least: Decimal
    most: Decimal
    expected: Decimal | None = None
    unless: str = ""
    """The predicate that, when true, allows another value in the range than the expected one."""

    def judge(self, job: Job, reading: Reading) -> Verdict:
        value = reading.number(self.predicate)
        if not self.least <= value <= self.most:
            return Verdict("failed", say.OUT_OF_RANGE(value=value, least=self.least, most=self.most))
        if self.expected not in (None, value) and not (reading.has(self.unless) and reading.word(self.unless) in YES):
            return Verdict("unclear", say.UNEXPLAINED(value=value, expected=self.expected))
        return Verdict("met", say.IS(value=value))


class Done(PermitRule):
    check: Literal["done"]
    within_minutes: Count | None = None
    within_months: Count | None = None

    def judge(self, job: Job, reading: Reading) -> Verdict:
        done = reading.first(self.predicate)
        if done > job.term.now:
            return Verdict("unclear", say.IN_FUTURE(day=done))
        if self.within_months and months_after(done.date(), self.within_months) < job.term.window.first.date():
            return Verdict("unclear", say.OUTDATED(day=done.date(), months=self.within_months))
        if not self.within_minutes:
            return on_record(reading, self.predicate, job.term)
        when = shown(done, job.base.zone)
        if job.term.window.first - done > timedelta(minutes=self.within_minutes):
            return Verdict("unclear", say.TOO_OLD(when=when, minutes=self.within_minutes))
        return Verdict("met", say.DONE(when=when))
