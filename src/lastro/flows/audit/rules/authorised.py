"""What the payer authorised: which items, when, and how many."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from lastro import Citation, Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.background.model import Authorisation
from lastro.flows.audit.bill import Guide, Kind, Line, Senha, add
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.evidence import key
from lastro.flows.audit.rules.agreed import clause_of, confirmed, on
from lastro.flows.audit.rules.allowance import Allowances
from lastro.flows.audit.rules.frame import (
    Audit,
    Hold,
    Left,
    Outcome,
    Pass,
    Prepared,
    Propose,
    Refuse,
    Skip,
    Stage,
    rule,
)
from lastro.flows.audit.terms.model import Deadline, PriorAuthorisation

_ROWS_CITED = 12

NO_AUTHORISATIONS = Wording("audit.no_authorisations", en="No authorisations were given.", pt="Não há autorizações.")
NONE_FOR_THE_GUIDE = Wording(
    "audit.none_for_the_guide",
    en="None of the authorisations given is for the guide.",
    pt="Nenhuma das autorizações informadas é da guia.",
)
UNDER_ANALYSIS = doubts.doubt(
    "under_analysis",
    to=doubts.AUDITOR,
    en=("The request is neither granted nor denied.", "the authorisation is still open. Get the payer's answer."),
    pt=("O pedido não foi autorizado nem negado.", "a autorização está em aberto. Obtenha a resposta da operadora."),
)


class Answers:
    """The authorisations of each guide."""

    def __init__(self, audit: Audit) -> None:
        self._of_guide = defaultdict(list)
        self._of_item = defaultdict(list)
        for row in audit.evidence.background.authorisations:
            for guide in row.guides:
                self._of_guide[guide].append(row)
                self._of_item[guide, row.code].append(row)

    def of_guide(self, line: Line) -> Sequence[Authorisation]:
        return self._of_guide.get(line.guide, ())

    def of_item(self, line: Line) -> Sequence[Authorisation]:
        return self._of_item.get((line.guide, key(line.code)), ())


def granted(rows: Iterable[Authorisation]) -> list[Authorisation]:
    return [row for row in rows if row.standing == "granted"]


def places(rows: Sequence[Authorisation | Senha]) -> tuple[Citation, ...]:
    return tuple(row.citation for row in rows[:_ROWS_CITED])


DENIED = Wording("audit.denied", en="The payer denied this item.", pt="A operadora negou este item.")
NOT_AUTHORISED = Wording(
    "audit.not_authorised",
    en="Clause {clause} requires an authorisation, and the guide has none for this item.",
    pt="A cláusula {clause} exige autorização, e a guia não a tem para este item.",
)
WRONG_SENHA = Wording(
    "audit.wrong_senha",
    en="The guide gives the senha {senha}, and the payer issued {issued}.",
    pt="A guia informa a senha {senha}, e a operadora emitiu {issued}.",
)
WHICH_ITEMS = Wording(
    "audit.which_items_need_it",
    en="No term of the contract says which items need an authorisation.",
    pt="Nenhum termo do contrato diz que itens exigem autorização.",
)
PERHAPS_NOT_GIVEN = doubts.doubt(
    "authorisation_not_given",
    to=doubts.AUDITOR,
    en=(
        "The files have no authorisation at all for the guide, and may be incomplete.",
        "no authorisation was found for the guide. Look it up in the payer's system.",
    ),
    pt=(
        "Os arquivos não têm autorização alguma para a guia, e podem estar incompletos.",
        "não se achou autorização para a guia. Procure-a no sistema da operadora.",
    ),
)


@rule("R20")
def was_authorised(audit: Audit) -> Prepared:
    if not audit.request.authorisations:
        return Skip(NO_AUTHORISATIONS())
    answers, terms = Answers(audit), confirmed(audit, PriorAuthorisation)

    def check(claim: Claim, left: Left) -> Outcome:
        line, senha = claim.line, claim.guide.senha
        rows, all_rows = answers.of_item(line), answers.of_guide(line)
        if given := granted(rows):
            # Materials often have a senha of their own, which the guide has no field for.
            wrong = line.kind is Kind.PROCEDURE and senha and _wrong_senha(senha, given, all_rows)
            return wrong or Pass(grounds=places(given))
        if any(row.standing == "open" for row in rows):
            return Hold(UNDER_ANALYSIS(), places(rows))
        if line.is_room and any(row.days for row in granted(all_rows)):
            return None  # days are counted by R24
        if rows:
            return Refuse(catalogue.NOT_AUTHORISED, DENIED(), grounds=places(rows))
        if not (term := next((term for term in on(line.day, terms) if term.itens.has(line)), None)):
            return Skip(WHICH_ITEMS()) if not terms and line.kind in (Kind.PROCEDURE, Kind.OPME) else None
        code = catalogue.NOT_AUTHORISED if all_rows or (senha and senha.number) else catalogue.NO_SENHA
        refusal = Refuse(code, NOT_AUTHORISED(clause=term.clausula), grounds=(*clause_of(term), *places(all_rows)))
        return refusal if all_rows else Propose(refusal, PERHAPS_NOT_GIVEN())

    return check


def _wrong_senha(senha: Senha, rows: Sequence[Authorisation], all_rows: Sequence[Authorisation]) -> Refuse | None:
    if not senha.number or any(not row.senha or key(row.senha) == key(senha.number) for row in all_rows):
        return None
    reason = WRONG_SENHA(senha=senha.number, issued=sorted({row.senha for row in rows}))
    return Refuse(catalogue.WRONG_SENHA, reason, in_bill=(senha.citation,), grounds=places(rows))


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
        rows: Sequence[Authorisation | Senha] = granted(answers.of_item(line)) or granted(answers.of_guide(line))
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
    return Propose(refusal, DATES_MAY_BE_RIGHT()) if guide.layout == "table" else refusal


def _afterwards(guide: Guide, day: date, issued: date, place: Citation, grace: Deadline) -> Outcome:
    grounds, in_grace = (place, *clause_of(grace)), (issued - day).days <= grace.dias
    if in_grace and guide.urgent:
        return Pass(grounds=grounds)
    reason = AFTERWARDS(day=day, issued=issued, clause=grace.clausula, days=grace.dias)
    refusal = Refuse(catalogue.AUTHORISED_AFTERWARDS, reason, grounds=grounds)
    return Propose(refusal, DATES_MAY_BE_RIGHT()) if in_grace and guide.urgent is None else refusal


ABOVE_AUTHORISED = Wording(
    "audit.above_authorised",
    en="The payer authorised {allowed:number} in all, which leaves {kept:number} for this line.",
    pt="A operadora autorizou {allowed:number} ao todo, do que cabe {kept:number} a esta linha.",
)


@rule("R22", Stage.QUANTITY)
def within_the_authorised(audit: Audit) -> Prepared:
    if not audit.request.authorisations:
        return Skip(NO_AUTHORISATIONS())
    answers, allowances = Answers(audit), Allowances()

    def check(claim: Claim, left: Left) -> Outcome:
        line = claim.line
        if not answers.of_guide(line):
            return Skip(NONE_FOR_THE_GUIDE())
        rows = granted(answers.of_item(line))
        if line.is_room or not rows or any(row.quantity is None for row in rows):
            return None
        allowed = add(row.quantity or Decimal(0) for row in rows)
        # The hospital and each member of the team bill the one authorised surgery.
        pool = (places(rows), line.team, claim.guide.layout)
        kept = allowances.draw(pool, allowed, line=line.id, wanted=left.quantity)
        if kept == left.quantity:
            return Pass(grounds=places(rows))
        reason = ABOVE_AUTHORISED(allowed=allowed, kept=kept)
        refusal = Refuse(catalogue.ABOVE_AUTHORISED, reason, left.share(kept), kept, grounds=places(rows))
        return unless_still_open(refusal, answers.of_item(line))

    return check


def unless_still_open(refusal: Refuse, rows: Sequence[Authorisation]) -> Outcome:
    return Propose(refusal, UNDER_ANALYSIS()) if any(row.standing == "open" for row in rows) else refusal
