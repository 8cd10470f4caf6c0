"""A known answer: written as plain values, checked against the type that it describes, and then against a delivery."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from decimal import Decimal
from enum import Enum
from functools import cached_property
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel, PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import to_json

from lastro.cases.chunks import Chunks
from lastro.cases.slots import alternatives
from lastro.core.wording import Reason, Wording

CONTAINS = "contains"
_LONGEST_SHOWN = 200

_EMPTY = Wording("eval.empty", en="{path} is empty, and would match anything", pt="{path} está vazio, e aceitaria tudo")
_NO_FIELD = Wording(
    "eval.no_field",
    en="{path} has no field {name}. It has: {known}",
    pt="{path} não tem o campo {name}. Tem: {known}",
)
_NEVER = Wording(
    "eval.never",
    en="{path} can never be {value}, since it is {kind}",
    pt="{path} nunca pode ser {value}, pois é {kind}",
)
_DIFFERS = Wording(
    "eval.differs", en="{path}: expected {expected}, found {found}", pt="{path}: esperado {expected}, veio {found}"
)
_LENGTH = Wording(
    "eval.length",
    en="{path}: expected {expected} items, found {found}",
    pt="{path}: esperados {expected} itens, vieram {found}",
)
_LACKS = Wording("eval.lacks", en="{path} does not contain {expected}", pt="{path} não contém {expected}")


@dataclasses.dataclass(frozen=True)
class Expectation:
    """An object names only the fields that matter. A list gives every item, in order. `contains` asks for less."""

    value: Any
    path: str

    def misfits(self, annotation: Any) -> list[Reason]:
        """Why no value of this type could ever match. Of a union's members, the nearest one answers."""
        if get_origin(annotation) is Annotated:
            return self.misfits(get_args(annotation)[0])
        if self.value == {} or (self._is_search and self.value[CONTAINS] in ("", [])):
            return [_EMPTY(path=self.path)]
        members = [each for each in alternatives(annotation) if each is not NoneType or self.value is None]
        if len(members) > 1:
            return min(map(self.misfits, members), key=len)
        return self.misfits(members[0]) if members and members[0] is not annotation else self._misfits_one(annotation)

    def differences(self, found: Any, read: Callable[[Chunks[Any]], Iterator[Any]]) -> Iterator[Reason]:
        found = list(read(found)) if isinstance(found, Chunks) else found
        found = {str(key): each for key, each in found.items()} if isinstance(found, Mapping) else found
        is_list = isinstance(found, Sequence | Set) and not isinstance(found, str)
        if self._is_search and (is_list or isinstance(found, str | Reason)):
            yield from self._search(found, read)
        elif isinstance(self.value, dict) and found is not None:
            for name, part in self._parts():
                if name in found if isinstance(found, Mapping) else hasattr(found, name):
                    yield from part.differences(
                        found[name] if isinstance(found, Mapping) else getattr(found, name), read
                    )
                else:
                    yield _LACKS(path=self.path, expected=name)
        elif isinstance(self.value, list) and is_list:
            if len(found) != len(self.value):
                yield _LENGTH(path=self.path, expected=len(self.value), found=len(found))
                return
            for (_, part), item in zip(self._parts(), sorted(found) if isinstance(found, Set) else found, strict=True):
                yield from part.differences(item, read)
        elif not _equals(self.value, found):
            yield _DIFFERS(path=self.path, expected=_shown(self.value), found=_shown(found))

    @property
    def _is_search(self) -> bool:
        return isinstance(self.value, dict) and self.value.keys() == {CONTAINS}

    @property
    def _sought(self) -> "list[Expectation]":
        sought = self.value[CONTAINS]
        return [Expectation(each, self.path) for each in (sought if isinstance(sought, list) else [sought])]

    def _parts(self) -> "list[tuple[str, Expectation]]":
        if isinstance(self.value, list):
            return [(str(at), Expectation(each, f"{self.path}[{at}]")) for at, each in enumerate(self.value)]
        return [(name, Expectation(each, f"{self.path}.{name}")) for name, each in self.value.items()]

    def _search(self, found: Any, read: Callable[[Chunks[Any]], Iterator[Any]]) -> Iterator[Reason]:
        texts = [found.say("en"), found.say("pt")] if isinstance(found, Reason) else [found]
        for sought in self._sought:
            if isinstance(found, str | Reason):
                is_there = any(str(sought.value) in text for text in texts)
            else:
                is_there = any(not any(sought.differences(item, read)) for item in found)
            if not is_there:
                yield _LACKS(path=self.path, expected=_shown(sought.value))

    def _misfits_one(self, kind: Any) -> list[Reason]:
        origin, arguments = get_origin(kind) or kind, get_args(kind)
        if kind in (Any, object) or (self._is_search and kind in (str, Reason)):
            return []
        if not isinstance(self.value, dict | list):
            return [] if _could_be(self.value, kind) else [self._never(kind)]
        if (fields := fields_of(origin)) and isinstance(self.value, dict):
            known = fields | _properties(origin)
            if unknown := [name for name in self.value if name not in known]:
                return [_NO_FIELD(path=self.path, name=name, known=sorted(known)) for name in unknown]
            return [each for name, part in self._parts() for each in part.misfits(known[name])]
        if origin in (dict, Mapping) and isinstance(self.value, dict):
            parts = [part for _, part in self._parts()]
        elif origin in (list, tuple, set, frozenset, Sequence, Chunks) and (
            self._is_search or type(self.value) is list
        ):
            parts = self._sought if self._is_search else [part for _, part in self._parts()]
        else:
            return [self._never(kind)]
        items = arguments[1:] if origin in (dict, Mapping) else [each for each in arguments if each is not ...]
        return [each for part in parts for each in min(map(part.misfits, items or [Any]), key=len)]

    def _never(self, kind: Any) -> Reason:
        name = " | ".join(map(str, get_args(kind))) if get_origin(kind) is Literal else getattr(kind, "__name__", kind)
        return _NEVER(path=self.path, value=_shown(self.value), kind=name)


def fields_of(kind: Any) -> dict[str, Any]:
    """The fields of a model, a dataclass, a named tuple or a typed dict, with their types."""
    if not isinstance(kind, type):
        return {}
    if issubclass(kind, BaseModel):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    return _hints(kind) if dataclasses.is_dataclass(kind) or is_typeddict(kind) or hasattr(kind, "_fields") else {}


def _properties(kind: type) -> dict[str, Any]:
    own = [each for each in kind.__mro__ if each is not BaseModel]
    members = {name: member for each in own for name, member in vars(each).items() if not name.startswith("_")}
    return {
        name: _hints(member.fget if isinstance(member, property) else member.func).get("return", Any)
        for name, member in members.items()
        if isinstance(member, property | cached_property)
    }


def _hints(annotated: Any) -> dict[str, Any]:
    try:
        return get_type_hints(annotated)
    except NameError:  # a type that is imported only for checking
        return dict.fromkeys(annotated.__annotations__, Any)


def _as(kind: Any, written: Any) -> Any:
    """YAML keeps a decimal or a date as its text, and reads 12 as a number even where a code is meant."""
    if isinstance(written, bool) != (kind is bool) and get_origin(kind) is not Literal:
        raise ValueError("only true and false are booleans")
    adapter: TypeAdapter[Any] = TypeAdapter(kind)
    try:
        return adapter.validate_python(written)
    except ValidationError:
        if type(written) is not int:
            raise
        return adapter.validate_python(str(written))


def _could_be(written: Any, kind: Any) -> bool:
    try:
        _as(kind, written)
    except (ValueError, PydanticUserError):
        return False
    return True


def _equals(written: Any, found: Any) -> bool:
    if written is None or found is None:
        return written is found
    return _could_be(written, type(found)) and bool(_as(type(found), written) == found)


def _shown(value: Any) -> str:
    value = value.value if isinstance(value, Enum) else value
    text = str(value) if isinstance(value, str | Decimal) and value != "" else to_json(value, fallback=repr).decode()
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
