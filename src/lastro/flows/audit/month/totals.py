"""What a month comes to: each lot, and the sums by rule, provider and item."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from lastro import LastroError, Reason
from lastro.flows.audit.bill import ZERO
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.report import Report, Totals
from lastro.formats import Language


@dataclass(frozen=True, kw_only=True)
class Lot:
    file: str
    provider: str = ""
    number: str = ""
    case: str | None = None
    status: str
    """Its case's, or `failed` or `replaced` where it has none."""
    totals: Totals | None = None
    signed_by: str | None = None
    error: LastroError | None = None
    notes: tuple[Reason, ...] = ()

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "file": self.file,
            "provider": self.provider,
            "lot": self.number,
            "case": self.case,
            "status": self.status,
            "totals": self.totals and self.totals.to_json(),
            "signed_by": self.signed_by,
            "error": self.error and self.error.to_json(language),
            "notes": [note.say(language) for note in self.notes],
        }


@dataclass(slots=True)
class Sum:
    name: str = ""
    lines: int = 0
    billed: Decimal = ZERO
    due: Decimal = ZERO
    refused: Decimal = ZERO
    pending: Decimal = ZERO

    @property
    def totals(self) -> Totals:
        return Totals(self.billed, self.due, self.refused, self.pending)

    def add(self, billed: Decimal, due: Decimal, refused: Decimal, pending: Decimal, lines: int = 1) -> None:
        self.lines += lines
        self.billed += billed
        self.due += due
        self.refused += refused
        self.pending += pending


@dataclass
class Month:
    """It keeps sums and no reports, so that a month of long lots fits in memory."""

    lots: list[Lot] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    """The files that are no lot, and that no lot got."""
    whole: Sum = field(default_factory=Sum)
    _providers: dict[str, tuple[str, Sum]] = field(default_factory=dict)
    _items: dict[tuple[str, str], Sum] = field(default_factory=dict)
    _rules: dict[str, Sum] = field(default_factory=lambda: defaultdict(Sum))

    def count(self, report: Report, provider_name: str) -> None:
        totals = report.totals
        _, provider = self._providers.setdefault(key(report.provider), (report.provider, Sum(provider_name)))
        for each in (self.whole, provider):
            each.add(totals.billed, totals.due, totals.refused, totals.pending, len(report.items))
        for item in report.items:
            verdict = item.verdict
            of_item = self._items.setdefault((item.table, item.code), Sum(item.description))
            of_item.add(item.billed, verdict.due, verdict.refused, verdict.pending)
        for rule, _, lines, refused in report.refused_by_cause():
            self._rules[rule].add(ZERO, ZERO, refused, ZERO, lines)

    @property
    def by_provider(self) -> list[tuple[str, Sum]]:
        return sorted(self._providers.values(), key=_most_disputed)

    @property
    def by_item(self) -> list[tuple[tuple[str, str], Sum]]:
        """By table and code."""
        return sorted(self._items.items(), key=_most_disputed)

    @property
    def by_rule(self) -> list[tuple[str, Sum]]:
        return sorted(self._rules.items(), key=_most_disputed)

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "totals": self.whole.totals.to_json(),
            "lots": [lot.to_json(language) for lot in self.lots],
            "by_rule": [{"rule": rule, "lines": of.lines, "refused": f"{of.refused:.2f}"} for rule, of in self.by_rule],
            "by_provider": [
                {"provider": provider, "name": of.name, "lines": of.lines, **of.totals.to_json()}
                for provider, of in self.by_provider
            ],
            "by_item": [
                {"table": table, "code": code, "description": of.name, "lines": of.lines, **of.totals.to_json()}
                for (table, code), of in self.by_item
            ],
            "unused": self.unused,
        }


def _most_disputed(row: tuple[object, Sum]) -> tuple[Decimal, Decimal]:
    return -row[1].refused - row[1].pending, -row[1].billed
