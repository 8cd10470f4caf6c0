"""Declared fields from free text or a conversation, each citing its message or marked not applicable."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from typing import Any, Generic, TypeVar, get_args

from pydantic import BaseModel

from lastro.cases.files import File
from lastro.cases.outcomes import CannotTell
from lastro.cases.roles import Role, invalid, role
from lastro.cases.slots import Slot, alternatives
from lastro.cases.step import Step
from lastro.core.evidence import Citation
from lastro.core.language_models import Model
from lastro.core.text import fold
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording
from lastro.patterns.building import Known, typed
from lastro.patterns.model_roles import model_role
from lastro.patterns.teams import hand, outside, require, routing

T = TypeVar("T")

_FIGURE = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_INSTRUCTIONS = """\
Fill each field from the messages. Cite the message that states it, quoting the words that give the value.
Copy text as it is written. Where a later message corrects an earlier one, use the later.
If no message states a field, mark it not applicable and say why."""
_NOT_IN_QUOTE = Wording(
    "field_not_quoted",
    en="The value of {field} is not in the words quoted for it.",
    pt="O valor de {field} não está no trecho citado para ele.",
)
_UNCONFIRMED = Wording(
    "field_unconfirmed",
    en='{field} was read as {value} from "{quote}", which code cannot confirm.',
    pt='{field} foi lido como {value} a partir de "{quote}", o que o código não consegue confirmar.',
)


class Stated(Value, Generic[T]):
    value: T
    citation: Citation


class NotApplicable(Value):
    why_not: str


class Text(Value):
    """What to extract from. In a `.txt` file each line is a message, and in any other each passage."""

    file: File

    @classmethod
    def of(cls, *messages: str, name: str = "conversation.txt") -> "Text":
        return cls(file=File.of(name, "\n".join(messages).encode()))


class Messages(Value):
    messages: tuple[Citation, ...]


def extraction(
    name: str, fields: type[BaseModel], *, reader: Role | None = None, model: Model | str | None = None
) -> Role:
    """From a `Text` to `fields`, each declared as `Stated[T] | NotApplicable`.

    A model reads, unless `reader`, a role from `Messages` to `fields`, does. Code checks each value against its quote.
    """
    for field, declared in fields.model_fields.items():
        kinds = alternatives(declared.annotation)
        if not all(isinstance(kind, type) and issubclass(kind, Stated | NotApplicable) for kind in kinds):
            raise invalid(name, f"{field} would have no citation", "Declare it as Stated[T] | NotApplicable")
    reads = reader or _model_reader(fields, model)
    require(name, reads, takes=Messages, gives=fields)

    def misread(known: Known, step: Step) -> list[Reason]:
        return [_NOT_IN_QUOTE(field=field) for field, each in _stated(known[fields.__name__]) if _agrees(each) is False]

    reads.accept(typed(misread, {"found": Slot.of(fields)}, [Slot.of(list)]))

    def route(known: Known, step: Step) -> object:
        messages = hand(step, split, known, key="text").result()
        found = (
            messages if isinstance(messages, CannotTell) else hand(step, reads, known, messages, key="text").result()
        )
        for field, each in () if isinstance(found, CannotTell) else _stated(found):
            if _agrees(each) is None:
                step.leave_open(_UNCONFIRMED(field=field, value=each.value, quote=each.citation.quote))
        return found

    needs, does = outside([split, reads], Messages), f"Extracts {', '.join(fields.model_fields)}."
    return routing(name, route, team=[split, reads], needs=needs, delivers=[Slot.of(fields)], does=does)


@role(reads=["file"], never="interpret")
def split(text: Text, step: Step) -> Messages:
    source = step.open(text.file)
    passages = source.passages()  # refuses what is empty or is not text
    if source.name.lower().endswith(".txt"):
        lines = re.finditer(r"\S[^\r\n]*", source.text)
        return Messages(messages=tuple(source.cite_text(*line.span()) for line in lines))
    return Messages(messages=tuple(map(source.cite, passages)))


def _model_reader(fields: type[BaseModel], model: Model | str | None) -> Role:
    function: Any = typed(lambda known, step: None, {"messages": Slot.of(Messages)}, [Slot.of(fields)])
    function.__doc__ = _INSTRUCTIONS
    return model_role(name="reader", never="infer what no message states", model=model)(function)


def _stated(found: BaseModel) -> Iterator[tuple[str, Stated[Any]]]:
    return ((field, each) for field, each in found if isinstance(each, Stated))


def _agrees(stated: Stated[Any]) -> bool | None:
    """Whether the value is in its quote, or None if code cannot say. Choosing among declared options is judgment."""
    value, quote = stated.value, stated.citation.quote
    if isinstance(value, bool | Enum) or value in get_args(type(stated).model_fields["value"].annotation):
        return True
    if isinstance(value, str):
        words = fold(value)
        return bool(words and re.search(rf"(?<!\w){re.escape(words)}(?!\w)", fold(quote)))
    if not _FIGURE.search(quote):  # as in "yesterday" or "two"
        return None
    if isinstance(value, int | float | Decimal):
        return _has_number(quote, Decimal(str(value)))
    return _has_moment(quote, value) if isinstance(value, date | time) else None


def _has_number(quote: str, number: Decimal) -> bool | None:
    """Written in the Brazilian way or the English one. In "1.500" or "2 mil" code cannot be sure which is meant."""
    for found in _FIGURE.finditer(quote):
        readings = {_read(found[0], ".", ","), _read(found[0], ",", ".")} - {None}
        if re.match(r"\s*(mil|bilh|thousand|billion|k\b)", quote[found.end() :], re.IGNORECASE):
            return None
        if abs(number) in readings:
            is_sure = _read(found[0], ".", ",") in (None, abs(number))
            return (is_sure and (number < 0) == bool(re.search(r"(?<!\w)-(R\$ ?)?$", quote[: found.start()]))) or None
    return False


def _read(figure: str, thousands: str, point: str) -> Decimal | None:
    if not re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}(\{thousands}\d{{3}})+)(\{point}\d+)?", figure):
        return None
    return Decimal(figure.replace(thousands, "").replace(point, "."))


def _has_moment(quote: str, moment: date | time) -> bool | None:
    """True only if it is all there in figures, the year and zero minutes aside."""
    if isinstance(moment, datetime):
        parts = _has_moment(quote, moment.date()), _has_moment(quote, moment.time())
        return False if False in parts else all(parts) or None
    if isinstance(moment, time):
        clock = re.findall(r"\b(\d{1,2})(?::|h(?=\d|\b|ora|s\b))(\d{2})?", quote, re.IGNORECASE)
        times = {(int(hour), int(minute or 0)) for hour, minute in clock}
        if (moment.hour, moment.minute) in times:
            return True
        return False if times and (moment.hour % 12, moment.minute) not in times else None
    days = [(day, month, year) for year, month, day in re.findall(r"\b(\d{4})-(\d\d)-(\d\d)", quote)]
    days += re.findall(r"\b(\d{1,2})/(\d{1,2})(?:/(\d{4}|\d\d))?\b", quote)
    same = ((int(d), int(m)) == (moment.day, moment.month) and str(moment.year).endswith(y) for d, m, y in days)
    return any(same) if days else None
