"""`lastro queries`: the record of searches."""

from typing import Annotated

import typer

from lastro.cli.options import AsRole
from lastro.cli.session import Session
from lastro.core.wording import Wording

_MOST_HITS = 3

_NONE = Wording("cli.no_queries", en="No searches are recorded.", pt="Nenhuma busca registrada.")
_COLUMNS = Wording(
    "cli.query_columns",
    en="When|By|Question|Revision|Answer|Case|Decision",
    pt="Quando|Por|Pergunta|Revisão|Resposta|Caso|Decisão",
)
_UNANSWERED = Wording("cli.query_unanswered", en="none", pt="nenhuma")


def queries(
    session: Session,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Only this person's.")] = None,
    case: Annotated[str | None, typer.Option(metavar="ID", help="Only those made for this case.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="At most this many, the newest first.")] = 50,
    roles: AsRole = None,
) -> None:
    """Who searched for what, what they were given, and what people then decided."""
    found = session.lastro.knowledge.queries(by=by, case=case, roles=roles, limit=limit)
    rows = [
        (
            session.moment(each["asked_at"], seconds=True),
            each["by"],
            each["question"],
            str(each["revision"]),
            "\n".join(f"{hit['source']}, {hit['locator']}" for hit in each["hits"][:_MOST_HITS])
            if each["answered"]
            else _UNANSWERED(),
            each["case"] or "",
            "\n".join(f"{decision['by']}: {decision['choice']}" for decision in each["decisions"]),
        )
        for each in found
    ]
    session.listing({"queries": found}, _COLUMNS, rows, if_none=_NONE)
