"""What the console asks, or refuses in place, before something is lost."""

from lastro.flows.audit import Audits, Selection
from tests.server.console.examples import HOSPITAL, audit_the_bill
from tests.server.console.reading import page_of, words


def upload(client, **data):
    return client.post("/start/audit", data=data, files={"bill": ("bill.xml", (HOSPITAL / "bill.xml").read_bytes())})


def test_an_upload_replaces_a_decided_audit_only_once_that_is_agreed(lastro, signed_in):
    case, rui = audit_the_bill(lastro), signed_in("auditor", name="rui")
    Audits(lastro).decide(case.id, "pay", Selection(items=("22",)), by="bia", reason="Agreed.")

    page = page_of(upload(rui), 409)
    assert f"Case {case.id} has decisions by bia, on 1 line." in words(page)
    assert [(each.id, each.superseded_by) for each in lastro.cases.list()] == [(case.id, None)]
    [agreed] = page.xpath("//input[@name='_replace']/@value")
    assert upload(rui, _replace=agreed).headers["location"] == f"/cases/{lastro.cases.get(case.id).superseded_by}"


def test_an_amount_above_the_line_is_refused_in_place_and_the_one_recorded_is_shown(lastro, signed_in):
    review, rui = audit_the_bill(lastro).reviews[0], signed_in("auditor", name="rui")
    form = {"choice": "edit", "reason": "Agreed."}
    [due] = page_of(rui.get(f"/inbox/{review.id}")).xpath("//input[contains(@name, 'due')]/@name")
    assert "between zero and" in words(page_of(rui.post(f"/inbox/{review.id}", data=form | {due: "99000.00"}), 422))
    following = rui.post(f"/inbox/{review.id}", data=form | {due: "1.23"}).headers["location"]
    assert "1.23" in words(page_of(rui.get(following)))


def test_a_demand_reaches_the_role_that_the_console_calls_so_and_says_when_nobody_has_it(lastro, signed_in):
    ana, teo = signed_in("auditor"), signed_in("safety", name="teo")
    assert "Segurança" in page_of(ana.get("/demands/new?lang=pt")).xpath("//datalist/option/@value")

    def send(to):
        return ana.post("/demands/new", data={"to": to, "request": "Look.", "expects": "A word."}).headers["location"]

    reached = page_of(teo.get(send("Segurança")))
    assert reached.xpath("//*[@value='take']")
    assert "No user or token" not in words(reached)
    assert "No user or token has the role “Juridico”" in words(page_of(ana.get(send("Juridico"))))
