"""Patterns whose route is chosen as the case goes: a supervisor, collaboration, and a network of peers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import Field

from lastro.cases.events import UNDER
from lastro.cases.outcomes import CannotTell
from lastro.cases.roles import Role, invalid
from lastro.cases.step import Step
from lastro.core.evidence import Citation
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording
from lastro.patterns.building import Known
from lastro.patterns.teams import (
    Board,
    Critique,
    Finding,
    Task,
    Team,
    hand,
    outside,
    require,
    results,
    routing,
    summary_of,
)

MOST_ORDERS = 16

_UNCONCLUDED = Wording(
    "rounds_unconcluded",
    en="{role} had not concluded after {rounds} rounds.",
    pt="{role} não havia concluído após {rounds} rodadas.",
)
_UNSETTLED = Wording(
    "collaboration_unsettled",
    en="{role} still objects after {rounds} rounds. {problems:sentences}",
    pt="{role} ainda tem objeções após {rounds} rodadas. {problems:sentences}",
)
_WANDERED = Wording(
    "hops_exhausted",
    en="No peer concluded within {hops} hops: {path}.",
    pt="Nenhum par concluiu em {hops} saltos: {path}.",
)


class Order(Value):
    to: str = Field(description="A member of the team.")
    instruction: str
    evidence: tuple[Citation, ...] = ()


class Orders(Value):
    """They are carried out at once."""

    orders: tuple[Order, ...] = Field(min_length=1, max_length=MOST_ORDERS)


def supervisor(name: str, chief: Role, workers: Sequence[Role], *, rounds: int = 5) -> Role:
    """The chief gives `Orders` up to `rounds` times, sees the findings on the `Board`, and delivers the result.

    A supervisor whose chief takes a `Task` is itself a worker, which makes a hierarchy.
    """
    require(name, chief, takes=Team, gives=Orders)
    require(name, chief, takes=Board)
    team, by_name = Team.of(workers), {each.name: each for each in workers}
    chief.accept(_orders_name_members)

    def route(known: Known, step: Step) -> object:
        findings: tuple[Finding, ...] = ()
        for number in range(1, rounds + 2):
            board, key = Board(findings=findings, rounds_left=rounds + 1 - number), f"round {number}"
            decided = hand(step, chief, known, team, board, key=key).result()
            if not isinstance(decided, Orders):
                return decided
            started = [
                (order, hand(step, by_name[order.to], known, _task(chief, order), key=f"{key}, order {index}"))
                for index, order in enumerate(decided.orders if board.rounds_left else (), 1)
            ]
            findings += tuple(
                Finding.of(by_name[order.to], each.result(), order.instruction) for order, each in started
            )
        return CannotTell(_UNCONCLUDED(role=chief.name, rounds=rounds))

    needs = outside([chief], Team, Board) + outside(workers, Task)
    delivers = results([chief], Orders)
    return routing(name, route, team=[chief, *workers], needs=needs, delivers=delivers, does=summary_of(chief))


def collaboration(name: str, members: Sequence[Role], arbiter: Role, *, rounds: int = 3) -> Role:
    """Each member in turn adds to one `Board`. The arbiter then delivers the result, or a `Critique` for another round.

    A round in which no member changes its contribution is the last.
    """
    for each in (*members, arbiter):
        require(name, each, takes=Board)
    if rounds < 1:
        raise invalid(name, "it allows no round", "Give `rounds` 1 or more")

    def route(known: Known, step: Step) -> object:
        findings: tuple[Finding, ...] = ()
        previous: tuple[Finding, ...] = ()
        for number in range(1, rounds + 1):
            key, left, start = f"round {number}", rounds - number, len(findings)
            for member in members:
                said = hand(step, member, known, Board(findings=findings, rounds_left=left), key=key).result()
                findings += (Finding.of(member, said),)
            left, previous = 0 if findings[start:] == previous else left, findings[start:]
            ruling = hand(step, arbiter, known, Board(findings=findings, rounds_left=left), key=key).result()
            if not isinstance(ruling, Critique):
                return ruling
            if not left:
                break
            findings += (Finding.of(arbiter, ruling),)
        return CannotTell(_UNSETTLED(role=arbiter.name, rounds=number, problems=ruling.problems))

    team = [*members, arbiter]
    needs, delivers = outside(team, Board), results([arbiter], Critique)
    return routing(name, route, team=team, needs=needs, delivers=delivers, does=summary_of(arbiter))


def network(name: str, peers: Sequence[Role], *, hops: int = 8) -> Role:
    """The first peer starts. Each delivers the result, or an `Order` that passes the matter to another."""
    if not peers:
        raise invalid(name, "it has no peers", "List them, the one that starts first")
    team, by_name = Team.of(peers), {each.name: each for each in peers}
    for peer in peers:
        if any(slot.base is Order for slot in peer.delivers):
            require(name, peer, takes=Team)
            peer.accept(_order_names_a_member)

    def route(known: Known, step: Step) -> object:
        peer, path = peers[0], list[Finding]()
        for number in range(hops + 1):
            board = Board(findings=tuple(path), rounds_left=hops - number)
            said = hand(step, peer, known, team, board, key=f"hop {number}").result()
            if not isinstance(said, Order):
                return said
            path.append(Finding.of(peer, said))
            known["Task"], peer = _task(peer, said), by_name[said.to]
        return CannotTell(_WANDERED(hops=hops, path=" → ".join(each.by for each in path)))

    # Nobody gives the first peer a task, unless the network is itself someone's worker.
    first = [slot for slot in peers[0].needs if slot.base is Task and not slot.optional]
    needs, delivers = outside(peers, Team, Board, Task) + first, results(peers, Order)
    return routing(name, route, team=peers, needs=needs, delivers=delivers, does=summary_of(peers[0]))


def path_of(timeline: Iterable[Mapping[str, Any]], pattern: str) -> list[str]:
    """The roles that finished work for a pattern, in order, from `lastro.cases.timeline`."""
    ended = (entry["role"].rpartition(UNDER) for entry in timeline if entry["kind"] in ("delivered", "declined"))
    return [role for asker, _, role in ended if pattern in (asker, asker.rpartition(UNDER)[2])]


def _task(by: Role, order: Order) -> Task:
    given = [Finding(by=by.name, citations=order.evidence)] if order.evidence else []
    return Task(instruction=order.instruction, given=tuple(given))


def _orders_name_members(orders: Orders, team: Team) -> Iterator[Reason]:
    yield from team.strangers(order.to for order in orders.orders)


def _order_names_a_member(order: Order, team: Team) -> Iterator[Reason]:
    yield from team.strangers([order.to])
