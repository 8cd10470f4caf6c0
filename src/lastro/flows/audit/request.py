"""What an audit is asked to do."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from lastro import File, Money, Value
from lastro.readers import Source, files_under


class Request(Value):
    """A bill and the documents to audit it against. A contract or protocol left out comes from the knowledge base."""

    bill: File
    contract: tuple[File, ...] = ()
    chart: tuple[File, ...] = ()
    protocol: tuple[File, ...] = ()
    contract_from: str | None = None
    """The collection that has the contract: `contract` or one below it. By default, the provider's."""
    chart_complete: bool = False
    """An item with no row in the chart was not done."""
    contract_complete: bool = False
    """An item with no price in force is not under contract."""
    tiss_version: str | None = None
    """Whose glosa codes to use for a bill that is a table. By default, the newest."""
    review_above: Money | None = None
    """A line that bills more than this waits for a person, whatever its verdict."""


def read_files(paths: Iterable[str | os.PathLike[str]]) -> tuple[File, ...]:
    """The files, and those in the folders. Namesakes get enough of their folders to be told apart in a citation."""
    found = files_under(paths)
    namesakes = defaultdict(list)
    for path in found:
        namesakes[path.name].append(path)
    return tuple(File.of(_name(path, namesakes[path.name]), Source.read(path).data) for path in found)


def _name(path: Path, namesakes: Sequence[Path]) -> str:
    parts = [each.absolute().parts for each in namesakes]
    depth = next(n for n in range(1, max(map(len, parts)) + 1) if len({each[-n:] for each in parts}) == len(parts))
    return "/".join(path.absolute().parts[-depth:])
