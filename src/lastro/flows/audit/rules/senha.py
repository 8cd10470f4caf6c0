"""Whether an authorisation was in force when the item was done."""

from collections.abc import Sequence
from datetime import date

from lastro import Citation, Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.background.model import Authorisation
from lastro.flows.audit.bill import Guide, Senha
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.pricing.wordings import cited
from lastro.flows.audit.rules.agreed import confirmed, on
from lastro.flows.audit.rules.authorised import NO_AUTHORISATIONS, Answers, places
from lastro.flows.audit.rules.frame import (
    Audit,
    Left,
    Outcome,
    Pass,
    Prepared,
    Propose,
    Refuse,
    Skip,
    rule,
)
from lastro.flows.audit.terms.model import Deadline

NO_GRACE_TERM = Wording(
    "audit.no_grace_term",
    en="No term of the contract gives the time to have an urgent case authorised.",
    pt="Nenhum termo do contrato dá o prazo para autorizar uma urgência.",
)
NO_SENHA_DATES = Wording(
    "audit.no_senha_dates", en="The authorisation has no dates.", pt="A autorização não tem datas."
)
EXPIRED = Wording(
    "audit.senha_expired",
    en="The authorisation expired on {expires:date}, before {day:date}.",
    pt="A autorização venceu em {expires:date}, antes de {day:date}.",
)
AFTERWARDS = Wording(
    "audit.authorised_afterwards",
    en="Done on {day:date} and authorised only on {issued:date}. Clause {clause} allows {days} days, in urgent cases.",
    pt="Executado em {day:date} e autorizado só em {issued:date}. A cláusula {clause} dá {days} dias, nas urgências.",
)
DATES_MAY_BE_RIGHT = doubts.doubt(
    "senha_dates",
    to=doubts.AUDITOR,
    en=(
        "The bill does not show when the care began, or whether it was urgent.",
        "the authorisation's dates do not cover the item. Check the admission's date and whether it was urgent.",
    ),
    pt=(
        "A conta não mostra quando o atendimento começou, ou se era urgente.",
        "as datas da autorização não cobrem o item. Confira a data da admissão e se houve urgência.",
    ),
)


@rule("R21")
def authorised_in_time(audit: Audit) -> Prepared:
    terms = confirmed(audit, Deadline, lambda term: term.para == "autorizacao")
    if not (terms or audit.request.authorisations):
        return Skip(NO_AUTHORISATIONS())
    answers = Answers(audit)

    def check(claim: Claim, left: Left) -> Outcome:
        line, guide = claim.line, claim.guide
        grace = max(on(line.day, terms), key=lambda term: term.dias, default=None)
        # The payer's own record prevails over what the guide says of it.
        rows: Sequence[Authorisation | Senha] = answers.covering(line, guide)
        if not any(row.issued or row.expires for row in rows):
            if not grace:
                return Skip(NO_GRACE_TERM())
            rows = [guide.senha] if guide.senha else []
        if not (line.day and any(row.issued or row.expires for row in rows)):
            return Skip(NO_SENHA_DATES())
        valid = [row for row in rows if line.day <= (row.expires or date.max)]
        if not valid and (expired := _expired(guide, line.day, rows)):
            return expired
        first = min(valid or rows, key=lambda row: row.issued or date.min)
        if not first.issued or first.issued <= line.day:
            return Pass(grounds=(first.citation,))
        return _afterwards(guide, line.day, first.issued, first.citation, grace) if grace else Skip(NO_GRACE_TERM())

    return check


def _expired(guide: Guide, day: date, rows: Sequence[Authorisation | Senha]) -> Outcome:
    """An admission's senha must be valid on the day of admission, and not on every day of the stay."""
    expires = max(row.expires or date.max for row in rows)
    refusal = Refuse(catalogue.SENHA_EXPIRED, EXPIRED(expires=expires, day=day), grounds=places(rows))
    if guide.stay and guide.stay.admission:
        return refusal if guide.stay.admission > expires else None
    if guide.window or guide.admission:
        return None
    return Propose(refusal, DATES_MAY_BE_RIGHT()) if guide.layout in ("table", "printed") else refusal


def _afterwards(guide: Guide, day: date, issued: date, place: Citation, grace: Deadline) -> Outcome:
    grounds, in_grace = (place, *cited([grace])), (issued - day).days <= grace.dias
    if in_grace and guide.urgent:
        return Pass(grounds=grounds)
    reason = AFTERWARDS(day=day, issued=issued, clause=grace.clausula, days=grace.dias)
    refusal = Refuse(catalogue.AUTHORISED_AFTERWARDS, reason, grounds=grounds)
    return Propose(refusal, DATES_MAY_BE_RIGHT()) if in_grace and guide.urgent is None else refusal
