from pathlib import Path

import numpy as np
import pytest

from lastro import Effect, Flow, InputError, Lastro, LastroError, Value, role
from lastro.cases.erasure.sweep import KEPT_OF_A_TENANT
from lastro.knowledge.index.postings import POSTING
from lastro.knowledge.index.terms import term
from lastro.reviews import Ask, Choice
from lastro.store.sweeping import tenant_tables
from tests.operations.site import (
    JOAO,
    MAPPING,
    MARIA,
    SOURCES,
    STATUS,
    Finding,
    Inquiry,
    checking,
    event,
    fact,
    research,
    sql,
)

TRACES = ("emp-104", "zebedeu", "labirintite")


def populate(lastro, folder):
    """Gives the cases about João, and one that is not."""
    (folder / "aso-zebedeu.md").write_text("Zebedeu Brandão tem labirintite.", "utf-8")
    (folder / "rules.md").write_text("Helmets are blue.", "utf-8")
    lastro.documents.add(folder / "aso-zebedeu.md", owner="sst", subjects=JOAO)
    lastro.documents.add(folder / "rules.md", owner="sst")
    lastro.events.map([MAPPING])
    lastro.events.add(event("1"))
    lastro.facts.add(
        [
            fact(JOAO, "name", "Zebedeu Brandão"),
            fact(JOAO, STATUS, "EXPIRED", "sst"),
            fact("employee:EMP-7", STATUS, "VALID"),
            fact("permit:1", "ASSIGNED_TO", JOAO, type="RELATIONSHIP"),
            fact("permit:1", "signer", "employee:EMP-7"),
            fact("permit:1", "signer", JOAO),
        ]
    )
    lastro.search("exames de zebedeu brandao")
    inquiries = (
        Inquiry(question="labirintite"),
        Inquiry(question="helmets", about="EMP-104"),
        Inquiry(question="helmets"),
    )
    cited, declared, other = (lastro.run(research, each).id for each in inquiries)
    fork = lastro.cases.resume(lastro.cases.fork(cited).id).id
    return sorted([cited, declared, fork]), other


def everything(lastro):
    rows = {
        table: sql(lastro, f"SELECT * FROM {table} WHERE tenant = :tenant") for table in tenant_tables(lastro._database)
    }
    return {table: sorted(map(repr, found)) for table, found in rows.items()}


def traces(lastro, db):
    text = repr(everything(lastro)).encode()
    if not db.startswith("postgresql"):
        text += b"".join(path.read_bytes() for path in Path(db).parent.glob(f"{Path(db).name}*"))
    return [word for word in TRACES if word.encode() in text.lower()]


def test_an_erased_subject_is_gone_from_every_table_and_from_the_file(lastro, db, clock, tmp_path):
    cases, other = populate(lastro, tmp_path)
    sql(lastro, "INSERT INTO passage_vectors VALUES (:tenant, 'm', 0, 'd', :vector)", vector=b"12")
    assert traces(lastro, db) == list(TRACES)
    with Lastro(db, clock=clock) as elsewhere:
        assert len(elsewhere.documents.inventory()) == 2

        receipt = lastro.privacy.erase(JOAO, reason="request 17")

        assert [item.id for item in elsewhere.documents.inventory()] == ["rules.md"]
    assert (traces(lastro, db), list(receipt.cases), receipt.still_named_in) == ([], cases, ())
    postings = b"".join(block for (block,) in sql(lastro, "SELECT postings FROM posting_blocks WHERE tenant = :tenant"))
    assert term("word", "labirintite") not in np.frombuffer(postings, POSTING)["term"].tolist()
    assert (everything(lastro)["passage_vectors"], lastro.knowledge.versions.check_index().status) == ([], "READY")
    assert lastro.privacy.receipts(JOAO) == [receipt]
    assert lastro.cases.get(other).get(Finding).citations[0].quote == "Helmets are blue."
    assert (lastro.cases.verify(other).erased_by, lastro.facts.get("employee:EMP-7", STATUS).value) == (None, "VALID")
    assert lastro.facts.get("permit:1", "signer").status == "unknown"
    assert (lastro.reviews.list(), lastro.events.add(event("1")).counts["duplicate"]) == ([], 1)
    assert {each.error for each in lastro.duties.run()} == {None}


def test_an_erased_case_verifies_and_is_told_from_a_damaged_one(lastro, tmp_path):
    (case, *_), other = populate(lastro, tmp_path)
    receipt = lastro.privacy.erase(JOAO, reason="request 17")
    assert (lastro.cases.verify(case).erased_by, lastro.cases.get(case).result) == (receipt.id, None)
    assert (lastro.cases.timeline(case)[-1]["kind"], len(lastro.cases.list())) == ("erased", 4)
    for action in (lastro.cases.replay, lastro.cases.fork, lastro.cases.reproduce, lastro.cases.evidence):
        with pytest.raises(InputError, match="case_erased"):
            action(case)
    assert "erased" in {each.outcome for each in lastro.cases.reproduce(other)[0].readings}
    assert lastro.run(research, Inquiry(question="helmets", about="EMP-104")).get(Finding).citations
    sql(lastro, "DELETE FROM payloads WHERE tenant = :tenant")
    with pytest.raises(LastroError, match="case_content_damaged"):
        lastro.cases.verify(other)


def test_a_dry_run_changes_nothing_and_a_longer_id_is_someone_else(lastro, tmp_path, add_document):
    cases, _ = populate(lastro, tmp_path)
    lastro.facts.add([fact(MARIA, STATUS, "VALID"), fact("permit:2", "signer", MARIA)])
    add_document("minutes.md", "Presentes: Zebedeu Brandão.")
    lastro.reviews.list()
    before = everything(lastro)
    receipt = lastro.privacy.erase(JOAO, reason="request 17", dry_run=True)
    assert (list(receipt.cases), receipt.still_named_in, everything(lastro)) == (
        cases,
        ("document minutes.md",),
        before,
    )
    lastro.privacy.erase(JOAO, reason="request 17")
    assert (lastro.facts.get(MARIA, STATUS).value, lastro.facts.get("permit:2", "signer").value) == ("VALID", MARIA)


def test_a_code_that_is_a_number_does_not_take_other_peoples_events(lastro):
    lastro.events.map([MAPPING])
    lastro.events.add([event("1", subject="2025"), event("2", subject="7")])
    assert lastro.privacy.erase("employee:2025", reason="17").removed["events"] == 1
    assert [each["event"]["subject"] for each in lastro.events.received()] == ["7"]


def test_an_open_case_holds_an_erasure(lastro, add_document):
    add_document("rules.md", "Helmets are blue.")
    case = lastro.run(research, Inquiry(question="helmets", about="EMP-104", needs_approval=True))
    for erase in (lambda: lastro.privacy.erase(JOAO, reason="17"), lambda: lastro.privacy.erase_tenant(reason="17")):
        with pytest.raises(InputError, match=f"Case {case.id} is still open"):
            erase()
    lastro.cases.cancel(case.id)
    assert lastro.privacy.erase(JOAO, reason="17").cases == (case.id,)


@pytest.mark.parametrize("held", ["cases", "documents", "facts"])
def test_a_retention_rule_holds_an_erasure_until_it_runs_out(lastro, clock, tmp_path, held):
    populate(lastro, tmp_path)
    if held == "cases":
        lastro.privacy.retain_cases("research", "5y")
    elif held == "documents":
        lastro.privacy.retain_documents("documents", "5y")
    else:
        lastro.sources.set_policies([{"predicate": "aso", "retention": "5y"}])
        lastro.facts.add([fact(JOAO, "aso", "fit", validUntil="2025-12-31")])
    with pytest.raises(InputError, match="must be kept until 2030-12-31"):
        lastro.privacy.erase(JOAO, reason="17")
    assert lastro.facts.get(JOAO, "name").status == "known"
    clock.advance(days=5 * 366)
    assert lastro.privacy.erase(JOAO, reason="17").cases


def test_a_rule_may_have_cases_erased_once_they_outlive_it(lastro, clock):
    with pytest.raises(InputError, match="6mo"):
        lastro.privacy.retain_cases("research", "6m", then_erase=True)
    lastro.privacy.retain_cases("research", "30d", then_erase=True)
    old = lastro.run(research, Inquiry(question="first"))
    waiting = lastro.run(research, Inquiry(question="second", needs_approval=True))
    clock.advance(days=31)
    recent = lastro.run(research, Inquiry(question="third"))
    assert [lastro.duties.run("retention")[0].counts for _ in range(2)] == [{"erased": 1}, {"erased": 0}]
    assert [bool(lastro.cases.verify(each.id).erased_by) for each in (old, waiting, recent)] == [True, False, False]


class Payment(Value):
    to: str


def test_an_effect_of_an_erased_case_is_still_never_repeated(lastro):
    paid = []

    @role(never="pay twice", effect=Effect(key=lambda inquiry: inquiry.about))
    def pay(inquiry: Inquiry) -> Payment:
        paid.append(inquiry.about)
        return Payment(to=inquiry.about)

    flow = Flow("pay", roles=[pay], goal=Payment)
    lastro.run(flow, Inquiry(question="", about=JOAO))
    lastro.privacy.erase(JOAO, reason="17")
    assert (lastro.run(flow, Inquiry(question="", about=JOAO)).status, paid) == ("partial", [JOAO])


def test_erasing_a_tenant_empties_every_table_that_has_one_even_a_new_one(lastro, db, tmp_path):
    cases, other = populate(lastro, tmp_path)
    with lastro._database.transaction() as connection:
        connection.run_script("CREATE TABLE added_later (tenant TEXT, words TEXT)")
    sql(lastro, "INSERT INTO added_later VALUES (:tenant, 'zebedeu')")
    neighbour = lastro.acting_as("bia", tenant="neighbour")
    neighbour.sources.add(SOURCES)
    neighbour.facts.add([fact("employee:1", "name", "Rui")])
    before = everything(neighbour)

    receipt = lastro.privacy.erase_tenant(reason="contract ended")

    left = {table: len(rows) for table, rows in everything(lastro).items() if rows and table not in KEPT_OF_A_TENANT}
    assert left == {"knowledge_settings": 1, "fact_writes": 1}  # the revision of the erasure itself
    assert (traces(lastro, db), everything(neighbour)) == ([], before)
    assert [lastro.cases.verify(case).erased_by for case in receipt.cases] == [receipt.id] * len([*cases, other])
    assert (len(lastro.search("helmets").hits), lastro.sources.all()) == (0, [])


def test_no_table_lacks_a_tenant(lastro):
    unowned = lastro._database.tables() - tenant_tables(lastro._database).keys()
    assert {table for table in unowned if not table.startswith(("procrastinate_", "sqlite_"))} == {"store_format"}


def test_a_case_is_about_whoever_it_asked_the_facts_about(lastro):
    lastro.facts.add([fact(MARIA, STATUS, "VALID")])
    asked, _ = (lastro.run(checking, Inquiry(question="", about=code)) for code in ("EMP-104", "EMP-1040"))
    assert lastro.privacy.erase(JOAO, reason="17").cases == (asked.id,)


def test_an_id_is_found_at_any_depth_and_a_record_with_only_the_name_is_listed(lastro):
    guess = {"type": "INFERENCE", "model": "m", "promptVersion": "1", "inputReferences": [{"of": JOAO}]}
    *_, named = lastro.facts.add(
        [
            fact(JOAO, "name", "Zebedeu Brandão"),
            fact("accident:1", "report", {"victims": [{"id": JOAO}], "harm": "labirintite"}),
            fact("accident:1", "cause", "labirintite", **guess),
            fact("accident:2", "report", {"lines": ["Ontem,\nZEBEDEU BRANDAO caiu."]}),
        ]
    ).ids
    assert lastro.privacy.erase(JOAO, reason="17").still_named_in == (f"record {named} (accident:2 report)",)
    assert "labirintite" not in repr(everything(lastro))


def test_a_precedent_goes_with_the_case_that_set_it(lastro):
    @role(never="decide")
    def asker(inquiry: Inquiry) -> Finding | Ask:
        return Ask("Waive?", approve=Choice("It is waived.", Finding(citations=())), scope="waiver")

    flow = Flow("waiver", roles=[asker], goal=Finding)
    case = lastro.run(flow, Inquiry(question=JOAO))
    lastro.reviews.decide(case.reviews[0].id, "approve", by="Bia", reason="Ele tem labirintite.")
    lastro.cases.resume(case.id)
    follower = lastro.run(flow, Inquiry(question="someone else"))
    assert follower.status == "completed"

    receipt = lastro.privacy.erase(JOAO, reason="17")

    assert (receipt.cases, receipt.still_named_in) == ((case.id,), (f"case {follower.id}",))
    assert "labirintite" not in repr(everything(lastro)["fact_statements"])
    assert lastro.run(flow, Inquiry(question="a third")).status == "waiting"


def test_a_mistyped_id_gets_no_receipt_and_an_erasure_can_be_repeated(lastro):
    lastro.facts.add([fact(JOAO, STATUS, "VALID")])
    with pytest.raises(InputError, match="erasure_nothing_found"):
        lastro.privacy.erase("employee:EMP-140", reason="17")
    assert [lastro.privacy.erase(JOAO, reason="17").removed["records"] for _ in range(2)] == [1, 0]
    assert len(lastro.privacy.receipts()) == 2
