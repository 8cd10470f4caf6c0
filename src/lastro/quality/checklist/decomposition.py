"""Whether the work was measured, and cut into steps that can each be accepted."""

from lastro.cases import events as e
from lastro.cases.roles import Role
from lastro.core.wording import Wording
from lastro.patterns.requesting import REQUEST
from lastro.quality.bottlenecks.records import measured
from lastro.quality.checklist.subject import ENOUGH_RUNS, Answer, Subject, some

_NOT_MEASURED = Wording(
    "check.not_measured",
    en="No measurement of the manual process is recorded for this flow.",
    pt="Não há medição do processo manual registrada para este fluxo.",
)
_NO_WAITS = Wording(
    "check.no_waits",
    en="{file} gives the volume, but no wait or rework: no case in it goes from a finished step to another.",
    pt="{file} dá o volume, mas não a espera nem o retrabalho: nenhum caso vai de uma etapa concluída a outra.",
)
_TOO_FEW = Wording(
    "check.too_few_measured",
    en="{file} is too small to show a bottleneck. Cases: {cases}. Waits: {waits}. It takes {enough} of each.",
    pt="{file} não basta para mostrar um gargalo. Casos: {cases}. Esperas: {waits}. O mínimo é {enough} de cada.",
)
_MEASURE = Wording(
    "check.measure",
    en="Log every step of some cases, and run `lastro bottlenecks EVENTS.csv --flow FLOW`.",
    pt="Registre todas as etapas de alguns casos e rode `lastro bottlenecks EVENTOS.csv --flow FLUXO`.",
)
_MEASURED = Wording(
    "check.measured",
    en="Measured on {at:date} from {file}. Cases: {cases:number}. Steps: {steps}. Most time lost at: {worst}.",
    pt="Medido em {at:date} a partir de {file}. Casos: {cases:number}. Etapas: {steps}. Maior perda em: {worst}.",
)
_NO_CRITERIA = Wording(
    "check.no_criteria", en="With no acceptance criterion: {roles}.", pt="Sem critério de aceite: {roles}."
)
_WRITE_CRITERIA = Wording(
    "check.write_criteria",
    en="Give each an `@role.accept`. For an effect, `@role.reconcile` checks it at the target.",
    pt="Dê a cada um deles um `@papel.accept`. Em um efeito, `@papel.reconcile` o confere no destino.",
)
_CRITERIA = Wording(
    "check.criteria",
    en="Every step has typed inputs, a typed delivery and a criterion: {roles}.",
    pt="Toda etapa tem entradas e entrega tipadas, e um critério: {roles}.",
)
_SEQUENTIAL = Wording(
    "check.sequential",
    en="The order follows from the roles' types, and no role chooses who works next. Nothing is more restricted.",
    pt="A ordem decorre dos tipos, e nenhum papel escolhe quem trabalha em seguida. Não há topologia mais restrita.",
)
SAME_ROUTE = Wording(
    "check.same_route",
    en="{role} chooses the route, and in all {count} recorded turns it was: {route}.",
    pt="{role} escolhe a rota, e em todas as {count} vezes registradas ela foi: {route}.",
)
MAKE_IT_A_SEQUENCE = Wording(
    "check.make_it_a_sequence",
    en="List those steps among the flow's roles, in place of the one that routes.",
    pt="Liste essas etapas entre os papéis do fluxo, no lugar do que roteia.",
)
_ROUTES_VARY = Wording(
    "check.routes_vary",
    en="Roles that hand out work: {roles}. Their routes differ between cases, so no fixed sequence would do.",
    pt="Papéis que distribuem trabalho: {roles}. Suas rotas variam entre casos, e uma sequência fixa não serviria.",
)
_ROUTES_UNSEEN = Wording(
    "check.routes_unseen",
    en="The recorded cases do not show that the route must vary at: {roles}.",
    pt="Os casos registrados não mostram que a rota precise variar em: {roles}.",
)
_RUN_VARIED_CASES = Wording(
    "check.run_varied_cases",
    en="Run cases that take each route. If there is only one, make it a sequence.",
    pt="Rode casos que passem por cada rota. Se só houver uma, faça dela uma sequência.",
)


def bottleneck_measured(subject: Subject) -> Answer:
    found = measured(subject.lastro, subject.flow.name)
    if not found:
        return Answer("unknown", _NOT_MEASURED(), _MEASURE())
    if not found.waits:
        return Answer("fail", _NO_WAITS(file=found.file), _MEASURE())
    if min(found.cases, found.waits) < ENOUGH_RUNS:
        evidence = _TOO_FEW(file=found.file, cases=found.cases, waits=found.waits, enough=ENOUGH_RUNS)
        return Answer("unknown", evidence, _MEASURE())
    at = found.at.astimezone(subject.lastro.settings.zone())
    return Answer("pass", _MEASURED(**dict(found) | {"at": at, "worst": found.worst or "—"}))


def steps_have_criteria(subject: Subject) -> Answer:
    """A delegate works inside a step, which answers for it."""
    criteria = {role.name: criteria_of(role) for role in subject.flow.order}
    if bare := [name for name, found in criteria.items() if not found]:
        return Answer("fail", _NO_CRITERIA(roles=bare), _WRITE_CRITERIA())
    return Answer("pass", _CRITERIA(roles=some([f"{name} ({', '.join(found)})" for name, found in criteria.items()])))


def tightest_topology(subject: Subject) -> Answer:
    routers = {role: routes_of(role, subject) for role in subject.roles if choices_of(role)}
    for role, routes in routers.items():
        if is_fixed(role, routes):
            return Answer("fail", SAME_ROUTE(role=role.name, count=len(routes), route=routes[0]), MAKE_IT_A_SEQUENCE())
    if unseen := [role.name for role, routes in routers.items() if len(set(routes)) < 2]:
        return Answer("unknown", _ROUTES_UNSEEN(roles=unseen), _RUN_VARIED_CASES())
    return Answer("pass", _ROUTES_VARY(roles=[role.name for role in routers]) if routers else _SEQUENTIAL())


def criteria_of(role: Role) -> list[str]:
    hooks = [*role.criteria, *filter(None, [role.hooks.get("reconcile")])]
    return [hook.function.__name__ for hook in hooks]


def choices_of(role: Role) -> list[str]:
    """Whom it may hand work to. A request to its own model is no choice."""
    return [each.name for each in role.delegates if not (role.backing and each.name == REQUEST)]


def routes_of(role: Role, subject: Subject) -> list[tuple[str, ...]]:
    """For each of its finished turns, whom it handed work to, in order."""
    routes, choices = [], choices_of(role)
    for run in subject.runs:
        handed: dict[e.Task, list[str]] = {}
        for event in run.events:
            if isinstance(event, e.Delegated) and event.task.role == role.name:
                handed.setdefault(event.task, []).extend(task.role.rpartition(e.UNDER)[2] for task in event.tasks)
            elif isinstance(event, e.Delivered | e.Declined) and event.task.role == role.name:
                routes.append(tuple(name for name in handed.pop(event.task, ()) if name in choices))
    return routes


def is_fixed(role: Role, routes: list[tuple[str, ...]]) -> bool:
    """Whether it always calls on everyone, in one order. A delegate that was never called may be for a rare case."""
    return len(routes) >= ENOUGH_RUNS and len(set(routes)) == 1 and set(routes[0]) == set(choices_of(role))
