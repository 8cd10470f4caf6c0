"""A criterion that accepts anything would pass the checklist. These refuse a real delivery once it is spoilt."""

import shutil
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import is_dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from lastro import Citation, Lastro
from lastro.flows import permit
from lastro.flows.permit import watching
from lastro.flows.voucher.batches import Standing
from lastro.inference.claims.evidence import Excerpt
from lastro.quality.checklist.service import check
from lastro.testing import FakeClock
from tests.audit.builders import event, events, expense, lot, price, prices
from tests.audit.test_exchange import glosa_of, statement, with_expenses
from tests.conftest import ROOT

ELSEWHERE = Citation("other.pdf", "0123456789abcdef", "clause 1", "Something else.")


def but(value, **changes):
    return replace(value, **changes) if is_dataclass(value) else value.model_copy(update=changes)


def renamed(batch):
    return but(batch, lote_id="another")


# By flow and role: from the sound delivery and the criterion's other inputs, a delivery that must be refused.
SPOILT = {
    "voucher": {
        "planner": lambda query, **_: but(query, janela=but(query.janela, fim=query.janela.inicio)),
        "fetcher": lambda statement: but(statement, paginas=()),
        "registrar": lambda master, **_: but(master, periodos_fechados=()),
        "reconciler": lambda reconciliation, **_: but(reconciliation, por_dia=reconciliation.por_dia[1:]),
        "matcher": lambda suggestions, **_: but(
            suggestions, mapeamentos=[but(suggestions.mapeamentos[0], parecido_com="?")]
        ),
        "bookkeeper": lambda entries: but(entries, lotes=entries.lotes * 2),
        "rechecker": lambda rechecked, entries: but(
            rechecked, lotes=[Standing(lote=entries.lotes[0], estado="ausente")]
        ),
        "approver": lambda clearance, **_: but(clearance, liberado=True, lotes=()),
        "sealer": lambda shipments, **_: {name: but(each, lote=renamed(each.lote)) for name, each in shipments.items()},
        "verifier": lambda standing, **_: but(standing, lote=renamed(standing.lote)),
        "importer": lambda imports, **_: but(imports, lotes=("another",)),
    },
    "audit": {
        "chart_reader": lambda readings, **_: but(readings, files=()),
        "usher": lambda queries, **_: dict(list(queries.items())[1:]),
    },
    "tiss-check": {
        "prospector": lambda omissions, bill: but(omissions, trial=but(omissions.trial, bill=bill)),
        "adviser": lambda checkup, **_: but(checkup, corrections=checkup.corrections[1:]),
    },
    "tiss-appeal": {"clerk": lambda refusals, **_: but(refusals, time_limit=None)},
    "contract": {
        "reader": lambda proposal, **_: but(proposal, terms=[proposal.terms[0] | {"citacao": None}]),
        "presenter": lambda agreed, **_: but(agreed, termos=[agreed.termos[0] | {"citacao": ELSEWHERE}]),
        "registrar": lambda kept, **_: but(kept, clauses=(ELSEWHERE,)),
    },
    "factcheck": {
        "reader": lambda draft, **_: but(draft, text=""),
        "researcher": lambda retrieved, **_: but(retrieved, excerpts=(Excerpt(ELSEWHERE),)),
        "writer": lambda report, **_: but(report, claims=report.claims[1:]),
    },
    "permit": {
        "assessor": lambda assessment: but(assessment, findings=[but(f, citations=()) for f in assessment.findings]),
        "librarian": lambda explanation, assessment: but(explanation, assessment=but(assessment, findings=())),
    },
    "permit-release": {
        "gatekeeper": lambda cleared: but(
            cleared,
            assessment=but(cleared.assessment, findings=[but(cleared.assessment.findings[0], outcome="failed")]),
        ),
        "releaser": lambda release, **_: but(release, citations=()),
    },
    "permit-watch": {
        "notifier": lambda notice, **_: but(notice, key="another"),
        "follower": lambda handled, **_: but(handled, citations=()),
    },
}


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "lastro.db")


@pytest.fixture
def clock():
    return FakeClock(datetime(2026, 9, 1, 10, tzinfo=UTC))


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock, principal="Ana") as workspace:
        yield workspace


@pytest.fixture
def examples(cli):
    shutil.copytree(ROOT / "examples", "examples")


@pytest.fixture
def watch(lastro, monkeypatch):
    """While the flows run, each criterion also judges the spoilt delivery. Afterwards the flows must fail no check."""
    verdicts = defaultdict(set)

    def spied(key, criterion, spoil):
        def judge(**given):
            faults, spoilt = [*criterion.function(**given)], {next(iter(criterion.parameters)): spoil(**given)}
            verdicts[key].add((any(faults), any(criterion.function(**given | spoilt))))
            return faults

        return replace(criterion, function=judge)

    @contextmanager
    def watching(*names):
        roles = {(name, role): lastro.cases.flow(name).roles[role] for name in names for role in SPOILT[name]}
        for (name, role), each in roles.items():
            [criterion] = each.criteria
            monkeypatch.setattr(each, "criteria", [spied((name, role), criterion, SPOILT[name][role])])
        yield
        assert verdicts == {key: {(False, True)} for key in roles}
        for found in (check(lastro, name) for name in names):
            assert ([each.evidence.say() for each in found.checks if each.status == "fail"], found.warnings) == ([], [])

    return watching


def test_in_the_voucher(cli, examples, lastro, watch):
    config = Path("examples/voucher/config.json")
    text = config.read_text("utf-8").replace('"parametros"', '"periodos_fechados": ["2025-01"], "parametros"')
    config.write_text(text.replace('"fuso"', '"aprovacao_acima_de": 1, "fuso"'), "utf-8")
    with watch("voucher"):
        case = lastro.cases.get(cli(f"voucher run {config.as_posix()} --out out --json")["case"])
        lastro.reviews.decide(case.reviews[0].id, "approve", by="Bia", reason="Checked.")
        lastro.cases.resume(case.id)


def test_in_the_audit_and_its_contract(cli, examples, watch):
    with watch("audit", "contract"):
        cli("contract propose examples/hospital/pdf/contrato.pdf")
        cli("contract confirm examples/hospital/pdf/contrato.pdf --by Rui --reason Checked")
        cli("audit examples/hospital/bill.xml --chart examples/hospital/pdf/prontuario.pdf")


def test_in_the_hospitals_flows(cli, watch):
    files = {"bill.xml": lot(with_expenses(expense(4))), "prices.csv": prices(price("90,00"))}
    files |= {"chart.csv": events(event(5)), "answer.xml": statement(glosa_of("400.00", ("2516", "100.00")))}
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")
    with watch("tiss-check", "tiss-appeal"):
        cli("tiss check bill.xml --contract prices.csv --chart chart.csv --out out")
        cli("tiss recurso answer.xml --bill bill.xml --chart chart.csv --number 1 --deadline 2030-01-01 --out out")


def test_in_the_factcheck(cli, examples, watch):
    with watch("factcheck"):
        cli("factcheck examples/agenda/pauta.md --source examples/agenda/nota.md")


def test_in_the_permits(examples, lastro, clock, watch):
    lastro.sources.add(Path("examples/permits/sources.json"))
    lastro.facts.add(Path("examples/permits/facts.jsonl"))
    with watch("permit", "permit-release", "permit-watch"):
        permit.check(lastro, "WP-10231")
        permit.release(lastro, "WP-10231")
        assert permit.sign(lastro, "WP-10231", by="Bia", reason="Inspected.").result.citations
        clock.advance(days=400)
        [notice] = watching.watch(lastro)
        lastro.reviews.decide(notice.reviews[0].id, "approve", by="Bia", reason="Work stopped.")
        assert lastro.cases.resume(notice.id).result.citations
