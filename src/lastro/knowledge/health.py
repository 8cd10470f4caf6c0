"""The quality of a tenant's knowledge, in eight measures. One that cannot be taken says why, and is never a zero."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

from lastro.core.wording import Language, Reason, Wording
from lastro.knowledge import survey
from lastro.knowledge.alerts import open_alerts
from lastro.knowledge.connectors import standing
from lastro.knowledge.documents.service import Documents
from lastro.knowledge.drift import COUNTS
from lastro.knowledge.facts.answers import answers
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rulebook import RANKS
from lastro.knowledge.shelf import Desk

if TYPE_CHECKING:
    from lastro.knowledge.search.questions import Question

_RECENT_SEARCHES = 1000

_MEANINGS = {
    name: Wording(f"health.{name}", en=english, pt=portuguese)()
    for name, english, portuguese in (
        (
            "freshness",
            "records and documents in force that are known to be fresh",
            "registros e documentos em vigor sabidamente atuais",
        ),
        ("coverage", "recent searches that found an answer", "buscas recentes que acharam resposta"),
        ("conflict_rate", "facts on which sources now disagree", "fatos em que as fontes hoje divergem"),
        (
            "stale_rate",
            "stale, of those with a freshness policy",
            "desatualizados, entre os que têm política de atualidade",
        ),
        ("validation_rate", "corrections by users that were validated", "correções de usuários que foram validadas"),
        (
            "source_authority",
            "records and documents in force that are VERIFIED or higher",
            "registros e documentos em vigor VERIFIED ou acima",
        ),
        (
            "retrieval_accuracy",
            "known answers found in the top five",
            "respostas conhecidas achadas entre as cinco primeiras",
        ),
        (
            "knowledge_drift",
            "operations, connectors and indexed documents that have drifted, of those checked",
            "operações, conectores e documentos indexados que divergem, entre os conferidos",
        ),
    )
}
_NOTHING = Wording("health.nothing", en="there is nothing to count yet", pt="ainda não há o que contar")
_NO_QUESTIONS = Wording(
    "health.no_questions",
    en="it takes questions with known answers (--questions)",
    pt="é preciso ter perguntas com resposta conhecida (--questions)",
)
_NOT_CHECKED = Wording(
    "health.not_checked",
    en="it takes `lastro drift`, a connector, or a check of the index (--index)",
    pt="é preciso `lastro drift`, um conector, ou conferir o índice (--index)",
)


@dataclass(frozen=True)
class Measure:
    name: str
    count: int
    of: int
    lacking: Reason = field(default_factory=_NOTHING)
    """Why there is no value, if there is none."""

    @property
    def value(self) -> float | None:
        return round(self.count / self.of, 4) if self.of else None

    @property
    def meaning(self) -> Reason:
        return _MEANINGS[self.name]

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        counted = {"count": self.count, "of": self.of} if self.of else {"not_measured": self.lacking.say(language)}
        return {"value": self.value, **counted, "meaning": self.meaning.say(language)}


@dataclass(frozen=True)
class Health:
    revision: int
    measures: dict[str, Measure]
    sources: dict[str, Counter[str]]
    """For each, how many of its records in force have each freshness."""
    alerts: Counter[str]

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        measures = {name: measure.to_json(language) for name, measure in self.measures.items()}
        return {"revision": self.revision, "measures": measures, "sources": self.sources, "alerts": self.alerts}


def health(desk: Desk, questions: Sequence["Question"] = (), *, index: bool = False) -> Health:
    """It counts what is restricted too, and shows nothing of it."""
    lens, tally = Lens.open(desk).unrestricted(), _Tally()
    for bounds in survey.subject_ranges(lens):
        tally.count_facts(survey.latest_in(lens, bounds), lens.now)
    for item in Documents(desk).inventory(restricted=True):
        if item.status == "in_force" and (desk.own is desk.shared or item.id in desk.own.current().histories):
            freshness = "STALE" if "overdue" in item.flags else "FRESH" if item.card.review_days else "UNKNOWN"
            tally.count(freshness, item.card.authority != "UNVERIFIED")
    fresh, stale, total = tally.freshness["FRESH"], tally.freshness["STALE"], tally.freshness.total()
    measures = [
        Measure("freshness", fresh, total),
        _coverage(desk),
        Measure("conflict_rate", tally.statuses["conflict"], tally.statuses["conflict"] + tally.statuses["known"]),
        Measure("stale_rate", stale, fresh + stale),
        _validation(lens),
        Measure("source_authority", tally.verified, total),
        _accuracy(desk, questions),
        _drift(desk, index=index),
    ]
    alerts: Counter[str] = Counter(alert.kind for alert in open_alerts(desk.own.store))
    return Health(desk.own.current().revision.number, {each.name: each for each in measures}, tally.sources, alerts)


@dataclass
class _Tally:
    freshness: Counter[str] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    sources: dict[str, Counter[str]] = field(default_factory=dict)
    verified: int = 0

    def count(self, freshness: str, is_verified: bool) -> None:
        self.freshness[freshness] += 1
        self.verified += is_verified

    def count_facts(self, latest: Iterable[Record], now: int) -> None:
        holding = [record for record in latest if record.holds]
        self.statuses.update(each.status for each in answers(holding, now))
        for record in holding:
            self.count(record.freshness, RANKS[record.authority] >= RANKS["VERIFIED"])
            self.sources.setdefault(record.source.id, Counter())[record.freshness] += 1


def _coverage(desk: Desk) -> Measure:
    from lastro.knowledge.search.record import newest_first

    recent = list(islice(newest_first(desk.own.store, None, None), _RECENT_SEARCHES))
    return Measure("coverage", sum(query["answered"] for query in recent), len(recent))


def _validation(lens: Lens) -> Measure:
    feedback = {each.id: each for each in lens.every("l.lane <> '' AND l.lane LIKE '~USER_FEEDBACK%'")}
    return Measure("validation_rate", sum(bool(each.mark("validated")) for each in feedback.values()), len(feedback))


def _accuracy(desk: Desk, questions: Sequence["Question"]) -> Measure:
    if not (known := [question for question in questions if question.answers]):
        return Measure("retrieval_accuracy", 0, 0, _NO_QUESTIONS())
    from lastro.knowledge.search.evaluation import evaluate

    evaluation = evaluate(desk, known)
    return Measure("retrieval_accuracy", sum(each.is_found(evaluation.top) for each in evaluation.outcomes), len(known))


def _drift(desk: Desk, *, index: bool) -> Measure:
    found: Counter[str] = Counter()
    for counts in desk.own.current().settings_of(COUNTS).values():
        found.update(json.loads(counts))
    for state in standing.states(desk.own.store).values():
        found.update(compared=bool(state.shapes), drifted=state.has_drifted and bool(state.shapes))
    if index:
        from lastro.knowledge.versions.index_check import check

        report = check(desk)
        found.update(compared=report.versions, drifted=len(report.faults))
    return Measure("knowledge_drift", int(found["drifted"]), int(found["compared"]), _NOT_CHECKED())
