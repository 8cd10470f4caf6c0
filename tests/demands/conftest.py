import pytest

from lastro import Lastro
from lastro.testing import FakeClock


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock, principal="ana") as workspace:
        yield workspace
