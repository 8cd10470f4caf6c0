"""Reviewed cases, written out as cases with known answers. The answer is how the case stood once people had decided."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml
from pydantic_core import to_jsonable_python

from lastro.cases import events as e
from lastro.cases.acceptance import Parcel, Refusal, as_json, wire_of
from lastro.cases.case import Case
from lastro.cases.chunks import Chunks
from lastro.cases.files import File, files_in
from lastro.cases.flow import Flow
from lastro.cases.notes import Note
from lastro.cases.roles import Role
from lastro.cases.router import route
from lastro.core.clock import from_micros, to_micros
from lastro.core.errors import InputError, Problem
from lastro.core.evidence import Citation
from lastro.core.wording import Reason
from lastro.inbox.reviews import Decision
from lastro.quality.evaluation import sandbox, sets
from lastro.quality.evaluation.expectations import fields_of
from lastro.quality.runs import answered, value_of
from lastro.quality.scaffold import write_new_folder
from lastro.workspace import Lastro

UNANSWERED = "_unanswered"

_JUDGED = ("role", "approval", "disagreement", "rounds", "untrusted")
"""The other reviews are about a breakdown, and say nothing of the answer."""
_FACT_FIELDS = ("type", "subjectId", "predicate", "object", "validFrom", "validUntil", "observedAt")
_NOTHING = object()
_HEADING = "# Exported from a reviewed case. It holds REAL DATA, with no access control.\n"
_TO_COMPLETE = "# The right answer is not on record. Write it under `result`, and move this folder up.\n"

_NONE_REVIEWED = Problem(
    "export_none_reviewed",
    en=("No finished case of {flow} was reviewed by a person.", "Decide its reviews and resume it, or draw a sample."),
    pt=("Nenhum caso encerrado de {flow} foi revisto por alguém.", "Decida as revisões e retome-o, ou sorteie casos."),
)


@dataclass
class Exported:
    """Ids of cases."""

    answered: list[str] = field(default_factory=list)
    unanswered: list[str] = field(default_factory=list)
    """A person refused the result and gave no other, so someone has to write it."""
    kept: list[str] = field(default_factory=list)
    """Already in the folder, and left as they are."""


def export(lastro: Lastro, flow: Flow, folder: Path, *, limit: int = 1000) -> Exported:
    """Those that people reviewed, among the flow's newest `limit` cases."""
    verdicts = {
        each.case: each.decision for each in lastro.samples.verdicts(flow.name) if each.verdict != "cannot_tell"
    }
    done = Exported()
    for summary in lastro.cases.list(flow=flow.name, limit=limit):
        if summary.status not in ("completed", "partial") or summary.superseded_by:
            continue
        case = lastro.cases.get(summary.id)
        if case.erased_by or not (reviewed := _Reviewed(lastro, flow, case, verdicts.get(case.id))).is_reviewed:
            continue
        if (folder / summary.id).exists() or (folder / UNANSWERED / summary.id).exists():
            done.kept.append(summary.id)
            continue
        answer = reviewed.answer()
        write_new_folder((folder if answer else folder / UNANSWERED) / summary.id, reviewed.files(answer))
        (done.answered if answer else done.unanswered).append(summary.id)
    if done == Exported():
        raise _NONE_REVIEWED(flow=flow.name)
    return done


class _Reviewed:
    def __init__(self, lastro: Lastro, flow: Flow, case: Case, verdict: Decision | None) -> None:
        self._lastro, self._flow, self._case = lastro, flow, case
        self._log, self._roles = lastro.cases.log(case.id), lastro.cases.summary(case.id).roles
        worked_at = max((each.at for each in self._log.events if isinstance(each, e.Stepped)), default=0)
        self._verdict = (
            verdict if verdict and to_micros(verdict.at) >= worked_at else None
        )  # else it saw another result
        asked = {each.review: each for each, _ in answered(self._log.events) if each.cause in _JUDGED}
        self._decisions = [(asked[each.review], each) for each in self._case.decisions if each.review in asked]
        inputs = self._log.state.inputs
        self._inputs = {name: inputs[name] for name in inputs if not _holds_decisions(flow, name)}
        self.is_reviewed = bool(self._verdict or self._decisions or self._inputs != inputs)

    def answer(self) -> dict[str, Any] | None:
        refused = any(asked.actions[decision.choice].does == "give_up" for asked, decision in self._decisions)
        if self._verdict.choice == "disagree" if self._verdict else refused:
            return None
        try:
            return self._no_answer() if self._case.result is None else self._known_answer()
        except Refusal:  # an earlier version of the flow made it, of a type that has since changed
            return None

    def _no_answer(self) -> dict[str, Any] | None:
        endings = {task.role: work.ending for task, work in self._log.state.work.items() if not task.key}
        unable = {role: "cannot_tell" for role, ending in endings.items() if isinstance(ending, e.Declined)}
        return {"kind": "no_answer", "outcomes": unable} if unable else None

    def _known_answer(self) -> dict[str, Any] | None:
        """No effect runs in an evaluation, so what is known of one is what went into it."""
        flow, given = self._flow, self._given()
        known = route(flow, self._log.state, self._log.clock.micros()).known()
        done = {each.task.role for each in self._log.events if isinstance(each, e.Delivered)}
        withheld, lost = [], set[str]()
        for role in flow.order:
            if any(slot.name in lost and not (slot.optional or slot.with_gaps) for slot in role.needs):
                lost.update(slot.name for slot in role.delivers)
            elif role.effect and role.name in done and role.name not in given:
                lost.update(slot.name for slot in role.delivers)
                withheld.append(role)
        is_cut_off = next(slot.name for slot in flow.goal if slot.name in known) in lost
        effects = [*(role for role in flow.order if role.name in given), *(withheld if is_cut_off else ())]
        answer = {
            "result": _NOTHING if is_cut_off else _answer_in(self._case.result),
            "delivers": dict(self._put_into(effects, known)) or _NOTHING,
            "outcomes": {role.name: "withheld" for role in withheld} if is_cut_off else _NOTHING,
        }
        return {key: value for key, value in answer.items() if value is not _NOTHING} or None

    def _put_into(self, effects: Sequence[Role], known: Mapping[str, e.Held]) -> Iterator[tuple[str, Any]]:
        for name in {slot.name: None for role in effects for slot in role.needs if slot.name in known}:
            if (author := self._flow.producers.get(name)) and not author.effect:
                slot = next(each for each in author.delivers if each.name == name)
                if (plain := _answer_in(value_of(slot, known[name], self._log.payloads))) is not _NOTHING:
                    yield author.name, plain

    def files(self, answer: dict[str, Any] | None) -> dict[Path, bytes]:
        said = [decision for _, decision in self._decisions] + ([self._verdict] if self._verdict else [])
        about = " ".join([f"Case {self._case.id}.", *(f"{each.choice}: {each.reason}" for each in said)])
        fields = {"about": about, **(answer or {}), **self._setting()}
        text = _HEADING + ("" if answer else _TO_COMPLETE) + yaml.safe_dump(fields, sort_keys=False, allow_unicode=True)
        inputs = {name: self._input(name, held) for name, held in self._inputs.items()}
        paths = {file: _path("files", number, file.name) for number, file in enumerate(files_in(inputs), 1)}
        return {
            Path(sets.INPUT): _json(_with_paths(inputs, paths), indent=2),
            Path(sets.EXPECTED): text.encode(),
            **{Path(path): self._case.open(file).data for file, path in paths.items()},
            **{Path(sets.KNOWLEDGE, name): content for name, content in self._knowledge()},
        }

    def _input(self, name: str, held: e.Held) -> Any:
        """Read and written again, since a computed amount may be stored as 1.200, which an input file may not say."""
        wire = wire_of(held, self._log.payloads)
        if slot := self._flow.inputs.get(name):
            with suppress(Refusal):
                wire = Parcel.pack(slot, Parcel.unpack(slot, wire).value).wire
        return as_json(wire)

    def _setting(self) -> dict[str, Any]:
        """When and as whom it ran, the authorisations that it was given, and what its effects answered."""
        events = self._log.events
        readings = [each.at for each in events if isinstance(each, e.Stepped) and each.read]
        authorised = [
            asked.task.role
            for asked, decision in self._decisions
            if asked.task and decision.choice == "approve" and self._lastro.reviews.get(asked.review).question.not_by
        ]
        setting = {
            "now": from_micros(max(readings, default=events[0].at)).isoformat(),
            "as_roles": sorted(self._roles),
            "decisions": dict.fromkeys(authorised, "approve"),
            "given": self._given(),
        }
        return {name: value for name, value in setting.items() if value}

    def _given(self) -> dict[str, Any]:
        """What effects answered, for the roles after them. A stand-in gives one value, with no file or citation."""
        flow, payloads = self._flow, self._log.payloads
        effects, goal = {name for name, role in flow.roles.items() if role.effect}, {slot.name for slot in flow.goal}
        return {
            each.task.role: as_json(wire_of(each.value, payloads))
            for each in self._log.events
            if isinstance(each, e.Delivered) and each.task.role in effects and each.slot not in goal
            if not (each.task.item or each.files or Note.load(payloads, each.note).evidence)
        }

    def _knowledge(self) -> Iterator[tuple[str, bytes]]:
        """The documents and facts that its steps were shown, where they can still be read."""
        notes = [Note.load(self._log.payloads, each.note) for each in self._log.events if isinstance(each, e.Stepped)]
        lastro, zone = self._lastro, self._lastro.settings.zone()
        documents, facts = [], []
        for number, (source, version) in enumerate(sorted({place for note in notes for place in note.shown}), 1):
            with suppress(InputError):  # it is a fact, or one of the case's own files
                edition = lastro.documents.edition(source, version, roles=self._roles)
                path, card = _path(sandbox.DOCUMENTS, number, edition.source().name), edition.card
                described = {"file": path, "id": source, "owner": card.owner, "collection": card.collection}
                described |= {"authority": card.authority, "classification": card.classification}
                documents.append({**described, "readers": ",".join(card.readers), **edition.period.to_json(zone)})
                yield path, edition.source().data
            with suppress(InputError):
                facts.append(lastro.facts.show(version, roles=self._roles).record)
        if documents:
            yield sandbox.INVENTORY, _csv(documents)
        if facts:
            sources = {each.source.id for each in facts}
            yield sandbox.SOURCES, _json([each.declared for each in lastro.sources.all() if each.id in sources])
            yield sandbox.FACTS, b"".join(_json(_fact(each.to_json())) for each in facts)
            if policies := lastro.sources.policies():
                yield sandbox.POLICIES, _json(policies)


def _holds_decisions(flow: Flow, name: str) -> bool:
    """Such an input is the answer itself."""
    return name in flow.inputs and getattr(flow.inputs[name].base, "holds_decisions", False)


def _answer_in(value: Any) -> Any:
    return _plain(value, [path.split(".") for path in getattr(value, "answer_fields", ())])


def _plain(value: Any, paths: Sequence[Sequence[str]]) -> Any:
    """The parts of a value that `paths` name, or all of it, without evidence, prose that code words, and instants."""
    if isinstance(value, Citation | File | Reason | Chunks | datetime):
        return _NOTHING
    names = dict.fromkeys(path[0] for path in paths if path) or fields_of(type(value))
    if isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        items = [_plain(each, paths) for each in value]
        return _NOTHING if any(each is _NOTHING for each in items) else items
    if isinstance(value, Mapping):
        parts = {str(key): _plain(each, paths) for key, each in value.items()}
    elif names and value is not None:
        parts = {name: _plain(getattr(value, name), [p[1:] for p in paths if p and p[0] == name]) for name in names}
    else:
        return to_jsonable_python(sorted(value) if isinstance(value, set | frozenset) else value)
    return {name: each for name, each in parts.items() if each is not _NOTHING} or _NOTHING


def _with_paths(value: Any, paths: Mapping[File, str]) -> Any:
    if isinstance(value, dict):
        is_file = value.keys() == {"name", "sha256", "kind"}
        return paths[File(**value)] if is_file else {key: _with_paths(each, paths) for key, each in value.items()}
    return [_with_paths(each, paths) for each in value] if isinstance(value, list) else value


def _path(folder: str, number: int, name: str) -> str:
    """The name came from a user, so it may be anything. The number keeps namesakes apart."""
    safe = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name.rpartition("/")[2]).strip(". ")
    return f"{folder}/{number}/{safe or 'file'}"


def _fact(record: Mapping[str, Any]) -> dict[str, Any]:
    fields = {name: record[name] for name in _FACT_FIELDS if record[name] is not None}
    return fields | {"provenance": {"sourceId": record["provenance"]["sourceId"]}}


def _json(value: object, indent: int | None = None) -> bytes:
    return f"{json.dumps(value, ensure_ascii=False, indent=indent)}\n".encode()


def _csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, [*rows[0]])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
