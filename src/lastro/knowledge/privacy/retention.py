"""For how long a tenant must keep the cases of a flow, or the documents of a collection."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from lastro.core.clock import DAY, from_micros
from lastro.core.wording import Reason, Wording
from lastro.knowledge.documents.history import History
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.history import versions
from lastro.knowledge.facts.ledger import writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.scope import is_within
from lastro.knowledge.shelf import Catalogue, Desk

Kind = Literal["flow", "collection"]

_RETENTION = "retention"

HELD_UNTIL = Wording(
    "privacy.held_until", en="{what} must be kept until {day:date}.", pt="{what} deve ser mantido até {day:date}."
)
_DAYS_OR_MORE = Wording(
    "privacy.days_or_more",
    en='a day or more, such as "90d", "6mo" or "5y"',
    pt='um dia ou mais, como "90d", "6mo" ou "5y"',
)
_HELD = Wording(
    "privacy.held",
    en="{what} still holds, and is under a retention rule.",
    pt="{what} ainda vale, e tem regra de retenção.",
)


class Rule(NamedTuple):
    kind: Kind
    name: str
    keep: str
    """Such as "5y", counted from a case's last event, or a document's last version."""
    then_erase: bool = False

    @property
    def micros(self) -> int:
        return fields.span(self._asdict(), "keep") or 0


def rules(catalogue: Catalogue) -> list[Rule]:
    return [Rule(**json.loads(text)) for _, text in sorted(catalogue.settings_of(_RETENTION).items())]


def declare(desk: Desk, kind: Kind, name: str, keep: str | None, then_erase: bool) -> None:
    rule = None if keep is None else Rule(kind, name, keep, then_erase)._asdict()
    with fields.refusing(f"{kind} {name}"):
        fields.name({kind: name}, kind)
        if (fields.span({"keep": keep}, "keep") or DAY) < DAY:  # "6m" is minutes, and was surely meant as months
            raise fields.wrong("keep", keep, _DAYS_OR_MORE())
    with writing(desk) as write:
        write.declare(_RETENTION, f"{kind} {name}", rule)


def document_holds(catalogue: Catalogue, documents: Iterable[History], now: int) -> Iterator[Reason]:
    kept = [rule for rule in rules(catalogue) if rule.kind == "collection"]
    for history in documents:
        spans = (rule.micros for rule in kept if is_within(history.card.collection, frozenset([rule.name])))
        if (span := max(spans, default=0)) and (until := history.latest.recorded_at + span) > now:
            yield HELD_UNTIL(what=history.id, day=from_micros(until))


def fact_holds(lens: Lens, statements: list[Record], only: set[str] | None = None) -> Iterator[Reason]:
    """Facts have their retention in their source or their policy. `statements` are those of whole lines."""
    for version in versions(lens, statements):
        if version.is_retained and version.record.row.object and (only is None or version.record.id in only):
            until = version.retained_until
            yield HELD_UNTIL(what=version.record.id, day=until) if until else _HELD(what=version.record.id)
