"""What a tenant declared: its sources, and its policies for predicates, each with its history."""

import json
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple, get_args

from lastro.core.clock import DAY
from lastro.core.period import Period
from lastro.knowledge.documents.card import Authority
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Fields
from lastro.knowledge.shelf import Catalogue, Setting

SOURCE, POLICY = "source", "policy"
CORRECTIONS = "corrections"
"""The source that every tenant has, for what users correct. Only a validation puts a fact in it."""
PRECEDENTS = "precedents"
"""The one that every tenant has for what people decided in ambiguous cases."""
ROLES = "lastro.roles"
"""The one for what roles infer and recommend. It is an `AGENT`, so nothing in it is ever a fact."""
BUILT_IN = {CORRECTIONS: ("USER", "VERIFIED"), PRECEDENTS: ("USER", "VERIFIED"), ROLES: ("AGENT", "UNVERIFIED")}

SourceType = Literal["BUSINESS_API", "DATABASE", "DOCUMENT", "EVENT", "EXTERNAL_API", "USER", "AGENT"]
Rule = Literal["authority", "freshness", "lowest", "highest"]

RANKS: dict[Authority, int] = {"UNVERIFIED": 0, "VERIFIED": 1, "TRUSTED": 2, "AUTHORITATIVE": 3}
SOURCE_FIELDS = frozenset(
    {"sourceId", "sourceType", "authorityLevel", "sourceReference"}
    | {"freshness", "owner", "readers", "classification", "retention"}
)


@dataclass(frozen=True)
class KnowledgeSource:
    id: str
    type: SourceType
    authority: Authority
    freshness: int | None
    """For how many microseconds its word is fresh."""
    retention: int | None
    owner: str | None
    readers: tuple[str, ...]
    classification: str
    declared: Fields = field(repr=False)

    @classmethod
    def parse(cls, given: Fields) -> "KnowledgeSource":
        return cls(
            fields.name(given, "sourceId"),
            fields.choice(given, "sourceType", get_args(SourceType)),
            fields.choice(given, "authorityLevel", get_args(Authority)),
            fields.span(given, "freshness"),
            fields.span(given, "retention"),
            fields.optional_name(given, "owner"),
            fields.roles(given),
            fields.optional_name(given, "classification") or "internal",
            given,
        )

    @property
    def revoked(self) -> bool:
        return "revocation" in self.declared

    def to_json(self) -> dict[str, Any]:
        known = {"sourceId": self.id, "sourceType": self.type, "authorityLevel": self.authority}
        return {**self.declared, **known, "status": "REVOKED" if self.revoked else "ACTIVE"}


@dataclass(frozen=True)
class Policy:
    """What holds for one predicate. Times are in microseconds."""

    freshness: int | None = None
    """Where the source has a limit too, the shorter counts."""
    retention: int | None = None
    prefer: tuple[str, ...] = ()
    """Sources, the one that wins a conflict first."""
    conflicts: tuple[Rule, ...] = ()
    reviewer: str = "knowledge"
    decision_lasts: int = 90 * DAY
    critical: bool = True
    min_authority: Authority = "VERIFIED"
    min_score: float = 0.0
    unknown_freshness: Literal["hold", "pass"] = "hold"
    readers: tuple[str, ...] = ()

    @staticmethod
    def parse(given: Fields) -> dict[str, Any]:
        """The attributes that a declaration sets."""
        return {name: read(given, key) for key, (name, read) in _POLICY_FIELDS.items() if given.get(key) is not None}


_POLICY_FIELDS: dict[str, tuple[str, Any]] = {
    "freshness": ("freshness", fields.span),
    "retention": ("retention", fields.span),
    "prefer": ("prefer", fields.listed),
    "conflicts": (
        "conflicts",
        lambda given, key: tuple(fields.choice({key: rule}, key, get_args(Rule)) for rule in fields.listed(given, key)),
    ),
    "reviewer": ("reviewer", fields.name),
    "decisionLasts": ("decision_lasts", fields.span),
    "critical": ("critical", fields.flag),
    "minAuthority": ("min_authority", lambda given, key: fields.choice(given, key, get_args(Authority)[:-1])),
    "minScore": ("min_score", fields.share),
    "unknownFreshness": ("unknown_freshness", lambda given, key: fields.choice(given, key, ("hold", "pass"))),
    "readers": ("readers", fields.roles),
}
POLICY_FIELDS = frozenset({"predicate", *_POLICY_FIELDS})


class Ban(NamedTuple):
    """A time during which a source stood revoked. It takes with it all that the source said until its end."""

    period: Period
    by: str
    reason: str


class Rulebook:
    """The declarations up to some recorded time. It never changes."""

    def __init__(self, settings: tuple[Setting, ...]) -> None:
        self.size = len(settings)
        self.sources = {
            id: KnowledgeSource.parse({"sourceId": id, "sourceType": type, "authorityLevel": authority})
            for id, (type, authority) in BUILT_IN.items()
        }
        self.bans: dict[str, list[Ban]] = {}
        self.policies: dict[str, Fields] = {}
        """As declared, by the start of the predicates that they govern."""
        for setting in settings:
            if setting.kind == SOURCE and setting.value:
                self._declare(KnowledgeSource.parse(json.loads(setting.value)), setting.recorded_at)
            elif setting.kind == POLICY and setting.value:
                self.policies[setting.name] = json.loads(setting.value)
            elif setting.kind == POLICY:
                self.policies.pop(setting.name, None)
        self.policy = cache(self._policy)
        self.audiences = cache(self._audiences)

    @classmethod
    def of(cls, catalogue: Catalogue, known_at: int) -> "Rulebook":
        count = bisect_right(catalogue.settings, known_at, key=lambda setting: setting.recorded_at)
        return catalogue.remember(("rulebook", count), lambda: cls(catalogue.settings[:count]))

    def ban_on(self, source: str, recorded_at: int) -> Ban | None:
        return next((ban for ban in self.bans.get(source, ()) if recorded_at < ban.period.end), None)

    def _declare(self, source: KnowledgeSource, at: int) -> None:
        was_revoked = source.id in self.sources and self.sources[source.id].revoked
        self.sources[source.id] = source
        if source.revoked and not was_revoked:
            self.bans.setdefault(source.id, []).append(Ban(Period(at), **source.declared["revocation"]))
        elif was_revoked and not source.revoked:
            ban = self.bans[source.id][-1]
            self.bans[source.id][-1] = ban._replace(period=Period(ban.period.start, at))

    def _governing(self, predicate: str) -> list[dict[str, Any]]:
        # Case is ignored, or "Medical:" would slip past a restriction on "medical:".
        prefixes = (prefix for prefix in self.policies if predicate.casefold().startswith(prefix.casefold()))
        return [Policy.parse(self.policies[prefix]) for prefix in sorted(prefixes, key=len)]

    def _policy(self, predicate: str) -> Policy:
        """Each setting comes from the longest prefix that has it."""
        policy = Policy()
        for settings in self._governing(predicate):
            policy = replace(policy, **settings)
        return policy

    def _audiences(self, source: str, predicate: str) -> tuple[tuple[str, ...], ...]:
        """A reader needs a role from each."""
        limits = (self.sources[source].readers, *(each.get("readers", ()) for each in self._governing(predicate)))
        return tuple(filter(None, limits))
