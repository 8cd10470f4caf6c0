import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lastro import Lastro
from lastro.testing import FakeClock


@pytest.fixture
def workspace(db):
    """Opens workspaces on one store, as separate processes would."""
    opened, clock = [], FakeClock()

    def open_one(model=None, **options):
        opened.append(Lastro(db, model=model, clock=clock, principal="clerk", **options))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()


class ChatServer(ThreadingHTTPServer):
    """Speaks OpenAI's chat format on loopback. Each of `replies` is a message, or a (status, body)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.keys = [], [], []
        self.usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.keys.append(self.headers["Authorization"])
        reply = self.server.replies.pop(0)
        if isinstance(reply, dict):
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **reply}}
            completion = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
            reply = 200, completion | {"usage": self.server.usage}
        body = json.dumps(reply[1]).encode()
        self.send_response(reply[0])
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    pytest.importorskip("pydantic_ai", reason="the llm extra is not installed")
    with ChatServer() as chat:
        threading.Thread(target=chat.serve_forever, args=(0.01,), daemon=True).start()
        yield chat
        chat.shutdown()
