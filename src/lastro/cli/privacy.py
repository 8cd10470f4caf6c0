"""`lastro privacy`: erasure, its receipts, and the retention rules that hold it back."""

from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.flow_names import name_of
from lastro.cli.options import By, Why
from lastro.cli.session import Session, command
from lastro.core.errors import Problem
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.privacy.receipts import Receipt

app = typer.Typer(help="Erase personal data, and say how long it is kept.")

DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would go.")]

_OTHER_TENANT = Problem(
    "erasure_tenant",
    en=("Nothing was erased: the tenant in use is {tenant}, and not {name}.", "Give the same name with --tenant."),
    pt=("Nada foi apagado: o tenant em uso é {tenant}, e não {name}.", "Informe o mesmo nome em --tenant."),
)
_RECEIPT = Wording(
    "cli.privacy.receipt",
    en="Receipt {id}, {day:date}, by {by}: {reason}",
    pt="Recibo {id}, {day:date}, por {by}: {reason}",
)
_DRY = Wording("cli.privacy.dry", en="Nothing was erased. This is what would go.", pt="Nada foi apagado. Isto sairia.")
_LISTS = {
    name: Wording(f"cli.privacy.{name}", en=f"{english}: {{list}}", pt=f"{portuguese}: {{list}}")
    for name, english, portuguese in (
        ("removed", "Removed", "Removidos"),
        ("cases", "Cases that can no longer be replayed", "Casos que não podem mais ser reproduzidos"),
        ("cases_affected", "Cases kept, which were shown some of it", "Casos mantidos, que viram parte disso"),
        ("still_named_in", "Kept, and still naming the subject", "Mantidos, e ainda citando o titular"),
    )
}
_NOTHING = Wording("cli.privacy.nothing", en="Nothing was found under that id.", pt="Nada foi encontrado com esse id.")
_NO_RECEIPTS = Wording("cli.privacy.no_receipts", en="No erasures.", pt="Nenhum apagamento.")
_NO_RULES = Wording("cli.privacy.no_rules", en="No retention rules.", pt="Nenhuma regra de retenção.")
_RULES = Wording("cli.privacy.rules", en="Of|Name|Kept for|Then", pt="De|Nome|Guardar por|Depois")
_ERASE = Wording("cli.privacy.then_erase", en="erase", pt="apagar")


@command(app)
def erase(
    session: Session,
    subject: Annotated[str, typer.Argument(help="A semantic id, such as employee:EMP-104.")],
    reason: Why,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Remove a data subject's content, for good. Refused while an open case or a retention rule holds it."""
    _print(session, session.lastro.privacy.erase(subject, reason=reason, by=by, dry_run=dry_run))


@command(app, "erase-tenant")
def erase_tenant(
    session: Session,
    name: Annotated[str, typer.Argument(help="The tenant's name, once more.")],
    reason: Why,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Remove all of a tenant's content, for good."""
    if name != session.tenant:
        raise _OTHER_TENANT(tenant=session.tenant, name=name)
    _print(session, session.lastro.privacy.erase_tenant(reason=reason, by=by, dry_run=dry_run))


@command(app)
def receipts(session: Session, subject: Annotated[str | None, typer.Argument(metavar="[SUBJECT]")] = None) -> None:
    """List the receipts of erasures, or those of one subject."""
    found = session.lastro.privacy.receipts(subject)
    if session.json:
        session.print_json({"receipts": [each.to_json() for each in found]})
        return
    for receipt in found:
        _print(session, receipt)
    if not found:
        session.say(_NO_RECEIPTS())


@command(app)
def retention(
    session: Session,
    flow: Annotated[str | None, typer.Option(metavar="FLOW", help="For the cases of this flow.")] = None,
    collection: Annotated[str | None, typer.Option(metavar="NAME", help="For these documents.")] = None,
    keep: Annotated[str | None, typer.Option(metavar="DURATION", help="Such as 90d, 6mo or 5y.")] = None,
    then_erase: Annotated[bool, typer.Option("--then-erase", help="Have workers erase the cases after it.")] = False,
    off: Annotated[bool, typer.Option("--off", help="Take the rule away.")] = False,
) -> None:
    """Show the retention rules for cases and documents, or set one."""
    privacy = session.lastro.privacy
    if flow and not collection and bool(keep) != off:
        ruled = [rule.name for rule in privacy.retention() if rule.kind == "flow"]
        privacy.retain_cases(name_of(session, flow, ruled), keep, then_erase=then_erase)
    elif collection and not (flow or then_erase) and bool(keep) != off:
        privacy.retain_documents(collection, keep)
    elif flow or collection or keep or off or then_erase:
        raise session.misuse(
            en="Give one --flow or one --collection, with --keep or --off. Only a flow takes --then-erase.",
            pt="Informe um --flow ou uma --collection, com --keep ou --off. Só um fluxo aceita --then-erase.",
        )
    rules = privacy.retention()
    rows = [(rule.kind, rule.name, rule.keep, _ERASE() if rule.then_erase else "") for rule in rules]
    document = privacy.retention_json(session.language)
    session.listing(document, _RULES, rows, if_none=_NO_RULES)
    for note in () if session.json else document["notes"]:
        session.say(note, style="yellow")


def _print(session: Session, receipt: "Receipt") -> None:
    if session.json:
        session.print_json(receipt.to_json())
        return
    headline = _RECEIPT(id=receipt.id, day=session.day(receipt.at), by=receipt.by, reason=receipt.reason)
    session.say(_DRY() if receipt.dry_run else headline, style="bold")
    lists = vars(receipt) | {"removed": [f"{what} {count}" for what, count in receipt.removed.items() if count]}
    for line in [words(list=lists[name]) for name, words in _LISTS.items() if lists[name]] or [_NOTHING()]:
        session.say(line, indent=2)
