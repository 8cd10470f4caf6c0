"""What the audit finds of a line once people have decided the lines that its verdict rests on.

The rules are not run here, so a signed report never changes with them. The analyst has judged each such line on the
other premises too, and the case whose premises hold is taken. Where there is none, the line waits for a person.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto

from lastro import Reason, Wording
from lastro.flows.audit import doubts
from lastro.flows.audit.bill import ZERO
from lastro.flows.audit.report import Item
from lastro.flows.audit.rules.inclusions import INCLUDING_RULES
from lastro.flows.audit.verdicts import Premise, Verdict

OTHER_LINE_DECIDED = doubts.doubt(
    "other_line_decided",
    to=doubts.AUDITOR,
    en=(
        "What that changes under {rules} could not be worked out. Paying keeps the glosas below, and adds none.",
        "a decision on another item bears on this one. Work out what is due, and pay that in part.",
    ),
    pt=(
        "Não foi possível calcular o que isso muda por {rules}. Pagar mantém as glosas abaixo, e não cria outras.",
        "a decisão sobre outro item afeta este. Calcule o devido, e pague-o em parte.",
    ),
)
_NOW_PAID = Wording("audit.deciding.now_paid", en="Item {items} is now paid.", pt="O item {items} passou a ser pago.")
_NOT_PAID = Wording("audit.deciding.not_paid", en="Item {items} is not paid.", pt="O item {items} não será pago.")
_FREED = Wording(
    "audit.deciding.freed",
    en="A decision on another item has changed what is left of a limit that they share.",
    pt="A decisão sobre outro item mudou o saldo de um limite comum aos dois.",
)


class Fate(Enum):
    PAID = auto()
    INCLUDED = auto()
    """Refused because another line pays for it, and so for what it includes."""
    REFUSED = auto()
    UNSETTLED = auto()
    """It turns on lines that turn on it."""


def fate_of(written: Verdict, item: Item) -> Fate | None:
    """None while the line is pending, or is as the audit left it."""
    verdict, by_hand = item.verdict, item.ruling and item.ruling.choice in ("refuse", "part")
    if verdict.pending or not (written.pending or by_hand or bool(verdict.due) != bool(written.due)):
        return None
    if verdict.due > 0:
        return Fate.PAID
    included = not by_hand and any(glosa.rule in INCLUDING_RULES for glosa in verdict.glosas)
    return Fate.INCLUDED if included else Fate.REFUSED


def given(fates: Mapping[int, Fate], item: Item, items: Sequence[Item], *, freed: bool = False) -> Item:
    """The line as the audit finds it now. `freed` says that a limit which cut it has room again."""
    written = item.verdict
    if not freed and all(_answer(each, fates) == each.paid for each in written.premises):
        return item
    holding = (case for case in written.otherwise if all(_answer(each, fates) == each.paid for each in case.premises))
    case = next(holding, None)
    asked = case.premises if case else _all_premises(written)
    now = [replace(each, paid=not each.usual) for each in asked if _answer(each, fates) != each.usual]
    said = _said(now, items) or [_FREED()]
    if not case:
        case = left_open(replace(written, premises=tuple(now)), sorted({each.rule for each in now}))
    return replace(item, verdict=replace(case, reasons=(*said, *case.reasons)), first=written)


def left_open(verdict: Verdict, rules: Sequence[str]) -> Verdict:
    """Pending, with the glosas that it had as those that paying it leaves."""
    return replace(
        verdict,
        due=ZERO,
        refused=ZERO,
        pending=verdict.due + verdict.refused + verdict.pending,
        glosas=(),
        if_paid=verdict.glosas or verdict.if_paid,
        priced=verdict.priced or not verdict.pending,
        doubts=(*verdict.doubts, OTHER_LINE_DECIDED.code),
        reasons=(OTHER_LINE_DECIDED(rules=rules), *verdict.reasons),
        otherwise=(),
    )


def _all_premises(verdict: Verdict) -> list[Premise]:
    asked = (premise for case in (verdict, *verdict.otherwise) for premise in case.premises)
    return [*dict.fromkeys(replace(each, paid=each.usual) for each in asked)]


def _answer(premise: Premise, fates: Mapping[int, Fate]) -> bool | None:
    match fates.get(premise.line):
        case None:
            return premise.usual
        case Fate.UNSETTLED:
            return None
        case Fate.INCLUDED:
            return premise.rule in INCLUDING_RULES
        case fate:
            return fate is Fate.PAID


def _said(changed: Sequence[Premise], items: Sequence[Item]) -> list[Reason]:
    named = {
        paid: sorted({items[each.line].sequence for each in changed if each.paid is paid}) for paid in (True, False)
    }
    return [(_NOW_PAID if paid else _NOT_PAID)(items=each) for paid, each in named.items() if each]
