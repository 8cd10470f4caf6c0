"""Bringing a case to rest, with a declaration of what is known, what is open and who gets it."""

from collections.abc import Iterator
from functools import partial

from lastro.cases import demanding
from lastro.cases import events as e
from lastro.cases.flow import Flow
from lastro.cases.log import Log
from lastro.cases.notes import Note, OpenPoint
from lastro.cases.router import Plan
from lastro.core.wording import Reason, Wording
from lastro.inbox.reviews import Decision, withdraw_review
from lastro.store import outbox
from lastro.store.payloads import Payloads

RESTED = "case.rested"

NO_BUDGET = Wording(
    "budget_exhausted",
    en="The budget ran out before {role} could finish.",
    pt="O orçamento acabou antes de {role} concluir.",
)
_REJECTED = Wording("rejected", en="{by} chose {choice}: {reason}", pt="{by} escolheu {choice}: {reason}")
_OUTDATED_EFFECT = Wording(
    "effect_outdated",
    en="The effect of {role} was done before its inputs changed. It was not repeated: check that it still fits.",
    pt="O efeito de {role} ocorreu antes de suas entradas mudarem. Ele não foi repetido: veja se ainda serve.",
)
_NO_GOAL = Wording(
    "goal_not_reached",
    en="No role delivered {goal}, on the route that this case took.",
    pt="Nenhum papel entregou {goal}, na rota que este caso seguiu.",
)


def rest(flow: Flow, log: Log, plan: Plan) -> None:
    """Record that the plan has nothing to do now."""
    state = log.state
    points = list(_open_points(flow, log, plan))
    known = plan.known()
    status: e.Status
    if state.reviews:
        status = "waiting"
    elif plan.wake_at is not None:
        status = "queued"
    elif state.stopped:
        status = "cancelled"
    else:
        if not points and not any(slot.name in known for slot in flow.goal):
            points.append(OpenPoint(reason=_NO_GOAL(goal=[slot.label for slot in flow.goal]), to=flow.owner))
        status = "partial" if points else "completed"
    note = Note(open_points=tuple(points)).stage(log.payloads) if points else None
    log.add(e.Rested(at=log.clock.micros(), status=status, wake_at=plan.wake_at, known=known, note=note))
    if flow.rest_hook and status != "queued":
        log.also(partial(outbox.publish, topic=RESTED, case=log.case))


def pause(log: Log, status: e.Status) -> None:
    """Bring the case to rest without its flow, keeping whatever it last declared."""
    now = log.clock.micros()
    log.add(e.Rested(at=now, status=status, wake_at=now if status == "queued" else None))


def withdraw(log: Log, review: str) -> None:
    is_demand = log.state.reviews[review].cause == "demand"
    write = demanding.withdrawal(log, review) if is_demand else partial(withdraw_review, review=review)
    log.add(e.Withdrawn(at=log.clock.micros(), review=review), write)


def wind_down(log: Log) -> None:
    """End a stopped case at once, unless an effect in doubt must first be settled."""
    state = log.state
    for review, asked in list(state.reviews.items()):
        if asked.task not in state.doubts:
            withdraw(log, review)
    if not state.doubts:
        pause(log, "cancelled")
    elif state.status != "running":
        pause(log, "queued")


def why_undelivered(ending: e.Event, payloads: Payloads) -> Reason:
    if isinstance(ending, e.Decided):
        decision = Decision.model_validate_json(payloads[ending.decision])
        if decision.review.startswith("d-"):
            return demanding.WITHDRAWN(by=decision.by, demand=decision.review, reason=decision.reason)
        return _REJECTED(by=decision.by, choice=decision.choice, reason=decision.reason)
    return Note.load(payloads, ending.note).open_points[0].reason


def _open_points(flow: Flow, log: Log, plan: Plan) -> Iterator[OpenPoint]:
    payloads = log.payloads

    def point(task: e.Task, reason: Reason) -> OpenPoint:
        item = task.item and payloads[task.item].decode()
        return OpenPoint(reason=reason, to=flow.around(task.role).owner, role=task.role, item=item)

    for task in plan.current:
        work = log.state.work.get(task)
        # Why a delegate delivered nothing is for the role that asked, which may have found another way.
        event = work and (work.delivery or (None if task.key else work.ending))
        if isinstance(event, e.Decided):
            yield point(task, why_undelivered(event, payloads))
        elif event and event.note:
            yield from Note.load(payloads, event.note).open_points
    for task in plan.unfunded:
        yield point(task, NO_BUDGET(role=task.role))
    for task in plan.outdated_effects:
        if task not in log.state.doubts:
            yield point(task, _OUTDATED_EFFECT(role=task.role))
