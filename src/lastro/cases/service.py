"""`lastro.cases`: everything that a caller does with one tenant's cases."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lastro.cases import controls, demanding, inputs, inspection
from lastro.cases.acceptance import Parcel
from lastro.cases.case import Case, Summary
from lastro.cases.engine import Engine
from lastro.cases.events import Status
from lastro.cases.flow import Flow
from lastro.cases.log import CASE_NOT_FOUND, ERASED, Log
from lastro.cases.notes import Note
from lastro.cases.shown import PinnedFiles
from lastro.cases.step import Progress
from lastro.cases.timeline import timeline
from lastro.core.clock import from_micros
from lastro.core.principal import Principal
from lastro.core.wording import Language, Reason
from lastro.inbox.reviews import Decision, Reviews
from lastro.store.paging import Key, beyond
from lastro.store.payloads import Payloads

if TYPE_CHECKING:
    from lastro.cases.provenance import Chain
    from lastro.cases.reproduction import StepVersions

LONGEST_PAUSE = 120.0
"""Seconds that a foreground run sleeps for a retry or a settling time. A longer pause is left to a worker."""

Named = Mapping[str, object] | None


@dataclass(frozen=True)
class Replay:
    case: Case
    """The case as it stood at the last event replayed."""
    departures: Sequence[Reason]
    """Where the flow's present code would have routed otherwise."""


class Cases:
    def __init__(self, engine: Engine, reviews: Reviews, requester: Principal) -> None:
        self._engine, self._reviews, self._requester = engine, reviews, requester

    def run(
        self,
        flow: Flow | str,
        *values: object,
        named: Named = None,
        progress: Progress | None = None,
        wait: float = LONGEST_PAUSE,
    ) -> Case:
        """Run a case here until it ends or waits for a person. The same inputs give the same case, which goes on.

        Inputs are told apart by their types; `named` gives those that are not, as in `{"Text:draft": text}`.
        """
        log, pinned = self._open(flow, values, named)
        if repeated := bool(log.events):
            self._engine.catch_up()
            log.load()
        else:
            self._engine.check_models(log)
        self._engine.submit(log, queue=False)
        self._engine.finish(log, pinned, progress, wait)
        return self._view(log, repeated=repeated)

    def submit(self, flow: Flow | str, *values: object, named: Named = None) -> Case:
        """Only queue the case, for a worker or `resume`."""
        log, _ = self._open(flow, values, named)
        repeated = bool(log.events)
        self._engine.submit(log, queue=True)
        return self._view(log, repeated=repeated)

    def read_inputs(self, flow: Flow | str, path: str | os.PathLike[str]) -> dict[str, object]:
        """A JSON file's inputs, for `named`."""
        return inputs.read(self._engine.catalog.find(flow), Path(path))

    def flow(self, name: str) -> Flow:
        """Private. An installed flow, or one given as `MODULE:NAME`, which imports that module."""
        return self._engine.catalog.find(name)

    def resume(self, case: str, *, progress: Progress | None = None, wait: float = LONGEST_PAUSE) -> Case:
        """Go on from the last finished step, with whatever people have decided since."""
        self._engine.catch_up()
        log = self._load(case)
        self._engine.finish(log, PinnedFiles(log.payloads), progress, wait)
        return self._view(log)

    def get(self, case: str) -> Case:
        return self._view(self._load(case))

    def list(
        self,
        *,
        flow: str | None = None,
        intake_key: str | None = None,
        status: Status | None = None,
        after: Key | None = None,
        limit: int = 1000,
    ) -> Sequence[Summary]:
        """The newest first. `after` is the `key` of the last one of the page before.

        `intake_key` is the `Profile.key` that the intake of `flow` gave them.
        """
        where = (" AND flow = :flow" if flow else "") + (" AND status = :status" if status else "")
        page, start = beyond(after, newest_first=True)
        if intake_key is not None:
            if not flow:
                raise ValueError("An intake key belongs to a flow. Give `flow` too.")
            where += " AND intake_key = :key"
            start = {**start, "key": Payloads(self._engine.store).ref(f"{flow}/{intake_key}")}
        return self._summaries(where + page, flow=flow, status=status, limit=limit, **start)

    def summary(self, case: str) -> Summary:
        """A case as a list shows it, without reading its record."""
        for found in self._summaries(" AND id = :id", id=case):
            return found
        raise CASE_NOT_FOUND(case=case)

    def summaries(self, cases: Collection[str]) -> Sequence[Summary]:
        """Private. Those of a page's worth of cases, in any order. One that does not exist is left out."""
        named = {f"c{place}": case for place, case in enumerate(cases)}
        return self._summaries(f" AND id IN (:{', :'.join(named)})", **named) if named else []

    def length(self, case: str) -> int:
        """Private. How many events it has, which is cheap enough to ask often."""
        last = "SELECT COALESCE(MAX(seq), 0) FROM events WHERE tenant = :tenant AND case_id = :case"
        return int(self._engine.store.query(last, case=case)[0][0])

    def log(self, case: str) -> Log:
        """Its events, with their chain checked, for tools that study many cases."""
        return self._load(case)

    def timeline(self, case: str, *, language: Language = "en", full: bool = False) -> Sequence[dict[str, Any]]:
        """Each event in words, with the messages that each step received. `full` includes large values."""
        return list(timeline(self._load(case), language, full=full))

    def cancel(self, case: str, *, reason: str = "", by: str | None = None) -> Case:
        """Start nothing more. An effect in doubt is still settled, by a worker or `resume`, and never sent again."""
        log = self._load(case)
        controls.cancel(log, by or self._requester.name, reason)
        return self._view(log)

    def supply(self, case: str, *values: object, named: Named = None) -> Case:
        """Give a case late or corrected inputs, and queue it. Only the roles that they reach run again."""
        log = self._whole(case)
        flow = self._engine.flow_of(log.state)
        controls.supply(log, flow, lambda: inputs.pack(flow, values, named or {}), self._requester.name)
        return self._view(log)

    def revise(self, case: str, change: Callable[[Case], object], *, by: str | None = None) -> Case:
        """Supply the input that `change` makes from the case as it stands, and queue the case.

        If anyone writes to the case meanwhile, `change` is called again, so neither of two revisions is lost.
        """
        return self._revise(case, change, by, admit=False)

    def readmit(self, case: str, change: Callable[[Case], object], *, by: str | None = None) -> Case:
        """Private. Like `revise`, but the flow's intake sees the inputs first, and may refuse them."""
        return self._revise(case, change, by, admit=True)

    def _revise(self, case: str, change: Callable[[Case], object], by: str | None, *, admit: bool) -> Case:
        log = self._whole(case)
        flow = self._engine.flow_of(log.state)

        def revised() -> Sequence[Parcel]:
            parcels = inputs.pack(flow, [change(self._view(log))], {})
            if admit:
                self._engine.admit(log, parcels)
            return parcels

        controls.supply(log, flow, revised, by or self._requester.name)
        return self._view(log)

    def supersede(self, case: str, *, by: str) -> None:
        """Let one case take the place of another, which starts nothing more and has its questions withdrawn."""
        controls.supersede(self._load(case), self.summary(by).id)

    def superseded(self, by: str) -> Sequence[str]:
        """The cases on its intake key that one took the place of, the oldest first."""
        rows = self._engine.store.query(
            "SELECT id FROM cases WHERE tenant = :tenant AND superseded_by = :case"
            " AND intake_key = (SELECT intake_key FROM cases WHERE tenant = :tenant AND id = :case) ORDER BY opened_at",
            case=by,
        )
        for (case,) in rows:  # of two that opened at once, neither was there to guard against the other
            self._engine.guard(case)
        return [case for (case,) in rows]

    def set_precedents(self, case: str, scopes: Sequence[str], choice: str, *, by: str, reason: str) -> None:
        """Make a choice that a person took in a case, outside any review, the precedent of these scopes."""
        from lastro.knowledge import precedents

        decision = Decision(review="", choice=choice, by=by, reason=reason, at=self._engine.clock.now())
        precedents.establish(self._engine.knowledge, scopes, decision, self._load(case).case)

    def fork(self, case: str, *, step: str | int | None = None) -> Case:
        """Queue a new case that keeps this one's work before a step, named by its role or number. No effect repeats."""
        return self._view(controls.fork(self._whole(case), step, self._requester.name))

    def replay(self, case: str, *, until: int | None = None) -> Replay:
        """Walk the record through the flow's router, calling nothing and writing nothing."""
        log = self._whole(case)
        flow = self._engine.flow_of(log.state)
        state, departures = inspection.replay(flow, log, until)
        reviews = [self._reviews.get(review) for review, asked in state.reviews.items() if asked.cause != "demand"]
        return Replay(Case(case, state, log.payloads, reviews, lambda: flow), departures)

    def verify(self, case: str) -> inspection.Verification:
        """Check the hash chain and every payload. Raises `LastroError` at the first thing changed or removed."""
        return inspection.verify(self._load(case))

    def reproduce(self, case: str) -> Sequence["StepVersions"]:
        """The versions behind each step, with each of its readings put again to the knowledge of that time."""
        from lastro.cases.reproduction import reproduce

        return list(reproduce(self._whole(case), self._engine.knowledge))

    def evidence(self, case: str) -> "Chain":
        """From its result and its people's decisions back to their sources. `to_prov` gives it as PROV-JSON."""
        from lastro.cases.provenance import chain_of

        return chain_of(self._whole(case), self._engine.knowledge)

    def flow_of(self, case: str) -> Flow:
        """Private."""
        return self._engine.flow_of(self._load(case).state)

    def _summaries(self, where: str, **parameters: object) -> Sequence[Summary]:
        store, payloads = self._engine.store, Payloads(self._engine.store)
        columns = "id, flow, status, note, opened_at, superseded_by"
        rows = store.query(f"SELECT {columns} FROM cases WHERE tenant = :tenant{where}", **parameters)
        payloads.fetch(row[3] for row in rows)
        return [
            Summary(case, flow, status, note.label, from_micros(at), superseded_by, frozenset(note.roles))
            for case, flow, status, opening, at, superseded_by in rows
            for note in [Note.load(payloads, opening)]
        ]

    def _open(self, flow: Flow | str, values: Sequence[object], named: Named) -> tuple[Log, PinnedFiles]:
        flow = self._engine.catalog.find(flow)
        return self._engine.open(flow, inputs.pack(flow, values, named or {}), self._requester)

    def _load(self, case: str) -> Log:
        return controls.load(self._engine.store, self._engine.clock, case)

    def _whole(self, case: str) -> Log:
        log = self._load(case)
        if log.state.erased_by:
            raise ERASED(case=case, receipt=log.state.erased_by)
        return log

    def _view(self, log: Log, *, repeated: bool = False) -> Case:
        state = log.state
        reviews = (
            [each for each in self._reviews.of_case(log.case) if each.id in state.reviews] if state.reviews else []
        )
        demands = demanding.awaited(log.store, state)
        return Case(
            log.case, state, log.payloads, reviews, lambda: self._engine.flow_of(state), repeated, demands, log.results
        )
