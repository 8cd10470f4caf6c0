import json
import shlex

import pytest

from lastro import Lastro
from lastro.cli.app import main
from lastro.testing import FakeClock
from tests.facts.site import Site


@pytest.fixture
def site(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clock = FakeClock()
    with Lastro(db, principal="ana", clock=clock) as lastro:
        yield Site(lastro, clock)


@pytest.fixture
def cli(db, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LASTRO_DB", db)

    def run(line, code=0):
        assert main(shlex.split(line)) == code, capsys.readouterr()
        output = capsys.readouterr()
        return json.loads(output.out) if "--json" in line else output.out + output.err

    return run
