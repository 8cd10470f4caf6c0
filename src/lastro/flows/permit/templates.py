"""The spreadsheets with which a site that has no systems keeps its permits: their columns, and the facts of each."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["text", "code", "number", "date", "instant"]


@dataclass(frozen=True)
class Template:
    name: str
    subject: str
    columns: dict[str, Kind]
    required: tuple[str, ...]
    key: tuple[str, ...]
    """The columns that say which rows are about the same thing."""
    facts: dict[str, str]
    """By column, the predicate that takes its value."""
    links: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By column, the relationship and the kind of its other end."""
    since: str | None = None
    """The column with the day from which a row holds, where a later row renews an earlier one."""
    lasting: tuple[str, ...] = ()
    """The columns that such a renewal leaves as they were."""
    replaces: tuple[str, ...] = ()
    """The prefixes of the predicates of which a file says all, for the subjects that it names."""


_EMPLOYEE, _PERMIT = "employee:{matricula}", "workPermit:{permissao}"
_CREW = {"executante": "ASSIGNED_TO", "supervisor": "SUPERVISED_BY", "vigia": "ATTENDED_BY", "resgatista": "RESCUED_BY"}
_LISTS: dict[str, Kind] = dict.fromkeys(("atividade", *_CREW, "epi", "treinamento"), "code")

CODES = ("curso", "atividade", "treinamento")
"""Columns whose values must be written as the rules write them."""

TEMPLATES = (
    Template(
        "pessoas",
        _EMPLOYEE,
        {"matricula": "code", "nome": "text", "situacao": "text", "troca_de_funcao": "date"},
        required=("matricula", "nome"),
        key=("matricula",),
        facts={"nome": "name", "situacao": "status", "troca_de_funcao": "job.changedAt"},
    ),
    Template(
        "afastamentos",
        _EMPLOYEE,
        {"matricula": "code", "primeiro_dia": "date", "ultimo_dia": "date", "doenca_ou_acidente": "text"},
        required=("matricula", "primeiro_dia", "doenca_ou_acidente"),
        key=("matricula", "primeiro_dia"),
        facts={"ultimo_dia": "leave:{primeiro_dia}.until", "doenca_ou_acidente": "leave:{primeiro_dia}.medical"},
    ),
    Template(
        "treinamentos",
        _EMPLOYEE,
        {
            "matricula": "code",
            "curso": "code",
            "conclusao": "date",
            "tipo": "text",
            "horas": "number",
            "horas_praticas": "number",
            "aproveitado_de": "date",
            "validade": "date",
        },
        required=("matricula", "curso", "conclusao"),
        key=("matricula", "curso"),
        facts={
            "conclusao": "training:{curso}.completedAt",
            "tipo": "training:{curso}.kind",
            "horas": "training:{curso}.hours",
            "horas_praticas": "training:{curso}.practicalHours",
            "aproveitado_de": "training:{curso}.oldestReusedAt",
            "validade": "training:{curso}.validUntil",
        },
        since="conclusao",
        replaces=("training:",),
    ),
    Template(
        "aso",
        _EMPLOYEE,
        {
            "matricula": "code",
            "exame": "date",
            "resultado": "text",
            "altura": "text",
            "espaco_confinado": "text",
            "validade": "date",
        },
        required=("matricula", "exame", "resultado"),
        key=("matricula",),
        facts={
            "exame": "aso.examinedAt",
            "resultado": "aso.result",
            "altura": "aso:NR35.result",
            "espaco_confinado": "aso:NR33.result",
            "validade": "aso.validUntil",
        },
        since="exame",
        replaces=("aso.", "aso:"),
    ),
    Template(
        "autorizacoes",
        _EMPLOYEE,
        {"matricula": "code", "atividade": "code", "concessao": "date", "validade": "date", "situacao": "text"},
        required=("matricula", "atividade", "concessao"),
        key=("matricula", "atividade"),
        facts={
            "concessao": "authorization:{atividade}.grantedAt",
            "validade": "authorization:{atividade}.validUntil",
            "situacao": "authorization:{atividade}.status",
        },
        since="concessao",
        replaces=("authorization:",),
    ),
    Template(
        "epi",
        _EMPLOYEE,
        {"matricula": "code", "epi": "code", "entrega": "date", "validade": "date", "inspecao": "date", "ca": "code"},
        required=("matricula", "epi", "entrega"),
        key=("matricula", "epi"),
        facts={
            "entrega": "ppe:{epi}.deliveredAt",
            "validade": "ppe:{epi}.validUntil",
            "inspecao": "ppe:{epi}.inspectedAt",
            "ca": "ppe:{epi}.ca",
        },
        since="entrega",
        replaces=("ppe:",),
    ),
    Template(
        "riscos",
        _PERMIT,
        {
            "permissao": "code",
            "risco": "text",
            "analise_aprovada": "date",
            "teste_atmosfera": "instant",
            "oxigenio": "number",
            "atmosfera": "text",
            "causa_controlada": "text",
        },
        required=("permissao",),
        key=("permissao",),
        facts={
            "risco": "risk",
            "analise_aprovada": "riskAnalysis.approvedAt",
            "teste_atmosfera": "atmosphere.testedAt",
            "oxigenio": "atmosphere.oxygen",
            "atmosfera": "atmosphere.result",
            "causa_controlada": "atmosphere.causeControlled",
        },
        since="teste_atmosfera",
        lasting=("risco", "analise_aprovada"),
        replaces=("risk", "atmosphere."),
    ),
    Template(
        "permissoes",
        _PERMIT,
        {
            "permissao": "code",
            "situacao": "text",
            "inicio": "instant",
            "fim": "instant",
            "ordem_de_servico": "code",
            **_LISTS,
        },
        required=("permissao",),
        key=("permissao",),
        facts={"situacao": "status", "inicio": "startsAt", "fim": "endsAt", "ordem_de_servico": "serviceOrder"},
        links={column: (predicate, "employee") for column, predicate in _CREW.items()}
        | {"atividade": ("INVOLVES", "activity"), "epi": ("REQUIRES", "ppe"), "treinamento": ("REQUIRES", "training")},
        replaces=("startsAt", "endsAt", "serviceOrder", "INVOLVES", "REQUIRES", *_CREW.values()),
    ),
)
