"""Regular tables and lists in a chart, and the look-alikes that each rule must leave to a person."""

import pytest

from tests.audit import builders
from tests.audit.test_chart_text import counts

ITEMS = {
    "dipirona": ("90000001", "Dipirona 1 g, ampola"),
    "tramadol": ("90000002", "Tramadol 100 mg, ampola"),
    "piperacilina": ("90000003", "Piperacilina + tazobactam 4,5 g frasco-ampola"),
    "enoxaparina": ("90000004", "Enoxaparina 40 mg seringa"),
    "soro": ("90000005", "Cloreto de sódio 0,9% 100 ml bolsa"),
    "trocarte": ("70000006", "Trocarte descartável 10 mm"),
    "luva": ("70000007", "Luva cirúrgica 7,5"),
    "lamina": ("70000008", "Lâmina de bisturi nº 15"),
    "cirurgia": ("70000009", "Apendicectomia"),
}
PRICES = builders.prices(*(builders.price(code=code) for code, _ in ITEMS.values()))
USED, GIVEN, ORDERS, NOTES = "Materiais utilizados", "Medicamentos administrados", "Prescrição", "Anotações"
TROCAR, DOSE, PENDING = "Trocarte descartável 10 mm", "Dipirona 1 g EV", (0, 0, 3)


@pytest.fixture
def read(run):
    """Three of each item are billed, and the chart is said to be complete, so that a wrong reading refuses or pays."""

    def audited(heading, text, *names, quantity=3, chart=None):
        lines = [
            builders.expense(quantity, code=code, description=description, table=table, kind=kind)
            for code, description in map(ITEMS.get, names)
            for table, kind in [("20", "02") if code.startswith("9") else ("19", "03")]
        ]
        chart = chart or {"notes.txt": f"{heading} - 17/09/2026\n{text}\n"}
        return counts(run(builders.bill(*lines), {"prices.csv": PRICES}, chart, chart_complete=True))

    return audited


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("Dispensado|Utilizado|Devolvido", "3|2|1", (2, 1, 0)),
        ("Dispensado|Utilizado|Devolvido", "3|0|3", (0, 3, 0)),
        ("Dispensado|Utilizado|Devolvido", "3|3|", (3, 0, 0)),
        ("Solicitado|Utilizado", "3|2", (2, 1, 0)),
        ("Qtd|Lote|Registro ANVISA|Fornecedor", "2|L229|80012340011|Ortosul", (2, 1, 0)),
        ("Código|Qtde|Un", "3301|2|UN", (2, 1, 0)),
        ("Dispensado|Utilizado|Devolvido", "3||", PENDING),
        ("Dispensado|Utilizado|Devolvido", "3||1", PENDING),
        ("Dispensado|Utilizado|Devolvido", "3|2|", PENDING),
        ("Dispensado|Utilizado|Devolvido", "3|3|1", PENDING),
        ("Dispensado|Utilizado|Devolvido", "3 un", PENDING),
        ("Dispensado|Devolvido", "3|1", PENDING),
        ("Utilizado|Devolvido", "3|1", PENDING),
        ("Qtd|Devolvido", "3|1", PENDING),
        ("Qtd|Utilizado", "3|", PENDING),
        ("Qtd|Utilizado", "3|-", PENDING),
        ("Qtd dispensada|Lote", "3|L229", PENDING),
        ("Qtd|Fornecedor", "3|Operadora", PENDING),
        ("Qtd|Lote", "3|vencido", PENDING),
        ("Código|Qtde", "70000099|3", PENDING),
        ("Qtd|Un", "1|caixa", PENDING),
    ],
)
def test_a_table_of_materials(read, headers, cells, expected):
    assert read(USED, f"Material|{headers}\n{TROCAR}|{cells}", "trocarte") == [expected]


@pytest.mark.parametrize("heading", [GIVEN, ORDERS])
@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("Hora|Situação|Executado por|Setor", "08:00|Administrado|Ana Brito|Unidade 3", (1, 2, 0)),
        ("Horário previsto|Data administração|Status", "08:00|17/09/2026 08:10|Administrado", (1, 2, 0)),
        ("Aprazado|Checado em|Status|Justificativa", "08:00||Não administrado|Hipotensão", (0, 3, 0)),
        ("Manhã|Tarde|Noite", "08:00 ✓|14:00 ✓|20:00 recusou", (2, 1, 0)),
        ("Qtd. prescrita|Qtd. administrada|Hora", "3|2|08:00", (2, 1, 0)),
        ("Horário previsto|Data administração|Status", "08:00||", PENDING),
        ("Horário previsto|Data administração|Status", "08:00||Administrado", PENDING),
        ("Horário previsto|Data administração|Status", "08:00|08:10|", PENDING),
        ("Horário previsto|Data administração|Status", "23:00|00:10|Administrado", PENDING),
        ("Data prevista|Status", "17/09/2026 08:00|Administrado", PENDING),
        ("Hora|Executado por", "08:00|Ana Brito", PENDING),
        ("Hora|Situação|Administrado por", "08:00|Administrado|Familiar", PENDING),
        ("Hora|Situação|Setor", "08:00|Administrado|UPA Norte", PENDING),
        ("Hora|Situação|Setor", "08:00|Administrado|Farmácia", PENDING),
        ("Hora|Situação|Motivo", "08:00|Cancelado|Já administrado", PENDING),
        ("Hora|Situação|Qtd administrada", "08:00|Administrado|0", PENDING),
        ("Hora|Utilizado", "08:00|2", PENDING),
        ("Manhã|Tarde", "1|1", PENDING),
    ],
)
def test_a_table_of_doses(read, heading, headers, cells, expected):
    assert read(heading, f"Medicamento|{headers}\n{DOSE}|{cells}", "dipirona") == [expected]


def test_a_blank_that_does_not_come_with_its_row_is_still_a_blank(read):
    rows = "<tr><th>Material<th>Qtd<th>Utilizado<tr><td>Gaze<td>2<td>sim" + f"<tr><td>{TROCAR}<td>3<td>"
    page = f"<html><body><h1>{USED} - 17/09/2026</h1><table>{rows}</table></body></html>"
    assert read("", "", "trocarte", chart={"a.html": page}) == [PENDING]
    assert read("", "", "trocarte", chart={"a.html": page.replace("<td>3<td>", "<td>3<td>sim")}) == [(3, 0, 0)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [("3           2          1", (2, 1, 0)), ("3 un", PENDING), ("3                      1", PENDING)],
)
def test_a_table_laid_out_with_spaces(read, cells, expected):
    header = f"{'Material':30}Dispensado  Utilizado  Devolvido\n{'Lâmina de bisturi nº 15':30}1           1          0"
    assert read(USED, f"{header}\n{TROCAR:30}{cells}", "trocarte", "lamina")[0] == expected


@pytest.mark.parametrize(
    ("heading", "text", "name", "expected"),
    [
        ("Consumo de materiais", f"{TROCAR} ..... 2 un", "trocarte", (2, 1, 0)),
        ("Consumo do centro cirúrgico", f"{TROCAR} - 2 unidades", "trocarte", (2, 1, 0)),
        ("Média de consumo de materiais", f"{TROCAR} - 2 unidades", "trocarte", PENDING),
        ("Consumo de materiais estimado", f"{TROCAR} - 2 unidades", "trocarte", PENDING),
        (USED, f"Material Qtd dispensada\n{TROCAR} 3", "trocarte", PENDING),
        (USED, f"01 Gaze\n01 Equipo\n03 {TROCAR}", "trocarte", (3, 0, 0)),
        (USED, f"02 {TROCAR}\n01 Gaze\n10 Equipo", "trocarte", (2, 1, 0)),
        (USED, f"01 Gaze\n02 Equipo\n03 {TROCAR}", "trocarte", PENDING),
        (USED, f"01 Gaze\n02 {TROCAR}\n01 Equipo", "trocarte", PENDING),
        (USED, f"01 Gaze\n03 {TROCAR}\n07 Equipo", "trocarte", PENDING),
        (USED, f"03 {TROCAR}", "trocarte", PENDING),
        (GIVEN, "22 Tramadol 100 mg\n02 Dipirona 1 g", "dipirona", PENDING),
        (USED, "Luva cirúrgica 7,5 - 3 pares", "luva", (3, 0, 0)),
        (USED, "Luva cirúrgica 7,5 - 2 pares", "luva", PENDING),
        (USED, "Material|Un|Qtd\nLâmina de bisturi nº 15|un|2", "lamina", (2, 1, 0)),
        (USED, "Material|Un|Qtd\nLâmina de bisturi nº 15|un|", "lamina", PENDING),
        (USED, f"Material|Qtd|Lote\n{TROCAR}|2|12", "trocarte", (2, 1, 0)),
        (USED, "Luva cirúrgica 7,5 par", "luva", PENDING),
        (USED, "Lâmina de bisturi nº 15 un", "lamina", PENDING),
        ("Controle de estoque", f"Material|Qtd|Status\n{TROCAR}|3|ok", "trocarte", PENDING),
        ("Carro de emergência", f"Item|Qtd|Checado em|Status\n{DOSE}|3|08:00|Checado", "dipirona", PENDING),
        (NOTES, f"08:00 Administrado tramadol 100 mg EV + {DOSE} SN", "dipirona", PENDING),
        (NOTES, f"08:00 Suspenso tramadol 100 mg EV + {DOSE}", "dipirona", PENDING),
        (GIVEN, "Item|Qtd|Hora\nENOXAPARINA 40MG SER|1|20:00", "enoxaparina", (1, 2, 0)),
        (NOTES, f"08:00 {DOSE} - Administrado por Carla Nunes (COREN 330912)", "dipirona", (1, 2, 0)),
        (NOTES, f"08:00 {DOSE} - Administrado ( ) Carla Nunes (COREN 330912)", "dipirona", PENDING),
        (
            NOTES,
            f"08:00 Administrada {DOSE} por dor em MMII.\n09:00 Desprezados 900 ml de diurese.",
            "dipirona",
            (1, 2, 0),
        ),
        (NOTES, f"08:00 Administrada {DOSE}.\n09:00 Desprezados 2 ml.", "dipirona", PENDING),
        (NOTES, f"08:00 Administrada {DOSE} + tramadol 100 mg EV.", "dipirona", (1, 2, 0)),
        (NOTES, "08:00 Administrada dipirona 1 g + tramadol 100 mg EV.", "dipirona", PENDING),
        (NOTES, f"08:00 Administrada {DOSE} + tramadol 100 mg EV suspenso + outro.", "dipirona", PENDING),
        (NOTES, "08:00 Administrada dipirona 1 g + SF 0,9% 100 ml EV.", "dipirona", (1, 2, 0)),
        (NOTES, "08:00 Administrada dipirona 1 g + SF 0,9% 100 ml EV.", "soro", PENDING),
        (NOTES, "08:00 Administrada piperacilina+tazobactam 4,5 g EV.", "piperacilina", (1, 2, 0)),
        (NOTES, "08:00 Administrada piperacilina + tazobactam 9 g EV.", "piperacilina", PENDING),
        (NOTES, "08:00 Administrada piperacilina 4,5 g EV.", "piperacilina", PENDING),
        (NOTES, f"Jejum: não\n{USED}\n{TROCAR} - 3 unidades", "trocarte", (3, 0, 0)),
    ],
)
def test_a_list_or_a_line(read, heading, text, name, expected):
    assert read(heading, text, name) == [expected]


@pytest.mark.parametrize(
    ("heading", "expected"), [("Descrição cirúrgica", (1, 0, 0)), ("Evolução médica", (0, 0, 1)), (NOTES, (0, 0, 1))]
)
def test_an_operation_counts_on_the_day_of_its_own_report(read, heading, expected):
    assert read(heading, "Cirurgia realizada: apendicectomia", "cirurgia", quantity=1) == [expected]


@pytest.mark.parametrize(
    "undoing",
    [
        f"08:04 {DOSE} checagem cancelada",
        f"08:04 {DOSE} cancelamento de checagem",
        "08:04 CHECAGEM ANTERIOR DESFEITA ana.souza",
        "08:04 Registro acima excluído",
    ],
)
def test_a_check_that_was_undone_pays_nothing(read, undoing):
    given = f"08:00 {DOSE} administrado"
    assert read(NOTES, given, "dipirona", quantity=1) == [(1, 0, 0)]
    assert read(NOTES, f"{given}\n{undoing}", "dipirona", quantity=1) == [(0, 0, 1)]


def test_a_theatres_sheet_of_expenses_lists_uses(read):
    table = f"Material|Quantidade\n{TROCAR}|2"
    assert read("CENTRO CIRÚRGICO - FOLHA DE GASTOS Sala 3", table, "trocarte") == [(2, 1, 0)]
    assert read("CENTRO CIRÚRGICO - FOLHA DE GASTOS PREVISTOS", table, "trocarte") == [PENDING]
