import json
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lastro import InputError, LastroError, Principal
from tests.operations.site import JOAO, MAPPING, MARIA, SOURCES, STATUS, Inquiry, checking, event, fact, research, sql

DAYS = [f"2025-12-0{day}" for day in range(1, 7)]


def found(lastro, words, **options):
    return [hit.citation.quote for hit in lastro.search(words, **options).hits]


def test_a_rollback_answers_as_the_bundle_did_and_keeps_history(lastro, clock, add_document):
    versions = lastro.knowledge.versions
    add_document("rules.md", "Helmets are blue.")
    [original] = lastro.facts.add([fact(JOAO, STATUS, "VALID")]).ids
    bundle = versions.bundle("v12")
    clock.advance(hours=5)
    add_document("rules.md", "Helmets are red.")
    add_document("new.md", "Helmets are optional.")
    lastro.facts.add([fact(JOAO, STATUS, "EXPIRED"), fact(MARIA, STATUS, "VALID"), fact(JOAO, STATUS, "?", "sst")])
    assert (versions.snapshot().checksum != bundle.checksum, len(lastro.reviews.list())) == (True, 1)
    clock.advance(hours=1)
    before = clock.now()
    clock.advance(hours=1)

    done = versions.rollback("v12", reason="bad import")

    answer = lastro.facts.get(JOAO, STATUS)
    assert (done.documents, done.facts, done.same_checksum, versions.verify("v12")) == (2, 3, True, "intact")
    assert (answer.value, answer.records[0].id, round(answer.age.total_seconds() / 3600)) == ("VALID", original, 7)
    assert (found(lastro, "helmets"), lastro.facts.get(MARIA, STATUS).status) == (["Helmets are blue."], "unknown")
    assert (lastro.reviews.list(), versions.check_index().status) == ([], "READY")
    assert lastro.facts.get(JOAO, STATUS, known_at=before).status == "conflict"
    assert len(found(lastro, "helmets", known_at=before)) == 2
    told = lastro.events.outgoing(done.revision - 1)
    assert "VALID" in [each.data["object"] for each in told if each.type == "KnowledgeUpdated"]
    assert {each.data["documentId"] for each in told if each.type == "DocumentChanged"} == {"rules.md", "new.md"}
    assert versions.rollback("v12", reason="again").revision == done.revision


_CLAIMS = st.lists(
    st.builds(
        lambda value, ends, observed: fact(
            JOAO, STATUS, value, validFrom=min(ends), validUntil=max(ends), observedAt=observed, deleted=value is None
        ),
        st.sampled_from(["A", "B", None]),
        st.tuples(st.sampled_from(DAYS), st.sampled_from(DAYS)),
        st.sampled_from([None, *DAYS[:3]]),
    ),
    min_size=1,
    max_size=4,
)


@settings(max_examples=25)
@given(first=_CLAIMS, second=_CLAIMS)
def test_rolling_back_and_forth_gives_each_bundles_values_on_every_day(lastro, first, second):
    tenant = lastro.acting_as("ana", tenant=uuid.uuid4().hex)
    tenant.sources.add(SOURCES)
    expected = {}
    for name, claims in (("first", first), ("second", second)):
        tenant.facts.add(claims)
        tenant.knowledge.versions.bundle(name)
        expected[name] = [tenant.facts.get(JOAO, STATUS, at=day).value for day in DAYS]
    for name in ("first", "second", "first"):
        assert tenant.knowledge.versions.rollback(name, reason="test").same_checksum
        assert [tenant.facts.get(JOAO, STATUS, at=day).value for day in DAYS] == expected[name]


def test_a_rollback_undoes_no_revocation_and_keeps_to_its_scope(lastro, add_document):
    add_document("rules.md", "Helmets are blue.", collection="safety")
    [id] = lastro.facts.add([fact(JOAO, STATUS, "VALID")]).ids
    snapshot = lastro.knowledge.versions.snapshot(["safety", "employee:"])
    lastro.documents.revoke("rules.md", reason="wrong")
    lastro.facts.revoke(id, reason="forged")
    lastro.facts.add([fact(JOAO, STATUS, "NEW"), fact("permit:1", "status", "OPEN")])
    assert lastro.knowledge.versions.verify(snapshot.id) == "intact"
    assert not lastro.knowledge.versions.rollback(snapshot.id, reason="test").same_checksum
    assert (found(lastro, "helmets"), lastro.facts.get(JOAO, STATUS).status) == ([], "unknown")
    assert lastro.facts.get("permit:1", "status").value == "OPEN"


def test_a_bundle_notices_that_its_records_were_altered(lastro):
    versions = lastro.knowledge.versions
    lastro.facts.add([fact(JOAO, STATUS, "EXPIRED")])
    versions.bundle("v1")
    with pytest.raises(InputError, match="bundle_name_invalid"):
        versions.bundle("v1")
    sql(lastro, """UPDATE fact_statements SET object = '"VALID"' WHERE tenant = :tenant""")
    assert versions.verify("v1") == "damaged"
    with pytest.raises(LastroError, match="snapshot_damaged"):
        versions.rollback("v1", reason="test")


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM posting_blocks WHERE tenant = :tenant",
        "DELETE FROM passages WHERE tenant = :tenant AND number = 0",
        "UPDATE passages SET body = REPLACE(body, 'blue', 'pink') WHERE tenant = :tenant",
        "DELETE FROM fact_words WHERE tenant = :tenant",
    ],
)
def test_a_damaged_index_is_found_and_rebuilt(lastro, add_document, damage):
    add_document("rules.md", "# Gear\n\nHelmets are blue.\n\n# Pay\n\nCPF 529.982.247-25 is paid.", sensitive="cpf")
    add_document("prices.csv", "item;price\nHelmets;10,00\nGloves;2,00\n")
    lastro.facts.add([fact(JOAO, "name", "João Helmets")])
    versions, before = lastro.knowledge.versions, lastro.search("helmets blue").hits
    assert versions.check_index().status == "READY"
    sql(lastro, damage)
    alerts = lastro.knowledge.alerts
    assert lastro.duties.run("index")[0].counts["faults"] > 0
    assert [each.alert.kind for each in alerts.open()] == ["KNOWLEDGE_DRIFT"]
    assert (versions.check_index().status, alerts.open()[0].alert.kind) == ("DRIFTED", "KNOWLEDGE_DRIFT")
    assert (versions.rebuild_index().status, alerts.open()) == ("READY", [])
    assert lastro.duties.run("index")[0].counts == {"versions": 2, "faults": 0}
    after = lastro.search("helmets blue").hits
    assert [(hit.citation, hit.score) for hit in after] == [(hit.citation, hit.score) for hit in before]


def test_a_case_records_its_versions_and_its_readings_are_reproduced(lastro, clock, add_document):
    add_document("rules.md", "Helmets are blue.", valid_until="2026-01-10")
    revision = lastro.knowledge.health().revision
    case = lastro.run(research, Inquiry(question="helmets"))
    clock.advance(days=30)
    lastro.documents.revoke("rules.md", reason="wrong")
    lastro.sources.set_policies([{"predicate": "training:", "freshness": "1h"}])
    [step] = lastro.cases.reproduce(case.id)
    assert (step.flow_version, step.knowledge.revision) == ("7", revision)
    assert step.policy_version != lastro.knowledge.versions.snapshot().policy_version
    assert {(each.outcome, each.changed_since) for each in step.readings} >= {("reproduced", True)}
    sql(lastro, "UPDATE document_changes SET version = 'other' WHERE tenant = :tenant AND kind = 'edition'")
    assert "differs" in {each.outcome for each in lastro.cases.reproduce(case.id)[0].readings}


def test_the_chain_from_a_decision_to_its_sources_is_valid_prov(lastro, add_document):
    from prov.model import ProvAttribution, ProvDerivation, ProvDocument

    add_document("regras de proteção.md", "Helmets are blue.")
    case = lastro.run(research, Inquiry(question="helmets", needs_approval=True))
    lastro.reviews.decide(case.reviews[0].id, "approve", by="João <b>", reason="checked")
    lastro.cases.resume(case.id)

    document = ProvDocument.deserialize(content=json.dumps(lastro.cases.evidence(case.id).to_prov()), format="json")

    def ends(kind):
        return {
            tuple(str(document.get_record(end)[0].label) for end in each.args[:2])
            for each in document.get_records(kind)
        }

    decision = f"{case.reviews[0].id}: approve"
    assert (decision, "regras de proteção.md") in ends(ProvDerivation)
    assert {(decision, "João <b>"), ("regras de proteção.md", "sst"), ("Inquiry", "ana")} <= ends(ProvAttribution)
    assert "wasGeneratedBy" in document.get_provn()


def test_a_reading_of_facts_is_reproduced_after_they_go_stale_and_are_revoked(lastro, clock):
    [id] = lastro.facts.add([fact(JOAO, STATUS, "VALID")]).ids
    case = lastro.run(checking, Inquiry(question="", about="EMP-104"))
    clock.advance(days=3)
    lastro.facts.revoke(id, reason="forged")
    lastro.sources.revoke("lms", reason="breached")
    [step] = lastro.cases.reproduce(case.id)
    assert [(each.outcome, each.changed_since) for each in step.readings] == [("reproduced", True)]


def test_a_chain_reaches_the_event_behind_a_fact_only_for_those_who_may_read_it(lastro):
    lastro.events.map([MAPPING | {"facts": [MAPPING["facts"][0] | {"readers": "safety"}]}])
    lastro.events.add(event("e-1"))
    safety = lastro.acting_as(Principal("bia", frozenset(["safety"])))
    case = safety.run(checking, Inquiry(question="", about="EMP-104"))
    steps = [(relation, node.type, node.label) for _, relation, node in safety.cases.evidence(case.id).outline()]
    assert {("wasDerivedFrom", "Upload", "/lms#e-1"), ("wasAttributedTo", "Source", "lms")} <= set(steps)
    assert STATUS not in json.dumps(lastro.cases.evidence(case.id).to_prov())


def test_a_chain_tells_what_was_set_aside_from_what_was_used(lastro):
    lastro.sources.add([{"sourceId": "bot", "sourceType": "AGENT", "authorityLevel": "AUTHORITATIVE"}])
    guess = fact(JOAO, STATUS, "EXPIRED", type="INFERENCE", model="m", promptVersion="1", inputReferences=["x"])
    lastro.facts.add([fact(JOAO, STATUS, "VALID"), fact(JOAO, STATUS, "EXPIRED", "bot"), guess])
    chain = lastro.cases.evidence(lastro.run(checking, Inquiry(question="", about="EMP-104")).id)
    aside = [(relation, node.attributes["status"]) for _, relation, node in chain.outline() if node.type == "SetAside"]
    assert aside == [("wasInfluencedBy", "SET_ASIDE")] * 2
    assert "AUTHORITATIVE" not in json.dumps(chain.to_prov())
