"""What the payer authorised: which items, and how many."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal

from lastro import Citation, Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.background.model import Authorisation
from lastro.flows.audit.bill import Guide, Kind, Line, Senha, add
from lastro.flows.audit.catalogue import GlosaCode
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.pricing.wordings import cited
from lastro.flows.audit.rules.agreed import confirmed, on
from lastro.flows.audit.rules.allowance import allowances_of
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
from lastro.flows.audit.terms.model import PriorAuthorisation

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

    def covering(self, line: Line, guide: Guide) -> list[Authorisation]:
        """Those granted for the item, else for the guide under its own senha. Another item's dates say nothing."""
        own = granted(self.of_item(line))
        whole = [row for row in granted(self.of_guide(line)) if not row.code]
        if line.is_room and own:
            return [*own, *whole]
        return own or [row for row in whole if guide.senha and key(row.senha) == key(guide.senha.number)]


class Quota:
    """Hands out what the payer granted, of an item or of days in hospital, and refuses what is billed above it."""

    def __init__(self, audit: Audit, rule: str, code: GlosaCode, excess: Wording) -> None:
        self._rule, self._code, self._excess, self._allowances = rule, code, excess, audit.once(allowances_of)

    def judge(
        self,
        line: Line,
        left: Left,
        allowed: Decimal,
        *,
        by: Sequence[Authorisation],
        apart: Hashable,
        answers: Sequence[Authorisation],
    ) -> Outcome:
        """Lines share what is `allowed` `by` the same rows, unless `apart` differs. An open answer may add to it."""
        grounds = places(by)

        def excess(kept: Decimal) -> Refuse | Propose:
            refusal = left.cut_to(kept, self._code, self._excess(allowed=allowed, kept=kept), grounds=grounds)
            return refusal.unless(UNDER_ANALYSIS() if any(row.standing == "open" for row in answers) else None)

        pool = (grounds, apart)
        above = self._allowances.draw(self._rule, pool, allowed, line=line.id, wanted=left.quantity, excess=excess)
        return above or Pass(grounds=grounds)


def granted(rows: Iterable[Authorisation]) -> list[Authorisation]:
    return [row for row in rows if row.standing == "granted"]


def places(rows: Sequence[Authorisation | Senha]) -> tuple[Citation, ...]:
    return tuple(row.citation for row in rows[:_ROWS_CITED])


DENIED = Wording("audit.denied", en="The payer denied this item.", pt="A operadora negou este item.")
ALL_DENIED = Wording("audit.all_denied", en="The payer denied the guide.", pt="A operadora negou a guia.")
PERHAPS_LATER = doubts.doubt(
    "guide_denied",
    to=doubts.AUDITOR,
    en=(
        "The denial may be only of an extension, or may have been reviewed.",
        "the guide's only answer is a denial. Check that no other was given.",
    ),
    pt=(
        "A negativa pode ser só de uma prorrogação, ou pode ter sido revista.",
        "a única resposta à guia é uma negativa. Confira se não houve outra.",
    ),
)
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
        whole = [] if rows or granted(all_rows) else [row for row in all_rows if not row.code]
        if any(row.standing == "open" for row in (*rows, *whole)):
            return Hold(UNDER_ANALYSIS(), places(rows or whole))
        if whole:
            return Propose(Refuse(catalogue.NOT_AUTHORISED, ALL_DENIED(), grounds=places(whole)), PERHAPS_LATER())
        if line.is_room and any(row.days for row in granted(all_rows)):
            return None  # days are counted by R24
        if rows:
            return Refuse(catalogue.NOT_AUTHORISED, DENIED(), grounds=places(rows))
        if not (term := next((term for term in on(line.day, terms) if term.itens.has(line)), None)):
            return Skip(WHICH_ITEMS()) if not terms and line.kind in (Kind.PROCEDURE, Kind.OPME) else None
        code = catalogue.NOT_AUTHORISED if all_rows or (senha and key(senha.number)) else catalogue.NO_SENHA
        refusal = Refuse(code, NOT_AUTHORISED(clause=term.clausula), grounds=(*cited([term]), *places(all_rows)))
        return refusal if all_rows else Propose(refusal, PERHAPS_NOT_GIVEN())

    return check


def _wrong_senha(senha: Senha, rows: Sequence[Authorisation], all_rows: Sequence[Authorisation]) -> Refuse | None:
    if not key(senha.number) or any(key(row.senha) in ("", key(senha.number)) for row in all_rows):
        return None
    reason = WRONG_SENHA(senha=senha.number, issued=sorted({row.senha for row in rows}))
    return Refuse(catalogue.WRONG_SENHA, reason, in_bill=(senha.citation,), grounds=places(rows))


ABOVE_AUTHORISED = Wording(
    "audit.above_authorised",
    en="The payer authorised {allowed:number} in all, which leaves {kept:number} for this line.",
    pt="A operadora autorizou {allowed:number} ao todo, do que cabe {kept:number} a esta linha.",
)


@rule("R22", Stage.QUANTITY)
def within_the_authorised(audit: Audit) -> Prepared:
    if not audit.request.authorisations:
        return Skip(NO_AUTHORISATIONS())
    answers, quota = Answers(audit), Quota(audit, "R22", catalogue.ABOVE_AUTHORISED, ABOVE_AUTHORISED)

    def check(claim: Claim, left: Left) -> Outcome:
        line = claim.line
        if not answers.of_guide(line):
            return Skip(NONE_FOR_THE_GUIDE())
        rows = granted(answers.of_item(line))
        if line.is_room or not rows or any(row.quantity is None for row in rows):
            return None
        allowed = add(row.quantity or Decimal(0) for row in rows)
        # The hospital and each member of the team bill the one authorised surgery.
        apart = (line.team, claim.guide.layout)
        return quota.judge(line, left, allowed, by=rows, apart=apart, answers=answers.of_item(line))

    return check
