import signal

from tests.proof import ordeals
from tests.proof.fleet import FOR_EVER, PATIENCE
from tests.proof.payments import DIED


def test_a_case_with_an_approval_comes_through_killed_workers_with_its_effect_done_exactly_once(fleet):
    ordeals.kill_workers_around_an_approval(fleet)


def test_a_frozen_workers_case_is_taken_over_and_on_waking_it_neither_pays_nor_writes(postgres_url, fleet_on):
    ordeals.freeze_a_worker_about_to_pay(fleet_on(postgres_url))


def test_on_sigterm_a_worker_finishes_its_step_and_hands_the_case_back(fleet):
    case, hold = fleet.submit("a"), fleet.bank.hold("pay", "a")
    fleet.worker()
    worker = fleet.caught(hold)
    worker.terminate()
    fleet.until(lambda: "Stopping" in worker.log)
    hold.released.set()
    assert worker.output() == {"stopped": True}
    stopped = fleet.lastro.cases.get(case)
    assert (stopped.status, fleet.bank.callers("file", "a")) == ("queued", [])

    calls = len(fleet.bank.calls)
    fleet.worker("--until-idle").output()
    assert [call.step for call in fleet.bank.calls[calls:]] == ["file"]
    fleet.check_paid_once("a")


def test_a_second_signal_ends_a_worker_whose_step_hangs(file, fleet_on):
    fleet = fleet_on(file)
    hold = fleet.bank.hold("check", "a")
    fleet.submit("a")
    fleet.worker()
    worker = fleet.caught(hold)
    worker.send_signal(signal.SIGINT)
    fleet.until(lambda: "Stopping" in worker.log)
    worker.terminate()
    assert worker.wait(PATIENCE) == -signal.SIGTERM


def test_workers_share_a_store_and_no_step_runs_twice(fleet):
    invoices = [str(number) for number in range(30)]
    holds = [fleet.bank.hold("check", invoice) for invoice in invoices]
    for invoice in invoices:
        fleet.submit(invoice)
    workers = [fleet.worker("--until-idle") for _ in range(3)]
    fleet.until(lambda: len({call.pid for call in fleet.bank.calls}) == len(workers))
    for hold in holds:
        hold.released.set()
    for worker in workers:
        worker.output()
        assert "Traceback" not in worker.log
    fleet.check_paid_once(*invoices)
    assert {len(fleet.bank.callers(step, invoice)) for step in ("check", "file") for invoice in invoices} == {1}


def test_after_kill_9_the_same_run_goes_on_without_waiting_for_the_lease(fleet):
    hold = fleet.bank.hold("pay", "a")
    fleet.run("a")
    fleet.caught(hold).end()
    with fleet.lastro._database.transaction() as connection:
        connection.run("UPDATE cases SET wake_at = wake_at + :more", {"more": FOR_EVER * 10**6})
    assert fleet.run("a").output()["status"] == "completed"
    assert len(fleet.bank.callers("check", "a")) == 1
    fleet.check_paid_once("a")


def test_a_step_that_keeps_killing_its_process_goes_to_a_person_and_spares_its_neighbour(file, fleet_on):
    fleet = fleet_on(file)
    poisonous, _ = fleet.submit("poison", poisonous=True), fleet.submit("neighbour")
    assert [fleet.worker("--until-idle").wait(PATIENCE) for _ in range(6)] == [*[DIED] * 5, 0]
    [review] = fleet.lastro.cases.get(poisonous).reviews
    assert review.question.text.code == "keeps_crashing"
    fleet.check_paid_once("neighbour")
