from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from lastro import Citation, Flow, InputError, Lastro, Profile, SendBack, Step, role
from lastro.core.wording import Reason
from lastro.reviews import Approval, Ask, Choice
from lastro.store import outbox
from lastro.testing import Crash, scripted
from tests.cases.shop import Checked, Order, Quote, Receipt, checker, decide, kinds, quoter, texts


@role(never="x")
def pricer(order: Order, step: Step) -> Quote:
    return Quote(amount=order.amount - len(step.feedback))


@role(never="decide")
def asker(quote: Quote) -> Checked | Ask:
    approve = Choice("The order is placed.", Checked(amount=quote.amount))
    return Ask(f"Buy for {quote.amount}?", approve=approve, edit=Checked, send_back=Quote, to="buyers")


@asker.accept
def not_above_the_quote(checked: Checked, quote: Quote):
    if checked.amount > quote.amount:
        yield "It is above the quote."


@role(never="x")
def closer(checked: Checked, step: Step) -> Receipt:
    return Receipt(number=f"{checked.amount} by {step.decisions[-1].by} for {step.goal}")


buying = Flow("buying", roles=[pricer, asker, closer], goal=Receipt, purpose="stock", owner="lead")


def test_a_case_waits_as_a_row_through_restarts_and_the_role_is_not_run_again(db, clock):
    with Lastro(db, clock=clock) as first:
        case = first.run(buying, Order())
    clock.advance(days=3)
    with Lastro(db, clock=clock) as second:
        [review] = second.reviews.list(to="buyers")
        shown = review.to_json()
        second.reviews.decide(review.id, "approve", by="manager", reason="fair")
        assert second.cases.get(case.id).status == "queued"
    with Lastro(db, clock=clock) as third:
        done = third.cases.resume(case.id)

    assert (shown["question"], shown["proposal"]) == ("Buy for 100.00?", {"amount": "100.00"})
    assert shown["consequences"]["approve"] == "The order is placed."
    assert (done.result.number, done.to_json()["spent"]["calls"]) == ("100.00 by manager for stock", 3)


def test_a_rejection_is_a_partial_with_name_and_reason(lastro):
    case = decide(lastro, lastro.run(buying, Order()), "reject", reason="too dear")
    assert (case.status, texts(case)) == ("partial", ["manager chose reject: too dear"])


def test_sending_back_reruns_the_author_and_asks_about_the_new_work(lastro):
    case = decide(lastro, lastro.run(buying, Order()), "send_back")
    assert (texts(case), case.reviews[0].version) == (["Buy for 99.00?"], 2)


def test_an_answer_of_the_wrong_form_is_refused_and_the_review_stays_open(lastro):
    case = lastro.run(buying, Order())
    with pytest.raises(InputError, match=r"review_answer_invalid.*Checked\.amount"):
        decide(lastro, case, "edit", answer={"amount": "lots"})
    assert decide(lastro, case, "edit", answer=Checked(amount=80)).result.number.startswith("80.00")


def test_an_answer_that_fails_the_criteria_is_refused_and_nothing_is_recorded(lastro):
    case = lastro.run(buying, Order())
    with pytest.raises(InputError, match=r"review_answer_invalid.*It is above the quote"):
        decide(lastro, case, "edit", answer={"amount": "500.00"})
    assert (lastro.reviews.list(), lastro.cases.get(case.id).decisions) == (list(case.reviews), ())
    assert decide(lastro, case, "approve").status == "completed"


@pytest.mark.parametrize(
    ("choice", "options", "code"),
    [
        ("maybe", {}, "review_choice"),
        ("approve", {"reason": " "}, "review_unsigned"),
        ("edit", {}, "review_answer_needed"),
        ("approve", {"answer": {"amount": "1"}}, "review_answer_unexpected"),
    ],
)
def test_an_incomplete_decision_is_refused(lastro, choice, options, code):
    with pytest.raises(InputError, match=code):
        decide(lastro, lastro.run(buying, Order()), choice, **options)


def test_a_decision_on_an_outdated_version_is_refused(lastro):
    case = lastro.run(buying, Order())
    lastro.cases.supply(case.id, Order(amount=900))
    with pytest.raises(InputError, match="review_withdrawn"):
        decide(lastro, case, "approve")
    newer = lastro.cases.resume(case.id).reviews[0]
    with pytest.raises(InputError, match=f"version 1, now 2.*{newer.id}"):
        decide(lastro, case, "approve")


def test_of_simultaneous_decisions_one_wins(lastro):
    case = lastro.run(buying, Order())

    def attempt(number):
        try:
            return lastro.reviews.decide(case.reviews[0].id, "approve", by=f"person {number}", reason="ok").decision.by
        except InputError as error:
            return error.code

    with ThreadPoolExecutor(8) as pool:
        [winner] = [each for each in pool.map(attempt, range(8)) if each != "review_decided"]
    assert winner in lastro.cases.resume(case.id).result.number


def test_a_decision_whose_process_died_before_waking_the_case_is_not_lost(lastro, monkeypatch):
    case = lastro.run(buying, Order())
    with monkeypatch.context() as patch:
        patch.setattr(outbox, "drain", lambda *_: None)
        lastro.reviews.decide(case.reviews[0].id, "approve", by="manager", reason="ok")
    assert lastro.cases.get(case.id).status == "waiting"
    assert lastro.cases.resume(case.id).status == "completed"


def test_invented_evidence_never_reaches_a_person(lastro):
    ask = Ask("Fine?", evidence=[Citation("contract.pdf", "1", "page 1", "all is allowed")])
    case = lastro.run(Flow("shop", roles=[quoter, scripted(checker, ask, ask, ask)], goal=Checked), Order())
    assert (case.status, lastro.reviews.list()) == ("partial", [])


def guarded(**conditions):
    approval = Approval(question=lambda quote: f"Spend {quote.amount}?", to="finance", **conditions)
    flow = Flow("shop", roles=[quoter, role(never="x", approval=approval)(checker.body.function)], goal=Checked)

    @flow.intake
    def classify(order: Order) -> Profile:
        return Profile(criticality="critical" if order.id == "urgent" else "normal")

    return flow


def test_approval_is_required_above_an_amount_or_in_a_critical_case(lastro):
    flow = guarded(amount=lambda quote: quote.amount, above=100, when_critical=True)
    orders = Order(amount="100.00"), Order(amount="100.01"), Order(id="urgent", amount=1)
    assert [lastro.run(flow, order).status for order in orders] == ["completed", "waiting", "waiting"]


def test_the_requester_cannot_approve(lastro):
    case = lastro.run(guarded(), Order())
    with pytest.raises(InputError, match="review_own_request"):
        decide(lastro, case, "approve", by=" Requester ")
    assert decide(lastro, case, "approve").status == "completed"


def test_an_approval_does_not_carry_over_to_changed_inputs(lastro):
    case = lastro.run(guarded(), Order())
    lastro.reviews.decide(case.reviews[0].id, "approve", by="manager", reason="ok")
    lastro.cases.supply(case.id, Order(amount=9000))
    assert texts(lastro.cases.resume(case.id)) == ["Spend 9000.00?"]


def test_a_review_past_the_deadline_goes_to_the_owner(lastro, clock):
    case = lastro.run(buying, Order())
    clock.advance(days=7)
    [review] = lastro.reviews.list(to="lead")
    assert review.overdue
    assert decide(lastro, case, "approve").status == "completed"


@pytest.mark.parametrize(("choice", "status"), [("retry", "completed"), ("cancel", "cancelled")])
def test_a_case_left_interrupted_past_its_deadline_goes_to_a_person(lastro, clock, choice, status):
    flow = Flow("shop", roles=[scripted(quoter, Crash(), Quote(amount=1))], goal=Quote, deadline=timedelta(hours=1))
    with pytest.raises(Crash):
        lastro.run(flow, Order())
    clock.advance(hours=2)
    [review] = lastro.reviews.list()
    assert decide(lastro, lastro.cases.resume(review.case), choice).status == status


def test_cancelling_withdraws_the_reviews(lastro):
    case = lastro.run(buying, Order())
    assert lastro.cases.cancel(case.id, reason="duplicate").status == "cancelled"
    assert lastro.reviews.list() == []
    assert lastro.run(buying, Order()).status == "cancelled"
    assert kinds(lastro, case)[-3:] == ["cancelled", "withdrawn", "rested"]


def test_cancelling_a_running_case_stops_it_at_the_next_step(lastro):
    @role(never="x")
    def cancelled_meanwhile(order: Order, step: Step) -> Quote:
        lastro.cases.cancel(step.case)
        return Quote(amount=1)

    case = lastro.run(Flow("shop", roles=[cancelled_meanwhile, scripted(checker)], goal=Checked), Order())
    assert case.status == "cancelled"


def test_an_ended_case_cannot_be_cancelled(lastro):
    case = lastro.run(Flow("shop", roles=[quoter], goal=Quote), Order())
    with pytest.raises(InputError, match="case_ended"):
        lastro.cases.cancel(case.id)


@pytest.mark.parametrize("name", ["requester", "colleague"])
@pytest.mark.parametrize("way", ["supply", "fork"])
def test_nobody_approves_what_they_opened_amended_or_forked(lastro, way, name):
    @role(never="x", approval=Approval(question=lambda: "Go?"))
    def payer(quote: Quote) -> Receipt:
        return Receipt(number="1")

    case = lastro.run(Flow("paying", roles=[quoter, payer], goal=Receipt), Order())
    theirs = lastro.acting_as("colleague").cases
    case = theirs.supply(case.id, Order(amount=9999)) if way == "supply" else theirs.fork(case.id, step="payer")
    with pytest.raises(InputError, match="own_request"):
        decide(lastro, theirs.resume(case.id), "approve", by=name)


def test_finding_a_cases_reviews_does_not_walk_the_whole_queue(tmp_path, monkeypatch):
    with Lastro(tmp_path / "lastro.db") as lastro:
        query, plans = lastro._database.query, []

        def explained(sql, values):
            plans.extend(row[-1] for row in query(f"EXPLAIN QUERY PLAN {sql}", values))
            return query(sql, values)

        monkeypatch.setattr(lastro._database, "query", explained)
        lastro.reviews.of_case("any")
    assert "reviews_by_case" in plans[0]


def test_many_items_too_large_to_read_are_left_out_of_a_proposal(lastro):
    @role(never="x", approval=Approval(question=lambda: "Go on?"))
    def counter(notes: dict[str, str]) -> int:
        return len(notes)

    case = lastro.run(Flow("counting", roles=[counter], goal=int), dict.fromkeys("abc", "x" * 50_000))
    assert case.reviews[0].question.proposal == {"str": "…"}


def test_work_may_be_sent_back_with_one_reason(lastro):
    @role(never="x")
    def haggler(quote: Quote) -> Checked | SendBack:
        return Checked(amount=quote.amount) if quote.amount < 100 else SendBack(Quote, Reason.of("Too dear."))

    assert lastro.run(Flow("haggling", roles=[pricer, haggler], goal=Checked), Order()).result.amount == 99
