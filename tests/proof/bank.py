"""An outside target that knows nothing of idempotency: it counts every payment that arrives."""

import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Call:
    step: str
    invoice: str
    pid: int
    at: float = field(default_factory=time.monotonic)


@dataclass
class Hold:
    """One call that takes effect on arrival, and gets no reply until it is released."""

    call: Call | None = None
    released: threading.Event = field(default_factory=threading.Event)


class Bank(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, latency=0.0):
        super().__init__(("127.0.0.1", 0), _Teller)
        self.calls, self.payments = [], Counter()
        self._latency, self._holds, self._lock = latency, {}, threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def hold(self, step, invoice):
        hold = self._holds[step, invoice] = Hold()
        return hold

    def callers(self, step, invoice):
        return [call.pid for call in self.calls if (call.step, call.invoice) == (step, invoice)]

    def answer(self, call):
        with self._lock:
            self.calls.append(call)
            if call.step == "pay":
                self.payments[call.invoice] += 1
            hold = self._holds.get((call.step, call.invoice))
            if held := hold and not hold.call:
                hold.call = call
        if held:
            hold.released.wait()
        time.sleep(self._latency)
        return self.payments[call.invoice]

    def close(self):
        for hold in self._holds.values():
            hold.released.set()
        self.shutdown()
        self.server_close()


class _Teller(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # the caller was killed
            super().handle()

    def do_POST(self):
        _, step, invoice, pid = self.path.split("/")
        payments = self.server.answer(Call(step, invoice, int(pid)))
        self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{payments}".encode())
