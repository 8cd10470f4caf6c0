"""A document line by line, for forms and records, where a line's place says what it is about."""

import re
from collections import Counter
from collections.abc import Iterable

from lastro.readers.documents.blocks import Block, Draft
from lastro.readers.documents.model import Passage


def lines_of_text(text: str) -> list[Passage]:
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    return [Passage(line.strip(), f"line {number}") for number, line in lines if line.strip()]


def lines_of_draft(draft: Draft) -> list[Passage]:
    """Its headers and footers come first, since they hold for every page."""
    return lines_of_blocks([*map(Block, draft.margins), *draft.blocks])


def lines_of_blocks(blocks: Iterable[Block]) -> list[Passage]:
    counts: Counter[int | None] = Counter()
    lines = []
    for block in blocks:
        counts[block.page] += 1
        place = f"page {block.page} line" if block.page else "paragraph"
        locator = f"{place} {counts[block.page]}"
        lines.append(Passage(block.text, locator, page=block.page, cells=block.cells, ocr=block.ocr))
    return lines
