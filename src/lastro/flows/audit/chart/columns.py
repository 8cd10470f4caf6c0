"""A table's row said in words, by what its headers mean. What a header does not explain is marked as not understood."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.entries import Act
from lastro.flows.audit.chart.tokens import Token, tokens_of
from lastro.flows.audit.identifiers import key
from lastro.formats import fold

Cells = Sequence[tuple[str, str]]
"""Each header with its value."""

QUANTITY = r"qtde?|qt|quant|quantidade"
_DONE = r"(?:administrad|checad|realizad|executad|aplicad)[oa]"
_WHEN = r"(?:data(?: e)?(?: hora)?|hora|horario)"
_COLUMNS = {
    "count": QUANTITY,
    "used": rf"(?:(?:{QUANTITY}) )?(?:utilizad|usad|consumid|implantad)[oa]s?|(?:{QUANTITY}) administrada",
    "supplied": rf"(?:(?:{QUANTITY}) )?(?:dispensad|solicitad|enviad|separad)[oa]s?|(?:{QUANTITY}) prescrita",
    "returned": rf"(?:(?:{QUANTITY}) )?(?:devolvid[oa]s?|devolucao)",
    "done": rf"{_DONE}|checagem|feito|check",
    "status": r"situacao|status",
    "reason": r"motivo|justificativa",
    "times": r"horas?|horarios?(?: e checagem| checagem)?|aprazamento(?: e checagem| checagem)?",
    "shift": r"manha|tarde|noite",
    "planned": rf"(?:{_WHEN} )?(?:previst|aprazad|programad)[oa]",
    "actual": rf"{_DONE} (?:em|as)|{_WHEN} (?:d[ae] )?(?:administracao|execucao|realizacao|checagem|real|{_DONE})",
    "guide": r"(?:n[o ]*)?guia",
    "patient": r"paciente",
    "doer": rf"{_DONE} por|executor|usuario",
    "aside": r"assinatura|ass|rubrica|visto|responsavel|profissional|executante|circulante|prescritor"
    r"|coren|n|no|seq|leito|lote|serie|(?:reg |registro )?anvisa|fornecedor|fabricante",
    "place": r"setor|local",
    "code": r"codigo|cod",
    "name": r"item(?: prescrito)?|descricao|medicamentos?|medicacao|droga|farmaco|materia(?:l|is)|produto"
    r"|procedimento|exame|prescricao",
    "unit": r"apresentacao|unidade|unid|und|un",
    "plain": r"data(?: e)?(?: hora)?|dia|dose|dosagem|via|freq|frequencia|posologia|intervalo"
    r"|obs|observac\w+|anotac\w+|evolucao|registro",
}
_ANSWERS = frozenset({"used", "done", "status", "actual", "doer"})
_ONLY_WITH_CELLS = ("supplied", "returned", "planned", "shift", "reason")
_NOT_UNDERSTOOD = "?"
_LATEST_MINUTES = 180
_MARKS = {"sim": "feito", "s": "feito", "x": "✓", "nao": "não feito"}
_QUALIFIES = re.compile(rf"\b(?:{v.RETRACTS}|{v.ELSEWHERE}|{v.NOT_THE_HOSPITALS}|{v.NOT_THE_STAFF})\b|\?")
_OUR_PLACE = re.compile(rf"(?:{v.WARDS})(?: (?:\d+\w?|[a-z]|adulto|geral|central))*")
_SYRINGE = re.compile(r"(?i)(^|\d ?(?:mg|ml|ui) )ser$")


@lru_cache(maxsize=1024)
def column(header: str) -> str | None:
    name = " ".join(re.findall(r"[a-z0-9]+", fold(header)))
    if re.fullmatch(r"\d\d?(?:h| 00|h00)?", name):
        return "hour"
    return next((kind for kind, pattern in _COLUMNS.items() if re.fullmatch(pattern, name)), None)


def names_columns(text: str) -> bool:
    """Whether a line is the header of a table that has no rules, and whose rows can be read as sentences."""
    words = re.findall(r"[a-z]+", text)
    heading = any(word.endswith(("dos", "das")) for word in words)  # as "Materiais utilizados" is
    return len(words) > 1 and not heading and all(column(word) not in (None, *_ONLY_WITH_CELLS) for word in words)


def is_unanswered(cells: Cells, headers: Collection[str]) -> bool:
    """Whether a row leaves blank a column that says if, when or by whom it was done."""
    filled = {column(header) for header, value in cells if re.search(r"[^\s_.–—-]", value)}
    return bool(_ANSWERS.intersection(map(column, headers)) - filled)


def row_said(cells: Cells, headers: Collection[str], codes: Collection[str]) -> str:
    """`headers` are the whole table's, since an empty cell may not come with its row. `codes` are the billed ones."""
    row = _Row([(header, value) for header, value in cells if value], headers, codes)
    return " | ".join(filter(None, row.said()))


class _Row:
    def __init__(self, cells: Cells, headers: Collection[str], codes: Collection[str]) -> None:
        self._cells = sorted(cells, key=lambda cell: column(cell[0]) == "reason")  # an excuse ends its sentence
        self._columns, self._codes = set(map(column, headers)), codes

    def said(self) -> Iterator[str]:
        for header, value in self._cells:
            words = self._cell(header, value)
            yield f"{value} {_NOT_UNDERSTOOD}" if words is None else words

    def _cell(self, header: str, value: str) -> str | None:
        kind = column(header)
        match kind:
            case "count":
                return f"qtd {value}"
            case "used":
                return self._used(header, value)
            case "done":
                return _MARKS.get(fold(value), value)
            case "reason":
                return f"por {value}"
            case "times" | "shift" | "hour" | "planned" | "actual":
                return self._when(header, value)
            case "name":
                rank = fold(header) == "item" and re.fullmatch(r"\d{1,3}", value)
                return "" if rank else _SYRINGE.sub(r"\1seringa", value)
            case "unit":  # kept apart from a name that ends in a size, or "nº 15 un" would be fifteen
                apart = value.isalpha() and not any(each.isdigit() for each in self._values("plain"))
                return ("em " if apart else "") + _SYRINGE.sub(r"\1seringa", value)
            case "status" | "plain":
                return value
        return self._aside(kind, value)

    def _when(self, header: str, value: str) -> str | None:
        match column(header):
            case "times":
                return re.sub(r"(?<![\w:/])([01]\d|2[0-4])(?![\w:/])", r"\1h", value)
            case "shift":  # a bare number may be an hour or a quantity
                return value if _kinds(value)[:1] == ["time"] else None
            case "hour":
                return f"{re.findall(r'[0-9]+', header)[0]}h {value}"
            case "planned":
                return self._planned(value)
        return value if "time" in _kinds(value) and self._has_an_outcome() else None

    def _aside(self, kind: str | None, value: str) -> str | None:
        """Nothing, for a cell that does not qualify the event."""
        match kind:
            case "guide" | "patient":
                return ""
            case "supplied" | "returned":
                return "" if self._adds_up() else None
            case "doer" | "aside":
                if _QUALIFIES.search(fold(value)) or (kind == "doer" and not self._has_an_outcome()):
                    return None
                return value if "status" in _kinds(value) else ""
            case "place":
                return "" if _OUR_PLACE.fullmatch(fold(value)) else None
            case "code":
                return "" if self._is_the_hospitals_own(value) else value
        return None

    def _values(self, *kinds: str) -> list[str]:
        return [value for header, value in self._cells if column(header) in kinds]

    def _has_an_outcome(self) -> bool:
        """Without one, a time or a name of execution may be the check itself, and the row no mere order."""
        marked = any({"status", "tick"} & set(_kinds(value)) for _, value in self._cells)
        return marked or any(fold(each) in _MARKS for each in self._values("done")) or bool(self._values("used"))

    def _used(self, header: str, value: str) -> str:
        """Of a drug, a bare figure may be a dose, unless the table is one of units."""
        if _is_a_figure(value) and not int(value):
            return "não utilizado"
        of_things = any(fold(name).startswith("materia") for name, _ in self._cells)
        of_units = _is_a_figure(value) and (of_things or self._values("supplied", "unit"))
        if of_units or re.match(rf"(?:{QUANTITY})\b", fold(header)):
            return f"qtd {value} utilizado"
        return _MARKS.get(fold(value), value)

    def _adds_up(self) -> bool:
        """What was sent or given back is set aside only where it agrees with a figure for what was used."""
        figures = [self._values(kind) for kind in ("supplied", "used", "returned")]
        if any(len(each) > 1 or not all(map(_is_a_figure, each)) for each in figures) or not figures[1]:
            return False
        supplied, used, returned = (int(each[0]) if each else 0 for each in figures)
        if not figures[0]:
            return not returned  # it may be still to take from what was used
        return used + returned == supplied if "returned" in self._columns else used <= supplied

    def _planned(self, value: str) -> str | None:
        """It gives way to the time of the act. By itself it is an order, unless the row says what became of it."""
        planned = tokens_of(value)
        if [each.kind for each in planned] not in (["time"], ["date", "time"]):
            return None
        others = [token for each in self._values("actual", "times", "plain", "done") for token in tokens_of(each)]
        if times := [each for each in others if each.kind == "time"]:
            same_day = len(planned) == 1 or planned[0] in others
            close = len(times) == 1 and abs(_minutes(times[0]) - _minutes(planned[-1])) <= _LATEST_MINUTES
            return "" if same_day and close else None
        marks = [token for each in self._values("status", "done") for token in tokens_of(_MARKS.get(fold(each), each))]
        if any(each.value in (Act.WITHHELD, Act.SUSPENDED) for each in marks):
            return value
        if not any(each.value is Act.GIVEN or each.kind == "tick" for each in marks):
            return f"aprazado {value}" if not self._values("used") else None
        return value if "actual" not in self._columns and len(planned) == 1 else None

    def _is_the_hospitals_own(self, code: str) -> bool:
        """A code of the bill's length that is not billed may be that of another item with the same name."""
        named = any(re.search(r"[a-z]{4}", fold(each)) for each in self._values("name"))
        return named and code.isdigit() and all(len(key(code)) != len(each) for each in self._codes)


def _is_a_figure(value: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,4}", value))


def _kinds(value: str) -> list[str]:
    return [each.kind for each in tokens_of(value)]


def _minutes(token: Token) -> int:
    return int(token.value.hour * 60 + token.value.minute)
