"""A case as the sender of a demand, and a flow as its recipient."""

from datetime import timedelta

import pytest

from lastro import CannotTell, Citation, File, Flow, InputError, Step, Value, role
from lastro.demands import Continuity, Demand, IncomingDemand, Reply, Unclear
from lastro.readers import Source
from lastro.reviews import Ask, Choice

STOP = Continuity(result="The agenda is corrected.", gap="No slot.", next_move="Add the slot.")


class Topic(Value):
    name: str
    note: File


class Title(Value):
    text: str


class Plan(Value):
    result: str
    sheet: File


@role(never="plan")
def forwarder(topic: Topic) -> Reply | Demand:
    return Demand(to="planning", request=f"Plan {topic.name}", expects="A slot", sources=[topic.note], continuity=STOP)


@forwarder.accept
def is_a_slot(reply: Reply):
    if reply.result == "whenever":
        yield "It names no slot."


@role(never="wait")
def titler(topic: Topic) -> Title:
    return Title(text=topic.name.title())


@role(reads=["artefacts"], never="plan")
def closer(title: Title, reply: Reply, step: Step) -> str:
    attached = [step.open(file).text for file in reply.artefacts]
    return " / ".join([title.text, reply.continuity.next_move, reply.result, *attached, *map(str, step.decisions)])


@role(reads=["sources"], never="approve")
def planner(demand: IncomingDemand, step: Step) -> Plan | Unclear | CannotTell | Ask:
    plan = Plan(result="Item 2", sheet=File.of("plan.txt", step.open(demand.sources[0]).data.upper()))
    if demand.request.endswith("it"):
        return Unclear(question="Plan what?")
    if "costly" in demand.request:
        return Ask("May it go in?", approve=Choice("It goes in.", plan))
    return CannotTell("There is no room.") if "party" in demand.request else plan


review = Flow("review", roles=[forwarder, titler, closer], goal=str, deadline=timedelta(days=2), owner="secretary")
planning = Flow("planning", roles=[planner], goal=Plan | Unclear)


def topic(name="launch"):
    return Topic(name=name, note=File.of("note.txt", b"to discuss"))


def answer(lastro, case, result="Item 2", **more):
    [demand] = lastro.cases.get(case.id).demands
    lastro.demands.take(demand.id, as_role="planning")
    lastro.demands.answer(demand.id, as_role="planning", result=result, **more)


def statuses(lastro):
    return [demand.status for demand in lastro.demands.list()]


def test_the_sender_does_the_rest_waits_and_goes_on_from_its_continuity_record(lastro):
    case = lastro.run(review, topic())
    assert (case.status, case.known, case.demands[0].continuity) == ("waiting", ["Topic", "Title"], STOP)
    assert ([point.to for point in case.open_points], lastro.reviews.list()) == (["planning"], [])
    assert lastro.run(review, topic()).demands == case.demands
    assert lastro.cases.replay(case.id).departures == []

    answer(lastro, case, artefacts=[Source("plan.txt", b"20 minutes")])
    assert lastro.cases.get(case.id).status == "queued"
    case = lastro.cases.resume(case.id)
    assert (case.status, case.result) == ("completed", "Launch / Add the slot. / Item 2 / 20 minutes")
    assert case.to_json()["spent"]["calls"] == 3
    assert lastro.cases.replay(case.id).departures == []
    assert lastro.cases.verify(case.id).payloads > 0
    assert any("ana answered demand" in entry["text"] for entry in lastro.cases.timeline(case.id))


def test_an_answer_that_fails_the_criteria_is_asked_for_again_with_what_it_lacked(lastro):
    case = lastro.run(review, topic())
    answer(lastro, case, "whenever")
    [again] = lastro.cases.resume(case.id).demands
    assert again.to_json()["feedback"] == "It names no slot."


def test_what_an_answer_leaves_open_stays_open(lastro):
    case = lastro.run(review, topic())
    answer(lastro, case, left_open="The room is not booked.")
    case = lastro.cases.resume(case.id)
    assert (case.status, str(case.open_points[0].reason)) == ("partial", "The room is not booked.")


def test_cancelling_the_case_withdraws_its_demand(lastro):
    case = lastro.run(review, topic())
    lastro.demands.take(case.demands[0].id, as_role="planning")
    assert (lastro.cases.cancel(case.id).status, statuses(lastro)) == ("cancelled", ["withdrawn"])
    with pytest.raises(InputError, match="demand_withdrawn"):
        lastro.demands.answer(case.demands[0].id, as_role="planning", result="late")
    assert "withdrew demand" in lastro.cases.timeline(case.id)[-2]["text"]


def test_a_changed_input_replaces_the_demand(lastro):
    case = lastro.run(review, topic())
    lastro.cases.supply(case.id, topic("merger"))
    assert [each.request for each in lastro.cases.resume(case.id).demands] == ["Plan merger"]
    assert statuses(lastro) == ["new", "withdrawn"]


def test_withdrawing_the_demand_ends_the_case_with_no_invented_answer(lastro):
    case = lastro.run(review, topic())
    lastro.demands.withdraw(case.demands[0].id, reason="No meeting.")
    case = lastro.cases.resume(case.id)
    assert (case.status, case.result) == ("partial", None)
    assert str(case.open_points[0].reason).endswith("No meeting.")


def test_a_fork_keeps_an_answer_and_leaves_an_open_demand_with_its_case(lastro):
    case = lastro.run(review, topic())
    early = lastro.cases.resume(lastro.cases.fork(case.id).id)
    assert early.demands[0].id != case.demands[0].id
    lastro.cases.cancel(early.id)

    answer(lastro, case)
    result = lastro.cases.resume(case.id).result
    assert lastro.cases.resume(lastro.cases.fork(case.id, step="closer").id).result == result
    assert sorted(statuses(lastro)) == ["answered", "withdrawn"]


def test_an_unanswered_demand_takes_the_case_to_its_owner_at_the_deadline(lastro, clock):
    case = lastro.run(review, topic())
    clock.advance(days=3)
    [late] = lastro.reviews.list(to="secretary")
    lastro.reviews.decide(late.id, "retry", by="secretary", reason="Wait.")
    assert (lastro.cases.resume(case.id).status, statuses(lastro)) == ("waiting", ["new"])
    answer(lastro, case)
    assert lastro.cases.resume(case.id).status == "completed"


def test_a_demand_cannot_cite_what_its_role_was_not_shown(lastro):
    @role(never="invent")
    def inventor(text: str) -> Reply | Demand:
        invented = Citation("minutes.txt", "1", "start", "It was approved.")
        return Demand(to="planning", request=text, expects="x", evidence=[invented], continuity=STOP)

    assert lastro.run(Flow("invent", roles=[inventor], goal=Reply), "x").status == "partial"
    assert lastro.demands.list() == []


def test_a_flow_takes_the_demand_only_when_a_person_starts_it(lastro):
    case = lastro.run(review, topic())
    lastro.work(until_idle=True)
    assert statuses(lastro) == ["new"]

    [worked] = lastro.demands.work(planning, as_role="planning")
    assert (worked.result, lastro.demands.work(planning, as_role="planning")) == ("Item 2", [])
    assert lastro.cases.resume(case.id).result.endswith("Item 2 / TO DISCUSS")


def test_a_recipient_asks_and_works_again_once_it_is_clarified(lastro):
    case = lastro.run(review, topic("it"))
    [asked] = lastro.demands.work(planning, as_role="planning")
    assert str(lastro.cases.get(case.id).open_points[0].reason).endswith("needs clarification: Plan what?")
    lastro.demands.clarify(asked.id, "The launch.")
    assert lastro.demands.work(planning, as_role="planning")[0].status == "answered"


def test_a_recipient_that_cannot_tell_returns_a_dependency(lastro):
    case = lastro.run(review, topic("party"))
    for _ in range(2):
        [held] = lastro.demands.work(planning, as_role="planning")
    assert (held.result, str(held.dependency[0]), len(held.history)) == (None, "There is no room.", 3)
    assert lastro.cases.resume(case.id).status == "waiting"


def test_a_recipient_that_waited_for_a_person_answers_when_its_case_ends(lastro):
    case = lastro.run(review, topic("costly launch"))
    assert str(lastro.demands.work(planning, as_role="planning")[0].dependency[0]) == "May it go in?"
    lastro.reviews.decide(lastro.reviews.list()[0].id, "approve", by="chair", reason="Yes.")
    lastro.work(until_idle=True)
    assert lastro.cases.get(case.id).status == "completed"


def test_starting_the_recipient_automatically_is_a_setting(lastro):
    lastro.demands.automate(planning, as_role="planning")
    case = lastro.cases.submit(review, topic())
    lastro.work(until_idle=True)
    assert lastro.cases.get(case.id).status == "completed"

    lastro.demands.automate(None, as_role="planning")
    case = lastro.cases.submit(review, topic("merger"))
    lastro.work(until_idle=True)
    assert (lastro.cases.get(case.id).status, lastro.demands.automated()) == ("waiting", {})


def test_a_flow_without_an_incoming_demand_takes_nothing(lastro):
    lastro.run(review, topic())
    with pytest.raises(InputError, match="flow_takes_no_demand"):
        lastro.demands.work(review, as_role="planning")
    assert statuses(lastro) == ["new"]


def test_erasure_takes_a_subjects_demands_and_leaves_the_others_whole(lastro):
    case = lastro.run(review, topic("employee:EMP-104"))
    answer(lastro, case, artefacts=[Source("plan.txt", b"private")])
    lastro.cases.resume(case.id)
    lastro.demands.add(to="planning", request="Call employee:EMP-104", expects="A call")
    other = lastro.demands.add(
        to="planning", request="Plan", expects="A slot", sources=[Source("a.txt", b"to discuss")]
    )

    receipt = lastro.privacy.erase("employee:EMP-104", reason="Request 7")
    assert (receipt.still_named_in, lastro.demands.list()) == ((), [other])
    assert lastro.demands.open(other.sources[0]).text == "to discuss"
    assert lastro.cases.verify(case.id).erased_by == receipt.id
