import pytest

from lastro import Lastro
from lastro.quality.checklist.service import check
from lastro.quality.metrics.service import measure
from tests.conftest import ROOT
from tests.quality.refunds import decide, run


@pytest.fixture
def recorded(db, clock):
    """Three days of cases, the last after a day with none."""
    with Lastro(db, clock=clock) as past:
        decide(past, run(past, "ask", "straight", "misquote")[0], "approve")
        clock.advance(days=1)
        run(past, "rule", "rule", "no_price")
        clock.advance(days=2)
        run(past, "straight")


def test_routes_give_what_the_commands_do(recorded, lastro, client, client_as):
    assert client.get("/v1/metrics?every=week").json() == measure(lastro, every="week").to_json()
    assert client_as("viewer", tenant="other").get("/v1/metrics").json()["flows"] == []
    log = {"file": ("eventos.csv", (ROOT / "examples/process/eventos.csv").read_bytes())}
    assert client.post("/v1/bottlenecks", files=log, data={"flow": "audit"}).json()["cases"] == 16
    steps = {"steps": ("etapas.csv", (ROOT / "examples/process/etapas.csv").read_bytes())}
    assert client.post("/v1/bottlenecks", files=log | steps).json()["steps"][0]["verdict"] == "candidate"
    checks = client.get("/v1/flows/audit/checks?lang=pt").json()
    assert (checks, checks["checks"][0]["status"]) == (check(lastro, "audit").to_json("pt"), "pass")
    assert client.get("/v1/flows/tests.quality.refunds:refunds/checks").json()["code"] == "flow_not_offered"


def test_metrics_are_drawn_with_gaps_and_read_as_a_table(recorded, visitor, accessible):
    page = visitor("viewer")
    page.goto("/quality")
    chart = page.get_by_role("img", name="Finished with no person")
    assert (chart.locator("circle").count(), chart.locator("line:not(.grid)").count()) == (3, 1)
    page.get_by_text("The charts as a table").click()
    assert "66.7% (2 of 3)" in page.get_by_role("row", name="2026-01-01").inner_text()
    assert page.get_by_text("Does clause 7 cover").is_visible()
    accessible(page)
    page.get_by_role("link", name="finder").click()
    page.get_by_role("img", name="Accepted first time").wait_for()


def test_checks_are_shown_in_portuguese_on_a_phone(visitor, accessible):
    page = visitor("viewer", locale="pt-BR", viewport={"width": 360, "height": 740})
    page.goto("/quality")
    assert page.get_by_text("Sem dados: nenhum caso").is_visible()
    page.get_by_role("link", name="Verificações de desenho").click()
    page.get_by_role("heading", name="Há casos com resposta conhecida").wait_for()
    assert page.locator(".checks .badge").count() == 12
    accessible(page)
