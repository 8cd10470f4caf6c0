"""The training spreadsheet: a row for each certificate, or a matrix with a column for each course."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from lastro.core.clock import from_micros
from lastro.core.errors import Problem
from lastro.core.wording import Wording
from lastro.knowledge.connectors import courses
from lastro.knowledge.connectors.certificates import People, certificate
from lastro.knowledge.connectors.declaration import Activity, Trainings
from lastro.knowledge.connectors.items import Item, Reading, Statement
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Unfit
from lastro.knowledge.facts.lens import Lens
from lastro.readers import Column, Row, Source, Table
from lastro.readers.tables.header import words_of
from lastro.readers.tables.sheet import show

_HEADERS: dict[str, tuple[Any, str]] = {
    "matricula": ("code", "mat, matr, registro, re, chapa, cracha, id, employee id, codigo do funcionario"),
    "nome": (
        "text",
        "funcionario, colaborador, empregado, nome do funcionario, nome do colaborador, nome completo, name",
    ),
    "curso": ("text", "treinamento, nr, norma, capacitacao, nome do curso, nome do treinamento, course, training"),
    "realizacao": (
        "date",
        "data de realizacao, realizado em, conclusao, data de conclusao, concluido em, data do treinamento,"
        " data do curso, data, completed at",
    ),
    "validade": ("date", "vencimento, data de vencimento, data de validade, valido ate, vence em, valid until"),
    "aproveitado_de": ("date", "aproveitamento, convalidado de, oldest reused at"),
    "carga_horaria": ("text", "ch, horas, carga horaria h, hours"),
    "horas_praticas": ("text", "carga horaria pratica, practical hours"),
    "tipo": ("text", "tipo de treinamento, kind"),
    "situacao": ("text", "status, resultado"),
}
_EXPIRY = re.compile(r"\b(valid|venc|expir|proxim)")
_COMPLETION = re.compile(r"\b(realiz|conclu|complet|emiss)")
_HOURS = re.compile(r"(\d{1,4}(?:[.,]\d\d?)?) ?(?:h|hs|hrs?|horas?|hours?)?\.?|(\d{1,3}) ?[:h] ?([0-5]\d)(?::00|min)?")
_NO_HOURS = ("", "-", "n/a", "0")

_NOT_HOURS = Wording("connectors.hours", en="a time such as 8, 8h or 08:00", pt="uma duração como 8, 8h ou 08:00")
_UNREAD = Wording("connectors.unread", en="Columns that were not read: {names}.", pt="Colunas não lidas: {names}.")
_UNDONE = Wording(
    "connectors.undone",
    en="Rows with no date, or whose training was not passed, state none: {rows}.",
    pt="Linhas sem data, ou de treinamento não concluído, nada afirmam: {rows}.",
)
_OTHER_COURSES = Wording(
    "connectors.other_courses",
    en='These were not taken for an NR\'s course: {names}. If one is, declare it under "courses".',
    pt='Não foram tomados como curso de uma NR: {names}. Se algum for, declare-o em "courses".',
)
_NO_TRAININGS = Problem(
    "trainings_missing_columns",
    en=(
        "{file} does not say who took which course, and when.",
        "It needs matricula or nome, and then curso with realizacao or validade, or a column for each NR."
        ' Other names go under the connector\'s "columns" and "courses".',
    ),
    pt=(
        "{file} não diz quem fez qual curso, e quando.",
        "É preciso matricula ou nome, e então curso com realizacao ou validade, ou uma coluna para cada NR."
        ' Outros nomes vão em "columns" e "courses", no conector.',
    ),
)
_WHICH_DATES = Problem(
    "trainings_dates_unclear",
    en=(
        'In {file}, the dates under "{column}" could be of completion or of expiry.',
        'Give the connector "dates": "completed" or "expiry", or add realização or validade to the header.',
    ),
    pt=(
        'Em {file}, as datas sob "{column}" podem ser de realização ou de vencimento.',
        'Dê ao conector "dates": "completed" ou "expiry", ou acrescente realização ou validade ao cabeçalho.',
    ),
)


class _Entry(NamedTuple):
    activity: Activity
    completed: date | None
    until: date | None
    is_expired: bool = False
    reused: date | None = None


def read_trainings(connector: Trainings, lens: Lens) -> Reading:
    """A file is as old as its last saving, however often it is read."""
    path = Path(connector.path)
    source = Source.read(path)
    saved_at = min(path.stat().st_mtime_ns // 1000, lens.now)
    sheet = _Sheet(connector, source, lens, saved_at)
    items = list(sheet.items())
    notes = [*sheet.table.notes]
    notes += [_UNREAD(names=sheet.table.other_headers)] if sheet.table.other_headers else []
    notes += [_UNDONE(rows=sheet.undone[:10])] if sheet.undone else []
    notes += [_OTHER_COURSES(names=sorted(sheet.others)[:10])] if sheet.others else []
    return Reading(items, notes, True, source.name, source.version, saved_at)


class _Sheet:
    def __init__(self, connector: Trainings, source: Source, lens: Lens, saved_at: int) -> None:
        self._connector, self._file = connector, source.name
        self._today, self._saved = (from_micros(each).astimezone(lens.zone).date() for each in (lens.now, saved_at))
        self._courses = {words_of(name): each for name, each in connector.courses.items()}
        self._sheets = {sheet.name: sheet for sheet in source.sheets()}
        self.undone: list[int] = []
        self.others: set[str] = set()
        self.table = source.table([self._column(name) for name in _HEADERS])
        self._matrix: dict[str, tuple[Activity, bool]] = {}
        if "curso" not in self.table.columns:
            self._matrix = dict(self._course_columns(self.table))
        if self._matrix:
            dated = [Column(header, "date") for header in self._matrix]
            self.table = source.table([self._column("matricula"), self._column("nome"), *dated])
        has_dates = self._matrix or self.table.columns & {"realizacao", "validade"}
        if not (has_dates and self.table.columns & {"matricula", "nome"}):
            raise _NO_TRAININGS(file=source.name)
        names = {row[column] for row in self.table for column in ("matricula", "nome")} - {None}
        self._people = People(lens, connector.source_id, names)

    def items(self) -> Iterator[Item]:
        read: list[tuple[Row, Item, str, _Entry]] = []
        for row in self.table:
            place = fields.ROW(file=f"{self._file}, {row.sheet}" if row.sheet else self._file, number=row.number)
            try:
                if not (entries := list(self._in_matrix(row) if self._matrix else self._in_list(row))):
                    self.undone.append(row.number)
                    continue
                person = self._person(row)
                for entry in entries:
                    key = f"{person}/{entry.activity.course}/{entry.completed or entry.until}"
                    stated = certificate(
                        person, entry.activity, entry.completed, entry.until, today=self._today, reused=entry.reused
                    )
                    read.append((row, Item(place, row.cite().quote, key, list(stated)), person, entry))
            except Unfit as unfit:
                yield Item(place, row.cite().quote, unfit=unfit)
        latest: dict[tuple[str, str], _Entry] = {}
        for *_, person, entry in sorted(read, key=lambda each: each[3].completed or each[3].until or date.min):
            latest[person, entry.activity.course] = entry
        for row, item, person, entry in read:
            is_latest = entry is latest[person, entry.activity.course]
            if is_latest or entry.completed:  # an older expiry date alone has no period to hold in
                stated_too = self._besides(row, person, entry, is_latest=is_latest)
                cited: dict[str, Any] = {"quote": self._own_cells(row), "row": row.number, "sheet": row.sheet}
                item.statements = [each._replace(**cited) for each in (*item.statements, *stated_too)]
                yield item

    def _besides(self, row: Row, person: str, entry: _Entry, *, is_latest: bool) -> Iterator[Statement]:
        name = " ".join((row["nome"] or "").split())
        if row["matricula"] and name and name.isprintable():  # an alias, which cannot dispute the register's spelling
            yield Statement({"type": "ENTITY", "subjectId": person, "predicate": "alias", "object": name})
        if entry.is_expired and is_latest and not (entry.until and entry.until < self._saved):
            status = {"predicate": f"training:{entry.activity.course}.status", "object": "EXPIRED"}
            yield Statement({"type": "STATE", "subjectId": person, **status, "validFrom": self._saved.isoformat()})

    def _own_cells(self, row: Row) -> str:
        """The other columns may hold what its readers are not to see."""
        cells = [show(cell) for cell in self._sheets[row.sheet].rows[row.number - 1]]
        for _, other in row.others():
            if other.text in cells:
                cells.remove(other.text)
        return " | ".join(filter(None, cells))

    def _person(self, row: Row) -> str:
        if code := row["matricula"]:
            return self._people.called([code], code, may_be_new=True)
        if not row["nome"]:
            raise Unfit(fields.MISSING(field="matricula"))
        return self._people.called([row["nome"]])

    def _in_list(self, row: Row) -> Iterator[_Entry]:
        situation = courses.situation_of(row["situacao"] or "")
        if situation == "not done" or not (row["realizacao"] or row["validade"]):
            return
        named = row["curso"] or ""
        if "curso" in self.table.columns:
            if not (activity := courses.course_of(named, self._courses)):
                activity = courses.other_course(named)
                self.others.update([named] if courses.names_a_norm(named) else [])
        else:
            activity = courses.course_of(row.sheet or self._file.rpartition(".")[0], self._courses)
        if not activity:
            raise Unfit(fields.MISSING(field="curso"))
        stated = {
            "hours": _hours(row, "carga_horaria"),
            "practical_hours": _hours(row, "horas_praticas"),
            "training": courses.kind_of(row["tipo"] or ""),
        }
        activity = activity.model_copy(update={name: value for name, value in stated.items() if value})
        yield _Entry(activity, row["realizacao"], row["validade"], situation == "expired", row["aproveitado_de"])

    def _in_matrix(self, row: Row) -> Iterator[_Entry]:
        """An expiry belongs with the course's latest completion."""
        days: dict[tuple[str, bool], list[tuple[date, Activity]]] = {}
        for header, (activity, is_expiry) in self._matrix.items():
            if row[header]:
                days.setdefault((activity.course, is_expiry), []).append((row[header], activity))
        for course in dict.fromkeys(course for course, _ in days):
            done, ends = (sorted(days.get((course, flag), ()), key=lambda each: each[0]) for flag in (False, True))
            until = ends[-1][0] if ends else None
            yield from (_Entry(activity, day, None) for day, activity in done[:-1])
            yield _Entry(done[-1][1], done[-1][0], until) if done else _Entry(ends[-1][1], None, until)

    def _course_columns(self, table: Table) -> Iterator[tuple[str, tuple[Activity, bool]]]:
        """Each with whether its dates are of expiry."""
        for header in table.other_headers:
            with fields.refusing(self._file):
                activity = courses.course_of(header, self._courses)
            words = words_of(header)
            if activity and not re.search(r"\b(status|situacao|dias|carga|horas|ch|obs\w*)\b", words):
                said = "expiry" if _EXPIRY.search(words) else "completed" if _COMPLETION.search(words) else None
                if not (dates := said or self._connector.dates):
                    raise _WHICH_DATES(file=self._file, column=header)
                yield header, (activity, dates == "expiry")

    def _column(self, name: str) -> Column:
        kind, synonyms = _HEADERS[name]
        own = next((header for column, header in self._connector.columns.items() if column == name), None)
        return Column(name, kind, synonyms=(own,) if own else tuple(synonyms.split(", ")))


def _hours(row: Row, column: str) -> float | None:
    if (text := (row[column] or "").strip().lower()) in _NO_HOURS:
        return None
    if not (found := _HOURS.fullmatch(text)):
        raise fields.wrong(column, text, _NOT_HOURS())
    return float(found[1].replace(",", ".")) if found[1] else round(int(found[2]) + int(found[3]) / 60, 2)
