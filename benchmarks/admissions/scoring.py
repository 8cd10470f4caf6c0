"""Set the audit's JSON beside the right answers."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from .glosas import glosa
from .model import Admission, Line
from .money import ZERO

ERRORS = ("false", "missed", "wrongly_paid", "misnamed")
COUNTS = (*ERRORS, "inconclusive", "faults", "look_alikes")


@dataclass(frozen=True)
class Answer:
    due: Decimal
    refused: Decimal
    pending: Decimal
    faults: list[str]

    @classmethod
    def of(cls, line: Line) -> "Answer":
        if line.voids:
            return cls(ZERO, line.total, ZERO, line.voids)
        if line.question:
            return cls(ZERO, ZERO, line.total, [line.question])
        due = line.total if line.worth is None else line.worth
        return cls(due, line.total - due, ZERO, line.cuts)


@dataclass
class Score:
    """`totals` counts lines. `by_rule` counts a line under each rule that it concerns."""

    totals: Counter[str] = field(default_factory=Counter)
    by_rule: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    disagreements: list[dict[str, Any]] = field(default_factory=list)

    def add_file(self, admission: Admission, report: dict[str, Any], rules: list[str]) -> None:
        found = {(finding["rule"], finding["code"]) for finding in report["findings"]}
        for rule in rules:
            planted, reported = rule in admission.file_faults, glosa(rule, admission.version) in found
            self.by_rule[rule]["faults" if planted else "look_alikes"] += 1
            if planted != reported:
                error = "missed" if planted else "false"
                self._count({error: {rule}})
                self.disagreements.append({"admission": admission.name, "errors": [error], "planted": [rule]})

    def add_line(self, admission: Admission, line: Line, item: dict[str, Any]) -> None:
        assert (item["code"], Decimal(item["billed"])) == (line.item.code, line.total), "the lines are out of step"
        answer = Answer.of(line)
        planted = {fault[:3] for fault in answer.faults}
        errors = _errors(admission, line, answer, item)
        self.totals["lines"] += 1
        self._count({"faults": planted, "look_alikes": set() if answer.refused else line.resembles, **errors})
        if errors:
            self.disagreements.append(
                {
                    "admission": admission.name,
                    "errors": list(errors),
                    "planted": answer.faults,
                    "right": {name: f"{getattr(answer, name):.2f}" for name in ("due", "refused", "pending")},
                    "got": {name: value for name, value in item.items() if name not in ("citations", "passed")},
                }
            )

    def _count(self, rules_by_count: dict[str, set[str]]) -> None:
        for count, rules in rules_by_count.items():
            self.totals[count] += bool(rules)
            for rule in rules:
                self.by_rule[rule][count] += 1


def _errors(admission: Admission, line: Line, answer: Answer, item: dict[str, Any]) -> dict[str, set[str]]:
    """Each kind of error on the line, with the rules to count it under."""
    due, refused, pending = (Decimal(item[name]) for name in ("due", "refused", "pending"))
    planted = {fault[:3] for fault in answer.faults}
    concerned = planted or line.resembles or {"none"}
    named = {(each["rule"], each["code"]) for each in item["glosas"]}
    errors = {}
    if refused > answer.refused:
        errors["false"] = {rule for rule, _ in named} - planted or concerned
    if planted and not refused and not pending:
        errors["missed"] = concerned
    if due > answer.due:
        errors["wrongly_paid"] = concerned
    held_for_another_cause = pending and line.question in ("R33", "R34") and not item["proposed"]
    if pending > answer.pending or held_for_another_cause:
        errors["inconclusive"] = concerned
    verdict = "indevido" if refused else "inconclusivo" if pending else "devido"
    sound = item["verdict"] == verdict and due + refused + pending == line.total
    if not sound or not (errors or _rightly_named(admission, line, answer, item)):
        errors["misnamed"] = concerned
    return errors


def _rightly_named(admission: Admission, line: Line, answer: Answer, item: dict[str, Any]) -> bool:
    if answer.pending and line.question == "R08":  # no price is a question for the contract's keeper, with no glosa
        return not item["glosas"]
    kind = "procedure" if line.item.kind in ("surgery", "visit") else line.item.kind
    right = {glosa(fault, admission.version, kind) for fault in answer.faults}
    named = {(each["rule"], each["code"]) for each in item["proposed"] if answer.pending}
    named |= {(each["rule"], each["code"]) for each in item["glosas"]}
    return len(named) == 1 and named <= right if line.voids else named == right
