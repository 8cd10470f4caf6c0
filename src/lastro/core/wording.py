"""Sentences in two languages, stored as a code with values and worded when shown."""

import locale
import os
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache
from string import Formatter
from typing import Any, Literal

Language = Literal["en", "pt"]

shows_internals = ContextVar("shows_internals", default=True)
"""Whether the reader may see a value of the style `internal`, which may tell of the machine's paths and secrets."""

_WORDINGS: dict[str, "Wording"] = {}
_IN_BOTH = "text_in_both"
_PORTUGUESE_MARKS = str.maketrans(",.", ".,")


@dataclass(frozen=True, slots=True)
class Reason:
    """Something to tell a person, in whichever language they read."""

    code: str
    values: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(text: "Reason | str") -> "Reason":
        """Wrap plain text, which then reads the same in both languages."""
        return text if isinstance(text, Reason) else _PLAIN(text=text)

    @staticmethod
    def in_both(*, en: str, pt: str) -> "Reason":
        """Wrap text that was written as the case ran, and so has no `Wording`."""
        return Reason(_IN_BOTH, {"en": en, "pt": pt})

    def say(self, language: Language = "en") -> str:
        """The sentence. Where the module that words it is not loaded, the code and its values."""
        if self.code == _IN_BOTH:
            return str(self.values[language])
        try:
            parts = _parse(getattr(_WORDINGS[self.code], language))
            return "".join(
                literal + (format_value(self.values[name], style or "", language) if name else "")
                for literal, name, style, _ in parts
            )
        except KeyError:
            values = ", ".join(f"{name}: {format_value(value, '', language)}" for name, value in self.values.items())
            return f"{self.code} ({values})" if values else self.code

    def __str__(self) -> str:
        return self.say()


@dataclass(frozen=True, slots=True)
class Wording:
    """One sentence in English and Portuguese. Call it with its values to get a `Reason`.

    A placeholder may name a style: `{due:money}`, `{quantity:number}`, `{day:date}`, or `{causes:sentences}` for a
    list that is joined with spaces instead of commas. A value may be another `Reason`.
    """

    code: str
    en: str
    pt: str

    def __post_init__(self) -> None:
        if _placeholders(self.en) != _placeholders(self.pt):
            raise ValueError(f"The two languages of {self.code!r} use different placeholders.")
        if _WORDINGS.setdefault(self.code, self) != self:
            raise ValueError(f"The code {self.code!r} already has another wording. Prefix it with your flow's name.")

    def __call__(self, **values: object) -> Reason:
        return Reason(self.code, {name: _storable(value) for name, value in values.items()})


def format_value(value: Any, style: str, language: Language) -> str:
    """Write a value in one of the styles of `Wording`, as readers of the language expect it."""
    if isinstance(value, list):
        joint, style = (" ", "") if style == "sentences" else (", ", style)
        return joint.join(format_value(each, style, language) for each in value)
    if isinstance(value, dict):
        return Reason(**value).say(language)
    if style == "internal" and not shows_internals.get():
        return "[um admin pode ler a mensagem]" if language == "pt" else "[an admin can read the message]"
    if style == "date":
        day = str(value)[:10]
        return "/".join(reversed(day.split("-"))) if language == "pt" else day
    if style == "exact":  # with the decimals that it has, zeros included
        text = f"{Decimal(value):,f}"
        return text.translate(_PORTUGUESE_MARKS) if language == "pt" else text
    if style in ("money", "number"):
        number = Decimal(value)
        # A unit price may carry more than two decimals, and rounding it would hide why a total differs.
        decimals = len(f"{number:f}".partition(".")[2].rstrip("0"))
        text = f"R$ {number:,.{max(decimals, 2)}f}" if style == "money" else f"{number:,.{decimals}f}"
        return text.translate(_PORTUGUESE_MARKS) if language == "pt" else text
    return str(value)


def default_language() -> Language:
    """Portuguese if `LASTRO_LANG` or the locale asks for it, else English."""
    names = (os.environ.get(name) for name in ("LASTRO_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))
    return language_of(next(filter(None, names), None) or locale.getlocale()[0] or "")


def language_of(name: str) -> Language:
    """From a name such as `pt`, `pt_BR.UTF-8` or Windows' `Portuguese_Brazil`."""
    return "pt" if name.lower().startswith(("pt", "portuguese")) else "en"


def _storable(value: object) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Reason):
        return {"code": value.code, "values": value.values}
    if isinstance(value, list | tuple | Iterator):
        return [_storable(each) for each in value]
    return str(value)


@cache
def _parse(template: str) -> tuple[tuple[str, str | None, str | None, str | None], ...]:
    return tuple(Formatter().parse(template))


def _placeholders(template: str) -> set[tuple[str, str | None]]:
    return {(name, style) for _, name, style, _ in _parse(template) if name}


_PLAIN = Wording("text", en="{text}", pt="{text}")
