"""Reading a process's log: a row each time that a case went through a step."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from lastro.core.clock import to_micros
from lastro.core.errors import Problem
from lastro.core.wording import Reason, Wording
from lastro.quality.bottlenecks import kinds
from lastro.quality.bottlenecks.kinds import Kind
from lastro.readers import Column, Row, Source

_ROWS_NAMED = 10
_YEAR_LAST = re.compile(r"(?<![\d/.-])\d{1,2}([/.-])\d{1,2}\1\d{2,4}")
_CASE = (
    "caso", "case_id", "id_caso", "numero_caso", "no_caso", "case:concept:name", "processo", "numero_processo",
    "protocolo", "chamado", "ticket", "conta", "guia", "pedido",
)  # fmt: skip
_STEP = ("etapa", "atividade", "activity", "concept:name", "passo", "tarefa", "task", "fase", "stage", "step_name")
_START = (
    "inicio", "data_inicio", "data_hora_inicio", "iniciado_em", "comeco", "started", "started_at", "start_time",
    "start_date", "start_timestamp",
)  # fmt: skip
_END = (
    "fim", "data_fim", "data_hora_fim", "termino", "data_termino", "conclusao", "data_conclusao", "concluido_em",
    "ended", "ended_at", "finish", "finished_at", "end_time", "end_date", "end_timestamp", "complete_timestamp",
    "time:timestamp",
)  # fmt: skip
_COLUMNS = (
    Column("case", "code", required=True, synonyms=_CASE),
    Column("step", required=True, synonyms=_STEP),
    Column("start", "instant", synonyms=_START),
    Column("end", "instant", synonyms=_END),
    Column("start_clock", synonyms=("hora_inicio", "hora_inicial", "horario_inicio")),
    Column("end_clock", synonyms=("hora_fim", "hora_final", "hora_termino", "horario_fim")),
)

_NO_COLUMN = Problem(
    "bottlenecks_missing_column",
    en=(
        "{file} has no column {column}. Headers that were not recognised: {found}.",
        "Give each row a date and time under one of these headers: {names}.",
    ),
    pt=(
        "{file} não tem a coluna {column}. Cabeçalhos não reconhecidos: {found}.",
        "Dê a cada linha data e hora sob um destes cabeçalhos: {names}.",
    ),
)
_SPLIT_TIME = Problem(
    "bottlenecks_split_time",
    en=("{file} has its days and its times in separate columns.", "Join each pair, as in 05/10/2026 14:30."),
    pt=("{file} traz as datas e as horas em colunas separadas.", "Junte cada par, como em 05/10/2026 14:30."),
)
_NO_ROWS = Problem(
    "bottlenecks_no_rows",
    en=("{file} has no step with a start that can be used.", "Give a row for each step that a case went through."),
    pt=("{file} não tem etapa com início aproveitável.", "Informe uma linha para cada etapa por que um caso passou."),
)
_IMPOSSIBLE = Problem(
    "bottlenecks_impossible_row",
    en=(
        "{file}, row {row}: the step ends before it starts, or with no start. Rows like it: {count}.",
        "Correct them, or use --skip-invalid to leave their cases out.",
    ),
    pt=(
        "{file}, linha {row}: a etapa termina antes de começar, ou sem início. Linhas assim: {count}.",
        "Corrija-as, ou use --skip-invalid para deixar de fora os casos delas.",
    ),
)
_LEFT_OUT = Wording(
    "bottlenecks.left_out",
    en="Cases left out for a step that ends before it starts: {count} (rows {rows}).",
    pt="Casos deixados de fora por etapa que termina antes de começar: {count} (linhas {rows}).",
)
_REPEATED = Wording(
    "bottlenecks.repeated",
    en="Rows that repeat another, and were counted once: {rows}.",
    pt="Linhas que repetem outra, contadas uma só vez: {rows}.",
)
_WHOLE_DAYS = Wording(
    "bottlenecks.whole_days",
    en="Rows with a day and no time, which was taken as midnight: {count:number}.",
    pt="Linhas com dia e sem hora, tomada como meia-noite: {count:number}.",
)
_EITHER_ORDER = Wording(
    "bottlenecks.either_order",
    en="Every date also reads with the month first. They were read with the day first: if that is wrong, write "
    "them as 2026-09-30.",
    pt="Todas as datas também se leem com o mês primeiro. Foram lidas com o dia primeiro: se não for assim, "
    "escreva-as como 2026-09-30.",
)
_MIXED_ZONES = Wording(
    "bottlenecks.mixed_zones",
    en="Some times have an offset and others do not. Those without were read in {zone}.",
    pt="Alguns horários têm fuso e outros não. Os que não têm foram lidos em {zone}.",
)


class Visit(NamedTuple):
    """One case's turn at one step, in microseconds since 1970. With no start it is still in the queue."""

    step: str
    start: int | None
    end: int | None


@dataclass(frozen=True)
class ProcessLog:
    file: str
    zone: tzinfo
    cases: list[list[Visit]]
    kinds: dict[str, Kind]
    notes: tuple[Reason, ...]


def read_log(source: Source, zone: tzinfo, *, skip_invalid: bool = False, steps: Source | None = None) -> ProcessLog:
    """`zone` is that of the times that name none. `steps` is a table that describes each step."""
    table = source.table([*_COLUMNS, *kinds.COLUMNS])
    for column in _COLUMNS[2:4]:
        if column.name not in table.columns:
            names, found = [column.name, *column.synonyms[:5]], [*table.other_headers[:20]] or ["-"]
            raise _NO_COLUMN(file=source.name, column=column.name, names=names, found=found)
    days_only = sum(date in (type(row["start"]), type(row["end"])) for row in table)
    if days_only and not table.columns.isdisjoint(("start_clock", "end_clock")):
        raise _SPLIT_TIME(file=source.name)

    cases: defaultdict[str, dict[Visit, None]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    of_step: defaultdict[str, list[Row]] = defaultdict(list)
    impossible, repeated = list[Row](), list[Row]()
    for row in table:
        step = " ".join(row["step"].split())
        visit, visits = _visit(spellings.setdefault(kinds.key_of(step), step), row, zone), cases[row["case"]]
        of_step[visit.step].append(row)
        if visit.end is not None and (visit.start is None or visit.end < visit.start):
            impossible.append(row)
        elif visit in visits:
            repeated.append(row)
        visits[visit] = None
    if impossible and not skip_invalid:
        raise _IMPOSSIBLE(file=source.name, row=impossible[0].number, count=len(impossible))
    # Without the row, its step's time would be charged to the next step as a wait.
    spoilt = {row["case"] for row in impossible}
    kept = [list(visits) for case, visits in cases.items() if case not in spoilt]
    if all(visit.start is None for visits in kept for visit in visits):
        raise _NO_ROWS(file=source.name)

    described, doubts = kinds.from_log(of_step)
    if steps:
        described, more = kinds.with_table(described, steps, _COLUMNS[1])
        doubts += more
    times = (when for row in table for when in (row["start"], row["end"]) if isinstance(when, datetime))
    notes = (
        *table.notes,
        spoilt and _LEFT_OUT(count=len(spoilt), rows=_numbers(impossible)),
        repeated and _REPEATED(rows=_numbers(repeated)),
        days_only and _WHOLE_DAYS(count=days_only),
        _reads_either_way(list(table)) and _EITHER_ORDER(),
        len({when.tzinfo is None for when in times}) > 1 and _MIXED_ZONES(zone=zone),
        *doubts,
    )
    return ProcessLog(source.name, zone, kept, described, tuple(note for note in notes if isinstance(note, Reason)))


def _reads_either_way(rows: list[Row]) -> bool:
    days = {(when.day, when.month) for row in rows for when in (row["start"], row["end"]) if when}
    if any(day > 12 for day, _ in days) or all(day == month for day, month in days):
        return False
    return any(_YEAR_LAST.search(row.cite().quote) for row in rows)


def _visit(step: str, row: Row, zone: tzinfo) -> Visit:
    start, end = row["start"], row["end"]
    if isinstance(start, datetime) and end == start.date():  # "started at 10:00 and ended that day"
        end = start
    return Visit(step, _instant(start, zone), _instant(end, zone))


def _instant(when: date | None, zone: tzinfo) -> int | None:
    if when is None:
        return None
    moment = when if isinstance(when, datetime) else datetime.combine(when, time())
    return to_micros(moment if moment.tzinfo else moment.replace(tzinfo=zone))


def _numbers(rows: list[Row]) -> list[int | str]:
    return [*(row.number for row in rows[:_ROWS_NAMED]), *["…"] * (len(rows) > _ROWS_NAMED)]
