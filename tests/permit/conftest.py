from datetime import UTC, datetime

import pytest

from lastro import Lastro
from lastro.testing import FakeClock
from tests.permit.site import Site


@pytest.fixture
def open_site(tmp_path, monkeypatch):
    """On 1 September 2026, at 07:00 in São Paulo."""
    monkeypatch.chdir(tmp_path)
    opened = []

    def open_one(db=None, **options):
        clock = FakeClock(datetime(2026, 9, 1, 10, tzinfo=UTC))
        opened.append(Lastro(db or tmp_path / "site.db", principal="Ana", clock=clock, **options))
        return Site(opened[-1], clock)

    yield open_one
    for each in opened:
        each.close()


@pytest.fixture
def site(open_site, db):
    return open_site(db)


@pytest.fixture
def desk(open_site):
    """One store is enough where only the rules or the wording are at stake."""
    return open_site()
