"""Charts in words. Every unit costs R$ 100,00, so a line's amounts read as counts."""

import shutil

import pytest

from tests.audit import builders
from tests.readers import making

ITEMS = {
    "dipirona": ("90000001", "Dipirona 1 g, ampola"),
    "dipirona_vo": ("90000002", "Dipirona 500 mg, comprimido"),
    "dipirona_500": ("90000003", "Dipirona 500 mg, ampola"),
    "propofol": ("90000004", "Propofol 10 mg/ml, ampola de 20 ml"),
    "ondansetrona": ("90000005", "Ondansetrona 4 mg, ampola"),
    "trocarte": ("70000006", "Trocarte descartável 10 mm"),
}
PRICES = builders.prices(*(builders.price(code=code) for code, _ in ITEMS.values()))
DAY = "Anotações de enfermagem - 17/09/2026\n"


def billed(name="dipirona", quantity=1, day=17):
    code, description = ITEMS[name]
    table, kind = ("20", "02") if code.startswith("9") else ("19", "03")
    return builders.expense(quantity, code=code, description=description, day=f"2026-09-{day}", table=table, kind=kind)


def counts(result):
    return [tuple(amount / 100 for amount in builders.amounts(item)) for item in result["items"]]


@pytest.fixture
def read(run):
    def audited(chart, *lines, terms=None, **options):
        contract = {"prices.csv": PRICES, **({"termos.yaml": terms} if terms else {})}
        files = chart if isinstance(chart, dict) else {"notes.txt": chart}
        return run(builders.bill(*(lines or [billed()])), contract, files, **options)

    return audited


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("14:00 Administrada dipirona 1 g EV conforme prescrição médica. Téc. Ana Souza COREN-SP 123456", 1),
        ("Paciente refere dor, feita dipirona 2 g EV às 8h.", 2),
        ("Administrada dipirona 1000 mg às 8h, 14h e 20h.", 3),
        ("1. Dipirona 1 g EV 6/6h   08:00 ✓ AS  14:00 ✓ AS  20:00", 2),
        ("Dipirona 1 g EV se necessário\nHorários: 08:00 [x] 14:00 [ ] 20:00 [x]", 2),
        ("Dipirona 1 g: 08:00 administrado; 14:00 não administrado, paciente recusou", 1),
        ("10:00 90000001 qtd 3 administrado", 3),
        ("08:00 Dipirona 1 g, 2 ampolas, administradas", 2),
        ("07:00 Realizado banho de aspersão.\n08:00 Administrada dipirona 1 g.", 1),
        ("08:00 Dipirona 1 g, ampola: administrado 2 g EV (Ana Lima, COREN 12345)", 2),
        ("08:00 Administrado omeprazol 40 mg EV.\nÀs 9h o paciente recusou dipirona.", 0),
        ("Dipirona 1 g EV: administrada às 06h e às 12h; às 18h não administrada, paciente em exame.", 2),
        ("Hoje não foi\nadministrada dipirona 1 g.", 0),
        ("08:00 Dipirona 1 g suspensa, não administrada.", 0),
        ("08:00 Dipirona 1 g suspensa. Não administrada.", 0),
        ("08:00 Feita dipirona 1 g EV.\n14:00 Feita dipirona 1 g EV.\n20:00 Recusou dipirona. Médico ciente.", 2),
        ("08:00 Feita dipirona 1 g EV.\n14:00 Não administrada dipirona 1 g EV por falta de acesso venoso.", 1),
        ("08:00 Feita dipirona 1 g EV.\n12:00 PA 120x80 mmHg, FC 80 bpm, glicemia 98 mg/dl.", 1),
        ("08:00 Feita dipirona 1 g EV.\n12:00 Realizado curativo em FO. Recebeu visita da família.", 1),
        ("Dipirona 1 g suspensa por ordem médica.", 0),
        ("| Medicamento | Dose | 08h | 14h | 20h |\n|--|--|--|--|--|\n| Dipirona | 1 g | ✓ | recusou | ✓ |", 2),
    ],
)
def test_what_is_understood_counts_like_a_row(read, text, due):
    assert counts(read(DAY + text, billed(quantity=4))) == [(due, 4 - due, 0)]


@pytest.mark.parametrize(
    "text",
    [
        "Dipirona 1 g EV se necessário.",
        "Será administrada dipirona 1 g às 14h.",
        "Provavelmente administrada dipirona 1 g às 14h.",
        "Administrada dipirona 1 g às 14h?",
        "Sem registro de dipirona 1 g administrada.",
        "Administrada dipirona 1 g ontem às 14h.",
        "Administrada dipirona 1 g às 14h na UPA.",
        "Administrada dipirona 1 g 6/6h.",
        "Administrada dipirona às 14h.",
        "Dipirona 1 g suspensa. Reiniciada à tarde.",
        "14:00 Trocada dipirona 1 g EV.",
        "14:00 Administrada dipirona 1 g EV por Conta Própria.",
        "Prescrição - 17/09/2026\nAdm. dipirona 1 g EV às 14h",
        "14:00 Administrada dipirona 1 g EV. Medicação trazida pela família.",
        "14:00 Administrada dipirona 1 g EV.\nDigo, tramadol.",
        "14:00 Recusou dipirona 1 g EV. Após orientação, aceitou.",
        "14:00 Recusou dipirona 1 g EV.\n14:40 Conversado com paciente, que concordou em receber.",
        "14:00 Recusou dipirona 1 g EV por dor mas depois aceitou.",
        "Administrada dipirona 1 g VO às 14h.",
        "Administrada Novalgina 1 g às 14h.",
        "Administrada dipirrona 1 g às 14h.",
        "Não recusou dipirona.",
        "Dipirona 1 g 12/12h qtd 2 08:00 ✓ 20:00",
        "Paciente refere dipirona 1 g administrada às 8h.",
        "Dipirona 1 g infundida das 8h às 9h.",
        "Dipirona 1 g 08:00 ✓ (NA)",
        "Dipirona 1 g 08:00 administrada\nNÃO",
        "Paciente: Rui Melo\nAdministrada dipirona 1 g às 14h.",
        "3 Dipirona 1 g 14:00 ✓",
        "Medicamentos a serem administrados\n14:00 Dipirona 1 g",
        "Atendimento na UPA em 17/09/2026\n14:00 Administrada dipirona 1 g.",
        "Dipirona 1 g 6/6h 08:00 14:00 20:00 ✓",
        "14:00 Administrada dipirona 1 g.\n15:00 Desconsiderar a anotação acima.",
        "Dipirona 1 g 14:00 ✓\nPaciente recusou a medicação das 14h.",
        "Dipirona 1 g 14:00 ✓\n14:10 Recusou dipirona.",
        "Medicações de uso domiciliar:\nDipirona 1 g administrada às 8h",
        "~~Administrada dipirona 1 g às 14h~~",
        "Administrada dipirona 500 mg EV às 14h.",
        "Guia: 0002\nAdministrada dipirona 1 g às 14h.",
        "Paciente: Ana Lima\nAdministrada dipirona 1 g às 14h.\nPaciente: Rui Melo\nSem queixas.",
    ],
)
def test_what_is_not_understood_is_neither_paid_nor_refused(read, text):
    assert counts(read(DAY + text, chart_complete="necessário" not in text)) == [(0, 0, 1)]


@pytest.mark.parametrize(
    "more",
    [
        "20:00 Repetida a dose.",
        "Administradas as medicações da prescrição",
        "Medicado conforme prescrição.",
        "20:00 Feito Xarelix 1 g EV.",
        "20:00 Cumprida prescrição médica.",
        "Também às 20:00.",
        "20:00 Profilaxia em dia.",
        '20:00 "  "  "',
        "Continua no verso.",
        "Página 1 de 3",
        "Evolução médica - 17/09/2026\n19:00 Recebeu dipirona 1 g EV com melhora da dor.",
        "Dipirona 1 g EV 6/6h",
    ],
)
def test_a_passage_that_may_hide_a_dose_stops_a_refusal_and_not_a_payment(read, more):
    chart = f"{DAY}14:00 Administrada dipirona 1 g.\n{more}"
    assert counts(read(chart, billed(quantity=2))) == [(0, 0, 2)]
    assert counts(read(chart)) == [(1, 0, 0)]


def test_a_sentence_can_speak_of_several_items(read):
    chart = f"{DAY}Administrados dipirona 1 g e propofol 400 mg às 10h. Recusou ondansetrona, utilizados 2 trocartes."
    lines = billed(), billed("propofol", 3), billed("ondansetrona"), billed("trocarte", 2)
    assert counts(read(chart, *lines)) == [(1, 0, 0), (2, 1, 0), (0, 1, 0), (2, 0, 0)]


def test_two_billed_strengths_are_told_apart_only_by_route_or_form(read):
    chart = f"{DAY}14:00 Administrada dipirona 1 g EV."
    assert counts(read(chart, billed(), billed("dipirona_vo"))) == [(1, 0, 0), (0, 0, 1)]
    assert counts(read(chart, billed(), billed("dipirona_500"))) == [(0, 0, 1), (0, 0, 1)]


@pytest.mark.parametrize(("paid", "expected"), [("true", (1, 0, 0)), ("false", (0.75, 0.25, 0))])
def test_waste_follows_the_contract(read, paid, expected):
    terms = f"termos:\n- {{tipo: sobra, clausula: '4', paga: {paid}, itens: {{codigos: ['90000004']}}}}\n"
    chart = "Ficha anestésica - 17/09/2026\n08:50 Propofol 150 mg EV"
    assert counts(read(chart, billed("propofol"), terms=terms)) == [expected]


NIGHT = "Prescrição - 17/09/2026\nDipirona 1 g EV 6/6h 12:00 ✓ 18:00 ✓ 00:00 ✓ 06:00 ✓"


def test_the_bill_may_date_a_dose_on_either_side_of_midnight(read):
    assert counts(read(NIGHT, billed(quantity=4))) == [(4, 0, 0)]
    assert counts(read(NIGHT, billed(quantity=2), billed(quantity=2, day=18))) == [(2, 0, 0), (2, 0, 0)]
    assert counts(read(NIGHT, billed(quantity=5))) == [(4, 1, 0)]
    twice = counts(read(NIGHT, billed(quantity=4), billed(quantity=2, day=18), chart_complete=True))
    assert twice == [(0, 0, 4), (0, 0, 2)]


def test_a_refusal_after_midnight_is_shown_to_the_line_of_the_sheets_day(read):
    chart = DAY + "22:00 Administrada ondansetrona 4 mg EV.\n06:00 Dipirona 1 g EV - paciente recusou."
    [item] = read(chart, billed())["items"]
    assert item["verdict"] == "inconclusivo"
    assert "midnight" in item["reason"]
    assert "recusou" in item["citations"][-1]["quote"]


def test_a_night_shifts_note_crosses_midnight(read):
    chart = "Plantão noturno 17/09/2026\n02:00 Administrada dipirona 1 g."
    assert counts(read(chart, billed(day=18))) == counts(read(chart)) == [(1, 0, 0)]


def test_a_dose_written_twice_counts_once(read):
    sheet = "Prescrição - 17/09/2026\nDipirona 1 g 14:00 ✓\n"
    table = "codigo;data;hora;quantidade;situacao\n90000001;17/09/2026;14:00;1;administrado\n"
    note = DAY + "{} Administrada dipirona 1 g."
    assert counts(read(sheet + note.format("14:00"), billed(quantity=2))) == [(1, 1, 0)]
    assert counts(read({"a.csv": table, "b.md": note.format("14:00")}, billed(quantity=2))) == [(1, 1, 0)]
    assert counts(read(sheet + note.format("14:20"), billed(quantity=2))) == [(0, 0, 2)]
    assert counts(read(sheet + note.format("14:20"))) == [(1, 0, 0)]


def test_a_complete_chart_in_prose_proves_only_a_drugs_absence_on_a_day_that_it_covers(read):
    chart = f"{DAY}Paciente dormiu bem.\n14:00 Administrada dipirona 1 g."
    lines = billed("ondansetrona"), billed("trocarte"), billed("ondansetrona", day=19), billed()
    assert counts(read(chart, *lines, chart_complete=True)) == [(0, 1, 0), (0, 0, 1), (0, 0, 1), (1, 0, 0)]


def test_another_guides_page_is_neither_counted_nor_quoted(run):
    lot = builders.lot(builders.guide(billed()), builders.guide(billed(), number="0002"))
    result = run(lot, PRICES, {"notes.txt": f"Guia: 0002\n{DAY}14:00 Administrada dipirona 1 g."}, chart_complete=True)
    assert counts(result) == [(0, 0, 1), (1, 0, 0)]
    assert "notes.txt" not in str(result["items"][0]["citations"])


def test_a_pdf_is_cited_by_page_and_dated_by_its_running_header(read):
    pages = [
        making.text_at(60, 40, f"Enfermagem {day}/09/2026") + making.lines(f"{hour} Administrada dipirona 1 g.")
        for day, hour in ((16, "09:00"), (17, "09:00"), (17, "15:00"))
    ]
    result = read({"chart.pdf": making.pdf(*pages)}, billed(day=16), billed(quantity=3))
    assert counts(result) == [(1, 0, 0), (2, 1, 0)]
    cited = [(each["page"], each["quote"]) for each in result["items"][1]["citations"] if each["source"] == "chart.pdf"]
    assert cited == [(2, "09:00 Administrada dipirona 1 g."), (3, "15:00 Administrada dipirona 1 g.")]


def test_a_word_table_is_read_by_its_headers(read):
    def paragraph(text):
        return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"

    def row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr>"

    table = row("Material", "Qtd", "Responsável") + row("Trocarte 10 mm", "2", "Ana")
    chart = making.docx(paragraph("Materiais utilizados em 17/09/2026") + f"<w:tbl>{table}</w:tbl>")
    assert counts(read({"sala.docx": chart}, billed("trocarte", 3))) == [(2, 1, 0)]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_a_scan_only_proposes_a_refusal_and_its_times_prove_nothing(read):
    page = making.lines("Ficha anestésica 17/09/2026", "Paciente recusou dipirona.", "10:00 Ondansetrona 4 mg")
    result = read({"scan.pdf": making.pdf(making.scanned(page))}, billed(), billed("ondansetrona"))
    assert counts(result) == [(0, 0, 1), (0, 0, 1)]
    assert [item["causes"] for item in result["items"]] == [["machine_read"], ["chart_not_understood"]]


def test_a_dated_heading_is_not_taken_for_the_rest_of_a_signed_note(read):
    chart = (
        "Anotações de enfermagem - 18/09/2026\n"
        "14h00 - Administrada ondansetrona 4 mg EV conforme prescrição. Téc. Cleide Souza COREN-SP 123456\n"
        "Prescrição do dia 17/09/2026\n1) Dipirona 1 g EV 1x/dia 11:00 ok"
    )
    assert counts(read(chart, billed(), billed("ondansetrona", day=18))) == [(1, 0, 0), (1, 0, 0)]


def test_an_orders_number_is_no_count_after_a_refusal(read):
    chart = "1) Ondansetrona 4 mg EV 1x/dia 08:00 recusou\n3) Dipirona 1 g EV 12/12h 08:00 feito 20:00 feito"
    assert counts(read(DAY + chart, billed(quantity=6), billed("ondansetrona"))) == [(2, 4, 0), (0, 1, 0)]


def test_a_row_of_dots_leads_to_the_orders_checks(read):
    assert counts(read(DAY + "1) Dipirona 1 g EV 1x/dia ...... 11:00 ok")) == [(1, 0, 0)]


@pytest.mark.parametrize(
    "text",
    [
        "Utilizado 1 trocarte descartável 10 mm às 7h. Novamente às 09:00.",
        "Utilizado 1 trocarte descartável 10 mm às 7h. O segundo, às 09:00.",
        "07:00 Utilizado 1 trocarte descartável 10 mm.\n09:00 Precisou de mais um.",
    ],
)
def test_a_use_told_without_the_items_name_stops_a_refusal(read, text):
    assert counts(read(DAY + text, billed("trocarte", 2))) == [(0, 0, 2)]


def test_an_order_whose_doses_are_all_checked_is_a_prescription(read):
    chart = DAY + "1. Dipirona 1 g EV 12/12h 08:00 ok 20:00 ok\n14:00 Administrada ondansetrona 4 mg EV."
    result = read(chart, billed(quantity=2), billed("ondansetrona"), prescriptions_complete=True)
    assert counts(result) == [(2, 0, 0), (0, 0, 1)]


@pytest.mark.parametrize(
    "chart",
    [
        "Evolução médica - 17/09/2026\n22:30 Suspensa dipirona.",
        "Evolução médica - 17/09/2026\nSuspensa dipirona.",
        "Evolução médica - 17/09/2026\n08:00 Prescrita dipirona 1 g EV.",
        f"{DAY}22:00 Recusou dipirona 1 g EV.",
    ],
)
def test_one_mention_says_nothing_of_the_days_other_doses(read, chart):
    assert counts(read(chart, billed(quantity=3))) == [(0, 0, 3)]


def test_a_refused_dose_is_refused_in_the_charts_own_word(read):
    [item] = read(f"{DAY}22:00 Recusou dipirona 1 g EV.")["items"]
    assert (item["refused"], item["reason"].split('"')[1]) == ("100.00", "recusou")


def described(description, quantity=1, kind="02"):
    table = {"02": "20", "03": "19", "07": "18"}[kind]
    return builders.expense(
        quantity, code="90000001", description=description, day="2026-09-17", table=table, kind=kind
    )


def test_a_service_that_is_stopped_was_running(read):
    chart = f"{DAY}08:00 Feito omeprazol 40 mg EV.\n13:00 Suspenso oxigênio."
    assert counts(read(chart, described("Oxigênio por hora", 3, "07"), chart_complete=True)) == [(0, 0, 3)]


@pytest.mark.parametrize(
    ("description", "kind", "text", "units"),
    [
        ("Dipirona 1 g, ampola", "02", "Adm. dipirona 1g EV CPM.", 1),
        ("Dipirona 1 g, ampola", "02", "Medicado com dipirona EV.", 1),
        ("Dipirona 1 g, ampola", "02", "Dipirona 1 g EV administrada por Ana Souza.", 1),
        ("Dipirona 1 g, ampola", "02", "Administrado item 3 da prescrição (dipirona 1 g EV).", 1),
        ("DIPIRONA SODICA 500MG/ML SOL INJ CX 100 AMP VD AMB X 2ML", "02", "Administrada dipirona 2 g EV.", 2),
        ("Ceftriaxona 1 g", "02", "Administrada ceftriaxona 1 g em 100 ml de SF 0,9% EV em 30 min (D2).", 1),
        ("Cloreto de sódio 0,9% 500 ml bolsa", "02", "Instalado SF 0,9% 500 ml EV.", 1),
        ("Insulina regular 100 UI/ml (por UI)", "02", "Administrada insulina regular 10 UI SC.", 10),
        ("Hemograma com contagem de plaquetas", "07", "Coletado hemograma.", 1),
        ("Equipo macrogotas", "03", "Trocado equipo macrogotas.", 1),
        ("Cateter venoso periférico 20G", "03", "Puncionado AVP em MSE com cateter 20G.", 1),
    ],
)
def test_plain_nursing_lines_are_read(read, description, kind, text, units):
    assert counts(read(f"{DAY}10:00 {text}", described(description, units, kind))) == [(units, 0, 0)]


@pytest.mark.parametrize(
    ("note", "expected"), [("Conferida a dipirona.", (1, 0, 0)), ("Dipirona não chegou.", (0, 0, 1))]
)
def test_a_table_settles_a_passage_that_was_not_understood_unless_it_may_deny_the_dose(read, note, expected):
    table = "codigo;data;quantidade;situacao\n90000001;17/09/2026;1;administrado\n"
    assert counts(read({"a.csv": table, "b.txt": f"{DAY}09:00 {note}"})) == [expected]


@pytest.mark.parametrize(
    ("term", "dose", "expected"),
    [
        ("tipo: unidade, codigo: '90000001', dose: 500, unidade: mg", "1 g", (2, 1, 0)),
        ("tipo: sobra, paga: true, itens: {codigos: ['90000001']}", "1500 mg", (2, 1, 0)),
    ],
)
def test_the_term_that_turns_a_dose_into_units_is_applied_and_cited(read, term, dose, expected):
    terms = f"termos:\n- {{clausula: '4', {term}}}\n"
    result = read(f"{DAY}10:00 Administrada dipirona {dose} EV.", billed(quantity=3), terms=terms)
    assert counts(result) == [expected]
    assert "termos.yaml" in {each["source"] for each in result["items"][0]["citations"]}


def test_one_items_reversal_takes_back_no_other(read):
    chart = f"{DAY}08:00 Administrada dipirona 1 g EV.\n09:00 Ondansetrona 4 mg estornada."
    assert counts(read(chart, billed(), billed("ondansetrona"))) == [(1, 0, 0), (0, 0, 1)]


@pytest.mark.parametrize(
    "more",
    [
        "16:40 + 100",
        "Manter 63 ml/h.",
        "Manutenção: TIVA alvo-controlada",
        "19:00 Prescrição cumprida na íntegra.",
        "Prescrição cumprida",
        "19:00 Febre cedeu com Xarelix.",
        "19:00 Sem reação à segunda.",
        "19:00 Banho precedido de Xarelix.",
        "19:00 Tax 38,5, feito.",
        "19:00 Náuseas, conduta igual à da manhã.",
        "Evolução de enfermagem - 17/09/2026\n19:00 Correu outra.",
        "Passagem de plantão - 17/09/2026\n19:00 Recebeu dipirona 1 g EV.",
    ],
)
def test_a_sentence_that_is_not_known_to_be_harmless_stops_a_refusal(read, more):
    assert counts(read(f"{DAY}14:00 Administrada dipirona 1 g.\n{more}", billed(quantity=2))) == [(0, 0, 2)]


def test_ordinary_notes_stop_no_refusal(read):
    chart = DAY + (
        "07:00 Recebo paciente no leito, lúcida, em 2º PO de colecistectomia.\n"
        "08:00 Administrada dipirona 1 g EV. Téc. Enf. Joana Lima COREN-SP 445566\n"
        "10:00 Consciente, orientada em tempo e espaço, corada. AVP em MSE pérvio, sem sinais flogísticos.\n"
        "12:00 Dieta oferecida, com boa aceitação. Realizado banho de aspersão, trocada roupa de cama.\n"
        "16:00 Administrada dipirona 1 g EV.\n"
        "18:00 PA 130x80 mmHg, FC 76 bpm, T 36,5 °C, SpO2 97%. Nega náuseas e vômitos.\n"
        "20:00 Recusou ondansetrona. Orientada sobre os riscos, manteve a recusa.\n"
        "Hospital Sintético - Página 1 de 1"
    )
    assert counts(read(chart, billed(quantity=3), billed("ondansetrona"))) == [(2, 1, 0), (0, 1, 0)]


@pytest.mark.parametrize("later", ["Reoferecida, com boa aceitação.", "Após o jantar, tolerou bem.", "Deu certo."])
def test_a_refusal_may_be_taken_back_on_another_sheet(read, later):
    chart = f"Prescrição - 17/09/2026\n1. Dipirona 1 g EV 1x/dia 20:00 recusou\n{DAY}21:00 {later}"
    assert counts(read(chart)) == [(0, 0, 1)]


@pytest.mark.parametrize("oxygen", [[], [described("Oxigênio por hora", 2, "07")]])
def test_a_passage_on_another_kind_of_thing_holds_only_that_kind(read, oxygen):
    chart = f"{DAY}10:00 Utilizados 2 trocartes 10 mm.\n22:00 Instalado oxigênio 2 L/min, retirado às 24:00."
    assert counts(read(chart, billed("trocarte", 3), *oxygen)) == [(2, 1, 0), *[(0, 0, 2)] * len(oxygen)]


def test_a_passage_on_the_items_kind_holds_it(read):
    chart = f"{DAY}08:00 Instalado SF 0,9% 500 ml EV.\n16:00 Trocado soro."
    assert counts(read(chart, described("Cloreto de sódio 0,9% 500 ml bolsa", 2))) == [(0, 0, 2)]


USED = "Materiais utilizados - 17/09/2026\n"


@pytest.mark.parametrize(
    ("chart", "due"),
    [
        (f"{USED}Trocarte 10 mm\nCampo estéril", 1),
        (f"{USED}| Material | Qtd |\n|--|--|\n| Fio de nylon | |\n| Trocarte 10 mm | 1 |", 1),
        (f"{USED}| Material | Qtd |\n|--|--|\n| Trocarte 10 mm | |", 0),
        (f"{USED}Trocarte 10 mm ______", 0),
        (f"{USED}Trocarte 10 mm\nFio de nylon 2 un", 0),
        (f"{DAY}10:00 Trocarte 10 mm ok.", 0),
        (f"{DAY}10:00 Checado trocarte 10 mm.", 0),
    ],
)
def test_a_blank_or_a_look_is_no_use(read, chart, due):
    assert counts(read(chart, billed("trocarte"))) == [(due, 0, 1 - due)]


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("05:00 Trazida pelo SAMU. Feita dipirona 1 g EV.", 0),
        ("09:00 Transferida de outro hospital.\nRecebeu dipirona 1 g EV às 08:00.", 0),
        ("09:00 Socorrida na escola. Feita dipirona 1 g EV.", 0),
        ("09:00 Feita dipirona 1 g EV. Isso ainda na UPA.", 0),
        ("08:00 Veio da UPA.\n09:00 Feita dipirona 1 g EV.", 1),
        ("09:00 Veio do centro cirúrgico. Feita dipirona 1 g EV.", 1),
    ],
)
def test_what_others_may_have_given_is_not_paid(read, text, due):
    assert counts(read(DAY + text)) == [(due, 0, 1 - due)]


def test_a_size_is_no_count(read):
    needle = described("Agulha descartável 40 x 12", 2, "03")
    assert counts(read(f"{DAY}10:00 Utilizada 1 agulha descartável 40 x 12.", needle)) == [(1, 1, 0)]
    assert counts(read(f"{DAY}10:00 Utilizada agulha descartável 40 x 12.", needle)) == [(0, 0, 2)]
