"""A review agent corrects an agenda, and hands what is still to be discussed to a planning agent."""

from lastro import File, Flow, Step, Value, role
from lastro.demands import Continuity, Demand, IncomingDemand, Reply, Unclear
from lastro.flows.factcheck import Report, Request, factcheck

MINUTES_AN_ITEM = 20


class NothingToPlan(Value):
    """No claim had to be corrected from its source."""


class Agenda(Value):
    text: str


class Plan(Value):
    result: str
    script: File


@role(never="decide anything, or start the planning agent")
def forwarder(request: Request, report: Report) -> Reply | NothingToPlan | Demand:
    corrected = [claim for claim in report.claims if claim.corrects]
    if not corrected:
        return NothingToPlan()
    return Demand(
        to="planejamento",
        request="Planejar a discussão do que a pauta dava por decidido.",
        expects="Um item de pauta para cada ponto, com a duração.",
        context=" ".join(f"A pauta dizia “{claim.text}” {claim.reason.say('pt')}" for claim in corrected),
        sources=request.sources,
        evidence=[claim.citations[0] for claim in corrected],
        continuity=Continuity(
            result=report.revised,
            gap="Falta o plano da discussão.",
            next_move="Juntar o plano à pauta revisada.",
        ),
    )


@role(reads=["artefacts"], never="invent an answer that has not come")
def closer(report: Report, reply: Reply | None, step: Step) -> Agenda:
    if reply is None:
        return Agenda(text=report.revised)
    scripts = [step.open(file).text for file in reply.artefacts] or [reply.result]
    return Agenda(text="\n".join([reply.continuity.result, f"## A discutir (demanda {reply.demand})\n", *scripts]))


@role(never="approve what is only to be discussed")
def planner(demand: IncomingDemand) -> Plan | Unclear:
    if not demand.evidence:
        return Unclear(question="Que trecho da fonte deve ser discutido?")
    items = [f"- {each.quote} ({MINUTES_AN_ITEM} min; fonte: {each.source})\n" for each in demand.evidence]
    return Plan(
        result=f"Reservados {MINUTES_AN_ITEM * len(items)} minutos para a discussão.",
        script=File.of("roteiro.md", "".join(items).encode()),
    )


review = Flow("agenda-review", roles=[factcheck, forwarder, closer], goal=Agenda, owner="secretaria")
planning = Flow("agenda-planning", roles=[planner], goal=Plan | Unclear, owner="planejamento")
