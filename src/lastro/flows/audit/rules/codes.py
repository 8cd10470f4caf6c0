"""Whether a code is in TUSS on the day billed."""

from collections import defaultdict

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.bill import within
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.rules.frame import PASSED, Audit, Left, Outcome, Prepared, Propose, Refuse, Skip, rule

_TUSS_TABLES = ("18", "19", "20", "22")
_PUBLISHED_IN_PARTS = "19"

NO_TUSS = Wording("audit.no_tuss", en="No TUSS table was given.", pt="Não há tabelas TUSS.")
NOT_THAT_TABLE = Wording(
    "audit.not_that_table",
    en="The line's TUSS table was not given, or the bill names none.",
    pt="A tabela TUSS da linha não foi informada, ou a conta não a indica.",
)
RETIRED = Wording(
    "audit.retired_code",
    en="The code left TUSS on {last:date}, before {day:date}.",
    pt="O código deixou a TUSS em {last:date}, antes de {day:date}.",
)
NOT_YET = Wording(
    "audit.code_not_yet",
    en="The code entered TUSS on {first:date}, after {day:date}.",
    pt="O código entrou na TUSS em {first:date}, depois de {day:date}.",
)
UNKNOWN_CODE = Wording(
    "audit.unknown_code",
    en="TUSS table {table} has no code {code}.",
    pt="A tabela TUSS {table} não tem o código {code}.",
)
PERHAPS_NEWER = doubts.doubt(
    "perhaps_newer_code",
    to=doubts.AUDITOR,
    en=(
        "The table given may be old or partial: its newest term is cited.",
        "the code is not in the TUSS table given. Look it up in the current one.",
    ),
    pt=(
        "A tabela informada pode ser antiga ou parcial: cita-se o termo mais recente dela.",
        "o código não está na tabela TUSS informada. Procure-o na atual.",
    ),
)


@rule("R09")
def valid_code(audit: Audit) -> Prepared:
    background = audit.evidence.background
    if not (tables := {table.number: table for table in background.tuss_tables}):
        return Skip(NO_TUSS())
    terms = defaultdict(list)
    for term in background.tuss_terms:
        terms[term.code].append(term)

    def check(claim: Claim, left: Left) -> Outcome:
        line, day, number = claim.line, claim.line.day, key(claim.line.table)
        if not day or (number and number not in _TUSS_TABLES):  # a payer's own codes, and packages
            return None
        if rows := terms.get(key(line.code)):
            if any(within(day, row.first_day, row.last_day) for row in rows):
                return PASSED
            row = rows[-1]
            early = row.first_day and day < row.first_day
            reason = NOT_YET(first=row.first_day, day=day) if early else RETIRED(last=row.last_day, day=day)
            return Refuse(catalogue.INVALID_CODE, reason, grounds=(row.citation,))
        if number not in tables:
            return Skip(NOT_THAT_TABLE())
        newest = tables[number].newest
        refusal = Refuse(catalogue.INVALID_CODE, UNKNOWN_CODE(table=number, code=line.code), grounds=(newest.citation,))
        proven = number != _PUBLISHED_IN_PARTS and newest.first_day and newest.first_day >= day
        return refusal if proven else Propose(refusal, PERHAPS_NEWER())

    return check
