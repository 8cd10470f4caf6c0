import json
import shutil

import pytest

from lastro import InputError
from tests.readers.making import lines, pdf, scanned, xlsx


def refusals(report):
    return {each.file.replace("\\", "/"): each.error.code for each in report.refused}


def test_options_override_the_inventory_which_overrides_front_matter(base):
    base.write(
        "d/epi.md",
        "---\ndono: Almoxarifado\nauthority: Ministério\nvalidUntil: 2026-06-30\nleitores: [RH, sst]\n"
        "classificação: Confidencial\nreview-every: 6 meses\ncoleção: Normas\n---\nLuvas são trocadas por mês.",
    )
    base.write("inventario.csv", "Arquivo;Responsável;Autoridade;Início da vigência\nepi.md;SESMT;oficial;01/07/2025\n")
    assert not base.add("d", inventory="inventario.csv", owner="Diretoria").refused
    assert base.listed("epi.md", roles="rh").items() >= {
        "owner": "Diretoria", "authority": "AUTHORITATIVE", "classification": "confidential", "collection": "normas",
        "readers": ("rh", "sst"), "valid_from": "2025-07-01", "valid_until": "2026-06-30", "review_days": 182,
    }.items()  # fmt: skip


def test_an_inventory_alone_brings_its_files_and_a_bad_row_refuses_only_its_own(base):
    for name in ("a", "b", "c", "sub/e", "sub/f"):
        base.write(f"d/{name}.txt", f"Regra {name}.")
    rows = [
        ["Inventário da base"],
        ["arquivo", "id", "dono", "situação", "revisar a cada", "última revisão", "obs"],
        ["a.txt", "POP-1", "RH", "vigente", "anual", "10/10/2024"],
        ["b.txt", "", "RH", "rascunho"],
        ["c.txt", "", "RH", "vigente", "às vezes"],
        ["sumiu.txt", "", "RH", "vigente"],
        ["sub", "", "TI", "vigente", "-"],
        ["sub\\f.txt", "", "Jurídico", "vigente"],
    ]
    base.write("d/inventario.csv", "\n".join(";".join(row) for row in rows))
    report = base.add(inventory="d/inventario.csv", owner=None)
    owners = {item.id: item.card.owner for item in base.documents.inventory()}
    assert owners == {"POP-1": "RH", "e.txt": "TI", "f.txt": "Jurídico"}
    assert refusals(report) == {"sumiu.txt": "table_bad_cell", "d/b.txt": "document_draft", "d/c.txt": "table_bad_cell"}
    assert "row 5, column revisar a cada" in str(report.refused[-1].error)
    assert "obs" in str(report.notes[-1])
    assert "overdue" in base.listed("POP-1")["flags"]
    assert base.add(inventory="d/inventario.csv", owner=None).counts["unchanged"] == 3


def test_what_is_turned_away_says_why_and_the_rest_goes_in(base):
    files = {
        "boa.md": ("---\nowner: RH\nstatus: lido\n---\nTexto.", None),
        "como-fazer-minuta-de-ata.md": ("---\nowner: RH\n---\n# Atas\nTexto.", None),
        "nota-cancelada.md": ("---\nowner: RH\n---\nArt. 1º (Revogado)\n\nArt. 2º Texto.", None),
        "sem-nome.md": ("---\nowner: a definir\n---\nTexto.", "document_ownerless"),
        "sem-dono.txt": ("Texto.", "document_ownerless"),
        "nova.md": ("---\nowner: RH\ndraft: true\n---\nTexto.", "document_draft"),
        "ferias_RASCUNHO2.md": ("---\nowner: RH\n---\nTexto.", "document_draft"),
        "carimbo.md": ("---\nowner: RH\n---\nMINUTA - não circular\n\nTexto.", "document_draft"),
        "velha.md": ("---\nowner: RH\nstatus: Obsoleto\n---\nTexto.", "document_superseded"),
        "obsoletos/ponto.md": ("---\nowner: RH\n---\nTexto.", "document_superseded"),
        "segredo.md": ("---\nowner: RH\nclassification: restrito\n---\nTexto.", "document_needs_readers"),
        "datas.md": ("---\nowner: RH\nvalid_from: 2026-02-01\nvalid_until: 2026-01-01\n---\nT.", "validity_backwards"),
        "leitores.md": ("---\nowner: RH\nreaders: {rh: sim}\n---\nTexto.", "bad_declaration"),
        "vazio.txt": ("", "file_empty"),
        "cortado.pdf": (pdf(lines("1.1 Texto."))[:120], "file_damaged"),
        "slides.pptx": (b"\x00\x01\x02" * 50, "file_unsupported"),
    }
    for name, (content, _) in files.items():
        base.write(f"d/{name}", content)
    base.write("d/logo.png", b"\x89PNG")
    base.write("d/package.json", '{"name": "site"}')
    report = base.add("d", "ausente.pdf", owner=None)
    expected = {f"d/{name}": code for name, (_, code) in files.items() if code}
    assert refusals(report) == expected | {"ausente.pdf": "file_missing"}
    assert len(report.skipped) == 2
    assert base.sources("texto") == ["boa.md", "como-fazer-minuta-de-ata.md", "nota-cancelada.md"]


def test_what_only_looks_like_a_draft_can_be_approved_for_good(base):
    base.put("d/minuta.txt", "Modelo de ata.", status="approved")
    assert base.add("d").counts["unchanged"] == 1


@pytest.mark.parametrize(
    "option", [{"valid_from": "31/02/2026"}, {"sensitive": "/(/"}, {"authority": "alta"}, {"readers": ","}, {"id": "x"}]
)
def test_a_bad_option_adds_nothing(base, option):
    base.write("d/a.txt", "Texto.")
    with pytest.raises(InputError):
        base.add("d", **option)
    assert base.documents.inventory() == []


def test_files_with_one_name_get_their_paths_as_ids_and_keep_them(base):
    base.put("d/a/index.md", "Primeiro.")
    base.write("d/b/index.md", "Segundo.")
    assert [(each.id, each.outcome) for each in base.add("d").entries] == [
        ("index.md", "unchanged"),
        ("b/index.md", "added"),
    ]
    assert base.put("d/b/index.md", "Terceiro.").id == "b/index.md"


def test_a_corpus_adds_a_document_a_line_and_names_its_bad_lines(base):
    records = [
        "{cortada",
        json.dumps({"_id": 7, "title": "Andaimes", "text": "Inspeção diária \ud83d \0."}),
        json.dumps({"_id": "rh", "text": "Inspeção de salários.", "metadata": {"readers": ["rh"]}}),
        json.dumps({"_id": "7", "text": "Outra inspeção."}),
        json.dumps({"_id": "vazio", "text": " "}),
        json.dumps({"_id": "longo", "text": "\n\n".join(f"1.{n} Regra {'comum ' * 90}." for n in range(1, 9))}),
    ]
    report = base.add(base.write("c.jsonl", "\ufeff" + "\r\n".join(records)))
    assert refusals(report) == {"c.jsonl:1": "bad_line", "c.jsonl:4": "document_id_twice", "c.jsonl:5": "file_empty"}
    assert base.sources("inspeção") == base.sources("andaimes") == ["7"]
    for citation in (base.search(text).hits[0].citation for text in ("andaimes", "regra")):
        assert base.documents.source(citation.source, citation.version).text_at(citation) == citation.quote


def test_a_corpus_larger_than_a_batch_is_all_found(base, monkeypatch):
    monkeypatch.setattr("lastro.knowledge.documents.intake._BATCH_ROWS", 40)
    records = (json.dumps({"_id": f"d{n}", "text": f"Permissão WP-{10000 + n}"}) for n in range(300))
    assert base.add(base.write("c.jsonl", "\n".join(records).encode("utf-16"))).counts["added"] == 300
    assert [base.search(f"WP-{10000 + n}").hits[0].citation.source for n in (0, 41, 299)] == ["d0", "d41", "d299"]
    assert len(base.search("permissão", limit=500).hits) == 300


def test_a_kept_table_is_read_by_column_and_cited_by_the_document_id(base):
    from lastro.readers import Column

    entry = base.put("p.xlsx", xlsx([["codigo", "valor"], ["A1", 4.5]]), id="precos")
    [row] = base.documents.source("precos", entry.version).table([Column("valor", "number")])
    assert (str(row["valor"]), row.cite()) == ("4.5", base.search("A1").hits[0].citation)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_scanned_pages_are_listed_and_not_trusted_until_someone_checks_them(base):
    def problems(word):
        [check] = base.lastro.trust.check([base.search(word).hits[0].citation])
        return [problem.code for problem in check.problems]

    scan = scanned(lines("1.2 O cinto deve ser inspecionado."))
    entry = base.put("s.pdf", pdf(lines("1.1 Texto digitado."), scan), authority="verified")
    assert (problems("digitado"), problems("cinto")) == ([], ["trust.unchecked_scan"])
    assert entry.ocr_pages == (2,)
    assert base.search("cinto").hits[0].ocr
    assert "ocr_unchecked" in base.listed("s.pdf")["flags"]
    assert "ocr_unchecked" not in base.documents.reviewed("s.pdf").flags
    assert problems("cinto") == []
    base.put("s.pdf", pdf(lines("1.1 Texto refeito."), scan), authority="verified")
    assert problems("cinto") == ["trust.unchecked_scan"]


def test_of_the_published_standards_the_latest_editions_answer(base, shared_data):
    files = sorted((shared_data / "nr").glob("NR-[03][56]*.pdf"))
    report = base.add(*files)
    assert [each.id for each in report.entries if each.outcome == "superseded"] == ["NR-06_2022.pdf", "NR-35_2023.pdf"]
    hit = base.search("35.4.2.2").hits[0]
    assert (hit.citation.source, hit.citation.clause, hit.citation.page) == ("NR-35_2025.pdf", "35.4.2.2", 2)
    assert "outubro de 2025" in hit.edition.label
    assert base.documents.source(hit.citation.source, hit.citation.version).boxes(hit.citation)
