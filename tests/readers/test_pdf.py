import json
import shutil
from functools import cache

import pytest

from lastro.core.errors import InputError
from lastro.readers import Source
from tests.readers.making import lines, pdf, rule, scanned, text_at

FULL = "O responsável deve avaliar o local, planejar a tarefa e registrar cada uma das suas decisões"

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def framed(number, body):
    return text_at(60, 40, "Norma interna - Revisão 2") + body + text_at(280, 810, f"Página {number} de 2")


@pytest.fixture
def norm():
    first = lines("1.1 Esta norma vale para todos.", f"1.2 {FULL} em até 24 (vinte e")
    second = lines("quatro) horas, sem prejuízo do traba-", "lho, para guardá-", "las.", "1.3 O trabalho é seguro.")
    return Source("norma.pdf", pdf(framed(1, first), framed(2, second)))


def test_a_clause_runs_across_pages_without_their_margins(norm):
    document = norm.document()
    assert [(each.clause, each.page, each.ocr) for each in document.passages] == [
        *(("1.1", 1, False), ("1.2", 1, False), ("1.3", 2, False))
    ]
    assert document.passages[1].text.endswith("24 (vinte e quatro) horas, sem prejuízo do trabalho, para guardá-las.")
    assert (document.margins, document.edition) == (("Norma interna - Revisão 2",), "Revisão 2")


def test_a_quote_has_a_box_on_each_line_that_it_covers(norm):
    citation = norm.cite(norm.passages()[1])
    first, second = norm.boxes(citation.quoting("vinte e quatro)"))
    assert (first.page, second.page) == (1, 2)
    assert first.left > 0.8
    assert second.left == pytest.approx(60 / 595, abs=0.005)
    assert second.right < 0.2
    assert second.top < 118 / 842 < second.bottom
    assert norm.boxes(citation.quoting("O trabalho é seguro")) == []


def test_boxes_follow_a_rotated_page():
    turned = "0 1 -1 0 842 0 cm " + lines("1.1 Em paisagem.")
    source = Source("a.pdf", pdf(turned, page_options="/Rotate 90"))
    (box,) = source.boxes(source.cite(source.passages()[0]))
    assert box.left == pytest.approx(60 / 842, abs=0.005)
    assert box.top < 118 / 595 < box.bottom


def test_clauses_that_start_each_page_alike_are_not_running_headers():
    pages = [lines(f"CLÁUSULA {number}ª", "Vale o combinado.", top=40) for number in (1, 2, 3)]
    assert [each.clause for each in Source("a.pdf", pdf(*pages)).passages()] == ["1", "2", "3"]


def test_a_short_document_keeps_lines_that_differ_by_a_number():
    pages = [lines(f"Certificado de {name}", f"Turma {turn}", top=60) for turn, name in enumerate(("Ana", "Rui"), 1)]
    assert Source("a.pdf", pdf(*pages)).passages()[0].text.count("Turma") == 2


def test_pages_that_are_copies_keep_their_first_lines():
    page = lines(*(f"Linha {letter} do certificado." for letter in "ABCDEFGHIJKLMNOPQRST"), top=60)
    assert Source("a.pdf", pdf(page, page)).passages()[0].text.count("Linha A") == 2


def grid(rows, top, *, merged_from=None):
    drawing = "".join(rule(x, top, x, top + 20 * len(rows)) for x in (60, 200, 300, 450)) + rule(60, top, 450, top)
    for index, row in enumerate(rows):
        y = top + 20 * (index + 1)
        drawing += rule(60, y, 300 if index == merged_from else 450, y)
        drawing += "".join(
            text_at(x, y - 6, cell, bold=row[0] == "Função") for x, cell in zip((64, 204, 304), row, strict=False)
        )
    return drawing


def test_a_ruled_table_is_read_by_row_across_pages():
    first = lines("Quadro 1 - Cursos") + grid(
        [["Função", "Horas", "Prazo"], ["Vigia", "16", "anual"], ["Supervisor", "40"]], 130, merged_from=1
    )
    second = grid([["Resgate", "24", "bienal"]], 60) + lines("2.1 Depois do quadro.")
    source = Source("a.pdf", pdf(first, second))
    assert [(each.clause, each.page, each.plain) for each in source.passages()] == [
        ("Quadro 1", 1, "Função: Vigia; Horas: 16; Prazo: anual"),
        ("Quadro 1", 1, "Função: Supervisor; Horas: 40; Prazo: anual"),
        ("Quadro 1", 2, "Função: Resgate; Horas: 24; Prazo: bienal"),
        ("2.1", 2, "2.1 Depois do quadro."),
    ]
    assert all(source.boxes(source.cite(each)) for each in source.passages())


def test_a_header_repeated_atop_every_page_still_names_the_columns():
    pages = [grid([["Função", "Horas", "Prazo"], [name, "8", "anual"]], 60) for name in ("Vigia", "Guia", "Chefe")]
    assert [each.cells[0] for each in Source("a.pdf", pdf(*pages)).passages()] == [
        *(("Função", "Vigia"), ("Função", "Guia"), ("Função", "Chefe"))
    ]


@needs_tesseract
def test_a_scanned_page_is_recognised_and_marked():
    scan = scanned(lines("2.1 A permissão vale por 24 horas.", "2.2 O vigia não entra no espaço confinado."))
    source = Source("a.pdf", pdf(lines("1.1 Página digitada."), scan))
    assert [(each.clause, each.page, each.ocr) for each in source.passages()] == [
        *(("1.1", 1, False), ("2.1", 2, True), ("2.2", 2, True))
    ]
    (box,) = source.boxes(source.cite(source.passages()[1]).quoting("24 horas"))
    assert box.top < 118 / 842 < box.bottom


def test_without_tesseract_scanned_pages_are_reported(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("PROGRAMFILES", raising=False)
    scan = (1, 1, b"\x80")
    (note,) = Source("a.pdf", pdf(lines("1.1 Página digitada."), scan)).document().notes
    assert "Pages 2 were not read" in str(note)
    with pytest.raises(InputError, match="needs Tesseract"):
        Source("a.pdf", pdf(scan)).document()


@cache
def regulation(folder, name):
    return Source.read(max((folder / "nr").glob(f"{name}*.pdf")))


def test_every_labelled_item_of_the_regulations_is_its_own_clause(shared_data):
    questions = map(json.loads, (shared_data / "nr" / "questions.jsonl").read_text("utf-8").splitlines())
    for name, item in ((question["document"], item) for question in questions for item in question["items"]):
        found = [each for each in regulation(shared_data, name).passages() if each.clause == item]
        if "Quadro" in item:
            assert len(found) == 3
            assert all(len(row.cells) == 4 and all(header for header, _ in row.cells) for row in found)
        else:
            (passage,) = found
            assert passage.text.startswith(item.split()[-1])
            assert passage.text.endswith((".", ")")), item


@pytest.mark.parametrize("name", ["NR-01", "NR-06", "NR-07", "NR-10", "NR-33", "NR-35"])
def test_every_passage_of_the_regulations_can_be_opened(shared_data, name):
    source = regulation(shared_data, name)
    assert source.document().edition.endswith(source.name[-8:-4])
    for passage in source.passages():
        assert "não substitui o publicado" not in passage.text
        assert source.boxes(source.cite(passage))[0].page == passage.page, passage.locator
