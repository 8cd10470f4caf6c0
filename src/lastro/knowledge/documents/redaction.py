"""Taking a document's sensitive fields and patterns out of its text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from lastro.core.text import fold
from lastro.readers import Document, Link, Passage
from lastro.readers.tables.header import MAX_TITLE_ROWS
from lastro.readers.tables.passages import row_passages
from lastro.readers.tables.sheet import Cell, Sheet, show

MASK = "[***]"

_PHONE = r"(?<![\w.])(?:(?:\+55\s?)?(?:\(\d\d\)\s?|\d\d\s)9?\s?\d{4}[-\s]?\d{4}|(?:\d\d)?9\d{4}-?\d{4})(?!\d)"
_KNOWN_PATTERNS = {
    "cpf": r"(?<!\d)\d{3}[.\s]{0,2}\d{3}[.\s]{0,2}\d{3}[-./\s]{0,2}\d\d(?!\d)",
    "cnpj": r"(?<!\d)\d\d\.?\d{3}\.?\d{3}/?\d{4}-?\d\d(?!\d)|\b[A-Z\d]{2}\.[A-Z\d]{3}\.[A-Z\d]{3}/[A-Z\d]{4}-\d\d\b",
    "cns": r"(?<!\d)[1-9]\d\d[.\s]?\d{4}[.\s]?\d{4}[.\s]?\d{4}(?!\d)",
    "cid": r"\b[A-Za-z]\d\d(?:\.?\d)?\b",
    "email": r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "phone": _PHONE,
    "telefone": _PHONE,
}
_LABEL_END = re.compile(r":[*_\s]*")
_LONGEST_LABEL = 60
_SHORTEST_PREFIX = 6
_HUMP = re.compile(r"(?<=[a-zà-ÿ]{2})(?=[A-ZÀ-Þ])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[^\W\d_])(?=\d)")
_PLURALS = (("oes", "ao"), ("ais", "al"), ("ies", "y"), ("res", "r"), ("re", "r"), ("ns", "m"), ("s", ""))


def is_expression(rule: str) -> bool:
    return len(rule) > 2 and rule[0] == rule[-1] == "/"


class Redactor:
    """A rule is a `/regular expression/` or a field's name. Some names, such as cpf, are also known by their form."""

    def __init__(self, rules: Iterable[str]) -> None:
        self._fields = [_words(rule) for rule in rules if not is_expression(rule)]
        patterns = (
            rule[1:-1] if is_expression(rule) else _KNOWN_PATTERNS.get(_words(rule).replace(" ", "")) for rule in rules
        )
        self._patterns = [re.compile(pattern) for pattern in patterns if pattern]

    def text(self, text: str) -> str:
        """Without what matches a pattern, nor what follows "Field:" on its line."""
        for pattern in self._patterns:
            text = pattern.sub(lambda found: MASK if found[0] else "", text)
        kept, position = [], 0
        for colon in _LABEL_END.finditer(text):
            label = re.split(r"[\n;:|]|\. ", text[max(0, colon.start() - _LONGEST_LABEL) : colon.start()])[-1]
            if position <= colon.start() and colon.end() < len(text) and self._is_field(label):
                kept += [text[position : colon.end()], MASK]
                position = end if (end := text.find("\n", colon.end())) >= 0 else len(text)
        return "".join([*kept, text[position:]])

    def document(self, document: Document) -> Document:
        """Front matter and margins are left out whole."""
        return Document(
            self.text(document.title),
            list(_with_unique_locators(map(self._passage, document.passages))),
            aliases=tuple(map(self.text, document.aliases)),
            edition=document.edition and self.text(document.edition),
        )

    def reach(self, document: Document) -> int:
        """In how many passages it masks something."""
        return sum(self._passage(each).text != each.text for each in document.passages)

    def columns(self, document: Document) -> list[str]:
        """The headers under which it masks every cell."""
        headers = dict.fromkeys(name for passage in document.passages for name, _ in passage.cells)
        return [self.text(name) for name in headers if self._is_field(name)]

    def sheet(self, sheet: Sheet) -> Sheet:
        """A column is masked below any cell near the top that names a field, and so is a form's value beside one."""
        below_header = {passage.row for passage in row_passages(sheet)}
        columns: set[int] = set()
        rows, records = [], list(sheet.records)
        for index, row in enumerate(sheet.rows):
            masked = [MASK if place in columns and cell != "" else self._cell(cell) for place, cell in enumerate(row)]
            filled = [place for place, cell in enumerate(row) if cell != ""]
            for label, value in pairwise(filled):
                name = show(row[label])
                is_form = name.endswith(":") or (len(filled) == 2 and index + 1 in below_header)
                if is_form and self._is_header(name):
                    masked[value] = MASK
            if index < MAX_TITLE_ROWS:
                columns.update(place for place, cell in enumerate(row) if self._is_header(show(cell)))
            if records and masked != row:
                records[index] = sheet.delimiter.join(map(show, masked))
            rows.append(masked)
        return replace(sheet, rows=rows, records=records)

    def _passage(self, passage: Passage) -> Passage:
        cells = tuple(
            (self.text(name), MASK if self._is_field(name) else self.text(value)) for name, value in passage.cells
        )
        text, unmarked = self.text(passage.text), self.text(passage.unmarked)
        if len(cells) == 2 and self._is_header(cells[0][1]):  # a form, with the field's name beside its value
            cells = (cells[0], (cells[1][0], MASK))
        if any(_words(heading.lstrip("0123456789. ")) in self._fields for heading in passage.headings):
            text, unmarked, cells = MASK, "", ()
        elif cells != passage.cells:
            text, unmarked = " | ".join(value for _, value in cells), ""
        elif unmarked.count(MASK) > text.count(MASK):  # markup split what a pattern would have found
            text = unmarked
        return replace(
            passage,
            text=text,
            unmarked=unmarked,
            cells=cells,
            locator=self.text(passage.locator),
            headings=tuple(map(self.text, passage.headings)),
            links=tuple(link for link in passage.links if text == passage.text or _is_written_in(text, link)),
        )

    def _cell(self, cell: Cell) -> Cell:
        shown = show(cell)
        return cell if (masked := self.text(shown)) == shown else masked

    def _is_field(self, label: str) -> bool:
        """Salário covers "Salários (R$)" and SALARIOBASE. A short name must be a whole word: cid is not cidade."""
        words = _words(label)
        return any((field[:-1] if len(field.strip()) >= _SHORTEST_PREFIX else field) in words for field in self._fields)

    def _is_header(self, text: str) -> bool:
        return len(text) <= _LONGEST_LABEL and ":" not in text.rstrip(":") and self._is_field(text)


@lru_cache(maxsize=64)
def redactor(rules: tuple[str, ...]) -> Redactor:
    return Redactor(rules)


@lru_cache(maxsize=1024)  # every row repeats its headers
def _words(text: str) -> str:
    found = re.findall(r"[^\W_]+", fold(_HUMP.sub(" ", text)).replace("e-mail", "email"))
    return " ".join(["", *map(_singular, found), ""])


def _singular(word: str) -> str:
    """Only for comparing: a word and its plural come out alike."""
    for ending, stem in _PLURALS if len(word) > 3 else ():
        if word.endswith(ending):
            return word.removesuffix(ending) + stem
    return word


def _is_written_in(text: str, link: Link) -> bool:
    return link.target in text and link.anchor in text


def _with_unique_locators(passages: Iterable[Passage]) -> Iterator[Passage]:
    seen: Counter[str] = Counter()
    for passage in passages:
        seen[passage.locator] += 1
        count = seen[passage.locator]
        yield passage if count == 1 else replace(passage, locator=f"{passage.locator} #{count}")
