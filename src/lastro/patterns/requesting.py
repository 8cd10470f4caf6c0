"""The delegate that makes one request: the policy, the budget, the fallbacks, and the record of what it used."""

from collections.abc import Sequence

from lastro.cases.outcomes import CannotTell
from lastro.cases.policies import Retry
from lastro.cases.roles import Role, role
from lastro.cases.step import Step
from lastro.cases.tracing import model_span, trace_usage
from lastro.core.errors import MISSING_EXTRA, InputError, LastroError, Problem
from lastro.core.language_models import Model, Usage
from lastro.core.wording import Reason, Wording
from lastro.patterns.exchange import Brief, Channel, Failure, Reply, Request, Turn, estimate

REQUEST = "model"
"""The delegate's name."""

_USUAL_REPLY = 4096
_SHORTEST_REPLY = 32

NO_MODEL = Wording(
    "no_model",
    en="This needs a language model, and the case has none. Give --model or LASTRO_MODEL.",
    pt="Isto precisa de um modelo de linguagem, e o caso não tem. Informe --model ou LASTRO_MODEL.",
)
NO_TOKENS = Wording(
    "model_budget",
    en="The budget has no room for another request to {model}.",
    pt="O orçamento não comporta outra consulta a {model}.",
)
_UNPRICED = Wording(
    "model_unpriced",
    en="{model} was not asked: the budget limits cost, and it has no prices.",
    pt="{model} não foi consultado: o orçamento limita o custo, e ele não tem preços.",
)
_CONFINED = Wording(
    "model_confined",
    en="{model} was not asked: it is remote, and {source} is classified {level}.",
    pt="{model} não foi consultado: ele é remoto, e {source} tem classificação {level}.",
)
_CUT_SHORT = Wording(
    "model_cut_short",
    en="The reply of {model} was cut short by its limit of tokens.",
    pt="A resposta de {model} foi cortada pelo limite de tokens.",
)
_FAILED = Wording("model_failed", en="{model} did not answer: {cause}.", pt="{model} não respondeu: {cause}.")
_SEVERAL = Wording("models_failed", en="{reasons:sentences}", pt="{reasons:sentences}")
_UNAVAILABLE = Problem(
    "model_unavailable",
    en=("{reasons:sentences}", "Check the model's server and key."),
    pt=("{reasons:sentences}", "Confira o servidor e a chave do modelo."),
    kind=LastroError,
)


def channel_to(model: Model) -> Channel:
    if isinstance(model.backend, Channel):
        return model.backend
    try:
        from lastro.patterns.providers import Provider
    except ModuleNotFoundError:
        raise MISSING_EXTRA(extra="llm") from None
    return Provider(model)


def is_local(model: Model) -> bool:
    try:
        return channel_to(model).on_this_machine if model.local is None else model.local
    except LastroError:  # asking it will say why
        return False


def request_role(own: Model | None, retry: Retry, *, optional: bool) -> Role:
    """Each turn of the history is an item, so that the case stores it once however many requests repeat it."""

    @role(name=REQUEST, never="call a tool", retry=retry)
    def request(brief: Brief, history: dict[str, Turn], step: Step) -> Turn | CannotTell:
        if not (first := own or step.model):
            return CannotTell(NO_MODEL())
        reasons: list[Reason] = []
        may_pass = False
        for model in first.chain():
            try:
                outcome = _ask(model, Request(brief, list(history.values())), step)
            except Failure as failure:
                outcome, may_pass = _FAILED(model=model.name, cause=failure), may_pass or not failure.lasting
            except LastroError as error:  # such as a worker without the key, which a person can mend
                outcome, may_pass = error.message, True
            if isinstance(outcome, Turn):
                return outcome
            reasons.append(outcome)
        if may_pass and not (optional and step.attempt >= retry.attempts):
            raise _UNAVAILABLE(reasons=reasons)
        return CannotTell(_most_telling(reasons))

    return request


def check(model: Model) -> None:
    """Raises unless the model or one of its fallbacks could be asked from this process."""
    try:
        channel_to(model)
    except InputError:
        if not model.fallback:
            raise
        check(model.fallback)


def _ask(model: Model, request: Request, step: Step) -> Turn | Reason:
    """The model's turn, or why it has none."""
    assert step.meter, "a flow with a model role has a purse"
    if not is_local(model):
        for (source, _), level in step.confined(place for turn in request.turns for place in turn.sources).items():
            return _CONFINED(model=model.name, source=source, level=level)
    if step.meter.limits_cost and not model.prices:
        return _UNPRICED(model=model.name)
    channel, wanted = channel_to(model), model.settings.get("max_tokens") or _USUAL_REPLY
    with step.meter.hold(request.tokens, wanted, model.prices, last=request.brief.last) as room:
        if room < min(wanted, _SHORTEST_REPLY):
            return NO_TOKENS(model=model.name)
        with model_span(model.name, step.case):
            reply = channel.send(request, room if step.meter.limits else None)
            usage = _usage(model, request, reply)
            step.meter.add(usage)
            trace_usage(channel.provider, usage)
    if reply.cut_short:
        return (NO_TOKENS if room < wanted else _CUT_SHORT)(model=model.name)
    return reply.turn


def _usage(model: Model, request: Request, reply: Reply) -> Usage:
    sent, got = reply.tokens or (request.tokens, estimate(reply.turn.model_dump_json(exclude_defaults=True)))
    guidance = (*request.brief.guidance, *(each for turn in request.turns for each in turn.guidance))
    return Usage(
        model=model.name,
        input_tokens=sent,
        output_tokens=got,
        cost=model.prices.of(sent, got) if model.prices else None,
        estimated=reply.tokens is None,
        guidance=tuple(dict.fromkeys(guidance)),
    )


def _most_telling(reasons: Sequence[Reason]) -> Reason:
    """The budget's, if it is among them, since the role can still use the reserve."""
    return next((each for each in reasons if each.code == NO_TOKENS.code), None) or (
        reasons[0] if len(reasons) == 1 else _SEVERAL(reasons=list(reasons))
    )


def may_be_shown(classification: str, step: Step) -> bool:
    """Whether the case has a model, and it and all its fallbacks may get a file that the flow classifies so."""
    return step.model is not None and (step.may_leave(classification) or all(map(is_local, step.model.chain())))
