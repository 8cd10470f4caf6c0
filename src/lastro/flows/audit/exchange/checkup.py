"""What a hospital should correct in a bill before it sends it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal, get_args

from lastro import Citation, Money, Reason, Value, Wording
from lastro.flows.audit.bill import ONE, ZERO, Bill, Kind, Line, add
from lastro.flows.audit.cells import OTHER_ACCESS, SAME_ACCESS
from lastro.flows.audit.claims import tolerance
from lastro.flows.audit.doubts import DOUBTS
from lastro.flows.audit.evidence import Evidence
from lastro.flows.audit.pricing.evidence import SURGEON
from lastro.flows.audit.verdicts import Finding, NotRun, Verdict
from lastro.formats import CENT, Language, to_cents

Category = Literal["would_be_refused", "unproven", "unbilled", "underbilled", "perhaps_unbilled"]
CATEGORIES: tuple[Category, ...] = get_args(Category)

_ADVICE = [
    ("R01 R02", "Export the lot again, and do not edit the file.", "Exporte o lote de novo, sem editar o arquivo."),
    ("R03 R04 R10", "Take out what is already billed.", "Retire o que já foi cobrado."),
    ("R05", "Agree a late delivery with the payer first.", "Combine antes com a operadora a entrega fora do prazo."),
    ("R06 R07", "Bill {due:money} on this line.", "Cobre {due:money} nesta linha."),
    ("R08", "Agree a price with the payer, or take it out.", "Negocie o preço com a operadora, ou retire o item."),
    ("R09", "Use the code that TUSS has in force.", "Use o código vigente da TUSS."),
    ("R11 R12 R13", "Take it out: another line pays for it.", "Retire o item: outra linha já o remunera."),
    ("R14 R15 R16 R17 R18", "Apply the contract's factor: {due:money}.", "Aplique o fator do contrato: {due:money}."),
    ("R19", "Correct the team, or add its record.", "Corrija a equipe, ou junte o registro dela."),
    ("R20 R21 R22 R24", "Get the authorisation before sending.", "Obtenha a autorização antes de enviar."),
    ("R23 R25 R26", "Correct the dates, or take out the excess.", "Corrija as datas, ou retire o excesso."),
    ("R27 R28 R31 R34", "Find the missing record, or take it out.", "Localize o registro que falta, ou retire o item."),
    (
        "R29",
        "Bill a quantity of {quantity:number}, or find the other records.",
        "Cobre a quantidade de {quantity:number}, ou localize os demais registros.",
    ),
    ("R30", "Take it out.", "Retire o item."),
    ("R32", "Attach the supplier's invoice.", "Junte a nota fiscal do fornecedor."),
]
_FIXES = {
    rule: fix
    for rules, en, pt in _ADVICE
    for fix in [Wording(f"tiss.fix.{rules[:3]}", en, pt)]
    for rule in rules.split()
}
BILL_WHAT_IS_DUE = _FIXES["R07"]
SETTLE = Wording("tiss.fix.settle", en="Settle this before sending.", pt="Resolva isto antes de enviar.")
NOT_BILLED = Wording(
    "tiss.not_billed",
    en="The chart records {quantity:number} on {day:date} that no line bills.",
    pt="O prontuário registra {quantity:number} em {day:date}, que nenhuma linha cobra.",
)
ADD_IT = Wording(
    "tiss.fix.add",
    en="Unless another bill has it, add {quantity:number} at {price:money}.",
    pt="Se não consta de outra conta, inclua {quantity:number} a {price:money}.",
)
LOOK_INTO_IT = Wording(
    "tiss.fix.look", en="Find out whether it can be billed.", pt="Verifique se o item pode ser cobrado."
)
BELOW_THE_CONTRACT = Wording(
    "tiss.below_the_contract",
    en="At the contract's {price:money}, {quantity:number} comes to {agreed:money}, and the line asks {due:money}.",
    pt="Ao preço contratado de {price:money}, {quantity:number} dá {agreed:money}, e a linha pede {due:money}.",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    category: Category
    guide: str
    sequence: int | None
    """None for what the bill does not have."""
    table: str
    code: str
    description: str
    day: date | None
    quantity: Decimal | None
    amount: Money | None
    """What is at risk, or left unbilled. None where the contract does not say."""
    glosa_codes: tuple[str, ...] = ()
    reasons: tuple[Reason, ...]
    fixes: tuple[Reason, ...]
    citations: tuple[Citation, ...]

    def to_json(self, language: Language) -> dict[str, Any]:
        return {
            "guide": self.guide,
            "sequence": self.sequence,
            "table": self.table,
            "code": self.code,
            "description": self.description,
            "date": self.day and self.day.isoformat(),
            "quantity": None if self.quantity is None else f"{self.quantity.normalize():f}",
            "amount": None if self.amount is None else f"{self.amount:.2f}",
            "glosa_codes": self.glosa_codes,
            "reason": " ".join(each.say(language) for each in self.reasons),
            "fix": " ".join(each.say(language) for each in self.fixes),
            "citations": [each.to_json() for each in self.citations],
        }


class Checkup(Value):
    lot: str
    billed: Money
    findings: tuple[Finding, ...]
    """Of the file as a whole, for which a payer may turn all of it away."""
    corrections: tuple[Correction, ...]
    not_run: tuple[NotRun, ...]
    notes: tuple[Reason, ...]

    def of(self, category: Category) -> list[Correction]:
        """The largest amount first."""
        return sorted(
            (each for each in self.corrections if each.category == category), key=lambda each: -(each.amount or 0)
        )

    @property
    def totals(self) -> dict[str, Decimal]:
        return {"billed": self.billed} | {
            category: add(each.amount or ZERO for each in self.of(category)) for category in CATEGORIES[:4]
        }

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "totals": {name: f"{amount:.2f}" for name, amount in self.totals.items()},
            "findings": [each.to_json(language) for each in self.findings],
            **{category: [each.to_json(language) for each in self.of(category)] for category in CATEGORIES},
            "rules_not_run": [each.to_json(language) for each in self.not_run],
            "notes": [note.say(language) for note in self.notes],
        }


def at_risk(bill: Bill, verdicts: Sequence[Verdict]) -> Iterator[Correction]:
    for line, verdict in zip(bill.lines, verdicts, strict=True):
        glosas = verdict.glosas or verdict.if_paid
        if refused := add(glosa.amount for glosa in glosas):
            quantity = verdict.supported or (line.quantity or 0) - add(glosa.quantity or ZERO for glosa in glosas)
            fixes = dict.fromkeys(_FIXES.get(glosa.rule, BILL_WHAT_IS_DUE) for glosa in glosas)
            advice = [fix(due=line.total - refused, quantity=quantity) for fix in fixes]
            yield _correction("would_be_refused", bill, line, verdict, refused, verdict.reasons, advice)
        if verdict.pending and (unproven := verdict.pending - refused):
            asked = (DOUBTS[code] for code in dict.fromkeys(verdict.doubts) if code in DOUBTS)
            advice = [each.open_point([str(line.sequence)], unproven) for each in asked] or [SETTLE()]
            yield _correction("unproven", bill, line, verdict, unproven, verdict.reasons, advice)


def below_the_contract(bill: Bill, verdicts: Sequence[Verdict]) -> Iterator[Correction]:
    """Only where nothing could explain a lower price: a factor, a share of a team, or a second surgery."""
    surgeries = Counter((line.guide, line.day) for line in bill.lines if _is_surgery(line))
    for line, verdict in zip(bill.lines, verdicts, strict=True):
        price, quantity, due = verdict.agreed_price, verdict.supported, verdict.due
        shared = line.team_roles not in ((), (SURGEON,)) or (_is_surgery(line) and surgeries[line.guide, line.day] > 1)
        reduced = (
            line.factor < ONE
            or line.access in (SAME_ACCESS, OTHER_ACCESS)
            or any(not each.quantity for each in verdict.glosas)
        )
        if price is None or not quantity or not due or shared or reduced:
            continue
        agreed = to_cents(price * quantity)
        rounded = line.unit_price is None or abs(line.unit_price - price) < CENT
        if agreed - due > (tolerance(quantity) if rounded else 0):
            reason = BELOW_THE_CONTRACT(price=price, quantity=quantity, agreed=agreed, due=due)
            yield _correction(
                "underbilled", bill, line, verdict, agreed - due, [reason], [BILL_WHAT_IS_DUE(due=agreed)]
            )


def left_out(bill: Bill, evidence: Evidence, verdicts: Sequence[Verdict]) -> Iterator[Correction]:
    """From the verdicts on trial lines. What a payer would refuse, as in a package, was rightly left out."""
    # A dose in mg may count no units, a scan may be misread, and a surgery's fee depends on its team and the others.
    unsure = {line.id for line in bill.lines if _is_surgery(line)}.union(
        *(use.lines for use in evidence.uses if any(e.unread or e.machine_read for e in use.events))
    )
    for verdict in verdicts:
        line, price = bill.lines[verdict.line], verdict.agreed_price
        if verdict.refused or not line.quantity:
            continue
        reason = NOT_BILLED(quantity=line.quantity, day=line.day)
        if verdict.pending or price is None or line.id in unsure:
            yield _correction(
                "perhaps_unbilled",
                bill,
                line,
                verdict,
                None,
                [reason, *verdict.reasons] if verdict.pending else [reason],
                [LOOK_INTO_IT()],
            )
        elif amount := to_cents(price * line.quantity * min(line.factor, ONE)):
            fix = ADD_IT(quantity=line.quantity, price=price * min(line.factor, ONE))
            yield _correction("unbilled", bill, line, verdict, amount, [reason], [fix])


def _is_surgery(line: Line) -> bool:
    return line.kind is Kind.PROCEDURE and line.code.startswith("3")


def _correction(
    category: Category,
    bill: Bill,
    line: Line,
    verdict: Verdict,
    amount: Decimal | None,
    reasons: Sequence[Reason],
    fixes: Sequence[Reason],
) -> Correction:
    billed = category not in ("unbilled", "perhaps_unbilled")
    glosas = (verdict.glosas or verdict.if_paid) if category == "would_be_refused" else ()
    return Correction(
        category=category,
        guide=bill.guides[line.guide].number,
        sequence=line.sequence if billed else None,
        table=line.table,
        code=line.code,
        description=line.description,
        day=line.day,
        quantity=line.quantity,
        amount=amount,
        glosa_codes=tuple(dict.fromkeys(each.code for each in glosas)),
        reasons=tuple(reasons),
        fixes=tuple(fixes),
        citations=tuple(dict.fromkeys(verdict.citations if billed else (*verdict.chart, *verdict.citations[1:]))),
    )
