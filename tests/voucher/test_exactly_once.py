import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from lastro import Lastro
from lastro.flows import voucher
from tests.voucher.servers import HANG_UP, lunch

MONTH = [lunch(f"t{number:02}", day=1 + number % 3) for number in range(12)]
NAMES = sorted(each["id"] for each in MONTH)


def test_a_lost_reply_is_settled_by_asking_and_the_batch_is_not_sent_again(db, run, provider, erp):
    provider.transactions, erp.faults["POST"] = MONTH, [erp.takes_it_and_hangs_up] * 2
    result = run()
    assert (result["status"], erp.references, len(erp.posts)) == ("completed", NAMES, 3)
    assert sorted(each["protocolo"] for each in result["retornos"]) == ["P1", "P2", "P3"]


@pytest.mark.parametrize("reply", [HANG_UP, (503, {}), (200, b"<html>"), (409, {})])
def test_a_batch_that_is_still_absent_after_the_settling_time_is_sent_again(run, provider, erp, clock, reply):
    provider.transactions, erp.faults["POST"], start = [lunch("t1")], [lambda _: reply], clock.now()
    assert (run()["status"], erp.references, len(erp.posts)) == ("completed", ["t1"], 2)
    assert timedelta(seconds=5) <= clock.now() - start < timedelta(seconds=15)


@pytest.mark.parametrize(("settings", "delay"), [({}, 9), ({"acomodacao": 60}, 59)])
def test_a_batch_that_shows_up_late_is_waited_for(run, provider, erp, clock, settings, delay):
    provider.transactions, erp.faults["POST"] = [lunch("t1")], [erp.takes_it_and_hangs_up]
    visible, answer = clock.now() + timedelta(seconds=delay), erp.answer
    erp.answer = lambda request: (404, {}) if "/lotes/" in request.path and clock.now() < visible else answer(request)
    assert (run(erp=settings)["status"], erp.references) == ("completed", ["t1"])


def test_an_idempotent_erp_gets_the_same_key_again_without_the_wait(run, provider, erp, clock):
    provider.transactions, erp.faults["POST"], start = [lunch("t1")], [lambda _: HANG_UP], clock.now()
    assert run(erp={"idempotente": True})["status"] == "completed"
    assert len({request.headers["Idempotency-Key"] for request in erp.posts}) == 1 < len(erp.posts)
    assert clock.now() - start < timedelta(seconds=5)


def test_while_the_erp_cannot_be_asked_nothing_is_sent_again(db, run, provider, erp):
    provider.transactions, erp.faults["POST"], answer = [lunch("t1")], [erp.takes_it_and_hangs_up], erp.answer
    erp.answer = lambda request: (500, {}) if "/lotes/" in request.path else answer(request)
    result = run()
    assert (result["status"], result.states, result.counts["pendente"]) == ("waiting", ["selado"], 1)
    erp.answer = answer
    assert (run()["status"], len(erp.posts)) == ("completed", 1)


def test_a_later_run_sends_what_was_sealed_while_the_erp_turned_it_away(db, lastro, run, provider, erp):
    provider.transactions, erp.faults["POST"] = [lunch("t1")], [lambda _: (401, {})] * 4
    assert run()["status"] == "waiting"
    assert (run()["status"], erp.references, lastro.reviews.list()) == ("completed", ["t1"], [])


@pytest.mark.parametrize(
    ("damage", "state"),
    [
        (lambda batches: batches.insert(0, batches[0] | {"protocolo": "late"}), "duplicado"),
        (lambda batches: batches[0]["linhas"][0].update(valor=3), "divergente"),
        (list.clear, "ausente"),
    ],
)
def test_what_is_later_found_amiss_in_the_erp_goes_to_a_person(run, provider, erp, damage, state):
    provider.transactions = [lunch("t1")]
    run()
    damage(erp.batches)
    result = run()
    assert (result["status"], [*result.held.values()], len(erp.posts)) == ("partial", [f"lote_{state}"], 1)


def test_a_missing_batch_goes_again_only_on_a_persons_word_and_only_once(db, run, provider, erp):
    provider.transactions = [lunch("t1")]
    again = {"reenviar": [run()["retornos"][0]["lote_id"]]}
    assert (run(ajustes=again)["status"], len(erp.posts)) == ("completed", 1)
    erp.batches.clear()
    assert [run(ajustes=again)["status"] for _ in range(2)] == ["completed"] * 2
    assert erp.references == ["t1"]


def test_the_same_month_from_a_new_store_is_found_in_the_erp(lastro, run, config, provider, erp):
    provider.transactions = MONTH
    run()
    fresh = lastro.acting_as("clerk", tenant=f"{lastro.tenant} again")
    assert (voucher.run(fresh, voucher.read_config(fresh, config())).status, erp.references) == ("completed", NAMES)


@pytest.mark.parametrize("late", [[], [lunch("t99", day=1)]], ids=["same data", "other data"])
def test_two_runs_at_once_post_once(db, config, provider, erp, late):
    both_are_reading, path = threading.Barrier(2, timeout=30), config(erp={"acomodacao": 1})

    def serve(transactions):
        both_are_reading.wait()
        return 200, {"dados": transactions, "pagina": 1, "total_paginas": 1}

    def run(_):
        with Lastro(db) as lastro:
            settings = voucher.read_config(lastro, path).model_copy(update={"execucao": str(_)})
            return lastro.run(voucher.voucher, settings).status

    provider.faults["GET"] = [lambda _: serve(MONTH), lambda _: serve(MONTH + late)]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(run, range(2))) == ["completed"] * 2
    assert erp.references == NAMES + ["t99"] * len(late)


def test_a_process_killed_while_it_posts_is_finished_by_the_next(db, config, provider, erp):
    def start():
        command = [sys.executable, "-m", "lastro", "voucher", "run", config(), "--db", db, "--json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    def takes_it_and_kills(request):
        erp.answer(request)
        victim.kill()

    provider.transactions, erp.faults["POST"] = [lunch(name) for name in NAMES], [takes_it_and_kills]
    with start() as victim:
        assert victim.wait() != 0
    with start() as heir:
        assert json.loads(heir.communicate()[0])["status"] == "completed"
    assert erp.references == NAMES


def test_approval_comes_before_anything_is_sent_and_is_asked_once(db, lastro, run, decide, provider, erp):
    provider.transactions = MONTH
    first = run(aprovacao_acima_de=359)
    assert (first["status"], first["resumo"]["valor_pendente"], erp.posts) == ("waiting", 360, [])
    assert run(aprovacao_acima_de=359)["reviews"] == first["reviews"] == [each.id for each in lastro.reviews.list()]
    decide(first)
    assert (run(aprovacao_acima_de=359)["status"], erp.references) == ("completed", NAMES)


def test_an_approval_is_withdrawn_when_the_data_changes_and_a_rejection_seals_nothing(
    lastro, run, decide, provider, erp
):
    provider.transactions = [lunch("t1")]
    first = run(aprovacao_acima_de=29)
    provider.transactions = [lunch("t1", "35.00")]
    second = run(aprovacao_acima_de=29)
    assert (lastro.cases.get(first["case"]).status, len(lastro.reviews.list())) == ("cancelled", 1)
    decide(second, "reject")
    assert (lastro.cases.resume(second["case"]).status, erp.posts) == ("partial", [])
    provider.transactions = [lunch("t1", "29.00")]
    assert (run(aprovacao_acima_de=29)["status"], erp.expense()) == ("completed", {"5678": "29.00"})


def takes_it_with_a_warning(erp, clock, *, shown_after):
    visible, answer = clock.now() + timedelta(seconds=shown_after), erp.answer
    erp.faults["POST"] = [lambda request: (200, answer(request)[1] | {"erros": ["aviso"]})]

    def hides_it(request):
        is_hidden = erp.batches and request.path.endswith(erp.batches[0]["lote_id"]) and clock.now() < visible
        return (404, {}) if is_hidden else answer(request)

    erp.answer = hides_it


@pytest.mark.parametrize(
    ("settings", "delay", "state"), [({}, 2, "lancado"), ({"acomodacao": 60}, 50, "acomodando"), ({}, 50, "rejeitado")]
)
def test_a_batch_answered_with_errors_that_shows_up_late_is_posted_once(
    db, run, provider, erp, clock, settings, delay, state
):
    provider.transactions = [lunch("t1")]
    takes_it_with_a_warning(erp, clock, shown_after=delay)
    assert run(erp=settings).states == [state]
    clock.sleep(delay)
    assert (run(erp=settings)["status"], erp.references) == ("completed", ["t1"])


def test_a_batch_that_shows_up_after_it_was_replaced_goes_to_a_person(run, provider, erp, clock):
    provider.transactions = [lunch("t1")]
    takes_it_with_a_warning(erp, clock, shown_after=100)
    assert [run().states for _ in range(2)] == [["rejeitado"], ["lancado"]]
    clock.sleep(100)
    first = erp.batches[0]["lote_id"]
    assert run().held == {first: "lote_ressurgido"}
    assert (run(ajustes={"ignorar": [first]})["status"], len(erp.posts)) == ("completed", 2)


def test_a_posted_transaction_that_is_gone_from_the_provider_goes_to_a_person(db, run, provider):
    provider.transactions = [lunch("t1"), lunch("t2"), lunch("alone", day=11)]
    run()
    provider.faults["GET"] = [lambda _: (403, {})]
    assert run().held == {"provedor": "consulta_incompleta"}
    del provider.transactions[1:]
    assert run().held == {"t2": "sumiu", "alone": "sumiu"}
    assert run(ajustes={"ignorar": ["t2", "alone"]})["status"] == "completed"


@pytest.mark.parametrize("renamed", [{"nome": "alelo"}, {"conta": "2"}])
def test_a_renamed_source_is_held_until_a_person_says_that_it_is_another(run, provider, erp, renamed):
    provider.transactions = [lunch("t1")]
    run()
    assert (run(provedor=renamed).held, erp.references) == ({"t1": "outra_origem"}, ["t1"])
    run(provedor=renamed, ajustes={"origem_distinta": True})
    provider.transactions.append(lunch("t2"))
    assert (run()["status"], erp.references) == ("completed", ["t1", "t1", "t2"])


def test_a_month_approved_under_two_names_is_posted_once(lastro, run, decide, provider, erp):
    provider.transactions = [lunch("t1")]
    for each in [run(aprovacao_acima_de=1, provedor={"nome": name}) for name in "ab"]:
        decide(each)
        lastro.cases.resume(each["case"])
    assert erp.references == ["t1"]


def test_a_request_that_follows_a_rejection_mentions_it_until_one_is_approved(db, run, decide, provider):
    provider.transactions = [lunch("t1")]
    decide(run(aprovacao_acima_de=1), "reject")
    again = run(aprovacao_acima_de=1)
    assert "controller rejected the last request" in str(again.case.reviews[0].question.text)
    decide(again)
    provider.transactions.append(lunch("t2"))
    assert "rejected" not in str(run(aprovacao_acima_de=1).case.reviews[0].question.text)
