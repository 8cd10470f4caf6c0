"""`lastro sources`: where facts come from, and the policies under which they are read."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastro.cli.options import By, Why
from lastro.cli.session import NOTHING, Session, command
from lastro.core.wording import Reason, Wording

if TYPE_CHECKING:
    from lastro.knowledge.usage import Use

app = typer.Typer(help="Declare where facts come from, and how far to trust them.")


WORDS: dict[str, Reason] = {
    name: Wording(f"cli.facts.{name}", en=english, pt=portuguese)()
    for name, english, portuguese in (
        ("added", "added", "adicionado"),
        ("updated", "updated", "atualizado"),
        ("deleted", "deleted", "excluído"),
        ("late", "late", "atrasado"),
        ("confirmed", "confirmed", "confirmado"),
        ("unchanged", "unchanged", "inalterado"),
        ("revoked", "revoked", "revogado"),
        ("refused", "refused", "recusado"),
    )
}
_COLUMNS = Wording(
    "cli.sources.columns",
    en="Source|Type|Authority|Freshness|Readers|Status",
    pt="Fonte|Tipo|Autoridade|Atualidade|Leitores|Situação",
)
_NO_FRESHNESS = Wording(
    "cli.sources.no_freshness",
    en="With no freshness, what {ids} says backs an action only if it is certified or a policy allows it.",
    pt="Sem freshness, o que {ids} diz só sustenta uma ação se for certificado ou se uma política permitir.",
)
_REVOKED = Wording("cli.sources.revoked", en="{id} is revoked.", pt="{id} está revogado.")
_RESTED = Wording("cli.sources.rested", en="These rested on it:", pt="Apoiaram-se nele:")
_NONE_RESTED = Wording("cli.sources.none_rested", en="No decision rested on it.", pt="Nenhuma decisão se apoiou nele.")
_USES = Wording("cli.sources.uses", en="Case|Decision|Record|When", pt="Caso|Decisão|Registro|Quando")


@command(app)
def add(
    session: Session,
    file: Annotated[Path, typer.Argument(metavar="FILE.json", help="A list of sources.")],
    reinstate: Annotated[bool, typer.Option("--reinstate", help="Let a revoked source speak again.")] = False,
) -> None:
    """Declare sources, or declare them anew. If one is refused, none goes in."""
    sources = session.lastro.sources
    outcomes = sources.add(file, reinstate=reinstate)
    declared = [sources.get(id) for id in outcomes]
    if session.json:
        session.print_json({"sources": [each.to_json() | {"outcome": outcomes[each.id]} for each in declared]})
        return
    _print_outcomes(session, outcomes)
    if ageless := [each.id for each in declared if not each.freshness and each.type != "AGENT"]:
        session.say(_NO_FRESHNESS(ids=ageless), style="dim")


@command(app, "list")
def list_sources(session: Session) -> None:
    """List the declared sources."""
    sources = session.lastro.sources.all()
    rows = [
        (s.id, s.type, s.authority, s.declared.get("freshness") or "-", ", ".join(s.readers), s.to_json()["status"])
        for s in sources
    ]
    session.listing({"sources": [source.to_json() for source in sources]}, _COLUMNS, rows)


@command(app)
def revoke(session: Session, id: Annotated[str, typer.Argument(metavar="ID")], reason: Why, by: By = None) -> None:
    """Revoke all that a source has said, and list the decisions that rested on it."""
    source, decisions = session.lastro.sources.revoke(id, reason=reason, by=by)
    show_revocation(session, id, source.to_json(), decisions)


@command(app)
def policy(
    session: Session,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE.json]", help="A list of policies.")] = None,
) -> None:
    """Set policies for predicates: freshness, conflicts, readers, retention and trust. With no file, list them."""
    outcomes = session.lastro.sources.set_policies(file) if file else {}
    policies = session.lastro.sources.policies()
    if session.json:
        session.print_json({"policies": policies, "outcomes": outcomes})
    elif file:
        _print_outcomes(session, outcomes)
    else:
        for line in [json.dumps(each, ensure_ascii=False) for each in policies] or [session.text(NOTHING())]:
            session.say(line)


def show_revocation(session: Session, id: str, revoked: dict[str, Any], uses: Sequence["Use"]) -> None:
    decisions = [use.to_json() for use in uses]
    if session.json:
        session.print_json(revoked | {"decisions": decisions})
        return
    session.say(_REVOKED(id=id), _RESTED() if uses else _NONE_RESTED())
    if uses:
        session.table(_USES, [[*(each | {"at": session.moment(each["at"])}).values()] for each in decisions])


def _print_outcomes(session: Session, outcomes: Mapping[str, str]) -> None:
    for name, outcome in outcomes.items():
        session.say(f"{name or '*'}:", WORDS[outcome])
