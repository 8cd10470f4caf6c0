import csv
import shutil
import subprocess

import openpyxl
import pytest

from lastro import InputError
from tests.voucher.servers import lunch, refund

AWKWARD = 'Zé; "Bar" | 漢\r\n2025-11-01 x'


@pytest.fixture
def export(run, provider, erp, tmp_path):
    provider.transactions = [lunch("=1+1", "1234.50", estabelecimento=AWKWARD), refund("r1", "=1+1", "4.50")]

    def to(layout, **settings):
        result = run(erp={"tipo": layout, "pasta": "lotes", **settings}, cadastros=erp.master)
        return result, sorted((tmp_path / "lotes").iterdir())

    return to


def test_exported_is_not_posted_until_a_person_confirms_the_import(db, export, decide):
    first, files = export("csv")
    assert (first["status"], first.states, first.counts["pendente"]) == ("waiting", ["exportado"] * 2, 2)
    for file in files:  # as someone does who has imported it
        file.unlink()
    assert export("csv")[0]["reviews"] == first["reviews"]
    decide(first)
    result, files = export("csv")
    assert (result["status"], result.counts["lancado"], files) == ("completed", 2, [])


def test_text_stays_text_in_a_csv(export):
    _, [purchase, _] = export("csv")
    with purchase.open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file, delimiter=";")
    assert (row["data"], row["valor"], row["referencia_externa"]) == ("10/11/2025", "1234,50", "'=1+1")


def test_a_spreadsheet_has_numbers_dates_and_no_formulas(export):
    _, [purchase, _] = export("xlsx")
    cells = openpyxl.load_workbook(purchase).active[2]
    assert (cells[1].value.day, cells[5].value, cells[7].value, cells[7].data_type) == (10, 1234.5, "=1+1", "s")


def test_trap_21_dominio_takes_a_cnpj_with_letters_and_keeps_each_record_on_its_line(export):
    with pytest.raises(InputError, match=r"erp\.cnpj"):
        export("dominio", cnpj="12.ABC.345/01DE-36")
    _, [purchase, _] = export("dominio", cnpj="12.ABC.345/01DE-35")
    company, entry, line, end = purchase.read_bytes().decode("latin-1").split("\r\n")
    assert (company, entry, end) == ("|0000|12ABC34501DE35|", "|6000|X||||", "")
    assert line.split("|")[1:7] == ["6100", "10/11/2025", "1234", "4321", "1234,50", ""]
    assert (len(line.split("|")), "Zé" in line) == (12, True)


def test_hledger_checks_the_journals_and_finds_the_balance(export):
    if not shutil.which("hledger"):
        pytest.skip("hledger is not installed")
    files = [argument for file in export("hledger")[1] for argument in ("-f", file)]

    def hledger(*arguments):
        options = {"capture_output": True, "encoding": "utf-8", "env": {"LC_ALL": "C.UTF-8"}, "check": True}
        return subprocess.run([shutil.which("hledger"), *files, *arguments], **options).stdout.split()

    assert hledger("check", "ordereddates") == []
    assert hledger("balance", "--no-total", "tag:cc=5678") == ["1230.00", "BRL", "1234"]
