"""What an operator's scripts and files rely on: commands, settings and error codes."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

from lastro.server.config import EVENTS, Config
from scripts import references
from scripts.record.members import choices, parts
from scripts.record.schemas import Reader


def commands() -> Iterator[str]:
    contexts = list(references.commands())
    yield from commands_of([contexts[0].find_root(), *contexts])


def commands_of(contexts: Iterable[Any]) -> Iterator[str]:
    for context in contexts:
        name, parameters = context.command_path, context.command.params
        arguments = [each for each in parameters if each.param_type_name == "argument"]
        options = [each for each in parameters if each not in arguments]
        needed = [f"argument {place}" for place, each in enumerate(arguments, 1) if each.required]
        needed += sorted(each.opts[0] for each in options if each.required)
        yield f"{name} needs {', '.join(needed) or 'nothing'}"
        for place, each in enumerate(arguments, 1):
            yield from _parameter(f"{name} argument {place}", each)
        for each in options:
            for flag in (*each.opts, *each.secondary_opts):
                yield from _parameter(f"{name} {flag}", each)


def _parameter(subject: str, parameter: Any) -> Iterator[str]:
    """What may be repeated, and each choice, has its own line, so that one more is an addition."""
    kind = "flag" if getattr(parameter, "is_flag", False) else "value"
    default = parameter.default.value if isinstance(parameter.default, Enum) else parameter.default
    has_default = isinstance(default, str | int | float) and default is not False
    yield f"{subject}: {kind}" + f" = {default!r}" * has_default
    for part in parts(parameter.type_descriptor.annotation, __name__):
        yield from (f"{subject} may be {each}" for each in choices(part))
    if parameter.multiple or parameter.nargs == -1:
        yield f"{subject} may be repeated"


def settings() -> Iterator[str]:
    schema = Config.model_json_schema()
    yield from Reader(schema).promises("lastro.toml", schema)
    yield from (f"webhook event {each}" for each in EVENTS)
    project = tomllib.loads((references.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    yield from (f"installed flow {each}" for each in project["entry-points"]["lastro.flows"])
    yield from (f"extra {each}" for each in project["optional-dependencies"].keys() - {"benchmarks", "lint", "test"})
    for path in (references.ROOT / "src").rglob("*.py"):
        yield from (f"variable {each}" for each in re.findall(r"\bLASTRO_[A-Z_]*[A-Z]\b", path.read_text("utf-8")))


def errors() -> Iterator[str]:
    yield from (f"{each.code} exits with {each.exit}" for each in references.errors())
