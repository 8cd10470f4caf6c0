"""Running one version of a flow on a set of cases."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lastro.cases.case import Case
from lastro.cases.flow import Flow
from lastro.cases.step import Progress
from lastro.core.errors import InputError, Problem
from lastro.core.language_models import Model
from lastro.core.wording import Language
from lastro.quality.evaluation import records, sets
from lastro.quality.evaluation.marking import Marking
from lastro.quality.evaluation.results import Comparison, Evaluation, Mark
from lastro.quality.evaluation.sandbox import disarmed, sandbox, up_to
from lastro.quality.evaluation.sets import KnownCase
from lastro.workspace import Lastro

_MOST_FAULTS = 10

_NO_SET = Problem(
    "eval_no_set",
    en=("The flow {flow} ships no cases.", "Name their folder: lastro eval FLOW CASES_DIR"),
    pt=("O fluxo {flow} não traz casos.", "Informe a pasta deles: lastro eval FLUXO PASTA"),
)
_BAD_THRESHOLD = Problem(
    "eval_bad_threshold",
    en=("The threshold {threshold} is not a share.", "Give one from 0 to 1, such as 0.9."),
    pt=("O mínimo {threshold} não é uma proporção.", "Informe um de 0 a 1, como 0.9."),
)
_NO_MODEL_ROLE = Problem(
    "eval_no_model_role",
    en=("No role of {flow} asks a model, so there are no two models to compare.", "Leave out --against-model."),
    pt=("Nenhum papel de {flow} consulta um modelo, e não há modelos a comparar.", "Omita --against-model."),
)
_NO_KNOWLEDGE = Problem(
    "eval_no_knowledge",
    en=("{folder} is not a folder.", "Name one that is laid out as a set's `knowledge`."),
    pt=("{folder} não é uma pasta.", "Informe uma organizada como a `knowledge` de um conjunto de casos."),
)
_UNCHECKED_ROLE = Problem(
    "eval_role_unchecked",
    en=("No case expects anything of a role {role}.", "These cases check: {known}."),
    pt=("Nenhum caso espera algo de um papel {role}.", "Estes casos conferem: {known}."),
)


@dataclass(frozen=True)
class Version:
    """What is being evaluated. `knowledge` takes the place of the folder that the set's cases share."""

    flow: Flow
    model: Model | None = None
    knowledge: Path | None = None


@dataclass(frozen=True)
class Report:
    evaluation: Evaluation
    comparison: Comparison | None
    record: records.Record

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        verdict = {"model": self.record.model, "threshold": self.record.threshold, "ok": self.record.ok}
        comparison = self.comparison and self.comparison.to_json(language)
        return self.evaluation.to_json(language) | verdict | {"comparison": comparison}


def evaluate(
    lastro: Lastro,
    version: Version,
    folder: Path | None = None,
    *,
    role: str | None = None,
    against: Version | Evaluation | None = None,
    threshold: float = 1.0,
    progress: Progress | None = None,
) -> Report:
    """Run the cases with effects disabled, and record the counts, which are all that reaches `lastro`'s store."""
    flow = version.flow
    if not 0 <= threshold <= 1:
        raise _BAD_THRESHOLD(threshold=threshold)
    if not (folder := folder or sets.beside(flow)):
        raise _NO_SET(flow=flow.name)
    cases, code = _cases(version, folder, role), records.code_of(flow)
    if isinstance(against, Version):
        if against.model != version.model and not (flow.backings or against.flow.backings):
            raise _NO_MODEL_ROLE(flow=flow.name)
        against = _run(lastro, against, _cases(against, folder, role), role, progress)
    evaluation = _run(lastro, version, cases, role, progress)
    comparison = evaluation.against(against) if against else None
    kinds = {name: {case.expected.kind for case in cases if name in case.roles_checked(flow)} for name in flow.roles}
    record = records.Record(
        id=uuid.uuid4().hex[:16],
        flow=flow.name,
        flow_version=flow.version,
        code=code,
        role=role,
        model=version.model.name if version.model and flow.backings else None,
        at=lastro.now(),
        total=len(cases),
        passed=evaluation.passed,
        threshold=threshold,
        kinds=sets.kinds_shown(cases),
        checked={name: tuple(sorted(found)) for name, found in kinds.items() if found and role in (None, name)},
        blamed=evaluation.blamed,
        compared=bool(comparison),
    )
    records.keep(lastro, record)
    return Report(evaluation, comparison, record)


def _cases(version: Version, folder: Path, role: str | None) -> list[KnownCase]:
    if version.knowledge and not version.knowledge.is_dir():
        raise _NO_KNOWLEDGE(folder=version.knowledge)
    for backing in version.flow.backings:
        backing.check(version.model)
    cases = sets.read_set(version.flow, folder)
    if chosen := [case for case in cases if role is None or role in case.roles_checked(version.flow)]:
        return chosen
    raise _UNCHECKED_ROLE(
        role=role, known=sorted({name for each in cases for name in each.roles_checked(version.flow)})
    )


def _run(
    real: Lastro, version: Version, cases: Sequence[KnownCase], role: str | None, progress: Progress | None
) -> Evaluation:
    marks = []
    for case in cases:
        shared = version.knowledge or case.folder.parent / sets.KNOWLEDGE
        with sandbox(real, case, model=version.model, knowledge=shared) as lastro:
            marks.append(_mark(lastro, version.flow, case, role))
        if progress:
            progress(version.flow.name, len(marks), len(cases))
    return Evaluation(version.flow.name, role, tuple(marks))


def _mark(lastro: Lastro, whole: Flow, known: KnownCase, role: str | None) -> Mark:
    flow, named, expected = disarmed(whole, known.given), known.inputs, known.expected
    if role:
        flow, given = up_to(flow, role, known.given)
        named = named | given
        is_last = any(slot in whole.goal for slot in flow.goal)
        expected = expected.model_copy(update={"status": None, "result": expected.result if is_last else None})
    try:
        case = _decided(lastro, lastro.run(flow, named=named), expected.decisions)
    except InputError as error:
        raise sets.within(known.folder, error) from error
    marking, spent = Marking(flow, case, lastro.cases.log(case.id), expected), case.to_json()["spent"]
    faults = marking.faults()
    reasons = {each.reason.say(): each.reason for each in faults}
    return Mark(
        name=known.name,
        kind=expected.kind,
        digest=known.digest,
        passed=not faults,
        blamed=faults[0].role if faults else None,
        unchecked=tuple(marking.unchecked_before(faults[0].role)) if faults else (),
        faults=tuple(reasons.values())[:_MOST_FAULTS],
        calls=spent["calls"],
        tokens=spent["tokens"],
        cost=spent["cost"],
    )


def _decided(lastro: Lastro, case: Case, choices: dict[str, str]) -> Case:
    """Play the person's part. Each question is answered once, so that sending work back cannot go on for ever."""
    answered = set()
    while due := {
        review: asked.task
        for review, asked in lastro.cases.log(case.id).state.reviews.items()
        if asked.task and asked.task.role in choices and asked.task.job not in answered
        if asked.cause != "demand" and choices[asked.task.role] in asked.actions
    }:
        for review, task in due.items():
            answered.add(task.job)
            lastro.reviews.decide(review, choices[task.role], by="the known case", reason=sets.EXPECTED)
        case = lastro.cases.resume(case.id)
    return case
