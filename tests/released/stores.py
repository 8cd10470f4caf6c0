"""Makes and loads the stores that each format left. All their data is synthetic.

`python -m tests.released.stores POSTGRES_URL` writes the current format's folder, once, when that format is released.
It needs `pg_dump`, and an empty database at the URL.
"""

import json
import lzma
import re
import subprocess
import sys
import tempfile
from contextlib import chdir, suppress
from datetime import UTC, datetime
from pathlib import Path

from lastro import File, Lastro
from lastro.cases.files import Contents
from lastro.flows import audit, factcheck, permit, voucher
from lastro.server.access.credentials import Tokens
from lastro.server.access.users import Users
from lastro.store import Store, open_database
from lastro.store.backup import back_up
from lastro.store.migrate import latest_format
from lastro.testing import Crash, FakeClock
from tests.released import shop

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
MADE_AT = datetime(2026, 9, 1, 18, tzinfo=UTC)
PASSWORD = "a synthetic password"
FORMATS = sorted(HERE.glob("format-*"))


def fill(db):
    """Gives what a test must know of the store."""
    clock = FakeClock(MADE_AT)
    shop.bank.clear()
    with Lastro(db, principal="ana", clock=clock) as lastro:
        _add_documents(lastro, clock)
        _add_facts(lastro)
        cases = _run_shipped_flows(lastro) | _run_the_shop(lastro)
        lastro.acting_as("rui", tenant="other").run(shop.pay, shop.Invoice(number="other", amount="5.00"))
        assert all(lastro.cases.get(cases[name]).result for name in ("check", "factcheck", "finished"))
        known = {"cases": cases, "bank": list(shop.bank), "shown": shown(lastro, cases)}
    database = open_database(db)
    store = Store(database, "default")
    token, _ = Tokens(store, clock).create("robot", ["admin"])
    Users(store, clock).add("ana", ["admin"], password=PASSWORD)
    database.close()
    return known | {"token": token, "now": clock.now().isoformat()}


def shown(lastro, cases):
    """What a user sees of the store. A later version may show more, and must show all of this."""
    valid_until = "employee:EMP-104", "training:NR10.validUntil"
    ids = "capacete.md", "salario.md", "escada.md"
    return {
        "cases": {name: lastro.cases.get(id).to_json() for name, id in cases.items()},
        "results": {name: lastro.cases.get(id).result_json() for name, id in cases.items()},
        "documents": {id: lastro.documents.get(id, roles="hr").to_json() for id in ids},
        "fact": lastro.facts.get(*valid_until).to_json(),
    }


def _add_documents(lastro, clock):
    def add(name, text, **options):
        Path(name).write_text(text, "utf-8")
        assert not lastro.documents.add(name, owner="sst", embed=False, **options).refused

    add("capacete.md", "O capacete do visitante é azul.")
    add("salario.md", "O salário é pago no dia cinco.", readers="hr")
    add("escada.md", "A escada dispensa inspeção.")
    clock.advance(minutes=10)
    add("capacete.md", "O capacete do visitante é vermelho.")
    lastro.documents.revoke("escada.md", reason="It is wrong.")


def _add_facts(lastro):
    folder = EXAMPLES / "permits"
    lastro.sources.add(json.loads((folder / "sources.json").read_text("utf-8")))
    for name in ("facts.jsonl", "conflict.jsonl"):
        Path(name).write_bytes((folder / name).read_bytes())
        assert not lastro.facts.add(name, observed_at=lastro.now()).refused


def _run_shipped_flows(lastro):
    hospital, agenda = EXAMPLES / "hospital", EXAMPLES / "agenda"
    papers = {part: tuple(map(File.read, sorted((hospital / part).glob("*.csv")))) for part in ("contract", "chart")}
    settings = json.loads((EXAMPLES / "voucher/config.json").read_text("utf-8"))
    settings |= {"erp": {"tipo": "csv", "pasta": "erp"}, "aprovacao_acima_de": 1}
    month = voucher.Config.model_validate(settings, context=Contents(folder=EXAMPLES / "voucher"))
    draft = factcheck.Request(draft=File.read(agenda / "pauta.md"), sources=(File.read(agenda / "nota.md"),))
    return {
        "audit": audit.Audits(lastro).run(audit.Request(bill=File.read(hospital / "bill.xml"), **papers)).id,
        "voucher": voucher.run(lastro, month).id,
        "check": permit.check(lastro, "WP-10231").id,
        "release": permit.release(lastro, "WP-10232").id,
        "factcheck": lastro.run(factcheck.factcheck, draft).id,
    }


def _run_the_shop(lastro):
    def submit(flow, number, amount="80.00"):
        return lastro.cases.submit(flow, shop.Invoice(number=number, amount=amount)).id

    cases = {name: submit(shop.pay, name) for name in ("finished", "queued", "arrived", "lost")}
    cases |= {"waiting": submit(shop.pay, "waiting", "2500.00"), "demanding": submit(shop.match, "demanding")}
    shop.dying.update(arrived="after", lost="before")
    for name in ("finished", "waiting", "demanding", "arrived", "lost"):
        with suppress(Crash):
            lastro.cases.resume(cases[name])
    return cases


def load(folder, db):
    """Puts the store at `db`, as the version that made it left it."""
    if "://" in db:
        import psycopg

        with psycopg.connect(db) as connection:
            connection.execute(lzma.decompress((folder / "postgres.sql.xz").read_bytes()))
    else:
        Path(db).write_bytes(lzma.decompress((folder / "sqlite.db.xz").read_bytes()))
    return known_of(folder, "postgres" if "://" in db else "sqlite")


def known_of(folder, kind):
    return json.loads(lzma.decompress((folder / f"{kind}.json.xz").read_bytes()))


def main(url):
    folder = HERE / f"format-{latest_format()}"
    folder.mkdir()  # one that exists was released, and is never made again
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        files = {f"{kind}.json": json.dumps(fill(db)).encode() for kind, db in (("sqlite", "db"), ("postgres", url))}
        back_up("db", folder / "sqlite.backup", FakeClock(MADE_AT))
        assert not Path("db-wal").exists()
        files["sqlite.db"] = Path("db").read_bytes()
    dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", "--no-privileges", url])
    files["postgres.sql"] = re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump)  # these are for psql alone
    for name, content in files.items():
        (folder / f"{name}.xz").write_bytes(lzma.compress(content))


if __name__ == "__main__":
    main(sys.argv[1])
