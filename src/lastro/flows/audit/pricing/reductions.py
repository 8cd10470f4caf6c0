"""The share of its price that is paid for a further procedure of an act, and for a member of its team."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.bill import ONE, Line, add
from lastro.flows.audit.cells import OTHER_ACCESS, SAME_ACCESS
from lastro.flows.audit.pricing.acts import Act
from lastro.flows.audit.pricing.evidence import SURGEON
from lastro.flows.audit.pricing.factor import Factor, Standing
from lastro.flows.audit.pricing.wordings import conflicting
from lastro.flows.audit.terms.model import AccessReduction, Ladder, TeamShares

Reduction = AccessReduction | Ladder
IsPaid = Callable[[Line, bool], bool]
"""Given what the evidence says."""

BY_SAME_ACCESS = Wording(
    "audit.by_same_access",
    en="Done with item {main} by the same access, it is paid at {percent:number}% (clause {clause}).",
    pt="Feito com o item {main} pela mesma via, é pago a {percent:number}% (cláusula {clause}).",
)
BY_OTHER_ACCESS = Wording(
    "audit.by_other_access",
    en="Done with item {main} by a different access, it is paid at {percent:number}% (clause {clause}).",
    pt="Feito com o item {main} por via diferente, é pago a {percent:number}% (cláusula {clause}).",
)
BY_RANK = Wording(
    "audit.by_rank",
    en="As number {rank} by price in the act of item {main}, it is paid at {percent:number}% (clause {clause}).",
    pt="Como {rank}º em valor no ato do item {main}, é pago a {percent:number}% (cláusula {clause}).",
)
NO_ACCESS = Wording(
    "audit.no_access",
    en="Neither the chart nor the bill gives the access route of a further procedure, or shows that it shares an act.",
    pt="Nem o prontuário nem a conta informam a via de acesso do procedimento adicional, ou que ele é do mesmo ato.",
)


def reduction(
    act: Act, units: Decimal, others: Sequence[tuple[Act, bool]], terms: Sequence[Reduction], is_paid: IsPaid
) -> Factor | None:
    """`others` are the guide's procedures of that day, each with whether the evidence has it paid on its own.

    None for an act's only or dearest one.
    """
    fellows = [
        other
        for other, usual in others
        if any(term.itens.has(other.line) for term in terms) and _may_share_the_act(act, other)
        if (is_paid(other.line, usual) if _rank(other) < _rank(act) else usual)
    ]
    factors = [_reduction(act, max(int(units), 1), fellows, term) for term in terms]
    found = [factor for factor in factors if factor]
    if len({each.value for each in found if each.standing is Standing.REQUIRED}) > 1:
        return replace(found[0], standing=Standing.DOUBTFUL, reason=conflicting(terms), terms=tuple(terms))
    return min(found, key=lambda each: each.standing is not Standing.REQUIRED, default=None)


def _reduction(act: Act, units: int, others: Sequence[Act], term: Reduction) -> Factor | None:
    fellows = [other for other in others if term.itens.has(other.line)]
    ahead = sorted((other for other in fellows if _rank(other) < _rank(act)), key=_rank)
    if not ahead and units == 1:
        return None
    access = act.access
    if access not in (SAME_ACCESS, OTHER_ACCESS) and len(fellows) == 1 and ahead:
        access = ahead[0].access  # of two, the report may have called the cheaper one the first
    routed = access in (SAME_ACCESS, OTHER_ACCESS)
    if not routed:
        ahead = [other for other in ahead if act.meets(other)]
    if not (routed or (ahead and isinstance(term, Ladder))):
        return Factor(rule="R14", standing=Standing.UNKNOWN, reason=NO_ACCESS(), terms=(term,))

    if isinstance(term, Ladder):
        steps, values = term.percentuais, term.percentuais
    else:
        steps = (Decimal(100), term.mesma_via if access == SAME_ACCESS else term.via_diferente)
        values = (term.mesma_via, term.via_diferente)
    first = sum(max(int(min(filter(None, (other.line.quantity, other.done)), default=ONE)), 1) for other in ahead)
    own = steps[first : first + units]
    percent = (add(own) + steps[-1] * (units - len(own))) / units
    named = {"main": (ahead[0] if ahead else act).line.sequence, "percent": round(percent, 2), "clause": term.clausula}
    by_access = BY_SAME_ACCESS if access == SAME_ACCESS else BY_OTHER_ACCESS
    files = [file for other in ahead for file in other.machine_read]
    return Factor(
        rule="R15" if access == OTHER_ACCESS else "R14",
        standing=Standing.REQUIRED,
        value=percent / 100,
        reason=BY_RANK(rank=first + 1, **named) if isinstance(term, Ladder) else by_access(**named),
        code=catalogue.OTHER_ACCESS if access == OTHER_ACCESS else catalogue.SAME_ACCESS,
        others=tuple(value / 100 for value in values),
        terms=(term,),
        places=(*act.places, *(place for other in ahead for place in (other.line.citation, *other.places))),
        doubt=doubts.MACHINE_READ(files=files) if files else None,
    )


def _may_share_the_act(act: Act, other: Act) -> bool:
    same_role = min(act.roles, default=SURGEON) == min(other.roles, default=SURGEON)
    if other is act or not same_role:
        return False
    if other.line.code == act.line.code and 0 < other.done <= (other.line.quantity or 0):
        return False  # the record has room for one of them
    return not act.by_another_team(other) and not act.apart_from(other)


def _rank(act: Act) -> tuple[Decimal, Decimal, bool, int]:
    """Of two at one price, the main one is that which the bill treats so. With no price, it goes by the bill's."""
    billed = act.line.total / (act.line.quantity or ONE)
    return -(act.price or billed), -billed, act.access in (SAME_ACCESS, OTHER_ACCESS), act.line.id


TEAM_SHARE = Wording(
    "audit.team_share",
    en="The share of grauPart {roles} is {percent:number}% (clause {clause}).",
    pt="A parte do grau de participação {roles} é de {percent:number}% (cláusula {clause}).",
)
NO_SHARE = Wording(
    "audit.no_team_share",
    en="The contract's terms give no share for this member of the team.",
    pt="Os termos do contrato não dão o percentual deste membro da equipe.",
)


def team_share(act: Act, terms: Sequence[TeamShares]) -> Factor | None:
    if not set(act.roles) - {SURGEON}:
        return None
    shares: dict[str, set[Decimal]] = {role: set() for role in act.roles}
    for term in terms:
        for role, percent in term.percentuais.items():
            shares.get(role.zfill(2), set()).add(percent)
    if SURGEON in shares:
        shares[SURGEON] = shares[SURGEON] or {Decimal(100)}
    if any(len(each) > 1 for each in shares.values()):
        return Factor(rule="R16", standing=Standing.DOUBTFUL, reason=conflicting(terms), terms=tuple(terms))
    if not all(shares.values()):
        return Factor(rule="R16", standing=Standing.UNKNOWN, reason=NO_SHARE())
    percent = add(min(shares[role]) for role in act.roles)
    return Factor(
        rule="R16",
        # A line that lists the whole team may bill for all of it, or for the surgeon alone.
        standing=Standing.OPTIONAL if percent > 100 else Standing.REQUIRED,
        value=percent / 100,
        reason=TEAM_SHARE(roles=act.roles, percent=percent, clause=terms[0].clausula),
        others=tuple(each / 100 for term in terms for each in term.percentuais.values() if percent < each <= 100),
        terms=tuple(terms),
    )
