"""HTML as a browser shows it, without the site around it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import lxml.etree
import lxml.html

from lastro.readers.documents.blocks import Block, Draft, table_rows
from lastro.readers.documents.counters import count_as
from lastro.readers.documents.model import Link

# Struck-out text is how official sites keep what was revoked.
_UNSEEN = re.compile("script|style|template|noscript|head|nav|svg|button|select|iframe|del|s|strike")
_HIDING = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_INLINE = re.compile("a|abbr|b|big|cite|code|em|font|i|img|ins|kbd|label|mark|q|small|span|strong|su[bp]|time|tt|u|wbr")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_MAX_MERGED = 2_000_000
_MAX_SPAN = 200


def read_html(text: str) -> Draft:
    root = parse_html(text)
    main = root.find(".//main")
    reader = _Reader()
    reader.read(root if main is None else main)
    reader.end_block()
    headline = next((block.text for block in reader.blocks if block.level == 1), "")
    return Draft(reader.blocks, title=" ".join((root.findtext(".//title") or headline).split()))


def parse_html(text: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = lxml.etree.fromstring(text.encode(errors="replace") or b" ", parser)
    if any("Excessive depth" in entry.message for entry in parser.error_log):
        raise RecursionError  # the parser has dropped the rest
    if root is None:
        return lxml.html.Element("html")
    lxml.etree.strip_tags(root, "font")  # old pages open hundreds and close none
    return root


def grid_of(table: Any) -> list[list[str]]:
    """The text of a table's cells, with a merged cell in every row that it covers, and a header in every column."""
    rows = _rows(table)
    grid: list[dict[int, str]] = [{} for _ in rows]
    room = _MAX_MERGED
    for index, row in enumerate(rows):
        column = 0
        for cell in row.xpath("td|th"):
            while column in grid[index]:
                column += 1
            reader = _Reader()
            reader.read(cell)
            text = " ".join(block.text for block in reader.blocks)
            width = _span(cell, "colspan")
            below = grid[index : index + _span(cell, "rowspan")]
            if (room := room - (width * len(below) - 1)) < 0:
                raise OverflowError
            for covered in below:
                covered.update({column + at: text if not at or cell.tag == "th" else "" for at in range(width)})
    return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in grid]


class _Reader:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._runs: list[tuple[str, bool]] = []
        self._links: list[Link] = []
        self._number = ""
        self._level = self._tables = self._lists = 0

    def read(self, element: Any, *, bold: bool = False) -> None:
        tag = element.tag
        if _is_unseen(element):
            return
        is_block = not _INLINE.fullmatch(tag) and not (tag == "br" and self._level)
        if is_block:
            self.end_block()
        if tag == "pre":
            self.blocks += [Block(code, literal=True)] if (code := _preformatted(element)) else []
        elif tag == "table" and _holds_data(element):
            self._table(element)
        else:
            self._contents(element, bold=bold or tag in ("b", "strong"))
        if is_block:
            self.end_block()
        if tag in _HEADINGS:
            self._level = 0

    def end_block(self) -> None:
        if text := " ".join("".join(run for run, _ in self._runs).replace("\u200b", "").split()):
            bold = all(bold for run, bold in self._runs if run.strip())
            listed, links = self._lists > 0, tuple(self._links)
            self.blocks.append(Block(self._number + text, level=self._level, bold=bold, listed=listed, links=links))
            self._number = ""
        self._runs, self._links = [], []

    def _contents(self, element: Any, *, bold: bool) -> None:
        self._level = _HEADINGS.get(element.tag, self._level)
        if element.tag == "a" and (address := element.get("href")):
            target, _, anchor = unquote(address).partition("#")
            self._links.append(Link("url", target, anchor))
        self._runs.append((" " if element.tag == "br" else element.text or "", bold))
        numbers = _numbers(element) if element.tag == "ol" else None
        self._lists += element.tag == "li"
        for child in element:
            if numbers and child.tag == "li":
                self.end_block()
                self._number = next(numbers)
            self.read(child, bold=bold)
            self._runs.append((child.tail or "", bold))
        if element.tag == "li":
            self.end_block()
            self._lists -= 1

    def _table(self, table: Any) -> None:
        for caption in table.findall("caption"):
            self.read(caption)
        rows = _rows(table)
        headers = next(
            (index for index, row in enumerate(rows) if row.xpath("td") and row.getparent().tag != "thead"), 0
        )
        self._tables += 1
        for row in table_rows(grid_of(table), self._tables, headers=headers or None):
            addresses = rows[int(row.address.rpartition(" ")[2]) - 1].xpath(".//a/@href")
            self.blocks.append(
                replace(row, links=tuple(Link("url", *unquote(each).split("#", 1)) for each in addresses))
            )


def _is_unseen(element: Any) -> bool:
    if not isinstance(element.tag, str) or _UNSEEN.fullmatch(element.tag) or element.get("hidden") is not None:
        return True
    if element.tag == "footer" or element.get("role") in ("navigation", "banner", "contentinfo"):
        return not element.xpath("ancestor::article|ancestor::section")
    is_permalink = element.tag == "a" and element.text_content().strip() in ("#", "¶")
    return is_permalink or bool(_HIDING.search(element.get("style", "")))


def _preformatted(element: Any) -> str:
    for line_break in element.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    return str(element.text_content()).strip()


def _numbers(ordered: Any) -> Iterator[str]:
    start, style = ordered.get("start", ""), ordered.get("type", "1")
    count = int(start) if re.fullmatch("[0-9]{1,6}", start) else 1
    while True:
        yield count_as(count, style) + (") " if style == "a" else ". ")
        count += 1


def _rows(table: Any) -> list[Any]:
    return [row for row in table.xpath("tr|*/tr") if not _is_unseen(row)]


def _holds_data(table: Any) -> bool:
    """Older sites also use tables to lay a page out."""
    rows = _rows(table)
    lays_out = table.xpath(".//table|.//h1|.//h2|.//h3|.//td[count(p) > 5]")
    return not lays_out and len(rows) > 1 and any(len(row.xpath("td|th")) > 1 for row in rows)


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "")
    return min(max(int(value), 1), _MAX_SPAN) if re.fullmatch("[0-9]{1,6}", value) else 1
