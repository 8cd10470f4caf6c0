"""The members that a class declares and their annotations, whatever Python's version and however they were written."""

import ast
import builtins
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from importlib import import_module
from itertools import pairwise
from typing import Annotated, Any, ForwardRef, Literal, get_args, get_origin

_PROTOCOLS = ("__add__", "__call__", "__contains__", "__enter__", "__getitem__", "__iter__", "__len__")


@dataclass(frozen=True)
class Member:
    module: str
    """Where the names in its annotations are looked up."""
    annotation: Any
    """Its type, or what it returns."""
    doc: str = ""
    function: Any = None
    """None for a field or a property."""
    binds: bool = False
    """Whether the first parameter is `self` or `cls`."""

    @classmethod
    def of(cls, function: Any, *, binds: bool = False) -> "Member":
        function = inspect.unwrap(function)
        returned = function.__annotations__.get("return", Any)
        return cls(function.__module__, returned, function.__doc__ or "", function, binds)

    @property
    def is_private(self) -> bool:
        return self.doc.startswith("Private.")


def is_ours(thing: object) -> bool:
    return isinstance(thing, type) and thing.__module__.partition(".")[0] == "lastro"


def members(kind: type) -> dict[str, Member]:
    """Those of its bases too. An attribute that is only assigned in a method is not declared."""
    found: dict[str, Member] = {}
    for each in filter(is_ours, reversed(kind.__mro__)):
        docs = _field_docs(each)
        found |= {name: member for name, value in vars(each).items() if (member := _method(value))}
        for name, annotation in inspect.get_annotations(each).items():
            found[name] = Member(each.__module__, annotation, docs.get(name, ""))
    return {name: each for name, each in found.items() if name[0] != "_" or name in _PROTOCOLS}


def _method(value: object) -> Member | None:
    if isinstance(value, property | cached_property):
        getter = Member.of(value.fget if isinstance(value, property) else value.func)
        return Member(getter.module, getter.annotation, getter.doc)
    if isinstance(value, classmethod | staticmethod):
        return Member.of(value.__func__, binds=isinstance(value, classmethod))
    return Member.of(value, binds=True) if inspect.isfunction(value) and value.__module__.startswith("lastro") else None


def _field_docs(kind: type) -> dict[str, str]:
    classes = (each for each in _tree(kind.__module__).body if isinstance(each, ast.ClassDef))
    body = next((each.body for each in classes if each.name == kind.__name__), [])
    return {
        ast.unparse(field.target): str(after.value.value)
        for field, after in pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
    }


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(inspect.getsource(sys.modules[module]))


class _Names(dict[str, Any]):
    """A module's names, with those of ours that it imports only for type checking."""

    def __init__(self, module: str) -> None:
        super().__init__(vars(builtins) | vars(sys.modules[module]))
        self.module = module

    def __missing__(self, name: str) -> Any:
        for node in ast.walk(_tree(self.module)):
            for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                if (alias.asname or alias.name) == name and node.module.startswith("lastro"):
                    home = import_module(node.module)
                    return getattr(home, alias.name, None) or import_module(f"{node.module}.{alias.name}")
        raise KeyError(name)


def resolved(annotation: Any, module: str) -> Any:
    """Only its outermost part."""
    while isinstance(annotation, str | ForwardRef):
        try:
            annotation = eval(getattr(annotation, "__forward_arg__", annotation), {}, _Names(module))
        except NameError:  # another library's type, which may belong to an extra
            return Any
    return annotation


def parts(annotation: Any, module: str) -> Iterator[Any]:
    """The annotation and everything that it is made of."""
    annotation = resolved(annotation, module)
    yield annotation
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        arguments = arguments[:1]
    elif origin is Literal:
        arguments = ()
    elif origin:
        yield origin
    for each in annotation if isinstance(annotation, list) else arguments:
        yield from parts(each, module)


def choices(part: Any) -> list[Any]:
    if get_origin(part) is Literal:
        return list(get_args(part))
    return [each.value for each in part] if isinstance(part, type) and issubclass(part, Enum) else []
