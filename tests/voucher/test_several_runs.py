"""Once any run knows that a batch is posted, no other asks about it or sends anyone to import it."""

import pytest

from lastro.flows import voucher
from tests.voucher.conftest import Outcome
from tests.voucher.servers import lunch


@pytest.fixture
def queue(lastro, config, provider, erp):
    """Queue a run that exports its batches, as the console and the API do."""
    provider.transactions = [lunch("t1")]
    path = config(erp={"tipo": "csv", "pasta": "lotes"}, cadastros=erp.master)
    return lambda: voucher.run(lastro, voucher.read_config(lastro, path), detach=True).id


def go(lastro, case):
    return Outcome(lastro.cases.resume(case))


def test_a_queued_run_takes_the_place_of_the_one_that_waits(db, lastro, queue, decide, provider):
    old = go(lastro, queue()).case.id
    provider.transactions.append(lunch("t2"))
    new = go(lastro, queue())
    assert [review.case for review in lastro.reviews.list()] == [new.case.id]
    assert "Import " not in str(Outcome(lastro.cases.get(old)))

    decide(new)
    assert go(lastro, new.case.id)["status"] == "completed"
    earlier = Outcome(lastro.cases.get(old))
    assert (earlier["superseded_by"], earlier.states, earlier["itens_humanos"]) == (new.case.id, ["lancado"], [])


def test_a_run_that_ended_unconfirmed_stops_asking_for_the_import(lastro, queue, decide):
    old = go(lastro, queue())
    decide(old, "reject")
    assert "Import " in str(go(lastro, old.case.id)["open_points"])
    new = go(lastro, queue())
    assert new.case.reviews
    assert "Import " not in str(Outcome(lastro.cases.get(old.case.id)))


def test_a_later_run_stops_asking_about_what_an_earlier_one_confirms(db, lastro, queue, decide, provider):
    old = go(lastro, queue())
    decide(old)  # recorded, and no worker has gone on with it yet
    provider.transactions.append(lunch("t2"))
    new = go(lastro, queue())
    confirmed = old["retornos"][0]["lote_id"]
    assert confirmed in str(new["open_points"])

    go(lastro, old.case.id)
    assert lastro.reviews.list() == []
    again = go(lastro, new.case.id)
    assert (len(again.case.reviews), sorted(again.states)) == (1, ["exportado", "lancado"])
    assert confirmed not in str(again["open_points"])


def test_a_question_about_a_batch_in_doubt_is_withdrawn_once_a_later_run_finds_it(db, lastro, run, provider, erp):
    provider.transactions, erp.faults["POST"], answer = [lunch("t1")], [erp.takes_it_and_hangs_up], erp.answer
    erp.answer = lambda request: (500, {}) if "/lotes/" in request.path else answer(request)
    assert [run()["status"] for _ in range(2)] == ["waiting"] * 2
    erp.answer = answer
    last = run()
    assert (last["status"], len(erp.posts), lastro.reviews.list()) == ("completed", 1, [])
    assert {each.status for each in lastro.cases.list()} <= {"completed", "cancelled"}
