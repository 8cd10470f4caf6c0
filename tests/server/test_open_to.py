"""A flow's cases open only for its roles."""

import pytest

from lastro.server.config import Config
from tests.conftest import db  # noqa: F401 - the queue is filtered in SQL
from tests.server.console.examples import audit_the_bill


def test_a_patients_bill_is_closed_to_other_roles_but_for_its_row(lastro, client_as, signed_in):
    case, teo = audit_the_bill(lastro), client_as("safety", "viewer")
    review, chart = case.reviews[0].id, case.given_files[-1]
    tails = ("", "/result", "/files", f"/files/{chart.sha256}", "/outputs/report.html")
    for path in (*(f"/v1/cases/{case.id}{tail}" for tail in tails), f"/v1/reviews/{review}"):
        assert teo.get(path).json()["code"] == "flow_restricted", path
    [row] = teo.get("/v1/cases").json()["cases"]
    assert (row["case"], row["flow"], row["status"], row["label"]) == (case.id, "audit", "waiting", "")
    assert teo.get("/v1/reviews?limit=1").json() == {"reviews": [], "more": False, "next": None}

    pages = signed_in("safety", name="teo")
    for path in (f"/cases/{case.id}", f"/cases/{case.id}/files", f"/inbox/{review}", "/start/audit"):
        assert pages.get(path).status_code == 403, path
    assert "/start/audit" not in pages.get("/start").text
    for role in ("auditor", "reviewer", "operator", "medical_records", "admin"):
        assert client_as(role).get(f"/v1/reviews/{review}").status_code == 200, role


@pytest.mark.parametrize(
    ("settings", "opens"),
    [
        ({"flows": {"audit": {"open_to": ["nursing"]}}}, {"nursing", "admin"}),
        ({"flows": {"audit": {"open_to": ["*"]}}}, {"nursing", "auditor", "admin"}),
        (
            {"flows": {"audit": {"open_to": ["*"]}}, "tenants": {"default": {"flows": {"audit": {"open_to": []}}}}},
            {"admin"},
        ),
    ],
)
def test_the_operator_says_which_roles_open_a_flow(settings, opens):
    config = Config.model_validate(settings)
    roles = ("nursing", "auditor", "admin")
    assert {role for role in roles if "audit" not in config.flows_closed_to("default", frozenset([role]))} == opens
    assert config.flow_settings("default", "audit") == {}
