"""A role that routes: it hands work to declared roles, each a step of the case with all of a step's safeguards."""

from collections.abc import Collection, Sequence

from lastro.cases import events as e
from lastro.cases.acceptance import Gate, Parcel, Refusal, wire_of
from lastro.cases.assignments import Assignment
from lastro.cases.closing import NO_BUDGET, why_undelivered
from lastro.cases.flow import Flow
from lastro.cases.log import Log
from lastro.cases.outcomes import CannotTell
from lastro.cases.roles import Role, invalid
from lastro.cases.state import NOT_BEGUN


class Delegation:
    """One turn's assignments. They are found by their content, and never by their order. It only reads the case."""

    def __init__(self, flow: Flow, log: Log, task: e.Task, gate: Gate, unfunded: Collection[e.Task]) -> None:
        self._flow, self._state, self._payloads, self._task, self._gate = flow, log.state, log.payloads, task, gate
        self._recorded = set(log.state.work.get(task, NOT_BEGUN).delegated)
        self._out_of_budget = not self._recorded.isdisjoint(unfunded)
        self.new: dict[e.Task, tuple[str, list[Parcel]]] = {}
        """What the case has yet to record, with each one's key and inputs."""
        self.waits = False

    def assign(self, delegate: Role, values: Sequence[object], key: str | None) -> Assignment:
        role = self._flow.roles.get(f"{self._task.role}{e.UNDER}{delegate.name}")
        if role is None:
            raise invalid(self._task.role, f"it hands work to {delegate.name}", "List that role in its `delegates`")
        parcels = self._pack(role, values)
        inputs = tuple((parcel.slot.name, parcel.held(self._payloads)) for parcel in parcels)
        key = key or self._payloads.ref(repr(inputs))[:16]
        path = f"{self._payloads[self._task.key].decode()}/{key}" if self._task.key else key
        task = e.Task(role.name, self._task.item, inputs, self._payloads.ref(path))
        # An effect is done once for its key, so what was sent stands for whatever is asked later.
        work = self._state.work.get(self._state.effects.get(task.job, task), NOT_BEGUN)
        if not (work.delivery or work.ending) and self._out_of_budget:
            return Assignment(True, CannotTell(NO_BUDGET(role=role.name)))
        if task not in self._recorded:
            self.new[task] = path, parcels
        if work.delivery:
            return Assignment(True, self._received(role, work.delivery))
        if work.ending:
            return Assignment(True, CannotTell(why_undelivered(work.ending, self._payloads)))
        self.waits = True
        return Assignment(False)

    def _pack(self, role: Role, values: Sequence[object]) -> list[Parcel]:
        given = [*values, *[None] * (len(role.needs) - len(values))]
        if len(given) > len(role.needs) or not all(
            slot.optional if value is None else slot.holds(value) for slot, value in zip(role.needs, given, strict=True)
        ):
            takes = ", ".join(slot.label for slot in role.needs) or "nothing"
            raise invalid(self._task.role, f"it gives {role.name} other values than it takes", f"Give it {takes}")
        parcels = [Parcel.pack(slot, value) for slot, value in zip(role.needs, given, strict=True) if value is not None]
        if missing := [fault for parcel in parcels for fault in self._gate.unshown(parcel)]:
            raise Refusal(missing)
        return parcels

    def _received(self, role: Role, delivery: e.Delivered) -> object:
        slot = next(slot for slot in role.delivers if slot.name == delivery.slot)
        parcel = Parcel.unpack(slot, wire_of(delivery.value, self._payloads))
        self._gate.shown.receive(parcel.contents)
        return parcel.value
