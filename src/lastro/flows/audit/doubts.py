"""What keeps a whole line pending, and who can settle it. A line in doubt is never refused."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from lastro import Reason, Wording
from lastro.flows.audit.claims import Claim

AUDITOR, BILLING, CONTRACTS, RECORDS = "auditor", "billing", "contracts", "medical_records"

_OPEN = Wording("audit.open", en="{lines} ({amount:money}): {request}", pt="{lines} ({amount:money}): {request}")
_ONE_LINE = Wording("audit.one_line", en="1 line", pt="1 linha")
_LINES = Wording("audit.lines", en="{count:number} lines", pt="{count:number} linhas")


def count_lines(count: int) -> Reason:
    return _ONE_LINE() if count == 1 else _LINES(count=count)


@dataclass(frozen=True, slots=True)
class Doubt:
    """The cause as said of one line, and what to ask for all the lines that share it."""

    cause: Wording
    request: Wording
    to: str

    def open_point(self, lines: int, amount: Decimal) -> Reason:
        return _OPEN(lines=count_lines(lines), amount=amount, request=self.request())


DOUBTS: dict[str, Doubt] = {}


def _doubt(name: str, *, to: str, en: tuple[str, str], pt: tuple[str, str]) -> Wording:
    cause = Wording(f"audit.{name}", en[0], pt[0])
    DOUBTS[cause.code] = Doubt(cause, Wording(f"{cause.code}.request", en[1], pt[1]), to)
    return cause


BAD_DATE = _doubt(
    "bad_date",
    to=BILLING,
    en=("The line has no valid date.", "no valid date. Ask for a corrected bill."),
    pt=("A linha não tem data válida.", "sem data válida. Peça a conta corrigida."),
)
BAD_QUANTITY = _doubt(
    "bad_quantity",
    to=BILLING,
    en=("The line has no valid quantity.", "no valid quantity. Ask for a corrected bill."),
    pt=("A linha não tem quantidade válida.", "sem quantidade válida. Peça a conta corrigida."),
)
REVERSAL = _doubt(
    "reversal",
    to=BILLING,
    en=("The item has a negative line that day.", "billed and reversed. Ask for a bill with the net quantities."),
    pt=("O item tem uma linha negativa nesse dia.", "cobrança com estorno. Peça a conta com as quantidades líquidas."),
)
NO_RECORD = _doubt(
    "no_record",
    to=RECORDS,
    en=("The chart has no row for this item on {day:date}.", "no chart row. Ask for the record of those days."),
    pt=(
        "O prontuário não tem registro deste item em {day:date}.",
        "sem registro no prontuário. Peça o registro desses dias.",
    ),
)
UNCLEAR_STATUS = _doubt(
    "unclear_status",
    to=RECORDS,
    en=(
        'The chart says "{written}", which is neither done nor not done.',
        "the chart does not say whether it was done. Ask for the status of the cited rows.",
    ),
    pt=(
        'O prontuário diz "{written}", o que não confirma nem nega a execução.',
        "o prontuário não diz se houve execução. Peça a situação dos registros citados.",
    ),
)
CONTESTED = _doubt(
    "contested",
    to=RECORDS,
    en=(
        "Several guides or tables bill this code on {day:date}, and the chart's {done:number} does not cover them all.",
        "the chart rows cannot be tied to one guide. Ask for each row's guide, and for a number for each guide.",
    ),
    pt=(
        "Mais de uma guia ou tabela cobra este código em {day:date}, e o registro de {done:number} não cobre todas.",
        "não se sabe de que guia são os registros. Peça a guia de cada um, e um número para cada guia.",
    ),
)
UNCOUNTED = _doubt(
    "uncounted",
    to=RECORDS,
    en=("The chart says that it was done, but not how many.", "no quantity in the chart. Ask for it."),
    pt=("O prontuário registra a execução, mas não a quantidade.", "sem quantidade no prontuário. Peça esse dado."),
)
UNNAMED_TEAM = _doubt(
    "unnamed_team",
    to=BILLING,
    en=(
        "The surgery is billed more than once at different prices, perhaps for several team members.",
        "a repeated surgery with no team named. Ask for each line's professional and role.",
    ),
    pt=(
        "A cirurgia é cobrada mais de uma vez, com valores diferentes, talvez para vários membros da equipe.",
        "cirurgia repetida, sem equipe informada. Peça o profissional e o grau de participação de cada linha.",
    ),
)
SEVERAL_DAYS = _doubt(
    "several_days",
    to=BILLING,
    en=(
        "The line bills several daily rates on one date, and the chart records them day by day.",
        "several daily rates on one line. Ask for a line a day.",
    ),
    pt=(
        "A linha cobra várias diárias em uma só data, e o prontuário as registra dia a dia.",
        "várias diárias em uma só linha. Peça uma linha por dia.",
    ),
)
NO_PRICE = _doubt(
    "no_price",
    to=CONTRACTS,
    en=(
        "The contract has no price for this item in force on {day:date}.",
        "no price in force. Ask for the price table or addendum of those dates.",
    ),
    pt=(
        "O contrato não tem preço vigente para este item em {day:date}.",
        "sem preço vigente. Peça a tabela ou o aditivo dessas datas.",
    ),
)
CONFLICTING_PRICES = _doubt(
    "conflicting_prices",
    to=CONTRACTS,
    en=("The contract has different prices on {day:date}: {prices:money}.", "conflicting prices. Ask which holds."),
    pt=("O contrato tem preços diferentes em {day:date}: {prices:money}.", "preços em conflito. Pergunte qual vale."),
)
ZERO_PRICE = _doubt(
    "zero_price",
    to=CONTRACTS,
    en=("The contract's row has {price:money} as its price.", "a price of zero or less. Ask whether it is meant."),
    pt=("A linha do contrato traz {price:money} como preço.", "preço zero ou negativo. Pergunte se é intencional."),
)
RESPELLED = _doubt(
    "respelled",
    to=AUDITOR,
    en=(
        "A glosa would rest on a row whose code differs from {code} in leading zeros or punctuation.",
        "the code is written differently in the bill and in the cited row. Write it the same way in both.",
    ),
    pt=(
        "A glosa se apoiaria em um registro cujo código difere de {code} nos zeros à esquerda ou na pontuação.",
        "o código está escrito de um modo na conta e de outro no registro citado. Iguale os dois.",
    ),
)
DISPUTED = _doubt(
    "disputed",
    to=AUDITOR,
    en=("A second reading did not confirm the first. {objection}", "the two readings differ. Check the cited rows."),
    pt=("A segunda leitura não confirmou a primeira. {objection}", "as duas leituras divergem. Confira as citações."),
)


def before_judging(claim: Claim, *, chart_complete: bool, contract_complete: bool) -> Iterator[Reason]:
    """The gaps that leave nothing to judge the line by."""
    line, record = claim.line, claim.record
    if line.day is None:
        yield BAD_DATE()
        return
    if claim.reversed:
        yield REVERSAL()
    elif not line.quantity:
        yield BAD_QUANTITY()
    if not record.events and not chart_complete:
        yield NO_RECORD(day=line.day)
    if record.unclear:
        yield UNCLEAR_STATUS(written=record.unclear)
    elif claim.contested:
        yield CONTESTED(day=line.day, done=record.done)
    if not claim.prices and not contract_complete:
        yield NO_PRICE(day=line.day)
    if len(values := {price.value for price in claim.prices}) > 1:
        yield CONFLICTING_PRICES(day=line.day, prices=sorted(values))


def before_refusing_quantity(claim: Claim) -> Reason | None:
    """A record may be good enough to pay a line and too weak to refuse it."""
    if claim.record.respelled:
        return RESPELLED(code=claim.line.code)
    if claim.record.uncounted:
        return UNCOUNTED()
    if claim.unnamed_team and claim.record.done:
        return UNNAMED_TEAM()
    return SEVERAL_DAYS() if claim.record.continues else None


def before_refusing_price(claim: Claim) -> Reason | None:
    price = claim.prices[0]
    if price.code != claim.line.code:
        return RESPELLED(code=claim.line.code)
    return ZERO_PRICE(price=price.value) if price.value <= 0 else None
