"""Running the server: a socket, the app, a worker and the notices, each on its thread, until the block ends."""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import uvicorn

from lastro.core.errors import LastroError, Problem
from lastro.server import notices
from lastro.server.app import create_app
from lastro.server.site import Site

_GRACE_SECONDS = 5
_KEEP_ALIVE_SECONDS = 75  # longer than a proxy's, or the proxy may send on a connection that is closing

_NO_PORT = Problem(
    "port_unavailable",
    en=("The server cannot listen on {host}:{port}: {cause}.", "Choose another --port or --host."),
    pt=("O servidor não pode escutar em {host}:{port}: {cause}.", "Escolha outro --port ou --host."),
)
_NOT_STARTED = Problem(
    "server_not_started",
    en=("The server did not start.", "The log above says why."),
    pt=("O servidor não iniciou.", "O log acima diz por quê."),
    kind=LastroError,
)


@contextmanager
def in_background(site: Site, *, host: str = "127.0.0.1", port: int = 0, concurrency: int = 4) -> Iterator[str]:
    """Gives the address once it answers. Port 0 is any free one, and a `concurrency` of 0 is no worker."""
    server = uvicorn.Server(
        uvicorn.Config(
            create_app(site),
            ws="none",
            log_config=None,
            access_log=False,  # it would write queries
            server_header=False,
            proxy_headers=bool(site.config.server.proxies),
            forwarded_allow_ips=list(site.config.server.proxies),
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
    )
    with ExitStack() as running:

        def start(work: Callable[[], object]) -> threading.Thread:
            thread = threading.Thread(target=work, daemon=True)
            thread.start()
            running.callback(thread.join)
            return thread

        listener = running.enter_context(_listen(host, port))
        port = listener.getsockname()[1]
        running.enter_context(notices.telling(site))
        try:
            if concurrency:
                start(lambda: site.lastro.work(concurrency=concurrency, stop=site.stopping))
            serving = start(lambda: server.run([listener]))
            while not server.started:
                if not serving.is_alive():
                    raise _NOT_STARTED()
                time.sleep(0.01)
            shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
            yield f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
        finally:
            server.should_exit = True
            site.stopping.set()


def _listen(host: str, port: int) -> socket.socket:
    try:
        bound = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise _NO_PORT(host=host, port=port, cause=str(error.strerror).partition(" (")[0]) from error
    # asyncio turns Nagle's algorithm off only on a socket that says it is TCP. Left on, it delays replies by 40 ms.
    return socket.socket(bound.family, bound.type, socket.IPPROTO_TCP, bound.detach())
