"""The payer's answer to a lot: a demonstrativo de análise de conta, from a signed audit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal

from lastro import Lastro, Problem, Value
from lastro.flows.audit import Audits, Item, Report, Request
from lastro.flows.audit.bill import ZERO, Bill, Guide, add
from lastro.flows.audit.exchange.causes import codes_in
from lastro.flows.audit.exchange.schema import Xsd, sources_of
from lastro.flows.audit.exchange.writing import (
    DIGITS,
    ROLES,
    TABLES,
    Form,
    Provider,
    envelope,
    money,
    procedure,
    tag,
)
from lastro.flows.audit.message import NAMESPACE, Element, parse, text
from lastro.readers import Source

_AWAITING_PAYMENT = 5

UNFIT_ITEM = Problem(
    "tiss_unfit_item",
    en=(
        "Item {item} cannot go in a demonstrativo: its {element} is missing or is not one that TISS takes.",
        "Correct the bill, and audit and sign it again.",
    ),
    pt=(
        "O item {item} não cabe em um demonstrativo: {element} está ausente ou não é aceito pelo TISS.",
        "Corrija a conta, e audite e assine de novo.",
    ),
)
UNKNOWN_CODE = Problem(
    "tiss_unknown_glosa_code",
    en=(
        'Item {item} is refused under "{code}", which is not a code known in TISS {version}.',
        "Reopen the audit and give another code or, if table 38 has this one, give --xsd to confirm it.",
    ),
    pt=(
        'O item {item} foi glosado com "{code}", que não é um código conhecido no TISS {version}.',
        "Reabra a auditoria e indique outro código ou, se ele consta da tabela 38, informe --xsd para confirmá-lo.",
    ),
)
CONTRADICTED = Problem(
    "tiss_option_contradicts_bill",
    en=('{option} says "{given}", and the bill says "{billed}".', "Leave out {option}."),
    pt=('{option} informa "{given}", e a conta, "{billed}".', "Omita {option}."),
)


class Issue(Value):
    """What a demonstrativo says and an audit does not know. Those after `transaction` fill gaps in the bill."""

    number: str = ""
    payer_name: str = ""
    payer_cnpj: str = ""
    protocol: str = ""
    received: date | None = None
    """The protocol's date. By default, the day of receipt that the audit was given."""
    status: int = _AWAITING_PAYMENT
    """Of the protocol and its guides, in TISS table 47."""
    transaction: str = ""
    """`sequencialTransacao`. By default, `number`."""
    payer: str = ""
    provider: str = ""
    provider_name: str = ""
    cnes: str = ""
    lot: str = ""
    cards: dict[str, str] = {}  # noqa: RUF012 - Pydantic copies it
    patients: dict[str, str] = {}  # noqa: RUF012
    """Both by guide number. Only TISS 3 takes the patient's name."""


def demonstrativo(lastro: Lastro, case: str, issue: Issue, *, xsd: Xsd = None) -> bytes:
    """The XML, in the version of the audit's codes. An audit that is not signed, or is superseded, is an error."""
    report, audited = Audits(lastro).signed(case), lastro.cases.get(case)
    request, bill = audited.given(Request), audited.get(Bill)
    assert request is not None
    assert bill is not None
    issue = issue.model_copy(update={"received": issue.received or request.received})
    names = _patients(audited.open(request.bill)) if bill.tiss_version else [""] * len(bill.guides)
    schemas = sources_of(xsd, report.tiss_version)
    return _Writer(report, bill, issue, schemas).write(names, at=lastro.now().astimezone(lastro.settings.zone()))


@dataclass
class _Writer:
    report: Report
    bill: Bill
    issue: Issue
    schemas: Sequence[Source]
    form: Form = field(default_factory=Form)

    @property
    def version(self) -> str:
        return self.report.tiss_version

    def write(self, patients: Sequence[str], *, at: datetime) -> bytes:
        bill, issue, form = self.bill, self.issue, self.form
        payer = _either(bill.payer, issue.payer, "--payer")
        code, name = _either(bill.provider, issue.provider, "--provider"), issue.provider_name or bill.provider_name
        provider = Provider(bill.provider_kind or Provider().by, code, name)
        places = {guide.cnes for guide in bill.guides} - {""}
        cnes = _either(places.pop() if len(places) == 1 else "", issue.cnes, "--cnes")
        statement = tag(
            "demonstrativoAnaliseConta",
            tag(
                "cabecalhoDemonstrativo",
                form.field("registroANS", payer, "--payer", 6, DIGITS),
                form.field("numeroDemonstrativo", issue.number, "--number", 20),
                form.name("nomeOperadora", issue.payer_name, "--payer-name"),
                form.cnpj("numeroCNPJ", issue.payer_cnpj, "--payer-cnpj", self.version),
                tag("dataEmissao", at.date()),
            ),
            tag("dadosPrestador", provider.as_contracted(form, self.version), form.field("CNES", cnes, "--cnes", 7)),
            tag("dadosConta", self._protocol(patients)),
            _totals("Geral", self.report.items),
        )
        destination, transaction = provider.in_header(form), form.transaction(issue.transaction, issue.number)
        form.close()
        return envelope(
            tag("operadoraParaPrestador", tag("demonstrativosRetorno", statement)),
            kind="DEMONSTRATIVO_ANALISE_CONTA",
            transaction=transaction,
            origin=tag("registroANS", payer),
            destination=destination,
            version=self.version,
            at=at,
            schemas=self.schemas,
        )

    def _protocol(self, patients: Sequence[str]) -> Element | None:
        issue, form = self.issue, self.form
        items = defaultdict(list)
        for line, item in zip(self.bill.lines, self.report.items, strict=True):
            items[line.guide].append(item)
        form.need("dataProtocolo", issue.received, "--received")
        return tag(
            "dadosProtocolo",
            form.field("numeroLotePrestador", _either(self.bill.lot, issue.lot, "--lot"), "--lot", 12),
            form.field("numeroProtocolo", issue.protocol, "--protocol-number", 12),
            tag("dataProtocolo", issue.received),
            self._status("situacaoProtocolo"),
            (self._guide(self.bill.guides[index], patients[index], own) for index, own in items.items()),
            _totals("Protocolo", self.report.items),
        )

    def _guide(self, guide: Guide, patient: str, items: Sequence[Item]) -> Element | None:
        form, window, number = self.form, guide.window, guide.number
        details = [self._item(item) for item in items]
        card, patient = guide.card or self.issue.cards.get(number, ""), patient or self.issue.patients.get(number, "")
        return tag(
            "relacaoGuias",
            tag("numeroGuiaPrestador", number),
            tag("numeroGuiaOperadora", guide.payer_number),
            tag("senha", guide.senha.number if guide.senha else None),
            form.name("nomeBeneficiario", patient, f"--patient {number}=...") if self.version < "4" else None,
            form.field("numeroCarteira", card, f"--card {number}=...", 20),
            tag("dataInicioFat", window.first_day if window else min(item.day for item in items if item.day)),
            tag("dataFimFat", window.last_day if window else None),
            self._status("situacaoGuia"),
            details,
            _totals("Guia", items),
        )

    def _item(self, item: Item) -> Element | None:
        if unfit := next(_unfit_elements(item), None):
            raise UNFIT_ITEM(item=f"{item.guide}/{item.sequence}", element=unfit)
        [role, *others] = item.team_roles or [""]
        return tag(
            "detalhesGuia",
            tag("sequencialItem", item.sequence) if self.version >= "3.04" else None,
            tag("dataRealizacao", item.day),
            procedure("procedimento", item.table.zfill(2), item.code, item.description or item.code),
            tag("grauParticipacao", role) if role in ROLES and not others else None,
            money("valorInformado", item.billed),
            tag("qtdExecutada", (item.quantity or ZERO).normalize()),
            money("valorProcessado", item.billed),
            money("valorLiberado", item.verdict.due),
            self._glosas(item),
        )

    def _glosas(self, item: Item) -> Iterator[Element | None]:
        amounts: defaultdict[str, Decimal] = defaultdict(Decimal)
        for glosa in item.verdict.glosas:
            amounts[glosa.code] += glosa.amount
        for code, amount in amounts.items():
            # Every XSD accepts an empty code, so they settle only the others.
            if not (code.strip() and (self.schemas or code in codes_in(self.version))):
                raise UNKNOWN_CODE(item=f"{item.guide}/{item.sequence}", code=code, version=self.version)
            yield tag("relacaoGlosa", money("valorGlosa", amount), tag("tipoGlosa", code))

    def _status(self, element: str) -> Element | None:
        return self.form.choice(element, str(self.issue.status), "--status", ("3", "4", "5", "6"))


def _totals(level: str, items: Sequence[Item]) -> Iterator[Element | None]:
    billed, due = add(item.billed for item in items), add(item.verdict.due for item in items)
    for part, amount in (("Informado", billed), ("Processado", billed), ("Liberado", due), ("Glosa", billed - due)):
        yield money(f"valor{part}{level}", amount)


def _unfit_elements(item: Item) -> Iterator[str]:
    quantity = item.quantity
    fits = {
        "numeroGuiaPrestador": 0 < len(item.guide) <= 20,
        "sequencialItem": item.sequence < 10_000,
        "dataRealizacao": item.day is not None,
        "codigoTabela": bool(item.table) and item.table.zfill(2) in TABLES,
        "codigoProcedimento": len(item.code) <= 10,
        "qtdExecutada": quantity is not None and quantity == round(quantity, 4),
        "valorLiberado": item.verdict.due + add(glosa.amount for glosa in item.verdict.glosas) == item.billed,
    }
    return (element for element, fit in fits.items() if not fit)


def _either(billed: str, given: str, option: str) -> str:
    if billed and given and billed != given:
        raise CONTRADICTED(option=option, given=given, billed=billed)
    return billed or given


def _patients(source: Source) -> list[str]:
    """Read again from the lot, since the audit keeps no names."""
    lists = parse(source).iter(f"{{{NAMESPACE}}}guiasTISS")
    return [text(guide, "*/nomeBeneficiario") for each in lists for guide in each]
