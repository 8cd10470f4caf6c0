"""What a table holds besides the values that were asked for. A caller may find that it changes their meaning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property

from lastro.core.evidence import Citation
from lastro.readers.tables.dates import dates_in
from lastro.readers.tables.header import words_of
from lastro.readers.tables.sheet import Cell, show
from lastro.readers.tables.values import Converter


@dataclass(frozen=True)
class Loose:
    """A cell of no declared kind. Asking for what it does not hold is no error."""

    _cell: Cell
    _converter: Converter = field(repr=False)

    @property
    def text(self) -> str:
        return show(self._cell)

    @cached_property
    def words(self) -> str:
        """Folded, between single spaces."""
        return words_of(self.text)

    @cached_property
    def number(self) -> Decimal | None:
        return self._converter.number(self._cell)

    @cached_property
    def dates(self) -> list[date]:
        """All that it mentions, as in "01/01/2026 a 31/12/2026"."""
        return dates_in(self.text)


@dataclass(frozen=True, slots=True)
class Aside:
    """A row that is not data: a title, a total or a footer."""

    citation: Citation
    sheet: str
    cells: tuple[Loose, ...]
    """Those that are not blank."""
    under: Mapping[str, Loose]
    """Those below the header of a column that was asked for, by its name."""
    position: int
    """How many of the table's rows come before it."""
