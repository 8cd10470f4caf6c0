"""Plan and execute: the plan is a delivery, checked and approved before any of it is done."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Self

from pydantic import Field, model_validator

from lastro.cases.outcomes import Ask, CannotTell, Choice
from lastro.cases.roles import Role, role
from lastro.cases.step import Step
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording
from lastro.patterns.building import Known
from lastro.patterns.teams import Board, Finding, Task, Team, hand, outside, require, routing, summary_of

MOST_TASKS = 50

_APPROVE = Wording(
    "plan_approval", en="Carry out this plan? {tasks:sentences}", pt="Executar este plano? {tasks:sentences}"
)
_CARRIED_OUT = Wording("plan_approved", en="Its tasks are carried out.", pt="Suas tarefas são executadas.")
_STILL_FAILING = Wording(
    "plans_exhausted",
    en="None of {plans} plans could be carried out. In the last, {role} failed: {cause}",
    pt="Nenhum dos {plans} planos pôde ser executado. No último, {role} falhou: {cause}",
)


class Planned(Value):
    id: str
    to: str = Field(description="A member of the team.")
    instruction: str
    after: tuple[str, ...] = Field(default=(), description="The ids of the tasks whose results it needs.")


class Plan(Value):
    tasks: tuple[Planned, ...] = Field(min_length=1, max_length=MOST_TASKS)

    @model_validator(mode="after")
    def _can_be_ordered(self) -> Self:
        waits = {task.id: task.after for task in self.tasks}
        if len(waits) < len(self.tasks):
            raise ValueError("two tasks have the same id")
        if unknown := sorted({each for after in waits.values() for each in after} - waits.keys()):
            raise ValueError(f"a task comes after {unknown[0]}, which is not in the plan")
        try:
            TopologicalSorter(waits).prepare()
        except CycleError as error:
            raise ValueError(f"these tasks wait for each other: {', '.join(error.args[1])}") from None
        return self


def plan_and_execute(
    name: str, planner: Role, workers: Sequence[Role], writer: Role, *, approver: str | None = None, replans: int = 2
) -> Role:
    """Tasks run in waves, all at once where none needs another. A failure goes back to the planner, in the `Board`.

    `writer` makes the result from the board. With an `approver`, each plan waits for that person, who may edit it.
    """
    require(name, planner, takes=Team, gives=Plan)
    require(name, writer, takes=Board)
    if replans:
        require(name, planner, takes=Board)
    team, by_name, approval = Team.of(workers), {each.name: each for each in workers}, _approval(approver)
    planner.accept(_names_only_members)

    def route(known: Known, step: Step) -> object:
        done: dict[tuple[str, str], Finding] = {}
        failed: list[Finding] = []
        for number in range(1, max(replans, 0) + 2):
            key, board = f"plan {number}", Board(findings=(*done.values(), *failed), rounds_left=replans + 1 - number)
            plan = hand(step, planner, known, team, board, key=key).result()
            if approver and isinstance(plan, Plan):
                plan = hand(step, approval, {}, plan, team, key=key).result()
            if not isinstance(plan, Plan):
                return plan
            if not (failures := _execute(plan, by_name, known, done, step, key)):
                return hand(step, writer, known, Board(findings=tuple(done.values()), rounds_left=0), key=key).result()
            failed += failures
        return CannotTell(_STILL_FAILING(plans=number, role=failed[-1].by, cause=failed[-1].failed))

    return routing(
        name,
        route,
        team=[planner, *workers, writer, *([approval] if approver else [])],
        needs=outside([planner, writer], Team, Board) + outside(workers, Task),
        delivers=writer.delivers,
        does=summary_of(writer),
    )


def _execute(
    plan: Plan, workers: Mapping[str, Role], known: Known, done: dict[tuple[str, str], Finding], step: Step, key: str
) -> list[Finding]:
    """Gives the first failures. `done` gains the rest, by worker and task, so that no later plan repeats them."""
    planned, found = {each.id: each for each in plan.tasks}, dict[str, Finding]()
    while ready := [each for each in planned.values() if each.id not in found and found.keys() >= set(each.after)]:
        tasks = {
            each.id: Task(instruction=each.instruction, given=tuple(map(found.__getitem__, each.after)))
            for each in ready
        }
        marks = {each.id: (each.to, tasks[each.id].model_dump_json()) for each in ready}
        started = {
            each.id: hand(step, workers[each.to], known, tasks[each.id], key=f"{key}, {each.id}")
            for each in ready
            if marks[each.id] not in done
        }
        for each in ready:
            found[each.id] = (
                Finding.of(workers[each.to], started[each.id].result(), each.instruction)
                if each.id in started
                else done[marks[each.id]]
            )
        done |= {marks[each.id]: found[each.id] for each in ready if found[each.id].failed is None}
        if failures := [found[each.id] for each in ready if found[each.id].failed is not None]:
            return failures
    return []


def _names_only_members(plan: Plan, team: Team) -> Iterator[Reason]:
    yield from team.strangers(task.to for task in plan.tasks)


def _approval(to: str | None) -> Role:
    @role(never="approve by itself")
    def approval(plan: Plan, team: Team) -> Plan | Ask:
        tasks = [f"{task.id}. {task.to}: {task.instruction}" for task in plan.tasks]
        return Ask(_APPROVE(tasks=tasks), approve=Choice(_CARRIED_OUT(), plan), edit=Plan, to=to, independent=True)

    approval.accept(_names_only_members)
    return approval
