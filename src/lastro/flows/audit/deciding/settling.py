"""The report as it stands once people's decisions are applied to the audit's verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationError

from lastro import Case, Money, Value, Wording
from lastro.flows.audit.bill import ZERO, Kind, add
from lastro.flows.audit.catalogue import BY_AUDIT
from lastro.flows.audit.contests import Contests, turn
from lastro.flows.audit.deciding.keys import keyed, place_of, seal_of
from lastro.flows.audit.deciding.rulings import BY_A_PERSON, GLOSA_CODE, Action, Decisions, Entry, Ruling
from lastro.flows.audit.exchange.causes import codes_in
from lastro.flows.audit.report import HELD_BY_A_PERSON, SIGNATURE_LAPSED, Item, Report, cause_name, totals_of
from lastro.flows.audit.rules.inclusions import CONTAINER_IN_DOUBT
from lastro.flows.audit.verdicts import Glosa
from lastro.reviews import Decision

DONE: dict[str, Wording] = {
    action: Wording(f"audit.deciding.done.{action}", en, pt)
    for action, en, pt in [
        ("pay", "Paid", "Pago"),
        ("refuse", "Refused", "Glosado"),
        ("part", "Paid in part", "Pago em parte"),
        ("hold", "Left pending", "Mantido pendente"),
        ("confirm", "Confirmed", "Confirmado"),
    ]
}
_RULED = Wording(
    "audit.deciding.ruled",
    en="{done} by {by} on {day:date}: “{reason}”. The audit had found:",
    pt="{done} por {by} em {day:date}: “{reason}”. A auditoria havia apurado:",
)
_PARTLY = Wording(
    "audit.deciding.partly_settled",
    en="{by} would pay it ({day:date}: “{reason}”), and it still waits for {causes}. The audit had found:",
    pt="{by} decidiu pagar ({day:date}: “{reason}”), e ainda falta resolver {causes}. A auditoria havia apurado:",
)
_THROUGH = Wording(
    "audit.deciding.paid_through",
    en="Refused, since item {item}, which includes it, is paid. The audit had found:",
    pt="Glosado, porque o item {item}, que o inclui, foi pago. A auditoria havia apurado:",
)
_LAPSED = Wording(
    "audit.deciding.lapsed",
    en="The decision of {by} on {day:date} no longer holds, because the line or its evidence has changed.",
    pt="A decisão de {by} em {day:date} deixou de valer, porque a linha ou sua evidência mudou.",
)
_REOPENED = Wording(
    "audit.deciding.reopened",
    en="Signed by {signer} on {signed:date}, and reopened by {by} on {day:date}: “{reason}”.",
    pt="Assinado por {signer} em {signed:date}, e reaberto por {by} em {day:date}: “{reason}”.",
)
_UNKNOWN_CODES = Wording(
    "audit.deciding.unknown_codes",
    en="The audit does not know the glosa code {codes} in TISS {version}. Check it in table 38 before signing.",
    pt="A auditoria não conhece o código de glosa {codes} na TISS {version}. Confira-o na tabela 38 antes de assinar.",
)


class Answer(Value):
    """What to pay. The rest is refused, under `code` if one is given."""

    due: Money
    code: Annotated[str, Field(pattern=GLOSA_CODE, coerce_numbers_to_str=True)] | None = None


def report_of(case: Case) -> Report | None:
    """An audit's report with every decision taken so far, even while the case waits. None until there is one."""
    written = case.get(Report)
    return written and settle(written, case.given(Decisions) or Decisions(), case.decisions)


def settle(report: Report, decisions: Decisions, reviewed: Sequence[Decision]) -> Report:
    """The latest ruling on each line prevails. One given on other findings than today's has lapsed."""
    zone = ZoneInfo(report.zone)
    if entries := [
        replace(entry, ruling=replace(entry.ruling, at=entry.ruling.at.astimezone(zone)))
        for entry in all_entries(report, decisions, reviewed)
    ]:
        items = _Settlement(report, entries).items()
        report = report.model_copy(update={"items": items, "totals": totals_of(items)})
    notes = [
        _REOPENED(
            signer=each.signature.by,
            signed=each.signature.at.astimezone(zone).date(),
            by=each.by,
            day=each.at.astimezone(zone).date(),
            reason=each.reason,
        )
        for each in decisions.reopenings
    ]
    chosen = {item.ruling.code for item in report.items if item.ruling and item.ruling.code} if entries else set()
    if unknown := sorted(chosen - codes_in(report.tiss_version)):
        notes.append(_UNKNOWN_CODES(codes=unknown, version=report.tiss_version))
    signature = decisions.signature and replace(decisions.signature, at=decisions.signature.at.astimezone(zone))
    if signature and (signature.seal != seal_of(report.items) or any(map(report.waits, report.items))):
        notes.append(SIGNATURE_LAPSED(by=signature.by, day=signature.at.date()))
        signature = None
    return report.model_copy(update={"signature": signature, "notes": (*notes, *report.notes)})


class _Settlement:
    """Applies the rulings. What one does to a line can turn on the lines that include it, or share a limit with it."""

    def __init__(self, report: Report, entries: Sequence[Entry]) -> None:
        given = defaultdict(list)
        for entry in entries:
            for key in entry.lines:
                given[key].append(entry.ruling)
        places = {place_of(key): entry.ruling for entry in entries for key in entry.lines}
        self._version, self._contests = report.tiss_version, Contests()
        self._lines = [(item, given[key], places.get(place_of(key))) for key, item in keyed(report.items)]
        self._settled: dict[int, Item] = {}

    def items(self) -> tuple[Item, ...]:
        for item, _, _ in sorted(self._lines, key=lambda each: turn(each[0].verdict, each[0].day)):
            self._item(item.verdict.line)
        return tuple(self._settled[line] for line in range(len(self._lines)))

    def _item(self, line: int) -> Item:
        if line not in self._settled:
            item, rulings, in_its_place = self._lines[line]
            self._settled[line] = item  # so that lines which include each other in a ring stay pending
            item = self._after(item, rulings)
            self._settled[line] = item if rulings else _lapsed(item, in_its_place)
        return self._settled[line]

    def _after(self, item: Item, rulings: Sequence[Ruling]) -> Item:
        last = rulings[-1] if rulings else None
        if last and last.choice != "pay":
            item = ruled(item, last, self._version)
            self._contests.admit(item.audited, due=None if item.verdict.pending else item.verdict.due)
            return item
        containers = [(self._item(each.line), each.glosa) for each in item.verdict.included_in]
        for container, glosa in containers:
            if container.verdict.due > 0:
                return _paid_through(item, container, glosa, last)
        found = self._contests.admit(item.verdict)
        item = item if found is item.verdict else replace(item, verdict=found)
        if not last:
            return item
        unnamed = _unnamed(found.doubts, rulings)
        awaited = [CONTAINER_IN_DOUBT.code] if any(each.verdict.pending for each, _ in containers) else []
        if not (doubts := tuple(dict.fromkeys((*unnamed, *awaited)))):
            return ruled(item, last, self._version)
        said = _PARTLY(by=last.by, day=last.at.date(), reason=last.reason, causes=[*map(cause_name, doubts)])
        verdict = replace(found, doubts=doubts, reasons=(said, *found.reasons))
        # With no ruling it is put to a person again. Waiting only for another item, it need not be.
        return replace(item, verdict=verdict, found=found, ruling=None if unnamed else last)


def _unnamed(doubts: Sequence[str], rulings: Sequence[Ruling]) -> list[str]:
    """The doubts that the latest payments, taken together, do not settle."""
    payments = list(takewhile(lambda ruling: ruling.choice == "pay", reversed(rulings)))
    return [code for code in doubts if all(each.causes and cause_name(code) not in each.causes for each in payments)]


def _paid_through(item: Item, container: Item, glosa: Glosa, ruling: Ruling | None) -> Item:
    found = item.audited
    verdict = replace(
        found,
        refused=item.billed,
        pending=ZERO,
        glosas=(glosa,),
        proposal=None,
        doubts=(),
        reasons=(_THROUGH(item=container.sequence), *found.reasons),
    )
    return replace(item, verdict=verdict, found=found, ruling=ruling)


def all_entries(report: Report, decisions: Decisions, reviewed: Sequence[Decision]) -> list[Entry]:
    """Those of the reviews and those taken outside them, the oldest first."""
    answered = [decision for decision in reviewed if decision.about]
    items = dict(keyed(report.items, report.waits)) if answered else {}
    entries = [entry for decision in answered for entry in _entries_of(decision, items)]
    return sorted([*entries, *decisions.entries], key=lambda entry: entry.ruling.at)


def action_for(choice: str, item: Item) -> Action:
    """What a review's choice does to a line. To approve never refuses more, and to reject never pays more."""
    if choice == "approve":
        return "pay" if item.audited.pending else "confirm"
    if choice == "reject":
        return "confirm" if item.audited.proposal else "refuse"
    return "part" if choice == "edit" else "hold"


def is_share_of(billed: Decimal, due: Decimal) -> bool:
    return min(billed, ZERO) <= due <= max(billed, ZERO)


def glosas_after(
    item: Item, action: Action, tiss_version: str, due: Decimal | None = None, code: str | None = None
) -> tuple[Glosa, ...]:
    """What stands refused. Unless the person names a code, a rule's glosa keeps its own."""
    found = item.audited
    own = item.objections
    if action == "confirm":
        return own
    if action == "pay":
        return found.if_paid  # these rest on nothing that the person was asked about
    if action == "hold" or not (refused := item.billed - (due or ZERO)):
        return ()
    glosas = []
    for glosa in () if code else own:
        if amount := min(glosa.amount, refused):
            glosas.append(glosa if amount == glosa.amount else Glosa(glosa.rule, glosa.code, amount))
            refused -= amount
    usual = BY_AUDIT.pick(tiss_version, Kind.OTHER)
    return (*glosas, Glosa(BY_A_PERSON, code or usual, refused)) if refused else tuple(glosas)


def ruled(item: Item, ruling: Ruling, tiss_version: str) -> Item:
    found = item.audited
    glosas = glosas_after(item, ruling.choice, tiss_version, ruling.due, ruling.code)
    refused, held = add(glosa.amount for glosa in glosas), ruling.choice == "hold"
    done = ruling.choice if ruling.choice != "part" else "pay" if not refused else "part" if ruling.due else "refuse"
    said = _RULED(done=DONE[done](), by=ruling.by, day=ruling.at.date(), reason=ruling.reason)
    verdict = replace(
        found,
        due=ZERO if held else item.billed - refused,
        refused=refused,
        pending=item.billed if held else ZERO,
        glosas=glosas,
        proposal=found.proposal if held else None,
        doubts=(found.doubts or (HELD_BY_A_PERSON.code,)) if held else (),
        reasons=(said, *found.reasons),
    )
    return replace(item, verdict=verdict, ruling=ruling, found=found)


def _lapsed(item: Item, ruling: Ruling | None) -> Item:
    if not ruling:
        return item
    reasons = (*item.verdict.reasons, _LAPSED(by=ruling.by, day=ruling.at.date()))
    return replace(item, verdict=replace(item.verdict, reasons=reasons))


def _entries_of(decision: Decision, items: dict[str, Item]) -> Iterator[Entry]:
    """The lines of one review are alike, so any that is still as it was says what the choice meant."""
    item = next((items[key] for key in decision.about if key in items), None)
    action = action_for(decision.choice, item) if item else "hold"  # with none, it only shows as lapsed
    ruling = Ruling(choice=action, by=decision.by, reason=decision.reason, at=decision.at)
    if not (item and decision.answer):
        yield Entry(ruling, decision.about)
        return
    with suppress(ValidationError):  # an answer that is not accepted is asked for again
        answer = Answer.model_validate_json(decision.answer)
        if is_share_of(item.billed, answer.due):
            yield Entry(replace(ruling, due=answer.due, code=answer.code), decision.about)
