"""`lastro backup` and `lastro restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.session import Session
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.store.backup import Backup

_WRITTEN = Wording(
    "cli.backup.written",
    en="Wrote {file}. It is not encrypted: guard it as you do the store.",
    pt="{file} foi gravado. Ele não é criptografado: proteja-o como ao banco.",
)
_WHOLE = Wording(
    "cli.backup.whole", en="{file} is whole. Nothing was restored.", pt="{file} está íntegro. Nada foi restaurado."
)
_RESTORED = Wording("cli.backup.restored", en="Restored {file}.", pt="{file} foi restaurado.")
_HOLDS = Wording(
    "cli.backup.holds",
    en="As of {at}. Tenants: {tenants:number}. Cases: {cases:number}. Rows in all: {rows:number}.",
    pt="Posição de {at}. Tenants: {tenants:number}. Casos: {cases:number}. Total de linhas: {rows:number}.",
)
_FORGOTTEN = Wording(
    "cli.backup.forgotten",
    en="If the old store was used after that, this one does not know it: what was sent since can be sent again, what "
    "was erased is back, and revoked tokens work. See to those, and stop the old workers, before you start new ones.",
    pt="Se o banco antigo foi usado depois disso, este não sabe: o que foi enviado pode ser enviado de novo, o que foi "
    "apagado voltou, e tokens revogados funcionam. Cuide disso, e pare os workers antigos, antes de iniciar os novos.",
)


def backup(session: Session, file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    """Copy the whole store, with every tenant, to one file. Servers and workers may go on running."""
    from lastro.store import address_of
    from lastro.store.backup import back_up

    _print(session, _WRITTEN, file, back_up(address_of(session.db), file))


def restore(
    session: Session,
    file: Annotated[Path, typer.Argument(help="What `lastro backup` wrote, from either kind of store.")],
    check: Annotated[bool, typer.Option("--check", help="Only check that the file is whole.")] = False,
) -> None:
    """Make a store from a backup. --db names a new file or an empty PostgreSQL database."""
    from lastro.store import address_of, backup

    if check:
        _print(session, _WHOLE, file, backup.examine(file))
        return
    _print(session, _RESTORED, file, backup.restore(file, address_of(session.db)))
    if not session.json:
        session.say(_FORGOTTEN(), style="yellow")


def _print(session: Session, outcome: Wording, file: Path, backup: "Backup") -> None:
    rows = backup.rows
    if session.json:
        session.print_json(
            {"file": str(file), "taken_at": backup.taken_at.isoformat(), "format": backup.format, "rows": dict(rows)}
        )
        return
    at = f"{backup.taken_at:%Y-%m-%d %H:%M:%S} UTC"
    session.say(outcome(file=file))
    session.say(_HOLDS(at=at, tenants=rows["tenants"], cases=rows["cases"], rows=rows.total()))
