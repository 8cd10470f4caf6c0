"""When code may call a claim supported: the source says the same, give or take voice, synonyms and circumstances."""

from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile

from lastro.inference.claims import lexicon
from lastro.inference.claims.omissions import is_circumstance, is_time
from lastro.inference.claims.statements import Clause, Statement, Term
from lastro.inference.claims.verbs import LEAVE

_INDEPENDENT = frozenset({"", ",", *lexicon.COORDINATING})


def proves(source: Statement, claim: Statement) -> bool:
    if not claim.terms:
        return False
    if len(source.clauses) == len(claim.clauses) and all(
        given.joint == claimed.joint and _proves(given, claimed, may_omit=False)
        for given, claimed in zip(source.clauses, claim.clauses, strict=True)
    ):
        return True
    # Cut from its sentence, a clause keeps its meaning only if it is a plain fact.
    facts = [each for each in source.clauses if each.joint in _INDEPENDENT and each.moods.keys() <= {"cancelled"}]
    if "future" in source.moods:  # "Aprovado o plano, a obra começará"
        facts = [each for each in facts if each.is_finite]
    if any(each.joint in ("quando", "when", "enquanto", "while", "onde", "where") for each in source.clauses):
        facts = [each for each in facts if not each.may_be_a_rule]  # "When the client pays, the order is released"
    # What was "approved for discussion" was not approved.
    limited = [each for each, after in pairwise(source.clauses) if each.act in LEAVE and _is_a_purpose(after)]
    facts = [each for each in facts if each not in limited]
    givens = source.clauses if len(source.clauses) == 1 else facts
    return all(
        claimed.joint in _INDEPENDENT and any(_proves(given, claimed, may_omit=True) for given in givens)
        for claimed in claim.clauses
    )


def _is_a_purpose(clause: Clause) -> bool:
    return not clause.joint and "intended" in clause.moods


def _proves(given: Clause, claimed: Clause, *, may_omit: bool) -> bool:
    if (given.is_negated, given.is_done, given.moods.keys()) != (
        claimed.is_negated,
        claimed.is_done,
        claimed.moods.keys(),
    ):
        return False
    is_event = claimed.verb is not None and (claimed.is_done or "future" in claimed.moods)
    if (not is_event or given.may_be_a_rule) and given.auxiliaries != claimed.auxiliaries:
        return False
    # Less detail is still true of what was done. It is not of what was denied, nor of a rule.
    may_omit &= (is_event or claimed.is_done) and not claimed.is_negated
    may_omit &= lexicon.EXCLUSIVE.isdisjoint(term.token.plain for term in claimed.terms)
    may_widen = may_omit and is_event and not _is_sweeping(claimed.terms)
    left = _phrases(given)
    for phrase in _phrases(claimed):
        same_link = [each for each in left if each[0].link == phrase[0].link]
        in_order = same_link if phrase[0].link in lexicon.CIRCUMSTANCES else same_link[:1]
        match = next((each for each in in_order if _covers(each, phrase, may_omit=may_widen)), None)
        if match is None:
            return False
        left.remove(match)
    return not left or (may_omit and all(_is_omissible(each, given, claimed) for each in left))


def _is_omissible(phrase: Sequence[Term], given: Clause, claimed: Clause) -> bool:
    first = phrase[0]
    if first.link == "doer":
        return not claimed.linked("doer")
    if given.may_be_a_rule or _qualifies(first, has_amount=any(term.token.quantity for term in claimed.terms)):
        return False
    before = [term for term in given.terms if term.token.start < first.token.start]
    is_after_verb = any(term.link == "verb" for term in before)
    if _is_sweeping(list(takewhile(lambda term: term.link != "verb", reversed(before)))):
        return is_after_verb and is_time(phrase)  # "all those in Recife" are not all
    return is_circumstance(phrase, is_fronted=not before)


def _is_sweeping(phrase: Sequence[Term]) -> bool:
    return any(term.token.plain in lexicon.SWEEPING for term in phrase)


def _qualifies(term: Term, *, has_amount: bool) -> bool:
    """A share or a rate is no mere circumstance."""
    is_a_rate = term.token.plain in lexicon.PERIODS or (term.link == "via" and term.token.plain not in lexicon.MEANS)
    return (has_amount and is_a_rate) or bool(term.token.quantity and term.token.quantity.kind == "percent")


def _phrases(clause: Clause) -> list[list[Term]]:
    terms = (term for term in clause.terms if not (term.token.quantity and term.token.quantity.maybe_article))
    return [list(group) for _, group in groupby(terms, lambda term: term.phrase)]


def _covers(given: Sequence[Term], claimed: Sequence[Term], *, may_omit: bool) -> bool:
    """ "The budget of 2026" covers "the budget". "The budget meeting" and "the discussion of the budget" do not."""
    rest = given[len(claimed) :]
    if len(given) < len(claimed) or (rest and not may_omit):
        return False
    if rest and not (rest[0].follows_of or rest[0].token.quantity or (len(rest) > 1 and is_time(rest))):
        return False
    return all(map(_same, given, claimed))


def _same(given: Term, claimed: Term) -> bool:
    mine, theirs = given.token, claimed.token
    if mine.quantity and theirs.quantity:
        return mine.quantity.states(theirs.quantity) and given.follows_of == claimed.follows_of
    if given.link == "verb":
        return given.key == claimed.key
    return mine.plain == theirs.plain and given.follows_of == claimed.follows_of
