import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro.readers import Source

CONTRACT = """\
CONTRATO DE PRESTAÇÃO DE SERVIÇOS
Versão 3

As partes ajustam o seguinte.

CLÁUSULA PRIMEIRA
DO OBJETO
O hospital atenderá os beneficiários da operadora.

CLÁUSULA 7ª – DOS PREÇOS
7.1. Os preços constam do Anexo I e são reajustados conforme o item
7.3. Nenhum outro índice se aplica, mesmo a pedidos com mais de
1.500 unidades.
7.2 São cobrados à parte:
a) os materiais;
b) os medicamentos, nesta ordem:
1. os de uso restrito;
2. os demais.
7.3 O reajuste é anual, salvo o disposto na cláusula primeira e no item 7.2 da Resolução 503.
§ 1º O índice é o IPCA.
Parágrafo segundo: Não há reajuste negativo.

Cláusula décima segunda. Integram este contrato:
Anexo I - Preços
Anexo II - Prazos

Cláusula 13 - O foro é o da capital.

ANEXO I - PREÇOS
1. Diárias
1.1 A diária inclui o previsto no item 1.2.
1.2 A enfermagem não é cobrada.
"""


def document(text, name="contrato.txt"):
    return Source(name, text.encode()).document()


def clauses(text, name="contrato.txt"):
    return [passage.clause for passage in document(text, name).passages]


@pytest.mark.parametrize("name", ["contrato.txt", "contrato.md"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_contract_is_cut_by_its_own_numbers(name, line_end):
    assert clauses(CONTRACT.replace("\n", line_end), name) == [
        *(None, "1", "7.1", "7.2", "7.3", "7.3 § 1º", "7.3 § 2º", "12", "13", "Anexo I 1.1", "Anexo I 1.2")
    ]


def test_a_clause_is_whole_and_knows_where_it_stands():
    contract = document(CONTRACT)
    (clause,) = contract.clause("7.2")
    assert clause.text.startswith("7.2 São cobrados")
    assert clause.text.endswith("2. os demais.")
    assert (clause.locator, clause.headings, clause.parents) == ("clause 7.2", ("CLÁUSULA 7ª – DOS PREÇOS",), ("7",))
    assert all(passage.text in CONTRACT for passage in contract.passages)
    assert (contract.title, contract.edition) == ("CONTRATO DE PRESTAÇÃO DE SERVIÇOS", "Versão 3")


@pytest.mark.parametrize("spelling", ["7", "7ª", "07", "Cláusula sétima", "CLAUSULA 7a", "cláusula VII", "item 7."])
def test_a_clause_is_found_however_its_number_is_typed(spelling):
    assert [each.clause for each in document(CONTRACT).clause(spelling)] == [
        "7.1",
        "7.2",
        "7.3",
        "7.3 § 1º",
        "7.3 § 2º",
    ]


def test_references_link_to_this_documents_clauses_only():
    links = {each.clause: [link.target for link in each.links] for each in document(CONTRACT).passages}
    assert links["7.1"] == ["7.3", "Anexo I"]
    assert links["7.3"] == ["1"]
    assert links["Anexo I 1.1"] == ["Anexo I 1.2"]


def test_a_law_is_cut_by_article_under_its_chapters():
    law = document(
        "CAPÍTULO I\nDas Férias\nArt. 5º Todos têm direito:\nI - a férias;\nII - a descanso.\n"
        "Parágrafo único. Sem exceção.\nArt. 5º-A. Incluído depois.\nCAPÍTULO II\nDo Fim\nArt. 10. Revoga-se o art. 5º."
    )
    assert [(each.clause, each.headings) for each in law.passages] == [
        ("Art. 5º", ("CAPÍTULO I Das Férias",)),
        ("Art. 5º § único", ("CAPÍTULO I Das Férias",)),
        ("Art. 5º-A", ("CAPÍTULO I Das Férias",)),
        ("Art. 10", ("CAPÍTULO II Do Fim",)),
    ]


@pytest.mark.parametrize(
    "contents",
    [
        "SUMÁRIO\n1. Objeto\n2. Prazo\nAnexo I - Preços\n",
        "1. Objeto ........ 2\n2. Prazo ........ 3\n",
        "1 Objeto 2\n2 Prazo 3\n",
    ],
)
def test_a_list_of_contents_is_not_clauses(contents):
    body = "1. OBJETO\n1.1 Atender.\n2. PRAZO\n2.1 Um ano.\nANEXO I\nDez reais."
    assert clauses(contents + body) == ["1.1", "2.1", "Anexo I"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5.1 Diárias.\n7.3 Materiais.\n9.2 Taxas.", ["5.1", "7.3", "9.2"]),
        ("7.3 Materiais pela tabela\n7.4 Medicamentos pela tabela\n9.1 Taxas", ["7.3", "7.4", "9.1"]),
        ("Cláusula 7.3 - Luvas: R$ 4,50.\nCláusula 7.4: gazes a R$ 1,00.", ["7.3", "7.4"]),
        ("Cláusula 7 — Preços\nValem os da tabela.\nCláusula 8 — Foro\nO da capital.", ["7", "8"]),
        ("Item 7.3 - Luvas a R$ 4,50.\nItem 7.4 - Gazes.", ["7.3", "7.4"]),
        ("7.3 - R$ 4,50 por par.\n7.4 10% de taxa.\n9.1 - 30 dias de prazo.", ["7.3", "7.4", "9.1"]),
        ("1. O hospital atende.\n2. A operadora paga.", ["1", "2"]),
        ("ANEXO I - PREÇOS\n7.3 Materiais.", ["7.3"]),
        ("3.1 Dose:\n2.5 mg por dia.\n10.02.2026 Revisado.\n30 Dias de prazo.", ["3.1"]),
        ("3.1 Vale a tabela.\nTabela 22 da TUSS é a referência.\nAnexo II trata do resto.", ["3.1"]),
        ("3.1 Cabe ao hospital:\n1. Atender.\n2. Faturar.\n3. Guardar.\n4. Informar.\n4. PRAZO\nUm ano.", ["3.1", "4"]),
    ],
)
def test_what_opens_a_clause_and_what_does_not(text, expected):
    assert clauses(text) == expected


def test_a_subtitle_between_clauses_heads_those_under_it():
    text = "7 PREÇOS\n7.1 Um.\nMateriais de consumo\n7.2 Dois.\nTaxas de sala\n7.3 Três.\n8.1 Quatro."
    assert [(each.text, each.headings) for each in document(text).passages] == [
        ("7.1 Um.", ("7 PREÇOS",)),
        ("7.2 Dois.", ("7 PREÇOS", "Materiais de consumo")),
        ("7.3 Três.", ("7 PREÇOS", "Taxas de sala")),
        ("8.1 Quatro.", ()),
    ]


def test_each_entry_of_a_glossary_stands_alone():
    entries = [f"Termo {letter}: aquilo que a norma entende por esta palavra." for letter in "ABCDE"]
    assert [each.text for each in document("\n".join(["1.1 Vale.", "GLOSSÁRIO", *entries])).passages][1:] == entries


@given(st.lists(st.integers(1, 300), min_size=1, max_size=12))
def test_a_long_clause_is_split_between_sentences_and_loses_nothing(lengths):
    text = "7.3 " + "\n".join(" ".join(["Uma frase curta."] * length) for length in lengths)
    passages = document(text).passages
    assert " ".join(each.text for each in passages).split() == text.split()
    assert all(len(each.text) <= 2400 and each.text.endswith(".") and each.clause == "7.3" for each in passages)
    assert len({each.locator for each in passages}) == len(passages)
