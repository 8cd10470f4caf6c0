"""What code holds against a claim before any model is asked. No judge overrules an objection that has a verdict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from typing import Literal

from lastro.core.text import fold
from lastro.core.wording import Reason
from lastro.inference.claims import lexicon, reasons
from lastro.inference.claims.figures import Figure, are_of_different_things, figures_in
from lastro.inference.claims.lexicon import Mood
from lastro.inference.claims.statements import Clause, Statement, Term
from lastro.inference.claims.verbs import IMPLIES, LEAVE, TALK

_MOSTLY = 0.6
_EVENTS = ("perform", "happen", "finish", "start", "launch")
_PLANS: frozenset[Mood] = frozenset({"future", "scheduled"})


@dataclass(frozen=True)
class Objection:
    reason: Reason
    verdict: Literal["contradicted", "unsupported"] | None = None
    """None is only a doubt, on a point where an entailment model is known to be fooled."""
    corrects: bool = False
    """The passage says what is the case, so it can take the claim's place."""


def objections(claim: Statement, passage: Sequence[Statement]) -> list[Objection]:
    """The gravest first."""
    given = [clause for sentence in passage for clause in sentence.clauses]
    found = [each for clause in claim.clauses if clause.terms for each in _Comparison(clause, given).objections()]
    return sorted(found, key=lambda each: (each.verdict is None, each.verdict != "contradicted"))


def can_back(given: Clause, claimed: Clause) -> bool:
    """Whether the source is as sure as the claim. What will be, may be or was called off backs nothing that is."""
    allowed = set(claimed.moods)
    if len(_PLANS & allowed) == len(_PLANS & given.moods.keys()) == 1:  # but "will be booked" is not "was booked"
        allowed |= _PLANS
    if claimed.is_negated:
        allowed.add("cancelled")
    elif claimed.reports_an_act:  # a "proposal" in it does not let in "must be approved"
        return {fold(cue.words) for cue in given.cues} <= {fold(cue.words) for cue in claimed.cues}
    return given.moods.keys() <= allowed


class _Comparison:
    """One clause of a claim against the clauses of a passage."""

    def __init__(self, claimed: Clause, given: Sequence[Clause]) -> None:
        self.claimed, self.given = claimed, given
        self.usable = [each for each in given if can_back(each, claimed)]
        self.keys = {key for each in self.usable for key in each.keys}

    def objections(self) -> Iterator[Objection]:
        yield from (moods := list(self._moods()))
        if self.usable and not any(each.verdict for each in moods):
            for guard in (self._negation, self._opposites, self._quantities, self._act, self._doer, self._additions):
                yield from guard()

    @cached_property
    def nearest(self) -> Clause:
        return max(self.usable, key=self._closeness)

    @cached_property
    def is_same_matter(self) -> bool:
        """Nearly all that the claim speaks of is in the passage."""
        return (
            bool(self.claimed.topic)
            and self._share(self.keys) >= _MOSTLY
            and bool(self.claimed.topic & self.nearest.keys)
        )

    def _closeness(self, clause: Clause) -> float:
        figures = sum(any(each.agrees_with(term) for each in figures_in(clause)) for term in figures_in(self.claimed))
        return len(self.claimed.keys & clause.keys) + figures / 2 + 0.75 * self._does_the_act(clause)

    def _share(self, keys: Iterable[str]) -> float:
        return len(self.claimed.topic.intersection(keys)) / max(len(self.claimed.topic), 1)

    def _does_the_act(self, clause: Clause) -> bool:
        act, done = self.claimed.act, clause.act
        if act is None or done is None:
            return False
        is_carried_out = done in ("perform", "happen", "finish", "confirm") and act in clause.keys
        return is_carried_out or act == done or act in IMPLIES.get(done, ())

    def _moods(self) -> Iterator[Objection]:
        claimed = self.claimed
        barred = [each for each in self.given if not can_back(each, claimed) and (claimed.keys - self.keys) & each.keys]
        if not barred:
            return
        plan = max(barred, key=self._closeness)
        shared = {cue.words.lower() for cue in claimed.cues}
        order = list(reasons.MOODS)
        mood, words = min(plan.cues, key=lambda cue: (cue.words.lower() in shared, order.index(cue.mood)))
        reason = reasons.MOODS[mood](words=words)
        head = next((term.key for term in claimed.terms if term.link == "done to" and not term.token.quantity), None)
        share = self._share(self.keys | plan.keys)
        is_about_it = share >= 0.5 or head in plan.keys
        is_its_best = not self.usable or head not in self.keys or claimed.act in plan.keys
        # "The meeting is on Monday" may well mean that it will be.
        is_overstated = claimed.is_done or (mood not in (*_PLANS, "intended") and share == 1)
        # "The proposal to buy was approved" may be how the source says that the purchase was.
        is_overstated &= not (plan.reports_an_act and claimed.act == plan.act in LEAVE and mood == "intended")
        if not (is_about_it and is_its_best and is_overstated):
            yield Objection(reason)
            return
        is_the_same = not are_of_different_things(claimed, plan)
        if mood != "cancelled":
            yield Objection(reason, "unsupported", corrects=is_the_same and self._share(plan.keys) == 1)
        elif is_the_same and share >= _MOSTLY and self._is_prevented(plan, words):
            yield Objection(reason, "contradicted", corrects=True)
        else:
            yield Objection(reason, "unsupported")

    def _is_prevented(self, plan: Clause, words: str) -> bool:
        """A surgery that was cancelled was not performed, but a contract that was rescinded had been signed."""
        claimed = self.claimed
        if len(plan.moods) > 1 or plan.is_negated or not (claimed.reports_an_act and claimed.act):
            return False
        is_an_event = claimed.act in _EVENTS and lexicon.COMMITMENTS.isdisjoint(_spellings(claimed))
        is_called_off = lexicon.CALLS_OFF.search(fold(words)) and (is_an_event or claimed.act in plan.keys)
        return bool(is_called_off or lexicon.PREVENTS.search(fold(words)))

    def _negation(self) -> Iterator[Objection]:
        claimed, nearest = self.claimed, self.nearest
        if claimed.is_negated == nearest.is_negated:
            lacking = (claimed.linked("without") ^ nearest.linked("without")) & claimed.keys & nearest.keys
            if lacking and not claimed.is_negated:
                reason = reasons.DENIED() if lacking & nearest.linked("without") else reasons.AFFIRMED()
                yield Objection(reason, "contradicted" if self._share(nearest.keys) == 1 else None, corrects=True)
            elif claimed.is_negated and _is_narrower(nearest, claimed) and nearest.is_done:
                yield Objection(reasons.UNBOUND(claimed=_words(claimed.terms)))
            return
        denial, assertion = (claimed, nearest) if claimed.is_negated else (nearest, claimed)
        if assertion.linked("without") & denial.keys or (claimed.is_negated and "cancelled" in nearest.moods):
            return  # both say that it is not so
        reason = reasons.AFFIRMED() if claimed.is_negated else reasons.DENIED()
        same_verb = self._does_the_act(nearest) or claimed.linked("verb") == nearest.linked("verb")
        if not (same_verb and self._share(nearest.keys) == 1):
            yield Objection(
                reason if same_verb and self.is_same_matter else reasons.UNBOUND(claimed=_words(claimed.terms))
            )
        elif _is_narrower(denial, assertion):
            yield Objection(reason, "unsupported")
        else:
            yield Objection(reason, "contradicted", corrects=True)

    def _opposites(self) -> Iterator[Objection]:
        mine, theirs = _spellings(self.claimed), _spellings(self.nearest)
        for word in mine.keys() - theirs.keys():
            for other in theirs.keys() - mine.keys():
                if {word, other} in lexicon.OPPOSITES:
                    reason = reasons.OTHER_QUANTITY(given=theirs[other].token.text, claimed=mine[word].token.text)
                    is_clear = self.claimed.topic - {mine[word].key} <= self.nearest.keys
                    is_clear &= not (self.claimed.is_negated or self.nearest.is_negated)
                    is_clear &= not are_of_different_things(self.claimed, self.nearest)
                    yield Objection(reason, "contradicted" if is_clear else None, corrects=True)

    def _quantities(self) -> Iterator[Objection]:
        claimed = figures_in(self.claimed)
        given = [each for clause in self.usable for each in figures_in(clause)]
        spare = [each for each in given if not any(each.agrees_with(term) for term in claimed)]
        for term in claimed:
            equal = [each for each in given if each.quantity.may_be(term.quantity)]
            rivals = [each for each in given if each.is_rival_of(term)]
            named = [each for each in rivals if each in spare and each.clause is self.nearest]
            text = term.term.token.text
            if term.quantity.maybe_article:
                if named and not equal and term.counts:
                    yield Objection(reasons.OTHER_QUANTITY(given=named[0].term.token.text, claimed=text))
            elif (
                not any(each.agrees_with(term) for each in equal)
                and len(named) == 1
                and self._is_of_same_thing(term, given)
            ):
                reason = reasons.OTHER_QUANTITY(given=named[0].term.token.text, claimed=text)
                yield Objection(
                    reason, "unsupported" if term.is_a_name else "contradicted", corrects=not term.is_a_name
                )
            elif not equal:
                yield Objection(reasons.ABSENT(claimed=text), "unsupported")
            elif not any(
                each.is_placed_as(term, has_rivals=bool(rivals))
                for each in equal
                if not rivals or each.clause is self.nearest
            ):
                yield Objection(reasons.UNBOUND(claimed=text))

    def _is_of_same_thing(self, differing: Figure, given: Sequence[Figure]) -> bool:
        """Another amount for another invoice contradicts nothing."""
        others = [each for each in figures_in(self.claimed) if each.term is not differing.term and each.is_a_name]
        is_identified = all(any(each.quantity.may_be(name.quantity) for each in given) for name in others)
        is_identified &= not are_of_different_things(self.claimed, self.nearest, but=differing.term)
        if differing.term.token.is_a_time:
            amounts = [each for each in figures_in(self.claimed) if each.quantity.kind in ("money", "percent")]
            is_identified &= all(any(each.agrees_with(amount) for each in given) for amount in amounts)
            # "Revenue was 5 million in 2024" says nothing of 2025.
            is_identified &= not (amounts and differing.is_a_period)
        is_denied = self.claimed.is_negated or self.nearest.is_negated
        return self._share(self.keys) == 1 and self.is_same_matter and is_identified and not is_denied

    def _act(self) -> Iterator[Objection]:
        claimed, nearest = self.claimed, self.nearest
        if "future" in claimed.moods and nearest.is_done and not nearest.moods:
            yield Objection(reasons.UNBOUND(claimed=claimed.moods["future"]))
        if (
            claimed.is_done
            and not claimed.is_negated
            and not any(_shows_it_done(each, claimed) for each in self.usable)
        ):
            yield Objection(reasons.NOT_DONE())
        if claimed.is_done and not claimed.is_negated and self._has_verb_only_undone():
            yield Objection(reasons.NOT_DONE())
        if not (claimed.act and claimed.verb and (claimed.is_done or claimed.moods)) or claimed.is_negated:
            return
        doing = [each for each in self.usable if self._does_the_act(each)]
        done_to = claimed.linked("done to")
        if doing and (not done_to or any(_acts_on(each, done_to, self.usable) for each in doing)):
            return
        if doing:
            yield Objection(reasons.UNBOUND(claimed=claimed.verb.text))
        elif (
            nearest.verb
            and nearest.act in TALK | (LEAVE if claimed.act not in LEAVE else set())
            and claimed.act not in TALK
        ):
            reason = reasons.OTHER_ACT(given=nearest.verb.text, claimed=claimed.verb.text)
            corrects = self._share(nearest.keys) == 1 and not are_of_different_things(claimed, nearest)
            yield Objection(reason, "unsupported" if self.is_same_matter and nearest.act != "vote" else None, corrects)
        else:
            yield Objection(reasons.ABSENT(claimed=claimed.verb.text))

    def _has_verb_only_undone(self) -> bool:
        """As in "decided to close", for a verb that is known only by its stem."""
        verb = set() if self.claimed.act else self.claimed.linked("verb")
        same = [term.token.verb for clause in self.usable for term in clause.terms if term.key in verb]
        return bool(same) and not any(each and each.form in ("past", "participle") for each in same)

    def _doer(self) -> Iterator[Objection]:
        claimed, nearest = self.claimed, self.nearest
        mine, theirs = ([term for term in each.terms if term.link == "doer"] for each in (claimed, nearest))
        if not claimed.is_done or claimed.linked("verb") != nearest.linked("verb"):
            return
        if claimed.linked("to") & nearest.linked("doer"):
            yield Objection(reasons.UNBOUND(claimed=_words(theirs)))
        if not mine:
            return
        if not theirs:
            if claimed.linked("doer") - self.keys or claimed.linked("doer") & (nearest.keys - nearest.linked("doer")):
                yield Objection(reasons.UNBOUND(claimed=_words(mine)))
        elif not any(_is_same_doer(each, mine, theirs) for each in theirs):
            is_swapped = mine[0].key in nearest.keys - nearest.linked("doer")
            names = [term.token.text for term in (*mine, *theirs)]
            are_names = all(map(str.istitle, names)) and len(set(names)) == len(names)
            is_clear = (is_swapped or are_names) and claimed.topic - claimed.linked("doer") <= nearest.keys
            reason = reasons.OTHER_DOER(given=_words(theirs), claimed=_words(mine))
            yield Objection(reason, "unsupported" if is_clear else None)

    def _additions(self) -> Iterator[Objection]:
        """A name or an "all" that the source does not have, or an "or" that the claim drops."""
        written = {term.token.plain for clause in self.given for term in clause.terms}
        if _spellings(self.nearest).keys() & {"ou", "or"} - _spellings(self.claimed).keys():
            yield Objection(reasons.UNBOUND(claimed=_words(self.claimed.terms)))
        for term in self.claimed.terms:
            token = term.token
            is_name = token.text[0].isupper() and token.start > 0 and not token.quantity and term.link != "verb"
            if (is_name or token.plain in lexicon.SWEEPING) and token.plain not in written:
                yield Objection(reasons.ABSENT(claimed=token.text))


def _shows_it_done(given: Clause, claimed: Clause) -> bool:
    return given.is_done and not (given.may_be_a_rule and claimed.is_finite)


def _is_narrower(denial: Clause, other: Clause) -> bool:
    """ "Not paid in March" leaves open whether it was paid."""
    said = {term.key for term in other.terms}
    details = (term for term in denial.terms if term.link != "verb" and term.token.plain not in lexicon.OF_DENIAL)
    return any(term.key not in said and (term.link != "doer" or other.linked("doer")) for term in details)


def _acts_on(clause: Clause, done_to: frozenset[str], passage: Sequence[Clause]) -> bool:
    """False where the thing is only in another clause, or only qualifies what was acted on, as in "the delay of X"."""
    objects = [term for term in clause.terms if term.link == "done to" and not term.token.quantity]
    if not objects or objects[0].key in done_to or objects[0].token.plain in lexicon.ANAPHORS:
        return True
    if done_to.isdisjoint(clause.keys):
        return all(done_to.isdisjoint(each.keys) for each in passage)
    phrases = (list(terms) for _, terms in groupby(objects, lambda term: term.phrase))
    heads = (term for first, *rest in phrases for term in (first, *takewhile(lambda each: not each.follows_of, rest)))
    return not done_to.isdisjoint(term.key for term in heads)


def _is_same_doer(given: Term, claimed: Sequence[Term], phrase: Sequence[Term]) -> bool:
    """ "The supplier Acme" is Acme, and "the lawyer of Acme" is not."""
    is_head = not any(term.follows_of for term in phrase[: phrase.index(given) + 1])
    return is_head and given.token.plain == claimed[0].token.plain


def _spellings(clause: Clause) -> dict[str, Term]:
    return {word: term for term in clause.terms for word in (term.token.plain, term.key, term.link)}


def _words(terms: Iterable[Term]) -> str:
    return " ".join(term.token.text for term in terms)
