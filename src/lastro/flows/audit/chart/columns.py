"""A table's row said in words, by what its headers mean. What a header does not explain is marked as not understood."""

import re
from collections.abc import Collection, Iterator, Sequence

from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.entries import Act
from lastro.flows.audit.chart.headers import QUANTITY, column, is_past
from lastro.flows.audit.chart.tokens import DATE, Token, is_a_signature, tokens_of
from lastro.flows.audit.identifiers import key
from lastro.formats import fold

Cells = Sequence[tuple[str, str]]
"""Each header with its value."""

STOCK = ("ordered", "supplied", "returned", "planned", "dose ordered", "paperwork")
"""Without its cells, a row under one of these could pass for a record of use."""
_ANSWERS = frozenset({"used", "done", "status", "actual", "doer", "dose given"})
_ONLY_WITH_CELLS = (*STOCK, "stopped", "shift", "reason")
_STAMP = re.compile(rf"((?:(?:{DATE}) +(?:[àa]s +)?)?\d\d?[:h]\d\d(?::\d\d)?|\d\d?h\b)")
_FIGURES = (["number"], ["amount"])
_NOT_UNDERSTOOD = "?"
_LATEST_MINUTES = 180
_MARKS = {"sim": "feito", "s": "feito", "x": "✓", "nao": "não feito"}
_QUALIFIES = re.compile(rf"\b(?:{v.RETRACTS}|{v.ELSEWHERE}|{v.NOT_THE_HOSPITALS}|{v.NOT_THE_STAFF})\b|\?")
_OUR_PLACE = re.compile(rf"(?:{v.WARDS})(?: (?:\d+\w?|[a-z]|adulto|geral|central))*")
_SYRINGE = re.compile(r"(?i)(^|\d ?(?:mg|ml|ui) )ser$")


def names_columns(text: str) -> bool:
    """Whether a line is the header of a table that has no rules, and whose rows can be read as sentences."""
    words = re.findall(r"[a-z]+", text)
    heading = any(word.endswith(("dos", "das")) for word in words)  # as "Materiais utilizados" is
    return len(words) > 1 and not heading and all(column(word) not in (None, *_ONLY_WITH_CELLS) for word in words)


def is_unanswered(cells: Cells, headers: Collection[str]) -> bool:
    """Whether a row leaves blank a column that says if, when or by whom it was done."""
    filled = {column(header) for header, value in cells if _is_filled(value)}
    return bool(_ANSWERS.intersection(map(column, headers)) - filled)


def row_said(cells: Cells, headers: Collection[str], codes: Collection[str]) -> str:
    """`headers` are the whole table's, since an empty cell may not come with its row. `codes` are the billed ones."""
    row = _Row([(header, value) for header, value in cells if value], headers, codes)
    return " | ".join(filter(None, row.said()))


def accounts_for_use(cells: Cells) -> bool:
    """Whether a row tells what was used apart from what was supplied."""
    return {"supplied", "used"} <= {column(*cell) for cell in cells}


class _Row:
    def __init__(self, cells: Cells, headers: Collection[str], codes: Collection[str]) -> None:
        self._cells = sorted(cells, key=lambda cell: column(cell[0]) == "reason")  # an excuse ends its sentence
        self._columns, self._codes = set(map(column, headers)), codes
        self._blank = set(map(column, set(headers) - {header for header, value in cells if _is_filled(value)}))

    def said(self) -> Iterator[str]:
        for header, value in self._cells:
            words = self._cell(header, value)
            yield f"{value} {_NOT_UNDERSTOOD}" if words is None else words

    def _cell(self, header: str, value: str) -> str | None:
        kind = column(header, value)
        match kind:
            case "count":
                return f"qtd {value}"
            case "used":
                return self._used(header, value)
            case "done":
                return _MARKS.get(fold(value), value)
            case "dose" | "dose ordered" | "dose given":
                return self._dose(kind, value)
            case "stopped":
                return "suspenso" if self._stopped_in_time() else None
            case "reason":
                return f"por {value}"
            case "times" | "shift" | "hour" | "planned" | "actual":
                return self._when(header, value)
            case "name":
                rank = fold(header) == "item" and re.fullmatch(r"\d{1,3}", value)
                return "" if rank else _SYRINGE.sub(r"\1seringa", value)
            case "unit" if self._measure():
                return ""
            case "unit":  # kept apart from a name that ends in a size, or "nº 15 un" would be fifteen
                apart = value.isalpha() and not any(each.isdigit() for each in self._values("plain", "dose"))
                return ("em " if apart else "") + _SYRINGE.sub(r"\1seringa", value)
            case "status" | "plain" | "note":
                return value
        return self._aside(kind, value)

    def _when(self, header: str, value: str) -> str | None:
        match column(header, value):
            case "times" if fold(header) == "aprazamento" and self._values("actual") and _stamps(value):
                return self._planned(value)
            case "times":
                return re.sub(r"(?<![\w:/])([01]\d|2[0-4])(?![\w:/])", r"\1h", value)
            case "shift":  # a bare number may be an hour or a quantity
                return value if _kinds(value)[:1] == ["time"] else None
            case "hour":
                return f"{re.findall(r'[0-9]+', header)[0]}h {value}"
            case "planned":
                return self._planned(value)
        if "time" in _kinds(value) and self._has_an_outcome():
            return value
        return " ".join(f"{each} ✓" for each in _stamps(value)) if self._is_a_record() else None

    def _is_a_record(self) -> bool:
        """A time of execution tells of an act, unless the row has a place, or words, that may tell otherwise."""
        timed = [cell for cell in self._cells if column(*cell) == "actual"]
        if len(timed) != 1 or self._blank & _ANSWERS or self._values("reason", "note", "status", "done"):
            return False
        [(header, value)] = timed
        stamps = _stamps(value)
        signed = self._values("doer") or sum(
            each.kind == "word" and each.text != "as" for each in tokens_of(value)
        ) >= len(stamps)
        beside_a_plan = self._values("planned") or any(fold(name) == "aprazamento" for name, _ in self._cells)
        return bool(stamps and (is_past(header) or signed or beside_a_plan))

    def _stopped_in_time(self) -> bool:
        """A suspension says nothing of a dose that was due before it."""
        stopped, due = (
            [token for value in self._values(kind) for each in _stamps(value) for token in tokens_of(each)]
            for kind in ("stopped", "planned")
        )
        if not (stopped and due) or stopped[:-1] != due[:-1] or {stopped[-1].kind, due[-1].kind} != {"time"}:
            return False
        return _minutes(stopped[-1]) <= _minutes(due[-1])

    def _measure(self) -> str:
        """The unit of a dose whose figure is in a cell of its own."""
        doses, units = self._values("dose", "dose ordered", "dose given"), self._values("unit")
        fits = doses and len(units) == 1 and all(_kinds(f"{each} {units[0]}") == ["amount"] for each in doses)
        return units[0] if fits else ""

    def _dose(self, kind: str, value: str) -> str | None:
        dose = f"dose {value} {self._measure()}".strip()
        if kind == "dose ordered":
            if self._values("dose given"):
                return ""
            return None if self._blank & {"dose given", "done"} or not self._values("status", "actual") else dose
        if kind == "dose" or self._values("status", "done", "actual"):
            return dose
        return None if self._blank & _ANSWERS or self._values("reason", "note") else f"{dose} feito"

    def _aside(self, kind: str | None, value: str) -> str | None:
        """Nothing, for a cell that does not qualify the event."""
        match kind:
            case "guide" | "patient":
                return ""
            case "ordered" if self._values("supplied"):
                return "" if _is_a_figure(value) and self._adds_up() else None
            case "ordered" if not _is_a_figure(value) and self._values("status"):
                return value if [each.value for each in tokens_of(value)] == [Act.ORDERED] else None
            case "ordered" | "supplied" | "returned":
                return "" if self._adds_up() else None
            case "doer" | "aside":
                if _QUALIFIES.search(fold(value)) or (
                    kind == "doer" and not (self._has_an_outcome() or self._is_a_record())
                ):
                    return None
                return value if "status" in _kinds(value) else ""
            case "paperwork":
                return "" if _stamps(value) and self._values("actual") else None
            case "place":
                return "" if _OUR_PLACE.fullmatch(fold(value)) else None
            case "code":
                return "" if self._is_the_hospitals_own(value) else value
        return None

    def _values(self, *kinds: str) -> list[str]:
        return [value for header, value in self._cells if column(header, value) in kinds]

    def _has_an_outcome(self) -> bool:
        """Without one, a time or a name of execution may be the check itself, and the row no mere order."""
        marked = any({"status", "tick"} & set(_kinds(value)) for _, value in self._cells)
        return marked or any(fold(each) in _MARKS for each in self._values("done")) or bool(self._values("used"))

    def _used(self, header: str, value: str) -> str | None:
        """Of a drug, a bare figure may be a dose, unless the table is one of units."""
        if _is_a_figure(value) and not int(value):
            return "não utilizado"
        of_things = any(fold(name).startswith("materia") for name, _ in self._cells)
        staged = re.fullmatch(r"[1-9]", value) and self._values("ordered", "supplied")  # 08 may be an hour, 40 a dose
        of_units = staged or (_is_a_figure(value) and (of_things or self._values("unit")))
        if of_units or re.match(rf"(?:{QUANTITY})\b", fold(header)):
            return f"qtd {value} utilizado"
        return None

    def _adds_up(self) -> bool:
        """What was sent or given back is set aside only where it agrees with a figure for what was used."""
        figures = [self._values("supplied") or self._values("ordered"), self._values("used"), self._values("returned")]
        if any(len(each) > 1 or not all(map(_is_a_figure, each)) for each in figures) or not figures[1]:
            return False
        supplied, used, returned = (int(each[0]) if each else 0 for each in figures)
        if not figures[0]:
            return not returned  # it may be still to take from what was used
        return used + returned == supplied if "returned" in self._columns else used <= supplied

    def _planned(self, value: str) -> str | None:
        """It gives way to the time of the act. By itself it is an order, unless the row says what became of it."""
        planned = tokens_of(value)
        if len(planned) > 1 and set(_kinds(value)) - {"joint"} == {"time"}:
            return self._left_unchecked([each for each in planned if each.kind == "time"])
        if [each.kind for each in planned] not in (["time"], ["date", "time"]):
            return None
        others = [
            token
            for each in self._values("actual", "times", "plain", "note", "done")
            if each is not value
            for token in tokens_of(each)
        ]
        if times := [each for each in others if each.kind == "time"]:
            same_day = len(planned) == 1 or planned[0] in others
            close = len(times) == 1 and abs(_minutes(times[0]) - _minutes(planned[-1])) <= _LATEST_MINUTES
            return "" if same_day and close else None
        marks = [token for each in self._values("status", "done") for token in tokens_of(_MARKS.get(fold(each), each))]
        if any(each.value in (Act.WITHHELD, Act.SUSPENDED) for each in marks) or self._stopped_in_time():
            return value
        if not any(each.value is Act.GIVEN or each.kind == "tick" for each in marks):
            return f"aprazado {value}" if not self._values("used") else None
        return value if "actual" not in self._columns and len(planned) == 1 else None

    def _left_unchecked(self, planned: list[Token]) -> str | None:
        """The times of a schedule that no check answers. Each check must answer a time of its own."""
        if not self._is_a_record():
            return None
        left = list(planned)
        for check in (each for each in tokens_of(self._values("actual")[0]) if each.kind == "time"):
            close = [each for each in left if abs(_minutes(each) - _minutes(check)) <= _LATEST_MINUTES]
            if len(close) != 1:
                return None
            left.remove(close[0])
        return " ".join(f"{each.text} ( )" for each in left)

    def _is_the_hospitals_own(self, code: str) -> bool:
        """A code of the bill's length that is not billed may be that of another item with the same name."""
        named = any(re.search(r"[a-z]{4}", fold(each)) for each in self._values("name"))
        return named and code.isdigit() and all(len(key(code)) != len(each) for each in self._codes)


def pairs_in(text: str) -> Cells:
    """The cells of a line of "Header: value" pairs that tell of stages. What comes before them is the item."""
    marks = []
    for colon in re.finditer(r"(?<=[^\W\d]|\.):", text):
        starts = [each.start() for each in re.finditer(r"(?<![\w/])[A-ZÀ-Ú]", text[: colon.start()])][-3:]
        if known := [start for start in starts if column(text[start : colon.start()])]:
            marks.append((known[0], colon.start()))
    ends = [*(start for start, _ in marks), len(text)]
    cells = [(text[a:b], text[b + 1 : end].strip(" |;,-")) for (a, b), end in zip(marks, ends[1:], strict=True)]
    staged = [value for header, value in cells if column(header, value) in (*STOCK, "actual", "used", "dose given")]
    if len(cells) < 2 or not staged or not all(_stamps(each) or _kinds(each) in _FIGURES for each in staged):
        return []
    return [("Item", lead), *cells] if (lead := text[: ends[0]].strip(" |;,-")) else cells


def _stamps(value: str) -> list[str]:
    """The times of a cell that has nothing else, but for who signed each."""
    first, *pieces = _STAMP.split(value)
    signers = [each.strip(" ,;/()-") for each in pieces[1::2]]
    signers = [each for each in signers if each != "e"]
    return pieces[::2] if not first and all(not each or is_a_signature(each) for each in signers) else []


def _is_filled(value: str) -> bool:
    return bool(re.search(r"[^\s_.–—-]", value))


def _is_a_figure(value: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,4}", value))


def _kinds(value: str) -> list[str]:
    return [each.kind for each in tokens_of(value)]


def _minutes(token: Token) -> int:
    return int(token.value.hour * 60 + token.value.minute)
