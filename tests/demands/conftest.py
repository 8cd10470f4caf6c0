import pytest

from lastro import Lastro


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock, principal="ana") as workspace:
        yield workspace
