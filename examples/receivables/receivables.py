"""Matches a payer's remittance to its open invoices, and asks a person wherever it would have to guess."""

import re
from collections.abc import Iterator

from lastro import Citation, File, Flow, Money, Problem, Profile, Reason, Step, Value, Wording, role
from lastro.readers import Column
from lastro.reviews import Ask, Choice

MOST_CANDIDATES = 6
PAYMENT_COLUMNS = [
    Column("reference", "code", synonyms=("referência", "título", "documento")),
    Column("amount", "number", required=True, synonyms=("valor", "valor pago")),
]
INVOICE_COLUMNS = [
    Column("reference", "code", required=True, synonyms=("invoice", "título", "documento")),
    Column("amount", "number", required=True, synonyms=("valor", "saldo")),
]

BAD_AMOUNT = Problem(
    "receivables.bad_amount",
    en=("{file}, row {row}: {amount:money} is not a positive amount in centavos.", "Correct or remove the row."),
    pt=("{file}, linha {row}: {amount:money} não é um valor positivo em centavos.", "Corrija ou retire a linha."),
)
BAD_TOTAL = Problem(
    "receivables.bad_total",
    en=("{file}, row {row}: the rows add up to {total:money}, not to this total.", "Look for a missing row."),
    pt=("{file}, linha {row}: as linhas somam {total:money}, e não este total.", "Veja se falta alguma linha."),
)
REPEATED = Problem(
    "receivables.repeated",
    en=("{file}, row {row}: {number} is repeated.", "Give each instalment its own number, as in NF-7/2."),
    pt=("{file}, linha {row}: {number} está repetido.", "Dê a cada parcela seu número, como em NF-7/2."),
)
WHICH = Wording(
    "receivables.which",
    en="Which invoices does the payment of {amount:money} go to? Its reference is “{reference}”.",
    pt="Para quais títulos vai o pagamento de {amount:money}? A referência é “{reference}”.",
)
EMPTY = Wording("receivables.empty", en="The remittance has no payment.", pt="O aviso não traz pagamentos.")
GOES_TO = Wording("receivables.goes_to", en="It goes to {number}.", pt="Vai para {number}.")
STAYS = Wording("receivables.stays", en="It stays unapplied.", pt="Fica sem baixa.")
NOT_OPEN = Wording("receivables.not_open", en="{number} is not an open invoice.", pt="{number} não está em aberto.")
LABELS = {
    "receivables": ("Remittance matching", "Baixa de títulos"),
    "remittance": ("Payer's remittance", "Aviso de pagamento"),
    "open_invoices": ("Open invoices", "Títulos em aberto"),
    "reader": ("Reading", "Leitura"),
    "matcher": ("Matching", "Conciliação"),
    "researcher": ("Search for candidates", "Busca de candidatos"),
    "clerk": ("Question", "Consulta"),
    "bookkeeper": ("Applying", "Baixa"),
    "invoices": ("Invoices, in the order to pay them", "Títulos, na ordem da baixa"),
    "received": ("Received", "Recebido"),
    "applied": ("Applied", "Baixado"),
    "unapplied": ("Unapplied", "Sem baixa"),
    "still_open": ("Still open", "Ainda em aberto"),
    "applications": ("Applications", "Baixas"),
    "leftovers": ("Left over", "Sobras"),
    "invoice": ("Invoice", "Título"),
    "reference": ("Reference", "Referência"),
    "amount": ("Amount", "Valor"),
    "citation": ("Evidence", "Evidência"),
    "citations": ("Evidence", "Evidência"),
    "notes": ("Notes", "Observações"),
}


class Request(Value):
    remittance: File
    open_invoices: File


class Entry(Value):
    """A payment or an invoice."""

    reference: str
    amount: Money
    citation: Citation


class Books(Value):
    payments: dict[str, Entry]
    """By their rows."""
    invoices: dict[str, Entry]
    """By the `spelling` of their numbers."""
    notes: tuple[Reason, ...]


class Match(Value):
    """The invoices that a payment goes to, in order."""

    invoices: tuple[str, ...]


class Certain(Value):
    matches: dict[str, Match]


class Doubt(Value):
    payment: Entry
    candidates: tuple[Entry, ...]


class Application(Value):
    invoice: str
    amount: Money
    still_open: Money
    citations: tuple[Citation, Citation]
    """The payment's row and the invoice's."""


class Statement(Value):
    received: Money
    applied: Money
    unapplied: Money
    still_open: Money
    applications: tuple[Application, ...]
    leftovers: tuple[Entry, ...]
    """What remains of each payment that was too large, or that went to no invoice."""
    notes: tuple[Reason, ...]


def spelling(number: str) -> str:
    """`nf 1001` is `NF-1001`, but `1001/2` is not `10012`."""
    return " ".join(re.findall(r"\d+|[^\W\d_]+", number.upper()))


def digits(reference: str) -> set[str]:
    return {each.lstrip("0") for each in re.findall(r"\d{3,}", reference)}


def read_entries(file: File, columns: list[Column], step: Step) -> tuple[list[Entry], tuple[Reason, ...]]:
    table, entries = step.open(file).table(columns), []
    for row in table:
        if row["amount"] <= 0 or row["amount"] * 100 % 1:
            raise BAD_AMOUNT(file=file.name, row=row.cite().row, amount=row["amount"])
        entries.append(Entry(reference=row["reference"] or "", amount=row["amount"], citation=row.cite()))
    total = sum(each.amount for each in entries)
    stated = [each for each in table.asides if "amount" in each.under and each.under["amount"].number is not None]
    if stated and stated[-1].under["amount"].number != total:
        raise BAD_TOTAL(file=file.name, row=stated[-1].citation.row, total=total)
    return entries, table.notes


@role(reads=["remittance", "open_invoices"], never="match a payment")
def reader(request: Request, step: Step) -> Books:
    """Reads both files, and checks each against its own total."""
    payments, notes = read_entries(request.remittance, PAYMENT_COLUMNS, step)
    listed, more_notes = read_entries(request.open_invoices, INVOICE_COLUMNS, step)
    invoices: dict[str, Entry] = {}
    for each in listed:
        if invoices.setdefault(spelling(each.reference), each) is not each:
            raise REPEATED(file=request.open_invoices.name, row=each.citation.row, number=each.reference)
    return Books(
        payments={each.citation.locator: each for each in payments}, invoices=invoices, notes=notes + more_notes
    )


@reader.accept
def found_payments(books: Books) -> Iterator[Reason]:
    if not books.payments:
        yield EMPTY()


@role(never="match by the amount, or by part of a number")
def matcher(books: Books) -> Certain:
    """Matches each payment that names one invoice, or names several and covers them all."""
    matches = {}
    for row, payment in books.payments.items():
        named = tuple(dict.fromkeys(filter(None, map(spelling, re.split(r"[,;+\n]", payment.reference)))))
        if named and all(number in books.invoices for number in named):
            owed = sum(books.invoices[number].amount for number in named)
            if len(named) == 1 or payment.amount >= owed:
                matches[row] = Match(invoices=named)
    return Certain(matches=matches)


@matcher.accept
def follows_the_reference(certain: Certain, books: Books) -> Iterator[str]:
    for row, match in certain.matches.items():
        if any(number not in spelling(books.payments[row].reference) for number in match.invoices):
            yield f"The payment in {row} goes to an invoice that it does not name."


@role(never="choose among the candidates")
def researcher(books: Books, certain: Certain) -> dict[str, Doubt]:
    """Finds, for each other payment, the invoices with its digits or else its amount."""

    def candidates(payment: Entry) -> list[Entry]:
        wanted, invoices = digits(payment.reference), books.invoices.values()
        alike = [each for each in invoices if wanted & digits(each.reference)]
        return alike or [each for each in invoices if each.amount == payment.amount]

    return {
        row: Doubt(payment=payment, candidates=candidates(payment)[:MOST_CANDIDATES])
        for row, payment in books.payments.items()
        if row not in certain.matches
    }


@researcher.accept
def leaves_no_payment_out(doubts: dict[str, Doubt], books: Books, certain: Certain) -> Iterator[str]:
    if doubts.keys() != books.payments.keys() - certain.matches.keys():
        yield "Each payment must be either matched or in doubt."


@role(never="answer in the person's place")
def clerk(doubt: Doubt, books: Books) -> Match | Ask:
    """Puts one doubt to a person, with its rows."""
    payment, numbers = doubt.payment, [each.reference for each in doubt.candidates]
    return Ask(
        WHICH(amount=payment.amount, reference=payment.reference),
        choices={number: Choice(GOES_TO(number=number), Match(invoices=(number,))) for number in numbers},
        reject=Choice(STAYS(), Match(invoices=())),
        edit=Match,
        evidence=[each.citation for each in (payment, *doubt.candidates)],
        amount=payment.amount,
        to="accounting",
    )


@clerk.accept
def names_open_invoices(match: Match, books: Books) -> Iterator[Reason]:
    yield from (NOT_OPEN(number=number) for number in match.invoices if spelling(number) not in books.invoices)


@role(never="choose an invoice")
def bookkeeper(books: Books, certain: Certain, decided: dict[str, Match]) -> Statement:
    """Applies the payments, the certain ones first. No invoice takes more than it still owes."""
    owed = {number: invoice.amount for number, invoice in books.invoices.items()}
    applications, leftovers = [], []
    for row, match in (certain.matches | decided).items():
        payment = books.payments[row]
        left = payment.amount
        for number in map(spelling, match.invoices):
            if amount := min(left, owed[number]):
                left -= amount
                owed[number] -= amount
                invoice = books.invoices[number]
                both = (payment.citation, invoice.citation)
                applications.append(
                    Application(invoice=invoice.reference, amount=amount, still_open=owed[number], citations=both)
                )
        if left:
            leftovers.append(payment.model_copy(update={"amount": left}))
    return Statement(
        received=sum(each.amount for each in books.payments.values()),
        applied=sum(each.amount for each in applications),
        unapplied=sum(each.amount for each in leftovers),
        still_open=sum(owed.values()),
        applications=applications,
        leftovers=leftovers,
        notes=books.notes,
    )


@bookkeeper.accept
def reconciles(statement: Statement, books: Books) -> Iterator[str]:
    if statement.applied + statement.unapplied != sum(each.amount for each in books.payments.values()):
        yield "What was applied and what was not do not add up to the remittance."
    if statement.applied + statement.still_open != sum(each.amount for each in books.invoices.values()):
        yield "What was applied and what is still open do not add up to the invoices."


flow = Flow(
    "receivables",
    roles=[reader, matcher, researcher, clerk, bookkeeper],
    goal=Statement,
    owner="accounting",
    labels=LABELS,
)


@flow.intake
def refuse_bad_files(request: Request, step: Step) -> Profile:
    """So that whoever sends a bad file hears of it at once, and no case opens."""
    reader(request, step)
    return Profile(label=request.remittance.name)
