"""The list of checks, and running it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from lastro.cases.flow import Flow
from lastro.core.wording import Language, Reason
from lastro.quality.checklist import communication, decomposition, knowledge, orchestration
from lastro.quality.checklist.splits import Split, needless_splits
from lastro.quality.checklist.subject import Answer, Status, Subject
from lastro.reports import labels
from lastro.workspace import Lastro

_CHECKS: dict[str, tuple[Callable[[Subject], Answer], ...]] = {
    "decomposition": (
        decomposition.bottleneck_measured,
        decomposition.steps_have_criteria,
        decomposition.tightest_topology,
    ),
    "communication": (
        communication.roles_declare_limits,
        communication.messages_validated,
        communication.iterations_limited,
    ),
    "orchestration": (orchestration.routing_in_code, orchestration.known_answers, orchestration.precedence_declared),
    "knowledge": (knowledge.sources_owned, knowledge.answers_cite, knowledge.sources_reviewed),
}

LABELS = labels(
    "check",
    [
        ("pass", "pass", "atende"),
        ("fail", "fail", "não atende"),
        ("unknown", "unknown", "não se sabe"),
        ("splits", "Splits that may be needless", "Divisões talvez desnecessárias"),
        ("decomposition", "Decomposition", "Decomposição"),
        ("communication", "Roles and communication", "Papéis e comunicação"),
        ("orchestration", "Orchestration", "Orquestração"),
        ("knowledge", "Knowledge base", "Base de conhecimento"),
        ("bottleneck_measured", "Wait, rework and volume were measured", "Espera, retrabalho e volume foram medidos"),
        (
            "steps_have_criteria",
            "Each step has input, output and criterion",
            "Cada etapa tem entrada, saída e critério",
        ),
        ("tightest_topology", "No tighter topology would do", "Nenhuma topologia mais restrita serviria"),
        (
            "roles_declare_limits",
            "Roles declare delivery, reach and bans",
            "Papéis declaram entrega, alcance e vedações",
        ),
        ("messages_validated", "Messages are validated on entry", "As mensagens são validadas na entrada"),
        ("iterations_limited", "Iterations have a limit and a destination", "As iterações têm limite e destino"),
        ("routing_in_code", "Code routes, and a model only judges", "O código roteia, e o modelo só julga"),
        ("known_answers", "There are cases with known answers", "Há casos com resposta conhecida"),
        ("precedence_declared", "Conflicting goals have a precedence", "Objetivos em conflito têm precedência"),
        ("sources_owned", "Sources have address, format and owner", "As fontes têm endereço, formato e responsável"),
        ("answers_cite", "Answers cite, or declare the absence", "As respostas citam, ou declaram a ausência"),
        ("sources_reviewed", "Someone reviews each source regularly", "Alguém revisa cada fonte periodicamente"),
    ],
)


@dataclass(frozen=True)
class Check:
    name: str
    dimension: str
    status: Status
    evidence: Reason
    action: Reason | None

    @property
    def title(self) -> Reason:
        return LABELS[self.name]()

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "name": self.name,
            "dimension": self.dimension,
            "title": self.title.say(language),
            "status": self.status,
            "evidence": self.evidence.say(language),
            "action": self.action and self.action.say(language),
        }


@dataclass(frozen=True)
class Checklist:
    flow: str
    version: str
    cases_read: int
    checks: Sequence[Check]
    warnings: Sequence[Split]

    @property
    def totals(self) -> dict[Status, int]:
        return {status: sum(each.status == status for each in self.checks) for status in get_args(Status)}

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "flow": self.flow,
            "version": self.version,
            "cases_read": self.cases_read,
            "checks": [each.to_json(language) for each in self.checks],
            "warnings": [each.to_json(language) for each in self.warnings],
        }


def check(lastro: Lastro, flow: Flow | str) -> Checklist:
    """It runs no role."""
    subject = Subject(lastro, flow if isinstance(flow, Flow) else lastro.cases.flow(flow))
    checks = [Check(ask.__name__, dimension, *ask(subject)) for dimension, asks in _CHECKS.items() for ask in asks]
    return Checklist(subject.flow.name, subject.flow.version, len(subject.runs), checks, [*needless_splits(subject)])
