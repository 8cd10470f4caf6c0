"""`Audits`: everything that a person does with the audits of one workspace."""

import dataclasses
from collections.abc import Callable, Sequence
from decimal import Decimal

from lastro import Case, File, Lastro, Reason, Wording
from lastro.flows.audit.bill import add
from lastro.flows.audit.deciding import refusals
from lastro.flows.audit.deciding.keys import seal_of
from lastro.flows.audit.deciding.late import with_files, with_late_files_of
from lastro.flows.audit.deciding.precedents import scopes_of
from lastro.flows.audit.deciding.rulings import Action, Decisions, Entry, Reopening, Ruling, Signature
from lastro.flows.audit.deciding.selection import Selection
from lastro.flows.audit.deciding.settling import all_entries, report_of
from lastro.flows.audit.doubts import count_lines
from lastro.flows.audit.flow import audit
from lastro.flows.audit.report import Report, cause_name
from lastro.flows.audit.request import LATE_PARTS, Request
from lastro.flows.audit.terms.confirmed import finish_decided

Progress = Callable[[str, int, int], None]

_SIGNED = Wording(
    "audit.deciding.earlier_signed",
    en="Case {case} was signed by {by} on {day:date}, with {due:money} due.",
    pt="O caso {case} foi assinado por {by} em {day:date}, com {due:money} devidos.",
)
_DECIDED = Wording(
    "audit.deciding.earlier_decided",
    en="Case {case} has decisions by {by}, on {lines}.",
    pt="O caso {case} tem decisões de {by}, em {lines}.",
)
_REPLACES = Wording(
    "audit.deciding.replaces",
    en="This audit REPLACES an earlier one of the same bill. {work} Only what has not changed still holds.",
    pt="Esta auditoria SUBSTITUI outra da mesma conta. {work} Só continua valendo o que não mudou.",
)


class Audits:
    """Each change is recorded whole or not at all, and then the case goes on, unless `detach` leaves it to a worker."""

    def __init__(self, lastro: Lastro, *, progress: Progress | None = None, detach: bool = False) -> None:
        self._lastro, self._cases, self._progress, self._detach = lastro, lastro.cases, progress, detach

    def run(self, request: Request) -> Case:
        """Audit a bill. A case that supersedes another takes over its late files and its decisions."""
        finish_decided(self._lastro)
        detach, progress = self._detach, self._progress
        case = self._cases.submit(audit, request) if detach else self._cases.run(audit, request, progress=progress)
        earlier = self._cases.superseded(case.id)
        inherited = [self._inherit(case, each) for each in earlier]
        if not any([self._take_late_files(case, earlier), *inherited]):
            return case
        return self._cases.get(case.id) if detach else self._cases.resume(case.id, progress=progress)

    def case(self, case: str) -> Case:
        found = self._cases.get(case)
        _require_an_audit(found)
        return found

    def report(self, case: str) -> Report:
        """With every decision taken so far, also while the case waits."""
        return _report(self._cases.get(case))

    def signed(self, case: str) -> Report:
        """The report, if it is signed and no later audit has taken its place."""
        report = _current(self._cases.get(case))
        if not report.signature:
            raise refusals.UNSIGNED(case=case)
        return report

    def work_on(self, case: str) -> Reason | None:
        """Private. Who has signed an audit or decided on it, in words. None if nobody has."""
        found = self._cases.get(case)
        if found.erased_by or found.flow != audit.name:
            return None
        if not found.decisions and found.given(Decisions) is None:
            return None
        report = report_of(found)
        if report and (signed := report.signature):
            return _SIGNED(case=case, by=signed.by, day=signed.at.date(), due=report.totals.due)
        rulings = [item.ruling for item in report.items if item.ruling] if report else []
        names = sorted({each.by for each in rulings})
        return _DECIDED(case=case, by=names, lines=count_lines(len(rulings))) if rulings else None

    def replaces(self, case: str) -> list[Reason]:
        """Private. A sentence for each signed or decided audit whose place this one has taken."""
        return [_REPLACES(work=work) for work in map(self.work_on, self._cases.superseded(case)) if work]

    def decide(
        self,
        case: str,
        choice: Action,
        lines: Selection,
        *,
        by: str,
        reason: str,
        due: Decimal | None = None,
        glosa: str | None = None,
        precedent: bool = False,
    ) -> Case:
        """Give one ruling on some lines. As a `precedent`, later audits show it beside the same item and cause.

        `due` is the amount to pay, for `part`, and `glosa` the code of what is refused.
        """
        ruling = Ruling(choice=choice, by=_name(by), reason=_reason(reason), at=self._lastro.now(), due=due, code=glosa)
        if choice == "pay":
            ruling = dataclasses.replace(ruling, causes=tuple(sorted({*map(cause_name, lines.causes)})))
        scopes: list[str] = []

        def entries(report: Report) -> list[Entry]:
            chosen = lines.among(report)
            if choice == "part" and len(chosen) > 1:
                raise refusals.PART_OF_SEVERAL(count=len(chosen))
            for item in chosen.values():
                for fault in refusals.faults_in(ruling, item):
                    raise refusals.BAD_DECISION(item=report.name_of(item), fault=fault)
            # A firm glosa that only waits for the limit is not lifted along with the doubts.
            spared = choice == "pay" and not lines.reaches_judged_lines
            firm = dict.fromkeys(key for key, item in chosen.items() if spared and item.audited.glosas)
            rest = tuple(key for key in chosen if key not in firm)
            both = Entry(ruling, rest), Entry(dataclasses.replace(ruling, choice="confirm"), tuple(firm))
            meant = (chosen[key] for key in rest)
            scopes[:] = {scope for item in meant for scope in scopes_of(item, report.provider, ruling.causes)}
            return [entry for entry in both if entry.lines]

        self._enter(case, entries, ruling.by)
        if precedent and scopes:
            self._cases.set_precedents(case, sorted(scopes), choice, by=ruling.by, reason=ruling.reason)
        return self._go_on(case)

    def hand_back(self, case: str, sheet: File, *, by: str) -> Case:
        """Take the decisions that were filled into the case's report.xlsx: all of them, or none."""
        from lastro.flows.audit.deciding.sheet import read_decisions

        name, source = _name(by), sheet.source or self._cases.get(case).open(sheet)
        self._enter(case, lambda report: read_decisions(source, report, case, by=name, at=self._lastro.now()), name)
        return self._go_on(case)

    def supply(self, case: str, *, replace: bool = False, by: str | None = None, **files: Sequence[File]) -> Case:
        """Add late documents to the request's fields. With `replace`, each takes the place of its namesake."""
        if unknown := sorted(files.keys() - set(LATE_PARTS)):
            raise TypeError(f"supply() takes files as {', '.join(LATE_PARTS)}, and not as {unknown[0]}.")
        if not any(files.values()):
            raise refusals.NO_FILES()

        def change(now: Case) -> Request:
            _require_live(now)
            request, report = now.given(Request), report_of(now)
            assert request, "an audit opens with its request"
            if report and report.signature:
                raise refusals.SIGNED(case=case, by=report.signature.by)
            for document in report.documents if report else ():
                if document.collection and files.get(document.part) and not getattr(request, document.part):
                    raise refusals.READS_COLLECTION(collection=document.collection)
            return with_files(request, files, replace=replace)

        self._cases.readmit(case, change, by=by)
        return self._go_on(case)

    def sign(self, case: str, *, by: str) -> Case:
        """Sign the audit off, as it stands. Refused while any line is pending or waits for a person."""
        name = _name(by)

        def change(now: Case) -> Decisions:
            report = _current(now)
            if report.signature and report.signature.by == name:
                return _decisions(now)
            if report.signature:
                raise refusals.SIGNED(case=case, by=report.signature.by)
            if unsettled := [item.billed for item in report.items if item.verdict.pending or report.waits(item)]:
                raise refusals.STILL_OPEN(case=case, lines=count_lines(len(unsettled)), amount=add(unsettled))
            signature = Signature(name, self._lastro.now(), seal_of(report.items))
            return _decisions(now).model_copy(update={"signature": signature})

        self._cases.revise(case, change, by=name)
        return self._go_on(case)

    def reopen(self, case: str, *, by: str, reason: str) -> Case:
        """Take the signature off, so that the case can change. The report says who did, and why."""
        name, why = _name(by), _reason(reason)

        def change(now: Case) -> Decisions:
            if not (signature := _current(now).signature):
                raise refusals.UNSIGNED(case=case)
            decisions = _decisions(now)
            reopenings = (*decisions.reopenings, Reopening(name, self._lastro.now(), why, signature))
            return decisions.model_copy(update={"signature": None, "reopenings": reopenings})

        self._cases.revise(case, change, by=name)
        return self._go_on(case)

    def _enter(self, case: str, entries: Callable[[Report], Sequence[Entry]], by: str) -> None:
        def change(now: Case) -> Decisions:
            new, decisions = entries(_unsigned(now)), _decisions(now)
            return decisions.model_copy(update={"entries": (*decisions.entries, *new)})

        self._cases.revise(case, change, by=by)

    def _go_on(self, case: str) -> Case:
        return self._cases.get(case) if self._detach else self._cases.resume(case, progress=self._progress)

    def _take_late_files(self, case: Case, predecessors: Sequence[str]) -> bool:
        cases = (self._cases.get(each) for each in reversed(predecessors))
        requests = [request for each in cases if not each.erased_by and (request := each.given(Request))]

        def change(now: Case) -> Request:
            request = now.given(Request)
            assert request, "an audit opens with its request"
            for earlier in requests:
                request = with_late_files_of(earlier, request)
            return request

        if case.status == "cancelled" or not requests or change(case) == case.given(Request):
            return False
        self._cases.readmit(case.id, change)
        return True

    def _inherit(self, case: Case, predecessor: str) -> bool:
        earlier, mark = self._cases.get(predecessor), f"{predecessor}/{self._cases.length(predecessor)}"
        if earlier.erased_by or case.status == "cancelled" or mark in _decisions(case).inherited:
            return False
        theirs = _decisions(earlier)
        if theirs == Decisions() and not earlier.decisions:
            return False
        written = earlier.get(Report)
        entries = all_entries(written, theirs, earlier.decisions) if written else theirs.entries

        def change(now: Case) -> Decisions:
            own = _decisions(now)
            return Decisions(
                entries=tuple(dict.fromkeys((*own.entries, *entries))),
                signature=theirs.signature,
                reopenings=tuple(dict.fromkeys((*own.reopenings, *theirs.reopenings))),
                inherited=(*own.inherited, mark),
            )

        self._cases.revise(case.id, change)
        return True


def _decisions(case: Case) -> Decisions:
    return case.given(Decisions) or Decisions()


def _require_an_audit(case: Case) -> None:
    if case.flow != audit.name:
        raise refusals.NOT_AN_AUDIT(case=case.id, flow=case.flow)


def _require_live(case: Case) -> None:
    _require_an_audit(case)
    if case.superseded_by:
        raise refusals.SUPERSEDED(case=case.id, later=case.superseded_by)
    if case.status == "cancelled":
        raise refusals.CANCELLED(case=case.id)


def _report(case: Case) -> Report:
    _require_an_audit(case)
    if not (report := report_of(case)):
        raise refusals.NO_REPORT(case=case.id)
    return report


def _current(case: Case) -> Report:
    """The report of a case that is the lot's latest, and that has read every document given to it."""
    _require_live(case)
    report = _report(case)
    if case.given(Request) != case.get(Request):
        raise refusals.NO_REPORT(case=case.id)
    return report


def _unsigned(case: Case) -> Report:
    report = _current(case)
    if report.signature:
        raise refusals.SIGNED(case=case.id, by=report.signature.by)
    return report


def _name(by: str) -> str:
    if not by.strip():
        raise refusals.NO_NAME()
    return by.strip()


def _reason(reason: str) -> str:
    if not reason.strip():
        raise refusals.NO_REASON()
    return reason.strip()
