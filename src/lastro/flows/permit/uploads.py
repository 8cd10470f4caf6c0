"""Writing the blank spreadsheets, and taking filled ones in on the word of a named person."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from lastro import Lastro, Problem
from lastro.facts import FactsAdded, When, parse_when
from lastro.flows.permit.base import Base, plain
from lastro.flows.permit.screening import Screen
from lastro.flows.permit.templates import TEMPLATES, Template
from lastro.flows.permit.times import last_instant
from lastro.readers import Row, Source, files_under
from lastro.reports import workbook, write_files, write_table

SOURCE = {
    "sourceId": "planilhas",
    "sourceType": "USER",
    "authorityLevel": "UNVERIFIED",
    "freshness": "1y",
    "owner": "safety",
}

_VOUCHED_FOR = timedelta(days=30)
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")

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
_OTHER_FORMAT = Problem(
    "permit_sheet_format",
    en=("{file} is a table named after a template, in a format that is not loaded.", "Save it as CSV or XLSX."),
    pt=("{file} é uma tabela com nome de modelo, em formato que não é carregado.", "Salve-o como CSV ou XLSX."),
)
_EXISTS = Problem(
    "permit_sheet_exists",
    en=("{file} is already there, and may be filled in.", "Give --out another folder."),
    pt=("{file} já existe, e pode estar preenchida.", "Indique outra pasta em --out."),
)
_SOME_REFUSED = Problem(
    "permit_sheet_refused",
    en=("{first}", "The other rows went in, and nothing was verified. Correct the file and load it again."),
    pt=("{first}", "As outras linhas entraram, e nada foi verificado. Corrija o arquivo e carregue-o de novo."),
)
_UNSIGNED = Problem(
    "permit_sheet_unsigned",
    en=("A verification needs a name, and an end that is yet to come.", "Check --verified-by and --until."),
    pt=("A verificação precisa de um nome, e de um prazo ainda futuro.", "Confira --verified-by e --until."),
)


class Loaded(NamedTuple):
    file: Path
    template: str
    report: FactsAdded
    withdrawn: int
    """What earlier uploads said of its subjects, and this one no longer does."""

    def to_json(self) -> dict[str, Any]:
        taken = {"upload": self.report.upload, "counts": self.report.counts, "withdrawn": self.withdrawn}
        return {"file": str(self.file), "template": self.template, **taken}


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
    files = [each for each in files_under(paths) if _is_a_sheet(each)]
    if not files:
        raise _NO_SHEETS(paths=[*map(str, paths)])
    until = lastro.now() + _VOUCHED_FOR if until is None else parse_when(until)
    is_nameless = verified_by is not None and not (verified_by.strip() and verified_by.isprintable())
    if is_nameless or last_instant(until, lastro.settings.zone()) <= lastro.now():
        raise _UNSIGNED()
    screen = Screen(Base.of(lastro), SOURCE["sourceId"])
    files.sort(key=lambda file: TEMPLATES.index(_template_of(file)))
    read = [(file, template := _template_of(file), screen.table(file, template)) for file in files]
    if all(each.id != SOURCE["sourceId"] for each in lastro.sources.all()):
        lastro.sources.add([SOURCE])
    loaded = []
    for file, template, table in read:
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


def require_whole(loaded: Iterable[Loaded]) -> None:
    """Raises if a row was refused."""
    for refusal in (refusal for each in loaded for refusal in each.report.refused):
        raise _SOME_REFUSED(first=refusal.error.message)


def _is_a_sheet(file: Path) -> bool:
    """The papers may lie in the same folder. A template saved as text or as a web page must not pass for one."""
    if file.suffix.lower() in _SHEETS:
        return True
    if plain(file.stem).startswith(tuple(plain(each.name) for each in TEMPLATES)) and Source.read(file).is_table:
        raise _OTHER_FORMAT(file=file.name)
    return False


def _template_of(file: Path) -> Template:
    for template in TEMPLATES:
        if plain(file.stem).startswith(plain(template.name)):
            return template
    raise _NOT_A_TEMPLATE(file=file.name, names=[each.name for each in TEMPLATES])


def _mapping(template: Template) -> dict[str, Any]:
    def typed(text: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: f"{{{slot[1]}:{template.columns[slot[1]]}}}", text)

    since = {"validFrom": typed(f"{{{template.since}}}")} if template.since else {}
    facts = [
        {
            "type": "ENTITY" if predicate == "name" else "FACT",
            "predicate": typed(predicate),
            "object": typed(f"{{{column}}}"),
            **({} if column in template.lasting else since),
        }
        for column, predicate in template.facts.items()
    ]
    links = [
        {"type": "RELATIONSHIP", "predicate": predicate, "object": typed(f"{kind}:{{{column}}}")}
        for column, (predicate, kind) in template.links.items()
    ]
    return {"subjectId": template.subject, "records": facts + links}


def _withdrawals(lastro: Lastro, template: Template, rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    """Someone taken off a crew, or a cell that was emptied, must stop counting. A blank lifts no revocation."""
    stated: dict[str, set[tuple[str, str | None]]] = {}
    dated = [row for row in rows if template.since and row[template.since]]
    renewed = set(dated) - set({tuple(row[each] for each in template.key): row for row in dated}.values())
    for row in rows:
        kept = (*template.key, *template.lasting) if row in renewed else template.columns
        cells = {column: row[column] if column in kept else None for column in template.columns}
        stated.setdefault(template.subject.format(**cells), set()).update(_statements(template, cells))
    now = lastro.now().isoformat()
    for subject, statements in stated.items():
        for record in (record for answer in lastro.facts.about(subject).values() for record in answer.records):
            end = record.value if record.type == "RELATIONSHIP" else None
            is_own = record.source.id == SOURCE["sourceId"] and record.predicate.startswith(template.replaces)
            is_left_out = (record.predicate, end) not in statements and not record.predicate.endswith(".status")
            if is_own and record.status == "ACTIVE" and is_left_out:
                which = {"type": record.type, "subjectId": subject, "predicate": record.predicate, "object": end}
                yield which | {"deleted": True, "validFrom": now}


def _statements(template: Template, cells: dict[str, Any]) -> Iterable[tuple[str, str | None]]:
    for column, predicate in template.facts.items():
        if cells[column] is not None:
            yield predicate.format(**cells), None
    for column, (predicate, kind) in template.links.items():
        if cells[column] is not None:
            yield predicate, f"{kind}:{cells[column]}"
