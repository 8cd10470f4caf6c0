"""Checking a text against its sources, in any role or acceptance criterion."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lastro.cases.outcomes import CannotTell
from lastro.cases.step import Step
from lastro.core.wording import Reason
from lastro.inference.claims.checker import Checker
from lastro.inference.claims.drafts import claims_in
from lastro.inference.claims.evidence import Excerpt
from lastro.inference.claims.findings import Finding, Inquiry, Judge, Opinion, Verdict
from lastro.inference.entailment import LocalEntailer, entailer_in_environment
from lastro.patterns import model_role

if TYPE_CHECKING:
    from lastro.knowledge.search.results import Results

__all__ = [
    "Checker", "Excerpt", "Finding", "LocalEntailer", "Opinion", "Verdict", "claims_in", "entailer_in_environment",
    "excerpts_of", "judge", "judge_of",
]  # fmt: skip


@model_role(never="use anything but the passages", optional=True)
def judge(inquiry: Inquiry) -> Opinion | CannotTell:  # type: ignore[empty-body]
    """Say whether the `text` of the passages backs the claim. Answer with one verdict:

    - supported: one passage states all that the claim states, or leaves no other possibility.
    - contradicted: a passage states something that cannot be true together with the claim.
    - unsupported: the passages do not say, or say only part of it.
    - undecided: they can be read either way.

    What is plausible is not supported. What is planned, requested, discussed or authorised has not been done.
    Mind who did what to whom. For supported and contradicted, quote the words that decide it.
    """


def excerpts_of(results: "Results") -> list[Excerpt]:
    """The passages that a search found, with the headings that they stand under. Facts are left to `step.facts`."""
    from lastro.knowledge.search.results import Hit  # brings NumPy, which a flow that never searches can do without

    hits = (hit for hit in results.hits if isinstance(hit, Hit))
    return [
        Excerpt(hit.citation, headings=hit.headings, row=hit.citation.quote if hit.citation.row else None, ocr=hit.ocr)
        for hit in hits
    ]


def judge_of(step: Step) -> Judge | None:
    """The case's language model, if it has one, for a role with `delegates=[judge]`. Each claim is a step."""

    def ask(inquiries: Sequence[Inquiry]) -> list[Opinion | Reason]:
        assignments = [step.delegate(judge, inquiry) for inquiry in inquiries]
        answers = [assignment.result() for assignment in assignments]
        return [Reason.of(each.reason) if isinstance(each, CannotTell) else each for each in answers]

    return ask if step.model else None
