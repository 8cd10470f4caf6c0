import csv
import io
from datetime import date, datetime
from decimal import Decimal

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from lastro.core.errors import InputError
from lastro.readers import Column, Source
from tests.readers.making import archive, xlsx

PRICES = (
    Column("codigo", "code", required=True, synonyms=("cod tuss", "cod")),
    Column("descricao"),
    Column("valor", "number", required=True, synonyms=("preco",)),
    Column("vigencia_inicio", "date"),
)
HEADER = ["codigo", "descricao", "valor", "vigencia_inicio"]
EXPECTED = [
    ("0001", "Luva cirúrgica", Decimal("1234.56"), date(2026, 2, 1)),
    ("70000002", "Diária, apartamento", Decimal("8.5"), date(2026, 9, 17)),
]
TOP = "codigo;descricao;valor;vigencia_inicio\n"
FIRST, SECOND = "0001;Luva cirúrgica;1.234,56;01/02/2026\n", "70000002;Diária, apartamento;8,50;17/09/2026\n"
CSV = TOP + FIRST + SECOND
CELLS = [
    ["0001", "Luva cirúrgica", 1234.56, date(2026, 2, 1)],
    [70000002, "Diária, apartamento", 8.5, date(2026, 9, 17)],
]
TEXTS = [line.split(";") for line in CSV.splitlines()]


def read(content, columns=PRICES, name="precos.csv"):
    return Source(name, content.encode() if isinstance(content, str) else content).table(columns)


def values(table):
    return [tuple(row[name] for name in HEADER) for row in table]


def refusal(content, columns=PRICES, name="precos.csv"):
    with pytest.raises(InputError) as raised:
        read(content, columns, name)
    return raised.value


def column(kind, *cells):
    content = "id;x\n" + "".join(f"{number};{cell}\n" for number, cell in enumerate(cells))
    return [row["x"] for row in read(content, [Column("x", kind)])]


def markup(rows, row, cell):
    return "".join(row.format("".join(cell.format(text) for text in cells)) for cells in rows)


def zero_padded(workbook):
    workbook["Plan1"]["A2"] = 1
    workbook["Plan1"]["A2"].number_format = "0000"


def hide_second(workbook):
    workbook["Plan2"].sheet_state = "hidden"


ODS = "urn:oasis:names:tc:opendocument:xmlns"
SAVED = {
    "utf-8": CSV,
    "bom": CSV.encode("utf-8-sig"),
    "windows-1252": CSV.encode("cp1252"),
    "ms-dos": CSV.encode("cp850"),
    "macintosh": CSV.replace("\n", "\r").encode("mac-roman"),
    "two encodings": (TOP + FIRST).encode() + SECOND.encode("cp1252"),
    "utf-16 with tabs": CSV.replace(";", "\t").encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-be"),
    "crlf": CSV.replace("\n", "\r\n"),
    "pipes": CSV.replace(";", "|"),
    "sep line": "sep=;\r\n" + CSV,
    "commas": ",".join(HEADER)
    + '\n0001,Luva cirúrgica,"1,234.56",2026-02-01\n70000002,"Diária, apartamento",8.5,2026-09-17 10:30:00',
    "all quoted": markup(TEXTS, "{}\n", '"{}";'),
    "padded": CSV.replace(";", " ; "),
    "trailing delimiter": TOP + (FIRST + SECOND).replace("\n", ";\n"),
    "titles": "Hospital Exemplo, unidade Centro\nCódigo:;123\n" + "Nota\n" * 95 + ";;;\n\n" + CSV,
    "blank rows and columns": ";;" + CSV.replace("\n", "\n;;;;;\n\n;;"),
    "repeated header": "Preços;2026\n" + TOP + FIRST + "Página 1 de 2\nPreços;2026\n" + TOP.upper() + SECOND,
    "section titles": TOP + "MATERIAIS\n" + FIRST + "Subtotal;;1.234,56;\nDiárias e taxas;;;\n" + SECOND,
    "footers": CSV + ";TOTAL GERAL;1.243,06;\n-----;-----\nEmitido em:;17/09/2026\nFonte: sistema de faturamento\n",
    "headers as typed": " CÓD. TUSS ;Descrição;Valor (R$);Início da Vigência\n" + FIRST + SECOND,
    "kept as text": CSV.replace("0001;", '="0001";').replace("70000002", "'70000002"),
    "currency": CSV.replace(";1.234", ";R$\xa01.234").replace(";8,50", "; R$ 8,50 "),
    "xlsx": xlsx([HEADER, *CELLS]),
    "xlsx of text": xlsx(TEXTS),
    "xlsx away from the corner": xlsx([["Preços"], [], *([None, None, *row] for row in (HEADER, *CELLS))]),
    "xlsx with a cover": xlsx([["Leia-me"]], [HEADER, *CELLS]),
    "xlsx over two sheets": xlsx([HEADER, CELLS[0]], [HEADER[::-1], CELLS[1][::-1]]),
    "xlsx with an old hidden sheet": xlsx([HEADER, *CELLS], [HEADER, [9, "", 9]], edit=hide_second),
    "xlsx with formatted zeros": xlsx([HEADER, *CELLS], edit=zero_padded),
    "xlsx with a serial and a time": xlsx([HEADER, [*CELLS[0][:3], 46054], [*CELLS[1][:3], datetime(2026, 9, 17, 23)]]),  # noqa: DTZ001
    "ods": archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<office:document-content xmlns:office="{ODS}:office:1.0" xmlns:table="{ODS}:table:1.0" '
            f'xmlns:text="{ODS}:text:1.0"><office:body><office:spreadsheet><table:table table:name="A">'
            + markup(
                TEXTS,
                "<table:table-row>{}</table:table-row>",
                '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>',
            )
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        }
    ),
    "html": f"<html><table>{markup(TEXTS, '<tr>{}</tr>', '<td>{}</td>')}</table></html>",
    "excel 2003": '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet>'
    f"<Table>{markup(TEXTS, '<Row>{}</Row>', '<Cell><Data>{}</Data></Cell>')}</Table></Worksheet></Workbook>",
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_table_reads_the_same_however_it_was_saved(way):
    data = SAVED[way].encode() if isinstance(SAVED[way], str) else SAVED[way]
    table = read(data, name="precos.xls")
    assert values(table) == EXPECTED
    reopened = Source("precos.xls", data)
    assert all(reopened.text_at(row.cite()) == row.cite().quote for row in table)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1.234.567", "1234567"),
        ("1,234,567.8", "1234567.8"),
        ("1 234,56", "1234.56"),
        ("0,125", "0.125"),
        ("1234,567", "1234.567"),
        (",5", "0.5"),
        ("-R$ 1,50", "-1.5"),
        ("R$ -1,50", "-1.5"),
        ("(R$ 1.000,50)", "-1000.5"),
        ("1,50-", "-1.5"),
        ("\u22121,50", "-1.5"),
        ("R$ -", "0"),
        ("4.50E+00", "4.5"),
        ("0.30000000000000004", "0.3"),
    ],
)
def test_numbers_in_their_spellings(written, value):
    assert column("number", written) == [Decimal(value)]


@pytest.mark.parametrize(
    "written", ["1.23.4", "1,2,3", "12 34", "10%", "US$ 5", "--5", "(5", "inf", "1,2E+07", "5 un", "1R$2", "#N/D"]
)
def test_what_is_not_a_number_is_refused(written):
    with pytest.raises(InputError, match="row 2, column x"):
        column("number", written)


def test_the_column_settles_whether_three_digits_are_thousands():
    assert column("number", "1.234", "2,50")[0] == 1234
    assert column("number", "1.234", "2.50")[0] == Decimal("1.234")


def test_an_amount_elsewhere_settles_it_and_a_clause_number_does_not():
    assert read("codigo;valor;total\n1;1.234;2,50\n").rows[0]["valor"] == 1234
    error = refusal("codigo;valor;clausula\n1;1.234;7.10\n")
    assert "precos.csv, row 2, column valor" in str(error)
    assert "could be 1234 or 1,234" in str(error)
    assert "linha 2, coluna valor" in error.message.say("pt")


def test_a_column_with_both_conventions_settles_nothing():
    with pytest.raises(InputError, match="row 4"):
        column("number", "2,50", "2.50", "1.234")


@given(st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1), st.sampled_from(";,\t|"), st.booleans())
def test_any_amounts_come_back_exactly(amounts, delimiter, brazilian):
    marks = str.maketrans(",.", ".," if brazilian else ",.")
    rows = [(index, f"{amount:,}".translate(marks)) for index, amount in enumerate(amounts)]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([("codigo", "valor"), *rows])
    assert [row["valor"] for row in read(file.getvalue())] == amounts


@pytest.mark.parametrize(
    "written",
    [
        *("03/02/2026", "3/2/26", "03-02-2026", "03.02.2026", "2026/02/03", "20260203", "03022026", "46056"),
        *("03/02/2026 23:59", "03/02/2026 às 8h30", "2026-02-03T23:00:00-03:00", "2026-02-03T00:00:00.000Z"),
        *("3 de fevereiro de 2026", "03/fev/26", "Feb 3, 2026", "terça-feira, 3 de fevereiro de 2026"),
    ],
)
def test_dates_in_their_spellings(written):
    assert column("date", written) == [date(2026, 2, 3)]


@pytest.mark.parametrize(
    "written", ["31/02/2026", "02/2026", "2026", "17", "01/02/202", "2026-02-03T01:30:00Z", "ontem"]
)
def test_what_is_not_surely_one_day_is_refused(written):
    with pytest.raises(InputError, match="row 2, column x"):
        column("date", written)


def test_a_file_that_proves_month_first_is_read_so_and_says_so():
    table = read("codigo;valor;vigencia_inicio\n1;1;02/03/2026\n2;1;09/17/2026\n3;1;09/18/2026\n")
    assert table.rows[0]["vigencia_inicio"] == date(2026, 2, 3)
    assert "month/day" in str(table.notes[0])


def test_one_stray_date_does_not_turn_the_others_round():
    with pytest.raises(InputError, match=r'row 3.*"09/13/2026" has the month first, but too few.*"03/09/2026"'):
        column("date", "03/09/2026", "09/13/2026")
    assert column("date", "01/01/2026", "12/31/2026") == [date(2026, 1, 1), date(2026, 12, 31)]


@pytest.mark.parametrize("written", ["'{}", "\u200e{}"])
def test_a_stray_date_is_seen_inside_what_keeps_it_as_text(written):
    with pytest.raises(InputError, match="has the month first, but too few"):
        column("date", written.format("03/09/2026"), written.format("09/13/2026"))


def test_date_orders_are_never_mixed():
    with pytest.raises(InputError, match=r"row 3.*month first"):
        column("date", "17/09/2026", "09/18/2026")


def test_dates_that_a_foreign_spreadsheet_swapped_are_refused():
    assert "swapped" in str(refusal(xlsx([HEADER, [1, "", 1, date(2026, 3, 9)], [2, "", 1, "17/09/2026"]])))
    assert len(read(xlsx([HEADER, [1, "", 1, date(2026, 9, 3)], [2, "", 1, "17/09/2026"]])).rows) == 2


def test_codes_keep_their_zeros_and_lose_a_spurious_decimal():
    assert column("code", "007", "19.0", "1.01.01.01-2", "7.10", "12E45", "-") == [
        *("007", "19", "1.01.01.01-2", "7.10", "12E45", None)
    ]


def test_numeric_cells_show_no_noise():
    row = read(xlsx([HEADER, [19.0, 7.3, 0.1 + 0.2]])).rows[0]
    assert (row["codigo"], row["descricao"], str(row["valor"]), row["vigencia_inicio"]) == ("19", "7.3", "0.3", None)


def never_calculated():
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, [1, "a", "=2*3"])
    return file.getvalue()


def far_corner(workbook):
    workbook["Plan1"]["XFD1048576"] = 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("codigo;valor\n7,0E+07;1\n", "row 2, column codigo: A spreadsheet turned this code"),
        ("Código;Preço\n1;1\n2;\n", "row 3, column Preço: The cell is blank"),
        ("codigo;valor\n1;1\n70000002\n", "row 3, column valor"),
        ("codigo;descricao;valor\n1;a;1\n2,Luva grande,3.50\n", 'row 3: its cells are separated by ","'),
        ("codigo;descricao;valor\n;Luva;3,50\n", "row 2, column codigo"),
        ("codigo,valor\n1,2,50\n", "row 2, column C: the row has 3 cells"),
        ("codigo,valor,obs\n1,2,\n2,2,50,\n", "row 3, column D"),
        ('codigo;descricao;valor\n1;"Luva;2\n2;Gaze;3\n', "row 2: a cell opens with a quotation mark"),
        ('codigo;descricao;valor\n1;"Luva;2\n2;Tubo 5";3\n', "row 2: a cell opens with a quotation mark"),
        ('codigo;valor\n1;"2', "row 2: a cell opens with a quotation mark"),
        pytest.param("codigo;valor\n1;" + "x" * 140_000, "row 2: a cell has more than 131,072", id="long cell"),
        pytest.param('codigo;valor\n1;"2\n' + "1;2\n" * 40_000, "row 2: a cell opens with", id="long quotation"),
        ('"codigo;valor"\n"1;2,50"\n', "row 1: everything is in one column"),
        (xlsx([["codigo,valor"], ["1,2"]]), "row 1: everything is in one column"),
        (CSV + "70000003 Luva de procedimento 90\n", 'row 4: "70000003 Luva de procedimento 90" looks like a row'),
        (CSV + "c 05/11/2025 10,00\n", "all in one cell"),
        (CSV + "c\tLuva\t10,00\t01/02/2026\n", 'row 4: its cells are separated by "tab"'),
        (xlsx([HEADER, CELLS[0], ["3 Gaze 1,00 01/02/2026"]]), "all in one cell"),
        ("codigo;valor;Valor\n1;2;3\n", "row 1: more than one column could be valor: valor (B), Valor (C)"),
        ("Tabela\ncodigo;custo\n1;2\n", "no header with the columns valor. The closest is row 2: codigo, custo"),
        (xlsx([HEADER, [1, "", 1, "#REF!"]]), "row 2, column vigencia_inicio: The cell shows the spreadsheet error"),
        (xlsx([["capa"]], [HEADER, [1, "", "=2*3"]]), "sheet Plan2, row 2, column valor: The cell has a formula"),
        (never_calculated(), "row 2, column valor: The cell has a formula"),
        (xlsx([HEADER, [10**17, "", 1]]), "its digits are lost"),
        (xlsx([HEADER], edit=far_corner), "spans more than"),
        (xlsx([HEADER])[:900], "damaged"),
        (xlsx([]), "nothing to read"),
        (b"%PDF-1.4", "not a table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_what_is_ambiguous_or_broken_is_refused_with_its_place(content, words):
    assert words in str(refusal(content))


@pytest.mark.parametrize(
    "title",
    [
        *("Vigência de 01/01/2026 a 31/12/2026", "Período 01/09/2026 - 30/09/2026", "Tabela 2026 versão 2"),
        *("1. Materiais", "01 - Diárias 2026", "Leito 12 Quarto 3", "Guia 0001 17/09/2026", "17/09/2026 10:30"),
        *("Emitido em 17/09/2026 10:30 por 302", "Total 2 itens 1.243,06", "Hospital X CNPJ 12.345.678/0001-90 1/2/26"),
    ],
)
def test_a_title_with_figures_is_still_a_title(title):
    content = f"{title} x\n{TOP}{FIRST}{title}\n{SECOND}"
    assert values(Source("a.csv", content.encode()).table(PRICES, whole=True)) == EXPECTED


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (SAVED["xlsx with an old hidden sheet"], "table_sheet_hidden"),
        (xlsx([HEADER, CELLS[0]], [CELLS[1]]), "table_sheet_left_out"),
        (xlsx([HEADER, CELLS[0]], [["item", "nome", "custo"], CELLS[1]]), "table_sheet_left_out"),
        (xlsx([CELLS[0], HEADER, CELLS[1]]), "table_row_left_out"),
        (xlsx([HEADER, CELLS[0], [None, None, "noventa reais"]]), "table_row_left_out"),
    ],
    ids=["hidden", "no header", "other header", "above the header", "lone value"],
)
def test_a_whole_table_leaves_out_nothing_that_may_be_data(data, code):
    source = Source("a.xlsx", data)
    assert source.table(PRICES).rows
    with pytest.raises(InputError) as raised:
        source.table(PRICES, whole=True)
    assert raised.value.code == code


@pytest.mark.parametrize("way", sorted(SAVED.keys() - {"xlsx with an old hidden sheet"}))
def test_a_whole_table_may_have_titles_totals_and_a_cover(way):
    data = SAVED[way].encode() if isinstance(SAVED[way], str) else SAVED[way]
    assert values(Source("precos.xls", data).table(PRICES, whole=True)) == EXPECTED


def test_the_exact_name_beats_a_synonym():
    table = read("cod;codigo;preco;valor\n1;2;3;4\n")
    assert (table.rows[0]["codigo"], table.rows[0]["valor"]) == ("2", 4)
    assert (table.columns, table.other_headers) == ({"codigo", "valor"}, ("cod", "preco"))


def test_an_item_whose_name_starts_with_total_is_kept():
    table = read(
        "descricao;codigo;valor\nTotal de proteínas;40302377;9,00\nTotal;40302378;1,00\nTotal da guia;;10,00\n"
    )
    assert [row["codigo"] for row in table] == ["40302377", "40302378"]
    assert str(table.notes[0]) == "precos.csv: row 4 was left out as a title, a total or a footer."


def test_what_was_not_asked_for_can_still_be_looked_at():
    table = read("Preços de 2026\ncodigo;valor;dtVigência;extra\n1;2,00;01/02/2026 a 2026-03-04;1.500\nTOTAL;2,00\n")

    [(header, period), (_, extra)] = table.rows[0].others()
    assert (header.words, period.dates, period.number) == ("dt vigencia", [date(2026, 2, 1), date(2026, 3, 4)], None)
    assert extra.number == 1500
    title, total = table.asides
    assert (title.position, title.cells[0].text) == (0, "Preços de 2026")
    assert (total.position, total.citation.row, total.under["valor"].number) == (1, 4, 2)


def test_an_error_in_a_column_that_nobody_asked_for_is_no_obstacle():
    assert len(read(xlsx([[*HEADER, "obs"], [*CELLS[0], "#N/A"]])).rows) == 1


def test_a_merged_cell_holds_for_each_of_its_rows():
    data = xlsx([HEADER, [1, "Luva", 2], [2, None, 3]], edit=lambda workbook: workbook["Plan1"].merge_cells("B2:B3"))
    assert [row["descricao"] for row in read(data)] == ["Luva", "Luva"]


def test_rows_are_cited_as_a_spreadsheet_numbers_them():
    rows = read('sep=;\nTítulo\n\ncodigo;descricao;valor\n1;"duas\nlinhas";2\n2; b ;3\n').rows
    assert [(row.number, row.cite().locator, row.cite().quote) for row in rows] == [
        (4, "row 4", '1;"duas\nlinhas";2'),
        (5, "row 5", "2; b ;3"),
    ]
    cited = read(SAVED["xlsx with a cover"]).rows[0].cite()
    assert (cited.locator, cited.row, cited.quote) == ("Plan2!row 2", 2, "0001 | Luva cirúrgica | 1234.56 | 2026-02-01")


def test_a_caller_reports_its_own_checks_in_the_same_words():
    assert "precos.csv, row 2, column Preço: Too low." in str(
        read("cod;Preço\n1;2").rows[0].problem("valor", "Too low.")
    )


def test_as_a_document_each_row_knows_its_headers():
    source = Source("precos.csv", f"Tabela 2026\n{CSV}".encode())
    row = source.passages()[1]
    assert (row.row, row.headings, row.text) == (3, ("Tabela 2026",), FIRST.strip())
    assert row.plain.startswith("codigo: 0001; descricao: Luva cirúrgica")
    assert source.text_at(source.cite(row)) == row.text


def test_the_published_drug_price_list(shared_data):
    columns = [Column("codigo ggrem", "code", required=True), Column("PF 18%", "number"), Column("EAN 2", "code")]
    table = Source.read(shared_data / "cmed" / "cmed-amostra.csv").table(columns)
    assert len(table.columns) == 3
    assert table.rows
    assert all(len(row["codigo ggrem"]) == 15 and row["PF 18%"] > 0 for row in table)
