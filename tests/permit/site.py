"""A synthetic site, on which each test changes one thing."""

from lastro.flows import permit

JOAO, PERMIT, UNTIL = "employee:EMP-104", "workPermit:WP-1", "training:NR10.validUntil"

SOURCES = [
    {"sourceId": "sst", "sourceType": "BUSINESS_API", "authorityLevel": "AUTHORITATIVE", "freshness": "90d"},
    {"sourceId": "lms", "sourceType": "EXTERNAL_API", "authorityLevel": "VERIFIED", "freshness": "24h"},
    {"sourceId": "rumour", "sourceType": "USER", "authorityLevel": "UNVERIFIED", "freshness": "90d"},
    {"sourceId": "ageless", "sourceType": "DATABASE", "authorityLevel": "TRUSTED"},
    {"sourceId": "bot", "sourceType": "AGENT", "authorityLevel": "AUTHORITATIVE", "freshness": "90d"},
]


def course(code, hours, **more):
    details = {"completedAt": "2026-01-10", "hours": hours, **more}
    return {f"training:{code}.{name}": value for name, value in details.items()}


QUALIFIED = {
    **course("NR10", 40), **course("NR10SEP", 40), **course("NR35", 8),
    **course("NR33", 16, practicalHours=8), **course("NR33SUP", 40, practicalHours=20),
    "aso.examinedAt": "2026-01-05", "aso.result": "FIT", "aso:NR33.result": "FIT", "aso:NR35.result": "FIT",
    "authorization:NR10.grantedAt": "2026-01-12", "authorization:NR35.grantedAt": "2026-01-12",
    "ppe:CINTO.deliveredAt": "2026-01-12", "ppe:CINTO.validUntil": "2030-01-01", "ppe:CINTO.inspectedAt": "2026-01-12",
}  # fmt: skip
PLANNED = {
    "startsAt": "2026-09-01T07:30", "endsAt": "2026-09-01T17:00", "risk": "HIGH", "serviceOrder": "OS-7",
    "riskAnalysis.approvedAt": "2026-08-30", "atmosphere.testedAt": "2026-09-01T06:50", "atmosphere.oxygen": 20.9,
    "atmosphere.result": "SAFE", "REQUIRES": ["ppe:CINTO"], "ASSIGNED_TO": [JOAO],
}  # fmt: skip
CREWS = {
    "NR10SEP": {"ASSIGNED_TO": [JOAO, "employee:B"]},
    "NR33": {"ATTENDED_BY": ["employee:B"], "SUPERVISED_BY": ["employee:C"]},
}


class Site:
    def __init__(self, lastro, clock):
        self.lastro, self.clock = lastro, clock
        lastro.sources.add(SOURCES)

    def say(self, subject, facts, source="sst", **more):
        """A list is a relationship, and None is nothing."""
        records = [
            {"type": "RELATIONSHIP" if isinstance(given, list) else "FACT", "predicate": predicate, "object": value}
            | {"subjectId": subject, **more}
            for predicate, given in facts.items()
            for value in (given if isinstance(given, list) else [given])
            if value is not None
        ]
        report = self.lastro.facts.add(records, source=source)
        assert not report.refused
        return report.ids

    def simple(self, until="2026-09-15", source="lms", id=PERMIT):
        """A permit that names no activity."""
        self.say(id, {"ASSIGNED_TO": [JOAO], "REQUIRES": ["training:NR10"]})
        self.say(JOAO, {"name": "João da Silva"})
        return self.say(JOAO, {UNTIL: until}, source)

    def job(self, activity, changes=()):
        """A permit that meets every rule, but for the changes to it or to João."""
        changes, work = dict(changes), PLANNED | CREWS.get(activity, {}) | {"INVOLVES": [f"activity:{activity}"]}
        own = {name: changes.pop(name) for name in list(changes) if name in work or name.startswith("atmosphere")}
        self.say(PERMIT, work | own)
        self.say(JOAO, QUALIFIED | changes)
        for other in ("employee:B", "employee:C") if activity in CREWS else ():
            self.say(other, QUALIFIED)

    def check(self, id="WP-1", **times):
        return permit.check(self.lastro, id, **times).result.assessment

    def decision(self, **times):
        return self.check(**times).decision

    def released(self):
        permit.release(self.lastro, "WP-1")
        return permit.sign(self.lastro, "WP-1", by="Bia", reason="Site inspected.")
