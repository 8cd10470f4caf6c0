import csv
import json
import re
from decimal import Decimal

import pytest
from lxml import etree

from lastro import InputError
from lastro.flows.audit.documents import read_bill
from lastro.readers import Source
from tests.audit.backgrounds import files
from tests.audit.builders import NAMESPACE, amounts, bill, event, events, expense, guide, lot, price, prices, tags
from tests.conftest import ROOT

ACCENTED = bill(expense(description="Cânula & gaze"))


def prefixed(xml, prefix):
    return re.sub(r"<(/?)(?=\w)", rf"<\1{prefix}:", xml).replace("xmlns=", f"xmlns:{prefix}=")


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{ACCENTED}'


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(prefixed(ACCENTED, "ns2"), id="prefix"),
        pytest.param(declared("ISO-8859-1").encode("latin-1"), id="latin-1"),
        pytest.param(declared("UTF-16").encode("utf-16"), id="utf-16"),
        pytest.param(declared("UTF-8").encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(declared("UTF-8").encode("latin-1"), id="wrong declaration"),
        pytest.param("\n\n" + declared("UTF-8").replace("\n", "\r\n"), id="blank lines and CR LF"),
        pytest.param(ACCENTED.replace("\n", ""), id="one line"),
        pytest.param(ACCENTED.replace("<despesa>", "<!-- <despesa> --><despesa >"), id="comment"),
        pytest.param(ACCENTED.replace("Cânula &amp; gaze", "<![CDATA[Cânula & gaze]]>"), id="cdata"),
    ],
)
def test_a_lot_reads_the_same_however_it_was_saved(run, saved):
    result = run(saved)
    [item] = result["items"]
    assert (item["description"], item["verdict"], result["hash"]) == ("Cânula & gaze", "devido", "ISO-8859-1")
    assert re.fullmatch(r"<(ns2:)?despesa ?>.*</(ns2:)?despesa>", item["citations"][0]["quote"], re.DOTALL)


def test_a_hash_in_utf_8_is_recognised(run):
    assert run(lot(guide(expense()), hashed_in="utf-8"))["hash"] == "UTF-8"


def test_a_wrong_hash_is_reported_and_holds_no_money(run):
    result = run(ACCENTED.replace("gaze", "luva"))
    assert (result["hash"], result["status"], result["totals"]["due"]) == ("mismatch", "completed", "100.00")
    assert "5014" in result["notes"][0]


def test_a_consultation_is_one_unit_with_no_total_to_check(run):
    service = tags(codigoTabela="22", codigoProcedimento="70000001", valorProcedimento="120.00")
    consultation = tags(
        cabecalhoConsulta=tags(numeroGuiaPrestador="0001"),
        dadosAtendimento=tags(dataAtendimento="2026-09-17", procedimento=service),
    )
    result = run(lot(tags(guiaConsulta=consultation)))
    assert (amounts(result["items"][0]), result["guides"][0]["declared_total"]) == ((100, 20, 0), None)


def test_missing_and_repeated_sequence_numbers_lose_no_line(run):
    items = run(bill(expense(), expense(), expense(sequence=2)), chart=events(event(3)))["items"]
    assert [(item["sequence"], item["verdict"]) for item in items] == [(1, "devido"), (2, "devido"), (2, "devido")]


def test_a_guide_with_a_total_and_no_items_is_an_open_point(run):
    result = run(lot(guide(expense()), guide(number="0002", total="50.00")))
    assert result["status"] == "partial"
    assert "guide 0002" in result["open_points"][0]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (bill(expense(), version="3.00.01"), "3.00.01"),
        (bill(expense(), version="4.04.00"), "4.04.00"),
        (bill(), "no billed items"),
        (lot(guide(expense()), tags(guiaOdonto="")), "guiaOdonto"),
        (bill(expense()).replace("loteGuias", "recursoGlosa"), "recursoGlosa"),
        (bill(expense()).replace(NAMESPACE, "urn:other"), "not in the TISS namespace"),
        ("<nfeProc><NFe/></nfeProc>", "nfeProc"),
        (bill(expense())[:400], "not valid XML"),
        (bill(expense(total="cem")), 'valorTotal is missing or unreadable in guide 0001 ("cem")'),
        ('<!DOCTYPE m [<!ENTITY a "b">]>' + bill(expense()), "DOCTYPE"),
        ("Segue a conta.", "neither TISS XML nor a table"),
    ],
)
def test_what_is_not_a_bill_is_refused_by_name(run, content, named):
    with pytest.raises(InputError, match=re.escape(named)):
        run(content)


FLAT = "Guia;Seq;Tabela;Código;Descrição;Data;Qtde;Valor Unitário;Valor Total\n"
FLAT_LINE = "0001;1;19;70000001;Material;17/09/2026;4;R$ 100,00;R$ 400,00\n"


def test_a_flat_bill_is_judged_like_a_lot(run):
    [item] = run({"bill.csv": FLAT + FLAT_LINE}, prices(price("90,00")), events(event(3)))["items"]
    assert (amounts(item), item["glosa_codes"], item["citations"][0]["row"]) == ((270, 130, 0), ["2516", "1705"], 2)


@pytest.mark.parametrize(("version", "code"), [(None, "3197"), ("4.1", "2014")])
def test_a_flat_bill_takes_the_codes_of_the_version_named(run, version, code):
    result = run({"bill.csv": FLAT + FLAT_LINE}, chart=events(event(1, "suspenso")), tiss_version=version)
    assert result["items"][0]["glosa_codes"] == [code]


@pytest.mark.parametrize(
    ("header", "cells"),
    [("valor_unitario", "100"), ("valor_total", "400"), ("valor;total", "100;400"), ("vl unit;valor", "100;400")],
)
def test_a_flat_bill_needs_only_one_amount(run, header, cells):
    flat = f"codigo;data;quantidade;{header}\n70000001;17/09/2026;4;{cells}\n"
    [item] = run({"bill.csv": flat}, prices(price("90,00")), events(event(3)))["items"]
    assert amounts(item) == (270, 130, 0)


def test_an_amount_that_could_be_the_unit_or_the_total_is_an_error(run):
    with pytest.raises(InputError, match=r"bill\.csv, column valor: It could be the unit price or the total.*Rename"):
        run({"bill.csv": "codigo;data;quantidade;valor\n70000001;17/09/2026;4;100\n"})


ONE, TWO = (FLAT_LINE.replace("0001;1", f"{number};1") for number in ("0001", "0002"))


def total(amount, label="TOTAL"):
    return f"{label};;;;;;;;{amount},00\n"


@pytest.mark.parametrize(
    ("rows", "held", "points"),
    [
        (ONE + total(400), [False], 0),
        (ONE + total(999), [True], 1),
        (ONE + "Total geral;999,00\n", [True], 1),
        (ONE + "Total de itens;;;;;;;;1\nTotal;;;;;;4;100,00;\n", [False], 0),
        (ONE + total(400) + ONE + total(400) + total(800, "Total geral"), [False], 0),
        (ONE + total(399, "Subtotal") + ONE + total(800), [False], 1),
        (ONE + total(400) + TWO + total(500) + total(800), [False, True], 1),
        (ONE + TWO + total(800), [False, False], 0),
        (ONE + TWO + total(900), [False, False], 1),
    ],
)
def test_a_row_of_totals_is_compared_with_the_lines(run, rows, held, points):
    result = run({"bill.csv": FLAT + rows}, chart=events(event(8), event(8, guide="0002")))
    assert ([each["held"] for each in result["guides"]], len(result["open_points"])) == (held, points)


def test_a_flat_bill_is_told_what_it_lacks_in_its_own_terms(run):
    result = run({"bill.csv": FLAT + ONE})
    assert "The bill declares no guide's total to check the items against." in result["notes"]
    reasons = {each["rule"]: each["reason"] for each in result["rules_not_run"]}
    assert reasons["R26"] == "The bill does not give the dates of admission and discharge."


def test_a_flat_bill_that_declares_its_total_is_checked_against_it(run):
    flat = "guia;codigo;data;quantidade;valor_total;total_guia\n0001;70000001;17/09/2026;1;100;150\n"
    assert run({"bill.csv": flat})["totals"]["pending"] == "100.00"


@pytest.mark.parametrize("version", ["4.03.00", "9"])
def test_a_version_that_is_unknown_or_not_the_lots_is_an_error(run, version):
    with pytest.raises(InputError, match=version):
        run(tiss_version=version)


def test_the_outside_samples_read_as_expected(run, shared_data):
    folder = shared_data / "tiss-samples"
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        if not expected.get("item_count") or "guides" not in expected:
            with pytest.raises(InputError, match=r"demonstrativo\w+|recursoGlosa|3\.00\.01"):
                run((folder / name).read_bytes())
            continue
        result = run((folder / name).read_bytes())
        assert result["tiss_version"] == expected["version"]
        assert (len(result["items"]), result["totals"]["billed"]) == (expected["item_count"], expected["sum_items"])
        assert (result["hash"] == "ISO-8859-1") == expected["hash"]["match_latin1"]
        assert [tuple(each.values()) for each in result["guides"]] == [
            (each["number"], each["type"], each["sum_items"], each["declared_total"], not each["sum_equals_total"])
            for each in expected["guides"]
        ]


def test_the_example_is_valid_against_the_schema(shared_data):
    schema = etree.XMLSchema(etree.parse(shared_data / "tiss-xsd/4.01.00/tissV4_01_00.xsd"))
    schema.assertValid(etree.parse(ROOT / "examples/hospital/bill.xml"))


@pytest.mark.parametrize(("version", "generation"), [("4.02.00", "ate_4.02.00"), ("4.03.00", "4.03.00")])
def test_every_glosa_code_given_is_listed_for_its_rule_and_version(run, shared_data, version, generation):
    with (shared_data / "tuss/regras-glosa.csv").open(encoding="utf-8") as file:
        listed = {(row["regra"], row["codigo"]) for row in csv.DictReader(file) if row["uso"] == generation}
    kinds = ["01", "02", "03", "05", "07", "08"]
    lines = [expense(code=f"1{kind}", kind=kind) for kind in kinds] + [expense(code=code) for code in "234"]
    lines += [expense(4, total="500.00"), expense(day="2026-09-01"), expense(day="2026-09-30")]
    contract = prices(price("90,00"), price(code="2"), price(code="3"), *(price(code=f"1{kind}") for kind in kinds))
    chart = events(event(3), event(1, "prescrito", code="2"), *(event(1, "suspenso", code=f"1{k}") for k in kinds))

    result = run(bill(*lines, version=version), contract, chart, chart_complete=True, contract_complete=True)

    given = {(glosa["rule"], glosa["code"]) for item in result["items"] for glosa in item["glosas"]}
    assert given <= listed
    assert {rule for rule, _ in given} == {"R06", "R07", "R08", "R26", "R28", "R29", "R30", "R31"}
    assert Decimal(result["totals"]["due"]) == 270


@pytest.mark.parametrize(
    ("written", "access"),
    [("Mesma via", "2"), ("2 - Mesma via", "2"), ("D", "3"), ("outra via", "3"), ("Mediana", ""), ("direita", "")],
)
def test_a_tables_access_route_is_not_guessed_from_its_first_letter(written, access):
    table = f"codigo;data;quantidade;valor_total;via_acesso\n31005497;17/09/2026;1;100,00;{written}\n"
    [line] = read_bill(Source("bill.csv", table.encode())).lines
    assert line.access == access


def test_the_report_lists_the_invoices_that_it_was_given(run):
    documents = run(invoices=files("notas.csv", "codigo;quantidade\n70000001;1\n"))["documents"]
    assert ("invoices", "1-notas.csv") in [(each["part"], each["source"]) for each in documents]
