from lastro import File
from lastro.flows.factcheck import Request


def test_a_specialist_judges_a_drawn_case(lastro, client, client_as, signed_in):
    text = b"The board approved the budget."
    case = lastro.run("factcheck", Request(draft=File.of("draft.md", text), sources=(File.of("minutes.md", text),)))
    assert client.put("/v1/samples/os:path").is_client_error
    assert client.put("/v1/samples/factcheck", json={"to": "auditor"}).is_success

    [drawn] = client.post("/v1/samples/factcheck/draw").json()["samples"]

    assert "It is wrong" in signed_in("auditor", name="caio").get(f"/inbox/{drawn['review']}").text
    verdict = {"choice": "disagree", "reason": "It is only a plan."}
    assert client_as("auditor", name="bia").post(f"/v1/reviews/{drawn['review']}/decide", json=verdict).is_success
    assert client.get("/v1/samples").json()["samples"] == [drawn | {"case": case.id, "verdict": "disagree"}]
