"""Questions for people: each is decided once, and only while it is current."""

import builtins
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from pydantic import JsonValue
from pydantic_core import to_json

from lastro.core.clock import Clock, from_micros, to_micros
from lastro.core.evidence import Citation
from lastro.core.text import fold
from lastro.core.values import AmbiguousNumber, Money, Value, is_ambiguous
from lastro.core.wording import Language, Reason
from lastro.inbox import review_refusals as refusals
from lastro.store import Store, Transaction, outbox
from lastro.store.database import Row
from lastro.store.paging import Key, beyond
from lastro.store.payloads import Payloads

DECIDED = "review.decided"

ReviewStatus = Literal["open", "decided", "outdated"]

_MOST_CENTAVOS = 2**63 - 1


class Option(Value):
    name: str
    causes: Reason
    """What choosing it will cause."""
    takes_answer: bool = False


class Question(Value):
    text: Reason
    options: tuple[Option, ...]
    evidence: tuple[Citation, ...] = ()
    proposal: JsonValue = None
    """What is being approved, as it would be handed on."""
    answer_schema: dict[str, JsonValue] | None = None
    problems: tuple[Reason, ...] = ()
    """Why the previous answer was not accepted."""
    not_by: tuple[str, ...] = ()
    """Whoever opened the case or changed its inputs, where the decision must be someone else's."""
    scope: str | None = None
    """The cases for which the decision becomes a precedent."""
    amount: Money | None = None
    """The money at stake."""
    about: tuple[str, ...] = ()
    """The flow's own keys for what the decision covers."""


class Decision(Value):
    """What a person chose, and why."""

    review: str
    choice: str
    by: str
    reason: str
    at: datetime
    answer: str | None = None
    """Their own answer as JSON text, for a choice that takes one."""
    sets_precedent: bool = True
    """Where the question has a scope."""
    about: tuple[str, ...] = ()
    """As in its question."""


@dataclass(frozen=True)
class Review:
    id: str
    case: str | None
    version: int
    """Counts the times that this matter was asked. Each time has its own id."""
    to: str
    status: ReviewStatus
    overdue: bool
    opened_at: datetime
    question: Question
    decision: Decision | None

    @property
    def key(self) -> Key:
        return Key(to_micros(self.opened_at), self.id, rank=_rank(self.question.amount))

    @property
    def choices(self) -> list[str]:
        return [option.name for option in self.question.options]

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        question, decision = self.question, self.decision
        return {
            "id": self.id,
            "case": self.case,
            "version": self.version,
            "status": self.status,
            "to": self.to,
            "overdue": self.overdue,
            "opened_at": self.opened_at.isoformat(),
            "question": question.text.say(language),
            "amount": None if question.amount is None else str(question.amount),
            "choices": self.choices,
            "consequences": {option.name: option.causes.say(language) for option in question.options},
            "evidence": [citation.to_json() for citation in question.evidence],
            "proposal": question.proposal,
            "answer_schema": question.answer_schema,
            "problems": [problem.say(language) for problem in question.problems],
            "scope": question.scope,
            "not_by": list(question.not_by),
            "decision": decision
            and decision.model_dump(mode="json", exclude={"about"})
            | {"answer": decision.answer and json.loads(decision.answer)},
        }


class Reviews:
    """One tenant's reviews."""

    def __init__(
        self,
        store: Store,
        clock: Clock,
        *,
        vet: Callable[[Review, str], Sequence[Reason]],
        catch_up: Callable[[], None],
        guard: Callable[[str, Sequence[str] | str | None], None] = lambda review, roles: None,
    ) -> None:
        """`vet` says what is wrong with an answer, `catch_up` does what is pending in the layers above, and `guard`
        raises if some roles may not decide a review."""
        self._guard = guard
        self._store = store
        self._clock = clock
        self._vet = vet
        self._catch_up = catch_up

    def get(self, review: str) -> Review:
        for found in self._select("id = :id", id=review):
            return found
        raise refusals.UNKNOWN(review=review)

    def list(
        self,
        *,
        to: str | None = None,
        after: Key | None = None,
        limit: int = 1000,
        withhold: Callable[[str, frozenset[str]], object] | None = None,
    ) -> builtins.list[Review]:
        """Those that wait, the most money first and then the oldest. `after` is the `key` that ended the last page.

        `withhold` is given the flow and the roles of a case, and says whether to pass over its reviews.
        """
        self._catch_up()
        where, (page, start) = "status = 'open'" + (" AND recipient = :to" if to else ""), beyond(after, ranked=True)
        audiences = list(self._audiences()) if withhold else []
        shown = [each for each in audiences if not (withhold and withhold(*_flow_and_roles(each)))]
        if shown == audiences:
            return self._select(where + page, to=to, limit=limit, **start)
        where += " AND audience = :audience" + page
        rows = (row for each in shown for row in self._rows(where, audience=each, to=to, limit=limit, **start))
        return self._reviews(sorted(rows)[:limit])

    def of_case(self, case: str) -> builtins.list[Review]:
        """Those of one case that wait for a decision."""
        return self._select("case_id = :case AND status = 'open' ORDER BY rank, opened_at, id", case=case)

    def decide(
        self,
        review: str,
        choice: str,
        *,
        by: str,
        reason: str,
        answer: object = None,
        precedent: bool = True,
        roles: Sequence[str] | str | None = None,
    ) -> Review:
        """Record a decision; a worker or `resume` then goes on. Of two at once, one wins and the other is told who did.

        `answer` is a value of the type asked for, or its fields as a dict. Without `precedent`, a question that has a
        scope is settled for this case alone. `roles`, by default the principal's, must read every fact under review.
        """
        text = None if answer is None else to_json(_as_meant(answer)).decode()
        found = self.get(review)
        decision = Decision(
            review=review,
            choice=choice,
            by=by.strip(),
            reason=reason.strip(),
            at=self._clock.now(),
            answer=text,
            sets_precedent=precedent,
            about=found.question.about,
        )
        self._require_open(found)
        _check(found, decision)
        if found.case is None:
            self._guard(review, roles)
        if text and (problems := self._vet(found, text)):
            raise refusals.ANSWER_INVALID(review=review, problems=list(problems))
        payloads = Payloads(self._store)
        ref = payloads.stage(decision.model_dump_json().encode())
        with self._store.transaction() as transaction:
            won = transaction.query(
                "UPDATE reviews SET status = 'decided', decision = :ref"
                " WHERE tenant = :tenant AND id = :id AND status = 'open' RETURNING id",
                id=review,
                ref=ref,
            )
            if won:
                payloads.save(transaction)
                outbox.publish(transaction, DECIDED, review=review)
        found = self.get(review)
        if not won:
            self._require_open(found)
        self._catch_up()
        return found

    def _require_open(self, review: Review) -> None:
        if review.decision:
            raise refusals.ALREADY_DECIDED(review=review.id, by=review.decision.by, choice=review.decision.choice)
        if review.status == "outdated":
            for newer in self._select(  # the concatenation keeps the planner on the topic, and off the whole queue
                "status || '' = 'open' AND topic = (SELECT topic FROM reviews WHERE tenant = :tenant AND id = :id)",
                id=review.id,
            ):
                raise refusals.REPLACED(review=review.id, version=review.version, current=newer.version, newer=newer.id)
            raise refusals.WITHDRAWN(review=review.id)

    def _audiences(self) -> Iterator[str]:
        """Those of the open reviews, with one seek for each, where DISTINCT would read every review."""
        first = "SELECT MIN(audience) FROM reviews WHERE tenant = :tenant AND status = 'open'"
        [(audience,)] = self._store.query(first)
        while audience is not None:
            yield audience
            [(audience,)] = self._store.query(f"{first} AND audience > :last", last=audience)

    def _select(self, where: str, **parameters: object) -> builtins.list[Review]:
        return self._reviews(self._rows(where, **parameters))

    def _rows(self, where: str, **parameters: object) -> builtins.list[Row]:
        """They sort as the queue does."""
        return self._store.query(
            "SELECT rank, opened_at, id, case_id, version, recipient, status, overdue, question, decision"
            f" FROM reviews WHERE tenant = :tenant AND {where}",
            **parameters,
        )

    def _reviews(self, rows: Sequence[Row]) -> builtins.list[Review]:
        payloads = Payloads(self._store)
        payloads.fetch(ref for row in rows for ref in row[-2:])
        return [
            Review(
                review,
                case,
                version,
                to,
                status,
                bool(overdue),
                from_micros(opened_at),
                Question.model_validate_json(payloads[question]),
                Decision.model_validate_json(payloads[decision]) if decision else None,
            )
            for _, opened_at, review, case, version, to, status, overdue, question, decision in rows
        ]


def open_review(
    transaction: Transaction,
    *,
    review: str,
    case: str | None,
    topic: str,
    to: str,
    question: str,
    at: int,
    amount: Decimal | None = None,
    flow: str = "",
    roles: Iterable[str] = (),
) -> None:
    """Ask the stored `question`, as the next version of whatever was asked on this topic.

    `flow` and `roles` are its case's.
    """
    transaction.query(
        "INSERT INTO reviews SELECT :tenant, :id, :case, :topic, COALESCE(MAX(version), 0) + 1, :to, 'open', 0, :at,"
        " :question, NULL, :rank, :audience FROM reviews WHERE tenant = :tenant AND topic = :topic",
        id=review,
        case=case,
        topic=topic,
        to=to,
        question=question,
        at=at,
        rank=_rank(amount),
        audience=f"{','.join(sorted(roles))}|{flow}",
    )


def withdraw_review(transaction: Transaction, review: str) -> None:
    transaction.query(
        "UPDATE reviews SET status = 'outdated' WHERE tenant = :tenant AND id = :id AND status = 'open'", id=review
    )


def escalate_reviews(transaction: Transaction, case: str, to: str) -> None:
    transaction.query(
        "UPDATE reviews SET overdue = 1, recipient = :to"
        " WHERE tenant = :tenant AND case_id = :case AND status = 'open'",
        case=case,
        to=to,
    )


def _flow_and_roles(audience: str) -> tuple[str, frozenset[str]]:
    roles, _, flow = audience.partition("|")
    return flow, frozenset(roles.split(",")) - {""}


def _rank(amount: Decimal | None) -> int:
    return -min(int(abs(amount) * 100), _MOST_CENTAVOS) if amount else 0


def _check(review: Review, decision: Decision) -> None:
    option = next((option for option in review.question.options if option.name == decision.choice), None)
    if option is None:
        raise refusals.UNKNOWN_CHOICE(review=review.id, choice=decision.choice, choices=review.choices)
    if not (decision.by and decision.reason):
        raise refusals.UNSIGNED(review=review.id)
    if fold(decision.by) in map(fold, review.question.not_by):
        raise refusals.OWN_REQUEST(review=review.id, by=decision.by)
    if option.takes_answer != (decision.answer is not None):
        refusal = refusals.ANSWER_NEEDED if option.takes_answer else refusals.ANSWER_UNEXPECTED
        raise refusal(review=review.id, choice=decision.choice)


def _as_meant(answer: Any) -> Any:
    """So that in JSON only what a person typed reads "1.200": a `Decimal` loses the last zero."""
    if isinstance(answer, AmbiguousNumber):
        return str(answer)
    if isinstance(answer, Decimal):
        return Decimal(str(answer).removesuffix("0")) if is_ambiguous(answer) else answer
    if is_dataclass(answer) and not hasattr(answer, "__pydantic_serializer__"):
        answer = {each.name: getattr(answer, each.name) for each in fields(answer)}
    if isinstance(answer, dict):
        return {key: _as_meant(each) for key, each in answer.items()}
    return [_as_meant(each) for each in answer] if isinstance(answer, list | tuple) else answer
