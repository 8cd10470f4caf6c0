"""The hospital's position on each glosa of a demonstrativo, and the day by which to appeal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field

from lastro import Citation, File, Money, Problem, Reason, Value, Wording
from lastro.flows.audit.bill import ZERO, add
from lastro.flows.audit.exchange.grounds import Weighing
from lastro.flows.audit.exchange.received import Demonstrativo, Protocol, Refusal, refused_by
from lastro.flows.audit.exchange.writing import fitted, latin
from lastro.flows.audit.export.words import Words
from lastro.flows.audit.terms.model import Deadline, Terms
from lastro.formats import Language, to_cents
from lastro.readers import Column, Source

Outcome = Literal["appealed", "accepted", "for_a_person", "no_amount"]

CHANGE_COLUMNS = (
    Column("glosa", "code", required=True),
    Column("recursar", "number"),
    Column("justificativa"),
    Column("codigo_recurso", "code"),
)

BAD_CHANGE = Problem(
    "tiss_bad_appeal",
    en=("The appeal of {glosa} cannot be made: {cause}", "Correct it in --appeal or in the --appeals table."),
    pt=("O recurso de {glosa} não pode ser feito: {cause}", "Corrija-o em --appeal ou na tabela de --appeals."),
)
NO_SUCH_GLOSA = Wording(
    "tiss.no_such_glosa",
    en="no glosa has that name. They are named as in {example}.",
    pt="nenhuma glosa tem esse nome. Os nomes são como {example}.",
)
TWICE = Wording("tiss.appealed_twice", en="it is given twice.", pt="ele aparece duas vezes.")
OUT_OF_RANGE = Wording(
    "tiss.out_of_range",
    en="the amount must be in centavos, from zero to the {limit:money} refused.",
    pt="o valor deve ser em centavos, de zero até os {limit:money} glosados.",
)
NEEDS_WORDS = Wording("tiss.needs_words", en="it needs your justification.", pt="falta a sua justificativa.")
NEEDS_A_CODE = Wording(
    "tiss.needs_a_code",
    en="the payer gave no code, so codigo_recurso must give one.",
    pt="a operadora não informou código, e codigo_recurso deve trazer um.",
)
TOO_WORDY = Wording(
    "tiss.too_wordy",
    en="the justification has {length} characters, and this TISS version takes {limit}.",
    pt="a justificativa tem {length} caracteres, e esta versão do TISS aceita {limit}.",
)
DUE_BY = Wording("tiss.due_by", en="Appeal by {day:date}. {basis}", pt="Recorra até {day:date}. {basis}")
PASSED = Wording(
    "tiss.deadline_passed",
    en="The deadline passed on {day:date}, and the payer may refuse the appeal (code 2909). {basis}",
    pt="O prazo venceu em {day:date}, e a operadora pode recusar o recurso (código 2909). {basis}",
)
NO_DEADLINE = Wording(
    "tiss.no_deadline",
    en="The deadline is unknown, as no confirmed term of the contract sets one. Give --deadline or --days.",
    pt="O prazo é desconhecido, pois nenhum termo confirmado do contrato o fixa. Informe --deadline ou --days.",
)
AS_GIVEN = Wording("tiss.as_given", en="The date was given.", pt="A data foi informada.")
COUNTED = Wording(
    "tiss.counted", en="{days} calendar days from {start:date}.", pt="{days} dias corridos desde {start:date}."
)
BY_CLAUSE = Wording("tiss.by_clause", en="Clause {clause}: {counted}", pt="Cláusula {clause}: {counted}")


class Change(Value):
    """A person's word on one glosa."""

    glosa: str
    amount: Decimal | None = None
    """Zero accepts the glosa. By default, all that it refuses."""
    words: str = ""
    code: str = ""
    """For a glosa that came with none."""


class Received(Value):
    """A demonstrativo, and what the hospital knows about answering it."""

    demonstrativo: File
    deadline: date | None = None
    days: int | None = Field(default=None, ge=0, le=3650)
    """In place of the contract's term."""
    notified: date | None = None
    """When the days start to count. By default, the demonstrativo's own date."""
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, slots=True)
class TimeLimit:
    last_day: date
    basis: Reason
    citation: Citation | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Position:
    name: str
    protocol: int
    """Its index in `Appeal.protocols`."""
    refusal: Refusal
    weighing: Weighing
    appealed: Money
    accepted: Money
    justification: str = ""
    """As it goes to the payer: in Portuguese, and within the version's limit."""
    by_a_person: bool = False

    @property
    def outcome(self) -> Outcome:
        if self.appealed or self.accepted:
            return "appealed" if self.appealed else "accepted"
        return "for_a_person" if self.refusal.amount else "no_amount"

    def to_json(self, language: Language) -> dict[str, Any]:
        refusal, item = self.refusal, self.refusal.item
        return {
            "glosa": self.name,
            "level": refusal.level,
            "guide": refusal.guide and refusal.guide.number,
            "sequence": item and item.sequence,
            "code": item and item.code,
            "glosa_codes": refusal.codes,
            "outcome": self.outcome,
            "refused": f"{refusal.amount:.2f}",
            "appealed": f"{self.appealed:.2f}",
            "accepted": f"{self.accepted:.2f}",
            "justification": self.justification,
            "by_a_person": self.by_a_person,
            "reason": " ".join(reason.say(language) for reason in self.weighing.reasons),
            "citations": [each.to_json() for each in (refusal.citation, *self.weighing.citations)],
        }


class Appeal(Value):
    tiss_version: str
    protocols: tuple[Protocol, ...]
    """Without their glosas, which are in `positions`."""
    positions: tuple[Position, ...]
    time_limit: TimeLimit | None
    notes: tuple[Reason, ...]

    @property
    def totals(self) -> dict[str, Decimal]:
        refused = refused_by(each.refusal for each in self.positions)
        appealed = add(each.appealed for each in self.positions)
        accepted = min(add(each.accepted for each in self.positions), refused - appealed)
        rest = refused - appealed - accepted
        return {"refused": refused, "appealed": appealed, "accepted": accepted, "for_a_person": rest}

    def is_late(self, today: date) -> bool:
        return self.time_limit is not None and today > self.time_limit.last_day

    def deadline(self, today: date) -> Reason:
        if self.time_limit is None:
            return NO_DEADLINE()
        return (PASSED if self.is_late(today) else DUE_BY)(day=self.time_limit.last_day, basis=self.time_limit.basis)

    def to_json(self, today: date, language: Language = "en") -> dict[str, Any]:
        limit = self.time_limit
        return {
            "totals": {name: f"{amount:.2f}" for name, amount in self.totals.items()},
            "deadline": {
                "date": limit and limit.last_day.isoformat(),
                "passed": limit and self.is_late(today),
                "reason": self.deadline(today).say(language),
                "citations": [limit.citation.to_json()] if limit and limit.citation else [],
            },
            "glosas": [each.to_json(language) for each in self.positions],
            "tiss_version": self.tiss_version,
            "notes": [note.say(language) for note in self.notes],
        }


def read_changes(source: Source) -> tuple[Change, ...]:
    """From the appeal's spreadsheet, or any table with its columns. A row left blank changes nothing."""
    return tuple(
        Change(
            glosa=row["glosa"],
            amount=row["recursar"],
            words=row["justificativa"] or "",
            code=row["codigo_recurso"] or "",
        )
        for row in source.table(CHANGE_COLUMNS)
        if row["recursar"] is not None or row["justificativa"] or row["codigo_recurso"]
    )


def time_limit_for(received: Received, terms: Terms, *, issued: date) -> TimeLimit | None:
    """Of clauses that disagree, the shortest, by which the appeal is in time on either reading."""
    if received.deadline:
        return TimeLimit(received.deadline, AS_GIVEN())
    start = received.notified or issued
    if received.days is not None:
        return TimeLimit(start + timedelta(received.days), COUNTED(days=received.days, start=start))
    clauses = [each for each in terms.of(Deadline, start) if each.para == "recurso" and each.confirmado]
    if not clauses:
        return None
    clause = min(clauses, key=lambda each: each.dias)
    basis = BY_CLAUSE(clause=clause.clausula, counted=COUNTED(days=clause.dias, start=start))
    return TimeLimit(start + timedelta(clause.dias), basis, clause.citacao)


def positions_on(
    demonstrativo: Demonstrativo, weighings: Iterable[Weighing], changes: Sequence[Change]
) -> tuple[Position, ...]:
    """Whether a change can be made does not depend on the weighings, so it is known before a case opens."""
    limit = 150 if demonstrativo.tiss_version < "4" else 500
    pairs = zip(_named(demonstrativo.protocols), weighings, strict=True)
    return _with_changes([_position(*glosa, weighing, limit=limit) for glosa, weighing in pairs], changes, limit=limit)


def _named(protocols: Sequence[Protocol]) -> Iterator[tuple[str, int, Refusal]]:
    """Each glosa under a name of its own, such as 0001/3/1705, with its protocol's index."""
    seen: Counter[str] = Counter()
    for index, protocol in enumerate(protocols):
        for refusal in protocol.refusals:
            place = refusal.guide.number if refusal.guide else f"protocolo-{protocol.number}"
            item = str(refusal.item.sequence or refusal.item.code) if refusal.item else ""
            name = "/".join(filter(None, (place, item, "+".join(refusal.codes) or "sem-codigo")))
            seen[name] += 1
            yield name if seen[name] == 1 else f"{name}#{seen[name]}", index, refusal


def _position(name: str, protocol: int, refusal: Refusal, weighing: Weighing, *, limit: int) -> Position:
    text = ""
    if weighing.argument:
        said = f"{weighing.argument.say('pt')} Ver {Words('pt').places(weighing.proof)}"
        quotes = [f'{said}: "{each.quote}"' for each in weighing.proof[:1] if each.row is None]  # a row reads badly
        text = fitted(next((each for each in quotes if len(each) <= limit), f"{said}."), limit)
    return Position(
        name=name,
        protocol=protocol,
        refusal=refusal,
        weighing=weighing,
        appealed=weighing.backed,
        accepted=weighing.conceded,
        justification=text,
    )


def _with_changes(positions: Sequence[Position], changes: Sequence[Change], *, limit: int) -> tuple[Position, ...]:
    """All of them or, if one cannot be made, an `InputError`."""
    by_name = {each.name: each for each in positions}
    for change in changes:
        if (position := by_name.get(change.glosa)) is None:
            raise BAD_CHANGE(glosa=change.glosa, cause=NO_SUCH_GLOSA(example=next(iter(by_name), "0001/3/1705")))
        if position.by_a_person:
            raise BAD_CHANGE(glosa=change.glosa, cause=TWICE())
        by_name[change.glosa] = _changed(position, change, limit)
    asked: defaultdict[Citation, Decimal] = defaultdict(Decimal)
    for each in by_name.values():
        asked[each.refusal.citation] += each.appealed
        if asked[each.refusal.citation] > each.refusal.unpaid:
            raise BAD_CHANGE(glosa=each.name, cause=OUT_OF_RANGE(limit=each.refusal.unpaid))
    return tuple(by_name.values())


def _changed(position: Position, change: Change, limit: int) -> Position:
    refusal, words = position.refusal, latin(change.words)
    amount = refusal.amount if change.amount is None else change.amount
    codes = refusal.codes or tuple(filter(None, [change.code.strip()]))
    faults = (
        (not ZERO <= amount <= refusal.amount or amount != to_cents(amount), OUT_OF_RANGE(limit=refusal.amount)),
        (amount and not words, NEEDS_WORDS()),
        (amount and not codes, NEEDS_A_CODE()),
        (len(words) > limit, TOO_WORDY(length=len(words), limit=limit)),  # a person's words are never cut
    )
    if cause := next((cause for found, cause in faults if found), None):
        raise BAD_CHANGE(glosa=change.glosa, cause=cause)
    return replace(
        position,
        refusal=replace(refusal, codes=codes),
        appealed=to_cents(amount),
        accepted=refusal.amount - to_cents(amount),
        justification=words,
        by_a_person=True,
    )
