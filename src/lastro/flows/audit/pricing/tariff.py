"""All the factors on a line, and which of them its amount shows.

Producers put a factor in the total, in the unit price or in both, so only the total is compared, with the contract's
price times the factors that are due. A reduction is thus counted once, wherever the bill has it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_CEILING, Decimal
from itertools import product
from math import prod
from typing import TypeVar

from lastro import Citation, Reason, Wording
from lastro.flows.audit.bill import ONE, Kind, Line
from lastro.flows.audit.claims import Claim, tolerance
from lastro.flows.audit.doubts import AUDITOR, CONTRACTS, doubt
from lastro.flows.audit.evidence import Evidence
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.pricing import reductions, surcharges
from lastro.flows.audit.pricing.acts import Act
from lastro.flows.audit.pricing.factor import Factor, Standing
from lastro.flows.audit.pricing.formulas import ROUNDINGS, plus
from lastro.flows.audit.pricing.inclusions import Inclusions
from lastro.flows.audit.pricing.wordings import cited
from lastro.flows.audit.terms import model
from lastro.formats import CENT, to_cents

ORDER = ("R17", "R18", "R16", "R14", "R15")
"""In which the rules take their part of an excess."""
_ANAESTHETISTS = {"06", "07"}
_MOST_AGREED_FACTORS = 6

_SURCHARGES: tuple[type[model.AboutItems], ...] = (model.Urgency, model.RoomSurcharge, model.AgreedFactor)
_KINDS: tuple[type[model.AboutItems], ...] = (*_SURCHARGES, model.TeamShares, model.AccessReduction, model.Ladder)

T = TypeVar("T", bound=model.AboutItems)

AGREED = Wording(
    "audit.agreed_factor",
    en="Clause {clause} allows a factor of {factor:number}; its conditions were not checked.",
    pt="A cláusula {clause} admite o fator de {factor:number}; as condições dele não foram conferidas.",
)
TAKEN_AS_BILLED = Wording(
    "audit.factor_taken_as_billed",
    en="Reductions and surcharges were taken as billed; a price table does not say which were agreed.",
    pt="Reduções e acréscimos foram aceitos como cobrados; a tabela de preços não diz quais foram pactuados.",
)
UNDECLARED = doubt(
    "undeclared_surcharge",
    to=AUDITOR,
    en=(
        "The amount is right only with a surcharge that the line does not declare. {lack}",
        "the amount may include a surcharge. Ask for the act's hours, its urgency and the plan's room type.",
    ),
    pt=(
        "O valor só confere com um adicional que a linha não declara. {lack}",
        "o valor pode incluir um adicional. Peça o horário do ato, o caráter e a acomodação do plano.",
    ),
)
ANAESTHESIA = doubt(
    "anaesthesia_apart",
    to=CONTRACTS,
    en=(
        "The formula gives the surgeon's fee, and anaesthesia has a porte of its own.",
        "no term prices the anaesthetist. Check the fee against the anaesthetic porte.",
    ),
    pt=(
        "A fórmula dá o honorário do cirurgião, e a anestesia tem porte próprio.",
        "nenhum termo dá o preço do anestesista. Confira o honorário pelo porte anestésico.",
    ),
)


@dataclass(frozen=True, slots=True)
class Tariff:
    billed: tuple[tuple[Factor, Decimal], ...] = ()
    """Each factor, with what the bill multiplied by on its account."""
    doubt: Reason | None = None

    def under(self, rule: str) -> list[tuple[Factor, Decimal]]:
        """Those that the rule answers for."""
        return [each for each in self.billed if each[0].rule == rule]

    def after(self, rule: str) -> list[Decimal]:
        """The multipliers that stay once the rule, and those before it, have refused their part."""
        judged = ORDER[: ORDER.index(rule) + 1]
        values = (
            factor.due(billed) if factor.rule in judged else max(billed, factor.due(billed))
            for factor, billed in self.billed
        )
        return [value for value in values if value != ONE]

    @property
    def in_the_price(self) -> Decimal | None:
        """The multiplier up to which an excess is left to the rules on factors, and is not one of price."""
        values = [
            ONE if factor.standing is Standing.DENIED else max(billed, factor.due(billed))
            for factor, billed in self.billed
        ]
        bears = any(factor.due(billed) != ONE for factor, billed in self.billed)
        return prod(values, start=ONE) if bears else None

    @property
    def terms(self) -> list[model.Term]:
        return [term for factor, _ in self.billed for term in factor.terms]

    @property
    def grounds(self) -> tuple[Citation, ...]:
        return (*cited(self.terms), *(place for factor, _ in self.billed for place in factor.places))


NO_TARIFF = Tariff()


class Tariffs:
    def __init__(
        self, evidence: Evidence, inclusions: Inclusions, is_paid: Callable[..., bool], *, complete: bool
    ) -> None:
        terms = evidence.contract.terms
        self._acts, self._inclusions, self._is_paid = inclusions.acts, inclusions, is_paid
        self._terms: dict[type, Sequence[model.AboutItems]] = {kind: terms.of(kind) for kind in _KINDS}
        self._roundings = [term for term in terms.of(model.Rounding) if term.confirmado]
        self._rooms = defaultdict(list)
        for room in evidence.contract.rooms:
            self._rooms[key(room.guide)].append(room)
        self.surcharges = [term for kind in _SURCHARGES for term in self._terms[kind]]
        self._lists_surcharges = complete or bool(self.surcharges)
        """Whether a surcharge that no term gives is one that was not agreed."""
        self._last: tuple[Claim, Decimal, Tariff] | None = None
        self._procedures: dict[tuple[int, date], list[tuple[Act, bool]]] = {}

    def has(self, *kinds: type) -> bool:
        return any(self._terms[kind] for kind in kinds)

    def of(self, claim: Claim, units: Decimal) -> Tariff:
        """Each rule on price asks in turn, about the same claim. A line that is judged again comes as another claim."""
        if not self._last or self._last[0] is not claim or self._last[1] != units:
            self._last = claim, units, self._tariff(claim, units)
        return self._last[2]

    def rounding(self, line: Line) -> list[model.Rounding]:
        return [term for term in self._roundings if line.day and term.in_force(line.day)]

    def rounded(self, line: Line, amount: Decimal) -> Decimal:
        modes = (ROUNDINGS[term.modo] for term in self.rounding(line))
        return max((amount.quantize(CENT, mode) for mode in modes), default=to_cents(amount))

    def _tariff(self, claim: Claim, units: Decimal) -> Tariff:
        line, price = claim.line, claim.prices[0]
        factors = list(self._factors(line, units))
        if not factors or price.value <= 0:
            return NO_TARIFF
        billed = _read(factors, line, claim.quantity, price.value)
        unshared = any(each.reason.code == reductions.NO_SHARE.code for each in factors)
        if price.working and unshared and set(self._acts.of(line).roles) & _ANAESTHETISTS:
            return Tariff(billed, ANAESTHESIA())
        return Tariff(billed, next(filter(None, (_doubt(*each, line) for each in billed)), None))

    def _factors(self, line: Line, units: Decimal) -> Iterator[Factor]:
        if urgent := self._about(model.Urgency, line):
            yield surcharges.urgency(self._acts.of(line), urgent)
        if roomed := self._about(model.RoomSurcharge, line):
            numbers = self._acts.numbers(self._acts.of(line).guide)
            yield surcharges.room([room for number in numbers for room in self._rooms[number]], roomed)
        elif line.factor > ONE:
            rates = (term for term in self.surcharges if isinstance(term, model.RoomSurcharge))
            same = [
                term for term in rates if plus(term.acrescimo) == line.factor and term.in_force(line.day or date.min)
            ]
            yield from map(surcharges.misplaced_room, same[:1])
        if line.team_roles and (
            share := reductions.team_share(self._acts.of(line), self._about(model.TeamShares, line))
        ):
            yield share
        agreed = {term.fator: term for term in self._about(model.AgreedFactor, line) if term.fator > ONE}
        for term in list(agreed.values())[:_MOST_AGREED_FACTORS]:
            reason = AGREED(clause=term.clausula, factor=term.fator)
            yield Factor(rule="R16", standing=Standing.OPTIONAL, value=term.fator, reason=reason, terms=(term,))
        if line.factor > ONE and not self._lists_surcharges:
            yield Factor(rule="R16", standing=Standing.UNKNOWN, value=line.factor, reason=TAKEN_AS_BILLED())
        reducing: list[reductions.Reduction] = [
            *self._about(model.AccessReduction, line),
            *self._about(model.Ladder, line),
        ]
        if not reducing:
            return

        def is_paid(other: Line, usual: bool) -> bool:
            return self._is_paid(other, usual=usual, rule="R14", asking=line)

        if cut := reductions.reduction(self._acts.of(line), units, self._same_day(line), reducing, is_paid):
            yield cut

    def _about(self, kind: type[T], line: Line) -> list[T]:
        terms = (term for term in self._terms[kind] if isinstance(term, kind))
        return [term for term in terms if line.day and term.in_force(line.day) and term.itens.has(line)]

    def _same_day(self, line: Line) -> list[tuple[Act, bool]]:
        """The procedures, each with whether it is paid on its own: done, priced and included in no other line."""
        act = self._acts.of(line)
        if (line.guide, act.day) not in self._procedures:
            lines = (each for each in self._acts.lines_of(line.guide) if each.day == act.day)
            acts = (self._acts.of(each) for each in lines if each.kind in (Kind.PROCEDURE, Kind.OTHER))
            self._procedures[line.guide, act.day] = [
                (each, bool(each.done and each.price) and not self._inclusions.includes(each.line)) for each in acts
            ]
        return self._procedures[line.guide, act.day]


def within(amount: Decimal, units: Decimal, price: Decimal, multiplier: Decimal) -> bool:
    """Allowing for a unit price in centavos, and for a factor that TISS carries with two decimals."""
    return amount <= units * price * multiplier.quantize(CENT, ROUND_CEILING) + tolerance(units)


def _read(factors: Sequence[Factor], line: Line, units: Decimal, price: Decimal) -> tuple[tuple[Factor, Decimal], ...]:
    """The kindest way in which the factors give the line's total, or else its declared factor."""
    by_total, by_factor = [], []
    for values in product(*(factor.readings for factor in factors)):
        exact = prod(values, start=ONE)
        if any(abs(units * price * each - line.total) <= tolerance(units) for each in (exact, to_cents(exact))):
            by_total.append(values)
        elif abs(exact - line.factor) < CENT:
            by_factor.append(values)

    def strain(values: Sequence[Decimal]) -> tuple[int, int, int]:
        """The faults that it supposes, the rates taken for another's, and the surcharges."""
        pairs = list(zip(factors, values, strict=True))
        return (
            sum(value > factor.due(value) for factor, value in pairs),
            sum(value not in (ONE, factor.value) for factor, value in pairs),
            sum(value > ONE for value in values),
        )

    # Where nothing gives either, the line has the benefit of every surcharge that is not ruled out.
    utmost = tuple(ONE if factor.standing is Standing.DENIED else max(factor.readings) for factor in factors)
    return tuple(zip(factors, min(by_total or by_factor, key=strain, default=utmost), strict=True))


def _doubt(factor: Factor, billed: Decimal, line: Line) -> Reason | None:
    is_surcharge = factor.rule in ("R17", "R18")
    if factor.standing is Standing.DOUBTFUL and (billed > ONE or not is_surcharge):
        return factor.reason
    if factor.standing is Standing.UNKNOWN and is_surcharge and billed > ONE == line.factor:
        return UNDECLARED(lack=factor.reason)
    return None
