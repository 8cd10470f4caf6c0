import io
import shutil

import pytest

from lastro import File
from lastro.readers import Source
from lastro.server.console.links import evidence_url
from tests.readers.making import docx, lines, pdf, scanned, xlsx
from tests.server.console.expenses import Claim, claim, disagree, expenses
from tests.server.console.reading import page_of, texts, words

Image = pytest.importorskip("PIL.Image", reason="needs the server extra")

TAXI = lines("2.1 O almoço foi pago.", "2.2 O táxi custou 50 reais.")


def link_to(case):
    return evidence_url(case.reviews[0].question.evidence[0], case.id)


def picture(client, page):
    reply = client.get(page.xpath("//image/@href")[0])
    assert reply.headers["content-type"] == "image/png"
    return Image.open(io.BytesIO(reply.content)).convert("L")


def as_tiff(*pages):
    first, *rest = (Image.frombytes("L", (width, height), pixels) for width, height, pixels in map(scanned, pages))
    first.save(file := io.BytesIO(), "TIFF", save_all=True, append_images=rest)
    return file.getvalue()


needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


@pytest.mark.parametrize(
    ("extension", "make"),
    [
        ("pdf", lambda: pdf(lines("1.1 Primeira página."), TAXI)),
        pytest.param("pdf", lambda: pdf(lines("1.1 Primeira página."), scanned(TAXI)), marks=needs_tesseract),
        pytest.param("tiff", lambda: as_tiff(lines("1.1 Primeira página."), TAXI), marks=needs_tesseract),
    ],
)
def test_a_page_opens_with_a_box_over_the_quote(lastro, signed_in, extension, make):
    ana, link = signed_in("auditor"), link_to(claim(lastro, 50, "50 reais", **{extension: make()}))
    page = page_of(ana.get(link))
    assert "Page 2 of 2" in words(page)
    assert texts(page, "//mark") == ["50 reais"]
    [box] = page.xpath("//rect")
    x, y, width, height = (float(box.get(side)) for side in ("x", "y", "width", "height"))
    assert y < 130 / 595 * 1000 < y + height
    shown = picture(ana, page)
    inside = shown.crop([side * shown.width / 1000 for side in (x, y, x + width, y + height)])
    assert inside.getextrema()[0] < 100
    assert ana.get(f"{link}&page=3").status_code == 404
    assert "reais" not in link


@pytest.mark.parametrize(
    "file",
    [
        {"csv": b"item;valor\nhotel;90\ntaxi;50\n"},
        {"xlsx": xlsx([["other"]], [["item", "valor"], ["hotel", 90], ["taxi", 50]])},
    ],
)
def test_a_table_opens_on_its_row_under_its_header(lastro, signed_in, file):
    ana = signed_in("auditor")
    page = page_of(ana.get(link_to(claim(lastro, 50, "taxi", **file))))
    assert texts(page, "//thead//th") == ["1", "item", "valor"]
    assert texts(page, "//tr[@data-cited]/*") == ["3", "taxi", "50"]
    assert texts(page_of(ana.get("/inbox")), "//dl[@class='named']/div/*") == ["Item", "taxi", "Valor", "50"]


def test_a_document_opens_on_its_passage_with_only_the_quote_marked(lastro, signed_in):
    paper = docx("<w:p><w:r><w:t>The taxi cost 50 reais in all.</w:t></w:r></w:p>")
    page = page_of(signed_in("auditor").get(link_to(claim(lastro, 50, "50 reais", docx=paper))))
    assert texts(page, "//p[@data-cited]") == ["The taxi cost 50 reais in all."]
    assert texts(page, "//mark") == ["50 reais"]


def test_xml_opens_on_its_lines_and_a_link_cannot_put_words_in_it(lastro, signed_in):
    source = Source("receipt.xml", b"<a>\r\n  <b>1</b>\r\n  <c>2</c>\r\n</a>\r\n")
    case = lastro.cases.submit(expenses, Claim(amount=50, receipts=(File.of(source.name, source.data),)))
    ana = signed_in("auditor")
    citation = source.cite_text(source.text.index("1"), source.text.index("2</c>"))
    page = page_of(ana.get(evidence_url(citation, case.id)))
    assert texts(page, "//div[@data-cited]/span") == ["2", "3"]
    assert texts(page, "//mark") == ["1</b>", "<c>"]
    assert ana.get(evidence_url(citation.quoting("approved"), case.id)).status_code == 404


def test_a_case_s_file_opens_only_through_that_case_and_for_its_tenant(lastro, signed_in):
    case, other, ana = claim(lastro, 50, "Taxi", txt=b"Taxi."), claim(lastro, 60), signed_in("auditor")
    assert ana.get(link_to(case)).status_code == 200
    assert ana.get(link_to(case).replace(case.id, other.id)).status_code == 404
    assert signed_in("admin", name="bia", tenant="other").get(link_to(case)).status_code == 404


def test_a_kept_document_is_opened_as_each_reader_may_see_it(lastro, signed_in, tmp_path):
    (path := tmp_path / "memo.pdf").write_bytes(pdf(lines("1.1 O salário é 98765 por mês.")))
    lastro.documents.add(path, owner="rh", readers=["rh", "board"], sensitive=[r"/\d{5}/"], cleared=["board"])
    source = lastro.documents.in_force(roles="board")[0].source()
    link = evidence_url(source.cite(source.passages()[0]))
    whole = page_of(signed_in("board", name="bia").get(link))
    [image] = whole.xpath("//image/@href")
    assert "98765" in words(whole)

    uncleared, stranger = signed_in("rh", name="caio"), signed_in("auditor")
    redacted = words(page_of(uncleared.get(link)))
    assert "O salário é" in redacted
    assert "98765" not in redacted
    assert [uncleared.get(image).status_code, stranger.get(image).status_code, stranger.get(link).status_code] == [
        404
    ] * 3


def test_a_restricted_fact_looks_like_a_missing_one(lastro, signed_in):
    disagree(lastro, readers=["rh"])
    link = evidence_url(lastro.reviews.list()[0].question.evidence[1])
    assert "morning" in words(page_of(signed_in("rh", name="bia").get(link)))
    assert signed_in("auditor").get(link).status_code == 404
