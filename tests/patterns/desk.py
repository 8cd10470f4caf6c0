"""A small flow that answers a question from a policy."""

from lastro import CannotTell, Citation, File, Flow, Value
from lastro.patterns import model_role


class Question(Value):
    text: str
    policy: File | None = None
    evidence: tuple[Citation, ...] = ()


class Answer(Value):
    text: str
    citations: tuple[Citation, ...] = ()


QUESTION = Question(text="Are taxis refunded?", policy=File.of("policy.txt", b"1. Taxis are refunded up to 80.00."))
YES = Answer(text="Yes.")


def flow_with(budget=None, **options):
    @model_role(reads=["policy"], never="answer from memory", **options)
    def clerk(question: Question) -> Answer | CannotTell:
        """Answer the question from the policy."""

    return Flow("desk", roles=[clerk], goal=Answer, **({"budget": budget} if budget else {}))


def quoting(quote, source="policy.txt", locator="clause 1"):
    return {"text": "Yes.", "citations": [{"source": source, "locator": locator, "quote": quote}]}


def codes(case):
    return [point.reason.code for point in case.open_points]


def requests_in(lastro, case):
    return [usage for entry in lastro.cases.timeline(case.id) for usage in entry.get("models", ())]


desk = flow_with()
