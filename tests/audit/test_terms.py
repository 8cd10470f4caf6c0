"""The terms file, and the tables that a user imports. Every row here is invented."""

import csv
import json
from datetime import date
from decimal import Decimal

import pytest

from lastro import InputError
from lastro.flows.audit.documents import Paper
from lastro.flows.audit.terms.file import read_terms
from lastro.flows.audit.terms.model import CbhpmPrice, TablePrice
from lastro.flows.audit.terms.syntax import KINDS, to_term
from lastro.flows.audit.terms.tables import Editions
from lastro.flows.audit.terms.words import gist
from lastro.readers import Source
from tests.audit import builders
from tests.readers import making

DAY = date(2026, 9, 17)
TEAM = "termos:\n  - tipo: equipe\n    clausula: 7.10\n    itens: [0071630]\n    percentuais: {01: 30%}\n\n# fim\n"
CMED = [
    ["Secretaria Executiva - CMED"],
    ["Publicada em 05/09/2026 às 10h"],
    *[["Nota de rodapé"]] * 50,
    ["SUBSTÂNCIA", "CÓDIGO GGREM", "REGISTRO", "EAN 1", "APRESENTAÇÃO", "PF 18 %", "PF 18 %  ALC", "PMC 18 %"],
    ["A", "500000000000001", "1000000000011", "-", "1 G PO SOL INJ CX 50 FA VD INC", "500,00*", "450,00", ""],
    ["B", "500000000000002", "1000000000022", "-", "50 MG COM REV CT BL AL PLAS X 30", "60,00", "", ""],
    ["C", "500000000000003", "1000000000033", "-", "10 MG/G CREM DERM CT BG AL X 40 G", "40,00", "", ""],
    ["D", "500000000000004", "1000000000044", "-", "2 MG/ML SOL INJ CT 5 AMP VD X 2 ML", "10,00", "", ""],
    ["D", "500000000000005", "1000000000044", "-", "2 MG/ML SOL INJ CT 5 AMP VD X 2 ML", "15,00", "", ""],
]
BRASINDICE = (
    '"001","LAB","00010","X","AAAA","1 g cx. 50 fa","{}","50","PFB","{}","1050","0.00","S","0000012345","70000001"\n'
)
SIMPRO = "1;2;AGULHA;01082026;F;200,00;0;0;2,00;0;0;CX;UN;100,00;0;0;P;X;0000054321;20;0;0;1;;;;S;S;70000001;;;N;\n"
DRUGS = "termos:\n- {tipo: tabela, clausula: 6.1, itens: '*', referencia: %s, coluna: %s, ajuste: -10}\n"


def paper(name, data, *days):
    return Paper(Source(name, data if isinstance(data, bytes) else data.encode()), "", *days)


def as_csv(rows):
    return "\ufeff" + "".join(";".join(row) + "\r\n" for row in rows)


def imported_tables(papers):
    return Editions(papers, read_terms(papers))


def listed(papers, code, reference="cmed", column="PF 18%", day=DAY, **more):
    term = TablePrice(clausula="1", itens=["*"], referencia=reference, coluna=column, ajuste=0)
    return [(row.value, row.units) for row in imported_tables(papers).rows(term, code, day, **more)]


def test_codes_and_clauses_arrive_as_written_and_cite_their_own_lines():
    [term] = read_terms([paper("termos.yaml", TEAM)]).termos
    assert (term.clausula, term.itens.codigos, term.percentuais) == ("7.10", ("0071630",), {"01": 30})
    assert (term.citacao.source, term.citacao.locator) == ("termos.yaml", "lines 2-5")


def test_a_term_cites_the_clause_where_one_document_has_it():
    text = paper("contrato.md", "# Contrato\n\n## 7 Equipe\n\n7.10 O auxiliar recebe 30%.\n")
    [term] = read_terms([paper("termos.yaml", TEAM), text]).termos
    assert (term.citacao.source, term.citacao.quote) == ("contrato.md", "7.10 O auxiliar recebe 30%.")


def test_json_is_read_alike_and_holds_only_with_its_edition():
    data = json.dumps({"termos": [{"tipo": "diaria_de_alta", "clausula": 5.1, "paga": "não"}]}, indent="\t")
    [term] = read_terms([paper("termos.json", data, DAY)]).termos
    assert (term.paga, term.vigencia_inicio) == (False, DAY)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("equipe", "equip", 'line 2: "equip" is not known here. Use equipe.'),
        ("percentuais", "percentual", 'line 5: "percentual" is not known here. Use percentuais.'),
        ("30%", "trinta", 'line 5: 01 cannot be "trinta". Write a number'),
        ("30%", "30,5", "line 5: 5 has no value. Between braces"),
        ("30%", "1.480", 'line 5: "1.480" can be read two ways'),
        ("    clausula: 7.10\n", "", "line 2: clausula is missing"),
        ("    itens", "    vigencia_fim: 31/02/2026\n    itens", "line 4: vigencia_fim cannot be"),
        ("    itens", "    clausula: 8\n    itens", "line 4: this is not valid YAML: clausula is given twice"),
        ("[0071630]", "[*]", "line 4: this is not valid YAML"),
        ("termos:", "termo:", 'line 2: "termo" is not known here. Use termos.'),
    ],
)
def test_an_error_names_the_file_the_line_and_the_fix(old, new, says):
    with pytest.raises(InputError) as raised:
        read_terms([paper("termos.yaml", TEAM.replace(old, new))])
    assert f"termos.yaml, {says}" in str(raised.value)


@pytest.mark.parametrize("kind", KINDS.values())
def test_every_kind_of_term_has_its_sentence(kind):
    values = {name: 1 for name, field in kind.model_fields.items() if field.is_required()}
    given = {"para": "recurso", "paga": True, "percentuais": {"01": 1} if kind is KINDS["equipe"] else (1,)}
    term = kind.model_construct(**values | {name: value for name, value in given.items() if name in values})
    assert "terms.says" not in gist(term).say("pt")


@pytest.mark.parametrize(
    ("name", "data"), [("lista.csv", as_csv(CMED)), ("lista.xlsx", making.xlsx(CMED))], ids=["csv", "xlsx"]
)
def test_cmed_gives_a_packs_price_and_its_units_only_where_they_are_sure(name, data):
    tables = [paper(name, data)]
    assert listed(tables, "500000000000001") == [(500, 50)]
    assert listed(tables, "90000001", anvisa="1000000000022") == [(60, 30)]
    assert listed(tables, "500000000000003") == [(40, None)]
    assert listed(tables, "90000001", anvisa="1000000000044") == []
    assert listed(tables, "90000001", anvisa="100000000") == []
    assert listed(tables, "500000000000001", column="PF 18% ALC") == [(450, 50)]


def test_cmed_as_published(shared_data):
    text = (shared_data / "cmed" / "cmed-amostra.csv").read_text("utf-8-sig")
    header, *rows = csv.reader(text.splitlines(), delimiter=";")
    price = header.index("PF 17,5 %")
    found = [listed([paper("cmed_20260905.csv", text)], row[3], column="PF 17.5%")[0] for row in rows]
    assert found == [(Decimal(row[price].replace(",", ".")), n) for row, n in zip(rows, (None, 1, 30), strict=True)]


def test_the_edition_is_that_of_the_day_and_an_old_or_undated_one_prices_nothing():
    august, september = BRASINDICE.format("100.00", "2.00"), BRASINDICE.format("150.00", "3.00")
    tables = [paper("bras_2026-08-20.txt", august), paper("bras_2026-09-05.txt", september)]

    def on(day, tables=tables):
        return listed(tables, "70000001", "brasindice", "PF", day)

    assert [on(date(2026, *day)) for day in ((8, 19), (9, 4), (9, 5), (11, 1))] == [[], [(100, 50)], [(150, 50)], []]
    assert on(DAY, [paper("bras.txt", august)]) == []
    dated = paper("termos.yaml", "termos:\n- {tipo: edicao, arquivo: bras.txt, vigencia_inicio: 01/01/2026}")
    assert on(DAY, [paper("bras.txt", august), dated]) == [(100, 50)]


def test_a_pack_size_that_the_unit_price_belies_is_unknown_until_a_term_gives_it():
    table = paper("bras_2026-09-05.txt", BRASINDICE.format("100.00", "9.00"))
    assert listed([table], "12345", "brasindice", "PFB") == [(100, None)]
    pack = paper("t.yaml", "termos:\n- {tipo: embalagem, codigo: 9, codigo_na_tabela: 12345, unidades: 10}")
    assert listed([table, pack], "9", "brasindice", "PFB") == [(100, 10)]


def test_cbhpm_gives_the_parts_of_a_price():
    rows = [
        ["Código", "Procedimento", "", "", "Porte", "Custo Oper.", "Filme"],
        ["4.03.01.63-0", "Exame", "0,04", "de", "1A", "0,387", "-"],
        ["31005497", "Cirurgia", "", "", "9C", "", ""],
    ]
    tables = imported_tables([paper("cbhpm.xlsx", making.xlsx([[cell or None for cell in row] for row in rows]))])
    term = CbhpmPrice(clausula="1", itens=["*"], portes={"1A": 10}, ajuste_porte=0)
    [exam], [surgery] = (tables.rows(term, code, DAY) for code in ("40301630", "31005497"))
    assert (exam.porte, exam.porte_share, exam.uco, exam.citation.row) == ("1A", Decimal("0.04"), Decimal("0.387"), 2)
    assert (surgery.porte, surgery.porte_share, surgery.uco) == ("9C", 1, 0)


def test_an_audit_prices_by_an_imported_table_only_through_a_term(run):
    bill, table = builders.bill(builders.expense(unit="3.00")), {"simpro_2026-09-01.csv": SIMPRO}
    alone = run(bill, table)
    assert (alone["totals"]["pending"], "is a SIMPRO table" in json.dumps(alone)) == ("3.00", True)
    assert run(bill, table | {"termos.yaml": DRUGS % ("simpro", "PF")})["totals"]["due"] == "1.80"


def test_a_price_that_the_table_lacks_is_an_error(run):
    with pytest.raises(InputError, match="Set coluna to one of: PF18%"):
        run(contract={"cmed.csv": as_csv(CMED), "termos.yaml": DRUGS % ("cmed", "PF")})


def test_a_teams_shares_are_said_under_the_roles_that_they_are_for():
    term = to_term({"tipo": "equipe", "clausula": "5", "itens": "*", "percentuais": {"1": "30", "12": "50"}})
    assert gist(term).say() == "The team is paid: assistant 1, 30%, grauPart 12, 50%."
