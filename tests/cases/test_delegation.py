import threading

import pytest

from lastro import Budget, CannotTell, Citation, Effect, File, Flow, Step, Value, role
from lastro.reviews import Approval
from lastro.testing import Crash, scripted
from tests.cases.shop import Checked, Order, Quote, Receipt, checker, decide, quoter, texts


def leading(*delegates, **options):
    def declare(function):
        lead = role(delegates=delegates, never="work", name="lead")(function)
        return Flow("leading", roles=[lead], goal=lead.delivers[0].annotation, **options)

    return declare


def steps(lastro, case):
    return [entry["role"] for entry in lastro.cases.timeline(case.id) if entry.get("calls")]


def test_finished_assignments_survive_a_crash_and_are_not_done_again(lastro):
    first, second = scripted(quoter, Quote(amount=5)), scripted(checker, Crash(), Checked(amount=6))

    @leading(first, second)
    def flow(order: Order, step: Step) -> Checked:
        return step.delegate(checker, step.delegate(quoter, order).result()).result()

    with pytest.raises(Crash):
        lastro.run(flow, Order())
    case = lastro.run(flow, Order())

    assert (case.result.amount, steps(lastro, case)) == (6, ["lead>quoter", "lead>checker", "lead"])
    assert lastro.cases.replay(case.id).departures == []
    assert lastro.cases.verify(case.id).payloads > 3


def test_assignments_made_together_run_at_once_and_equal_ones_are_one(lastro):
    together = threading.Barrier(2, timeout=30)

    @role(never="x")
    def meeter(number: int) -> str:
        together.wait()
        return str(number)

    @leading(meeter)
    def flow(order: Order, step: Step) -> list[str]:
        return [each.result() for each in [step.delegate(meeter, number) for number in (1, 2, 1)]]

    case = lastro.run(flow, Order())
    assert (case.result, len(steps(lastro, case))) == (["1", "2", "1"], 3)


def test_a_role_cannot_deliver_before_what_it_handed_out_is_done(lastro):
    @leading(quoter)
    def flow(order: Order, step: Step) -> Checked:
        step.delegate(quoter, order)
        return Checked(amount=1)

    assert steps(lastro, lastro.run(flow, Order())) == ["lead>quoter", "lead"]


@pytest.mark.parametrize(
    ("choice", "result", "sent"), [("approve", "paid", 1), ("reject", "manager chose reject: checked", 0)]
)
def test_a_delegates_effect_waits_for_approval_and_a_rejection_goes_to_who_asked(lastro, choice, result, sent):
    keys = []

    @role(never="x", effect=Effect(), approval=Approval(question=lambda order: f"Pay {order.id}?"))
    def payer(order: Order, step: Step) -> Receipt:
        keys.append(step.key)
        return Receipt(number="paid")

    @leading(payer)
    def flow(order: Order, step: Step) -> str:
        paid = step.delegate(payer, order).result()
        return str(paid.reason) if isinstance(paid, CannotTell) else paid.number

    case = decide(lastro, lastro.run(flow, Order()), choice)
    lastro.cases.resume(lastro.cases.fork(case.id).id)
    assert (case.status, case.result, len(keys)) == ("completed", result, sent)


def test_an_effects_key_is_done_once_whatever_the_values(lastro):
    paid = []

    @role(never="x", effect=Effect())
    def payer(order: Order) -> Receipt:
        paid.append(order.amount)
        return Receipt(number=str(order.amount))

    @leading(payer)
    def flow(order: Order, step: Step) -> Receipt:
        return step.delegate(payer, order, key="the payment").result()

    case = lastro.run(flow, Order(amount=1))
    case = lastro.cases.resume(lastro.cases.supply(case.id, Order(amount=2)).id)
    assert (paid, case.status) == ([1], "partial")
    assert "was done before its inputs changed" in texts(case)[0]


def test_when_the_budget_runs_out_the_role_still_writes_what_it_has(lastro):
    @leading(quoter, budget=Budget(calls=3))
    def flow(order: Order, step: Step) -> list[Quote]:
        quotes = []
        while isinstance(quote := step.delegate(quoter, Order(amount=len(quotes))).result(), Quote):
            quotes.append(quote)
        return quotes

    case = lastro.run(flow, Order())
    assert (len(case.result), texts(case)) == (3, ["The budget ran out before lead>quoter could finish."])


def test_delegates_may_have_delegates_inside_a_fan_out_inside_a_nested_flow(lastro):
    @role(delegates=[quoter], never="x")
    def middle(order: Order, step: Step) -> Quote:
        return step.delegate(quoter, order, key="quote").result()

    @role(delegates=[middle], never="x")
    def top(order: Order, step: Step) -> Checked:
        return Checked(amount=sum(step.delegate(middle, order, key=key).result().amount for key in "ab"))

    inner = Flow("inner", roles=[top], goal=Checked)
    flow = Flow("outer", roles=[inner], inputs=[dict[str, Order]], goal=Checked)
    case = lastro.run(flow, {"x": Order(amount=1), "y": Order(amount=2)})
    paths = {
        (each["item"], each["key"])
        for each in lastro.cases.timeline(case.id)
        if each.get("role", "").endswith("quoter")
    }

    assert {item: each.amount for item, each in case.result.items()} == {"x": 2, "y": 4}
    assert paths == {(item, f"{key}/quote") for item in "xy" for key in "ab"}


class Note(Value):
    note: File


@role(reads=["note"], never="x")
def reader(note: Note, step: Step) -> Quote:
    source = step.open(note.note)
    return Quote(amount=1, citations=(source.cite_text(0, 4),))


def test_a_role_may_cite_what_its_delegate_cited_and_hand_on_nothing_invented(lastro):
    @leading(reader)
    def honest(note: Note, step: Step) -> Quote:
        return step.delegate(reader, note).result()

    @leading(checker, version="2")
    def inventive(note: Note, step: Step) -> Checked:
        return step.delegate(checker, Quote(amount=1, citations=(Citation("a", "1", "line 1", "b"),))).result()

    note = Note(note=File.of("note.txt", b"paid in full"))
    assert lastro.run(honest, note).result.citations[0].quote == "paid"
    assert "not of anything that this step was shown" in texts(lastro.run(inventive, note))[0]


def test_only_a_declared_role_takes_work(lastro):
    @leading(quoter)
    def flow(order: Order, step: Step) -> Checked:
        return step.delegate(checker, Quote(amount=1)).result()

    assert "List that role in its `delegates`" in texts(lastro.run(flow, Order()))[0]
