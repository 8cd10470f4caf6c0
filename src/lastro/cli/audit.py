"""`lastro audit`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from datetime import datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastro.cli.audit_month import print_month, saving_in
from lastro.cli.audit_report import print_audit
from lastro.cli.cases import AsRole, By, Detach
from lastro.cli.session import Session
from lastro.core.principal import Principal
from lastro.knowledge.scope import names

if TYPE_CHECKING:
    from lastro.flows.audit import Audits

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write report.html and report.xlsx here.")]


def amount(text: str) -> Decimal:
    from lastro.flows.audit.deciding.rulings import typed_amount

    if (value := typed_amount(text)) is None:
        raise typer.BadParameter("write it as 1500.00 or 1.500,00.")
    return value


def paths(what: str) -> object:
    return typer.Option(metavar="PATH", help=f"{what} A file or a folder; may be repeated.")


def audit(
    session: Session,
    bill: Annotated[Path, typer.Argument(help="A lot as TISS XML, CSV, XLSX or PDF, or a folder or zip of lots.")],
    contract: Annotated[list[Path] | None, paths("Price tables, and the contract's text.")] = None,
    contract_from: Annotated[
        str | None,
        typer.Option(
            metavar="COLLECTION",
            help="Without --contract, the collection that has it. [default: contract/PROVIDER, else contract]",
        ),
    ] = None,
    chart: Annotated[list[Path] | None, paths("Tables of what was administered, done or used.")] = None,
    protocol: Annotated[list[Path] | None, paths("Clinical protocols, whose questions go to a person.")] = None,
    authorisations: Annotated[list[Path] | None, paths("The payer's authorisations, as tables or TISS XML.")] = None,
    history: Annotated[list[Path] | None, paths("Earlier lots, to find what is billed twice.")] = None,
    tuss: Annotated[list[Path] | None, paths("The TUSS tables 18, 19, 20 and 22.")] = None,
    xsd: Annotated[
        Path | None,
        typer.Option(metavar="DIR", envvar="LASTRO_TISS_XSD", help="The TISS schemas, to validate the bill."),
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="MODULE", envvar="LASTRO_AUDIT_RULES", help="Rules of your own; may be repeated."),
    ] = None,
    invoices: Annotated[list[Path] | None, paths("Tables of the suppliers' invoices for OPME.")] = None,
    received: Annotated[
        datetime | None,
        typer.Option(metavar="DATE", formats=["%Y-%m-%d", "%d/%m/%Y"], help="When the payer received the bill."),
    ] = None,
    out: Out = None,
    chart_complete: Annotated[
        bool, typer.Option("--chart-complete", help="Refuse what has no row in the chart.")
    ] = False,
    contract_complete: Annotated[
        bool, typer.Option("--contract-complete", help="Refuse what has no price in force.")
    ] = False,
    prescriptions_complete: Annotated[
        bool, typer.Option("--prescriptions-complete", help="Refuse a drug that has no prescription in the chart.")
    ] = False,
    tiss_version: Annotated[
        str | None, typer.Option(metavar="VERSION", help="For a table, whose glosa codes to use. [default: 4.03.00]")
    ] = None,
    review_above: Annotated[
        Decimal | None,
        typer.Option(
            metavar="AMOUNT", parser=amount, help="A line that bills more waits for a person, whatever its verdict."
        ),
    ] = None,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Audit a hospital bill, or a month of them, against the contract and the chart."""
    from lastro import File
    from lastro.cases.catalog import contents_of
    from lastro.flows import audit as flow
    from lastro.flows.audit.exchange.schema import schemas_for
    from lastro.flows.audit.month import audit_month, is_month, read_month
    from lastro.flows.audit.rules.own import rules_in

    options = partial(
        flow.Request,
        invoices=flow.read_files(invoices or ()),
        received=received.date() if received else None,
        authorisations=flow.read_files(authorisations or ()),
        history=flow.read_files(history or ()),
        tuss=flow.read_files(tuss or ()),
        rules=tuple(rule for module in rules or () for rule in rules_in(module, contents_of(module))),
        prescriptions_complete=prescriptions_complete,
        contract_from=contract_from,
        chart_complete=chart_complete,
        contract_complete=contract_complete,
        tiss_version=tiss_version,
        review_above=review_above,
    )

    def request_for(lot: File, **documents: Any) -> flow.Request:
        return options(bill=lot, xsd=schemas_for(lot.source, xsd) if xsd and lot.source else (), **documents)

    papers = {"contract": contract or [], "chart": chart or [], "protocol": protocol or []}
    if is_month(bill):
        others = [
            *(invoices or ()),
            *(authorisations or ()),
            *(history or ()),
            *(tuss or ()),
            *filter(None, [out, xsd]),
        ]
        tree = read_month(bill, **papers, leaving_out=others)
        with audits_of(session, detach=detach, by=by, roles=as_role) as audits:
            gc.enable()  # what one lot leaves behind would add up
            month = audit_month(audits, tree, request_for, on_report=saving_in(out, session))
        print_month(session, month, out)
        return
    request = request_for(File.read(bill), **{part: flow.read_files(given) for part, given in papers.items()})
    with audits_of(session, detach=detach, by=by, roles=as_role) as audits:
        case = audits.run(request)
        replaced = audits.replaced_by(case.id)
    del request  # it holds every file as parsed, and the report needs the room
    print_audit(session, case, out, replaced=replaced)


@contextmanager
def audits_of(
    session: Session, *, detach: bool = False, by: str | None = None, roles: list[str] | None = None
) -> Iterator["Audits"]:
    from lastro.flows.audit import Audits

    # A long lot makes millions of objects and no cycles, so collecting only costs time.
    gc.disable()
    session.closing.callback(gc.enable)
    lastro = session.lastro.acting_as(Principal(by or session.lastro.principal.name, names(roles or ())))
    with session.progress() as progress, redirect_stdout(sys.stderr):  # a user's rule must not spoil the JSON
        yield Audits(lastro, progress=progress, detach=detach)
