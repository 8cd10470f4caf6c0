import pytest

from tests.connectors.systems import JOAO, statement, voiding

COMPLETED, HOURS = "training:NR10.completedAt", "training:NR10.hours"
FIRST, RENEWAL = statement("s1", "2023-03-10"), statement("s2", "2025-03-01", "nr10-recycling")


@pytest.fixture
def send(lastro, systems):
    lastro.connectors.add(systems.connectors("sst-people", "lms"))

    def send(*statements, **options):
        systems.statements += statements
        return lastro.connectors.run(**options)[1]

    return send


def test_a_renewal_replaces_the_whole_certificate_in_whatever_order_they_come(lastro, send):
    send(RENEWAL)
    send(FIRST | {"stored": "2025-06-01T00:00:00Z"})
    assert [lastro.facts.get(JOAO, each).value for each in (COMPLETED, HOURS)] == ["2025-03-01", None]
    assert [lastro.facts.get(JOAO, each, at="2025-02-28").value for each in (COMPLETED, HOURS)] == ["2023-03-10", 40]
    assert {name for name, count in send(full=True).counts.items() if count} == {"read", "confirmed"}


def test_voiding_a_renewal_brings_the_earlier_certificate_back(lastro, clock, send):
    send(FIRST, RENEWAL)
    known = clock.now()
    clock.advance(hours=1)
    send(voiding("v", "S2", "2025-04-01"))
    assert [lastro.facts.get(JOAO, each).value for each in (COMPLETED, HOURS)] == ["2023-03-10", 40]
    assert lastro.facts.get(JOAO, COMPLETED, known_at=known.replace(minute=1)).value == "2025-03-01"


def test_a_voided_statement_stays_out_even_if_it_comes_afterwards(lastro, send):
    send(FIRST, voiding("v1", "s2", "2024-01-01"))
    send(RENEWAL, voiding("v2", "s1", "2025-04-01"))
    send(full=True)
    assert [lastro.facts.get(JOAO, COMPLETED, at=at).status for at in (None, "2024-01-01")] == ["unknown"] * 2


def test_only_a_pass_counts(lastro, send):
    send(
        statement("a", "2025-01-01", verb="completed", result={"success": True}),
        statement("b", "2025-02-01", verb="completed"),
        statement("c", "2025-03-01", result={"success": False}),
        statement("d", "2025-04-01", verb="attempted", result={"success": True}),
        statement("e", "2025-05-01", course="first-aid"),
    )
    assert lastro.facts.get(JOAO, COMPLETED).value == "2025-01-01"


def test_the_day_is_the_tenants(lastro, send):
    send(FIRST | {"timestamp": "2023-03-11T01:00:00Z"})
    assert lastro.facts.get(JOAO, COMPLETED).value == "2023-03-10"


def test_a_stranger_or_a_future_date_is_set_aside(lastro, send):
    outcome = send(statement("a", "2025-01-01", account="nobody"), statement("b", "2030-01-01"), FIRST)
    assert [each.body["id"] for each in outcome.aside] == ["a", "b"]
    assert lastro.facts.get(JOAO, COMPLETED).value == "2023-03-10"


def test_the_examples_of_both_standards_are_read(lastro, shared_data):
    activities = {"https://lms.example/courses/nr10": {"course": "NR10"}}
    files = [
        (kind, file) for kind in ("xapi", "cloudevents") for file in (shared_data / "formats" / kind).glob("example*")
    ]
    lastro.connectors.add(
        {"name": f"{kind}-{file.stem}", "kind": kind, "sourceId": "lms", "path": str(file)}
        | ({"activities": activities} if kind == "xapi" else {})
        for kind, file in files
    )
    outcomes = lastro.connectors.run()
    assert all(each.counts["read"] and not each.error for each in outcomes)
    assert all(each.status == "ok" for each in outcomes if each.connector.startswith("xapi"))
