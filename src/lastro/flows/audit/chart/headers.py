"""What a table's header means. Most are a dimension and a stage, as "Qtd. executada" and "Checado por" are."""

import re
from functools import lru_cache

from lastro.flows.audit.chart.tokens import tokens_of
from lastro.formats import fold

QUANTITY = r"qtde?|qt|quant|quantidade"
_DIMENSIONS = {
    "quantity": QUANTITY,
    "dose": r"dose|dosagem",
    "time": r"data|dt|dia|horas?|hr|horarios?|em|as",
    "who": r"por|usuario|login|profissional|responsavel|resp|funcionario|prestador",
}
_STAGES = {
    "ordered": r"(?:prescrit|previst|aprazad|programad|agendad|planejad|solicitad|requisitad|pedid)[oa]s?"
    r"|aprazamento|agendamento|previsao|solicitacao|presc|prescr|prev|apraz|prog|solic|req",
    "supplied": r"(?:dispensad|enviad|separad|fornecid|atendid)[oa]s?|entregues?|dispensacao|entrega|disp|dispens",
    "done": r"(?:administr|realiz|aplic|utiliz|instal|implant)(?:ad[oa]s?|acao)"
    r"|(?:checad|executad|coletad|usad|consumid|infundid|feit|gast)[oa]s?"
    r"|checagem|execucao|coleta|check|adm|admin|exec|realiz|aplic|util|utiliz|chec",
    "stopped": r"suspens[oa]|cancelad[oa]",
    "returned": r"devolvid[oa]s?|devolucao|dev|devol",
}
_GLUE = {"d", "da", "de", "do", "e", "evento"}
_KINDS = {
    ("quantity", ""): "count",
    ("quantity", "done"): "used",
    **{("quantity", stage): stage for stage in ("ordered", "supplied", "returned")},
    ("dose", ""): "dose",
    ("dose", "ordered"): "dose ordered",
    ("dose", "done"): "dose given",
    ("time", ""): "plain",
    ("time", "ordered"): "planned",
    ("time", "done"): "actual",
    ("time", "supplied"): "paperwork",
    ("time", "stopped"): "stopped",
    ("who", "done"): "doer",
    **{("who", stage): "aside" for stage in ("", "ordered", "supplied")},
    **{("", stage): stage for stage in _STAGES},
}
_MISLEADS = {
    "time": r"^(?:data|dt) (?:de )?adm$",  # of admission
    "quantity": r"apraz|agend|(?:administr|aplic)acao",  # an hour, or how much each dose is to be
    "dose": r"acao\b|\badm(?:in)?\b",
}
_OTHERS = {
    "status": r"situacao|status|evento|acao",
    "reason": r"motivo|justificativa",
    "times": r"horas?|horarios?(?: e checagem| checagem)?|aprazamento(?: e checagem| checagem)?",
    "shift": r"manha|tarde|noite",
    "actual": r"(?:data|hora|data hora|horario) real",
    "guide": r"(?:n[o ]*)?guia",
    "patient": r"paciente",
    "doer": r"executor|usuario",
    "aside": r"assinatura|ass|rubrica|visto|executante|circulante|prescritor|coren|seq|leito|lote|serie"
    r"|(?:n|no|nr|num)(?: (?:da )?(?:prescricao|seq))?|(?:reg |registro )?anvisa|fornecedor|fabricante",
    "place": r"setor|local",
    "code": r"(?:codigo|cod)(?: (?:d[eo] )?(?:item|produto|material|medicamento))?",
    "name": r"(?:(?:descricao|desc|nome) (?:d[eo] )?)?(?:(?:item(?: prescrito)?|descricao|medicamentos?|medicacao|droga"
    r"|farmaco|materia(?:l|is)|produto|procedimento|exame|prescricao|mat|med)(?: |$))+",
    "unit": r"apresentacao|unidade|unid|und|un|u ?m",
    "note": r"obs|observac\w+|anotac\w+|evolucao|registro",
    "plain": r"via(?: (?:de )?(?:adm|administracao|aplicacao))?|freq|frequencia|posologia|intervalo",
}


@lru_cache(maxsize=1024)
def column(header: str, value: str = "") -> str | None:
    """A header that is only a stage takes its dimension from its cell."""
    words = re.findall(r"[a-z0-9]+", fold(header))
    name = " ".join(words)
    if re.fullmatch(r"\d\d?(?:h| 00|h00)?", name):
        return "hour"
    if other := next((kind for kind, pattern in _OTHERS.items() if re.fullmatch(pattern, name)), None):
        return other
    words = [word for word in words if word not in _GLUE]
    dimensions, stages = (_named(words, parts) for parts in (_DIMENSIONS, _STAGES))
    if len(dimensions) + len(stages) != len(words) or len(set(dimensions)) > 1 or len(stages) > 1:
        return None
    if not stages and {"em", "as", "por"} & set(words):
        return None
    dimension = dimensions[0] if dimensions else _dimension_of(value)
    if _MISLEADS.get(dimension) and re.search(_MISLEADS[dimension], name):
        return None
    if dimension == "time" and re.search(r"(?:prescri|solicit|requisit|pedid)\w+ em|^(?:data|dt) .*solic", name):
        return "paperwork"  # when it was asked for, and not when it was due
    return _KINDS.get((dimension, "".join(stages))) if words else None


def is_past(header: str) -> bool:
    """A participle tells of an act, where "Horário de administração" may be only its schedule."""
    return bool(re.search(r"(?:[ai]d|feit)[oa]s?\b|\breal\b", fold(header)))


def _named(words: list[str], parts: dict[str, str]) -> list[str]:
    return [name for word in words for name, pattern in parts.items() if re.fullmatch(pattern, word)]


def _dimension_of(value: str) -> str:
    kinds = [each.kind for each in tokens_of(value)]
    if kinds == ["amount"]:
        return "dose"
    if "time" in kinds and not {"status", "tick", "blank"} & set(kinds):
        return "time"
    return "quantity" if value.isdigit() else ""
