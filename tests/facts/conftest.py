import pytest

from lastro import Lastro
from lastro.testing import FakeClock
from tests.facts.site import Site


@pytest.fixture
def site(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clock = FakeClock()
    with Lastro(db, principal="ana", clock=clock) as lastro:
        yield Site(lastro, clock)
