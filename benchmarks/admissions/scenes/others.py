"""Another patient in the lot, whose record must neither back nor harm the first one's lines."""

from dataclasses import replace

from ..stay import Stay

LOCAL_FAULTS = {"R11", "R12", "R13", "R28", "R30", "R31"}


def another_patient(stay: Stay) -> None:
    """They rightly had, on the same days, the very items that are refused on the first guide."""
    first = stay.guide
    guide = replace(
        first, number=f"5{first.number}", card=f"2{first.card[1:]}", senha="T5001", request="66001", lines=[]
    )
    other = replace(stay.admission, guide=guide, patient="Benedito Imaginário Sá", chart=[], others=[])
    stay.admission.others.append(other)
    theirs = Stay(other, stay.chance)
    for line in first.lines:
        if faults := LOCAL_FAULTS.intersection(line.voids):
            theirs.give(line.item, line.day, line.quantity, *faults)
