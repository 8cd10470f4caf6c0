"""The forms of Lastro's own flows, whose inputs hold things that only the operator or the flow may set."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from lastro.cases.case import Case
from lastro.cases.files import File
from lastro.cases.flow import Flow
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording
from lastro.flows import permit, voucher
from lastro.server.forms import hospital
from lastro.server.forms.fields import Field, fields_of, validated
from lastro.server.forms.form import Fixed, Form, Values, form_of
from lastro.workspace import Lastro

_OURS = "lastro.flows."
_WORDS = {
    name: Wording(f"form.label.{name}", english, portuguese)()
    for name, english, portuguese in (
        ("flow.audit", "Audit a hospital bill", "Auditar uma conta hospitalar"),
        ("flow.tiss-check", "Check a bill before sending it", "Conferir uma conta antes do envio"),
        ("flow.tiss-appeal", "Appeal the glosas received", "Recorrer das glosas recebidas"),
        ("flow.contract", "Read a contract's terms", "Ler os termos de um contrato"),
        ("flow.factcheck", "Check a text against its sources", "Conferir um texto com suas fontes"),
        ("flow.permit", "Check a work permit", "Verificar uma permissão de trabalho"),
        ("flow.permit-release", "Ask for the release of a work permit", "Pedir a liberação de uma permissão"),
        ("flow.voucher", "Post a month of meal vouchers", "Lançar um mês de vale-refeição"),
        ("bill", "Bill (TISS XML, CSV or XLSX)", "Conta (XML TISS, CSV ou XLSX)"),
        ("month", "The month's zip", "Zip do mês"),
        ("contract", "Contract and price tables", "Contrato e tabelas de preços"),
        ("chart", "Chart", "Prontuário"),
        ("protocol", "Clinical protocols", "Protocolos clínicos"),
        ("authorisations", "Authorisations", "Autorizações"),
        ("history", "Earlier lots", "Lotes anteriores"),
        ("invoices", "Invoices", "Notas fiscais"),
        ("tuss", "TUSS tables", "Tabelas TUSS"),
        ("received", "Received on", "Recebida em"),
        ("contract_from", "Collection that has the contract", "Coleção que tem o contrato"),
        ("chart_complete", "Refuse what is not in the chart", "Glosar o que não consta do prontuário"),
        ("contract_complete", "Refuse what has no price in force", "Glosar o que não tem preço vigente"),
        ("prescriptions_complete", "Refuse drugs with no prescription", "Glosar medicamentos sem prescrição"),
        ("review_above", "Have a person see each line above (R$)", "Levar a uma pessoa cada linha acima de (R$)"),
        ("demonstrativo", "Demonstrativo received (XML)", "Demonstrativo recebido (XML)"),
        ("deadline", "Last day to appeal", "Último dia para recorrer"),
        ("days", "Or the days to appeal", "Ou os dias para recorrer"),
        ("notified", "The days start on", "Os dias contam de"),
        ("appeals", "recurso.xlsx, filled in", "recurso.xlsx preenchido"),
        ("changes", "Appeals in your own words (JSON)", "Recursos com as suas palavras (JSON)"),
        ("documents", "The contract and its addenda", "O contrato e seus aditivos"),
        ("readers", "Roles that may read the terms", "Papéis que podem ler os termos"),
        ("again", "Reopen terms that were confirmed", "Reabrir termos já confirmados"),
        ("tiss_version", "TISS version, for a table", "Versão TISS, para planilha"),
        ("draft", "Text to check", "Texto a conferir"),
        ("sources", "Sources", "Fontes"),
        ("collections", "Collections of the knowledge base", "Coleções da base de conhecimento"),
        ("permit", "Permit", "Permissão"),
        ("at", "As of", "Na data"),
        ("known_at", "As known on", "Como se sabia em"),
        ("competencia", "Month", "Competência"),
        ("arquivos", "The provider's exports", "Extratos do provedor"),
        ("totais_esperados", "Expected totals by day", "Totais esperados por dia"),
        ("colaboradores", "Employee register", "Cadastro de colaboradores"),
        ("simulacao", "Dry run: send nothing", "Simulação: não enviar nada"),
    )
}


class _Permit(Value):
    permit: str


class _PermitAsOf(_Permit):
    at: str | None = None
    known_at: str | None = None


class _Month(Value):
    competencia: str
    arquivos: tuple[File, ...] = ()
    totais_esperados: File | None = None
    colaboradores: File | None = None
    simulacao: bool = False


def form(name: str, flow: Flow, fixed: Fixed) -> Form | None:
    """None for a flow that neither is one of Lastro's nor takes only the inputs of one."""
    if flow.module.startswith(_OURS) and flow.name in _FORMS:
        made = _FORMS[flow.name](name, _WORDS[f"flow.{flow.name}"], flow, fixed)
    elif all(getattr(slot.base, "__module__", "").startswith(_OURS) for slot in flow.inputs.values()):
        made = form_of(name, flow, fixed)
    else:
        return None
    return replace(made, fields=tuple(map(_worded, made.fields)))


def label_of(field: str) -> Reason | None:
    return _WORDS.get(field)


def _factcheck(name: str, title: Reason, flow: Flow, fixed: Fixed) -> Form:
    return replace(form_of(name, flow, fixed), title=title)


def _permit(name: str, title: Reason, flow: Flow, fixed: Fixed) -> Form:
    def queue(lastro: Lastro, values: Values) -> Case:
        asked: _PermitAsOf = validated(name, TypeAdapter(_PermitAsOf), values)
        return permit.check(lastro, asked.permit, at=asked.at, known_at=asked.known_at, detach=True)

    return Form(name, title, fields_of(_PermitAsOf.model_fields), queue)


def _permit_release(name: str, title: Reason, flow: Flow, fixed: Fixed) -> Form:
    def run(lastro: Lastro, values: Values) -> Case:
        return permit.release(lastro, validated(name, TypeAdapter(_Permit), values).permit)

    return Form(name, title, fields_of(_Permit.model_fields), run)


def _voucher(name: str, title: Reason, flow: Flow, fixed: Fixed) -> Form:
    """The provider, the ERP and the limits are the operator's. A request gives the month, and that month's files.

    Totals or a register that it sends take the place of the operator's, in that run.
    """
    provider = fixed.get("provedor", {})
    takes_exports = provider.get("tipo", "http") == "http" and not provider.get("url")
    changes: dict[str, dict[str, Any]] = {
        "competencia": {"default": fixed.get("competencia"), "required": "competencia" not in fixed},
        "arquivos": {"required": not provider.get("arquivos")},
    }

    def queue(lastro: Lastro, values: Values) -> Case:
        month: _Month = validated(name, TypeAdapter(_Month), {"competencia": fixed.get("competencia"), **values})
        register = {"colaboradores": month.colaboradores} if month.colaboradores else {}
        settings = {
            **fixed,
            "competencia": month.competencia,
            "simulacao": month.simulacao or fixed.get("simulacao", False),
            "provedor": provider | ({"arquivos": month.arquivos} if month.arquivos else {}),
            "cadastros": fixed.get("cadastros", {}) | register,
            **({"totais_esperados": month.totais_esperados} if month.totais_esperados else {}),
        }
        return voucher.run(lastro, validated(name, TypeAdapter(voucher.Config), settings, Path()), detach=True)

    fields = fields_of(_Month.model_fields, fixed=() if takes_exports else ["arquivos"])
    return Form(name, title, tuple(replace(each, **changes.get(each.name, {})) for each in fields), queue)


def _worded(field: Field) -> Field:
    kind = "month" if field.name == "competencia" else "date" if field.name in ("at", "known_at") else field.kind
    return replace(field, kind=kind, label=_WORDS.get(field.name, field.label))


_FORMS: dict[str, Callable[[str, Reason, Flow, Fixed], Form]] = {
    "audit": hospital.audit,
    "tiss-check": hospital.check,
    "tiss-appeal": hospital.appeal,
    "contract": hospital.contract,
    "factcheck": _factcheck,
    "permit": _permit,
    "permit-release": _permit_release,
    "voucher": _voucher,
}
