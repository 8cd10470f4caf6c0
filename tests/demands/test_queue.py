import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from lastro import InputError
from lastro.demands import NotSaved
from lastro.readers import Source
from lastro.store import Store
from lastro.store.database import STORE_FAILED


@pytest.fixture
def demand(lastro):
    note = Source("note.txt", b"We will discuss the launch.")
    return lastro.demands.add(to="Planning", request="Plan the discussion", expects="A slot", sources=[note])


def refusal(call, *args, **kwargs):
    with pytest.raises(InputError) as caught:
        call(*args, **kwargs)
    return caught.value.code


def test_the_result_goes_into_the_same_record_with_its_artefacts(lastro, demand):
    assert (demand.status, demand.result, lastro.cases.list()) == ("new", None, [])
    planner = lastro.acting_as("bia").demands
    taken = planner.take(demand.id, as_role="planning")
    assert planner.open(taken.sources[0]).text == "We will discuss the launch."
    planner.answer(demand.id, as_role="planning", result="Item 2", artefacts=[Source("plan.md", b"# Plan")])

    [record] = lastro.demands.list(to="PLANNING")
    assert (record.id, record.status, record.result) == (demand.id, "answered", "Item 2")
    assert lastro.demands.open(record.artefacts[0]).text == "# Plan"
    assert [(each.action, each.by) for each in record.history] == [("add", "ana"), ("take", "bia"), ("answer", "bia")]


def test_of_many_takers_one_wins(lastro, demand):
    together = threading.Barrier(6)

    def take(name):
        queue = lastro.acting_as(name).demands
        together.wait()
        try:
            return queue.take(demand.id, as_role="planning").status
        except InputError as error:
            return error.code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(take, "aabbcc")) == ["demand_taken"] * 5 + ["taken"]


def test_only_its_holder_answers_and_only_once(lastro, demand):
    queue, other = lastro.demands, lastro.acting_as("bia").demands
    assert refusal(queue.take, demand.id, as_role="finance") == "demand_not_yours"
    assert refusal(queue.answer, demand.id, as_role="planning", result="x") == "demand_not_taken"
    other.take(demand.id, as_role="planning")
    assert refusal(queue.answer, demand.id, as_role="planning", result="x") == "demand_taken"
    queue.release(demand.id, as_role="planning")
    queue.take(demand.id, as_role="planning")
    assert refusal(queue.answer, demand.id, as_role="planning", result=" ") == "demand_blank"
    queue.answer(demand.id, as_role="planning", result="first")
    assert refusal(queue.answer, demand.id, as_role="planning", result="second") == "demand_answered"
    assert refusal(queue.take, demand.id, as_role="planning") == "demand_answered"
    assert queue.get(demand.id).result == "first"


def test_another_tenant_sees_nothing(lastro, demand):
    other = lastro.acting_as("ana", tenant="other").demands
    assert (other.list(), refusal(other.take, demand.id, as_role="planning")) == ([], "demand_not_found")


def test_an_incomplete_demand_waits_for_clarification_under_the_same_id(lastro):
    queue = lastro.demands
    demand = queue.add(to="planning", request="Plan it", expects=" ")
    assert queue.take(demand.id, as_role="planning").to_json()["question"] == "What output is expected?"
    assert queue.clarify(demand.id, expects="A slot").status == "new"
    queue.take(demand.id, as_role="planning")
    assert queue.ask(demand.id, as_role="planning", question="Which meeting?").status == "needs_clarification"
    assert refusal(queue.answer, demand.id, as_role="planning", result="x") == "demand_unclear"

    again = queue.clarify(demand.id, "That of 12 March.")
    assert (again.id, again.status, again.request) == (demand.id, "new", "Plan it\nThat of 12 March.")


def test_a_dependency_is_no_result(lastro, demand):
    queue = lastro.demands
    queue.take(demand.id, as_role="planning")
    held = queue.depend(demand.id, as_role="planning", dependency="The budget").to_json()
    assert (held["status"], held["result"], held["dependency"]) == ("taken", None, "The budget")
    assert queue.answer(demand.id, as_role="planning", result="Item 2").dependency == ()


def test_a_key_names_one_demand(lastro):
    first, again = (lastro.demands.add(to="planning", request="a", expects="b", key="week 1") for _ in range(2))
    assert first == again
    assert refusal(lastro.demands.add, to="planning", request="c", expects="b", key="week 1") == "demand_key_in_use"


@pytest.mark.parametrize("fault", ["before", "after", "silent"])
def test_a_write_that_is_not_confirmed_is_handed_back_and_can_be_applied(lastro, demand, monkeypatch, fault):
    lastro.demands.take(demand.id, as_role="planning")
    real = Store.transaction

    @contextmanager
    def failing(store):
        try:
            with real(store) as transaction:
                yield transaction
                if fault != "after":
                    raise InterruptedError
        except InterruptedError:
            pass
        if fault != "silent":
            raise STORE_FAILED(store="the store", cause="the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "transaction", failing)
        with pytest.raises(NotSaved) as caught:
            lastro.demands.answer(demand.id, as_role="planning", result="Item 2", artefacts=[Source("p.md", b"x")])
    assert caught.value.to_json()["update"]["text"] == "Item 2"

    record = lastro.demands.apply(caught.value.prepared)
    assert (record.result, len(record.history), lastro.demands.open(record.artefacts[0]).text) == ("Item 2", 3, "x")
