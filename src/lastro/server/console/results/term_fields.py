"""A contract's term as boxes of plain text, and back."""

from collections.abc import Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any, Literal, NamedTuple, get_args, get_origin

from lastro.core.text import fold
from lastro.core.wording import Language
from lastro.flows.audit.terms.fields import Items, KindName
from lastro.flows.audit.terms.model import Term
from lastro.flows.audit.terms.syntax import Entry, to_term
from lastro.flows.audit.terms.words import details
from lastro.server.console.entering import figure

Shape = Literal["text", "date", "choice", "list", "pairs", "items"]

_NOT_A_PERSONS = ("tipo", "citacao", "confirmado", "lido_por", "ver_tambem")
_FLAGS = {True: "sim", False: "não"}


class Box(NamedTuple):
    name: str
    shape: Shape
    text: str
    choices: tuple[str, ...]
    has_figures: bool
    adds_to_the_gist: bool


def boxes_of(term: Term, language: Language) -> list[Box]:
    """What is particular to its kind comes first."""
    boxes, unsaid = [], {*Term.model_fields, *(each.partition(":")[0] for each in details(term))}
    for name, info in type(term).model_fields.items():
        if name not in _NOT_A_PERSONS:
            value, types = getattr(term, name), list(_types_in(info.annotation))
            choices = tuple(_FLAGS.values()) if bool in types else tuple(each for each in types if type(each) is str)
            shape = _shape(value, types, choices)
            boxes.append(Box(name, shape, _text(value, language), choices, Decimal in types, name in unsaid))
    return sorted(boxes, key=lambda box: box.name in Term.model_fields)


def corrected(entry: Entry, typed: Mapping[str, str], language: Language) -> Entry:
    """Only a box whose text was changed is read again. One that is blank, or was not sent, is taken out."""
    term, changed = to_term(entry), dict(entry)
    for box in boxes_of(term, language):
        if (text := typed.get(box.name, "")) != box.text:
            changed.pop(box.name, None)
            if text:
                changed[box.name] = _value(box, text, getattr(term, box.name), language)
    return changed


def _types_in(annotation: Any) -> Iterator[Any]:
    yield get_origin(annotation) or annotation
    for each in get_args(annotation):
        yield from _types_in(each)


def _shape(value: object, types: list[Any], choices: tuple[str, ...]) -> Shape:
    match value:
        case Items():
            return "items"
        case dict():
            return "pairs"
        case tuple():
            return "list"
    return "choice" if choices else "date" if date in types else "text"


def _text(value: object, language: Language) -> str:
    match value:
        case None:
            return ""
        case bool():
            return _FLAGS[value]
        case Decimal():
            return f"{value:f}".replace(".", "," if language == "pt" else ".")
        case time():
            return f"{value:%H:%M}"
        case Items():
            return "; ".join((*value.tipos, *value.codigos, *(f"-{code}" for code in value.exceto)))
        case dict():
            return "; ".join(f"{name}: {_text(each, language)}" for name, each in value.items())
        case tuple():
            return "; ".join(_text(each, language) for each in value)
    return str(value)


def _value(box: Box, text: str, before: object, language: Language) -> object:
    def one(text: str) -> str:
        """A figure goes with a decimal comma, which the terms read in only one way."""
        return figure(text.removesuffix("%"), language).replace(".", ",") if box.has_figures else text.strip()

    if isinstance(before, Items):
        words = text.replace(";", " ").replace(",", " ").split()
        codes = [each for each in words if each == "*" or any(map(str.isdigit, each))]
        kinds = [fold(each) for each in words if each not in codes]
        items = {
            "tipos": [each if each in get_args(KindName) else each.removesuffix("s") for each in kinds],
            "codigos": [each for each in codes if not each.startswith("-")],
            "exceto": [each[1:] for each in codes if each.startswith("-")],
            "tabela": before.tabela,
        }
        return {name: each for name, each in items.items() if each}
    parts = [each.strip() for each in text.split(";") if each.strip()]
    if box.shape == "pairs":
        return {name.strip(): one(each) for name, _, each in (part.partition(":") for part in parts)}
    return [*map(one, parts)] if box.shape == "list" else one(text)
