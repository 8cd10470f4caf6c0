from dataclasses import replace
from decimal import Decimal

import pytest

from lastro import Lastro
from lastro.quality.evaluation import sets
from lastro.quality.evaluation.service import Version, evaluate
from tests.quality.claims import with_bug


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "lastro.db")


@pytest.mark.parametrize("flow", ["audit", "voucher", "permit", "factcheck"])
def test_each_flow_passes_its_own_set(cli, tmp_path, flow):
    found = cli(f"eval {flow} --json")

    assert found["passed"] == found["total"]
    assert {case["kind"] for case in found["cases"]} == {"typical", "edge", "no_answer"}
    assert [each.name for each in tmp_path.iterdir() if not each.name.startswith("lastro.db")] == []


def dearer(evidence):
    uses = [
        replace(use, prices=tuple(replace(p, value=p.value + Decimal(1)) for p in use.prices)) for use in evidence.uses
    ]
    return evidence.model_copy(update={"uses": tuple(uses)})


def all_days_diverge(reconciliation):
    days = [day.model_copy(update={"status": "divergente"}) for day in reconciliation.por_dia]
    return reconciliation.model_copy(update={"por_dia": tuple(days)})


def overlooks_obstacles(assessment):
    findings = [each.model_copy(update={"outcome": "met"}) for each in assessment.findings]
    return assessment.model_copy(update={"findings": tuple(findings)})


def believes_everything(findings):
    claims = [each.model_copy(update={"verdict": "supported"}) if each.citations else each for each in findings.claims]
    return findings.model_copy(update={"claims": tuple(claims)})


@pytest.mark.parametrize(
    ("flow", "role", "bug"),
    [
        ("audit", "researcher", dearer),
        ("voucher", "reconciler", all_days_diverge),
        ("permit", "assessor", overlooks_obstacles),
        ("factcheck", "examiner", believes_everything),
    ],
)
def test_a_planted_bug_is_caught_and_blamed_on_its_role(db, flow, role, bug):
    with Lastro(db) as lastro:
        sound = lastro.cases.flow(flow)
        report = evaluate(lastro, Version(with_bug(sound, role, bug)), sets.beside(sound))

    assert not report.record.ok
    assert list(report.evaluation.blamed) == [role]
