"""The promises of the Python API. They name a class as users import it, never by the module that defines it."""

import dataclasses
import inspect
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from importlib import import_module
from inspect import Parameter
from types import ModuleType, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, Unpack, get_args, get_origin, is_typeddict

from pydantic import BaseModel

from lastro import Flow
from scripts.record import public
from scripts.record.members import Member, choices, is_ours, members, parts, resolved

_STARS = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}


def promises() -> Iterator[str]:
    return Api(
        [import_module(name) for name in public.MODULES],
        public.GIVEN | public.OPAQUE,
        public.NOT_CONSTRUCTED,
        public.OPAQUE,
    ).promises()


class Api:
    def __init__(
        self,
        modules: Sequence[ModuleType],
        given: Mapping[str, str],
        not_constructed: Collection[str] = (),
        opaque: Collection[str] = (),
    ) -> None:
        self.not_constructed, self.opaque = not_constructed, opaque
        self.exported = dict(pair for each in modules for pair in _exports(each.__name__, each))
        self.classes = {name: each for name, each in self.exported.items() if is_ours(each)}
        self.aliases = {name: each for name, each in self.exported.items() if get_origin(each)}
        for label, giver in given.items():
            name, _, parameter = giver.partition(" ")
            member = self.member(name)
            annotation = member.function.__annotations__[parameter] if parameter else member.annotation
            kinds = (each for each in parts(annotation, member.module) if self._is_hidden(each))
            if (kind := next(kinds, None)) is None:
                raise LookupError(f"{giver} gives no class that {label} could stand for")
            self.classes[label] = kind

    def member(self, name: str) -> Member:
        owner, _, attribute = name.rpartition(".")
        if owner in self.classes and (found := members(self.classes[owner]).get(attribute)):
            return found
        if name not in self.exported:
            raise LookupError(f"{name} is gone, and scripts/record/public.py promises what it gave")
        return Member.of(self.exported[name])

    def promises(self) -> Iterator[str]:
        for name, each in (self.exported | self.classes).items():
            if name in self.opaque:
                continue
            if name in self.classes:
                yield from self._class(name, each)
            elif name in self.aliases:
                yield from self._typed(f"{name} is the type", each, "lastro", spelt_out=True)
            elif inspect.isfunction(each):
                if not (lines := list(self._function(name, Member.of(each)))):
                    raise TypeError(f"{name} is exported, but takes or gives a private class")
                yield from lines
            elif isinstance(each, Flow):
                yield f"{name} is the flow {each.name}"
            else:
                yield f"{name} = {_default(each)}"

    def _class(self, name: str, kind: type) -> Iterator[str]:
        yield f"{name} is a class"
        bases = [each for each in kind.__mro__[1:] if each in self.classes.values()]
        builtin = [each for each in kind.__mro__[1:] if each in (Exception, BaseException, BaseModel, str)]
        yield from (f"{name} is a {self._type(each, kind.__module__)}" for each in (*bases, *builtin))
        inherited = [item for base in bases for item in members(base).items()]
        for attribute, member in members(kind).items():
            if member.is_private or (attribute, member) in inherited:
                continue
            if member.function:
                yield from self._function(f"{name}.{attribute}", member)
            elif not self._hides(member.annotation, member.module):
                yield from self._typed(f"{name}.{attribute}:", member.annotation, member.module)
        if name in self.exported and name not in self.not_constructed:
            yield from (f"{name}.{each} must be overridden" for each in getattr(kind, "__abstractmethods__", ()))
            if (parameters := _constructor(kind)) is not None:
                private = [each for each, member in members(kind).items() if member.is_private]
                yield from self._call(name, parameters, kind.__module__, "", private)

    def _function(self, name: str, member: Member) -> Iterator[str]:
        if self._hides(member.annotation, member.module):
            return
        parameters = list(inspect.signature(member.function).parameters.values())[member.binds :]
        awaited = "awaitable " * inspect.iscoroutinefunction(member.function)
        returns = f" -> {awaited}{self._type(member.annotation, member.module)}"
        yield from self._call(name, _unpacked(parameters, member.module), member.module, returns)

    def _call(
        self, name: str, parameters: Sequence[Parameter], module: str, returns: str, private: Sequence[str] = ()
    ) -> Iterator[str]:
        """Nothing, if the caller would have to give something private."""
        hidden = [
            each
            for each in parameters
            if each.name[0] == "_" or each.name in private or self._hides(each.annotation, module)
        ]
        required = [each for each in parameters if each.default is each.empty and each.kind not in _STARS]
        if any(each.name == other.name for each in required for other in hidden):
            return
        by_place = [each.name for each in required if each.kind < each.VAR_POSITIONAL]
        by_name = sorted(f"{each.name}=" for each in required if each.kind == each.KEYWORD_ONLY)
        yield f"{name}({', '.join(by_place + by_name)}){returns}"
        for place, each in enumerate(parameters, 1):
            if all(each.name != other.name for other in hidden):
                has_default = each.default is not each.empty
                after = f" = {_default(each.default)}" if has_default else ""
                after += f", in place {place}" * (has_default and each.kind < each.VAR_POSITIONAL)
                subject = f"{name} takes {_STARS.get(each.kind, '')}{each.name}:"
                yield from self._typed(subject, each.annotation, module, after)

    def _typed(
        self, subject: str, annotation: Any, module: str, after: str = "", *, spelt_out: bool = False
    ) -> Iterator[str]:
        """Each choice has its own line, so that one more is an addition."""
        yield f"{subject} {self._type(annotation, module, spelt_out=spelt_out)}{after}"
        for part in parts(annotation, module):
            if spelt_out or part not in self.aliases.values():
                yield from (f"{subject} may be {choice!r}" for choice in choices(part))

    def _type(self, annotation: Any, module: str, *, spelt_out: bool = False) -> str:
        annotation = resolved(annotation, module)
        for name, each in () if spelt_out else (self.classes | self.aliases).items():
            if each == annotation:
                return name.removeprefix("lastro.")
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            return self._type(arguments[0], module)
        if origin is Literal or choices(annotation):
            return " | ".join(sorted({type(each).__name__ for each in choices(annotation)}))
        if origin in (Union, UnionType):
            shown = {self._type(each, module) for each in arguments if not self._hides(each, module)}
            return " | ".join(sorted(shown, key=lambda each: (each == "None", each)))
        if origin or isinstance(annotation, list):
            inside = ", ".join(self._type(each, module) for each in (arguments if origin else annotation))
            return f"{self._type(origin, module) if origin else ''}[{inside}]"
        plain = {None: "None", NoneType: "None", ...: "...", Parameter.empty: "Any"}
        return plain.get(annotation) or getattr(annotation, "__name__", "Any")

    def _is_hidden(self, part: Any) -> bool:
        return is_ours(part) and part not in self.classes.values() and not choices(part) and not is_typeddict(part)

    def _hides(self, annotation: Any, module: str) -> bool:
        """Whether it cannot be told without a private class. A union only loses that alternative."""
        annotation = resolved(annotation, module)
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin in (Union, UnionType):
            return all(self._hides(each, module) for each in arguments if each is not NoneType)
        if isinstance(annotation, list):
            return any(self._hides(each, module) for each in annotation)
        inside = {Annotated: arguments[:1], Literal: ()}.get(origin, arguments)
        return self._is_hidden(origin or annotation) or any(self._hides(each, module) for each in inside)


def _exports(prefix: str, module: ModuleType) -> Iterator[tuple[str, Any]]:
    for name in module.__all__:
        each = getattr(module, name)
        yield from _exports(f"{prefix}.{name}", each) if inspect.ismodule(each) else [(f"{prefix}.{name}", each)]


def _constructor(kind: type) -> list[Parameter] | None:
    if issubclass(kind, BaseModel):
        return [
            Parameter(
                name,
                Parameter.KEYWORD_ONLY,
                annotation=field.annotation,
                default=Parameter.empty if field.is_required() else ... if field.default_factory else field.default,
            )
            for name, field in kind.model_fields.items()
        ]
    if issubclass(kind, tuple):
        return list(inspect.signature(kind).parameters.values())
    is_own = inspect.isfunction(kind.__init__) and kind.__init__.__module__ != "typing"
    return list(inspect.signature(kind.__init__).parameters.values())[1:] if is_own else None


def _unpacked(parameters: Sequence[Parameter], module: str) -> list[Parameter]:
    """With the keys of `**options: Unpack[...]` as parameters of their own."""
    last = resolved(parameters[-1].annotation, module) if parameters else None
    if get_origin(last) is not Unpack:
        return list(parameters)
    [keys] = get_args(last)
    return [*parameters[:-1]] + [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            annotation=resolved(annotation, keys.__module__),
            default=Parameter.empty if name in keys.__required_keys__ else ...,
        )
        for name, annotation in keys.__annotations__.items()
    ]


def _default(value: object) -> str:
    """Three dots stand for what has no plain spelling."""
    if isinstance(value, tuple | list | set | frozenset):
        shown = [*map(_default, value)]
        return f"({', '.join(shown if isinstance(value, tuple | list) else sorted(shown))})"
    if type(value) in (NoneType, bool, int, float, str, bytes) or isinstance(value, Decimal | timedelta | date):
        return repr(value)
    return f"{type(value).__name__}(...)" if dataclasses.is_dataclass(value) else "..."
