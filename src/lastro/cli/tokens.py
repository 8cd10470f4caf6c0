"""`lastro token`."""

import sys
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.service import ConfigFile
from lastro.cli.session import Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.server.access.credentials import Tokens

app = typer.Typer(help="Credentials for programs that call the server.", no_args_is_help=True)

Roles = Annotated[list[str], typer.Option("--role", metavar="ROLE", help="Repeat it for several.")]

_CREATED = Wording(
    "token_created",
    en="Token {id} holds until {until:date}. Keep it now: it cannot be shown again.",
    pt="O token {id} vale até {until:date}. Guarde-o agora: ele não será mostrado de novo.",
)
_REVOKED = Wording(
    "token_revoked", en="Token {id}, of {name}, is revoked.", pt="O token {id}, de {name}, foi revogado."
)
_COLUMNS = Wording("token_columns", en="Id|Name|Roles|Status|Expires", pt="Id|Nome|Papéis|Situação|Expira")
_NONE = Wording("token_none", en="This tenant has no tokens.", pt="Este tenant não tem tokens.")
_STATUSES = {
    "active": Wording("token_is_active", en="active", pt="ativo"),
    "expired": Wording("token_is_expired", en="expired", pt="expirado"),
    "revoked": Wording("token_is_revoked", en="revoked", pt="revogado"),
}


@command(app)
def create(
    session: Session,
    name: Annotated[str, typer.Option(help="Who it acts as. Decisions are signed with this name.")],
    roles: Roles,
    days: Annotated[int, typer.Option(min=1, max=3650, help="How long it holds.")] = 90,
    config: ConfigFile = None,
) -> None:
    """Make a token for this tenant, and print it once."""
    from lastro.server.config_file import require_tenant

    require_tenant(config, session.tenant)
    secret, token = _tokens(session).create(name, roles, life=timedelta(days=days))
    if session.json:
        session.print_json({"token": secret, **token.to_json(session.lastro.now())})
    else:
        print(secret, file=session.stdout)
        print(session.text(_CREATED(id=token.id, until=session.day(token.expires_at))), file=sys.stderr)


@command(app, "list")
def list_(session: Session) -> None:
    """The tenant's tokens, without their secrets."""
    tokens, now = _tokens(session).all(), session.lastro.now()
    rows = [
        (
            each.id,
            each.name,
            ", ".join(sorted(each.roles)),
            _STATUSES[each.status(now)](),
            str(session.day(each.expires_at)),
        )
        for each in tokens
    ]
    session.listing({"tokens": [each.to_json(now) for each in tokens]}, _COLUMNS, rows, if_none=_NONE)


@command(app)
def revoke(session: Session, token: Annotated[str, typer.Argument(metavar="ID", help="Or the token itself.")]) -> None:
    """End a token, from its next request."""
    revoked = _tokens(session).revoke(token)
    if session.json:
        session.print_json(revoked.to_json(session.lastro.now()))
        return
    session.say(_REVOKED(id=revoked.id, name=revoked.name))


def _tokens(session: Session) -> "Tokens":
    from lastro.server.site import Site

    return Site(session.lastro).tokens(session.tenant)
