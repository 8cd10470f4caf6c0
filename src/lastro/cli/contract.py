"""`lastro contract`: a contract's terms, from its signed copy to a person's confirmation."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastro.cli.audit_options import day
from lastro.cli.options import AsRole, By
from lastro.cli.session import Session, command
from lastro.core.wording import Wording, format_value
from lastro.knowledge.scope import names

if TYPE_CHECKING:
    from lastro.cases.files import File
    from lastro.flows.audit.contracts import Contracts, Listing
    from lastro.flows.audit.terms.model import Term

app = typer.Typer(help="Propose, confirm and show a contract's terms and prices.")

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="The contract and its addenda, or their folder.")]
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the terms here as YAML, to read or to correct.")]

_TERMS = Wording("cli.contract.terms", en="Terms", pt="Termos")
_PRICES = Wording("cli.contract.prices", en="Prices", pt="Preços")
_PRICE_COLUMNS = Wording(
    "cli.contract.columns", en="#|Code|Description|Price|Period|Where", pt="#|Código|Descrição|Preço|Vigência|Onde"
)
_UNREAD = Wording(
    "cli.contract.unread", en="Not understood, and not applied", pt="Cláusulas não entendidas, que não são aplicadas"
)
_PERIOD = Wording("cli.contract.period", en="{first} to {last}", pt="{first} a {last}")
_READ_BY = {
    "ocr": Wording("cli.contract.ocr", en="[OCR: check the page]", pt="[OCR: confira a página]"),
    "modelo": Wording("cli.contract.model", en="[read by a model]", pt="[lido por modelo]"),
}
_CONFIRMED = Wording(
    "cli.contract.confirmed",
    en="Confirmed by {by} on {day:date}. Audits under {files} apply these terms.",
    pt="Confirmados por {by} em {day:date}. As auditorias sob {files} aplicam estes termos.",
)
_PROPOSED = Wording(
    "cli.contract.proposed",
    en="Only proposed: no audit applies them.",
    pt="Apenas propostos: nenhuma auditoria os aplica.",
)
_NEXT = Wording(
    "cli.contract.next",
    en="Review {review} waits. Next: lastro contract confirm {file} --by NAME --reason TEXT [--drop N] [--terms FILE]",
    pt="Revisão {review}. Rode: lastro contract confirm {file} --by NOME --reason TEXTO [--drop N] [--terms ARQ]",
)
_WRITTEN = Wording("cli.contract.written", en="Terms file: {file}", pt="Arquivo de termos: {file}")


@command(app)
def propose(
    session: Session,
    files: Files,
    out: Out = None,
    readers: Annotated[
        str | None, typer.Option(metavar="ROLE,ROLE", help="Who may read the confirmed terms. [default: the tenant]")
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Reopen terms that were confirmed, to correct them.")] = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Read the terms and prices of a PDF or DOCX, each with its clause, and put them to a person."""
    listing = _contracts(session, by, as_role).propose(_read(files), readers=sorted(names(readers or ())), again=again)
    _print(session, listing, files, out)


@command(app)
def confirm(
    session: Session,
    files: Files,
    by: Annotated[str, typer.Option(metavar="NAME", help="Who confirms.")],
    reason: Annotated[str, typer.Option(help="What was checked. It is kept with the case.")],
    drop: Annotated[list[int] | None, typer.Option(metavar="N", help="Leave this term out. Repeatable.")] = None,
    terms: Annotated[Path | None, typer.Option(metavar="FILE", help="Confirm this corrected terms file.")] = None,
    as_role: AsRole = None,
) -> None:
    """Confirm the proposal that waits. From then on, every audit under this contract applies it."""
    from lastro import File

    listing = _contracts(session, by, as_role).confirm(
        _read(files), by=by, reason=reason, drop=drop or (), corrected=File.read(terms) if terms else None
    )
    if session.json:
        session.print_json(listing.to_json(session.language))
    else:
        _print_standing(session, listing, files)


@command(app)
def show(
    session: Session,
    files: Files,
    at: Annotated[date | None, day("Only the terms in force on this day.")] = None,
    out: Out = None,
    as_role: AsRole = None,
) -> None:
    """List a contract's terms, proposed or confirmed, or check a terms file."""
    _print(session, _contracts(session, None, as_role).show(_read(files)), files, out, at)


def _contracts(session: Session, by: str | None, roles: list[str] | None) -> "Contracts":
    from lastro.flows.audit.contracts import Contracts

    return Contracts(session.acting(by, roles))


def _read(paths: list[Path]) -> tuple["File", ...]:
    from lastro.flows.audit import read_files

    return read_files(paths)


def _print(session: Session, listing: "Listing", files: list[Path], out: Path | None, at: date | None = None) -> None:
    from lastro.reports import write_files

    if out:
        write_files(out.parent, {out.name: listing.to_yaml().encode()})
    shown = listing.to_json(session.language, at)
    if session.json:
        session.print_json((listing.case.to_json(session.language) if listing.case else {}) | shown)
        return
    _print_terms(session, listing.terms(at))
    if listing.unread:
        session.say(_UNREAD(), style="bold")
    for each in shown["unread"]:
        citation = each["citation"] or {}
        session.say(f"{_where(each['clause'], citation)} ({each['reason']}):", _quote(citation), indent=2)
    session.say()
    if out:
        session.say(_WRITTEN(file=out))
    _print_standing(session, listing, files)


def _print_terms(session: Session, terms: dict[int, "Term"]) -> None:
    from lastro.flows.audit.terms.model import ItemPrice
    from lastro.flows.audit.terms.words import details, gist

    rows = []
    if not all(isinstance(term, ItemPrice) for term in terms.values()):
        session.say(_TERMS(), style="bold")
    for number, term in terms.items():
        citation = term.citacao.to_json() if term.citacao else {}
        mark = session.text(_READ_BY[term.lido_por]()) if term.lido_por in _READ_BY else ""
        where, period = f"{_where(term.clausula, citation)} {mark}".strip(), _period(session, term)
        if isinstance(term, ItemPrice):
            price = format_value(term.valor, "money", session.language)
            rows.append((str(number), term.codigo, term.descricao, price, period, where))
        else:
            session.say(f"{number:>4} ", gist(term), "; ".join(filter(None, (*details(term), period))))
            session.say(where, _quote(citation), style="dim", indent=6)
    if rows:
        session.say(_PRICES(), style="bold")
        session.table(_PRICE_COLUMNS, rows, right=(0, 3))


def _print_standing(session: Session, listing: "Listing", files: list[Path]) -> None:
    if signature := listing.signature:
        day = session.moment(signature.em)
        session.say(_CONFIRMED(by=signature.por, day=day, files=[*listing.documents.values()]), style="bold")
    elif listing.standing == "proposed":
        session.say(_PROPOSED(), style="bold")
    if listing.case and listing.case.reviews:
        paths = " ".join(f'"{file}"' if " " in str(file) else str(file) for file in files)
        session.say(_NEXT(review=listing.case.reviews[0].id, file=paths))
    elif listing.case:
        for point in listing.case.open_points:
            session.say(point.reason)


def _period(session: Session, term: "Term") -> str:
    first, last = (
        format_value(end, "date", session.language) if end else "…" for end in (term.vigencia_inicio, term.vigencia_fim)
    )
    return session.text(_PERIOD(first=first, last=last)) if term.vigencia_inicio or term.vigencia_fim else ""


def _where(clause: str, citation: dict[str, Any]) -> str:
    return f"§{clause}" + (f", p. {citation['page']}" if citation.get("page") else "")


def _quote(citation: dict[str, Any]) -> str:
    return f"“{' '.join(str(citation['quote']).split())}”" if citation.get("quote") else ""
