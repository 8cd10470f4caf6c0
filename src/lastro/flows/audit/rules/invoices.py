"""Implants and special materials, against their suppliers' invoices."""

from collections import defaultdict
from decimal import Decimal

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.bill import Kind, Line, add
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.pricing.evidence import Invoice
from lastro.flows.audit.pricing.wordings import cited, unconfirmed
from lastro.flows.audit.rules.frame import Audit, Hold, Left, Outcome, Pass, Prepared, Propose, Refuse, Skip, rule
from lastro.flows.audit.rules.inclusions import inclusions_of
from lastro.flows.audit.terms.model import Opme

_STRAY_ROWS_CITED = 6

NO_INVOICES = Wording("audit.no_invoices", en="No invoices were given.", pt="Não há notas fiscais.")
NOT_INVOICED = Wording(
    "audit.not_invoiced",
    en="No row of {files} has this item for this guide.",
    pt="Nenhuma linha de {files} traz este item para esta guia.",
)
MAY_BE_INVOICED = doubts.doubt(
    "may_be_invoiced",
    to=doubts.BILLING,
    en=(
        "It may be in {files}, under another code or where the audit does not read.",
        "no invoice row has the code billed. Give the invoice as a table, with the bill's codes.",
    ),
    pt=(
        "Pode constar de {files}, com outro código ou onde a auditoria não lê.",
        "nenhuma linha de nota fiscal traz o código cobrado. Informe a nota em tabela, com os códigos da conta.",
    ),
)
FEWER_INVOICED = doubts.doubt(
    "fewer_invoiced",
    to=doubts.BILLING,
    en=(
        "The invoices have {invoiced:number} of it, and the guide bills {used:number} that the chart records.",
        "the invoices cover only some of the units. Ask for the other invoices.",
    ),
    pt=(
        "As notas fiscais trazem {invoiced:number}, e a guia cobra {used:number} que o prontuário registra.",
        "as notas fiscais cobrem só parte das unidades. Peça as demais.",
    ),
)


@rule("R32")
def invoiced(audit: Audit) -> Prepared:
    if not audit.request.invoices:
        return Skip(NO_INVOICES())
    return _Invoices(audit).check


class _Invoices:
    def __init__(self, audit: Audit) -> None:
        contract, bill = audit.evidence.contract, audit.bill
        self._terms, self._unread = contract.terms.of(Opme), contract.unread_invoices
        self._files = [file.name for file in audit.request.invoices]
        self._acts = audit.once(inclusions_of).acts
        billed = {(guide, key(line.code)) for line in bill.lines for guide in ("", key(bill.guides[line.guide].number))}
        self._rows: defaultdict[str, list[Invoice]] = defaultdict(list)
        self._stray: defaultdict[str, list[Invoice]] = defaultdict(list)
        """By guide, the rows whose code it does not bill: a supplier has codes of its own."""
        for row in contract.invoices:
            self._rows[key(row.code)].append(row)
            if (key(row.guide), key(row.code)) not in billed:
                self._stray[key(row.guide)].append(row)

    def check(self, claim: Claim, left: Left) -> Outcome:
        line, guide = claim.line, key(claim.guide.number)
        terms = [term for term in self._terms if line.day and term.in_force(line.day) and term.itens.has(line)]
        if not (terms if self._terms else line.kind is Kind.OPME):
            return None
        rows = [row for row in self._rows.get(key(line.code), ()) if not guide or key(row.guide) in (guide, "")]
        if rows:
            grounds = (*cited(terms), *(row.citation for row in rows))
            counts, used = [row.quantity for row in rows], self._used(line)
            if None not in counts and (covered := add(filter(None, counts))) < used:
                return Hold(FEWER_INVOICED(invoiced=covered, used=used), grounds)
            return Pass(grounds=grounds)
        stray = [row.citation for number in {guide, ""} for row in self._stray.get(number, ())]
        grounds = (*cited(terms), *sorted(stray, key=lambda place: (place.source, place.row))[:_STRAY_ROWS_CITED])
        refusal = Refuse(catalogue.NO_INVOICE, NOT_INVOICED(files=self._files), grounds=grounds)
        if files := [*self._unread, *sorted({place.source for place in stray})]:
            return Propose(refusal, MAY_BE_INVOICED(files=files))
        return refusal.unless(unconfirmed(terms))

    def _used(self, line: Line) -> Decimal:
        """What the guide bills of the item, as far as the chart backs it."""
        acts = [self._acts.of(each) for each in self._acts.lines_of(line.guide) if each.code == line.code]
        days = {act.day: act.done for act in acts}
        return add(
            min(done, add(act.line.quantity or Decimal(0) for act in acts if act.day == day))
            for day, done in days.items()
        )
