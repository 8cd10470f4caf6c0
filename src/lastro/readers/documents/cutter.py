"""Blocks to passages: the one cutter behind PDF, Word, HTML, Markdown and text."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from lastro.readers.documents.blocks import Block
from lastro.readers.documents.model import Passage
from lastro.readers.documents.numbering import paragraphs_of
from lastro.readers.documents.outline import Section, outline
from lastro.readers.documents.references import references

MAX_PASSAGE = 2400
"""In characters: about what an embedding model reads at once."""

_DEFINITION = re.compile(r"[A-ZÀ-Ú“\"][^:.;\n]{1,90}: \S.{20}")
_BREAKS = (re.compile(r"\n+"), re.compile(r"(?<=[^\W\d]{2}[.;!?])\s+(?=[^a-zà-ú\d])"), re.compile(r"\s+"))


def cut(blocks: Iterable[Block]) -> list[Passage]:
    sections = outline(paragraphs_of(blocks))
    clauses = {section.clause for section in sections if section.clause}
    return unique([passage for section in sections for passage in _passages(section, clauses)])


def unique(passages: Iterable[Passage]) -> list[Passage]:
    """Number the passages that would share a locator."""
    seen: Counter[str] = Counter()
    result = []
    for passage in passages:
        locator = passage.locator
        while seen[locator]:
            seen[passage.locator] += 1
            locator = f"{passage.locator} #{seen[passage.locator]}"
        seen[locator] += 1
        result.append(passage if locator == passage.locator else replace(passage, locator=locator))
    return result


def pieces(text: str) -> list[str]:
    """Text within the limit, cut at the best break near the middle: a line, else a sentence, else a word."""
    if len(text) <= MAX_PASSAGE:
        return [text]
    middle = len(text) // 2
    reach = min(len(text) // 3, MAX_PASSAGE)
    for pattern in _BREAKS:
        breaks = pattern.finditer(text, middle - reach, middle + reach)
        if found := min(breaks, key=lambda each: abs(each.start() - middle), default=None):
            return pieces(text[: found.start()]) + pieces(text[found.end() :])
    return pieces(text[:middle]) + pieces(text[middle:])


def _passages(section: Section, clauses: set[str]) -> Iterator[Passage]:
    lineage = section.lineage()
    numbers = [each.clause for each in lineage if each.clause]
    clause = numbers[-1] if numbers else None
    part = next((each.clause for each in lineage if each.family == "part"), None)
    locator = f"clause {clause}" if clause else f"section {section.title[:80]}" if section.title else "start"
    for group in _groups(_quotable(section)):
        block = reduce(Block.followed_by, group)
        above = lineage[:-1] if group[0] is section.opening else lineage
        yield Passage(
            block.own_text,
            block.address or locator,
            headings=tuple(filter(None, (*(each.title for each in above), block.under))),
            clause=clause,
            parents=_with_implied(clause, tuple(numbers[:-1])),
            page=block.page,
            cells=block.cells,
            ocr=block.ocr,
            links=tuple(dict.fromkeys((*block.links, *references(block.text, clause, part, clauses)))),
            unmarked=block.text if block.text != block.own_text else "",
        )


def _with_implied(clause: str | None, parents: tuple[str, ...]) -> tuple[str, ...]:
    """7.3.1 is below 7.3 even where a subtitle stands between them."""
    implied = [clause[: dot.start()] for dot in re.finditer(r"(?<=\w)\.(?=\d)", clause)] if clause else []
    return tuple(sorted({*parents, *implied}, key=lambda parent: (len(parent), parent))) if implied else parents


def _quotable(section: Section) -> list[Block]:
    """A clause's text starts with its number. A title is text only where nothing below carries it as a heading."""
    opening, body = section.opening, section.body
    if opening is None:
        return body
    starts_text = bool(section.clause and body and not (body[0].cells or body[0].apart or _is_glossary(body)))
    return [opening, *body] if not section.title or starts_text or not (body or section.children) else body


def _groups(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """A table row or a glossary's entry stands alone. Paragraphs are packed evenly within the limit."""
    blocks = [piece for block in blocks for piece in _within_limit(block)]
    is_glossary = _is_glossary(blocks)
    total = sum(len(block.own_text) + len(block.joint) for block in blocks if not block.cells)
    target = total / math.ceil(total / MAX_PASSAGE) if total else 0
    group: list[Block] = []
    size = 0
    for block in blocks:
        length = len(block.own_text) + len(block.joint)
        alone = block.cells or block.apart or (is_glossary and _DEFINITION.match(block.text))
        if group and (alone or group[-1].cells or size >= target or size + length > MAX_PASSAGE):
            yield group
            group, size = [], 0
        group.append(block)
        size += length
    if group:
        yield group


def _is_glossary(blocks: Sequence[Block]) -> bool:
    entries = sum(bool(_DEFINITION.match(block.text)) and not block.cells for block in blocks)
    return entries >= max(5, 0.6 * len(blocks))


def _within_limit(block: Block) -> list[Block]:
    if len(block.own_text) <= MAX_PASSAGE or block.cells:
        return [block]
    return [replace(block, text=piece, raw="", apart=True) for piece in pieces(block.own_text)]
