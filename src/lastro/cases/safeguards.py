"""What stands between a role and the outside world: approval, the recorded intent, and the settling of doubt."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial

from lastro.cases import events as e
from lastro.cases import grounds, ledger
from lastro.cases.acceptance import as_json, size_of, wire_of
from lastro.cases.attempts import Attempt
from lastro.cases.library import Library
from lastro.cases.notes import Note, OpenPoint
from lastro.cases.policies import Approval, Effect
from lastro.cases.questions import Matter, Offer
from lastro.cases.recorder import Recorder
from lastro.core.clock import from_micros
from lastro.core.values import to_cents
from lastro.core.wording import Reason, Wording

_LARGEST_PROPOSAL = 100_000

_GOES_AHEAD = Wording(
    "choice_goes_ahead", en="{role} goes ahead, with what is shown here.", pt="{role} prossegue, com o que está aqui."
)
_IN_DOUBT = Wording(
    "effect_in_doubt",
    en="{role} may or may not have done its effect, key {key}, at about {at}. Look at the target: is it there?",
    pt="{role} pode ou não ter realizado seu efeito, chave {key}, por volta de {at}. Veja no destino: ele está lá?",
)
_IS_DONE = Wording(
    "choice_done",
    en="It is recorded as done, with the {slot} that you give, and never sent again.",
    pt="Fica registrado como feito, com o {slot} que você informar, e nunca é reenviado.",
)
_IS_NOT_DONE = Wording(
    "choice_not_done",
    en="It is recorded as not done, and sent again if the case still calls for it.",
    pt="Fica registrado como não feito, e é reenviado se o caso ainda precisar dele.",
)
_REUSED = Wording(
    "effect_reused", en="Case {case} had already done this effect.", pt="O caso {case} já havia realizado este efeito."
)
_REUSED_OTHERWISE = Wording(
    "effect_reused_otherwise",
    en="Case {case} already did the effect {key}, by another role or from other inputs."
    " It was not repeated: check that it still fits.",
    pt="O caso {case} já realizou o efeito {key}, por outro papel ou com outras entradas."
    " Ele não foi repetido: veja se ainda serve.",
)
_REUSED_ERASED = Wording(
    "effect_reused_erased",
    en="Case {case} already did the effect {key}, and its result is no longer stored. It was not repeated.",
    pt="O caso {case} já realizou o efeito {key}, e seu resultado não está mais guardado. Ele não foi repetido.",
)
_KEY_TAKEN = Wording(
    "effect_key_taken",
    en="{role} did not run: case {case} used the key {key} for another kind of effect. Give each kind its own prefix.",
    pt="{role} não rodou: o caso {case} usou a chave {key} para outro tipo de efeito. Dê um prefixo a cada tipo.",
)


def clear(recorder: Recorder, attempt: Attempt, base: Library) -> bool:
    """Whether the role may be called now. If not, what happens instead has been recorded."""
    role, state = recorder.role, recorder.log.state
    if role.effect:
        attempt.gate.step.key = _key(recorder, attempt)
        doubt = state.doubts.get(attempt.task)
        key = doubt.key if doubt else recorder.log.payloads.ref(f"effect/{attempt.gate.step.key}")
        if _ledger_is_behind(recorder, key):
            return False
        if (claimed := ledger.find(recorder.log.store, key)) or doubt:
            return _follow_up(recorder, attempt, role.effect, *(claimed or (None, None)))
        cited = attempt.gate.shown.citations
        if role.effect.gated and (matter := grounds.objection(recorder.log, base, attempt.task, cited, role.retry.to)):
            recorder.ask(matter)
            return False
    work = state.work.get(attempt.task)
    if role.approval and not (work and work.approved) and _needs(role.approval, attempt):
        recorder.ask(_approval(recorder, attempt, role.approval))
        return False
    if role.effect:
        _intend(recorder, attempt, role.effect, key)
    return True


def _ledger_is_behind(recorder: Recorder, key: e.Ref) -> bool:
    """Whether this case has yet to commit a change to the key. The turn then comes again, after that commit."""
    return any(
        event.intent.key == key if isinstance(event, e.Intended) else isinstance(event, e.Sought)
        for event, _ in recorder.log.pending
    )


def _follow_up(
    recorder: Recorder, attempt: Attempt, effect: Effect, intent: e.Intent | None, outcome: ledger.Outcome | None
) -> bool:
    """This case or another has begun the effect. The ledger has the last word on where it stands."""
    if intent is None:  # another case has found it absent
        recorder.not_found(absent=True)
        return False
    is_own = intent == recorder.log.state.doubts.get(attempt.task)
    if outcome and not is_own and all(slot.label != outcome.slot for slot in recorder.role.delivers):
        recorder.decline(_KEY_TAKEN(role=recorder.role.name, case=outcome.case, key=attempt.gate.step.key))
        return False
    if outcome and attempt.task not in recorder.log.state.doubts and _is_erased(recorder, outcome):
        recorder.decline(_REUSED_ERASED(case=outcome.case, key=attempt.gate.step.key))
        return False
    if not is_own:
        recorder.add(e.Intended, intent=intent, adopted=True)
    if outcome:
        _reuse(recorder, outcome, attempt.gate.step.key)
    return is_own and not outcome and _settle(recorder, attempt, effect, intent)


def _is_erased(recorder: Recorder, outcome: ledger.Outcome) -> bool:
    refs = (*e.refs_in(outcome.value), *e.refs_in(outcome.note))
    return any(recorder.log.payloads.find(ref) is None for ref in refs)


def _key(recorder: Recorder, attempt: Attempt) -> str:
    if hook := recorder.role.hooks.get("key"):
        key = hook(attempt.gate.inputs, attempt.gate.step)
        if not isinstance(key, str) or not key:
            raise TypeError(f"an effect's key must be text that is not empty, and this one is {key!r}")
        return key
    return recorder.log.payloads.ref(f"{recorder.log.state.opened.root}/{attempt.task.job}")


def _setting(attempt: Attempt, declared: float | Callable[..., float], name: str) -> float:
    gate = attempt.gate
    return float(gate.role.hooks[name](gate.inputs, gate.step) if callable(declared) else declared)


def _intend(recorder: Recorder, attempt: Attempt, effect: Effect, key: e.Ref) -> None:
    log = recorder.log
    send_by = log.clock.micros() + int(_setting(attempt, effect.send_within, "send_within") * 1e6)
    settled_at = send_by + int(_setting(attempt, effect.settle, "settle") * 1e6)
    attempt.intent = e.Intent(id=f"{log.case}/{log.state.seq}", key=key, send_by=send_by, settled_at=settled_at)
    attempt.gate.step.send_by = from_micros(send_by)
    claim = partial(ledger.claim, intent=attempt.intent, replacing=log.state.doubts.get(attempt.task))
    recorder.add(e.Intended, write=claim, intent=attempt.intent)


def _settle(recorder: Recorder, attempt: Attempt, effect: Effect, doubt: e.Intent) -> bool:
    """Send again where that is harmless, else ask the target, else ask a person."""
    role, state = recorder.role, recorder.log.state
    work = state.work[attempt.task]
    if (
        _setting(attempt, effect.idempotent, "idempotent")
        and not state.stopped
        and 0 < work.sends < role.retry.attempts
    ):
        attempt.repeats = True
        _intend(recorder, attempt, effect, doubt.key)
        return True
    if "reconcile" in role.hooks and work.failures <= role.retry.attempts:
        attempt.doubt = doubt
        return True
    if attempt.started < doubt.settled_at:  # a person who looked now might miss what is still on its way
        recorder.not_found(absent=False)
        return False
    slot = role.delivers[0]
    at = from_micros(doubt.send_by).isoformat(" ", "seconds")
    offers = [
        Offer.edit(slot, "done", _IS_DONE(slot=slot.label)),
        Offer("not_done", _IS_NOT_DONE(), e.Action(does="resend")),
        Offer.give_up(),
    ]
    text = _IN_DOUBT(role=role.name, key=attempt.gate.step.key, at=at)
    recorder.ask(Matter("in_doubt", text, offers, role.retry.to, proposal=_inputs(recorder)))
    return False


def _reuse(recorder: Recorder, outcome: ledger.Outcome, key: str) -> None:
    role = recorder.role
    slot = next((slot for slot in role.delivers if slot.label == outcome.slot), None)
    if slot is None:
        raise TypeError(f"the key {key!r} belongs to an effect of case {outcome.case}, which delivered {outcome.slot}")
    earlier = Note.load(recorder.log.payloads, outcome.note)
    points = earlier.open_points
    if outcome.inputs != recorder.inputs_ref:
        points += (OpenPoint(reason=_REUSED_OTHERWISE(case=outcome.case, key=key), to=recorder.owner, role=role.name),)
    note = earlier.model_copy(update={"reasons": (_REUSED(case=outcome.case),), "open_points": points})
    recorder.add(e.Delivered, note, slot=slot.name, value=outcome.value, files=outcome.files)


def _needs(approval: Approval, attempt: Attempt) -> bool:
    gate = attempt.gate
    if approval.when_critical and gate.step.criticality == "critical":
        return True
    if approval.above is None:
        return not approval.when_critical
    return bool(gate.role.hooks["amount"](gate.inputs, gate.step) > approval.above)


def _approval(recorder: Recorder, attempt: Attempt, approval: Approval) -> Matter:
    gate, role = attempt.gate, recorder.role
    offers = [Offer("approve", _GOES_AHEAD(role=role.name), e.Action(does="approve")), Offer.give_up()]
    if approval.send_back:
        offers.append(Offer.send_back(role.need(approval.send_back)))
    text = Reason.of(role.hooks["question"](gate.inputs, gate.step))
    measure = role.hooks.get("amount")
    amount = to_cents(Decimal(str(measure(gate.inputs, gate.step)))) if measure else None
    cited, proposal = gate.shown.citations, _inputs(recorder)
    return Matter("approval", text, offers, approval.to, cited, True, proposal=proposal, amount=amount)


def _inputs(recorder: Recorder) -> dict[str, object]:
    """The role's inputs for a person to read. One too large to read is left to the case's own record."""
    wires = {slot: wire_of(held, recorder.log.payloads) for slot, held in recorder.task.inputs}
    return {slot: as_json(wire) if size_of(wire) <= _LARGEST_PROPOSAL else "…" for slot, wire in wires.items()}
