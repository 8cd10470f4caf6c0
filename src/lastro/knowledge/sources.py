"""Declaring where facts come from, and the policies under which they are read."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lastro.core.wording import Reason, Wording
from lastro.knowledge import usage
from lastro.knowledge.facts import conflicts, fields, permissions, refusals
from lastro.knowledge.facts.fields import Fields, Unfit
from lastro.knowledge.facts.ledger import Write, writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.knowledge.facts.rulebook import (
    BUILT_IN,
    POLICY,
    POLICY_FIELDS,
    SOURCE,
    SOURCE_FIELDS,
    KnowledgeSource,
    Policy,
)
from lastro.knowledge.shelf import Desk

Declarations = str | os.PathLike[str] | Iterable[Fields] | Fields
Outcome = Literal["added", "updated", "unchanged"]

_RESERVED = Wording(
    "sources.reserved",
    en='"{id}" is a built-in source. Choose another id.',
    pt='"{id}" é uma fonte embutida. Escolha outro id.',
)
_AGENT = Wording(
    "sources.agent",
    en="{id} cannot become or cease to be an AGENT. Declare a source with another id.",
    pt="{id} não pode passar a ser nem deixar de ser AGENT. Declare uma fonte com outro id.",
)
_IS_REVOKED = Wording(
    "sources.is_revoked",
    en="{id} is revoked. With --reinstate it may speak again, and what it said before stays revoked.",
    pt="{id} foi revogada. Com --reinstate ela volta a valer, e o que disse antes continua revogado.",
)
_TWICE = Wording("sources.twice", en='"{id}" is declared twice.', pt='"{id}" foi declarado duas vezes.')
_NOT_A_SETTING = Wording(
    "sources.not_a_setting",
    en='There is no field "{field}". A policy has: {fields}.',
    pt='Não existe o campo "{field}". Uma política tem: {fields}.',
)
_REVOKED = Wording("sources.revoked_alert", en="{by} revoked {id}: {reason}", pt="{by} revogou {id}: {reason}")


class RevokedSource(NamedTuple):
    source: KnowledgeSource
    decisions: list[usage.Use]
    """The cases and decisions that rested on its records, oldest first."""


class Sources:
    """A bad declaration raises, and then none of its list goes in."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def add(self, declarations: Declarations, *, reinstate: bool = False) -> dict[str, Outcome]:
        """Declare sources, from a JSON file or as dicts. Declaring one again replaces it from now on."""
        outcomes: dict[str, Outcome] = {}
        entries = _entries(declarations, "sources")
        with writing(self._desk) as write:
            known = write.lens.rules.sources
            for place, entry in entries:
                with fields.refusing(place):
                    source = _admitted(entry, known, reinstate)
                    if source.id in outcomes:
                        raise Unfit(_TWICE(id=source.id))
                outcomes[source.id] = _outcome(
                    known[source.id].declared if source.id in known else None, source.declared
                )
                if outcomes[source.id] == "updated":
                    permissions.require(self._desk, source.id, permissions.of_source(write.lens, source.id))
                if outcomes[source.id] != "unchanged":
                    write.declare(SOURCE, source.id, source.declared)
                    write.all_clear("SOURCE_REVOKED", source.id)
            _reconsider(write)
        return outcomes

    def get(self, id: str) -> KnowledgeSource:
        if source := Lens.open(self._desk).rules.sources.get(id):
            return source
        raise refusals.UNKNOWN_SOURCE(id=id)

    def all(self) -> list[KnowledgeSource]:
        """Those declared, by id."""
        return [source for id, source in sorted(Lens.open(self._desk).rules.sources.items()) if id not in BUILT_IN]

    def revoke(self, id: str, *, reason: str, by: str | None = None) -> RevokedSource:
        """Revokes all that it has said, and refuses whatever else it says."""
        by, reason = permissions.signed(self._desk, by, reason)
        with writing(self._desk) as write:
            if id in BUILT_IN or not (source := write.lens.rules.sources.get(id)):
                raise refusals.UNKNOWN_SOURCE(id=id)
            permissions.require(self._desk, id, permissions.of_source(write.lens, id))
            if not source.revoked:
                write.declare(SOURCE, id, {**source.declared, "revocation": {"by": by, "reason": reason}})
                write.alert("SOURCE_REVOKED", id, _REVOKED(by=by, id=id, reason=reason))
                _reconsider(write)
        uses = usage.uses_of(self._desk.own.store, id)
        return RevokedSource(self.get(id), [use for use in uses if KNOWLEDGE_ID.fullmatch(use.version)])

    def set_policies(self, declarations: Declarations) -> dict[str, Outcome]:
        """Each governs the predicates that start with its `predicate`, and replaces the one before it.

        One with nothing else in it takes that policy away.
        """
        outcomes: dict[str, Outcome] = {}
        entries = _entries(declarations, "policies")
        with writing(self._desk) as write:
            for place, entry in entries:
                with fields.refusing(place):
                    prefix = _prefix(entry)
                    if prefix in outcomes:
                        raise Unfit(_TWICE(id=prefix))
                policy = {**entry, "predicate": prefix} if len(entry) > 1 else None
                outcomes[prefix] = _outcome(write.lens.rules.policies.get(prefix), policy)
                if outcomes[prefix] != "unchanged":
                    permissions.require(self._desk, f"{prefix}*", permissions.of_policy(write.lens, prefix))
                    write.declare(POLICY, prefix, policy)
            _reconsider(write)
        return outcomes

    def policies(self) -> list[Fields]:
        return [policy for _, policy in sorted(Lens.open(self._desk).rules.policies.items())]


def _entries(declarations: Declarations, key: str) -> list[tuple[Reason, Fields]]:
    return list(fields.entries(Path(declarations) if isinstance(declarations, os.PathLike) else declarations, key))


def _admitted(entry: Fields, known: dict[str, KnowledgeSource], reinstate: bool) -> KnowledgeSource:
    fields.strangers(entry, SOURCE_FIELDS)
    source = KnowledgeSource.parse(_kept(entry))
    if source.id in BUILT_IN:
        raise Unfit(_RESERVED(id=source.id))
    if before := known.get(source.id):
        if (before.type == "AGENT") != (source.type == "AGENT"):
            raise Unfit(_AGENT(id=source.id))
        if before.revoked and not reinstate:
            raise Unfit(_IS_REVOKED(id=source.id))
    return source


def _kept(entry: Fields) -> dict[str, Any]:
    return {name: value for name, value in entry.items() if name not in ("revocation", "status")}


def _prefix(entry: Fields) -> str:
    for field in fields.strangers(entry, POLICY_FIELDS):
        raise Unfit(_NOT_A_SETTING(field=field, fields=sorted(POLICY_FIELDS)))
    Policy.parse(entry)
    return "" if entry.get("predicate") == "" else fields.name(entry, "predicate").removesuffix("*")


def _outcome(before: Fields | None, now: Fields | None) -> Outcome:
    return "unchanged" if before == now else "added" if before is None else "updated"


def _reconsider(write: Write) -> None:
    """Another authority or policy may settle a conflict, or unsettle one."""
    if write.changed:
        conflicts.reconsider(write, conflicts.disputed_keys(write.lens))
