"""The recipient's side of a demand, where the recipient is a flow."""

import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from lastro.cases import controls, demanding
from lastro.cases.case import Case
from lastro.cases.catalog import home_of
from lastro.cases.engine import Engine
from lastro.cases.files import File, files_in
from lastro.cases.flow import Flow
from lastro.cases.service import Cases
from lastro.cases.step import Progress
from lastro.core.errors import InputError, Problem
from lastro.core.evidence import Citation
from lastro.core.principal import Principal
from lastro.core.text import fold
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording
from lastro.inbox import demand_refusals as refusals
from lastro.inbox.demand_record import Action, DemandRecord
from lastro.inbox.demand_updates import Prepared, points
from lastro.inbox.demands import INCOMING, Demands, find, load
from lastro.inbox.reviews import Reviews
from lastro.store import Database

_logger = logging.getLogger("lastro")
_TO_START = "status IN ('new', 'taken') AND (status = 'new' OR unstarted = 1)"

_NOT_A_RECIPIENT = Problem(
    "flow_takes_no_demand",
    en=("The flow {flow} cannot take a demand.", "Make `lastro.demands.IncomingDemand` its only required input."),
    pt=(
        "O fluxo {flow} não recebe demandas.",
        "Faça de `lastro.demands.IncomingDemand` sua única entrada obrigatória.",
    ),
)
_NO_RESULT = Wording(
    "demand.no_result", en="Case {case} ended with no result.", pt="O caso {case} terminou sem resultado."
)


class IncomingDemand(Value):
    """A demand, as the input of the flow that takes it."""

    demand: str
    request: str
    """With each clarification after it."""
    expects: str
    context: str = ""
    sources: tuple[File, ...] = ()
    """A role opens them with `reads=["sources"]`."""
    evidence: tuple[Citation, ...] = ()
    feedback: tuple[Reason, ...] = ()
    """What the answer to an earlier demand lacked."""
    turn: int = 1
    """How many times it has been taken. Each time is a case of its own."""


class Unclear(Value):
    """As a recipient's goal, in `goal=Plan | Unclear`, it sends the demand back for clarification."""

    question: str


class Queue(Demands):
    """`lastro.demands`: the queue, and the flows that serve it."""

    def __init__(self, engine: Engine, reviews: Reviews, principal: Principal) -> None:
        super().__init__(engine.store, engine.clock, principal.name, engine.catch_up)
        self._engine, self._reviews, self._principal = engine, reviews, principal

    def work(self, flow: Flow | str, *, as_role: str, progress: Progress | None = None) -> list[DemandRecord]:
        """Run a case of the flow on each new demand to the role, and go on with those that it had taken before."""
        recipient = self._recipient(flow)
        worked = []
        for record in [*self.list(to=as_role, status="taken"), *self.list(to=as_role, status="new")]:
            if case := self._start(record, recipient, self._by):
                self._cases(record, self._by).resume(case, progress=progress)
            after = self.get(record.id)
            if case or (after.questions and after.history[-1].by == self._by):
                worked.append(after)
        return worked

    def automate(self, flow: Flow | str | None, *, as_role: str) -> None:
        """From now on, have workers start the flow on each new demand to the role. None turns that off."""
        if not (role := fold(as_role)):
            raise refusals.BLANK(option="--as-role")
        found = None if flow is None else self._recipient(flow)
        with self._store.transaction() as transaction:
            transaction.query("DELETE FROM demand_automations WHERE tenant = :tenant AND recipient = :role", role=role)
            if found:
                transaction.query(
                    "INSERT INTO demand_automations VALUES (:tenant, :role, :flow, :module, :by)",
                    role=role,
                    flow=found.name,
                    module=home_of(found),
                    by=self._by,
                )

    def automated(self) -> dict[str, dict[str, str]]:
        """Private. For each role that starts by itself, its flow and who set that."""
        rows = self._store.query("SELECT recipient, flow, author FROM demand_automations WHERE tenant = :tenant")
        return {role: {"flow": flow, "by": by} for role, flow, by in sorted(rows)}

    def start_automated(self) -> None:
        """Private. For a worker: queue a case for each new demand to a role that starts by itself."""
        for role, name, module, by in self._store.query(
            "SELECT recipient, flow, module, author FROM demand_automations WHERE tenant = :tenant"
        ):
            try:
                flow = self._recipient(self._engine.catalog.of_case(name, module))
            except InputError as error:
                _logger.info("The demands to %s are left for another worker: %s", role, error)
                continue
            waiting = f"SELECT id FROM demands WHERE tenant = :tenant AND recipient = :role AND {_TO_START}"
            for (demand,) in self._store.query(f"{waiting} ORDER BY opened_at LIMIT 100", role=role):
                self._start(load(self._store, demand), flow, by)

    def on_closed(self, demand: str) -> None:
        """Private. Pass an answer or a withdrawal on to the case that waits for it."""
        if (record := find(self._store, demand)) and record.case and controls.exists(self._store, record.case):
            log = controls.load(self._store, self._clock, record.case)
            controls.amend(log, lambda: demanding.note_closing(log, record))

    def on_worked(self, case: str) -> None:
        """Private. Write into a demand where the case that works on it has come to rest."""
        rested = Cases(self._engine, self._reviews, self._principal).get(case)
        try:
            incoming = rested.get(IncomingDemand)
        except Exception:  # noqa: BLE001 - someone else's type of the same name
            return
        record = incoming and find(self._store, incoming.demand)
        if not (incoming and record and record.taking and record.taking.flow and incoming.turn == _turn(record)):
            return
        if record.status == "taken" and rested.status not in ("queued", "running"):
            action, fields = _outcome(rested)
            if action != "depend" or fields["points"] != record.dependency:
                with suppress(InputError):  # it was answered, released or withdrawn meanwhile
                    self._record(action, record, record.taking.by, case=case, **fields)

    def _start(self, record: DemandRecord, flow: Flow, by: str) -> str | None:
        """Take the demand and queue its case. None if it is someone else's, or the flow's intake sent it back."""
        if record.status == "new":
            try:
                record = self._record("take", record, by, flow=flow.name)
            except InputError:
                return None
        if not (record.status == "taken" and record.taking and record.taking.flow == flow.name):
            return None
        first = record.history[0]
        incoming = IncomingDemand(
            demand=record.id,
            request=record.request,
            expects=record.expects,
            context=first.context,
            sources=demanding.as_files(record.sources),
            evidence=first.evidence,
            feedback=first.points,
            turn=_turn(record),
        )
        try:
            case = self._cases(record, by).submit(flow, incoming)
        except InputError as error:
            self._record("ask", record, record.taking.by, points=(error.message, error.hint))
            return None
        with self._store.transaction() as transaction:
            started = "UPDATE demands SET unstarted = 0 WHERE tenant = :tenant AND id = :id AND seq = :seq"
            transaction.query(started, id=record.id, seq=len(record.history))
        return case.id

    def _record(self, action: Action, record: DemandRecord, by: str, **fields: Any) -> DemandRecord:
        """`_write` without catching up, which may be what called it."""
        prepared = Prepared.of(action, record.id, by=by, at=self._clock.now(), role=record.to, **fields)
        with prepared.or_handed_back():
            return self._save(prepared)

    def _cases(self, record: DemandRecord, by: str) -> Cases:
        """The recipient reads the knowledge base as the role to which the demand is addressed."""
        return Cases(self._engine, self._reviews, Principal(by, frozenset([record.to.casefold()])))

    def _recipient(self, flow: Flow | str) -> Flow:
        found = self._engine.catalog.find(flow)
        required = [slot.base for name, slot in found.inputs.items() if name == INCOMING or not slot.optional]
        if required != [IncomingDemand]:
            raise _NOT_A_RECIPIENT(flow=found.name)
        return found


def tenants_to_start(database: Database) -> list[str]:
    rows = database.query(
        "SELECT DISTINCT tenant FROM demand_automations AS automated WHERE EXISTS (SELECT 1 FROM demands"
        f" WHERE tenant = automated.tenant AND recipient = automated.recipient AND {_TO_START})",
        {},
    )
    return [tenant for (tenant,) in rows]


def _turn(record: DemandRecord) -> int:
    return sum(update.action == "take" for update in record.history)


def _outcome(case: Case) -> tuple[Action, dict[str, Any]]:
    """Read as JSON, since the process that passes it on may not have the flow."""
    left = tuple(point.reason for point in case.open_points)
    result = case.result_json() if case.status in ("completed", "partial") else None
    if result is not None and (unclear := case.get(Unclear)) and (asked := points(unclear.question)):
        return "ask", {"points": asked}
    text = result.get("result", result) if isinstance(result, Mapping) else result
    if text is None or (isinstance(text, str) and not text.strip()):
        return "depend", {"points": left or (_NO_RESULT(case=case.id),)}
    files = {file.name: case.open(file) for file in files_in(result)}
    written = text if isinstance(text, str) else json.dumps(result, ensure_ascii=False)
    return "answer", {"text": written, "points": left, "files": files.values()}
