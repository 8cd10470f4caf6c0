"""The contract's refusals of whole lines, worked out again from the terms that each verdict cites."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import timedelta
from decimal import Decimal
from typing import TypeVar

from lastro import Citation
from lastro.flows.audit.bill import Kind, Line
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.recheck.reading import Ceiling, Reading
from lastro.flows.audit.terms import model
from lastro.flows.audit.verdicts import Verdict

T = TypeVar("T", bound=model.Term)


class Cited:
    """What a verdict's citations point to."""

    def __init__(self, reading: Reading) -> None:
        self.reading, contract = reading, reading.evidence.contract
        self._terms: defaultdict[Citation | None, list[model.Term]] = defaultdict(list)
        for term in contract.terms.of(model.Term):
            self._terms[term.citacao].append(term)
        self._lines = {line.citation: line for line in reading.bill.lines}
        self.operations = {each.citation: each for each in contract.operations}

    def terms(self, kind: type[T], line: Line, verdict: Verdict) -> list[T]:
        """Those in force on the line's day."""
        found = (term for place in verdict.grounds for term in self._terms.get(place, ()))
        return [term for term in found if isinstance(term, kind) and line.day and term.in_force(line.day)]

    def other_lines(self, line: Line, verdict: Verdict) -> Iterator[Line]:
        for place in dict.fromkeys((*verdict.bill, *verdict.grounds)):
            if (other := self._lines.get(place)) and other.id != line.id and other.guide == line.guide:
                yield other


def _whole_line(rule: str, holds: Callable[[Cited, Line, Verdict], bool]) -> Callable[[Reading], Ceiling]:
    """A refusal by the rule stands where its premise holds."""

    def prepare(reading: Reading) -> Ceiling:
        made: list[Cited] = []

        def ceiling(line: Line, verdict: Verdict) -> Decimal | None:
            if all(glosa.rule != rule for glosa in verdict.glosas):
                return None
            made[:] = made or [Cited(reading)]
            return Decimal(0) if holds(made[0], line, verdict) else None

        return ceiling

    return prepare


def _containers(cited: Cited, line: Line, verdict: Verdict) -> Iterator[tuple[Line, int]]:
    """Each cited line of another item, and how many days before this one it is."""
    for other in cited.other_lines(line, verdict):
        if line.day and other.day and other.total > 0 and key(other.code) != key(line.code):
            yield other, (line.day - other.day).days


def _in_a_package(cited: Cited, line: Line, verdict: Verdict) -> bool:
    return any(
        key(package.code) == key(term.codigo) and (not term.dias or days in range(term.dias))
        for term in cited.terms(model.Package, line, verdict)
        if term.confirmado and term.inclui.has(line) and not term.exclui.has(line)
        for package, days in _containers(cited, line, verdict)
    )


def _in_a_rate(cited: Cited, line: Line, verdict: Verdict) -> bool:
    return any(
        term.itens.has(rate) and (not days or (rate.kind is Kind.DAILY_RATE and abs(days) < (rate.quantity or 0)))
        for term in cited.terms(model.Inclusion, line, verdict)
        if term.confirmado and term.inclui.has(line) and not term.exclui.has(line)
        for rate, days in _containers(cited, line, verdict)
    )


def _in_a_procedure(cited: Cited, line: Line, verdict: Verdict) -> bool:
    return any(
        term.itens.has(main) and days in range(term.dias_depois + 1)
        for term in cited.terms(model.PartOf, line, verdict)
        if term.confirmado and term.inclui.has(line)
        for main, days in _containers(cited, line, verdict)
    )


def _late(cited: Cited, line: Line, verdict: Verdict) -> bool:
    received, stay = cited.reading.request.received, cited.reading.bill.guides[line.guide].stay
    for term in cited.terms(model.Deadline, line, verdict):
        since = line.day if term.a_partir_de == "atendimento" or not stay else stay.discharge
        if term.confirmado and term.para == "faturamento" and received and since:
            return since < received - timedelta(term.dias)
    return False


def _out_of_the_team(cited: Cited, line: Line, verdict: Verdict) -> bool:
    roles = {int(role) for role in line.team_roles if role.isdecimal()}
    limits = [term for term in cited.terms(model.Assistants, line, verdict) if term.confirmado and term.itens.has(line)]
    if roles and limits and all(term.quantidade < role <= 4 for term in limits for role in roles):
        return True
    reports = (cited.operations[place] for place in verdict.grounds if place in cited.operations)
    team = [each.role for row in reports if (key(row.code), row.day) == (key(line.code), line.day) for each in row.team]
    return bool(roles and team) and all(team) and roles.isdisjoint(map(int, team))


def _without_an_invoice(cited: Cited, line: Line, verdict: Verdict) -> bool:
    reading = cited.reading
    contract, guide = reading.evidence.contract, key(reading.bill.guides[line.guide].number)
    needs_one = line.kind is Kind.OPME or any(term.itens.has(line) for term in cited.terms(model.Opme, line, verdict))
    has_one = any(key(row.code) == key(line.code) and key(row.guide) in ("", guide) for row in contract.invoices)
    return needs_one and bool(reading.request.invoices) and not contract.unread_invoices and not has_one


CEILINGS = {
    rule: _whole_line(rule, holds)
    for rule, holds in {
        "R05": _late,
        "R11": _in_a_package,
        "R12": _in_a_rate,
        "R13": _in_a_procedure,
        "R19": _out_of_the_team,
        "R32": _without_an_invoice,
    }.items()
}
