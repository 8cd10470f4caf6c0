"""What every command shares: the common options, the workspace, and the two ways to print."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from functools import cached_property, wraps
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from lastro.core.principal import Principal
from lastro.core.text import visible
from lastro.core.wording import Language, Reason, Wording, default_language, language_of
from lastro.knowledge.scope import names

if TYPE_CHECKING:
    from rich.console import Console

    from lastro.cases.step import Progress
    from lastro.workspace import Lastro

Words = Reason | str

MORE = Wording("cli.more", en="and {count} more, which --json lists", pt="e mais {count}, que --json lista")
_RAISE_LIMIT = Wording("cli.raise_limit", en="There are more. Raise --limit.", pt="Há mais. Aumente --limit.")
NOTHING = Wording("cli.nothing", en="Nothing found.", pt="Nada encontrado.")


class _Misuse(typer.BadParameter):
    def format_message(self) -> str:
        return self.message


def _language(name: str | None) -> str | None:
    if name is not None and not name.lower().startswith(("en", "pt")):
        raise typer.BadParameter("use en or pt.")
    return name


@dataclass
class Session:
    db: Annotated[
        str | None,
        typer.Option(
            envvar="LASTRO_DB", metavar="FILE|URL", help="A file or a postgresql:// URL. [default: .lastro/lastro.db]"
        ),
    ] = None
    tenant: Annotated[str, typer.Option(envvar="LASTRO_TENANT", help="Whose data to work on.")] = "default"
    model: Annotated[
        str | None,
        typer.Option(
            envvar="LASTRO_MODEL", metavar="NAME|FILE", help="The language model for new cases. [default: none]"
        ),
    ] = None
    lang: Annotated[str | None, typer.Option(metavar="en|pt", callback=_language, help="By default, the locale's.")] = (
        None
    )
    json: Annotated[bool, typer.Option("--json", help="Print one JSON document.")] = False
    debug: Annotated[bool, typer.Option("--debug", help="Show the traceback of an error.")] = False
    closing: ExitStack = field(init=False, default_factory=ExitStack)
    stdout: TextIO = field(init=False, default_factory=lambda: sys.stdout)
    """While a command runs, `sys.stdout` is standard error, so that what users' code prints cannot spoil the JSON."""

    @cached_property
    def language(self) -> Language:
        return language_of(self.lang) if self.lang else default_language()

    @cached_property
    def lastro(self) -> "Lastro":
        from lastro.workspace import Lastro

        return self.closing.enter_context(Lastro(self.db, tenant=self.tenant, model=self.model))

    def acting(self, by: str | None = None, roles: Iterable[str] | None = None) -> "Lastro":
        """The workspace under `--by` and `--as-role`."""
        return self.lastro.acting_as(Principal(by or self.lastro.principal.name, names(roles or ())))

    def moment(self, instant: datetime | str, *, seconds: bool = False) -> str:
        """In the tenant's zone, as the console shows it."""
        local = (datetime.fromisoformat(instant) if isinstance(instant, str) else instant).astimezone(self._zone)
        return f"{local:%Y-%m-%d %H:%M:%S}" if seconds else f"{local:%Y-%m-%d %H:%M}"

    def day(self, instant: datetime) -> date:
        return instant.astimezone(self._zone).date()

    @cached_property
    def _zone(self) -> tzinfo:
        return self.lastro.settings.zone()

    def misuse(self, *, en: str, pt: str) -> Exception:
        """For options that do not fit together. It is reported as `usage`, like the parser's own refusals."""
        return _Misuse(pt if self.language == "pt" else en)

    def print_json(self, document: object) -> None:
        # Escaped to ASCII, so that it is the same JSON whatever code page the terminal or a redirection uses.
        print(json.dumps(document, indent=2 if self.stdout.isatty() else None), file=self.stdout)

    def say(self, *words: Words, style: str = "", indent: int = 0) -> None:
        """Print one line. Nothing in it is read as markup or as a terminal's escape code."""
        from rich.text import Text

        line = " " * indent + " ".join(self.text(each) for each in words)
        self.console.print(Text(line, style), soft_wrap=True)

    def say_some(self, lines: Sequence[Words], most: int, *, style: str = "", indent: int = 0) -> None:
        for line in lines[:most]:
            self.say(line, style=style, indent=indent)
        if len(lines) > most:
            self.say(MORE(count=len(lines) - most), indent=indent)

    def columns(self, joined: Wording) -> list[str]:
        """The headers that one wording joins with bars."""
        return self.text(joined()).split("|")

    def table(
        self, headers: Wording | Sequence[Words], rows: Iterable[Sequence[Words]], *, right: Sequence[int] = ()
    ) -> None:
        """Where the terminal is too narrow for it without cutting words, each row is a block of labelled lines."""
        from rich.table import Table
        from rich.text import Text

        titles = self.columns(headers) if isinstance(headers, Wording) else list(map(self.text, headers))
        cells = [list(map(self.text, row)) for row in rows]
        longest = [
            max((len(word) for cell in column for word in cell.split()), default=0)
            for column in zip_longest(titles, *cells, fillvalue="")
        ]
        if sum(longest) + 2 * (len(longest) - 1) > self.console.width:
            for row in cells:
                for name, cell in zip_longest(titles, row, fillvalue=""):
                    if cell:
                        self.say(f"{name}: {cell}" if name else cell)
                self.say()
            return
        table = Table(box=None, pad_edge=False, header_style="bold")
        for index, (header, width) in enumerate(zip_longest(titles, longest, fillvalue="")):
            table.add_column(header, justify="right" if index in right else "left", min_width=int(width))
        for row in cells:
            table.add_row(*map(Text, row))
        self.console.print(table)

    def listing(
        self,
        document: object,
        columns: Wording,
        rows: Iterable[Sequence[Words]],
        *,
        if_none: Wording = NOTHING,
        more: bool = False,
    ) -> None:
        """The document as JSON, or else the rows as a table."""
        if self.json:
            self.print_json(document)
        elif shown := list(rows):
            self.table(columns, shown)
            if more:
                self.say(_RAISE_LIMIT())
        else:
            self.say(if_none())

    def text(self, words: Words) -> str:
        return printable(words if isinstance(words, str) else words.say(self.language))

    @contextmanager
    def progress(self) -> Iterator["Progress"]:
        """Shows on standard error what a long run is doing: a bar on a terminal, else a line now and then."""
        from lastro.cli.progress import reporter

        with reporter() as report:
            yield report

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        return Console(
            file=self.stdout, highlight=False, width=None if self.stdout.isatty() or "COLUMNS" in os.environ else 200
        )


def printable(text: str) -> str:
    return visible(text.replace("\r\n", "\n").replace("\r", "\ufffd"))  # on a terminal, a lone one overwrites the line


def command(app: typer.Typer, name: str | None = None) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a function whose first parameter is a `Session` as a command with the common options."""
    shared = [each.replace(kind=each.KEYWORD_ONLY) for each in inspect.signature(Session).parameters.values()]

    def register(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def invoke(**arguments: Any) -> None:
            session = Session(**{each.name: arguments.pop(each.name) for each in shared})
            with redirect_stdout(sys.stderr), session.closing:
                function(session, **arguments)

        parameters = [*list(inspect.signature(function).parameters.values())[1:], *shared]
        invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        invoke.__annotations__ = {each.name: each.annotation for each in parameters}
        app.command(name)(invoke)
        return function

    return register
