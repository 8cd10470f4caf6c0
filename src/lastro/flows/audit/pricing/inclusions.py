"""Which other line of its guide already pays for a line: a package, a daily rate or fee, or a main procedure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from lastro.flows.audit.bill import ONE, Bill, Kind, Line, within
from lastro.flows.audit.evidence import Evidence
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.pricing.acts import Act, Acts
from lastro.flows.audit.terms.model import Inclusion, Package, PartOf

Including = Package | Inclusion | PartOf
KINDS: tuple[type[Including], ...] = (Package, Inclusion, PartOf)


@dataclass(frozen=True, slots=True)
class Included:
    term: Including
    container: Act
    against: tuple[Including, ...]
    """Terms in force about the same container, which leave the line out."""

    @property
    def stands(self) -> bool:
        """If the container is not paid, neither is the line paid through it."""
        container, stay = self.container, self.container.guide.stay
        in_the_stay = not stay or within(container.day, stay.admission, stay.discharge)
        return bool(container.done and container.price and in_the_stay)


class Inclusions:
    def __init__(self, bill: Bill, evidence: Evidence) -> None:
        self.acts = Acts(bill, evidence)
        self._terms: dict[type, Sequence[Including]] = {kind: evidence.contract.terms.of(kind) for kind in KINDS}
        self._containers: dict[tuple[type, int], list[tuple[Including, list[Act]]]] = {}

    def includes(self, line: Line) -> bool:
        return any(self.find(kind, line) for kind in KINDS)

    def find(self, kind: type, line: Line, is_paid: Callable[[Line], bool] = lambda _: True) -> Included | None:
        """By the terms in force on the line's own day. One whose container stands comes first."""
        first = None
        for found in self._all(kind, line):
            if not is_paid(found.container.line):
                continue
            if found.stands:
                return found
            first = first or found
        return first

    def containers(self, kind: type, line: Line) -> tuple[int, ...]:
        """The lines that surely pay for this one, if they are paid themselves."""
        sure = (found for found in self._all(kind, line) if found.term.confirmado and not found.against)
        return tuple(dict.fromkeys(found.container.line.id for found in sure))

    def _all(self, kind: type, line: Line) -> Iterator[Included]:
        for term, containers in self._billed(kind, line.guide):
            if line.day and term.in_force(line.day) and _lists(term, line):
                act = self.acts.of(line)
                for container in containers:
                    if _reaches(term, container, act) and not self._mutual(container, act):
                        yield Included(term, container, self._against(term, container, act))

    def _billed(self, kind: type, guide: int) -> list[tuple[Including, list[Act]]]:
        """Each term with the guide's lines that it is about, but for those that the chart has as not done."""
        if (kind, guide) not in self._containers:
            found = []
            for term in self._terms[kind]:
                acts = (self.acts.of(line) for line in self.acts.lines_of(guide) if _is_about(term, line))
                if standing := [act for act in acts if act.done or not act.use.events]:
                    found.append((term, standing))
            self._containers[kind, guide] = found
        return self._containers[kind, guide]

    def _mutual(self, container: Act, act: Act) -> bool:
        """Two lines that include each other would both be refused."""
        terms = (term for kind in KINDS for term, _ in self._billed(kind, act.line.guide))
        return key(container.line.code) == key(act.line.code) or any(
            term.in_force(container.day) and _is_about(term, act.line) and _lists(term, container.line)
            for term in terms
        )

    def _against(self, term: Including, container: Act, act: Act) -> tuple[Including, ...]:
        """Terms that list different things complete each other."""
        return tuple(
            other
            for other, _ in self._billed(type(term), act.line.guide)
            if other.in_force(act.day) and _is_about(other, container.line)
            if _excludes(other, act.line) or (_lists(other, act.line) and not _reaches(other, container, act))
        )


def _is_about(term: Including, line: Line) -> bool:
    return key(term.codigo) == key(line.code) if isinstance(term, Package) else term.itens.has(line)


def _lists(term: Including, line: Line) -> bool:
    return term.inclui.has(line) and not _excludes(term, line)


def _excludes(term: Including, line: Line) -> bool:
    return not isinstance(term, PartOf) and term.exclui.has(line)


def _reaches(term: Including, container: Act, act: Act) -> bool:
    later = (act.day - container.day).days
    if isinstance(term, Package):
        return term.dias is None or 0 <= later < term.dias
    if isinstance(term, PartOf):
        in_time = 0 <= later <= term.dias_depois if term.dias_depois else later == 0 and not act.apart_from(container)
        return in_time and not act.by_another_team(container)
    if container.line.kind is Kind.DAILY_RATE:
        return _is_a_day_of(container, act.day)
    return later == 0 and not act.apart_from(container)


def _is_a_day_of(rate: Act, day: date) -> bool:
    """One line may bill several days, which the chart has on that day or one by one."""
    billed = rate.line.quantity or ONE
    if 0 <= (day - rate.day).days < max(min(billed, rate.done), ONE):
        return True
    return billed > ONE and any(event.day == day for event in rate.use.nearby)
