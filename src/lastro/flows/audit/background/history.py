"""Earlier lots, and the guides in them that are for the same patients."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lastro.flows.audit.background.model import EarlierGuide
from lastro.flows.audit.bill import Bill, Guide
from lastro.flows.audit.documents import read_bill
from lastro.flows.audit.identifiers import key, same_or_blank
from lastro.readers import Source


def other_lots(bill: Bill, sources: Sequence[Source]) -> list[Bill]:
    """Those of the same provider and payer. Of several sendings of one lot, the latest stands for them all."""
    lots: list[Bill] = []
    for lot in (source.parsed(read_bill) for source in sources):
        if (
            same_or_blank(lot.provider, bill.provider)
            and same_or_blank(lot.payer, bill.payer)
            and not _same_lot(lot, bill)
        ):
            sendings = [each for each in lots if _same_lot(each, lot)]
            if not any(each.sent and lot.sent and each.sent > lot.sent for each in sendings):
                lots = [*(each for each in lots if each not in sendings), lot]
    return lots


def earlier_guides(bill: Bill, lots: Sequence[Bill]) -> Iterator[EarlierGuide]:
    ours = defaultdict(list)
    for index, guide in enumerate(bill.guides if lots else ()):
        for mark in _marks(guide):
            ours[mark].append(index)
    for lot in lots:
        for theirs, lines in zip(lot.guides, lot.lines_by_guide(), strict=True):
            for index in sorted({index for mark in _marks(theirs) for index in ours.get(mark, ())}):
                guide = bill.guides[index]
                if same_or_blank(guide.card, theirs.card) and guide.newborn == theirs.newborn:
                    yield EarlierGuide(index, theirs, lines)


def _same_lot(one: Bill, other: Bill) -> bool:
    """Providers reuse lot numbers, so a sending of the same lot also has a guide in common with it."""
    if one.lines[0].citation.version == other.lines[0].citation.version:
        return True
    ours, theirs = ({key(guide.number) for guide in lot.guides} for lot in (one, other))
    if one.lot and other.lot:
        return key(one.lot) == key(other.lot) and not ours.isdisjoint(theirs)
    return ours <= theirs or theirs <= ours  # a table has no lot number


def _marks(guide: Guide) -> list[tuple[str, str]]:
    return [(kind, key(value)) for kind, value in (("card", guide.card), ("number", guide.number)) if key(value)]
