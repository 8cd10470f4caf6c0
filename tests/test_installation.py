import re
import shutil
import socket
import subprocess
import sys
import zoneinfo
from importlib import metadata
from pathlib import Path

import pytest

from lastro.cli import main
from lastro.cli.app import app
from lastro.readers.pdf import ocr

on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def parts(cli, code=0):
    return {part["name"]: part for part in cli("doctor --json", code)["parts"]}


@on_sqlite
def test_the_demo_audits_the_example(cli):
    assert cli("demo --json")["totals"]["billed"] == "7378.30"
    assert "conta sintética" in cli("demo --lang pt")
    assert {path.name for path in Path("out/hospital").iterdir()} == {"report.html", "report.xlsx"}


def test_the_doctor_creates_no_store(cli, tmp_path):
    for _ in range(2):
        assert "will be created" in parts(cli)["store"]["detail"]
    assert list(tmp_path.iterdir()) == []
    cli("case list")
    assert re.search(r"format \d+$", parts(cli)["store"]["detail"])


@on_sqlite
def test_the_doctor_fails_on_a_bad_store_and_without_time_zones(cli, db, monkeypatch):
    Path(db).write_text("not a database, but long enough to be taken for one")
    for name in ["tzdata", *(name for name in sys.modules if name.startswith("tzdata."))]:
        monkeypatch.setitem(sys.modules, name, None)
    zoneinfo.reset_tzpath([])
    try:
        found = parts(cli, 1)
    finally:
        zoneinfo.reset_tzpath()
    assert [name for name, part in found.items() if part["status"] == "broken"] == ["store", "zones"]
    assert found["zones"]["fix"].endswith("pip install tzdata")


@on_sqlite
def test_the_doctor_gives_the_command_for_what_is_missing_and_fetches_nothing(cli, tmp_path, monkeypatch):
    def without_fastapi(name, find=metadata.distribution):
        return find("no-such-package" if name == "fastapi" else name)

    monkeypatch.setattr(metadata, "distribution", without_fastapi)
    monkeypatch.setattr(ocr, "find_program", lambda: sys.executable)  # a program that lists no language
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("It used the network."))
    monkeypatch.setenv("LASTRO_ENTAILER", "nobody/nothing")
    found = parts(cli)

    assert {found[name]["status"] for name in ("server", "tesseract", "entailer")} == {"missing"}
    assert found["server"]["fix"].endswith('-m pip install "lastro[server]"')
    assert "lacks the language `por`" in found["tesseract"]["detail"]
    assert "hf download nobody/nothing" in found["entailer"]["fix"]

    (tmp_path / "model.safetensors").touch()
    monkeypatch.setenv("LASTRO_ENTAILER", str(tmp_path))
    assert parts(cli)["entailer"]["status"] == "ok"


def test_the_shell_completes_commands(monkeypatch, capsys):
    for name, value in {"_LASTRO_COMPLETE": "complete_bash", "COMP_WORDS": "lastro case v", "COMP_CWORD": "2"}.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit):
        main([])
    assert capsys.readouterr().out.split() == ["verify"]


def test_help_is_that_of_the_whole_program_and_any_command_runs(capsys, tmp_path):
    assert main(["--help"]) == 0
    shown = capsys.readouterr().out
    app(["--help"], prog_name="lastro", standalone_mode=False)
    assert shown == capsys.readouterr().out
    assert main(["--", "case", "list", "--db", str(tmp_path / "db"), "--json"]) == 0
    assert '"cases": []' in capsys.readouterr().out


def test_help_loads_nothing_heavy():
    program = "import sys, lastro.cli; lastro.cli.main(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {"apsw", "httpx", "jinja2", "lxml", "numpy", "pydantic", "rich"}.isdisjoint(loaded)


@on_sqlite
@pytest.mark.parametrize(
    ("line", "held"),
    [
        ("audit hospital/bill.xml --contract hospital/contract", "precos.csv"),
        ("bottlenecks process/eventos.csv", "eventos.csv"),
        ("docs add hospital/contract --owner ana", "precos.csv"),
        ("facts add permits/facts.jsonl", "facts.jsonl"),
        ("voucher run voucher/config.json", "transacoes.csv"),
        ("voucher run voucher/config.json", "colaboradores.csv"),
        ("factcheck agenda/pauta.md --source agenda/nota.md --out revista.md", "revista.md"),
        ("demo", "report.xlsx"),
    ],
)
def test_a_file_that_excel_holds_open_is_named(cli, monkeypatch, capsys, line, held):
    def as_on_windows(method):
        def refusing(path, *more, **options):
            if any(isinstance(each, Path) and each.name == held for each in (path, *more)):
                raise PermissionError(13, "Permission denied")
            return method(path, *more, **options)

        return refusing

    shutil.copytree(Path(__file__).parents[1] / "examples", ".", dirs_exist_ok=True)
    for name in ("open", "read_bytes", "replace"):
        monkeypatch.setattr(Path, name, as_on_windows(getattr(Path, name)))
    main(line.split())
    assert re.search(rf"{held}.*Close it in Excel", "".join(capsys.readouterr()), re.DOTALL)
