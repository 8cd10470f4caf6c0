"""What roles infer and recommend."""

import json
from pathlib import Path

import pytest

from lastro import Citation, Effect, Flow, LastroError, Retry, Step, role
from lastro.core.principal import Principal
from lastro.events import CloudEvent
from tests.cases.shop import Order, Quote, Receipt

ITEM, ONCE = "item:A-1", Retry(attempts=1)
ERP = {"sourceId": "erp", "sourceType": "DATABASE", "authorityLevel": "VERIFIED", "freshness": "24h"}
PRICE = {"type": "FACT", "subjectId": ITEM, "predicate": "price", "object": 12, "provenance": {"sourceId": "erp"}}


@pytest.fixture
def price(lastro):
    lastro.sources.add([ERP])
    return lastro.facts.add([PRICE]).ids[0]


@role(reads=["facts"], never="set a price")
def forecaster(order: Order, step: Step) -> Quote:
    step.facts.history(ITEM)
    evidence = step.facts.about(ITEM)["price"].cite()
    guess = step.facts.infer(ITEM, "nextPrice", order.amount, evidence=evidence, confidence=0.6)
    step.facts.recommend(ITEM, "price", "renegotiate", evidence=evidence)
    return Quote(amount=order.amount, citations=(guess.cite(),))


flow = Flow("forecast", roles=[forecaster], goal=Quote)


def doing(act, reads=("facts",)):
    @role(reads=reads, never="x", retry=ONCE)
    def actor(order: Order, step: Step) -> Quote:
        act(step)
        return Quote(amount=1)

    return Flow("acting", roles=[actor], goal=Quote)


def guess(step, value="high", **more):
    return step.facts.infer(ITEM, "risk", value, evidence=step.facts.get(ITEM, "price").cite(), **more)


def test_an_inference_names_its_role_case_and_evidence_and_supplies_no_value(lastro, price, clock):
    case = lastro.run(flow, Order())
    answer, known = lastro.facts.get(ITEM, "nextPrice"), lastro.facts.get(ITEM, "price")
    [said] = answer.to_json()["advisory"]

    assert (case.status, answer.status, answer.value, known.value) == ("completed", "unknown", None, 12)
    assert (said["type"], said["object"], said["owner"]) == ("INFERENCE", "100.00", "forecaster")
    assert said["inputReferences"] == [{"source": "erp", "version": price, "locator": f"{ITEM} price"}]
    origin = [said["provenance"][name] for name in ("sourceType", "sourceReference", "confidence")]
    assert origin == ["AGENT", f"{case.id}/forecaster", 0.6]
    clock.advance(minutes=61)
    assert lastro.facts.get(ITEM, "nextPrice").advisory == ()
    assert [each.value for each in lastro.facts.get(ITEM, "price").advisory] == ["renegotiate"]


def test_a_role_does_not_outdate_its_own_work(lastro, price):
    case = lastro.run(flow, Order())
    events = len(lastro.cases.timeline(case.id))
    assert (lastro.run(flow, Order()).id, len(lastro.cases.timeline(case.id))) == (case.id, events)


def test_no_effect_rests_on_an_inference(lastro, price):
    sent = []

    @role(never="x", effect=Effect())
    def charger(quote: Quote) -> Receipt:
        sent.append(quote)
        return Receipt(number="1")

    case = lastro.run(Flow("charging", roles=[forecaster, charger], goal=Receipt), Order())
    assert (sent, case.status) == ([], "waiting")
    assert "not a fact" in case.reviews[0].question.text.say()


def test_a_step_that_runs_again_stores_nothing_and_speaks_over_nobody(lastro, price, clock):
    values = iter(["high", "low", "high"])
    broken = [True]

    def act(step):
        guess(step, next(values))
        if broken and broken.pop():
            raise OSError

    acting = doing(act)
    first = lastro.run(acting, Order())
    clock.advance(minutes=1)
    lastro.run(acting, Order(id="A-2"))
    clock.advance(minutes=1)
    lastro.reviews.decide(first.reviews[0].id, "retry", by="ana", reason="Mended.")
    assert lastro.cases.resume(first.id).status == "completed"
    assert [each.record.value for each in lastro.facts.history(ITEM, "risk")] == ["high", "low"]


def test_two_roles_keep_their_own_opinions(lastro, price):
    lastro.run(flow, Order())
    lastro.run(
        doing(lambda s: s.facts.infer(ITEM, "nextPrice", 9, evidence=s.facts.get(ITEM, "price").cite())), Order()
    )
    assert {each.details["owner"] for each in lastro.facts.get(ITEM, "nextPrice").advisory} == {"forecaster", "actor"}


@pytest.mark.parametrize(
    ("act", "reads", "code"),
    [
        (lambda step: step.facts.infer(ITEM, "risk", 1, evidence=[]), ["facts"], "opinion_unsupported"),
        (lambda s: s.facts.infer(ITEM, "risk", 1, evidence=[Citation(*"abcd")]), ["facts"], "opinion_unsupported"),
        (guess, ["facts/price"], "undeclared_read"),
        (lambda step: guess(step, confidence=60), ["facts"], "opinion_invalid"),
    ],
)
def test_what_is_unsupported_or_undeclared_is_not_stored(lastro, price, act, reads, code):
    codes = []

    def attempt(step):
        try:
            act(step)
        except LastroError as error:
            codes.append(error.code)

    lastro.run(doing(attempt, reads), Order())
    assert (codes, lastro.facts.history(ITEM, "risk")) == ([code], [])


@pytest.mark.parametrize(
    ("act", "said"),
    [
        (lambda step: guess(step, confidence=7), 'stored. "confidence" is 7'),
        (lambda step: guess(step, None), 'stored. "value" is missing.'),
        (lambda step: guess(step, until="soon"), "soon"),
        (lambda step: guess(step, until="2001-01-01"), "stored. The validity ends"),
        (lambda step: guess(step, sure=1), "There is no option sure."),
        (lambda step: step.facts.infer(ITEM, "risk", 1, evidence=[]), "It has no evidence."),
        (lambda step: step.facts.infer(ITEM, "risk", 1, evidence=None), '"evidence" must be a citation'),
        (lambda step: step.facts.infer(ITEM, "other", 1, evidence=[]), "may not read facts/other"),
    ],
)
def test_a_mistaken_call_is_told_in_its_own_terms_and_nobody_is_asked_to_retry(lastro, price, act, said):
    case = lastro.run(doing(act, ["facts/price", "facts/risk"]), Order())
    assert (case.status, list(case.reviews)) == ("partial", [])
    assert said in case.open_points[0].reason.say()


def test_the_value_may_be_a_value_and_the_evidence_one_citation(lastro, price):
    def act(step):
        step.facts.infer(ITEM, "risk", Quote(amount=3), evidence=step.facts.get(ITEM, "price").cite()[0])

    lastro.run(doing(act), Order())
    assert lastro.facts.get(ITEM, "risk").advisory[0].value["amount"] == "3.00"


def test_it_is_as_restricted_as_what_the_step_saw_and_a_later_one_never_loosens_that(lastro, price):
    lastro.facts.add([PRICE | {"predicate": "cost", "readers": ["buyer", "cfo"], "classification": "confidential"}])
    buyer = lastro.acting_as(Principal("bia", frozenset({"buyer"})))
    buyer.run(doing(lambda step: (step.facts.get(ITEM, "cost"), guess(step))), Order())
    [seen] = lastro.facts.get(ITEM, "risk", roles="cfo").advisory
    assert (seen.to_json()["classification"], lastro.facts.get(ITEM, "risk").advisory) == ("confidential", ())

    lastro.run(doing(lambda step: guess(step, "low", readers=["cfo", "clerk"])), Order(id="A-2"))
    assert [len(lastro.facts.history(ITEM, "risk", roles=each)) for each in ("clerk", "cfo")] == [0, 2]


def test_erasing_a_case_erases_what_it_inferred(lastro, price):
    lastro.run(doing(guess), Order(id="employee:EMP-104"))
    assert lastro.facts.get(ITEM, "risk").advisory
    lastro.privacy.erase("employee:EMP-104", reason="Asked for.")
    assert (lastro.facts.get(ITEM, "risk").advisory, lastro.facts.get(ITEM, "price").value) == ((), 12)


def test_a_flow_that_answers_its_own_inferences_is_stopped_as_a_loop(lastro, price):
    echo = doing(lambda step: guess(step, step.case))

    @echo.on("KnowledgeUpdated")
    def start(event: CloudEvent) -> Order | None:
        return None if event.data["change"] == "SUPERSEDED" else Order(id=event.id)

    lastro.events.subscribe(echo)
    lastro.run(echo, Order())
    for _ in range(20):
        lastro.duties.run("reactions")
        for case in lastro.cases.list(status="queued"):
            lastro.cases.resume(case.id)
    assert 1 < len(lastro.cases.list()) < 20
    assert [each.alert.about.split()[0] for each in lastro.knowledge.alerts.open()] == ["loop"]


def test_the_commands_show_it_and_an_evaluation_leaves_none(cli):
    for name, content in {
        "cases/one/knowledge/sources.json": [ERP],
        "cases/one/knowledge/facts.jsonl": PRICE,
        "cases/one/input.json": {},
        "cases/one/expected.yaml": {"kind": "typical", "status": "completed", "result": {"amount": "100.00"}},
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(json.dumps(content), "utf-8")
    cli("sources add cases/one/knowledge/sources.json")
    cli("facts add cases/one/knowledge/facts.jsonl")

    assert cli(f"eval {__name__}:flow cases --json")["passed"] == 1
    assert cli(f"facts get {ITEM} nextPrice --json")["advisory"] == []
    cli(f"run {__name__}:flow --input cases/one/input.json")
    found = cli(f"facts get {ITEM} nextPrice --json")
    assert (found["value"], found["advisory"][0]["object"]) == (None, "100.00")
    refusal = cli(f"facts certify {found['advisory'][0]['knowledgeId']} --by ana --reason sure --json", 2)
    assert refusal["error"]["code"] == "fact_not_certifiable"
