"""`lastro bill`: what people do with an audit, from its report to its signature."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

import typer

from lastro.cli.audit import audits_of
from lastro.cli.audit_options import Out, amount, paths
from lastro.cli.audit_report import print_audit
from lastro.cli.options import By, CaseId, Detach
from lastro.cli.session import Session, command

app = typer.Typer(help="Review an audited bill: decide its lines, add late documents, and sign it off.")

Name = Annotated[str, typer.Option("--by", metavar="NAME", help="Who does it. The report shows it.")]
Choice = Literal["pay", "refuse", "part", "hold", "confirm"]


def _lines(metavar: str, which: str) -> object:
    return typer.Option(metavar=metavar, help=f"{which} May be repeated.")


@command(app)
def show(session: Session, case: CaseId, out: Out = None) -> None:
    """Show an audit as it stands, with every decision taken so far."""
    with audits_of(session) as audits:
        found = audits.case(case)
    print_audit(session, found, out)


@command(app)
def decide(
    session: Session,
    case: CaseId,
    by: Name,
    choice: Annotated[Choice | None, typer.Option(help="`confirm` takes the audit's verdict or proposal.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. The report shows it.")] = "",
    item: Annotated[list[str] | None, _lines("[GUIDE/]N", "This line, whatever its verdict.")] = None,
    rule: Annotated[list[str] | None, _lines("RULE", "The lines that it refuses, or proposes to.")] = None,
    cause: Annotated[list[str] | None, _lines("CAUSE", "The lines pending for it, such as no_record.")] = None,
    guide: Annotated[list[str] | None, _lines("NUMBER", "The open lines of this guide.")] = None,
    code: Annotated[list[str] | None, _lines("CODE", "The open lines that bill this code.")] = None,
    all_open: Annotated[bool, typer.Option("--all", help="Every open line.")] = False,
    overrule: Annotated[bool, typer.Option("--overrule", help="Reach judged and decided lines too.")] = False,
    due: Annotated[Decimal | None, amount("For `part`.")] = None,
    glosa: Annotated[str | None, typer.Option(metavar="CODE", help="The code of what is refused.")] = None,
    precedent: Annotated[bool, typer.Option("--precedent", help="Show it in later audits of these items.")] = False,
    sheet: Annotated[Path | None, typer.Option(metavar="FILE", help="A report.xlsx with decisions filled in.")] = None,
    out: Out = None,
    detach: Detach = False,
) -> None:
    """Decide many lines at once: those that the options name, or those filled into a sheet."""
    from lastro import File
    from lastro.flows.audit import Selection

    lines = Selection(
        items=tuple(item or ()),
        rules=tuple(rule or ()),
        causes=tuple(cause or ()),
        guides=tuple(guide or ()),
        codes=tuple(code or ()),
        all_open=all_open,
        overrule=overrule,
    )
    if sheet and (choice or reason or due is not None or glosa or precedent or lines != Selection()):
        raise session.misuse(
            en="--sheet has the decisions, so give only --by with it.",
            pt="--sheet traz as decisões: informe com ela só --by.",
        )
    with audits_of(session, detach=detach) as audits:
        if sheet:
            decided = audits.hand_back(case, File.read(sheet), by=by)
        elif choice:
            decided = audits.decide(
                case, choice, lines, by=by, reason=reason, due=due, glosa=glosa, precedent=precedent
            )
        else:
            raise session.misuse(en="Give --choice or --sheet.", pt="Informe --choice ou --sheet.")
    print_audit(session, decided, out, with_items=False)


@command(app)
def supply(
    session: Session,
    case: CaseId,
    chart: Annotated[list[Path] | None, paths("More of the chart.")] = None,
    contract: Annotated[list[Path] | None, paths("More of the contract.")] = None,
    protocol: Annotated[list[Path] | None, paths("A clinical protocol.")] = None,
    authorisations: Annotated[list[Path] | None, paths("The payer's authorisations.")] = None,
    history: Annotated[list[Path] | None, paths("Earlier lots.")] = None,
    invoices: Annotated[list[Path] | None, paths("The suppliers' invoices.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Each takes the place of the file of its name.")] = False,
    out: Out = None,
    detach: Detach = False,
    by: By = None,
) -> None:
    """Add documents that came late. Decisions stand on the lines that they do not touch."""
    from lastro.flows.audit import read_files

    given = {"chart": chart, "contract": contract, "protocol": protocol}
    given |= {"authorisations": authorisations, "history": history, "invoices": invoices}
    files = {part: read_files(found) for part, found in given.items() if found}
    with audits_of(session, detach=detach, by=by) as audits:
        supplied = audits.supply(case, replace=replace, by=by, **files)
    print_audit(session, supplied, out)


@command(app)
def sign(session: Session, case: CaseId, by: Name, out: Out = None) -> None:
    """Sign an audit off. It is refused while any line is pending or waits for a person."""
    with audits_of(session) as audits:
        signed = audits.sign(case, by=by)
    print_audit(session, signed, out, with_items=False)


@command(app)
def reopen(
    session: Session,
    case: CaseId,
    by: Name,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. The report shows it.")],
) -> None:
    """Take an audit's signature off, so that it can change."""
    with audits_of(session) as audits:
        reopened = audits.reopen(case, by=by, reason=reason)
    print_audit(session, reopened, None, with_items=False)
