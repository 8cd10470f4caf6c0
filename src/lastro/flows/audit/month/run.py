"""Auditing the lots of a month, one after another."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from lastro import Case, File, InputError, Problem, Wording
from lastro.flows.audit.deciding.service import Audits
from lastro.flows.audit.deciding.settling import report_of
from lastro.flows.audit.documents import PARTS
from lastro.flows.audit.flow import subject_of
from lastro.flows.audit.month.sorting import Bundle, sort_out
from lastro.flows.audit.month.totals import Lot, Month
from lastro.flows.audit.month.tree import Tree
from lastro.flows.audit.report import Report
from lastro.flows.audit.request import Request

_COMPLETENESS = {"chart_complete": "chart", "prescriptions_complete": "chart", "contract_complete": "contract"}

NO_LOTS = Problem(
    "month_no_lots",
    en=("No lot was found among the files.", "Put the lots' XML there, outside the contract and chart folders."),
    pt=("Não há lote entre os arquivos.", "Ponha ali o XML dos lotes, fora das pastas de contrato e de prontuário."),
)
ONE_COLLECTION = Problem(
    "month_one_collection",
    en=(
        "--contract-from names one contract, and the lots are of {count} providers.",
        "Leave it out, and each lot is priced by its provider's collection.",
    ),
    pt=(
        "--contract-from indica um só contrato, e os lotes são de {count} prestadores.",
        "Omita-o, e cada lote usa a coleção do seu prestador.",
    ),
)
_REPLACED = Wording(
    "audit.month.replaced",
    en="{file} is a later sending of the same lot, and only that one counts.",
    pt="{file} é um envio posterior do mesmo lote, e só ele conta.",
)
_NOT_COMPLETE = Wording(
    "audit.month.not_complete",
    en="{option} was not applied, because a file that no lot got could be this one's.",
    pt="{option} não foi aplicado, porque um arquivo que nenhum lote recebeu pode ser deste.",
)


def audit_month(
    audits: Audits,
    tree: Tree,
    request_for: Callable[[File], Request] = lambda bill: Request(bill=bill),
    *,
    on_report: Callable[[Case, Report], object] = lambda case, report: None,
) -> Month:
    """`request_for` gives the options that every lot shares. A lot that cannot be audited does not stop the others."""
    bundles, unused = sort_out(tree)
    if not bundles:
        raise NO_LOTS()
    month, history = Month(unused=[*map(str, unused)]), defaultdict[str, list[File]](list)
    subjects = {each: subject_of(each.bill, each.path.name) for each in bundles if each.bill}
    latest = {subject: each for each, subject in subjects.items()}
    providers = len({each.provider for each in subjects})
    for bundle in bundles:
        bill, file = bundle.bill, bundle.file
        lot = Lot(file=str(bundle.path), status="failed", error=bundle.error)
        if not (bill and file):
            month.lots.append(lot)
            continue
        lot = replace(lot, provider=bill.provider, number=bill.lot)
        if (last := latest[subjects[bundle]]) is not bundle:
            month.lots.append(replace(lot, status="replaced", notes=(_REPLACED(file=last.path),)))
            continue
        try:
            request, lot = _request(request_for(file), bundle, history[bundle.provider], lot)
            if request.contract_from and providers > 1:
                raise ONE_COLLECTION(count=providers)
            case = audits.run(request)
        except InputError as error:
            month.lots.append(replace(lot, error=error))
        else:
            lot = replace(lot, case=case.id, status=case.status, notes=(*audits.replaces(case.id), *lot.notes))
            month.lots.append(_counted(case, lot, bundle, month, on_report))
        if bundle.provider:  # tables name no provider, so they cannot be known to share one
            history[bundle.provider].append(file)
    errors = [lot.error for lot in month.lots if lot.error]
    if errors and not any(lot.case for lot in month.lots):
        raise errors[0]
    return month


def _request(shared: Request, bundle: Bundle, earlier: Sequence[File], lot: Lot) -> tuple[Request, Lot]:
    unproven = [name for name, part in _COMPLETENESS.items() if getattr(shared, name) and part in bundle.incomplete]
    own = {part: bundle.files(part) for part in PARTS} | {"history": (*shared.history, *earlier)}
    notes = tuple(_NOT_COMPLETE(option="--" + name.replace("_", "-")) for name in unproven)
    return Request.model_validate(dict(shared) | own | dict.fromkeys(unproven, False)), replace(lot, notes=notes)


def _counted(case: Case, lot: Lot, bundle: Bundle, month: Month, on_report: Callable[[Case, Report], object]) -> Lot:
    if not (report := report_of(case)):
        return replace(lot, notes=(*lot.notes, *(point.reason for point in case.open_points)))
    month.count(report, bundle.bill.provider_name if bundle.bill else "")
    on_report(case, report)
    signed_by = report.signature.by if report.signature else None
    return replace(lot, totals=report.totals, signed_by=signed_by, notes=(*lot.notes, *report.warnings))
