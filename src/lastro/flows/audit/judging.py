"""Put one line through the rules."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TypedDict

from lastro import Citation, Reason, Wording
from lastro.flows.audit import doubts, holds
from lastro.flows.audit.bill import ZERO, Kind, add
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.rules import RULES
from lastro.flows.audit.rules.allowance import Draw, allowances_of
from lastro.flows.audit.rules.exceptions import Exceptions
from lastro.flows.audit.rules.frame import (
    PASSED,
    Audit,
    Check,
    Flag,
    Hold,
    Left,
    Pass,
    Propose,
    Refuse,
    Rule,
    Skip,
    Stage,
)
from lastro.flows.audit.rules.own import loaded
from lastro.flows.audit.rules.record import against_the_record
from lastro.flows.audit.rules.stay import against_the_stay
from lastro.flows.audit.verdicts import Container, Contest, Finding, Glosa, Limit, NotRun, Proposal, Verdict, Verdicts

# The first line to draw on a record cites all of it. Were every later one to do so too, a thousand lines of one item
# against a thousand rows would make a million citations.
_ROWS_CITED_AGAIN = 24

IF_PAID = Wording(
    "audit.if_paid",
    en="Once that is settled, {amount:money} is still not due. {reasons:sentences}",
    pt="Resolvido isso, {amount:money} continuam indevidos. {reasons:sentences}",
)
NOT_JUDGED_BY = Wording(
    "audit.not_judged_by",
    en="Without its record and its price, it was not checked by {rules}.",
    pt="Sem o registro e o preço, a linha não foi conferida por {rules}.",
)
_ABOUT_THE_RECORD = ("R28", "R29", "R30", "R31")


class _Backing(TypedDict):
    line: int
    contract: tuple[Citation, ...]
    clauses: tuple[Citation, ...]
    chart: tuple[Citation, ...]


@dataclass(slots=True)
class _Tally:
    """What the rules have made of one line so far."""

    left: Left
    trusting: bool = True
    """Whether a proposed refusal is taken as confirmed, or as rejected."""
    glosas: list[Glosa] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    refusals: list[Reason] = field(default_factory=list)
    remarks: list[Reason] = field(default_factory=list)
    questions: list[Reason] = field(default_factory=list)
    in_bill: tuple[Citation, ...] = ()
    grounds: tuple[Citation, ...] = ()
    held: Reason | None = None
    ran: set[str] = field(default_factory=set)
    passed_over: list[Propose | Hold] = field(default_factory=list)
    """The doubts met on the way to what stands whatever their answer."""
    included_in: list[Container] = field(default_factory=list)

    @property
    def ended(self) -> bool:
        return bool(self.held or (self.refusals and not self.left.amount))

    def take_in(self, other: "_Tally") -> None:
        """Add what explains the other answer. A proposal for the whole line would hide the refusals that follow it."""
        said = {reason.code for reason in self.refusals}
        self.refusals += [reason for reason in other.refusals if reason.code not in said]
        self.in_bill, self.grounds = _joined(self.in_bill, other.in_bill), _joined(self.grounds, other.grounds)


@dataclass(slots=True)
class Open:
    """A pending line, on which the rules have yet to say what paying it would leave."""

    claim: Claim
    verdict: Verdict
    tally: _Tally
    draws: dict[str, Draw] = field(default_factory=dict)


class Judge:
    """Has the rules ready for one bill, and keeps count of the rules that could not run."""

    def __init__(self, audit: Audit, *, tiss_version: str, disputed: Mapping[int, Reason]) -> None:
        """`disputed` has the objections to an earlier pass, by line id. The rules would only repeat themselves."""
        self._audit, self._version, self._disputed = audit, tiss_version, disputed
        evidence, request = audit.evidence, audit.request
        self._clauses: dict[object, tuple[Citation, ...]] = {
            (each.name, each.day): each.text for each in evidence.clauses
        }
        self._chart = holds.Completeness(request.chart_complete, evidence.unread_chart)
        self._contract = holds.Completeness(request.contract_complete, evidence.unread_contract)
        self._outright: list[tuple[str, Check]] = []
        self._later: list[tuple[str, Check]] = []
        self._stages: dict[str, Stage] = {}
        self._allowances = audit.once(allowances_of)
        self._exceptions = Exceptions(evidence.contract)
        self._findings: list[Finding] = []
        self._passed: list[str] = []
        self._causes: dict[str, Reason] = {}
        self._skipped: Counter[tuple[str, str]] = Counter()
        for rule in sorted((*RULES.values(), *loaded(audit.request.rules)), key=lambda rule: rule.stage):
            self._prepare(rule)

    def judge(self, claim: Claim) -> Verdict | Open:
        return self._judge(claim, self._backing(claim))

    def judge_again(self, claim: Claim, wanted: Mapping[int, Decimal]) -> Verdict:
        """On whatever is now supposed, and before the limits. It leaves no trace on the other lines or the counts."""
        skipped, self._skipped = self._skipped, Counter()
        with self._allowances.lifted():
            judged = self.judge(claim)
            if isinstance(judged, Open):
                judged.draws.update(self._allowances.drawn_by(claim.line.id) or {})
                self.go_on(judged)
                judged = self.if_paid(judged, wanted)
            elif judged.due and (draws := self._allowances.drawn_by(claim.line.id)):
                units = claim.quantity - add(glosa.quantity or ZERO for glosa in judged.glosas)
                limits = tuple(self._limit(name, draw, claim) for name, draw in draws.items())
                judged = replace(judged, contest=Contest(units, judged.glosas, limits))
        self._skipped = skipped
        return judged

    def _limit(self, rule: str, draw: Draw, claim: Claim) -> Limit:
        excess = draw.excess(min(draw.free, draw.wanted))
        refusal = excess.refusal if isinstance(excess, Propose) else excess
        code = refusal.code.pick(self._version, claim.line.kind)
        return Limit(rule, code, draw.pool, draw.free, refusal.reason, proposed=refusal is not excess)

    def conclude(self, verdicts: Sequence[Verdict]) -> Verdicts:
        return Verdicts(
            tiss_version=self._version,
            lines=tuple(verdicts),
            not_run=tuple(NotRun(rule, self._causes[cause], n) for (rule, cause), n in sorted(self._skipped.items())),
            findings=tuple(self._findings),
            passed=tuple(self._passed),
        )

    def _prepare(self, rule: Rule) -> None:
        match prepared := rule.prepare(self._audit):
            case Skip(cause):
                self._skip(rule.id, cause, len(self._audit.bill.lines))
            case Flag(code, reason):
                self._findings.append(Finding(rule.id, code.pick(self._version, Kind.OTHER), reason))
            case Pass():
                self._passed.append(rule.id)
            case _ if prepared:
                (self._outright if rule.stage is Stage.OUTRIGHT else self._later).append((rule.id, prepared))
                self._stages[rule.id] = rule.stage

    def _skip(self, rule: str, cause: Reason, lines: int = 1) -> None:
        self._causes.setdefault(cause.code, cause)
        self._skipped[rule, cause.code] += lines

    def _judge(self, claim: Claim, backing: _Backing) -> Verdict | Open:
        line, guide = claim.line, claim.guide
        if held := guide.held:
            verdict = _pending(claim, [held], backing, (guide.citation,) if guide.citation else ())
            return Open(claim, verdict, _Tally(Left(line.total, claim.quantity)))
        if objection := self._disputed.get(line.id):
            return _pending(claim, [doubts.DISPUTED(objection=objection)], backing)

        gaps = list(holds.before_judging(claim, chart=self._chart, contract=self._contract))
        tally = self._tally(claim, gaps, trusting=True)
        if tally.questions:
            rejected = self._tally(claim, gaps, trusting=False)
            if rejected.left.amount or not rejected.refusals:
                proposal = Proposal(tuple(tally.glosas), tuple(rejected.glosas))
                causes = [*gaps, *tally.questions, *filter(None, (tally.held, rejected.held))]
                tally.take_in(rejected)
                return Open(claim, _waiting(claim, causes, backing, tally, proposal), rejected)
            tally = rejected  # the whole line is refused whatever the answer
        if tally.held or (gaps and not tally.ended):
            return Open(claim, _waiting(claim, [tally.held, *gaps] if tally.held else gaps, backing, tally), tally)
        return Verdict(
            due=tally.left.amount,
            refused=line.total - tally.left.amount,
            pending=ZERO,
            supported=claim.supported,
            agreed_price=claim.prices[0].value if claim.prices else None,
            glosas=tuple(tally.glosas),
            passed=tuple(sorted(tally.passed)),
            reasons=tuple(tally.refusals or tally.remarks),
            bill=(line.citation, *tally.in_bill),
            grounds=tally.grounds,
            **backing,
        )

    def go_on(self, line: Open) -> None:
        """What a limit leaves a pending line turns on what is decided of the others, so that is left for later."""
        with self._allowances.lifted():
            self._apply_the_rest(line)
            line.draws.update(self._allowances.drawn_by(line.claim.line.id) or {})

    def _apply_the_rest(self, line: Open) -> None:
        """To pay a pending line settles its doubts and no more, so every rule that can do without them has its say."""
        claim, tally = line.claim, line.tally
        counted, priced = holds.can_be_counted(claim), holds.can_be_priced(claim)
        tally.trusting = False
        for name, check in (*self._outright, *self._later) if holds.can_be_judged(claim) else ():
            tally.held, stage = None, self._stages[name]
            if tally.ended:
                return
            if name in tally.ran or (not counted and (name in _ABOUT_THE_RECORD or stage is Stage.OWN)):
                continue
            if not priced and (name == "R08" or stage in (Stage.PRICE, Stage.FACTOR, Stage.OWN)):
                continue
            self._apply([(name, check)], claim, tally)

    def if_paid(self, line: Open, wanted: Mapping[int, Decimal]) -> Verdict:
        """`wanted` is what all the pending lines ask of each allowance."""
        claim, verdict, tally = line.claim, line.verdict, line.tally
        limits = []
        for name, draw in line.draws.items():
            if tally.left.amount <= 0:
                continue
            if max(wanted.get(draw.pool, ZERO), draw.wanted) > draw.free:
                if isinstance(excess := draw.excess(draw.free), Propose):
                    tally.passed_over.append(excess if draw.free < draw.wanted else Hold(excess.doubt))
                    continue
                tally.in_bill = _joined(tally.in_bill, excess.in_bill)
            limits.append(self._limit(name, draw, claim))
        reasons, causes, grounds = [*verdict.reasons], [*verdict.doubts], _joined(verdict.grounds, tally.grounds)
        for each in tally.passed_over:
            grounds = _joined(grounds, each.refusal.grounds if isinstance(each, Propose) else each.grounds)
            if each.doubt.code not in causes:
                reasons += [each.refusal.reason, each.doubt] if isinstance(each, Propose) else [each.doubt]
                causes += [] if claim.guide.held else [each.doubt.code]  # a held guide is asked for again, whole
        if tally.glosas and not (verdict.proposal and verdict.proposal.otherwise == tuple(tally.glosas)):
            reasons = [reason for reason in reasons if reason not in tally.refusals]
            reasons.append(IF_PAID(amount=claim.line.total - tally.left.amount, reasons=tally.refusals))
        own = [rule.id for rule in self._audit.request.rules if rule.id not in tally.ran]
        if own and tally.left.amount:
            reasons.append(NOT_JUDGED_BY(rules=own))
        return replace(
            verdict,
            doubts=tuple(causes),
            if_paid=tuple(tally.glosas),
            priced="R07" in (*tally.passed, *(glosa.rule for glosa in tally.glosas)),
            contest=Contest(tally.left.quantity, tuple(tally.glosas), tuple(limits)) if limits else None,
            included_in=tuple(tally.included_in),
            reasons=_once(reasons),
            bill=_joined(verdict.bill, tally.in_bill),
            grounds=grounds,
        )

    def _tally(self, claim: Claim, gaps: Sequence[Reason], *, trusting: bool) -> _Tally:
        tally = _Tally(Left(claim.line.total, claim.quantity), trusting)
        if holds.can_be_judged(claim):
            self._apply(self._outright, claim, tally)
        if not (gaps or tally.ended):
            self._apply(self._later, claim, tally)
        return tally

    def _apply(self, checks: Sequence[tuple[str, Check]], claim: Claim, tally: _Tally) -> None:
        for name, check in checks:
            tally.ran.add(name)
            if (outcome := check(claim, tally.left)) is PASSED:  # most are, and `match` is slow
                tally.passed.append(name)
                continue
            if isinstance(outcome, Refuse) and self._exceptions:
                outcome = self._exceptions.weigh(name, outcome, claim.line)
            match outcome:
                case None:
                    continue
                case Pass(reason, grounds):
                    tally.passed.append(name)
                    tally.remarks += [reason] if reason else []
                    tally.grounds = _joined(tally.grounds, grounds)
                    continue
                case Skip(cause, remark) if tally.trusting:
                    self._skip(name, cause)
                    tally.remarks += [remark] if remark else []
                case Refuse():
                    self._refuse(name, outcome, claim, tally)
                case Propose(refusal, doubt) if tally.trusting:
                    tally.questions.append(doubt)
                    self._refuse(name, refusal, claim, tally)
                case Propose(refusal, _, included_in):
                    tally.passed_over.append(outcome)
                    whole = Glosa(name, refusal.code.pick(self._version, claim.line.kind), claim.line.total)
                    tally.included_in += [Container(line, whole) for line in included_in]
                case Hold(doubt, grounds):
                    tally.passed_over.append(outcome)
                    tally.held, tally.grounds = doubt, _joined(tally.grounds, grounds)
            if tally.ended:
                return

    def _refuse(self, rule: str, refusal: Refuse, claim: Claim, tally: _Tally) -> None:
        amount, quantity = tally.left
        leaving = min(max(refusal.leaving, ZERO), amount)
        keeping = quantity if refusal.keeping is None else refusal.keeping
        if leaving < amount:
            code = refusal.code.pick(self._version, claim.line.kind)
            tally.glosas.append(Glosa(rule, code, amount - leaving, quantity - keeping or None))
        tally.left = Left(leaving, keeping)
        tally.refusals.append(refusal.reason)
        tally.in_bill = _joined(tally.in_bill, refusal.in_bill)
        tally.grounds = _joined(tally.grounds, refusal.grounds)

    def _backing(self, claim: Claim) -> _Backing:
        line, record = claim.line, claim.record
        events = record.events[:_ROWS_CITED_AGAIN] if claim.taken else record.events
        named = (text for price in claim.prices for text in self._clauses.get((price.clause, line.day), ()))
        return _Backing(
            line=line.id,
            contract=tuple(price.citation for price in claim.prices or claim.other_prices),
            clauses=tuple(dict.fromkeys((*named, *claim.mentions, *claim.terms))),
            chart=tuple(event.citation for event in (*events, *(record.nearby if holds.spans_days(claim) else ()))),
        )


def _waiting(
    claim: Claim, causes: Sequence[Reason], backing: _Backing, tally: _Tally, proposal: Proposal | None = None
) -> Verdict:
    """Pending, once the rules have had their say."""
    reasons, in_bill = [*tally.refusals, *causes] if proposal else [*causes], tally.in_bill
    if said := against_the_record(claim):
        reasons = [said, *reasons]
    # Whoever is sent to look for the record of a day outside the stay should know that it is.
    if isinstance(stay := against_the_stay(claim), Refuse):
        reasons, in_bill = [*reasons, stay.reason], _joined(in_bill, stay.in_bill)
    return replace(
        _pending(claim, _once(causes), backing, in_bill),
        proposal=proposal,
        passed=tuple(sorted(tally.passed)) if proposal else (),
        reasons=_once(reasons),
        grounds=tally.grounds,
    )


def _once(reasons: Sequence[Reason]) -> tuple[Reason, ...]:
    return tuple(reason for index, reason in enumerate(reasons) if reason not in reasons[:index])


def _pending(claim: Claim, causes: Sequence[Reason], backing: _Backing, in_bill: Sequence[Citation] = ()) -> Verdict:
    line = claim.line
    return Verdict(
        due=ZERO,
        refused=ZERO,
        pending=line.total,
        doubts=tuple(cause.code for cause in causes),
        reasons=tuple(causes),
        bill=(line.citation, *in_bill),
        **backing,
    )


def _joined(places: tuple[Citation, ...], more: tuple[Citation, ...]) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys((*places, *more))) if more else places
