"""Which guide a page of the chart belongs to."""

from collections.abc import Sequence

from lastro.flows.audit.bill import Bill
from lastro.flows.audit.chart.entries import Place, Reading
from lastro.flows.audit.identifiers import key

ANY = ""
"""In place of a guide: all the lot's guides share the page."""


class Owners:
    def __init__(self, bill: Bill, readings: Sequence[Reading]) -> None:
        self._guides = bill.guides
        places = {entry.place for reading in readings for entry in reading.entries}
        patients = {name for reading in readings for name in reading.patients}
        numbers = {key(place.guide) for place in places} - {""}
        self._cards = {key(guide.card) for guide in bill.guides} - {""}
        self._billed = {key(guide.number) for guide in bill.guides}
        self._one_admission = len(patients) <= 1 and len(numbers) <= 1
        billed_to = {guide.patient for guide in bill.guides} - {""}
        self._one_patient = self._one_admission and len(self._cards) <= 1 and (not billed_to or patients <= billed_to)
        self._all_ours = all(self._named(number) for number in numbers)
        self._known = {place: self._owner(place) for place in places}

    def of(self, place: Place) -> str | None:
        """A guide's number as `key` gives it, `ANY`, or None if the page may be someone else's."""
        return self._known[place]

    def _owner(self, place: Place) -> str | None:
        card = key(place.card) if self._cards else ""
        if self._billed == {""}:
            return ANY if self._one_admission else None
        if not (place.guide or card):
            return ANY if self._one_patient and self._all_ours else None
        fitting = self._named(key(place.guide)) if place.guide else set(self._billed)
        fitting &= {key(guide.number) for guide in self._guides if not card or key(guide.card) == card}
        if len(fitting) == 1:
            return fitting.pop()
        return ANY if fitting == self._billed else None

    def _named(self, number: str) -> set[str]:
        own = {number} & self._billed
        return own or {key(guide.number) for guide in self._guides if key(guide.payer_number) == number}
