"""What an accountant, a safety technician or a hospital's clerk must be able to finish in the console alone."""

import io
import json
from decimal import Decimal
from zipfile import ZipFile

import pytest

from lastro import Citation, File
from lastro.flows import permit
from lastro.flows.audit import Audits, Request, Selection
from lastro.flows.audit.contracts import Contracts
from lastro.flows.audit.exchange.appeal import Received
from lastro.flows.audit.exchange.demonstrativo import Issue, demonstrativo
from lastro.flows.audit.terms.syntax import to_term
from lastro.flows.voucher.runs import closing_of
from lastro.server.config import Config
from lastro.server.console import vocabulary
from lastro.server.console.results.term_fields import boxes_of, corrected
from tests.conftest import ROOT
from tests.server.console.examples import HOSPITAL, PERMITS, audit_the_bill, learn_of_the_permits, the_bill
from tests.server.console.reading import page_of, texts, words

VOUCHER = ROOT / "examples" / "voucher"
PT = {"Accept-Language": "pt-BR"}
DECEMBER = b"""id;data;valor;moeda;status;colaborador_id
D1;2025-12-03T11:04:00-03:00;22,81;BRL;aprovada;colab001
D2;2025-12-04T11:04:00-03:00;30,00;BRL;aprovada;novo77
"""
TABLE = b"guia;data;tabela;codigo;descricao;quantidade;valor_unitario;valor_total\n77;15/09/2026;22;1;X;1;5,00;5,00\n"


@pytest.fixture
def config(tmp_path):
    settings = json.loads((VOUCHER / "config.json").read_text("utf-8"))
    settings["cadastros"]["colaboradores"] = str(VOUCHER / "colaboradores.csv")
    own = {
        "provedor": {"nome": "exemplo"},
        "erp": {"tipo": "csv", "pasta": str(tmp_path / "erp")},
        "totais_esperados": str(VOUCHER / "totais.csv"),
    }
    return Config.model_validate({"flows": {"voucher": settings | own}})


@pytest.fixture
def finished(lastro):
    def finish(reply):
        assert reply.status_code == 303, reply.text
        return lastro.cases.resume(reply.headers["location"].rpartition("/")[2])

    return finish


def test_a_statement_comes_with_its_own_totals_and_register(signed_in, finished):
    ana = signed_in("accounting")
    files = {
        "arquivos": ("dez.csv", DECEMBER),
        "totais_esperados": ("totais.csv", b"data;valor\n03/12/2025;22,81\n04/12/2025;30,00\n"),
        "colaboradores": ("cadastro.csv", b"id_externo;centro_custo\ncolab001;ADM\nnovo77;FAB\n"),
    }
    case = finished(ana.post("/start/voucher", data={"competencia": "2025-12"}, files=files))
    closing = closing_of(case)
    assert ([day.status for day in closing.reconciliacao.por_dia], closing.sum("retido").centavos) == (["ok", "ok"], 0)
    [review] = case.reviews
    assert review.question.amount == Decimal("52.81")
    [link] = page_of(ana.get(f"/inbox/{review.id}")).xpath("//tr[td='R$\xa052.81']//a/@href")
    assert b"FAB" in ana.get(link).content


def test_accounting_settles_an_employee_a_currency_and_a_day(signed_in, finished):
    ana = signed_in("accounting")
    rows = b"D3;2025-12-05T11:04:00-03:00;10,00;USD;aprovada;colab001\n"
    files = {"arquivos": ("dez.csv", DECEMBER + rows), "totais_esperados": ("t.csv", b"data;valor\n03/12/2025;9,00\n")}
    case = finished(ana.post("/start/voucher", data={"competencia": "2025-12"}, files=files))
    address, decided = (
        f"/cases/{case.id}/closing/adjust",
        {"centre.novo77": "FAB", "reais.D3": "54,30", "day": "2025-12-03"},
    )
    assert set(page_of(ana.get(f"/cases/{case.id}")).xpath(f"//form[@action='{address}']//@name")) == {*decided, "csrf"}

    assert signed_in("operator", name="rui").post(address, data=decided).status_code == 403
    assert "Nothing was filled in" in words(page_of(ana.post(address), 422))
    assert "deve ser um número" in words(page_of(ana.post(address, data={"reais.D3": "abc"}, headers=PT), 422))
    closing = closing_of(finished(ana.post(address, data=decided, headers=PT)))
    assert sum(each.lote.centavos for each in closing.lotes) == 2281 + 3000 + 5430


def test_safety_staff_load_the_spreadsheets_and_others_may_not(lastro, signed_in):
    teo, address = signed_in("safety", name="teo"), "/knowledge/permits/sheets"
    files = [("files", (each.name, each.read_bytes())) for each in (PERMITS / "planilhas").iterdir()]
    refused = signed_in("auditor").post(address, files=files, headers=PT)
    assert "Seus papéis (Auditor) não permitem carregar planilhas" in words(page_of(refused, 403))
    [templates] = page_of(teo.get(address)).xpath("//a[contains(., 'Blank templates')]/@href")
    assert "treinamentos.xlsx" in ZipFile(io.BytesIO(teo.get(templates).content)).namelist()
    misnamed = words(page_of(teo.post(address, files={"files": ("x.csv", b"a\n1\n")}), 422))
    assert "Begin its name with one of pessoas" in misnamed
    assert "lastro permit" not in misnamed

    def authorities():
        permits = lastro.facts.subjects("workPermit")
        return {
            record.certification and record.certification.by
            for each in permits
            for record in lastro.facts.get(each, "status").records
        }

    assert "count for no release" in words(page_of(teo.post(address, files=files)))
    assert authorities() == {None}
    assert "verified in your name" in words(page_of(teo.post(address, files=files, data={"verified": "true"})))
    assert authorities() == {"teo"}


def test_a_list_tells_how_each_permit_ended_and_a_release_names_its_crew(lastro, signed_in):
    learn_of_the_permits(lastro)
    permit.check(lastro, "WP-10231", at="2030-01-01")
    [review] = permit.release(lastro.acting_as("bia"), "WP-10232").reviews
    teo = signed_in("safety", name="teo")
    for code, shown in (("wp-10231", "Blocked"), ("10232", "Waiting")):
        assert texts(page_of(teo.get("/cases", params={"q": code})), "//tbody//*[contains(@class, 'badge')]") == [shown]

    page = page_of(teo.get(f"/inbox/{review.id}", headers=PT))
    assert texts(page, "//label[@class='choice']//strong") == ["Liberar", "Não liberar"]
    assert f"Equipe: {lastro.facts.get('employee:EMP-221', 'name').value} (EMP-221)" in words(page)
    assert not any(raw in words(page) for raw in ("employee:", "SUBMITTED", "validUntil", "safety"))


def test_a_bill_is_listed_as_signed_and_its_appeal_gives_the_xml(lastro, signed_in):
    ana, audits, case = signed_in("auditor"), Audits(lastro), audit_the_bill(lastro)
    choices = texts(page_of(ana.get(f"/inbox/{case.reviews[0].id}", headers=PT)), "//label[@class='choice']//strong")
    assert {"Pagar", "Glosar"} < set(choices)
    typed = {"choice": "edit", "answer.due": "abc", "reason": "x"}
    refusal = words(page_of(ana.post(f"/inbox/{case.reviews[0].id}", data=typed, headers=PT), 422))
    assert "Valor a pagar (R$): deve ser um número." in refusal

    def listed():
        return texts(page_of(ana.get("/cases")), "//tbody//*[contains(@class, 'badge')]")

    audits.decide(case.id, "pay", Selection(all_open=True), by="ana", reason="Seen.")
    assert listed() == ["Not signed"]
    audits.sign(case.id, by="ana")
    assert listed() == ["Signed"]

    issue = Issue(number="1", payer_name="Saúde", payer_cnpj="11222333000181", protocol="7", received="2026-10-01")
    answer = Received(
        demonstrativo=File.of("d.xml", demonstrativo(lastro, case.id, issue)),
        days=30,
        changes=[{"glosa": "2026091501/4/1605", "words": "The fee was agreed."}],
    )
    address = f"/cases/{lastro.run('tiss-appeal', the_bill(), answer).id}"
    assert f"{address}/recurso" in page_of(ana.get(address)).xpath("//form/@action")
    assert page_of(ana.post(f"{address}/recurso"), 422).xpath("//*[@role='alert']")
    assert b"The fee was agreed." in ana.post(f"{address}/recurso", data={"number": "9"}).content

    undecided = lastro.run("tiss-appeal", the_bill(), Received(demonstrativo=answer.demonstrativo))
    said = page_of(ana.get(f"/cases/{undecided.id}")).xpath("string(//main)")
    assert "Start the appeal again" in said
    assert "--deadline" not in said
    assert "--appeal" not in said


def test_places_and_recipients_are_named_in_portuguese():
    places = [Citation("f", "v", locator, "") for locator in ("line 1, columns 2-9", "table 1 row 12")]
    assert [vocabulary.place_of(each).say("pt") for each in places] == ["linha 1, colunas 2-9", "tabela 1 linha 12"]
    assert vocabulary.word("recipient", "billing").say("pt") == "Faturamento"


def test_a_months_zip_opens_a_case_for_each_lot_and_tells_of_the_rest(lastro, signed_in):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.write(HOSPITAL / "bill.xml", "lote.xml")
        archive.writestr("cortado.xml", (HOSPITAL / "bill.xml").read_bytes()[:3000])
    ana = signed_in("auditor")
    [address] = page_of(ana.get("/start")).xpath("//a[contains(., 'a month of bills')]/@href")
    page = page_of(ana.post(address, files={"month": ("mes.zip", buffer.getvalue())}, headers=PT))
    [case] = lastro.cases.list()
    assert texts(page, f"//a[@href='/cases/{case.id}']") == ["lote.xml"]
    assert "cortado.xml, linha 64: isto não é XML válido: o arquivo termina antes do fim." in words(page)
    assert "Zip do mês é obrigatório" in words(page_of(ana.post(address, data={"received": ""}, headers=PT), 422))


def test_a_months_zip_replaces_no_audit_that_someone_decided_on(lastro, signed_in):
    case = audit_the_bill(lastro)
    Audits(lastro).decide(case.id, "pay", Selection(all_open=True), by="bia", reason="Seen.")
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.write(HOSPITAL / "bill.xml", "lote.xml")
    reply = signed_in("auditor").post("/start/audit/month", files={"month": ("mes.zip", buffer.getvalue())})
    assert "already been audited" in words(page_of(reply, 409))
    assert [each.id for each in lastro.cases.list()] == [case.id]


def test_terms_are_corrected_and_dropped_one_by_one(lastro, signed_in):
    text = """# Contrato

Entre a Operadora, CNPJ 11.222.333/0001-81, e o Hospital.

1. Os recursos de glosa serão apresentados em até 30 dias do recebimento do demonstrativo.

2. A diária do dia da alta não será paga.
"""
    files, ana = [File.of("Maria Silva.md", text.encode())], signed_in("admin")
    case = Contracts(lastro).propose(files).case
    assert lastro.cases.summary(case.id).label == "CNPJ 11.222.333/0001-81"
    assert not page_of(ana.get(f"/inbox/{case.reviews[0].id}")).xpath("//textarea[@class='code']")

    def press(page, status=200, **typed):
        [form] = page.xpath("//form[contains(@action, '/terms')]")
        reply = ana.post(form.action, data=dict(form.form_values()) | typed)
        return reply if status == 303 else page_of(reply, status)

    page = press(page_of(ana.get(f"/cases/{case.id}")), open="1", drop="2")
    page = press(page, 422, confirm="yes", reason="Read.", **{"term.dias": "muitos"})
    assert 'Term 1: dias cannot be "muitos"' in words(page)
    page = press(page, **{"term.dias": "45"})
    assert "Appeals are due in 45 days. Corrected" in words(page)
    assert Contracts(lastro).show(files).standing == "proposed"
    press(page, 303, confirm="yes")
    [term] = Contracts(lastro).show(files).terms().values()
    assert term.dias == 45
    assert "Confirmed by ana" in words(page_of(ana.get(f"/cases/{case.id}")))


@pytest.mark.parametrize(
    ("entry", "language", "typed", "expected"),
    [
        ({"tipo": "preco", "codigo": "1", "valor": "5"}, "pt", {"valor": "1.480"}, {"valor": "1480"}),
        ({"tipo": "preco", "codigo": "1", "valor": "5"}, "en", {"valor": "1,480.50"}, {"valor": "1480.50"}),
        (
            {"tipo": "equipe", "itens": "*", "percentuais": {"01": 30}},
            "pt",
            {"percentuais": "01: 32,5%; 02: 20"},
            {"percentuais": {"01": "32.5", "02": "20"}},
        ),
        (
            {"tipo": "sobra", "itens": {"codigos": ["1"], "tabela": "20"}, "paga": True},
            "pt",
            {"itens": "Diária; 3071*; -30715", "paga": "não"},
            {"itens": {"codigos": ["3071*"], "tipos": ["diaria"], "tabela": "20", "exceto": ["30715"]}, "paga": False},
        ),
    ],
)
def test_a_term_takes_what_a_person_types_and_keeps_the_rest(entry, language, typed, expected):
    entry = entry | {"clausula": "7.10", "vigencia_inicio": "01/02/2026"}
    shown = {box.name: box.text for box in boxes_of(to_term(entry), language)}
    assert corrected(entry, shown, language) == entry
    after = to_term(corrected(entry, shown | typed, language))
    assert after.model_dump(mode="json") == to_term(entry).model_dump(mode="json") | expected


def test_a_label_names_no_file(lastro, signed_in, finished):
    audited = Audits(lastro).run(Request(bill=File.of("Maria Silva.csv", TABLE)))
    files = {"draft": ("Maria Silva.md", b"The fee is R$ 20."), "sources": ("s.md", b"The fee is R$ 30.")}
    checked = finished(signed_in("admin").post("/start/factcheck", files=files))
    assert [lastro.cases.summary(each.id).label for each in (audited, checked)] == ["guia 77, R$ 5,00", ""]


def test_an_ended_session_gives_back_what_was_typed_and_the_way_in(new_client):
    browser = new_client(Accept="text/html", Referer="http://localhost/inbox/r1?to=auditor")
    typed = {"csrf": "stale", "reason": "<b>Seen</b> on the ward.", "password": "hunter2"}
    page = page_of(reply := browser.post("/inbox/r1", data=typed), 401)
    assert "Nothing of what you just sent was recorded" in words(page)
    assert texts(page, "//textarea") == [typed["reason"]]
    assert page.xpath("//main//a/@href") == ["/sign-in?next=%2Finbox%2Fr1%3Fto%3Dauditor"]
    assert "hunter2" not in reply.text
    assert "on the ward" not in browser.post("/inbox/r1", data=typed, headers={"Sec-Fetch-Site": "cross-site"}).text
