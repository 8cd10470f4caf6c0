"""A case's log in words: who got what, gave what, why, and how long it took."""

from collections.abc import Iterator
from dataclasses import fields
from decimal import Decimal
from typing import Any

from lastro.cases import events as e
from lastro.cases.acceptance import as_json, size_of, wire_of
from lastro.cases.log import Log
from lastro.cases.messages import Mailroom
from lastro.cases.notes import Note
from lastro.cases.state import State
from lastro.core.clock import from_micros
from lastro.core.language_models import Usage
from lastro.core.wording import Language, Reason, Wording
from lastro.inbox.reviews import Decision, Question

LARGEST_INLINE = 20_000


def _table(prefix: str, **sentences: tuple[str, str]) -> dict[str, Wording]:
    return {name: Wording(f"{prefix}.{name}", *sentence) for name, sentence in sentences.items()}


_WHY = _table(
    "why",
    ready=("its inputs were ready and its delivery was missing", "suas entradas estavam prontas e faltava sua entrega"),
    changed=("its inputs had changed", "suas entradas haviam mudado"),
    returned=("its work had come back", "seu trabalho havia sido devolvido"),
    retry=("its last attempt had failed", "sua última tentativa havia falhado"),
    approved=("a person had approved it", "uma pessoa havia aprovado"),
    decided=("its question had been answered", "sua consulta havia sido respondida"),
    resumed=("its delegates had finished", "seus delegados haviam terminado"),
    in_doubt=("its effect was in doubt", "seu efeito estava em dúvida"),
)
_WHAT = _table(
    "event",
    opened=("opened by {by}, with the goal: {goal}", "aberto por {by}, com o objetivo: {goal}"),
    supplied=("{by} supplied {inputs}", "{by} forneceu {inputs}"),
    started=("started", "iniciado"),
    taken_over=("taken over from a process that had died", "assumido de um processo que havia morrido"),
    upgraded=("moved to version {flow_version} of its flow", "passou à versão {flow_version} do fluxo"),
    rested=("is now {status}", "agora está {status}"),
    cancelled=("cancelled by {by}", "cancelado por {by}"),
    superseded=("superseded by case {by}", "substituído pelo caso {by}"),
    resubmitted=("submitted again, and current once more", "enviado de novo, e outra vez o atual"),
    overdue=("passed its deadline, and went to its owner", "passou do prazo, e foi ao responsável"),
    erased=("had its content erased, under receipt {receipt}", "teve o conteúdo apagado, sob o recibo {receipt}"),
    asked=("asked {to} in review {review}", "consultou {to} na revisão {review}"),
    decided=("{by} chose {choice} in review {review}", "{by} escolheu {choice} na revisão {review}"),
    withdrawn=("withdrew review {review}", "retirou a revisão {review}"),
    demanded=("put demand {review} to {to}", "registrou a demanda {review} para {to}"),
    demand_answered=("{by} answered demand {review}", "{by} respondeu à demanda {review}"),
    demand_withdrawn=("{by} withdrew demand {review}", "{by} retirou a demanda {review}"),
    recalled=("withdrew demand {review}", "retirou a demanda {review}"),
    delivered=("delivered {slot}", "entregou {slot}"),
    refused=("failed its acceptance criteria", "não atendeu aos critérios de aceite"),
    returned=("sent {slot} back", "devolveu {slot}"),
    declined=("cannot tell", "não sabe dizer"),
    referred=("left it to someone else", "deixou para outro"),
    skipped=("did not run: the case is outside its sample", "não rodou: o caso ficou fora da amostra"),
    delegated=("handed work to {tasks}", "passou trabalho a {tasks}"),
    outdated=("must work again: the knowledge that it read has changed", "deve refazer: o conhecimento que leu mudou"),
    disagreed=(
        "found a disagreement on {origin}, treated by {treatment}",
        "achou divergência de {origin}, tratada por {treatment}",
    ),
    failed=("failed", "falhou"),
    intended=("recorded the intent of its effect", "registrou a intenção do seu efeito"),
    adopted=("found that another case had claimed its effect", "viu que outro caso já havia assumido seu efeito"),
    absent=("established that its effect did not happen", "constatou que seu efeito não ocorreu"),
    sought=("waits for its effect to settle at the target", "aguarda seu efeito se assentar no destino"),
)
_ORIGIN = _table(
    "origin",
    evidence=("evidence", "evidência"),
    rule=("a rule", "regra"),
    goals=("goals", "objetivos"),
    error=("an error", "erro"),
)
_TREATMENT = _table(
    "treatment",
    more_evidence=("more evidence", "mais evidência"),
    precedence=("precedence", "precedência"),
    arbiter=("an arbiter", "um árbitro"),
    precedent=("a precedent", "um precedente"),
    person=("a person", "uma pessoa"),
)
_CALLED = Wording("event.called", en="Called {name}, version {version}.", pt="Chamou {name}, versão {version}.")
_ASKED_MODEL = Wording(
    "event.used",
    en="Asked {model}: {about}{sent:number} tokens in, {got:number} out, {cost}.",
    pt="Consultou {model}: {about}{sent:number} tokens de entrada, {got:number} de saída, {cost}.",
)
_GUIDED = Wording("event.guided", en="Guidance: {name}, version {version}.", pt="Orientação: {name}, versão {version}.")
_COST = Wording("cost", en="cost {cost:number}", pt="custo {cost:number}")
_COST_UNKNOWN = Wording("cost_unknown", en="cost unknown", pt="custo desconhecido")
STATUS = _table(
    "status",
    queued=("queued", "na fila"),
    running=("running", "em execução"),
    waiting=("waiting", "aguardando"),
    completed=("completed", "concluído"),
    partial=("partial", "parcial"),
    cancelled=("cancelled", "cancelado"),
)


def timeline(log: Log, language: Language, *, full: bool) -> Iterator[dict[str, Any]]:
    """One JSON object an event. Unless `full`, a large value is given as its ref and size."""
    opened = log.events[0]
    assert isinstance(opened, e.Opened)
    if log.state.erased_by:
        yield from _without_content(log, language)
        return
    state, mailroom = State(opened), Mailroom(log.case, log.payloads)
    limit = None if full else LARGEST_INLINE
    for seq, event in enumerate(log.events, 1):
        note = Note.load(log.payloads, event.note)
        what, details = _describe(log, state, event, note)
        entry = {
            "seq": seq,
            "at": from_micros(event.at).isoformat(),
            "kind": event.kind,
            "text": what.say(language),
            "details": [reason.say(language) for reason in details],
            **_of_review(log, state, event),
        }
        if isinstance(event, e.Stepped | e.Asked) and (task := event.task):
            entry |= {"role": task.role, "item": task.item and log.payloads[task.item].decode()}
            entry |= {"key": log.payloads[task.key].decode()} if task.key else {}
        if isinstance(event, e.Stepped):
            entry |= {"why": _WHY[event.why]().say(language), "seconds": event.micros / 1e6, "calls": event.calls}
            entry["messages"] = list(mailroom.on_the_wire(state, event.task, language, limit)) if event.calls else []
            entry["opened"] = [{"source": source, "version": version} for source, version in note.shown]
            entry["called"] = [{"capability": name, "version": version} for name, version in event.called or ()]
            entry["models"] = [_usage_json(usage) for usage in event.used or ()]
        if isinstance(event, e.Delivered):
            wire = wire_of(event.value, log.payloads)
            entry["delivery"] = as_json(wire) if full or size_of(wire) <= LARGEST_INLINE else {"bytes": size_of(wire)}
        if full and note.traceback:
            entry["traceback"] = note.traceback
        yield entry
        if seq > 1:
            state.apply(event)


def cost_in_words(cost: Decimal | str | None) -> Reason:
    return _COST_UNKNOWN() if cost is None else _COST(cost=cost)


def _of_review(log: Log, before: State, event: e.Event) -> dict[str, str]:
    match event:
        case e.Asked() if event.cause != "demand":
            return {"review": event.review, "to": event.to}
        case e.Decided() if before.reviews[event.review].cause != "demand":
            by = Decision.model_validate_json(log.payloads[event.decision]).by
            return {"review": event.review, "choice": event.choice, "by": by}
        case e.Withdrawn() if before.reviews[event.review].cause != "demand":
            return {"review": event.review}
    return {}


def _usage_words(usage: Usage) -> Iterator[Reason]:
    about, cost = "~" * usage.estimated, cost_in_words(usage.cost)
    yield _ASKED_MODEL(model=usage.model, about=about, sent=usage.input_tokens, got=usage.output_tokens, cost=cost)
    yield from (_GUIDED(name=name, version=version) for name, version in usage.guidance)


def _usage_json(usage: Usage) -> dict[str, Any]:
    cost = None if usage.cost is None else f"{usage.cost:f}"
    return usage.model_dump() | {"cost": cost, "guidance": dict(usage.guidance)}


def _without_content(log: Log, language: Language) -> Iterator[dict[str, Any]]:
    for seq, event in enumerate(log.events, 1):
        text = _WHAT["erased"](receipt=event.receipt).say(language) if isinstance(event, e.Erased) else event.kind
        role = {"role": event.task.role} if isinstance(event, e.Stepped) else {}
        at = from_micros(event.at).isoformat()
        yield {"seq": seq, "at": at, "kind": event.kind, "text": text, "details": [], **role}


def _describe(log: Log, before: State, event: e.Event, note: Note) -> tuple[Reason, list[Reason]]:
    values: dict[str, object] = {each.name: getattr(event, each.name) for each in fields(event)} | (
        {"by": note.by} if note.by else {}
    )
    details = [*note.reasons, *(point.reason for point in note.open_points)]
    if isinstance(event, e.Stepped):
        details += [_CALLED(name=called, version=version) for called, version in event.called or ()]
        details += [reason for usage in event.used or () for reason in _usage_words(usage)]
    match event:
        case e.Opened():
            values["goal"] = note.purpose
        case e.Supplied():
            values["inputs"] = ", ".join(event.inputs)
        case e.Delegated():
            values["tasks"] = list(dict.fromkeys(task.role.rpartition(e.UNDER)[2] for task in event.tasks))
        case e.Delivered(task=e.Task(key=str())):
            values["slot"] = event.slot.rpartition("/")[2]
        case e.Disagreed():
            values |= {"origin": _ORIGIN[event.origin](), "treatment": _TREATMENT[event.treatment]()}
        case e.Rested():
            return _WHAT[event.kind](status=STATUS[event.status]()), []
        case e.Asked():
            question = Question.model_validate_json(log.payloads[event.question])
            details = [question.text, *question.problems]
        case e.Decided():
            decision = Decision.model_validate_json(log.payloads[event.decision])
            values["by"], details = decision.by, [Reason.of(decision.reason)]
    return _WHAT[_name(event, before)](**values), details


def _name(event: e.Event, before: State) -> str:
    match event:
        case e.Started() if before.status == "running":
            return "taken_over"
        case e.Asked(cause="demand"):
            return "demanded"
        case e.Decided() | e.Withdrawn() if before.reviews[event.review].cause == "demand":
            return f"demand_{event.choice}" if isinstance(event, e.Decided) else "recalled"
        case e.Superseded(by=None):
            return "resubmitted"
        case e.Intended(adopted=True):
            return "adopted"
        case e.Sought(absent=True):
            return "absent"
    return event.kind
