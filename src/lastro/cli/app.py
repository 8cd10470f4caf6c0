"""The list of commands, and the one place where an error becomes a message and an exit code."""

import json
import os
import sys
from collections.abc import Sequence
from copy import copy
from itertools import pairwise
from typing import Annotated

import typer

from lastro.cli import (
    alerts,
    ask,
    audit,
    backup,
    bill,
    bottlenecks,
    capabilities,
    cases,
    checklist,
    connectors,
    contract,
    demands,
    demo,
    docs,
    doctor,
    drift,
    duties,
    evaluation,
    events,
    factcheck,
    facts,
    knowledge,
    maps,
    mcp,
    metrics,
    permit,
    privacy,
    provenance,
    queries,
    reviews,
    samples,
    search,
    search_eval,
    serve,
    settings,
    sources,
    tiss,
    tokens,
    users,
    voucher,
    worker,
)
from lastro.cli.session import command, printable
from lastro.core.errors import InputError, LastroError, Problem
from lastro.core.wording import Language, default_language, language_of

_CTRL_C = 130

_USAGE = Problem("usage", en=("{problem}", "Run `{command} --help`."), pt=("{problem}", "Rode `{command} --help`."))
_INTERRUPTED = Problem(
    "interrupted",
    en=("Interrupted. Nothing was lost.", "Run the same command again to go on from the last finished step."),
    pt=("Interrompido. Nada se perdeu.", "Repita o comando para seguir da última etapa concluída."),
    kind=LastroError,
)
_UNEXPECTED = Problem(
    "unexpected",
    en=("Unexpected {kind}: {text}", "Run the command again with --debug to see where it came from."),
    pt=("{kind} inesperado: {text}", "Repita o comando com --debug para ver a origem."),
    kind=LastroError,
)

app = typer.Typer(
    name="lastro",
    help="Back-office cases run through narrow roles, with evidence that a person can open.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
command(app)(demo.demo)
command(app)(audit.audit)
app.add_typer(bill.app, name="bill")
app.add_typer(tiss.app, name="tiss")
app.add_typer(contract.app, name="contract")
app.add_typer(voucher.app, name="voucher")
app.add_typer(permit.app, name="permit")
command(app)(factcheck.factcheck)
command(app)(evaluation.new)
command(app)(cases.run)
command(app, "eval")(evaluation.evaluate)
command(app)(metrics.metrics)
command(app)(checklist.check)
command(app)(bottlenecks.bottlenecks)
command(cases.app)(provenance.reproduce)
command(cases.app)(provenance.evidence)
app.add_typer(cases.app, name="case")
app.add_typer(reviews.app, name="review")
app.add_typer(samples.app, name="sample")
app.add_typer(demands.app, name="demand")
command(app, "map")(maps.draw)
command(app)(worker.worker)
command(app)(mcp.mcp)
command(app)(serve.serve)
app.add_typer(tokens.app, name="token")
app.add_typer(users.app, name="user")
app.add_typer(docs.app, name="docs")
app.add_typer(sources.app, name="sources")
app.add_typer(facts.app, name="facts")
app.add_typer(events.app, name="events")
app.add_typer(connectors.app, name="connectors")
app.add_typer(alerts.app, name="alerts")
app.add_typer(duties.app, name="duties")
app.add_typer(knowledge.app, name="knowledge")
app.add_typer(privacy.app, name="privacy")
command(app)(capabilities.capabilities)
command(app)(drift.drift)
command(app)(search.search)
command(app)(ask.ask)
command(app, "search-eval")(search_eval.search_eval)
command(app)(queries.queries)
app.add_typer(settings.glossary, name="glossary")
app.add_typer(settings.app, name="settings")
command(app)(backup.backup)
command(app)(backup.restore)
command(app)(doctor.doctor)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"lastro {version('lastro')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None: ...


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = _shared_options_last(list(sys.argv[1:] if arguments is None else arguments) or ["--help"])
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):  # an old Windows console cannot show every character
            reconfigure(errors="replace")
    try:
        code = _app_for(arguments)(arguments, prog_name="lastro", standalone_mode=False) or 0
        return _report(_INTERRUPTED(), arguments) if code == _CTRL_C else int(code)
    except KeyboardInterrupt:  # before Typer has begun to watch for it
        return _report(_INTERRUPTED(), arguments)
    except Exception as error:  # noqa: BLE001 - the boundary that explains it
        if "--debug" in arguments:
            import traceback

            traceback.print_exc()
        return _report(_explain(error), arguments)


def _app_for(arguments: list[str]) -> typer.Typer:
    """The commands, with all but the named one cut down to their help, since building them is half of the start-up."""
    if "_LASTRO_COMPLETE" in os.environ:
        return app
    word = next((each for each in arguments if not each.startswith("-")), None)
    light = copy(app)
    light.registered_commands, light.registered_groups = [], []
    for each in app.registered_commands:
        assert each.callback
        if (name := each.name or each.callback.__name__) == word:
            light.registered_commands.append(each)
        else:
            light.command(name, help=each.callback.__doc__)(lambda: None)
    for group in app.registered_groups:
        assert group.typer_instance
        if group.name == word:
            light.registered_groups.append(group)
        else:
            light.add_typer(typer.Typer(help=group.typer_instance.info.help), name=group.name)
    return light


def _shared_options_last(arguments: list[str]) -> list[str]:
    """Accept `lastro --db FILE case list` as well as `lastro case list --db FILE`."""
    start = 0
    while start < len(arguments):
        name, has_value, _ = arguments[start].partition("=")
        if name not in ("--db", "--tenant", "--model", "--lang", "--json", "--debug"):
            break
        start += 1 if has_value or name in ("--json", "--debug") else 2
    return arguments[start:] + arguments[:start]


def _explain(error: BaseException) -> LastroError:
    if isinstance(error, LastroError):
        return error
    if getattr(error, "exit_code", None) == 2 and (describe := getattr(error, "format_message", None)):
        context = getattr(error, "ctx", None)
        return _USAGE(problem=describe(), command=context.command_path if context else "lastro")
    return _UNEXPECTED(kind=type(error).__name__, text=error)


def _report(error: LastroError, arguments: list[str]) -> int:
    words = error.to_json(_language(arguments))
    if "--json" in arguments:
        print(json.dumps({"error": words}))
    else:
        print(printable(f"{words['code']}: {words['message']}\n{words['hint']}"), file=sys.stderr)
    return 2 if isinstance(error, InputError) else 1


def _language(arguments: list[str]) -> Language:
    """From the raw arguments, since the error may be that they could not be parsed."""
    words = [part for argument in arguments for part in argument.split("=", 1)]
    asked = next((value for name, value in pairwise(words) if name == "--lang"), None)
    return default_language() if asked is None else language_of(asked)
