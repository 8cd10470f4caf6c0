"""Terms in words, for the person who confirms them."""

from collections.abc import Iterator
from datetime import time
from decimal import Decimal

from lastro import Reason, Wording
from lastro.flows.audit.terms import model as m
from lastro.flows.audit.terms.fields import Items


def _w(name: str, en: str, pt: str) -> tuple[str, Wording]:
    return name, Wording(f"terms.says.{name}", en=en, pt=pt)


_GISTS = dict(
    (
        _w("preco", "Item {codigo} costs {valor:money}.", "O item {codigo} custa {valor:money}."),
        _w("pacote", "Package {codigo} includes {inclui}.", "O pacote {codigo} inclui {inclui}."),
        _w("inclusao", "The price includes {inclui}.", "O valor inclui {inclui}."),
        _w("parte_de_procedimento", "The procedure includes {inclui}.", "O procedimento inclui {inclui}."),
        _w(
            "via_de_acesso",
            "Further procedures are paid {mesma_via:number}% by the same route, {via_diferente:number}% by another.",
            "Os demais atos são pagos a {mesma_via:number}% na mesma via e a {via_diferente:number}% em outra.",
        ),
        _w("escalonamento", "One act's procedures are paid {percentuais}.", "Num mesmo ato, pagam-se {percentuais}."),
        _w("urgencia", "Urgency adds {acrescimo:number}%.", "A urgência tem acréscimo de {acrescimo:number}%."),
        _w(
            "urgencia.undated",
            "Urgency adds {acrescimo:number}%. Until feriados lists the holidays, none is refused for its hours.",
            "A urgência tem acréscimo de {acrescimo:number}%. Sem as datas em feriados, nada se glosa pelo horário.",
        ),
        _w(
            "acomodacao",
            "A stay in {acomodacoes} adds {acrescimo:number}%.",
            "A internação em {acomodacoes} tem acréscimo de {acrescimo:number}%.",
        ),
        _w("equipe", "The team is paid: {percentuais}.", "A equipe recebe: {percentuais}."),
        _w("previa", "Prior authorisation is required.", "A autorização prévia é exigida."),
        _w("auxiliares", "Assistants paid: {quantidade}.", "Auxiliares pagos: {quantidade}."),
        _w("fator", "The price may be multiplied by {fator:number}.", "O valor é multiplicado por {fator:number}."),
        _w(
            "tabela",
            "Priced by {referencia}, {coluna}, with {ajuste}.",
            "O preço é o {coluna} da tabela {referencia}, com {ajuste}.",
        ),
        _w("cbhpm", "Priced by CBHPM, with {ajuste_porte} on the porte.", "Vale a CBHPM, com {ajuste_porte} no porte."),
        _w("opme", "An invoice is required.", "A nota fiscal é exigida."),
        _w("opme.taxa", "Paid at the invoice plus {taxa:number}%.", "Paga-se a nota fiscal mais {taxa:number}%."),
        _w("faturamento", "Bills are due in {dias} days.", "O prazo para apresentar a conta é de {dias} dias."),
        _w("recurso", "Appeals are due in {dias} days.", "O prazo para recorrer da glosa é de {dias} dias."),
        _w(
            "autorizacao",
            "Urgent care may be authorised in {dias} days.",
            "A urgência é autorizada em até {dias} dias.",
        ),
        _w("diaria_de_alta.True", "The day of discharge is paid.", "A diária do dia da alta é paga."),
        _w("diaria_de_alta.False", "The day of discharge is not paid.", "A diária do dia da alta não é paga."),
        _w("sobra.True", "An opened vial is paid whole.", "O frasco aberto é pago por inteiro."),
        _w("sobra.False", "Only the dose given is paid.", "Só a dose administrada é paga."),
        _w(
            "unidade",
            "One unit of {codigo} holds {dose:number} {unidade}.",
            "Uma unidade de {codigo} tem {dose:number} {unidade}.",
        ),
        _w("embalagem", "A pack of {codigo} has {unidades:number}.", "A embalagem de {codigo} tem {unidades:number}."),
        _w("edicao", "The edition is {arquivo}.", "A edição é {arquivo}."),
        _w("arredondamento", "Rounding is {modo}.", "O arredondamento é {modo}."),
        _w("revogacao", "Clause {substitui} is revoked.", "A cláusula {substitui} fica revogada."),
    )
)
_PARTS = dict(
    (
        _w("more", "{percent:number}% more", "acréscimo de {percent:number}%"),
        _w("less", "{percent:number}% less", "desconto de {percent:number}%"),
        _w("same", "no margin", "margem nula"),
        _w("percent", "{percent:number}%", "{percent:number}%"),
        _w("assistant", "assistant {rank}, {percent:number}%", "{rank}º auxiliar, {percent:number}%"),
        _w("05", "instrumentador, {percent:number}%", "instrumentador, {percent:number}%"),
        _w("member", "grauPart {rank}, {percent:number}%", "grauPart {rank}, {percent:number}%"),
    )
)
WHY = dict(
    (
        _w("wording", "not understood", "não entendida"),
        _w("exception", "has an exception", "tem uma exceção"),
        _w("incomplete", "part of the term is missing", "falta uma parte do termo"),
        _w("price", "an amount with no single code and price", "valor sem um só código e um só preço"),
        _w("rise", "a readjustment, at which the prices end", "reajuste, em cuja data os preços terminam"),
        _w("undated", "the addendum has no starting date", "o aditivo não tem data de início"),
        _w("unreadable", "could not be read", "não pôde ser lido"),
    )
)
_SHOWN_APART = {"tipo", "clausula", "citacao", "confirmado", "vigencia_inicio", "vigencia_fim", "lido_por"}


def gist(term: m.Term) -> Reason:
    """The term's main point, as a sentence."""
    values = dict(term)
    wording = _wording(term)
    for name in ("ajuste", "ajuste_porte"):
        if (margin := values.get(name)) is not None:
            values[name] = _PARTS["more" if margin > 0 else "less" if margin else "same"](percent=abs(margin))
    if isinstance(term, m.Ladder):
        values["percentuais"] = [_PARTS["percent"](percent=each) for each in term.percentuais]
    if isinstance(term, m.TeamShares):
        values["percentuais"] = [_share(role.zfill(2), percent) for role, percent in term.percentuais.items()]
    named = {name: value for name, value in values.items() if _uses(wording, name)}
    return wording(**{name: _plain(value) if isinstance(value, Items) else value for name, value in named.items()})


def details(term: m.Term) -> Iterator[str]:
    """What the gist leaves out, under the file's own keys."""
    wording = _wording(term)
    for name, value in term:
        stated = value != type(term).model_fields[name].default
        if stated and name not in _SHOWN_APART and not _uses(wording, name) and name not in ("para", "paga"):
            yield f"{name}: {_plain(value)}"


def _share(role: str, percent: Decimal) -> Reason:
    if "01" <= role <= "04":
        return _PARTS["assistant"](rank=role[-1], percent=percent)
    return _PARTS.get(role, _PARTS["member"])(rank=role, percent=percent)


def _wording(term: m.Term) -> Wording:
    if isinstance(term, m.PriorAuthorisation):
        return _GISTS["previa"]
    if isinstance(term, m.Urgency) and term.em_feriados and not term.feriados:
        return _GISTS["urgencia.undated"]
    values = dict(term)
    variant = "taxa" if values.get("taxa") is not None else values.get("paga")
    return _GISTS[values.get("para") or values["tipo"] + ("" if variant is None else f".{variant}")]


def _uses(wording: Wording, name: str) -> bool:
    return f"{{{name}}}" in wording.en or f"{{{name}:" in wording.en


def _plain(value: object) -> str:
    if isinstance(value, Items):
        return ", ".join((*value.tipos, *value.codigos, *(f"-{code}" for code in value.exceto)))
    if isinstance(value, bool):
        return "sim" if value else "não"
    if isinstance(value, time):
        return f"{value:%H:%M}"
    if isinstance(value, dict):
        return ", ".join(f"{name} {each}" for name, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
