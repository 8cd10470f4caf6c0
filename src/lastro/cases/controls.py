"""What is done to a case from outside, whether or not a process is running it."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from lastro.cases import closing, ledger
from lastro.cases import events as e
from lastro.cases.acceptance import Parcel
from lastro.cases.flow import Flow
from lastro.cases.log import CASE_NOT_FOUND, DAMAGED, Log
from lastro.cases.notes import Note, requesters
from lastro.cases.questions import ask_whether_to_go_on
from lastro.cases.router import route
from lastro.cases.shown import PinnedFiles
from lastro.cases.state import FINAL
from lastro.core.clock import Clock, from_micros
from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Reason, Wording
from lastro.inbox.reviews import Review, escalate_reviews
from lastro.knowledge import usage
from lastro.store import Duplicate, Store

_MOST_TRIES = 1000

_ENDED = Problem(
    "case_ended",
    en=(
        "Case {case} has already ended as {status}.",
        "Run `lastro case fork {case}` to work on from one of its steps.",
    ),
    pt=(
        "O caso {case} já terminou como {status}.",
        "Rode `lastro case fork {case}` para seguir a partir de uma de suas etapas.",
    ),
)
_NO_SUCH_STEP = Problem(
    "step_not_found",
    en=("Case {case} has no step {step}.", "Give a role's name, or a number from `lastro case show {case}`."),
    pt=(
        "O caso {case} não tem a etapa {step}.",
        "Informe o nome de um papel, ou um número de `lastro case show {case}`.",
    ),
)
_CONTENDED = Problem(
    "case_contended",
    en=("Case {case} kept changing, and nothing was recorded.", "Run the command again."),
    pt=("O caso {case} não parou de mudar, e nada foi registrado.", "Repita o comando."),
    kind=LastroError,
)
_LEFT_UNFINISHED = Wording(
    "left_unfinished",
    en="This case was left unfinished past its deadline of {deadline}. Should it still go on?",
    pt="Este caso ficou inacabado além do prazo de {deadline}. Ele ainda deve seguir?",
)


def load(store: Store, clock: Clock, case: str) -> Log:
    log = Log(store, clock, case)
    if not log.load():
        raise CASE_NOT_FOUND(case=case)
    return log


def exists(store: Store, case: str) -> bool:
    return bool(store.query("SELECT 1 FROM cases WHERE tenant = :tenant AND id = :id", id=case))


@contextmanager
def unless_damaged() -> Iterator[None]:
    """For housekeeping, where one damaged case must not stop the tenant. Any direct use of that case still fails."""
    try:
        yield
    except LastroError as error:
        if not DAMAGED.describes(error):
            raise


def amend(log: Log, change: Callable[[], None]) -> None:
    """Commit the events that `change` adds, asking it afresh whenever another writer came first."""
    for _ in range(_MOST_TRIES):
        change()
        try:
            return log.commit()
        except Duplicate:
            log.load()
    raise _CONTENDED(case=log.case)


def cancel(log: Log, by: str, reason: str) -> None:
    def change() -> None:
        if log.state.cancellation:
            return
        if log.state.status in FINAL:
            raise _ENDED(case=log.case, status=log.state.status)
        note = Note(by=by, reasons=(Reason.of(reason),) if reason else ())
        log.add(e.Cancelled(at=log.clock.micros(), note=note.stage(log.payloads)))
        closing.wind_down(log)

    amend(log, change)


def supply(log: Log, flow: Flow, given: Callable[[], Sequence[Parcel]], by: str) -> None:
    """Add or replace inputs. Whatever rested on the old ones is missing again, and its reviews are withdrawn."""

    def change() -> None:
        parcels = given()
        if log.state.stopped:
            raise _ENDED(case=log.case, status="cancelled")
        held = {parcel.slot.name: parcel.stage(log.payloads) for parcel in parcels}
        if held.items() <= log.state.inputs.items():
            return
        files = PinnedFiles(log.payloads).pin(file for parcel in parcels for file in parcel.files)
        now = log.clock.micros()
        log.add(e.Supplied(at=now, inputs=held, files=files, note=Note(by=by).stage(log.payloads)))
        for review in route(flow, log.state, now).outdated_reviews:
            closing.withdraw(log, review)

    amend(log, change)


def record_decision(log: Log, review: Review) -> None:
    def change() -> None:
        if review.decision and review.id in log.state.reviews:  # else it is recorded, or came too late
            decision = log.payloads.stage(review.decision.model_dump_json().encode())
            now, choice, evidence = log.clock.micros(), review.decision.choice, review.question.evidence
            # Only what was proposed for approval was a conclusion, and could be overturned.
            overturned = "approve" in review.choices and choice in ("reject", "edit", "send_back")
            log.add(
                e.Decided(at=now, review=review.id, choice=choice, decision=decision),
                partial(
                    usage.record_decision,
                    citations=evidence,
                    case=log.case,
                    decision=review.id,
                    at=now,
                    overturned=overturned,
                ),
            )
            if log.state.cancellation is log.pending[-1][0]:
                closing.wind_down(log)

    amend(log, change)


def drop_settled_questions(log: Log) -> None:
    """Stop asking about the effects in doubt that another case has since done or found, and queue the case."""

    def change() -> None:
        state = log.state
        settled = [
            review
            for task, doubt in state.doubts.items()
            if (review := state.work[task].review) and (entry := ledger.find(log.store, doubt.key)) and entry[1]
        ]
        for review in settled:
            closing.withdraw(log, review)
        if settled and state.status != "running":
            closing.pause(log, "queued")

    amend(log, change)


def current_on_key(log: Log) -> Sequence[tuple[str, int]]:
    """The cases on this one's intake key that nothing has superseded, with when each opened."""
    sql = "SELECT id, opened_at FROM cases WHERE tenant = :tenant AND intake_key = :key AND superseded_by IS NULL"
    return log.store.query(sql, key=key) if (key := log.state.opened.intake_key) else []


def make_current(log: Log) -> None:
    """Supersede the earlier cases on this one's intake key. If it was superseded itself, it is now the later one."""
    opened = log.state.opened
    if opened.replaces:
        supersede(load(log.store, log.clock, opened.replaces), log.case)
    if not opened.intake_key:
        return
    for case, opened_at in current_on_key(log):
        # Of two that open at once, only the later one may supersede, or each would cancel the other.
        if case != log.case and (log.state.superseded_by or opened_at <= opened.at):
            supersede(load(log.store, log.clock, case), log.case)
        elif case != log.case:  # the later one may have committed first, and never seen this one
            supersede(log, case)
            return
    supersede(log, None)


def supersede(log: Log, by: str | None) -> None:
    def change() -> None:
        if log.state.superseded_by != by:
            log.add(e.Superseded(at=log.clock.micros(), by=by))
            if by and log.state.status not in FINAL:
                closing.wind_down(log)

    amend(log, change)


def escalate_if_overdue(log: Log) -> bool:
    """Hand a case that is past its deadline to its owner. Nobody may be running it. True if it now waits for them."""
    held = False

    def change() -> None:
        nonlocal held
        state, now, held = log.state, log.clock.micros(), False
        if state.status in FINAL or state.deadline is None or state.deadline > now:
            return
        deadline = from_micros(state.deadline).isoformat(" ", "minutes")
        log.add(e.Overdue(at=now), partial(escalate_reviews, case=log.case, to=state.opened.owner))
        if all(asked.cause == "demand" for asked in state.reviews.values()):  # no person has it yet
            ask_whether_to_go_on(log, "deadline", _LEFT_UNFINISHED(deadline=deadline))
            closing.pause(log, "waiting")
            held = True

    amend(log, change)
    return held


def fork(log: Log, step: str | int | None, by: str) -> Log:
    """A new case with this one's work up to, and not including, a step: its number, or a role's first turn."""
    turns = {seq: event.task for seq, event in enumerate(log.events, 1) if isinstance(event, e.Stepped | e.Asked)}
    cut = next((seq for seq, task in turns.items() if task and str(step) in (task.role, str(seq))), None)
    if cut is None and step is not None:
        raise _NO_SUCH_STEP(case=log.case, step=step)
    opened, now = log.state.opened, log.clock.micros()
    forked = Log(log.store, log.clock, log.payloads.ref(f"{log.case}/{cut}/{now}/{secrets.token_hex(8)}")[:16])
    asking = {"by": by, "on_behalf_of": requesters(log.payloads, log.state.requests)}
    note = log.opening.model_copy(update=asking).stage(forked.payloads)
    forked.add(replace(opened, at=now, note=note, forked_from=log.case, intake_key=None, replaces=None))
    for event in log.events[1 : cut - 1 if cut else None]:
        if _is_work(event, forked):
            forked.add(event)
    for review in list(forked.state.reviews):
        forked.add(e.Withdrawn(at=now, review=review))  # the review itself stays with the original case
    closing.pause(forked, "queued")
    forked.commit()
    return forked


def _is_work(event: e.Event, forked: Log) -> bool:
    if isinstance(event, e.Decided | e.Withdrawn):
        return event.review in forked.state.reviews
    return isinstance(event, e.Stepped | e.Supplied | e.Upgraded) or (isinstance(event, e.Asked) and bool(event.task))
