"""What an evaluation found, and how two of them compare."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from lastro.cases.inputs import read_json
from lastro.core.errors import Problem
from lastro.core.values import Value
from lastro.core.wording import Language, Reason
from lastro.quality.evaluation import intervals
from lastro.quality.evaluation.sets import Kind
from lastro.readers import Source

_NOT_A_RESULT = Problem(
    "eval_not_a_result",
    en=("{file} is not the result of an evaluation.", "Save one with `lastro eval FLOW --json > FILE.json`."),
    pt=("{file} não é o resultado de uma avaliação.", "Grave um com `lastro eval FLUXO --json > ARQUIVO.json`."),
)
_NOTHING_SHARED = Problem(
    "eval_nothing_to_compare",
    en=("The two evaluations have no case in common.", "Run both on the same cases, with the same --role."),
    pt=("As duas avaliações não têm caso em comum.", "Rode as duas nos mesmos casos, com o mesmo --role."),
)


class Mark(Value):
    """How one case went."""

    name: str
    kind: Kind
    digest: str
    passed: bool
    blamed: str | None = None
    """The first role whose handoff went wrong."""
    unchecked: tuple[str, ...] = ()
    """The roles before it of which nothing was expected."""
    faults: tuple[Reason, ...] = ()
    calls: int = 0
    tokens: int = 0
    cost: Decimal | None = None

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return self.model_dump(mode="json") | {"faults": [each.say(language).strip() for each in self.faults]}


@dataclass(frozen=True)
class Evaluation:
    flow: str
    role: str | None
    marks: tuple[Mark, ...]

    @classmethod
    def read(cls, file: Path) -> "Evaluation":
        """From what `to_json` gave."""
        saved = read_json(Source.read(file))
        try:
            marks = [Mark(**each | {"faults": tuple(map(Reason.of, each["faults"]))}) for each in saved["cases"]]
            return cls(saved["flow"], saved["role"], tuple(marks))
        except (KeyError, TypeError, ValidationError):
            raise _NOT_A_RESULT(file=file) from None

    @property
    def passed(self) -> int:
        return sum(mark.passed for mark in self.marks)

    @property
    def rate(self) -> float:
        return self.passed / len(self.marks)

    @property
    def interval(self) -> intervals.Interval:
        return intervals.of_share(self.passed, len(self.marks))

    @property
    def blamed(self) -> dict[str, int]:
        return dict(Counter(mark.blamed for mark in self.marks if mark.blamed).most_common())

    def against(self, baseline: "Evaluation") -> "Comparison":
        """Over the cases that both ran, with the same inputs and the same answer."""
        before = {(mark.name, mark.digest): mark for mark in baseline.marks if baseline.role == self.role}
        pairs = [(before[key], mark) for mark in self.marks if (key := (mark.name, mark.digest)) in before]
        if not pairs:
            raise _NOTHING_SHARED()
        names = {mark.name for mark in (*baseline.marks, *self.marks)} - {mark.name for mark, _ in pairs}
        return Comparison(tuple(pairs), tuple(sorted(names)))

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "flow": self.flow,
            "role": self.role,
            "total": len(self.marks),
            "passed": self.passed,
            "rate": round(self.rate, 4),
            "interval": [round(end, 4) for end in self.interval],
            "blamed": self.blamed,
            "cases": [mark.to_json(language) for mark in self.marks],
        }


@dataclass(frozen=True)
class Comparison:
    pairs: tuple[tuple[Mark, Mark], ...]
    """Each case before and now."""
    left_out: tuple[str, ...]

    @property
    def better(self) -> list[str]:
        return [now.name for before, now in self.pairs if now.passed > before.passed]

    @property
    def worse(self) -> list[str]:
        return [now.name for before, now in self.pairs if now.passed < before.passed]

    @property
    def difference(self) -> float:
        return (len(self.better) - len(self.worse)) / len(self.pairs)

    @property
    def interval(self) -> intervals.Interval:
        return intervals.of_difference(len(self.better), len(self.worse), len(self.pairs))

    @property
    def verdict(self) -> Literal["better", "worse", "undecided"]:
        low, high = self.interval
        return "better" if low > 0 else "worse" if high < 0 else "undecided"

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "better": self.better,
            "worse": self.worse,
            "left_out": self.left_out,
            "difference": round(self.difference, 4),
            "interval": [round(end, 4) for end in self.interval],
            "verdict": self.verdict,
            "baseline": [before.to_json(language) for before, _ in self.pairs],
        }
