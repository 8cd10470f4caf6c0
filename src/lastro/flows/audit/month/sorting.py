"""Which of a month's files are lots, and whose each document is. What cannot be placed is given to no lot."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import PurePosixPath

from lastro import File, InputError, LastroError
from lastro.flows.audit.bill import Bill
from lastro.flows.audit.documents import Part, is_table, read_bill, read_events
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.month.tree import Tree
from lastro.flows.audit.request import told_apart
from lastro.formats import fold

_PARTS: dict[Part, re.Pattern[str]] = {
    "contract": re.compile(r"(contracts?|contratos?|prices|precos)(?![a-z])"),
    "chart": re.compile(r"(charts?|prontuarios?)(?![a-z])"),
    "protocol": re.compile(r"(protocols?|protocolos?)(?![a-z])"),
}
_LABEL = re.compile(
    r"^((charts?|prontuarios?|contracts?|contratos?|prices|precos|prestador|provider|guia|guide|lote?)[\W_]*)+"
)
_IDENTIFIER = re.compile(r"(?!(19|20)\d\d(\d\d){0,2}$)\d{3,}")
"""A number that could be a provider's or a guide's, and is not a year, a month or a day."""
_OTHER_BILLS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".pdf")


@dataclass(eq=False)
class Bundle:
    """A lot, and the documents that are its own."""

    path: PurePosixPath
    file: File | None
    bill: Bill | None = None
    error: LastroError | None = None
    papers: dict[Part, dict[PurePosixPath, File]] = field(default_factory=lambda: defaultdict(dict))
    incomplete: set[Part] = field(default_factory=set)
    """Parts with a file that could be this lot's and was not placed, so that absence proves nothing."""

    @property
    def provider(self) -> str:
        return key(self.bill.provider) if self.bill else ""

    @property
    def guides(self) -> set[str]:
        return {key(guide.number) for guide in self.bill.guides if guide.number} if self.bill else set()

    def files(self, part: Part) -> tuple[File, ...]:
        papers = self.papers[part]
        names = told_apart([path.parts for path in papers])
        return tuple(
            file if name == file.name or not file.source else File.of(name, file.source.data)
            for name, file in zip(names, papers.values(), strict=True)
        )


@dataclass(frozen=True)
class _Paper:
    part: Part
    file: File | None
    names: tuple[str, ...]
    """Those of its folders from its part's on, and its own, without labels such as `lote` or punctuation."""


def sort_out(tree: Tree) -> tuple[list[Bundle], list[PurePosixPath]]:
    """The lots in the order in which they were sent, and the files that no lot got."""
    paths = [*tree.files, *tree.unreadable]
    loose = [path for path in paths if not _part_of(path)]
    lots = [path for path in loose if path.suffix.lower() == ".xml"]
    # Beside XML, a table or a PDF is more likely a copy or a report than another lot.
    lots = lots or [path for path in loose if path.suffix.lower() in _OTHER_BILLS]
    bundles = sorted((_bundle(path, tree) for path in lots), key=_as_sent)
    unused = sorted({*loose} - {*lots})
    for path in paths:
        if found := _part_of(path):
            part, depth = found
            near = [each for each in bundles if each.path.parts[:depth] == path.parts[:depth]]
            paper = _Paper(part, tree.files.get(path), tuple(map(_bare, (*path.parts[depth:-1], path.stem))))
            owners = _OWNERS[part](paper, near)
            if owners and paper.file:
                for each in owners:
                    each.papers[part][path] = paper.file
                continue
            unused.append(path)
            for each in near if owners is None else owners:
                each.incomplete.add(part)
    return bundles, unused


def _contract_owners(paper: _Paper, near: Sequence[Bundle]) -> list[Bundle] | None:
    """None where it could be anyone's."""
    if named := _of_the_provider(paper, near):
        return named
    if any(map(_IDENTIFIER.fullmatch, paper.names)):
        return [] if all(each.provider for each in near if each.bill) else None  # of a provider with no lot here
    return list(near) if len({each.provider for each in near if each.bill}) == 1 else None


def _chart_owners(paper: _Paper, near: Sequence[Bundle]) -> list[Bundle] | None:
    near = _of_the_provider(paper, near) or near
    numbers = {key(name) for name in paper.names if _IDENTIFIER.fullmatch(name)}
    if len(near) <= 1 and numbers <= {each.provider for each in near}:
        return list(near)
    ways: list[Callable[[Bundle], Iterable[str]]] = [
        lambda each: [_bare(each.path.stem)],
        lambda each: [_bare(guide.number) for guide in each.bill.guides] if each.bill else [],
        lambda each: [_bare(each.bill.lot)] if each.bill else [],
    ]
    for names_of in ways:
        if named := [each for each in near if any(name and name in paper.names for name in names_of(each))]:
            return _if_one_provider(named) or None
    # A table for the whole month, where each row says its guide. Providers reuse guide numbers.
    guides = _guides_in(paper.file)
    billing: dict[str, list[Bundle]] = defaultdict(list)
    for each in near:
        for guide in each.guides & guides:
            billing[guide].append(each)
    if not (guides and all(map(_if_one_provider, billing.values()))):
        return None
    return [each for each in near if each.guides & guides]


_OWNERS: dict[Part, Callable[[_Paper, Sequence[Bundle]], list[Bundle] | None]] = {
    "contract": _contract_owners,
    "chart": _chart_owners,
    "protocol": lambda paper, near: _of_the_provider(paper, near) or list(near),
}


def _of_the_provider(paper: _Paper, near: Sequence[Bundle]) -> list[Bundle]:
    names = {key(name) for name in paper.names if name}
    return _if_one_provider([each for each in near if each.provider in names])


def _if_one_provider(bundles: list[Bundle]) -> list[Bundle]:
    return bundles if len({each.provider for each in bundles}) == 1 else []


def _guides_in(file: File | None) -> set[str]:
    """Empty unless it is a table whose every row names one."""
    if not (file and file.source and is_table(file.source)):
        return set()
    try:
        guides = {row["guia"] or "" for row in file.source.parsed(read_events)}
    except InputError:
        return set()
    return {*map(key, guides)} if all(guides) else set()


def _part_of(path: PurePosixPath) -> tuple[Part, int] | None:
    """By the first folder or file on its path that is named after a part, with how deep that lies."""
    names = path.parts[:-1] if path.suffix.lower() == ".xml" else path.parts
    found = ((part, depth) for depth, name in enumerate(names) for part in _PARTS if _PARTS[part].match(fold(name)))
    return next(found, None)


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, _LABEL.sub("", fold(name))))


def _bundle(path: PurePosixPath, tree: Tree) -> Bundle:
    bundle = Bundle(path, tree.files.get(path), error=tree.unreadable.get(path))
    try:
        return (
            replace(bundle, bill=bundle.file.source.parsed(read_bill)) if bundle.file and bundle.file.source else bundle
        )
    except InputError as error:
        return replace(bundle, error=error)


def _as_sent(bundle: Bundle) -> tuple[date, int, str, PurePosixPath]:
    if not (bill := bundle.bill):
        return date.max, 0, "", bundle.path
    last_day = max((line.day for line in bill.lines if line.day), default=date.max)
    return bill.sent or last_day, len(key(bill.lot)), key(bill.lot), bundle.path
