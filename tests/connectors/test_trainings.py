import os

import pytest

from tests.connectors.systems import EXAMPLE, JOAO

HEADER = "Matrícula;Colaborador;CPF;Treinamento;Data de realização;C.H.;Vencimento;Status\n"


@pytest.fixture
def save(lastro, clock, tmp_path):
    def save(text, **declared):
        (file := tmp_path / "treinamentos.csv").write_text(text, "cp1252")
        os.utime(file, (clock.now().timestamp(),) * 2)
        lastro.connectors.add(
            [{"name": "t", "kind": "trainings", "sourceId": "planilha", "path": str(file)} | declared]
        )
        return lastro.connectors.run()[0]

    return save


def trainings(lastro, subject=JOAO, **as_of):
    known = lastro.facts.about(subject, "training:", **as_of).items()
    return {name.removeprefix("training:"): each.value for name, each in known if each.status == "known"}


def test_a_list_gives_certificates_that_cite_their_own_cells(lastro, save):
    save(
        f"Controle de treinamentos\n{HEADER}"
        "EMP-104;João;111;NR 35 - Altura (reciclagem);15/03/2025;08:00;14/03/2027;Válido\n"
        "EMP-104;João;111;NR-33 Supervisor 40h;20/04/2025;40h;;Vencido\n"
        "EMP-104;João;111;NR-10;20/05/2025;40;;Reprovado\n"
    )
    assert trainings(lastro) == {
        "NR35.completedAt": "2025-03-15", "NR35.hours": 8, "NR35.kind": "PERIODIC", "NR35.validUntil": "2027-03-14",
        "NR33SUP.completedAt": "2025-04-20", "NR33SUP.hours": 40, "NR33SUP.status": "EXPIRED",
    }  # fmt: skip
    [citation] = lastro.facts.get(JOAO, "training:NR35.hours").cite()
    assert (citation.row, "15/03/2025" in citation.quote, "111" in citation.quote) == (3, True, False)


def test_a_row_typed_over_is_a_renewal_and_a_row_taken_out_is_withdrawn(lastro, clock, save):
    save(f"{HEADER}EMP-104;João;;NR-35;15/03/2023;8;14/03/2025;\nEMP-104;João;;NR-10;15/03/2025;40;;\n")
    clock.advance(hours=1)
    save(f"{HEADER}EMP-104;João;;NR-35;13/03/2025;;;\n")
    assert trainings(lastro) == {"NR35.completedAt": "2025-03-13"}
    assert trainings(lastro, at="2024-01-01")["NR35.validUntil"] == "2025-03-14"


def test_reading_an_abandoned_file_does_not_make_it_fresh(lastro, clock, save):
    save(f"{HEADER}EMP-104;João;;NR-35;15/03/2025;8;;\n")
    clock.advance(days=31)
    lastro.connectors.run()
    assert lastro.facts.get(JOAO, "training:NR35.completedAt").freshness == "STALE"


def test_a_matrix_must_say_what_its_dates_are(lastro, save):
    matrix = (EXAMPLE / "matriz.csv").read_text("utf-8")
    assert save(matrix).error.code == "trainings_dates_unclear"
    assert save(matrix, dates="completed").status == "ok"
    assert trainings(lastro, "employee:EMP-302") == {
        "NR33.completedAt": "2025-11-17", "NR35.completedAt": "2024-09-23", "NR35.validUntil": "2026-09-22",
    }  # fmt: skip


@pytest.mark.parametrize(
    "row",
    [
        "EMP-2;Bia;;NR-10 Básico e SEP;15/03/2025;80;;",
        "EMP-2;Bia;;NR-33 e NR-35;15/03/2025;8;;",
        "EMP-2;Bia;;NR-35;15/03/2031;8;;",
        "EMP-2;Bia;;NR-35;15/03/2025;8;14/03/2024;",
        "EMP-2;Bia;;NR-35;15/03/2025;oito;;",
        "EMP-2;Bia;;NR-35;15/03/2025;8;;talvez",
        ";Bia;;NR-35;15/03/2025;8;;",
        "EMP-2;Bia;;NR-35;15/03/2025;8;;\nEMP-2;Bia;;NR-35;15/03/2025;4;;",
    ],
)
def test_a_doubtful_row_is_set_aside_and_the_others_go_in(lastro, save, row):
    outcome = save(f"{HEADER}EMP-104;João;;NR-35;15/03/2025;8;;\n{row}\n")
    assert "treinamentos.csv, row 3" in outcome.aside[0].cause.say()
    assert lastro.facts.subjects("employee") == [JOAO]


def test_a_person_can_vouch_for_what_a_run_read(lastro, save):
    outcome = save(f"{HEADER}EMP-104;João;;NR-35;15/03/2025;8;;\n")
    cited = lastro.facts.get(JOAO, "training:NR35.completedAt").cite()
    assert not lastro.trust.check(cited).passed
    lastro.facts.certify(upload=outcome.upload, by="Bia", reason="Checked against the certificates.")
    assert lastro.trust.check(cited).passed


@pytest.mark.parametrize("left", ["EMP-104;João;;NR-35;15/03/2025;8;;reprovado\n", ""])
def test_the_last_passed_row_is_withdrawn_like_any_other(lastro, clock, save, left):
    save(f"{HEADER}EMP-104;João;;NR-35;15/03/2025;8;;aprovado\n")
    clock.advance(hours=1)
    assert (save(HEADER + left).status, trainings(lastro)) == ("ok", {})


@pytest.mark.parametrize(
    ("title", "is_the_course"),
    [
        ("NR-10 Segurança em Instalações e Serviços em Eletricidade (básico, 40h)", True),
        ("Palestra de conscientização NR-10", False),
        ("DDS sobre a NR 10", False),
    ],
)
def test_a_title_with_other_words_is_not_the_nrs_course(lastro, save, title, is_the_course):
    outcome = save(f"{HEADER}EMP-104;João;;{title};15/03/2025;;;\n")
    assert ("NR10.completedAt" in trainings(lastro)) == is_the_course
    assert any(title in note.say() for note in outcome.notes) != is_the_course
