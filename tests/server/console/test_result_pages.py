import io
import runpy
import shutil
from decimal import Decimal

import openpyxl
import pytest

from lastro.flows import permit
from lastro.flows.audit import Audits, Selection
from lastro.flows.audit.exchange.flows import check
from lastro.server.opening import open_site
from tests.conftest import ROOT
from tests.server.console.examples import audit_the_bill, learn_of_the_permits, the_bill
from tests.server.console.reading import page_of, texts, words

ISSUE = {"number": "55", "payer_name": "Exemplo", "payer_cnpj": "11222333000181", "protocol": "9001"}


@pytest.fixture
def bill(lastro):
    return audit_the_bill(lastro).id


def ticks(page):
    return page.xpath("//input[@name='item']/@value")


def test_items_are_filtered_and_a_viewer_can_change_nothing(bill, signed_in):
    viewer = signed_in("viewer", "billing")

    def shown(**filters):
        return texts(page_of(viewer.get(f"/cases/{bill}", params=filters)), "//li[@class='line']")

    assert [len(shown(show=each)) for each in ("all", "open", "refused", "due", "nonsense")] == [40, 4, 7, 29, 40]
    assert "Glosa 2207" in shown(show="refused")[0]
    assert len(shown(cause="no_record")) == 2
    assert len(shown(after=38)) == 2
    page = page_of(viewer.get(f"/cases/{bill}"))
    assert "Rules not run" in words(page)
    assert page.xpath("//main//button") == []
    assert signed_in("safety", name="rui").post(f"/cases/{bill}/bill/decide").status_code == 403


def test_an_auditor_decides_signs_and_gets_the_demonstrativo(bill, lastro, signed_in):
    ana, home = signed_in("auditor"), f"/cases/{bill}"
    first, *others = ticks(page_of(ana.get(home, params={"show": "open"})))
    part = {"item": first, "action": "part", "due": "1.500", "code": "1705", "reason": "Agreed."}
    refused = page_of(ana.post(f"{home}/bill/decide", data=part), 422)
    assert "not a clear amount" in words(refused)
    assert refused.xpath("//input[@name='item'][@checked]/@value") == [first]
    ana.post(f"{home}/bill/decide", data=part | {"due": "350,00"})
    ana.post(f"{home}/bill/decide", data={"item": others, "action": "pay", "reason": "In the chart."})
    lastro.cases.resume(bill)
    assert Audits(lastro).report(bill).totals.refused == Decimal("550.25")

    [seal] = page_of(ana.get(home)).xpath("//input[@name='seal']/@value")
    ana.post(f"{home}/bill/sign", data={"seal": seal})
    signed = page_of(ana.get(home))
    assert "Signed by ana" in words(signed)
    assert ticks(signed) == []
    lacking = page_of(ana.post(f"{home}/bill/demonstrativo", data=ISSUE), 422)
    assert "Bill received on" in texts(lacking, "//*[@role='alert']")[0]
    assert b"550.25" in ana.post(f"{home}/bill/demonstrativo", data=ISSUE | {"received": "2026-09-25"}).content
    ana.post(f"{home}/bill/reopen", data={"reason": "A late document."})
    assert Audits(lastro).report(bill).signature is None


def test_nobody_overrules_or_signs_what_changed_since_they_looked(bill, lastro, signed_in):
    ana, home, audits = signed_in("auditor"), f"/cases/{bill}", Audits(lastro)
    seen = ticks(page_of(ana.get(home)))[0]
    audits.decide(bill, "refuse", Selection(all_open=True), by="bia", reason="No record.")
    late = ana.post(f"{home}/bill/decide", data={"item": seen, "action": "pay", "reason": "Fine."})
    [seal] = page_of(late, 422).xpath("//input[@name='seal']/@value")
    assert {item.ruling.by for item in audits.report(bill).items if item.ruling} == {"bia"}

    audits.decide(bill, "pay", Selection(items=("22",)), by="bia", reason="It came.")
    assert "changed after you opened it" in words(page_of(ana.post(f"{home}/bill/sign", data={"seal": seal}), 422))
    assert audits.report(bill).signature is None


def test_the_spreadsheet_that_the_page_gives_is_taken_back(bill, lastro, signed_in):
    ana = signed_in("auditor")
    [address] = page_of(ana.get(f"/cases/{bill}")).xpath("//a[contains(., 'Get the spreadsheet')]/@href")
    book = openpyxl.load_workbook(io.BytesIO(ana.get(address).content))
    rows = list(book["Review"].rows)
    top = next(number for number, row in enumerate(rows) if "Decision" in [cell.value for cell in row])
    line = {header.value: cell for header, cell in zip(rows[top], rows[top + 1], strict=True)}
    line["Decision"].value, line["Why"].value = "pay", "Price agreed."
    book.save(filled := io.BytesIO())
    assert ana.post(f"/cases/{bill}/bill/sheet", files={"sheet": ("r.xlsx", b"no")}).status_code == 422
    ana.post(f"/cases/{bill}/bill/sheet", files={"sheet": ("report.xlsx", filled.getvalue())})
    assert [item.ruling.by for item in Audits(lastro).report(bill).items if item.ruling] == ["ana"]


def test_a_check_before_sending_lists_what_would_be_refused(lastro, signed_in):
    page = page_of(signed_in("viewer", "billing").get(f"/cases/{lastro.run(check, the_bill()).id}"))
    assert "Would be refused R$ 511.25" in " ".join(texts(page, "//dl[@class='stats']/div/*"))
    assert page.xpath("//*[@id='items']//a[@class='cite']")


def test_an_old_check_of_a_permit_says_when_it_no_longer_holds(lastro, signed_in):
    learn_of_the_permits(lastro)
    case, ana = permit.check(lastro, "WP-10232"), signed_in("safety")
    assert "Ask for release" in words(page_of(ana.get(f"/cases/{case.id}")))
    lapsed = {"type": "FACT", "subjectId": "employee:EMP-221", "predicate": "training:NR10.validUntil"}
    lastro.facts.add([lapsed | {"object": "2020-01-01"}], source="lms")
    page = page_of(ana.get(f"/cases/{case.id}"))
    assert "Today the answer is another. WP-10232 is blocked." in words(page)
    assert "Ask for release" not in words(page)
    assert page.xpath("//section[@class='verdict good']") == []


def test_a_release_that_was_rejected_does_not_read_as_one(lastro, signed_in):
    learn_of_the_permits(lastro)
    case = permit.release(lastro, "WP-10232")
    lastro.reviews.decide(case.reviews[0].id, "reject", by="bia", reason="The scaffold is loose.")
    lastro.cases.resume(case.id)
    page = page_of(signed_in("viewer", "billing").get(f"/cases/{case.id}"))
    assert texts(page, "//section[@class='verdict warn']//h2") == ["WP-10232 was not released."]


def test_the_examples_load_once(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(copy := shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    script = runpy.run_path(str(copy / "serve.py"))
    with open_site(script["CONFIG"], str(tmp_path / "examples.db")) as site:
        script["load"](site.lastro.acting_as("exemplo"))
        cases, reviews = site.lastro.cases.list(), site.lastro.reviews.list()
        script["load"](site.lastro.acting_as("exemplo"))
        assert {each.flow for each in cases} >= {"audit", "voucher", "permit", "factcheck"}
        assert (site.lastro.cases.list(), site.lastro.reviews.list()) == (cases, reviews)
        assert permit.sign(site.lastro, "WP-10232", by="ana", reason="Site inspected.").result.signed_by == "ana"
