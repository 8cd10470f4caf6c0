"""What a sentence that names no billed item is about. It is harmless only if each of its clauses is known to be."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lastro.flows.audit.chart import routine
from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.tokens import DATE
from lastro.formats import fold

DRUGS, THINGS, SUPPLIES = "drugs", "things", "supplies"
"""Kinds that are wider than the routine's. Supplies are the things of no known kind, which any care may use."""


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)[ao]?s?$", "", word)


def _root(word: str) -> str:
    return re.sub(r"(?<=.....)(?:[ai]d[oa]s?|[aei]ndo|[oei]u|[aei]r|acao|acoes|[aeo])$", "", word)


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(_stem, words.split()))


_GLUE, _STATE, _TOPICS, _DOING, _OUTCOMES, _INTACT = map(
    _stems, (routine.GLUE, routine.STATE, routine.TOPICS, routine.DOING, routine.OUTCOMES, routine.INTACT)
)
_KINDS = {kind: _stems(words) for kind, words in routine.KINDS.items()}
_SUBJECTS = _TOPICS.union(*_KINDS.values())
_KNOWN = _GLUE | _STATE | _DOING | _SUBJECTS
_BY_ROOT = {_root(word): word for word in f"{routine.STATE} {routine.TOPICS}".split() if not word.startswith("medic")}
_ONLY_WHEN = ("apos", "depois", "enquanto", "junto", "antes", "durante", "quando")
_MEANS = ("apos", "depois", "enquanto", "junto", "com", "c/", "sob")
_PLACES = _stems("em no na ao pelo pela")

_WHEN = re.compile(rf"{DATE}|\b\d\d?(?::\d\d|h\d\d|(?:/\d\d?)? ?h(?:s|oras?)?)\b|\b\d+[o°] (?=(?:po|dpo|dia|dih)\b)")
_OPERATED = re.compile(r"\b(po|poi|dpo|operatorio(?: imediato)?) de \w+")
_CARE = re.compile(
    rf"{v.CARE}|exame fisico|passagem de plantao|chamar a \w+ se necessario"
    r"|cuidados (?:gerais|d[ae] (?:enfermagem|equipe|rotina))|aos cuidados"
    r"|desprezad[oa]s? \d+ ?ml de (?:diurese|urina)|estavel durante (?:todo )?o procedimento"
)
_SHORTHAND = re.compile(rf"\b(?:{'|'.join(v.SHORTHAND)})\b")
_CLAUSE = re.compile(
    r"((?<!\d),|,(?!\d)|[;|()]| - |\. |(?=\+ ?\d)"
    r"|\b(?:e|mas|porem|enquanto|junto|depois|com|c/|apos|antes|durante|para|sob|sendo|quando|devido)(?!\w))"
)
_OF_A_DOSE = re.compile(
    r"\d ?(?:mg(?!/dl)|mcg|g|ui|meq)\b|\b(?:ev|im|sc|amp|ampolas?|comprimidos?|doses?|medica[cdm]\w+|remedios?)\b"
    r"|\b(?:analgesi|anti|seda|parenteral|infus|injec|repique|resgate)"
)
_NEED, _POINTS_ON = re.compile(rf"\b(?:{routine.NEEDS})"), re.compile(rf"[\d?]|\b(?:{routine.POINTS_ON}|{v.GIVEN})\b")
_ABSENT = re.compile(
    r"\bsem (?!recusa|obje|opos|resist|sucesso|efeito|exito)"
    r"[a-z]+(?: (?:ou|nem|de) [a-z]+| [a-z]{4,})?(?=[,.;]| e |$)"
)
_BY_MEANS = re.compile(r"\b(?:por|pel[oa]|ao?|em|n[oa])\b")
_ARRIVES, _OF_DRUGS, _THE_ORDERS = (re.compile(rf"\b(?:{each})\b") for each in (v.ARRIVES, v.OF_DRUGS, v.THE_ORDERS))
_FROM = re.compile(r"\b(?:[dn][ao]|pel[ao]|por|via|em) ")
_AT_OR_BY = re.compile(
    r"\b(?:(?P<verb>\w+) (?:n[oa]|em|d[oa]|pel[oa]|por)s?|conforme|segundo) (?P<who>\w+(?: de \w+)?)"
)
_OF_AN_ACT = re.compile(r"\w{2,}(?:[ai]d[oa]s?|[oei]u|[aei]ndo|ei)|feit[oa]s?|fez|fiz|troca|nov[oa]")


@dataclass(frozen=True, slots=True)
class Remark:
    kinds: frozenset[str]
    """Those of which it may record a use."""
    explained: bool
    """Each clause tells of the patient, of routine care, or of a thing of a known kind."""
    routine: bool
    """It tells of the patient or of routine care, with no need to be treated, and its other words hint at no dose."""
    acts: bool
    """What is not explained has a verb, or a figure that measures nothing known."""
    by_others: bool
    """It tells of an arrival, or of an act, with a place, an agent or a source that is not known."""


def remark_of(folded: str) -> Remark:
    text = _CARE.sub(" banho ", _WHEN.sub(" ", _OPERATED.sub(r"\1", _spelled_out(folded))))
    text = re.sub(r"\bp(?=[:=]? ?\d)", "pulso", text)
    text = _ABSENT.sub(lambda found: found[0] if _hints_at_a_dose(found[0]) else "sem queixa", text)
    kinds: set[str] = set()
    rest: list[tuple[str, str]] = []
    subject = False
    pieces = ["", *_CLAUSE.split(text)]
    for joint, clause in zip(pieces[::2], pieces[1::2], strict=True):
        words = _words(clause)
        stems = [_stem(word) for word in words]
        kinds |= _kinds_used(clause, words)
        if not _is_explained(clause, stems, subject=subject):
            rest.append((joint, clause))
        if stems:
            subject = joint not in _ONLY_WHEN and not _SUBJECTS.isdisjoint(stems)
    if not rest and _words(text) and all(_stem(word) in _GLUE for word in _words(text)):
        rest = [("", text)]  # "Mantido." is said of something above
    clauses = [clause for _, clause in rest]
    arrives = bool(_ARRIVES.search(folded)) and any(map(_FROM.search, clauses))
    usual = len(_WHEN.findall(folded)) <= folded[:1].isdigit() and _is_routine(text, rest)
    return Remark(
        frozenset(kinds), not rest, usual, any(map(_acts, clauses)), arrives or any(map(_names_others, clauses))
    )


def is_known(word: str) -> bool:
    return _stem(word) in _KNOWN or word.endswith(("ologista", "atra"))


@lru_cache(maxsize=4096)
def kinds_of(description: str, *, drug: bool) -> frozenset[str]:
    """Those of a billed item."""
    own = _kinds(_words(_spelled_out(fold(description))))
    return frozenset({DRUGS, *own} if drug else {THINGS, *(own or [SUPPLIES])})


def _is_explained(clause: str, stems: list[str], *, subject: bool) -> bool:
    """`subject` is whether the clause before names a meal, a care or a thing."""
    head = next((index for index, stem in enumerate(stems) if stem in _SUBJECTS), None)
    lead = stems[:head]
    if "?" in clause or _OF_A_DOSE.search(clause):
        return False
    if (head is None and _OF_DRUGS.search(clause)) or (_THE_ORDERS.search(clause) and _TOPICS.isdisjoint(stems)):
        return False
    if not all(map(is_known, _words(clause)[:head])):
        return False
    done = not _DOING.isdisjoint(lead)
    if head is not None:
        if stems[head] not in _TOPICS and _has_a_verb([word for word in _words(clause) if not is_known(word)]):
            return False  # a line or a tube is also the way by which something else is given
        # "Feito no almoço" does not say what, and "PA 180x100 feito ..." goes on to something else.
        return not (done and lead[-1] in _PLACES) and not _turns_to_an_act(clause)
    if done:
        return subject and not re.search(r"\d", clause) and _OUTCOMES.issuperset(_DOING.intersection(lead))
    if _STATE.isdisjoint(stems):
        return not re.search(r"[^a-z\s.:*#_/–—-]|\bnao\b|\b(?:nov|outr)[oa]|\bmais\b", clause)
    return True


def _is_routine(text: str, rest: list[tuple[str, str]]) -> bool:
    """`rest` has each clause that is not explained, after the word that joins it to the one before."""
    if _NEED.search(text.replace("sem queixa", "")) or _kinds(_words(text)) - {"theatre"}:
        return False
    return all(joint not in _MEANS and _describes(clause) for joint, clause in rest)


def _describes(clause: str) -> bool:
    """Its unknown words only qualify a state or a care: none is an act, or the means of one."""
    words = _words(clause)
    stems = set(map(_stem, words))
    if _hints_at_a_dose(clause) or _BY_MEANS.search(clause) or _DOING & stems or not (_STATE | _TOPICS) & stems:
        return False
    return not _has_a_verb(words) if _TOPICS.isdisjoint(stems) else not (_turns_to_an_act(clause) and " de " in clause)


def _hints_at_a_dose(text: str) -> bool:
    return any(each.search(text) for each in (_OF_A_DOSE, _OF_DRUGS, _THE_ORDERS, _POINTS_ON))


def _acts(clause: str) -> bool:
    words = _words(clause)
    return _has_a_verb(words) or (bool(re.search(r"\d", clause)) and _STATE.isdisjoint(map(_stem, words)))


def _names_others(clause: str) -> bool:
    found = _AT_OR_BY.search(clause)
    return bool(found and _has_unknown(found["who"]) and (not found["verb"] or _OF_AN_ACT.fullmatch(found["verb"])))


def _turns_to_an_act(clause: str) -> bool:
    verbs = (found for found in re.finditer(r"[a-z]+", clause) if _has_a_verb([found[0]]))
    return any(
        re.search(r"\d", before) or (any(_stem(word) in _SUBJECTS for word in _words(before)) and _has_unknown(after))
        for before, after in ((clause[: found.start()], clause[found.end() :]) for found in verbs)
    )


def _has_unknown(text: str) -> bool:
    return not all(map(is_known, _words(text)))


def _kinds_used(clause: str, words: list[str]) -> set[str]:
    kinds = _kinds(words)
    if kinds and _has_a_verb(words):
        return {*kinds, SUPPLIES}
    looked_at = not _INTACT.isdisjoint(map(_stem, words)) and not _has_unknown(clause)
    return set() if looked_at and not re.search(r"\d", clause) else kinds


def _has_a_verb(words: list[str]) -> bool:
    said_of_the_patient = (_STATE | _GLUE) - {"nov"}
    return any(_OF_AN_ACT.fullmatch(word) and _stem(word) not in said_of_the_patient for word in words)


def _kinds(words: list[str]) -> set[str]:
    stems = set(map(_stem, words))
    return {kind for kind, own in _KINDS.items() if own & stems}


def _spelled_out(folded: str) -> str:
    return _SHORTHAND.sub(lambda found: v.SHORTHAND[found[0]], folded)


def _words(text: str) -> list[str]:
    """An unknown form of a routine verb is given as the word that is known."""
    words = re.findall(r"[a-z]+(?:(?<=o)2)?", text)
    return [word if _stem(word) in _KNOWN else _BY_ROOT.get(_root(word), word) for word in words]
