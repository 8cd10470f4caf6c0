"""What is checked in the spreadsheets before any goes in: each slip that would hide a record or a person."""

import re
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path
from typing import Literal

from lastro import InputError, Problem, Wording
from lastro.flows.permit.base import PERMIT, Base, code_of, plain
from lastro.flows.permit.rulebook import Rulebook
from lastro.flows.permit.templates import CODES, Template
from lastro.flows.permit.times import first_instant
from lastro.readers import Column, Row, Source, Table

_ONE_CODE = re.compile(r"[\w./-]+")
_CLOCK = re.compile(r"(\d+)[:h](\d+)(?::\d+)?\s*([ap]m)?", re.IGNORECASE)

_STRANGER = Problem(
    "permit_sheet_column",
    en=("{file} lacks the column {missing}.", "Put it back, even if it stays blank. The template has: {columns}."),
    pt=("{file} não tem a coluna {missing}.", "Recoloque-a, mesmo que fique vazia. O modelo tem: {columns}."),
)
_SEVERAL = Wording(
    "permit.sheet_several",
    en='"{value}" is not one code. Give each its own row, with no spaces.',
    pt='"{value}" não é um único código. Dê uma linha a cada um, sem espaços.',
)
_SPELLING = Wording("permit.sheet_spelling", en='Write "{value}" as {code}.', pt='Escreva "{value}" como {code}.')
_ORDER = Wording(
    "permit.sheet_order",
    en="Row {row} is about the same thing, and is not older. List the oldest first, or only the latest.",
    pt="A linha {row} trata da mesma coisa, e não é mais antiga. Ponha a mais antiga antes, ou deixe só a última.",
)
_NO_TIME = Wording("permit.sheet_time", en="{value} is not a time of day.", pt="{value} não é um horário.")
_TWICE = Wording("permit.sheet_twice", en="Row {row} gives it another value.", pt="A linha {row} traz outro valor.")
_NOBODY = Wording(
    "permit.sheet_nobody",
    en='Nobody is registered as "{value}". Write it as in `pessoas`, zeros included, or add the person there.',
    pt='Ninguém está cadastrado como "{value}". Escreva como em `pessoas`, com os zeros, ou inclua a pessoa lá.',
)
_BACKWARDS = Wording(
    "permit.sheet_backwards", en="The leave ends before it starts.", pt="O afastamento termina antes de começar."
)
_NO_ACTIVITY = Wording(
    "permit.sheet_activity",
    en="{permit} names no activity, so no NR would be applied. Give one, such as {codes}.",
    pt="{permit} não indica atividade, e nenhuma NR seria aplicada. Informe uma, como {codes}.",
)
_OLDER_THAN_RECORD = Wording(
    "permit.sheet_older",
    en="A later one, of {day:date}, is on record and would be lost. Add its row after this one, or if it was wrong"
    " run `lastro facts revoke {id} --reason TEXT`.",
    pt="Há registro posterior, de {day:date}, que seria perdido. Inclua a linha dele depois desta ou, se estava errado,"
    " execute `lastro facts revoke {id} --reason TEXTO`.",
)
_OLDER_THAN_FILE = Wording(
    "permit.sheet_older_file",
    en="{file} has a later one, which would be lost. Put both in one file, the oldest first.",
    pt="{file} traz um posterior, que seria perdido. Ponha ambos em um só arquivo, o mais antigo antes.",
)

_Dated = tuple[Row, datetime | None]
"""A row, and the instant from which it holds."""


class Screen:
    """For the files of one load, in the order in which they will go in."""

    def __init__(self, base: Base, source: str) -> None:
        self._base, self._source, self._book = base, source, Rulebook.of(base)
        self._known = {each for kind in ("employee", PERMIT) for each in base.facts.subjects(kind)}
        self._spellings = {each.casefold(): each for each in self._known}
        self._latest: dict[tuple[str, str], tuple[datetime, str]] = {}

    def table(self, file: Path, template: Template) -> Table:
        source = Source.read(file)
        days = source.table(_columns(template, "date"))  # which checks the day of each instant, and drops its time
        table = source.table(_columns(template, "text"), whole=True)  # a leave or a worker left out would pass
        for sheet, found in {"": table.columns, **{row.sheet: row.columns for row in table}}.items():
            if missing := [name for name in template.columns if name not in found]:
                place = f"{file.name} ({sheet})" if sheet else file.name
                raise _STRANGER(file=place, missing=missing[0], columns=list(template.columns))
        groups: dict[tuple[object, ...], list[_Dated]] = {}
        for row, by_day in zip(table.rows, days.rows, strict=True):
            self._check_codes(template, row)
            self._check_subject(template, row)
            _check_times(template, row)
            alike = groups.setdefault(tuple(row[each] for each in template.key), [])
            dated = row, self._since(template, row, by_day)
            for other in alike:
                _check_pair(template, other, dated)
            alike.append(dated)
        for alike in groups.values():
            self._check_activity(template, [row for row, _ in alike])
            if renewals := [(row, since) for row, since in alike if since]:
                self._check_is_latest(file, template, *renewals[-1])
        return table

    def _check_codes(self, template: Template, row: Row) -> None:
        for column in (*template.key, *template.links):
            if not isinstance(value := row[column], str):
                continue
            activity, is_one = self._book.activity(value), _ONE_CODE.fullmatch(value)
            if column == "atividade" and column in template.links and activity and is_one:
                continue  # the rules know a permit's activity by any of its names
            is_spaced = not is_one and len(re.findall(r"\d+", value)) < 2 and not re.search(r"[,;+]", value)
            if column in CODES and (is_one or is_spaced) and value != (code := activity or plain(value)):
                raise row.problem(column, _SPELLING(value=value, code=code))
            if not is_one:
                raise row.problem(column, _SEVERAL(value=value))

    def _check_subject(self, template: Template, row: Row) -> None:
        column = template.key[0]
        if (subject := _filled(template.subject, template, row)) in self._known:
            return
        if (spelt := self._spellings.setdefault(subject.casefold(), subject)) != subject:
            raise row.problem(column, _SPELLING(value=row[column], code=code_of(spelt)))
        if column == "matricula" and template.name != "pessoas":
            raise row.problem(column, _NOBODY(value=row[column]))
        self._known.add(subject)

    def _check_activity(self, template: Template, rows: list[Row]) -> None:
        if "atividade" in template.links and not any(row["atividade"] for row in rows):
            codes = [code for norm in self._book.norms for code in norm.activities]
            raise rows[0].problem("atividade", _NO_ACTIVITY(permit=rows[0]["permissao"], codes=codes))

    def _check_is_latest(self, file: Path, template: Template, row: Row, since: datetime) -> None:
        """What goes in last replaces the rest, so an old file's "fit" would erase a new "unfit"."""
        assert template.since
        subject, predicate = (
            _filled(each, template, row) for each in (template.subject, template.facts[template.since])
        )
        latest, other = self._latest.get((subject, predicate), (since, file.name))
        if latest > since:
            raise row.problem(template.since, _OLDER_THAN_FILE(file=other))
        self._latest[subject, predicate] = since, file.name
        answer = self._base.about(subject).get(predicate)
        for record in (each for each in (answer.records if answer else ()) if each.source.id == self._source):
            recorded = since
            with suppress(InputError):  # the checks report what cannot be read
                recorded = first_instant(str(record.value), self._base.zone).replace(second=0, microsecond=0)
            if recorded > since:
                raise row.problem(template.since, _OLDER_THAN_RECORD(day=recorded.date(), id=record.id))

    def _since(self, template: Template, row: Row, by_day: Row) -> datetime | None:
        if not (template.since and (day := by_day[template.since])):
            return None
        if not (clock := _CLOCK.search(str(row[template.since]))):
            return first_instant(day, self._base.zone)
        hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "pm") if clock[3] else int(clock[1])
        return datetime.combine(day, time(hour, int(clock[2])), self._base.zone)


def _columns(template: Template, instants: Literal["date", "text"]) -> list[Column]:
    kinds = template.columns.items()
    return [Column(n, instants if kind == "instant" else kind, required=n in template.required) for n, kind in kinds]


def _filled(text: str, template: Template, row: Row) -> str:
    return text.format(**{column: row[column] for column in template.key})


def _check_times(template: Template, row: Row) -> None:
    for column in (name for name, kind in template.columns.items() if kind == "instant"):
        if (clock := _CLOCK.search(row[column] or "")) and (int(clock[1]) > 23 or int(clock[2]) > 59):
            raise row.problem(column, _NO_TIME(value=clock[0]))
    if "ultimo_dia" in template.columns and row["ultimo_dia"] and row["ultimo_dia"] < row["primeiro_dia"]:
        raise row.problem("ultimo_dia", _BACKWARDS())


def _check_pair(template: Template, earlier: _Dated, later: _Dated) -> None:
    """A later row replaces an earlier one, so an old "fit" must not follow a new "unfit"."""
    (first, first_since), (row, since) = earlier, later
    if template.since and first_since and since and since <= first_since:
        raise row.problem(template.since, _ORDER(row=first.number))
    for column in template.lasting if first_since and since else template.facts:
        if None not in (row[column], first[column]) and row[column] != first[column]:
            raise row.problem(column, _TWICE(row=first.number))
