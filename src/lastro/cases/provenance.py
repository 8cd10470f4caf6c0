"""The chain from what a case concluded back to its sources, in the terms of W3C PROV."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from lastro.cases import events as e
from lastro.cases.log import Log
from lastro.cases.notes import Note
from lastro.core.clock import from_micros
from lastro.core.errors import InputError
from lastro.inbox.reviews import Decision, Question
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.knowledge.service import Knowledge

Kind = Literal["entity", "activity", "agent"]

_ENDS = {
    "wasGeneratedBy": ("entity", "activity"),
    "used": ("activity", "entity"),
    "wasDerivedFrom": ("generatedEntity", "usedEntity"),
    "wasAttributedTo": ("entity", "agent"),
    "wasAssociatedWith": ("activity", "agent"),
    "wasInfluencedBy": ("influencee", "influencer"),
}


class Node(NamedTuple):
    kind: Kind
    type: str
    label: str
    attributes: dict[str, Any]


class Link(NamedTuple):
    start: str
    relation: str
    end: str


@dataclass
class Chain:
    """It holds addresses and no quotes. Of what the reader may not see, it has only the id."""

    tenant: str
    """Private."""
    nodes: dict[str, Node] = field(default_factory=dict)
    links: dict[Link, None] = field(default_factory=dict)
    conclusions: list[str] = field(default_factory=list)
    """Private. The case's result and each decision of a person, from which every other node is reached."""

    def add(self, kind: Kind, type: str, key: str, label: str, **attributes: Any) -> str:
        """Private."""
        id = f"{type}/{quote(key, safe='/')}"
        given = {name: value for name, value in attributes.items() if value not in (None, "", [])}
        self.nodes.setdefault(id, Node(kind, type, label, given))
        return id

    def link(self, start: str, relation: str, end: str) -> None:
        """Private."""
        self.links[Link(start, relation, end)] = None

    def outline(self) -> Iterator[tuple[int, str, Node]]:
        """Each node once, with its depth and its relation to the one above it."""
        onward: dict[str, list[Link]] = {}
        for link in self.links:
            onward.setdefault(link.start, []).append(link)
        seen, waiting = set[str](), [(0, "", id) for id in reversed(self.conclusions or list(self.nodes)[::-1])]
        while waiting:
            depth, relation, id = waiting.pop()
            if id not in seen or self.nodes[id].kind == "agent":
                seen.add(id)
                yield depth, relation, self.nodes[id]
                waiting += [(depth + 1, link.relation, link.end) for link in reversed(onward.get(id, ()))]

    def to_prov(self) -> dict[str, Any]:
        """PROV-JSON."""
        prefixes = {"lastro": "urn:lastro:terms:", "id": f"urn:lastro:tenant:{quote(self.tenant, safe='')}:"}
        document: dict[str, Any] = {"prefix": prefixes}
        for id, node in self.nodes.items():
            own = {
                f"{'prov' if name.endswith('Time') else 'lastro'}:{name}": each
                for name, each in node.attributes.items()
            }
            kind = {"$": f"lastro:{node.type}", "type": "xsd:QName"}
            document.setdefault(node.kind, {})[f"id:{id}"] = {"prov:type": kind, "prov:label": node.label, **own}
        for number, (start, relation, end) in enumerate(self.links, 1):
            ends = {f"prov:{name}": f"id:{id}" for name, id in zip(_ENDS[relation], (start, end), strict=True)}
            document.setdefault(relation, {})[f"_:r{number}"] = ends
        return document


def chain_of(log: Log, knowledge: Knowledge) -> Chain:
    tracer, state = _Tracer(log, knowledge), log.state
    for seq, event in enumerate(log.events, 1):
        tracer.follow(seq, event)
    known = (state.rest and state.rest.known) or {}
    results = [node for slot in state.opened.goal for node in tracer.values(slot, known.get(slot))]
    tracer.chain.conclusions[:0] = results
    return tracer.chain


class _Tracer:
    def __init__(self, log: Log, knowledge: Knowledge) -> None:
        self._log, self._knowledge, self.chain = log, knowledge, Chain(log.store.tenant)
        self._flow_version = log.state.opened.flow_version
        self._asked: dict[str, e.Asked] = {}
        self._decisions: dict[e.Task | None, list[str]] = {}

    def follow(self, seq: int, event: e.Event) -> None:
        note = Note.load(self._log.payloads, event.note)
        match event:
            case e.Opened() | e.Supplied():
                for value in (each for slot, held in event.inputs.items() for each in self.values(slot, held)):
                    self.chain.link(value, "wasAttributedTo", self._person(note.by or ""))
            case e.Upgraded():
                self._flow_version = event.flow_version
            case e.Delivered():
                self._step(seq, event, note)
            case e.Asked():
                self._asked[event.review] = event
            case e.Decided():
                self._decision(self._asked[event.review], event)

    def values(self, slot: str, held: e.Held | None) -> list[str]:
        refs = [held] if isinstance(held, str) else [value for _, value in held or () if value]
        return [self.chain.add("entity", "Value", ref, slot) for ref in refs]

    def _step(self, seq: int, event: e.Delivered, note: Note) -> None:
        chain, flow, role = self.chain, self._log.state.opened.flow, event.task.role
        step = chain.add(
            "activity",
            "Step",
            f"{self._log.case}/{seq}",
            role,
            startTime=from_micros(event.at - event.micros).isoformat(),
            endTime=from_micros(event.at).isoformat(),
            knowledgeRevision=event.moments[-1][0] if event.moments else None,
            capabilities=[f"{name} {version}" for name, version in event.called or ()],
        )
        agent = chain.add("agent", "Flow", f"{flow}/{self._flow_version}", flow, version=self._flow_version)
        chain.link(step, "wasAssociatedWith", self._person(note.by) if note.by else agent)
        shown = {(source, version): self._evidence(source, version) for source, version in note.shown}
        inputs = [value for slot, held in event.task.inputs for value in self.values(slot, held)]
        aside = {node for node in shown.values() if chain.nodes[node].type == "SetAside"}
        for used in (*inputs, *shown.values(), *self._decisions.get(event.task, ())):
            chain.link(step, "wasInfluencedBy" if used in aside else "used", used)
        facts = {
            (s, chain.nodes[node].attributes.get("locator")) for (s, _), node in shown.items() if node not in aside
        }
        cited = set(note.evidence)
        sources = {source for source, _ in cited}
        for value in self.values(event.slot, event.value):
            for (source, _), node in shown.items():
                locator = chain.nodes[node].attributes.get("locator")
                if node in aside and (source, locator) in facts:  # the citation is of the fact beside it
                    continue
                if (source, locator) in cited if locator else source in sources:
                    chain.link(value, "wasDerivedFrom", node)
            chain.link(value, "wasGeneratedBy", step)

    def _decision(self, asked: e.Asked, event: e.Decided) -> None:
        chain, payloads = self.chain, self._log.payloads
        decision = Decision.model_validate_json(payloads[event.decision])
        label = f"{event.review}: {decision.choice}"
        node = chain.add("entity", "Decision", event.review, label, reason=decision.reason, at=decision.at.isoformat())
        chain.link(node, "wasAttributedTo", self._person(decision.by))
        for citation in Question.model_validate_json(payloads[asked.question]).evidence:
            chain.link(node, "wasDerivedFrom", self._evidence(citation.source, citation.version))
        self._decisions.setdefault(asked.task, []).append(node)
        chain.conclusions.append(node)

    def _evidence(self, source: str, version: str) -> str:
        with suppress(InputError):
            if KNOWLEDGE_ID.fullmatch(version):
                return self._fact(self._knowledge.facts.show(version).record)
            edition = self._knowledge.documents.edition(source, version)
            about = {"version": version, "authority": edition.card.authority, "revoked": edition.revoked}
            node = self.chain.add(
                "entity", "Document", f"{source}/{version}", source, **about, **edition.validity_json()
            )
            self.chain.link(node, "wasAttributedTo", self._person(edition.card.owner))
            return node
        # A file given to the case, or something that this reader may not see.
        return self.chain.add("entity", "Evidence", f"{source}/{version}", source, version=version)

    def _fact(self, record: Record) -> str:
        chain, row, source = self.chain, record.row, record.source
        node = chain.add(
            "entity",
            "SetAside" if record.is_advisory else "Record",
            record.id,
            f"{record.locator} ({record.id})",
            locator=record.locator,
            status="SET_ASIDE" if record.is_advisory else record.status,
            authority=None if record.is_advisory else record.authority,
            observedAt=record.observed_at.isoformat(),
            recordedAt=record.recorded_at.isoformat(),
            place=row.place if row.file else None,
            **{name: str(value) for name, value in record.details.get("provenance", {}).items()},
        )
        origin = record.details.get("provenance", {}).get("sourceReference")
        upload = chain.add("entity", "Upload", row.upload, row.file or str(origin or row.upload))
        chain.link(node, "wasDerivedFrom", upload)
        authority = None if source.type == "AGENT" else source.authority
        agent = chain.add("agent", "Source", source.id, source.id, sourceType=source.type, authority=authority)
        chain.link(node, "wasAttributedTo", agent)
        if certification := record.certification:
            chain.link(node, "wasAttributedTo", self._person(certification.by))
        return node

    def _person(self, name: str) -> str:
        return self.chain.add("agent", "Person", name, name)
