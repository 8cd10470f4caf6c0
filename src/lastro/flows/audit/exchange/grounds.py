"""Whether the hospital's own evidence answers a glosa's cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from lastro import Citation, Money, Reason, Wording
from lastro.flows.audit.bill import ONE, ZERO, Bill, Line, add
from lastro.flows.audit.catalogue import TITLES
from lastro.flows.audit.exchange.causes import rules_for
from lastro.flows.audit.exchange.received import Detail, Protocol, Refusal
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.verdicts import Verdict

_RECORD = frozenset({"R28", "R29", "R30", "R31"})
_PRICE = frozenset({"R06", "R07", "R08"})
_FACTOR = frozenset({"R14", "R15", "R16", "R17", "R18"})
_INCLUDED = frozenset({"R11", "R12", "R13"})
# Passing these shows only that the hospital found nothing, which proves nothing to the payer.
_NEVER_PROVED = frozenset({"R01", "R02", "R03", "R04", "R33", "R34"})
# The bill, the prices and the chart answer these. Any other takes a clause, an authorisation or an invoice.
_NEED_NO_PAPER = frozenset({"R09", "R10", "R25", "R26", "R27"}) | _INCLUDED

BY_RECORD = Wording(
    "tiss.by_record",
    en="The chart backs {quantity:number} unit(s) of {item} on {day:date}.",
    pt="O prontuário comprova {quantity:number} unidade(s) de {item} em {day:date}.",
)
BY_PRICE = Wording(
    "tiss.by_price",
    en="At the contract's {price:money}, {due:money} is due.",
    pt="Ao preço contratado de {price:money}, são devidos {due:money}.",
)
BY_RULE = Wording(
    "tiss.by_rule", en='The documents rule out "{causes}".', pt='Os documentos afastam a causa "{causes}".'
)
NOTHING_MORE_IS_DUE = Wording(
    "tiss.nothing_more_is_due",
    en="The evidence backs {due:money}, and the payer released {released:money}.",
    pt="As evidências sustentam {due:money}, e a operadora liberou {released:money}.",
)
AGREED = Wording("tiss.agreed", en="The evidence agrees with this glosa.", pt="As evidências dão razão a esta glosa.")
NOT_IN_THE_BILL = Wording(
    "tiss.not_in_the_bill",
    en="The bill given has nothing that matches it in number, code, date and amount.",
    pt="A conta informada não tem nada que corresponda em número, código, data e valor.",
)
NO_CODE = Wording(
    "tiss.no_code",
    en="The payer gave no cause for it. Ask for its code, which an appeal must repeat.",
    pt="A operadora não informou o motivo. Peça o código, que o recurso deve repetir.",
)
UNSETTLED = Wording("tiss.unsettled", en="The evidence does not settle it.", pt="As evidências não permitem concluir.")
UNTESTED = Wording(
    "tiss.untested",
    en="Nothing given answers the cause {code}.",
    pt="Nada do que foi informado responde ao motivo {code}.",
)
OVERLAPPING = Wording(
    "tiss.overlapping",
    en="The item's glosas add up to more than the {unpaid:money} left unpaid.",
    pt="As glosas do item somam mais que os {unpaid:money} não liberados.",
)
NO_AMOUNT = Wording(
    "tiss.no_amount",
    en="It refuses nothing beyond the glosas below it.",
    pt="Não glosa nada além das glosas de itens e guias.",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Weighing:
    """What is neither `backed` nor `conceded` is for a person."""

    backed: Money = ZERO
    conceded: Money = ZERO
    argument: Reason | None = None
    """What to tell the payer."""
    proof: tuple[Citation, ...] = ()
    """What answers the cause, the most direct first."""
    reasons: tuple[Reason, ...] = ()
    citations: tuple[Citation, ...] = ()


class Scales:
    """Sets glosas beside the verdicts of the hospital's own audit."""

    def __init__(self, bill: Bill, verdicts: Sequence[Verdict], *, contract_complete: bool) -> None:
        self._bill, self._verdicts, self._contract_complete = bill, verdicts, contract_complete
        self._by_guide = defaultdict(list)
        for line in bill.lines:
            self._by_guide[key(bill.guides[line.guide].number)].append(line)

    def weigh(self, protocol: Protocol) -> Iterator[Weighing]:
        """One for each glosa. Together they never ask for more than is due and unpaid."""
        stated: defaultdict[Citation, Decimal] = defaultdict(Decimal)
        asked: defaultdict[int, Decimal] = defaultdict(Decimal)
        for refusal in protocol.refusals:
            stated[refusal.citation] += refusal.amount
        for refusal in protocol.refusals:
            lines = self._lines_of(refusal)
            if not refusal.amount:
                yield Weighing(reasons=(NO_AMOUNT(),))
            elif not lines or add(line.total for line in lines) != refusal.informed:
                yield Weighing(reasons=(NOT_IN_THE_BILL(),))
            elif stated[refusal.citation] > refusal.unpaid:
                yield Weighing(reasons=(OVERLAPPING(unpaid=refusal.unpaid),))
            else:
                weighing = self._weigh(refusal, lines, asked=add(asked[line.id] for line in lines))
                asked[lines[0].id] += weighing.backed
                yield weighing

    def _lines_of(self, refusal: Refusal) -> Sequence[Line]:
        if refusal.guide is None:
            return self._bill.lines
        lines = self._by_guide.get(key(refusal.guide.number), [])
        return lines if refusal.item is None else _matching(refusal.item, refusal.informed, lines)

    def _weigh(self, refusal: Refusal, lines: Sequence[Line], *, asked: Decimal) -> Weighing:
        verdicts = [self._verdicts[line.id] for line in lines]
        shown = verdicts if refusal.item else [each for each in verdicts if each.label != "devido"][:3]
        found = tuple(reason for verdict in shown for reason in verdict.reasons)
        cited = tuple(dict.fromkeys(citation for verdict in shown for citation in verdict.citations))

        def left_open(why: Reason) -> Weighing:
            return Weighing(reasons=(why, *found), citations=cited)

        def conceded(why: Reason) -> Weighing:
            return Weighing(conceded=refusal.amount, reasons=(why, *found), citations=cited)

        if any(verdict.pending for verdict in verdicts):
            return left_open(UNSETTLED())
        due = add(verdict.due for verdict in verdicts)
        if (room := due - refusal.released - asked) <= 0:
            return conceded(AGREED() if asked else NOTHING_MORE_IS_DUE(due=due, released=refusal.released))
        if not refusal.codes:
            return left_open(NO_CODE())
        rules = _kin({rule for code in refusal.codes for rule in rules_for(code)})
        admitted = add(glosa.amount for verdict in verdicts for glosa in verdict.glosas if glosa.rule in rules)
        if admitted >= refusal.amount:
            return conceded(AGREED())
        for code in refusal.codes:
            if not all(self._answers(code, line, verdict) for line, verdict in zip(lines, verdicts, strict=True)):
                return left_open(UNTESTED(code=code))
        backed = min(refusal.amount - admitted, room)
        if refusal.item is None and backed < refusal.amount:  # a guide's appeal cannot say which part it is for
            return left_open(UNSETTLED())
        argument, proof = _argue(refusal, lines, verdicts)
        return Weighing(
            backed=backed,
            conceded=refusal.amount - backed,
            argument=argument,
            proof=proof,
            reasons=found,
            citations=tuple(dict.fromkeys((*proof, *cited))),
        )

    def _answers(self, code: str, line: Line, verdict: Verdict) -> bool:
        """Whether the rules for this very cause ran on the line, and had something to cite."""
        rules, ran = set(rules_for(code)), {*verdict.passed, *(glosa.rule for glosa in verdict.glosas)}
        if not rules or rules & _NEVER_PROVED or (rules & _INCLUDED and not self._contract_complete):
            return False
        if rules & _RECORD:
            return "R29" in ran and bool(verdict.chart)
        if rules & _PRICE:
            factor_agreed = line.factor == ONE or bool(ran & _FACTOR)
            return rules | {"R07"} <= ran and factor_agreed and verdict.agreed_price is not None
        return rules | {"R29"} <= ran and (rules <= _NEED_NO_PAPER or bool(verdict.grounds))


def _matching(item: Detail, informed: Decimal, lines: Sequence[Line]) -> list[Line]:
    """The one line that it can be. Sequence numbers only tell twins apart, since payers renumber."""
    twins = [line for line in lines if (key(line.code), line.day, line.total) == (key(item.code), item.day, informed)]
    if len(twins) > 1:
        twins = [line for line in twins if line.sequence == item.sequence]
    return twins if len(twins) == 1 else []


def _kin(rules: set[str]) -> set[str]:
    """With the rules that name the same fault in other words."""
    return rules.union(*(family for family in (_RECORD, _PRICE, _FACTOR, _INCLUDED) if rules & family))


def _argue(refusal: Refusal, lines: Sequence[Line], verdicts: Sequence[Verdict]) -> tuple[Reason, tuple[Citation, ...]]:
    rules = {rule for code in refusal.codes for rule in rules_for(code)}
    chart = [citation for verdict in verdicts for citation in verdict.chart]
    contract = [citation for verdict in verdicts for citation in (*verdict.clauses, *verdict.contract)]
    grounds = [citation for verdict in verdicts for citation in (*verdict.grounds, *verdict.bill[1:])]
    first = verdicts[0]
    if rules & (_RECORD | {"R10"}):
        item = lines[0].description or lines[0].code
        argument, proof = BY_RECORD(quantity=first.supported, item=item, day=lines[0].day), chart
    else:
        argument, proof = BY_PRICE(price=first.agreed_price, due=first.due), [*contract, *grounds]
    if refusal.item is None or not rules & (_RECORD | _PRICE | {"R10"}):
        argument = BY_RULE(causes=[TITLES[rule]() for rule in sorted(rules)])
        proof = [*grounds, *(proof if rules & (_RECORD | _PRICE | _FACTOR | _INCLUDED) else chart)]
    return argument, tuple(dict.fromkeys(proof or first.bill))
