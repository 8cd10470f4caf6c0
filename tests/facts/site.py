"""A synthetic site with a few sources."""

JOAO, PERMIT, NR10 = "employee:EMP-104", "workPermit:WP-10231", "training:NR10.validUntil"
SOURCES = [
    {"sourceId": "lms", "sourceType": "EXTERNAL_API", "authorityLevel": "VERIFIED", "freshness": "24h"},
    {"sourceId": "sst", "sourceType": "BUSINESS_API", "authorityLevel": "AUTHORITATIVE", "freshness": "30d"},
    {"sourceId": "sheet", "sourceType": "DOCUMENT", "authorityLevel": "UNVERIFIED"},
    {"sourceId": "bot", "sourceType": "AGENT", "authorityLevel": "AUTHORITATIVE", "freshness": "24h"},
]
GUESS = {"type": "INFERENCE", "model": "m", "promptVersion": "1", "inputReferences": ["k-1"]}


def fact(value, source="lms", subject=JOAO, predicate=NR10, **fields):
    said = {"type": "FACT", "subjectId": subject, "predicate": predicate, "object": value}
    return said | {"provenance": {"sourceId": source}} | fields


def relation(subject, predicate, other, source="sst", **fields):
    return fact(other, source, subject, predicate, type="RELATIONSHIP", **fields)


class Site:
    """It is 1 January 2026, 09:00 in São Paulo, until the clock is moved."""

    def __init__(self, lastro, clock):
        self.lastro, self.clock, self.facts = lastro, clock, lastro.facts
        lastro.sources.add(SOURCES)

    def put(self, *records, **options):
        """Add records, which must work, a second after whatever came before. Gives the id of the last."""
        self.clock.advance(seconds=1)
        self.report = self.facts.add(records, **options)
        assert not self.report.refused, self.report.refused
        return self.report.ids[-1]

    def refusal(self, record):
        [refused] = self.facts.add([record]).refused
        return str(refused.error)

    def get(self, **as_of):
        return self.facts.get(JOAO, NR10, **as_of)

    def policy(self, predicate="training:", **settings):
        self.lastro.sources.set_policies([{"predicate": predicate, **settings}])

    def verdict(self, id, **options):
        [check] = self.lastro.trust.check([self.facts.show(id, roles="medical").record.cite()], **options)
        return check.reason.code.removeprefix("trust.")

    def of(self, tenant):
        return Site(self.lastro.acting_as("ana", tenant=tenant), self.clock)
