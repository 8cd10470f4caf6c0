"""Word documents as they read with every tracked change accepted."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from lastro.readers.archives import Archive
from lastro.readers.documents.blocks import Block, Draft, runs_on, table_rows
from lastro.readers.documents.docx_numbering import Numbering, Styles, value
from lastro.readers.documents.model import Link
from lastro.readers.encoding import from_symbol_font
from lastro.readers.refusals import DAMAGED
from lastro.readers.xml_text import xml_part

_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = ("pPr", "del", "moveFrom", "Fallback", "txbxContent")


def read_docx(file: str, data: bytes) -> Draft:
    archive = Archive(file, data)
    names = sorted(archive.names)
    main = next(name for name in names if name.startswith("word/document"))
    part = partial(_part, file, archive)
    try:
        reader = _Reader(part, main)
        blocks = list(reader.blocks(part(main)))
        edges = (part(name) for name in names if re.fullmatch(r"word/(header|footer)\d*\.xml", name))
        margins = dict.fromkeys(block.text for edge in edges for block in reader.blocks(edge))
    except (KeyError, ValueError, OverflowError, RecursionError) as error:  # some part has the wrong shape
        raise DAMAGED(file=file) from error
    return Draft(blocks, title=reader.title, margins=tuple(margins))


class _Reader:
    def __init__(self, part: Callable[[str], Element], main: str) -> None:
        self._styles = Styles(part("word/styles.xml"))
        self._numbering = Numbering(part("word/numbering.xml"), self._styles)
        self._footnotes = {note.get("id"): note for note in part("word/footnotes.xml")}
        relations = part(f"word/_rels/{main.removeprefix('word/')}.rels")
        self._targets = {each.get("Id"): each.get("Target", "") for each in relations}
        self._tables = 0
        self.title = ""

    def blocks(self, parent: Element) -> Iterator[Block]:
        for child in parent:
            if child.tag == "p":
                yield from self._paragraph(child)
                yield from self.blocks(self._attachments(child))
            elif child.tag == "tbl":
                yield from self._table(child)
            elif child.tag not in _NOT_TEXT:
                yield from self.blocks(child)

    def _attachments(self, paragraph: Element) -> Element:
        """The text boxes and footnotes of a paragraph, which are read right after it."""
        holder = Element("attachments")
        for element in _visible(paragraph):
            if element.tag == "txbxContent":
                holder.extend(element)
            elif element.tag == "footnoteReference":
                holder.extend(self._footnotes.pop(element.get("id"), ()))
        return holder

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        style = (value(next(self._styles.chain(value(paragraph, "pPr/pStyle")), None), "name") or "").lower()
        runs = [
            (run, _text(run))
            for run in _visible(paragraph)
            if run.tag == "r" and not _is_on(run, "vanish", "strike", "dstrike")
        ]
        text = "".join(words for _, words in runs)
        if style.startswith("toc ") or (not text.strip() and paragraph.find("pPr/rPr/del") is not None):
            return
        number = self._numbering.number(paragraph)
        lines = [" ".join(line.split()) for line in f"{number} {text}".split("\n") if line.strip() and text.strip()]
        if level := self._level(paragraph, style):
            lines = [" ".join(lines)] if lines else []
        if style == "title":
            self.title = self.title or " ".join(lines)
        bold = self._styles.inherited(paragraph, "rPr/b") in ("", "1", "true") or all(
            _is_on(run, "b") for run, words in runs if words.strip()
        )
        addresses = (self._targets.get(link.get("id")) for link in paragraph.iter("hyperlink"))
        links = tuple(Link("url", *address.split("#", 1)) for address in addresses if address)
        for index, line in enumerate(lines):
            wrapped = index > 0 and runs_on(lines[index - 1], line, filled=False)
            yield Block(line, runs_on=wrapped, level=level, bold=bold, listed=number == "•", links=links)

    def _level(self, paragraph: Element, style: str) -> int:
        if named := re.fullmatch(r"heading (\d)", style):
            return int(named[1])
        outline = self._styles.inherited(paragraph, "pPr/outlineLvl")
        return int(outline) + 1 if outline and outline != "9" else 0

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [row for row in _children(table, "tr") if row.find("trPr/del") is None]
        if len(rows) < 2 or all(len(_children(row, "tc")) < 2 for row in rows):  # a frame around ordinary text
            yield from self.blocks(table)
            return
        merged_down = any(value(cell, "tcPr/vMerge") == "restart" for cell in _children(rows[0], "tc"))
        headers = sum(row.find("trPr/tblHeader") is not None for row in rows) or (2 if merged_down else None)
        grid: list[list[str]] = []
        for row in rows:
            cells = [""] * min(int(value(row, "trPr/gridBefore") or 0), 63)
            for cell in _children(row, "tc"):
                text = " ".join(block.text for block in self.blocks(cell))
                if value(cell, "tcPr/vMerge") in ("", "continue") and grid and len(cells) < len(grid[-1]):
                    text = grid[-1][len(cells)]
                span = min(int(value(cell, "tcPr/gridSpan") or 1), 63)
                cells += [text, *[text if len(grid) < (headers or 0) else ""] * (span - 1)]
            grid.append(cells)
        self._tables += 1
        yield from table_rows(grid, self._tables, headers=headers)


def _part(file: str, archive: Archive, name: str) -> Element:
    """A part of the file, empty if it is absent."""
    return _bare(xml_part(file, archive, name)) if name in archive.names else Element("absent")


def _bare(given: Any) -> Element:
    """With no namespaces, of which Word has two for the same markup."""
    element = Element(given.tag.rpartition("}")[2], {key.rpartition("}")[2]: each for key, each in given.items()})
    element.text = given.text
    element.extend([*map(_bare, given)])
    return element


def _visible(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield child
        if child.tag not in _NOT_TEXT:
            yield from _visible(child)


def _children(parent: Element, tag: str) -> list[Element]:
    """Also those inside a content control."""
    return [each for child in parent for each in ([child] if child.tag == tag else child.findall(f"sdtContent/{tag}"))]


def _text(run: Element) -> str:
    return from_symbol_font("".join(map(_characters, run)))


def _characters(element: Element) -> str:
    if element.tag == "sym":
        return chr(int(element.get("char", "20"), 16))
    return element.text or "" if element.tag == "t" else _SIGNS.get(element.tag, "")


def _is_on(run: Element, *properties: str) -> bool:
    return any(value(run, f"rPr/{name}") in ("", "1", "true", "on") for name in properties)
