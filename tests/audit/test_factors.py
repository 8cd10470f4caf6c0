"""Reductions, surcharges and team shares. The default day, 17 September 2026, is a Thursday."""

from dataclasses import replace
from datetime import date, time
from io import BytesIO

from openpyxl import Workbook

from tests.audit.contract_cases import MAIN, SECOND, THIRD, Item, cases, documents, not_run, outcomes

ACCESS = {"tipo": "via_de_acesso", "itens": ["3*"], "mesma_via": "50%", "via_diferente": "70%"}
LADDER = {"tipo": "escalonamento", "itens": ["3*"], "percentuais": [100, 70, 50]}
URGENCY = {
    "tipo": "urgencia",
    "itens": ["3*"],
    "acrescimo": "30%",
    "das": "19:00",
    "ate": "07:00",
    "dias_da_semana": ["sabado", "domingo"],
    "feriados": ["2026-09-16"],
    "criterio": "mais_da_metade",
}
ROOM = {"tipo": "acomodacao", "itens": ["3*"], "acrescimo": "100%", "acomodacoes": ["apartamento"]}
SHARES = {"tipo": "equipe", "itens": ["3*"], "percentuais": {"01": "30%", "02": "20%"}}
ASSISTANTS = {"tipo": "auxiliares", "itens": [MAIN], "quantidade": 1}
VIDEO = {"tipo": "fator", "itens": [MAIN], "fator": "1,5", "motivo": "vídeo"}

NIGHT, NOON = ("22:00:00", "23:00:00"), ("11:00:00", "12:00:00")
SURGEON, ASSISTANT = (("00", "111"),), (("01", "222"),)


def second(access="mesma", **changes):
    return Item(**{"code": SECOND, "price": "400.00", "chart": {"via_acesso": access}} | changes)


@cases(
    same_access_billed_whole=([ACCESS], [Item(), second()], ["1000", "200 2605"]),
    other_access_billed_whole=([ACCESS], [Item(), second("diferente")], ["1000", "280 1837"]),
    the_other_routes_share=([ACCESS, URGENCY, ROOM], [Item(), second(factor="0.70")], ["1000", "200 2605"]),
    factor_in_the_total=([ACCESS], [Item(), second(factor="0.50")], ["1000", "200"]),
    factor_already_in_the_price=(
        [ACCESS],
        [Item(), second(factor="0.50", unit="200.00", total="200.00")],
        ["1000", "200"],
    ),
    reduced_price_and_no_factor=([ACCESS], [Item(), second(unit="200.00")], ["1000", "200"]),
    factor_declared_and_not_applied=([ACCESS], [Item(), second(factor="0.50", total="400.00")], ["1000", "200 2605"]),
    overpriced_too=([ACCESS], [Item(), second(unit="450.00")], ["1000", "200 1705 2605"]),
    route_only_in_the_bill=([ACCESS], [Item(), replace(second(""), access="2")], ["1000", "200 2605"]),
    the_chart_over_the_bill=(
        [ACCESS],
        [Item(), replace(second("diferente", factor="0.70"), access="2")],
        ["1000", "280"],
    ),
    no_route=([ACCESS], [Item(), second("")], ["1000", "400"]),
    the_cheaper_called_first=([ACCESS], [second("única"), Item(access="2")], ["200 2605", "1000"]),
    another_team=([ACCESS], [Item(team=SURGEON), second("diferente", team=(("00", "999"),))], ["1000", "400"]),
    another_surgeon_in_the_chart=(
        [ACCESS],
        [Item(chart={"equipe": "00/111"}), second(chart={"via_acesso": "3", "equipe": "cirurgião: CRM 999"})],
        ["1000", "400"],
    ),
    a_later_operation=([ACCESS], [Item(hours=NOON), second(hours=NIGHT)], ["1000", "400"]),
    the_main_one_not_done=([ACCESS], [Item(status="suspenso"), second()], ["0 1809", "400"]),
    equal_prices=([ACCESS], [second(price="1000.00", factor="0.50"), Item(access="2")], ["500", "1000"]),
    both_sides_on_one_line=([ACCESS], [Item(quantity=2, access="3")], ["1700 1837"]),
    a_doubled_price_halved=([ACCESS], [Item(), second("3", unit="800.00", factor="0.50")], ["1000", "280 1837"]),
    ladder=(
        [LADDER],
        [Item(hours=NOON), second("", hours=NOON, factor="0.70"), Item(THIRD, "100.00", "0.70", hours=NOON)],
        ["1000", "280", "50 2605"],
    ),
    ladder_with_nothing_to_show_one_act=([LADDER], [Item(), second("")], ["1000", "400"]),
    terms_in_conflict=([ACCESS, LADDER], [Item(), second()], ["1000", "pending"]),
    unconfirmed=([ACCESS | {"confirmado": False}], [Item(), second()], ["1000", "pending"]),
    with_urgency=(
        [ACCESS, URGENCY],
        [Item(factor="1.30", hours=NIGHT), second(factor="0.65", hours=NIGHT)],
        ["1300", "260"],
    ),
    two_faults_on_one_line=(
        [ACCESS, URGENCY],
        [Item(hours=NOON), second(factor="1.30", hours=NOON)],
        ["1000", "200 1703 2605"],
    ),
    a_surcharge_that_no_term_speaks_of=([ACCESS], [Item(factor="1.30"), second(factor="1.30")], ["1300", "260 2605"]),
)
def test_a_further_procedure_is_reduced_once(run, terms, items, expected):
    assert outcomes(run(*documents(terms, *items))) == expected


def surcharged(starts=None, ends=None, **changes):
    return [Item(**{"factor": "1.30", "hours": (starts, ends)} | changes)]


ADDENDUM = URGENCY | {"clausula": "A1", "substitui": "5.1", "vigencia_inicio": "2026-09-18", "acrescimo": "20%"}


@cases(
    at_night=([URGENCY], surcharged(*NIGHT), ["1300"]),
    at_noon=([URGENCY], surcharged(*NOON), ["1000 1703"]),
    over_half_inside=([URGENCY], surcharged("18:01:00", "20:00:00"), ["1300"]),
    exactly_half=([URGENCY], surcharged("18:00:00", "20:00:00"), ["1000 1703"]),
    across_midnight=([URGENCY], surcharged("23:00:00", "09:00:00"), ["1300"]),
    by_its_start=([URGENCY | {"criterio": "inicio"}], surcharged("06:50:00", "12:00:00"), ["1300"]),
    crossing_with_no_criterion=([URGENCY | {"criterio": None}], surcharged("18:00:00", "19:30:00"), ["pending"]),
    on_saturday=([URGENCY], surcharged(*NOON, day="2026-09-19"), ["1300"]),
    on_a_holiday=([URGENCY], surcharged(*NOON, day="2026-09-16"), ["1300"]),
    no_holidays_for_the_year=([URGENCY | {"feriados": ["2025-12-25"]}], surcharged(*NOON), ["1300"]),
    the_charts_hours=(
        [URGENCY],
        surcharged(*NIGHT, chart={"hora_inicio": "10h00", "hora_fim": "11h00"}),
        ["1000 1703"],
    ),
    elective=([URGENCY], surcharged(*NIGHT, chart={"carater": "eletivo"}), ["1000 1828"]),
    in_the_unit_price=([URGENCY], surcharged(*NIGHT, factor="1.00", unit="1300.00"), ["1300"]),
    in_the_unit_price_with_no_hours=([URGENCY], surcharged(factor="1.00", unit="1300.00"), ["pending"]),
    applied_twice=([URGENCY], surcharged(*NIGHT, unit="1300.00"), ["1300 1705"]),
    above_the_rate=([URGENCY], surcharged(*NIGHT, factor="1.50"), ["1300 1746"]),
    on_an_item_that_takes_none=([URGENCY], surcharged(*NIGHT, code="40000001"), ["1000 1746"]),
    an_addendum_mid_stay=(
        [URGENCY, ADDENDUM],
        [*surcharged(*NIGHT), *surcharged(*NIGHT, day="2026-09-18")],
        ["1300", "1200 1746"],
    ),
    two_rates=([URGENCY, URGENCY | {"acrescimo": "20%"}], surcharged(*NIGHT), ["pending"]),
    private_room=([ROOM], [Item(factor="2.00", chart={"acomodacao_plano": "Apto"})], ["2000"]),
    ward=([ROOM], [Item(factor="2.00", chart={"acomodacao_plano": "Enfermaria"})], ["1000 1747"]),
    an_item_that_takes_no_room_surcharge=([ROOM], [Item("40000001", factor="2.00")], ["1000 1833"]),
    a_room_of_unknown_name=([ROOM], [Item(factor="2.00", chart={"acomodacao_plano": "Master"})], ["pending"]),
    both=([URGENCY, ROOM], surcharged(*NIGHT, factor="2.60", chart={"acomodacao_plano": "apartamento"}), ["2600"]),
    only_the_urgency=(
        [URGENCY, ROOM],
        surcharged(*NIGHT, factor="2.60", chart={"acomodacao_plano": "enfermaria"}),
        ["1300 1747"],
    ),
    an_agreed_factor=([VIDEO], [Item(factor="1.50")], ["1500"]),
    above_an_agreed_factor=([VIDEO], [Item(factor="1.80")], ["1500 1746"]),
    an_overprice_below_an_agreed_factor=([VIDEO], [Item(unit="1100.00")], ["1000 1705"]),
)
def test_a_surcharge_is_paid_only_where_it_is_due(run, terms, items, expected):
    assert outcomes(run(*documents(terms, *items))) == expected


def with_team(role, factor, team="", who="222"):
    chart = {"equipe": team}
    return [Item(team=SURGEON, chart=chart), Item(factor=factor, team=((role, who),), chart=chart)]


@cases(
    at_the_share=([SHARES, ASSISTANTS], with_team("01", "0.30", "00/111, 01/222"), ["1000", "300"]),
    at_the_surgeons_price=([SHARES], with_team("01", "1.00"), ["1000", "300 1716"]),
    at_the_first_assistants_share=([SHARES], with_team("02", "0.30"), ["1000", "200 1716"]),
    one_too_many=([SHARES, ASSISTANTS], with_team("02", "0.20"), ["1000", "0 2604"]),
    not_in_the_report=([], with_team("01", "0.30", "cirurgião, anestesista"), ["1000", "0 2603"]),
    in_the_report_in_words=([], with_team("01", "0.30", "cirurgião, 1º auxiliar"), ["1000", "300"]),
    a_word_not_understood=([], with_team("01", "0.30", "cirurgião, residente"), ["1000", "pending"]),
    a_teams_number=([], with_team("02", "0.20", "1"), ["1000", "200"]),
    somebody_else=([], with_team("01", "0.30", "00/111, 01/333"), ["1000", "pending"]),
    an_anaesthetist_left_out=([], with_team("06", "1.00", "00"), ["1000", "pending"]),
    the_whole_team_on_a_line=([SHARES], [Item(unit="1300.00", team=SURGEON + ASSISTANT)], ["1300"]),
    an_assistants_second_procedure=(
        [SHARES, ACCESS],
        [Item(factor="0.30", team=ASSISTANT), second(factor="0.30", team=ASSISTANT)],
        ["300", "60 2605"],
    ),
    a_share_that_equals_the_other_routes_rate=(
        [SHARES | {"percentuais": {"01": "50%"}}, ACCESS],
        [Item(factor="0.50", team=ASSISTANT), second("diferente", factor="0.50", team=ASSISTANT)],
        ["500", "140 1837"],
    ),
    a_surcharge_that_gives_another_assistants_share=(
        [SHARES, ROOM | {"acrescimo": "50%"}],
        [Item(factor="0.30", team=(("02", "222"),), chart={"acomodacao_plano": "enfermaria"})],
        ["200 1747"],
    ),
)
def test_a_member_of_the_team_is_paid_their_share(run, terms, items, expected):
    assert outcomes(run(*documents(terms, *items))) == expected


def test_a_rule_without_its_input_is_listed_and_holds_nothing(run):
    result = run(*documents([URGENCY, ROOM, ACCESS], Item(factor="2.60"), second("")))
    assert outcomes(result) == ["2600", "400"]
    assert {"R14", "R17", "R18", "R05", "R11", "R32"} <= not_run(result)


def test_a_reduction_cites_its_clause_and_shows_its_calculation(run):
    item = run(*documents([ACCESS], Item(), second()))["items"][1]
    assert item["reason"] == (
        "Done with item 1 by the same access, it is paid at 50% (clause 5.1). "
        "1 × R$ 400.00 × 0.5 comes to R$ 200.00, not R$ 400.00."
    )
    assert {"termos.json", "chart.csv", "prices.csv"} <= {each["source"] for each in item["citations"]}


def test_hours_are_read_from_a_spreadsheets_time_cells(run):
    bill, contract, _ = documents([URGENCY], *surcharged(*NIGHT))
    book, file = Workbook(), BytesIO()
    book.active.append(["codigo", "data", "situacao", "Hora início", "Hora fim"])
    book.active.append([MAIN, date(2026, 9, 17), "realizado", time(9), time(10, 30)])
    book.save(file)
    assert outcomes(run(bill, contract, {"chart.xlsx": file.getvalue()})) == ["1000 1703"]


def test_the_codes_follow_the_version(run):
    assert outcomes(run(*documents([URGENCY], *surcharged(*NIGHT), urgent=False, version="4.03.00"))) == ["1000 3309"]


def test_a_surcharge_on_what_may_be_an_unlisted_holiday_is_paid_and_said_to_be_unchecked(run):
    term = URGENCY | {"feriados": [], "em_feriados": True}
    [item] = run(*documents([term], Item(factor="1.30", hours=NOON)))["items"]
    assert (item["verdict"], item["due"]) == ("devido", "1300.00")
    assert "a factor of 1.3, is taken as billed and was not checked. The term covers holidays" in item["reason"]
