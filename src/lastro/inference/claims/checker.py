"""Verdicts on claims: by code, then by a language model, else by an entailment model, else `undecided`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from lastro.core.evidence import Citation
from lastro.core.wording import Reason, Wording
from lastro.inference.claims.drafts import Claim, claims_in
from lastro.inference.claims.evidence import Evidence, Excerpt
from lastro.inference.claims.examination import Examination
from lastro.inference.claims.findings import Finding, Judge
from lastro.inference.claims.reading import read
from lastro.inference.entailment import Entailer
from lastro.readers import Source

Sources = Iterable[Source | Citation | Excerpt]

_NOT_BACKED = Wording("claim.not_backed", en="“{text}” is not backed. {reason}", pt="“{text}” não tem lastro. {reason}")


@dataclass(frozen=True, kw_only=True)
class Checker:
    """With neither a `judge` nor an `entailer`, whatever code cannot prove or refute is `undecided`."""

    judge: Judge | None = None
    entailer: Entailer | None = None
    progress: Callable[[int, int], None] = lambda done, total: None

    def check(self, claim: str, sources: Sources) -> Finding:
        """The verdict on one claim, taken whole. A citation stands for its quote, and a source for all its passages."""
        return self.check_each([(claim, sources)])[0]

    def check_each(self, claims: Iterable[tuple[str, Sources]]) -> list[Finding]:
        """The same for many, each with its own sources. A judge is asked about them all at once."""
        return self._findings(
            [Examination(text, Claim(0, len(text), read(text)), Evidence(sources)) for text, sources in claims]
        )

    def check_text(self, text: str, sources: Sources) -> list[Finding]:
        """The verdict on each of `claims_in(text)`."""
        evidence = Evidence(sources)
        return self._findings(
            [Examination(text[claim.start : claim.end], claim, evidence) for claim in claims_in(text)]
        )

    def unbacked(self, text: str, sources: Sources, *, allow_undecided: bool = False) -> Iterator[Reason]:
        """For an acceptance criterion: why each claim of a text that is not supported fails."""
        for finding in self.check_text(text, sources):
            if finding.verdict != "supported" and not (allow_undecided and finding.verdict == "undecided"):
                yield _NOT_BACKED(text=finding.text, reason=finding.reason)

    def _findings(self, examinations: Sequence[Examination]) -> list[Finding]:
        inquiries = [each.inquiry for each in examinations if each.inquiry]
        opinions = iter(self.judge(inquiries)) if self.judge and inquiries else None
        findings = []
        for done, each in enumerate(examinations, 1):
            if each.inquiry and opinions:
                findings.append(each.by_opinion(next(opinions)))
            elif each.inquiry and self.entailer:
                findings.append(each.by_entailment(self.entailer))
                self.progress(done, len(examinations))
            else:
                findings.append(each.by_code())
        return findings
