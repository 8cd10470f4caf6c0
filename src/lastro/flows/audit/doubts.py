"""The causes that keep a whole line pending, and who can settle each. `holds` says when they apply."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from lastro import Reason, Wording
from lastro.flows.audit.bill import Like

AUDITOR, BILLING, CONTRACTS, RECORDS = "auditor", "billing", "contracts", "medical_records"

_MOST_ITEMS_NAMED = 20

_OPEN = Wording("audit.open", en="{items} ({amount:money}): {request}", pt="{items} ({amount:money}): {request}")
_ITEM = Wording("audit.item", en="Item {items}", pt="Item {items}")
_ITEMS = Wording("audit.items", en="Items {items}", pt="Itens {items}")
_MANY_ITEMS = Wording(
    "audit.many_items", en="Items {items} and {more:number} more", pt="Itens {items} e mais {more:number}"
)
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

    def open_point(self, items: Sequence[str], amount: Decimal) -> Reason:
        if (more := len(items) - _MOST_ITEMS_NAMED) > 0:
            named = _MANY_ITEMS(items=items[:_MOST_ITEMS_NAMED], more=more)
        else:
            named = (_ITEM if len(items) == 1 else _ITEMS)(items=items)
        return _OPEN(items=named, amount=amount, request=self.request())


DOUBTS: dict[str, Doubt] = {}


def doubt(name: str, *, to: str, en: tuple[str, str], pt: tuple[str, str]) -> Wording:
    """Each language gives the cause as said of one line, then what to ask for."""
    cause = Wording(f"audit.{name}", en[0], pt[0])
    DOUBTS[cause.code] = Doubt(cause, Wording(f"{cause.code}.request", en[1], pt[1]), to)
    return cause


BAD_DATE = doubt(
    "bad_date",
    to=BILLING,
    en=("The line has no valid date.", "no valid date. Ask for a corrected bill."),
    pt=("A linha não tem data válida.", "sem data válida. Peça a conta corrigida."),
)
BAD_QUANTITY = doubt(
    "bad_quantity",
    to=BILLING,
    en=("The line has no valid quantity.", "no valid quantity. Ask for a corrected bill."),
    pt=("A linha não tem quantidade válida.", "sem quantidade válida. Peça a conta corrigida."),
)
REVERSAL = doubt(
    "reversal",
    to=BILLING,
    en=("The item has a negative line that day.", "billed and reversed. Ask for a bill with the net quantities."),
    pt=("O item tem uma linha negativa nesse dia.", "cobrança com estorno. Peça a conta com as quantidades líquidas."),
)
NO_RECORD = doubt(
    "no_record",
    to=RECORDS,
    en=("The chart has no row for this item on {day:date}.", "no chart row. Ask for the record of those days."),
    pt=(
        "O prontuário não tem registro deste item em {day:date}.",
        "sem registro no prontuário. Peça o registro desses dias.",
    ),
)
UNCLEAR_STATUS = doubt(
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
NO_STATUS = doubt(
    "no_status",
    to=RECORDS,
    en=(
        "The chart's row has no situacao to say whether it was done.",
        "the chart does not say whether it was done. Ask for the column situacao, filled in.",
    ),
    pt=(
        "O registro do prontuário não traz a situação, que diria se houve execução.",
        "o prontuário não diz se houve execução. Peça a coluna situacao, preenchida.",
    ),
)
CONTESTED = doubt(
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
UNCOUNTED = doubt(
    "uncounted",
    to=RECORDS,
    en=("The chart says that it was done, but not how many.", "no quantity in the chart. Ask for it."),
    pt=("O prontuário registra a execução, mas não a quantidade.", "sem quantidade no prontuário. Peça esse dado."),
)
UNNAMED_TEAM = doubt(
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
SEVERAL_DAYS = doubt(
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
NO_PRICE = doubt(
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
CONFLICTING_PRICES = doubt(
    "conflicting_prices",
    to=CONTRACTS,
    en=("The contract has different prices on {day:date}: {prices:money}.", "conflicting prices. Ask which holds."),
    pt=("O contrato tem preços diferentes em {day:date}: {prices:money}.", "preços em conflito. Pergunte qual vale."),
)
ZERO_PRICE = doubt(
    "zero_price",
    to=CONTRACTS,
    en=("The contract's row has {price:money} as its price.", "a price of zero or less. Ask whether it is meant."),
    pt=("A linha do contrato traz {price:money} como preço.", "preço zero ou negativo. Pergunte se é intencional."),
)
RESPELLED = doubt(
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
IN_A_DOCUMENT = doubt(
    "in_a_document",
    to=CONTRACTS,
    en=(
        "A glosa would rest on the price table alone, and {files} also speaks of this code.",
        "a document of the contract mentions the code. Read the cited passage, and put its price in the table.",
    ),
    pt=(
        "A glosa se apoiaria só na tabela de preços, e {files} também trata deste código.",
        "um documento do contrato menciona o código. Leia o trecho citado, e leve o preço dele à tabela.",
    ),
)
UNREAD_FILES = doubt(
    "unread_files",
    to=AUDITOR,
    en=(
        "It may be in {files}, which was not read.",
        "absence proves nothing while a file is unread. Give its content as a table, or leave it out.",
    ),
    pt=(
        "Pode constar de {files}, que não foi lido.",
        "a ausência nada prova enquanto há arquivo não lido. Informe o conteúdo dele como tabela, ou retire-o.",
    ),
)
UNREAD_RECORD = doubt(
    "unread_record",
    to=RECORDS,
    en=(
        "The chart's file {files} was not read, or not whole, and this item's record may be in it.",
        "a file of the chart could not be read. Ask for a readable copy, or leave it out.",
    ),
    pt=(
        "O arquivo {files} do prontuário não foi lido, ou não por inteiro, e o registro deste item pode estar nele.",
        "um arquivo do prontuário não pôde ser lido. Peça uma cópia legível, ou retire-o.",
    ),
)
UNREAD_COLUMN = doubt(
    "unread_column",
    to=AUDITOR,
    en=(
        'The column "{column}" of {file} was not read, and {fix}',
        "a column that was not read could change the verdict. Rename it as the item says, or remove it.",
    ),
    pt=(
        'A coluna "{column}" de {file} não foi lida, e {fix}',
        "uma coluna não lida pode mudar o parecer. Renomeie-a como o item indica, ou retire-a.",
    ),
)
FIXES: dict[Like, Wording] = {
    "guide": Wording(
        "audit.like_guide",
        en="may tie the chart's rows to another admission. Give the guide's number in a column named guia.",
        pt="pode ligar os registros a outro atendimento. Informe o número da guia em uma coluna chamada guia.",
    ),
    "factor": Wording(
        "audit.like_factor",
        en="looks like a reduction or a surcharge. Give it as a multiplier, such as 1,30, in a column named fator.",
        pt="parece uma redução ou um acréscimo. Informe-o como multiplicador, como 1,30, em uma coluna chamada fator.",
    ),
    "total": Wording(
        "audit.like_total",
        en="differs from quantity × unit price. If it is the line's total, name it valor_total.",
        pt="difere de quantidade × valor unitário. Se é o total da linha, chame-a de valor_total.",
    ),
    "price": Wording(
        "audit.like_price",
        en="may give another price. Leave only the agreed price, in the column valor.",
        pt="pode dar outro preço. Deixe só o preço pactuado, na coluna valor.",
    ),
    "quantity": Wording(
        "audit.like_quantity",
        en="gives another quantity. Name the one that was given quantidade.",
        pt="traz outra quantidade. Chame de quantidade a que foi executada.",
    ),
}
UNREAD_VALIDITY = doubt(
    "unread_validity",
    to=CONTRACTS,
    en=(
        "{file} has dates under {columns}, by which the price may not be in force that day.",
        "the price may not be in force. Give its dates in the columns vigencia_inicio and vigencia_fim.",
    ),
    pt=(
        "{file} traz datas em {columns}, pelas quais o preço pode não estar vigente nesse dia.",
        "o preço pode não estar vigente. Informe as datas nas colunas vigencia_inicio e vigencia_fim.",
    ),
)
VALIDITY_IN_TITLE = doubt(
    "validity_in_title",
    to=CONTRACTS,
    en=(
        "Row {row} of {file} states a validity that does not cover that day.",
        "the table's title gives other dates. Ask for the table in force, with vigencia_inicio and vigencia_fim.",
    ),
    pt=(
        "A linha {row} de {file} indica uma vigência que não abrange esse dia.",
        "o título da tabela traz outras datas. Peça a tabela vigente, com vigencia_inicio e vigencia_fim.",
    ),
)
OTHER_UNIT = doubt(
    "other_unit",
    to=RECORDS,
    en=(
        'The column unidade of {file} counts it in "{unit}", which may not be the unit billed.',
        "the chart counts in a dose or a pack. Ask for the quantity in the unit billed.",
    ),
    pt=(
        'A coluna unidade de {file} conta o item em "{unit}", que pode não ser a unidade cobrada.',
        "o prontuário conta em dose ou embalagem. Peça a quantidade na unidade cobrada.",
    ),
)
DISPUTED = doubt(
    "disputed",
    to=AUDITOR,
    en=("A second reading did not confirm the first. {objection}", "the two readings differ. Check the cited rows."),
    pt=("A segunda leitura não confirmou a primeira. {objection}", "as duas leituras divergem. Confira as citações."),
)
MACHINE_READ = doubt(
    "machine_read",
    to=AUDITOR,
    en=(
        "The glosa would rest on what OCR or a model read in {files}.",
        "a glosa rests on a machine's reading. Check the cited page, then confirm it or not.",
    ),
    pt=(
        "A glosa se apoiaria no que o OCR ou um modelo leu em {files}.",
        "a glosa depende de leitura automática. Confira a página citada, e confirme-a ou não.",
    ),
)
