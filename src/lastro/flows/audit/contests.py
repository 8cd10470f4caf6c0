"""Lines that together bill more than a limit leaves: the days of a stay, or what was authorised.

Which of them fit depends on which are paid, so it is worked out again after each decision. The earliest come first, and
a line keeps its place for as long as it may be paid.
"""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal

from lastro import Reason, Wording
from lastro.flows.audit.bill import add
from lastro.flows.audit.verdicts import Glosa, Verdict
from lastro.formats import to_cents

_CROWDED_OUT = Wording(
    "audit.crowded_out",
    en="With the lines before it paid, {amount:money} of this one is above the limit. {reasons:sentences}",
    pt="Pagas as linhas que a precedem, {amount:money} desta passam do limite. {reasons:sentences}",
)


def turn(verdict: Verdict, day: date | None) -> tuple[bool, date, int]:
    """The order in which lines are admitted. One that another line may pay for comes last."""
    return bool(verdict.included_in), day or date.max, verdict.line


class Contests:
    def __init__(self) -> None:
        self._used: defaultdict[int, Decimal] = defaultdict(Decimal)
        self.taken: dict[int, Decimal] = {}
        """The units that each line was admitted with."""

    def use(self, pool: int, units: Decimal) -> None:
        """Count what a line takes above the share that it was judged with, or below it."""
        self._used[pool] += units

    def has_room(self, pool: int) -> bool:
        """Whether a judged line has given some back."""
        return self._used[pool] < 0

    def admit(self, verdict: Verdict) -> Verdict:
        """The next line, with what the limits refuse of it, or would if it were paid."""
        if not (contest := verdict.contest):
            return verdict
        whole = verdict.due or verdict.pending - add(glosa.amount for glosa in contest.alone)
        worth, units, cuts, reasons = whole, contest.units, [], []
        for limit in contest.limits:
            if (kept := max(limit.free - self._used[limit.pool], Decimal(0))) < units:
                leaving = to_cents(worth * kept / units)
                cuts.append(Glosa(limit.rule, limit.code, worth - leaving, units - kept))
                reasons.append(Reason(code=limit.reason.code, values=limit.reason.values | {"kept": str(kept)}))
                worth, units = leaving, kept
        self.taken[verdict.line] = units
        for limit in contest.limits:
            self._used[limit.pool] += units
        said = [reason for reason in verdict.reasons if reason.code != _CROWDED_OUT.code]
        said += [_CROWDED_OUT(amount=whole - worth, reasons=reasons)] if cuts else []
        glosas = (*contest.alone, *(cut for cut in cuts if cut.amount))
        if verdict.pending:
            return replace(verdict, if_paid=glosas, reasons=tuple(said))
        return replace(verdict, due=worth, refused=verdict.refused + whole - worth, glosas=glosas, reasons=tuple(said))
