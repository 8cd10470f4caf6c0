"""The one way in which a rule learns whether another line is paid. A person may yet decide that it is not, or is."""

from collections.abc import Iterable

from lastro.flows.audit.bill import Line
from lastro.flows.audit.rules.frame import Audit
from lastro.flows.audit.verdicts import Premise


class Premises:
    """Keeps what was asked for each line, so that the line can be judged again on the other answers."""

    def __init__(self) -> None:
        self.asked: dict[int, dict[tuple[str, int], Premise]] = {}
        self.supposed: dict[tuple[str, int], bool] = {}

    def is_paid(self, other: Line, *, usual: bool, rule: str, asking: Line) -> bool:
        """`usual` is what the evidence gives."""
        paid = self.supposed.get((rule, other.id), usual)
        self.asked.setdefault(asking.id, {})[rule, other.id] = Premise(rule, other.id, paid, usual)
        return paid

    def suppose(self, premises: Iterable[Premise]) -> None:
        self.supposed = {(each.rule, each.line): each.paid for each in premises}

    def take(self, line: int) -> tuple[Premise, ...]:
        return tuple(self.asked.pop(line, {}).values())


def premises_of(_: Audit) -> Premises:
    return Premises()
