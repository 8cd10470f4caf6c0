"""The options that the audit's commands share."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastro.cli.options import option

if TYPE_CHECKING:
    from lastro.cases.files import File
    from lastro.flows.audit import Request


def paths(what: str) -> Any:
    return option("PATH", f"{what} A file or a folder; may be repeated.")


def day(what: str) -> Any:
    return typer.Option(metavar="DATE", parser=_day, help=what)


def amount(what: str) -> Any:
    return typer.Option(metavar="AMOUNT", parser=_amount, help=what)


XSD = typer.Option(metavar="DIR", envvar="LASTRO_TISS_XSD", help="One version's XSDs, or a folder of versions.")
Xsd = Annotated[Path | None, XSD]
Out = Annotated[Path | None, option("DIR", "Write report.html and report.xlsx here.")]


@dataclass
class Against:
    """What a bill is audited against. Each field is an option, and the field of `Request` of the same name."""

    contract: Annotated[list[Path] | None, paths("Price tables, terms and the contract's text.")] = None
    contract_from: Annotated[
        str | None,
        option(
            "COLLECTION", "Without --contract, the collection that has it. [default: contract/PROVIDER, else contract]"
        ),
    ] = None
    chart: Annotated[list[Path] | None, paths("The record of what was administered, done or used.")] = None
    authorisations: Annotated[list[Path] | None, paths("The payer's authorisations, as tables or TISS XML.")] = None
    history: Annotated[list[Path] | None, paths("Earlier lots, to find what is billed twice.")] = None
    invoices: Annotated[list[Path] | None, paths("Tables of the suppliers' invoices for OPME.")] = None
    tuss: Annotated[list[Path] | None, paths("The TUSS tables 18, 19, 20 and 22.")] = None
    chart_complete: Annotated[
        bool, typer.Option("--chart-complete", help="What has no row in the chart was not done.")
    ] = False
    contract_complete: Annotated[
        bool, typer.Option("--contract-complete", help="What has no price in force is not under contract.")
    ] = False

    def paths(self) -> list[Path]:
        return [path for given in vars(self).values() if isinstance(given, list) for path in given]

    def requests(self, *, xsd: Path | None, **more: Any) -> Callable[["File"], "Request"]:
        """What makes each lot's request. The documents are read once, for them all."""
        from lastro.flows.audit import Request, read_files
        from lastro.flows.audit.exchange.schema import schemas_for

        given = {name: value for name, value in (vars(self) | more).items() if value is not None}
        fields = {name: read_files(value) if isinstance(value, list) else value for name, value in given.items()}

        def request_for(bill: "File") -> Request:
            schemas = schemas_for(bill.source, xsd) if xsd and bill.source else ()
            return Request.model_validate(fields | {"bill": bill, "xsd": schemas})

        return request_for


def spreading_against(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `Against` in the place of its parameter `against`."""
    options = inspect.signature(Against).parameters

    @wraps(function)
    def invoke(*arguments: Any, **named: Any) -> None:
        against = Against(**{name: named.pop(name) for name in options if name in named})
        function(*arguments, against=against, **named)

    own = inspect.signature(function).parameters.values()
    spread = [each for one in own for each in (options.values() if one.name == "against" else [one])]
    invoke.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    return invoke


def _day(written: str) -> date:
    for form in ("%Y-%m-%d", "%d/%m/%Y"):
        with suppress(ValueError):
            return datetime.strptime(written, form).date()  # noqa: DTZ007 - only its day is kept
    raise typer.BadParameter("use a date such as 2026-09-30 or 30/09/2026.")


def _amount(written: str) -> Decimal:
    from lastro.flows.audit.deciding.rulings import typed_amount

    if (value := typed_amount(written)) is None:
        raise typer.BadParameter("write it as 1500.00 or 1.500,00.")
    if value < 0:
        raise typer.BadParameter("it cannot be negative.")
    return value
