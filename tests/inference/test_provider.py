import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from lastro.core.errors import LastroError
from lastro.inference.models import Models
from lastro.inference.provider import ProviderEmbedder

pytest.importorskip("httpx", reason="needs the semantic extra")


class Provider(BaseHTTPRequestHandler):
    """Gives the server's scripted replies first, and then each text's vector, last text first."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body["model"]))
        rows = [{"index": index, "embedding": [len(text), 1]} for index, text in enumerate(body["input"])]
        status, reply = self.server.replies.pop(0) if self.server.replies else (200, json.dumps({"data": rows[::-1]}))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.requests, server.replies, server.url = [], [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_the_configured_provider_gives_unit_vectors_in_the_order_asked(server, monkeypatch):
    monkeypatch.setenv("LASTRO_EMBEDDER_URL", server.url + "/")
    monkeypatch.setenv("LASTRO_EMBEDDER", "small")
    monkeypatch.setenv("LASTRO_EMBEDDER_KEY", "secret")

    vectors = Models.from_environment().embedder.embed_passages(["x" * size for size in range(1, 41)])

    assert vectors[:, 0] / vectors[:, 1] == pytest.approx(range(1, 41))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert server.requests == [("/v1/embeddings", "Bearer secret", "small")] * 2


def test_a_busy_provider_is_asked_again(server):
    server.replies, waits = [(429, ""), (503, "")], []

    assert ProviderEmbedder(server.url, "small", sleep=waits.append).embed_query("luva").shape == (2,)
    assert len(waits) == 2


@pytest.mark.parametrize(
    "replies",
    [
        [(401, "bad key: secret")],
        [(500, "")] * 3,
        [(200, "<html>")],
        [(200, '{"data": []}')],
        [(200, '{"data": [{"index": 0, "embedding": [0, 0]}]}')],
        [(200, '{"data": [{"index": 0, "embedding": [1, null]}]}')],
        [(200, '{"data": [{"index": 0, "embedding": "AAAA"}]}')],
    ],
)
def test_a_bad_reply_is_an_error_that_keeps_the_key_to_itself(server, replies):
    server.replies = list(replies)
    embedder = ProviderEmbedder(server.url, "small", key="secret", sleep=lambda _: None)

    with pytest.raises(LastroError, match=r"embedder_failed.*127\.0\.0\.1") as raised:
        embedder.embed_query("luva")
    assert "secret" not in f"{raised.value} {embedder}"


def test_a_provider_needs_a_models_name(server):
    with pytest.raises(LastroError, match="embedder_badly_set"):
        ProviderEmbedder(server.url, "").embed_query("luva")
    assert server.requests == []
