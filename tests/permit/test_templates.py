"""A site with no systems."""

import shutil
from pathlib import Path

import pytest

from lastro import InputError
from lastro.flows import permit
from lastro.readers import Source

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
    for path in permit.write_templates("blank"):
        header = (EXAMPLE / f"{path.stem}.csv").read_text("utf-8").splitlines()[0]
        assert ";".join(Source.read(path).sheets()[0].rows[0]) == header
    assert permit.load(desk.lastro, "blank") == []
    with pytest.raises(InputError, match="permit_sheet_exists"):
        permit.write_templates("blank")
