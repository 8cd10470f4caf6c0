import pytest

from lastro import CannotTell, Citation, Effect, Flow, Principal, Step, role
from lastro.reviews import Approval, Ask, Choice
from tests.cases.shop import Checked, Order, Quote, Receipt, checker, decide, kinds, texts


@pytest.fixture
def publish(lastro, tmp_path):
    def add(text, name="fees.md", collection="fees", **declared):
        (tmp_path / name).write_text(f"# Fees\n\n1. {text}\n", encoding="utf-8")
        lastro.documents.add(
            tmp_path / name, owner="finance", authority="VERIFIED", collection=collection, embed=False, **declared
        )

    return add


@role(reads=["fees"], never="approve")
def researcher(order: Order, step: Step) -> Quote | CannotTell:
    hits = step.search("delivery fee").hits
    if not hits:
        return CannotTell("no fee")
    return Quote(amount=hits[0].citation.quote.split()[-1], citations=(hits[0].citation,))


@role(never="decide")
def asker(quote: Quote) -> Checked | Ask:
    return Ask("Right?", approve=Choice("It is charged.", Checked(amount=quote.amount)), evidence=quote.citations)


quoting = Flow("quoting", roles=[researcher, checker], goal=Checked)
asking = Flow("asking", roles=[researcher, asker], goal=Checked)


def test_a_role_cites_what_it_found_and_the_use_is_recorded(lastro, publish):
    publish("The delivery fee is 12.00")
    case = lastro.run(quoting, Order())
    [query] = lastro.knowledge.queries(case=case.id)

    assert (str(case.result.amount), query["by"]) == ("12.00", "requester")
    assert [use.case for use in lastro.documents.uses("fees.md")] == [case.id]
    assert lastro.cases.verify(case.id).events == len(kinds(lastro, case))


def test_a_role_finds_nothing_outside_its_reads(lastro, publish):
    publish("The delivery fee is 12.00", collection="salaries")
    assert texts(lastro.run(quoting, Order())) == ["no fee"]

    @role(reads=["fees"], never="x")
    def prier(order: Order, step: Step) -> Quote:
        return Quote(amount=len(step.documents("salaries")))

    case = lastro.run(Flow("prying", roles=[prier], goal=Quote), Order())
    assert "prier may not read salaries" in texts(case)[0]


def test_a_collection_covers_those_below_it_and_an_opened_edition_can_be_cited(lastro, publish):
    publish("The delivery fee is 12.00", collection="fees/north")

    @role(reads=["fees"], never="x")
    def reader(order: Order, step: Step) -> Quote:
        source = step.open(step.documents()[0])
        return Quote(amount=0, citations=(source.cite(source.passages()[-1]).quoting("fee is 12.00"),))

    assert lastro.run(Flow("reading", roles=[reader], goal=Quote), Order()).result.citations[0].source == "fees.md"


def test_a_stored_passage_that_the_step_was_not_shown_cannot_be_cited(lastro, publish):
    publish("The delivery fee is 12.00")
    real: Citation = lastro.search("delivery fee").hits[0].citation

    @role(reads=["fees"], never="x")
    def guesser(order: Order) -> Quote:
        return Quote(amount=0, citations=(real,))

    assert (
        "not of anything that this step was shown"
        in texts(lastro.run(Flow("g", roles=[guesser], goal=Quote), Order()))[0]
    )


def test_a_case_reads_with_its_requesters_roles_whoever_runs_it(lastro, publish):
    publish("The delivery fee is 12.00", readers="finance")
    cleared = lastro.acting_as(Principal("controller", frozenset({"finance"})))
    theirs, mine = cleared.cases.submit(quoting, Order()), lastro.cases.submit(quoting, Order())

    assert lastro.cases.resume(theirs.id).status == "completed"
    assert texts(cleared.cases.resume(mine.id)) == ["no fee"]


def test_only_a_change_in_what_it_read_makes_a_new_case(lastro, publish):
    cases = [lastro.run(quoting, Order())]
    for fee in ("12.00", "15.00"):
        publish(f"The delivery fee is {fee}")
        cases.append(lastro.run(quoting, Order()))
    publish("The delivery fee is 99.00", name="other.md", collection="salaries")
    again = lastro.run(quoting, Order())

    assert [case.result and str(case.result.amount) for case in cases] == [None, "12.00", "15.00"]
    assert [lastro.cases.get(case.id).superseded_by for case in cases] == [cases[1].id, cases[2].id, None]
    assert (again.id, again.repeated) == (cases[2].id, True)


def test_an_approval_of_work_whose_knowledge_changed_is_asked_again_and_nothing_is_sent(lastro, publish):
    sent = []

    @role(never="x", effect=Effect(), approval=Approval(question=lambda quote: f"Charge {quote.amount}?"))
    def charger(quote: Quote) -> Receipt:
        sent.append(str(quote.amount))
        return Receipt(number="1")

    publish("The delivery fee is 12.00")
    case = lastro.run(Flow("charging", roles=[researcher, charger], goal=Receipt), Order())
    publish("The delivery fee is 15.00")
    case = decide(lastro, case, "approve")

    assert (texts(case), sent) == (["Charge 15.00?"], [])
    assert (decide(lastro, case, "approve").status, sent) == ("completed", ["15.00"])
    assert lastro.cases.replay(case.id).departures == []


def test_a_decision_stands_when_the_change_leaves_the_work_as_it_was(lastro, publish):
    publish("The delivery fee is 12.00")
    case = lastro.run(asking, Order())
    publish("Parking is free.", name="parking.md")
    case = decide(lastro, case, "approve")

    assert (case.status, "outdated" in kinds(lastro, case)) == ("completed", True)


def test_knowledge_that_changes_while_the_case_runs_is_read_again_before_an_effect(lastro, publish):
    @role(never="x")
    def slow(quote: Quote) -> Checked:
        publish("The delivery fee is 15.00")
        return Checked(amount=quote.amount)

    @role(never="x", effect=Effect())
    def charger(checked: Checked) -> Receipt:
        return Receipt(number=str(checked.amount))

    publish("The delivery fee is 12.00")
    assert (
        lastro.run(Flow("charging", roles=[researcher, slow, charger], goal=Receipt), Order()).result.number == "15.00"
    )


@pytest.mark.parametrize(("choice", "due"), [("approve", False), ("reject", True)])
def test_overturning_a_conclusion_makes_its_document_due_for_review(lastro, publish, choice, due):
    publish("The delivery fee is 12.00")
    case = lastro.run(asking, Order())
    decide(lastro, case, choice)

    assert [use.decision for use in lastro.documents.uses("fees.md")] == ["", case.reviews[0].id]
    assert ("overturned" in lastro.documents.get("fees.md").flags) == due


def test_a_change_in_what_a_delegate_read_reaches_the_role_that_asked(lastro, publish):
    @role(delegates=[researcher], never="x")
    def lead(order: Order, step: Step) -> Quote:
        return step.delegate(researcher, order).result()

    publish("The delivery fee is 12.00")
    case = lastro.run(Flow("leading", roles=[lead, asker], goal=Checked), Order())
    publish("The delivery fee is 15.00")
    assert decide(lastro, case, "approve").reviews[0].question.proposal == {"amount": "15.00"}
