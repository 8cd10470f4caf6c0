"""What recorded cases have exercised. Nothing of a case leaves here but its id and an event's number."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from lastro.cases import events as e
from lastro.cases import library
from lastro.cases.flow import Flow
from lastro.cases.log import DAMAGED, Log
from lastro.cases.notes import Note
from lastro.core.errors import LastroError
from lastro.knowledge.scope import is_within, names
from lastro.quality.map.model import Proof
from lastro.quality.runs import answered, has_value
from lastro.workspace import Lastro

Mark = tuple[str, ...]
"""What happened, the role, and what tells it from its like, as in ("received", "analyst", "Price")."""

_AGAIN = ("retry", "returned", "changed", "resumed", "approved")


@dataclass
class Exercise:
    proofs: dict[Mark, Proof] = field(default_factory=dict)
    cases: int = 0
    """Those read that ran under this version."""
    others: int = 0
    has_older: bool = False
    damaged: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, lastro: Lastro, flow: Flow, most: int) -> "Exercise":
        listed = lastro.cases.list(flow=flow.name, limit=most + 1)
        found = cls(has_older=len(listed) > most)
        for case in listed[:most]:
            try:
                log = lastro.cases.log(case.id)
            except LastroError as error:
                if not DAMAGED.describes(error):
                    raise
                found.damaged.append(case.id)
                continue
            versions = {each.flow_version for each in log.events if isinstance(each, e.Opened | e.Upgraded)}
            found.cases += flow.version in versions
            found.others += flow.version not in versions
            for mark, event in _Reader(lastro, flow, log).first_events().items():
                newer = found.proofs.get(mark)
                found.proofs[mark] = (
                    newer.model_copy(update={"cases": newer.cases + 1}) if newer else Proof(case=case.id, event=event)
                )
        return found


class _Reader:
    def __init__(self, lastro: Lastro, flow: Flow, log: Log) -> None:
        self.lastro, self.flow, self.log = lastro, flow, log
        self.first: dict[Mark, int] = {}
        self.asked = {asked.review: asked for asked, _ in answered(log.events)}
        self.sending: set[e.Task] = set()

    def first_events(self) -> dict[Mark, int]:
        version = None
        for number, event in enumerate(self.log.events, 1):
            if isinstance(event, e.Opened | e.Upgraded):
                version = event.flow_version
            if version == self.flow.version:
                for mark in self._marks(event):
                    self.first.setdefault(mark, number)
        return self.first

    def _marks(self, event: e.Event) -> Iterator[Mark]:
        match event:
            case e.Opened():
                yield "opened", ""
            case e.Asked(task=e.Task(role=role)):
                yield "asked", role, event.cause
            case e.Decided() if (asked := self.asked.get(event.review)) and asked.task:
                yield "decided", asked.task.role, asked.cause
                yield "chose", asked.task.role, asked.cause, asked.actions[event.choice].does
            case e.Stepped() if event.task.role in self.flow.roles:
                yield from self._turn(event, event.task.role)
                yield from self._outcome(event, event.task.role)
                yield from self._reading(event, event.task.role)

    def _turn(self, event: e.Stepped, role: str) -> Iterator[Mark]:
        if event.calls or isinstance(event, e.Delegated):
            yield "ran", role
            for slot, held in event.task.inputs:
                if has_value(held):
                    yield "received", role, slot
            if event.why in _AGAIN:
                yield "again", role
        for capability, _ in event.called or ():
            yield "called", role, capability
        for usage in event.used or ():
            yield "answered", role
            yield from (("guided", role, *mark) for mark in usage.guidance)

    def _outcome(self, event: e.Stepped, role: str) -> Iterator[Mark]:
        match event:
            case e.Delivered():
                yield "delivered", role, event.slot
                yield "reported", role
                if event.task in self.sending and event.why != "decided":
                    yield "effect", role
                if event.why == "in_doubt":
                    yield "settled", role
            case e.Declined():
                yield "reported", role
                yield "declined", role
            case e.Refused():
                yield "refused", role
            case e.Returned() if event.authors:
                yield "person_returned" if event.why == "decided" else "returned", role, event.slot
            case e.Intended() if not event.adopted:  # an adopted one is another case's doing
                self.sending.add(event.task)
            case e.Sought(absent=True):
                self.sending.discard(event.task)

    def _reading(self, event: e.Stepped, role: str) -> Iterator[Mark]:
        reads, payloads = self.flow.roles[role].reads, self.log.payloads
        unproven = [name for name in reads if ("read", role, name) not in self.first]
        if event.read and unproven and payloads.find(event.read):
            for reading in library.load(payloads, event.read):
                yield from (("read", role, name) for name in unproven if _covers(name, reading, reads))
        may_have_opened = reads and isinstance(event, e.Delivered) and ("files", role) not in self.first
        if may_have_opened and event.note and not self.log.state.erased_by:
            shown = Note.load(payloads, event.note).shown  # files and the base's documents alike
            if any(not event.read or version in self._file_versions for _, version in shown):
                yield "files", role

    @cached_property
    def _file_versions(self) -> set[str]:
        return {file.sha256[:16] for file in self.lastro.cases.get(self.log.case).files}


def _covers(declared: str, reading: library.Reading, reads: frozenset[str]) -> bool:
    if reading.kind == "documents":
        return declared == "*" or is_within(reading.name, names([declared]))
    scopes = [each for each in reads if each.partition("/")[0] == "facts"]
    _, arguments, _ = json.loads(reading.name)
    predicates = [each for each in arguments[1:2] if isinstance(each, str)]
    is_named = any(each.startswith(declared.partition("/")[2]) for each in predicates)
    return declared in scopes and (len(scopes) == 1 or is_named)
