"""`lastro doctor`."""

import typer

from lastro.cli.session import Session
from lastro.core.wording import Wording

_STATUSES = {
    status: (Wording(f"cli.doctor.{status}", status, portuguese), style)
    for status, portuguese, style in (
        ("ok", "ok", ""),
        ("missing", "falta", "yellow"),
        ("unused", "sem uso", "dim"),
        ("broken", "falha", "bold red"),
    )
}


def doctor(session: Session) -> None:
    """Say what is installed and what is missing, and how to get it. Exits 1 if ordinary commands would fail."""
    from lastro.installation import parts
    from lastro.store import address_of

    found = list(parts(address_of(session.db)))
    if session.json:
        described = [
            {
                "name": part.name,
                "status": part.status,
                "detail": part.detail.say(session.language),
                "fix": part.fix and part.fix.say(session.language),
            }
            for part in found
        ]
        session.print_json({"parts": described})
    else:
        for part in found:
            word, style = _STATUSES[part.status]
            session.say(f"{session.text(word()):8} {part.name:11}", part.detail, style=style)
            if part.fix:
                session.say(part.fix, indent=21)
    if any(part.status == "broken" for part in found):
        raise typer.Exit(1)
