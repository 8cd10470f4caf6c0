"""What real processes are put through. Each must pass as the engine is, and fail with a bug planted in it."""

import signal
from pathlib import Path

import psutil

from tests.proof.payments import LIMIT

RECEIPT_BYTES = 400_000


def kill_workers_around_an_approval(fleet):
    """Two cases lose one worker in a plain step, and another just before and just after the payment arrives."""
    invoices = ["unsent", "sent"]
    cases = [fleet.submit(invoice, amount=LIMIT + 1) for invoice in invoices]
    checking = [fleet.bank.hold("check", invoice) for invoice in invoices]
    paying = [fleet.bank.hold("prepare", "unsent"), fleet.bank.hold("pay", "sent")]
    fleet.worker()
    fleet.caught(*checking).end()

    fleet.worker()
    fleet.until(lambda: all(fleet.status(case) == "waiting" for case in cases))
    assert not fleet.bank.payments, "a payment went out without its approval"
    for review in fleet.lastro.reviews.list():
        fleet.start("review", "decide", review.id, "--choice", "approve", "--reason", "due", "--by", "boss").output()
    fleet.caught(*paying).end()

    fleet.worker("--until-idle").output()
    fleet.check_paid_once(*invoices)


def freeze_a_worker_about_to_pay(fleet):
    case, hold = fleet.submit("a"), fleet.bank.hold("prepare", "a")
    fleet.worker("--concurrency", 1, lease=1)
    frozen = fleet.caught(hold)
    frozen.send_signal(signal.SIGSTOP)
    fleet.worker("--until-idle").output()
    assert fleet.status(case) == "completed"
    history = fleet.lastro.cases.timeline(case)

    hold.released.set()
    frozen.send_signal(signal.SIGCONT)
    later = fleet.submit("b")  # with room for one case, the worker is through with the first once it has run this
    fleet.until(lambda: fleet.status(later) == "completed")
    fleet.check_paid_once("a", "b")
    assert fleet.lastro.cases.timeline(case) == history, "a worker wrote to a case that it had lost"


def restart_the_server_during_a_payment(fleet, server):
    case, hold = fleet.submit("a"), fleet.bank.hold("pay", "a")
    worker = fleet.worker("--concurrency", 1, lease=1)
    fleet.caught(hold)
    queued = fleet.submit("b")
    server.crash()
    hold.released.set()
    assert fleet.start("case", "list").output(code=1)["error"]["code"] == "store_failed"
    fleet.until(lambda: "store_failed" in worker.log)

    server.start()
    fleet.until(lambda: fleet.status(case) == fleet.status(queued) == "completed")
    fleet.check_paid_once("a", "b")
    worker.terminate()
    worker.output()


def fill_the_disk_under_a_run(fleet):
    hold = fleet.bank.hold("pay", "a")
    run = fleet.run("a", receipt_bytes=RECEIPT_BYTES)
    fill_the_disk(fleet, hold)
    error = run.output(code=1)["error"]
    assert (error["code"], fleet.db in error["message"], "not full" in error["hint"]) == ("store_failed", True, True)
    [case] = fleet.lastro.cases.list()
    fleet.lastro.cases.verify(case.id)

    assert fleet.run("a", receipt_bytes=RECEIPT_BYTES).output()["status"] == "completed"
    fleet.check_paid_once("a")


def fill_the_disk(fleet, hold):
    """Release the call, leaving its process room for only half of the receipt. Gives a function that makes room.

    A limit on the size of files cuts a write short as a full disk does, and needs no privilege.
    """
    process = psutil.Process(fleet.caught(hold).pid)
    before = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (Path(f"{fleet.db}-wal").stat().st_size + RECEIPT_BYTES // 2, before[1]))
    hold.released.set()
    return lambda: process.rlimit(psutil.RLIMIT_FSIZE, before)
