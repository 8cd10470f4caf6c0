import threading

import pytest

from lastro import Lastro
from tests.connectors.systems import EXAMPLE, TOKEN, Systems


@pytest.fixture
def systems(monkeypatch):
    for name in ("SST_TOKEN", "LMS_TOKEN"):
        monkeypatch.setenv(name, TOKEN)
    with Systems() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock, principal="ana") as workspace:
        workspace.sources.add(EXAMPLE / "sources.json")
        yield workspace
