from contextlib import ExitStack

import pytest

from lastro import Lastro

pytest.importorskip("fastapi", reason="needs the server extra")

from starlette.testclient import TestClient

from lastro.server.app import create_app
from lastro.server.config import Config
from lastro.server.gate import SESSION_COOKIE
from lastro.server.site import Site


@pytest.fixture
def db(tmp_path):
    """SQLite alone. A module with SQL of its own takes `from tests.conftest import db` to run on both stores."""
    return str(tmp_path / "lastro.db")


@pytest.fixture
def config():
    return Config()


@pytest.fixture
def lastro(db, clock):
    """The default tenant's workspace. No worker runs: call `lastro.work(until_idle=True)`."""
    with Lastro(db, clock=clock) as workspace:
        yield workspace


@pytest.fixture
def site(lastro, config):
    return Site(lastro, config)


@pytest.fixture(scope="session")
def routers():
    return {}


@pytest.fixture
def app(site, routers):
    """FastAPI compiles an included router on its first request, which is slow. Routers hold no state, so apps share
    them. The gate, the state and the routes of an app's own, such as /mcp, are new."""
    app = create_app(site)
    for place, route in enumerate(app.routes):
        if included := getattr(route, "original_router", None):
            app.routes[place] = routers.setdefault(id(included), route)
    return app


@pytest.fixture
def anonymous(app):
    with TestClient(app, base_url="http://localhost", follow_redirects=False) as client:
        yield client


@pytest.fixture
def new_client(app, anonymous):
    """A client with its own headers and cookies, on the app that `anonymous` started."""
    with ExitStack() as closing:

        def make(**headers):
            client = TestClient(app, base_url="http://localhost", follow_redirects=False, headers=headers)
            client.portal = anonymous.portal
            closing.callback(client.close)
            return client

        yield make


@pytest.fixture
def client_as(site, new_client):
    """`client_as("auditor", "rh", tenant="other", name="bia")` sends a token."""

    def make(*roles, tenant="default", name="ana"):
        secret, _ = site.tokens(tenant).create(name, roles)
        return new_client(Authorization=f"Bearer {secret}")

    return make


@pytest.fixture
def client(client_as):
    return client_as("admin")


@pytest.fixture
def signed_in(site, new_client):
    """Like `client_as`, for a new user with a session. It sends the CSRF header and accepts pages."""

    def make(*roles, tenant="default", name="ana"):
        secret = site.sessions.open(site.users(tenant).add(name, roles))
        client = new_client(**{"Accept": "text/html", "X-CSRF-Token": site.identify("session", secret).csrf})
        client.cookies.set(SESSION_COOKIE, secret, domain="localhost.local")
        return client

    return make
