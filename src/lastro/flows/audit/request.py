"""What an audit is asked to do."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from lastro import File, Money, Value
from lastro.readers import Source, files_under

LATE_PARTS = ("contract", "chart", "protocol", "invoices", "authorisations", "history", "tuss", "xsd")


class OwnRule(Value):
    """Made by `own_rule`. It identifies a rule that this process has loaded, and can load none."""

    id: str
    title: str
    code: str
    code_4_03: str
    fingerprint: str


class Late(Value):
    """A file that was supplied to an open case, which a later audit of the lot takes over."""

    part: Annotated[str, Field(pattern=f"^({'|'.join(LATE_PARTS)})$")]
    sha256: str
    replaces: tuple[str, ...] = ()
    """The digests of the namesakes whose place it took."""


class Request(Value):
    """A bill and the documents to audit it against. A contract or protocol left out comes from the knowledge base."""

    bill: File
    contract: tuple[File, ...] = ()
    chart: tuple[File, ...] = ()
    protocol: tuple[File, ...] = ()
    invoices: tuple[File, ...] = ()
    """Suppliers' invoices for implants and special materials."""
    received: date | None = None
    """When the payer received the bill."""
    authorisations: tuple[File, ...] = ()
    history: tuple[File, ...] = ()
    """Earlier lots."""
    tuss: tuple[File, ...] = ()
    xsd: tuple[File, ...] = ()
    rules: tuple[OwnRule, ...] = ()
    contract_from: str | None = None
    """The collection that has the contract: `contract` or one below it. By default, the provider's."""
    chart_complete: bool = False
    """An item with no row in the chart was not done."""
    contract_complete: bool = False
    """An item with no price in force is not under contract."""
    prescriptions_complete: bool = False
    """A drug with no prescription in the chart was not prescribed."""
    tiss_version: str | None = None
    """Whose glosa codes to use for a bill that is a table. By default, the newest."""
    review_above: Annotated[Money, Field(ge=0)] | None = None
    """A line that bills more than this waits for a person, whatever its verdict."""
    late: tuple[Late, ...] = ()
    """Kept by `Audits.supply`."""


def read_files(paths: Iterable[str | os.PathLike[str]]) -> tuple[File, ...]:
    """The files, and those in the folders. Namesakes get enough of their folders to be told apart in a citation."""
    found = files_under(paths)
    names = told_apart([path.absolute().parts for path in found])
    return tuple(File.of(name, Source.read(path).data) for name, path in zip(names, found, strict=True))


def told_apart(paths: Sequence[tuple[str, ...]]) -> list[str]:
    """The end of each path: its last part, or as many as tell it from its namesakes."""
    namesakes = defaultdict(list)
    for path in paths:
        namesakes[path[-1]].append(path)
    depths = {
        name: next(n for n in range(1, max(map(len, alike)) + 1) if len({each[-n:] for each in alike}) == len(alike))
        for name, alike in namesakes.items()
    }
    return ["/".join(path[-depths[path[-1]] :]) for path in paths]
