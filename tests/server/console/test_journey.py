"""The console in a browser."""

import openpyxl
import pytest

from tests.conftest import ROOT
from tests.readers.making import lines, pdf
from tests.server.console.expenses import HOSTILE, claim, disagree

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

HOSPITAL = ROOT / "examples" / "hospital"
PHONE = {"width": 360, "height": 740}


def test_an_auditor_takes_a_bill_from_upload_to_download(visitor, site, lastro, accessible, tmp_path):
    site.users("default").add("ana", ["auditor"])
    page = visitor()
    page.goto(site.users("default").link("ana") + "&next=/inbox")
    page.get_by_role("button", name="Continue as ana").click()
    page.get_by_role("link", name="Start a case").click()
    accessible(page)

    page.get_by_role("link", name="Audit a hospital bill").click()
    page.get_by_label("Bill (TISS").set_input_files(HOSPITAL / "bill.xml")
    for label, folder in (("Contract and price", "contract"), ("Chart", "chart"), ("Clinical", "protocol")):
        page.get_by_label(label).first.set_input_files(sorted((HOSPITAL / folder).iterdir()))
    accessible(page)
    page.get_by_role("button", name="Start").click()
    page.get_by_role("link", name="Timeline").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Waiting")
    expect(page.locator(".timeline")).to_contain_text("Apply the rules")
    accessible(page)

    page.get_by_role("link", name="Decide what is open (4)").click()
    expect(page.locator(".stake")).to_contain_text("R$ 389.00")
    page.get_by_role("link", name="Open centro-cirurgico.csv").click()
    cited = page.get_by_role("dialog").locator("[data-cited]")
    expect(cited).to_contain_text("Sugamadex")
    expect(cited).to_be_in_viewport()
    accessible(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Open centro-cirurgico.csv")).to_be_focused()

    page.get_by_role("radio", name="Edit").check()
    page.get_by_label("Amount to pay").fill("300.00")
    page.get_by_label("Reason").fill("Agreed by telephone.")
    accessible(page)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("status")).to_contain_text("Decision recorded.")
    page.get_by_label("All on this page").check()
    page.get_by_role("button", name="Decide together (3)").click()
    page.get_by_role("radio", name="Refuse").check()
    page.get_by_label("Reason").fill("Not in the chart.")
    accessible(page)
    page.get_by_role("button", name="Record the decisions").click()
    expect(page.get_by_role("status")).to_contain_text("3 of 3")
    accessible(page)

    page.get_by_role("link", name="See the result").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Not signed")
    page.locator("summary", has_text="Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Spreadsheet (Excel)").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    cells = " ".join(str(cell) for sheet in openpyxl.load_workbook(saved) for row in sheet.values for cell in row)
    assert "Agreed by telephone." in cells
    assert "Not in the chart." in cells


def test_the_keyboard_alone_decides_and_the_case_s_page_follows(visitor, lastro):
    claim(lastro, 90)
    case = claim(lastro, 50, "50 reais", pdf=pdf(lines("1.1 O táxi custou 50 reais.")))
    watcher, page = visitor("viewer", name="bia"), visitor("auditor")
    watcher.goto(f"/cases/{case.id}")
    page.goto("/inbox")
    page.keyboard.press("j")
    expect(page.locator(".evidence .scan rect")).to_be_in_viewport()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for name in ("Expenses", "Approve"):
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name=name).or_(page.get_by_role("radio", name=name))).to_be_focused()
    page.keyboard.press("1")
    page.keyboard.type("Just 1 taxi.")
    page.keyboard.press("Control+Enter")
    expect(watcher.get_by_role("heading", level=1)).to_contain_text("Completed")
    assert lastro.reviews.get(case.reviews[0].id).decision.reason == "Just 1 taxi."


def test_the_forms_work_without_script(visitor, lastro):
    case = claim(lastro, 50, "Taxi", txt=b"Taxi.")
    page = visitor("auditor", java_script_enabled=False)
    page.goto("/inbox")
    page.get_by_role("link", name="Open receipt.txt").click()
    expect(page.locator("mark")).to_have_text("Taxi")
    page.go_back()
    page.get_by_role("radio", name="Edit").check()
    page.get_by_label("Amount to pay").fill("20")
    page.get_by_role("textbox", name="Reason").fill("Half of it.")
    page.get_by_role("button", name="Record the decision").click()
    expect(page.get_by_role("status")).to_contain_text("Decision recorded.")
    assert lastro.cases.resume(case.id).result.due == 20


def test_hostile_text_stays_text_and_every_page_fits_a_phone(visitor, lastro, accessible):
    case = claim(lastro, 50, HOSTILE, txt=f"Nota: {HOSTILE}".encode())
    disagree(lastro)
    review, conflict = lastro.reviews.list()
    page = visitor("admin", viewport=PHONE, locale="pt-BR")
    page.goto(f"/inbox/{review.id}")
    page.get_by_role("link", name="Abrir receipt.txt").click()
    expect(page.get_by_role("dialog").locator("mark")).to_have_text(HOSTILE)
    page.get_by_role("button", name="Fechar").click()
    page.get_by_role("radio", name="Aprovar").check()
    page.get_by_role("textbox", name="Motivo").fill(f"</textarea>{HOSTILE}")
    page.get_by_role("button", name="Registrar a decisão").click()
    page.wait_for_url("**/inbox/*decided*")
    lastro.cases.resume(case.id)

    path = f"/cases/{case.id}"
    for address in (f"/inbox/{review.id}", path, f"{path}/timeline"):
        page.goto(address)
        expect(page.locator("main")).to_contain_text(HOSTILE)
        expect(page.locator("main :is(img, script)")).to_have_count(0)
        accessible(page)
    page.get_by_role("link", name="Detalhes").click()
    accessible(page)
    for address in ("/inbox", f"/inbox/{conflict.id}", "/cases", f"{path}/files"):
        page.goto(address)
        accessible(page)


def test_a_stranger_signs_in_in_the_language_that_they_choose(visitor, site, accessible):
    link = site.welcome("default", "ana")
    page = visitor()
    page.goto("/nowhere")
    page.get_by_role("link", name="Português").click()
    page.get_by_label("Usuário").fill("ana")
    page.get_by_label("Senha").fill("not the password")
    page.get_by_role("button", name="Entrar").click()
    page.get_by_role("alert").wait_for()
    accessible(page)

    page.goto(f"{link}&next=/nowhere")
    page.get_by_role("button", name="Continuar como ana").click()
    page.get_by_role("heading", name="Não encontrado").wait_for()
    accessible(page)
    page.locator("summary", has_text="ana").click()
    page.get_by_role("button", name="English").click()
    page.get_by_role("heading", name="Not found").wait_for()
