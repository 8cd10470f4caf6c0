"""Asking a source again for what has gone stale, through the capability that is registered for it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import islice

from lastro.capabilities.registry import AnyCapability, Caller
from lastro.core.errors import LastroError
from lastro.core.principal import Principal
from lastro.knowledge import alert_words, survey
from lastro.knowledge.alerts import open_alerts
from lastro.knowledge.facts.ledger import writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import Key
from lastro.knowledge.facts.service import Facts
from lastro.knowledge.shelf import Desk

_PAUSE = 60_000_000
"""How long a source is left alone after it failed, or a value after it was asked for."""
_MOST_IN_A_ROUND = 1000
_DOCUMENTS = "document reviews"


def refresh(desk: Desk, records: Iterable[Record], roles: frozenset[str] | None) -> int:
    """Ask again for those that are stale, where these roles may, and count the answers. A failure is an alert.

    No `roles` is for workers, which hold none: the operator registered the capability for this very purpose.
    """
    answered = 0
    for source, key in dict.fromkeys((each.source.id, each.key) for each in records if each.freshness == "STALE"):
        if capability := desk.capabilities.refreshes.get((desk.own.store.tenant, source)):
            principal = Principal(desk.principal.name, capability.roles if roles is None else roles)
            if capability.admits(principal) and _has_rested(desk, source, key):
                answered += _ask(desk, Caller(desk.capabilities, principal, desk.clock), capability, source, key)
    return answered


def keep_fresh(desk: Desk) -> dict[str, int]:
    """Refresh what can be, and leave one alert open for each source that still has stale values."""
    lens, refreshed = Lens.open(desk).unrestricted(), 0
    if sources := {source for tenant, source in desk.capabilities.refreshes if tenant == lens.tenant}:
        askable = (each for each in _stale(lens) if each.source.id in sources)
        refreshed = refresh(desk, islice(askable, _MOST_IN_A_ROUND), None)
    stale = Counter(each.source.id for each in _stale(Lens.open(desk).unrestricted()))
    histories = (history for history in desk.own.current().histories.values() if history.card.review_days)
    in_force = (history for history in histories if any(lens.now in piece.period for piece in history.timeline()))
    overdue = sum((history.review_due or 0) <= lens.now for history in in_force)
    conditions = [(f"source {id}", stale[id], alert_words.STALE(source=id)) for id in lens.rules.sources]
    with writing(desk) as write:
        for about, count, message in (*conditions, (_DOCUMENTS, overdue, alert_words.OVERDUE())):
            if count:
                write.alert("KNOWLEDGE_STALE", about, message)
            else:
                write.all_clear("KNOWLEDGE_STALE", about)
    return {"refreshed": refreshed, "stale": stale.total(), "overdue": overdue}


def _stale(lens: Lens) -> Iterable[Record]:
    declarations = (*(source.declared for source in lens.rules.sources.values()), *lens.rules.policies.values())
    if any(each.get("freshness") for each in declarations):
        yield from (record for record in survey.holding(lens) if record.freshness == "STALE")


def _has_rested(desk: Desk, source: str, key: Key) -> bool:
    return all(desk.own.pauses.get(what, 0) <= desk.clock.micros() for what in (source, (source, key)))


def _pause(desk: Desk, what: Hashable) -> None:
    if len(desk.own.pauses) > 10 * _MOST_IN_A_ROUND:
        desk.own.pauses.clear()
    desk.own.pauses[what] = desk.clock.micros() + _PAUSE


def _ask(desk: Desk, caller: Caller, capability: AnyCapability, source: str, key: Key) -> bool:
    began = desk.clock.now()
    try:
        trace = {"sourceId": source, "transformation": f"capability {capability.name} {capability.version}"}
        records = [
            {"subjectId": key[0], "predicate": key[1], **each, "provenance": {**each.get("provenance", {}), **trace}}
            for each in caller.call(capability, *key)
        ]
    except Exception as error:  # noqa: BLE001 - whatever the connector met, the reader gets the stale value
        _pause(desk, source)
        cause = error.code if isinstance(error, LastroError) else type(error).__name__  # its words may name a person
        with writing(desk) as write:
            write.alert(
                "SOURCE_UNAVAILABLE",
                source,
                alert_words.UNAVAILABLE(source=source, capability=capability.name, cause=cause),
            )
        return False
    _pause(desk, (source, key))
    if any((alert.kind, alert.about) == ("SOURCE_UNAVAILABLE", source) for alert in open_alerts(desk.own.store)):
        with writing(desk) as write:
            write.all_clear("SOURCE_UNAVAILABLE", source)
    return bool(records and Facts(desk.trusted()).add(records, observed_at=began).records)
