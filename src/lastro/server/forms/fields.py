"""A typed input as the fields of a form, and what was entered in them as a value of that type."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import AnyUrl, BaseModel, ImportString, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from lastro.cases.files import Contents, File
from lastro.cases.inputs import INVALID
from lastro.core.faults import fault_of
from lastro.core.values import OperatorOnly
from lastro.core.wording import Language, Reason, Wording
from lastro.server.uploads import Entered, parse_typed

Kind = Literal["file", "files", "text", "texts", "integer", "decimal", "boolean", "date", "month", "choice", "json"]

_MOST_PROBLEMS = 10
_PLACES = (PathLike, AnyUrl, ImportString, OperatorOnly)
_SCALARS: dict[object, Kind] = {
    File: "file", str: "text", datetime: "text", int: "integer", Decimal: "decimal", float: "decimal", bool: "boolean",
    date: "date",
}  # fmt: skip
_LISTS: dict[object, Kind] = {File: "files", str: "texts"}

_FAULT = Wording("form.fault", en="{field}: {problem}.", pt="{field}: {problem}.")
_ABOUT = Wording("form.about", en="{field}: {advice}", pt="{field}: {advice}")
_REQUIRED = Wording("form.required", en="{field} is required.", pt="{field} é obrigatório.")
_ONLY_ONE = Wording("form.only_one", en="{field} takes only one.", pt="{field} aceita só um.")
_NOT_A_FIELD = Wording(
    "form.not_a_field",
    en="A request cannot set {field}. The fields are: {fields}.",
    pt="Um pedido não pode definir {field}. Os campos são: {fields}.",
)
_NOT_SENT = Wording(
    "form.not_sent",
    en='Upload each file, or give it as {{"name", "base64"}}.',
    pt='Envie cada arquivo, ou informe-o como {{"name", "base64"}}.',
)


@dataclasses.dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    label: Reason
    required: bool = False
    default: Any = None
    """As JSON."""
    choices: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, info: FieldInfo, label: Reason | None = None) -> "Field":
        kind, choices = _kind(info.annotation)
        label = label or Reason.of(info.title or name.replace("_", " ").capitalize())
        has_default = not (info.is_required() or info.default_factory or kind in ("file", "files"))
        default = to_jsonable_python(info.default, serialize_unknown=True) if has_default else None
        return cls(name, kind, label, info.is_required(), default, choices)

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return vars(self) | {"label": self.label.say(language), "choices": list(self.choices)}


def fields_of(
    inputs: Mapping[str, FieldInfo], *, fixed: Iterable[str] = (), labels: Mapping[str, Reason] | None = None
) -> tuple[Field, ...]:
    """Without those that the operator fixed, and those that could name a path, a module, a URL or who decided."""
    closed = {*fixed, *(name for name, info in inputs.items() if _is_closed([info.annotation, *info.metadata]))}
    return tuple(Field.of(name, info, (labels or {}).get(name)) for name, info in inputs.items() if name not in closed)


def read(where: str, fields: Iterable[Field], given: Mapping[str, Any], *, partly: bool = False) -> dict[str, Any]:
    """What was given, each in the shape of its field. Any other name is refused."""
    known = {field.name: field for field in fields}
    problems = [_NOT_A_FIELD(field=name, fields=[*known]) for name in given if name not in known]
    problems += (_REQUIRED(field=name) for name, each in known.items() if each.required > (partly or name in given))
    values = {}
    for name in given.keys() & known.keys():
        value, kind = given[name], known[name].kind
        if not isinstance(value, Entered):
            values[name] = value
        elif kind in ("files", "texts"):
            values[name] = list(value)
        elif len(value) > 1 and kind != "boolean":  # a checkbox may follow a hidden "false"
            problems.append(_ONLY_ONE(field=name))
        else:
            values[name] = parse_typed(value[-1]) if kind == "json" and isinstance(value[-1], str) else value[-1]
    if problems:
        raise INVALID(where=where, problems=problems[:_MOST_PROBLEMS])
    return values


def validated(
    where: str, adapter: TypeAdapter[Any], value: object, folder: Path | None = None, *, may_be_stored: bool = False
) -> Any:
    """A file must come with its contents: a hash alone could name anything that the tenant has stored.

    Only with a `folder`, which is for what the operator wrote, may it be given by its path.
    """
    contents = Contents(folder=folder, typed=True)
    try:
        valid = adapter.validate_python(value, context=contents, by_name=True)
    except ValidationError as error:
        raise INVALID(where=where, problems=[*_problems(where, error)][:_MOST_PROBLEMS]) from None
    if not may_be_stored and (contents.chunks or not all(file.source for file in contents.files)):
        raise INVALID(where=where, problems=[_NOT_SENT()])
    return valid


def _problems(where: str, error: ValidationError) -> Iterator[Reason]:
    for each in error.errors(include_url=False, include_input=False):
        field = ".".join(map(str, each["loc"])) or where
        is_a_path = "File.read" in each["msg"]
        yield _ABOUT(field=field, advice=_NOT_SENT()) if is_a_path else _FAULT(field=field, problem=fault_of(each))


def _kind(annotation: Any) -> tuple[Kind, tuple[str, ...]]:
    base = _bare(annotation)
    origin, arguments = get_origin(base), get_args(base)
    if isinstance(base, type) and issubclass(base, Enum):
        origin, arguments = Literal, tuple(each.value for each in base)
    if origin is Literal and all(isinstance(each, str) for each in arguments):
        return "choice", arguments
    if origin in (list, set, frozenset) or (origin is tuple and arguments[1:] == (...,)):
        return _LISTS.get(_bare(arguments[0]), "json"), ()
    return _SCALARS.get(base, "json"), ()


def _bare(annotation: Any) -> Any:
    """Without constraints, and without None."""
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    others = [each for each in get_args(annotation) if each is not NoneType]
    return _bare(others[0]) if get_origin(annotation) in (Union, UnionType) and len(others) == 1 else annotation


def _is_closed(annotations: list[Any]) -> bool:
    seen: list[Any] = []
    while annotations:
        each = annotations.pop()
        kind = each if isinstance(each, type) else type(each)
        if issubclass(kind, _PLACES) or kind.__name__.endswith("Dsn") or getattr(kind, "holds_decisions", False):
            return True
        if each is not File and not any(each is other for other in seen):
            seen.append(each)
            annotations += [*get_args(each), *filter(None, [get_origin(each), getattr(each, "__value__", None)])]
            if isinstance(each, type) and issubclass(each, BaseModel):
                annotations += (
                    part for info in each.model_fields.values() for part in (info.annotation, *info.metadata)
                )
            elif isinstance(each, type) and getattr(each, "__annotations__", None):
                annotations += get_type_hints(each, include_extras=True).values()
    return False
