"""The logs and sheets of hospital systems, and the look-alikes that must be left to a person."""

import pytest

from tests.audit.test_chart_tables import DOSE, ORDERS, PENDING, TROCAR, read  # noqa: F401

LOG, VIAL = "Registro de administração", "DIPIRONA 1G AMP"
ONE, TWO, NONE = (1, 2, 0), (2, 1, 0), (0, 3, 0)
DAY = "17/09/2026"


def table(headers, *rows, item=VIAL):
    return "\n".join([f"Medicamento|{headers}", *(f"{item}|{row}" for row in rows)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table("Dt. prevista|Dt. execução|Profissional|Dose", f"{DAY} 08:00|{DAY} 08:12|Rita Paz|1 g"), ONE),
        (table("Dose|U.M.|Via adm.|Hr. aprazada|Hr. checagem|Login", "2|g|IV|08:00|08:03|rpaz"), TWO),
        (table("Qt. solic.|Qt. atendida|Qt. devol.|Qt. adm.", "4|3|1|2"), TWO),
        (table("Prescrita|Aplicada", "3|2"), TWO),
        (table("Prescrito|Dispensado|Administrado|Devolvido", "3|3|0|3"), NONE),
        (table("Dose prescrita|Dose administrada|Hora", "2 g|1 g|08:00"), ONE),
        (table("Dose|Programado|Aplicado", "1 g|08:00|08:10 RP", "1 g|14:00|14:05 RP"), TWO),
        (table("Dose|Administrado em|Administrado por", f"1 g|{DAY} às 08:10|Rita Paz"), ONE),
        (table("Dose|Data/hora evento|Evento|Usuário", f"1 g|{DAY} 08:10:33|Administrado|rpaz"), ONE),
        (table("Dose|Dispensado em|Administrado em", f"1 g|{DAY} 07:10|{DAY} 08:10"), ONE),
        (table("Dose|Prescrito em|Prescrito por|Checado em", f"1 g|{DAY} 01:10|Dr. Ivo|{DAY} 08:10"), ONE),
        (table("Nr. prescrição|Nr. seq.|Dose|Horário|Situação", "558201|3|1 g|08:00|Administrado"), ONE),
        (table("Aprazamento|Checagem", "08:00 14:00 20:00|08:05 RP 20:10 JC", item=f"{DOSE} 8/8h"), TWO),
        (table("Dose|Horários aprazados|Horários checados", "1 g|08:00, 14:00, 20:00|08:00, 14:00"), TWO),
        (f"Cód. produto|Desc. produto|Qtde. requisitada|Qtde. consumida\n4471|{VIAL}|3|2", TWO),
        (f"{DAY} 08:10 {VIAL} 2 G IV ADMINISTRADO JSILVA", TWO),
        (f"{DAY} 08:10 - {DOSE} - Executado - rita.santos", ONE),
        (f"{DAY};08:10;{DOSE};Checado;enf0231", ONE),
        (f"08:10 {DOSE} Administrado Rita Gomes", ONE),
        (f"08:10 {DOSE} NÃO CHECADO Justificativa: hipotensão", NONE),
        (f"Medicamento: {VIAL} Dose: 2 g Via: IV Administrado em: {DAY} 08:10 Usuário: rpaz", TWO),
        (f"{DOSE} Aprazado: 08:00 Checado: 08:04 RP", ONE),
        (f"{VIAL} - Prescrito: 3 Dispensado: 3 Utilizado: 2 Devolvido: 1", TWO),
        (
            f"{DOSE} 8/8h\nHorário previsto: 08:00 Situação: Administrado\nHorário previsto: 16:00 Situação: Recusado",
            ONE,
        ),
        (f"{DOSE} 8/8h\nPrevisto: 08:00 Realizado: 08:11 Ana Sá\nPrevisto: 16:00 Suspenso: 15:30 Dr. Ivo Reis", ONE),
        (f"{DOSE} 8/8h\nHorários: 08:00 checado / 16:00 checado", TWO),
        (f"{DOSE} 8/8h 08:00 ✓ 16:00 SUSP 23:00 SUSP", ONE),
        (f"08:10 Realizada administração de {DOSE}.", ONE),
    ],
)
def test_a_regular_record_is_settled(read, text, expected):  # noqa: F811
    assert read(LOG, text, "dipirona") == [expected]


@pytest.mark.parametrize("heading", [LOG, ORDERS])
@pytest.mark.parametrize(
    "text",
    [
        table("Dose|Horário de administração", "1 g|08:00"),
        table("Dose|Checagem", "1 g|08:00 14:00 20:00"),
        table("Dose|Data adm.|Usuário", f"1 g|{DAY} 08:00|rpaz"),
        table("Dose de administração|Hora", "1 g|08:00"),
        table("Dose|Checado em|Checado por", "1 g|08:00|"),
        table("Dose|Checado em|Checado por", "1 g|08:00|Farmacêutica"),
        table("Dose|Checado em|Obs", "1 g|08:00|paciente ausente"),
        table("Dose|Checado em", "1 g|08:00 NA"),
        table("Dose|Não administrado em", "1 g|08:00"),
        table("Dose|Dispensado em|Dispensado por", "1 g|08:00|rpaz"),
        table("Aprazado|Checado", "8|8"),
        table("Qtd|Checado em", "3|08:00", item=f"{DOSE} 8/8h"),
        table("Dose|Solicitado em|Data de aplicação", f"1 g|{DAY} 07:00|{DAY} 08:00"),
        table("Previsto|Realizado", "08|08"),
        table("Prescrito|Administrado", "40|40"),
        table("Prescrito|Dispensado", "3|3"),
        table("Prescrito|Dispensado|Administrado|Devolvido", "3|3|3|1"),
        table("Dose|Prescrito|Administrado", "2 g|2|2"),
        table("Dose|Previsto|Suspenso em", "1 g|08:00|15:00"),
        table("Aprazamento|Checagem", "08:00 20:00|08:05 RP 08:40 JC", item=DOSE),
        *(f"08:10 {DOSE} ADMINISTRADO {word}" for word in ("PARCIAL", "UPA", "MAE", "NAO", "EM CASA", "METADE")),
        f"08:10 {DOSE} NÃO CHECADO Justificativa: falha do sistema",
        f"{DAY} 08:10 | {DOSE} | Dispensado | farm01",
        f"{DAY} 08:10 | {DOSE} | Dispensado | ✓",
        f"{DOSE} Previsto: 08:00 Não realizado: 08:10",
    ],
)
def test_a_look_alike_is_left_pending(read, heading, text):  # noqa: F811
    assert read(heading, text, "dipirona") == [PENDING]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Consumo por paciente - Farmácia", TWO),
        ("Consumo da farmácia", PENDING),
        ("Previsão de consumo por paciente - Farmácia", PENDING),
    ],
)
def test_the_pharmacy_counts_only_for_what_this_patient_used(read, heading, expected):  # noqa: F811
    assert read(heading, table("Data|Dispensado|Devolvido|Consumido", f"{DAY}|3|1|2"), "dipirona") == [expected]


def test_a_figure_after_dotted_leaders_is_a_quantity_unless_it_may_be_an_hour(read):  # noqa: F811
    assert read("Folha de gastos", f"{TROCAR} ..... 02\n{DOSE} ..... 08", "trocarte", "dipirona") == [TWO, PENDING]
