"""Writes docs/commands.md and docs/errors.md from the code. `make docs` runs it."""

import ast
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import typer

from lastro.cli.app import app
from lastro.cli.session import Session
from lastro.core.errors import PIP_INSTALL

ROOT = Path(__file__).parent.parent
_SOURCE = ROOT / "src"
_SHARED = {*signature(Session).parameters}

_COMMANDS = """\
# Commands

`make docs` writes this page from the commands' own help. `lastro --version` shows the version, and
`lastro --install-completion` sets up the shell. These options are on every command, as is `--help`:
"""
_ERRORS = """\
# Errors

`make docs` writes this page from the code. An error's code is stable, and its sentences may improve. Each also exists
in Portuguese (`--lang pt`). A word in braces stands for a value. *Exit* is the command's exit code: 2 where the caller
can mend the input (`InputError` in Python), and 1 otherwise (`LastroError`).
"""


class Error(NamedTuple):
    code: str
    exit: str
    message: str
    fix: str


def pages() -> dict[str, str]:
    return {"docs/commands.md": _commands_page(), "docs/errors.md": _errors_page()}


def commands(context: Any = None) -> Iterator[Any]:
    """The context of each command that is not a group, in the order of `--help`."""
    context = context or typer.Context(typer.main.get_command(app), info_name="lastro")
    for name, command in context.command.commands.items():
        inner = typer.Context(command, parent=context, info_name=name)
        yield from commands(inner) if hasattr(command, "commands") else [inner]


def errors() -> list[Error]:
    """Read from the source, since a module that needs a missing extra cannot be imported."""
    found = []
    for path in _SOURCE.rglob("*.py"):
        if "Problem(" in (text := path.read_text("utf-8")):
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Call) and ast.unparse(node.func) == "Problem":
                    given = {each.arg: each.value for each in node.keywords}
                    exit = "2" if "kind" not in given or ast.unparse(given["kind"]) == "InputError" else "1"
                    found.append(Error(_value(node.args[0], path), exit, *_value(given["en"], path)))
    return sorted(found)


def _value(node: ast.expr, path: Path) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError:  # it names a constant of its module
        module = import_module(".".join(path.relative_to(_SOURCE).with_suffix("").parts))
        return eval(ast.unparse(node), vars(module))


def _commands_page() -> str:
    contexts = list(commands())
    parts = [_COMMANDS, _parameters(contexts[0], shared=True)]
    for context in contexts:
        parts += [f"## {context.command_path}\n", _plain(context.command.help) + "\n", _parameters(context)]
    return "\n".join(filter(None, parts))


def _parameters(context: Any, *, shared: bool = False) -> str:
    records = (each.get_help_record(context) for each in context.command.params if (each.name in _SHARED) == shared)
    return "".join(f"- `{name}` {_plain(help)}".rstrip() + "\n" for name, help in filter(None, records))


def _errors_page() -> str:
    rows = (_row([f"`{each.code}`", each.exit, _sentence(each.message), _sentence(each.fix)]) for each in errors())
    return f"{_ERRORS}\n| Code | Exit | Message | Fix |\n|---|---|---|---|\n{''.join(rows)}"


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def _sentence(template: str) -> str:
    """Without the styles of its placeholders, and without this machine's Python."""
    text = re.sub(r"(?<!\{)\{(\w+):\w+\}", r"{\1}", template).replace("{{", "{").replace("}}", "}")
    return _plain(text.replace(PIP_INSTALL, "python -m pip install"))


def _plain(text: str) -> str:
    """On one line, and with nothing outside backticks that Markdown would take for markup."""
    return re.sub(r"(`[^`]*`)|([<*])", lambda found: found[1] or f"\\{found[2]}", " ".join(text.split()))


if __name__ == "__main__":
    for name, page in pages().items():
        (ROOT / name).write_text(page, "utf-8", newline="\n")
