"""What contracts regularly say of doctors' fees. A reader gives nothing where it is in doubt."""

import re
from collections.abc import Iterator

from lastro.flows.audit.cells import brazilian
from lastro.flows.audit.terms.proposal.sentences import AMOUNT, MONEY, PERCENT, Sentence, labelled, signed
from lastro.flows.audit.terms.syntax import Entry

PROCEDURES = {"tipos": ["procedimento"]}
SURGERIES = {"codigos": ["3*"], "tabela": "22"}

_ROUTES = {
    "mesma_via": r"mesma (?:via|incisao)|via unica|unica via",
    "via_diferente": r"(?:vias?|incis\w+)(?: de acesso)? (?:diferente|distint|divers)"
    r"|(?:diferentes|distintas|outra)(?: as)? via",
}
_ORDINAL = r"\b(?:{}|{}[o°]?)(?= ?(?:,|e\b|auxiliar))(?<![.,]\d)"
_TEAM = {
    "01": _ORDINAL.format("primeiro", 1),
    "02": _ORDINAL.format("segundo", 2),
    "03": _ORDINAL.format("terceiro", 3),
    "04": _ORDINAL.format("quarto", 4),
    "05": "instrumentador",
    "rest": "demais",
}
_CBHPM_PARTS = {"porte": r"\bportes?\b", "uco": r"\buco\b|custo operacional", "filme": r"\bfilme"}
_PORTE_VALUE = re.compile(rf"\b(1[0-4]|0?[1-9]) ?([abc])\b[ |:=–-]*(?:r\$ ?)?({AMOUNT})")
_HOUR = r"(\d\d?)(?:[h:](\d\d)h?| ?h(?:oras|s)?)"
_WINDOW = re.compile(rf"{_HOUR}(?: de um dia)? (?:e|as|a|ate)(?: as)? {_HOUR}")
_NOT_A_PLAIN_URGENCY = (
    r"diaria|consulta|exame|meio.dia|manha|tarde|(?:sabado|domingo)s?,? (?:das|entre as|apos|a partir)"
)
_SURGICAL = r"\b(?:procedimento|ato|honorario|porte|atendimento)s?(?: medicos?)?[ -]cirurgic|\bcirurgias?\b"
_BESIDES_SURGERY = r"clinic|diagnostic|anestes|\bpartos?\b|visita|demais|outros|\be (?:os )?procedimentos"
_ROOMS = {"apartamento": "apartamento", "quarto privativo": "quarto privativo", "uti": r"\buti\b"}


def access(sentence: Sentence) -> Iterator[Entry]:
    shares = labelled(sentence.text, _ROUTES)
    if shares and not sentence.has("bilatera") and len({share.start() for share in shares.values()}) == len(shares):
        yield {"tipo": "via_de_acesso", "itens": SURGERIES} | {name: _paid(each) for name, each in shares.items()}


def ladder(sentence: Sentence) -> Iterator[Entry]:
    steps = sentence.percents
    ranked = sentence.has(r"segundo|\b2[o°]|demais") and sentence.has("mesmo (?:ato|tempo)|multipl|simultane")
    descends = steps[:1] == ["100"] and steps == sorted(set(steps), key=brazilian, reverse=True)
    if ranked and descends and len(steps) > 1 and not sentence.has(r"\bvias?\b|auxiliar|redu|desconto|bilateral"):
        yield {"tipo": "escalonamento", "itens": SURGERIES, "percentuais": steps}


def team(sentence: Sentence) -> Iterator[Entry]:
    if not sentence.has("auxiliar|instrumentador") or sentence.has("anestes|redu|desconto"):
        return
    shares = {name: found[1] for name, found in labelled(sentence.text, _TEAM).items()}
    if rest := shares.pop("rest", None):
        last = max((name for name in shares if name != "05"), default="04")
        shares |= {name: rest for name in ("02", "03", "04") if name > last}
    if shares:
        yield {"tipo": "equipe", "itens": PROCEDURES, "percentuais": dict(sorted(shares.items()))}


def urgency(sentence: Sentence) -> Iterator[Entry]:
    urgent = sentence.is_about("urgencia|emergencia")
    if not (urgent or sentence.has("horarios? especia")) or not (rise := _rise(sentence)):
        return
    kinds = ["outros"] * sentence.has(r"\btaxas?\b") + ["procedimento"] * sentence.has(
        r"honorario|\batos\b|\bportes?\b"
    )
    if not (items := _narrowed(sentence, {"tipos": kinds or ["procedimento"]})):
        return
    entry: Entry = {"tipo": "urgencia", "itens": items, "acrescimo": rise}
    window = _WINDOW.search(sentence.text)
    if len(re.findall(_HOUR, sentence.text)) != 2 * bool(window) or (sentence.has("noturn") and not window):
        return
    if sentence.has(_NOT_A_PLAIN_URGENCY) or (sentence.has("horarios? especia") and not window):
        return
    if window:
        entry |= {"das": f"{window[1]:0>2}:{window[2] or '00'}", "ate": f"{window[3]:0>2}:{window[4] or '00'}"}
    if days := [day for day in ("sabado", "domingo") if sentence.has(f"{day}|fi(?:m|ns|nais) de semana")]:
        entry["dias_da_semana"] = days
    if sentence.has("feriado"):
        entry["em_feriados"] = True
    if sentence.has("mais da metade"):
        entry["criterio"] = "mais_da_metade"
    yield entry if urgent else entry | {"exige_urgencia": False}


def room(sentence: Sentence) -> Iterator[Entry]:
    rooms = [name for name, pattern in _ROOMS.items() if sentence.has(pattern)]
    doubled = sentence.has(r"\bdobr(?:o|ad)") and not sentence.percents
    of_fees = sentence.is_about("honorario|porte") and not sentence.has(
        r"urgencia|diaria|para (?:os )?planos? (?!com|de apart|que)"
    )
    items = _narrowed(sentence, PROCEDURES)
    if "apartamento" in rooms and of_fees and items and (rise := "100" if doubled else _rise(sentence)):
        yield {"tipo": "acomodacao", "itens": items, "acrescimo": rise, "acomodacoes": rooms}


def cbhpm(sentence: Sentence) -> Iterator[Entry]:
    """One part of the formula. Contracts spread it over several clauses and a table."""
    cells = " ".join(value for _, value in sentence.passage.cells).lower()
    found = _PORTE_VALUE.findall(sentence.text) or _PORTE_VALUE.findall(cells)
    if found and sentence.is_about("porte|cbhpm"):
        yield {"tipo": "cbhpm", "portes": {f"{int(n)}{c.upper()}": value.replace(".", "") for n, c, value in found}}
        return
    if not sentence.has(r"cbhpm|\buco\b|\bfilme") or sentence.has("urgencia|auxiliar|anestes|apartamento|via de"):
        return
    entry: Entry = {}
    priced = {name: _CBHPM_PARTS[name] for name in ("uco", "filme")}
    for part in re.split(r";|,? (?:e|com|sendo) (?=[ao] (?:uco|filme|unidade|metro|valor)|uco|filme)", sentence.text):
        entry |= {name: each[1].replace(".", "") for name, each in labelled(part, priced, MONEY).items()}
        margins = labelled(part, _CBHPM_PARTS)
        if not margins and len(alone := list(PERCENT.finditer(part))) == 1 and not re.search(r"\buco|filme", part):
            margins = {"geral": alone[0]}
        entry |= {f"ajuste_{name}": margin for name, each in margins.items() if (margin := signed(each))}
    if sentence.has("cbhpm") and (scope := _what_cbhpm_prices(sentence)):
        entry["itens"] = scope
    if entry:
        yield {"tipo": "cbhpm", **entry}


def _what_cbhpm_prices(sentence: Sentence) -> Entry | None:
    if sentence.has(r"honorario|procedimentos (?:medicos|serao|sao)"):
        return PROCEDURES
    return (
        {"codigos": ["4*"], "tabela": "22"} if sentence.has(r"\bsadt|\bexames (?:serao|sao|complementares)") else None
    )


def _narrowed(sentence: Sentence, items: Entry) -> Entry | None:
    """A surcharge on surgeries is not one on exams. None where it names surgeries and something else."""
    if not sentence.has(_SURGICAL):
        return items
    return SURGERIES if items == PROCEDURES and not sentence.has(_BESIDES_SURGERY) else None


def _rise(sentence: Sentence) -> str | None:
    found = list(PERCENT.finditer(sentence.text))
    margin = signed(found[0]) if len(found) == 1 else None
    return margin if margin and not margin.startswith("-") else None


def _paid(share: re.Match[str]) -> str:
    """`Redução de 30%` pays 70, and `redução para 70%` does too."""
    cut = re.search(r"(?:reducao|redutor|desconto|deflator|reduzid\w+) (?:de|em) $", share.string[: share.start()])
    return str(100 - brazilian(share[1])).replace(".", ",") if cut else share[1]
