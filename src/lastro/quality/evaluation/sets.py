"""A folder of cases with known answers. All of it is checked against the flow before any case runs."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import AwareDatetime, Field, ValidationError

from lastro.cases import inputs
from lastro.cases.files import Contents, files_in
from lastro.cases.flow import Flow
from lastro.cases.roles import Role
from lastro.cases.slots import Slot
from lastro.core.errors import InputError, LastroError, Problem
from lastro.core.faults import fault_of
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording
from lastro.quality.evaluation.expectations import Expectation
from lastro.readers import Source
from lastro.readers.yaml_text import load_yaml

INPUT, EXPECTED, KNOWLEDGE = "input.json", "expected.yaml", "knowledge"

Kind = Literal["typical", "edge", "no_answer"]
Outcome = Literal["delivered", "left_open", "cannot_tell", "asks", "withheld", "not_run"]

_NO_CASES = Problem(
    "eval_no_cases",
    en=(
        "There are no cases in {folder}.",
        "Name the folder that has a folder for each, with input.json and expected.yaml.",
    ),
    pt=("Não há casos em {folder}.", "Informe a pasta que tem uma pasta para cada um, com input.json e expected.yaml."),
)
_INVALID = Problem(
    "eval_case_invalid",
    en=("{file}: {problem}.", "Mend it there. docs/reference/quality.md describes the format."),
    pt=("{file}: {problem}.", "Corrija nesse ponto. O formato está em docs/reference/quality.md."),
)
_WITHIN = Wording("eval_case_refused", en="{place}: {message}", pt="{place}: {message}")
_MISSING = Wording(
    "eval.missing",
    en="this file is missing. A folder that is not a case needs a name that starts with _",
    pt="falta este arquivo. Uma pasta que não é um caso precisa de um nome começado por _",
)
_NOTHING = Wording(
    "eval.nothing",
    en="it expects nothing. Give `result`, `delivers`, `outcomes` or `status`",
    pt="não espera nada. Informe `result`, `delivers`, `outcomes` ou `status`",
)

_NO_ROLE = Wording(
    "eval.no_role",
    en="`{key}` names {role}, which is not one of: {known}",
    pt="`{key}` cita {role}, que não é um destes: {known}",
)


class Expected(Value):
    """An `expected.yaml`."""

    kind: Kind = "typical"
    about: str = ""
    status: Literal["completed", "partial", "waiting"] | None = None
    result: Any = None
    delivers: dict[str, Any] = Field(default_factory=dict)
    outcomes: dict[str, Outcome] = Field(default_factory=dict)
    now: AwareDatetime | None = None
    as_roles: tuple[str, ...] = ()
    decisions: dict[str, str] = Field(default_factory=dict)
    """What a person chooses when each role asks."""
    given: dict[str, Any] = Field(default_factory=dict)
    """Whole deliveries: what an effect would have answered, or what comes before the one role that is evaluated."""

    @property
    def leaves_a_doubt(self) -> bool:
        doubts = {"partial", "waiting", "left_open", "cannot_tell", "asks"}
        return not doubts.isdisjoint((self.status, *self.outcomes.values()))


@dataclass(frozen=True)
class KnownCase:
    folder: Path
    expected: Expected
    inputs: dict[str, object]
    given: dict[str, tuple[Slot, object]]
    written: object
    """Its input.json, and the hashes of its files. The inputs' types may differ between two versions of a flow."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def digest(self) -> str:
        """Of its inputs and its answer, so that only the same case is compared across runs."""
        expected = self.expected.model_dump(mode="json", exclude={"about"}, exclude_defaults=True)
        return sha256(json.dumps([expected, self.written], sort_keys=True).encode()).hexdigest()[:16]

    @property
    def situation(self) -> str:
        """All that the flow meets in it, whatever is expected."""
        setting = self.expected.model_dump_json(include={"now", "as_roles", "decisions", "given"})
        own = sorted(each for each in (self.folder / KNOWLEDGE).rglob("*") if each.is_file())
        return repr((setting, sorted(self.inputs.items()), [sha256(each.read_bytes()).digest() for each in own]))

    def roles_checked(self, flow: Flow) -> set[str]:
        last = [flow.producers[slot.name].name for slot in flow.goal] if self.expected.result is not None else []
        return {*self.expected.delivers, *self.expected.outcomes, *last}


def beside(flow: Flow) -> Path | None:
    """The set that a flow ships: `cases`, in the folder that has its module and bears its name."""
    file = getattr(sys.modules.get(flow.module), "__file__", None)
    home = Path(file).parent if file else None
    return home / "cases" if home and home.name == flow.name and (home / "cases").is_dir() else None


def read_set(flow: Flow, folder: Path) -> list[KnownCase]:
    found = sorted(folder.iterdir()) if folder.is_dir() else []
    folders = [each for each in found if each.is_dir() and each.name != KNOWLEDGE and each.name[0] not in "_."]
    if not folders:
        raise _NO_CASES(folder=folder)
    return [_read_case(flow, each) for each in folders]


def kinds_shown(cases: Sequence[KnownCase]) -> dict[str, int]:
    """A label alone shows nothing: a relabelled copy counts as its original, and `no_answer` must expect a doubt."""
    labels: dict[str, list[Kind]] = {}
    for case in cases:
        is_answered = case.expected.kind == "no_answer" and not case.expected.leaves_a_doubt
        labels.setdefault(case.situation, []).append("typical" if is_answered else case.expected.kind)
    return Counter(min(alike, key=get_args(Kind).index) for alike in labels.values() for _ in alike)


def misfits(flow: Flow, slot: Slot, expectation: Expectation) -> list[Reason]:
    by_item = slot.many or flow.producers[slot.name].name in flow.fan_outs
    return expectation.misfits(dict[str, slot.annotation] if by_item else slot.annotation)  # type: ignore[name-defined]


def invalid(file: Path, problem: Reason | str) -> LastroError:
    return _INVALID(file=file, problem=problem)


def within(place: Path, error: LastroError) -> LastroError:
    """The same error and its own hint, saying which case or folder it came from."""
    return InputError(_WITHIN(place=place, message=error.message), error.hint)


def _read_case(flow: Flow, folder: Path) -> KnownCase:
    for name in (INPUT, EXPECTED):
        if not (folder / name).is_file():
            raise invalid(folder / name, _MISSING())
    file = folder / EXPECTED
    expected = _read_expected(file)
    for problem in _problems(flow, expected):
        raise invalid(file, problem)
    try:
        named = inputs.read(flow, folder / INPUT)
    except LastroError as error:
        raise within(folder, error) from error
    given = {name: _whole(flow.roles[name], value, file) for name, value in expected.given.items()}
    files = files_in([flow.inputs[name].whole.dump_python(value, mode="json") for name, value in named.items()])
    written = inputs.read_json(Source.read(folder / INPUT)), sorted(each.sha256 for each in files)
    return KnownCase(folder, expected, named, given, written)


def _read_expected(file: Path) -> Expected:
    document = load_yaml(str(file), Source.read(file).text)
    try:
        return Expected.model_validate(document or {})
    except ValidationError as error:
        first = error.errors()[0]
        key, fault = ".".join(map(str, first["loc"])), fault_of(first)
        raise invalid(file, _WITHIN(place=key, message=fault) if key else fault) from None


def _problems(flow: Flow, expected: Expected) -> Iterator[Reason]:
    """The caller stops at the first, so each check may rely on those above it."""
    if expected.result is None and not (expected.status or expected.delivers or expected.outcomes):
        yield _NOTHING()
    routed = [role.name for role in flow.order]
    for key, known in {"delivers": routed, "outcomes": routed, "decisions": flow.roles, "given": flow.roles}.items():
        yield from (
            _NO_ROLE(key=key, role=name, known=[*known]) for name in getattr(expected, key) if name not in known
        )
    if "result" in expected.model_fields_set:
        yield from _misfits(flow, flow.goal, Expectation(expected.result, "result"))
    for name, value in expected.delivers.items():
        yield from _misfits(flow, flow.roles[name].delivers, Expectation(value, f"delivers.{name}"))


def _misfits(flow: Flow, slots: tuple[Slot, ...], expectation: Expectation) -> list[Reason]:
    return min((misfits(flow, slot, expectation) for slot in slots), key=len)


def _whole(role: Role, value: Any, file: Path) -> tuple[Slot, object]:
    problems: list[Reason] = []
    for slot in role.delivers:
        try:
            return slot, slot.whole.validate_json(json.dumps(value), context=Contents(folder=file.parent, typed=True))
        except ValidationError as error:
            problems += slot.problems(error)
    en, pt = (f"given.{role.name}: {problems[0].say(language)}".rstrip(".") for language in ("en", "pt"))
    raise invalid(file, Reason.in_both(en=en, pt=pt))
