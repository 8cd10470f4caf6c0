import pytest

from lastro import File
from lastro.cli import main
from lastro.flows.factcheck import Request, factcheck
from tests.conftest import ROOT

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def checked(lastro):
    text = b"The launch was postponed."
    return lastro.run(factcheck, Request(draft=File.of("draft.md", text), sources=[File.of("note.md", text)]))


@pytest.fixture
def saved(tmp_path):
    assert main(["map", str(ROOT / "examples/design/shared-queue.yaml"), "--out", str(tmp_path / "map.html")]) == 0
    return (tmp_path / "map.html").as_uri()


def test_the_api_gives_each_format_for_the_offered_flows_only(client, checked):
    drawn = client.get("/v1/flows/factcheck/map").json()
    assert {each["proof"]["case"] for each in drawn["relations"] if "proof" in each} == {checked.id}
    assert "Its inputs" in client.get("/v1/flows/factcheck/map?format=mermaid&inside=reader").text
    assert "attachment" in client.get("/v1/flows/factcheck/map?format=html").headers["content-disposition"]
    assert client.get("/v1/flows/lastro.flows.voucher:voucher/map").json()["code"] == "flow_not_offered"


def test_the_console_draws_it_under_its_policy_and_leads_to_the_cited_case(visitor, accessible, checked):
    page = visitor("admin")
    page.goto("/quality?flow=factcheck")
    page.get_by_role("link", name="Map", exact=True).click()
    page.locator(".live .current .wide .label", has_text="Findings").click()
    assert "examiner → Findings → writer" in page.locator(".panel").inner_text()
    dashes = "line => getComputedStyle(line).strokeDasharray"
    assert page.locator(".current .wide .line.exercised path:not(.reach)").first.evaluate(dashes) == "none"
    assert page.locator(".current .wide .line.declared path:not(.reach)").first.evaluate(dashes) != "none"
    accessible(page)
    page.locator(".panel").get_by_role("link", name=checked.id).click()
    page.wait_for_url(f"**/cases/{checked.id}")


def test_the_saved_page_asks_for_nothing_and_works_from_the_keyboard(visitor, accessible, saved):
    page, asked = visitor(viewport=PHONE), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(saved)
    panel, focused = page.locator(".panel"), page.locator(":focus")

    page.locator(".insides a").press("Enter")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert "Keeps reviewing a text apart" in panel.inner_text()
    panel.locator(".touching a").press("Enter")
    assert "Failure and recovery" in panel.inner_text()
    page.keyboard.press("Escape")
    assert "Review agent" in focused.text_content()

    page.get_by_role("link", name="Step by step").press("Enter")
    panel.get_by_role("link", name="Next").press("Enter")
    page.keyboard.press("Enter")
    assert "3. Read the demand" in panel.inner_text()
    assert "reads the demand" in page.locator(".current .slim .line.chosen").text_content()
    accessible(page)
    page.go_back()
    panel.get_by_text("2. Start the recipient").wait_for()
    assert asked == [saved]


def test_it_reads_whole_without_scripts_in_print_and_on_request(visitor, accessible, saved):
    def reads_whole(page):
        text = page.locator("main").inner_text()
        return text.count("How to check it") == 13 and text.count("Exception and return") == 5

    plain, page = visitor(java_script_enabled=False), visitor()
    plain.goto(saved)
    assert reads_whole(plain)

    page.goto(saved)
    assert not reads_whole(page)
    page.emulate_media(media="print")
    assert reads_whole(page)
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Read everything").click()
    assert reads_whole(page)
    accessible(page)
