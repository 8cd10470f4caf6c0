"""The audit's roles, each with the criterion by which its work is accepted."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from lastro import Budget, CannotTell, Flow, Problem, Profile, Reason, SendBack, Step, Value, Wording, role
from lastro.flows.audit.analysis import Analysis
from lastro.flows.audit.background.authorisations import notes_on_authorisations
from lastro.flows.audit.background.research import BACKGROUND, listed, look_up
from lastro.flows.audit.bill import NEWEST_TISS, OLDEST_TISS, Bill, add, supported_version
from lastro.flows.audit.chart.entries import Readings
from lastro.flows.audit.chart.roles import chart_reader
from lastro.flows.audit.deciding.precedents import with_precedents
from lastro.flows.audit.deciding.roles import Decided, examiner, settler, usher
from lastro.flows.audit.documents import PARTS, Dossier, Paper, is_table, read_bill, take_stock
from lastro.flows.audit.evidence import Evidence
from lastro.flows.audit.exchange.schema import validate
from lastro.flows.audit.gathering import gather
from lastro.flows.audit.identifiers import canonical
from lastro.flows.audit.pricing.research import read_invoices, with_the_terms
from lastro.flows.audit.recheck import about, disputed, faults_in
from lastro.flows.audit.recheck.reading import Reading
from lastro.flows.audit.report import Report, totals_of
from lastro.flows.audit.request import Request
from lastro.flows.audit.research import Finder
from lastro.flows.audit.rules.frame import Audit
from lastro.flows.audit.rules.own import loaded
from lastro.flows.audit.verdicts import Verdicts
from lastro.flows.audit.write_up import hints_for, unbalanced, write_up
from lastro.formats import format_value

_LINES_BETWEEN_PROGRESS = 500
_VIOLATIONS_NAMED = 5


class Recheck(Value):
    """The reviewer's word that every verdict follows from its citations."""

    rechecked: int


@role(reads=["bill", *PARTS, "authorisations"], never="judge an item")
def collector(request: Request, readings: Readings, step: Step) -> Dossier:
    """Gather the contract, the chart and the protocol, each with its origin."""
    bill = step.open(request.bill).parsed(read_bill)  # whose it is, and of which days
    dossier = take_stock({part: gather(part, request, bill, step) for part in PARTS}, readings)
    notes = (*dossier.notes, *notes_on_authorisations([*map(step.open, request.authorisations)]))
    return dossier.model_copy(update={"documents": (*dossier.documents, *listed(request)), "notes": notes})


UNDECLARED_ABSENCE = Wording(
    "audit.undeclared_absence",
    en="The {part} is neither present nor declared absent.",
    pt="O documento {part} não está presente, nem foi declarado ausente.",
)


@collector.accept
def has_each_document_or_says_why_not(dossier: Dossier) -> Iterator[Reason]:
    yield from (UNDECLARED_ABSENCE(part=part) for part in PARTS if not dossier.has(part) and part not in dossier.absent)


@role(reads=["bill", "xsd"], never="correct an amount, or leave a line out")
def extractor(request: Request, step: Step) -> Bill:
    """Turn the bill into lines, and hold each guide that does not add up."""
    bill = step.open(request.bill).parsed(read_bill)
    for matter in unbalanced(bill):
        step.leave_open(matter.reason, to=matter.to)
    return bill.model_copy(update={"violations": _violations(request, step)}) if bill.tiss_version else bill


def _violations(request: Request, step: Step) -> tuple[Reason, ...]:
    if not request.xsd:
        return ()
    found = validate(step.open(request.bill), [*map(step.open, request.xsd)])
    return tuple(each.reason for each in found[:_VIOLATIONS_NAMED])


LOST_LINES = Wording(
    "audit.lost_lines",
    en="The lines extracted from guide {guide} do not add up to its total, and it is not held.",
    pt="As linhas extraídas da guia {guide} não somam o total dela, e ela não foi retida.",
)


@extractor.accept
def adds_up_or_is_held(bill: Bill) -> Iterator[Reason]:
    missing = [guide.added for guide in bill.guides]
    for line in bill.lines:
        missing[line.guide] -= line.total
    yield from (LOST_LINES(guide=guide.number) for guide, gap in zip(bill.guides, missing, strict=True) if gap)


@role(reads=["contract", "chart", "invoices", *BACKGROUND], never="conclude")
def researcher(request: Request, dossier: Dossier, bill: Bill, readings: Readings, step: Step) -> Evidence:
    """Find the price rows, chart rows and clauses of each line."""
    contract, chart = gather("contract", request, bill, step), gather("chart", request, bill, step)
    finder = Finder(bill, contract=contract, chart=chart)
    if readings.files:
        finder.take_in(readings.files, complete=request.chart_complete)
    invoices = [Paper(step.open(file)) for file in request.invoices]
    uses, agreement = with_the_terms(finder.uses(), bill, contract=contract, chart=chart, invoices=invoices)
    return Evidence(
        uses=uses,
        contract=agreement,
        clauses=finder.clauses(uses),
        background=look_up(request, bill, step),
        has_prices=dossier.has("contract"),
        unread_chart=dossier.unread("chart"),
        unread_contract=dossier.unread("contract"),
    )


NOT_RESEARCHED = Wording(
    "audit.not_researched", en="it was not looked up exactly once.", pt="não foi pesquisado exatamente uma vez."
)


@researcher.accept
def covers_every_line(evidence: Evidence, bill: Bill) -> Iterator[Reason]:
    times = Counter(index for use in evidence.uses for index in use.lines)
    yield from (about(line, bill, NOT_RESEARCHED()) for line in bill.lines if times[line.id] != 1)


@role(never="look for evidence")
def analyst(request: Request, bill: Bill, evidence: Evidence, step: Step) -> Verdicts:
    """Confront each line with the rules."""
    analysis = Analysis(
        Audit(bill, evidence, request),
        tiss_version=bill.tiss_version or supported_version(request.tiss_version or "") or f"{NEWEST_TISS}.00",
        disputed=disputed(step.feedback),
    )
    verdicts = []
    for done, verdict in enumerate(analysis.verdicts(), 1):
        verdicts.append(verdict)
        if done % _LINES_BETWEEN_PROGRESS == 0:
            step.progress(done, len(bill.lines))
    verdicts.sort(key=lambda verdict: verdict.line)
    return analysis.conclude(verdicts)


NOT_ONE_VERDICT_EACH = Wording(
    "audit.not_one_verdict_each",
    en="There must be one verdict for each line, in the bill's order.",
    pt="Deve haver um parecer para cada linha, na ordem da conta.",
)
MISCOUNTED = Wording(
    "audit.miscounted",
    en="due, refused and pending do not add up to what is billed.",
    pt="devido, glosado e pendente não somam o cobrado.",
)
UNEXPLAINED = Wording(
    "audit.unexplained",
    en="it lacks its bill line, its reason, or a rule for what it refuses or holds.",
    pt="falta a linha da conta, o motivo, ou a regra do que foi glosado ou retido.",
)


@analyst.accept
def classifies_every_line(verdicts: Verdicts, bill: Bill) -> Iterator[Reason]:
    if [verdict.line for verdict in verdicts.lines] != [line.id for line in bill.lines]:
        yield NOT_ONE_VERDICT_EACH()
        return
    for line, verdict in zip(bill.lines, verdicts.lines, strict=True):
        if verdict.due + verdict.refused + verdict.pending != line.total or min(verdict.due, verdict.refused) < 0:
            yield about(line, bill, MISCOUNTED())
        elif (
            verdict.bill[:1] != (line.citation,)
            or not verdict.reasons
            or verdict.refused != add(glosa.amount for glosa in verdict.glosas)
            or verdict.pending != (line.total if verdict.doubts else 0)
        ):
            yield about(line, bill, UNEXPLAINED())


@role(never="change a verdict, or use a row that the verdict does not cite")
def reviewer(
    request: Request, bill: Bill, evidence: Evidence, verdicts: Verdicts, step: Step
) -> Recheck | SendBack | CannotTell:
    """Work each verdict out again from its citations. What does not follow from them goes back, once."""
    if not (found := list(faults_in(Reading(bill, evidence, request, verdicts.lines)))):
        return Recheck(rechecked=len(verdicts.lines))
    if step.attempt == 1:
        return SendBack(Verdicts, found)
    return CannotTell(STILL_DISPUTED(count=len(found), first=found[0]))


STILL_DISPUTED = Wording(
    "audit.still_disputed",
    en="Verdicts that still do not follow from their citations: {count}. {first}",
    pt="Pareceres que continuam sem decorrer de suas citações: {count}. {first}",
)
NOT_ALL_RECHECKED = Wording(
    "audit.not_all_rechecked", en="Some verdicts were not rechecked.", pt="Há pareceres que não foram conferidos."
)


@reviewer.accept
def rechecks_every_verdict(recheck: Recheck, verdicts: Verdicts) -> Iterator[Reason]:
    if recheck.rechecked != len(verdicts.lines):
        yield NOT_ALL_RECHECKED()


@role(never="propose an amount of its own, or read the chart beyond the cited rows")
def writer(request: Request, dossier: Dossier, bill: Bill, verdicts: Verdicts, recheck: Recheck, step: Step) -> Report:
    """Put the reviewed verdicts together, item by item."""
    zone = step.facts.zone
    today = step.now().astimezone(zone).date()
    report = write_up(bill, dossier, verdicts, issued=today, hints=tuple(hints_for(request, bill, dossier)))
    return with_precedents(report.model_copy(update={"review_above": request.review_above, "zone": zone.key}), step)


UNCLASSIFIED_AMOUNT = Wording(
    "audit.unclassified_amount",
    en="The report has an amount that is not one of the reviewed verdicts'.",
    pt="O relatório traz um valor que não é dos pareceres conferidos.",
)


@writer.accept
def proposes_only_what_was_classified(report: Report, verdicts: Verdicts) -> Iterator[Reason]:
    if tuple(item.verdict for item in report.items) != verdicts.lines or report.totals != totals_of(report.items):
        yield UNCLASSIFIED_AMOUNT()


audit = Flow(
    "audit",
    roles=[chart_reader, collector, extractor, researcher, analyst, reviewer, writer, usher, examiner, settler],
    goal=Decided | Report,  # the first that is known: the report as written stands until people have decided
    purpose="Say of each billed item what is due, refused or pending, with the rows that back it.",
    budget=Budget(calls=100_000),
    owner="auditor",
)

BAD_VERSION = Problem(
    "audit_bad_tiss_version",
    en=(
        '"{version}" is not a TISS version that the audit knows.',
        "Name one from {oldest} to {newest}, as in 4.01.00.",
    ),
    pt=('"{version}" não é uma versão TISS conhecida.', "Indique uma de {oldest} a {newest}, como 4.01.00."),
)
OTHER_VERSION = Problem(
    "audit_other_tiss_version",
    en=("{file} declares TISS {declared}, not {version}.", "Leave out --tiss-version, which is for tables."),
    pt=("{file} declara a versão TISS {declared}, e não {version}.", "Omita --tiss-version, que serve para tabelas."),
)
COMPLETE_WITHOUT_TABLE = Problem(
    "audit_complete_without_table",
    en=(
        "--{part}-complete would refuse the whole bill, because --{part} has no table with rows.",
        "Give the CSV or XLSX with --{part}, or leave out --{part}-complete.",
    ),
    pt=(
        "--{part}-complete glosaria a conta inteira, porque --{part} não tem tabela com linhas.",
        "Informe o CSV ou XLSX com --{part}, ou omita --{part}-complete.",
    ),
)


@audit.intake
def admit(request: Request, step: Step) -> Profile:
    """Refuse what cannot be read before a case opens. The label names no file, since files are named after patients."""
    bill = step.open(request.bill).parsed(read_bill)
    if request.tiss_version is not None:
        if not (version := supported_version(request.tiss_version)):
            raise BAD_VERSION(version=request.tiss_version, oldest=OLDEST_TISS, newest=NEWEST_TISS)
        if bill.tiss_version and bill.tiss_version[:4] != version[:4]:
            raise OTHER_VERSION(file=request.bill.name, declared=bill.tiss_version, version=version)
    for invoice in filter(is_table, map(step.open, request.invoices)):
        invoice.parsed(read_invoices)
    dossier = collector(request, Readings(), step)
    look_up(request, bill, step)
    list(loaded(request.rules))
    for part, complete in (("chart", request.chart_complete), ("contract", request.contract_complete)):
        if complete and part in dossier.absent:
            raise COMPLETE_WITHOUT_TABLE(part=part)

    first, *others = [guide.number for guide in bill.guides if guide.number] or [""]
    name = f"lote {bill.lot}" if bill.lot else first and f"guia {first}" + f" +{len(others)}" * bool(others)
    billed = format_value(add(guide.added for guide in bill.guides), "money", "pt")
    return Profile(key=subject_of(bill, request.bill.name), label=", ".join(filter(None, (name, billed))))


def subject_of(bill: Bill, file: str) -> str:
    """What a case is about. Providers reuse lot numbers, so the guides are part of it."""
    guides = sorted(guide.number or file for guide in bill.guides)
    return hashlib.sha256(canonical((bill.provider, bill.lot, guides))).hexdigest()
