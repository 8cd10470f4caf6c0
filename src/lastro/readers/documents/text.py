"""Plain text, wrapped or not."""

import re
from collections.abc import Iterator

from lastro.readers.documents.blocks import Block, Draft, runs_on

_WIDEST_WRAP = 130


def read_text(text: str) -> Draft:
    return Draft(list(_lines(text)))


def _lines(text: str) -> Iterator[Block]:
    lines = list(re.finditer(r"\S(?:[^\n\f]*\S)?", text := re.sub(r"\r\n?", "\n", text)))
    lengths = sorted(len(line[0]) for line in lines)
    width = max(lengths[int(0.9 * len(lengths))], 50) if lengths else 0
    before = None
    for line in lines:
        words = " ".join(line[0].split())
        joint = text[before.end() : line.start()] if before else "\n"
        wrapped = False
        if before and joint.count("\n") == 1:
            filled = width <= _WIDEST_WRAP and len(before[0]) + len(words.partition(" ")[0]) >= 0.85 * width
            wrapped = runs_on(before[0], words, filled=filled and not before[0].isupper())
        yield Block(words, raw=line[0] if line[0] != words else "", joint=joint, runs_on=wrapped)
        before = line
