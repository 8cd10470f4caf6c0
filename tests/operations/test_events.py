import json
from itertools import permutations

import pytest

from lastro import Effect, File, Flow, InputError, Lastro, Step, Value, role
from lastro.events import CloudEvent
from tests.operations.site import JOAO, MAPPING, SOURCES, STATUS, event, fact


class Notice(Value):
    about: str
    event: str


class Sent(Value):
    key: str


def notifier(*types, then=lambda step: None):
    @role(never="decide", effect=Effect())
    def notify(notice: Notice, step: Step) -> Sent:
        then(step)
        return Sent(key=step.key)

    flow = Flow("notify", roles=[notify], goal=Sent)

    @flow.on(*types)
    def start(event: CloudEvent) -> Notice:
        return Notice(about=event.subject or "", event=event.id)

    return flow


def run_queued(lastro):
    for _ in range(50):
        if not (queued := lastro.cases.list(status="queued")):
            return
        lastro.cases.resume(queued[0].id)
    pytest.fail("the cases never stopped starting each other")


def test_state_is_the_same_in_whatever_order_events_arrive(lastro):
    story = [event(str(day), status, f"2025-12-0{day}T10:00:00Z") for day, status in enumerate("ABA", 1)]
    for number, order in enumerate(permutations(story)):
        tenant = lastro.acting_as("ana", tenant=f"t{number}")
        tenant.sources.add(SOURCES)
        tenant.events.map([MAPPING])
        assert tenant.events.add([*order, order[0]]).counts == {
            "applied": 3,
            "unmapped": 0,
            "duplicate": 1,
            "refused": 0,
        }
        days = ("2025-11-30", "2025-12-01", "2025-12-02", "2025-12-31")
        assert [tenant.facts.get(JOAO, STATUS, at=day).value for day in days] == [None, "A", "B", "A"]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("one.json", lambda events: json.dumps(events[0], indent=2)),
        ("batch.json", json.dumps),
        ("batch.jsonl", json.dumps),
        ("lines.jsonl", lambda events: "\ufeff" + "\r\n\r\n".join(map(json.dumps, events))),
    ],
)
def test_a_file_may_be_one_event_a_batch_or_lines(lastro, tmp_path, name, write):
    (tmp_path / name).write_text(write([event("1"), event("2")]), "utf-8")
    assert lastro.events.add(tmp_path / name).counts["unmapped"] == (1 if name == "one.json" else 2)


def test_the_examples_of_the_standard_are_read(lastro, shared_data):
    for path in sorted((shared_data / "formats" / "cloudevents").glob("example-*.json")):
        counts = lastro.acting_as("ana", tenant=path.stem).events.add(path).counts
        assert (counts["refused"], counts["unmapped"] > 0) == (0, True)


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ("{oops", "not valid JSON"),
        (json.dumps(event("2", time="2025-12-01T10:00:00")), "time"),
        (json.dumps(event("2", specversion="0.3")), "specversion"),
        (json.dumps(event(None)), '"id"'),
        (json.dumps(event("2", float("nan"))), "NaN is not a number"),
        (json.dumps(event("2", "\ud800")), "data"),
        (json.dumps(event("1", "EXPIRED")), "said something else"),
    ],
)
def test_a_bad_event_is_named_by_its_line_and_the_rest_go_in(lastro, tmp_path, bad, words):
    (tmp_path / "e.jsonl").write_text("\n".join([json.dumps(event("1")), bad, json.dumps(event("3"))]))
    report = lastro.events.add(tmp_path / "e.jsonl")
    [error] = report.refused
    assert ("e.jsonl, line 2" in str(error), words in str(error), report.counts["unmapped"]) == (True, True, 2)


def test_a_bad_event_is_explained_in_portuguese(lastro):
    old, undated = lastro.events.add([event("1", specversion="0.3"), event("2", time="17")]).refused
    assert '"specversion": deve ser um destes' in old.message.say("pt")
    assert '"time": escreva um instante' in undated.message.say("pt")


def test_a_mapping_believes_only_its_own_source(lastro):
    lastro.events.map([MAPPING])
    lastro.events.add(event("1", source="/someone-else"))
    assert lastro.facts.get(JOAO, STATUS).status == "unknown"


def test_an_event_that_fits_no_mapping_is_kept_and_applied_once_that_is_mended(lastro):
    lastro.events.map([MAPPING])
    [error] = lastro.events.add(event("1", data={"courses": [{"state": "VALID", "ok": True}, {"ok": False}]})).refused
    assert "data.status" in str(error)
    assert [notice.alert.kind for notice in lastro.knowledge.alerts.open()] == ["VALIDATION_FAILURE"]
    facts = [MAPPING["facts"][0] | {"object": "{item.state}", "validUntil": "{item.until?}"}]
    lastro.events.map([MAPPING | {"each": "data.courses", "when": {"item.ok": True}, "facts": facts}])
    assert lastro.events.apply().counts["applied"] == 1
    assert (lastro.facts.get(JOAO, STATUS).value, lastro.knowledge.alerts.open()) == ("VALID", [])


@pytest.mark.parametrize("change", [{"sourceId": "nowhere"}, {"facts": []}, {"source": None}, {"colour": 1}])
def test_a_bad_mapping_lets_none_in(lastro, change):
    with pytest.raises(InputError):
        lastro.events.map([MAPPING, MAPPING | {"name": "other"} | change])
    assert lastro.events.mappings() == []


def test_changes_go_out_with_the_lineage_of_their_cause(lastro):
    lastro.events.map([MAPPING])
    lastro.events.add(event("1", correlationid="batch-9"))
    [change] = lastro.events.outgoing()
    assert (change.type, change.subject, change.data["change"]) == ("KnowledgeUpdated", JOAO, "CREATED")
    assert (change.causationid, change.correlationid, change.depth) == ("1", "batch-9", 1)
    assert lastro.events.add(change).counts["duplicate"] == 1
    assert lastro.events.outgoing(change.data["revision"]) == []


def test_an_event_starts_one_case_only_where_the_flow_is_subscribed(lastro):
    lastro.events.add(event("before"))
    lastro.events.subscribe(notifier("TrainingUpdated"))
    lastro.events.add([event("1"), event("1"), event("2", type="Other")])
    other = lastro.acting_as("ana", tenant="other")
    other.events.add(event("1"))
    [case] = lastro.cases.list()
    assert [each["cases"] for each in lastro.events.received() if each["cases"]] == [[case.id]]
    assert (lastro.cases.get(case.id).get(Notice).event, other.cases.list()) == ("1", [])


def test_an_expiry_by_the_clock_and_an_alert_start_cases(lastro, clock):
    lastro.facts.add([fact(JOAO, "permit", "yes", "sst", validUntil="2026-01-02"), fact(JOAO, STATUS, "VALID")])
    lastro.events.subscribe(notifier("KnowledgeUpdated", "KNOWLEDGE_STALE"))
    clock.advance(days=3)
    lastro.duties.run()
    lastro.duties.run()
    started = [each["event"]["type"] for each in lastro.events.received() if each["cases"]]
    assert (sorted(started), len(lastro.cases.list())) == (["KNOWLEDGE_STALE", "KnowledgeUpdated"], 2)


def test_a_change_that_the_subscription_may_not_read_starts_nothing(lastro):
    lastro.events.subscribe(notifier("KnowledgeUpdated"))
    lastro.facts.add([fact(JOAO, "medical:fit", False)], readers="medical")
    lastro.duties.run("reactions")
    assert lastro.cases.list() == []


@pytest.mark.parametrize("trigger", ["TrainingUpdated", "KnowledgeUpdated"])
@pytest.mark.parametrize("echoes", ["case", "key", "nothing"])
def test_a_loop_through_a_case_and_its_effect_is_stopped(lastro, clock, trigger, echoes):
    sent = []

    def answer(step):
        sent.append(step.key)
        clock.advance(seconds=1)
        lineage = {} if echoes == "nothing" else {"causationid": getattr(step, echoes), "subject": f"E-{len(sent)}"}
        lastro.events.add(event(f"echo-{len(sent)}", f"v{len(sent)}", clock.now().isoformat(), **lineage))

    lastro.events.map([MAPPING])
    lastro.events.subscribe(notifier(trigger, "VALIDATION_FAILURE", then=answer))
    lastro.events.add(event("first"))
    run_queued(lastro)
    [notice] = lastro.knowledge.alerts.open()
    assert ("loop" in str(notice.alert.message), len(sent) >= 4) == (True, True)


def test_events_about_one_subject_that_are_far_apart_are_no_loop(lastro, clock):
    lastro.events.subscribe(notifier("TrainingUpdated"))
    for number in range(12):
        lastro.events.add(event(str(number), correlationid="same"))
        run_queued(lastro)
        clock.advance(hours=1)
    assert (len(lastro.cases.list(status="completed")), lastro.knowledge.alerts.open()) == (12, [])


def test_a_start_that_this_process_cannot_make_is_owed_to_one_that_can(lastro, db, clock):
    lastro.events.subscribe(notifier("TrainingUpdated"))
    with Lastro(db, clock=clock) as stranger:
        stranger.events.add(event("1"))
        assert stranger.duties.run("reactions")[0].counts["owed"] == 1
    assert len(lastro.knowledge.alerts.open()) == 1
    assert lastro.duties.run("reactions")[0].counts["owed"] == 0
    assert (len(lastro.cases.list()), lastro.knowledge.alerts.open()) == (1, [])


def test_a_changed_document_is_an_event_for_those_who_may_read_it(lastro, add_document):
    add_document("rules.md", "Helmets are blue.")
    first = lastro.documents.get("rules.md").to_json()["version"]
    add_document("rules.md", "Helmets are blue.")
    lastro.documents.reviewed("rules.md")
    add_document("rules.md", "Helmets are red.")
    add_document("pay.md", "Pay is low.", readers="hr")
    lastro.documents.revoke("rules.md", reason="wrong")

    told = [each.data for each in lastro.events.outgoing()]
    assert [(each["change"], each["version"] == first) for each in told] == [
        ("CREATED", True),
        ("UPDATED", False),
        ("REVOKED", False),
    ]
    assert "pay.md" in [each.data["documentId"] for each in lastro.events.outgoing(roles="hr")]


def test_a_document_starts_a_case_which_goes_with_its_subject(lastro, add_document):
    lastro.events.subscribe(notifier("DocumentChanged"))
    add_document("aso.md", "Fit for work.", subjects=JOAO)
    add_document("pay.md", "Pay is low.", readers="hr")
    lastro.duties.run("reactions")
    [case] = lastro.cases.list(flow="notify")
    run_queued(lastro)
    assert list(lastro.privacy.erase(JOAO, reason="request 17").cases) == [case.id]
    assert (lastro.events.received(), lastro.events.outgoing()) == ([], [])


def test_what_a_reaction_publishes_starts_no_other(lastro, add_document):
    @role(never="decide", reads=["digests"], effect=Effect())
    def digest(event: CloudEvent, step: Step) -> Sent:
        step.publish(File.of("digest.md", f"After {event.id}.".encode()), collection="digests", owner="sst")
        return Sent(key=step.key)

    flow = Flow("digest", roles=[digest], goal=Sent)

    @flow.on("DocumentChanged")
    def start(event: CloudEvent) -> CloudEvent:
        return event

    lastro.events.subscribe(flow)
    add_document("rules.md", "Helmets are blue.")
    for _ in range(2):
        lastro.duties.run("reactions")
        run_queued(lastro)
    assert [each.status for each in lastro.cases.list(flow="digest")] == ["completed"]
    assert [each.data["documentId"] for each in lastro.events.outgoing()] == ["rules.md", "digest.md"]
