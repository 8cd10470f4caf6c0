"""Putting the reviewed verdicts together, with what the audit could not do."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from lastro import Reason, Wording
from lastro.flows.audit.bill import Bill
from lastro.flows.audit.documents import ABSENCES, Dossier
from lastro.flows.audit.doubts import BILLING
from lastro.flows.audit.report import FINDING, HELD, Item, Matter, Report, totals_of
from lastro.flows.audit.request import Request
from lastro.flows.audit.verdicts import NotRun, Verdicts

_RULE_THAT_NEEDS = {"contract": "R07", "chart": "R29"}

CODES_OF = Wording(
    "audit.codes_of",
    en="The bill is a table, with no TISS version. The glosa codes are those of TISS {version}.",
    pt="A conta é uma tabela, sem versão TISS. Os códigos de glosa são os do TISS {version}.",
)
NAME_A_VERSION = Wording(
    "audit.name_a_version",
    en="For another version's glosa codes, give --tiss-version.",
    pt="Para usar os códigos de glosa de outra versão, informe --tiss-version.",
)
ADD_A_CONTRACT = Wording(
    "audit.add_a_contract",
    en="No price table was found for the days billed. Give one with --contract, or keep it for every audit with "
    "`lastro docs add FILE --owner NAME --collection contract`. For one that is already kept, give --contract-from "
    "or --as-role.",
    pt="Não há tabela de preços para os dias cobrados. Informe uma com --contract, ou guarde-a para toda auditoria com "
    "`lastro docs add ARQUIVO --owner NOME --collection contract`. Se ela já está guardada, use --contract-from "
    "ou --as-role.",
)
REPEATED_GUIDES = Wording(
    "audit.repeated_guides",
    en="More than one guide has the number {numbers}.",
    pt="Mais de uma guia tem o número {numbers}.",
)
EMPTY_GUIDES = Wording("audit.empty_guides", en="Guides with no items: {numbers}.", pt="Guias sem itens: {numbers}.")
NO_TOTAL = Wording(
    "audit.no_total",
    en="The bill declares no guide's total to check the items against.",
    pt="A conta não declara total de guia com que conferir os itens.",
)
UNCHECKED_TOTALS = Wording(
    "audit.unchecked_totals",
    en="No total is declared for {count:number} of the {guides:number} guides, to check their items against.",
    pt="Não há total declarado em {count:number} das {guides:number} guias, com que conferir os itens.",
)


def write_up(bill: Bill, dossier: Dossier, verdicts: Verdicts, *, issued: date, hints: tuple[Reason, ...]) -> Report:
    items = tuple(
        Item(
            guide=bill.guides[line.guide].number,
            sequence=line.sequence,
            table=line.table,
            code=line.code,
            description=line.description,
            team_roles=line.team_roles,
            day=line.day,
            quantity=line.quantity,
            unit_price=line.unit_price,
            billed=line.total,
            verdict=verdict,
        )
        for line, verdict in zip(bill.lines, verdicts.lines, strict=True)
    )
    found = (FINDING(reason=each.reason, code=each.code, rule=each.rule) for each in verdicts.findings)
    assumed = () if bill.tiss_version else (CODES_OF(version=verdicts.tiss_version),)
    return Report(
        bill=bill.lines[0].citation.source,
        bill_version=bill.lines[0].citation.version,
        issued=issued,
        from_tiss=bill.tiss_version is not None,
        tiss_version=verdicts.tiss_version,
        provider=bill.provider,
        payer=bill.payer,
        lot=bill.lot,
        hash=bill.hash,
        guides=bill.guides,
        documents=dossier.documents,
        totals=totals_of(items),
        items=items,
        unbalanced=tuple(unbalanced(bill)),
        not_run=tuple(sorted((*verdicts.not_run, *_not_run(bill, dossier)), key=lambda each: each.rule)),
        findings=verdicts.findings,
        passed=verdicts.passed,
        notes=(*found, *_notes_on(bill), *assumed, *(ABSENCES[part]() for part in dossier.absent), *dossier.notes),
        hints=hints,
    )


def hints_for(request: Request, bill: Bill, dossier: Dossier) -> Iterator[Reason]:
    if "contract" in dossier.absent and not request.contract:
        yield ADD_A_CONTRACT()
    if not (bill.tiss_version or request.tiss_version):
        yield NAME_A_VERSION()


def unbalanced(bill: Bill) -> list[Matter]:
    """Totals that do not add up, and have no line to be held for it."""
    billing = {line.guide for line in bill.lines if line.total}
    held = (HELD(why=guide.held) for index, guide in enumerate(bill.guides) if guide.held and index not in billing)
    return [Matter(reason, BILLING) for reason in (*held, *bill.unmatched_totals)]


def _not_run(bill: Bill, dossier: Dossier) -> Iterator[NotRun]:
    lines = len(bill.lines)
    for part in dossier.absent:
        if rule := _RULE_THAT_NEEDS.get(part):
            yield NotRun(rule, ABSENCES[part](), lines)


def _notes_on(bill: Bill) -> Iterator[Reason]:
    yield from bill.notes
    if repeated := [number for number, count in Counter(guide.number for guide in bill.guides).items() if count > 1]:
        yield REPEATED_GUIDES(numbers=repeated)
    billing = {line.guide for line in bill.lines}
    if empty := [guide.number for index, guide in enumerate(bill.guides) if index not in billing]:
        yield EMPTY_GUIDES(numbers=empty)
    if unchecked := sum(guide.declared is None for guide in bill.guides):
        guides = len(bill.guides)
        yield NO_TOTAL() if unchecked == guides else UNCHECKED_TOTALS(count=unchecked, guides=guides)
