"""From a sentence to a `Statement`, by word lists and endings. It is no parser, and errs toward doubt."""

import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import Stemmer

from lastro.core.text import fold
from lastro.core.wording import Language
from lastro.inference.claims import lexicon
from lastro.inference.claims.quantities import quantities_in
from lastro.inference.claims.statements import Clause, Cue, Statement, Term, Token
from lastro.inference.claims.verbs import TALK, verb_of

LONGEST = 2000
"""Characters. A longer text is not read as one sentence, and proves nothing."""

_TOKEN = re.compile(r"[^\W_]+|[,;:]")
_STEMMERS = {"pt": Stemmer.Stemmer("portuguese", 0), "en": Stemmer.Stemmer("english", 0)}
_STEMMING = threading.Lock()
_INFINITIVE = re.compile(r"\w{2,}[aei]r(?:em)?")


_MARKS = Cue("uncertain", "?"), Cue("intended", "[ ]"), Cue("cancelled", "~~")


def read(text: str, *, lead: str = "", language: Language = "pt", is_row: bool = False) -> Statement:
    """`lead` is what the sentence stands under, such as "Next steps", and `language` settles a tie."""
    language = lexicon.language_of_text(text, language)
    tokens = list(_tokens(text, language)) if len(text) <= LONGEST else []
    clauses = [_clause(part, text, language) for part in ([tokens] if is_row else _parts(tokens, language)) if part]
    whole = tuple(cue for each in clauses for cue in each.cues if cue.mood in lexicon.WHOLE_SENTENCE)
    whole += tuple(cue for cue in _MARKS if cue.words in text)
    leading = read(lead, language=language).clauses if lead else ()
    before = replace(leading[-1], cues=tuple(cue for each in leading for cue in each.cues)) if leading else None
    for index, clause in enumerate(clauses):
        if before and _hangs_on(clause, before, is_first=not index):
            negated = clause.is_negated or before.is_negated
            clause = replace(clause, cues=clause.cues + before.cues, is_negated=negated)
        if index and before and clause.joint in ("e", "and") and clause.terms and clause.terms[0].link == "verb":
            clause = _with_doer_of(before, clause)
        before = clauses[index] = replace(clause, cues=clause.cues + whole)
    return Statement(text, language, clauses)


def keys_in(text: str, language: Language) -> set[str]:
    """The keys of a text's words and figures, found far faster than by reading it."""
    language = lexicon.language_of_text(text, language)
    return {key for word in _TOKEN.findall(text.lower()) if (key := _search_key(word, language))}


@lru_cache(maxsize=1 << 16)
def _search_key(word: str, language: Language) -> str | None:
    plain = fold(word)
    joining = (lexicon.ARTICLES, lexicon.LINKS, lexicon.AUXILIARIES, lexicon.JOINTS)
    if plain in lexicon.NEGATORS or any(plain in words[language] for words in joining):
        return None
    return _key(Token(word, plain, 0, 0, verb_of(word, language)), language)


def _hangs_on(clause: Clause, before: Clause, *, is_first: bool) -> bool:
    """Whether it is under the mood and the negation of what precedes it, as in "will meet and sign"."""
    is_finite = any(term.token.verb and term.token.verb.form in ("past", "future") for term in clause.terms)
    stands_alone = is_finite or (clause.is_done and clause.is_finite)
    if is_first:
        return not stands_alone or not lexicon.WHOLE_SENTENCE.isdisjoint(before.moods) or "cancelled" in before.moods
    if clause.joint in ("que", "that"):  # "o plano que foi aprovado" stands, and "negou que o plano foi aprovado" hangs
        return not (stands_alone and bool(clause.terms) and clause.terms[0].link == "verb")
    return not stands_alone and clause.joint not in ("mas", "porem", "but", ";")


def _with_doer_of(before: Clause, clause: Clause) -> Clause:
    """In "the board met and approved it", the board approved."""
    is_active = clause.is_finite and not clause.auxiliaries and not before.auxiliaries
    doers = [replace(term, phrase=-1 - term.phrase) for term in before.terms if term.link == "doer" and is_active]
    return replace(clause, terms=[*doers, *clause.terms])


def _tokens(text: str, language: Language) -> Iterator[Token]:
    # One character for each, so that a place in one text is the same place in the other.
    plain = text.lower() if text.isascii() else "".join(map(_plain, text))
    plain, at = re.sub(r"[\s*_`]", " ", plain), 0
    for quantity in [*quantities_in(plain, language), None]:
        for match in _TOKEN.finditer(plain, at, quantity.start if quantity else len(plain)):
            word = text[match.start() : match.end()]
            kept = word.lower() if word.lower() in ("é", "à", "às") else match[0]
            kept = "são" if word == "São" and text[match.end() + 1 : match.end() + 2].isupper() else kept  # a saint
            yield Token(word, kept, *match.span(), verb_of(word.lower(), language))
        if quantity:
            start, at = quantity.start, quantity.end
            yield Token(text[start:at], plain[start:at], start, at, quantity=quantity)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    return {"−": "-", "‑": "-", "°": "o", "\0": " "}.get(character) or fold(character)[:1] or " "


def _parts(tokens: list[Token], language: Language) -> Iterator[list[Token]]:
    """Cut at each joint that has a verb on both sides, and before a purpose, as in "para aprovar"."""
    cuts = [
        index
        for index, token in enumerate(tokens)
        if index and (token.plain in lexicon.JOINTS[language] or _opens_purpose(tokens, index, language))
    ]
    part: list[Token] = []
    for start, end in zip([0, *cuts], [*cuts, len(tokens)], strict=True):
        piece = tokens[start:end]
        if part and (
            _opens_purpose(tokens, start, language) or (_predicates(part, language) and _predicates(piece, language))
        ):
            yield part
            part = []
        part += piece
    yield part


def _opens_purpose(tokens: list[Token], index: int, language: Language) -> bool:
    if index + 1 >= len(tokens) or (index and tokens[index - 1].plain in ("going", "about", "has", "have", "managed")):
        return False
    word, after = tokens[index].plain, tokens[index + 1]
    if word not in (("para", "pra") if language == "pt" else ("to", "for")):
        return False
    if after.verb and after.verb.act:
        return after.verb.form in ("infinitive", "noun") or (word == "to" and after.verb.form == "present")
    return after.plain in ("ser", "serem", "que", "be") or (
        language == "pt" and bool(_INFINITIVE.fullmatch(after.text))
    )


def _predicates(tokens: list[Token], language: Language) -> bool:
    return _main_verb(tokens, language) is not None or any(
        token.plain in lexicon.AUXILIARIES[language] - {"s"} or token.plain in ("will", "nega", "deve")
        for token in tokens
    )


def _main_verb(tokens: list[Token], language: Language) -> int | None:
    """A word that is surely a verb, or else one that may be."""
    likely = None
    for index, token in enumerate(tokens):
        if not token.verb or token.verb.form == "noun" or token.plain in lexicon.AUXILIARIES[language]:
            continue
        before = [each.plain for each in tokens[max(index - 3, 0) : index] if each.plain not in lexicon.ADVERBS]
        if before and (before[-1] in lexicon.ARTICLES[language] or lexicon.LINKS[language].get(before[-1]) == "of"):
            continue  # "o resultado", "the approved plan"
        if token.plain in ("sera", "serao") and any(each.verb for each in tokens[index + 1 : index + 3]):
            continue
        follows_auxiliary = not {*lexicon.AUXILIARIES[language], "sera", "serao", "will", "t", "ll"}.isdisjoint(
            before[-2:]
        )
        if token.verb.form in ("past", "future") or follows_auxiliary:
            return index
        is_noun = language == "en" and token.verb.form != "participle"
        if likely is None and not is_noun and (token.verb.act or language == "en" or index == 0):
            likely = index
    return likely


def _clause(tokens: list[Token], text: str, language: Language) -> Clause:
    joint = tokens[0].plain if tokens[0].plain in lexicon.JOINTS[language] else ""
    if len(tokens) > 1 and joint == "," and tokens[1].plain in lexicon.JOINTS[language]:
        joint = tokens[1].plain
    at = _main_verb(tokens, language)
    helpers = {token.plain for token in tokens[:at]} if at is not None else {token.plain for token in tokens}
    form = verb.form if at is not None and (verb := tokens[at].verb) else None
    is_passive = form == "participle"
    if language == "en" and at is not None:
        next_word = tokens[at + 1].plain if at + 1 < len(tokens) else "by"
        is_bare = next_word == "by" or at == 0
        is_passive &= is_bare or not helpers.isdisjoint(("is", "are", "was", "were", "be", "been", "being"))
    is_ongoing = not helpers.isdisjoint(("sendo", "being"))
    is_state = not helpers.isdisjoint(("esta", "estao", "é", "sao", "is", "are"))
    has_past = not helpers.isdisjoint({*lexicon.PAST_AUXILIARIES, "did", "didn", "wasn", "weren"})
    is_act = bool(at is not None and (verb := tokens[at].verb) and verb.act)
    is_done = not is_ongoing and (form == "past" or has_past or (form == "participle" and (is_act or not is_state)))
    is_done &= form != "participle" or helpers.isdisjoint(lexicon.NOT_YET)
    if at is not None and is_done and (has_past or (language == "en" and not is_passive)) and (verb := tokens[at].verb):
        tokens[at] = replace(tokens[at], verb=verb._replace(form="past"))
    words = " ".join(
        "0" if each.quantity and each.quantity.kind != "day" else each.plain.replace(" ", "-") for each in tokens
    )
    words = words.replace("é", "e").replace("à", "a")
    cues = list(_cues(tokens, words, language))
    if is_ongoing and is_act:
        cues.append(Cue("intended", "sendo" if language == "pt" else "being"))
    if at is not None and is_done:
        cues = list(_still_open(cues, tokens[at], language))
    is_negated = bool(lexicon.NEGATIONS[language].search(words))
    terms = list(_terms(tokens, at, language, is_passive=is_passive))
    auxiliaries = lexicon.AUXILIARIES[language].intersection(token.plain for token in tokens)
    verb_token = None if at is None else tokens[at]
    return Clause(
        tokens[0].start, tokens[-1].end, joint, terms, verb_token, is_done, is_negated, auxiliaries, tuple(cues)
    )


def _still_open(cues: list[Cue], verb: Token, language: Language) -> Iterator[Cue]:
    """In "the requested exam was done" and "the proposal was rejected", nothing is merely intended any more."""
    is_cancelled = any(cue.mood == "cancelled" and cue.includes(verb) for cue in cues)
    is_carried_out = bool(verb.verb and verb.verb.form == "past" and verb.verb.act and verb.verb.act not in TALK)
    for cue in cues:
        is_adjective = (named := verb_of(cue.words.lower(), language)) and named.form == "participle"
        is_settled = is_cancelled or (is_carried_out and (is_adjective or cue.words.lower().startswith("previst")))
        if not (is_settled and cue.mood in ("intended", "scheduled")):
            yield cue


def _cues(tokens: list[Token], words: str, language: Language) -> Iterator[Cue]:
    for mood, pattern in lexicon.MOODS[language].items():
        for match in pattern.finditer(words):
            first = words.count(" ", 0, match.start())
            yield Cue(mood, " ".join(each.text for each in tokens[first : first + match[0].count(" ") + 1]).strip(", "))
    if _opens_purpose(tokens, 0, language):
        yield Cue("intended", f"{tokens[0].text} {tokens[1].text}")
    for index, token in enumerate(tokens):
        form, before = token.verb and token.verb.form, {each.plain for each in tokens[max(index - 2, 0) : index]}
        if form == "future":
            yield Cue("future", token.text)
        elif form == "unreal" and before.isdisjoint({*lexicon.ARTICLES[language], "de", "do", "da", "no", "na"}):
            yield Cue("conditional", token.text)
        elif form == "infinitive" and before.isdisjoint({*lexicon.BEFORE_A_DONE_INFINITIVE, "vai", "vao", "vamos"}):
            yield Cue("intended", token.text)


def _terms(tokens: list[Token], verb: int | None, language: Language, *, is_passive: bool) -> Iterator[Term]:
    link, phrase, is_open = "", 0, False
    for index, token in enumerate(tokens):
        word, named = token.plain, lexicon.LINKS[language].get(token.plain)
        is_article = word in lexicon.ARTICLES[language]
        if index == verb:
            yield Term(token, _key(token, language), "verb", phrase + 1)
            link, phrase, is_open = "", phrase + 2, False
        elif named == "of":
            is_open = False
        elif named:
            link, phrase, is_open = named, phrase + 1, False
        elif word in lexicon.JOINTS[language] or word in lexicon.AUXILIARIES[language] or (is_article and is_open):
            link, phrase, is_open = "", phrase + 1, False
        elif not (is_article or word in lexicon.NEGATORS or word in lexicon.ADVERBS) or token.quantity:
            if token.quantity and token.quantity.kind in ("day", "time") and not link:
                yield Term(token, word, "when", phrase + 1)
                phrase, is_open = phrase + 2, False
                continue
            earlier = [each.plain for each in tokens[max(index - 2, 0) : index] if each.plain not in ("the", "a", "an")]
            follows_of = bool(earlier) and lexicon.LINKS[language].get(earlier[-1]) == "of"
            if link == "by" and (not is_passive or word in lexicon.MEANS or token.quantity):
                link = "via"
            is_doer = link == "by" or (not link and verb is not None and index < verb and not is_passive)
            yield Term(token, _key(token, language), "doer" if is_doer else link or "done to", phrase, follows_of)
            is_open = True


def _key(token: Token, language: Language) -> str:
    if token.quantity:
        return token.plain
    return token.verb.act if token.verb and token.verb.act else _stem(token.plain, language)


@lru_cache(maxsize=1 << 16)
def _stem(word: str, language: Language) -> str:
    with _STEMMING:
        return str(_STEMMERS[language].stemWord(word))
