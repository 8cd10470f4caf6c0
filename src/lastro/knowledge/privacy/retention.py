"""For how long a tenant must keep the cases of a flow, or the documents of a collection."""

import json
from collections.abc import Callable, Iterable, Iterator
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
_NO_MODULE = Wording("privacy.no_module", en="the flow's name, without a module", pt="o nome do fluxo, sem módulo")
_NO_CASE = Wording(
    "privacy.no_case",
    en="The rule for {name} holds nothing yet: that flow has no case. Check the name.",
    pt="A regra de {name} ainda não guarda nada: esse fluxo não tem casos. Confira o nome.",
)
_NO_DOCUMENT = Wording(
    "privacy.no_document",
    en="The rule for {name} holds nothing yet: that collection has no document. Check the name.",
    pt="A regra de {name} ainda não guarda nada: essa coleção não tem documentos. Confira o nome.",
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


def idle(catalogue: Catalogue, has_cases: Callable[[str], bool]) -> Iterator[Reason]:
    collections = {history.card.collection for history in catalogue.histories.values()}
    for rule in rules(catalogue):
        if rule.kind == "flow" and not has_cases(rule.name):
            yield _NO_CASE(name=rule.name)
        elif rule.kind == "collection" and not any(is_within(each, frozenset([rule.name])) for each in collections):
            yield _NO_DOCUMENT(name=rule.name)


def declare(desk: Desk, kind: Kind, name: str, keep: str | None, then_erase: bool) -> None:
    rule = None if keep is None else Rule(kind, name, keep, then_erase)._asdict()
    with fields.refusing(f"{kind} {name}"):
        fields.name({kind: name}, kind)
        if keep and kind == "flow" and ":" in name:
            raise fields.wrong(kind, name, _NO_MODULE())
        if (fields.span({"keep": keep}, "keep") or DAY) < DAY:  # "6m" is minutes, and was surely meant as months
            raise fields.wrong("keep", keep, _DAYS_OR_MORE())
    with writing(desk) as write:
        write.declare(_RETENTION, f"{kind} {name}", rule)


def document_holds(catalogue: Catalogue, documents: Iterable[History], now: int) -> Iterator[Reason]:
    kept = [rule for rule in rules(catalogue) if rule.kind == "collection"]
    for history in documents:
        spans = (rule.micros for rule in kept if is_within(history.card.collection, frozenset([rule.name])))
        if (span := max(spans, default=0)) and (until := history.latest.recorded_at + span) > now:
            yield HELD_UNTIL(what=history.id, day=from_micros(until).astimezone(catalogue.zone))


def fact_holds(lens: Lens, statements: list[Record], only: set[str] | None = None) -> Iterator[Reason]:
    """Facts have their retention in their source or their policy. `statements` are those of whole lines."""
    for version in versions(lens, statements):
        if version.is_retained and version.record.row.object and (only is None or version.record.id in only):
            until = version.retained_until and version.retained_until.astimezone(lens.zone)
            yield HELD_UNTIL(what=version.record.id, day=until) if until else _HELD(what=version.record.id)
