"""Stage 2: everything that the provider has for the window, and whether that is surely everything."""

from collections.abc import Iterator
from typing import NamedTuple

from lastro import Chunks, LastroError, Reason, Step, Value, Wording
from lastro.capabilities import Pager
from lastro.flows.voucher.providers.api import Provider, fetch_page
from lastro.flows.voucher.providers.exports import Export
from lastro.flows.voucher.providers.rows import Raw, as_raw
from lastro.flows.voucher.query import Query

FAILED = Wording("voucher.failed", en="{message} {hint}", pt="{message} {hint}")
_WAIT = Wording(
    "voucher.wait",
    en="{cause} The provider asks for {seconds:number} s before the next request.",
    pt="{cause} O provedor pede {seconds:number} s antes do próximo pedido.",
)
_MISSING_PAGES = Wording("voucher.missing_pages", en="Pages missing: {pages}.", pt="Páginas faltando: {pages}.")
_FEWER = Wording(
    "voucher.fewer",
    en="The provider counts {total:number} transactions, and gave {found:number}.",
    pt="O provedor conta {total:number} transações, e entregou {found:number}.",
)
_REPEATED = Wording(
    "voucher.repeated_pages",
    en="Pages that only repeated other pages' rows: {pages}. If they came in place of others, transactions are missing."
    " Check the month against the provider's own totals.",
    pt="Páginas que só repetiram linhas de outras: {pages}. Se vieram no lugar de outras, faltam transações. Confira o"
    " mês com os totais do próprio provedor.",
)
_KEPT_CHANGING = Wording(
    "voucher.kept_changing",
    en="The provider's pages were still changing after {passes} readings, so some transactions may be missing.",
    pt="As páginas do provedor ainda mudavam após {passes} leituras, e podem faltar transações.",
)


class PageRead(NamedTuple):
    pagina: int
    total_paginas: int | None
    quantidade: int


class Statement(Value):
    dados: Chunks[Raw]
    paginas: tuple[PageRead, ...]
    """In the order of `dados`. A later reading adds only what the earlier ones missed."""
    falha: Reason | None = None
    """Why some of it is known to be missing."""
    duvida: Reason | None = None
    """Why some of it may be."""
    notas: tuple[Reason, ...] = ()
    selagens: int = 0
    """How many the month had when the reading began. A later one may hold what this reading came too early for."""


def read_statement(query: Query, step: Step) -> Statement:
    if not query.provedor.arquivos:
        reader = _PageReader(query, step)
        rows = step.chunk(Raw, reader.rows())
        repeats = (_REPEATED(pages=sorted(reader.repeated)[:10]),) if reader.repeated else ()
        return Statement(
            dados=rows, paginas=tuple(reader.pages), falha=reader.failure, duvida=reader.doubt, notas=repeats
        )
    rows, pages, notes, missing = Chunks[Raw](), [], list[Reason](), list[int]()
    for number, file in enumerate(query.provedor.arquivos, 1):
        export = Export(step.open(file), query.provedor)
        rows += (part := step.chunk(Raw, export.rows()))
        pages.append(PageRead(number, len(query.provedor.arquivos), len(part)))
        notes += export.notes
        missing = [page for page in missing if page in export.missing_pages] if number > 1 else export.missing_pages
    failure = _MISSING_PAGES(pages=missing) if missing else None
    return Statement(dados=rows, paginas=tuple(pages), falha=failure, notas=tuple(notes))


class _PageReader:
    """Numbered pages shift when the list changes, and a row can slip between two of them without any sign.

    So they are read again until a reading brings nothing new. One page, or a cursor, needs no second reading.
    """

    def __init__(self, query: Query, step: Step) -> None:
        self._query, self._step, self._provider = query, step, Provider.of(query.provedor)
        self._seen: set[int] = set()
        self._may_shift = False
        self.pages: list[PageRead] = []
        self.repeated: set[int] = set()
        """Full pages that no reading got anything new from."""
        self.failure: Reason | None = None
        self.doubt: Reason | None = None

    def rows(self) -> Iterator[Raw]:
        rereadings = self._query.provedor.releituras
        try:
            for reading in range(rereadings + 1):
                known = len(self._seen)
                yield from self._reading(is_first=not reading)
                is_stable = not (self._may_shift and rereadings) or (reading and len(self._seen) == known)
                if is_stable and not self.failure:
                    return
            self.doubt = None if self.failure else _KEPT_CHANGING(passes=rereadings + 1)
        except LastroError as error:
            if error.code == "store_failed":
                raise
            self.failure = FAILED(message=error.message, hint=error.hint)
            if seconds := getattr(error, "retry_after", None):
                self.failure = _WAIT(cause=self.failure, seconds=round(seconds))

    def _reading(self, *, is_first: bool) -> Iterator[Raw]:
        config, pager = self._query.provedor, Pager()
        while pager.has_more:
            number, cursor = pager.number, pager.cursor
            page = self._step.call(fetch_page, self._provider, self._query.janela, number, cursor)
            rows = as_raw(page.records, config, config.campos)
            hashes = list(map(hash, rows))
            if not is_first:
                rows = [row for row, each in zip(rows, hashes, strict=True) if each not in self._seen]
            known = len(self._seen)
            self._seen.update(hashes)
            if len(self._seen) > known:
                self.repeated.discard(number)
            elif is_first and rows and len(rows) >= self.pages[0].quantidade:
                self.repeated.add(number)
            if rows or is_first:
                self.pages.append(PageRead(number, page.total_pages, len(rows)))
            yield from rows
            self._step.progress(number, page.total_pages or 0)
            self._may_shift = number > 1 and not cursor
            pager.turn(page, hash(tuple(hashes)))
        missing = pager.missing
        self.failure = _MISSING_PAGES(pages=missing[:10]) if missing else None
        if not missing and (page.total_records or 0) > len(self._seen):
            self.failure = _FEWER(total=page.total_records, found=len(self._seen))
        elif page.total_records:  # the provider's own count settles it
            self.repeated.clear()
