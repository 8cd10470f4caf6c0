"""A month of meal vouchers through `lastro voucher run`, against the time to parse their JSON and sum it by day.

The provider and the ERP are served on loopback by this process. Each measured command is a process of its own.
"""

import argparse
import json
import random
import sys
import tempfile
import threading
from collections import Counter
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from timing import LASTRO, measure, median

TRANSACTIONS, PAGE, EMPLOYEES = 200_000, 1000, 5000
MAX_RATIO, MAX_MB, MAX_GROWTH = 25, 1024, 6.0

BASELINE = """
import json, sys
from collections import Counter
from decimal import Decimal
days = Counter()
for page in open(sys.argv[1], "rb"):
    for each in json.loads(page, parse_float=Decimal)["dados"]:
        days[each["data"][:10]] += each["valor"]
"""
MASTER = {
    "contas": [{"codigo": "1234"}, {"codigo": "4321"}],
    "centros_custo": [{"codigo": f"{n:04}"} for n in range(50)],
    "colaboradores": [{"id_externo": f"c{n}", "centro_custo": f"{n % 50:04}"} for n in range(EMPLOYEES)],
    "parametros": {"conta_despesa": "1234", "conta_contrapartida": "4321"},
}


def month(count: int) -> tuple[list[bytes], Counter[int]]:
    """Its pages, and each day's net centavos. One transaction in 200 refunds part of the one before."""
    draw, pages, days = random.Random(count), [], Counter[int]()
    for start in range(0, count, PAGE):
        records = []
        for number in range(start, start + PAGE):
            day, is_refund = 1 + number * 30 // count, number % 200 == 199
            cents = draw.randint(100, 1000) if is_refund else draw.randint(1500, 9000)
            place = draw.randrange(900)
            days[day] += -cents if is_refund else cents
            status = f'"estornada","id_original":"t{number - 1}"' if is_refund else '"aprovada"'
            records.append(
                f'{{"id":"t{number}","valor":{cents // 100}.{cents % 100:02},"status":{status},"moeda":"BRL",'
                f'"data":"2025-11-{day:02}T{draw.randint(8, 20):02}:{draw.randrange(60):02}:{number % 60:02}-03:00",'
                f'"colaborador_id":"c{draw.randrange(EMPLOYEES)}","estabelecimento":"Restaurante {place}"}}'
            )
        pages.append(
            f'{{"dados":[{",".join(records)}],"pagina":{len(pages) + 1},"total_paginas":{count // PAGE}}}'.encode()
        )
    return pages, days


def serve(pages: list[bytes], ledger: list[bytes]) -> ThreadingHTTPServer:
    batches: dict[str, bytes] = {}

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self) -> None:
            url = urlsplit(self.path)
            if url.path == "/transacoes":
                self.reply(pages[int(parse_qs(url.query)["pagina"][0]) - 1])
            else:
                self.reply(json.dumps(MASTER).encode() if url.path == "/cadastros" else batches.get(url.path))

        def do_POST(self) -> None:
            ledger.append(body := self.rfile.read(int(self.headers["Content-Length"])))
            name = self.headers["Idempotency-Key"].strip('"')
            batches[f"/lotes/{name}"] = b'{"protocolo":"%b",%b' % (name.encode(), body[1:])
            self.reply(json.dumps({"protocolo": name, "erros": []}).encode())

        def reply(self, body: bytes | None) -> None:
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_: object) -> None: ...

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def check(ledger: list[bytes], count: int, cents: int) -> None:
    references, lines, net = set(), 0, Decimal(0)
    for line in (line for batch in ledger for line in json.loads(batch, parse_float=Decimal)["linhas"]):
        references.add(line["referencia_externa"])
        lines, net = lines + 1, net + (line["valor"] if line["conta_debito"] == "1234" else -line["valor"])
    if (len(references), lines, net * 100) != (count, count, cents):
        sys.exit(f"The ledger has {lines} lines of {len(references)} transactions, for {net}. That is not the month.")


def run_month(folder: Path, count: int, repeats: int) -> dict[str, dict[str, float]]:
    pages, days = month(count)
    folder.mkdir()
    (folder / "pages.jsonl").write_bytes(b"\n".join(pages))
    totals = [{"data": f"2025-11-{day:02}", "valor": str(Decimal(cents).scaleb(-2))} for day, cents in days.items()]
    baselines, runs, output = [], [], folder / "output.json"
    for repeat in range(repeats):
        baselines += [measure(BASELINE, folder / "pages.jsonl", output=output) for _ in range(3)]
        ledger: list[bytes] = []
        with serve(pages, ledger) as server:
            url = f"http://127.0.0.1:{server.server_port}"
            sources = {"provedor": {"url": f"{url}/transacoes", "tamanho_pagina": PAGE}, "erp": {"url": url}}
            (folder / "config.json").write_text(
                json.dumps({"competencia": "2025-11", "totais_esperados": totals, **sources})
            )
            options = ["--db", folder / f"{repeat}.db", "--json"]
            runs.append(measure(LASTRO, "voucher", "run", folder / "config.json", *options, output=output))
            server.shutdown()
        check(ledger, count, sum(days.values()))
    return {"baseline": median(baselines), "voucher": median(runs)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    small, large = (TRANSACTIONS // 5, TRANSACTIONS) if options.quick else (TRANSACTIONS, TRANSACTIONS * 5)
    with tempfile.TemporaryDirectory() as scratch:
        months = {
            count: run_month(Path(scratch, str(count)), count, 1 if options.quick or count > TRANSACTIONS else 3)
            for count in (small, large)
        }
    ours, baseline = months[TRANSACTIONS]["voucher"], months[TRANSACTIONS]["baseline"]
    first, last = months[small]["voucher"], months[large]["voucher"]
    result = {
        "ratio": round(ours["seconds"] / baseline["seconds"], 1),
        "cpu_ratio": round(ours["cpu_seconds"] / baseline["cpu_seconds"], 1),
        "growth": round(last["seconds"] / first["seconds"], 1),
        "cpu_growth": round(last["cpu_seconds"] / first["cpu_seconds"], 1),
        "peak_mb": round(last["peak_mb"]),
    }
    met = result["ratio"] <= MAX_RATIO and result["peak_mb"] < MAX_MB and result["growth"] <= MAX_GROWTH
    if options.json:
        print(json.dumps({**result, "targets_met": met, "months": months}, indent=2))
        return
    print(f"{TRANSACTIONS:,} transactions: {ours['seconds']:.2f} s; parsing and summing: {baseline['seconds']:.2f} s")
    print(f"ratio   {result['ratio']:>6} (CPU {result['cpu_ratio']})   at most {MAX_RATIO}")
    print(f"growth  {result['growth']:>6} (CPU {result['cpu_growth']})   at most {MAX_GROWTH}, for five times as many")
    print(f"memory  {result['peak_mb']:>6} MB   under {MAX_MB}, at {large:,}")


if __name__ == "__main__":
    main()
