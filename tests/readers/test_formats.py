import json

import pytest

from lastro.core.errors import InputError
from lastro.readers import Link, Source, files_under
from tests.readers.making import docx


def document(name, content):
    return Source(name, content.encode() if isinstance(content, str) else content).document()


def test_an_obsidian_note():
    text = (
        "---\naliases: [PT, Permissão]\nvalid_until: 2026-09-15\nversion: 1.10\nowner: [[Segurança]]\n"
        "semanticId: workPermit.issue\n---\n# Permissão de trabalho\n"
        "Veja [[NR 35#Altura|a norma]] e `[[isto]]`. %%rascunho%%\n\n"
        "> [!warning] Cuidado\n> Vale **um** turno.\n\n## Prazos\n| Tipo | Horas |\n|---|---|\n| [[PET]] | 24 |\n"
    )
    note = document("pt.md", text)
    assert (note.title, note.aliases, note.edition) == ("Permissão de trabalho", ("PT", "Permissão"), "1.10")
    assert (note.metadata["valid_until"], note.links) == ("2026-09-15", (Link("wiki", "Segurança"),))
    assert [(each.headings[1:], each.plain, each.links) for each in note.passages] == [
        ((), "Veja a norma e [[isto]].", (Link("wiki", "NR 35", "Altura"),)),
        (("Cuidado",), "Cuidado\nVale um turno.", ()),
        (("Prazos",), "Tipo: PET; Horas: 24", (Link("wiki", "PET"),)),
    ]
    assert all(each.text in text and each.semantic_id == "workPermit.issue" for each in note.passages)


def test_a_docusaurus_page():
    page = document(
        "a.mdx",
        "---\ntitle: Renovar\n---\nimport Tabs from '@theme/Tabs';\n\n## Passos {#passos}\n\n"
        "Leia o [guia](./guia.md#fim).\n\n:::danger[Pare]\nNão renove.\n:::\n\n"
        '<Tabs>\n  <TabItem value="a">\n    Pela tela.\n  </TabItem>\n</Tabs>\n\n```sh\n# 1.1 Comentário\n```\n',
    )
    assert page.title == "Renovar"
    assert [(each.headings, each.plain.split("\n\n")) for each in page.passages] == [
        (("Passos",), ["Leia o guia."]),
        (("Passos", "Pare"), ["Não renove."]),
        (("Passos",), ["Pela tela.", "# 1.1 Comentário"]),
    ]
    assert page.passages[0].links == (Link("url", "./guia.md", "fim"),)


def test_clauses_in_markdown_headings_bold_and_lists():
    text = "# Contrato\n## Cláusula 7ª - Preços\n**7.1** Um.\n- **7.2.** Dois.\n"
    text += "### 7.3 Luvas\n1. Par.\n2. Caixa.\n## Notas\nFim."
    assert [(each.clause, each.text) for each in document("a.md", text).passages] == [
        ("7.1", "**7.1** Um."),
        ("7.2", "- **7.2.** Dois."),
        ("7.3", "7.3 Luvas\n1. Par.\n2. Caixa."),
        (None, "Fim."),
    ]


def test_broken_front_matter_is_refused_because_it_may_restrict_readers():
    with pytest.raises(InputError, match=r"a\.md, line 3"):
        document("a.md", "---\nreaders: rh\ntitle: a: b\n---\nTexto")


def test_front_matter_cannot_grow_without_limit():
    levels = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 12))
    with pytest.raises(InputError, match="aliases"):
        document("a.md", f"---\nk0: &k0 [x]\n{levels}---\nTexto")


def test_html_is_read_as_a_browser_shows_it():
    page = document(
        "lei.html",
        "<html><head><meta charset=iso-8859-1><title>Lei 1</title><script>x()</script></head><nav>Menu</nav>"
        "<p><strike>Art. 1º Revogado.</strike><p>Art. 1º Veja <a href='b.html#c'>a\n regra</a>:"
        "<ol type=a><li>um;<li><p>dois.</ol><p hidden>Oculto<h2>Prazos</h2>"
        "<table><tr><th>Tipo<th>Horas<tr><td>PT<td rowspan=2>8<tr><td>PET</table><footer>Rodapé".encode("latin-1"),
    )
    assert page.title == "Lei 1"
    assert [(each.clause, each.plain) for each in page.passages] == [
        ("Art. 1º", "Art. 1º Veja a regra:\na) um;\nb) dois."),
        (None, "Tipo: PT; Horas: 8"),
        (None, "Tipo: PET; Horas: 8"),
    ]
    assert page.passages[0].links == (Link("url", "b.html", "c"),)


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"


def numbered(level, text, instance=1):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{instance}"/></w:numPr>')


NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, (style, text) in enumerate(
            [("decimal", "CLÁUSULA %1ª"), ("decimal", "%1.%2"), ("lowerLetter", "%3)")]
        )
    )
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2">'
    '<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
)


def test_words_automatic_numbers_are_resolved():
    style = '<w:style w:styleId="T"><w:name w:val="heading 1"/>'
    style += '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    body = [
        paragraph("DO OBJETO", '<w:pStyle w:val="T"/>'),
        *(numbered(1, "Inclui:"), numbered(2, "diárias;"), numbered(2, "taxas."), numbered(1, "Exclui:")),
        *(numbered(2, "órteses."), numbered(0, "DOS PREÇOS", 2), numbered(1, "São fixos.", 2)),
    ]
    contract = document("a.docx", docx("".join(body), numbering=NUMBERING, styles=style))
    assert [(each.clause, each.headings, each.text) for each in contract.passages] == [
        ("1.1", ("CLÁUSULA 1ª DO OBJETO",), "1.1 Inclui:\na) diárias;\nb) taxas."),
        ("1.2", ("CLÁUSULA 1ª DO OBJETO",), "1.2 Exclui:\na) órteses."),
        ("7.1", ("CLÁUSULA 7ª DOS PREÇOS",), "7.1 São fixos."),
    ]


def test_word_tables_and_tracked_changes():
    changed = (
        "<w:p><w:r><w:t>7.3 O prazo é de </w:t></w:r><w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>60</w:t></w:r></w:ins><w:r><w:t> dias:</w:t></w:r></w:p>"
    )
    rows = [["Item", "Valor"], ["Luva", "4,50"], [None, "5,00"]]
    cells = [[paragraph(text) if text else "<w:tcPr><w:vMerge/></w:tcPr>" for text in row] for row in rows]
    table = "".join(f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in row)}</w:tr>" for row in cells)
    assert [
        (each.clause, each.plain) for each in document("a.docx", docx(f"{changed}<w:tbl>{table}</w:tbl>")).passages
    ] == [
        ("7.3", "7.3 O prazo é de 60 dias:"),
        ("7.3", "Item: Luva; Valor: 4,50"),
        ("7.3", "Item: Luva; Valor: 5,00"),
    ]


def test_typedoc_symbols_carry_semantic_ids():
    comment = {
        "summary": [{"text": "Renova a permissão."}],
        "blockTags": [{"tag": "@semanticId", "content": [{"text": "workPermit.updateValidity"}]}],
    }
    parameter = {"name": "permit", "type": {"type": "reference", "name": "Permit", "target": 1}}
    renew = {"id": 3, "name": "renew", "kind": 64, "signatures": [{"comment": comment, "parameters": [parameter]}]}
    permit = {"id": 1, "name": "Permit", "kind": 256, "children": [{"id": 2, "name": "until", "kind": 1024}]}
    passages = document("api.json", json.dumps({"name": "sst", "kind": 1, "children": [permit, renew]})).passages
    assert [each.semantic_id for each in passages] == ["Permit", "Permit.until", "workPermit.updateValidity"]
    assert passages[2].text.startswith("function renew(permit: Permit): void\nRenova a permissão.")
    assert passages[2].links == (Link("symbol", "Permit"),)


def test_openapi_operations_and_schemas():
    api = document(
        "api.yaml",
        """
        openapi: 3.1.0
        info: {title: SST, version: 1.10}
        paths:
          /permits/{id}:
            parameters: [{$ref: "#/components/parameters/Id"}]
            get:
              operationId: getPermit
              responses: {200: {content: {a/b: {schema: {$ref: "#/components/schemas/Permit"}}}}}
            put: {x-semantic-id: workPermit.update, summary: Altera.}
        components:
          parameters: {Id: {name: id, in: path, required: true, schema: {type: string}}}
          schemas: {Permit: {type: object, properties: {parent: {$ref: "#/components/schemas/Permit"}}}}
        """,
    )
    assert (api.title, api.edition) == ("SST", "1.10")
    assert [each.semantic_id for each in api.passages] == ["getPermit", "workPermit.update", "Permit"]
    assert api.passages[0].text == "GET /permits/{id}\nid (path, string, required)\n200 (Permit)"
    assert api.passages[0].links == (Link("symbol", "Permit"),)


@pytest.mark.parametrize("folder", ["docusaurus/docs", "obsidian/vault", "openapi", "typedoc"])
def test_published_samples_are_read(shared_data, folder):
    paths = files_under([shared_data / "formats" / folder])
    sources = [Source.read(path) for path in paths if path.suffix in (".md", ".mdx", ".yaml", ".json")]
    assert sources
    for source in sources:
        for passage in source.passages():
            assert source.text_at(source.cite(passage)) == passage.text
            assert ".md" not in source.name or passage.text in source.text
