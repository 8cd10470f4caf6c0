"""The other flows' journeys in a browser, and the knowledge and demand pages at two widths."""

import json
from datetime import timedelta

import pytest

from lastro.server.config import Config
from tests.conftest import ROOT
from tests.server.console.examples import HOSTILE, JOAO, audit_the_bill, learn_of_the_permits
from tests.server.console.reading import page_of, words

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

EXAMPLES = ROOT / "examples"
PHONE = {"width": 360, "height": 740}


@pytest.fixture
def config(tmp_path):
    folder = EXAMPLES / "voucher"
    settings = json.loads((folder / "config.json").read_text("utf-8"))
    settings["cadastros"]["colaboradores"] = str(folder / "colaboradores.csv")
    own = {"provedor": {"nome": "exemplo"}, "erp": {"tipo": "csv", "pasta": str(tmp_path / "erp")}}
    fixed = {name: settings[name] for name in ("fuso", "cadastros")}
    return Config.model_validate({"flows": {"voucher": fixed | own}})


def approve(page, reason, choice="Approve"):
    page.get_by_role("link", name="Decide what is open (1)").click()
    page.get_by_role("radio", name=choice).first.check()
    page.get_by_role("textbox", name="Reason").fill(reason)
    page.get_by_role("button", name="Record the decision").click()
    expect(page.get_by_role("status")).to_contain_text("Decision recorded.")


def figure(page, label):
    return page.locator(".stats > div", has=page.get_by_text(label, exact=True))


def test_an_accountant_closes_a_month_and_confirms_a_proposal(visitor, accessible, tmp_path):
    page = visitor("accounting")
    page.goto("/start/voucher")
    page.get_by_label("Month").fill("2025-11")
    page.get_by_label("The provider's exports").set_input_files(EXAMPLES / "voucher" / "transacoes.csv")
    page.get_by_label("Expected totals").set_input_files(EXAMPLES / "voucher" / "totais.csv")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Waiting")
    expect(figure(page, "Held")).to_contain_text("R$ 212.21")
    expect(page.locator("main")).not_to_contain_text(str(tmp_path))
    accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="File to import").first.click()
    assert download.value.path().read_bytes() == (tmp_path / "erp" / download.value.suggested_filename).read_bytes()

    closing = page.url
    approve(page, "Imported both.")
    page.goto(closing)
    expect(figure(page, "Posted")).to_contain_text("R$ 1,778.57")
    expect(page.get_by_role("link", name="File to import")).to_have_count(0)
    page.get_by_label('Book "COLAB-2"').check()
    page.get_by_role("button", name="Confirm and run again").click()
    expect(figure(page, "Held")).to_contain_text("R$ 173.31")
    expect(figure(page, "Pending")).to_contain_text("R$ 38.90")


def test_one_person_asks_for_a_permit_and_another_signs_it(visitor, lastro, accessible):
    learn_of_the_permits(lastro)
    page, signer = visitor("safety"), visitor("safety", name="bia")
    page.goto("/knowledge/permits")
    expect(page.locator("li", has_text="WP-10231")).not_to_contain_text("Can be released")
    accessible(page)
    page.get_by_role("button", name="Check WP-10232").click()
    page.get_by_role("link", name="Training NR10, valid until").click()
    expect(page.get_by_role("dialog")).to_contain_text("2099")
    page.keyboard.press("Escape")
    accessible(page)
    page.get_by_role("button", name="Ask for release").click()
    expect(page.locator(".verdict")).to_contain_text("not released until another person signs")

    signer.goto(page.url)
    approve(signer, "Site inspected.", "Release")
    signer.goto(page.url)
    expect(signer.locator(".verdict")).to_contain_text("Release signed by bia")
    page.goto("/knowledge/permits")
    expect(page.locator("li", has_text="WP-10232")).to_contain_text("Last release signed by bia")


def test_an_author_checks_a_text_and_opens_the_passage(visitor, accessible):
    page = visitor("operator", locale="pt-BR", viewport=PHONE)
    page.goto("/start/factcheck")
    page.get_by_label("Texto a conferir").set_input_files(EXAMPLES / "agenda" / "pauta.md")
    page.get_by_label("Fontes").set_input_files(EXAMPLES / "agenda" / "nota.md")
    page.get_by_role("button", name="Iniciar").click()
    page.get_by_role("link", name="Sem fonte 1").click()
    expect(page.locator("#items li")).to_have_count(1)
    expect(page.locator("#items li")).to_contain_text("O lançamento do aplicativo foi aprovado.")
    expect(page.locator("main")).to_contain_text("[Corrigido conforme nota.md")
    accessible(page)
    page.get_by_role("link", name="nota.md").click()
    expect(page.get_by_role("dialog").locator("mark")).to_contain_text("Discutiremos o lançamento")


def test_the_bill_knowledge_and_demands_fit_a_phone_and_keep_hostile_text_as_text(
    visitor, lastro, accessible, tmp_path
):
    learn_of_the_permits(lastro)
    soon = (lastro.now() + timedelta(days=5)).date().isoformat()
    said = {"alias": HOSTILE, "training:NR35.validUntil": soon}
    lastro.facts.add(
        [{"type": "FACT", "subjectId": JOAO, "predicate": p, "object": said[p]} for p in said], source="lms"
    )
    (memo := tmp_path / "memo.txt").write_text(f"Cofre {HOSTILE}", "utf-8")
    lastro.documents.add(memo, owner=HOSTILE, embed=False)
    demand = lastro.demands.add(to="rh", request=HOSTILE, expects=HOSTILE).id
    page = visitor("admin", viewport=PHONE)

    page.goto(f"/cases/{audit_the_bill(lastro).id}?show=open#items")
    page.get_by_label("Item 22").check()
    expect(page.get_by_role("button", name="Record decision")).to_be_in_viewport()
    page.get_by_label("For the ticked items").select_option("part")
    page.get_by_label("Amount to pay").fill("350")
    page.get_by_label("Why", exact=True).fill(HOSTILE)
    accessible(page)
    page.get_by_role("button", name="Record decision").click()
    page.get_by_role("link", name="Decided 1").click()

    knowledge = ("?q=cofre", "/documents", "/documents/memo.txt", f"/entity?subject={JOAO}&known_at=2020-01-01")
    for address in (page.url, *(f"/knowledge{each}" for each in knowledge), "/demands", f"/demands/{demand}"):
        page.goto(address)
        expect(page.locator("main")).to_contain_text(HOSTILE)
        expect(page.locator("main :is(img, script)")).to_have_count(0)
        accessible(page)
    for address in ("/knowledge/expiring", "/knowledge/alerts", "/knowledge/documents/new", "/demands/new"):
        page.goto(address)
        expect(page.locator("main .empty")).to_have_count(0)
        accessible(page)


def test_a_closing_that_was_run_again_serves_no_file_and_asks_nothing(lastro, signed_in):
    ana, month = (
        signed_in("accounting"),
        {"arquivos": ("t.csv", (EXAMPLES / "voucher" / "transacoes.csv").read_bytes())},
    )
    old = ana.post("/start/voucher", data={"competencia": "2025-11"}, files=month).headers["location"]
    lastro.work(until_idle=True)
    page = page_of(ana.get(old))
    batch = page.xpath("//a[contains(@href, '/closing/batch')]/@href")[0]
    ticked = page.xpath("//input[@name='proposal']/@value")
    new = ana.post(f"{old}/closing/apply", data={"proposal": ticked}).headers["location"]
    lastro.work(until_idle=True)

    assert [f"/cases/{each.case}" for each in lastro.reviews.list()] == [new]
    assert ana.get(batch).status_code == 404
    said = words(page_of(ana.get(old)))
    assert "A later case has taken its place." in said
    assert "into the ERP once" not in said
    assert "File to import" not in said
