"""A flow whose every turn is dictated by its input, so that the true figures of a set of cases are known."""

from dataclasses import replace

from lastro import CannotTell, Citation, File, Flow, SendBack, Step, Value, role
from lastro.readers import Column
from lastro.reviews import Ask, Choice, Disagreement, Side

PRICES = File.of("prices.csv", b"code;price\nA1;90,00\n")


class Request(Value):
    number: int
    path: str = "straight"
    prices: File = PRICES


class Price(Value):
    citation: Citation
    attempt: int


class Refund(Value):
    citation: Citation


@role(reads=["prices"], never="conclude")
def finder(request: Request, step: Step) -> Price | CannotTell:
    if request.path == "no_price":
        return CannotTell("There is no price.")
    [row] = step.open(request.prices).table([Column("code", required=True)])
    is_wrong = request.path == "misquote" and step.attempt == 1
    return Price(citation=replace(row.cite(), quote="A1;1,00") if is_wrong else row.cite(), attempt=step.attempt)


@role(never="look for evidence")
def judge(request: Request, price: Price) -> Refund | SendBack | Ask | Disagreement:
    refund = Refund(citation=price.citation)
    if request.path == "send_back" and price.attempt == 1:
        return SendBack(Price, ["Look again."])
    if request.path == "ask":
        return Ask("Refund it?", approve=Choice("It is paid.", refund))
    if request.path in ("rule", "goals"):
        sides = [Side("pay", "Pay it.", refund, goal="cost"), Side("hold", "Hold it.", refund, goal="compliance")]
        question = f"Does clause 7 cover request {request.number}?"
        return Disagreement(question, sides, origin=request.path, scope="clause-7")
    return refund


@finder.accept
def cites_the_table(price: Price):
    if price.citation.source != PRICES.name:
        yield "It cites another file."


@judge.accept
def cites_the_price(refund: Refund, price: Price):
    if refund.citation != price.citation:
        yield "It cites another price."


refunds = Flow("refunds", roles=[finder, judge], goal=Refund)


def run(lastro, *paths, flow=refunds):
    start = len(lastro.cases.list(limit=1000))
    return [lastro.run(flow, Request(number=number, path=path)) for number, path in enumerate(paths, start)]


def decide(lastro, case, choice):
    lastro.reviews.decide(case.reviews[0].id, choice, by="bia", reason="Checked.")
    return lastro.cases.resume(case.id)
