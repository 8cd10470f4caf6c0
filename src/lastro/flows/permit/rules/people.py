"""The rules on each person that a permit lists."""

from abc import abstractmethod
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from lastro.flows.permit import words as say
from lastro.flows.permit.base import code_of, plain
from lastro.flows.permit.credentials import (
    absences,
    completions,
    detail,
    holds,
    is_current,
    leaves,
    on_record,
    start_of,
)
from lastro.flows.permit.evidence import Finding, Reading, RuleRef, Verdict, as_number
from lastro.flows.permit.job import Job, Person
from lastro.flows.permit.rules.rule import NO, Code, Count, Figure, Role, TopicRule
from lastro.flows.permit.times import months_after

_INITIAL = ("INITIAL", "INICIAL")
_PERIODIC = ("PERIODIC", "PERIODICO", "RECICLAGEM")


class PersonRule(TopicRule):
    roles: tuple[Role, ...] = ()
    """By default, everyone listed."""

    def people(self, job: Job) -> list[Person]:
        return [each for each in job.crew if not self.roles or not each.roles.isdisjoint(self.roles)]

    @abstractmethod
    def topics(self, job: Job, person: Person) -> list[str]: ...

    @abstractmethod
    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict | None: ...

    def apply(self, job: Job, ref: RuleRef) -> Iterator[Finding]:
        for person in self.people(job):
            for topic in self.topics(job, person):
                if self.is_due(job, person.id, topic):
                    yield from self.findings(job, person, topic, ref)

    def findings(self, job: Job, person: Person, topic: str, ref: RuleRef) -> Iterator[Finding]:
        return job.check(person, topic, partial(self.judge, job, topic), ref)


class CourseRule(PersonRule):
    course: Code

    def topics(self, job: Job, person: Person) -> list[str]:
        return [f"training:{self.course}"]


class Training(CourseRule):
    check: Literal["training"]
    months: Count

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict:
        return holds(reading, topic, job.term, months=self.months)


class Hours(CourseRule):
    check: Literal["hours"]
    initial: Figure
    periodic: Figure
    practical_share: Annotated[Decimal, Field(ge=0, le=1)] = Decimal(0)

    def findings(self, job: Job, person: Person, topic: str, ref: RuleRef) -> Iterator[Finding]:
        """A recycling does not make up for an initial course that is on record as too short."""
        yield from super().findings(job, person, topic, ref)
        for hours, kind in completions(job.base, person.id, topic):
            if (length := as_number(hours.value)) is None or length >= self.initial:
                return
            if kind and plain(kind.value) in _INITIAL:
                if hours.id not in [each.id for each in job.base.links(person.id, hours.predicate)]:
                    short = Verdict("unclear", say.SHORT_INITIAL(hours=length, least=self.initial))
                    yield from job.report(person, topic, short, [hours, kind], ref)
                return

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict:
        hours = reading.number(detail(reading, topic, "hours"))
        kind = reading.word(f"{topic}.kind") if is_current(reading, topic, "kind") else None
        if kind is None and self.periodic <= hours < self.initial:
            return Verdict("unclear", say.WHICH_KIND(hours=hours))
        least = self.periodic if kind in _PERIODIC else self.initial
        if hours < least or hours <= 0:
            return Verdict("failed", say.HOURS(hours=hours, least=least))
        if needed := least * self.practical_share:
            practice = reading.number(detail(reading, topic, "practicalHours"))
            if practice < needed:
                return Verdict("failed", say.PRACTICE(hours=practice, least=needed))
        return Verdict("met", say.HOURS(hours=hours, least=least))


class Retraining(PersonRule):
    check: Literal["retraining"]
    courses: tuple[Code, ...] = ()
    """By default, all that are asked of the person."""
    leave_over_days: Count | None = None
    leave_over_months: Count | None = None
    job_change: bool = False

    def topics(self, job: Job, person: Person) -> list[str]:
        return sorted(each for each in job.courses[person.id] if not self.courses or code_of(each) in self.courses)

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict | None:
        away = [each for each in absences(leaves(reading)) if each[0] <= job.term.today and self._is_long(*each)]
        changed = reading.day("job.changedAt") if self.job_change and reading.has("job.changedAt") else None
        if away or changed:
            day = reading.day(start_of(topic))
            for first, last in away:
                if day <= last:
                    return Verdict("failed", say.AFTER_LEAVE(day=day, first=first, last=last))
            if changed and day < changed <= job.term.window.last.date():
                return Verdict("failed", say.AFTER_CHANGE(day=day, changed=changed))
        return Verdict("met", say.STANDS()) if reading.used else None

    def _is_long(self, first: date, last: date) -> bool:
        by_days = self.leave_over_days and (last - first).days + 1 > self.leave_over_days
        return bool(by_days or (self.leave_over_months and last >= months_after(first, self.leave_over_months)))


class ExamRule(PersonRule):
    def topics(self, job: Job, person: Person) -> list[str]:
        return ["aso"]


class Exam(ExamRule):
    check: Literal["exam"]
    months: Count

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict:
        if (fitness := _fitness(reading, detail(reading, topic, "result"))).outcome != "met":
            return fitness
        reading.day(start_of(topic))
        return holds(reading, topic, job.term, months=self.months)


class ReturnExam(ExamRule):
    check: Literal["return_exam"]
    leave_days: Count

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict | None:
        def is_medical(predicate: str) -> bool:
            return not (reading.has(predicate) and reading.word(predicate) in NO)

        for first, last in absences([each for each in leaves(reading) if is_medical(f"{each.predicate}.medical")]):
            is_long = first <= job.term.today and (last - first).days + 1 >= self.leave_days
            if is_long and (day := reading.day(start_of(topic))) < last:
                return Verdict("failed", say.AFTER_LEAVE(day=day, first=first, last=last))
        return Verdict("met", say.STANDS()) if reading.used else None


class Fitness(PersonRule):
    check: Literal["fitness"]
    code: Code

    def topics(self, job: Job, person: Person) -> list[str]:
        return [f"aso:{self.code}"]

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict:
        said, exam = reading.peek(f"{topic}.result"), reading.peek(start_of("aso"))
        if said and exam and said.period.has_start and said.period.start < exam.period.start:
            raise reading.lacks(f"{topic}.result")  # it was said at an earlier exam
        return _fitness(reading, f"{topic}.result")


class Authorization(PersonRule):
    check: Literal["authorization"]
    code: Code

    def topics(self, job: Job, person: Person) -> list[str]:
        return [f"authorization:{self.code}"]

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict:
        return holds(reading, topic, job.term, open_ended=True)


class EquipmentRule(PersonRule):
    def topics(self, job: Job, person: Person) -> list[str]:
        return job.required("ppe")


class Equipment(EquipmentRule):
    check: Literal["equipment"]

    def apply(self, job: Job, ref: RuleRef) -> Iterator[Finding]:
        if not job.required("ppe"):
            yield from job.check(None, "REQUIRES", lambda _: Verdict("missing", say.NO_EQUIPMENT()), ref, say.SCOPE())
        yield from super().apply(job, ref)

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict:
        return on_record(reading, start_of(topic), job.term)


class EquipmentLife(EquipmentRule):
    check: Literal["equipment_life"]

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict:
        return holds(reading, topic, job.term)


class Inspection(PersonRule):
    check: Literal["inspection"]
    code: Code
    months: Count

    def topics(self, job: Job, person: Person) -> list[str]:
        return [f"ppe:{self.code}"]

    def findings(self, job: Job, person: Person, topic: str, ref: RuleRef) -> Iterator[Finding]:
        yield from job.check(person, topic, partial(self.judge, job, topic), ref, say.INSPECTION(code=self.code))
        if topic not in job.requires:
            yield from job.check(person, topic, partial(holds, topic=topic, term=job.term))

    def judge(self, job: Job, topic: str, reading: Reading) -> Verdict:
        return job.term.counted(reading.day(detail(reading, topic, "inspectedAt")), self.months)


def _fitness(reading: Reading, predicate: str) -> Verdict:
    word = reading.word(predicate)
    if word in ("FIT", "APTO", "APTA"):
        return Verdict("met", say.FIT())
    if word in ("UNFIT", "INAPTO", "INAPTA"):
        return Verdict("failed", say.UNFIT())
    return Verdict("unclear", say.NOT_ACCEPTED(value=reading.value(predicate), accepted=["FIT"]))
