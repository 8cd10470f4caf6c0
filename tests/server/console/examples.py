"""The repository's examples, in a workspace."""

from lastro import File
from lastro.flows import audit
from tests.conftest import ROOT

HOSPITAL, PERMITS = ROOT / "examples" / "hospital", ROOT / "examples" / "permits"
HOSTILE = '<img src=x onerror="alert(1)"> {{ 7 }}'
JOAO = "employee:EMP-104"


def the_bill():
    parts = {part: tuple(map(File.read, sorted((HOSPITAL / part).iterdir()))) for part in ("contract", "chart")}
    return audit.Request(bill=File.read(HOSPITAL / "bill.xml"), **parts)


def audit_the_bill(lastro):
    return audit.Audits(lastro).run(the_bill())


def learn_of_the_permits(lastro):
    lastro.sources.add(PERMITS / "sources.json")
    for name in ("facts.jsonl", "conflict.jsonl"):
        lastro.facts.add(PERMITS / name)
