from datetime import datetime, timedelta
from decimal import Decimal

import openpyxl
import pytest

from lastro import InputError
from lastro.capabilities import Page
from lastro.flows.voucher import Provider
from lastro.formats import exact_json
from tests.voucher.servers import HANG_UP, lunch

EXPORT = "id;data;valor;status;moeda\n1;03/11/2025;1,00;aprovada;BRL\n"


def test_fields_are_mapped_cursors_followed_and_the_token_sent_but_never_stored(run, provider, erp, monkeypatch):
    def answer(request):
        number = int(request.query.get("after", 0))
        item = {
            "code": number,
            "amount": {"cents": 1050},
            "at": "2025-11-03",
            "state": "SETTLED",
            "colaborador_id": "ana",
        }
        return 200, {"result": {"items": [item]}, "next": number + 1 if number < 2 else None}

    provider.answer = answer
    monkeypatch.setenv("VOUCHER_TOKEN", "a-secret-token")
    result = run(
        provedor={
            "token_env": "VOUCHER_TOKEN",
            "campos": {"id": "code", "valor": "amount.cents", "data": "at", "status": "state"},
            "parametros": {"cursor": "after", "inicio": "from", "pagina": ""},
            "resposta": {"dados": "result.items", "proximo_cursor": "next"},
            "situacoes": {"settled": "aprovada"},
            "em_centavos": True,
            "moeda": "BRL",
        }
    )
    assert (erp.references, erp.expense(), len(provider.requests)) == (["0", "1", "2"], {"5678": "31.50"}, 3)
    assert provider.requests[0].query.keys() == {"from", "fim", "tamanho"}
    assert provider.requests[0].headers["Authorization"] == "Bearer a-secret-token"
    assert "a-secret-token" not in repr([result.stage(number) for number in range(1, 9)])


def test_retry_after_and_the_rate_limit_are_kept(run, provider, erp, clock):
    provider.transactions, start = [lunch("t1"), lunch("t2")], clock.now()
    provider.faults["GET"] = [lambda _: (429, {}, {"Retry-After": "20"}), lambda _: HANG_UP]
    assert run(provedor={"tamanho_pagina": 1, "por_segundo": 0.1})["status"] == "completed"
    assert clock.now() - start >= timedelta(seconds=20 + 4 * 10)


def test_a_very_long_retry_after_ends_the_run_and_says_so(run, provider):
    provider.faults["GET"] = [lambda _: (429, {}, {"Retry-After": "7200"})]
    result = run()
    assert (result["status"], result.held, len(provider.requests)) == (
        "partial",
        {"provedor": "consulta_incompleta"},
        1,
    )
    assert "7,200 s" in result["alertas"][0]


@pytest.mark.parametrize("times", [1, 100])
def test_a_page_given_in_place_of_another_is_asked_for_again(run, provider, erp, times):
    def first_page(request):
        request.query["pagina"] = 1
        return provider.answer(request)

    provider.transactions, provider.faults["GET"] = [lunch("t1"), lunch("t2")], [first_page] * 2 * times
    result = run(provedor={"tamanho_pagina": 1})
    assert (result["status"], erp.references) == (("completed", ["t1", "t2"]) if times == 1 else ("partial", []))


def test_pages_that_never_settle_are_posted_and_flagged(run, provider, erp):
    answer = provider.answer
    provider.transactions = [lunch("a"), lunch("b")]
    provider.answer = lambda request: (
        provider.transactions.__setitem__(1, lunch(f"b{len(provider.requests)}")) or answer(request)
    )
    result = run(provedor={"tamanho_pagina": 1, "releituras": 1})
    assert (result.held, erp.references) == ({"provedor": "consulta_incompleta"}, ["a", "b2", "b4"])


def test_without_master_data_everything_is_held_with_its_amount(run, provider, erp):
    provider.transactions, erp.faults["GET"] = [lunch("t1")], [lambda _: (200, {"contas": [{"nome": "no code"}]})]
    result = run()
    assert (result.held, result["resumo"]["valor_pendente"]) == ({"t1": "cadastros_indisponiveis"}, 30)
    assert "contas.0.codigo" in result["alertas"][0]


def test_the_same_transactions_from_csv_xlsx_and_json_are_the_same(run, erp, tmp_path):
    header = ["ID", "Data", "Valor (R$)", "Situação", "Colaborador"]
    rows = ";".join(header) + "\n007;30/11/2025 23:30;1.234,56;Aprovada;ana\n"
    (tmp_path / "a.csv").write_bytes(f"Extrato de novembro\n\n{rows}".encode("cp1252"))
    book = openpyxl.Workbook()
    book.active.append(header)
    book.active.append(["007", datetime.fromisoformat("2025-11-30T23:30"), 1234.56, "aprovada", "ana"])
    book.save(tmp_path / "a.xlsx")
    record = lunch("007", "1234.56", data="2025-12-01T02:30:00Z")
    (tmp_path / "a.json").write_text(exact_json.dumps([{"dados": [record], "pagina": 1, "total_paginas": 1}]))
    for name in ("a.csv", "a.xlsx", "a.json"):
        assert run(provedor={"arquivos": [name], "moeda": "BRL"}).counts == {"recebido": 1, "lancado": 1}
    assert (erp.references, erp.lines[0]["valor"]) == (["007"], Decimal("1234.56"))
    assert run(provedor={"arquivos": ["a.csv"], "moeda": "BRL", "fuso": "America/Manaus"}).counts["ignorado"] == 1


def test_an_export_of_page_1_of_10_is_incomplete(run, erp, tmp_path):
    (tmp_path / "a.json").write_text(exact_json.dumps([{"dados": [lunch("t1")], "pagina": 1, "total_paginas": 10}]))
    assert (run(provedor={"arquivos": ["a.json"]}).held, erp.posts) == ({"t1": "consulta_incompleta"}, [])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "id;data;valor;status\n1;03/11/2025;1.000;aprovada\n", "a.csv, row 2, column valor"),
        ("a.csv", "numero;data;valor;status\n1;03/11/2025;1,00;aprovada\n", "no header with the columns id"),
        ("a.csv", "id;data;valor;estado\n1;03/11/2025;1,00;cancelada\n", "no header with the columns status"),
        ("a.csv", EXPORT + "c\t05/11/2025\t10,00\taprovada\n", 'row 3: its cells are separated by "tab"'),
        ("a.csv", EXPORT + "c 05/11/2025 10,00 aprovada\n", "row 3.*all in one cell"),
        ("a.csv", "2;04/11/2025;1,00;aprovada;\n" + EXPORT, "row 1.*may be data"),
        ("a.csv", EXPORT.replace("03/11", "11/3") + "2;11/11/2025;1,00;aprovada;\n", "row 2.*month comes first"),
        ("a.json", '{"itens": []}', "a.json is not an export"),
        ("a.json", "[{", "a.json is not an export"),
    ],
)
def test_a_bad_export_is_refused_before_a_case_opens(lastro, run, tmp_path, name, content, words):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=words):
        run(provedor={"arquivos": [name]})
    assert not lastro.cases.list()


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("11/3/2025;99,00\n11/4/2025;10,00\n", "row 2, column data.*month comes first"),
        ("11/11/2025;99,00\n11/4/2025;10,00\n", "row 3, column data.*month comes first"),
        ("2025-03-11;99,00\n", "no total for a day of 2025-11"),
        ("", "no total for a day of 2025-11"),
    ],
)
def test_totals_that_would_reconcile_nothing_stop_the_run(lastro, run, tmp_path, rows, words):
    (tmp_path / "totais.csv").write_text("data;valor\n" + rows)
    with pytest.raises(InputError, match=words):
        run(totais_esperados="totais.csv")
    assert not lastro.cases.list()


def test_an_export_in_json_may_end_in_ctrl_z(run, erp, tmp_path):
    (tmp_path / "a.json").write_text(exact_json.dumps([lunch("t1")]) + "\x1a")
    run(provedor={"arquivos": ["a.json"]})
    assert erp.references == ["t1"]


class Fixed(Provider, tipo="fixed"):
    def page(self, window, number, cursor):
        return Page([lunch(self.config.opcoes["id"])], is_last=True)


def test_a_provider_of_ones_own_is_one_small_class(run, erp):
    run(provedor={"tipo": "fixed", "opcoes": {"id": "mine"}})
    assert erp.references == ["mine"]


@pytest.mark.parametrize(
    ("pages", "settings", "alerted"),
    [
        (["ab", "ab", "ef"], {}, True),
        (["ab", "ab", "ef"], {"resposta": {"total": "total"}}, False),
        (["ab", "bc", "cd", "d"], {}, False),
    ],
)
def test_a_full_page_of_repeats_is_remarked_on_and_holds_nothing(run, provider, erp, pages, settings, alerted):
    def answer(request):
        rows = pages[int(request.query["pagina"]) - 1]
        return 200, {"dados": [*map(lunch, rows)], "total_paginas": len(pages), "total": 4}

    provider.answer = answer
    assert ("only repeated other pages' rows: 2." in run(provedor=settings)["alertas"][0]) == alerted
    assert erp.references == sorted({*"".join(pages)})


def test_null_totals_are_no_totals(run, erp, tmp_path):
    (tmp_path / "a.json").write_text(exact_json.dumps([lunch("t1")]))
    run(provedor={"arquivos": ["a.json"]}, totais_esperados=None)
    assert erp.references == ["t1"]
