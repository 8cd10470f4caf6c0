"""A flow to evaluate, with a search, a question, an approval and an effect."""

import json
from dataclasses import replace
from typing import Literal

from lastro import CannotTell, Citation, Effect, Flow, Money, Retry, Step, Value, role
from lastro.capabilities import capability
from lastro.reviews import Approval, Ask, Choice

PAID = []


class Claim(Value):
    item: str
    amount: Money


class Limit(Value):
    amount: Money
    citation: Citation


class Verdict(Value):
    due: Money
    label: Literal["whole", "part"]


class Receipt(Value):
    number: str


@capability("bank.pay", version="1", effect=True)
def pay(amount: str) -> str:
    PAID.append(amount)
    return "real"


@role(reads=["policy"], never="conclude", retry=Retry(attempts=1))
def researcher(claim: Claim, step: Step) -> Limit | CannotTell:
    for edition in step.documents():
        source = step.open(edition)
        for passage in source.passages():
            if claim.item in (citation := source.cite(passage)).quote:
                return Limit(amount=citation.quote.split()[-1], citation=citation)
    return CannotTell("The policy does not say.")


@role(never="look for evidence")
def analyst(claim: Claim, limit: Limit) -> Verdict | Ask:
    whole, part = Verdict(due=claim.amount, label="whole"), Verdict(due=limit.amount, label="part")
    if claim.amount > 10 * limit.amount:
        return Ask("Pay it all?", approve=Choice("All.", whole), choices={"limit": Choice("The limit.", part)})
    return whole if claim.amount <= limit.amount else part


@role(calls=[pay], effect=Effect(gated=False), approval=Approval(question=lambda verdict: "Pay?"), never="decide")
def payer(verdict: Verdict, step: Step) -> Receipt:
    return Receipt(number=step.call(pay, str(verdict.due)))


judging = Flow("judging", roles=[researcher, analyst], goal=Verdict)
paying = Flow("paying", roles=[researcher, analyst, payer], goal=Receipt)


def with_bug(flow, name, spoil):
    """The flow, with `spoil` applied to whatever one role returns."""
    sound = flow.roles[name]
    buggy = replace(sound, body=replace(sound.body, function=lambda **inputs: spoil(sound(**inputs))))
    roles = [buggy if each is sound else each for each in flow.order]
    goal = flow.goal[0].annotation if len(flow.goal) == 1 else flow.goal[0].annotation | flow.goal[1].annotation
    return Flow(flow.name, roles=roles, goal=goal, budget=flow.budget)


stingy = with_bug(
    judging, "researcher", lambda got: got.model_copy(update={"amount": 70}) if type(got) is Limit else got
)


def write_policy(folder, limit="80.00"):
    (folder / "documents" / "policy").mkdir(parents=True)
    (folder / "documents" / "policy" / "travel.md").write_text(f"1. A taxi is refunded up to {limit}\n")


def write_case(folder, expected, item="taxi", amount="95.00"):
    folder.mkdir(parents=True)
    (folder / "input.json").write_text(json.dumps({"item": item, "amount": amount}))
    (folder / "expected.yaml").write_text(expected)
