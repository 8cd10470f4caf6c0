"""The roles that put to a person what the rules could not settle, and apply what people decide."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated

from lastro import Citation, Money, Reason, Step, Value, Wording, role
from lastro.flows.audit.bill import ZERO, add
from lastro.flows.audit.deciding.keys import digest, keyed
from lastro.flows.audit.deciding.rulings import Decisions
from lastro.flows.audit.deciding.settling import Answer, action_for, glosas_after, is_share_of, settle
from lastro.flows.audit.doubts import AUDITOR, DOUBTS
from lastro.flows.audit.report import Item, Report, totals_of
from lastro.flows.audit.rules.record import AGAINST_PAYING
from lastro.reviews import Ask, Choice

Decided = Annotated[Report, "decided"]

ASKED_ONE_BY_ONE = 25
"""So many of the largest lines get a review each. The others share one with the lines that are like them."""
_LINES_CITED, _CITATIONS_A_LINE = 5, 30

_ONE = Wording(
    "audit.deciding.ask_one",
    en="{lot}item {item}, {description}, {amount:money}. {found:sentences}",
    pt="{lot}item {item}, {description}, {amount:money}. {found:sentences}",
)
_MANY = Wording(
    "audit.deciding.ask_many",
    en="{lot}{count:number} more lines, {amount:money} in all. {found:sentences}",
    pt="{lot}mais {count:number} linhas, {amount:money} ao todo. {found:sentences}",
)
_OPEN = Wording("audit.deciding.ask_for", en="To settle: {request}", pt="A resolver: {request}")
_CORRECTED = Wording(
    "audit.deciding.ask_corrected",
    en="a held guide. Ask for it corrected.",
    pt="guia retida. Peça a guia corrigida.",
)
_LOT = Wording("audit.deciding.ask_lot", en="Lot {lot}, ", pt="Lote {lot}, ")
_NO_LOT = Wording("audit.deciding.ask_bill", en="Bill, ", pt="Conta, ")
_ABOVE = Wording(
    "audit.deciding.ask_above",
    en="Billed above the limit of {limit:money}, so a person confirms the verdict.",
    pt="Cobrança acima do limite de {limit:money}, e por isso uma pessoa confirma o parecer.",
)
_PAYS = Wording("audit.deciding.pays", en="Pays {due:money}.", pt="Paga {due:money}.")
_UNPRICED = Wording(
    "audit.deciding.unpriced",
    en="{outcome} That is the price billed, which was not checked against the contract.",
    pt="{outcome} É o preço cobrado, que não foi conferido com o contrato.",
)
_UNLESS_INCLUDED = Wording(
    "audit.deciding.unless_included",
    en="{outcome} What is included in another item is paid only if that item is not.",
    pt="{outcome} O que está incluso em outro item só é pago se esse item não for.",
)
_UNBACKED = Wording(
    "audit.deciding.unbacked",
    en="{outcome} Mind that: {found:sentences}",
    pt="{outcome} Atenção: {found:sentences}",
)
_REFUSES = Wording(
    "audit.deciding.refuses",
    en="Refuses {refused:money} under {codes}, and pays {due:money}.",
    pt="Glosa {refused:money} pelo código {codes}, e paga {due:money}.",
)
_HOLDS = Wording(
    "audit.deciding.holds",
    en="Leaves {amount:money} pending. The lot cannot be signed until it is settled.",
    pt="Mantém {amount:money} pendente. O lote só pode ser assinado depois de resolvido.",
)
NOT_A_SHARE = Wording(
    "audit.deciding.not_a_share",
    en="The amount to pay must be between zero and the {billed:money} billed.",
    pt="O valor a pagar deve ficar entre zero e os {billed:money} cobrados.",
)
_NOT_ALL_ASKED = Wording(
    "audit.deciding.not_all_asked",
    en="Each line that waits for a person must be in exactly one question.",
    pt="Cada linha que aguarda uma pessoa deve estar em exatamente uma pergunta.",
)
_MISCOUNTED = Wording(
    "audit.deciding.decisions_miscounted",
    en="After the decisions, due, refused and pending do not add up to what is billed.",
    pt="Após as decisões, devido, glosado e pendente não somam o cobrado.",
)


class Outcome(Value):
    consequence: Reason
    due: Money


class Query(Value):
    """One line, or several that are alike, as a person is asked about them."""

    lines: tuple[str, ...]
    question: Reason
    amount: Money
    approval: Outcome
    rejection: Outcome
    evidence: tuple[Citation, ...]


class Undecided(Value):
    """Nobody has decided anything, so the report stands as it was written."""


@role(never="decide a line")
def usher(report: Report, decisions: Decisions | None, step: Step) -> dict[str, Query]:
    """List what waits for a person, the most money first."""
    report = settle(report, decisions or Decisions(), step.decisions)
    waiting = sorted(keyed(report.items, report.waits), key=lambda each: -abs(each[1].billed))
    alike = defaultdict(list)
    for key, item in waiting[ASKED_ONE_BY_ONE:]:
        alike[frozenset(item.verdict.doubts), bool(item.verdict.proposal)].append((key, item))
    groups = [*([each] for each in waiting[:ASKED_ONE_BY_ONE]), *alike.values()]
    return {digest(*(key for key, _ in group)): _query(report, dict(group)) for group in groups}


@usher.accept
def asks_about_every_waiting_line(
    queries: dict[str, Query], report: Report, decisions: Decisions | None, step: Step
) -> Iterator[Reason]:
    report = settle(report, decisions or Decisions(), step.decisions)
    if sum(len(query.lines) for query in queries.values()) != sum(map(report.waits, report.items)):
        yield _NOT_ALL_ASKED()


@role(never="answer for the person")
def examiner(query: Query) -> Answer | Ask:
    """Put a query to the auditor."""
    return Ask(
        query.question,
        approve=Choice(query.approval.consequence, Answer(due=query.approval.due)),
        reject=Choice(query.rejection.consequence, Answer(due=query.rejection.due)),
        choices={"hold": Choice(_HOLDS(amount=query.amount), Answer(due=ZERO))},
        edit=Answer if len(query.lines) == 1 else None,
        evidence=query.evidence,
        amount=query.amount,
        about=query.lines,
    )


@examiner.accept
def pays_no_more_than_was_billed(answer: Answer, query: Query) -> Iterator[Reason]:
    if len(query.lines) == 1 and not is_share_of(query.amount, answer.due):
        yield NOT_A_SHARE(billed=query.amount)


@role(never="change a verdict without a person's name and reason")
def settler(report: Report, answers: dict[str, Answer], decisions: Decisions | None, step: Step) -> Decided | Undecided:
    """Once every query is answered, apply what people decided, and declare what they left pending."""
    if not (decisions or step.decisions):
        return Undecided()
    report = settle(report, decisions or Decisions(), step.decisions)
    for matter in report.requests_for(report.items):
        step.leave_open(matter.reason, to=matter.to)
    for item in report.above_the_limit():  # its confirmation lapsed with the answer about another line
        step.leave_open(_query(report, {"": item}).question, to=AUDITOR)
    outcomes = Counter(_is_upheld(item, is_signed=bool(report.signature)) for item in report.items)
    step.report_rulings(upheld=outcomes[True], overruled=outcomes[False])
    return report


def _is_upheld(item: Item, *, is_signed: bool) -> bool | None:
    """None where the audit proposed nothing, or nobody has had the last word."""
    found = item.audited
    if item.verdict.pending or not (item.ruling or is_signed) or (found.pending and not found.proposal):
        return None
    return item.verdict.refused == (found.proposal.amount if found.proposal else found.refused)


@settler.accept
def still_adds_up(decided: Decided, report: Report) -> Iterator[Reason]:
    totals = decided.totals
    if totals != totals_of(decided.items) or totals.due + totals.refused + totals.pending != report.totals.billed:
        yield _MISCOUNTED()


def _query(report: Report, lines: dict[str, Item]) -> Query:
    items = list(lines.values())
    first, amount = items[0], add(item.billed for item in items)
    lot = _LOT(lot=report.lot) if report.lot else _NO_LOT()
    above = [] if first.verdict.pending else [_ABOVE(limit=report.review_above)]
    if len(items) == 1:
        name, description = report.name_of(first), f"{first.description} ({first.code})".strip()
        asks = [
            _OPEN(request=DOUBTS[code].request() if code in DOUBTS else _CORRECTED())
            for code in first.verdict.doubts
            if code not in DOUBTS or DOUBTS[code].to != AUDITOR  # what is asked of the auditor is this very review
        ]
        found = [*first.reasons, *asks, *above]
        question = _ONE(lot=lot, item=name, description=description, amount=amount, found=found)
    else:
        found = [matter.reason for matter in report.requests_for(items)[:_LINES_CITED]]
        question = _MANY(lot=lot, count=len(items), amount=amount, found=[*found, *above])
    cited = (citation for item in items[:_LINES_CITED] for citation in item.citations[:_CITATIONS_A_LINE])
    return Query(
        lines=tuple(lines),
        question=question,
        amount=amount,
        approval=_outcome("approve", items, report.tiss_version),
        rejection=_outcome("reject", items, report.tiss_version),
        evidence=tuple(dict.fromkeys(cited)),
    )


def _outcome(choice: str, items: Sequence[Item], tiss_version: str) -> Outcome:
    glosas = [glosa for item in items for glosa in glosas_after(item, action_for(choice, item), tiss_version)]
    refused = add(glosa.amount for glosa in glosas)
    due, codes = add(item.billed for item in items) - refused, sorted({glosa.code for glosa in glosas})
    consequence = _REFUSES(refused=refused, codes=codes, due=due) if glosas else _PAYS(due=due)
    if due and not all(map(_was_priced, items)):
        consequence = _UNPRICED(outcome=consequence)
    if due and any(item.verdict.included_in for item in items):
        consequence = _UNLESS_INCLUDED(outcome=consequence)
    unbacked = [reason for item in items for reason in _against_paying(item)] if due else []
    return Outcome(
        consequence=_UNBACKED(outcome=consequence, found=unbacked[:_LINES_CITED]) if unbacked else consequence, due=due
    )


def _against_paying(item: Item) -> list[Reason]:
    """What the chart has against a line on which no rule got as far as proposing a glosa."""
    verdict = item.verdict
    is_unjudged = verdict.pending and not verdict.proposal
    return [reason for reason in verdict.reasons if is_unjudged and reason.code in AGAINST_PAYING]


def _was_priced(item: Item) -> bool:
    """Paying a line whose price is itself in doubt can pay an overprice that no rule saw."""
    return not item.verdict.pending or item.verdict.priced
