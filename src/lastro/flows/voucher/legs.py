"""Double entry: the legs of a purchase or a load, and of a reversal."""

from collections.abc import Sequence

from lastro.flows.voucher.amounts import split
from lastro.flows.voucher.batches import Booking, Leg
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.master import Master
from lastro.flows.voucher.register import MOST_REVERSALS
from lastro.flows.voucher.transactions import Transaction


class Unbookable(Exception):
    def __init__(self, motive: str, detail: str = "") -> None:
        self.motive, self.detail = motive, detail


class Chart:
    """Books only to accounts and cost centres that exist, are active and take postings."""

    def __init__(self, master: Master, config: Config) -> None:
        self._parameters, self._suspense = master.parametros, config.conta_transitoria
        self._accounts = {each.codigo for each in master.contas if each.ativa and each.analitica}
        self._centres = {"", *(each.codigo for each in master.centros_custo if each.ativo)}

    def book(self, each: Transaction) -> Booking:
        known = self._parameters
        shares, expense = (each.rateio, known.conta_despesa) if each.rateio else ((("", 1),), self._suspense)
        legs = self._legs(expense, known.conta_contrapartida, shares, each.centavos, "")
        if each.taxa:
            legs += self._legs(known.conta_taxa, known.conta_contrapartida, shares, each.taxa, "taxa")
        if each.desconto:
            legs += self._legs(known.conta_salarios, known.conta_recuperacao, shares, each.desconto, "desconto")
        return Booking(
            each.id_origem, each.hash_dedup, each.data, each.colaborador_id, each.estabelecimento, each.centavos, legs
        )

    def reverse(self, each: Transaction, original: Booking | None, earlier: Sequence[Booking]) -> Booking:
        """The original's own accounts, swapped, and its own split, out of what earlier reversals have left of it."""
        if not original or original.id_original:
            raise Unbookable("estorno_sem_original", each.id_original)
        left = {(debit, credit, centre): cents for debit, credit, centre, cents, kind in original.partidas if not kind}
        for credit, debit, centre, cents, _ in (leg for reversal in earlier for leg in reversal.partidas):
            if left.get((debit, credit, centre), 0) < cents:  # the original was refused, and then booked otherwise
                raise Unbookable("estorno_excede_original", each.id_original)
            left[debit, credit, centre] -= cents
        free = set(range(MOST_REVERSALS)) - {reversal.vaga for reversal in earlier}
        if each.centavos > sum(left.values()) or not free:
            raise Unbookable("estorno_excede_original", each.id_original)
        parts = zip(left, split(each.centavos, list(left.values())), strict=True)
        legs = tuple(self._leg(credit, debit, centre, cents, "") for (debit, credit, centre), cents in parts if cents)
        place = each.estabelecimento or original.estabelecimento
        return Booking(
            each.id_origem, each.hash_dedup, each.data, original.colaborador_id, place, each.centavos, legs,
            each.id_original, min(free),
        )  # fmt: skip

    def _legs(
        self, debit: str | None, credit: str | None, shares: Sequence[tuple[str, int]], cents: int, kind: str
    ) -> tuple[Leg, ...]:
        if len(shares) == 1:
            return (self._leg(debit, credit, shares[0][0], cents, kind),)
        parts = zip(shares, split(cents, [weight for _, weight in shares]), strict=True)
        return tuple(self._leg(debit, credit, centre, part, kind) for (centre, _), part in parts if part)

    def _leg(self, debit: str | None, credit: str | None, centre: str, cents: int, kind: str) -> Leg:
        if not (debit and credit):
            raise Unbookable("conta_nao_informada", _PARAMETERS[kind])
        if debit not in self._accounts or credit not in self._accounts:
            raise Unbookable("conta_invalida", credit if debit in self._accounts else debit)
        if centre not in self._centres:
            raise Unbookable("centro_custo_invalido", centre)
        return debit, credit, centre, cents, kind


_PARAMETERS = {
    "": "conta_despesa, conta_contrapartida",
    "taxa": "conta_taxa",
    "desconto": "conta_salarios, conta_recuperacao",
}
