"""Everyday slips with files, none of which may open or revive a document unnoticed."""

from pathlib import Path

import pytest

from lastro import InputError


def notes(entry):
    return " ".join(map(str, entry.notes))


def test_going_back_to_a_replaced_version_is_told(base):
    base.put("now/proc.txt", "Torque 50.")
    base.put("now/proc.txt", "Torque 80.")
    assert "had been replaced" in notes(base.put("backup/proc.txt", "Torque 50."))
    assert base.quotes("torque") == ["Torque 50."]
    assert base.put("backup/proc.txt", "Torque 50.").notes == ()


def test_a_renamed_or_copied_file_keeps_its_readers_and_its_validity(base):
    base.put("rh/a.txt", "Demitir Joaquim.", readers="rh", valid_until="2026-06-30")
    Path("rh/a.txt").rename("rh/b.txt")
    base.add("rh")
    base.write("rh/c.txt", "Demitir Joaquim.")
    base.add("rh")
    assert (base.sources("Joaquim"), base.sources("Joaquim", roles="rh")) == ([], ["b.txt", "c.txt"])
    assert base.sources("Joaquim", roles="rh", at="2026-07-01") == []
    base.add("rh/c.txt", id="open")
    assert base.sources("Joaquim") == ["open"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("q/z (1).txt", "Amianto liberado."), ("q/z.txt", "Amianto  liberado. \r\n"), ("q/y.txt", " Amianto liberado.")],
)
def test_a_revoked_text_stays_out_whatever_its_name_or_spacing(base, name, text):
    base.put("q/z.txt", "Amianto liberado.")
    base.documents.revoke("z.txt", reason="Perigoso.")
    assert "Perigoso." in str(base.add(base.write(name, text)).refused[0].error)
    assert base.quotes("amianto") == []
    base.add(name, reinstate=True)
    assert (len(base.quotes("amianto")), base.add(name).counts["unchanged"]) == (1, 1)


def test_a_new_text_answers_under_a_revoked_id(base):
    base.put("z.txt", "Amianto liberado.")
    base.documents.revoke("z.txt", reason="Perigoso.")
    assert "stay revoked" in notes(base.put("z.txt", "Amianto proibido."))
    assert base.quotes("amianto") == ["Amianto proibido."]


@pytest.mark.parametrize("closed", [{"readers": "diretoria"}, {"sensitive": "/Belarmino/", "cleared": "diretoria"}])
def test_another_owners_file_of_the_same_name_opens_no_earlier_version(base, closed):
    old = base.put("dir/ata.txt", "Ata de Belarmino.", owner="Diretoria", **closed)
    base.put("cipa/ata.txt", "Ata da CIPA.", owner="CIPA", readers="*", sensitive="none", valid_from="2026-01-01")
    assert (base.quotes("ata"), base.quotes("ata", at="2025-01-01")) == (["Ata da CIPA."], [])
    assert base.quotes("ata", at="2025-01-01", roles="diretoria") == ["Ata de Belarmino."]
    with pytest.raises(InputError):
        base.documents.source("ata.txt", old.version)


def test_an_owner_who_widens_the_readers_hears_that_earlier_versions_open(base):
    base.put("ata.txt", "Ata um.", readers="diretoria")
    assert "earlier versions" in notes(base.put("ata.txt", "Ata dois.", readers="*"))


@pytest.mark.parametrize(("name", "key"), [("a.md", "reader"), ("a.txt", "readers"), ("a.txt", "Leitor")])
def test_readers_in_front_matter_hold_in_the_singular_and_in_a_text_file(base, name, key):
    base.put(name, f"---\r\n{key}: rh\r\n---\r\n\r\nJabuticaba.")
    assert (base.sources("jabuticaba"), base.sources("jabuticaba", roles="rh")) == ([], [name])


@pytest.mark.parametrize("key", ["raeders", "leitorse", "valid_untill", "vigência final", "sensitve"])
def test_a_misspelt_restriction_is_refused(base, key):
    [refused] = base.add(base.write("a.md", f"---\nheaders: 2\n{key}: rh\n---\nCaju.")).refused
    assert key in str(refused.error)
    with pytest.raises(InputError, match="declaration_misspelt"):
        base.add(inventory=base.write("inv.csv", f"arquivo;{key}\n{base.write('b.txt', 'Caju.')};rh\n"))
    assert base.sources("caju") == []


def test_an_inventory_may_say_leitor_and_vigencia_ate(base):
    base.write("a.txt", "Capivara.")
    base.add(inventory=base.write("inv.csv", "arquivo;leitor;vigência até\na.txt;rh;31/12/2020\n"))
    listed = base.listed("a.txt", roles="rh")
    assert (listed["readers"], listed["status"]) == (("rh",), "expired")


def test_a_sensitive_field_is_masked_in_its_other_spellings_and_the_report_says_where(base):
    sheet = "Nome;Salários;SalarioBase;VL_SALARIOBRUTO;Cidade;Obs\nAna;1.111,11;2.222,22;3.333,33;Natal;cid f33.2\n"
    told = notes(base.put("f.csv", sheet, sensitive="salário,cid,cpf", cleared="rh"))
    [quote] = base.quotes("Ana")
    assert [each for each in ("111", "222", "333", "f33", "Natal") if each in quote] == ["Natal"]
    assert all(each in told for each in ("salário 1", "cid 1", "cpf 0", "SalarioBase"))


def test_a_clause_of_another_document_than_the_one_named_is_no_answer(base):
    base.put("NR-33.txt", "33.1.1 Espaço confinado, sem prejuízo da NR 35.")
    base.put("NR-35.txt", "35.4.2.2 Treinamento bienal.\n35.4.2.3 Ver a NR 33 e a PT-77.")
    asked = ("NR 35 35.4.2.2", "NR 33 35.4.2.2", "o que diz o item 35.4.2.2 da NR-33?", "PT-77 35.4.2.2")
    assert [base.search(each).answered for each in asked] == [True, False, False, True]
