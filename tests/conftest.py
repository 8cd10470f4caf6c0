import json
import os
import shlex
import uuid
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hypothesis import HealthCheck, settings

from lastro.cli import main
from lastro.testing import FakeClock

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent

# No test, fixture or process that they start fetches a model or calls a provider, unless it names one itself.
os.environ.update(
    LASTRO_EMBEDDER="none",
    LASTRO_RERANKER="none",
    DO_NOT_TRACK="1",
    LASTRO_LOOPBACK_MODELS_ONLY="1",
    LASTRO_ENTAILER="none",
)


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in ("LASTRO_DB", "LASTRO_TENANT", "LASTRO_MODEL", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LASTRO_LANG", "en")


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside files, which is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def new_postgres():
    """Makes empty databases on the server that LASTRO_TEST_POSTGRES names, and gives their URLs."""
    server = os.environ.get("LASTRO_TEST_POSTGRES")
    if not server:
        pytest.skip("set LASTRO_TEST_POSTGRES to the URL of a PostgreSQL server")
    import psycopg

    def create():
        name = f"test_{uuid.uuid4().hex}"
        admin.execute(f"CREATE DATABASE {name}")
        dropping.callback(admin.execute, f"DROP DATABASE {name} WITH (FORCE)")
        return urlsplit(server)._replace(path=f"/{name}").geturl()

    with psycopg.connect(server, autocommit=True) as admin, ExitStack() as dropping:
        yield create


@pytest.fixture
def postgres_url(new_postgres):
    return new_postgres()


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """The address of an empty store, once for each kind."""
    return str(tmp_path / "lastro.db") if request.param == "sqlite" else request.getfixturevalue("postgres_url")


@pytest.fixture
def cli(db, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LASTRO_DB", db)

    def run(line, code=0):
        assert main(shlex.split(line)) == code, capsys.readouterr()
        output = capsys.readouterr()
        return json.loads(output.out) if "--json" in line else output.out + output.err

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LASTRO_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip here. {report.longrepr[-1]}"
    return report
