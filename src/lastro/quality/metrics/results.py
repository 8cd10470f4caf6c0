"""The figures that counts give."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from math import ceil, log
from typing import Any, Literal, Self

from lastro.cases.events import Status
from lastro.core.wording import Language, Reason, Wording
from lastro.quality.figures import NO_DATA, SECOND, Mean, MeanTime, Rate, number, over, percent
from lastro.quality.metrics.counting import COST_UNITS, Counts

Every = Literal["day", "week", "month"]

STATUSES: tuple[Status, ...] = ("completed", "partial", "waiting", "queued", "running", "cancelled")

_DOUBT = _TOLERATED = 0.05
_ENOUGH = ceil(log(_DOUBT) / log(1 - _TOLERATED))
"""So many approvals with no refusal put the share of refusals under 5%, with 95% confidence."""

_UNPRICED = Wording("metrics.unpriced", en="unknown (no price)", pt="desconhecido (sem preço)")
_NEEDED = Wording(
    "metrics.approval_needed",
    en="Keep it: it was refused or changed in {refused:number} of {of:number}.",
    pt="Manter: houve recusa ou mudança em {refused:number} de {of:number}.",
)
_TOO_FEW = Wording(
    "metrics.approval_too_few",
    en="Always granted, but that proves little yet: up to {bound:number}% could still deserve a refusal "
    "(95% confidence). It takes {enough} with no refusal to bring that under 5%.",
    pt="Sempre concedida, mas isso ainda prova pouco: até {bound:number}% podem merecer recusa "
    "(95% de confiança). São precisas {enough} sem recusa para ficar abaixo de 5%.",
)
_RELAX = Wording(
    "metrics.approval_relax",
    en="Always granted, and could be relaxed: at most {bound:number}% would be refused (95% confidence), if cases "
    "stay alike and people really looked. Keep it where the law asks for it or the act cannot be undone.",
    pt="Sempre concedida, e pode ser afrouxada: no máximo {bound:number}% seriam recusadas (95% de confiança), se os "
    "casos seguirem parecidos e as pessoas conferiram de fato. Mantenha-a se a lei a exige ou o ato é irreversível.",
)


@dataclass(frozen=True)
class Cost:
    """Of language models, in the currency of their prices."""

    units: int
    tokens: int
    unpriced: int
    of: int

    @classmethod
    def counted(cls, counts: Counts, whose: tuple[str, ...], of: int) -> Self:
        return cls(counts[*whose, "cost"], counts[*whose, "tokens"], counts[*whose, "unpriced"], of)

    @property
    def value(self) -> Decimal | None:
        return round(Decimal(self.units) / COST_UNITS / self.of, 6) if self.of and not self.unpriced else None

    @property
    def words(self) -> Reason:
        if self.value is None:
            return _UNPRICED() if self.unpriced else NO_DATA()
        return over(number(self.value, 6), self.of)

    def to_json(self) -> dict[str, Any]:
        mean = None if self.value is None else f"{self.value:f}"
        return {"mean": mean, "of": self.of, "tokens": self.tokens, "unpriced_requests": self.unpriced}


Figure = Rate | Mean | Cost


def flow_figures(counts: Counts) -> dict[str, Figure]:
    ended = counts["flow", "completed"] + counts["flow", "partial"]
    return {
        # A case that waits for a person has not ended, but is already known to have needed one.
        "finished_with_no_person": Rate(counts["flow", "alone"], ended + counts["flow", "with_a_person"]),
        "declared_partial": Rate(counts["flow", "partial"], ended),
        "overruled_by_a_person": Rate(counts["flow", "overruled"], counts["flow", "judged"]),
        "disputed_by_a_specialist": Rate(
            counts["sample", "disagree"], counts["sample", "disagree"] + counts["sample", "agree"]
        ),
        "cost_a_case": Cost.counted(counts, ("flow",), ended),
    }


def role_figures(counts: Counts, role: str) -> dict[str, Figure]:
    def of(what: str) -> int:
        return counts["role", role, what]

    return {
        "accepted_first_time": Rate(of("first_time"), of("pieces")),
        "claims_without_evidence": Rate(of("unbacked"), of("citations")),
        "deliveries_without_citation": Rate(of("uncited"), of("deliveries")),
        "rounds": Mean(of("rounds"), of("accepted")),
        "failed_calls": Rate(of("failed"), of("calls")),
        "seconds_a_call": MeanTime(of("micros") / SECOND, of("calls")),
        "cost_a_call": Cost.counted(counts, ("role", role), of("calls")),
    }


@dataclass(frozen=True)
class Approvals:
    role: str
    granted: Rate
    seconds_to_decide: MeanTime

    @property
    def refusals_at_most(self) -> float | None:
        """With none seen, the one-sided exact binomial bound on their share."""
        return 1 - _DOUBT ** (1 / self.granted.of) if self.granted.value == 1 else None

    @property
    def could_relax(self) -> bool:
        return self.granted.value == 1 and self.granted.of >= _ENOUGH

    @property
    def advice(self) -> Reason:
        if self.refusals_at_most is None:
            return _NEEDED(refused=self.granted.of - self.granted.count, of=self.granted.of)
        bound = percent(ceil(self.refusals_at_most * 1000) / 1000)
        return _RELAX(bound=bound) if self.could_relax else _TOO_FEW(bound=bound, enough=_ENOUGH)

    def to_json(self, language: Language) -> dict[str, Any]:
        return {
            "role": self.role,
            "granted": self.granted.to_json(),
            "seconds_to_decide": self.seconds_to_decide.to_json(),
            "refusals_at_most": self.refusals_at_most,
            "could_relax": self.could_relax,
            "advice": self.advice.say(language),
        }


@dataclass(frozen=True)
class Recurring:
    """A conflict that came up in more than one case."""

    role: str
    origin: str
    cases: Rate
    example: str | None
    """One of those cases that the reader may see, and whose `words` these are."""
    words: Reason | None

    def to_json(self, language: Language) -> dict[str, Any]:
        example = {"example": self.example, "text": self.words and self.words.say(language)}
        return {"role": self.role, "origin": self.origin, "cases": self.cases.to_json()} | example


@dataclass(frozen=True)
class FlowMetrics:
    name: str
    counts: Counts
    series: dict[date, Counts]
    """By the first day of each period that had a case."""
    conflicts: Sequence[Recurring]

    @property
    def figures(self) -> dict[str, Figure]:
        return flow_figures(self.counts)

    @property
    def roles(self) -> dict[str, dict[str, Figure]]:
        return {role: role_figures(self.counts, role) for role in self._named("role")}

    @property
    def approvals(self) -> list[Approvals]:
        return [
            Approvals(
                role,
                Rate(self.counts["approval", role, "granted"], decided := self.counts["approval", role, "decided"]),
                MeanTime(self.counts["approval", role, "micros"] / SECOND, decided),
            )
            for role in self._named("approval")
        ]

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "flow": self.name,
            **self._summary(self.counts),
            "statuses": {status: self.counts["flow", status] for status in STATUSES},
            "approvals": [each.to_json(language) for each in self.approvals],
            "conflicts": [each.to_json(language) for each in self.conflicts],
            "series": [{"from": day.isoformat(), **self._summary(counts)} for day, counts in self.series.items()],
        }

    def _summary(self, counts: Counts) -> dict[str, Any]:
        roles = [{"role": role, **_json(role_figures(counts, role))} for role in self._named("role")]
        return {"cases": cases_in(counts), **_json(flow_figures(counts)), "roles": roles}

    def _named(self, kind: str) -> list[str]:
        return list(dict.fromkeys(key[1] for key, value in self.counts.items() if value and key[0] == kind))


@dataclass(frozen=True)
class Metrics:
    since: date | None
    until: date | None
    every: Every
    flows: Sequence[FlowMetrics]

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        period = {"since": self.since and self.since.isoformat(), "until": self.until and self.until.isoformat()}
        return period | {"every": self.every, "flows": [flow.to_json(language) for flow in self.flows]}


def cases_in(counts: Counts) -> int:
    return sum(counts["flow", status] for status in STATUSES)


def _json(figures: dict[str, Figure]) -> dict[str, Any]:
    return {name: figure.to_json() for name, figure in figures.items()}
