"""Confront each line of a bill with its evidence, and with what a person may yet decide of the other lines."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice, takewhile

from lastro import Reason, Wording
from lastro.flows.audit import doubts, holds
from lastro.flows.audit.bill import ZERO, add
from lastro.flows.audit.claims import Claim, claims_of
from lastro.flows.audit.contests import Contests, turn
from lastro.flows.audit.evidence import Use
from lastro.flows.audit.judging import Judge, Open
from lastro.flows.audit.rules.allowance import allowances_of
from lastro.flows.audit.rules.frame import (
    Audit,
)
from lastro.flows.audit.rules.premises import premises_of
from lastro.flows.audit.verdicts import Premise, Share, Verdict, Verdicts

_NEARBY_ROWS_NAMED = 6
_MOST_CASES = 8
"""So many other outcomes of a line are worked out. For any beyond them, it waits for a person."""
_BY_WHAT_EARLIER_LINES_BILL = ("R29", "R10", "R33")
_MOST_EARLIER_LINES = 24

NEARBY = Wording(
    "audit.nearby",
    en="The chart also has {done:number} on {days:date} that no line bills ({rows}); check the date billed.",
    pt="O prontuário tem ainda {done:number} em {days:date}, que nenhuma linha cobra ({rows}); confira a data cobrada.",
)
NO_CONTRACT = Wording(
    "audit.no_price_table",
    en="No price table was found for this bill, so the item has no price in force.",
    pt="Nenhuma tabela de preços foi encontrada para esta conta, e por isso o item não tem preço vigente.",
)


class Analysis:
    """One pass over a bill."""

    def __init__(self, audit: Audit, *, tiss_version: str, disputed: Mapping[int, Reason]) -> None:
        self._audit, self._judge = audit, Judge(audit, tiss_version=tiss_version, disputed=disputed)
        self._allowances, self._premises = audit.once(allowances_of), audit.once(premises_of)
        self._wanted: defaultdict[int, Decimal] = defaultdict(Decimal)
        """What all the pending lines ask of each allowance."""

    def verdicts(self) -> Iterator[Verdict]:
        """The pending lines come last: one that may never be paid takes no allowance from a line that is."""
        waiting, tied = [], []
        asked, drawn_by = self._premises.asked, self._allowances.drawn_by
        for use in self._audit.evidence.uses:
            for claim in claims_of(use, self._audit.bill):
                if isinstance(judged := self._judge.judge(claim), Open):
                    waiting.append((judged, use))
                elif claim.line.id in asked or drawn_by(claim.line.id) or (claim.taken and judged.glosas):
                    tied.append((judged, claim, use))
                else:
                    yield self._annotated(judged, claim)
        for each, _ in waiting:
            self._judge.go_on(each)
            for draw in each.draws.values():
                self._wanted[draw.pool] += each.tally.left.quantity
        yield from (self._with_its_other_cases(*each) for each in tied)
        contests = Contests()
        lines = [
            (self._with_its_other_cases(self._judge.if_paid(each, self._wanted), each.claim, use), each.claim.line.day)
            for each, use in waiting
        ]
        for verdict, _ in sorted(lines, key=lambda each: turn(*each)):
            yield contests.admit(verdict)

    def conclude(self, verdicts: Sequence[Verdict]) -> Verdicts:
        return self._judge.conclude(verdicts)

    def _with_its_other_cases(self, verdict: Verdict, claim: Claim, use: Use) -> Verdict:
        """Judge the line again on each other answer to what its rules asked, the fewest changes first."""
        verdict, line = self._annotated(verdict, claim), claim.line.id
        glosas = (*verdict.glosas, *verdict.if_paid, *(verdict.proposal.glosas if verdict.proposal else ()))
        is_behind = bool(claim.taken) and any(glosa.rule in _BY_WHAT_EARLIER_LINES_BILL for glosa in glosas)
        if is_behind:
            self._behind_those_paid(claim, use)
        draws = (self._allowances.drawn_by(line) or {}).values()
        shares = tuple(Share(draw.pool, draw.drawn, draw.drawn < draw.wanted) for draw in draws)
        if not ((premises := self._premises.take(line)) or shares):
            return verdict
        cases: list[Verdict] = []
        queue = deque([()] if any(share.short for share in shares) else _turned((), premises))
        while queue and len(cases) < _MOST_CASES:
            self._premises.suppose(supposed := queue.popleft())
            again = self._behind_those_paid(claim, use) if is_behind else replace(claim)
            case = self._annotated(self._judge.judge_again(again, self._wanted), again)
            cases.append(replace(case, premises=self._premises.take(line)))
            queue += _turned(supposed, cases[-1].premises)
        self._premises.suppose(())
        return replace(verdict, shares=shares, premises=premises, otherwise=tuple(cases))

    def _behind_those_paid(self, claim: Claim, use: Use) -> Claim:
        """An earlier line that is refused leaves its part of the record."""
        line, taken, kept = claim.line, claim.taken, ZERO
        lines = (self._audit.bill.lines[index] for index in takewhile(lambda index: index != line.id, use.lines))
        for other in islice((each for each in lines if each.team == line.team), _MOST_EARLIER_LINES):
            if kept >= claim.record.done:
                break
            billed = max(other.quantity or ZERO, ZERO)
            if self._premises.is_paid(other, usual=True, rule="R29", asking=line):
                kept += billed
            else:
                taken -= billed
        return replace(claim, taken=taken)

    def _annotated(self, verdict: Verdict, claim: Claim) -> Verdict:
        evidence = self._audit.evidence
        verdict = _with_nearby_rows(verdict, claim)
        verdict = verdict if evidence.has_prices else _without_a_contract(verdict)
        return _with_unread_files(verdict, claim, evidence.unread_chart)


def _turned(supposed: tuple[Premise, ...], asked: Sequence[Premise]) -> Iterator[tuple[Premise, ...]]:
    """For each question that was still free, the answers before it and the other answer to it."""
    if len(free := [each for each in asked if each not in supposed]) <= _MOST_CASES:
        yield from ((*supposed, *free[:n], replace(each, paid=not each.paid)) for n, each in enumerate(free))


def _with_nearby_rows(verdict: Verdict, claim: Claim) -> Verdict:
    """A dose given after midnight, or several days billed on one, is refused by the rules. The auditor should know."""
    rows = claim.record.nearby
    if not rows or claim.supported == claim.quantity or holds.spans_days(claim):
        return verdict
    note = NEARBY(
        done=add(row.done for row in rows),
        days=sorted({row.day for row in rows}),
        rows=[f"{row.citation.source}:{row.citation.row or row.citation.locator}" for row in rows[:_NEARBY_ROWS_NAMED]],
    )
    return replace(verdict, reasons=(*verdict.reasons, note))


def _without_a_contract(verdict: Verdict) -> Verdict:
    """Nothing can be said of what a contract lacks, if there is none."""
    reasons = (NO_CONTRACT() if each.code == doubts.NO_PRICE.code else each for each in verdict.reasons)
    return replace(verdict, reasons=tuple(reasons))


def _with_unread_files(verdict: Verdict, claim: Claim, files: Sequence[str]) -> Verdict:
    """A table's rows are the record of their day even so. Whoever reads that they fall short should know."""
    if not files or claim.supported == claim.quantity or doubts.UNREAD_RECORD.code in verdict.doubts:
        return verdict
    return replace(verdict, reasons=(*verdict.reasons, doubts.UNREAD_RECORD(files=files)))
