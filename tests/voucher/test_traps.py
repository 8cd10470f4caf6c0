"""The ways in which a plain integration books the wrong amount, or books it twice."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro.flows.voucher.amounts import read_cents, split
from tests.voucher.servers import lunch, refund

THIRDS = {"id_externo": "bia", "rateio": [{"centro_custo": code, "peso": 1} for code in ("5680", "5678", "5679")]}


def total(day, valor, **more):
    return {"data": f"2025-11-{day:02}", "valor": Decimal(valor), **more}


def test_trap_01_loads_and_the_lunches_that_they_pay_for_are_never_both_booked(run, provider, erp):
    provider.transactions = [lunch("load", "600.00", tipo="carga"), lunch("t1", tipo="consumo")]
    assert run().counts == {"recebido": 2, "lancado": 1, "ignorado": 1}
    assert run(modo="carga").held["load"] == "outro_modo"
    assert erp.references == ["t1"]


def test_trap_01_a_load_books_its_fee_and_the_employees_share_apart(run, provider, erp):
    provider.transactions = [lunch("load", "600.00", taxa=Decimal("3.00"), desconto=Decimal("60.00"))]
    accounts = {"conta_taxa": "77", "conta_salarios": "88", "conta_recuperacao": "99"}
    assert run(modo="carga").held == {"load": "conta_nao_informada"}
    erp.master["contas"] += [{"codigo": code} for code in accounts.values()]
    run(modo="carga", cadastros={"parametros": accounts})
    booked = [(line["conta_debito"], line["conta_credito"], str(line["valor"])) for line in erp.lines]
    assert booked == [("1234", "4321", "600.00"), ("77", "4321", "3.00"), ("88", "99", "60.00")]


def test_trap_02_a_centavo_is_within_tolerance_and_is_reported_but_never_plugged(run, provider, erp):
    provider.transactions = [lunch(f"t{day}", "100.00", day) for day in (1, 2, 3)]
    result = run(totais_esperados=[total(1, "100.01"), total(2, "99.99"), total(3, "100.02")])
    days = [(day["status"], str(day["diferenca"])) for day in result["reconciliacao"]["por_dia"]]
    assert days == [("ok", "0.01"), ("ok", "-0.01"), ("divergente", "0.02")]
    assert erp.expense() == {"5678": "200.00"}


def test_trap_02_tolerated_centavos_are_capped_by_month(run, provider, erp):
    provider.transactions = [lunch(f"t{day}", "100.00", day) for day in (1, 2, 3)]
    result = run(totais_esperados=[total(day, "100.01") for day in (1, 2, 3)], tolerancia_mes=Decimal("0.02"))
    assert (result["status"], [*result.held.values()], len(erp.lines)) == ("partial", ["tolerancia_mensal"], 3)


def test_trap_03_counts_and_ids_show_what_totals_hide_on_the_days_of_both_sides(run, provider, erp):
    provider.transactions = [lunch(f"t{day}", day=day) for day in (1, 2, 4)]
    result = run(totais_esperados=[total(1, "30", quantidade=2), total(2, "30", ids=["other"]), total(3, "5")])
    days = result["reconciliacao"]["por_dia"]
    assert [day["status"] for day in days] == ["divergente", "divergente", "divergente", "nao_reconciliado"]
    assert (days[1]["ids_faltando"], days[1]["ids_sobrando"]) == (["other"], ["t2"])
    assert (result.held["2025-11-03"], erp.references) == ("divergencia", ["t4"])


def test_trap_04_a_divergent_day_is_held_while_the_others_post_until_a_person_releases_it(run, provider, erp):
    provider.transactions = [lunch("t1", day=1), lunch("t2", "45.50", day=2)]
    totals = [total(1, "30.00"), total(2, "50.00")]
    result = run(totais_esperados=totals)
    assert (result["status"], result.held, erp.references) == ("partial", {"t2": "divergencia"}, ["t1"])
    assert result["resumo"]["valor_pendente"] == Decimal("45.50")
    assert result["propostas_correcao"][0]["detalhes"]["inicio"] == "2025-11-02T00:00:00-03:00"
    assert run(totais_esperados=totals, ajustes={"dias_liberados": ["2025-11-02"]})["status"] == "completed"
    assert erp.references == ["t1", "t2"]


def test_trap_05_the_window_is_half_open_in_the_companys_zone(run, provider, erp):
    instants = ["2025-12-01T02:30:00Z", "2025-11-30T23:59:59.999", "2025-12-01T03:00:00Z", "2025-11-01T02:59:59Z"]
    provider.transactions = [lunch(f"t{number}", data=each) for number, each in enumerate(instants)]
    assert run().counts == {"recebido": 4, "lancado": 2, "ignorado": 2}
    assert [(batch["data_lancamento"], len(batch["linhas"])) for batch in erp.batches] == [("2025-11-30", 2)]
    run(competencia="2018-12")
    asked = [(request.query["inicio"], request.query["fim"]) for request in provider.requests]
    assert asked[0] == ("2025-11-01T00:00:00-03:00", "2025-12-01T00:00:00-03:00")
    assert asked[-1] == ("2018-12-01T00:00:00-02:00", "2019-01-01T00:00:00-02:00")


def test_trap_05_a_source_without_offsets_may_declare_another_zone(run, provider, erp):
    provider.transactions = [lunch("late", data="2025-11-10T23:30:00"), lunch("undated", data="2025-11-20")]
    run(provedor={"fuso": "America/Manaus"})
    assert sorted(batch["data_lancamento"] for batch in erp.batches) == ["2025-11-11", "2025-11-20"]


def test_trap_06_a_repeat_is_dropped_and_counted_and_another_content_is_a_conflict(run, provider, erp):
    provider.transactions = [lunch("same"), lunch("twin"), lunch("same"), lunch("twin", "31.00")]
    result = run(provedor={"tamanho_pagina": 2})
    assert result.counts == {"recebido": 4, "lancado": 1, "retido": 2, "duplicado": 1}
    assert (result.held, erp.references) == ({"twin": "conflito"}, ["same"])


def test_trap_06_an_id_belongs_to_its_provider_and_account(run, provider, erp):
    for source, valor in (({"nome": "a"}, "30"), ({"nome": "a", "conta": "2"}, "31"), ({"nome": "a"}, "30")):
        provider.transactions = [lunch("1", valor)]
        run(provedor=source)
    assert erp.references == ["1", "1"]


@pytest.mark.parametrize("change", [{"valor": Decimal("31.00")}, {"status": "cancelada"}, {"data": "2025-11-11"}])
def test_trap_06_a_transaction_revised_after_posting_goes_to_a_person(run, provider, erp, change):
    provider.transactions = [lunch("t1")]
    run()
    provider.transactions = [lunch("t1") | change]
    assert run().held == {"t1": "alterada_apos_selar"}
    assert (run(ajustes={"ignorar": ["t1"]})["status"], erp.expense()) == ("completed", {"5678": "30.00"})


def test_trap_07_two_equal_lunches_without_ids_are_both_real_and_overlapping_exports_add_none(run, erp, tmp_path):
    header = "\ufeffData,Hora,Movimentação,Valor,Meio de Pagamento,Saldo\n"
    rows = [
        '04/11/2025,12:10,Cantina,"-R$\xa030,00",Cartão,"R$\xa0910,00"\n',
        '03/11/2025,12:10,Cantina,"-R$\xa030,00",Cartão,"R$\xa0940,00"\n',
        '03/11/2025,12:10,Cantina,"-R$\xa030,00",Cartão,"R$\xa0970,00"\n',
        '01/11/2025,08:00,Depósito,"R$\xa01.000,00",,"R$\xa01.000,00"\n',
    ]
    (tmp_path / "a.csv").write_text(header + "".join(rows[1:]), "utf-8")
    (tmp_path / "b.csv").write_text(header + "".join(rows[:3]), "utf-8")
    card = {"sem_id": True, "gastos_negativos": True, "status": "aprovada", "moeda": "BRL", "colaborador": "ana"}
    assert run(provedor=card | {"arquivos": ["a.csv"]}).counts == {"recebido": 3, "lancado": 2, "ignorado": 1}
    assert run(provedor=card | {"arquivos": ["b.csv", "a.csv"]}).counts["duplicado"] == 2
    assert erp.expense() == {"5678": "90.00"}


def test_trap_08_a_row_that_slips_between_shifting_pages_is_found_by_reading_again(run, provider, erp):
    def loses_its_first_row(request):
        del provider.transactions[0]
        return provider.answer(request)

    provider.transactions = [lunch(f"t{number}") for number in range(6)]
    provider.faults["GET"] = [provider.answer, loses_its_first_row]
    assert run(provedor={"tamanho_pagina": 2})["status"] == "completed"
    assert erp.references == [f"t{number}" for number in range(6)]


def test_trap_08_a_missing_page_holds_every_day_that_no_total_vouches_for(run, provider, erp):
    provider.transactions = [lunch(f"t{day}", day=day) for day in (1, 2, 3)]
    provider.faults["GET"] = [provider.answer] + [lambda _: (500, {})] * 6
    result = run(provedor={"tamanho_pagina": 2}, totais_esperados=[total(1, "30.00")])
    assert (result["status"], result.held, erp.references) == ("partial", {"t2": "consulta_incompleta"}, ["t1"])
    assert (run()["status"], erp.references) == ("completed", ["t1", "t2", "t3"])


def test_trap_09_a_reversal_swaps_the_accounts_and_is_capped_at_its_original_across_months(run, provider, erp):
    provider.transactions = [
        refund("r1", "t1", "10.00"),
        lunch("t1"),
        refund("r2", "nobody"),
        lunch("t2", status="cancelada"),
    ]
    assert run().held == {"r2": "estorno_sem_original"}
    [line] = [line for line in erp.lines if line["referencia_externa"] == "r1"]
    assert (line["conta_debito"], line["conta_credito"], line["valor"]) == ("4321", "1234", 10)
    assert all("status" not in request.query for request in provider.requests)

    erp.master["colaboradores"][0]["centro_custo"] = "5679"
    provider.transactions = [
        refund(name, "t1", valor, data="2025-12-02") for name, valor in (("r3", "20.01"), ("r4", "20"))
    ]
    assert run(competencia="2025-12").held == {"r3": "estorno_excede_original"}
    assert (erp.references, erp.expense()) == (["r1", "r4", "t1"], {"5678": "0.00"})


def test_trap_10_other_currencies_are_held_in_their_own_totals_until_a_person_gives_reais(run, provider, erp):
    provider.transactions = [lunch("usd", "18.50", moeda="USD"), lunch("unsaid", moeda=None), lunch("t1")]
    result = run()
    assert result.held == {"usd": "moeda_invalida", "unsaid": "moeda_invalida"}
    assert result["resumo"]["valor_pendente_outras_moedas"] == {"?": 30, "USD": Decimal("18.50")}
    run(provedor={"moeda": "BRL"}, ajustes={"valores_brl": {"usd": Decimal("99.90")}})
    assert (run(provedor={"moeda": "BRL"})["status"], erp.expense()) == ("completed", {"5678": "159.90"})


def test_trap_11_an_unmapped_employee_is_held_with_the_amount_and_posts_once_mended(run, provider, erp):
    provider.transactions = [lunch("t1"), lunch("t2", "42.10", colaborador_id="caio")]
    result = run()
    assert [(item["motivo"], str(item["valor"])) for item in result["itens_humanos"]] == [("mapeamento", "42.10")]
    assert result.stage(4)["transacoes_normalizadas"][0]["colaborador_matricula"] == "0001"
    erp.master["colaboradores"].append({"id_externo": "caio", "centro_custo": 5679})
    assert (run()["status"], erp.expense()) == ("completed", {"5678": "30.00", "5679": "42.10"})


def test_trap_11_the_cost_centre_is_the_one_of_that_day_and_suspense_is_only_by_policy(run, provider, erp):
    erp.master["contas"].append({"codigo": "9999"})
    erp.master["colaboradores"] = [
        {"id_externo": "ana", "centro_custo": "5678", "vigencia_fim": "2025-11-10"},
        {"id_externo": "ana", "centro_custo": "5679", "vigencia_inicio": "2025-11-11"},
        {"id_externo": "ana", "centro_custo": "5680", "vigencia_inicio": "2025-11-12"},
    ]
    provider.transactions = [lunch(f"t{day}", day=day) for day in (10, 11, 12)]
    assert (run().held, erp.expense()) == ({"t12": "mapeamento"}, {"5678": "30.00", "5679": "30.00"})
    run(conta_transitoria="9999")
    assert (erp.lines[-1]["conta_debito"], erp.lines[-1]["centro_custo"]) == ("9999", None)


def test_trap_12_a_split_goes_by_largest_remainder_and_reversals_reuse_it(run, provider, erp):
    erp.master["colaboradores"].append(THIRDS)
    provider.transactions = [lunch("t1", "100.00", colaborador_id="bia")]
    run()
    assert erp.expense() == {"5678": "33.34", "5679": "33.33", "5680": "33.33"}
    erp.master["colaboradores"].pop()
    provider.transactions += [refund(f"r{number}", "t1", "50.00", colaborador_id="bia") for number in (1, 2)]
    assert (run()["status"], set(erp.expense().values())) == ("completed", {"0.00"})


@given(st.integers(1, 10**9), st.lists(st.integers(1, 10**6), min_size=1, max_size=9))
def test_trap_12_the_parts_add_up_and_each_is_within_a_centavo_of_its_share(cents, weights):
    parts = split(cents, weights)
    assert sum(parts) == cents
    assert all(
        abs(part * sum(weights) - cents * weight) < sum(weights) for part, weight in zip(parts, weights, strict=True)
    )


def test_trap_13_a_late_transaction_makes_a_complementary_batch_and_nothing_else_reposts(db, run, provider, erp):
    provider.transactions = [lunch("t1"), lunch("t3")]
    run()
    provider.transactions.insert(1, lunch("t2"))
    result = run()
    assert [len(batch["linhas"]) for batch in erp.batches] == [2, 1]
    assert "2025-11-01T00:00:00-03:00" in [each["inicio"] for each in result["proximas_janelas_reprocesso"]]
    erp.master["colaboradores"] = []
    assert run(agrupamento="centro_custo", erp={"transacoes_por_lote": 1}).counts == {"recebido": 3, "lancado": 3}
    assert len(erp.posts) == 2


def test_trap_14_a_closed_period_is_held_and_moves_only_with_approval(run, decide, provider, erp):
    provider.transactions, erp.master["periodos_fechados"] = [lunch("t1")], ["2025-11", "2025-12"]
    result = run()
    assert (result.held, result["propostas_correcao"][0]["detalhes"]["para"]) == ({"t1": "periodo_fechado"}, "2026-01")
    result = run(ajustes={"lancar_em_periodo_aberto": True})
    assert (result["status"], erp.posts) == ("waiting", [])
    decide(result)
    assert run()["status"] == "completed"
    [batch] = erp.batches
    assert (batch["competencia"], batch["data_lancamento"]) == ("2026-01", "2026-01-01")
    assert "2025-11-10" in batch["linhas"][0]["historico"]


def test_trap_14_a_period_that_closes_between_check_and_send_posts_later_under_a_new_key(db, run, provider, erp):
    provider.transactions, erp.faults["POST"] = [lunch("t1")], [lambda _: (422, {"erros": ["período fechado"]})]
    result = run()
    assert (result.states, result.counts["retido"]) == (["rejeitado"], 1)
    assert "período fechado" in result["itens_humanos"][0]["recomendacao"]
    assert (run().states, erp.references) == (["lancado"], ["t1"])
    assert len({request.headers["Idempotency-Key"] for request in erp.posts}) == 2


def test_trap_15_a_batch_is_dated_by_its_transactions_and_never_by_today(run, provider, erp):
    provider.transactions = [lunch("t1", day=15), lunch("t2", day=30)]
    run()
    dates = sorted((batch["competencia"], batch["data_lancamento"]) for batch in erp.batches)
    assert dates == [("2025-11", "2025-11-15"), ("2025-11", "2025-11-30")]


@pytest.mark.parametrize(
    ("body", "state"),
    [({"protocolo": "P0", "erros": ["conta bloqueada"]}, "rejeitado"), ({"protocolo": "P0"}, "ausente")],
)
def test_trap_16_http_200_is_not_posted_until_it_is_read_back(run, provider, erp, body, state):
    provider.transactions, erp.faults["POST"] = [lunch("t1")], [lambda _: (200, body)]
    result = run()
    assert (result["status"], result.states, result["resumo"]["valor_pendente"]) == ("partial", [state], 30)
    [batch], [request] = result.stage(6)["lotes"], erp.posts
    assert request.headers["Idempotency-Key"] == f'"{batch["idempotency_key"]}"'


@pytest.mark.parametrize("account", [None, {"ativa": False}, {"analitica": False}])
def test_trap_17_an_account_must_exist_be_active_and_take_postings(run, provider, erp, account):
    provider.transactions, sound = [lunch("t1")], erp.master["contas"].pop()
    erp.master["contas"] += [sound | account] if account else []
    assert (run().held, erp.posts) == ({"t1": "conta_invalida"}, [])
    erp.master["contas"].append(sound)
    assert (run()["status"], erp.references) == ("completed", ["t1"])


def test_trap_18_grouping_by_cost_centre_keeps_who_ate_where_out_of_the_ledger(run, provider, erp):
    provider.transactions = [lunch("t1"), lunch("t2", "12.34")]
    result = run(agrupamento="centro_custo")
    assert [(line["historico"], str(line["valor"])) for line in erp.lines] == [("VR 2025-11-10 CC:5678", "42.34")]
    assert [each["estabelecimento"] for each in result.stage(4)["transacoes_normalizadas"]] == ["Cantina"] * 2


def test_trap_19_no_model_is_needed_and_nothing_is_truncated(run, provider, erp, monkeypatch):
    monkeypatch.setenv("LASTRO_MODEL", "test")
    provider.transactions = [lunch(f"t{number}", "0.10", estabelecimento="x" * 200) for number in range(2500)]
    assert run(provedor={"tamanho_pagina": 1000})["status"] == "completed"
    assert (len(set(erp.references)), erp.expense()) == (2500, {"5678": "250.00"})


def test_trap_20_every_record_has_exactly_one_fate(run, provider, erp):
    provider.transactions = [
        *(lunch("posted", "1"), lunch("posted", "1"), lunch("ignored", "4", status="negada")),
        *(lunch("", "8"), lunch("odd", "16", status="?"), lunch("undated", "32", data="ontem"), lunch("minus", "-64")),
        "not a record",
    ]
    run(aprovacao_acima_de=100)
    provider.transactions.append(lunch("pending", "128"))
    result = run(aprovacao_acima_de=100)
    values = {fate: each["valor"] for fate, each in result["conservacao"]["BRL"].items()}
    assert values == {"recebido": 254, "lancado": 1, "pendente": 128, "retido": 120, "duplicado": 1, "ignorado": 4}
    assert result["conservacao"]["?"]["retido"]["quantidade"] == 1


def test_trap_21_what_could_be_read_two_ways_is_held_until_its_notation_is_declared(run, provider, erp):
    provider.transactions = [lunch("t1") | {"valor": "1.000", "data": "03/11/2025"}, lunch("t2", "0.005")]
    assert run().held == {"t1": "data_invalida", "t2": "valor_invalido"}
    assert run(provedor={"formato_data": "%d/%m/%Y"}).held["t1"] == "valor_invalido"
    run(provedor={"formato_data": "%d/%m/%Y", "decimal": ","})
    assert (erp.batches[0]["data_lancamento"], erp.expense()) == ("2025-11-03", {"5678": "1000.00"})


@pytest.mark.parametrize(
    ("written", "cents"),
    [("1.234,56", 123456), ("1,234.56", 123456), ("-R$\xa04,5", -450), (100.1, 10010), (Decimal("1E+2"), 10000)]
    + [(each, None) for each in ("1,000", "1.2.3", "", True, Decimal("1E+999999"), Decimal("NaN"), [1])],
)
def test_trap_21_an_amount_is_read_exactly_or_not_at_all(written, cents):
    assert read_cents(written) == cents
