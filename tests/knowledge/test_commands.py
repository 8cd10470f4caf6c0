from pathlib import Path

from lastro import Flow, Value, role
from lastro.reviews import Ask, Choice


def test_a_refused_file_exits_2_with_the_whole_report(base, cli):
    base.write("d/a.txt", "7.3 Valem os preços da tabela.")
    base.write("d/b.pdf", "")
    report = cli("docs add d --owner RH --json", code=2)
    assert (report["error"]["code"], report["refused"][0]["code"]) == ("documents_refused", "file_empty")
    assert report["counts"]["added"] == 1
    assert "recusado" in cli("docs add d --owner RH --lang pt", code=2)
    assert cli("search preços --json")["hits"][0]["citation"]["source"] == "a.txt"


def test_a_citation_opens_after_its_document_was_replaced_and_revoked(base, cli):
    base.write("a.txt", "CLÁUSULA 7ª - PREÇOS\n7.3 Valem os [red]preços[/red] da tabela.")
    cli("docs add a.txt --id contrato --owner RH --readers rh,auditor")
    citation = cli("search preços --as-role auditor --json")["hits"][0]["citation"]
    base.write("b.txt", "Outro texto.")
    cli("docs add b.txt --id contrato --owner RH")
    assert cli("docs revoke contrato --reason Rescindido --json")["status"] == "revoked"

    opening = f"docs show contrato --version {citation['version']}"
    assert cli(f"{opening} --json", code=2)["error"]["code"] == "document_not_found"
    assert cli(f"{opening} --as-role rh --locator '{citation['locator']}' --json")["passages"] == [citation]
    assert "[red]preços[/red]" in cli(f"{opening} --as-role rh --locator 7")
    cli(f"{opening} --as-role rh --out copia.txt")
    assert "could not be created" in cli(f"{opening} --as-role rh --out b.txt", code=2)
    assert Path("copia.txt").read_bytes() == Path("a.txt").read_bytes()
    assert "Rescindido" in cli("docs show contrato --as-role rh")


def test_the_inventory_flags_what_needs_attention(base, cli):
    base.write("a.md", "---\nreview_every: anual\nlast_reviewed: 2020-01-01\n---\nTexto.")
    base.write("b.md", "Texto.")
    cli("docs add a.md --owner RH")
    cli("docs add b.md --owner RH --readers rh --valid-until 2999-01-01 --collection normas")
    flags = {each["id"]: each["flags"] for each in cli("docs list --json")["documents"]}
    assert flags == {"a.md": ["overdue", "open_ended", "whole_tenant"], "b.md": []}
    assert "review overdue" in cli("docs list --due")
    assert cli("docs list --collection normas --as-role sst --json") == {"documents": []}
    cli("docs reviewed a.md --note Conferido")
    cli("docs add a.md --owner RH")
    assert "No documents" in cli("docs list --due")


def test_a_global_document_answers_every_tenant_and_none_can_revoke_it(base, cli):
    base.write("a.txt", "Prazo.")
    cli("docs add a.txt --owner TI --global")
    assert cli("search prazo --tenant acme --json")["hits"][0]["explain"]["global"]
    assert "--global" in cli("docs revoke a.txt --reason Errado --tenant acme", code=2)
    cli("docs revoke a.txt --reason Errado --global")
    assert cli("search prazo --tenant acme --json")["hits"] == []


def test_the_glossary_and_the_zone_are_the_tenants_own(base, cli):
    base.put("a.txt", "A permissão de trabalho vale por um turno.")
    assert cli("glossary add PT permissão de trabalho --json") == {"glossary": {"PT": "permissão de trabalho"}}
    assert base.sources("PT") == ["a.txt"]
    assert "empty" in cli("glossary list --tenant acme")
    cli("glossary remove pt")
    assert base.sources("PT") == []
    assert "glossary_term_not_found" in cli("glossary remove pt", code=2)
    assert cli("settings zone America/Manaus --json") == cli("settings zone --json") == {"zone": "America/Manaus"}
    assert "bad_zone" in cli("settings zone Brasil", code=2)


def test_many_questions_are_answered_by_id_and_each_is_recorded(base, cli):
    base.put("a.txt", "Prazo de entrega.")
    base.write("q.jsonl", '{"_id": "q1", "text": "prazo de entrega"}\n{"_id": 2, "text": "férias"}')
    results = cli("search --queries q.jsonl --json")["results"]
    assert {id: each["answered"] for id, each in results.items()} == {"q1": True, "2": False}
    cli("search salários --as-role rh")
    assert [each["question"] for each in cli("queries --json")["queries"]] == ["férias", "prazo de entrega"]
    assert "salários" in cli("queries --as-role rh --limit 1")
    assert cli("queries --tenant acme --json") == {"queries": []}


class Doubt(Value):
    text: str


class Ruling(Value):
    upheld: bool


@role(never="decide")
def clerk(doubt: Doubt) -> Ruling | Ask:
    return Ask(doubt.text, approve=Choice("It stands.", Ruling(upheld=True)))


def test_the_record_of_a_search_has_its_addresses_its_revision_and_the_decision_that_followed(base):
    entry = base.put("a.txt", "Prazo de entrega.")
    case = base.lastro.run(Flow("ruling", roles=[clerk], goal=Ruling), Doubt(text="Vale?"))
    base.search("prazo", case=case.id)
    base.clock.advance(hours=1)
    base.lastro.reviews.decide(case.reviews[0].id, "approve", by="bia", reason="Confere.")
    [query] = base.lastro.knowledge.queries(case=case.id)
    assert (query["by"], query["asked_at"], query["revision"]) == ("ana", "2026-01-01T12:00:00+00:00", 1)
    assert (query["hits"][0]["version"], "quote" in query["hits"][0]) == (entry.version, False)
    assert [(each["by"], each["choice"]) for each in query["decisions"]] == [("bia", "approve")]
