"""Writing the blank spreadsheets, and taking filled ones in on the word of a named person."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lastro import Lastro, Problem, Wording
from lastro.facts import Report, When, parse_when
from lastro.flows.permit.base import plain
from lastro.flows.permit.templates import CODES, TEMPLATES, Template
from lastro.flows.permit.times import last_instant
from lastro.readers import Column, Row, Source, Table, files_under
from lastro.reports import workbook, write_files, write_table

SOURCE = {"sourceId": "planilhas", "sourceType": "USER", "authorityLevel": "UNVERIFIED"}

_VOUCHED_FOR = timedelta(days=30)
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_ONE_CODE = re.compile(r"[\w./-]+")
_CLOCK = re.compile(r"(\d+)[:h](\d+)")

_NOT_A_TEMPLATE = Problem(
    "permit_sheet_unknown",
    en=("{file} is not named after a template.", "Begin its name with one of {names}. See `lastro permit templates`."),
    pt=("{file} não tem o nome de um modelo.", "Comece o nome por um destes: {names}. Veja `lastro permit templates`."),
)
_NO_SHEETS = Problem(
    "permit_sheet_absent",
    en=("There is no spreadsheet in {paths}.", "`lastro permit templates --out DIR` writes blank ones."),
    pt=("Não há planilha em {paths}.", "`lastro permit templates --out PASTA` grava os modelos."),
)
_EXISTS = Problem(
    "permit_sheet_exists",
    en=("{file} is already there, and may be filled in.", "Give --out another folder."),
    pt=("{file} já existe, e pode estar preenchida.", "Indique outra pasta em --out."),
)
_UNSIGNED = Problem(
    "permit_sheet_unsigned",
    en=("A verification needs a name, and an end that is yet to come.", "Check --verified-by and --until."),
    pt=("A verificação precisa de um nome, e de um prazo ainda futuro.", "Confira --verified-by e --until."),
)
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


class Loaded(NamedTuple):
    file: Path
    template: str
    report: Report
    withdrawn: int
    """What earlier uploads said of its subjects, and this one no longer does."""


def write_templates(folder: str | os.PathLike[str]) -> list[Path]:
    contents = {}
    for template in TEMPLATES:
        if (path := Path(folder, f"{template.name}.xlsx")).exists():
            raise _EXISTS(file=path)
        with workbook(buffer := io.BytesIO()) as book:
            sheet = write_table(book, template.name, list(template.columns), [], "pt")
            formats = {"date": "dd/mm/yyyy", "instant": "dd/mm/yyyy hh:mm", "number": "General"}
            for index, kind in enumerate(template.columns.values()):
                sheet.set_column(index, index, 20, book.add_format({"num_format": formats.get(kind, "@")}))
        contents[path.name] = buffer.getvalue()
    return write_files(folder, contents)


def load(
    lastro: Lastro, *paths: str | os.PathLike[str], verified_by: str | None = None, until: When | None = None
) -> list[Loaded]:
    """Every file is checked before any goes in. Nothing counts for a release until someone has verified it."""
    files = [each for each in files_under(paths) if each.suffix.lower() in _SHEETS]
    if not files:
        raise _NO_SHEETS(paths=[*map(str, paths)])
    until = lastro.now() + _VOUCHED_FOR if until is None else parse_when(until)
    is_nameless = verified_by is not None and not (verified_by.strip() and verified_by.isprintable())
    if is_nameless or last_instant(until, lastro.settings.zone()) <= lastro.now():
        raise _UNSIGNED()
    read = [(file, template := _template_of(file), _checked(file, template)) for file in files]
    if all(each.id != SOURCE["sourceId"] for each in lastro.sources.all()):
        lastro.sources.add([SOURCE])
    loaded = []
    for file, template, table in sorted(read, key=lambda each: TEMPLATES.index(each[1])):
        if table.rows:
            report = lastro.facts.add(
                file, mapping=_mapping(template), source=SOURCE["sourceId"], observed_at=lastro.now()
            )
            gone = [] if report.refused else list(_withdrawals(lastro, template, table.rows))
            lastro.facts.add(gone, source=SOURCE["sourceId"])
            loaded.append(Loaded(file, template.name, report, len(gone)))
    if verified_by and not any(each.report.refused for each in loaded):
        for each in (each for each in loaded if any(taken.outcome != "revoked" for taken in each.report.records)):
            lastro.facts.certify(upload=each.report.upload, by=verified_by, reason=each.file.name, until=until)
    return loaded


def _template_of(file: Path) -> Template:
    for template in TEMPLATES:
        if plain(file.stem).startswith(plain(template.name)):
            return template
    raise _NOT_A_TEMPLATE(file=file.name, names=[each.name for each in TEMPLATES])


def _checked(file: Path, template: Template) -> Table:
    def columns(instants: Literal["date", "text"]) -> list[Column]:
        kinds = template.columns.items()
        return [
            Column(n, instants if kind == "instant" else kind, required=n in template.required) for n, kind in kinds
        ]

    source = Source.read(file)
    source.table(columns("date"))  # which checks the day of each instant, and drops its time
    table = source.table(columns("text"))
    if missing := [name for name in template.columns if name not in table.columns]:
        raise _STRANGER(file=file.name, missing=missing[0], columns=list(template.columns))
    earlier: dict[tuple[object, ...], list[Row]] = {}
    for row in table.rows:
        _check_codes(template, row)
        _check_times(template, row)
        alike = earlier.setdefault(tuple(row[each] for each in template.key), [])
        for other in alike:
            _check_pair(template, other, row)
        alike.append(row)
    return table


def _check_codes(template: Template, row: Row) -> None:
    for column in (*template.key, *template.links):
        if isinstance(value := row[column], str):
            if column in CODES and value != plain(value):
                raise row.problem(column, _SPELLING(value=value, code=plain(value)))
            if not _ONE_CODE.fullmatch(value):
                raise row.problem(column, _SEVERAL(value=value))


def _check_times(template: Template, row: Row) -> None:
    for column in (name for name, kind in template.columns.items() if kind == "instant"):
        if (clock := _CLOCK.search(row[column] or "")) and (int(clock[1]) > 23 or int(clock[2]) > 59):
            raise row.problem(column, _NO_TIME(value=clock[0]))


def _check_pair(template: Template, earlier: Row, row: Row) -> None:
    """A later row replaces an earlier one, so an old "fit" must not follow a new "unfit"."""
    if template.since:
        if row[template.since] <= earlier[template.since]:
            raise row.problem(template.since, _ORDER(row=earlier.number))
        return
    for column in template.facts:
        if None not in (row[column], earlier[column]) and row[column] != earlier[column]:
            raise row.problem(column, _TWICE(row=earlier.number))


def _mapping(template: Template) -> dict[str, Any]:
    def typed(text: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: f"{{{slot[1]}:{template.columns[slot[1]]}}}", text)

    facts = [
        {
            "type": "ENTITY" if predicate == "name" else "FACT",
            "predicate": typed(predicate),
            "object": typed(f"{{{column}}}"),
        }
        for column, predicate in template.facts.items()
    ]
    links = [
        {"type": "RELATIONSHIP", "predicate": predicate, "object": typed(f"{kind}:{{{column}}}")}
        for column, (predicate, kind) in template.links.items()
    ]
    since = {"validFrom": typed(f"{{{template.since}}}")} if template.since else {}
    return {"subjectId": template.subject, **since, "records": facts + links}


def _withdrawals(lastro: Lastro, template: Template, rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    """Someone taken off a crew, or a cell that was emptied, must stop counting."""
    stated: dict[str, set[tuple[str, str | None]]] = {}
    latest = {tuple(row[each] for each in template.key): row for row in rows}
    for row in latest.values() if template.since else rows:
        cells = {column: row[column] for column in template.columns}
        stated.setdefault(template.subject.format(**cells), set()).update(_statements(template, cells))
    now = lastro.now().isoformat()
    for subject, statements in stated.items():
        for record in (record for answer in lastro.facts.about(subject).values() for record in answer.records):
            end = record.value if record.type == "RELATIONSHIP" else None
            is_own = record.source.id == SOURCE["sourceId"] and record.predicate.startswith(template.replaces)
            if is_own and record.status == "ACTIVE" and (record.predicate, end) not in statements:
                which = {"type": record.type, "subjectId": subject, "predicate": record.predicate, "object": end}
                yield which | {"deleted": True, "validFrom": now}


def _statements(template: Template, cells: dict[str, Any]) -> Iterable[tuple[str, str | None]]:
    for column, predicate in template.facts.items():
        if cells[column] is not None:
            yield predicate.format(**cells), None
    for column, (predicate, kind) in template.links.items():
        if cells[column] is not None:
            yield predicate, f"{kind}:{cells[column]}"
