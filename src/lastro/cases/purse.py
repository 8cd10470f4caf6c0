"""A case's tokens and cost, shared out among the model requests that run at once."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal

from lastro.cases.events import Task
from lastro.cases.flow import Flow
from lastro.cases.policies import Budget
from lastro.cases.state import Scope, Spent, State, scopes
from lastro.core.language_models import Prices, Usage


class Purse:
    """It keeps a tally of its own, since a request is paid for before its step is recorded."""

    def __init__(self, flow: Flow, state: State) -> None:
        self._flow, self._opened = flow, state.opened
        self._spent = {scope: replace(spent) for scope, spent in state.spent.items() if spent.tokens}
        self._under_way = 0
        self._changed = threading.Condition()

    def budgets(self, task: Task) -> dict[Scope, Budget]:
        """Those around a task that limit tokens or cost."""
        opened = self._opened
        own = replace(self._flow.budget, tokens=opened.tokens, cost=opened.cost)
        around = {scope: self._flow.nested[scope[0]].budget if scope[0] else own for scope in scopes(task)}
        return {scope: each for scope, each in around.items() if each.tokens is not None or each.cost is not None}

    @contextmanager
    def hold(self, task: Task, prompt: int, reply: int, prices: Prices | None, *, last: bool) -> Iterator[int]:
        """Set aside a request's worst case, and give the tokens left for its reply. A `last` one has the reserve."""
        with self._changed:
            while (room := self._room(task, prompt, reply, prices, last)) < reply and self._under_way:
                self._changed.wait()  # most of what the others hold comes back when they end
            tokens, cost = prompt + room, prices.of(prompt, room) if prices else Decimal()
            self._under_way += 1
            self.charge(task, tokens, cost)
        try:
            yield room
        finally:
            with self._changed:
                self._under_way -= 1
                self.charge(task, -tokens, -cost)
                self._changed.notify_all()

    def charge(self, task: Task, tokens: int, cost: Decimal) -> None:
        with self._changed:
            for scope in scopes(task):
                spent = self._spent.setdefault(scope, Spent())
                spent.tokens, spent.cost = spent.tokens + tokens, spent.cost + cost

    def _room(self, task: Task, prompt: int, reply: int, prices: Prices | None, last: bool) -> int:
        for scope, budget in self.budgets(task).items():
            spent, share = self._spent.get(scope, Spent()), 1 if last else 1 - Decimal(str(budget.reserve))
            if budget.tokens is not None:
                reply = min(reply, int(budget.tokens * share) - spent.tokens - prompt)
            if budget.cost is not None and prices:
                left = budget.cost * share - spent.cost - prices.of(prompt, 0)
                if left < prices.of(0, reply):
                    reply = int(left / prices.of(0, 1)) if left > 0 else 0
        return max(reply, 0)


@dataclass(slots=True)
class Meter:
    """One step's use of the purse."""

    purse: Purse
    task: Task
    used: list[Usage] = field(default_factory=list)

    @property
    def limits(self) -> bool:
        return bool(self.purse.budgets(self.task))

    @property
    def limits_cost(self) -> bool:
        return any(budget.cost is not None for budget in self.purse.budgets(self.task).values())

    def hold(self, prompt: int, reply: int, prices: Prices | None, *, last: bool) -> AbstractContextManager[int]:
        return self.purse.hold(self.task, prompt, reply, prices, last=last)

    def add(self, usage: Usage) -> None:
        self.used.append(usage)
        self.purse.charge(self.task, usage.tokens, usage.cost or Decimal())
