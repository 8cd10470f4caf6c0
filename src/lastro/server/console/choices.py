"""What a question's choices are called. Beside a proposed glosa, "Approve" could mean either paying or refusing."""

from collections.abc import Sequence
from typing import Any

from lastro.core.wording import Reason
from lastro.inbox.reviews import Review
from lastro.server.console.vocabulary import knows, word

_RELEASE = "permit.sign"
_OF_A_RELEASE = {
    "approve": (
        Reason.in_both(en="Release", pt="Liberar"),
        Reason.in_both(
            en="You sign the release, and work may start.", pt="Você assina a liberação, e o trabalho pode começar."
        ),
    ),
    "reject": (
        Reason.in_both(en="Do not release", pt="Não liberar"),
        Reason.in_both(
            en="Work may not start. It can be asked for again.",
            pt="O trabalho não pode começar. Pode-se pedir de novo.",
        ),
    ),
}


def name_of(choice: str, reviews: Sequence[Review | None]) -> Reason:
    """For several reviews, the name that it has in all of them, or else its general one."""
    first, *others = (_name_in(review, choice) if review else word("choice", choice) for review in reviews)
    return first if all(each == first for each in others) else word("choice", choice)


def causes_of(choice: str, review: Review) -> Reason:
    if review.question.text.code == _RELEASE and choice in _OF_A_RELEASE:
        return _OF_A_RELEASE[choice][1]
    return next(each.causes for each in review.question.options if each.name == choice)


def _name_in(review: Review, choice: str) -> Reason:
    if not (review.case or knows("choice", choice)):  # a side of a conflict, called as its source is
        return Reason.of(choice)
    if not choice.islower():  # a number or a name from the case, such as NF-1006, which tidying would change
        return Reason.of(choice)
    if review.question.text.code == _RELEASE and choice in _OF_A_RELEASE:
        return _OF_A_RELEASE[choice][0]
    if review.question.text.code.startswith("audit.deciding.") and choice in ("approve", "reject"):
        refuses = _refuses(causes_of(choice, review).values)
        return word("ruling", "pay" if not refuses else "confirm" if choice == "approve" else "refuse")
    return word("choice", choice)


def _refuses(said: dict[str, Any]) -> bool:
    """A warning wraps the sentence of the outcome."""
    return _refuses(said["outcome"]["values"]) if "outcome" in said else "refused" in said
