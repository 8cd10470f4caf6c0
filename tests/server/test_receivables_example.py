"""The example of a user's own flow, through a worker and the console."""

import io
from pathlib import Path

import pytest
import xlsxwriter

from lastro import Flow, InputError, role
from lastro.cli.app import main
from lastro.server.opening import open_site

EXAMPLE = Path(__file__).parents[2] / "examples" / "receivables"
REMITTANCE = (EXAMPLE / "remessa.csv").read_text("utf-8")


@pytest.fixture
def site(db, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    with open_site(EXAMPLE / "lastro.toml", db) as opened:
        yield opened


@pytest.fixture
def clerk(signed_in):
    client = signed_in("accounting")
    client.headers["Accept-Language"] = "pt"
    return client


def upload(client, remittance, name="remessa.csv"):
    files = {"remittance": (name, remittance), "open_invoices": ("titulos.csv", (EXAMPLE / "titulos.csv").read_bytes())}
    return client.post("/start/receivables", files=files)


def worked(site, reply):
    site.lastro.work(until_idle=True)
    return site.lastro.cases.get(reply.headers["location"].rpartition("/")[2])


def test_a_remittance_is_uploaded_decided_and_read_in_portuguese(site, clerk):
    assert "Aviso de pagamento" in clerk.get("/start/receivables").text
    reply = upload(clerk, REMITTANCE)
    ambiguous, unknown = sorted(worked(site, reply).reviews, key=lambda review: -review.question.amount)
    question = clerk.get(f"/inbox/{ambiguous.id}").text
    assert "<strong>ND-1006</strong>" in question
    assert "Títulos, na ordem da baixa" in question

    clerk.post(f"/inbox/{unknown.id}", data={"choice": "reject", "reason": "Not ours."})
    slip = {"choice": "edit", "answer.invoices": "NF-9", "reason": "A slip."}
    assert "NF-9 não está em aberto." in clerk.post(f"/inbox/{ambiguous.id}", data=slip).text
    clerk.post(f"/inbox/{ambiguous.id}", data={"choice": "ND-1006", "reason": "Confirmed."})

    case = worked(site, reply)
    totals = [case.result_json()[name] for name in ("received", "applied", "unapplied", "still_open")]
    assert (case.status, totals) == ("completed", ["5800.14", "5666.05", "134.09", "940.40"])
    cited = [(each.source, each.row) for each in case.result.applications[-1].citations]
    assert cited == [("remessa.csv", 7), ("titulos.csv", 9)]
    page = clerk.get(f"/cases/{case.id}").text
    assert [each for each in ("Baixa de títulos", "Recebido", "5.800,14", "2.200,00") if each not in page] == []
    assert "Busca de candidatos" in clerk.get(f"/cases/{case.id}/timeline").text


def test_a_spreadsheet_is_read_to_the_centavo(site, clerk):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("Referência", "Valor"), ("NF-1003", 310.15), ("NF-1002", 0.1 + 0.2)]):
            sheet.write_row(number, 0, row)
    result = worked(site, upload(clerk, data.getvalue(), "remessa.xlsx")).result
    assert [str(each.still_open) for each in result.applications] == ["0.00", "980.10"]


@pytest.mark.parametrize(
    ("amount", "said"),
    [("60,00", "linha 9: as linhas somam"), ("-600,00", "linha 4"), ("600,005", "linha 4")],
)
def test_a_bad_remittance_opens_no_case(site, clerk, amount, said):
    reply = upload(clerk, REMITTANCE.replace("600,00", amount))
    assert (reply.status_code, site.lastro.cases.list()) == (422, [])
    assert f"remessa.csv, {said}" in reply.text


def test_its_known_answers_and_design_checks_pass(db, monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    monkeypatch.syspath_prepend(EXAMPLE)
    assert main(["eval", "receivables:flow", "--db", db]) == 0
    assert main(["check", "receivables:flow", "--strict", "--db", db]) == 0


def test_an_intake_may_refuse_in_plain_text(lastro):
    @role(never="refuse")
    def echo(number: int) -> str:
        return str(number)

    flow = Flow("echo", roles=[echo], goal=str)

    @flow.intake
    def refuse(number: int) -> None:
        raise InputError("It is odd.")

    with pytest.raises(InputError) as refused:
        lastro.run(flow, 1)
    assert refused.value.to_json()["message"] == "It is odd."
