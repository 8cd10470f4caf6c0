"""Whatever a released version stored opens whole, and its cases go on from where they stood."""

import json
from contextlib import closing
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from lastro import Lastro
from lastro.cli import main
from lastro.flows import audit, permit
from lastro.flows.voucher.runs import closing_of
from lastro.server.access import credentials, users
from lastro.store import open_database
from lastro.store.migrate import latest_format
from lastro.testing import FakeClock
from tests.released import shop, stores

WORDED = {"reason", "text", "message", "goal", "question"}
"""Sentences, which may improve."""


@pytest.fixture(params=stores.FORMATS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def open_old(db, tmp_path, monkeypatch, request):
    def open_it(known):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(shop, "bank", list(known["bank"]))
        monkeypatch.setattr(shop, "calls", [])
        clock = FakeClock(datetime.fromisoformat(known["now"]))
        lastro = Lastro(db, principal="bia", clock=clock)
        request.addfinalizer(lastro.close)
        return SimpleNamespace(lastro=lastro, clock=clock, **known)

    return open_it


@pytest.fixture
def old(folder, db, open_old):
    return open_old(stores.load(folder, db))


def losses(then, now, place=""):
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - WORDED:
            yield from losses(then[key], now.get(key, "(gone)"), f"{place}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{place}/{index}")
    elif then != now:
        yield f"{place}: {then!r} is now {now!r}"


def losses_in(old):
    return list(losses(old.shown, json.loads(json.dumps(stores.shown(old.lastro, old.cases)))))


def approve(old, name):
    [review] = old.lastro.cases.get(old.cases[name]).reviews
    old.lastro.reviews.decide(review.id, "approve", by="bia", reason="Checked.")
    return old.lastro.cases.resume(old.cases[name])


def test_the_current_format_has_its_stores():
    assert stores.HERE / f"format-{latest_format()}" in stores.FORMATS


def test_a_loss_would_be_noticed():
    assert list(losses({"a": [{"b": 1}], "c": 2}, {"a": [{"b": 1, "new": 3}], "c": 2})) == []
    assert len(list(losses({"a": [{"b": 1}], "c": 2, "d": [1]}, {"a": [{"b": 0}], "d": []}))) == 3


def test_it_shows_all_that_it_showed_and_every_log_verifies(old):
    assert losses_in(old) == []
    assert {each.id for each in old.lastro.cases.list()} == set(old.cases.values())
    assert len(old.lastro.acting_as("rui", tenant="other").cases.list()) == 1
    for case in old.cases.values():
        old.lastro.cases.verify(case)
        assert not old.lastro.cases.replay(case).departures


def test_its_backup_restores_to_either_kind(folder, db, open_old):
    assert main(["restore", str(folder / "sqlite.backup"), "--db", db]) == 0
    old = open_old(stores.known_of(folder, "sqlite"))
    assert losses_in(old) == []
    assert approve(old, "waiting").status == "completed"


def test_its_cases_go_on_with_no_step_or_effect_repeated(old):
    lastro, cases = old.lastro, old.cases
    assert [lastro.cases.get(cases[name]).in_doubt for name in ("arrived", "lost")] == [["payer"], ["payer"]]
    assert approve(old, "waiting").result == shop.Receipt(reference="waiting")
    [demand] = lastro.cases.get(cases["demanding"]).demands
    lastro.demands.take(demand.id, as_role="purchasing")
    lastro.demands.answer(demand.id, as_role="purchasing", result="PO-7")
    old.clock.advance(minutes=5)
    assert lastro.work(until_idle=True) == []

    paid = ["arrived", "finished", "lost", "queued", "waiting"]
    assert [lastro.cases.get(cases[name]).result.reference for name in paid] == paid
    assert lastro.cases.get(cases["demanding"]).result == "Filed under PO-7"
    assert (sorted(shop.bank), shop.calls) == (sorted([*paid, "other"]), ["queued"])
    assert lastro.run(shop.pay, shop.Invoice(number="finished", amount="80.00")).id == cases["finished"]


def test_the_shipped_flows_go_on(old, tmp_path):
    lastro, cases = old.lastro, old.cases
    audits = audit.Audits(lastro)
    before = audits.report(cases["audit"]).totals
    assert before.pending > 0
    audits.decide(cases["audit"], "pay", audit.Selection(all_open=True), by="bia", reason="Seen in the chart.")
    assert audits.sign(cases["audit"], by="bia").status == "completed"
    after = audits.report(cases["audit"]).totals
    assert (after.billed, after.pending) == (before.billed, 0)

    assert closing_of(approve(old, "voucher"))
    assert list((tmp_path / "erp").glob("*.csv"))
    assert isinstance(approve(old, "release").result, permit.Released)
    assert all(lastro.cases.get(cases[name]).result for name in ("check", "factcheck"))


def test_its_documents_are_found_by_time_and_by_role(old):
    def quotes(text, **options):
        return [hit.citation.quote for hit in old.lastro.search(text, mode="lexical", **options).hits]

    assert quotes("capacetes") == ["O capacete do visitante é vermelho."]
    assert quotes("capacetes", known_at=stores.MADE_AT + timedelta(minutes=5)) == ["O capacete do visitante é azul."]
    assert (quotes("salario"), quotes("salario", roles="hr")) == ([], ["O salário é pago no dia cinco."])
    assert quotes("escada") == []


def test_its_tokens_and_passwords_still_open(old, db):
    with closing(open_database(db)) as database:
        assert credentials.find(database, old.clock, "token", old.token).name == "robot"
        assert users.has_password(users.find(database, "ana"), stores.PASSWORD)
