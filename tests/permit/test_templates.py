"""A site with no systems."""

import shutil
from pathlib import Path

import pytest

from lastro import InputError
from lastro.flows import permit
from lastro.flows.permit.uploads import write_templates
from lastro.readers import Source
from tests.readers.making import xlsx

EXAMPLE = Path(__file__).parents[2] / "examples" / "permits" / "planilhas"


@pytest.fixture
def sheets(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "planilhas")


def change(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_spreadsheets_release_only_while_a_person_vouches_for_them(site, sheets):
    permit.load(site.lastro, sheets)
    assert site.check("PT-1").decision == "requires_review"
    permit.load(site.lastro, sheets, verified_by="Bia", until="2026-09-01T08:00")
    assert [site.check(each).decision for each in ("PT-1", "PT-2")] == ["releasable", "blocked"]
    assert site.check("PT-2").reasons[0].citations[0].row == 2
    permit.release(site.lastro, "PT-1")
    assert permit.sign(site.lastro, "PT-1", by="Rui", reason="Seen.").result
    site.clock.advance(hours=2)
    assert site.check("PT-1").decision == "requires_review"


def test_what_a_new_upload_leaves_out_stops_counting_and_can_come_back(site, sheets):
    def decision(id):
        site.clock.advance(minutes=1)
        permit.load(site.lastro, sheets, verified_by="Bia")
        return site.check(id).decision

    assert decision("PT-2") == "blocked"
    change(sheets / "permissoes.csv", "PT-2;;;;;;302;;;;;\n", "")
    assert decision("PT-2") == "releasable"
    change(sheets / "aso.csv", "2026;apto;apto", "2026;apto;")
    assert decision("PT-2") == "requires_review"
    change(sheets / "aso.csv", "2026;apto;", "2026;apto;apto")
    assert decision("PT-2") == "releasable"


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("treinamentos", "302;NR35", "302;nr-35", "row 4, column curso.*as NR35"),
        ("treinamentos", "02/03/2026", "02/03/2023", "row 3.*oldest first"),
        ("aso", "10/02/2026", "31/02/2026", "row 2, column exame"),
        ("aso", "altura", "alturas?!x", "lacks the column altura"),
        ("treinamentos", "302;NR35", "302;altura", "row 4, column curso.*as NR35"),
        ("treinamentos", "302;NR35", "302;NR10 SEP", "row 4, column curso.*as NR10SEP"),
        ("treinamentos", "302;NR35", "302;NR33 e NR35", "row 4, column curso.*its own row"),
        ("afastamentos", "302;", "0302;", "row 2, column matricula.*Nobody"),
        ("afastamentos", "19/06/2026", "19/04/2026", "row 2, column ultimo_dia"),
        ("permissoes", "PT-2;;;", "pt-2;;;", "row 4, column permissao.*as PT-2"),
        ("permissoes", ";NR35;", ";;", "row 2, column atividade.*no NR"),
        ("afastamentos", "302;04/05/2026;19/06/2026;sim", "302 04/05/2026 19/06/2026 sim", "row 2.*in one cell"),
        ("afastamentos", "302;04/05/2026;19/06/2026;sim", "Caio fora até 19/06/2026", "row 2.*may be data"),
        ("permissoes", "PT-2;;;;;;302", ";;;;;;Caio", 'row 4: "Caio" may be data'),
        ("permissoes", "17:00", "17:75", "row 2, column fim"),
        ("permissoes", ";302;", ";302, 303;", "row 4, column executante"),
        ("permissoes", "PT-2;;;", "PT-2;cancelada;;", "row 4, column situacao"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_goes_in(desk, sheets, file, old, new, said):
    change(sheets / f"{file}.csv", old, new)
    with pytest.raises(InputError, match=said):
        permit.load(desk.lastro, sheets, verified_by="Bia")
    assert desk.lastro.facts.subjects("employee") == []


def test_a_refused_row_leaves_the_upload_unverified(desk, sheets):
    change(sheets / "permissoes.csv", ";302;", f";{'3' * 300};")
    assert any(each.report.refused for each in permit.load(desk.lastro, sheets, verified_by="Bia"))
    assert desk.check("PT-1").decision == "requires_review"


def test_blank_templates_have_the_examples_columns_and_are_never_overwritten(desk):
    for path in write_templates("blank"):
        header = (EXAMPLE / f"{path.stem}.csv").read_text("utf-8").splitlines()[0]
        assert ";".join(Source.read(path).sheets()[0].rows[0]) == header
    assert permit.load(desk.lastro, "blank") == []
    with pytest.raises(InputError, match="permit_sheet_exists"):
        write_templates("blank")


@pytest.mark.parametrize("name", ["NR-35", "altura"])
def test_a_permits_activity_may_have_any_of_its_names(desk, sheets, name):
    change(sheets / "permissoes.csv", ";NR35;", f";{name};")
    assert reloaded(desk, sheets).decision == "releasable"
    assert desk.check("PT-2").decision == "blocked"


def reloaded(site, sheets):
    site.clock.advance(minutes=1)
    permit.load(site.lastro, sheets, verified_by="Bia")
    return site.check("PT-1")


def test_an_older_file_erases_a_newer_exam_only_once_that_is_revoked(site, sheets):
    older = shutil.copy(sheets / "aso.csv", "aso2.csv")
    change(sheets / "aso.csv", "10/02/2026;apto;apto", "10/08/2026;inapto;inapto")
    with pytest.raises(InputError, match=r"aso\.csv has a later one"):
        permit.load(site.lastro, sheets, older)
    assert reloaded(site, sheets).decision == "blocked"
    [exam] = site.lastro.facts.get("employee:301", "aso.examinedAt").records
    with pytest.raises(InputError, match=f"row 2, column exame.*{exam.id}"):
        reloaded(site, older)
    site.lastro.facts.revoke(exam.id, reason="It was someone else's.")
    assert reloaded(site, older).decision == "releasable"


def test_a_blank_cell_lifts_no_revocation(desk, sheets):
    change(sheets / "autorizacoes.csv", "13/03/2024;;", "13/03/2024;;revogada")
    assert reloaded(desk, sheets).decision == "blocked"
    change(sheets / "autorizacoes.csv", "revogada", "")
    assert reloaded(desk, sheets).decision == "blocked"
    change(sheets / "autorizacoes.csv", "13/03/2024", "20/08/2026")
    assert reloaded(desk, sheets).decision == "releasable"


@pytest.mark.parametrize(
    ("first", "second", "decision"), [("insegura", "segura", "releasable"), ("segura", "insegura", "blocked")]
)
def test_the_latest_atmosphere_test_counts(desk, sheets, first, second, decision):
    tests = f"01/09/2026 06:10;20,9;{first};\nPT-1;;;01/09/2026 06:40;20,9;{second};"
    change(sheets / "riscos.csv", "médio;31/08/2026;;;;", f"médio;31/08/2026;{tests}")
    assert [reloaded(desk, sheets).decision for _ in range(2)] == [decision] * 2


LEAVES = ["matricula", "primeiro_dia", "ultimo_dia", "doenca_ou_acidente"]
OLD, LEAVE = [301, "04/05/2020", "05/05/2020", "sim"], [302, "04/05/2026", "19/06/2026", "sim"]
INSTRUCTIONS = [
    ["Como preencher"],
    [1, "Escreva as datas como 04/05/2026, uma por célula"],
    ["matricula", "O código da pessoa", 302],
    ["Atualizado em", "01/02/2026"],
    ["NR35", "sim", "aberta"],
]


def as_workbook(sheets, name, *others, keep=None, edit=None):
    rows = [line.split(";") for line in (sheets / f"{name}.csv").read_text("utf-8-sig").splitlines()]
    (sheets / f"{name}.csv").unlink()
    (sheets / f"{name}.xlsx").write_bytes(xlsx(rows[:keep], *others, edit=edit))


def hide_second(workbook):
    workbook["Plan2"].sheet_state = "hidden"


@pytest.mark.parametrize(
    ("name", "keep", "second", "edit", "said"),
    [
        ("afastamentos", 1, [["Chapa", "Saída", "Volta", "INSS"], LEAVE], None, "sheet Plan2, row 2 may be data"),
        ("afastamentos", 2, [["funcionario nº", *LEAVES[1:]], OLD], None, "Plan2, row 2.*columns matricula"),
        ("afastamentos", 2, [LEAVES, OLD], hide_second, "Plan2 is hidden"),
        ("afastamentos", 2, [LEAVES[:2] + LEAVES[3:], OLD[:2] + OLD[3:]], None, "Plan2.*lacks the column ultimo_dia"),
        ("permissoes", 3, [["PT-2", *[None] * 5, 302]], None, "sheet Plan2, row 1 may be data"),
    ],
)
def test_a_sheet_that_would_be_left_out_refuses_the_load(desk, sheets, name, keep, second, edit, said):
    as_workbook(sheets, name, second, keep=keep, edit=edit)
    with pytest.raises(InputError, match=said):
        permit.load(desk.lastro, sheets, verified_by="Bia")


def test_instructions_beside_the_data_are_no_obstacle(site, sheets):
    for name in ("afastamentos", "permissoes", "pessoas"):
        as_workbook(sheets, name, INSTRUCTIONS)
    permit.load(site.lastro, sheets, verified_by="Bia")
    assert [site.check(each).decision for each in ("PT-1", "PT-2")] == ["releasable", "blocked"]


def test_a_template_saved_as_text_is_not_passed_over(desk, sheets):
    (sheets / "afastamentos.csv").rename(sheets / "afastamentos.txt")
    with pytest.raises(InputError, match=r"afastamentos\.txt is a table"):
        permit.load(desk.lastro, sheets, verified_by="Bia")


@pytest.mark.parametrize(
    "footer", ["Elaborado por: Ana;Aprovado por: Rui", "______;______\nAna Souza;Rui Lima", ";______\n;Ana Souza"]
)
def test_signatures_below_the_data_are_no_obstacle(site, sheets, footer):
    for file in sheets.glob("*.csv"):
        file.write_text(f"{file.read_text('utf-8-sig')}\n{footer}\n", "utf-8")
    assert not any(each.report.refused for each in permit.load(site.lastro, sheets, verified_by="Bia"))
    assert [site.check(each).decision for each in ("PT-1", "PT-2")] == ["releasable", "blocked"]
