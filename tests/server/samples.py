"""Real things for the walk of the route table, one for each kind of path parameter."""

from pathlib import Path

from lastro import Flow, Reason, Value, role
from lastro.knowledge.connectors import standing
from lastro.reviews import Ask, Choice

PRIVATE = "Zuleica"
"""It is in every sample, and may reach no other tenant."""

SAMPLES = {}
"""By a parameter's name, or by "segment/{name}" where one name stands for different things."""

SHARED = set()
"""Parameters whose value alone names no tenant's data, such as a flow or the name of a case's report."""

BODIES = {}
"""By "METHOD /path": the keywords of a request, where the least one that its schema allows is refused too early."""


def sample(*keys, shared=False):
    """Register `make(lastro) -> id`, which is called once, with the workspace of the tenant that owns the thing."""

    def register(make):
        SAMPLES.update(dict.fromkeys(keys, make))
        SHARED.update(keys if shared else ())
        return make

    return register


class Patient(Value):
    name: str


class Cleared(Value):
    pass


@role(never="decide")
def asker(patient: Patient) -> Cleared | Ask:
    return Ask(f"Discharge {patient.name}?", approve=Choice("They go home.", Cleared()), to="auditor")


discharge = Flow("discharge", roles=[asker], goal=Cleared)


def a_fact(lastro, source="lms", **fields):
    lastro.sources.add([{"sourceId": source, "sourceType": "DATABASE", "authorityLevel": "VERIFIED"}])
    fact = {"type": "FACT", "subjectId": f"employee:{PRIVATE}", "predicate": "ward", "object": source}
    lastro.facts.add([fact | fields | {"provenance": {"sourceId": source}}])


for name, value in {
    "flow": "audit",
    "role": "marketing",
    "collection": "contract",
    "output": "report.html",
    "stage": "1",
    "file": "rules.yaml",
    "sha256": "0" * 64,
    "version": "1",
}.items():
    sample(name, shared=True)(lambda lastro, value=value: value)


@sample("case")
def a_case(lastro):
    return lastro.run(discharge, Patient(name=PRIVATE)).id


@sample("review")
def a_review(lastro):
    return lastro.reviews.of_case(a_case(lastro))[0].id


@sample("demand")
def a_demand(lastro):
    return lastro.demands.add(to="marketing", request=f"Write to {PRIVATE}.", expects="A letter.").id


@sample("document")
def a_document(lastro):
    Path("memo.md").write_text(f"# Memo\n\n{PRIVATE} is on leave.", "utf-8")
    lastro.documents.add("memo.md", owner="rh")
    return "memo.md"


@sample("source")
def a_source(lastro):
    a_fact(lastro, "payroll", predicate="grade")
    return "payroll"


@sample("record")
def a_record(lastro):
    a_fact(lastro)
    return lastro.facts.get(f"employee:{PRIVATE}", "ward").to_json()["records"][0]["knowledgeId"]


@sample("permit")
def a_permit(lastro):
    a_fact(
        lastro, type="RELATIONSHIP", subjectId="workPermit:WP-77", predicate="ASSIGNED_TO", object=f"employee:{PRIVATE}"
    )
    return "WP-77"


@sample("alert")
def an_alert(lastro):
    for source in ("lms", "rh"):
        a_fact(lastro, source, predicate="shift")
    return lastro.knowledge.alerts.open()[0].alert.id


@sample("mapping")
def a_mapping(lastro):
    a_fact(lastro)
    fact = {"type": "FACT", "subjectId": "employee:1", "predicate": "nickname", "object": PRIVATE}
    return lastro.events.map(
        [{"name": "nicknames", "type": "Named", "source": "*", "sourceId": "lms", "facts": [fact]}]
    )[0]


@sample("aside")
def something_set_aside(lastro):
    aside = standing.Aside("sheet", "x-5eed", lastro.now(), Reason.of("Unreadable."), PRIVATE)
    lastro.knowledge.desk.own.store.write(lambda transaction: standing.set_aside(transaction, "sheet", [aside], 1))
    return aside.id


@sample("snapshot")
def a_snapshot(lastro):
    return lastro.knowledge.versions.snapshot().id


@sample("term")
def a_term(lastro):
    lastro.settings.define("ZLC", PRIVATE)
    return "ZLC"
