import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro.core.errors import InputError
from lastro.formats import load_json
from lastro.readers import Column, Source, files_under
from tests.readers.making import archive, docx, lines, pdf, xlsx

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100)


def code_of(action):
    with pytest.raises(InputError) as raised:
        action()
    return raised.value.code


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("ISO-8859-1", "cp1252"), ("ISO-8859-1", "utf-8"), ("UTF-8", "cp1252"), ("UTF-16", "utf-8"), ("x", "utf-16")],
)
def test_the_bytes_are_believed_over_the_declaration(declared, actual):
    text = f'<?xml version="1.0" encoding="{declared}"?><a>Sessão – nº 1</a>'
    source = Source("conta", text.encode(actual))
    assert (source.text, source.is_xml, source.is_table) == (text, True, False)


@pytest.mark.parametrize(
    ("name", "data", "is_table"),
    [
        ("a.pdf", xlsx([["a"]]), True),
        ("a.txt", b"codigo;valor\n1;2,50\n", True),
        ("a.txt", b"Relatorio\ncodigo\tvalor\n1\t2,50\n2\t3\n", True),
        ("a.csv", b"codigo\n1\n", True),
        ("a.csv", b"<conta><item/></conta>", False),
        (
            "a.txt",
            b"As partes, de comum acordo, ajustam:\na) o preco, o prazo, a forma;\nb) o foro, a multa, o fim;",
            False,
        ),
        ("a.txt", b"CONTRATO\n1.1\tObjeto do contrato\n1.2\tPrazo de um ano\n1.3\tForo da capital\n", False),
        ("a.txt", b"a)\tObjeto do contrato\nb)\tPrazo de um ano\nc)\tForo da capital\n", False),
        ("a.md", b"a|b\n-|-\n1|2\n", False),
    ],
    ids=range(9),
)
def test_a_table_is_known_by_its_content_first(name, data, is_table):
    assert Source(name, data).is_table is is_table


def test_lines_are_found_whatever_ends_them():
    source = Source("a.xml", b"<a>\r\n<b/>\r<c/>\n</a>")
    cited = [source.cite_text(*span) for span in ((5, 7), (5, 12), (15, 19))]
    assert [each.locator for each in cited] == ["line 2", "lines 2-3", "line 4"]
    assert [source.text_at(each) for each in cited] == ["<b/>\r", "<b/>\r<c/>\n", "</a>"]
    assert [source.text_at(replace(cited[0], locator=each)) for each in ("line 0", "lines 3-2", "lines 4-5")] == [
        None
    ] * 3


def test_a_place_in_a_very_long_line_has_its_columns():
    source = Source("a.xml", b"<a>\n" + b"<b/>" * 1000 + b"<c/></a>")
    citation = source.cite_text(4004, 4008)
    assert (citation.locator, source.text_at(citation)) == ("line 2, columns 4001-4004", "<c/>")


def test_an_address_whose_parts_disagree_has_no_text():
    table = Source("a.csv", b"a;b\n1;2\n")
    row = table.table([Column("a")]).rows[0].cite()
    contract = Source("a.txt", "7.3 O preço é fixo.".encode())
    clause = contract.cite(contract.passages()[0])
    assert (table.text_at(row), contract.text_at(clause)) == ("1;2", "7.3 O preço é fixo.")
    for wrong in ({"row": 1}, {"page": 1}, {"clause": "7.4"}, {"locator": "row 3", "row": 3}, {"locator": "x!row 2"}):
        assert table.text_at(replace(row, **wrong)) is None
        assert contract.text_at(replace(clause, **wrong)) is None


def test_a_parser_runs_once():
    source, calls = Source("a", b"x"), []
    source.parsed(calls.append)
    source.parsed(calls.append)
    assert calls == [source]


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.txt", b" \r\n", "file_empty"),
        ("a.pdf", b"", "file_empty"),
        ("a.pdf", pdf(""), "file_empty"),
        ("a.docx", docx("<w:p/>"), "file_empty"),
        ("a.html", b"<html></html>", "file_empty"),
        ("a.pdf", b"%PDF-1.7 and nothing else", "file_damaged"),
        ("a.pdf", b"<!DOCTYPE html><p>Sign in", "file_damaged"),
        ("a.html", b"<p>x" + b"<div>" * 3000 + b"y", "file_too_deep"),
        ("a.docx", archive({"word/document.xml": "<a>" * 300 + "</a>" * 300}), "file_too_deep"),
        ("a.docx", archive({"word/document.xml": "<a>"}), "file_damaged"),
        ("a.json", b'{"openapi": "3.0.0", "paths": [1]}', "file_damaged"),
        ("a.xls", COMPOUND + "Workbook\0".encode("utf-16-le"), "file_damaged"),
        ("a.docx", COMPOUND + "EncryptedPackage\0".encode("utf-16-le"), "file_encrypted"),
        (
            "a.pdf",
            pdf("", trailer=f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"),
            "file_encrypted",
        ),
        ("a.doc", COMPOUND + "WordDocument\0".encode("utf-16-le"), "file_unsupported"),
        ("a.zip", archive({"a.txt": "x"}), "file_unsupported"),
        ("a.bin", bytes(range(256)), "file_unsupported"),
        ("a.json", b'{"a": 1}', "file_unsupported"),
        ("a.json", b'{"a": ', "file_syntax"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_document_says_what_is_wrong(name, data, code):
    assert code_of(Source(name, data).document) == code


def test_an_archive_that_expands_too_far_is_refused(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped,
        zipped.open("word/document.xml", "w") as entry,
    ):
        for _ in range(513):
            entry.write(bytes(1 << 20))
    assert code_of(Source.read(tmp_path / "a.docx").document) == "file_expands_too_far"


@given(
    st.sampled_from(
        [
            ("a.csv", b'codigo;valor;data\n"1";2,50;01/02/2026\n'),
            ("a.md", b"---\na: [1]\n---\n# T\n- 7.1 [[a|b]]\n\n|a|b|\n|-|-|\n|1|2|\n:::tip\n<b>x</b>\n:::\n"),
            ("a.html", b"<html><ol start=2><li>a<table><tr><th colspan=2>a<tr><td>1<td><a href=#>2</table>"),
            ("a.txt", "ANEXO I\nCLÁUSULA 1ª\n1.1 A b\nc.\n§ 1º X.\nQuadro 1\nArt. 2º Y".encode()),
            ("a.pdf", pdf(lines("1.1 Um texto que-", "brado."))),
        ]
    ),
    st.data(),
)
def test_a_corrupted_file_is_read_or_refused_and_never_crashes(sample, draw):
    name, data = sample
    at = draw.draw(st.integers(0, len(data)))
    source = Source(name, data[:at] + draw.draw(st.binary(max_size=4)) + data[at + draw.draw(st.integers(0, 9)) :])
    with suppress(InputError):
        source.table([Column("codigo", "code"), Column("valor", "number"), Column("data", "date")])
    with suppress(InputError):
        assert all(source.text_at(source.cite(passage)) == passage.text for passage in source.passages())


def test_folders_are_walked_in_order_without_litter(tmp_path):
    for name in ("b.csv", "A.csv", "c/d.csv", ".git/x", ".hidden", "~$b.xlsx", "Thumbs.db", "c/desktop.ini"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    found = files_under([tmp_path / ".hidden", tmp_path, str(tmp_path / "b.csv")])
    assert [path.relative_to(tmp_path).as_posix() for path in found] == [".hidden", "A.csv", "b.csv", "c/d.csv"]


def test_a_path_that_cannot_be_read_says_why(tmp_path, monkeypatch):
    def held_open(_):
        raise PermissionError

    (tmp_path / "a.csv").write_text("x")
    assert Source.read(tmp_path / "a.csv").name == "a.csv"
    assert code_of(lambda: files_under([tmp_path / "absent"])) == "file_missing"
    assert code_of(lambda: Source.read(tmp_path / "absent")) == "file_missing"
    assert code_of(lambda: Source.read(tmp_path)) == "file_is_folder"
    monkeypatch.setattr(Path, "read_bytes", held_open)
    assert code_of(lambda: Source.read(tmp_path / "a.csv")) == "file_locked"


def test_importing_loads_no_format_library():
    script = "import sys, lastro.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lxml", "python_calamine", "pypdfium2", "markdown_it", "yaml"} & set(loaded)


def test_json_may_end_in_ctrl_z():
    assert load_json("a.json", '{"a": 1}\r\n\x1a') == {"a": 1}
