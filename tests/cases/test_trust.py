import pytest

from lastro import CannotTell, Citation, Effect, Flow, Profile, Step, role
from lastro.reviews import Approval, Ask, Choice, Disagreement, Side
from tests.cases.shop import Checked, Order, Quote, Receipt, checker, decide, texts

ITEM = "item:A-1"


@pytest.fixture(autouse=True)
def _sources(lastro):
    levels = {"erp": "VERIFIED", "shop": "VERIFIED", "rumour": "UNVERIFIED"}
    lastro.sources.add(
        [
            {"sourceId": id, "sourceType": "DATABASE", "authorityLevel": level, "freshness": "24h"}
            for id, level in levels.items()
        ]
    )


def state(lastro, value=12, source="erp", predicate="price", **more):
    said = {"type": "FACT", "subjectId": ITEM, "predicate": predicate, "object": value, **more}
    return lastro.facts.add([said], source=source, observed_at=lastro.knowledge.desk.clock.now()).ids[0]


@role(reads=["facts/price"], never="x")
def pricer(order: Order, step: Step) -> Quote | CannotTell:
    """Careless on purpose: it cites nothing, and takes the first side of a conflict."""
    answer = step.facts.get(ITEM, "price")
    return Quote(amount=answer.evidence[0].value) if answer.status != "unknown" else CannotTell("no price")


def charging(first=pricer, approval=None, **effect):
    sent = []

    @role(never="x", effect=Effect(**effect), approval=approval)
    def charger(checked: Checked) -> Receipt:
        sent.append(checked.amount)
        return Receipt(number="1")

    return Flow("charging", roles=[first, checker, charger], goal=Receipt), sent


def test_an_effect_on_a_trusted_fact_goes_ahead_and_revoking_the_fact_lists_the_case(lastro):
    fact, (flow, sent) = state(lastro), charging()
    case = lastro.run(flow, Order())
    assert (sent, [use.case for use in lastro.facts.revoke(fact, reason="wrong").decisions]) == ([12], [case.id])


@pytest.mark.parametrize("flaw", ["UNVERIFIED", "stale", "disputes"])
def test_no_effect_rests_on_a_doubtful_fact_even_two_steps_back_and_uncited(lastro, clock, flaw):
    state(lastro, source="rumour" if flaw == "UNVERIFIED" else "erp")
    if flaw == "disputes":
        state(lastro, 15, "shop")
    clock.advance(hours=25 * (flaw == "stale"))
    flow, sent = charging()
    case = decide(lastro, lastro.run(flow, Order()), "retry")

    assert (sent, case.reviews[0].choices) == ([], ["retry", "reject"])
    assert flaw in texts(case)[0]


def test_the_gate_is_asked_again_after_an_approval_and_opens_once_the_fact_is_mended(lastro, clock):
    state(lastro)
    flow, sent = charging(approval=Approval(question=lambda: "Charge?"))
    case = lastro.run(flow, Order())
    clock.advance(hours=25)
    case = decide(lastro, case, "approve")
    assert (sent, "stale" in texts(case)[0]) == ([], True)

    state(lastro)
    assert (decide(lastro, case, "retry").status, sent) == ("completed", [12])


def test_a_fact_revoked_during_an_approval_is_never_acted_on(lastro):
    fact, (flow, sent) = state(lastro), charging(approval=Approval(question=lambda: "Charge?"))
    case = lastro.run(flow, Order())
    lastro.facts.revoke(fact, reason="wrong")
    assert (texts(decide(lastro, case, "approve")), sent) == (["no price"], [])


def test_a_notice_may_report_on_a_doubtful_fact(lastro):
    state(lastro, source="rumour")
    assert lastro.run(charging(gated=False)[0], Order()).status == "completed"


@pytest.mark.parametrize(("aside", "status"), [(True, "completed"), (False, "waiting")])
def test_a_step_rests_on_all_that_it_read_unless_it_says_otherwise_and_for_the_time_asked(lastro, aside, status):
    @role(reads=["facts"], never="x")
    def historian(order: Order, step: Step) -> Quote:
        price = step.facts.about(ITEM, at="2025-06-01")["price"]
        if aside:
            step.set_aside_uncited()
        return Quote(amount=price.value, citations=price.cite())

    state(lastro, validFrom="2025-01-01", validUntil="2025-07-31")
    state(lastro, "red", "rumour", "colour")
    assert lastro.run(charging(historian)[0], Order()).status == status


@pytest.mark.parametrize("read", [lambda step: step.search("fee"), lambda step: step.open(step.documents()[0])])
def test_an_unverified_document_holds_an_effect_even_uncited(lastro, tmp_path, read):
    @role(reads=["documents"], never="x")
    def reader(order: Order, step: Step) -> Quote:
        read(step)
        return Quote(amount=12)

    (tmp_path / "fees.txt").write_text("The fee is 12.")
    lastro.documents.add(tmp_path / "fees.txt", owner="finance")
    assert "UNVERIFIED" in texts(lastro.run(charging(reader)[0], Order()))[0]


def test_a_citation_among_a_cases_inputs_is_gated_too(lastro):
    @role(never="x", effect=Effect())
    def charger(citation: Citation) -> Receipt:
        raise AssertionError

    state(lastro, source="rumour")
    case = lastro.run(Flow("given", roles=[charger], goal=Receipt), lastro.facts.get(ITEM, "price").cite()[0])
    assert "UNVERIFIED" in texts(case)[0]


def test_what_a_role_read_gates_the_effects_that_it_hands_out(lastro):
    @role(never="x", effect=Effect())
    def charger(quote: Quote) -> Receipt:
        raise AssertionError

    @role(reads=["facts"], delegates=[charger], never="x")
    def lead(order: Order, step: Step) -> Receipt:
        return step.delegate(charger, Quote(amount=step.facts.get(ITEM, "price").value)).result()

    state(lastro, source="rumour")
    assert "UNVERIFIED" in texts(lastro.run(Flow("leading", roles=[lead], goal=Receipt), Order()))[0]


@pytest.mark.parametrize(
    "query",
    [lambda facts: facts.get(ITEM, "salary"), lambda facts: facts.about(ITEM), lambda facts: facts.walk(ITEM)],
    ids=["get", "about", "walk"],
)
def test_a_role_reaches_only_the_predicates_that_it_declared(lastro, query):
    @role(reads=["facts/price"], never="x")
    def prier(order: Order, step: Step) -> str:
        return str(query(step.facts))

    assert "prier may not read facts" in texts(lastro.run(Flow("prying", roles=[prier], goal=str), Order()))[0]


def test_every_kind_of_query_makes_a_new_case_when_its_answer_changes_and_only_then(lastro, clock):
    @role(reads=["facts"], never="x")
    def surveyor(order: Order, step: Step) -> int:
        facts = step.facts
        found = facts.relations(ITEM), facts.walk(ITEM).relations, facts.history(ITEM), facts.find("A-1")
        return sum(map(len, (*found, facts.subjects("item"))))

    flow = Flow("survey", roles=[surveyor], goal=int)
    state(lastro, "shelf:3", predicate="BELONGS_TO", type="RELATIONSHIP")
    first = lastro.run(flow, Order())
    clock.advance(hours=1)
    assert (first.result, lastro.run(flow, Order()).id) == (5, first.id)

    state(lastro, "shelf:4", predicate="BELONGS_TO", type="RELATIONSHIP")
    assert lastro.run(flow, Order()).result == 8


@role(never="x")
def asker(order: Order) -> Checked | Ask:
    return Ask("Allow it?", approve=Choice("It is paid.", Checked(amount=order.amount)), scope=f"fees/{order.id}")


@role(never="x")
def comparer(order: Order) -> Checked | Disagreement:
    sides = [Side("approve", "due", Checked(amount=order.amount)), Side("other", "not due", Checked(amount=0))]
    return Disagreement("Is it due?", sides, origin="rule", scope=f"fees/{order.id}")


asking = Flow("asking", roles=[asker], goal=Checked)


@asking.intake
def classify(order: Order) -> Profile:
    return Profile(criticality="critical" if order.amount > 1000 else "normal")


@pytest.mark.parametrize("flow", [asking, Flow("comparing", roles=[comparer], goal=Checked)], ids=["ask", "rule"])
def test_a_later_case_in_the_scope_cites_the_precedent_and_does_not_ask(lastro, flow):
    first = decide(
        lastro, lastro.run(flow, Order(id="taxi ride", amount=1)), "approve", reason="It is in the contract."
    )
    later = lastro.run(flow, Order(id="taxi ride", amount=2))
    [precedent] = lastro.facts.get("precedent:fees/taxi%20ride", "choice").records
    [delivery] = [entry for entry in lastro.cases.timeline(later.id) if entry["kind"] == "delivered"]

    assert (first.to_json()["spent"]["calls"], later.result.amount) == (1, 2)
    assert delivery["details"] == [
        f"By precedent {precedent.id}: on 2026-01-01, manager chose approve: It is in the contract."
    ]
    assert lastro.run(flow, Order(id="hotel")).status == "waiting"
    assert [use.case for use in lastro.facts.revoke(precedent.id, reason="misread").decisions] == [later.id]
    assert lastro.run(flow, Order(id="taxi ride", amount=3)).status == "waiting"


def test_a_rejection_is_a_precedent_too(lastro):
    decide(lastro, lastro.run(asking, Order(amount=1)), "reject", reason="Never.")
    later = lastro.run(asking, Order(amount=2))
    assert (later.status, texts(later)[0].endswith("manager chose reject: Never.")) == ("partial", True)


@pytest.mark.parametrize(("precedent", "days", "amount"), [(False, 0, 2), (True, 366, 2), (True, 0, 5000)])
def test_a_person_is_asked_where_a_precedent_was_not_set_has_expired_or_the_case_is_critical(
    lastro, clock, precedent, days, amount
):
    decide(lastro, lastro.run(asking, Order(amount=1)), "approve", precedent=precedent)
    clock.advance(days=days)
    assert lastro.run(asking, Order(amount=amount)).status == "waiting"
