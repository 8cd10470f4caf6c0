from tests.server.console.examples import JOAO, learn_of_the_permits
from tests.server.console.reading import page_of, texts, words

ENTITY = f"/knowledge/entity?subject={JOAO}"


def test_a_document_is_added_found_and_revoked_within_its_roles_and_tenant(signed_in):
    ana, memo = signed_in("curator", "rh"), {"files": ("férias #1.md", "# Férias\n\nO abono é de dez dias.".encode())}
    assert ana.post("/knowledge/documents/new", data={"owner": "RH"}).status_code == 422
    added = page_of(ana.post("/knowledge/documents/new", data={"owner": "RH", "readers": "rh"}, files=memo))
    [address] = added.xpath("//ul[contains(@class, 'rows')]//a/@href")
    found = words(page_of(ana.get("/knowledge?q=abono")))
    assert "dez dias" in found
    assert "Has your words" in found
    assert b"dez dias" in ana.get(page_of(ana.get(address)).xpath("//a[contains(., 'Download')]/@href")[0]).content

    for other in (signed_in("curator", name="bia"), signed_in("curator", "rh", name="rui", tenant="other")):
        for listing in ("/knowledge?q=abono", "/knowledge/documents"):
            assert "férias" not in other.get(listing).text.lower()
        assert other.get(address).status_code == 404
        assert other.post(address, data={"action": "revoke", "reason": "No."}).status_code == 404

    ana.post(address, data={"action": "revoke", "reason": "Outdated."})
    assert "dez dias" not in ana.get("/knowledge?q=abono").text


def test_an_entity_shows_what_was_known_then_beside_what_is_known_now(lastro, clock, signed_in):
    learn_of_the_permits(lastro)
    clock.advance(hours=1)
    lastro.facts.add([{"type": "ENTITY", "subjectId": JOAO, "predicate": "name", "object": "J. Silva"}], source="sst")
    ana = signed_in("viewer")
    page = page_of(ana.get(ENTITY))
    assert "Sources disagree" in words(page)
    assert "WP-10231 · Assigned to" in words(page)
    assert "validUntil" not in words(page)
    then = page_of(ana.get(page.xpath("//tbody//a[contains(@href, 'known_at')]/@href")[-1]))
    assert texts(then, "//tr[@class='changed']/*")[:3] == ["Name Changed", "João da Silva", "J. Silva"]
    assert "Equipment PPE-001, valid until" in texts(then, "(//table)[1]//tr[not(@class)]/th")
    assert signed_in("admin", name="rui", tenant="other").get(ENTITY).status_code == 404


def test_a_restricted_fact_is_on_no_page_of_those_without_its_role(lastro, signed_in):
    learn_of_the_permits(lastro)
    diagnosis = {"type": "FACT", "subjectId": JOAO, "predicate": "diagnosis", "object": "labirintite"}
    lastro.facts.add([diagnosis], source="sst", readers=["medical"])
    doctor, ana = signed_in("viewer", "medical", name="bia"), signed_in("safety")
    for address in (ENTITY, f"{ENTITY}&known_at=2099-01-01", "/knowledge?q=diagnosis+EMP-104"):
        assert "labirintite" in doctor.get(address).text
        assert "labirintite" not in ana.get(address).text


def test_a_correction_keeps_its_type_and_counts_once_another_person_validates_it(lastro, signed_in):
    learn_of_the_permits(lastro)
    lastro.facts.add([{"type": "FACT", "subjectId": JOAO, "predicate": "hours", "object": 8}], source="sst")
    ana, bia = signed_in("curator"), signed_in("curator", name="bia")
    said = {"record": lastro.facts.get(JOAO, "hours").records[0].id, "reason": "The certificate."}
    assert ana.post(f"/knowledge/entity/correct?subject={JOAO}", data=said | {"value": "many"}).status_code == 422
    ana.post("/knowledge/entity/correct", data=said | {"value": "40"})
    assert lastro.facts.get(JOAO, "hours").value == 8
    assert "Validate" not in texts(page_of(ana.get(ENTITY)), "//button")
    [record] = page_of(bia.get(ENTITY)).xpath("//form[contains(@action, 'validate')]/input[@name='record']/@value")
    assert ana.post(f"/knowledge/entity/validate?subject={JOAO}", data=said | {"record": record}).status_code >= 400
    bia.post("/knowledge/entity/validate", data=said | {"record": record})
    assert lastro.facts.get(JOAO, "hours").value == 40


def test_an_alert_is_in_plain_words_and_is_acknowledged(lastro, signed_in):
    learn_of_the_permits(lastro)
    ana = signed_in("curator")
    page = page_of(ana.get("/knowledge/alerts?lang=pt"))
    assert "“Treinamento NR10, válido até” (EMP-104)" in words(page)
    ana.post(page.xpath("//main//form/@action")[0], data={"note": "Asked the LMS."})
    assert "Seen by ana: Asked the LMS." in words(page_of(ana.get("/knowledge/alerts?lang=en")))


def test_what_expires_is_counted_from_a_day(lastro, signed_in):
    learn_of_the_permits(lastro)
    ana = signed_in("viewer")
    assert "14 days left" in words(page_of(ana.get("/knowledge/expiring?at=2026-08-01&days=14")))
    assert "Nothing runs out" in words(page_of(ana.get("/knowledge/expiring?at=2026-08-01&days=13")))


def test_a_demand_goes_from_its_sender_to_its_recipient_and_back(lastro, signed_in):
    ana, bia, rui = signed_in("operator"), signed_in("rh", name="bia"), signed_in("rh", name="rui")
    asked = {"to": "rh", "request": "Who is on leave?", "expects": "A list."}
    address = ana.post("/demands/new", data=asked, files={"sources": ("crew.txt", b"Crew.")}).headers["location"]
    assert address in page_of(bia.get("/demands?to=rh&status=new")).xpath("//a/@href")
    assert "Take it" not in words(page_of(ana.get(address)))
    assert ana.post(address, data={"action": "take"}).status_code == 403

    bia.post(address, data={"action": "ask", "question": "Which month?"})
    assert "Which month?" in words(page_of(ana.get(address)))
    ana.post(address, data={"action": "clarify", "text": "May."})
    bia.post(address, data={"action": "take"})
    assert "bia" in texts(page_of(rui.post(address, data={"action": "take"}), 409), "//*[@role='alert']")[0]
    assert "Send the answer" in words(page_of(bia.get(address)))
    bia.post(address, data={"action": "answer", "result": "Nobody."}, files={"files": ("list.txt", b"None.")})

    page = page_of(ana.get(address))
    assert "Nobody." in words(page)
    assert [ana.get(each).content for each in page.xpath("//a[@class='cite']/@href")] == [b"Crew.", b"None."]
