"""A check or an appeal for people: one outline, shown on a terminal, as a page and as a spreadsheet."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from lastro import Citation, Reason, Wording
from lastro.flows.audit.exchange.appeal import CHANGE_COLUMNS, Appeal, Position
from lastro.flows.audit.exchange.checkup import CATEGORIES, Checkup, Correction
from lastro.flows.audit.export.page import xml_fields
from lastro.flows.audit.export.words import Words
from lastro.formats import Language
from lastro.reports import Cell, labels, render_page, workbook, write_table

LABELS = labels(
    "tiss",
    [
        ("check", "Check before sending", "Conferência antes do envio"),
        ("appeal", "Appeal of glosas", "Recurso de glosas"),
        ("billed", "Billed", "Cobrado"),
        ("would_be_refused", "Would be refused", "Seria glosado"),
        ("unproven", "Not proven", "Sem comprovação"),
        ("unbilled", "Used and not billed", "Usado e não cobrado"),
        ("underbilled", "Billed below the contract", "Cobrado abaixo do contrato"),
        ("perhaps_unbilled", "Perhaps not billed", "Talvez não cobrado"),
        ("refused", "Refused", "Glosado"),
        ("appealed", "Appealed", "Recursado"),
        ("accepted", "Accepted", "Acatado"),
        ("for_a_person", "For a person", "A decidir"),
        ("no_amount", "With no amount of their own", "Sem valor próprio"),
        ("columns", "Result|Item|Amount|Reason|Evidence", "Resultado|Item|Valor|Motivo|Evidências"),
    ],
)
NOT_RUN = Wording("tiss.not_run", en="Not checked ({rules}): {cause}", pt="Não conferido ({rules}): {cause}")
FAULT = Wording("tiss.fault", en="[{code}] {reason}", pt="[{code}] {reason}")
PART = Wording(
    "tiss.part",
    en="Of {refused:money} refused, {accepted:money} is accepted.",
    pt="Dos {refused:money} glosados, acatam-se {accepted:money}.",
)
BY_A_PERSON = Wording("tiss.by_a_person", en="Decided by a person.", pt="Decidido por uma pessoa.")
PAYER_SAYS = Wording("tiss.payer_says", en='The payer says: "{text}"', pt='A operadora diz: "{text}"')
JUSTIFIED = Wording("tiss.justified", en='Justification: "{text}"', pt='Justificativa: "{text}"')


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    description: str
    amount: Decimal | None
    reasons: Sequence[Reason]
    conclusion: Sequence[Reason]
    citations: Sequence[Citation]


@dataclass(frozen=True, slots=True, kw_only=True)
class Digest:
    subject: str
    """`check` or `appeal`. Like the keys below, it is one of the `LABELS`."""
    lot: str
    alerts: Sequence[Reason]
    alert_citations: Sequence[Citation] = ()
    totals: dict[str, Decimal]
    sections: dict[str, list[Entry]]
    notes: Sequence[Reason]

    def files(self, *, case: str, language: Language = "en") -> dict[str, bytes]:
        """The spreadsheet and the page, by file name."""
        words = Words(language)
        said = {name: label().say(language) for name, label in LABELS.items()}
        page = render_page(__package__, words, digest=self, case=case, said=said, xml_fields=xml_fields)
        stem = "recurso" if self.subject == "appeal" else self.subject
        return {f"{stem}.xlsx": self._spreadsheet(words, said), f"{stem}.html": page.encode()}

    def _spreadsheet(self, words: Words, said: dict[str, str]) -> bytes:
        """An appeal's has the blank columns in which a person changes it."""
        name, *blank = (column.name for column in CHANGE_COLUMNS) if self.subject == "appeal" else (words["guide"],)
        rows: Iterator[list[Cell]] = (
            [
                entry.name,
                said[section],
                entry.description,
                entry.amount,
                " ".join(map(words.say, (*entry.reasons, *entry.conclusion))),
                words.places(entry.citations),
                *[None] * len(blank),
            ]
            for section, entries in self.sections.items()
            for entry in entries
        )
        content = io.BytesIO()
        with workbook(content) as book:
            write_table(book, said[self.subject], [name, *said["columns"].split("|"), *blank], rows, words.language)
        return content.getvalue()


def digest_of_check(checkup: Checkup) -> Digest:
    causes, rules = {}, defaultdict(list)
    for each in checkup.not_run:
        causes[each.cause.code] = each.cause
        rules[each.cause.code].append(each.rule)
    return Digest(
        subject="check",
        lot=checkup.lot,
        alerts=[FAULT(code=each.code, reason=each.reason) for each in checkup.findings],
        totals=checkup.totals,
        sections={category: [*map(_correction, checkup.of(category))] for category in CATEGORIES},
        notes=[*checkup.notes, *(NOT_RUN(rules=rules[code], cause=cause) for code, cause in causes.items())],
    )


def digest_of_appeal(appeal: Appeal, *, today: date) -> Digest:
    outcomes = ("appealed", "for_a_person", "accepted", "no_amount")
    return Digest(
        subject="appeal",
        lot=appeal.protocols[0].lot,
        alerts=[appeal.deadline(today)],
        alert_citations=[appeal.time_limit.citation] if appeal.time_limit and appeal.time_limit.citation else [],
        totals=appeal.totals,
        sections={name: [_position(each) for each in appeal.positions if each.outcome == name] for name in outcomes},
        notes=appeal.notes,
    )


def _correction(each: Correction) -> Entry:
    name = f"{each.guide}/{each.sequence}" if each.sequence else each.guide
    codes = f" [{', '.join(each.glosa_codes)}]" if each.glosa_codes else ""
    return Entry(name, f"{each.code} {each.description}{codes}", each.amount, each.reasons, each.fixes, each.citations)


def _position(each: Position) -> Entry:
    refusal = each.refusal
    conclusion = (
        (each.by_a_person, BY_A_PERSON()),
        (each.appealed and each.accepted, PART(refused=refusal.amount, accepted=each.accepted)),
        (each.justification, JUSTIFIED(text=each.justification)),
    )
    return Entry(
        each.name,
        f"{refusal.item.code} {refusal.item.description}" if refusal.item else "",
        each.appealed or refusal.amount,
        [*([PAYER_SAYS(text=refusal.said)] if refusal.said else []), *each.weighing.reasons],
        [reason for applies, reason in conclusion if applies],
        (*each.weighing.citations, refusal.citation),
    )
