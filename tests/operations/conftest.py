import pytest

from lastro import Lastro
from tests.operations.site import SOURCES


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock, principal="ana") as workspace:
        workspace.sources.add(SOURCES)
        yield workspace


@pytest.fixture
def add_document(lastro, tmp_path):
    def add(name, text, **declared):
        (tmp_path / name).write_text(text, "utf-8")
        assert not lastro.documents.add(tmp_path / name, owner="sst", **declared).refused

    return add
