"""Opening cases, and taking their lease to advance them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from decimal import Decimal

from lastro.cases import closing, controls, inputs, upgrades
from lastro.cases import events as e
from lastro.cases.acceptance import Parcel, wire_of
from lastro.cases.catalog import Catalog, home_of
from lastro.cases.files import Contents
from lastro.cases.flow import Flow
from lastro.cases.leases import Leases
from lastro.cases.library import Library
from lastro.cases.log import Log
from lastro.cases.notes import Note
from lastro.cases.policies import Profile
from lastro.cases.questions import ask_whether_to_go_on
from lastro.cases.router import redoable
from lastro.cases.runner import Runner
from lastro.cases.shown import PinnedFiles, Shown
from lastro.cases.state import FINAL, State
from lastro.cases.step import Progress, Step
from lastro.cases.tracing import case_span
from lastro.core.clock import Clock, to_micros
from lastro.core.errors import InputError, LastroError
from lastro.core.language_models import Model
from lastro.core.principal import Principal
from lastro.core.wording import Reason, Wording
from lastro.inbox.reviews import Review
from lastro.knowledge.privacy.subjects import hashes_of
from lastro.knowledge.service import Knowledge
from lastro.store import Duplicate, Store
from lastro.store.payloads import Payloads

MOST_CRASHES = 5

_SUSPECT_CRASHES = 2
_POLL_SECONDS = 0.1
_one_suspect = threading.RLock()

_KEEPS_CRASHING = Wording(
    "keeps_crashing",
    en="{crashes} processes in a row died while running this case, at the same step. Try again?",
    pt="{crashes} processos seguidos morreram ao executar este caso, na mesma etapa. Tentar de novo?",
)
_CANNOT_UPGRADE = Wording(
    "cannot_upgrade",
    en="This case ran under version {old} of {flow}, and cannot go on under version {new}. {obstacles:sentences}"
    " Try again once the flow fits it?",
    pt="Este caso rodou na versão {old} de {flow}, e não pode seguir na versão {new}. {obstacles:sentences}"
    " Tentar de novo quando o fluxo for compatível?",
)


@dataclass
class Engine:
    """One tenant's cases."""

    store: Store
    clock: Clock
    leases: Leases
    catalog: Catalog
    knowledge: Knowledge
    catch_up: Callable[[], None]
    """Handles the outbox and overdue cases."""
    stopping: Callable[[], bool]
    """Once true, cases finish the steps under way and go back to the queue."""
    model: Model | None = None
    """The one that new cases are opened with."""
    guard: Callable[[str], None] = lambda case: None
    """Raises if the requester's cases may not take the place of this one."""

    def open(self, flow: Flow, parcels: Sequence[Parcel], requester: Principal) -> tuple[Log, PinnedFiles]:
        """The case for these inputs. A new one is only pending in its log, so that starting it shares the commit."""
        given = {parcel.slot.name for parcel in parcels}
        if missing := [name for name, slot in flow.inputs.items() if not slot.optional and name not in given]:
            raise inputs.MISSING(flow=flow.name, inputs=missing)
        roles = tuple(sorted(requester.roles)) if flow.reads or flow.calls else ()
        backed = [backing.identity(self.model) for backing in flow.backings]
        log, replaces = self._latest(flow, _identity(flow, parcels, [*roles, *backed]))
        pinned = PinnedFiles(log.payloads)
        if log.events:
            return log, pinned
        files = pinned.pin(file for parcel in parcels for file in parcel.files)
        purpose = flow.purpose or " | ".join(slot.label for slot in flow.goal)
        profile = self._intake(flow, parcels, pinned, Library(self.knowledge, log.case, requester), purpose)
        model = self.model.to_json() if self.model and backed else None
        note = Note(by=requester.name, roles=roles, label=profile.label, purpose=purpose, model=model)
        log.add(
            e.Opened(
                at=self.clock.micros(),
                note=note.stage(log.payloads),
                flow=flow.name,
                flow_version=flow.version,
                module=home_of(flow),
                goal=tuple(slot.name for slot in flow.goal),
                owner=flow.owner,
                intake_key=None if profile.key is None else log.payloads.ref(f"{flow.name}/{profile.key}"),
                criticality=profile.criticality,
                calls=flow.budget.calls,
                seconds=flow.budget.seconds,
                tokens=flow.budget.tokens,
                cost=None if flow.budget.cost is None else Decimal(str(flow.budget.cost)),
                deadline_after=to_micros(flow.deadline),
                inputs={parcel.slot.name: parcel.stage(log.payloads) for parcel in parcels},
                files=files,
                root=log.case,
                replaces=replaces,
                subjects=hashes_of(log.payloads, profile.subjects) or None,
            )
        )
        return log, pinned

    def admit(self, log: Log, late: Sequence[Parcel]) -> None:
        """Put a case's inputs to its flow's intake again, with these in the place of their namesakes."""
        state, payloads = log.state, log.payloads
        flow, opening = self.flow_of(state), log.opening
        held = {name: Parcel.unpack(flow.inputs[name], wire_of(ref, payloads)) for name, ref in state.inputs.items()}
        pinned = PinnedFiles(payloads)
        pinned.pin(file for parcel in late for file in parcel.files)
        parcels = list((held | {parcel.slot.name: parcel for parcel in late}).values())
        self._intake(flow, parcels, pinned, Library.of_case(self.knowledge, log.case, opening), opening.purpose)

    def check_models(self, log: Log) -> None:
        """Refuse a wrong model name or a missing key before a new case is stored."""
        for backing in self.flow_of(log.state).backings:
            backing.check(self.model)

    def submit(self, log: Log, *, queue: bool) -> None:
        """Make an opened case the current one of its key. Without `queue`, its commit may be left to `advance`."""
        for rival, _ in controls.current_on_key(log):
            if rival != log.case:
                self.guard(rival)
        if queue or log.state.opened.intake_key or log.state.opened.replaces:
            try:
                log.commit()
            except Duplicate:  # the same submission, at the same time
                log.load()
            controls.make_current(log)

    def finish(self, log: Log, pinned: PinnedFiles, progress: Progress | None, wait: float) -> None:
        """Advance until the case ends or waits for a person, sitting out other processes and pauses up to `wait`."""
        while True:
            advanced = self.advance(log, pinned, progress)
            state = log.state
            if advanced and state.status != "running":
                pause = None if state.wake_at is None else (state.wake_at - self.clock.micros()) / 1e6
                if pause is None or pause > wait or self.stopping():
                    return
                self.clock.sleep(max(pause, 0))
            else:
                self.clock.sleep(_POLL_SECONDS)
            log.load()

    def advance(self, log: Log, pinned: PinnedFiles, progress: Progress | None = None) -> bool:
        """Take the lease and do whatever is due. False if a live process holds the case."""
        state = log.state
        if state.status == "running":
            if not self.leases.is_free(self.store, log.case):
                return False
        elif state.status in FINAL or state.wake_at is None or state.wake_at > self.clock.micros():
            return True
        if log.events and controls.escalate_if_overdue(log):
            return True
        if log.state is not state:  # escalating met another writer, so the checks above are out of date
            return False
        flow = self.flow_of(state)
        # A case that kills its process takes its neighbours with it. Running suspects one by one clears the innocent.
        alone = _one_suspect if state.crashes >= _SUSPECT_CRASHES else nullcontext()
        with alone, self.leases.holding(self.store.tenant, log.case) as holder, case_span(flow.name, log.case):
            log.add(e.Started(at=self.clock.micros()))
            self._check_fitness(flow, log)
            try:
                log.commit((holder, self.leases.expiry()) if state.status == "running" else None)
            except Duplicate:
                return False
            runner = Runner(flow, log, pinned, self.knowledge, progress, self.stopping, self.model)
            try:
                runner.advance()
            except (KeyboardInterrupt, LastroError):
                with suppress(LastroError):  # then the lease runs out, as after any crash
                    runner.hand_back()
                raise
        if flow.rest_hook:
            self.catch_up()
            log.load()
        return True

    def flow_of(self, state: State) -> Flow:
        return self.catalog.of_case(state.opened.flow, state.opened.module)

    def escalate_overdue(self) -> None:
        """Send to a person each case that is past its deadline with nobody running it."""
        # The concatenation keeps the planner on the index of deadlines, and off a walk of the tenant's cases.
        late = "SELECT id FROM cases WHERE deadline <= :now AND tenant || '' = :tenant LIMIT 1000"
        for (case,) in self.store.query(late, now=self.clock.micros()):
            with controls.unless_damaged():
                log = controls.load(self.store, self.clock, case)
                if self.leases.is_free(self.store, case):
                    controls.escalate_if_overdue(log)

    def vet(self, review: Review, answer: str) -> Sequence[Reason]:
        """What the role's gate has against an answer. Where the flow is not at hand, the case itself asks again."""
        log = controls.load(self.store, self.clock, review.case) if review.case else None
        if not (log and (asked := log.state.reviews.get(review.id))):
            return ()
        try:
            flow = self.flow_of(log.state)
        except InputError:
            return ()
        runner = Runner(flow, log, PinnedFiles(log.payloads), self.knowledge, None, self.stopping, self.model)
        return runner.vet(asked, review.question, answer)

    def _latest(self, flow: Flow, identity: bytes) -> tuple[Log, str | None]:
        """The case with these inputs that read today's knowledge, or else an empty log and the case it replaces."""
        payloads = Payloads(self.store)
        log = Log(self.store, self.clock, payloads.ref(identity)[:16], payloads)
        if not (log.load() and (flow.reads or log.state.erased_by)):
            return log, None
        case = log.case
        while controls.exists(self.store, successor := payloads.ref(f"after/{case}")[:16]):
            case = successor
        if case != log.case:
            log = controls.load(self.store, self.clock, case)
        if log.state.erased_by:
            return Log(self.store, self.clock, successor, payloads), None
        library = Library.of_case(self.knowledge, case, log.opening)
        if log.state.has_read and library.outdated(log.state, redoable(flow, log.state), payloads):
            return Log(self.store, self.clock, successor, payloads), case
        return log, None

    def _check_fitness(self, flow: Flow, log: Log) -> None:
        state = log.state
        if any(asked.task is None for asked in state.reviews.values()):
            pass
        elif state.crashes >= MOST_CRASHES:
            ask_whether_to_go_on(log, "crashes", _KEEPS_CRASHING(crashes=state.crashes))
        elif log.events and (obstacles := list(upgrades.obstacles(flow, state, log.payloads))):
            text = _CANNOT_UPGRADE(flow=flow.name, old=state.flow_version, new=flow.version, obstacles=obstacles)
            ask_whether_to_go_on(log, "upgrade", text)
        else:
            if state.flow_version != flow.version:
                log.add(e.Upgraded(at=self.clock.micros(), flow_version=flow.version))
            return
        closing.pause(log, "waiting")

    def _intake(
        self, flow: Flow, parcels: Sequence[Parcel], pinned: PinnedFiles, library: Library, purpose: str
    ) -> Profile:
        if not flow.intake_hook:
            return Profile()
        values = dict.fromkeys(flow.inputs) | {parcel.slot.name: parcel.value for parcel in parcels}
        files = [file for parcel in parcels for file in parcel.files]
        shown = Shown("intake", {*flow.reads, *(file.kind for file in files)}, pinned)
        shown.files = files
        step = Step(case=library.case, goal=purpose, _shown=shown, _library=lambda: library, _clock=self.clock)
        return flow.intake_hook(values, step) or Profile()


def _identity(flow: Flow, parcels: Sequence[Parcel], traits: Sequence[str]) -> bytes:
    parts = [repr((flow.name, flow.version, *traits)).encode()]
    for parcel in parcels:
        wire = parcel.wire
        if parcel.files or not isinstance(wire, bytes):
            wire = parcel.slot.whole.dump_json(parcel.value, context=Contents(nameless=True))
        parts += [parcel.slot.name.encode(), wire]
    return b"\n".join(parts)
