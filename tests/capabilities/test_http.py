import socket
import traceback
from decimal import Decimal

import pytest

from lastro.capabilities import Forbidden, Http, NotSent, OutcomeUnknown, Unavailable

TOKEN = "s3cret-token-123"


def test_numbers_cross_in_both_directions_without_a_float(serve):
    server = serve((200, '{"valor": 100.10}'))
    with Http(server.url + "/api?v=2") as http:
        reply = http.post("lotes", params={"a": "b c"}, json={"valor": Decimal("12345678901234567.10")})
    assert str(reply.json()["valor"]) == "100.10"
    assert (server.seen[0][1], server.seen[0][3]) == ("/api/lotes?v=2&a=b+c", b'{"valor":12345678901234567.10}')


@pytest.mark.parametrize("body", ["<html>Login</html>", '{"a": NaN}', "[" * 100_000, ""], ids=lambda body: body[:9])
def test_a_reply_that_is_not_json_is_explained(serve, body):
    with Http(serve((200, body)).url) as http, pytest.raises(Unavailable, match="http_not_json"):
        http.get().json()


@pytest.mark.parametrize(
    ("header", "waited"),
    [("7", 7), ("Thu, 01 Jan 2026 12:00:30 GMT", 30), ("Wed, 31 Dec 2025 00:00:00 GMT", 0), ("soon", 0.5), ("-3", 0.5)],
)
def test_a_read_waits_as_retry_after_says(serve, clock, header, waited):
    start = clock.now()
    with Http(serve((429, "", {"Retry-After": header}), (200, "1")).url, clock=clock) as http:
        assert http.get().json() == 1
    assert (clock.now() - start).total_seconds() == waited


def test_a_very_long_wait_is_handed_to_the_caller(serve, clock):
    with Http(serve((503, "", {"Retry-After": "3600"})).url, clock=clock) as http, pytest.raises(Unavailable) as failed:
        http.get()
    assert failed.value.retry_after == 3600


def test_a_read_gives_up_after_its_attempts(serve, clock):
    server = serve(None, (500, ""), (502, ""), (200, "1"))
    with Http(server.url, clock=clock, attempts=3) as http, pytest.raises(Unavailable, match="HTTP 502"):
        http.get()
    assert len(server.seen) == 3


@pytest.mark.parametrize("reply", [None, (500, ""), (429, "", {"Retry-After": "1"}), (307, "", {"Location": "/b"})])
def test_a_write_is_sent_once_and_its_failure_is_unknown(serve, clock, reply):
    server = serve(reply, (200, ""))
    with Http(server.url, clock=clock) as http, pytest.raises(OutcomeUnknown):
        http.post(json={})
    assert len(server.seen) == 1


def test_a_write_that_could_not_connect_was_surely_not_sent():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with Http(f"http://127.0.0.1:{deaf.getsockname()[1]}") as http, pytest.raises(NotSent):
            http.post(json={})


def test_a_write_that_meets_silence_is_unknown():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with Http(url, timeout=0.05) as http, pytest.raises(OutcomeUnknown, match="Timeout"):
            http.post(json={})


def test_an_accepted_status_is_a_reply(serve):
    with Http(serve((404, "")).url) as http:
        assert http.get("lotes/1", accept={404}).status == 404


def test_redirects_and_links_stay_on_the_host(serve):
    other = serve((200, ""))
    server = serve((302, "", {"Location": "/b"}), (200, "2"), (302, "", {"Location": other.url}))
    with Http(server.url) as http:
        assert http.get("a").json() == 2
        for path in ("c", other.url):
            with pytest.raises(Forbidden, match="http_other_host"):
                http.get(path)
    assert other.seen == []


def test_the_token_is_sent_and_never_comes_back(serve, monkeypatch):
    monkeypatch.setenv("ERP_TOKEN", TOKEN + "\n")
    server = serve((401, f"bad token {TOKEN}"), (200, f'"{TOKEN}"'))
    with Http(server.url, token_env="ERP_TOKEN") as http:
        with pytest.raises(Unavailable) as failed:
            http.post(json={})
        assert TOKEN not in "".join(traceback.format_exception(failed.value)) + http.get().json()
    assert server.seen[0][2]["Authorization"] == f"Bearer {TOKEN}"


@pytest.mark.parametrize("token", ["", "first\nsecond"])
def test_an_unusable_token_names_its_variable(serve, monkeypatch, token):
    monkeypatch.setenv("ERP_TOKEN", token)
    with Http(serve().url, token_env="ERP_TOKEN") as http, pytest.raises(Unavailable, match="ERP_TOKEN holds no"):
        http.get()


def test_an_address_with_a_password_is_refused_without_quoting_it(serve):
    with pytest.raises(Forbidden) as failed:
        Http(serve().url.replace("//", "//ana:hunter2@"))
    assert "hunter2" not in str(failed.value)


def test_a_reply_is_bounded(serve):
    with Http(serve((200, "x" * 2000)).url, max_bytes=1000) as http, pytest.raises(Unavailable, match="larger"):
        http.get()


def test_requests_keep_to_the_rate(serve, clock):
    start = clock.now()
    with Http(serve(*[(200, "")] * 5).url, per_second=2, clock=clock) as http:
        for _ in range(5):
            http.get()
    assert (clock.now() - start).total_seconds() == 2
