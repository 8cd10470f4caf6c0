"""`lastro.cases`: everything that a caller does with one tenant's cases."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lastro.cases import controls, demanding, inputs, inspection
from lastro.cases.case import Case, Summary
from lastro.cases.engine import Engine
from lastro.cases.events import Status
from lastro.cases.flow import Flow
from lastro.cases.log import ERASED, Log
from lastro.cases.notes import Note
from lastro.cases.shown import PinnedFiles
from lastro.cases.step import Progress
from lastro.cases.timeline import timeline
from lastro.core.clock import from_micros
from lastro.core.principal import Principal
from lastro.core.wording import Language, Reason
from lastro.inbox.reviews import Reviews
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

    def resume(self, case: str, *, progress: Progress | None = None, wait: float = LONGEST_PAUSE) -> Case:
        """Go on from the last finished step, with whatever people have decided since."""
        self._engine.catch_up()
        log = self._load(case)
        self._engine.finish(log, PinnedFiles(log.payloads), progress, wait)
        return self._view(log)

    def get(self, case: str) -> Case:
        return self._view(self._load(case))

    def list(self, *, flow: str | None = None, status: Status | None = None, limit: int = 1000) -> Sequence[Summary]:
        """The newest first."""
        store = self._engine.store
        where = (" AND flow = :flow" if flow else "") + (" AND status = :status" if status else "")
        rows = store.query(
            f"SELECT id, flow, status, profile, opened_at, superseded_by FROM cases WHERE tenant = :tenant{where}"
            " ORDER BY opened_at DESC LIMIT :limit",
            flow=flow,
            status=status,
            limit=limit,
        )
        payloads = Payloads(store)
        return [
            Summary(case, name, state, Note.load(payloads, profile).label, from_micros(at), superseded_by)
            for case, name, state, profile, at, superseded_by in rows
        ]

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
        controls.supply(log, flow, inputs.pack(flow, values, named or {}), self._requester.name)
        return self._view(log)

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
        return self._engine.flow_of(self._load(case).state)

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
        return Case(log.case, state, log.payloads, reviews, lambda: self._engine.flow_of(state), repeated, demands)
