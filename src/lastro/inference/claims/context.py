"""What surrounds a sentence, and may keep it from meaning what it says alone."""

import re
from collections.abc import Iterable

from lastro.core.text import fold
from lastro.inference.claims import lexicon
from lastro.inference.claims.evidence import Sentence
from lastro.inference.claims.figures import are_of_different_things
from lastro.inference.claims.lexicon import pattern, words
from lastro.inference.claims.reading import read
from lastro.inference.claims.statements import Clause, Statement, Term

_NEXT = 2
_SUPPOSES = re.compile(
    r"\W*(?:suponha\w*|supondo|imagin[ea]\w*|digamos|considere|suppos(?:e|ing)|assum(?:e|ing)|let.s (?:say|assume))\b"
)
_ANNOUNCES = pattern("seguintes? a_seguir abaixo following follows below")
_NO_RECORD = pattern(
    """criterio* requisito* condic(?:ao|oes) premissa* hipotes* cenario* exemplo* mito* simulac* suposic* alegac* boato*
    checklist* modelo_de versao_d[eoa] metas objetivos criteri(?:a|on) requirement* (?:pre)?condition* prerequisite*
    assumption* scenario* example* myth* misconception* simulation* allegation* template* definition_of goals
    objectives fals[eoa]s?"""
)
_LEAVES_OPEN = re.compile(
    r"\b(?:se|caso|quando|apos|(?:ate|desde|vez|sempre|\w+(?:ue|ar|ir|se)) que|if|when|once|until|after|whether"
    r"|(?:check|verify|confirm|ensure|sure)(?: that)?)\W*$"
)
_WHAT_WAS_SAID = words(
    """isso isto informacao afirmacao frase noticia registro dado decisao ato medida resolucao acima anterior that
    information statement sentence entry record decision resolution above previous"""
)
_INSTRUMENTS = {"pay": words("cheque boleto pix transferencia deposito check transfer deposit funds")}
_CONFIRMS = pattern(
    """unanim* registrad* comunicad* anex* consta* vale valid[oa] vigor definitiv* mantid* corret[oa] inclui* cobre
    refere* compensad* pontual complet[oa] final recorded announced attached stands effect upheld correct includ* cover*
    conferid* verificad* acompanhad* testemunhad* checked verified witnessed logged cleared complete on_time"""
)
_CONTRASTS = re.compile(r"\W*(?:mas|porem|contudo|entretanto|todavia|no entanto|so que|but|however|yet)\b\W*")
_PRONOUNS = words("ele ela isso isto it this")
_GIVES_BACK = ("return", "refund", "replace", "repair")


def frame_of(sentence: Sentence, claim: Statement) -> str | None:
    """The words under which it is a supposition, a condition or someone's version, and not a record."""
    for earlier in sentence.earlier_in_paragraph():
        plain = fold(earlier.text)
        if _SUPPOSES.match(plain) or (_ANNOUNCES.search(plain) and _is_unreal(earlier)):
            return earlier.text
    if not any(clause.is_done and not clause.may_be_a_rule for clause in claim.clauses):
        return None  # a rule is still a rule under "Requirements"
    lead = sentence.lead
    if lead.rstrip("*_").endswith(":") and (
        _LEAVES_OPEN.search(fold(lead)) or read(lead, language=sentence.language).moods - claim.moods
    ):
        return lead
    return next((each for each in (lead, *sentence.excerpt.headings[-1:]) if _NO_RECORD.search(fold(each))), None)


def _is_unreal(sentence: Sentence) -> bool:
    moods = sentence.statement.moods
    return bool(_NO_RECORD.search(fold(sentence.text))) or not moods.isdisjoint(
        ("reported", "uncertain", "conditional")
    )


def retraction_of(sentence: Sentence, claim: Statement, later: Iterable[Sentence]) -> Sentence | None:
    """The sentence that takes it back, or may. `later` are those further on that cancel or correct something."""
    matter = _Matter(claim, sentence.statement)
    if any(matter.is_undone_by(clause) for clause in sentence.statement.clauses[1:]):
        return sentence
    for each in sentence.following(_NEXT):
        is_next = each.place == sentence.place + 1
        if not each.cells and (
            (is_next and (each.is_a_correction or matter.is_opposed_by(each)) and not matter.is_left_by(each.statement))
            or any(matter.is_undone_by(clause) or matter.is_shaken_by(clause) for clause in each.statement.clauses)
        ):
            return each
    return next((each for each in later if matter.is_taken_back_from_afar(each)), None)


class _Matter:
    """What a claim is about, and the words by which another sentence can refer to it."""

    def __init__(self, claim: Statement, source: Statement) -> None:
        self._claim, self._source = claim, source
        self._known = {term.key for term in (*claim.terms, *source.clauses[0].terms)}
        self._acts = {key for clause in claim.clauses for key in clause.linked("verb")}
        self._things = {key for clause in claim.clauses for key in clause.linked("done to")}
        self._is_an_act = any(clause.reports_an_act for clause in claim.clauses)
        self._is_positive = "cancelled" not in claim.moods and not any(
            each.is_negated or self._calls_it_wrong(each) for each in claim.clauses
        )

    def is_undone_by(self, clause: Clause) -> bool:
        """It cancels or denies something, and names nothing else that this could be."""
        denies = "cancelled" in clause.moods or (clause.is_negated and not clause.act) or self._calls_it_wrong(clause)
        return self._is_positive and denies and self._names_nothing_else(clause)

    def is_shaken_by(self, clause: Clause) -> bool:
        """It comments on the act itself, as "the payment ..." does, in words not known to leave it standing."""
        subject = [term for term in clause.terms[:2] if term.phrase == clause.terms[0].phrase and term.link != "verb"]
        is_about_it = any(self._is_the_act(term) or term.token.plain in _WHAT_WAS_SAID for term in subject)
        if not (is_about_it and self._is_positive and self._is_an_act) or self._is_elsewhere(clause):
            return False
        if any(term.follows_of and term.link != "in" and self._is_other(term) for term in clause.terms[1:2]):
            return False  # "the payment of the rent"
        if clause.is_negated or clause.moods.keys() - {"future", "scheduled"}:
            return True
        is_harmless = clause.act or any(term.token.quantity for term in clause.terms) or _CONFIRMS.search(_said(clause))
        return clause.act in _GIVES_BACK or not is_harmless

    def is_opposed_by(self, sentence: Sentence) -> bool:
        """It opens with a "but", and has no subject of its own or refers back."""
        if not (opening := _CONTRASTS.match(fold(sentence.text))):
            return False
        terms = [term for term in sentence.statement.terms if term.token.start >= opening.end()]
        refers_back = any(term.token.plain in _PRONOUNS or term.key in self._known for term in terms)
        return refers_back or (bool(terms) and terms[0].link == "verb")

    def is_left_by(self, correction: Statement) -> bool:
        """It corrects another invoice, say."""
        return any(are_of_different_things(mine, theirs, by_time=False) for mine, theirs in self._pairs(correction))

    def is_taken_back_from_afar(self, sentence: Sentence) -> bool:
        """From afar, a pronoun may stand for anything, so the thing or the act must be named."""
        is_named = any(key in self._things or self._is_noun_of_act(key) for key in sentence.keys)
        if sentence.is_a_correction:
            is_named |= not _WHAT_WAS_SAID.isdisjoint(term.token.plain for term in sentence.statement.terms)
            return is_named and not self.is_left_by(sentence.statement)
        return is_named and any(
            "cancelled" in clause.moods
            and self.is_undone_by(clause)
            and any(term.key in self._known or self._is_the_act(term) for term in _objects(clause))
            for clause in sentence.statement.clauses
        )

    def _pairs(self, other: Statement) -> Iterable[tuple[Clause, Clause]]:
        return ((mine, theirs) for mine in self._source.clauses for theirs in other.clauses)

    def _is_elsewhere(self, clause: Clause) -> bool:
        return any(are_of_different_things(mine, clause, by_time=False) for mine in self._source.clauses)

    def _calls_it_wrong(self, clause: Clause) -> bool:
        return bool(lexicon.WRONG.search(_said(clause)))

    def _names_nothing_else(self, clause: Clause) -> bool:
        cues = {word for cue in clause.cues for word in cue.words.lower().split()}
        others = (term for term in _objects(clause) if self._is_other(term) and term.token.text.lower() not in cues)
        return not (self._is_elsewhere(clause) or any(not lexicon.WRONG.search(term.token.plain) for term in others))

    def _is_other(self, term: Term) -> bool:
        word = term.token.plain
        refers_back = word in lexicon.ANAPHORS or word in _WHAT_WAS_SAID or self._is_the_act(term)
        return not (refers_back or term.key in self._known or term.token.quantity)

    def _is_the_act(self, term: Term) -> bool:
        return self._is_noun_of_act(term.key) or any(term.token.plain in _INSTRUMENTS.get(a, ()) for a in self._acts)

    def _is_noun_of_act(self, key: str) -> bool:
        """As "shipment" is of "ship"."""
        return any(key == act or (len(act) > 3 and key.startswith(act)) for act in self._acts)


def _objects(clause: Clause) -> list[Term]:
    """What it is said of. In "the order bounced", that is the subject."""
    done_to = [term for term in clause.terms if term.link == "done to"]
    return done_to or [term for term in clause.terms if term.link == "doer" and not clause.auxiliaries][:1]


def _said(clause: Clause) -> str:
    return " ".join(term.token.plain for term in clause.terms)
