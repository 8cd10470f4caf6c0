"""`lastro serve`."""

import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from lastro.cli.service import ConfigFile, start_logging, stop_on_signal
from lastro.cli.session import Session
from lastro.core.errors import MISSING_EXTRA
from lastro.core.wording import Wording

_EXTRA = ("argon2", "fastapi", "mcp", "prometheus_client", "python_multipart", "uvicorn")

_SERVING = Wording(
    "serve.serving", en="Lastro is at {url}. Ctrl-C stops it.", pt="O Lastro está em {url}. Ctrl-C o encerra."
)
_LINK = Wording("serve.link", en="Sign in, once, at {link}", pt="Entre, uma só vez, em {link}")
_NOBODY = Wording(
    "serve.nobody",
    en="Nobody can sign in yet. In another terminal, run: lastro user add NAME --role admin --url {url}",
    pt="Ninguém pode entrar ainda. Em outro terminal, rode: lastro user add NOME --role admin --url {url}",
)
_IN_THE_CLEAR = Wording(
    "serve.in_the_clear",
    en="Warning: other machines reach it without TLS. Put a proxy in front, and set its https `url` in lastro.toml.",
    pt="Atenção: outras máquinas o acessam sem TLS. Ponha um proxy à frente, e defina a `url` https no lastro.toml.",
)


def serve(
    session: Session,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    config: ConfigFile = None,
    concurrency: Annotated[int, typer.Option(min=0, max=256, help="Cases at once. 0 leaves them to workers.")] = 4,
    sign_in: Annotated[
        str | None, typer.Option(metavar="NAME", help="Print a sign-in link for this user, who if new is an admin.")
    ] = None,
    open_: Annotated[bool, typer.Option("--open", help="Open the console in the browser.")] = False,
) -> None:
    """Serve the console, the API and MCP, with a worker. On SIGTERM or Ctrl-C it finishes what is under way."""
    if not all(map(find_spec, _EXTRA)):
        raise MISSING_EXTRA(extra="server")
    from lastro.core.hosts import is_loopback
    from lastro.server.opening import open_site
    from lastro.server.running import in_background

    stop = stop_on_signal(session)
    start_logging()
    site = session.closing.enter_context(open_site(config, session.db, model=session.model))
    path = sign_in and site.welcome(session.tenant, sign_in)
    with in_background(site, host=host, port=port, concurrency=concurrency) as address:
        url = site.config.server.url or address
        link = path and url + path
        if session.json:
            session.print_json({"url": url, "address": address, "sign_in": link})
        else:
            session.say(_SERVING(url=url))
            if link or not site.has_users():
                session.say(_LINK(link=link) if link else _NOBODY(url=url))
        session.stdout.flush()
        if not (is_loopback(host) or url.startswith("https:")):
            print(session.text(_IN_THE_CLEAR()), file=sys.stderr)
        if open_:
            import threading
            import webbrowser

            threading.Thread(target=webbrowser.open, args=(link or url,), daemon=True).start()  # some never return
        while not stop.wait(0.5):  # on Windows, a wait without an end does not hear Ctrl-C
            pass
