from pathlib import Path

from tests.facts.site import GUESS, JOAO, NR10, PERMIT, fact, relation


def people(site):
    site.put(
        fact("João da Silva", "sst", JOAO, "name", type="ENTITY"),
        fact({"name": "Joao Souza", "aliases": ["lms:worker-7"]}, "sst", "employee:EMP-7", "is", type="ENTITY"),
        relation(PERMIT, "ASSIGNED_TO", "JOAO DA SILVA"),
        relation(PERMIT, "REQUIRES", "training:NR10"),
        fact("2026-09-15"),
    )


def test_names_and_outside_ids_resolve_to_semantic_ids(site):
    people(site)
    site.put(fact("2027-01-01", subject="lms:worker-7"))
    assert site.facts.get("employee:EMP-7", NR10).value == "2027-01-01"
    assert [each.id for each in site.facts.find("joão")] == [JOAO, "employee:EMP-7"]
    assert site.facts.find("silva joao") == [(JOAO, "João da Silva", False)]
    assert site.facts.find("wp 10231") == [(PERMIT, None, True)]
    assert (site.facts.find("joão", kind="workPermit"), site.facts.find("?")) == ([], [])
    assert (site.facts.subjects("training"), list(site.facts.about(JOAO, "training:"))) == (["training:NR10"], [NR10])


def test_a_name_that_two_people_have_is_refused_and_a_weak_alias_moves_nothing(site):
    people(site)
    site.put(fact("joão da silva", "sst", "employee:EMP-9", "name"))
    assert "any of employee:EMP-104, employee:EMP-9" in site.refusal(fact("x", subject="João da Silva"))
    site.put(*(fact(JOAO, source, "employee:EMP-9", "alias") for source in ("sheet", "bot")))
    site.put(fact("mine"))
    assert site.get().value == "mine"


def test_a_walk_is_bounded_and_sees_only_what_holds_and_may_be_read(site):
    site.put(*(relation(f"n:{step}", "NEXT", f"n:{(step + 1) % 5}") for step in range(5)))
    site.put(relation("n:0", "SEES", "n:3", readers="medical"), relation("n:0", "WAS", "n:2", validUntil="2025-01-01"))
    site.put(relation("n:0", "GUESSED", "n:4", "bot"))

    def reached(*predicates, **options):
        return [each.object for each in site.facts.walk("n:0", *predicates, direction="out", **options).relations]

    assert reached() == ["n:1", "n:2"]
    assert reached(depth=99) == ["n:1", "n:2", "n:3", "n:4", "n:0"]
    assert (reached("SEES", roles="medical"), reached("WAS", at="2024-01-01")) == (["n:3"], ["n:2"])
    assert [site.facts.walk("n:0", limit=limit).truncated for limit in (3, 4)] == [True, False]
    assert [each.subject for each in site.facts.relations("n:0", direction="in")] == ["n:4"]


def test_a_search_finds_facts_and_documents_together(site):
    people(site)
    Path("nr10.txt").write_text("O treinamento de NR10 vale por dois anos.", "utf-8")
    site.lastro.documents.add("nr10.txt", owner="SESMT", embed=False)
    site.put(fact("andaime interditado", subject="site:1", predicate="note"), fact("vencido", **GUESS))

    def found(text, **options):
        results = site.lastro.search(text, mode="lexical", **options)
        return results.answered, [hit.citation.locator for hit in results.hits]

    answered, places = found("NR10 do João Silva")
    assert (answered, places[0], "start" in places) == (True, f"{JOAO} {NR10}", True)
    assert found("WP-10231 NR10 validUntil")[1][0] == f"{JOAO} {NR10}"
    assert found("andaimes interditados") == (True, ["site:1 note"])
    assert found("vencido") == found("EMP-999") == found("EMP-104", collections="documents") == (False, [])
    assert found("EMP-104", known_at="2025-12-31") == (False, [])
    site.policy("name", readers="rh")
    assert (found("Silva"), found("Silva", roles="rh")[0]) == ((False, []), True)
    assert site.of("other").lastro.search("EMP-104", mode="lexical").hits == ()
