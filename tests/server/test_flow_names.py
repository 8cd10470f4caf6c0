"""A route takes a flow's name, and never a module."""

import pytest


@pytest.mark.parametrize("name", ["tirp", "tests.cases.test_typed_money:flow"])
def test_a_name_that_the_server_does_not_know_is_refused(client, name):
    replies = [
        client.get(f"/v1/cases?flow={name}"),
        client.get(f"/v1/metrics?flow={name}"),
        client.put(f"/v1/privacy/retention/flows/{name}", json={"keep": "5y"}),
    ]
    assert [each.json()["code"] for each in replies] == ["flow_name_not_found"] * 3


def test_a_rule_that_holds_nothing_yet_says_so(client):
    [note] = client.put("/v1/privacy/retention/flows/audit", json={"keep": "5y"}).json()["notes"]
    assert "has no case" in note
