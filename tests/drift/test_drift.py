import json

import pytest
import yaml

from lastro import InputError, Lastro
from lastro.capabilities import capability
from lastro.cli.app import main
from lastro.readers import Source

ID = "workPermit.updateValidity"
ROUTE = "PUT /permits/{id}/validity"


@pytest.fixture
def lastro(db):
    with Lastro(db) as workspace:
        yield workspace


@pytest.fixture
def alone(tmp_path):
    """For the rules of comparison, which no store affects."""
    with Lastro(tmp_path / "lastro.db") as workspace:
        yield workspace


@pytest.fixture
def write(tmp_path):
    def write(name, document):
        text = yaml.safe_dump(document) if name.endswith(".yaml") else json.dumps(document, indent="\t")
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def parameter(name, type="string", where="query", **more):
    return {"name": name, "in": where, "schema": {"type": type}} | more


def api(*parameters, path="/permits/{id}/validity", body=None, reply=None, **more):
    operation = {
        "operationId": ID,
        "parameters": [parameter(path.split("{")[1].split("}")[0], where="path"), *parameters],
    }
    if body:
        operation["requestBody"] = {"content": {"application/json": {"schema": body}}}
    if reply:
        operation["responses"] = {"200": {"content": {"application/json": {"schema": reply}}}}
    return {"openapi": "3.0.3", "info": {"title": "SST"}, "paths": {path: {"put": operation}}} | more


def typedoc(**parameters):
    def declared(name, type):
        if isinstance(type, dict):
            members = [declared(*each) for each in type.items()]
            return {"name": name, "type": {"type": "reflection", "declaration": {"children": members}}}
        return {"name": name, "type": {"type": "intrinsic", "name": type}}

    signature = {
        "comment": {"blockTags": [{"tag": "@semanticId", "content": [{"text": ID}]}]},
        "parameters": [declared(*each) for each in parameters.items()],
    }
    return {"kind": 1, "name": "sdk", "children": [{"id": 1, "name": "renew", "kind": 64, "signatures": [signature]}]}


def required(**properties):
    return {"required": [*properties], "properties": {name: {"type": type} for name, type in properties.items()}}


def changes(report):
    return [(each.change, each.old, each.new) for each in report.findings]


@capability(ID, version="2", effect=True)
def update_validity(
    id: str,
    validity_days: int,
) -> None:
    raise AssertionError


def test_a_rename_is_one_alert_with_both_sides_cited_until_it_is_mended(lastro, write):
    contract = write("api.yaml", api(body=required(validityPeriod="integer")))
    docs = write("typedoc.json", typedoc(id="string", validityDays="number"))
    lastro.drift(contract, docs)
    [finding] = lastro.drift(contract, docs).findings
    assert [each.quote for each in finding.citations] == ['"name": "validityDays"', "validityPeriod:"]
    for citation, file in zip(finding.citations, (docs, contract), strict=True):
        assert citation.is_quoted_in(Source.read(file).text_at(citation))
    [notice] = lastro.knowledge.alerts.open()
    assert notice.alert.kind == "KNOWLEDGE_DRIFT"
    assert all(f"{each.source}, {each.locator}" in notice.alert.message.say("pt") for each in finding.citations)
    assert lastro.knowledge.health().measures["knowledge_drift"].value == 1

    write("typedoc.json", typedoc(id="string", input={"validityPeriod": "number"}))
    assert (lastro.drift(contract, docs).findings, lastro.knowledge.alerts.open()) == ([], [])
    assert lastro.knowledge.health().measures["knowledge_drift"].value == 0


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([parameter("txId")], [parameter("txid"), parameter("txIdPresente", "boolean")], [("renamed", "txId", "txid")]),
        ([parameter("cpf", description="Who")], [parameter("doc", description="Who")], [("renamed", "cpf", "doc")]),
        (
            [parameter("page_sise"), parameter("a")],
            [parameter("a"), parameter("page_size")],
            [("renamed", "page_sise", "page_size")],
        ),
        ([parameter("cpf")], [parameter("status")], [("removed", "cpf", None)]),
        (
            [parameter("startDate"), parameter("endDate")],
            [parameter("dateRange")],
            [("removed", "startDate", None), ("removed", "endDate", None)],
        ),
        ([parameter("a"), parameter("b")], [parameter("b"), parameter("a"), parameter("c")], []),
        ([parameter("X-Id", where="header")], [parameter("x-id", where="header")], []),
        ([parameter("a")], [parameter("a", where="header")], [("moved", "query", "header")]),
        ([parameter("a")], [parameter("a", "integer")], [("type", "string", "integer")]),
        ([parameter("a")], [parameter("a", required=True)], [("required", "optional", "required")]),
        ([], [parameter("a", required=True)], [("added", None, "a")]),
    ],
)
def test_two_versions_differ_only_where_a_caller_would_notice(alone, write, old, new, expected):
    assert changes(alone.drift(write("1.json", api(*old)), write("2.yaml", api(*new)))) == expected


def test_a_reference_is_the_same_as_what_it_points_to_even_in_a_loop(alone, write):
    tree = {"$ref": "#/components/schemas/Tree"}
    components = {
        "parameters": {"a": parameter("a")},
        "schemas": {"Tree": {"allOf": [tree, {"properties": {"up": tree}}]}},
    }
    old = api({"$ref": "#/components/parameters/a"}, body=tree, components=components)
    new = api(parameter("a"), body={"properties": {"up": tree}}, components=components, path="/permits/{code}/validity")
    assert changes(alone.drift(write("1.json", old), write("2.json", new))) == [("renamed", "id", "code")]


def test_a_capability_is_cited_at_its_line_of_code_and_is_never_called(alone, write):
    same = write(
        "same.json", api(parameter("Auth", where="header", required=True), body=required(validityDays="integer"))
    )
    assert alone.drift(same, capabilities=[update_validity]).findings == []
    other = write("other.json", api(body=required(validityPeriod="integer")))
    [finding] = alone.drift(other, capabilities=[update_validity]).findings
    assert (finding.citations[0].source, finding.citations[0].quote) == ("test_drift.py", "validity_days: int,")


def test_a_published_registry_is_compared_with_the_code(alone, write):
    published = update_validity.to_json()
    published["parameters"][1]["schema"] = {"type": "string"}
    report = alone.drift(write("registry.json", {"capabilities": [published]}), capabilities=[update_validity])
    assert changes(report) == [("type", "string", "integer")]


def test_an_action_must_call_what_exists_with_what_it_needs(alone, write):
    actions = [
        {"id": "renew", "capability": ID, "parameters": ["id", {"name": "validityDays", "type": "slider"}]},
        {"id": "quick-renew", "capability": ID, "parameters": ["id"]},
        {"id": "archive", "capability": "workPermit.archive"},
    ]
    report = alone.drift(write("ui.yaml", {"actions": actions}), capabilities=[update_validity])
    assert changes(report) == [("added", None, "validity_days"), ("removed", "workPermit.archive", None)]


def test_replies_are_held_to_the_contract_and_their_values_are_not_quoted(alone, write):
    schema = required(id="string", owner="string", days="integer")
    schema["properties"]["note"] = {"type": "string"}
    seen = [{"operation": "PUT /v1/permits/WP-1/validity", "body": {"id": "WP-1", "days": "João", "extra": 1}}]
    report = alone.drift(write("api.json", api(reply=schema)), write("seen.json", {"replies": seen}))
    assert changes(report) == [("removed", "owner", None), ("type", "integer", "string")]
    assert [each.quote for each in report.findings[1].citations][1] == '"days":'


def test_numbers_in_replies_written_as_yaml_are_not_taken_for_text(alone, write, tmp_path):
    contract = write("api.json", api(reply=required(fee="number", days="integer", hours="number")))
    reply = "replies: [{operation: PUT /v1/permits/WP-1/validity, body: {fee: 1.5, days: -3, hours: eight}}]"
    (tmp_path / "seen.yaml").write_text(reply)
    assert [each.name for each in alone.drift(contract, tmp_path / "seen.yaml").findings] == ["hours"]


def test_an_action_with_no_name_is_refused(alone, write):
    with pytest.raises(InputError, match='"capability" is missing'):
        alone.drift(write("api.json", api()), write("ui.json", {"actions": {"": {}}}))


def test_what_could_not_be_compared_is_said(alone, write):
    other = {"openapi": "3.1.0", "paths": {"/other": {"get": {}}}}
    report = alone.drift(write("1.json", api()), write("2.json", other))
    assert (report.comparisons, len(report.notes)) == ([], 2)
    with pytest.raises(InputError, match=r"package\.json does not describe"):
        alone.drift(write("1.json", api()), write("package.json", {"name": "x"}))


@pytest.mark.parametrize(
    ("versions", "renamed"),
    [
        (("2.0.0", "2.1.0-rc.0"), [("txId", "txid")]),
        (("2.2.0", "2.2.1"), [("pixUrlAcessToken", "pixUrlAccessToken")] * 2),
    ],
)
def test_the_real_renames_of_the_pix_api_are_found(shared_data, tmp_path, capsys, versions, renamed):
    files = [str(shared_data / "formats" / "openapi" / f"pix-api-{version}.yaml") for version in versions]
    assert main(["drift", *files, "--strict", "--db", str(tmp_path / "lastro.db"), "--json"]) == 1
    found = [each for each in json.loads(capsys.readouterr().out)["findings"] if each["part"] == "parameter"]
    assert [(each["old"], each["new"]) for each in found if each["change"] == "renamed"] == renamed
    assert not {"inicio", "fim"} & {each["name"] for each in found}


def test_real_typedoc_is_compared_member_by_member(alone, shared_data, tmp_path):
    real = shared_data / "formats" / "typedoc" / "p-queue-8.1.1.typedoc.json"
    (later := tmp_path / "later.json").write_text(
        real.read_text("utf-8").replace('"name": "limit"', '"name": "sizeLimit"')
    )
    assert changes(alone.drift(real, later)) == [("renamed", "limit", "sizeLimit")]


def test_a_guessed_rename_is_listed_after_what_is_definite(alone, write):
    old = api(parameter("startsAt"), parameter("days", "integer"), parameter("txId"))
    new = api(parameter("endsAt"), parameter("days", "boolean"), parameter("txid"))
    report = alone.drift(write("v1.json", old), write("v2.json", new))
    assert [each.name for each in report.findings] == ["txId", "days", "startsAt"]
