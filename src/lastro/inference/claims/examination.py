"""One claim against the passages nearest to it. Code rules first, and a judge only on what code leaves."""

from dataclasses import dataclass, replace
from functools import cached_property

from lastro.core.evidence import Citation
from lastro.core.wording import Reason
from lastro.inference.claims import reasons
from lastro.inference.claims.evidence import Evidence, Near, Shown
from lastro.inference.claims.findings import Author, Finding, Inquiry, Opinion, Verdict
from lastro.inference.claims.guards import Objection, objections, undoes
from lastro.inference.claims.proof import proves
from lastro.inference.claims.reading import LONGEST, keys_in
from lastro.inference.claims.statements import Statement
from lastro.inference.entailment import Entailer

SURE = 0.9
"""The entailment model's probability from which it is believed. It was chosen on InferBR's development pairs."""

_MOST_JUDGED = 3
_NEARLY_AS_NEAR = 0.75


@dataclass(frozen=True, eq=False)
class _Reading:
    """What code makes of one passage."""

    near: Near
    claim: Statement

    @cached_property
    def against(self) -> list[Objection]:
        return objections(self.claim, [sentence.statement for sentence in self.near.sentences])

    @property
    def ruling(self) -> Verdict | None:
        return self.against[0].verdict if self.against else None

    @property
    def cited(self) -> tuple[Citation, ...]:
        """Nothing, if it has no word in common with the claim."""
        return (self.near.citation,) if self.near.score else ()

    def undone_by(self) -> Citation | None:
        best = self.near.best
        later = [(best, best.statement.clauses[1:]), *((each, each.statement.clauses) for each in best.following(2))]
        for sentence, clauses in () if any(each.is_negated for each in self.claim.clauses) else later:
            if any(undoes(clause, self.claim, best.statement) for clause in clauses):
                return Near(sentence, [sentence], 0).citation
        return None


class Examination:
    def __init__(self, text: str, claim: Statement, evidence: Evidence, in_context: Statement | None = None) -> None:
        self._text, self._claim, self._in_context = text, claim, in_context
        is_readable = claim.terms and len(text) <= LONGEST
        self._readings = [_Reading(near, claim) for near in evidence.near(claim)] if is_readable else []

    @cached_property
    def inquiry(self) -> Inquiry | None:
        """What is left for a judge, if anything is."""
        if self._proof or all(each.ruling for each in self._nearest) or not self._shown:
            return None
        return Inquiry(claim=self._claim.text, passages=tuple(self._shown))

    def by_code(self) -> Finding:
        if self._proof:
            return self._supported(reasons.PROVED(), self._proof, "code")
        if not self._readings:
            return self._finding("undecided", reasons.TOO_LONG() if len(self._text) > LONGEST else reasons.NO_PASSAGE())
        first = self._readings[0]
        reason = first.against[0].reason if first.against else reasons.NO_JUDGE()
        return self._ruled() or self._finding("undecided", reason if first.cited else reasons.NO_PASSAGE(), first.cited)

    def by_opinion(self, opinion: Opinion | Reason) -> Finding:
        if isinstance(opinion, Reason):
            return self._ruled() or self._finding(
                "undecided", reasons.NOT_JUDGED(cause=opinion), self._readings[0].cited
            )
        reason = reasons.JUDGED(reason=opinion.reason)
        if opinion.verdict in ("unsupported", "undecided"):
            return self._ruled() or self._finding(opinion.verdict, reason, self._readings[0].cited, "model")
        quoted = next((each for shown, each in self._shown.items() if self._is_quoted(opinion, shown, each)), None)
        if quoted and opinion.verdict == "supported":
            return self._supported(reason, quoted, "model")
        if quoted:
            return self._finding("contradicted", reason, (quoted.near.citation,), "model")
        return self._ruled() or self._finding("undecided", reasons.MISQUOTED(), self._readings[0].cited, "model")

    def by_entailment(self, entailer: Entailer) -> Finding:
        weighed = []
        for shown, each in self._shown.items():
            weighed.append(odds := entailer.weigh(shown.text, self._claim.text))
            if odds.entailment >= SURE and not each.against:
                return self._supported(reasons.ENTAILED(percent=int(odds.entailment * 100)), each, "entailment")
        first = next(iter(self._shown.values()))
        if ruled := self._ruled():
            return ruled
        if weighed[0].contradiction >= SURE and first is self._readings[0] and first.cited:
            reason = reasons.REFUTED(percent=int(weighed[0].contradiction * 100))
            return self._finding("contradicted", reason, first.cited, "entailment")
        doubts = self._readings[0].against or first.against
        if all(odds.entailment <= 1 - SURE for odds in weighed) and first is self._readings[0]:
            return self._finding("unsupported", reasons.NOT_ENTAILED(), first.cited, "entailment")
        reason = doubts[0].reason if doubts else reasons.UNSURE()
        return self._finding("undecided", reason, self._readings[0].cited, "entailment")

    @cached_property
    def _proof(self) -> _Reading | None:
        for near in (each.near for each in self._readings):
            if proves(near.best.statement, self._claim) or self._is_repeated_by(near.best.statement):
                return _Reading(replace(near, sentences=[near.best]), self._claim)
        return None

    def _is_repeated_by(self, source: Statement) -> bool:
        """An item under "must have:" is backed by the same item under the same words, and not under other ones."""
        claim = self._in_context
        return bool(claim and claim.moods and _cues(claim) == _cues(source) and proves(source, claim))

    @cached_property
    def _nearest(self) -> list[_Reading]:
        return [each for each in self._readings if each.near.score >= _NEARLY_AS_NEAR * self._readings[0].near.score]

    @cached_property
    def _shown(self) -> dict[Shown, _Reading]:
        shown: dict[Shown, _Reading] = {}
        for each in self._readings:
            if len(shown) < _MOST_JUDGED and not each.ruling and (facts := each.near.facts_for(self._claim)):
                shown.setdefault(facts, each)
        return shown

    def _ruled(self) -> Finding | None:
        """Only by a passage that no other is nearer than. Another may not be the one that the claim came from."""
        ruled = [each for each in self._nearest if each.ruling and each.near.score == self._nearest[0].near.score]
        if not ruled:
            return None
        reading = min(ruled, key=lambda each: (each.ruling != "contradicted", not each.against[0].corrects))
        objection = reading.against[0]
        finding = self._finding(objection.verdict or "undecided", objection.reason, reading.cited)
        return finding.model_copy(update={"corrects": objection.corrects and bool(reading.cited)})

    def _supported(self, reason: Reason, backing: _Reading, by: Author) -> Finding:
        """Sources that disagree are never settled silently."""
        citation = backing.near.citation
        if undoing := backing.undone_by():
            return self._finding("undecided", reasons.REVERSED(), tuple(dict.fromkeys([citation, undoing])))
        for other in self._readings:
            if other.near.best is not backing.near.best and other.ruling == "contradicted":
                conflict = reasons.CONFLICT(against=other.against[0].reason)
                return self._finding("undecided", conflict, (citation, other.near.citation))
        reason = reasons.OCR(reason=reason) if backing.near.best.excerpt.ocr else reason
        return self._finding("supported", reason, (citation,), by)

    def _is_quoted(self, opinion: Opinion, shown: Shown, reading: _Reading) -> bool:
        """A real quote does not prove support, but one that is invented, or is about something else, rules it out."""
        language = reading.near.best.language
        is_about_it = keys_in(self._claim.text, self._claim.language) & keys_in(opinion.quote, language)
        is_there = shown.origin.quoting(opinion.quote.strip().rstrip(".")).is_quoted_in(shown.text)
        return is_there and (bool(is_about_it) or language != self._claim.language)

    def _finding(
        self, verdict: Verdict, reason: Reason, citations: tuple[Citation, ...] = (), by: Author = "code"
    ) -> Finding:
        return Finding(text=self._text, verdict=verdict, reason=reason, citations=citations, by=by)


def _cues(statement: Statement) -> set[str]:
    return {cue.words.lower() for clause in statement.clauses for cue in clause.cues}
