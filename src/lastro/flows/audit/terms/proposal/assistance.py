"""A language model reads the clauses that code did not. Nothing that it says is proposed unless the clause backs it."""

import json
import re
from collections.abc import Sequence

from pydantic import Field

from lastro import CannotTell, Step, Value
from lastro.checking import Checker, judge_of
from lastro.flows.audit.cells import brazilian
from lastro.flows.audit.terms.proposal.document import numbers_in
from lastro.flows.audit.terms.proposal.drafts import Draft, Unread
from lastro.flows.audit.terms.proposal.sentences import codes_in, plainly
from lastro.flows.audit.terms.syntax import Entry, to_term
from lastro.flows.audit.terms.words import gist
from lastro.patterns import model_role

_NOT_THE_MODELS = ("clausula", "citacao", "confirmado", "substitui", "vigencia_inicio", "vigencia_fim", "ver_tambem")


class Clause(Value):
    text: str


class Understood(Value):
    term: str = Field(description="The term, as a JSON object whose numbers are strings with a decimal comma.")


@model_role(never="give a number, a code or a condition that the clause does not state", optional=True)
def clause_reader(clause: Clause) -> Understood | CannotTell:  # type: ignore[empty-body]
    """Read one clause of a contract between a Brazilian health plan and a hospital. If all that it says fits exactly
    one of these terms, give that term. If it has an exception that the term cannot hold, you cannot tell.

    ITEMS is {"codigos": [the clause's codes], "tipos": [procedimento|medicamento|material|opme|diaria|outros]}.

    {"tipo": "preco", "codigo", "valor"}
    {"tipo": "pacote", "codigo", "inclui": ITEMS, "exclui": ITEMS, "dias"}
    {"tipo": "inclusao", "itens": ITEMS (the daily rates or fees), "inclui": ITEMS}
    {"tipo": "parte_de_procedimento", "itens": ITEMS (the main ones), "inclui": ITEMS, "dias_depois"}
    {"tipo": "via_de_acesso", "itens": ITEMS, "mesma_via": per cent paid, "via_diferente": per cent paid}
    {"tipo": "urgencia", "itens": ITEMS, "acrescimo": per cent, "das": "19:00", "ate", "dias_da_semana": ["sabado"]}
    {"tipo": "acomodacao", "itens": ITEMS, "acrescimo": per cent, "acomodacoes": ["apartamento"]}
    {"tipo": "equipe", "itens": ITEMS, "percentuais": {"01" to "04" for assistants, "05" for instrumentador: per cent}}
    {"tipo": "fator", "itens": ITEMS, "fator": a multiplier, "motivo"}
    {"tipo": "tabela", "itens": ITEMS, "referencia": cmed|brasindice|simpro, "coluna": PF|PMC, "ajuste": ± per cent}
    {"tipo": "opme", "itens": ITEMS, "taxa": per cent over the invoice}
    {"tipo": "prazo", "para": faturamento|recurso|autorizacao, "dias": calendar days, "a_partir_de": atendimento|alta}
    {"tipo": "diaria_de_alta", "paga": true|false}
    {"tipo": "sobra", "itens": ITEMS, "paga": whether an opened vial is paid whole}
    """


def read_with_a_model(step: Step, clauses: Sequence[Unread]) -> list[Draft | None]:
    """The claim that is checked is worded by code from the term, so the model cannot say one thing and give another."""
    assignments = [step.delegate(clause_reader, Clause(text=each.citation.quote)) for each in clauses]
    drafts: list[Draft | None] = []
    for clause, assignment in zip(clauses, assignments, strict=True):
        answer = assignment.result()
        entry = _vetted(answer.term, clause) if isinstance(answer, Understood) else None
        claim = entry and gist(to_term(entry | {"clausula": clause.clause})).say("pt")
        backed = claim and Checker(judge=judge_of(step)).check(claim, [clause.citation]).verdict == "supported"
        drafts.append(
            Draft(entry | {"lido_por": "modelo"}, clause.clause, clause.citation) if entry and backed else None
        )
    return drafts


def _vetted(written: str, clause: Unread) -> Entry | None:
    """A valid term, all of whose numbers and codes are the clause's."""
    try:
        entry = json.loads(written, parse_float=lambda text: text.replace(".", ","))
        entry = {name: value for name, value in entry.items() if name not in _NOT_THE_MODELS and value is not None}
        to_term(entry | {"clausula": clause.clause})
    except (ValueError, AttributeError):
        return None
    text = plainly(clause.citation.quote)
    stated = {brazilian(each) for each in (*re.findall(r"\d+(?:\.\d{3})*(?:,\d+)?", text), *codes_in(text), "0")}
    return entry if numbers_in(entry) <= stated and "*" not in written else None
