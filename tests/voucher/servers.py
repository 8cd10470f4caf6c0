"""A provider and an ERP on loopback, which misbehave when told to."""

import json
import threading
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from lastro.formats import exact_json

HANG_UP = None


def lunch(name, valor="30.00", day=10, **fields):
    when = f"2025-11-{day:02}T12:00:00"
    usual = {"data": when, "status": "aprovada", "moeda": "BRL", "colaborador_id": "ana", "estabelecimento": "Cantina"}
    return {"id": name, "valor": Decimal(valor), **usual, **fields}


def refund(name, original, valor="30.00", day=12, **fields):
    return lunch(name, valor, day, status="estornada", id_original=original, **fields)


class Server:
    """`answer` gives (status, body, headers...), or HANG_UP. Each function in `faults` answers once, in its place."""

    def __init__(self):
        self.requests, self.faults, owner = [], {"GET": [], "POST": []}, self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                self.query = dict(parse_qsl(urlsplit(self.path).query))
                owner.requests.append(self)
                try:
                    answer = owner.faults.get(self.command, []).pop(0)
                except IndexError:
                    answer = owner.answer
                if reply := answer(self):
                    self.reply(*reply)

            do_POST = do_DELETE = do_GET  # noqa: N815

            def reply(self, status, body, headers=()):
                content = body if isinstance(body, bytes) else exact_json.dumps(body).encode()
                with suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in {"Content-Length": len(content), **dict(headers)}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(content)

            def log_message(self, *_): ...

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        raise NotImplementedError

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


class Provider(Server):
    def __init__(self):
        super().__init__()
        self.transactions = []

    def answer(self, request):
        number, size = int(request.query["pagina"]), int(request.query["tamanho"])
        pages = -(-len(self.transactions) // size)
        return 200, {
            "dados": self.transactions[(number - 1) * size : number * size],
            "pagina": number,
            "total_paginas": pages,
        }


class Erp(Server):
    """It ignores Idempotency-Key, and shows the first copy of a batch."""

    def __init__(self):
        super().__init__()
        self.batches, self._lock = [], threading.Lock()
        self.master = {
            "contas": [{"codigo": "1234", "nome": "Despesa"}, {"codigo": "4321", "nome": "Antecipação"}],
            "centros_custo": [{"codigo": code, "nome": code} for code in ("5678", "5679", "5680")],
            "colaboradores": [{"id_externo": "ana", "matricula": "0001", "centro_custo": "5678"}],
            "parametros": {
                "conta_despesa": "1234",
                "conta_contrapartida": "4321",
                "politica_rateio": "por_colaborador",
            },
        }

    def answer(self, request):
        if request.path == "/cadastros":
            return 200, self.master
        if request.command == "POST":
            with self._lock:
                protocol = f"P{len(self.batches) + 1}"
                self.batches.append(json.loads(request.body, parse_float=Decimal) | {"protocolo": protocol})
            return 200, {"protocolo": protocol, "erros": []}
        found = [batch for batch in self.batches if request.path == f"/lotes/{batch['lote_id']}"]
        return (200, found[0]) if found else (404, {})

    def takes_it_and_hangs_up(self, request):
        self.answer(request)
        return HANG_UP

    @property
    def posts(self):
        return [request for request in self.requests if request.command == "POST"]

    @property
    def lines(self):
        return [line for batch in self.batches for line in batch["linhas"]]

    @property
    def references(self):
        return sorted(line["referencia_externa"] for line in self.lines)

    def expense(self):
        """The balance of the expense account, by cost centre."""
        balance = Counter()
        for line in self.lines:
            balance[line["centro_custo"]] += line["valor"] * (
                (line["conta_debito"] == "1234") - (line["conta_credito"] == "1234")
            )
        return {centre: str(amount) for centre, amount in balance.items()}
