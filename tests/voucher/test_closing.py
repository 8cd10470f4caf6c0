"""What a run tells a person."""

import pytest

from tests.voucher.servers import lunch, refund


def test_the_net_posted_ties_to_the_ledger_whatever_the_provider_says_later(run, provider, erp):
    provider.transactions = [lunch("t1"), lunch("t2", day=11), lunch("moved", day=30), refund("r1", "t1", "10.00")]
    assert run()["resumo"]["valor_lancado_liquido"] == 80
    provider.transactions[1:3] = [lunch("t2", "31.00", day=11), lunch("moved", data="2025-12-01")]
    assert str(run()["resumo"]["valor_lancado_liquido"]) == erp.expense()["5678"] == "80.00"
    assert run(competencia="2025-12")["resumo"]["valor_lancado_liquido"] == 0


@pytest.mark.parametrize("order", [1, -1])
def test_a_pending_record_is_superseded_by_its_approval(run, provider, erp, order):
    provider.transactions = [lunch("t1", "25.00", status="pendente"), lunch("t1")][::order]
    assert [run().counts for _ in range(2)] == [{"recebido": 2, "lancado": 1, "ignorado": 1}] * 2
    assert erp.expense() == {"5678": "30.00"}


def test_a_negative_purchase_and_the_reversal_of_a_cancelled_one_get_their_own_advice(run, provider):
    provider.transactions = [lunch("minus", "-7.00"), lunch("t1", status="cancelada"), refund("r1", "t1")]
    advice = {each["id_origem"]: each["recomendacao"] for each in run()["itens_humanos"]}
    assert ("-7.00" in advice["minus"], "nothing to reverse" in advice["r1"]) == (True, True)


def test_a_reversal_dated_before_its_purchase_is_posted_with_an_alert(run, provider, erp):
    provider.transactions = [lunch("t1"), refund("r1", "t1", day=9)]
    assert ("(r1)" in run()["alertas"][0], erp.references) == (True, ["r1", "t1"])


def test_an_open_point_names_each_divergent_day_and_counts_transactions(run, provider):
    provider.transactions = [lunch("t1", day=1), lunch("t2", day=2), lunch("t3"), lunch("t4")]
    result = run(totais_esperados=[{"data": f"2025-11-0{day}", "valor": 1} for day in (1, 2)], aprovacao_acima_de=1)
    days, batch = (each.say("en") for each in result.stages.closing.open_points())
    assert ("2025-11-01" in days, "2025-11-02" in days, "(transactions: 2)" in batch) == (True, True, True)
