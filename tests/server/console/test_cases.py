from pathlib import Path

import pytest

from lastro.core.principal import Principal
from lastro.server import console
from lastro.server.config import Config
from tests.server.console.expenses import Claim, claim, expenses, transfers
from tests.server.console.reading import page_of, texts, words


@pytest.fixture
def config(lastro):
    lastro.cases.flow(expenses)
    return Config.model_validate({"flows": {"expenses": {}}})


def test_an_own_flow_starts_from_its_form_and_has_a_readable_result(lastro, signed_in):
    ana = signed_in("operator")
    assert "/start/expenses" in page_of(ana.get("/start")).xpath("//a/@href")
    assert page_of(ana.get("/start/expenses")).xpath("//input[@name='insured'][@checked]")
    typed = {"amount": "7,50", "words": "Taxi", "tags": "a\r\nb", "urgency": "high", "insured": "false"}
    address = ana.post("/start/expenses", data=typed, files={"receipts": ("r.txt", b"Taxi.")}).headers["location"]
    assert "It waits for its turn" in words(page_of(ana.get(address)))
    ana.post(f"{address}/resume")

    given = lastro.cases.get(address.rpartition("/")[2]).given(Claim)
    assert (given.tags, given.urgency, given.insured) == (("a", "b"), "high", False)
    page = page_of(ana.get(address))
    assert texts(page, "//dl/*")[:4] == ["Amount to pay (R$)", "7.50", "Note", "Taxi"]
    assert texts(page_of(ana.get(page.xpath("//a[@class='cite']/@href")[0])), "//mark") == ["Taxi"]
    assert ana.get(page_of(ana.get(f"{address}/files")).xpath("//tbody//a/@href")[0]).content == b"Taxi."

    again = ana.post("/start/expenses", data=typed, files={"receipts": ("r.txt", b"Taxi.")}).headers["location"]
    assert "had been sent before" in words(page_of(ana.get(again)))


def test_a_form_that_is_refused_says_why_and_keeps_what_was_typed(lastro, signed_in):
    page = page_of(signed_in("operator").post("/start/expenses", data={"amount": "much", "words": "Taxi"}), 422)
    assert "amount" in texts(page, "//*[@role='alert']")[0]
    assert page.xpath("//input[@name='words']/@value") == ["Taxi"]
    assert lastro.cases.list() == []


def test_the_list_is_filtered_by_kind_and_status(lastro, signed_in):
    done, waiting, ana = claim(lastro, 5), claim(lastro, 50), signed_in("viewer")

    def listed(**filters):
        return {href.rpartition("/")[2] for href in page_of(ana.get("/cases", params=filters)).xpath("//tbody//@href")}

    assert listed(flow="", status="") == {done.id, waiting.id}
    assert listed(flow="expenses", status="waiting") == {waiting.id}
    assert listed(flow="audit") == set()


def test_a_live_page_is_sent_again_only_when_there_is_news(lastro, signed_in):
    case, ana = claim(lastro, 50), signed_in("auditor")
    address = f"/cases/{case.id}/timeline"
    [seen] = page_of(ana.get(address)).xpath("//@data-seen")
    assert ana.get(address, params={"seen": seen}).status_code == 204
    lastro.reviews.decide(case.reviews[0].id, "approve", by="bia", reason="It is in order.")
    lastro.work(until_idle=True)

    page = page_of(ana.get(address, params={"seen": seen}))
    assert texts(page, "//ol/li//strong")[1:4] == ["Question for: Auditor", "Is now waiting", "bia chose “Approve”"]
    assert not page.xpath("//@data-seen")
    step = words(page_of(ana.get(page.xpath("//ol//a[contains(@href, 'step=')]/@href")[0])))
    assert "Because its question had been answered" in step


def test_an_effect_in_doubt_is_announced(lastro, signed_in):
    case = lastro.cases.run(transfers, Claim(amount=5), wait=0)
    assert "Not yet confirmed: Bank transfer" in words(page_of(signed_in("viewer").get(f"/cases/{case.id}")))


def test_a_case_is_cancelled_with_a_reason_unless_it_has_ended(lastro, signed_in):
    waiting, done, ana = claim(lastro, 50), claim(lastro, 5), signed_in("operator")
    address = ana.post(f"/cases/{waiting.id}/cancel", data={"reason": "Sent twice."}).headers["location"]
    assert "Cancelled by ana" in (said := words(page_of(ana.get(address))))
    assert "Sent twice." in said
    assert texts(page_of(ana.post(f"/cases/{done.id}/cancel"), 409), "//*[@role='alert']")


def test_a_late_document_joins_the_case(lastro, signed_in):
    case = claim(lastro, 50, "Taxi")
    signed_in("operator").post(f"/cases/{case.id}/files", files={"receipts": ("late.txt", b"Taxi.")})
    assert [each.source for each in lastro.cases.resume(case.id).reviews[0].question.evidence] == ["late.txt"]


def test_a_case_that_read_restricted_knowledge_is_closed_to_other_roles(lastro, signed_in, tmp_path):
    (memo := tmp_path / "memo.md").write_text("# Memo\n\nPay.", "utf-8")
    lastro.documents.add(memo, owner="rh", readers=["rh"])
    case = claim(lastro.acting_as(Principal("bia", frozenset({"rh"}))), 50, "Zuleica", txt=b"Zuleica.")
    ana, path = signed_in("auditor"), f"/cases/{case.id}"
    closed = [path, f"{path}/timeline", f"{path}/timeline?step=3", f"{path}/files", f"/evidence?case={case.id}"]
    closed += [f"/inbox?case={case.id}", f"/inbox/together?review={case.reviews[0].id}"]
    assert {ana.get(each).status_code for each in closed} == {403}
    assert "Zuleica" not in ana.get("/inbox").text + ana.get("/cases").text


def test_no_template_turns_escaping_off_or_has_what_the_content_policy_would_block():
    for template in Path(console.__file__).parent.rglob("*.html"):
        text = template.read_text("utf-8")
        assert not [each for each in ("| safe", "|safe", "autoescape", " style=", "<style", "<script>") if each in text]


def test_an_erased_case_shows_nothing_of_what_it_held(lastro, signed_in):
    case, ana = claim(lastro, 5, "Zuleica", txt=b"Zuleica."), signed_in("auditor")
    [cited] = page_of(ana.get(f"/cases/{case.id}")).xpath("//a[@class='cite']/@href")
    assert "Zuleica" in ana.get(cited).text
    lastro.privacy.erase_tenant(reason="The contract ended.")
    ana = signed_in("auditor", name="bia")  # the users went too
    for tab in ("", "/timeline", "/files"):
        said = words(page_of(ana.get(f"/cases/{case.id}{tab}")))
        assert "was erased" in said
        assert "Zuleica" not in said
    assert ana.get(cited).status_code == 404
