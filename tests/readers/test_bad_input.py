"""Files as they come from people, and files that would exhaust the machine."""

import io
import json
import random
import struct
import subprocess
import sys
import unicodedata
import zipfile
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro import InputError
from lastro.formats import exact_json, load_json, load_xml, load_yaml
from lastro.readers import Archive, Column, Source
from lastro.readers.files import read_lines
from tests.readers.making import archive, docx, pdf, xlsx

SHEET = "xl/worksheets/sheet1.xml"
ENTITIES = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
EXCEL_2003 = '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">&b;</Workbook>'


def refusal(read, *arguments):
    with pytest.raises(InputError) as caught:
        read(*arguments)
    return caught.value


def edited(data, name, edit):
    zipped = Archive("", data)
    return archive({each: edit(zipped.read(each)) if each == name else zipped.read(each) for each in zipped.names})


@pytest.mark.parametrize(
    ("load", "text", "line", "cause"),
    [
        (load_json, '{"valor": 1,\n "valor": 2}', 2, '"valor" is given twice'),
        (load_json, '{"a": {"b": 1},\r\n"b": 2,\r\n}', 3, "a comma follows the last item"),
        (load_json, '{\n  // a remark\n"a": 1}', 2, "cannot have comments"),
        (load_json, "```json\n{}\n```", 1, "pasted block"),
        (load_json, "{\n“a”: 1}", 2, "curly quotes"),
        (load_json, '{"a":\xa01}', 1, "no-break space"),
        (load_json, '{"a": "C:\\dados"}', 1, "a path takes /"),
        (load_json, "[true, false,\n NaN]", 2, "NaN is not a number"),
        (load_json, "1e99999999999999999999", 1, "not a number"),
        (load_json, "9" * 5000, 1, "not a number"),
        (load_json, "[" * 101 + "]" * 101, 1, "nested over 100"),
        (load_json, "[" * 100_000, 1, "nested over 100"),
        (load_yaml, "readers: [rh]\ntitle: A\nreaders: ['*']", 3, "readers is given twice"),
        (load_yaml, "a:\n\tb: 1", 2, "with a tab"),
        (load_yaml, "a: 1\ntitle: NR-35: altura", 2, "needs quotes"),
        (load_yaml, "a: 1\nb: \0", 2, "control character"),
        (load_yaml, "[" * 101 + "]" * 101, 1, "nested over 100"),
        (load_yaml, f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}", 2, "nested over 100"),
        (load_yaml, "a: &a [*a]", 1, "aliases"),
        (load_xml, "<a>\n<b></a>", 2, "mismatch"),
        (load_xml, "<a>" * 300, 1, "depth"),
    ],
    ids=lambda value: value[:20].encode().hex()[:8] if isinstance(value, str) else "",
)
def test_a_mistake_is_told_by_its_line_and_cause(load, text, line, cause):
    error = refusal(load, "a.file", text)
    assert (error.code, f"a.file, line {line}:" in str(error), cause in str(error)) == ("file_syntax", True, True), (
        error
    )


def test_what_is_only_unusual_is_read():
    assert load_json("a", '{"a": 1, "a": 1, "b": 0.12345678901234567890}') == {"a": 1, "b": "0.12345678901234567890"}
    assert load_json("a", "[" * 100 + "]" * 100)
    assert exact_json.loads('{"a": 0.10}'.encode("utf-16")) == {"a": Decimal("0.10")}
    assert load_yaml("a", "a: &a {b: 1, c: 2}\nd: {<<: *a, c: 3}")["d"] == {"b": 1, "c": 3}


def test_front_matter_pasted_with_no_break_spaces_keeps_its_restriction():
    note = Source("a.md", "---\nreaders:\xa0[rh]\n---\nSalários.".encode()).document()
    assert note.metadata == {"readers": ["rh"]}


def test_a_deep_list_loses_no_item():
    text = "".join(f"{'  ' * depth}- nível {depth}\n" for depth in range(15))
    assert "nível 14" in Source("a.md", text.encode()).passages()[-1].text


def test_a_row_of_dashes_is_no_row():
    table = Source("a.csv", b"guia;codigo;valor\n-;-;-\n1;2;3\n").table(
        [Column("guia", "code"), Column("codigo", "code", required=True)]
    )
    assert [row["codigo"] for row in table] == ["2"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_lines_end_in_any_way(tmp_path, end, encoding):
    (tmp_path / "a.jsonl").write_bytes(end.join(['"não"', "", "2"]).encode(encoding))
    assert [(number, json.loads(line)) for number, line in read_lines(tmp_path / "a.jsonl")] == [(1, "não"), (3, 2)]


@pytest.mark.parametrize(("encoding", "form"), [("cp850", "NFC"), ("utf-8", "NFD")], ids=["Windows", "macOS"])
def test_names_in_a_zip_keep_their_accents(encoding, form):
    name = unicodedata.normalize(form, "preços/PRONTUÁRIO João.csv").encode(encoding)
    data = archive({"x" * len(name): "a"}).replace(b"x" * len(name), name)
    assert Archive("a.zip", data).names == ["preços/PRONTUÁRIO João.csv"]


def test_a_zip_is_refused_for_what_it_cannot_settle():
    assert refusal(Archive, "a.zip", archive({"a/b": "1", "a\\b": "2"})).code == "zip_named_twice"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as zipped:
        zipped.writestr("a", "1")
    assert refusal(Archive("a.zip", file.getvalue()).read, "a").code == "zip_packing"


def far_sheets():
    return xlsx([["a"]], [["a"]], edit=lambda workbook: [sheet.cell(1_000_000, 19, 1) for sheet in workbook])


def overlapping_merges():
    merges = b"</sheetData><mergeCells>" + b'<mergeCell ref="A1:A10000"/>' * 3000 + b"</mergeCells>"
    tall = xlsx([["a"]], edit=lambda workbook: workbook.active.cell(10_000, 2, 1))
    return edited(tall, SHEET, lambda xml: xml.replace(b"</sheetData>", merges))


def repeated_cells():
    cell = '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="90"/>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return archive({"mimetype": kind, "content.xml": f'<table:table table:name="a">{row}</table:table>'})


def xlsb(*cells):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    rows = (record(0, struct.pack("<I13x", r)) + record(5, struct.pack("<I4xd", c, 7)) for r, c in cells)
    link = '<Relationships><Relationship Id="r" Target="worksheets/sheet1.bin"/></Relationships>'
    return archive(
        {
            "xl/workbook.bin": record(156, bytes(8) + text("r") + text("A")) + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": link,
            "xl/worksheets/sheet1.bin": record(148, bytes(16)) + record(145) + b"".join(rows) + record(146),
        }
    )


def test_an_xlsb_within_the_limits_is_read():
    assert Source("a.xlsb", xlsb((0, 0), (1, 2))).sheets()[0].rows == [[7, "", ""], ["", "", 7]]


def aliases():
    return "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))


BEYOND = {
    "entities.docx": (lambda: archive({"word/document.xml": f"{ENTITIES}<d>&b;</d>"}), "xml_has_doctype"),
    "entities.xls": (lambda: ENTITIES + EXCEL_2003, "xml_has_doctype"),
    "elements.docx": (lambda: docx("<p/>" * 5_000_001), "file_too_complex"),
    "sheets.xlsx": (far_sheets, "table_too_large"),
    "merges.xlsx": (overlapping_merges, "file_damaged"),
    "repeats.ods": (repeated_cells, "table_too_large"),
    "corner.xlsb": (lambda: xlsb((0, 0), (1_000_000, 90)), "table_too_large"),
    "wide.csv": (lambda: "a;" * 20_000 + "\n1;2", "table_too_large"),
    "spans.html": (lambda: "<table><tr>" + "<td colspan=200 rowspan=200>a" * 300 + "<tr>" * 200, "table_too_large"),
    "aliases.yaml": (aliases, "file_syntax"),
    "deep.yaml": (lambda: "[" * 100_000, "file_syntax"),
    "deep.md": (lambda: "Texto\n\n" + ">" * 100 + " a", "file_too_deep"),
    "comments.md": (lambda: "a " + "<!--" * 50_000, "file_damaged"),
    "drawing.pdf": (lambda: pdf("0 0 m 9 9 l S\n" * 2_500_000), "file_too_complex"),
    "pages.pdf": (lambda: pdf(*[""] * 5001), "pdf_too_long"),
}
READ_UNDER_A_CAP = """
import resource, sys
from lastro import InputError
from lastro.readers import Source
resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
for path in sys.argv[1:]:
    try:
        print(Source.read(path).document().title)
    except InputError as error:
        print(error.code)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_what_is_beyond_the_limits_is_refused_under_a_memory_cap(tmp_path):
    for name, (make, _) in BEYOND.items():
        (tmp_path / name).write_bytes(made.encode() if isinstance(made := make(), str) else made)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *BEYOND]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    codes = dict(zip(BEYOND, done.stdout.splitlines(), strict=False))
    assert codes == {name: code for name, (_, code) in BEYOND.items()}, done.stderr


def test_a_number_cell_of_any_length_is_refused():
    source = Source("a.csv", f"codigo;valor\n1;1{' ' * 130_000}2\n".encode())
    assert refusal(source.table, [Column("codigo", "code"), Column("valor", "number")]).code == "table_bad_cell"


PIECES = [
    *'[]{}:,"\\\n\t -?!|<>&',
    "a",
    "1",
    "1e999",
    "NaN",
    "&a ",
    "*a",
    "<<: ",
    "!!set ",
    "!!binary ",
    "\\ud800",
    "é",
]


@given(st.sampled_from([load_json, load_yaml, load_xml]), st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_a_value_or_an_error_that_names_the_file(load, text):
    try:
        load("a.file", text)
    except InputError as error:
        assert error.message.say("pt").startswith("a.file")  # noqa: PT017 - most texts are refused, and some are not


def test_a_corrupted_workbook_is_read_or_refused():
    chance, clean, read = random.Random(1), xlsx([["codigo", "valor"], ["01", 2.5]]), 0

    def corrupt(xml):
        at = chance.randrange(len(xml))
        return xml[:at] + chance.choice([b"9" * 12, b"<", b"\xff", b""]) + xml[at + chance.randrange(3) :]

    for name in [SHEET, "xl/workbook.xml", "xl/styles.xml", "xl/_rels/workbook.xml.rels"] * 30:
        with suppress(InputError):
            read += bool(Source("a.xlsx", edited(clean, name, corrupt)).sheets())
    assert 0 < read < 120
