"""With the official client, on both transports."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from lastro import Flow, Principal, role
from lastro.demands import Continuity, Demand, Reply
from lastro.readers import Source
from lastro.server.running import in_background
from tests.server.orders import Order, orders

TOOLS = {"search", "document", "facts", "find", "related", "cases", "case", "demand"}


@pytest.fixture
def demand(lastro, tmp_path):
    for name, readers in (("open", "*"), ("legal", "legal"), ("rh", "rh")):
        (tmp_path / f"{name}.md").write_text(f"The {name} discount is five percent.")
        lastro.documents.add(tmp_path / f"{name}.md", owner="ana", readers=readers)
    return lastro.demands.add(to="legal", request="Read it.", expects="An opinion.", sources=[Source("a.md", b"Hi.")])


@pytest.fixture
def url(site):
    with in_background(site, concurrency=0) as address:
        yield address


@pytest.fixture
def over_http(site, url):
    @asynccontextmanager
    async def connect(*roles, tenant="default"):
        headers = {"Authorization": f"Bearer {site.tokens(tenant).create('bot', roles)[0]}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=30) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
        ):
            yield client

    return connect


@pytest.fixture
def over_stdio(db):
    arguments = ["-m", "lastro", "mcp", "--as-role", "legal", "--by", "bot"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ, "LASTRO_DB": db})
    return lambda *roles: Client(server)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return result.structured_content["error"]["code"] if result.is_error else result.structured_content


@pytest.mark.parametrize("transport", ["over_stdio", "over_http"])
def test_an_outside_agent_is_the_recipient_of_a_demand(transport, request, lastro, demand):
    connect, other = request.getfixturevalue(transport), lastro.demands.add(to="rh", request="Pay.", expects="A sum.")

    async def work():
        async with connect("agent", "legal") as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == TOOLS
            [listed] = (await call(client, "demand", to="legal"))["demands"]
            assert await call(client, "demand", action="take", id=other.id) == "role_not_held"
            assert (await call(client, "demand", action="take", id=listed["id"]))["taken_by"] == "bot"
            read = await call(client, "demand", action="read", id=demand.id, sha256=listed["sources"][0]["sha256"])
            hits = (await call(client, "search", query="discount"))["hits"]
            assert {hit["citation"]["source"] for hit in hits} == {"open.md", "legal.md"}
            files = [{"name": "opinion.md", "text": read["text"]}]
            await call(client, "demand", action="answer", id=demand.id, text="Fine.", files=files)

    asyncio.run(work())
    answered = lastro.demands.get(demand.id)
    assert (answered.result, lastro.demands.open(answered.artefacts[0]).data) == ("Fine.", b"Hi.")


def test_even_an_admins_token_decides_nothing_and_writes_no_fact(over_http, lastro):
    case = lastro.run(orders, Order(amount=500))
    [review], revision = case.reviews, lastro.knowledge.health().revision

    async def work():
        async with over_http("admin") as client:
            writers = [tool.name for tool in (await client.list_tools()).tools if not tool.annotations.read_only_hint]
            assert writers == ["demand"]
            assert await call(client, "demand", action="answer", id=review.id, text="approve") == "demand_not_found"
            assert (await call(client, "case", id=case.id))["reviews"] == [review.id]
            assert (await call(client, "facts", subject="employee:1", predicate="age"))["status"] == "unknown"

    asyncio.run(work())
    assert (lastro.reviews.get(review.id).status, lastro.knowledge.health().revision) == ("open", revision)


def test_the_demand_of_a_restricted_case_is_answered_by_a_recipient_who_cannot_open_the_case(over_http, lastro, demand):
    stop = Continuity(result="Priced.", gap="A budget.", next_move="Pay.")

    @role(reads=["documents"], never="plan")
    def asker(order: Order) -> Reply | Demand:
        return Demand(to="plan", request="Plan for five percent.", expects="A budget.", continuity=stop)

    flow = Flow("budget", roles=[asker], goal=Reply)
    case = lastro.acting_as(Principal("ana", frozenset({"rh"}))).run(flow, Order(amount=1))
    [sent] = case.demands

    async def work():
        async with over_http("agent", "plan") as planner, over_http("agent") as stranger:
            assert (await call(stranger, "demand"))["demands"] == []
            assert await call(stranger, "demand", action="show", id=sent.id) == "case_restricted"
            assert await call(planner, "case", id=case.id) == "case_restricted"
            assert "five percent" in (await call(planner, "demand", action="take", id=sent.id))["request"]
            await call(planner, "demand", action="answer", id=sent.id, text="Ten.")

    asyncio.run(work())
    assert lastro.cases.resume(case.id).result.result == "Ten."


def test_a_mistaken_call_is_refused_in_the_documented_shape_and_does_nothing(over_http, lastro):
    async def work():
        async with over_http("agent") as client:
            assert await call(client, "demand", action="add", to="legal", request="Read it.") == "call_invalid"
            assert await call(client, "demand", action="add", to="legal") == "demand_no_text"
            assert await call(client, "cases", limit="many") == await call(client, "decide") == "call_invalid"

    asyncio.run(work())
    assert lastro.demands.list() == []


def test_it_has_the_scope_of_its_token(over_http, url, lastro, demand):
    case = lastro.acting_as(Principal("ana", frozenset({"rh"}))).run(orders, Order(amount=1))

    async def work():
        async with over_http("viewer", "legal") as viewer, over_http("admin", tenant="other") as stranger:
            assert await call(viewer, "demand", action="take", id=demand.id) == "forbidden"
            assert await call(viewer, "case", id=case.id) == "case_restricted"
            assert await call(viewer, "search", query="\0") == "request_invalid"
            assert await call(stranger, "case", id=case.id) == "case_not_found"
            assert (await call(stranger, "cases"))["cases"] == []

    asyncio.run(work())
    assert httpx2.post(f"{url}/mcp", json={}).status_code == 401
