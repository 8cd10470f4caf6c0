"""The values that terms are made of, as an auditor writes them: `30%`, `1.234,56`, `31/12/2026`, `3071*`."""

import re
from datetime import date, time
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from lastro import Reason, Value, Wording
from lastro.flows.audit.bill import Kind, Line
from lastro.flows.audit.identifiers import key, same_or_blank
from lastro.formats import fold

_AMBIGUOUS = Wording(
    "terms.ambiguous_number",
    en='"{value}" can be read two ways. Write it with a decimal comma, as in 1480,00.',
    pt='"{value}" pode ser lido de dois modos. Escreva com vírgula decimal, como 1480,00.',
)


class Invalid(ValueError):
    """A validator's refusal, in both languages."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def _flag(value: object) -> object:
    return {"sim": True, "nao": False}.get(fold(value), value) if isinstance(value, str) else value


def _number(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.removeprefix("R$").removesuffix("%").strip()
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}|.*,.*\..*", text):
        raise Invalid(_AMBIGUOUS(value=text))
    return text.replace(".", "").replace(",", ".") if "," in text else text


def _day(value: object) -> object:
    written = isinstance(value, str) and re.fullmatch(r"(\d\d?)/(\d\d?)/(\d{4})", value.strip())
    return date(*map(int, reversed(written.groups()))) if written else value


def _hour(value: object) -> object:
    written = isinstance(value, str) and re.fullmatch(r"([01]?\d|2[0-4])(?:[h:](\d\d)?)?", value.strip())
    return time(int(written[1]) % 24, int(written[2] or 0)) if written else value


Text = Annotated[str, BeforeValidator(lambda value: str(value) if isinstance(value, int | Decimal) else value)]
Number = Annotated[Decimal, BeforeValidator(_number), Field(ge=0, max_digits=20)]
Percent = Number
"""30 is thirty per cent."""
Margin = Annotated[Decimal, BeforeValidator(_number), Field(gt=-100, max_digits=20)]
"""Per cent over a table's price. A deflator is negative."""
Flag = Annotated[bool, BeforeValidator(_flag)]
Days = Annotated[int, Field(ge=0, le=3660)]
Day = Annotated[date, BeforeValidator(_day)]
Hour = Annotated[time, BeforeValidator(_hour)]

KindName = Literal["procedimento", "medicamento", "material", "opme", "diaria", "outros"]
_KINDS: dict[Kind, KindName] = {
    Kind.PROCEDURE: "procedimento",
    Kind.DRUG: "medicamento",
    Kind.MATERIAL: "material",
    Kind.OPME: "opme",
    Kind.DAILY_RATE: "diaria",
    Kind.OTHER: "outros",
}


class Items(Value):
    """Which lines a term speaks of: those with one of the codes or of one of the kinds. Empty, it is none."""

    codigos: tuple[Text, ...] = ()
    """`3071*` is every code that starts so, and `*` is every code."""
    tipos: tuple[KindName, ...] = ()
    tabela: Text = ""
    """Only under this TUSS table."""
    exceto: tuple[Text, ...] = ()

    def has(self, line: Line) -> bool:
        named = _KINDS[line.kind] in self.tipos or _among(line.code, self.codigos)
        return named and same_or_blank(self.tabela, line.table) and not _among(line.code, self.exceto)


def _among(code: str, patterns: tuple[str, ...]) -> bool:
    wanted = key(code)
    return any(code.startswith(each[:-1]) if each.endswith("*") else key(each) == wanted for each in patterns)


def _items(value: object) -> object:
    codes = [value] if isinstance(value, str) and re.fullmatch(r"\*|\w*\d[\w.*-]*", value) else value
    return {"codigos": codes} if isinstance(codes, list | tuple) else value


Scope = Annotated[Items, BeforeValidator(_items)]
"""`Items`, or just a list of codes."""
