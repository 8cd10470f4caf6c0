"""A collection too large for memory, which crosses a handoff as references to its stored parts."""

import dataclasses
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice, repeat
from types import GenericAlias
from typing import Any, Final, Generic, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, GetCoreSchemaHandler, TypeAdapter
from pydantic_core import core_schema

from lastro.cases.files import Contents, File
from lastro.core.errors import Problem
from lastro.core.evidence import Citation
from lastro.store.payloads import Payloads

T = TypeVar("T")

ITEMS_A_CHUNK = 2000

_NOT_STORABLE = Problem(
    "type_not_storable",
    en=(
        "{kind} cannot be stored this way: it holds a {held}, which the gate would never see.",
        "Deliver that in a field of its own.",
    ),
    pt=(
        "{kind} não pode ser guardado assim: contém um {held}, que não passaria pela conferência.",
        "Entregue-o em um campo próprio.",
    ),
)


class Chunks(Generic[T]):
    """Made by `step.chunk`, and streamed by `step.read` or `case.read`. `Chunks()` is empty, and `+` joins two."""

    __slots__ = ("count", "kind", "refs")  # Pydantic would not ask a generic dataclass for its schema

    def __init__(self, _refs: tuple[str, ...] = (), _count: int = 0, _kind: Any = None) -> None:
        self.refs: Final = _refs
        self.count: Final = _count
        self.kind: Final = _kind

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chunks) and self.refs == other.refs

    def __hash__(self) -> int:
        return hash(self.refs)

    def __repr__(self) -> str:
        return f"<{self.count} items in {len(self.refs)} chunks>"

    def __len__(self) -> int:
        return self.count

    def __add__(self, other: "Chunks[T]") -> "Chunks[T]":
        return Chunks(self.refs + other.refs, self.count + other.count, self.kind or other.kind)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        [kind] = get_args(source)
        _adapter(kind)
        fields = {
            "refs": core_schema.typed_dict_field(core_schema.list_schema(core_schema.str_schema())),
            "count": core_schema.typed_dict_field(core_schema.int_schema(ge=0)),
        }
        wire = core_schema.no_info_before_validator_function(_as_fields, core_schema.typed_dict_schema(fields))
        return core_schema.with_info_after_validator_function(
            partial(_from_fields, kind),
            wire,
            serialization=core_schema.plain_serializer_function_ser_schema(_as_fields),
        )


def write_chunks(payloads: Payloads, kind: type[T], items: Iterable[T], size: int) -> Chunks[T]:
    """Store each chunk as it fills. The items are validated when they are read."""
    hashable: type = kind  # as mypy needs it for the cache
    serializer, remaining, refs, count = _adapter(hashable).serializer, iter(items), [], 0
    while part := list(islice(remaining, size)):
        refs.append(payloads.put(serializer.to_json(part, by_alias=True, round_trip=True, warnings="error")))
        count += len(part)
    return Chunks(tuple(refs), count, kind)


def read_chunks(payloads: Payloads, chunks: Chunks[T]) -> Iterator[T]:
    def items(ref: str) -> Iterable[T]:
        found: list[T] = _adapter(chunks.kind).validator.validate_json(payloads.once(ref))
        return map(tuple.__new__, repeat(chunks.kind), found) if _is_named_tuple(chunks.kind) else found  # type: ignore[arg-type]

    return chain.from_iterable(map(items, chunks.refs))


def refuse_if_it_holds(kind: Any, *gated: type) -> None:
    if held := next((each for each in _types_in(kind, set()) if each in gated), None):
        raise _NOT_STORABLE(kind=getattr(kind, "__name__", kind), held=held.__name__)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    refuse_if_it_holds(kind, Citation, File, Chunks)
    if _is_named_tuple(kind):  # which Pydantic would build by calling it, at twice the cost
        kind = GenericAlias(tuple, tuple(get_type_hints(kind, include_extras=True).values()))
    items: Any = GenericAlias(list, (kind,))
    adapter: TypeAdapter[Any] = TypeAdapter(items)
    adapter.rebuild()
    return adapter


def _is_named_tuple(kind: Any) -> bool:
    return hasattr(kind, "_make") and len(kind.__annotations__) == len(kind._fields)


def _types_in(annotation: Any, seen: set[type]) -> Iterator[type]:
    inside, kind = list(get_args(annotation)), getattr(annotation, "__origin__", annotation)
    if isinstance(kind, type) and kind not in seen:
        seen.add(kind)
        yield kind
        if issubclass(kind, BaseModel):
            inside += [each.annotation for each in kind.model_fields.values()]
        elif dataclasses.is_dataclass(kind) or issubclass(kind, tuple | dict):  # a NamedTuple, a TypedDict
            inside += get_type_hints(kind).values()
    for each in inside:
        yield from _types_in(each, seen)


def _as_fields(value: object) -> object:
    return {"refs": list(value.refs), "count": value.count} if isinstance(value, Chunks) else value


def _from_fields(kind: Any, fields: dict[str, Any], info: core_schema.ValidationInfo) -> Chunks[Any]:
    if isinstance(info.context, Contents):
        info.context.chunks += fields["refs"]
    return Chunks(tuple(fields["refs"]), fields["count"], kind)
