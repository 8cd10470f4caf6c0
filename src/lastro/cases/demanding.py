"""The sender's side of a demand. In the case's log it is a question like any other, put to the queue."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from lastro.cases import events as e
from lastro.cases.acceptance import Gate, Parcel, Refusal
from lastro.cases.files import File
from lastro.cases.log import Log, Write
from lastro.cases.notes import OpenPoint
from lastro.cases.outcomes import Demand
from lastro.cases.shown import PinnedFiles
from lastro.cases.slots import Slot
from lastro.cases.state import State
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording
from lastro.inbox import demands
from lastro.inbox.demand_record import Attachment, Continuity, DemandRecord
from lastro.inbox.demand_updates import Prepared
from lastro.inbox.reviews import Decision, Question
from lastro.store import Store

WITHDRAWN = Wording(
    "demand.withdrawn", en="{by} withdrew demand {demand}: {reason}", pt="{by} retirou a demanda {demand}: {reason}"
)
_ASKED = Wording("demand.asked", en="{request} Expected: {expects}", pt="{request} Esperado: {expects}")
_WAITING = Wording(
    "demand.waiting",
    en="Demand {demand} has no answer yet: {request}",
    pt="A demanda {demand} ainda não tem resposta: {request}",
)
_DEPENDS = Wording(
    "demand.depends",
    en="Demand {demand} is held up: {points:sentences}",
    pt="A demanda {demand} tem uma dependência: {points:sentences}",
)
_UNCLEAR = Wording(
    "demand.unclear",
    en="Demand {demand} needs clarification: {points:sentences}",
    pt="A demanda {demand} pede esclarecimento: {points:sentences}",
)


class Reply(Value):
    """What a role that returned a `Demand` delivers, once that is answered."""

    demand: str
    result: str
    by: str
    artefacts: tuple[File, ...] = ()
    """A later role opens them with `reads=["artefacts"]`."""
    open_points: tuple[Reason, ...] = ()
    continuity: Continuity
    """Where the case had stopped."""


@dataclass(frozen=True)
class Referral:
    """A demand that is ready to be registered: its role had its sources, and was shown its evidence."""

    demand: Demand
    slot: Slot
    sources: list[File]
    feedback: tuple[Reason, ...]

    @classmethod
    def made_by(cls, gate: Gate, demand: Demand) -> "Referral":
        sources = Parcel.pack(Slot.of(tuple[File, ...]), tuple(demand.sources))
        if missing := gate.unshown(sources):
            raise Refusal(missing)
        if not demand.to.strip():
            raise ValueError("a demand needs a recipient")
        checked = replace(demand, evidence=gate.cited(demand.evidence))
        return cls(checked, gate.role.delivery(Reply), sources.files, gate.step.feedback)


def register(log: Log, referral: Referral, task: e.Task, pinned: PinnedFiles) -> None:
    """Add the demand to the queue, in the commit that records it in the case."""
    demand, payloads = referral.demand, log.payloads
    prepared = Prepared.of(
        "add",
        "d-" + payloads.ref(f"{log.case}/{log.state.seq}")[:12],
        by=task.role,
        at=log.clock.now(),
        case=log.case,
        role=demand.to,
        text=demand.request,
        expects=demand.expects,
        context=demand.context,
        points=referral.feedback,
        files=[file.source or pinned.source(file) for file in referral.sources],
        evidence=tuple(demand.evidence),
        continuity=demand.continuity,
    )
    update = prepared.update
    question = Question(text=_ASKED(request=update.text, expects=update.expects), options=(), evidence=update.evidence)
    asked = e.Asked(
        at=log.clock.micros(),
        review=update.demand,
        cause="demand",
        task=task,
        to=update.role,
        question=payloads.stage(question.model_dump_json().encode()),
        actions={"answered": e.Action(does="deliver", slot=referral.slot.name), "withdrawn": e.Action(does="give_up")},
    )
    log.add(asked, demands.staged(payloads, prepared, after=None))


def withdrawal(log: Log, demand: str) -> Write:
    """For a case that has changed, or was cancelled or superseded."""
    state = log.state
    why = "cancelled" if state.cancellation else "superseded" if state.superseded_by else "changed"
    prepared = Prepared.of("withdraw", demand, by=log.case, at=log.clock.now(), text=why, case=log.case)
    return demands.recall(log.payloads, prepared.update)


def note_closing(log: Log, record: DemandRecord) -> None:
    """Add the answer or the withdrawal to the log, whole, so that a fork or a replay needs nothing of the queue."""
    if record.id not in log.state.reviews or not record.continuity:  # it is recorded, or came too late
        return
    last, answer = record.history[-1], None
    if record.result is not None:
        answer = Reply(
            demand=record.id,
            result=record.result,
            by=last.by,
            artefacts=as_files(record.artefacts),
            open_points=record.open_points,
            continuity=record.continuity,
        ).model_dump_json()
    decision = Decision(review=record.id, choice=record.status, by=last.by, reason=last.text, at=last.at, answer=answer)
    stored = log.payloads.stage(decision.model_dump_json().encode())
    log.add(e.Decided(at=log.clock.micros(), review=record.id, choice=record.status, decision=stored))


def receive(gate: Gate, asked: e.Asked, decision: Decision) -> Parcel | Exception:
    """The answer as the role's delivery, or why it does not pass the role's criteria."""
    try:
        reply = Parcel.parse(gate.role.delivery(Reply), decision.answer or "")
        gate.shown.receive(reply.contents)
        for point in reply.value.open_points:
            gate.step.leave_open(point, to=asked.to)
        return gate.check(reply)
    except Exception as error:  # noqa: BLE001 - the recorder records it
        return error


def awaited(store: Store, state: State) -> list[DemandRecord]:
    """The queue is the truth on where they stand: the case only points at them."""
    found = (demands.find(store, demand) for demand, asked in state.reviews.items() if asked.cause == "demand")
    return [record for record in found if record]


def open_point(record: DemandRecord, owner: str) -> OpenPoint:
    if record.questions:
        return OpenPoint(reason=_UNCLEAR(demand=record.id, points=record.questions), to=owner)
    if record.dependency:
        return OpenPoint(reason=_DEPENDS(demand=record.id, points=record.dependency), to=record.to)
    return OpenPoint(reason=_WAITING(demand=record.id, request=record.request), to=record.to)


def as_files(attachments: Iterable[Attachment]) -> tuple[File, ...]:
    return tuple(File(each.name, each.sha256) for each in attachments)
