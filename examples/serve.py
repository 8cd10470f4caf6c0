"""Open the console with the four examples loaded: `python examples/serve.py [options of lastro serve]`.

Everything goes in `.lastro/examples`, apart from your own store. Delete that folder to start again.
"""

import socket
import sys
from datetime import timedelta
from pathlib import Path

from lastro import File, Lastro
from lastro.cli import main
from lastro.flows import audit, factcheck, permit, voucher

HERE = Path(__file__).resolve().parent
CONFIG = HERE / "lastro.toml"
STORE = HERE.parent / ".lastro" / "examples" / "lastro.db"
USER = "ana"
USUAL_PORT = 8000
DAY_OF_THE_PERMITS = "2026-09-01"


def load(lastro: Lastro) -> None:
    """Each example is loaded once, so that what people have decided stays as it is."""
    loaders = {"agenda-review": agenda, "permit": permits, "voucher": vouchers, "audit": bill}
    for flow, loader in loaders.items():
        if not lastro.cases.list(flow=flow, limit=1):
            loader(lastro)
    confirm_facts(lastro)


def agenda(lastro: Lastro) -> None:
    draft, note = (File.read(HERE / "agenda" / name) for name in ("pauta.md", "nota.md"))
    request = factcheck.Request(draft=draft, sources=(note,))
    lastro.run(factcheck.factcheck, request)
    lastro.run("agenda.agenda:review", request)


def permits(lastro: Lastro) -> None:
    lastro.sources.add(HERE / "permits" / "sources.json")
    confirm_facts(lastro)
    permit.load(lastro, HERE / "permits" / "planilhas", verified_by="bia")
    soon = (lastro.now() + timedelta(days=20)).date().isoformat()  # so that something expires, on any day
    expiring = {"type": "FACT", "subjectId": "employee:EMP-221", "predicate": "training:NR35.validUntil"}
    lastro.facts.add([expiring | {"object": soon}], source="lms")
    permit.release(lastro, "WP-10232")
    for code in ("PT-2", "WP-10231"):
        permit.check(lastro, code, at=DAY_OF_THE_PERMITS)


def confirm_facts(lastro: Lastro) -> None:
    """The example's sources go stale in a day, unless they repeat what they said."""
    for name in ("facts.jsonl", "conflict.jsonl"):
        lastro.facts.add(HERE / "permits" / name, observed_at=lastro.now())


def vouchers(lastro: Lastro) -> None:
    config = voucher.read_config(lastro, HERE / "voucher" / "config.json")
    erp = config.erp.model_copy(update={"pasta": str(STORE.parent / "erp")})  # as in lastro.toml
    voucher.run(lastro, config.model_copy(update={"erp": erp, "origem": ""}))


def bill(lastro: Lastro) -> None:
    folder = HERE / "hospital"
    lastro.documents.add(
        folder / "contract", owner="Contratos", authority="AUTHORITATIVE", collection="contract", embed=False
    )
    lastro.documents.add(folder / "protocol", owner="Diretoria clínica", authority="AUTHORITATIVE", embed=False)
    contract, protocol = (tuple(map(File.read, sorted((folder / part).iterdir()))) for part in ("contract", "protocol"))
    records = "pdf/prontuario.pdf", "chart/centro-cirurgico.csv", "chart/exames.csv"
    chart = tuple(File.read(folder / name) for name in records)
    request = audit.Request(bill=File.read(folder / "bill.xml"), contract=contract, chart=chart, protocol=protocol)
    audit.Audits(lastro).run(request)


def free_port() -> int:
    """The usual one, or 0 for any other."""
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", USUAL_PORT))
        except OSError:
            return 0
    return USUAL_PORT


if __name__ == "__main__":
    STORE.parent.mkdir(parents=True, exist_ok=True)
    print("Loading the examples...", file=sys.stderr)
    with Lastro(STORE, tenant="default", principal="exemplo") as opened:
        load(opened)
    where = ["--config", str(CONFIG), "--db", str(STORE), "--tenant", "default", "--port", str(free_port())]
    sys.exit(main(["serve", *where, "--sign-in", USER, *sys.argv[1:]]))
