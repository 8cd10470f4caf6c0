"""The engine's names, in the words of the people who use the console."""

import re
from collections.abc import Iterable
from typing import get_args

from lastro.core.evidence import Citation
from lastro.core.text import fold
from lastro.core.wording import Language, Reason
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.server.console.labels import LABELS

_REWORDED = {
    "choice_edits": ("The case goes on with what you enter.", "O caso segue com o que você informar."),
    "choice_sends_back": ("The work is done again, with your reason.", "O trabalho é refeito, com o seu motivo."),
    "choice_overrules": ("The case goes on with the work as it is.", "O caso segue com o trabalho como está."),
    "choice_goes_ahead": ("It goes ahead, with what is shown here.", "Prossegue, com o que está aqui."),
    "choice_done": (
        "It is recorded as done, with what you enter, and never sent again.",
        "Fica registrado como feito, com o que você informar, e nunca é reenviado.",
    ),
}
"""The engine's sentences that name a type or a function."""
_ACCENTED = {
    fold(each): each
    for each in [
        "acomodações",
        "acréscimo",
        "autorização",
        "cláusula",
        "código",
        "crédito",
        "critério",
        "débito",
        "descrição",
        "diária",
        "execução",
        "horário",
        "início",
        "lançamento",
        "matrícula",
        "não",
        "número",
        "observação",
        "preço",
        "redução",
        "referência",
        "situação",
        "unitário",
        "urgência",
        "vigência",
    ]
}
"""Portuguese words that the names of columns and elements spell without accents."""
_FOR_A_TERMINAL = re.compile(r"`lastro |\s--[a-z]")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z`])")
_RECORD_ID = re.compile(rf" \({KNOWLEDGE_ID.pattern}\)")
_FIRST_SENTENCE = re.compile(r"(.{20,}?[.?!])\s+(.*)", re.DOTALL)
_PART_BREAK = re.compile(r"\.(?=[^\W\d])")
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_PLACES = {"page": "página", "lines": "linhas", "line": "linha", "row": "linha"} | {
    "paragraph": "parágrafo",
    "clause": "item",
    "section": "seção",
    "columns": "colunas",
    "table": "tabela",
}
_PLACE = re.compile(rf"\b({'|'.join(_PLACES)})(?= [0-9])|^section(?= )")


def word(kind: str, name: str) -> Reason:
    """A name that is not known here, such as one from a user's own flow, is only tidied."""
    if known := LABELS.get(kind, {}).get(name):
        return Reason.in_both(en=known[0], pt=known[1])
    tidy = re.sub(r"[_-]+", " ", name).strip()
    if kind in ("column", "field", "term"):
        tidy = " ".join(_ACCENTED.get(each.lower(), each) for each in tidy.split())
    return Reason.of(tidy[:1].upper() + tidy[1:])


def name_of(kind: str, said: str, others: Iterable[str] = ()) -> str | None:
    """The name, among `others` and those known here, whose `word` this is in some language."""
    for name in (*others, *LABELS[kind]):
        if any(fold(word(kind, name).say(each)) == fold(said.strip()) for each in get_args(Language)):
            return name
    return None


def predicate(name: str) -> Reason:
    """`training:NR10.validUntil` reads "Training NR10, valid until"."""

    def said(part: str, language: Language) -> str:
        kind, colon, code = part.partition(":")
        if colon or knows("kind", kind):
            return f"{word('kind', kind).say(language)} {code}".strip()
        if knows("predicate", part):
            return word("predicate", part).say(language)
        return _WORD_BREAK.sub(" ", part).lower()

    en, pt = (", ".join(said(part, each) for part in _PART_BREAK.split(name)) for each in get_args(Language))
    return Reason.in_both(en=en[:1].upper() + en[1:], pt=pt[:1].upper() + pt[1:])


def knows(kind: str, name: str) -> bool:
    return name in LABELS[kind]


def plainly(reason: Reason) -> Reason:
    return Reason.in_both(en=both[0], pt=both[1]) if (both := _REWORDED.get(reason.code)) else reason


def for_a_browser(hint: str) -> str:
    """Without its sentences that tell which command to run."""
    return " ".join(each for each in _SENTENCE_END.split(hint) if not _FOR_A_TERMINAL.search(f" {each}"))


def headline(question: str) -> tuple[str, str]:
    """Its first sentence and the rest, without the ids of records, which are shown beside it."""
    text = _RECORD_ID.sub("", question)
    return (found[1], found[2]) if (found := _FIRST_SENTENCE.fullmatch(text)) else (text, "")


def place_of(citation: Citation) -> Reason:
    if KNOWLEDGE_ID.fullmatch(citation.version):
        subject, _, name = citation.locator.partition(" ")
        code, what = subject.partition(":")[2] or subject, predicate(name)
        return Reason.in_both(en=f"{code} · {what.say('en')}", pt=f"{code} · {what.say('pt')}")
    place = citation.locator.replace("!row ", ", row ")
    if citation.page and not place.startswith("page "):
        place = f"{place}, page {citation.page}"
    return Reason.in_both(en=place, pt=_PLACE.sub(lambda found: _PLACES[found[0]], place))
