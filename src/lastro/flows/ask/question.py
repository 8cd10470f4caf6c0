"""A question's intent, topic, time and names, by its words alone."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from lastro.flows.ask.periods import Days, period_in
from lastro.formats import fold

Intent = Literal["status", "expiry", "reasons", "history"]

_INTENTS: dict[Intent, str] = {
    "history": r"historico|history|mud(?:ou|aram|ancas?)|alter(?:ou|ad[ao]s?|acoes)|changed?s?",
    "reasons": r"por ?que|motivos?|why|liberad[ao]s?|liberar|liberacao|releas\w+|bloquead[ao]|blocked|falta|imped\w+",
    "expiry": r"venc\w+|validade|expir\w+|ate quando|until when",
    "status": r"status|situacao|em dia|val(?:id[ao]?s?|e|ia|era|endo)|apt[ao]|fit|como (?:esta|estava|anda)\w*"
    r"|up to date|regular",
}
_TOPICS = {
    "permit": r"permiss(?:ao|oes)|permits?|pt|pet",
    "training": r"treinamentos?|treinad[ao]|cursos?|capacitacao|reciclagem|certificados?|trainings?|trained|courses?",
    "aso": r"aso|exames?|medic[ao]l?|aptidao|apt[ao]|fit(?:ness)?|exams?",
    "authorization": r"autoriza\w+|authori[sz]\w+",
    "ppe": r"epis?|equipamentos?|ppe|equipment",
}
_ACTIVITIES = {
    "NR10": r"eletric\w+|electric\w+",
    "NR33": r"espacos? confinados?|confined spaces?",
    "NR35": r"altura|heights?",
}
_KNOWN_THEN = r"sabia(?:mos)?|constava|knew|did we know|was known"
_ELSEWHERE = r"quem|who|onde|where|quant[ao]s?|how (?:many|much)"
_ANYONE = (
    r"quem|who|(?:quais|quantos|which|how many) (?:funcionarios|colaboradores|empregados|pessoas|employees|people)"
)
_PRONOUN = r"del[ae]|el[ae]|his|her|s?he"
_PARTICLES = frozenset({"de", "da", "do", "das", "dos"})
_FILLER = _PARTICLES | frozenset(
    """a o as os e em no na nos nas um uma qual quais que quando como para pra por com se nao ainda ja hoje agora atual
    esta estao estava estavam era eram foi foram tem tinha pode podia ser vai ia sobre me diga mostre favor ate dia
    funcionario funcionaria colaborador colaboradora empregado empregada matricula trabalho sr sra s
    trabalhar continua segue anda saber quero verifique confira posso podemos podera estara estarao sera serao ano
    estar ter teve fez ficou fica sido ou ao aos pelo pela seu sua mesmo entao afinal tudo ok isso
    diz dizer informe gostaria preciso voce obrigado ola oi bom boa tarde noite ultimo ultima momento sabe
    could would i we you it its this that been being any there or with by from last latest
    the of is are was were what when how does did do has have can cannot be will not yet still for on in at to about
    and now today current show tell please employee work""".split()  # noqa: SIM905 - a list of words reads best as words
)
_WORD = re.compile(r"\w+(?:[:./-]\w+)*|[^\w\s]")
_NORM = re.compile(r"\bnr[ -]?0*(\d+)(?:[ -]?(sep|sup|res))?\b")


@dataclass(frozen=True)
class Name:
    """A run of words that may name someone or something."""

    words: tuple[str, ...]
    is_proper: bool
    """It is capitalised or is a code, so finding nothing by it is worth saying."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True)
class Question:
    intent: Intent | None
    """None for what the facts' templates cannot answer."""
    topics: tuple[str, ...]
    codes: tuple[str, ...]
    """The courses or activities that it names, such as NR10."""
    period: Days | None
    as_known_then: bool
    names: tuple[Name, ...]
    has_pronoun: bool
    asks_for_a_list: bool
    """As in "who has an expired training?"."""


def read(text: str, today: date) -> Question:
    spelling = {fold(word): word for word in _WORD.findall(text)}
    period, rest = period_in(" ".join(fold(text).split()), today)
    codes = tuple(f"NR{number}{part.upper()}" for number, part in _NORM.findall(rest))
    rest = _NORM.sub(" , ", rest)

    def has(pattern: str) -> bool:
        return bool(re.search(_whole(pattern), rest))

    intent = None if has(_ELSEWHERE) else next((name for name, pattern in _INTENTS.items() if has(pattern)), None)
    topics = tuple(name for name, pattern in _TOPICS.items() if has(pattern))
    codes += tuple(code for code, pattern in _ACTIVITIES.items() if has(pattern))
    known = _whole("|".join([*_INTENTS.values(), *_TOPICS.values(), *_ACTIVITIES.values(), _KNOWN_THEN, _PRONOUN]))
    spaced = re.sub(r"\b(wp|pt|pet) (?=\d)", r"\1-", rest)
    names = _names(_WORD.findall(re.sub(known, " , ", spaced)), spelling, first=fold(text).split()[0])
    if not intent and has(_KNOWN_THEN):
        intent = "status"
    is_of_standing = has(r"vencid[ao]s?|venc(?:e|em|eu|eram|endo)|expir(?:ed|es|ing)") or has(_INTENTS["status"])
    asks_for_a_list = has(_ANYONE) and bool(codes or set(topics) - {"permit"}) and is_of_standing
    return Question(intent, topics, codes, period, has(_KNOWN_THEN), names, has(_PRONOUN), asks_for_a_list)


def _whole(pattern: str) -> str:
    return rf"(?<![\w:-])(?:{pattern})(?![\w:-])"


def _names(words: list[str], spelling: dict[str, str], first: str) -> tuple[Name, ...]:
    """A code stands alone. Other words run together, across "de" and "da"."""

    def case_of(word: str) -> tuple[bool, bool]:
        return spelling.get(word, word).islower(), spelling.get(word, word).isupper()

    runs: list[list[str]] = [[]]
    for word, following in zip(words, [*words[1:], ","], strict=False):
        if word.isdigit() and following.isalpha() and following not in _FILLER:  # "8 horas" is nobody's id
            runs.append([])
        elif any(map(str.isdigit, word)):
            runs += [[word], []]
        elif runs[-1] and word.isalpha() and word not in _FILLER and case_of(word) != case_of(runs[-1][0]):
            runs.append([word])  # as in "pagamento de João"
        elif word[0].isalnum() and (word not in _FILLER or (word in _PARTICLES and runs[-1])):
            runs[-1].append(word)
        else:
            runs.append([])
    names = []
    for run in runs:
        while run and run[-1] in _PARTICLES:
            run.pop()
        if written := tuple(spelling.get(word, word) for word in run):
            is_code = bool(re.fullmatch(r"\D+\d.*", run[0]))
            is_proper = is_code or any(each.istitle() and fold(each) != first for each in written)
            names.append(Name(written, is_proper))
    return tuple(names)
