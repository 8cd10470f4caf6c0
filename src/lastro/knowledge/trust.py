"""The one gate between evidence and action: authority, freshness, evidence and conflict, as of now."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

from lastro.core.evidence import Citation
from lastro.core.period import Period, When
from lastro.core.wording import Language, Reason
from lastro.knowledge import trust_reasons as say
from lastro.knowledge.documents.card import Authority
from lastro.knowledge.documents.history import History
from lastro.knowledge.facts.answers import Answer, answer
from lastro.knowledge.facts.fields import spoken
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.knowledge.facts.rulebook import RANKS
from lastro.knowledge.shelf import Desk

_AUTHORITY: dict[Authority, float] = {"AUTHORITATIVE": 1.0, "TRUSTED": 0.9, "VERIFIED": 0.75, "UNVERIFIED": 0.25}
_UNKNOWN_AGE = 0.5
_ONE_VOICE = 0.8
_SETTLED = 0.75


class Parts(NamedTuple):
    """Each from 0 to 1. They are weights for comparing evidence, and not probabilities."""

    authority: float = 0.0
    freshness: float = 0.0
    evidence: float = 0.0
    conflict: float = 0.0

    @property
    def score(self) -> float:
        """Their geometric mean, so that no part makes up for the lack of another."""
        return float(round(prod(self) ** (1 / len(self)), 3))


@dataclass(frozen=True)
class Check:
    citation: Citation
    parts: Parts
    problems: tuple[Reason, ...]
    """All that fails it, the gravest first."""

    @property
    def passed(self) -> bool:
        return not self.problems

    @property
    def score(self) -> float:
        return self.parts.score

    @property
    def reason(self) -> Reason:
        return self.problems[0] if self.problems else say.PASSED(what=_named(self.citation))

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "passed": self.passed,
            "code": self.reason.code,
            "reason": self.reason.say(language),
            "problems": [problem.say(language) for problem in self.problems],
            "score": self.score,
            "parts": self.parts._asdict(),
        }


@dataclass(frozen=True)
class Judgement:
    checks: tuple[Check, ...] = ()
    """One for each distinct citation that points into the base."""

    @property
    def passed(self) -> bool:
        """Nothing failed. That is also so when nothing was cited."""
        return not self.failures

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)

    def __bool__(self) -> bool:
        return self.passed


class Trust:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def check(
        self, citations: Iterable[Citation], *, at: When | None = None, known_at: When | None = None
    ) -> Judgement:
        """Judge, by all that is known now and whoever may read it, the citations of facts and of stored documents.

        `at` is the valid time for which they must hold: by default, now. `known_at` asks how facts stood at a recorded
        time, to explain the past; what has since been revoked still fails.
        """
        if not (distinct := dict.fromkeys(citations)):
            return Judgement()
        lens, catalogues = Lens.open(self._desk, at=at, known_at=known_at).unrestricted(), self._desk.catalogues()
        checks = []
        for citation in distinct:
            if KNOWLEDGE_ID.fullmatch(citation.version):
                checks.append(_fact(lens, citation))
                continue
            histories = filter(None, (catalogue.histories.get(citation.source) for catalogue in catalogues))
            if history := next((each for each in histories if citation.version in each.editions), None):
                checks.append(_document(lens, citation, history))
        return Judgement(tuple(checks))


def _fact(lens: Lens, citation: Citation) -> Check:
    what, statements = _named(citation), lens.statements_of(citation.version)
    if not any(_is_cited(statement, citation) for statement in statements):
        return Check(citation, Parts(), (say.MISSING(what=what),))
    record = statements[-1]
    if record.is_advisory:
        return Check(citation, Parts(), (say.NOT_A_FACT(what=what),))
    if record.revocation:
        return Check(citation, Parts(), (say.REVOKED(what=what),))
    latest = lens.of_key(record.key)
    if lens.at not in record.period or all(each.id != record.id for each in latest):
        return Check(citation, Parts(_AUTHORITY[record.authority]), (_out_of_force(what, record.period, lens.at),))
    found = answer(record.key, latest, lens.now)
    parts = Parts(_AUTHORITY[record.authority], _freshness(record), _evidence(record, found), _conflict(record, found))
    return Check(citation, parts, tuple(_problems(what, record, found, parts)))


def _problems(what: str, record: Record, found: Answer, parts: Parts) -> Iterator[Reason]:
    policy = record.policy
    if not parts.conflict:
        yield (say.DISPUTED if found.status == "conflict" else say.OVERRULED)(what=what)
    if RANKS[record.authority] < RANKS[policy.min_authority]:
        yield say.UNVERIFIED(what=what, authority=record.authority, needed=policy.min_authority)
    if record.freshness == "STALE" and record.fresh_for:
        yield say.STALE(what=what, age=spoken(record.age), limit=spoken(record.fresh_for))
    has_own_term = record.certification or (record.type == "DECISION" and record.period.has_end)
    if record.freshness == "UNKNOWN" and policy.unknown_freshness == "hold" and not has_own_term:
        yield say.UNKNOWN_FRESHNESS(what=what)
    if parts.score < policy.min_score:
        yield say.LOW_SCORE(what=what, score=str(parts.score), needed=str(policy.min_score))


def _freshness(record: Record) -> float:
    """From 1 when it is new down to a half at its limit, and then nothing."""
    if record.fresh_for is None:
        return _UNKNOWN_AGE
    return round(1 - record.age / record.fresh_for / 2, 3) if record.freshness == "FRESH" else 0.0


def _evidence(record: Record, found: Answer) -> float:
    voices = sum(each.row.object == record.row.object for each in found.records)
    confidence = 1.0 if record.confidence is None else record.confidence
    return round(confidence * (1.0 if voices > 1 or record.certification else _ONE_VOICE), 3)


def _conflict(record: Record, found: Answer) -> float:
    if found.status != "known" or all(each.row.object != record.row.object for each in found.evidence):
        return 0.0
    return _SETTLED if found.settlement else 1.0


def _document(lens: Lens, citation: Citation, history: History) -> Check:
    """An edition holds until another replaces it, so one with no review interval is not held back for its age."""
    what, edition, authority = _named(citation), history.editions[citation.version], history.card.authority
    if history.is_revoked(edition):
        return Check(citation, Parts(), (say.REVOKED(what=what),))
    if not any(piece.version == citation.version and lens.at in piece.period for piece in history.timeline()):
        return Check(
            citation, Parts(_AUTHORITY[authority]), (_out_of_force(what, edition.period or Period(), lens.at),)
        )
    problems, due = [], history.review_due
    if authority == "UNVERIFIED":
        problems.append(say.UNVERIFIED(what=what, authority=authority, needed="VERIFIED"))
    if due is not None and due <= lens.now:
        problems.append(say.OVERDUE(what=what))
    unchecked = history.unchecked_pages(citation.version)
    if is_unchecked := bool(unchecked) and citation.page in (None, *unchecked):
        problems.append(say.UNCHECKED_SCAN(what=what))
    freshness = _UNKNOWN_AGE if due is None else float(due > lens.now)
    return Check(citation, Parts(_AUTHORITY[authority], freshness, float(not is_unchecked), 1.0), tuple(problems))


def _out_of_force(what: str, period: Period, at: int) -> Reason:
    return (say.SUPERSEDED if at in period else say.NOT_YET if at < period.start else say.EXPIRED)(what=what)


def _is_cited(statement: Record, citation: Citation) -> bool:
    is_there = (statement.source.id, statement.locator) == (citation.source, citation.locator)
    return is_there and citation.is_quoted_in(statement.row.quote)


def _named(citation: Citation) -> str:
    return f"{citation.locator} ({citation.source}, {citation.version})"
