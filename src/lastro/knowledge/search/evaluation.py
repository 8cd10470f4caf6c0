"""How often search finds the known answer to a question, and says so when there is none."""

import math
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

from lastro.core.wording import Language, Reason, Wording
from lastro.knowledge.facts.search import FactHit
from lastro.knowledge.index.terms import tokens
from lastro.knowledge.scope import Names, may_read
from lastro.knowledge.search.pipeline import search
from lastro.knowledge.search.questions import Answer, Question
from lastro.knowledge.search.results import Hit, Results
from lastro.knowledge.shelf import Desk, Progress

_DEPTH = 10

_ABSENT = Wording(
    "search.expected_absent",
    en="Answers are expected from documents that are not in the base: {documents}.",
    pt="Esperam-se respostas de documentos que não estão na base: {documents}.",
)


@dataclass(frozen=True, slots=True)
class Outcome:
    question: Question
    results: Results
    rank: int | None
    """Of the first right hit, from 1."""
    ndcg: float
    seconds: float

    def is_found(self, top: int) -> bool:
        return self.rank is not None and self.rank <= top

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.question.id,
            "question": self.question.text,
            "has_answer": bool(self.question.answers),
            "rank": self.rank,
            "answered": self.results.answered,
            "first": self.results.hits[0].citation.to_json() if self.results.hits else None,
        }


@dataclass(frozen=True, slots=True)
class Evaluation:
    outcomes: Sequence[Outcome]
    top: int
    notes: Sequence[Reason]

    @property
    def figures(self) -> dict[str, float | None]:
        """Shares from 0 to 1. One is None where no question bears on it."""
        known = [each for each in self.outcomes if each.question.answers]
        unknown = [each for each in self.outcomes if not each.question.answers]
        return {
            "first": _mean(each.is_found(1) for each in known),
            "found": _mean(each.is_found(self.top) for each in known),
            "mrr": _mean(1 / each.rank if each.rank else 0 for each in known),
            "ndcg@10": _mean(each.ndcg for each in known),
            "answered": _mean(each.results.answered for each in known),
            "declined": _mean(not each.results.answered for each in unknown),
        }

    @property
    def failures(self) -> list[Outcome]:
        """The answer was not among the top hits, or `answered` was wrong."""
        return [
            each
            for each in self.outcomes
            if each.results.answered != bool(each.question.answers)
            or (each.question.answers and not each.is_found(self.top))
        ]

    def summary(self) -> dict[str, Any]:
        return {
            "questions": len(self.outcomes),
            "with_answer": sum(bool(each.question.answers) for each in self.outcomes),
            "top": self.top,
            **self.figures,
            "median_ms": round(1000 * median([each.seconds for each in self.outcomes] or [0]), 1),
        }

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        notes = [note.say(language) for note in self.notes]
        return self.summary() | {"notes": notes, "results": [each.to_json() for each in self.outcomes]}


def evaluate(
    desk: Desk, questions: Sequence[Question], *, top: int = 5, progress: Progress | None = None, **options: Any
) -> Evaluation:
    """Ask each question, with these options of `search`. An answer counts as found among the first `top` hits."""
    ids = _readable_ids(desk, options.get("roles"))
    expected = {answer.document for question in questions for answer in question.answers if answer.document}
    documents = {name: _called(name, ids) for name in expected}
    outcomes = []
    for done, question in enumerate(questions):
        if progress:
            progress("questions", done, len(questions))
        began = time.perf_counter()
        results = search(desk, question.text, limit=max(top, _DEPTH), **options)
        seconds = time.perf_counter() - began
        gains = _gains(question.answers, results.hits, documents)
        rank = next((place for place, gain in enumerate(gains, 1) if gain), None)
        ideal = _discounted(sorted((answer.grade for answer in question.answers), reverse=True))
        outcomes.append(Outcome(question, results, rank, _discounted(gains) / ideal if ideal else 0.0, seconds))
    notes = [*{note.code: note for each in outcomes for note in each.results.notes}.values()]
    if absent := sorted(name for name, found in documents.items() if not found):
        notes.append(_ABSENT(documents=absent))
    return Evaluation(outcomes, top, notes)


def _readable_ids(desk: Desk, roles: Names | None) -> set[str]:
    held = desk.roles(roles)
    histories = (history for catalogue in desk.catalogues() for history in catalogue.histories.values())
    return {history.id for history in histories if may_read(held, history.card.readers)}


def _called(name: str, ids: Collection[str]) -> set[str]:
    if name in ids:
        return {name}
    start = tokens(name)
    return {id for id in ids if start and tokens(id)[: len(start)] == start}


def _gains(answers: Sequence[Answer], hits: Sequence[Hit | FactHit], documents: dict[str, set[str]]) -> list[int]:
    """Each hit's grade. An answer counts once, however many hits hold it."""
    gains, left = [], sorted(answers, key=lambda answer: -answer.grade)
    for hit in hits:
        right = next((answer for answer in left if _is_right(answer, hit, documents)), None)
        gains.append(right.grade if right else 0)
        left = [answer for answer in left if answer != right]
    return gains


def _is_right(answer: Answer, hit: Hit | FactHit, documents: dict[str, set[str]]) -> bool:
    citation = hit.citation
    return (
        (not answer.document or citation.source in documents[answer.document])
        and (not answer.item or _spelled(answer.item) in map(_spelled, (citation.clause or "", citation.locator)))
        and (not answer.quote or _spelled(answer.quote) in _spelled(citation.quote))
    )


def _spelled(text: str) -> str:
    """Without case, accents, spacing or punctuation, and so that only whole words match."""
    return f" {' '.join(tokens(text))} "


def _discounted(gains: Sequence[int]) -> float:
    return sum(gain / math.log2(place + 1) for place, gain in enumerate(gains[:_DEPTH], 1))


def _mean(values: Iterable[float]) -> float | None:
    values = list(values)
    return round(fmean(values), 4) if values else None
