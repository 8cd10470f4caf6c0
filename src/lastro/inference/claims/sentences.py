"""Where sentences start and end, in plain text and in Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lastro.inference.claims.tables import Cell, rows_in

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
_NOT_PROSE = re.compile(r"\A\ufeff?---\r?\n.*?\n---\s*?$|<!--.*?-->", re.DOTALL | re.MULTILINE)
_FENCED = re.compile(r"^(```|~~~)[^\n]*\n(?P<inside>.*?)^\1", re.DOTALL | re.MULTILINE)
_WRAPPED_FROM = 60


class Span(NamedTuple):
    start: int
    end: int
    lead: str = ""
    """The heading, or the line ending in a colon, that it stands under."""
    is_title: bool = False
    cells: tuple[Cell, ...] = ()
    """If it is a table's row."""
    is_fenced: bool = False


def sentences_in(text: str) -> Iterator[Span]:
    prose = _NOT_PROSE.sub(lambda match: _blank(match[0]), text)
    fences = [range(*match.span("inside")) for match in _FENCED.finditer(prose)]
    prose = _FENCED.sub(_without_fence, prose)
    heading = lead = ""
    rows = rows_in(prose)
    for start, end, marker in _blocks(prose, rows):
        block, is_fenced = text[start:end], any(start in fence for fence in fences)
        if marker == "row":
            cells = rows[start]
            yield Span(cells[0].start, cells[-1].end, lead or heading, cells=cells, is_fenced=is_fenced)
            lead = lead if text[end : end + 200].partition("\n")[0].strip() else ""
            continue
        if is_fenced:
            yield from (Span(*each, lead or heading, is_fenced=True) for each in _sentences(text, start, end))
            continue
        if marker == "heading":
            heading, lead = block, ""
            yield Span(start, end, "", is_title=True)
            continue
        for begin, stop in _sentences(text, start, end):
            opens_list = text[begin:stop].rstrip("*_").endswith(":")
            yield Span(begin, stop, "" if opens_list else lead or heading, opens_list)
            lead = text[begin:stop] if opens_list else lead
        if not block.rstrip("*_").endswith(":") and re.match(
            r"[ \t]*\r?\n\s*\n(?!\s*(?:[-*+•]|\d+[.)]))", text[end : end + 40]
        ):
            lead = ""


def _sentences(text: str, begin: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in [*(match.end() for match in _END.finditer(text, begin, end)), end]:
        sentence = text[begin:stop]
        if sentence.strip() and (stop == end or not _ABBREVIATIONS.search(sentence)):
            yield stop - len(sentence.lstrip()), stop
            begin = stop


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _without_fence(match: re.Match[str]) -> str:
    return _blank(match.string[match.start() : match.start("inside")]) + match["inside"] + _blank(match[1])


def _blocks(prose: str, rows: dict[int, tuple[Cell, ...]]) -> Iterator[tuple[int, int, str | None]]:
    """Paragraphs, items and headings, without their markers, and with wrapped lines joined."""
    block: tuple[int, int, str | None] | None = None
    before = ""
    for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n|$)", prose):
        if line.start() in rows:
            yield from [block] if block else []
            yield from [(*line.span(), "row")] if rows[line.start()] else []
            block = None
            continue
        marker = _MARKER.match(line[0])
        assert marker, "every part of it is optional"
        words = line[0][marker.end() :].rstrip()
        start = line.start() + marker.end()
        has_words = any(map(str.isalnum, words))
        runs_on = words[:1].islower() or len(before) >= _WRAPPED_FROM or before.endswith(",")
        runs_on &= not before.endswith(":")
        if block and has_words and runs_on and not (marker.lastgroup or block[2] == "heading"):
            block = block[0], start + len(words), block[2]
        else:
            if block:
                yield block
            block = (start, start + len(words), marker.lastgroup) if has_words else None
        before = words
    if block:
        yield block
