"""`lastro audit`."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.audit_month import print_month, saving_in
from lastro.cli.audit_options import Against, Out, Xsd, amount, day, paths, spreading_against
from lastro.cli.audit_report import print_audit
from lastro.cli.options import AsRole, By, Detach
from lastro.cli.session import Session

if TYPE_CHECKING:
    from lastro.flows.audit import Audits


@spreading_against
def audit(
    session: Session,
    bill: Annotated[Path, typer.Argument(help="A lot as TISS XML, CSV, XLSX or PDF, or a folder or zip of lots.")],
    against: Against,
    protocol: Annotated[list[Path] | None, paths("Clinical protocols, whose questions go to a person.")] = None,
    xsd: Xsd = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="MODULE", envvar="LASTRO_AUDIT_RULES", help="Rules of your own; may be repeated."),
    ] = None,
    received: Annotated[date | None, day("When the payer received the bill.")] = None,
    out: Out = None,
    prescriptions_complete: Annotated[
        bool, typer.Option("--prescriptions-complete", help="Refuse a drug that has no prescription in the chart.")
    ] = False,
    tiss_version: Annotated[
        str | None, typer.Option(metavar="VERSION", help="For a table, whose glosa codes to use. [default: 4.03.00]")
    ] = None,
    review_above: Annotated[
        Decimal | None, amount("A line that bills more waits for a person, whatever its verdict.")
    ] = None,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Audit a hospital bill, or a month of them, against the contract and the chart."""
    from lastro import File
    from lastro.cases.catalog import contents_of
    from lastro.flows.audit.month import audit_month, is_month, read_month
    from lastro.flows.audit.rules.own import rules_in

    requests = partial(
        Against.requests,
        xsd=xsd,
        received=received,
        rules=tuple(rule for module in rules or () for rule in rules_in(module, contents_of(module))),
        prescriptions_complete=prescriptions_complete,
        tiss_version=tiss_version,
        review_above=review_above,
    )
    if is_month(bill):
        shared = replace(against, contract=None, chart=None)  # those are sorted out among the lots
        request_for = requests(shared)
        tree = read_month(
            bill,
            contract=against.contract or (),
            chart=against.chart or (),
            protocol=protocol or (),
            leaving_out=[*shared.paths(), *filter(None, [out, xsd])],
        )
        with audits_of(session, detach=detach, by=by, roles=as_role) as audits:
            gc.enable()  # what one lot leaves behind would add up
            month = audit_month(audits, tree, request_for, on_report=saving_in(out, session))
        print_month(session, month, out)
        return
    request = requests(against, protocol=protocol)(File.read(bill))
    with audits_of(session, detach=detach, by=by, roles=as_role) as audits:
        case = audits.run(request)
        replaced = audits.replaces(case.id)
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
    lastro = session.acting(by, roles)
    with session.progress() as progress:
        yield Audits(lastro, progress=progress, detach=detach)
