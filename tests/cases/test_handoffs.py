from dataclasses import replace
from typing import Annotated

import pytest
from pydantic import AfterValidator, BaseModel

from lastro import CannotTell, Citation, File, Flow, Rounds, SendBack, Step, Value, role
from lastro.readers import Column
from lastro.testing import scripted
from tests.cases.shop import Checked, Order, Quote, checker, decide, kinds, quoter, texts

PRICES = File.of("prices.csv", b"code;price\nA;10,00\nB;20,00\n")
COLUMNS = [Column("code", required=True), Column("price", "number")]


class Request(Value):
    prices: File = PRICES
    secret: File | None = None


def finder(tamper=lambda citation: citation):
    @role(reads=["prices"], never="conclude")
    def find(request: Request, step: Step) -> Quote:
        row = step.open(request.prices).table(COLUMNS).rows[1]
        return Quote(amount=row["price"], citations=[tamper(row.cite())])

    return find


def test_a_handoff_is_the_message_with_its_wire_names(lastro):
    @role(reads=["prices"], never="conclude")
    def find(request: Request, step: Step) -> Quote:
        step.confidence = 0.8
        step.leave_open("no protocol", to="nurse")
        return finder()(request, step)

    case = lastro.run(Flow("shop", roles=[find, checker], goal=Checked), Request())

    [message] = next(each for each in lastro.cases.timeline(case.id) if each.get("role") == "checker")["messages"]
    assert message.pop("carga")["amount"] == "20.00"
    assert message == {
        "emissor": "find",
        "destinatario": "checker",
        "tarefa": "checker(Quote)",
        "caso_id": case.id,
        "evidencia": [{"fonte": "prices.csv", "local": "row 3"}],
        "confianca": 0.8,
        "pendencias": ["no protocol"],
        "rastro": {"etapa": 1, "tentativa": 1},
    }
    assert (case.status, case.result.amount, case.open_points[0].to) == ("partial", 20, "nurse")


def test_an_invalid_message_goes_back_to_its_sender_and_never_runs(lastro):
    def positive(quote):
        if quote.amount <= 0:
            raise ValueError("must be positive")
        return quote

    @role(never="x")
    def strict(quote: Annotated[Quote, AfterValidator(positive)]) -> Checked: ...

    @role(never="x")
    def sender(order: Order, step: Step) -> Quote: ...

    sender = scripted(sender, Quote(amount=-1), Quote(amount=5))
    strict = scripted(strict, Checked(amount=5))
    case = lastro.run(Flow("shop", roles=[sender, strict], goal=Checked), Order())

    assert case.status == "completed"
    assert [call["quote"].amount for call in strict.calls] == [5]
    assert "must be positive" in str(sender.calls[1]["step"].feedback[0])


def test_an_invalid_envelope_goes_back_too(lastro):
    @role(never="x")
    def boaster(order: Order, step: Step) -> Quote:
        step.confidence = 0.5 if step.feedback else 7
        return Quote(amount=1)

    case = lastro.run(Flow("shop", roles=[boaster, checker], goal=Checked), Order())
    assert (case.status, kinds(lastro, case).count("returned")) == ("completed", 1)


@pytest.mark.parametrize("bad", [Checked(amount=1), None, Quote.model_construct(amount="many")])
def test_a_delivery_that_is_not_its_declared_type_is_refused(lastro, bad):
    case = lastro.run(Flow("shop", roles=[scripted(quoter, bad, Quote(amount=2))], goal=Quote), Order())
    assert (case.result.amount, kinds(lastro, case).count("refused")) == (2, 1)


def test_criteria_return_the_work_with_what_is_missing(lastro):
    @role(never="x")
    def pricer(order: Order, step: Step) -> Quote:
        return Quote(amount=order.amount if step.feedback else 1)

    @pricer.accept
    def matches_the_order(quote: Quote, order: Order):
        if quote.amount != order.amount:
            yield "the amount is not the order's"

    case = lastro.run(Flow("shop", roles=[pricer], goal=Quote), Order())
    refusal = next(each for each in lastro.cases.timeline(case.id) if each["kind"] == "refused")
    assert (case.result.amount, refusal["details"]) == (100, ["the amount is not the order's"])


@pytest.mark.parametrize(("points", "calls"), [([9, 8, 7, 6, 5], 4), ([2, 2, 2, 2, 2], 3), ([3, 4, 3, 2, 1], 3)])
def test_returns_are_bounded_and_stop_sooner_without_progress(lastro, points, calls):
    pricer = role(never="x", rounds=Rounds(limit=3, to="lead"))(quoter.body.function)

    @pricer.accept
    def never_content(quote: Quote):
        yield from ["wrong"] * int(quote.amount)

    pricer = scripted(pricer, *(Quote(amount=count) for count in points))
    case = lastro.run(Flow("shop", roles=[pricer, checker], goal=Checked), Order())
    assert (case.status, len(pricer.calls), case.result, case.open_points[0].to) == ("partial", calls, None, "lead")


def test_a_criterion_that_returns_false_does_not_pass_the_work(lastro):
    pricer = role(never="x")(quoter.body.function)
    pricer.accept(lambda: False)
    case = lastro.run(Flow("shop", roles=[pricer], goal=Quote), Order())
    assert case.result is None
    assert "yields what is missing" in texts(case)[0]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"quote": "B;2,00"}, "The quote is not in prices.csv, row 3"),
        ({"quote": " "}, "The quote is not in"),
        ({"locator": "row 2", "row": 2}, "The quote is not in prices.csv, row 2"),
        ({"row": 2}, "not of anything that this step was shown"),
        ({"source": "other.csv"}, "not of anything that this step was shown"),
        ({"version": "0"}, "not of anything that this step was shown"),
    ],
)
def test_a_citation_must_resolve_with_its_quote(lastro, change, fault):
    case = lastro.run(Flow("shop", roles=[finder(lambda each: replace(each, **change))], goal=Quote), Request())
    assert case.result is None
    assert fault in texts(case)[0]


def test_citations_are_checked_wherever_they_are_in_a_delivery(lastro):
    class Nested(Value):
        first: Citation
        others: dict[str, list[Citation]]
        quote: Quote | None

    @role(never="x", rounds=Rounds(limit=0))
    def inventor(order: Order) -> Nested:
        a, b, c = (Citation(name, "1", "page 1", "words") for name in "abc")
        return Nested(first=a, others={"x": [b]}, quote=Quote(amount=1, citations=[c]))

    assert texts(lastro.run(Flow("shop", roles=[inventor], goal=Nested), Order()))[0].count("not of anything") == 3


def test_a_role_may_cite_its_inputs_and_not_the_files_behind_them(lastro):
    def analyst(tamper):
        @role(never="look for evidence")
        def analyse(quote: Quote) -> Annotated[Quote, "final"]:
            return Quote(amount=1, citations=[tamper(quote.citations[0])])

        return Flow(f"shop-{id(tamper)}", roles=[finder(), analyse], goal=Annotated[Quote, "final"])

    def shorter(citation):
        return citation.quoting("20,00")

    def unseen(citation):
        return Citation(citation.source, citation.version, "row 2", "A;10,00", row=2)

    assert lastro.run(analyst(shorter), Request()).status == "completed"
    assert "not of anything that this step was shown" in texts(lastro.run(analyst(unseen), Request()))[0]


def test_a_role_opens_only_the_kinds_of_file_that_it_declared(lastro):
    @role(reads=["prices"], never="x")
    def snoop(request: Request, step: Step) -> Quote:
        return step.open(request.secret)

    case = lastro.run(Flow("shop", roles=[snoop], goal=Quote), Request(secret=File.of("chart.txt", b"private")))
    assert "may not read chart.txt" in texts(case)[0]


def test_one_role_cannot_change_what_another_receives(lastro):
    class Basket(BaseModel):
        things: list[str]

    @role(never="x")
    def vandal(basket: Basket) -> Quote:
        basket.things.clear()
        return Quote(amount=0)

    @role(never="x")
    def counter(basket: Basket, quote: Quote) -> Checked:
        return Checked(amount=len(basket.things))

    assert lastro.run(Flow("shop", roles=[vandal, counter], goal=Checked), Basket(things=["a"])).result.amount == 1


def test_cannot_tell_ends_its_dependents_and_nothing_else(lastro):
    @role(never="x")
    def lister(order: Order, quote: Quote | None) -> Annotated[str, "summary"]:
        return f"quote: {quote}"

    unsure = scripted(quoter, CannotTell("no price in force", to="contracts"))
    case = lastro.run(Flow("shop", roles=[unsure, scripted(checker), lister], goal=Checked), Order())

    assert (case.status, case.result, case.known) == ("partial", None, ["Order", "str:summary"])
    assert case.get(Annotated[str, "summary"]) == "quote: None"
    assert [point.to_json() for point in case.open_points] == [
        {"text": "no price in force", "code": "text", "to": "contracts", "role": "quoter"}
    ]


def test_a_reviewer_sends_work_back_and_then_accepts_it(lastro):
    author = scripted(quoter, Quote(amount=1), Quote(amount=2))
    reviewer = scripted(checker, SendBack(Quote, ["too low"]), Checked(amount=2))
    case = lastro.run(Flow("shop", roles=[author, reviewer], goal=Checked), Order())

    assert [call["quote"].amount for call in reviewer.calls] == [1, 2]
    whys = [each["why"] for each in lastro.cases.timeline(case.id) if each.get("role") == "quoter"]
    assert whys == ["its inputs were ready and its delivery was missing", "its work had come back"]


@pytest.mark.parametrize(("choice", "amount"), [("approve", 1), ("send_back", 9), ("reject", None)])
def test_a_pair_that_cannot_agree_goes_to_a_person(lastro, choice, amount):
    @role(never="x")
    def author(order: Order, step: Step) -> Quote:
        return Quote(amount=9 if [str(each) for each in step.feedback] == ["use 9"] else 1)

    @role(never="x", rounds=Rounds(limit=1, to="lead"))
    def reviewer(quote: Quote) -> Checked | SendBack:
        passed = Checked(amount=quote.amount)
        return passed if quote.amount > 1 else SendBack(Quote, ["too low"], if_overruled=passed)

    case = lastro.run(Flow("shop", roles=[author, reviewer], goal=Checked), Order())
    assert (case.status, case.reviews[0].to) == ("waiting", "lead")
    case = decide(lastro, case, choice, reason="use 9")
    assert (case.result and case.result.amount) == amount
