"""Decisions kept for later audits of the same provider, item and cause."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from lastro import Step, Wording
from lastro.flows.audit.deciding.rulings import Precedent
from lastro.flows.audit.deciding.settling import DONE
from lastro.flows.audit.report import Item, Report, cause_name

_PRECEDENT = Wording(
    "audit.deciding.precedent",
    en="Precedent: {done} by {by} on {day:date}: “{reason}”.",
    pt="Precedente: {done} por {by} em {day:date}: “{reason}”.",
)


def scopes_of(item: Item, provider: str, only: Sequence[str] = ()) -> Sequence[str]:
    """One for each doubt or glosa that the audit found in the line."""
    found = item.audited
    causes = dict.fromkeys([*map(cause_name, found.doubts), *(glosa.rule for glosa in found.glosas)])
    return [
        f"{_prefix(provider)}{item.table or '-'}/{item.code}/{cause}" for cause in causes if not only or cause in only
    ]


def with_precedents(report: Report, step: Step) -> Report:
    if not (known := set(step.precedents(_prefix(report.provider)))):
        return report

    @cache
    def precedent(scope: str) -> Precedent | None:
        if not (scope in known and (record := step.precedent(scope)) and (done := DONE.get(str(record.value)))):
            return None
        by, reason = record.details.get("owner"), record.details.get("reason")
        day = record.observed_at.astimezone(step.facts.zone).date()
        return Precedent(_PRECEDENT(done=done(), by=by, day=day, reason=reason), record.cite())

    def informed(item: Item) -> Item:
        found = tuple(filter(None, map(precedent, scopes_of(item, report.provider))))
        return replace(item, precedents=found) if found else item

    return report.model_copy(update={"items": tuple(map(informed, report.items))})


def _prefix(provider: str) -> str:
    return f"audit/{provider or '-'}/"
