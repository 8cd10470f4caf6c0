"""`lastro user`."""

import getpass
import sys
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.service import ConfigFile
from lastro.cli.session import Session, Words, command
from lastro.cli.tokens import Roles
from lastro.core.wording import Wording, language_of

if TYPE_CHECKING:
    from lastro.server.access.users import User, Users

app = typer.Typer(help="The people who sign in to the console.", no_args_is_help=True)

Email = Annotated[str | None, typer.Option(help="For notices of waiting work and alerts.")]
Url = Annotated[str | None, typer.Option(help="The server's. [default: from lastro.toml, or http://127.0.0.1:8000]")]

_LINK = Wording(
    "user.link",
    en="{name} can sign in once, within {hours} h, at {link}",
    pt="{name} pode entrar uma vez, em até {hours} h, em {link}",
)
_COLUMNS = Wording("user.columns", en="Name|Roles|E-mail|Signs in", pt="Nome|Papéis|E-mail|Entra")
_NONE = Wording("user.none", en="This tenant has no users.", pt="Este tenant não tem usuários.")
_DISABLED = Wording("user.is_disabled", en="no: disabled", pt="não: desativado")
_BY_PASSWORD = Wording("user.by_password", en="with a password", pt="com senha")
_BY_LINK = Wording("user.by_link", en="only with a link", pt="só com link")
_ASK = Wording("user.ask", en="New password: ", pt="Nova senha: ")
_ASK_AGAIN = Wording("user.ask_again", en="Again: ", pt="Repita: ")


@command(app)
def add(
    session: Session, name: str, roles: Roles, email: Email = None, url: Url = None, config: ConfigFile = None
) -> None:
    """Add a user, and print a link with which they choose a password. Their e-mails are in the language of --lang."""
    from lastro.server.config_file import require_tenant

    require_tenant(config, session.tenant)
    url = url or _url(config)
    _users(session).add(name, roles, email=email, language=session.language)
    link(session, name, url=url)


@command(app)
def link(
    session: Session,
    name: str,
    reset: Annotated[bool, typer.Option("--reset", help="Also end their password and sessions.")] = False,
    hours: Annotated[int, typer.Option(min=1, max=720, help="How long it holds.")] = 24,
    url: Url = None,
    config: ConfigFile = None,
) -> None:
    """Print a link that signs a user in, once."""
    users, url = _users(session), url or _url(config)
    user = users.set_password(name, None) if reset else users.get(name)
    address = url.rstrip("/") + users.link(name, life=timedelta(hours=hours), to_password=not user.password_hash)
    if session.json:
        session.print_json(user.to_json() | {"link": address})
    else:
        session.say(_LINK(name=user.name, hours=hours, link=address))


@command(app, "list")
def list_users(session: Session) -> None:
    """The tenant's users."""
    users = _users(session).all()
    session.listing({"users": [each.to_json() for each in users]}, _COLUMNS, map(_row, users), if_none=_NONE)


@command(app)
def change(
    session: Session,
    name: str,
    roles: Annotated[list[str] | None, typer.Option("--role", metavar="ROLE", help="These replace theirs.")] = None,
    email: Email = None,
) -> None:
    """Change a user's roles, address or, with --lang, language. It holds from their next request."""
    language = language_of(session.lang) if session.lang else None
    _show(session, _users(session).change(name, roles=roles, email=email, language=language))


@command(app)
def password(session: Session, name: str) -> None:
    """Set a password, asked for or read from standard input, and end the user's sessions."""
    from lastro.server.refusals import PASSWORDS_DIFFER

    users = _users(session)
    users.get(name)
    if not sys.stdin.isatty():
        typed = sys.stdin.readline().rstrip("\r\n")
    elif (typed := getpass.getpass(session.text(_ASK()))) != getpass.getpass(session.text(_ASK_AGAIN())):
        raise PASSWORDS_DIFFER()
    _show(session, users.set_password(name, typed))


@command(app)
def disable(session: Session, name: str) -> None:
    """End a user's sessions and links, and keep them out. Their decisions keep their name."""
    _show(session, _users(session).disable(name))


@command(app)
def enable(session: Session, name: str) -> None:
    """Let a disabled user sign in again."""
    _show(session, _users(session).enable(name))


def _show(session: Session, user: "User") -> None:
    if session.json:
        session.print_json(user.to_json())
    else:
        session.table(_COLUMNS, [_row(user)])


def _row(user: "User") -> tuple[Words, ...]:
    way = _DISABLED if user.disabled else _BY_PASSWORD if user.password_hash else _BY_LINK
    return user.name, ", ".join(sorted(user.roles)), user.email or "", way()


def _url(config: Path | None) -> str:
    from lastro.server.config_file import public_url

    return public_url(config) or "http://127.0.0.1:8000"


def _users(session: Session) -> "Users":
    from lastro.server.site import Site

    return Site(session.lastro).users(session.tenant)
