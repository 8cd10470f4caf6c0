"""Text as terms: stems, whole words and pairs of stems, the same with or without accents."""

import re
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

import Stemmer

from lastro.core.text import fold

Term = int
"""A 64-bit hash. Stores hold these, so changing how any is made needs a migration that indexes again."""

_PORTUGUESE = frozenset(
    re.findall(
        r"\w+",
        """a o e as os ao aos um uma uns umas de da do das dos em na no nas nos num numa por pela pelo pelas pelos
        para pra pro com que se ou mas como qual quais quando onde quem quanto quantos quanta quantas porque eu ele
        ela eles elas voce me te lhe seu sua seus suas meu minha dele dela este esta estes estas esse essa esses essas
        isso isto aquele aquela deste desta desse dessa neste nesta nesse nessa ser sao foi foram era eram sera serao
        seja sejam sido sendo estao tem ter ha ja so tambem mais muito entre sobre ate""",
    )
)
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """a as do no an the of to in on at by for from with into and or but if then than that this these those it its
        is are was were be been being does did has have had will would should can could there their they we you your
        i he she what which who whom when where why how about""",
    )
)
_STOP_WORDS = _PORTUGUESE | _ENGLISH
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_ORDINAL_MARKS = str.maketrans("ºª", "  ")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_CAMEL_CASE = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b")
# Snowball knows these endings only with their accents, and leaves some plurals apart from their singulars.
_ENDINGS = {
    "cao": "ção", "coes": "ção", "ao": "ão", "oes": "ão", "encia": "ência", "encias": "ência", "ancia": "ância",
    "ancias": "ância", "avel": "ável", "aveis": "ável", "ivel": "ível", "iveis": "ível", "ais": "al", "ens": "em",
}  # fmt: skip
_ENDING = re.compile(rf"(?<=\w\w)(?:{'|'.join(_ENDINGS)})$")
_STEMMERS = Stemmer.Stemmer("portuguese", 0), Stemmer.Stemmer("english", 0)
_STEMMING = threading.Lock()


class Word(NamedTuple):
    text: str
    whole: Term
    stems: tuple[Term, Term]
    """As Portuguese and as English. A passage is indexed in one language, and a query asks in both."""


def term(*parts: str) -> Term:
    text = "\0".join(parts).encode(errors="replace")
    return int.from_bytes(blake2b(text, digest_size=8).digest())


def pair(first: Term, second: Term) -> Term:
    return (first * 0x9E3779B97F4A7C15 + second) & 0xFFFFFFFFFFFFFFFF


def tokens(text: str) -> list[str]:
    """Runs of letters and numbers, folded. "NR 35", "NR-35" and "nr35" are the same two; "35.4.2" is one."""
    return _TOKEN.findall(fold(text.translate(_ORDINAL_MARKS) if "º" in text or "ª" in text else text))


def is_stop_word(token: str) -> bool:
    return token in _STOP_WORDS


def words(found: Iterable[str]) -> list[Word]:
    """The tokens that carry meaning."""
    return [_word(token) for token in found if token not in _STOP_WORDS]


def keyword(word: Word) -> Term:
    """The term for a word in a title, an alias or a tag."""
    return pair(1, word.stems[0])


def index_terms(lines: Sequence[str]) -> tuple[list[Term], int]:
    """Every term of some lines, as often as it occurs, and the number of their words."""
    parts = [_HUMP.sub(" ", name) for line in lines for name in _CAMEL_CASE.findall(line)]
    tokenised = [tokens(line) for line in (*lines, *parts)]
    distinct = set().union(*tokenised)
    language = int(len(distinct & _ENGLISH) > len(distinct & _PORTUGUESE))
    terms: list[Term] = []
    length = 0
    for found in map(words, tokenised):
        stems = [word.stems[language] for word in found]
        terms += stems
        terms += [word.whole for word in found]
        terms += [pair(first, second) for first, second in pairwise(stems)]
        length += len(found)
    return terms, length


@lru_cache(maxsize=1 << 17)
def _word(token: str) -> Word:
    if token[0].isdigit():
        token = _number(token)
        return Word(token, term("word", token), (term("number", token),) * 2)
    accented = _ENDING.sub(lambda ending: _ENDINGS[ending[0]], token)
    with _STEMMING:
        portuguese, english = _STEMMERS[0].stemWord(accented), _STEMMERS[1].stemWord(token)
    return Word(token, term("word", token), (term("pt", fold(portuguese)), term("en", english)))


def _number(token: str) -> str:
    """One spelling for 06 and 6, for 4.812 and 4812, and for 2,00 and 2."""
    if _THOUSANDS.fullmatch(token):
        token = token.replace(".", "")
    if token.count(",") == 1:
        token = token.rstrip("0").rstrip(",")
    return token.lstrip("0") or "0" if token.isdigit() else token
