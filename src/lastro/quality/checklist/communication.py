"""Whether each role is narrow, what passes between roles is checked, and no exchange can go on for ever."""

from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel

from lastro.cases.files import File
from lastro.cases.policies import Budget
from lastro.cases.slots import Slot, alternatives
from lastro.core.wording import Reason, Wording
from lastro.quality.checklist.subject import Answer, Subject, is_a_pattern, is_placeholder, some, types_in

_NO_LIMIT = 100
"""More tries than this stop nothing in practice."""
_UNTYPED = (Any, object, dict, list, tuple, set, frozenset)

_FORBIDS_NOTHING = Wording(
    "check.forbids_nothing", en="The `never` forbids nothing in: {roles}.", pt="O `never` nada veda em: {roles}."
)
_SAY_NEVER = Wording("check.say_never", en="Say what is outside each one's job.", pt="Diga o que é vedado a cada um.")
_OPEN_REACH = Wording(
    "check.open_reach",
    en='With `reads=["*"]`, the definition does not say which collections these reach: {roles}.',
    pt='Com `reads=["*"]`, a definição não diz que coleções estes alcançam: {roles}.',
)
_NAME_COLLECTIONS = Wording(
    "check.name_collections",
    en="Name the collections in `reads`, unless each case must choose them.",
    pt="Nomeie as coleções em `reads`, salvo se cada caso precisar escolhê-las.",
)
_DECLARED = Wording(
    "check.declared",
    en="Each role declares its delivery, its `reads` and `calls`, and its `never`: {roles}.",
    pt="Cada papel declara sua entrega, seus `reads` e `calls`, e seu `never`: {roles}.",
)
_SHAPELESS = Wording(
    "check.shapeless",
    en="Free text or untyped data, which no schema can check, goes to: {handoffs}.",
    pt="Texto livre ou dado sem tipo, que nenhum esquema confere, chega a: {handoffs}.",
)
_PARTLY_SHAPELESS = Wording(
    "check.partly_shapeless",
    en="Part of each of these is untyped, and no schema checks that part: {handoffs}.",
    pt="Parte de cada um destes não tem tipo, e nenhum esquema confere essa parte: {handoffs}.",
)
_GIVE_A_TYPE = Wording(
    "check.give_a_type", en="Hand on a `Value` with named fields.", pt="Entregue um `Value` com campos nomeados."
)
_VALIDATED = Wording(
    "check.validated",
    en="Each input is validated on entry, against the recipient's own type: {types}.",
    pt="Cada entrada é validada na chegada, contra o tipo do próprio destinatário: {types}.",
)
_ENDLESS = Wording(
    "check.endless",
    en="These may go round or retry more than {most} times, and the budget would let them: {roles}.",
    pt="Estes podem repetir mais de {most} vezes, e o orçamento permitiria: {roles}.",
)
_LOWER_LIMITS = Wording(
    "check.lower_limits",
    en="Lower `Rounds(limit=)` or `Retry(attempts=)`.",
    pt="Reduza `Rounds(limit=)` ou `Retry(attempts=)`.",
)
_ONLY_THE_BUDGET = Wording(
    "check.only_the_budget",
    en="Only their own code, and a budget of {calls:number} calls, limit how often these hand out work: {roles}.",
    pt="Só o próprio código, e um orçamento de {calls:number} chamadas, limitam quanto estes delegam: {roles}.",
)
_LOWER_BUDGET = Wording(
    "check.lower_budget",
    en="Lower `Budget(calls=)`, unless the work grows with the inputs. Then see that each loop ends.",
    pt="Reduza `Budget(calls=)`, salvo se o trabalho cresce com as entradas. Nesse caso, veja se cada laço termina.",
)
_NOWHERE = Wording(
    "check.nowhere", en="At the limit, nobody gets the work of: {roles}.", pt="No limite, ninguém recebe: {roles}."
)
_NAME_AN_OWNER = Wording(
    "check.name_an_owner", en="Set `Flow(owner=)` or `Rounds(to=)`.", pt="Defina `Flow(owner=)` ou `Rounds(to=)`."
)
_LIMITED = Wording(
    "check.limited",
    en="At most {rounds} rounds and {attempts} attempts a role, and {calls:number} calls a case. Then it goes to {to}.",
    pt="No máximo {rounds} rodadas e {attempts} tentativas por papel, e {calls:number} chamadas por caso. "
    "Depois, vai para {to}.",
)


def roles_declare_limits(subject: Subject) -> Answer:
    if vague := [role.name for role in subject.roles if is_placeholder(role.never)]:
        return Answer("fail", _FORBIDS_NOTHING(roles=vague), _SAY_NEVER())
    if unbounded := [role.name for role in subject.roles if "*" in role.reads]:
        return Answer("unknown", _OPEN_REACH(roles=unbounded), _NAME_COLLECTIONS())
    return Answer("pass", _DECLARED(roles=some([role.name for role in subject.roles])))


def messages_validated(subject: Subject) -> Answer:
    """What a person gives a case may be plain text. What one role gives another may not."""
    flow = subject.flow
    needs = [(role, slot) for role in flow.order for slot in role.needs]
    if loose := [f"{role.name}({slot.label})" for role, slot in needs if _is_loose(slot, slot.name in flow.producers)]:
        return Answer("fail", _SHAPELESS(handoffs=loose), _GIVE_A_TYPE())
    if partly := [f"{role.name}({slot.label})" for role, slot in needs if _has_a_gap(slot.annotation)]:
        return Answer("unknown", _PARTLY_SHAPELESS(handoffs=some(partly)), _GIVE_A_TYPE())
    return Answer("pass", _VALIDATED(types=some(list(dict.fromkeys(slot.label for _, slot in needs)))))


def iterations_limited(subject: Subject) -> Answer:
    flow, roles = subject.flow, subject.roles
    tries = {role.name: min(max(role.rounds.limit, role.retry.attempts), flow.budget.calls) for role in roles}
    if endless := [name for name, most in tries.items() if most > _NO_LIMIT]:
        return Answer("fail", _ENDLESS(roles=endless, most=_NO_LIMIT), _LOWER_LIMITS())
    heirs = [
        (role.name, limit.to or flow.around(role.name).owner) for role in roles for limit in (role.rounds, role.retry)
    ]
    if orphans := list(dict.fromkeys(name for name, to in heirs if is_placeholder(to))):
        return Answer("fail", _NOWHERE(roles=orphans), _NAME_AN_OWNER())
    # Rounds do not count assignments. A model's role and a pattern have limits of their own.
    chiefs = [role.name for role in roles if role.delegates and not (role.backing or is_a_pattern(role))]
    if chiefs and flow.budget.calls > Budget().calls:
        return Answer("unknown", _ONLY_THE_BUDGET(roles=chiefs, calls=flow.budget.calls), _LOWER_BUDGET())
    rounds, attempts = max(role.rounds.limit for role in roles), max(role.retry.attempts for role in roles)
    to = sorted({to for _, to in heirs})
    return Answer("pass", _LIMITED(rounds=rounds, attempts=attempts, calls=flow.budget.calls, to=to))


def _is_loose(slot: Slot, between_roles: bool) -> bool:
    if between_roles and slot.base is str:
        return slot.adapter.json_schema() == {"type": "string"}
    return _is_shapeless(slot.base, frozenset())


def _is_shapeless(annotation: Any, around: frozenset[type]) -> bool:
    """Whether it is untyped data, under any number of wrappers that check nothing."""
    if get_origin(annotation) is Annotated:
        return _is_shapeless(get_args(annotation)[0], around)
    if len(members := alternatives(annotation)) > 1:
        return any(_is_shapeless(each, around) for each in members)
    if get_origin(annotation) in _UNTYPED:
        items = [each for each in get_args(annotation) if each is not ...]
        return all(_is_shapeless(each, around) for each in (items[1:] if get_origin(annotation) is dict else items))
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return annotation in _UNTYPED
    declared, fields = annotation.__pydantic_decorators__, annotation.model_fields.values()
    if annotation in around or declared.model_validators or declared.field_validators:
        return False
    is_untyped = all(_is_shapeless(each.annotation, around | {annotation}) for each in fields)
    return is_untyped if fields else _takes_any_field(annotation)


def _has_a_gap(annotation: object) -> bool:
    return any(each in _UNTYPED or _takes_any_field(each) for each in types_in(annotation, {Reason, File}))


def _takes_any_field(kind: type) -> bool:
    return issubclass(kind, BaseModel) and kind.model_config.get("extra") == "allow"
