"""A criterion that accepts anything would pass the checklist. These refuse a real delivery once it is spoilt."""

import shutil

import pytest

from lastro import Lastro
from tests.conftest import ROOT

SPOILT = {
    "voucher run voucher/config.json --out out": {
        "planner": lambda query: {"janela": query.janela.model_copy(update={"fim": query.janela.inicio})},
        "fetcher": lambda statement: {"paginas": ()},
        "reconciler": lambda reconciliation: {"por_dia": reconciliation.por_dia[1:]},
        "matcher": lambda found: {"mapeamentos": [found.mapeamentos[0].model_copy(update={"parecido_com": "?"})]},
        "bookkeeper": lambda entries: {"lotes": entries.lotes * 2},
    },
    "permit check WP-10231 --at 2026-09-01": {
        "assessor": lambda found: {"findings": [each.model_copy(update={"citations": ()}) for each in found.findings]},
        "librarian": lambda said: {"assessment": said.assessment.model_copy(update={"findings": ()})},
    },
    "factcheck agenda/pauta.md --source agenda/nota.md": {"writer": lambda report: {"claims": report.claims[1:]}},
}


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "lastro.db")


@pytest.mark.parametrize("command", SPOILT)
def test_spoilt_deliveries_are_refused(cli, db, command):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    cli("sources add permits/sources.json")
    cli("facts add permits/facts.jsonl")
    with Lastro(db) as lastro:
        case = lastro.cases.get(cli(f"{command} --json")["case"])
        for name, spoil in SPOILT[command].items():
            role = lastro.cases.flow(case.flow).roles[name]
            [criterion], [slot] = role.criteria, role.delivers
            sound = {each.name: case.get(each.annotation) for each in criterion.parameters.values()}
            spoilt = sound | {slot.name: sound[slot.name].model_copy(update=spoil(sound[slot.name]))}
            assert (name, [*criterion(sound, None)], any(criterion(spoilt, None))) == (name, [], True)
