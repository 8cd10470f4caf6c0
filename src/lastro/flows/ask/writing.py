"""With a language model: an answer written from passages, of which only the sentences that they back are kept."""

from lastro import Budget, Citation, Flow, Reason, Step, Value, role
from lastro.checking import Checker, judge, judge_of
from lastro.patterns import model_role


class Brief(Value):
    question: str
    passages: tuple[Citation, ...]


class Sentence(Value):
    text: str
    citation: Citation


class Draft(Value):
    sentences: tuple[Sentence, ...]


class Checked(Value):
    kept: tuple[Sentence, ...]
    dropped: tuple[Reason, ...]
    """Why, for each sentence that was left out."""


@model_role(never="answer from memory, or say whether a permit may be released", optional=True)
def writer(brief: Brief) -> Draft:
    """Answer the question from the passages, in its own language and in at most five short sentences.

    Each sentence says one thing, and cites the passage that states it. Keep its figures and its conditions.
    If the passages do not answer the question, write no sentences.
    """
    return Draft(sentences=())


@role(delegates=[judge], never="mend a sentence")
def checker(brief: Brief, draft: Draft, step: Step) -> Checked:
    """Against the whole passage, since a quote can be cut short of its "except"."""
    whole = {(each.source, each.locator): each for each in brief.passages}
    cited = [whole[each.citation.source, each.citation.locator] for each in draft.sentences]
    claims = [(each.text, [passage]) for each, passage in zip(draft.sentences, cited, strict=True)]
    judged = list(zip(draft.sentences, Checker(judge=judge_of(step)).check_each(claims), strict=True))
    return Checked(
        kept=tuple(sentence for sentence, finding in judged if finding.verdict == "supported"),
        dropped=tuple(finding.reason for _, finding in judged if finding.verdict != "supported"),
    )


written_answer = Flow(
    "ask", roles=[writer, checker], goal=Checked, budget=Budget(calls=60), purpose="Answer a question from passages."
)
