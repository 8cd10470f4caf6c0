"""Whether code does the routing, known answers are kept, and it is settled beforehand which goal prevails."""

from typing import get_args

from lastro.cases import events as e
from lastro.cases.outcomes import Disagreement
from lastro.core.wording import Wording
from lastro.quality.checklist.decomposition import MAKE_IT_A_SEQUENCE, SAME_ROUTE, choices_of, is_fixed, routes_of
from lastro.quality.checklist.subject import Answer, Subject, is_a_pattern
from lastro.quality.evaluation.records import code_of, recorded
from lastro.quality.evaluation.sets import Kind, beside

_MOSTLY_RIGHT = 0.9
"""A lower threshold may suit a report, and does not show that the flow gives its known answers."""

_ALL_CODE = Wording(
    "check.all_code",
    en="The router is code, and no role is declared as a language model's.",
    pt="O roteador é código, e nenhum papel é declarado como de um modelo de linguagem.",
)
_CONSULTED = Wording(
    "check.consulted",
    en="Code chooses every step. A model only answers what a role of code puts to it: {roles}.",
    pt="O código escolhe cada etapa. Um modelo só responde ao que um papel de código lhe pergunta: {roles}.",
)
_MAY_NOT_NEED_A_MODEL = Wording(
    "check.may_not_need_a_model",
    en="A model plays or steers these, and nothing recorded shows whether that takes judgement: {roles}.",
    pt="Um modelo exerce ou conduz estes, e nada registrado mostra se isso exige julgamento: {roles}.",
)
_PUT_RULES_IN_CODE = Wording(
    "check.put_rules_in_code",
    en="Move into code whatever a written condition can decide.",
    pt="Passe para o código o que uma condição escrita pode decidir.",
)
_SET_NOT_RUN = Wording(
    "check.set_not_run",
    en="The flow ships cases with known answers, but no evaluation of version {version} is recorded here.",
    pt="O fluxo traz casos com resposta conhecida, mas não há avaliação da versão {version} registrada aqui.",
)
_NO_SET = Wording(
    "check.no_set",
    en="No evaluation of version {version} is recorded, and the flow has no cases beside it.",
    pt="Não há avaliação da versão {version} registrada, e o fluxo não traz casos.",
)
_EVALUATE = Wording("check.evaluate", en="Run `lastro eval FLOW [CASES_DIR]`.", pt="Rode `lastro eval FLUXO [PASTA]`.")
_EVALUATED = Wording(
    "check.evaluated",
    en="On {at:date}, {passed} of {total} cases with known answers passed, against a threshold of {threshold}%. "
    "Kinds of case: {kinds}.",
    pt="Em {at:date}, {passed} de {total} casos com resposta conhecida passaram, para um mínimo de {threshold}%. "
    "Tipos de caso: {kinds}.",
)
_CODE_CHANGED = Wording(
    "check.code_changed",
    en="The flow's code or guidance has changed since it was last evaluated, on {at:date}.",
    pt="O código ou a orientação do fluxo mudou desde a última avaliação, em {at:date}.",
)
_MEND_THE_FLOW = Wording(
    "check.mend_the_flow",
    en="Too many fail. Mend the role that `lastro eval` blames, and run it again.",
    pt="Há erros demais. Corrija o papel que `lastro eval` aponta, e rode-o de novo.",
)
_ADD_KINDS = Wording(
    "check.add_kinds",
    en="Add a case of each of these kinds: {kinds}. A copy does not count, nor a no_answer that expects no doubt.",
    pt="Acrescente um caso de cada tipo: {kinds}. Não conta a cópia, nem o no_answer que não espera dúvida.",
)
_UNRANKED = Wording(
    "check.unranked",
    en="Goals were in conflict and no precedence settled it, at {roles}. Times: {count}.",
    pt="Houve conflito de objetivos que nenhuma precedência resolveu, em {roles}. Vezes: {count}.",
)
_NO_PRECEDENCE = Wording(
    "check.no_precedence",
    en="No precedence is declared. No recorded case had goals in conflict, which does not show that none can.",
    pt="Não há precedência declarada. Nenhum caso registrado teve conflito de objetivos, o que não o descarta.",
)
_RANK_GOALS = Wording(
    "check.rank_goals",
    en="List every goal that can be at stake in `Flow(precedence=)`, the one that prevails first.",
    pt="Liste em `Flow(precedence=)` cada objetivo que pode estar em jogo, a começar pelo que prevalece.",
)
_NEVER_APPLIED = Wording(
    "check.never_applied",
    en="A precedence is declared ({goals}), but no role returns a `Disagreement`, so nothing applies it.",
    pt="Há precedência declarada ({goals}), mas nenhum papel devolve `Disagreement`, e nada a aplica.",
)
_RAISE_CONFLICTS = Wording(
    "check.raise_conflicts",
    en='Where goals can conflict, have the role return `Disagreement(origin="goals")`.',
    pt='Onde objetivos possam conflitar, faça o papel devolver `Disagreement(origin="goals")`.',
)
_RANKED = Wording("check.ranked", en="In order of precedence: {goals}.", pt="Em ordem de precedência: {goals}.")


def routing_in_code(subject: Subject) -> Answer:
    played = [role for role in subject.roles if role.backing]
    for role in filter(choices_of, played):
        if is_fixed(role, routes := routes_of(role, subject)):
            return Answer("fail", SAME_ROUTE(role=role.name, count=len(routes), route=routes[0]), MAKE_IT_A_SEQUENCE())
    patterns = {role.name for role in subject.roles if is_a_pattern(role) and not role.backing}
    # Inside a pattern, such as a supervisor's, a model's answer can be the route itself.
    free = [role.name for role in played if choices_of(role) or role.name.rpartition(e.UNDER)[0] in ("", *patterns)]
    if free:
        return Answer("unknown", _MAY_NOT_NEED_A_MODEL(roles=free), _PUT_RULES_IN_CODE())
    return Answer("pass", _CONSULTED(roles=[role.name for role in played]) if played else _ALL_CODE())


def known_answers(subject: Subject) -> Answer:
    flow = subject.flow
    records = recorded(subject.lastro, flow.name)
    latest = next((each for each in records if not each.role and each.flow_version == flow.version), None)
    if not latest:
        return Answer("unknown", (_SET_NOT_RUN if beside(flow) else _NO_SET)(version=flow.version), _EVALUATE())
    if latest.code != code_of(flow):
        return Answer("unknown", _CODE_CHANGED(at=latest.at.astimezone(subject.lastro.settings.zone())), _EVALUATE())
    kinds, threshold = [kind for kind in get_args(Kind) if latest.kinds.get(kind)], f"{100 * latest.threshold:g}"
    evidence = _EVALUATED(
        at=latest.at.astimezone(subject.lastro.settings.zone()),
        passed=latest.passed,
        total=latest.total,
        threshold=threshold,
        kinds=kinds,
    )
    if not (latest.ok and latest.passed):
        return Answer("fail", evidence, _MEND_THE_FLOW())
    if latest.passed / latest.total < _MOSTLY_RIGHT:
        return Answer("unknown", evidence, _MEND_THE_FLOW())
    if lacking := [kind for kind in get_args(Kind) if kind not in kinds]:
        return Answer("unknown", evidence, _ADD_KINDS(kinds=lacking))
    return Answer("pass", evidence)


def precedence_declared(subject: Subject) -> Answer:
    """In a critical case a person picks the side whatever the precedence, so that is no fault where there is one."""
    goals = [goal for flow in (subject.flow, *subject.flow.nested.values()) for goal in flow.precedence]
    unsettled = [
        event.task.role
        for run in subject.runs
        for event in run.events
        if isinstance(event, e.Disagreed) and (event.origin, event.treatment) == ("goals", "person")
        if not (goals and run.opened.criticality == "critical")
    ]
    if unsettled:
        return Answer("fail", _UNRANKED(roles=sorted(set(unsettled)), count=len(unsettled)), _RANK_GOALS())
    if not goals:
        return Answer("unknown", _NO_PRECEDENCE(), _RANK_GOALS())
    has_disagreed = any(isinstance(event, e.Disagreed) for run in subject.runs for event in run.events)
    if not (has_disagreed or any(role.may_return(Disagreement) for role in subject.roles)):
        return Answer("unknown", _NEVER_APPLIED(goals=goals), _RAISE_CONFLICTS())
    return Answer("pass", _RANKED(goals=goals))
