"""The report as it stands once people's decisions are applied to the audit's verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_CEILING, Decimal
from itertools import count, takewhile
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationError, field_validator

from lastro import Case, Money, Value, Wording
from lastro.flows.audit.bill import ZERO, Kind, add
from lastro.flows.audit.catalogue import BY_AUDIT
from lastro.flows.audit.contests import Contests, turn
from lastro.flows.audit.deciding import consequences
from lastro.flows.audit.deciding.consequences import Fate, fate_of
from lastro.flows.audit.deciding.keys import change_in, keyed, parts_of, place_of, seal_of, standing_in, standing_of
from lastro.flows.audit.deciding.rulings import BY_A_PERSON, GLOSA_CODE, Action, Decisions, Entry, Ruling, typed_amount
from lastro.flows.audit.exchange.causes import codes_in
from lastro.flows.audit.report import HELD_BY_A_PERSON, SIGNATURE_LAPSED, Item, Report, cause_name, totals_of
from lastro.flows.audit.rules.inclusions import CONTAINER_IN_DOUBT
from lastro.flows.audit.verdicts import Glosa
from lastro.reviews import Decision

_BY_HAND = ("refuse", "part")
_MOST_ROUNDS = 12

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

    @field_validator("due", mode="before")
    @classmethod
    def _as_typed(cls, due: object) -> object:
        """As `--due` and the sheet take it."""
        return typed if isinstance(due, str) and (typed := typed_amount(due)) is not None else due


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
        items = _settled(report, entries)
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


class _Given(NamedTuple):
    ruling: Ruling
    on: str
    """What other decisions had changed of the line by then, as `change_in` gives it."""


def _settled(report: Report, entries: Sequence[Entry]) -> tuple[Item, ...]:
    """A decision changes the lines that rest on its own, and those may change others, so it goes on until none does."""
    given = defaultdict(list)
    for entry in entries:
        for written, change in map(parts_of, entry.lines):
            given[written].append(_Given(entry.ruling, change))
    places = {place_of(key): entry.ruling for entry in entries for key in entry.lines}
    lines = [(given[key], places.get(place_of(key))) for key, _ in keyed(report.items)]
    verdicts = [item.verdict for item in report.items]
    asked = {each.line for verdict in verdicts for case in (verdict, *verdict.otherwise) for each in case.premises}
    # What a person would pay is first taken as paid: the line that it displaces may hold the very day that it needs.
    fates = {line: Fate.PAID for line in asked if any(each.ruling.choice == "pay" for each in lines[line][0][-1:])}
    unsettled: dict[int, Fate] = {}
    for rounds in count(1):
        items = _Settlement(report, lines, fates).items()
        now = {line: fate for line in asked if (fate := fate_of(verdicts[line], items[line]))} | unsettled
        if now == fates:
            break
        if rounds >= _MOST_ROUNDS:
            unsettled |= {line: Fate.UNSETTLED for line in asked if now.get(line) != fates.get(line)}
        fates = now | unsettled
    return items


class _Settlement:
    """Applies the rulings once, given the fates of the lines that others rest on."""

    def __init__(
        self, report: Report, lines: Sequence[tuple[Sequence[_Given], Ruling | None]], fates: Mapping[int, Fate]
    ) -> None:
        self._report, self._lines, self._fates, self._contests = report, lines, fates, Contests()
        self._found = [consequences.given(fates, item, report.items) for item in report.items]
        self._settled: dict[int, Item] = {}

    def items(self) -> tuple[Item, ...]:
        for item in self._found:
            self._give_back(item)
        for item in sorted(self._found, key=self._turn):
            self._item(item.verdict.line)
        return tuple(self._settled[line] for line in range(len(self._lines)))

    def _turn(self, item: Item) -> tuple[object, ...]:
        """At a limit: the amounts that people set, the lines that had their whole share, and then the others."""
        verdict, shares = item.verdict, (item.first or item.verdict).shares
        by_hand = any(each.ruling.choice in _BY_HAND for each in self._lines[verdict.line][0][-1:])
        had_all = bool(shares) and not any(share.short for share in shares)
        return not by_hand, not had_all, bool(verdict.pending), *turn(verdict, item.day)

    def _give_back(self, item: Item) -> None:
        """A line that is judged anew asks for its share anew."""
        for share in item.first.shares if item.first and not item.verdict.shares else ():
            self._contests.use(share.pool, -share.units)

    def _item(self, line: int) -> Item:
        if line not in self._settled:
            item, (given, in_its_place) = self._found[line], self._lines[line]
            self._settled[line] = item  # so that lines which include each other in a ring stay pending
            if not item.first and any(
                each.short and self._contests.has_room(each.pool) for each in item.verdict.shares
            ):
                item = consequences.given(self._fates, item, self._report.items, freed=True)
                self._give_back(item)
            item, rulings = self._after(item, given)
            self._count(item)
            self._settled[line] = item if rulings else _lapsed(item, in_its_place)
        return self._settled[line]

    def _after(self, item: Item, given: Sequence[_Given]) -> tuple[Item, list[Ruling]]:
        """The line as it stands, and the rulings that still hold on it."""
        containers = [(self._item(each.line), each.glosa) for each in item.verdict.included_in]
        payer = next((each for each in containers if each[0].verdict.due > 0), None)
        item = item if payer else self._admitted(item)
        rulings = _holding(given, item)
        last, found = rulings[-1] if rulings else None, item.verdict
        if last and last.choice != "pay":
            return ruled(item, last, self._report.tiss_version), rulings
        if payer:
            return _paid_through(item, *payer, last), rulings
        if not last:
            return item, rulings
        unnamed = _unnamed(found.doubts, rulings)
        awaited = [CONTAINER_IN_DOUBT.code] if any(each.verdict.pending for each, _ in containers) else []
        if not (doubts := tuple(dict.fromkeys((*unnamed, *awaited)))):
            return ruled(item, last, self._report.tiss_version), rulings
        said = _PARTLY(by=last.by, day=last.at.date(), reason=last.reason, causes=[*map(cause_name, doubts)])
        verdict = replace(found, doubts=doubts, reasons=(said, *found.reasons))
        # With no ruling it is put to a person again. Waiting only for another item, it need not be.
        return replace(item, verdict=verdict, found=found, ruling=None if unnamed else last), rulings

    def _admitted(self, item: Item) -> Item:
        if not (contest := item.verdict.contest):
            return item
        found, first = self._contests.admit(item.verdict), item.first
        cut_by = {glosa.rule for glosa in found.glosas or found.if_paid if glosa not in contest.alone}
        if rules := [limit.rule for limit in contest.limits if limit.proposed and limit.rule in cut_by]:
            found, first = consequences.left_open(found, rules), first or item.verdict
        return replace(item, verdict=found, first=first)

    def _count(self, item: Item) -> None:
        """Set what the line has of each limit to what it is paid in the end."""
        found, verdict, written = item.audited, item.verdict, item.first or item.audited
        if verdict.pending or not item.found:
            return
        limits = (limit for case in (found, *written.otherwise) if case.contest for limit in case.contest.limits)
        had = {limit.pool: ZERO for limit in limits} | {share.pool: share.units for share in found.shares}
        if found.contest:
            had |= {limit.pool: self._contests.taken.get(found.line, ZERO) for limit in found.contest.limits}
        expected = found.due or found.pending - add(glosa.amount for glosa in found.if_paid)
        for pool, units in had.items():
            self._contests.use(pool, _units_paid(item, units, expected) - units)


def _units_paid(item: Item, units: Decimal, expected: Decimal) -> Decimal:
    """For what is due, where `units` were worth `expected`. Any part of a unit counts as one."""
    due, contest, quantity = item.verdict.due, item.audited.contest, item.quantity or ZERO
    if due <= 0 or due == expected:
        return units if due > 0 else ZERO
    if not (units and expected):
        alone = item.billed - add(glosa.amount for glosa in contest.alone) if contest else ZERO
        units, expected = (contest.units, alone) if contest and alone else (quantity, item.billed)
    return min((units * due / expected).to_integral_value(ROUND_CEILING), quantity)


def _holding(given: Sequence[_Given], item: Item) -> list[Ruling]:
    """A ruling on other findings holds if it sets the amount itself, or as far as it settled doubts by paying."""
    now, written, rulings = change_in(item), item.first or item.verdict, []
    for ruling, on in given:
        settles_doubts = ruling.choice == "pay" and (written.pending or (on and standing_in(on) != "judged"))
        if settles_doubts and not item.verdict.pending:
            rulings.append(replace(ruling, choice="confirm"))  # or it would lift glosas that were never in doubt
        elif on == now or ruling.choice in (*_BY_HAND, "hold"):
            rulings.append(ruling)
        elif settles_doubts and written.pending:
            rulings.append(replace(ruling, causes=ruling.causes or tuple(map(cause_name, written.doubts))))
        else:
            rulings.clear()
    return rulings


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
    items = dict(keyed(report.items, lambda item: report.waits(item) or _is_tied(item))) if answered else {}
    entries = [entry for decision in answered for entry in _entries_of(decision, items)]
    return sorted([*entries, *decisions.entries], key=lambda entry: entry.ruling.at)


def _is_tied(item: Item) -> bool:
    return bool(item.verdict.premises or item.verdict.shares)


def action_for(choice: str, item: Item) -> Action:
    """What a review's choice does to a line. To approve never refuses more, and to reject never pays more."""
    return _action(choice, standing_of(item.audited))


def _action(choice: str, standing: str) -> Action:
    if choice == "approve":
        return "confirm" if standing == "judged" else "pay"
    if choice == "reject":
        return "confirm" if standing == "proposed" else "refuse"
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
    known = ((items[key], change) for key, change in map(parts_of, decision.about) if key in items)
    item, change = next(known, (None, ""))
    standing = standing_in(change) if change else item and standing_of(item.audited)
    action = _action(decision.choice, standing) if standing else "hold"  # with none, it only shows as lapsed
    ruling = Ruling(choice=action, by=decision.by, reason=decision.reason, at=decision.at)
    if not (item and decision.answer):
        yield Entry(ruling, decision.about)
        return
    with suppress(ValidationError):  # an answer that is not accepted is asked for again
        answer = Answer.model_validate_json(decision.answer)
        if is_share_of(item.billed, answer.due):
            yield Entry(replace(ruling, due=answer.due, code=answer.code), decision.about)
