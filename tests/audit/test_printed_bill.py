import pytest

from lastro import InputError
from tests.audit import builders
from tests.audit.backgrounds import files
from tests.readers import making

HEADER = (
    "Hospital Exemplo - Conta hospitalar",
    "Paciente: Ana Lima  Guia: 0001  Carteira: 555000111",
    "Data Código Descrição Qtd Unitário Total",
)
FIRST = (
    "MEDICAMENTOS",
    "17/09/2026 90000001 Cloreto de sódio 0,9%, bolsa 2 600,00 1.200,00",
    "de 500 ml",
    "Subtotal 1.200,00",
    "MATERIAIS",
    "17/09/2026 70000001 Tubo endotraqueal 7,5 1 100,00 100,00",
    "Página 1 de 2",
)
SECOND = (
    "18/09/2026 70000002 Clipe de titânio para",
    "videocirurgia 4 UN R$ 25,00 R$ 100,00",
    "Total de materiais 200,00",
)


def printed(*last, second=SECOND):
    return {"conta.pdf": making.pdf(making.lines(*HEADER, *FIRST), making.lines(*HEADER, *second, *last))}


def test_a_printed_bill_is_read_across_sections_pages_and_wrapped_lines(run):
    items = run(printed("Total geral R$ 1.400,00"))["items"]
    assert [(item["guide"], item["code"], item["date"], item["billed"], item["description"]) for item in items] == [
        ("0001", "90000001", "2026-09-17", "1200.00", "Cloreto de sódio 0,9%, bolsa de 500 ml"),
        ("0001", "70000001", "2026-09-17", "100.00", "Tubo endotraqueal 7,5"),
        ("0001", "70000002", "2026-09-18", "100.00", "Clipe de titânio para videocirurgia"),
    ]
    assert builders.amounts(items[1]) == (100, 0, 0)
    assert items[2]["citations"][0]["page"] == 2


@pytest.mark.parametrize(
    ("bill", "code"),
    [
        (printed("Total geral R$ 1.500,00"), "printed_bill_unequal"),
        (printed(), "printed_bill_no_total"),
        (printed("Total geral 1.400,00", second=["70000002 Clipe 4 25,00 100,00"]), "printed_bill_bad_line"),
    ],
)
def test_a_printed_bill_that_its_total_does_not_prove_is_refused(run, bill, code):
    with pytest.raises(InputError, match=r"conta\.pdf") as refusal:
        run(bill)
    assert refusal.value.code == code


def test_a_hospitals_own_code_beside_the_tuss_code_is_passed_over(run):
    lines = (*HEADER, "17/09/2026 12345 70000001 Trocarte 1 100,00 100,00", "Total geral 100,00")
    [item] = run({"conta.pdf": making.pdf(making.lines(*lines))})["items"]
    assert (item["code"], item["description"]) == ("70000001", "Trocarte")


def test_an_expired_authorisation_is_only_proposed_since_a_print_does_not_show_the_admission(run):
    lines = (*HEADER, "17/09/2026 70000001 Trocarte 1 100,00 100,00", "Total geral 100,00")
    expired = files("senhas.csv", "guia;codigo;validade\n0001;70000001;16/09/2026\n")
    [item] = run({"conta.pdf": making.pdf(making.lines(*lines))}, authorisations=expired)["items"]
    assert (item["verdict"], item["causes"]) == ("inconclusivo", ["senha_dates"])
