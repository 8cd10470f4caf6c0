"""A synthetic site, shared by the tests of operations."""

from lastro import Citation, Flow, Profile, Step, Value, role
from lastro.reviews import Ask, Choice

JOAO, MARIA = "employee:EMP-104", "employee:EMP-1040"
STATUS = "training:NR10.status"
SOURCES = [
    {"sourceId": "lms", "sourceType": "EXTERNAL_API", "authorityLevel": "VERIFIED", "freshness": "24h"},
    {"sourceId": "sst", "sourceType": "BUSINESS_API", "authorityLevel": "TRUSTED"},
]
MAPPING = {
    "name": "training",
    "type": "Training*",
    "source": "/lms",
    "sourceId": "lms",
    "facts": [{"subjectId": "employee:{subject}", "predicate": STATUS, "object": "{data.status}"}],
}


def fact(subject, predicate, value, source="lms", **more):
    said = {"type": "FACT", "subjectId": subject, "predicate": predicate, "object": value}
    return said | {"provenance": {"sourceId": source}} | more


def event(id, status="VALID", time="2025-12-01T10:00:00Z", **more):
    known = {"specversion": "1.0", "id": id, "source": "/lms", "type": "TrainingUpdated", "subject": "EMP-104"}
    return known | {"time": time, "data": {"status": status}} | more


def sql(lastro, statement, **parameters):
    """Goes behind the product's back, to look at its tables or to damage them."""
    with lastro.knowledge.desk.own.store.transaction() as transaction:
        return transaction.query(statement, **parameters)


class Inquiry(Value):
    question: str
    about: str = ""
    needs_approval: bool = False


class Finding(Value):
    citations: tuple[Citation, ...]


@role(never="decide", reads=["documents"])
def researcher(inquiry: Inquiry, step: Step) -> Finding | Ask:
    found = Finding(citations=[hit.citation for hit in step.search(inquiry.question, limit=1).hits])
    if inquiry.needs_approval:
        return Ask("Is this it?", approve=Choice("It goes out.", found), evidence=found.citations)
    return found


research = Flow("research", roles=[researcher], goal=Finding, version="7")


@research.intake
def profile(inquiry: Inquiry) -> Profile:
    return Profile(label=inquiry.question, subjects=[f"employee:{inquiry.about}"] if inquiry.about else [])


@role(never="release anything", reads=["facts"])
def checker(inquiry: Inquiry, step: Step) -> Finding:
    return Finding(citations=step.facts.get(f"employee:{inquiry.about}", STATUS).cite())


checking = Flow("checking", roles=[checker], goal=Finding)
