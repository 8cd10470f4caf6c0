import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from lastro import InputError, Lastro, Principal
from lastro.capabilities import capability
from lastro.events import Duty
from tests.operations.site import JOAO, MARIA, SOURCES, STATUS, fact


@pytest.fixture
def lms():
    class Lms:
        def __init__(self):
            self.asked, self.down = [], False

    state = Lms()

    @capability("lms.training", version="2", effect=False, refreshes="lms", roles=["safety"])
    def training(subject: str, predicate: str) -> list[dict]:
        state.asked.append(subject)
        if state.down:
            raise ConnectionError(subject)
        return [{"type": "FACT", "object": "EXPIRED", "provenance": {"sourceId": "sst"}}]

    state.capability = training
    return state


@pytest.fixture
def stale(db, clock, lms):
    with Lastro(
        db, clock=clock, principal=Principal("ana", frozenset(["safety"])), capabilities=[lms.capability]
    ) as lastro:
        lastro.sources.add(SOURCES)
        lastro.facts.add([fact(JOAO, STATUS, "VALID"), fact(MARIA, STATUS, "VALID")])
        assert (lastro.facts.get(JOAO, STATUS).freshness, lms.asked) == ("FRESH", [])
        clock.advance(days=2)
        yield lastro


def kinds(lastro):
    return [notice.alert.kind for notice in lastro.knowledge.alerts.open()]


def test_a_stale_value_is_refreshed_when_it_is_read(stale, lms):
    answer = stale.facts.get(JOAO, STATUS)
    provenance = answer.records[0].to_json()["provenance"]
    assert (answer.value, answer.freshness, lms.asked) == ("EXPIRED", "FRESH", [JOAO])
    assert (provenance["sourceId"], provenance["transformation"]) == ("lms", "capability lms.training 2")


def test_nothing_is_asked_for_the_past_for_a_reader_without_the_role_or_for_another_tenant(stale, clock, lms):
    other = stale.acting_as(stale.principal, tenant="other")
    other.sources.add(SOURCES)
    other.facts.add([fact(JOAO, STATUS, "VALID", observedAt="2025-01-01")])
    read = [stale.facts.get(JOAO, STATUS, known_at=clock.now()), stale.facts.get(JOAO, STATUS, roles=[])]
    assert ({each.freshness for each in (*read, other.facts.get(JOAO, STATUS))}, lms.asked) == ({"STALE"}, [])


def test_a_source_that_is_down_leaves_the_value_stale_and_an_alert_until_it_is_back(stale, clock, lms):
    lms.down = True
    answers = [stale.facts.get(subject, STATUS) for subject in (JOAO, MARIA)]
    assert {(each.value, each.freshness) for each in answers} == {("VALID", "STALE")}
    assert (kinds(stale), lms.asked) == (["SOURCE_UNAVAILABLE"], [JOAO])
    lms.down = False
    clock.advance(minutes=2)
    assert (stale.facts.get(JOAO, STATUS).freshness, kinds(stale)) == ("FRESH", [])


def test_a_worker_refreshes_what_nobody_reads(stale, lms):
    stale.acting_as("worker").work(until_idle=True)
    assert (sorted(lms.asked), kinds(stale)) == ([JOAO, MARIA], [])


def test_an_acknowledged_alert_returns_only_with_its_condition(lastro, clock):
    lastro.facts.add([fact(JOAO, STATUS, "VALID")])
    clock.advance(days=2)
    lastro.duties.run()
    [notice] = lastro.knowledge.alerts.open()
    lastro.knowledge.alerts.acknowledge(notice.alert.id, note="asked the LMS team")
    lastro.duties.run()
    assert (kinds(lastro), lastro.knowledge.alerts.open(acknowledged=True)[0].acknowledgement.by) == ([], "ana")
    lastro.facts.add([fact(JOAO, STATUS, "VALID")], observed_at=clock.now())
    lastro.duties.run()
    clock.advance(days=2)
    lastro.duties.run()
    assert kinds(lastro) == ["KNOWLEDGE_STALE"]
    with pytest.raises(InputError, match="alert_not_found"):
        lastro.knowledge.alerts.acknowledge("a-0")


def test_a_lapsed_certification_and_an_overdue_document_raise_alerts(lastro, clock, add_document):
    lastro.facts.add([fact(JOAO, STATUS, "VALID", "sst")], verified_by="bia", until="2026-01-05")
    add_document("rules.md", "Wear a helmet.", review_every="5d")
    clock.advance(days=10)
    lastro.duties.run()
    assert kinds(lastro) == ["KNOWLEDGE_STALE"] * 2


def test_a_duty_is_done_once_in_its_period_by_many_workers(lastro, db, clock):
    done = []
    duty = Duty("poll", timedelta(hours=1), lambda workspace: done.append(workspace.tenant))

    def work(_):
        with Lastro(db, clock=clock, duties=[duty]) as worker:
            worker.work(until_idle=True)

    for minutes, expected in ((0, 1), (59, 1), (2, 2)):
        clock.advance(minutes=minutes)
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(work, range(3)))
        assert done == ["default"] * expected


def test_a_run_under_way_is_left_alone_until_it_is_taken_for_dead(db, clock):
    entered, release, runs = threading.Event(), threading.Event(), []

    def hang(_):
        runs.append(1)
        if len(runs) == 1:
            entered.set()
            release.wait(30)

    with (
        Lastro(db, clock=clock, duties=[Duty("poll", timedelta(hours=1), hang)]) as lastro,
        ThreadPoolExecutor() as pool,
    ):
        pool.submit(lastro.duties.run, "poll")
        entered.wait(30)
        seen = [lastro.duties.run("poll")[0].running, len(runs)]
        clock.advance(minutes=16)
        seen += [lastro.duties.run("poll")[0].running, len(runs)]
        release.set()
    assert seen == [True, 1, False, 2]


def test_a_duty_that_fails_is_recorded_and_stops_no_other(db, clock):
    duties = [Duty("a", timedelta(hours=1), lambda _: 1 / 0), Duty("b", timedelta(hours=1), lambda _: {"n": 1})]
    with Lastro(db, clock=clock, duties=duties) as lastro:
        assert [(each.error, each.counts) for each in lastro.duties.run("a", "b")] == [
            ("ZeroDivisionError", {}),
            (None, {"n": 1}),
        ]


def test_health_measures_what_it_can_and_says_what_it_cannot(lastro, clock):
    assert {each.value for each in lastro.knowledge.health().measures.values()} == {None}
    lastro.facts.add([fact(JOAO, STATUS, "VALID", observedAt="2025-01-01"), fact(JOAO, STATUS, "EXPIRED", "sst")])
    lastro.facts.add([fact(MARIA, STATUS, "VALID"), fact(MARIA, "role", "welder")])
    lastro.facts.correct(MARIA, "role", "fitter", reason="moved")
    lastro.search("unheard of")
    measures = lastro.knowledge.health().measures
    assert {name: (each.count, each.of) for name, each in measures.items() if each.value is not None} == {
        "freshness": (2, 4),
        "coverage": (0, 1),
        "conflict_rate": (1, 3),
        "stale_rate": (1, 3),
        "validation_rate": (0, 1),
        "source_authority": (4, 4),
    }
    assert "--questions" in measures["retrieval_accuracy"].to_json()["not_measured"]
