import shutil
import threading
from decimal import Decimal

import lxml.html
import openpyxl
import pytest

from lastro.flows.voucher import voucher
from tests.conftest import ROOT
from tests.voucher.servers import lunch, refund


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(ROOT / "examples" / "voucher", tmp_path / "examples" / "voucher") / "config.json"


def test_the_example_runs_from_files_and_its_proposals_are_carried_out_with_one_command(command, example, tmp_path):
    code, first = command("voucher", "run", example, "--json")
    held = {item["motivo"] for item in first["itens_humanos"]}
    assert (code, first["status"], held) == (
        0,
        "waiting",
        {"divergencia", "mapeamento", "moeda_invalida", "lote_exportado"},
    )
    assert [each["tipo"] for each in first["propostas_correcao"]] == ["reconsulta", "mapeamento"]
    assert command("voucher", "apply", first["case"], "--only", "3", "--json")[0] == 2

    _, second = command("voucher", "apply", first["case"], "--json")
    assert "mapeamento" not in {item["motivo"] for item in second["itens_humanos"]}
    assert [review["case"] for review in command("review", "list", "--json")[1]["reviews"]] == [second["case"]]
    command("review", "decide", *second["reviews"], "--choice", "approve", "--reason", "Imported.", "--by", "ana")
    _, third = command("voucher", "run", example, "--json")
    assert (third["status"], third["resumo"]["qtd_lancadas"]) == ("partial", 52)
    assert len(list((tmp_path / "out" / "voucher").iterdir())) == 3
    assert command("case", "verify", second["case"])[0] == 0


def test_a_dry_run_shows_the_entries_and_seals_nothing(command, config, provider, erp):
    provider.transactions = [lunch("t1", estabelecimento="[red]Bar\x1b[2J")]
    _, printed = command("voucher", "run", config(aprovacao_acima_de=1), "--dry-run")
    assert "VR [red]Bar\ufffd[2J 2025-11-10 Colab:ana" in printed
    _, result = command("voucher", "run", config(), "--dry-run", "--json")
    assert (result["lotes"][0]["linhas"][0]["valor"], erp.posts) == (Decimal("30.00"), [])
    provider.transactions = [lunch("t1", "31.00")]
    assert command("voucher", "run", config(), "--json")[1]["resumo"]["valor_lancado"] == 31


def test_each_stage_hands_on_the_json_of_its_format(command, config, provider):
    provider.transactions = [lunch("t1", "100.00"), lunch("t2", moeda="USD")]
    _, queued = command(
        "voucher", "run", config(totais_esperados=[{"data": "2025-11-10", "valor": 100.01}]), "--detach", "--json"
    )
    assert (queued["status"], command("case", "resume", queued["case"], "--json")[1]["status"]) == ("queued", "partial")
    query, pages, master, normalised, reconciled, entries, replies, result = (
        command("voucher", "show", queued["case"], "--stage", number)[1] for number in range(1, 9)
    )
    assert query.keys() == {"parametros_consulta", "idempotency_key", "headers_padrao", "endpoint", "criterios_filtro"}
    assert pages == [{"dados": provider.transactions, "pagina": 1, "total_paginas": 1}]
    assert master["colaboradores"][0]["matricula"] == "0001"
    assert str(normalised["transacoes_normalizadas"][0]["valor_brl"]) == "100.00"
    assert normalised["inconsistencias"][0]["tipo"] == entries["rejeicoes"][0]["tipo"] == "moeda_invalida"
    assert reconciled["reconciliacao"]["sumario"]["total_ok"] == 1
    assert entries["lotes"][0]["linhas"][0]["historico"] == "VR Cantina 2025-11-10 Colab:ana"
    assert (replies["retornos"][0]["status_http"], replies["retornos"][0]["protocolo"]) == (200, "P1")
    assert (result["resumo"]["qtd_inconsistencias"], result["resumo"]["qtd_pendentes_humanas"]) == (1, 1)


def test_the_two_fetches_run_at_once_and_each_role_sees_only_its_inputs(run, provider, erp):
    meeting = threading.Barrier(2, timeout=10)
    for server in (provider, erp):
        server.faults["GET"] = [lambda request, answer=server.answer: (meeting.wait(), answer(request))[1]]
    assert (run()["status"], meeting.broken) == ("completed", False)
    sees = {name: {slot.name for slot in role.needs} for name, role in voucher.roles.items()}
    assert (sees["fetcher"], sees["registrar"], sees["sender"]) == ({"Query"}, {"Query"}, {"Shipment"})
    for delivery in ("Query", "Statement"):
        assert {name for name in sees if delivery in sees[name]} <= {"fetcher", "registrar", "normaliser"}


@pytest.mark.parametrize("language", ["en", "pt"])
def test_the_report_has_the_chart_and_every_item_as_text(command, config, provider, tmp_path, language):
    provider.transactions = [lunch("t1"), lunch("=A1", day=11, colaborador_id="<script>x</script>")]
    path = config(totais_esperados=[{"data": "2025-11-10", "valor": 30}, {"data": "2025-11-12", "valor": -5}])
    assert command("voucher", "run", path, "--out", tmp_path / "out", "--lang", language)[0] == 0
    page = lxml.html.fromstring((tmp_path / "out" / "report.html").read_bytes())
    bars = [bar.get("class") for bar in page.xpath("//svg[@role='img']/rect")]
    assert bars == ["bar-ok", "bar-nao_reconciliado", "bar-divergente"]
    assert (page.xpath("//script"), "<script>x</script>" in page.text_content()) == ([], True)
    _, days, items, _, entries = openpyxl.load_workbook(tmp_path / "out" / "report.xlsx")
    assert (len(days._charts), items["A2"].value, items["A2"].data_type, entries["F2"].value) == (1, "=A1", "s", 30)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"competencia": "11/2025"}, "such as 2025-11"),
        ({"fuso": "Brasil"}, "IANA"),
        ({"erp": {"tipo": "sap"}}, "Use one of csv, dominio"),
        ({"erp": {"url": "erp.example"}}, "http(s)://"),
        ({"provedor": {"url": "ftp://127.0.0.1"}}, "http(s)://"),
        ({"aprovacao_acima": 1}, "aprovacao_acima"),
        ({"totais_esperados": "absent.csv"}, "absent.csv"),
        ({"totais_esperados": [{"data": "2025-11-01", "valor": each} for each in (1, 2)]}, "two different totals"),
    ],
)
def test_a_bad_configuration_exits_with_2_and_says_where(command, config, provider, settings, words):
    code, result = command("voucher", "run", config(**settings), "--json")
    assert (code, provider.requests) == (2, [])
    assert words in f"{result['error']['message']} {result['error']['hint']}"


def test_applying_a_dry_run_is_a_dry_run_and_only_a_real_one_keeps_its_mappings(command, config, provider, erp):
    def run(*options):
        return command("voucher", "run", config(), "--json", *options)[1]

    provider.transactions = [lunch("t1", colaborador_id="ANA.")]
    _, printed = command("voucher", "apply", run("--dry-run")["case"])
    assert ("Dry run" in printed, "Colab:ANA." in printed, erp.posts) == (True, True, [])
    held = run()
    assert held["itens_humanos"][0]["motivo"] == "mapeamento"
    command("voucher", "apply", held["case"])
    provider.transactions.append(lunch("t2", colaborador_id="ANA."))
    assert ("ANA. → 5678" in run()["alertas"][0], erp.expense()) == (True, {"5678": "60.00"})


def test_the_report_gives_the_net_and_tells_a_tolerated_day_from_a_match(command, config, provider, tmp_path):
    provider.transactions = [lunch("t1"), refund("r1", "t1", "10.00")]
    path = config(totais_esperados=[{"data": day, "valor": 30.01} for day in ("2025-11-10", "2025-12-10")])
    _, printed = command("voucher", "run", path, "--out", tmp_path)
    for text in (printed, (tmp_path / "report.html").read_text("utf-8")):
        assert "Net in the ledger: R$ 20.00" in text
        assert "Expected totals outside the month" in text
    summary, days, *_ = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert (("Net in the ledger", None, 20, "BRL") in summary.values, days["G2"].value) == (True, "within tolerance")
