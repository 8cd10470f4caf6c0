"""People's decisions on ambiguous cases, kept as facts so that a later case in the same scope need not ask."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from hashlib import sha256
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from lastro.inbox.reviews import Decision, Review
from lastro.knowledge.facts.fields import LONGEST_NAME
from lastro.knowledge.facts.rulebook import PRECEDENTS

if TYPE_CHECKING:
    from lastro.knowledge.facts.records import Record
    from lastro.knowledge.service import Knowledge

PREDICATE = "choice"

_LASTS = timedelta(days=365)


def subject_of(scope: str) -> str:
    subject = f"precedent:{quote(scope.lstrip('/'), safe='/:')}"
    return subject if len(subject) <= LONGEST_NAME else f"{subject[:150]}~{sha256(scope.encode()).hexdigest()[:32]}"


def record(knowledge: "Knowledge", review: Review) -> None:
    """Doing it twice changes nothing. A person's own answer fits one case, so it sets no precedent."""
    decision, scope = review.decision, review.question.scope
    if not (decision and scope and decision.sets_precedent) or decision.answer or decision.choice == "send_back":
        return
    establish(knowledge, [scope], decision, review.case)


def establish(knowledge: "Knowledge", scopes: Iterable[str], decision: Decision, case: str | None) -> None:
    said = {
        "type": "DECISION",
        "predicate": PREDICATE,
        "object": decision.choice,
        "validFrom": decision.at.isoformat(),
        "validUntil": (decision.at + _LASTS).isoformat(),
        "owner": decision.by,
        "reason": decision.reason,
        "provenance": {"sourceId": PRECEDENTS, "sourceReference": f"{case}/{decision.review}"},
    }
    records = [said | {"subjectId": subject_of(scope)} for scope in scopes]
    knowledge.trusted.facts.add(records, observed_at=decision.at)


def case_of(precedent: "Record") -> str:
    """The case in which it was decided."""
    return str(precedent.details.get("provenance", {}).get("sourceReference", "")).partition("/")[0]


def scopes_under(knowledge: "Knowledge", prefix: str) -> Iterator[str]:
    start = subject_of(prefix)
    subjects = knowledge.facts.subjects("precedent")
    return (unquote(subject.partition(":")[2]) for subject in subjects if subject.startswith(start))


def find(knowledge: "Knowledge", scope: str) -> "Record | None":
    """The one in force, if it can be relied on."""
    answer = knowledge.facts.get(subject_of(scope), PREDICATE)
    for found in answer.evidence if answer.status == "known" else ():
        if found.source.id == PRECEDENTS and knowledge.trust.check([found.cite()]):
            return found
    return None
