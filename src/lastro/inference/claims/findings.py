"""What a check gives, and what passes between it and a language model."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from pydantic import Field

from lastro.core.evidence import Citation
from lastro.core.values import Value
from lastro.core.wording import Language, Reason
from lastro.inference.claims.evidence import Shown

Verdict = Literal["supported", "contradicted", "unsupported", "undecided"]
Author = Literal["code", "entailment", "model"]


class Finding(Value):
    text: str
    verdict: Verdict
    reason: Reason
    citations: tuple[Citation, ...] = ()
    by: Author = "code"
    corrects: bool = False
    """The first citation says what is the case, so it can take the claim's place."""
    corrected_cell: tuple[str, str] | None = None
    """For a table's row, the header of the cell that is wrong, and what the source has there."""

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "text": self.text,
            "verdict": self.verdict,
            "reason": self.reason.say(language),
            "citations": [citation.to_json() for citation in self.citations],
            "by": self.by,
        }


class Inquiry(Value):
    claim: str
    passages: tuple[Shown, ...]


class Opinion(Value):
    quote: str = Field(description="The words of one passage that decide it, copied exactly. Empty if none do.")
    reason: str = Field(description="One sentence, in the language of the claim.")
    verdict: Verdict


Judge = Callable[[Sequence[Inquiry]], Sequence[Opinion | Reason]]
"""Gives an opinion on each inquiry, or why there is none."""
