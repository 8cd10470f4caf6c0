"""What one sentence says was done with the items that it names. It is understood whole, or not at all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from itertools import groupby, pairwise, takewhile

from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.entries import Act
from lastro.flows.audit.chart.items import Described, Mention
from lastro.flows.audit.chart.tokens import Token

_NOT_GIVEN = {Act.WITHHELD, Act.SUSPENDED}
_SILENT = ("harmless", "diluent", "joint", "date")
_TELLING = ("item", "status", "time", "tick", "blank", "frequency")
_BECAUSE = ("por", "devido", "pois", "porque", "justificativa")
_TAKES_BACK = re.compile(
    rf"\b(?:{v.RETRACTS}|{v.RELENTS}|{v.LATER}|{v.OF_DRUGS}|ja|ontem|amanha|enquanto|ora|hora"
    r"|sistema|papel|manual\w*|contingencia|leitor|esquec\w+)\b"  # only the check may have failed
)


class NotUnderstood(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Dose:
    item: Described
    act: Act
    at: time | None
    units: Decimal | None
    at_least: bool = False
    """It is counted in pairs or envelopes, each of which may hold several billed units."""


def doses_in(tokens: Sequence[Token], *, implied: Act | None, counted: bool) -> list[Dose]:
    """`implied` is what the heading says of a line with no status, and `counted` that a bare number is a quantity."""
    return [dose for clause in _clauses(_once_each(tokens)) for dose in _doses(clause, implied, counted)]


def chosen(mention: Mention, tokens: Sequence[Token]) -> Described:
    """The one billed item that fits the route and the form."""
    forms = {v.ROUTES.get(each.text) or v.FORMS.get(each.text) for each in tokens} - {None, ""}
    fitting = [each for each in mention.candidates if not (each.item.drug and each.form) or forms <= {each.form}]
    if not mention.certain or len(fitting) != 1:
        raise NotUnderstood
    return fitting[0]


def units_in(tokens: Sequence[Token], item: Described, *, counted: bool = False) -> Decimal | None:
    """The billed units that the figures come to, if there are any. Every other token must be known to be harmless."""
    amounts, counts = [], []
    for token, after in pairwise([*tokens, Token("end", "")]):
        if token.kind == "count" or (token.kind == "number" and (counted or _counts(after, item))):
            counts.append(token.value)
        elif token.kind == "amount" and item.item.drug:
            amounts.append(token.value)
        elif token.kind == "number" or not (token.kind in (*_SILENT, *_TELLING) or item.has(token) or is_usual(token)):
            raise NotUnderstood
    if len(amounts) == 2 and not counts and _names_the_vial(tokens, item):
        del amounts[0]
    if not (amounts or counts):
        return None
    if len(counts) > 1 or not (units := item.units(amounts, counts[0] if counts else None)):
        raise NotUnderstood
    return units


def _names_the_vial(tokens: Sequence[Token], item: Described) -> bool:
    """Whether the first amount is the description's, as in "Cefazolina 1 g, frasco-ampola: 2 g"."""
    spoken = pairwise(each for each in tokens if each.kind != "joint")
    amount, after = next(pair for pair in spoken if pair[0].kind == "amount")
    return (after.text in v.FORMS or after.text == "dose") and item.units([amount.value], None) == 1


def is_usual(token: Token) -> bool:
    return token.text in v.HARMLESS or token.text in v.ROUTES or (token.text in v.FORMS and token.text != "gotas")


def _counts(after: Token, item: Described) -> bool:
    return after.kind == "item" or after.text in v.FORMS or (after.text in v.PACKS and item.has(after))


def _once_each(tokens: Sequence[Token]) -> list[Token]:
    """An item's code and its name, side by side, are one mention."""
    coded = [each.value.candidates for each in tokens if each.kind == "item" and each.value.by_code]
    return [
        each
        for each in tokens
        if each.kind != "item"
        or each.value.by_code
        or not (len(coded) == 1 and each.value.certain and coded[0][0] in each.value.candidates)
    ]


def _clauses(tokens: Sequence[Token]) -> list[list[Token]]:
    """A run of tokens for each item. A status before a list, or a plural one after it, is that of all its items."""
    places = [index for index, each in enumerate(tokens) if each.kind == "item"]
    cuts = [0, *(_cut(tokens, before, after) for before, after in pairwise(places)), len(tokens)]
    clauses = [list(tokens[start:end]) for start, end in pairwise(cuts)]
    statuses = [_of_kind(clause, "status", "tick") for clause in clauses]
    if len(clauses) == 1 or all(statuses) or not any(statuses):
        return clauses
    [status, *others] = _of_kind(tokens, "status", "tick", "frequency")
    leads = status in tokens[: places[0]]
    if others or status.kind != "status" or not (leads or (status in tokens[places[-1] :] and status.text[-1] == "s")):
        raise NotUnderstood
    times = _of_kind(tokens, "time")
    if len(times) == 1 and times[0] not in tokens[places[0] : places[-1]]:
        clauses = [[*(each for each in clause if each.kind != "time"), *times] for clause in clauses]
    return [[status, *(each for each in clause if each is not status)] for clause in clauses]


def _cut(tokens: Sequence[Token], before: int, after: int) -> int:
    joints = [index for index in range(before, after) if tokens[index].kind == "joint"]
    joints = [index for index in joints if tokens[index].text == ";"] or joints
    if not joints or _of_kind(tokens[joints[0] : joints[-1]], "status", "tick", "time", "amount", "number"):
        raise NotUnderstood
    return joints[-1]


def _doses(tokens: Sequence[Token], implied: Act | None, counted: bool) -> Iterator[Dose]:
    [mention] = (each.value for each in tokens if each.kind == "item")
    if not mention.candidates:
        if any(each.kind in ("word", "stray") and not is_usual(each) for each in tokens):
            raise NotUnderstood  # the word may be a billed item's brand
        return
    item = chosen(mention, tokens)
    if tokens[-1].text in ("na", "no") or _adds_amounts(tokens):
        raise NotUnderstood  # NA may be "não administrado"
    for status in (each.text for each in _of_kind(tokens, "status")):
        if (item.item.drug and re.search(v.HANDLED, status)) or (status == "adm" and implied is Act.ORDERED):
            raise NotUnderstood  # "trocada" may be for another drug, and an order's "adm." is "administrar"
    packed = [_is_a_pack(each, item) for each in tokens]
    tokens = [Token("word", "un") if pack else each for each, pack in zip(tokens, packed, strict=True)]
    units = units_in(_without_the_excuse(tokens), item, counted=counted)
    acts = [act for part in _parts(tokens) for act in _acts(part, implied)]
    if len({at for _, at in acts}) < len(acts):
        raise NotUnderstood
    given = sum(act is Act.GIVEN for act, _ in acts)
    routed = any(v.ROUTES.get(each.text) == item.form for each in tokens)
    if given and units is None and item.item.drug and not (mention.by_code or routed):
        raise NotUnderstood  # it could be any form of the drug
    if given and _may_be_a_total(tokens, item, acts, units):
        raise NotUnderstood
    if any(each.value is Act.HINT for each in tokens) and [(act, bool(at)) for act, at in acts] != [(Act.HINT, True)]:
        raise NotUnderstood
    yield from (Dose(item, act, at, units, at_least=any(packed)) for act, at in acts)


def _may_be_a_total(
    tokens: Sequence[Token], item: Described, acts: Sequence[tuple[Act, time | None]], units: Decimal | None
) -> bool:
    """Whether the figures may be other than the billed units of each dose given."""
    counts, amounts = _of_kind(tokens, "count"), _of_kind(tokens, "amount")
    several = sum(act is Act.GIVEN for act, _ in acts) > 1
    if several and units != 1 and _of_kind(tokens, "count", "number") and not _of_kind(tokens, "tick", "frequency"):
        return True  # two at 8 and at 14 may be two in all
    if counts and units != 1 and (len(acts) > 1 or _of_kind(tokens, "frequency")):
        return True  # a sheet's quantity may be the day's
    before = _of_kind(list(takewhile(lambda each: each.kind not in ("time", "tick"), tokens)), "amount")
    if len(amounts) > 1 and len(acts) > 1 and before != amounts:
        return True  # each time may have its own amount
    of_doses = item.item.drug and any(item.units([each.value], None) != 1 for each in amounts)
    return bool(counts) and acts[0][1] is None and of_doses  # a day's count may be of doses, and not of vials


def _is_a_pack(token: Token, item: Described) -> bool:
    return token.text in v.AT_LEAST_ONE and not item.item.drug and item.texts.isdisjoint(v.AT_LEAST_ONE | v.PACKS)


def _without_the_excuse(tokens: Sequence[Token]) -> Sequence[Token]:
    """Why a dose was not given may be in any words, if they end the sentence and take nothing back."""
    start = next((index for index, each in enumerate(tokens) if each.text in _BECAUSE), len(tokens))
    marks, excuse = _of_kind(tokens, "status", "tick"), tokens[start:]
    plain = all(each.kind in ("word", "harmless") and each.text != "nao" for each in excuse)
    if not (marks and plain and all(each.value in _NOT_GIVEN for each in marks)):
        return tokens
    return tokens if _TAKES_BACK.search(" ".join(each.text for each in excuse)) else tokens[:start]


def _adds_amounts(tokens: Sequence[Token]) -> bool:
    return any(one.text == "e" and other.kind == "amount" for one, other in pairwise(tokens))


def _parts(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    """Between semicolons, if each has its own time and status."""
    parts = [list(part) for apart, part in groupby(tokens, lambda each: each.text == ";") if not apart]
    return [*parts] if all(_of_kind(part, "time") and _of_kind(part, "status") for part in parts) else [tokens]


def _acts(tokens: Sequence[Token], implied: Act | None) -> list[tuple[Act, time | None]]:
    marks = _of_kind(tokens, "time", "status", "tick", "blank")
    times = [each.value for each in marks if each.kind == "time"]
    ordered = any(each.kind == "frequency" or each.value is Act.ORDERED for each in tokens)
    prescribed = any(each.value is Act.UNCHECKED for each in marks)
    if any(each.value is Act.ORDERED and each.text.endswith("r") for each in marks) and any(
        each.value is Act.GIVEN for each in marks
    ):
        raise NotUnderstood
    marks = [each for each in marks if each.value not in (Act.ORDERED, Act.UNCHECKED)]
    if len(marks) == len(times):
        act = Act.ORDERED if ordered else Act.UNCHECKED if prescribed else implied
        if act is None:
            raise NotUnderstood
        return [(act, at) for at in times] or [(act, None)]
    if not times:
        act = _agreed(marks)
        if act is Act.GIVEN and (ordered or len(marks) > 1):
            raise NotUnderstood  # it does not say how many times
        return [(act, None)]
    if len(set(times)) < len(times):
        raise NotUnderstood
    if len(times) == 1:
        return [(_agreed([each for each in marks if each.kind != "time"]), times[0])]
    listed = _of_kind(tokens, "time", "joint", "status", "tick", "blank")
    if not _of_kind(marks, "tick", "blank") and any(a.kind == b.kind == "time" for a, b in pairwise(listed)):
        raise NotUnderstood  # "das 8h às 9h" is one infusion
    return _paired(marks)


def _paired(marks: Sequence[Token]) -> list[tuple[Act, time | None]]:
    """Each time with the marks after it, as on a sheet, or with the word before it, as in a note."""
    leading = marks[0].kind != "time"
    groups: list[tuple[time, list[Token]]] = []
    for token in reversed(marks) if leading else marks:
        if token.kind == "time":
            groups.append((token.value, []))
        elif groups:
            groups[-1][1].append(token)
        else:
            raise NotUnderstood
    ticked = bool(_of_kind(marks, "tick", "blank"))
    acts: list[tuple[Act, time | None]] = []
    for at, own in reversed(groups) if leading else groups:
        if own:
            acts.append((_agreed(own), at))
        elif ticked:
            acts.append((Act.UNCHECKED, at))
        elif leading:
            acts.append((acts[-1][0], at))
        else:
            raise NotUnderstood
    if len(groups[-1][1]) == len(marks) - len(groups) and not leading and not all(own for _, own in groups):
        raise NotUnderstood  # one mark at the end may be for the whole line
    return acts


def _agreed(marks: Sequence[Token]) -> Act:
    acts = {{"tick": Act.GIVEN, "blank": Act.UNCHECKED}.get(each.kind, each.value) for each in marks}
    if len(acts) > 1 and not acts <= {*_NOT_GIVEN, Act.UNCHECKED}:
        raise NotUnderstood
    return next(act for act in (Act.GIVEN, Act.WITHHELD, Act.SUSPENDED, Act.UNCHECKED, Act.HINT) if act in acts)


def _of_kind(tokens: Sequence[Token], *kinds: str) -> list[Token]:
    return [each for each in tokens if each.kind in kinds]
