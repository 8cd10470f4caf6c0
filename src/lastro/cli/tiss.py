"""`lastro tiss`: validate a message, answer a lot, check a bill before sending it, and appeal glosas."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastro.cli.audit_options import XSD, Against, Xsd, day, spreading_against
from lastro.cli.cases import print_case, start
from lastro.cli.options import AsRole, By, CaseId, Detach, option
from lastro.cli.session import MORE, Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.cases.case import Case
    from lastro.cases.flow import Flow
    from lastro.flows.audit.exchange.digest import Digest

app = typer.Typer(help="TISS messages between payer and hospital.", no_args_is_help=True)

_MOST_SHOWN = 20

_VALID = Wording("cli.tiss.valid", en="{file} is valid TISS {version}.", pt="{file} é válido no TISS {version}.")
_INVALID = Wording(
    "cli.tiss.invalid", en="{file} is not valid TISS {version}.", pt="{file} não é válido no TISS {version}."
)
_WRONG_HASH = Wording(
    "cli.tiss.wrong_hash", en="Its hash does not match its contents.", pt="O hash não confere com o conteúdo."
)
_WRITTEN = Wording("cli.tiss.written", en="Written: {files}", pt="Gravado: {files}")
_UNVALIDATED = Wording(
    "cli.tiss.unvalidated",
    en="The XML was not checked against the XSD. Give --xsd for that.",
    pt="O XML não foi conferido com o XSD. Para isso, informe --xsd.",
)
_STALE = Wording(
    "cli.tiss.stale",
    en="Left from an earlier run, and not part of this appeal: {files}",
    pt="Sobras de uma execução anterior, que não fazem parte deste recurso: {files}",
)


Transaction = Annotated[str, option("N", "sequencialTransacao. By default, --number.")]
PayerName = Annotated[str, option("NAME", "The payer's name.")]
ProviderName = Annotated[str, option("NAME", "The provider's name, for TISS 3.")]


@command(app)
def validate(
    session: Session, file: Annotated[Path, typer.Argument(help="Any TISS message.")], xsd: Annotated[Path, XSD]
) -> None:
    """Check a message against the XSD of its version, and check its hash."""
    from lastro.flows.audit.exchange.schema import inspect
    from lastro.readers import Source

    found = inspect(Source.read(file), xsd)
    if session.json:
        session.print_json(found.to_json(session.language))
        return
    session.say((_INVALID if found.violations else _VALID)(file=file.name, version=found.version), style="bold")
    for violation in found.violations:
        session.say(violation.reason, indent=2)
    if found.hash == "mismatch":
        session.say(_WRONG_HASH(), style="bold")


@command(app)
def demonstrativo(
    session: Session,
    case: CaseId,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write demonstrativo.xml here.")] = Path(),
    number: Annotated[str, option("N", "The demonstrativo's number.")] = "",
    payer_name: PayerName = "",
    payer_cnpj: Annotated[str, option("CNPJ", "The payer's.")] = "",
    protocol_number: Annotated[str, option("N", "The protocol under which the lot was received.")] = "",
    received: Annotated[date | None, day("The protocol's date. By default, the audit's --received.")] = None,
    status: Annotated[int, typer.Option(help="3 released, 4 closed unpaid, 5 awaiting release, 6 paid.")] = 5,
    transaction: Transaction = "",
    payer: Annotated[str, option("REGISTRO_ANS", "Where the bill lacks it.")] = "",
    provider: Annotated[str, option("CODE", "Where the bill lacks it.")] = "",
    provider_name: ProviderName = "",
    cnes: Annotated[str, option("CODE", "Where the bill has none, or several.")] = "",
    lot: Annotated[str, option("N", "Where the bill lacks it.")] = "",
    card: Annotated[list[str] | None, option("GUIDE=NUMBER", "Where the bill lacks it. Repeatable.")] = None,
    patient: Annotated[list[str] | None, option("GUIDE=NAME", "For TISS 3, where the bill lacks it.")] = None,
    xsd: Xsd = None,
) -> None:
    """For the payer: write the demonstrativo de análise de conta of a signed audit."""
    from lastro.flows.audit.exchange.demonstrativo import Issue, demonstrativo
    from lastro.reports import write_files

    issue = Issue(
        number=number,
        payer_name=payer_name,
        payer_cnpj=payer_cnpj,
        protocol=protocol_number,
        received=received,
        status=status,
        transaction=transaction,
        payer=payer,
        provider=provider,
        provider_name=provider_name,
        cnes=cnes,
        lot=lot,
        cards=dict(_pairs(card, "--card")),
        patients=dict(_pairs(patient, "--patient")),
    )
    written = write_files(out, {"demonstrativo.xml": demonstrativo(session.lastro, case, issue, xsd=xsd)})
    if session.json:
        session.print_json({"case": case, "files": [*map(str, written)], "validated": xsd is not None})
    else:
        session.say(_WRITTEN(files=written), *([] if xsd else [_UNVALIDATED()]))


@command(app)
@spreading_against
def check(
    session: Session,
    bill: Annotated[Path, typer.Argument(help="The lot to be sent, as TISS XML or a table.")],
    against: Against,
    sending: Annotated[date | None, day("The day on which the payer will get it.")] = None,
    xsd: Xsd = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write check.html and check.xlsx here.")] = None,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """For the hospital: what a payer would refuse, what was used and not billed, and what is billed too low."""
    from lastro import File
    from lastro.flows.audit.exchange.digest import digest_of_check
    from lastro.flows.audit.exchange.flows import check
    from lastro.reports import write_files

    request = against.requests(xsd=xsd, received=sending)(File.read(bill))
    case = _start(session, check, request, detach=detach, by=by, roles=as_role)
    if case.result is None:
        print_case(session, case)
        return
    digest = digest_of_check(case.result)
    written = write_files(out, digest.files(case=case.id, language=session.language)) if out else []
    _print(session, case, digest, written, case.result.to_json(session.language))


@command(app)
@spreading_against
def recurso(
    session: Session,
    demonstrativo: Annotated[Path, typer.Argument(help="The demonstrativo de análise de conta received.")],
    bill: Annotated[Path, typer.Option(metavar="FILE", help="The lot that it answers.")],
    against: Against,
    received: Annotated[date | None, day("The day on which the payer got the lot.")] = None,
    deadline: Annotated[date | None, day("The last day to appeal. By default, from the contract's term.")] = None,
    days: Annotated[int | None, typer.Option(min=0, max=3650, help="Or the calendar days to appeal.")] = None,
    notified: Annotated[date | None, day("When the days start. By default, the demonstrativo's date.")] = None,
    appeal: Annotated[list[str] | None, option("GLOSA=WORDS", "Appeal a glosa in your own words. Repeatable.")] = None,
    appeals: Annotated[Path | None, option("FILE", "recurso.xlsx, with your amounts and words filled in.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write recurso.xml, .html and .xlsx here.")] = None,
    number: Annotated[str, option("N", "Your number for the appeal, which the XML needs.")] = "",
    transaction: Transaction = "",
    protocol_number: Annotated[str, option("N", "Where the demonstrativo's is not all digits.")] = "",
    payer_name: PayerName = "",
    provider_name: ProviderName = "",
    xsd: Xsd = None,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """For the hospital: appeal the glosas that the evidence answers, and list the rest."""
    from lastro import File
    from lastro.flows.audit.exchange import flows
    from lastro.flows.audit.exchange.appeal import Change, Received, read_changes
    from lastro.flows.audit.exchange.digest import digest_of_appeal
    from lastro.flows.audit.exchange.recurso import Filing, recurso
    from lastro.readers import Source
    from lastro.reports import write_files

    request = against.requests(xsd=None, received=received)(File.read(bill))
    changes = (
        *(read_changes(Source.read(appeals)) if appeals else ()),
        *(Change(glosa=glosa, words=words) for glosa, words in _pairs(appeal, "--appeal")),
    )
    answer = Received(
        demonstrativo=File.read(demonstrativo), deadline=deadline, days=days, notified=notified, changes=changes
    )
    case = _start(session, flows.appeal, request, answer, detach=detach, by=by, roles=as_role)
    if case.result is None:
        print_case(session, case)
        return
    now = session.lastro.now().astimezone(session.lastro.settings.zone())
    digest, written = digest_of_appeal(case.result, today=now.date()), []
    if out:
        filing = Filing(
            number=number,
            transaction=transaction,
            protocol=protocol_number,
            payer_name=payer_name,
            provider_name=provider_name,
        )
        messages = recurso(case.result, filing, at=now, xsd=xsd)
        written = write_files(out, digest.files(case=case.id, language=session.language) | messages)
    stale = sorted(set(out.glob("recurso*.xml")) - set(written)) if out else []
    more = case.result.to_json(now.date(), session.language) | {"stale_files": [*map(str, stale)]}
    _print(session, case, digest, written, more)
    if stale and not session.json:
        session.say(_STALE(files=stale), style="bold")


def _pairs(given: list[str] | None, option: str) -> list[tuple[str, str]]:
    if any("=" not in each for each in given or ()):
        raise typer.BadParameter("use NAME=VALUE.", param_hint=option)
    return [(name.strip(), value) for name, _, value in (each.partition("=") for each in given or ())]


def _start(
    session: Session, flow: "Flow", *inputs: object, detach: bool, by: str | None, roles: list[str] | None
) -> "Case":
    from lastro.flows.audit.terms.confirmed import finish_decided

    finish_decided(session.acting(by, roles))  # as an audit does, so that both apply the same terms
    return start(session, flow, *inputs, detach=detach, by=by, roles=roles)


def _print(session: Session, case: "Case", digest: "Digest", written: list[Path], fields: dict[str, Any]) -> None:
    from lastro.flows.audit.exchange.digest import LABELS
    from lastro.flows.audit.export.words import Words

    if session.json:
        print_case(session, case, **fields, files=[*map(str, written)])
        return
    words = Words(session.language)
    for section, entries in digest.sections.items():
        if entries:
            session.say(LABELS[section](), style="bold")
        for entry in entries[:_MOST_SHOWN]:
            session.say(
                entry.name, entry.description, "?" if entry.amount is None else words.money(entry.amount), indent=2
            )
            session.say(*entry.reasons, *entry.conclusion, indent=4)
        if len(entries) > _MOST_SHOWN:
            session.say(MORE(count=len(entries) - _MOST_SHOWN), indent=2)
    for note in digest.notes[:_MOST_SHOWN]:
        session.say(note, style="dim")
    session.say()
    for alert in digest.alerts:
        session.say(alert, style="bold")
    totals = (f"{words.say(LABELS[name]())} {words.money(amount)}" for name, amount in digest.totals.items())
    session.say("   ".join(totals), style="bold")
    print_case(session, case)
    if written:
        session.say(_WRITTEN(files=written))
