"""Confront each line with its evidence."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import TypedDict

from lastro import Citation, Reason, Wording
from lastro.flows.audit import doubts, holds
from lastro.flows.audit.bill import ZERO, Bill, add
from lastro.flows.audit.claims import Claim, claims_of
from lastro.flows.audit.evidence import Evidence
from lastro.flows.audit.rules import PASSED, RULES, Hold, Pass, Refuse, Skip, within_the_stay
from lastro.flows.audit.verdicts import Glosa, NotRun, Verdict

# The first line to draw on a record cites all of it. Were every later one to do so too, a thousand lines of one item
# against a thousand rows would make a million citations.
_ROWS_CITED_AGAIN = 24
_NEARBY_ROWS_NAMED = 6

NEARBY = Wording(
    "audit.nearby",
    en="The chart also has {done:number} on {days:date} that no line bills ({rows}); check the date billed.",
    pt="O prontuário tem ainda {done:number} em {days:date}, que nenhuma linha cobra ({rows}); confira a data cobrada.",
)


class _Backing(TypedDict):
    line: int
    contract: tuple[Citation, ...]
    clauses: tuple[Citation, ...]
    chart: tuple[Citation, ...]


@dataclass(kw_only=True)
class Analysis:
    """One pass over a bill, which keeps count of the rules that could not run."""

    bill: Bill
    evidence: Evidence
    tiss_version: str
    chart_complete: bool
    contract_complete: bool
    disputed: Mapping[int, Reason]
    """Objections to an earlier pass, by line id. The rules would only repeat themselves, so those lines are held."""
    _skipped: Counter[tuple[str, str]] = field(default_factory=Counter, init=False)

    def verdicts(self) -> Iterator[Verdict]:
        for use in self.evidence.uses:
            for claim in claims_of(use, self.bill):
                yield _with_nearby_rows(self._judge(claim, self._backing(claim)), claim)

    def not_run(self) -> tuple[NotRun, ...]:
        return tuple(NotRun(rule, Reason(cause), lines) for (rule, cause), lines in sorted(self._skipped.items()))

    @cached_property
    def _clauses(self) -> dict[tuple[str, date | None], tuple[Citation, ...]]:
        return {(clause.name, clause.day): clause.text for clause in self.evidence.clauses}

    @cached_property
    def _completeness(self) -> dict[str, holds.Completeness]:
        return {
            "chart": holds.Completeness(self.chart_complete, self.evidence.unread_chart),
            "contract": holds.Completeness(self.contract_complete, self.evidence.unread_contract),
        }

    def _judge(self, claim: Claim, backing: _Backing) -> Verdict:
        line, guide = claim.line, claim.guide
        if held := guide.held:
            return _pending(claim, [held], backing, guide.citation)
        if objection := self.disputed.get(line.id):
            return _pending(claim, [doubts.DISPUTED(objection=objection)], backing)
        if causes := list(holds.before_judging(claim, **self._completeness)):
            verdict = _pending(claim, causes, backing)
            # Whoever is sent to look for the record of a day outside the stay should know that it is.
            if isinstance(stay := within_the_stay(claim, line.total), Refuse):
                return replace(verdict, reasons=(*causes, stay.reason), bill=(line.citation, *stay.evidence))
            return verdict
        return self._apply_rules(claim, backing)

    def _apply_rules(self, claim: Claim, backing: _Backing) -> Verdict:
        line = claim.line
        left, places = line.total, [line.citation]
        glosas, passed, refusals, remarks = [], [], [], []
        for name, rule in RULES.items():
            if (outcome := rule(claim, left)) is PASSED:  # most are, and `match` is slow
                passed.append(name)
                continue
            match outcome:
                case Pass(reason):
                    passed.append(name)
                    remarks += [reason] if reason else []
                case Refuse(code, reason, leaving, evidence):
                    if leaving < left:
                        glosas.append(Glosa(name, code.pick(self.tiss_version, line.kind), left - leaving))
                    refusals.append(reason)
                    places += evidence
                    if not (left := leaving):
                        break
                case Hold(doubt):
                    return _pending(claim, [doubt], backing)
                case Skip(cause):
                    self._skipped[name, cause.code] += 1
        return Verdict(
            due=left,
            refused=line.total - left,
            pending=ZERO,
            supported=claim.supported,
            agreed_price=claim.prices[0].value if claim.prices else None,
            glosas=tuple(glosas),
            passed=tuple(sorted(passed)),
            reasons=tuple(refusals or remarks),
            bill=tuple(places),
            **backing,
        )

    def _backing(self, claim: Claim) -> _Backing:
        line, record = claim.line, claim.record
        events = record.events[:_ROWS_CITED_AGAIN] if claim.taken else record.events
        named = (text for price in claim.prices for text in self._clauses.get((price.clause, line.day), ()))
        return _Backing(
            line=line.id,
            contract=tuple(price.citation for price in claim.prices or claim.other_prices),
            clauses=tuple(dict.fromkeys((*named, *claim.mentions))),
            chart=tuple(event.citation for event in (*events, *(record.nearby if holds.spans_days(claim) else ()))),
        )


def _with_nearby_rows(verdict: Verdict, claim: Claim) -> Verdict:
    """A dose given after midnight, or several days billed on one, is refused by the rules. The auditor should know."""
    rows = claim.record.nearby
    if not rows or claim.supported == claim.quantity or holds.spans_days(claim):
        return verdict
    note = NEARBY(
        done=add(row.done for row in rows),
        days=sorted({row.day for row in rows}),
        rows=[f"{row.citation.source}:{row.citation.row}" for row in rows[:_NEARBY_ROWS_NAMED]],
    )
    return replace(verdict, reasons=(*verdict.reasons, note))


def _pending(claim: Claim, causes: Sequence[Reason], backing: _Backing, total: Citation | None = None) -> Verdict:
    line = claim.line
    return Verdict(
        due=ZERO,
        refused=ZERO,
        pending=line.total,
        doubts=tuple(cause.code for cause in causes),
        reasons=tuple(causes),
        bill=(line.citation, total) if total else (line.citation,),
        **backing,
    )
