"""An inventory spreadsheet: a row for each file, with what is declared of it."""

from collections.abc import Collection
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, NamedTuple

from lastro.core.errors import InputError, LastroError
from lastro.core.wording import Reason, Wording
from lastro.knowledge.documents.declared import SYNONYMS, check_spelling, understood
from lastro.readers import Column, Row, Source

# As a code, a cell with "-" or "N/A" is blank, and 90.0 is 90.
_KINDS: dict[str, Literal["text", "date"]] = {
    "valid_from": "date", "valid_until": "date", "reviewed_on": "date", "sensitive": "text"
}  # fmt: skip
_COLUMNS = [
    Column("file", required=True, synonyms=("arquivo", "nome do arquivo", "file name", "path", "caminho", "documento")),
    Column("id", "code", synonyms=("identificador",)),
    *(Column(name, _KINDS.get(name, "code"), synonyms=others) for name, others in SYNONYMS.items()),
]

_IGNORED = Wording(
    "documents.ignored_columns",
    en="{file}: these columns were not used: {headers}.",
    pt="{file}: estas colunas não foram usadas: {headers}.",
)
_ONLY_A_NAME = Wording(
    "documents.only_a_name",
    en="An uploaded file is called by its name, without a folder.",
    pt="Um arquivo enviado é citado pelo nome, sem pasta.",
)
_TWICE = Wording(
    "documents.listed_twice", en="Row {row} names the same file.", pt="A linha {row} cita o mesmo arquivo."
)


class Listing(NamedTuple):
    row: Row
    file: str
    """With forward slashes, whatever system wrote it."""
    id: str | None
    declared: dict[str, Any] | LastroError


def read_inventory(
    path: Path, options: Collection[str] = (), *, names_only: bool = False
) -> tuple[list[Listing], list[Reason]]:
    """The rows, and notes on what was left out. A row with a bad value carries its error, to refuse only its file.

    With `names_only`, as for an upload, no row may reach outside the inventory's folder.
    """
    table = Source.read(path).table(_COLUMNS)
    listings: dict[str, Listing] = {}
    for row in table:
        file = row["file"].replace("\\", "/").removeprefix("./")
        if names_only and (file == ".." or file != PureWindowsPath(file).name):
            raise row.problem("file", _ONLY_A_NAME())
        if file in listings:
            raise row.problem("file", _TWICE(row=listings[file].row.number))
        try:
            declared: dict[str, Any] | LastroError = understood({name: row[name] for name in SYNONYMS}, row.problem)
        except InputError as error:
            declared = error
        listings[file] = Listing(row, file, row["id"], declared)
    given = {name for each in listings.values() if isinstance(each.declared, dict) for name in each.declared}
    check_spelling(path.name, table.other_headers, declared={*given, *options})
    ignored = [_IGNORED(file=path.name, headers=table.other_headers)] if table.other_headers else []
    return list(listings.values()), [*table.notes, *ignored]
