"""One claim against the passages nearest to it. Code rules first, and a judge only on what code leaves."""

from dataclasses import dataclass, replace
from functools import cached_property

from lastro.core.evidence import Citation
from lastro.core.wording import Reason
from lastro.inference.claims import reasons
from lastro.inference.claims.context import frame_of, retraction_of
from lastro.inference.claims.drafts import Claim
from lastro.inference.claims.evidence import Evidence, Near, Shown
from lastro.inference.claims.findings import Author, Finding, Inquiry, Opinion, Verdict
from lastro.inference.claims.guards import Objection, objections
from lastro.inference.claims.proof import proves
from lastro.inference.claims.reading import LONGEST, keys_in, read
from lastro.inference.claims.statements import Statement
from lastro.inference.claims.tables import differences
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
        """Nothing, if it has neither what the claim is about nor most of its words."""
        keys = {key for sentence in self.near.sentences for key in sentence.keys}
        words = [term for term in self.claim.terms if not term.token.quantity]
        head = next((term.key for term in words if term.link == "done to"), None)
        is_about_it = head in keys or 2 * sum(term.key in keys for term in words) > len(words)
        return (self.near.citation,) if is_about_it or self.ruling == "contradicted" else ()


class Examination:
    def __init__(self, text: str, claim: Claim, evidence: Evidence) -> None:
        self._text, self._written, self._claim, self._evidence = text, claim, claim.statement, evidence
        is_readable = self._claim.terms and len(text) <= LONGEST
        self._readings = [_Reading(near, self._claim) for near in evidence.near(self._claim)] if is_readable else []

    @cached_property
    def inquiry(self) -> Inquiry | None:
        """What is left for a judge, if anything is."""
        if self._by_row or self._proof or all(each.ruling for each in self._nearest) or not self._shown:
            return None
        return Inquiry(claim=self._claim.text, passages=tuple(self._shown))

    def by_code(self) -> Finding:
        if self._by_row:
            return self._by_row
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
    def _by_row(self) -> Finding | None:
        """A row against the sources' rows that have the same first cell, and are no less sure than it."""
        cells, in_context = self._written.cells, self._written.in_context
        rows = [
            (each.near, found)
            for each in (self._readings if cells else ())
            if (found := differences(cells, each.near.best.cells, self._claim.language)) is not None
        ]
        if not rows:
            return None
        near, found = min(rows, key=lambda row: len(row[1]))
        if found:
            first = found[0]
            reason = reasons.OTHER_QUANTITY(given=first.given, claimed=first.claimed)
            if len(rows) > 1 or len(found) > 1 or not first.is_a_clash:  # it may be another entry, or other words
                return self._finding("undecided", reason, (near.citation,))
            finding = self._finding("contradicted", reason, (near.citation,))
            return finding.model_copy(update={"corrected_cell": (first.header, first.given)})
        for other, clashes in rows:
            if clashes and other.citation.source != near.citation.source:
                against = reasons.OTHER_QUANTITY(given=clashes[0].given, claimed=clashes[0].claimed)
                return self._finding("undecided", reasons.CONFLICT(against=against), (near.citation, other.citation))
        if read(near.best.lead, language=near.best.language).moods - (in_context or self._claim).moods:
            return self._finding("undecided", reasons.FRAMED(words=near.best.lead), (near.citation,))
        return self._doubted(near) or self._backed(reasons.PROVED(), near, "code")

    @cached_property
    def _proof(self) -> _Reading | None:
        for near in (each.near for each in self._readings):
            if proves(near.best.statement, self._claim) or self._is_repeated_by(near.best.statement):
                return _Reading(replace(near, sentences=[near.best]), self._claim)
        return None

    def _is_repeated_by(self, source: Statement) -> bool:
        """An item under "must have:" is backed by the same item under the same words, and not under other ones."""
        claim = self._written.in_context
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
        reason = objection.reason if reading.cited else reasons.NO_PASSAGE()
        finding = self._finding(objection.verdict or "undecided", reason, reading.cited)
        corrects = objection.corrects and bool(reading.cited) and not self._written.cells
        return finding.model_copy(update={"corrects": corrects})

    def _supported(self, reason: Reason, backing: _Reading, by: Author) -> Finding:
        """Sources that disagree are never settled silently."""
        citation = backing.near.citation
        if doubted := self._doubted(backing.near):
            return doubted
        for other in self._readings:
            if other.near.best is not backing.near.best and other.ruling == "contradicted":
                conflict = reasons.CONFLICT(against=other.against[0].reason)
                return self._finding("undecided", conflict, (citation, other.near.citation))
        return self._backed(reason, backing.near, by)

    def _backed(self, reason: Reason, near: Near, by: Author) -> Finding:
        reason = reasons.OCR(reason=reason) if near.best.excerpt.ocr else reason
        return self._finding("supported", reason, (near.citation,), by)

    def _doubted(self, near: Near) -> Finding | None:
        """For what comes before or after the passage. A draft that has it under the same words is as sure as it."""
        best = near.best
        if (frame := frame_of(best, self._claim)) and frame != self._written.lead:
            return self._finding("undecided", reasons.FRAMED(words=frame), (near.citation,))
        if best.statement.clauses and (
            later := retraction_of(best, self._claim, self._evidence.retractions_after(best))
        ):
            citations = dict.fromkeys([near.citation, Near(later, [later], 0).citation])
            return self._finding("undecided", reasons.REVERSED(), tuple(citations))
        return None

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
