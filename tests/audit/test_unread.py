"""What the audit does not read holds a line only where it could change the verdict."""

import pytest

from lastro import InputError
from tests.audit.builders import bill, event, events, expense, price, prices

TWO, CHART = bill(expense(2)), events(event(2))


@pytest.mark.parametrize(
    ("headers", "cells", "verdict"),
    [
        ("DT_INI_VIGENCIA;DT_FIM_VIGENCIA", "01/01/2025;31/12/2025", "inconclusivo"),
        ("D1;D2", "01/01/2025;31/12/2025", "inconclusivo"),
        ("D1;D2", "01/01/2026;31/12/2026", "indevido"),
        ("vigência", "01/01/2025 a 31/12/2025", "inconclusivo"),
        ("vigência", "01/01/2026 a 31/12/2026", "indevido"),
        ("vigência", "2025", "inconclusivo"),
        ("vale a partir de", "01/10/2026", "inconclusivo"),
        ("vale a partir de", "01/01/2025", "indevido"),
        ("vencimento", "31/12/2025", "inconclusivo"),
        ("vigencia_inicio;limite", "01/01/2025;31/12/2025", "inconclusivo"),
        ("valor apartamento", "100,00", "inconclusivo"),
        ("% acréscimo", "25", "inconclusivo"),
        ("atualizado em;valor anterior;% ICMS;obs", "01/12/2026;120,00;18;caixa", "indevido"),
    ],
)
def test_a_column_beside_a_price(run, headers, cells, verdict):
    [item] = run(TWO, f"codigo;valor;{headers}\n70000001;80,00;{cells}\n", CHART)["items"]
    assert item["verdict"] == verdict


@pytest.mark.parametrize(
    ("title", "verdict"),
    [
        ("Tabela de preços - vigência 01/01/2025 a 31/12/2025", "inconclusivo"),
        ("Válida até 31/08/2026", "inconclusivo"),
        ("Tabela de preços - vigência 2026", "devido"),
        ("Vigente a partir de 1º de março de 2025", "devido"),
        ("Emitido em 01/12/2026", "devido"),
    ],
)
def test_a_title_over_the_prices(run, title, verdict):
    [item] = run(TWO, f"{title}\ncodigo;valor\n70000001;100,00\n", CHART)["items"]
    assert item["verdict"] == verdict


@pytest.mark.parametrize(
    ("headers", "cells", "verdict"),
    [
        ("valor_total;Red./Acrésc.", "260,00;1,30", "devido"),
        ("valor_total;% acréscimo", "260,00;30", "inconclusivo"),
        ("valor_total;% acréscimo", "260,00;0", "indevido"),
        ("vl_conta", "150,00", "inconclusivo"),
        ("vl_conta", "200,00", "devido"),
        ("Atendimento", "999", "inconclusivo"),
        ("Atendimento;Conta", "999;1", "devido"),
    ],
)
def test_a_column_beside_a_billed_line(run, headers, cells, verdict):
    flat = f"codigo;data;quantidade;valor_unitario;{headers}\n70000001;17/09/2026;2;100,00;{cells}\n"
    [item] = run({"bill.csv": flat}, chart=CHART)["items"]
    assert item["verdict"] == verdict


@pytest.mark.parametrize(
    ("header", "rows", "verdict"),
    [
        ("Nº Guia Prestador", ["2;suspenso;999"], "inconclusivo"),
        ("Atendimento", ["2;administrado;999"], "inconclusivo"),
        ("Conta", ["2;suspenso;999"], "inconclusivo"),
        ("Conta", ["2;suspenso;0001"], "indevido"),
        ("Tipo de atendimento", ["2;administrado;Urgência"], "devido"),
        ("Paciente", ["1;administrado;Ana", "1;administrado;Rui"], "inconclusivo"),
        ("Paciente", ["1;administrado;Ana"], "indevido"),
        ("unidade", ["1;administrado;caixa c/ 10"], "inconclusivo"),
        ("unidade", ["500;administrado;mg"], "inconclusivo"),
        ("unidade", ["2;administrado;ml"], "devido"),
        ("unidade", ["1;administrado;ampola 2 ml"], "indevido"),
        ("unidade", ["1;administrado;UTI"], "indevido"),
        ("qtd administrada", ["1;administrado;2"], "inconclusivo"),
    ],
)
def test_a_column_beside_a_chart_row(run, header, rows, verdict):
    chart = f"codigo;data;quantidade;situacao;{header}\n" + "".join(f"70000001;17/09/2026;{row}\n" for row in rows)
    [item] = run(TWO, chart=chart)["items"]
    assert item["verdict"] == verdict


def test_the_line_and_the_notes_name_the_file_the_column_and_the_fix(run):
    result = run(chart="codigo;descricao;data;quantidade;situacao;Conta;Leito\n70000001;;17/09/2026;1;utilizado;9;2\n")

    assert result["items"][0]["reason"].startswith('The column "Conta" of chart.csv was not read')
    assert result["items"][0]["reason"].endswith("in a column named guia.")
    assert "chart.csv: columns not read: Conta, Leito." in result["notes"]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("| codigo | valor |\n|---|---|\n| 70000001 | 100,00 |", "inconclusivo"),
        ("7.1 O item 70000001 passa de R$ 80,00 para R$ 100,00.", "inconclusivo"),
        ("7.1 O item 70000001 é reajustado em 25%.", "inconclusivo"),
        ("9.1 O item 7.000.000-1 tem preço à parte.", "inconclusivo"),
        ("7.1 O item 70000001 é pago pela tabela anexa.", "indevido"),
        ("9.1 O item 70000001 custa R$ 80,00; o item 70000002 custa R$ 1.500,00.", "indevido"),
        ("9.1 O item 700000012 passa a R$ 100,00.", "indevido"),
    ],
)
def test_a_document_that_speaks_of_the_code_holds_a_glosa_on_price_unless_it_repeats_the_table(run, text, verdict):
    contract = {"prices.csv": prices(price("80,00", clause="7.1")), "aditivo.md": f"# Aditivo\n\n{text}\n"}
    [item] = run(TWO, contract, CHART)["items"]
    assert item["verdict"] == verdict
    assert verdict == "indevido" or "aditivo.md" in {each["source"] for each in item["citations"]}


def test_a_document_does_not_stop_a_glosa_on_quantity(run):
    contract = {"prices.csv": prices(price()), "aditivo.md": "O item 70000001 passa a R$ 120,00."}
    assert run(TWO, contract)["items"][0]["glosa_codes"] == ["2516"]


def test_an_item_that_only_a_document_prices_is_not_refused_as_uncontracted(run):
    contract = {"prices.csv": prices(price(code="9")), "aditivo.md": "O item 70000001 custa R$ 100,00."}
    assert run(contract=contract, contract_complete=True)["items"][0]["verdict"] == "inconclusivo"


@pytest.mark.parametrize("name", ["CLÁUSULA 7ª", "Cláusula sétima", "7", "7.1", "cl. 7.1", "Clause 7.1", "§ 7.1"])
def test_a_price_row_gets_its_clause_however_it_names_it(run, name):
    text = "CLÁUSULA 7ª - PREÇOS\n7.1 Valem os preços da tabela."
    [item] = run(contract={"prices.csv": prices(price(clause=name)), "contrato.txt": text})["items"]
    assert item["citations"][2]["quote"] == "7.1 Valem os preços da tabela."


@pytest.mark.parametrize(
    ("above", "below", "said"),
    [
        ("", "0001 70000001 Item 2026-09-17 1 utilizado\n", "row 3.*all in one cell"),
        ("70000001;17/09/2026;1\n", "", "row 1.*may be data"),
    ],
)
def test_a_chart_row_that_cannot_be_read_never_becomes_a_glosa(run, above, below, said):
    with pytest.raises(InputError, match=said):
        run(TWO, "codigo;valor\n70000001;100,00\n", f"{above}codigo;data;quantidade\n70000001;17/09/2026;1\n{below}")
