"""The hospital's two flows. Each audits the bill as a payer would, and asks nobody for a decision."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from lastro import Flow, Problem, Profile, Reason, Step, Value, Wording, role
from lastro.flows.audit import flow as auditing
from lastro.flows.audit.analysis import Analysis
from lastro.flows.audit.bill import Bill, add
from lastro.flows.audit.chart.entries import Readings
from lastro.flows.audit.chart.reading import read_sheet
from lastro.flows.audit.chart.roles import billed_items
from lastro.flows.audit.documents import ABSENCES, Dossier, distinct, is_chart_table, read_bill
from lastro.flows.audit.evidence import Evidence
from lastro.flows.audit.exchange import appeal as appealing
from lastro.flows.audit.exchange.appeal import Appeal, Received, TimeLimit
from lastro.flows.audit.exchange.checkup import Checkup, at_risk, below_the_contract, left_out
from lastro.flows.audit.exchange.grounds import Scales, Weighing
from lastro.flows.audit.exchange.received import Demonstrativo, read_demonstrativo
from lastro.flows.audit.exchange.unbilled import surplus, unbilled_items, unmatched_doses, unmatched_rows, with_lines
from lastro.flows.audit.flow import Recheck, audit
from lastro.flows.audit.gathering import gather
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.request import Request
from lastro.flows.audit.rules.frame import Audit
from lastro.flows.audit.terms.file import read_terms
from lastro.flows.audit.verdicts import Verdicts

OTHER_LOT = Problem(
    "tiss_other_lot",
    en=("{file} answers the lot {lots} of payer {payers}, and {bill} is not one of them.", "Give that lot in --bill."),
    pt=("{file} responde ao lote {lots} da operadora {payers}, e {bill} não é um deles.", "Informe-o em --bill."),
)
TWO_DEADLINES = Problem(
    "tiss_two_deadlines",
    en=("--deadline and --days both say when the time to appeal ends.", "Give only one of them."),
    pt=("--deadline e --days indicam, os dois, quando vence o prazo.", "Informe só um deles."),
)
LOTS_LEFT_OUT = Wording(
    "tiss.lots_left_out",
    en="The demonstrativo also answers the lots {lots}. Run this again with the bill of each.",
    pt="O demonstrativo responde também aos lotes {lots}. Repita com a conta de cada um.",
)
FOR_A_PERSON = Wording(
    "tiss.for_a_person",
    en="{amount:money} is neither appealed nor accepted. Find its evidence, or decide it with --appeal or --appeals.",
    pt="Falta recorrer ou acatar {amount:money}. Localize as evidências, ou decida com --appeal ou --appeals.",
)
UNBACKED = Wording(
    "tiss.unbacked",
    en="The appeal of {glosa} asks for more than was refused, or has neither evidence nor a person behind it.",
    pt="O recurso de {glosa} pede mais que o glosado, ou não se apoia em evidência nem em uma pessoa.",
)
BILL_ALTERED = Wording(
    "tiss.bill_altered",
    en="The trial must keep the bill's own lines as they are, and add to them.",
    pt="O ensaio deve manter as linhas da conta como estão, e acrescentar outras.",
)
RISK_LOST = Wording(
    "tiss.risk_lost",
    en="The corrections do not cover each line that a payer would refuse or hold, for its amount.",
    pt="As correções não cobrem cada linha que a operadora glosaria ou reteria, pelo seu valor.",
)
MISREAD = Wording(
    "tiss.misread",
    en="The glosas are not all of this bill's lot, or the deadline is not the one that was given.",
    pt="As glosas não são todas do lote desta conta, ou o prazo não é o que foi informado.",
)

_UP_TO_THE_RECHECK = audit.roles_behind(Recheck)


class Trial(Value):
    """The bill with a line for all that the chart has beyond it, and the evidence for every line."""

    bill: Bill
    evidence: Evidence


class Omissions(Value):
    trial: Trial | None
    """None when the bill leaves nothing out."""


@role(reads=auditing.researcher.reads, never="conclude")
def prospector(
    request: Request, dossier: Dossier, bill: Bill, readings: Readings, evidence: Evidence, step: Step
) -> Omissions:
    """Find what the chart records and no line bills."""

    chart, contract = gather("chart", request, bill, step), gather("contract", request, bill, step)
    documents = [paper.source for paper in distinct(chart) if not is_chart_table(paper.source)]
    terms = read_terms(contract)
    items = list(billed_items(bill, terms))
    if documents and (others := list(unbilled_items(bill, contract, terms, documents))):
        items += others
        readings = Readings(files=tuple(read_sheet(source, items, bill.first_day) for source in documents))

    def researched(other: Bill) -> Trial:
        return Trial(bill=other, evidence=auditing.researcher(request, dossier, other, readings, step))

    rows = list(unmatched_rows(bill, chart))
    rows += unmatched_doses(with_lines(bill, rows), readings.files, items) if documents else ()
    probed = researched(with_lines(bill, rows)) if rows else Trial(bill=bill, evidence=evidence)
    lines = list(surplus(probed.bill, probed.evidence))
    return Omissions(trial=researched(with_lines(bill, lines)) if lines else None)


@prospector.accept
def only_adds_lines(omissions: Omissions, bill: Bill) -> Iterator[Reason]:
    if trial := omissions.trial:
        if trial.bill.lines[: len(bill.lines)] != bill.lines or len(trial.bill.lines) == len(bill.lines):
            yield BILL_ALTERED()
        yield from auditing.covers_every_line(trial.evidence, trial.bill)


@role(never="look for evidence, or change the bill")
def adviser(
    request: Request, dossier: Dossier, bill: Bill, verdicts: Verdicts, recheck: Recheck, omissions: Omissions
) -> Checkup:
    """Say what a payer would refuse and how to correct it, and what is left unbilled."""
    corrections = [*at_risk(bill, verdicts.lines), *below_the_contract(bill, verdicts.lines)]
    if trial := omissions.trial:
        # Without a price an item is a question for the hospital, however complete the contract.
        asked = Audit(trial.bill, trial.evidence, request.model_copy(update={"contract_complete": False}))
        judged = Analysis(asked, tiss_version=verdicts.tiss_version, disputed={}).verdicts()
        corrections += left_out(trial.bill, trial.evidence, [each for each in judged if each.line >= len(bill.lines)])
    absences = (ABSENCES[part]() for part in dossier.absent if part != "protocol")
    return Checkup(
        lot=bill.lot,
        billed=add(guide.added for guide in bill.guides),
        findings=verdicts.findings,
        corrections=tuple(corrections),
        not_run=verdicts.not_run,
        notes=(*bill.notes, *bill.unmatched_totals, *absences, *dossier.notes),
    )


@adviser.accept
def warns_of_every_risk(checkup: Checkup, verdicts: Verdicts) -> Iterator[Reason]:
    risks: list[Decimal] = []
    for each in verdicts.lines:
        certain = add(glosa.amount for glosa in each.if_paid)
        risks += filter(None, (each.refused, certain, each.pending - certain))
    warned = [each.amount for each in checkup.corrections if each.category in ("would_be_refused", "unproven")]
    if Counter(warned) != Counter(risks):
        yield RISK_LOST()


check = Flow(
    "tiss-check",
    roles=[*_UP_TO_THE_RECHECK, prospector, adviser],
    goal=Checkup,
    purpose="Before a bill is sent, say what a payer would refuse and what the hospital has left unbilled.",
    budget=audit.budget,
    owner="billing",
)


@check.intake
def admit_bill(request: Request, step: Step) -> Profile:
    return auditing.admit(request, step)


class Refusals(Value):
    """The part of a demonstrativo that answers the bill."""

    demonstrativo: Demonstrativo
    time_limit: TimeLimit | None


@role(reads=["demonstrativo", "contract"], never="judge a glosa, or assume a deadline")
def clerk(request: Request, received: Received, bill: Bill, step: Step) -> Refusals:
    """Read the payer's glosas, and find the day by which to answer them."""
    demonstrativo = _about(bill, request, received, step)
    issued = min(protocol.issued for protocol in demonstrativo.protocols)
    terms = read_terms(gather("contract", request, bill, step))
    return Refusals(demonstrativo=demonstrativo, time_limit=appealing.time_limit_for(received, terms, issued=issued))


@clerk.accept
def answers_this_lot_in_time(refusals: Refusals, received: Received, bill: Bill) -> Iterator[Reason]:
    protocols, last_day = refusals.demonstrativo.protocols, refusals.time_limit and refusals.time_limit.last_day
    is_of_another = not protocols or any(bill.lot and key(each.lot) != key(bill.lot) for each in protocols)
    if is_of_another or received.deadline not in (None, last_day):
        yield MISREAD()


@role(never="appeal what neither the evidence nor a person backs")
def advocate(
    request: Request,
    received: Received,
    bill: Bill,
    verdicts: Verdicts,
    recheck: Recheck,
    refusals: Refusals,
    step: Step,
) -> Appeal:
    """Set each glosa beside the evidence on its own cause."""
    demonstrativo = refusals.demonstrativo
    scales = Scales(bill, verdicts.lines, contract_complete=request.contract_complete)
    weighings = (weighing for protocol in demonstrativo.protocols for weighing in scales.weigh(protocol))
    result = Appeal(
        tiss_version=demonstrativo.tiss_version,
        protocols=tuple(replace(protocol, refusals=()) for protocol in demonstrativo.protocols),
        positions=appealing.positions_on(demonstrativo, weighings, received.changes),
        time_limit=refusals.time_limit,
        notes=demonstrativo.notes,
    )
    if amount := result.totals["for_a_person"]:
        step.leave_open(FOR_A_PERSON(amount=amount))
    return result


@advocate.accept
def asks_only_for_what_is_backed(result: Appeal) -> Iterator[Reason]:
    for each in result.positions:
        if each.appealed > each.refusal.amount or (each.appealed and not (each.by_a_person or each.weighing.proof)):
            yield UNBACKED(glosa=each.name)


appeal = Flow(
    "tiss-appeal",
    roles=[*_UP_TO_THE_RECHECK, clerk, advocate],
    goal=Appeal,
    purpose="Say of each glosa received whether the evidence backs an appeal, and by when to send it.",
    budget=audit.budget,
    owner="billing",
)


@appeal.intake
def admit_demonstrativo(request: Request, received: Received, step: Step) -> Profile:
    if received.deadline and received.days is not None:
        raise TWO_DEADLINES()
    profile = auditing.admit(request, step)
    demonstrativo = _about(step.open(request.bill).parsed(read_bill), request, received, step)
    unweighed = (Weighing() for protocol in demonstrativo.protocols for _ in protocol.refusals)
    appealing.positions_on(demonstrativo, unweighed, received.changes)
    return replace(profile, key=f"{profile.key}/{demonstrativo.protocols[0].number}")


def _about(bill: Bill, request: Request, received: Received, step: Step) -> Demonstrativo:
    demonstrativo = step.open(received.demonstrativo).parsed(read_demonstrativo)
    own, lots = [], []
    for each in demonstrativo.protocols:
        pairs = ((bill.lot, each.lot), (bill.payer, each.payer))
        if all(key(ours) == key(theirs) for ours, theirs in pairs if ours):
            own.append(each)
        else:
            lots.append(each.lot)
    if not own:
        payers = sorted({each.payer for each in demonstrativo.protocols})
        raise OTHER_LOT(file=received.demonstrativo.name, lots=lots, payers=payers, bill=request.bill.name)
    notes = (*demonstrativo.notes, *([LOTS_LEFT_OUT(lots=lots)] if lots else []))
    return Demonstrativo(tiss_version=demonstrativo.tiss_version, protocols=tuple(own), notes=notes)
