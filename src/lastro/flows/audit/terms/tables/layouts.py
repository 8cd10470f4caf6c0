"""How each publisher lays out its table, and what one of its rows says."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Literal

from lastro import Citation
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.terms.model import Listed
from lastro.flows.audit.terms.tables.grid import Grid, Record, name_of, number, under_a_header, with_no_header
from lastro.formats import CENT, dates_in, fold
from lastro.readers import Source

Reference = Literal["cmed", "cbhpm", "brasindice", "simpro"]
Cells = Mapping[str, str]

_CMED_PRICE = re.compile(r"(pf|pmc|pmvg)(\d|semimp).*")
_CMED_CODES = ("codigoggrem", "ean1", "ean2", "ean3", "registro")
_CONTAINERS = re.compile(r"\b(?:cx|ct|est)(?: (\d+))? (?:fa|amp|ser|bols|fr|env|car|tb|bg)\b")
_SOLIDS = re.compile(r"\b(?:com|cap|drg|sup|ovl)\b.* (?:ct|cx) (?:bl|fr|strip|str|env)\b[a-z/ ]* x (\d+)(?: \(.*\))?")
_INJECTED = re.compile(r"\b(?:inj|infus)\b")

_SIMPRO = (
    "cdusuario cdfracao descricao vigencia identif pcemfab pcemven pcemusu pcfrfab pcfrven pcfrusu tpembal tpfracao"
    " qtdeembal qtdefrac perclucr tipalt fabrica cdsimpro cdmercado percdesc vlripi cdreganv dtreganv cdbarra lista"
    " hospitalar fracionar cdtuss cdclassif cdrefpro generico diversos"
)
_SIMPRO_PRICES = {"pf": "fab", "pmc": "ven", "pusu": "usu"}
_PRICE_NAMES = {"pfb": "pf", "pfab": "pf", "fabrica": "pf", "venda": "pmc", "usuario": "pusu"}

_CBHPM_COLUMNS = {
    "codigo": re.compile(r"cod(igo)?(tuss|cbhpm|(do)?procedimento)?|iddoprocedimento"),
    "porte": re.compile(r"porte((do)?procedimento)?(cbhpm)?"),
    "fracao": re.compile(r"(fracao|fator|percentual|%)((do)?porte)?(cbhpm)?"),
    "uco": re.compile(r"uco|custooper(acional)?(ch|uco)?"),
    "filme": re.compile(r"filme(m2|oudoc)?"),
}
_PORTE = re.compile(r"(?:(\d+[.,]\d+|1) (?:de |x )?)?0?(\d\d?) ?([abc])")
_PRICE_COLUMN = re.compile(r"(valor|preco)(unitario|contratado|acordado)?r?")


@dataclass(frozen=True)
class Imported:
    """One edition of a reference table."""

    reference: Reference
    grids: Sequence[Grid]
    name: str

    @cached_property
    def published(self) -> date | None:
        """The day that its title rows give, or else its file's name."""
        stated = re.search(r"(?:publicad|atualizad|vigencia|a partir)\D{0,12}(.{8,24})", fold(self.grids[0].titles))
        days = (stated and dates_in(stated[1])) or dates_in(self.name.replace("_", " "))
        return days[0] if days else None

    @cached_property
    def prices(self) -> list[str]:
        """What a term's `coluna` may be."""
        grid = self.grids[0]
        if self.reference == "brasindice":
            first = dict(zip(grid.names, next(grid.rows())[0], strict=False))
            return [price_name(first[name]) for name in grid.names if name.startswith("tipo")]
        if self.reference == "simpro":
            return [name for name, ending in _SIMPRO_PRICES.items() if f"pcem{ending}" in grid.names]
        return list(filter(_CMED_PRICE.fullmatch, grid.names))

    def rows(self, code: str, column: str, day: date) -> list[Listed]:
        found = []
        for names, (cells, cite) in self._by_code.get(key(code), ()):
            named = _cbhpm_cells(names, cells) if self.reference == "cbhpm" else dict(zip(names, cells, strict=False))
            found.append(_READERS[self.reference](named, price_name(column), day, cite()))
        return [row for row in found if row]

    @cached_property
    def _by_code(self) -> dict[str, list[tuple[Sequence[str], Record]]]:
        index = defaultdict(list)
        for grid in self.grids:
            places = [at for at, name in enumerate(grid.names) if _is_code(self.reference, name)]
            for record in grid.rows():
                cells = record[0]
                if not any(cells[len(grid.names) :]):  # a stray delimiter has shifted the prices
                    for code in {key(cells[at]) for at in places if at < len(cells)} - {"", "0"}:
                        index[code].append((grid.names, record))
        return index


def price_name(column: str) -> str:
    return _PRICE_NAMES.get(name := name_of(column), name)


def is_imported(source: Source) -> bool:
    return source.parsed(read_imported) is not None


def read_imported(source: Source) -> Imported | None:
    """None for any other file."""
    layouts: tuple[tuple[Reference, Iterator[Grid]], ...] = (
        ("brasindice", with_no_header(source, _brasindice_names)),
        ("simpro", with_no_header(source, _simpro_names)),
        ("cmed", under_a_header(source, _is_cmed)),
        ("simpro", under_a_header(source, lambda names: {"cdsimpro", "pcemfab"} <= {*names})),
        ("cbhpm", under_a_header(source, _is_cbhpm)),
    )
    return next((Imported(name, grids, source.name) for name, found in layouts if (grids := list(found))), None)


def _is_code(reference: Reference, name: str) -> bool:
    if reference == "cbhpm":
        return bool(_CBHPM_COLUMNS["codigo"].fullmatch(name))
    return name in (*_CMED_CODES, "codigo", "cdsimpro", "cdtuss", "cdbarra")


def _is_cmed(names: Sequence[str]) -> bool:
    return "codigoggrem" in names and any(map(_CMED_PRICE.fullmatch, names))


def _cmed(cells: Cells, column: str, _: date, citation: Citation) -> Listed:
    return Listed(citation=citation, value=number(cells.get(column, "")), units=_units(cells.get("apresentacao", "")))


def _units(presentation: str) -> Decimal | None:
    """Tablets in a box, or injectable containers. A cream or a syrup is billed by a measure that the row lacks."""
    text = fold(presentation)
    pack = re.split(r" (?=(?:cx|ct|est) )", text, maxsplit=1)[-1]
    if solids := _SOLIDS.search(text):
        return (Decimal(solids[1]) or None) if solids.end() == len(text) else None
    containers = _CONTAINERS.match(pack)
    if containers and _INJECTED.search(text) and not re.search(r" x \d+(?![\d,]| ?m[lg]\b| ?g\b)", pack):
        return Decimal(containers[1] or 1) or None
    return None


def _brasindice_names(cells: Sequence[str]) -> list[str]:
    """It has no header, and each row says in a cell of its own which price it carries, or in two if both."""
    kinds = [at for at, cell in enumerate(cells) if cell in ("PMC", "PFB", "PFAB")]
    if kinds == [8] and len(cells) >= 13:
        names = ["preco1", "quantidade", "tipo1", "fracao1"]
    elif kinds == [9, 11] and len(cells) >= 16:
        names = ["preco1", "preco2", "quantidade", "tipo1", "fracao1", "tipo2", "fracao2"]
    else:
        return []
    names = [*[""] * 6, *names, "edicao", "ipi", "pis"]
    return names + ["codigo"] * (len(cells) - len(names))  # EAN, TISS, TUSS and others, as the export chose


def _brasindice(cells: Cells, column: str, _: date, citation: Citation) -> Listed | None:
    which = next((each for each in "12" if price_name(cells.get(f"tipo{each}", "")) == column), None)
    if which is None:
        return None
    return _pack(citation, cells[f"preco{which}"], cells.get(f"fracao{which}", ""), cells["quantidade"])


def _simpro_names(cells: Sequence[str]) -> list[str]:
    names = _SIMPRO.split()
    fits = len(cells) > names.index("cdtuss") and cells[4] in ("F", "V", "A", "L") and number(cells[5]) is not None
    return names if fits and cells[names.index("cdsimpro")].isdigit() else []


def _simpro(cells: Cells, column: str, day: date, citation: Citation) -> Listed | None:
    since = dates_in(re.sub(r"^(\d\d)(\d\d)(20\d\d)$", r"\1/\2/\3", cells.get("vigencia", "")))
    ending = _SIMPRO_PRICES.get(column)
    if not ending or (since and since[0] > day):
        return None
    counts = cells.get("qtdefrac", ""), cells.get("qtdeembal", "")
    return _pack(citation, cells.get(f"pcem{ending}", ""), cells.get(f"pcfr{ending}", ""), *counts)


def _pack(citation: Citation, whole: str, part: str, *counts: str) -> Listed:
    """A count is believed where the row's own unit price bears it out."""
    implied_decimals = re.fullmatch(r"0\d+", whole)
    value, each = None if implied_decimals else number(whole) or None, number(part)
    fitting = (
        units
        for units in filter(None, map(number, counts))
        if value and (abs(value / units - each) <= CENT if each else units == 1)
    )
    return Listed(citation=citation, value=value, units=next(fitting, None))


def _is_cbhpm(names: Sequence[str]) -> bool:
    """One that has a price for each code is somebody's own price table."""
    found = {column for column, pattern in _CBHPM_COLUMNS.items() if any(map(pattern.fullmatch, names))}
    return {"codigo", "porte"} <= found and not any(map(_PRICE_COLUMN.fullmatch, names))


def _cbhpm_cells(names: Sequence[str], cells: Sequence[str]) -> Cells:
    """The three words of `0,04 de 1A` may each have a cell, beside one header."""
    columns = [next((each for each, form in _CBHPM_COLUMNS.items() if form.fullmatch(name)), name) for name in names]
    first = last = columns.index("porte")
    while first and not columns[first - 1]:
        first -= 1
    while columns[last + 1 : last + 2] in ([""], ["porte"]):
        last += 1
    porte = " ".join(dict.fromkeys(filter(None, cells[first : last + 1])))
    return dict(zip(columns, cells, strict=False)) | {"porte": porte}


def _cbhpm(cells: Cells, _: str, __: date, citation: Citation) -> Listed | None:
    porte = _PORTE.fullmatch(fold(cells["porte"]))
    written = [cells.get(name, "").strip("-–*") for name in ("fracao", "uco", "filme")]
    share, uco, film = (number(text or "0") for text in written)
    if not porte or share is None or share > 1 or uco is None or film is None:
        return None
    share = number(porte[1] or "") or share or Decimal(1)
    return Listed(citation=citation, porte=f"{porte[2]}{porte[3].upper()}", porte_share=share, uco=uco, film=film)


_READERS: dict[Reference, Callable[[Cells, str, date, Citation], Listed | None]] = {
    "cmed": _cmed,
    "cbhpm": _cbhpm,
    "brasindice": _brasindice,
    "simpro": _simpro,
}
