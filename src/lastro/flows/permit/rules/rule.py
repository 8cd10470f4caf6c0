"""What every rule has: an item, its words, its dates and the activities that it is for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from lastro import Value
from lastro.flows.permit.base import plain
from lastro.flows.permit.evidence import Finding, RuleRef
from lastro.flows.permit.job import Job

Code = Annotated[str, Field(min_length=1), AfterValidator(plain)]
Count = Annotated[int, Field(gt=0, le=100_000)]
Figure = Annotated[Decimal, Field(ge=0)]
Role = Literal["worker", "supervisor", "attendant", "rescuer"]

YES = ("TRUE", "SIM", "S", "YES")
NO = ("FALSE", "NAO", "N", "NO")


class Dated(Value):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    first: date = Field(date.min, alias="from")
    until: date = date.max

    def holds_on(self, day: date) -> bool:
        return self.first <= day <= self.until


class Rule(Dated, ABC):
    item: str
    says: str
    activities: tuple[Code, ...] = Field((), alias="for")
    """By default those of its file, and else every activity."""

    @abstractmethod
    def apply(self, job: Job, ref: RuleRef) -> Iterator[Finding]: ...

    @property
    def matter(self) -> tuple[object, ...]:
        """What it asks about, whatever its figures, words and dates."""
        return tuple(self.model_dump(include={"check", "course", "code", "predicate", "role"}).values())


class TopicRule(Rule):
    if_recorded: bool = False
    """It asks for nothing, and judges only what is on record."""

    def is_due(self, job: Job, subject: str, topic: str) -> bool:
        recorded = (predicate for predicate, answer in job.base.about(subject).items() if answer.records)
        return not self.if_recorded or any(topic in (each, each.rpartition(".")[0]) for each in recorded)
