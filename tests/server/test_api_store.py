"""Paging and idempotency keys, on both stores."""

import re

import pytest

from lastro import Flow, InputError, Lastro, Profile
from lastro.core.principal import Principal
from tests.conftest import db  # noqa: F401
from tests.server.orders import Order, Paid, orders, payer, pricer

DEMAND = {"to": "legal", "request": "Read it.", "expects": "An opinion."}
KEY = {"Idempotency-Key": "k-1"}


def walk(client, path, name, between=lambda page: None):
    found, after = [], ""
    while after is not None:
        page = client.get(f"{path}limit=2&after={after}").json()
        found, after = found + page[name], page["next"]
        between(page[name])
    return found


def test_pages_give_each_case_and_review_once_though_they_opened_in_one_instant(client, lastro):
    opened = {lastro.run(orders, Order(amount=amount)).id for amount in range(99, 106)}
    assert sorted(each["case"] for each in walk(client, "/v1/cases?", "cases")) == sorted(opened)
    assert len(walk(client, "/v1/cases?flow=orders&status=waiting&", "cases")) == 5
    assert len({each["id"] for each in walk(client, "/v1/reviews?to=finance&", "reviews")}) == 5
    assert client.get("/v1/cases?after=nonsense").json()["code"] == "cursor_invalid"


def test_closing_the_demands_of_one_page_skips_none_of_the_next(client, lastro, clock):
    added = []
    for _ in range(5):
        clock.advance(seconds=1)
        added.append(lastro.demands.add(**DEMAND).id)

    def withdraw(page):
        for each in page:
            client.post(f"/v1/demands/{each['id']}/withdraw", json={"reason": "Done."})

    assert [each["id"] for each in walk(client, "/v1/demands?", "demands", withdraw)][:5] == added


def test_every_list_is_read_in_the_order_of_an_index(client, lastro, site, db, monkeypatch):  # noqa: F811
    for amount in (101, 102):
        lastro.run(orders, Order(amount=amount))
        lastro.demands.add(**DEMAND)
    asked, query = [], site.database.query
    monkeypatch.setattr(site.database, "query", lambda sql, values: asked.append((sql, values)) or query(sql, values))
    lists = "cases? cases?flow=orders& cases?status=waiting& cases?flow=orders&status=waiting& reviews?"
    for path in f"{lists} reviews?to=finance& demands? demands?to=legal& demands?status=new&".split():
        client.get(f"/v1/{path}limit=1&after={client.get(f'/v1/{path}limit=1').json()['next']}")

    paged = [(sql, values) for sql, values in asked if "LIMIT :limit" in sql]
    assert len(paged) >= 18
    with site.database.transaction() as connection:
        if is_postgres := db.startswith("postgres"):  # on so few rows it would rightly read them all
            connection.run_script("SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off")
        for sql, values in paged:
            plan = str(connection.run(f"EXPLAIN {'' if is_postgres else 'QUERY PLAN'} {sql}", values))
            assert not any(word in plan for word in ("Sort", "Seq Scan", "TEMP B-TREE", "SCAN")), (sql, plan)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)  # PostgreSQL plans by statistics, which so few rows lack
def test_a_case_s_rival_and_a_review_s_successor_are_found_by_an_index(lastro, site, monkeypatch):
    keyed = Flow("keyed", roles=[pricer, payer], goal=Paid)

    @keyed.intake
    def admit(order: Order) -> Profile:
        return Profile(key=order.warehouse)

    case = lastro.run(keyed, Order(amount=101))
    asked, query = [], site.database.query
    monkeypatch.setattr(site.database, "query", lambda sql, values: asked.append((sql, values)) or query(sql, values))
    lastro.cases.superseded(lastro.run(keyed, Order(amount=102)).id)
    with pytest.raises(InputError):
        lastro.reviews.decide(case.reviews[0].id, "approve", by="bia", reason="Late.")

    plans = [
        str(query(f"EXPLAIN QUERY PLAN {sql}", values))
        for sql, values in asked
        if re.search("(intake_key|topic) =", sql)
    ]
    assert len(plans) >= 3
    assert all(re.search(r"(intake_key|topic)=\?", plan) for plan in plans), plans


def test_a_request_sent_again_with_its_key_is_done_once(client, lastro):
    first, again = (client.post("/v1/demands", json=DEMAND, headers=KEY) for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json())
    assert ["Idempotent-Replayed" in each.headers for each in (first, again)] == [False, True]
    assert len(lastro.demands.list()) == 1


def test_an_upload_is_known_by_its_contents_and_not_by_its_boundary(client):
    def send(text):
        return client.post("/v1/demands", data=DEMAND, files={"sources": ("a.txt", text)}, headers=KEY)

    assert send(b"one").json() == send(b"one").json()
    assert send(b"two").json()["code"] == "idempotency_key_reused"


def test_a_key_is_the_tenants_and_gives_nobody_the_answer_of_another(client, client_as):
    client.post("/v1/demands", json=DEMAND, headers=KEY)
    assert client_as("admin", name="bia").post("/v1/demands", json=DEMAND, headers=KEY).status_code == 422
    other = client_as("admin", tenant="other").post("/v1/demands", json=DEMAND, headers=KEY)
    assert (other.status_code, "Idempotent-Replayed" in other.headers) == (201, False)


def test_a_fork_is_made_once_and_a_refusal_leaves_the_key_free(client, lastro):
    path = f"/v1/cases/{lastro.run(orders, Order(amount=1)).id}/fork"
    assert client.post(path, json={"step": "nobody"}, headers=KEY).status_code == 404
    assert len({client.post(path, json={"step": "payer"}, headers=KEY).json()["case"] for _ in range(2)}) == 1
    assert len(lastro.cases.list()) == 2


def test_a_key_outlives_the_process_for_a_day(lastro, db, clock):  # noqa: F811
    lastro.idempotency.once("k", b"request", lambda: b"first")
    with Lastro(db, clock=clock) as restarted:
        assert restarted.idempotency.once("k", b"request", lambda: b"second") == (b"first", True)
        clock.advance(hours=24)
        assert restarted.idempotency.once("k", b"request", lambda: b"second") == (b"second", False)


def test_a_key_is_busy_until_its_request_answers_or_is_taken_for_dead(lastro, clock):
    def die():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lastro.idempotency.once("k", b"request", die)
    with pytest.raises(InputError, match="idempotency_key_busy"):
        lastro.idempotency.once("k", b"request", lambda: b"done")
    clock.advance(minutes=10)
    assert lastro.idempotency.once("k", b"request", lambda: b"done") == (b"done", False)


def test_an_erasure_takes_the_kept_answers_too(client):
    demand = DEMAND | {"request": "About employee:EMP-1."}
    client.post("/v1/sources", json={"sources": [{"sourceId": "hr", "sourceType": "API", "authorityLevel": "TRUSTED"}]})
    fact = {"type": "FACT", "subjectId": "employee:EMP-1", "predicate": "age", "object": 30}
    client.post("/v1/facts", json={"records": [fact], "source": "hr"})
    client.post("/v1/demands", json=demand, headers=KEY)
    assert client.post("/v1/privacy/erase", json={"subject": "employee:EMP-1", "reason": "N. 7"}).status_code == 200
    assert client.post("/v1/demands", json=demand, headers=KEY).status_code == 410


def test_the_few_reviews_that_someone_may_see_fill_their_pages(client_as, lastro):
    upload = {"data": {"owner": "rh", "readers": "rh"}, "files": {"files": ("pay.md", b"The discount is secret.")}}
    client_as("curator", "rh").post("/v1/documents", **upload)
    opened = []
    for amount, role in enumerate(["sales", "night", "sales", "rh", "rh", "rh", "rh"], 101):
        opened.append(lastro.acting_as(Principal("bia", frozenset({role}))).run(orders, Order(amount=amount)).id)
    outsider = client_as("finance")

    for path in ("/v1/reviews?", "/v1/reviews?to=finance&"):
        sizes = []
        seen = walk(outsider, path, "reviews", lambda page, sizes=sizes: sizes.append(len(page)))
        assert (sorted(each["case"] for each in seen), sizes) == (sorted(opened[:3]), [2, 1])
    assert len(walk(client_as("finance", "rh"), "/v1/reviews?", "reviews")) == 7


def test_alerts_conflicts_and_history_are_paged(client):
    sources = [{"sourceId": id, "sourceType": "DATABASE", "authorityLevel": "VERIFIED"} for id in "ab"]
    client.post("/v1/sources", json={"sources": sources})
    records = [
        {"type": "FACT", "subjectId": "employee:1", "predicate": f"p{n}", "object": id, "provenance": {"sourceId": id}}
        for n in range(5)
        for id in "ab"
    ]
    assert client.post("/v1/facts", json={"records": records}).json()["refused"] == []
    lists = {
        "alerts": ("alerts?", 5),
        "conflicts": ("facts/conflicts?", 5),
        "records": ("facts/history?subject=employee:1&", 10),
    }

    for name, (path, count) in lists.items():
        whole = client.get(f"/v1/{path}").json()[name]
        assert (len(whole), len(client.get(f"/v1/{path}limit=2").json()[name])) == (count, 2)
        assert walk(client, f"/v1/{path}", name) == whole
        for cursor in ("nonsense", "e30", "W251bGxd"):
            assert client.get(f"/v1/{path}after={cursor}").json()["code"] == "cursor_invalid"

    def acknowledge(page):
        for each in page:
            assert client.post(f"/v1/alerts/{each['id']}/acknowledge").is_success

    assert len(walk(client, "/v1/alerts?", "alerts", acknowledge)) == 5
