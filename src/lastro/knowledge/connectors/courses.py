"""What people call a course, and what they write of how it went."""

import re
from collections.abc import Mapping
from typing import Literal

from lastro.core.wording import Wording
from lastro.knowledge.connectors.declaration import Activity
from lastro.knowledge.facts.fields import Unfit
from lastro.readers.tables.header import words_of

Situation = Literal["done", "expired", "not done"]

_NORM = re.compile(r"\bnr ?0*(\d{1,2})(?!\d)")
_VARIANTS = {"SEP": r"sep\b|complementar|potencia", "SUP": r"supervis|sup\b", "RES": r"resgat|salvamento|res\b"}
_BASIC = r"basico|vigia|autorizado"
_TITLE_WORD = re.compile(
    r"\d+\w{0,5}|[aeoh]|[dn][aeo]s?|em|com|para|ou|hs|hrs?|horas?|ead|online|presencial|modulo|turma|anexo|i+|anual|bienal"
    r"|cursos?|treinamentos?|capacitacao|certificados?|norma|regulamentadora|trainings?|courses?|at|in|of"
    r"|seguranca|saude|trabalhos?|trabalhador(?:es)?|servicos?|instalacoes|sistemas?|eletri\w+|alta|baixa|tensao"
    r"|alturas?|espacos?|confinados?|entrada|equipe|emergencia|safety|work|heights?|confined|spaces?|electric\w+"
    r"|epis?|cipa|maquinas?|equipamentos?|protecao|individual|inflamaveis|combustiveis|incendios?|construcao|ergonomia"
    r"|data|date|ate|until|ultim[ao]|controle|planilha|lista|(?:valid|venc|expir|proxim|realiz|conclu|complet|emiss)\w*"
    r"|sep|sup|res|(?:complementar|potencia|supervis|resgat|salvamento|basic|vigia|autorizad)\w*"
    r"|(?:recicl|periodic|atualiz|renova|inicia|initial|formacao)\w*"
)
"""All that the title of an NR's course may have beside the norm. With any other word it may be a talk about it."""
_KINDS = {"PERIODIC": r"recicl|periodic|atualiz|renova", "INITIAL": r"inicial|initial|formacao"}
_SITUATIONS: dict[Situation, str] = {
    "not done": r"\bnao\b|\bnot\b|reprov|failed|agendad|programad|previst|pendente|cancel|revog|revok|invalid|ausente"
    r"|faltou|andamento|inscrit|incomplet|scheduled|pending",
    "expired": r"vencid|expirad|expired",
    "done": r"^$|valid|vigente|\bok\b|aprovad|conclu|realizad|em dia|no prazo|vencer|vence\b|vencendo|passed|completed",
}

_WHICH_COURSE = Wording(
    "connectors.which_course",
    en='"{text}" could be more than one course. Give each a row, or say which it is under "courses".',
    pt='"{text}" pode ser mais de um curso. Dê uma linha a cada um, ou diga qual é em "courses".',
)
_WHICH_SITUATION = Wording(
    "connectors.which_situation",
    en='"{text}" does not say whether the training was passed. Write válido, vencido, pendente or reprovado.',
    pt='"{text}" não diz se o treinamento foi concluído. Escreva válido, vencido, pendente ou reprovado.',
)


def course_of(text: str, declared: Mapping[str, Activity]) -> Activity | None:
    """One that is declared, or an NR's. `declared` is by `words_of` its name."""
    words = words_of(text)
    if words in declared or not (norms := set(_NORM.findall(words))):
        return declared.get(words)
    rest = _NORM.sub(" ", words)
    variants = [code for code, pattern in _VARIANTS.items() if _has(pattern, rest)]
    if (
        len(norms) > 1
        or len(variants) + _has(_BASIC, rest) > 1
        or re.search(r"\bnr ?\d+ (e |ou )?\d\d\b(?! ?h)", words)
    ):
        raise Unfit(_WHICH_COURSE(text=text))
    if not all(map(_TITLE_WORD.fullmatch, rest.split())):
        return None
    return Activity.model_validate({"course": f"NR{int(norms.pop()):02}{''.join(variants)}", "kind": kind_of(text)})


def names_a_norm(text: str) -> bool:
    return _NORM.search(words_of(text)) is not None


def other_course(text: str) -> Activity | None:
    code = re.sub(r"[^A-Z0-9]", "", words_of(text).upper())
    return Activity.model_validate({"course": code}) if code else None


def kind_of(text: str) -> str | None:
    return next((kind for kind, pattern in _KINDS.items() if _has(pattern, words_of(text))), None)


def situation_of(text: str) -> Situation:
    for situation, pattern in _SITUATIONS.items():
        if re.search(pattern, words_of(text)):
            return situation
    raise Unfit(_WHICH_SITUATION(text=text))


def _has(pattern: str, words: str) -> bool:
    return re.search(rf"\b(?:{pattern})", words) is not None
