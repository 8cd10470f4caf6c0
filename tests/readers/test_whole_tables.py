"""What people add to a workbook changes nothing, and what may be data refuses it."""

from datetime import date

import pytest

from lastro.core.errors import InputError
from lastro.readers import Column, Source
from tests.readers.making import xlsx


def table(header, *rows):
    """Each column is `name:kind`, with a `!` if it is required."""
    parts = [each.rstrip("!").split(":") for each in header.split()]
    columns = [Column(*part, required=each.endswith("!")) for part, each in zip(parts, header.split(), strict=True)]
    return columns, [[column.name for column in columns], *rows]


TABLES = {
    "people": table("matricula:code! nome! situacao troca:date", [301, "Marta Lopes", "ativo"], [302, "Caio", "ativo"]),
    "leaves": table("matricula:code! inicio:date! fim:date doenca!", [302, "04/05/2026", "19/06/2026", "sim"]),
    "no leaves": table("matricula:code! inicio:date! fim:date doenca!"),
    "courses": table("matricula:code! curso:code! conclusao:date! horas:number", [301, "NR35", "12/03/2024", 8]),
    "permits": table("permissao:code! situacao executante:code", ["PT-1", "aberta", 301], ["PT-2", "aberta", 301]),
    "chart": table("guia:code codigo:code! descricao data:date! qtd:number", [1, 70000001, "Luva", "15/09/2026", 2]),
    "totals": table("data:date! valor:number! qtd:number", ["03/11/2025", "64,42"], ["04/11/2025", "131,46"]),
    "export": table("id:code! data! valor:number! status!", ["T0002", "2025-11-03T11:04:00-03:00", "22,81", "ok"]),
}
HISTORY = ["Revisão", "Data", "Descrição", "Autor"]
SHEETS = {
    "steps": [["Instruções"], [1, "Use datas como 01/11/2025"], [2, "Salve o arquivo"], ["Dúvidas: ramal 4432"]],
    "prose": [["1 - Preencha até 05/12/2025"], ["Escreva datas como 01/11/2025 e valores como 64,42"]],
    "example": [["Exemplo: 301, 03/11/2025, 64,42"], ["Versão 2.1 de 10/01/2025"]],
    "cover": [["Empresa", "Exemplo SA"], ["Competência", "11/2025"], ["Período", "01/11/2025", "30/11/2025"]],
    "revisions": [HISTORY, [1, "10/01/2025", "Emissão inicial", "Ana"], [2, "10/06/2025", "Nova coluna", "Rui"]],
    "versions": [HISTORY[:3], ["1.1", date(2025, 6, 10), "Nova coluna"], ["1.0", date(2025, 1, 10), "Emissão"]],
    "field guide": [["Campo", "Descrição", "Exemplo"], ["dia", "Do evento", "03/11/2025"], ["chapa", "Número", "301"]],
    "summary": [["Setor", "Qtd", "Valor"], ["Manutenção", 120, 340.5], ["Operação", 8, 120], ["Total", 128, 460.5]],
    "by month": [["Mês", "Valor"], [date(2025, 10, 1), 3400], [date(2025, 11, 1), 3300.5]],
    "choices": [["Situação", "Cursos", "Horas"], ["ativo", "NR35", 8], ["inativo", "NR10", 40]],
}
AROUND = {
    "day and page": ([["01/12/2025", 1]], []),
    "signature": ([], [[], [None, "__________"], [None, "Ana Souza"], [None, "Responsável técnica"]]),
    "signature with no line": ([], [[], [None, "Ana Souza"]]),
    "two signatures": ([], [[], ["__________", "__________"], ["Ana Souza", "Rui Lima"]]),
    "captions": ([], [[], ["Elaborado por: Ana", "Conferido por: Bia", "Aprovado por: Rui"]]),
}


def read(name, *sheets, above=(), below=()):
    columns, rows = TABLES[name]
    found = Source("a.xlsx", xlsx([*above, *rows, *below], *sheets)).table(columns, whole=True)
    return [[row[column.name] for column in columns] for row in found]


@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize("name", TABLES)
def test_an_ordinary_sheet_changes_nothing(name, sheet):
    assert read(name, SHEETS[sheet]) == read(name)


@pytest.mark.parametrize("addition", AROUND)
@pytest.mark.parametrize("name", TABLES)
def test_ordinary_rows_around_the_table_change_nothing(name, addition):
    above, below = AROUND[addition]
    assert read(name, above=above, below=below) == read(name)


@pytest.mark.parametrize(
    "remark",
    [
        *("Sem afastamentos em 2026", "Atualizado em 01/09/2026", "Última atualização: 01/09/2026 10:30"),
        *("Nenhum registro no período de 01/11/2025 a 30/11/2025", "Referência 09/2026"),
    ],
)
def test_an_empty_table_may_say_so(remark):
    assert read("no leaves", below=[[remark]]) == []


@pytest.mark.parametrize("total", ["195,88", "R$ 195,88", 195.88])
def test_a_sum_needs_no_label(total):
    assert read("totals", below=[[None, total]]) == read("totals")


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("totals", [None, "195,89"]),
        ("no leaves", ["Caio afastado em 04/05/2026"]),
        ("no leaves", ["Sem retorno do 302 em 2026"]),
        ("permits", [None, None, "Caio"]),
    ],
)
@pytest.mark.parametrize("gap", [[], [[]]])
def test_a_row_below_that_may_be_data_is_refused(name, gap, row):
    with pytest.raises(InputError, match=f"row {len(TABLES[name][1]) + len(gap) + 1}"):
        read(name, below=[*gap, row])


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("people", [["Colaborador", "Chapa", "Estado"], ["Rui Lima", 1045, "inativo"]]),
        ("people", [[302, "Caio", "inativo", 3500.5]]),
        ("leaves", [["Chapa", "Setor", "Cargo", "CID", "Saída"], [12, "Obra", "Pintor", "M54", "01/05/2026"]]),
        ("leaves", [["Nº", "Chapa", "Saída", "Motivo"], [1, 305, "01/05/2026", "INSS"]]),
        ("leaves", [[1, "04/05/2026", "19/06/2026", "sim"]]),
        ("no leaves", [["Quem", "Saída", "Volta"], ["Caio Nunes", "04/05/2026", "19/06/2026"]]),
        ("no leaves", [[302, "04/05/2026"]]),
        ("courses", [["Chapa", "Tema", "Dia"], [302, "Trabalho em altura", "12/03/2024"]]),
        ("permits", [["PT-9", None, 305]]),
        ("chart", [["Item", "Dia", "Quantos"], ["Gaze", "15/09/2026", 1]]),
        ("chart", [["15/09/2026", 70000002]]),
        ("totals", [["Quando", "Quanto", "Nota"], ["05/11/2025", 148, "conferido"]]),
        ("totals", [["01/11/2025", "10,00"]]),
        ("export", [["05/11/2025", "10,00", "ok", "Padaria"]]),
    ],
)
def test_a_sheet_that_could_fill_the_table_is_refused(name, rows):
    with pytest.raises(InputError, match=f"Plan2, row {len(rows)} may be data"):
        read(name, rows)
