import pytest

from lastro import Lastro


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock, principal="requester") as workspace:
        yield workspace
