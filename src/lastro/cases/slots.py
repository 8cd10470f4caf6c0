"""How a type annotation names a place in a case, and how values cross it as JSON."""

import dataclasses
import operator
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cached_property, reduce
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, TypeAdapter, ValidationError

from lastro.cases.chunks import Chunks
from lastro.cases.files import Contents, File
from lastro.core.faults import fault_of
from lastro.core.wording import Reason, Wording

_INVALID_FIELD = Wording("invalid_field", en="{field}: {problem}.", pt="{field}: {problem}.")
_MOST_PROBLEMS = 20
_IMMUTABLE = (str, bytes, int, float, Decimal, date, time, timedelta, Enum, NoneType, File, Reason)


@dataclasses.dataclass(frozen=True)
class Slot:
    """What a role needs or delivers."""

    name: str
    """The type's name, then `:variant` if it has one. Inside a nested flow, that flow's name comes first."""
    annotation: Any
    """The type of one value, with its constraints."""
    many: bool = False
    """Declared as `dict[str, T]`: one value for each item key."""
    optional: bool = False
    with_gaps: bool = False
    """Declared as `dict[str, T | None]`: an item that could not be worked comes as None."""

    @classmethod
    def of(cls, annotation: Any) -> "Slot":
        annotation, optional = _without_none(annotation)
        many = with_gaps = False
        if get_origin(annotation) is dict and get_args(annotation)[0] is str:
            many = True
            annotation, with_gaps = _without_none(get_args(annotation)[1])
        base, *notes = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
        name = ":".join([_type_name(base), *(note for note in notes if isinstance(note, str))])
        return cls(name, annotation, many, optional, with_gaps)

    @cached_property
    def label(self) -> str:
        """The name as the role's author wrote it."""
        return self.name.rpartition("/")[2]

    @cached_property
    def base(self) -> Any:
        return get_args(self.annotation)[0] if get_origin(self.annotation) is Annotated else self.annotation

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        adapter: TypeAdapter[Any] = TypeAdapter(self.annotation)
        adapter.rebuild()
        return adapter

    @cached_property
    def whole(self) -> TypeAdapter[Any]:
        """Like `adapter`, for all the items at once."""
        items: Any = GenericAlias(dict, (str, self.annotation))
        return TypeAdapter(items) if self.many else self.adapter

    @cached_property
    def shareable(self) -> bool:
        """Whether no role could change a value of this type, so that one decoded copy can serve them all."""
        return _is_immutable(self.annotation, set())

    def holds(self, value: object) -> bool:
        """Whether this is the slot that the value is meant for. It may still be invalid."""
        if self.many:
            return isinstance(value, dict) and all(
                isinstance(key, str) and self._is_one(each) for key, each in value.items()
            )
        return self._is_one(value)

    def encode(self, value: object, contents: Contents) -> bytes:
        # What is wrong with a value is for `decode` to say, field by field.
        return self.adapter.serializer.to_json(value, by_alias=True, round_trip=True, warnings=False, context=contents)

    def decode(self, wire: bytes | str, contents: Contents | None = None) -> Any:
        return self.adapter.validator.validate_json(wire, context=contents)

    def problems(self, error: ValidationError) -> list[Reason]:
        """What is wrong, without repeating the values, which may be personal."""
        return [
            _INVALID_FIELD(field=".".join(map(str, (self.label, *each["loc"]))), problem=fault_of(each))
            for each in error.errors(include_url=False, include_input=False)[:_MOST_PROBLEMS]
        ]

    def _is_one(self, value: object) -> bool:
        return isinstance(value, self._class) if self._class else value is not None

    @cached_property
    def _class(self) -> type | None:
        kind = get_origin(self.base) or self.base
        return kind if isinstance(kind, type) and kind is not Any and not issubclass(kind, dict) else None


def alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _without_none(annotation: Any) -> tuple[Any, bool]:
    kept = [each for each in alternatives(annotation) if each is not NoneType]
    if not kept or len(kept) == len(alternatives(annotation)):
        return annotation, False
    return reduce(operator.or_, kept), True


def _type_name(annotation: Any) -> str:
    if get_origin(annotation) is Annotated:
        return _type_name(get_args(annotation)[0])
    if len(kinds := alternatives(annotation)) > 1:  # its own text has module paths, and varies with Python's version
        return " | ".join("None" if each is NoneType else _type_name(each) for each in kinds)
    name = getattr(annotation, "__name__", None) or ("..." if annotation is ... else str(annotation))
    return f"{name}[{', '.join(map(_type_name, get_args(annotation)))}]" if get_args(annotation) else name


def _is_immutable(annotation: Any, seen: set[type]) -> bool:
    origin = get_origin(annotation)
    if origin is Annotated:
        return _is_immutable(get_args(annotation)[0], seen)
    if origin in (tuple, frozenset, Union, UnionType):
        return all(each is ... or _is_immutable(each, seen) for each in get_args(annotation))
    if origin or not isinstance(annotation, type):
        return origin in (Literal, Chunks)
    if annotation in seen or issubclass(annotation, _IMMUTABLE):
        return True
    seen.add(annotation)
    if issubclass(annotation, BaseModel) and annotation.model_config.get("frozen"):
        return all(_is_immutable(each.annotation, seen) for each in annotation.model_fields.values())
    if dataclasses.is_dataclass(annotation) and vars(annotation)["__dataclass_params__"].frozen:
        hints = get_type_hints(annotation)
        return all(_is_immutable(hints[each.name], seen) for each in dataclasses.fields(annotation))
    return False
