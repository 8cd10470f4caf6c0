from concurrent.futures import ThreadPoolExecutor

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from lastro import File, Flow, InputError, Lastro, LastroError, Profile, Step, Value, role
from lastro.reviews import Ask, Choice
from lastro.store import open_database
from lastro.testing import Crash, scripted
from tests.cases.shop import Checked, Order, Quote, Receipt, checker, decide, kinds, quoter, texts

shop = Flow("shop", roles=[quoter, checker], goal=Checked)
ASK = Ask("Fine?", approve=Choice("It goes on.", Checked(amount=1)))


def sql(db, statement):
    database = open_database(db)
    with database.transaction() as connection:
        rows = connection.run(statement, {})
    database.close()
    return rows


def test_a_repeated_submission_is_the_same_case_and_a_changed_one_is_not(lastro):
    flow = Flow("shop", roles=[scripted(quoter, Quote(amount=1), Quote(amount=2))], goal=Quote)
    first, again, changed = (lastro.run(flow, Order(amount=amount)) for amount in ("1", "1.00", "2"))
    assert first.id == again.id != changed.id
    assert lastro.run(Flow("shop", roles=[quoter], goal=Quote, version="2"), Order(amount=1)).id != first.id


def test_simultaneous_submissions_run_once(db):
    flow = Flow("shop", roles=[scripted(quoter, Quote(amount=1))], goal=Quote)
    with Lastro(db) as lastro, ThreadPoolExecutor(6) as pool:
        cases = list(pool.map(lambda _: lastro.run(flow, Order()), range(6)))
    assert len({(case.id, case.status) for case in cases}) == 1


def test_files_count_by_their_contents_and_are_stored_once(lastro, db):
    class Upload(Value):
        scan: File

    @role(reads=["scan"], never="x")
    def copier(upload: Upload, step: Step) -> File:
        return File.of("copy.bin", step.open(upload.scan).data)

    flow, data = Flow("shop", roles=[copier], goal=File), bytes(range(256)) * 4000
    queued = lastro.cases.submit(flow, Upload(scan=File.of("a.bin", data)))
    done = lastro.cases.resume(queued.id)
    assert done.open(done.result).data == data
    assert lastro.run(flow, Upload(scan=File.of("renamed.bin", data))).id == queued.id
    assert sql(db, "SELECT SUM(LENGTH(content)) FROM payloads")[0][0] < len(data) * 1.01


def test_a_later_case_on_the_same_subject_supersedes_and_resubmitting_restores(lastro, clock):
    flow = Flow("shop", roles=[quoter, scripted(checker, ASK, ASK, ASK)], goal=Checked)

    @flow.intake
    def identify(order: Order) -> Profile:
        return Profile(key=order.id)

    first = lastro.run(flow, Order(amount=1))
    clock.advance(seconds=1)
    second = lastro.run(flow, Order(amount=2))
    superseded = lastro.cases.get(first.id)
    assert (superseded.status, superseded.superseded_by) == ("cancelled", second.id)
    assert lastro.run(flow, Order(amount=1)).status == "waiting"
    assert [review.case for review in lastro.reviews.list()] == [first.id]


def test_inputs_that_the_intake_refuses_open_no_case(lastro):
    flow = Flow("shop", roles=[quoter], goal=Quote)
    flow.intake(lambda: File.read("no-such-file.xml"))
    with pytest.raises(InputError, match=r"no-such-file\.xml"):
        lastro.run(flow, Order())
    assert lastro.cases.list() == []


@pytest.mark.parametrize(("inputs", "code"), [((), "input_missing"), ((Receipt(number="1"),), "input_unmatched")])
def test_wrong_inputs_are_refused(lastro, inputs, code):
    with pytest.raises(InputError, match=code):
        lastro.run(shop, *inputs)


@pytest.mark.parametrize("death", [Crash(), KeyboardInterrupt()])
def test_the_same_call_goes_on_from_the_last_finished_step(lastro, death):
    roles = [scripted(quoter, Quote(amount=1)), scripted(checker, death, Checked(amount=1))]
    flow = Flow("shop", roles=roles, goal=Checked)
    with pytest.raises(type(death)):
        lastro.run(flow, Order())
    assert lastro.cases.list()[0].status == ("running" if isinstance(death, Crash) else "queued")
    assert lastro.run(flow, Order()).status == "completed"


def test_a_step_that_keeps_killing_its_process_goes_to_a_person(lastro):
    flow = Flow("shop", roles=[scripted(quoter, *[Crash()] * 5, Quote(amount=1))], goal=Quote)
    for _ in range(5):
        with pytest.raises(Crash):
            lastro.run(flow, Order())
    case = lastro.run(flow, Order())
    assert "5 processes in a row died" in texts(case)[0]
    assert decide(lastro, case, "retry").status == "completed"


def test_a_process_that_lost_its_lease_cannot_record_its_result(lastro, clock):
    calls = []

    @role(never="x")
    def frozen(order: Order, step: Step) -> Quote:
        calls.append(step)
        if len(calls) == 1:
            clock.advance(seconds=13)
            lastro.cases.resume(step.case)
            return Quote(amount=1)
        return Quote(amount=2)

    case = lastro.run(Flow("shop", roles=[frozen], goal=Quote), Order())
    assert (case.result.amount, kinds(lastro, case).count("delivered")) == (2, 1)


def test_a_case_goes_on_under_a_newer_flow_that_fits(lastro):
    @role(never="x")
    def newcomer(checked: Checked) -> Receipt:
        return Receipt(number="new")

    case = lastro.run(Flow("shop", roles=[quoter, scripted(checker, ASK)], goal=Checked), Order())
    lastro.cases.submit(Flow("shop", roles=[quoter, checker, newcomer], goal=Checked, version="2"), Order(id="other"))
    case = decide(lastro, case, "approve")
    assert (case.get(Receipt).number, case.to_json()["flow_version"]) == ("new", "2")


def test_a_case_says_why_it_cannot_go_on_under_a_newer_flow(db):
    with Lastro(db) as old:
        case = old.cases.submit(shop, Order())
    with Lastro(db, flows=[Flow("shop", roles=[checker], goal=Checked, version="2")]) as new:
        case = new.cases.resume(case.id)
    assert "cannot go on under version 2. The flow now needs the input Quote." in texts(case)[0]
    with Lastro(db, flows=[shop]) as restored:
        assert decide(restored, case, "retry").status == "completed"


def test_replay_calls_nothing_and_shows_where_a_changed_flow_departs(db):
    with Lastro(db) as lastro:
        case = lastro.run(shop, Order())
    with Lastro(db, flows=[Flow("shop", roles=[scripted(quoter), scripted(checker)], goal=Checked)]) as lastro:
        whole, early = lastro.cases.replay(case.id), lastro.cases.replay(case.id, until=3)
    assert (whole.case.result, whole.departures, early.case.known) == (case.result, [], ["Order", "Quote"])

    @role(never="x")
    def shortcut(order: Order) -> Checked: ...

    with Lastro(db, flows=[Flow("shop", roles=[quoter, shortcut], goal=Checked)]) as lastro:
        codes = [each.code for each in lastro.cases.replay(case.id).departures]
    assert codes == ["replay_not_routed", "replay_not_at_rest"]


def test_a_fork_keeps_the_steps_before_it_and_leaves_the_original_alone(lastro):
    roles = [scripted(quoter, Quote(amount=1)), scripted(checker, Checked(amount=1), Checked(amount=2))]
    case = lastro.run(Flow("shop", roles=roles, goal=Checked), Order())
    forked = lastro.cases.resume(lastro.cases.fork(case.id, step="checker").id)
    assert (forked.result.amount, lastro.cases.get(case.id).result.amount) == (2, 1)
    assert lastro.cases.verify(forked.id).events > 0


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE events SET body = REPLACE(body, 'quoter', 'forger') WHERE seq = 3",
        "DELETE FROM events WHERE seq = 3",
        "DELETE FROM events WHERE seq >= 4",
        "UPDATE cases SET status = 'partial'",
        "UPDATE payloads SET content = (SELECT salt FROM tenants) WHERE LENGTH(content) = 19",
        "DELETE FROM payloads WHERE LENGTH(content) = 19",
    ],
)
def test_verify_finds_whatever_was_changed_or_removed(lastro, db, tampering):
    case = lastro.run(shop, Order())
    assert lastro.cases.verify(case.id).events == 5
    sql(db, tampering)
    with pytest.raises(LastroError, match="changed or removed"):
        lastro.cases.verify(case.id)


def test_events_hold_no_content(lastro, db):
    ask = Ask("Is SECRET fine?", approve=Choice("SECRET goes on.", Checked(amount=1)))
    flow = Flow("shop", roles=[quoter, scripted(checker, OSError("SECRET"), ask)], goal=Checked)
    case = lastro.run(flow, Order(id="SECRET"))
    assert decide(lastro, case, "approve", by="SECRET", reason="SECRET").status == "completed"
    assert not any("SECRET" in str(sql(db, f"SELECT * FROM {table}")) for table in ("events", "cases", "reviews"))


def test_another_tenant_sees_nothing(lastro):
    case = lastro.run(Flow("shop", roles=[quoter, scripted(checker, ASK)], goal=Checked), Order())
    other = lastro.acting_as("someone", tenant="other")
    assert (other.cases.list(), other.reviews.list()) == ([], [])
    with pytest.raises(InputError, match="case_not_found"):
        other.cases.get(case.id)
    with pytest.raises(InputError, match="review_not_found"):
        decide(other, case, "approve")


def test_a_worker_advances_every_tenant(db):
    with Lastro(db) as lastro:
        tenants = [lastro.acting_as("someone", tenant=name) for name in "ab"]
        for workspace in tenants:
            for amount in range(10):
                workspace.cases.submit(shop, Order(amount=amount))
        lastro.work(until_idle=True)
        assert [len(workspace.cases.list(status="completed")) for workspace in tenants] == [10, 10]


def test_spans_follow_the_genai_conventions_and_carry_no_content(lastro, monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)
    flaky = scripted(quoter, OSError("SECRET"), Quote(amount=1))
    case = lastro.run(Flow("shop", roles=[flaky], goal=Quote), Order(id="SECRET"))

    failed, workflow, *_ = spans = exporter.get_finished_spans()
    assert (failed.name, workflow.name) == ("invoke_agent quoter", "invoke_workflow shop")
    assert failed.parent.span_id == workflow.context.span_id
    assert failed.attributes == {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": "quoter",
        "gen_ai.conversation.id": case.id,
        "error.type": "OSError",
    }
    assert not any("SECRET" in span.to_json() for span in spans)


def test_content_that_was_changed_in_the_store_is_never_worked_on(lastro, db):
    case = lastro.cases.submit(shop, Order(amount=150))
    forged = Order(amount=950).model_dump_json().encode()
    database = open_database(db)
    with database.transaction() as connection:
        change = "UPDATE payloads SET content = :forged WHERE LENGTH(content) = :size"
        connection.run(change, {"forged": forged, "size": len(forged)})
    database.close()
    with pytest.raises(LastroError, match="missing or was changed"):
        lastro.cases.resume(case.id)
