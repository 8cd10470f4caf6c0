"""Where sentences start and end, in plain text and in Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ABBREVIATIONS = re.compile(
    r"(?:\b(?:dra?|sra?|srs|profa?|enfa?|eng|av|art|arts|n|nº|no|núm|p|pág|fls?|ex|obs|ref|aprox|cód|ltda|cia|tel|mrs?"
    r"|ms|inc|vs|approx|e\.g|i\.e|s\.a|[ap]\.m)|\b(?-i:[A-Z]))\.$",
    re.IGNORECASE,
)
_END = re.compile(r"""[.!?…]+["”')*_]*(?=\s+["“(*_\[]*[^\Wa-zà-ÿ]|\s*$)""")
_MARKER = re.compile(
    r"\s*(?:>\s*)*(?:(?P<heading>#{1,6})\s+"
    r"|(?P<item>[-*+•–]|\d{1,2}(?:\.\d+)*[.)]|\d+(?:\.\d+)+(?= [A-ZÀ-Ý])|[a-z]\))\s+)?"
)
_NOT_PROSE = re.compile(r"\A\ufeff?---\r?\n.*?\n---\s*?$|^```.*?^```|<!--.*?-->", re.DOTALL | re.MULTILINE)
_WRAPPED_FROM = 60


class Span(NamedTuple):
    start: int
    end: int
    lead: str = ""
    """The heading, or the line ending in a colon, that it stands under."""
    is_title: bool = False


def sentences_in(text: str) -> Iterator[Span]:
    heading = lead = ""
    for start, end, marker in _blocks(text):
        block = text[start:end]
        if marker == "heading":
            heading, lead = block, ""
            yield Span(start, end, "", is_title=True)
            continue
        begin = start
        for stop in [*(match.end() for match in _END.finditer(text, start, end)), end]:
            sentence = text[begin:stop]
            if sentence.strip() and (stop == end or not _ABBREVIATIONS.search(sentence)):
                opens_list = sentence.rstrip("*_").endswith(":")
                yield Span(stop - len(sentence.lstrip()), stop, "" if opens_list else lead or heading, opens_list)
                lead, begin = sentence.strip() if opens_list else lead, stop
        if not block.rstrip("*_").endswith(":") and re.match(
            r"[ \t]*\r?\n\s*\n(?!\s*(?:[-*+•]|\d+[.)]))", text[end : end + 40]
        ):
            lead = ""


def _blocks(text: str) -> Iterator[tuple[int, int, str | None]]:
    """Paragraphs, items and headings, without their markers, and with wrapped lines joined."""
    prose = _NOT_PROSE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    block: tuple[int, int, str | None] | None = None
    before = ""
    for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n|$)", prose):
        marker = _MARKER.match(line[0])
        assert marker, "every part of it is optional"
        words = line[0][marker.end() :].rstrip()
        start = line.start() + marker.end()
        has_words = any(map(str.isalnum, words))
        runs_on = words[:1].islower() or len(before) >= _WRAPPED_FROM or before.endswith(",")
        is_row = words.startswith("|") or before.endswith((":", "|"))
        if block and has_words and runs_on and not (marker.lastgroup or is_row or block[2] == "heading"):
            block = block[0], start + len(words), block[2]
        else:
            if block:
                yield block
            block = (start, start + len(words), marker.lastgroup) if has_words else None
        before = words
    if block:
        yield block
