"""Whoever is not trusted changes only what their roles read, since a change can overwrite it or open it to others."""

import json
from collections.abc import Iterable, Iterator, Sequence

from lastro.core.errors import Problem
from lastro.knowledge.facts import fields, refusals
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.scope import may_read
from lastro.knowledge.shelf import Desk

Audience = Sequence[str]
"""Roles of which a reader needs one."""

_RESTRICTED = Problem(
    "knowledge_restricted",
    en=("Changing {what} reaches what only the roles {roles} read.", "Leave it to someone who holds them."),
    pt=("Alterar {what} atinge o que só os papéis {roles} leem.", "Deixe isso para quem tem esses papéis."),
)
_ACCESS = """
    SELECT DISTINCT m.details FROM fact_marks m CROSS JOIN fact_lines l
    WHERE m.tenant = :tenant AND m.kind = 'access' AND l.tenant = :tenant AND l.line = m.line AND l.source = :source
    AND NOT EXISTS (
        SELECT 1 FROM fact_marks WHERE tenant = :tenant AND line = m.line AND kind = 'access' AND revision > m.revision
    )
"""


def lacking(desk: Desk, audiences: Iterable[Audience]) -> list[str]:
    """The roles of those that the principal is outside of. For one who is trusted, none is even looked at."""
    if desk.principal.trusted:
        return []
    held = desk.roles(None)
    return sorted({role for audience in audiences if not may_read(held, audience) for role in audience})


def require(desk: Desk, what: str, audiences: Iterable[Audience]) -> None:
    if roles := lacking(desk, audiences):
        raise _RESTRICTED(what=what, roles=roles)


def signed(desk: Desk, by: str | None, reason: str) -> tuple[str, str]:
    """Who does something to a record or a source, by default the principal, and why. Neither may be blank."""
    name = " ".join((desk.principal.name if by is None else by).split())
    if not (name and name.isprintable() and reason.strip()):
        raise refusals.UNSIGNED()
    return name, reason.strip()


def of_source(lens: Lens, source: str) -> Iterator[Audience]:
    """Its own, and that of each record in it."""
    yield lens.rules_now.sources[source].readers
    said = "SELECT DISTINCT predicate FROM fact_lines WHERE tenant = :tenant AND source = :source"
    for (predicate,) in lens.rows.query(said, source=source):
        yield from lens.rules_now.audiences(source, predicate)
    for (details,) in lens.rows.query(_ACCESS, source=source):
        yield fields.roles(json.loads(details))


def of_policy(lens: Lens, prefix: str) -> Iterator[Audience]:
    """Those of each policy that governs some of the same predicates."""
    for other, policy in lens.rules_now.policies.items():
        shorter, longer = sorted((other.casefold(), prefix.casefold()), key=len)
        if longer.startswith(shorter):
            yield fields.roles(policy)


def of_all(lens: Lens) -> Iterator[Audience]:
    yield from of_policy(lens, "")
    for source in lens.rules_now.sources:
        yield from of_source(lens, source)
