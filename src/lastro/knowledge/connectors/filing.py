"""Taking a reading in: each item whole or not at all, and the connector's memory of it only afterwards."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from lastro.core.clock import from_micros
from lastro.core.text import encodable
from lastro.knowledge.connectors import statements, words
from lastro.knowledge.connectors.declaration import OfFacts, Xapi
from lastro.knowledge.connectors.items import Item, Reading, Statement
from lastro.knowledge.connectors.statements import Ledger, lane_of
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.arrivals import read_arrival
from lastro.knowledge.facts.entities import Resolver
from lastro.knowledge.facts.fields import Fields, Unfit
from lastro.knowledge.facts.intake import Intake
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.uploads import Entry, Upload
from lastro.knowledge.shelf import Desk
from lastro.store import Transaction


@dataclass
class Filed:
    upload: str
    remember: Callable[[Transaction], None]
    """To be called in the transaction that moves the cursor."""
    records: list[Fields] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)


def vet(reading: Reading, connector: OfFacts, lens: Lens) -> None:
    """Resolve the names in each item, and mark those that the facts would refuse or that contradict one another."""
    said = [each.record for item in reading.items for each in item.statements]
    ends = {str(each["subjectId"]) for each in said} | {str(each["object"]) for each in said if _is_relation(each)}
    resolve = Resolver(lens, ends)
    first: dict[object, tuple[Item, str]] = {}
    for item in (each for each in reading.items if not each.unfit):
        try:
            for statement in item.statements:
                record = statement.record
                arrival = read_arrival(record, lens, connector.source_id, {})
                record |= {"type": arrival.type, "predicate": arrival.predicate}
                record["subjectId"] = resolve(arrival.subject, connector.source_id)
                if _is_relation(record):
                    record["object"] = resolve(arrival.value, connector.source_id)
                value = "" if lane_of(statement)[2] else str(arrival.object)
                other, its_value = first.setdefault((lane_of(statement), arrival.period.start), (item, value))
                if its_value != value and not (isinstance(connector, Xapi) and other.key != item.key):
                    other.unfit = Unfit(words.CONTRADICTS(other=item.place, predicate=arrival.predicate))
                    raise Unfit(words.CONTRADICTS(other=other.place, predicate=arrival.predicate))
        except Unfit as unfit:
            item.unfit = unfit


def file(desk: Desk, connector: OfFacts, reading: Reading, observed: int, *, confirm: bool) -> Filed:
    """Without `confirm`, what is as before is not stated again."""
    ledger, fit = Ledger(desk.own.store, connector.name), [item for item in reading.items if not item.unfit]
    newly_voided = {item.voids for item in fit if item.voids}
    voided = ledger.voided() | newly_voided
    read: dict[str, list[Statement]] = {}
    for item in fit:
        if item.key and item.key not in voided:
            read.setdefault(item.key, []).extend(item.statements)
    is_complete = reading.is_complete and len(fit) == len(reading.items)  # or what is missing may be among the unfit
    gone = ledger.items() - read.keys() if is_complete else ledger.items() & newly_voided if newly_voided else set()
    unread = {*reading.unread, *(item.key for item in reading.items if item.unfit)} - {"", *voided, *read}
    before = ledger.around(
        {*read, *gone, *unread}, {each.record["subjectId"] for said in read.values() for each in said}
    )
    stated = {key: statements.dated(said, before.get(key, ()), observed) for key, said in read.items()}
    stated |= {key: [] for key in gone}
    stated |= {key: _doubted(before[key], connector, observed) for key in unread & before.keys()}
    told = list(
        statements.changes(
            before,
            before | stated,
            confirmed=read if confirm else (),
            voided=voided,
            observed=observed,
            zone=desk.own.current().zone,
        )
    )
    news = {key: said for key, said in stated.items() if json.dumps(said) != json.dumps(before.get(key, []))}
    upload = reading.version or sha256(json.dumps([connector.name, observed, told]).encode()).hexdigest()[:16]
    filed = Filed(upload, lambda transaction: ledger.replace(transaction, news, newly_voided))
    if entries := list(_entries(told, connector, observed)):
        sent = Upload(
            upload, reading.file, entries, lambda entry: fields.ENTRY(file=connector.name, number=entry.place)
        )
        report = Intake(desk, sent, None, None, None, {}, None, None, reinstate=False).run(None)
        for refusal in report.refused:  # the source was revoked, or a name changed, since the items were vetted
            raise refusal.error
        filed.records, filed.outcomes = [entry.given for entry in entries], report.outcomes
    return filed


def _doubted(said: list[Statement], connector: OfFacts, observed: int) -> list[Statement]:
    """What an item said before stands, and its subjects are marked: something newer could not be read."""
    mark = {"type": "STATE", "predicate": f"setAside:{connector.name}", "object": True}
    kept = [each for each in said if each.record["predicate"] != mark["predicate"]]
    subjects = dict.fromkeys(each.record["subjectId"] for each in kept)
    records = [mark | {"subjectId": subject} for subject in subjects]
    return [*kept, *statements.dated([Statement(each, quote=json.dumps(each)) for each in records], said, observed)]


def _entries(told: list[Statement], connector: OfFacts, observed: int) -> Iterator[Entry]:
    when = from_micros(observed).isoformat()
    provenance: dict[str, Any] = {"sourceId": connector.source_id, "integrationId": connector.name, "retrievedAt": when}
    for number, each in enumerate(told, 1):
        trace = provenance | ({"externalEntityId": each.external_id} if each.external_id else {})
        quote = encodable(each.quote.replace("\0", ""))
        yield Entry(each.row or number, each.record | {"observedAt": when, "provenance": trace}, quote, each.sheet)


def _is_relation(record: Fields) -> bool:
    return str(record.get("type")).upper() == "RELATIONSHIP"
