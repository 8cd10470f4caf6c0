"""An audit's result: every item with its verdict, and what is still open."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from lastro import Citation, Money, Reason, Value, Wording
from lastro.flows.audit.background.authorisations import EMPTY_FILE
from lastro.flows.audit.bill import ZERO, Guide, Sparse, add
from lastro.flows.audit.deciding.rulings import Precedent, Ruling, Signature
from lastro.flows.audit.documents import UNREAD_CHART, Document
from lastro.flows.audit.doubts import AUDITOR, BILLING, DOUBTS, doubt
from lastro.flows.audit.verdicts import Finding, Glosa, NotRun, Verdict
from lastro.formats import Language

HELD = Wording(
    "audit.held",
    en="{why} All its lines are pending. Ask for a corrected guide.",
    pt="{why} Todas as linhas dela ficam pendentes. Peça a guia corrigida.",
)
HELD_BY_A_PERSON = doubt(
    "held_by_a_person",
    to=AUDITOR,
    en=("A person left the line pending.", "left pending by a person. Settle what their reason asks for."),
    pt=(
        "Uma pessoa manteve a linha pendente.",
        "pendente por decisão de uma pessoa. Resolva o que o motivo dela pede.",
    ),
)
SIGNATURE_LAPSED = Wording(
    "audit.deciding.signature_lapsed",
    en="{by} signed this lot on {day:date}. It has changed since, and must be signed again.",
    pt="{by} assinou este lote em {day:date}. Ele mudou desde então, e precisa de nova assinatura.",
)
_UNREAD_CONTRACT = Wording(
    "audit.unread_contract",
    en="Of the contract, {files} was not read, or not applied whole. The notes say why.",
    pt="Do contrato, {files} não foi lido, ou não foi aplicado por inteiro. As observações dizem por quê.",
)
_WARNINGS = {each.code for each in (UNREAD_CHART, EMPTY_FILE, SIGNATURE_LAPSED)}
FINDING = Wording(
    "audit.finding",
    en="{reason} Code {code} ({rule}); no money is held for it.",
    pt="{reason} Código {code} ({rule}); nada fica retido por isso.",
)


@dataclass(frozen=True, slots=True)
class Totals:
    billed: Money
    due: Money
    refused: Money
    pending: Money

    def to_json(self) -> dict[str, str]:
        return {name: f"{getattr(self, name):.2f}" for name in self.__slots__}


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    guide: str
    sequence: int
    table: str
    code: str
    description: str
    team_roles: tuple[str, ...]
    day: date | None
    quantity: Decimal | None
    unit_price: Decimal | None
    billed: Money
    verdict: Verdict
    """As it stands, after any decision."""
    ruling: Ruling | None = None
    found: Verdict | None = None
    """The audit's own verdict, where a ruling has taken its place."""
    precedents: tuple[Precedent, ...] = ()
    first: Sparse[Verdict | None] = None
    """Private. The verdict as it was written, where a decision on another line has changed what the audit finds."""

    @property
    def audited(self) -> Verdict:
        return self.found or self.verdict

    @property
    def objections(self) -> tuple[Glosa, ...]:
        """What the audit refused, or proposes to."""
        found = self.audited
        return found.proposal.glosas if found.proposal else found.glosas

    @property
    def reasons(self) -> tuple[Reason, ...]:
        return (*self.verdict.reasons, *(each.reason for each in self.precedents))

    @property
    def citations(self) -> tuple[Citation, ...]:
        return (*self.verdict.citations, *(each.citation for each in self.precedents))

    @property
    def glosa_codes(self) -> list[str]:
        return list(dict.fromkeys(glosa.code for glosa in self.verdict.glosas))

    def reason(self, language: Language = "en") -> str:
        return " ".join(reason.say(language) for reason in self.reasons)

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        verdict = self.verdict
        return {
            "guide": self.guide,
            "sequence": self.sequence,
            "table": self.table,
            "code": self.code,
            "description": self.description,
            "team_roles": self.team_roles,
            "date": self.day and self.day.isoformat(),
            "quantity": _plain(self.quantity),
            "supported_quantity": _plain(verdict.supported),
            "verdict": verdict.label,
            **Totals(self.billed, verdict.due, verdict.refused, verdict.pending).to_json(),
            "glosa_codes": self.glosa_codes,
            "glosas": [*map(_glosa_json, verdict.glosas)],
            "proposed": [*map(_glosa_json, verdict.proposal.glosas if verdict.proposal else ())],
            "passed": verdict.passed,
            "reason": self.reason(language),
            "citations": [citation.to_json() for citation in self.citations],
            "causes": [*map(cause_name, verdict.doubts)],
            "decision": self.ruling and self.ruling.to_json(),
        }


@dataclass(frozen=True, slots=True)
class Matter:
    """Something still open, and who can settle it."""

    reason: Reason
    to: str
    cause: str = ""
    """As `lastro bill decide --cause` takes it."""
    amount: Money = ZERO
    lines: int = 0

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "request": self.reason.say(language),
            "to": self.to,
            "cause": self.cause or None,
            "amount": f"{self.amount:.2f}",
            "lines": self.lines,
        }


class Report(Value):
    answer_fields: ClassVar = ("totals", "items.code", "items.verdict.due", "items.verdict.refused")
    """Private."""

    bill: str
    """The bill's file name."""
    bill_version: str
    issued: date
    from_tiss: bool
    tiss_version: str
    """Whose glosa codes are used."""
    provider: str
    payer: str
    lot: str
    hash: str | None
    guides: tuple[Guide, ...]
    documents: tuple[Document, ...]
    totals: Totals
    items: tuple[Item, ...]
    unbalanced: tuple[Matter, ...]
    """What is wrong with the bill's totals, and holds no line."""
    not_run: tuple[NotRun, ...]
    findings: tuple[Finding, ...] = ()
    passed: tuple[str, ...] = ()
    """The rules about the file as a whole that found nothing."""
    notes: tuple[Reason, ...]
    hints: tuple[Reason, ...]
    """For whoever runs the audit. They stay out of the files that go to the other party."""
    review_above: Money | None = None
    signature: Signature | None = None
    zone: str = "UTC"
    """Private. The tenant's, in which the times of rulings and signatures are given."""

    @property
    def warnings(self) -> list[Reason]:
        """What must be read before any amount: files that are unread or empty, and a signature that no longer holds."""
        unread = [each.name for each in self.documents if each.unread and each.part == "contract"]
        noted = [note for note in self.notes if note.code in _WARNINGS]
        return [*noted, *([_UNREAD_CONTRACT(files=unread)] if unread else [])]

    @property
    def matters(self) -> tuple[Matter, ...]:
        """The documents to request, the most money first."""
        return (*self.requests_for(self.items), *self.unbalanced)

    def requests_for(self, items: Sequence[Item]) -> list[Matter]:
        """One for each cause of pending money, and for each held guide. A line with two causes is in both."""
        pending = defaultdict(list)
        for item in items:
            for code in dict.fromkeys(item.verdict.doubts) if item.verdict.pending else ():
                pending[code, "" if code in DOUBTS else item.guide].append(item)
        return sorted((self._request(code, each) for (code, _), each in pending.items()), key=lambda each: -each.amount)

    def _request(self, code: str, items: Sequence[Item]) -> Matter:
        amount = add(item.verdict.pending for item in items)
        if cause := DOUBTS.get(code):
            reason, to = cause.open_point([*map(self.name_of, items)], amount), cause.to
        else:
            reason, to = HELD(why=items[0].audited.reasons[0]), BILLING
        return Matter(reason, to, cause_name(code), amount, len(items))

    def name_of(self, item: Item) -> str:
        """Private."""
        return f"{item.guide}/{item.sequence}" if len(self.guides) > 1 else str(item.sequence)

    def above_the_limit(self) -> list[Item]:
        """Private. The lines that wait for a person for their amount alone, the largest first."""
        return sorted((item for item in self.items if self.waits(item) and not item.verdict.pending), key=self.urgency)

    def urgency(self, item: Item) -> tuple[bool, Decimal, Decimal]:
        """Private. Sorts what is open first, by the money at stake, and then the rest by what is refused."""
        is_open = bool(item.verdict.pending) or self.waits(item)
        return not is_open, -abs(item.billed if is_open else item.verdict.refused), -item.billed

    def waits(self, item: Item) -> bool:
        """Private. Whether the line is still to be put to a person."""
        above = self.review_above is not None and item.billed > self.review_above
        return not item.ruling and (above or bool(item.verdict.pending))

    def not_run_by_cause(self) -> list[tuple[list[str], Reason, int]]:
        """Private. (rules, cause, lines). One missing input keeps several rules from running."""
        groups = defaultdict(list)
        for each in self.not_run:
            groups[each.cause.code, each.lines].append(each)
        return [([each.rule for each in group], group[0].cause, group[0].lines) for group in groups.values()]

    def refused_by_cause(self) -> list[tuple[str, str, int, Decimal]]:
        """Private. (rule, glosa code, lines, amount), the largest amount first."""
        amounts = defaultdict(list)
        for glosa in (glosa for item in self.items for glosa in item.verdict.glosas):
            amounts[glosa.rule, glosa.code].append(glosa.amount)
        causes = [(rule, code, len(each), add(each)) for (rule, code), each in amounts.items()]
        return sorted(causes, key=lambda cause: -cause[3])

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "totals": self.totals.to_json(),
            "items": [item.to_json(language) for item in self.items],
            "requests": [matter.to_json(language) for matter in self.matters],
            "above_limit": [*map(self.name_of, self.above_the_limit())],
            "signature": self.signature and {"by": self.signature.by, "at": self.signature.at.isoformat()},
            "tiss_version": self.tiss_version,
            "issued": self.issued.isoformat(),
            "hash": self.hash,
            "guides": [
                {
                    "guide": guide.number,
                    "type": guide.layout,
                    "sum_of_items": str(guide.added),
                    "declared_total": None if guide.declared is None else str(guide.declared),
                    "held": guide.held is not None,
                }
                for guide in self.guides
            ],
            "documents": [
                {
                    "part": each.part,
                    "source": each.name,
                    "version": each.version,
                    "rows": each.rows,
                    "collection": each.collection or None,
                    "valid_from": each.first_day and each.first_day.isoformat(),
                    "valid_until": each.last_day and each.last_day.isoformat(),
                }
                for each in self.documents
            ],
            "findings": [each.to_json(language) for each in self.findings],
            "file_passed": self.passed,
            "rules_not_run": [each.to_json(language) for each in self.not_run],
            "warnings": [warning.say(language) for warning in self.warnings],
            "notes": [note.say(language) for note in self.notes],
            "hints": [hint.say(language) for hint in self.hints],
        }


def totals_of(items: Sequence[Item]) -> Totals:
    return Totals(
        billed=add(item.billed for item in items),
        due=add(item.verdict.due for item in items),
        refused=add(item.verdict.refused for item in items),
        pending=add(item.verdict.pending for item in items),
    )


def cause_name(code: str) -> str:
    return code.removeprefix("audit.")


def _glosa_json(glosa: Glosa) -> dict[str, str]:
    return {"rule": glosa.rule, "code": glosa.code, "amount": str(glosa.amount)}


def _plain(number: Decimal | None) -> str | None:
    return None if number is None else f"{number.normalize():f}"
