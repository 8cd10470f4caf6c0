"""Acting on a demand from outside, for the API, the console and MCP alike: as its recipient, or as whoever sent it."""

from typing import Any

from lastro.core.errors import Problem
from lastro.core.text import fold
from lastro.inbox.demand_record import DemandRecord
from lastro.inbox.demand_updates import Files
from lastro.knowledge.scope import names
from lastro.readers import Source
from lastro.server import refusals, sight
from lastro.server.access.roles import ADMIN
from lastro.server.downloads import NO_SUCH_FILE
from lastro.workspace import Lastro

_NOT_THE_SENDER = Problem(
    "demand_not_sent_by_you",
    en=("Demand {demand} was sent by {by}.", "Leave it to them, or to an admin."),
    pt=("A demanda {demand} foi enviada por {by}.", "Deixe-a para quem a enviou, ou para um admin."),
)


def add(lastro: Lastro, **fields: Any) -> DemandRecord:
    """A known key gives that demand back, which may be someone else's."""
    return sight.demand(lastro, lastro.demands.add(**fields).id)


def recipient(lastro: Lastro, demand: str) -> str:
    """The role to which it is addressed, which the principal must hold."""
    record, held = lastro.demands.get(demand), names(lastro.principal.roles)
    if ADMIN not in held and fold(record.to) not in map(fold, held):
        raise refusals.ROLE_NOT_HELD(roles=[record.to])
    return record.to


def require_sender(lastro: Lastro, demand: str) -> None:
    """For one that a case sent, that is whoever opened the case."""
    record = sight.demand(lastro, demand)
    by = lastro.cases.get(record.case).to_json()["requester"] if record.case else record.history[0].by
    if ADMIN not in lastro.principal.roles and fold(by or "") != fold(lastro.principal.name):
        raise _NOT_THE_SENDER(demand=demand, by=by)


def take(lastro: Lastro, demand: str) -> DemandRecord:
    return lastro.demands.take(demand, as_role=recipient(lastro, demand))


def release(lastro: Lastro, demand: str) -> DemandRecord:
    return lastro.demands.release(demand, as_role=recipient(lastro, demand))


def ask(lastro: Lastro, demand: str, question: str) -> DemandRecord:
    return lastro.demands.ask(demand, as_role=recipient(lastro, demand), question=question)


def answer(lastro: Lastro, demand: str, result: str | None, dependency: str | None, artefacts: Files) -> DemandRecord:
    """A dependency alone keeps the demand taken. Beside a result, it is what the result leaves open."""
    queue, role = lastro.demands, recipient(lastro, demand)
    if result is None and dependency is not None:
        return queue.depend(demand, as_role=role, dependency=dependency, artefacts=artefacts)
    return queue.answer(demand, as_role=role, result=result or "", artefacts=artefacts, left_open=dependency)


def clarify(lastro: Lastro, demand: str, text: str, expects: str, sources: Files) -> DemandRecord:
    require_sender(lastro, demand)
    return lastro.demands.clarify(demand, text, expects=expects, sources=sources)


def withdraw(lastro: Lastro, demand: str, reason: str) -> DemandRecord:
    require_sender(lastro, demand)
    return lastro.demands.withdraw(demand, reason=reason)


def attachment(lastro: Lastro, demand: str, sha256: str) -> Source:
    record = sight.demand(lastro, demand)
    for file in (*record.sources, *record.artefacts):
        if file.sha256 == sha256:
            return lastro.demands.open(file)
    raise NO_SUCH_FILE(owner=demand, name=sha256)
