"""How a case ended, which "completed" does not tell: a permit's check is completed even if it blocks the work."""

from lastro.cases.case import Case, Summary
from lastro.flows.audit.deciding.rulings import Decisions
from lastro.flows.audit.deciding.settling import report_of
from lastro.server import sight
from lastro.workspace import Lastro

_FLOWS = ("audit", "contract", "permit", "permit-release")
_MOST_KEPT = 10_000


def outcome_of(case: Case) -> str | None:
    """A name among the vocabulary's endings, or None where the status says it all."""
    if case.erased_by or case.status not in ("completed", "partial"):
        return None
    match case.flow:
        case "audit" if (decisions := case.given(Decisions)) and decisions.signature:
            return "signed" if (report := report_of(case)) and report.signature else "unsigned"
        case "audit" if case.status == "completed":
            return "unsigned"
        case "permit" if case.result:
            return str(case.result.assessment.decision)
        case "permit-release":
            return "released" if case.result else "not_released"
        case "contract":
            return "confirmed" if case.result else "not_confirmed"
    return None


class Outcomes:
    """For a list. A long bill is slow to read, so an outcome is kept until its case has another event."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, int], str | None] = {}

    def of(self, lastro: Lastro, tenant: str, case: Summary) -> str | None:
        if not (case.flow in _FLOWS and case.status in ("completed", "partial") and sight.may_see(lastro, case.id)):
            return None
        if len(self._kept) > _MOST_KEPT:
            self._kept = {}
        kept, key = self._kept, (tenant, case.id, lastro.cases.length(case.id))
        if key not in kept:
            kept[key] = outcome_of(lastro.cases.get(case.id))
        return kept[key]
