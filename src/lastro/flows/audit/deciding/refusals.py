"""Why a decision, a late document or a signature is not taken. Nothing is recorded then."""

import re
from collections.abc import Iterator

from lastro import Problem, Reason, Wording
from lastro.flows.audit.deciding.roles import NOT_A_SHARE
from lastro.flows.audit.deciding.rulings import GLOSA_CODE, Ruling
from lastro.flows.audit.deciding.settling import is_share_of
from lastro.flows.audit.report import Item

NOT_AN_AUDIT = Problem(
    "not_an_audit",
    en=("Case {case} is of the flow {flow}, and not an audit.", "`lastro case list --flow audit` lists the audits."),
    pt=(
        "O caso {case} é do fluxo {flow}, e não uma auditoria.",
        "`lastro case list --flow audit` lista as auditorias.",
    ),
)
NO_REPORT = Problem(
    "audit_no_report",
    en=("Case {case} has no current report.", "Run `lastro case resume {case}`, which also says what stops it."),
    pt=("O caso {case} não tem relatório atual.", "Rode `lastro case resume {case}`, que também diz o que o impede."),
)
SUPERSEDED = Problem(
    "audit_superseded",
    en=("Case {case} was superseded by a later audit of the lot.", "Work on that one: `lastro bill show {later}`."),
    pt=("O caso {case} foi substituído por outra auditoria do lote.", "Trabalhe nela: `lastro bill show {later}`."),
)
CANCELLED = Problem(
    "audit_cancelled",
    en=("Case {case} was cancelled.", "To go on with it, run `lastro case fork {case}`."),
    pt=("O caso {case} foi cancelado.", "Para retomá-lo, rode `lastro case fork {case}`."),
)
SIGNED = Problem(
    "audit_signed",
    en=(
        "Case {case} is signed by {by}.",
        "To change it, first run `lastro bill reopen {case} --by NAME --reason TEXT`.",
    ),
    pt=(
        "O caso {case} está assinado por {by}.",
        "Para alterá-lo, rode antes `lastro bill reopen {case} --by NOME --reason TEXTO`.",
    ),
)
UNSIGNED = Problem(
    "audit_unsigned",
    en=("Case {case} is not signed.", "Settle what is pending, and run `lastro bill sign {case} --by NAME`."),
    pt=("O caso {case} não está assinado.", "Resolva as pendências, e rode `lastro bill sign {case} --by NOME`."),
)
STILL_OPEN = Problem(
    "audit_still_open",
    en=(
        "Case {case} cannot be signed with {lines} open, for {amount:money}.",
        "Decide them with `lastro bill decide {case}`, or give the documents with `lastro bill supply {case}`.",
    ),
    pt=(
        "O caso {case} não pode ser assinado com {lines} em aberto, no valor de {amount:money}.",
        "Decida com `lastro bill decide {case}`, ou entregue os documentos com `lastro bill supply {case}`.",
    ),
)
NO_NAME = Problem(
    "audit_no_name",
    en=("This needs the name of the person who does it.", "Give it with --by."),
    pt=("É preciso o nome de quem faz isto.", "Informe-o com --by."),
)
NO_REASON = Problem(
    "audit_no_reason",
    en=("This needs a reason, which the report will show.", "Give it with --reason."),
    pt=("É preciso um motivo, que constará do relatório.", "Informe-o com --reason."),
)
BAD_DECISION = Problem(
    "audit_bad_decision",
    en=("Item {item}: {fault} Nothing was decided.", "Mend the decision, or leave that item out of it."),
    pt=("Item {item}: {fault} Nada foi decidido.", "Corrija a decisão, ou deixe esse item fora dela."),
)
PART_OF_SEVERAL = Problem(
    "audit_part_of_several",
    en=("One amount cannot pay {count:number} lines in part.", "Name one with --item, or fill in report.xlsx."),
    pt=("Um só valor não paga em parte {count:number} linhas.", "Indique uma com --item, ou preencha o report.xlsx."),
)
NO_FILES = Problem(
    "audit_no_files",
    en=("No file was given.", "Give the late documents with --chart, --contract or another such option."),
    pt=("Nenhum arquivo foi informado.", "Informe os documentos com --chart, --contract ou outra opção dessas."),
)
NAME_TAKEN = Problem(
    "audit_file_name_taken",
    en=(
        "The case already has another file named {file}.",
        "If this one takes its place, add --replace. If both count, rename this one.",
    ),
    pt=(
        "O caso já tem outro arquivo chamado {file}.",
        "Se este o substitui, acrescente --replace. Se os dois valem, renomeie este.",
    ),
)
READS_COLLECTION = Problem(
    "audit_reads_collection",
    en=(
        "The case reads the collection {collection}, and a file would take the place of all of it.",
        "Add the file with `lastro docs add FILE --owner NAME --collection {collection}`, and audit the lot again.",
    ),
    pt=(
        "O caso lê a coleção {collection}, e um arquivo tomaria o lugar de toda ela.",
        "Inclua-o com `lastro docs add ARQUIVO --owner NOME --collection {collection}`, e audite o lote de novo.",
    ),
)

_NO_AMOUNT = Wording(
    "audit.deciding.no_amount",
    en="Paying in part needs the amount to pay.",
    pt="O pagamento parcial precisa do valor a pagar.",
)
_STRAY_AMOUNT = Wording(
    "audit.deciding.stray_amount",
    en="An amount goes only with paying in part.",
    pt="Só se informa valor no pagamento parcial.",
)
_BAD_CODE = Wording(
    "audit.deciding.bad_glosa_code",
    en='"{code}" is not a glosa code, which has four digits.',
    pt='"{code}" não é um código de glosa, que tem quatro dígitos.',
)
_STRAY_CODE = Wording(
    "audit.deciding.stray_code",
    en="A glosa code goes only with refusing, or paying in part.",
    pt="Só se informa código de glosa ao glosar ou ao pagar em parte.",
)
_FRACTION = Wording(
    "audit.deciding.fraction",
    en="The amount to pay must be in whole centavos.",
    pt="O valor a pagar deve ter centavos inteiros.",
)
_NO_PROPOSAL = Wording(
    "audit.deciding.no_proposal",
    en="It is pending with no proposed refusal, so there is nothing to confirm.",
    pt="Está pendente sem glosa proposta, e não há o que confirmar.",
)


def faults_in(ruling: Ruling, item: Item) -> Iterator[Reason]:
    if ruling.due is None:
        yield from [_NO_AMOUNT()] if ruling.choice == "part" else ()
    elif ruling.choice != "part":
        yield _STRAY_AMOUNT()
    elif not (ruling.due.is_finite() and is_share_of(item.billed, ruling.due)):
        yield NOT_A_SHARE(billed=item.billed)
    elif ruling.due != round(ruling.due, 2):
        yield _FRACTION()
    if ruling.code is not None and ruling.choice not in ("refuse", "part"):
        yield _STRAY_CODE()
    elif ruling.code is not None and not re.fullmatch(GLOSA_CODE, ruling.code):
        yield _BAD_CODE(code=ruling.code)
    if ruling.choice == "confirm" and item.audited.pending and not item.audited.proposal:
        yield _NO_PROPOSAL()
