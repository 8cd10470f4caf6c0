"""A document's lines as paragraphs: wrapped lines joined, and each table row set under its headers."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from lastro import Citation
from lastro.flows.audit.chart.columns import STOCK, Cells, accounts_for_use, is_unanswered, pairs_in, row_said
from lastro.flows.audit.chart.headers import column
from lastro.flows.audit.chart.tokens import DATE, tokens_of
from lastro.flows.audit.chart.vocabulary import ROUTES, SHEETS
from lastro.formats import fold
from lastro.readers import Passage, Source

_WRAPS_FROM = 60

_STARTS_ENTRY = re.compile(rf"[-*•#|>]|\d\d?[.)] |\d\d?[:h]|{DATE}|[a-z ]{{2,20}}:")
_NUMBERED = re.compile(r"\d\d?(?:[.)]| ?[-–]) +[A-ZÀ-Ú]")
_DATED_TITLE = re.compile(rf"(?:{SHEETS})\b.*?(?:{DATE})")
_BREAKS_OFF = re.compile(r"(?:,|\b(?:nao|foi|foram|sera|ser|de|d[ao]|a|as|o|e|em|se|que|com|sem|para|por|recusou))$")
_LEFT_BLANK = re.compile(r"(?:__|\.\.\.|[-–—:|])\s*$|__")
_FILLED_IN = ("count", "used", "done")
_ONLY_MARKS = {"time", "tick", "blank", "status", "joint"}
_SENTENCE_END = re.compile(r"(?<=[.!])(?<!\.\.)(?<!\b[A-Z]\.)(?<!^\d\.)(?<!^\d\d\.)\s+(?=[A-ZÀ-Ú\d])")
_ABBREVIATED = re.compile(r"(?i)\b(t[eé]c|enf|aux|dra?|ass|resp|qtde?|amp|comp|cf|conf|c[oó]d|obs|susp|adm)\.$")
_SPACED_CELL = re.compile(r"\S+(?: \S+)*")
_LEADING_NUMBER = re.compile(r"[-*• ]*([0-9]{1,2}) +(?=[^\W\d])")
_TITLE_ALONE = re.compile(rf"(?:{SHEETS})(?: \w+)?:?")


@dataclass(slots=True)
class Paragraph:
    text: str
    lines: list[Passage]
    row: bool = False
    fields: list[str] = field(default_factory=list)
    """What a row says of whose it is."""
    unfilled: bool = False
    """It has a place for a quantity or a mark, so it tells of no use without one."""
    unanswered: bool = False
    """Its table has a column for what became of it, which it leaves blank. No heading speaks for it then."""
    accounted: bool = False
    """It tells what was used apart from what was supplied."""
    counts_first: bool = False
    """It starts with a number that is neither its place in a list nor an hour."""

    def sentences(self) -> list[str]:
        sentences: list[str] = []
        for piece in [self.text] if self.row else _SENTENCE_END.split(self.text):
            if sentences and _ABBREVIATED.search(sentences[-1]):
                sentences[-1] += f" {piece}"
            else:
                sentences.append(piece)
        return sentences

    def cite(self, sentence: str, source: Source) -> tuple[Citation, ...]:
        """Its part of each line, and nothing else of the note."""
        start = -1 if self.row else self.text.find(sentence)
        citations, offset = [], 0
        for line in self.lines:
            whole = source.cite(line)
            part = (
                line.text if start < 0 else line.text[max(start - offset, 0) : max(start + len(sentence) - offset, 0)]
            )
            if part.strip():
                citations.append(narrow if (narrow := whole.quoting(part.strip())).is_quoted_in(line.text) else whole)
            offset += len(line.text) + 1
        return tuple(citations)


def paragraphs_of(lines: Sequence[Passage], codes: Collection[str]) -> list[Paragraph]:
    """`codes` are the billed ones."""
    paragraphs = list(_paragraphs([line for line in lines if re.search(r"[^\s|:=_*-]", line.text)], codes))
    for numbered, run in groupby(paragraphs, lambda each: not each.row and bool(_LEADING_NUMBER.match(each.text))):
        listed = list(run)
        if numbered and _are_quantities([each.text for each in listed]):
            for each in listed:
                each.counts_first = True
    return paragraphs


def _paragraphs(lines: Sequence[Passage], codes: Collection[str]) -> Iterator[Paragraph]:
    header: list[str] = []
    header_line = ""
    current: Paragraph | None = None
    order: Paragraph | None = None
    for line, headers, below in zip(lines, _table_headers(lines), [*lines[1:], None], strict=False):
        cells = _cells(line.text, header_line)
        pairs = [] if headers or header else pairs_in(line.text)
        kinds = {column(*pair) for pair in pairs}
        scheduled = "planned" in kinds and "name" not in kinds
        order = (current if current and _is_an_order(current) else order) if scheduled else None
        if order:  # each line of its schedule is a row of its own
            following = _row(line, [("Item", order.text), *pairs], [name for name, _ in pairs], codes)
            following.lines += order.lines
            current = None if current is order else current
        elif "name" in kinds and not (current and _BREAKS_OFF.search(fold(current.text))):
            following = _row(line, pairs, [name for name, _ in pairs], codes)
        elif headers:
            following = _row(line, line.cells, headers, codes)
        elif _is_a_header(cells):
            header, header_line = cells, ""
            continue
        elif below and _aligned(below.text, line.text) and _is_a_header(spaced := _SPACED_CELL.findall(line.text)):
            header, header_line = spaced, line.text
            continue
        elif len(cells) == len(header):
            following = _row(line, list(zip(header, cells, strict=True)), header, codes)
        elif current and not current.row and _goes_on(current.lines[-1], line):
            current.text += f" {line.text}"
            current.lines.append(line)
            continue
        else:
            unfilled = bool(_LEFT_BLANK.search(line.text)) or any(column(each) in _FILLED_IN for each in header)
            torn = bool(header) and ("  " if header_line else "|") in line.text  # a row that is out of line
            stock = any(column(each) in STOCK for each in header)
            unanswered = torn or stock or is_unanswered((), header)
            following = Paragraph(line.text, [line], unfilled=unfilled, unanswered=unanswered)
            header, header_line = (header, header_line) if torn else ([], "")
        if current:
            yield current
        current = following
    if current:
        yield current


def _is_an_order(paragraph: Paragraph) -> bool:
    kinds = {each.kind for each in tokens_of(paragraph.text)}
    return (
        not paragraph.row and len(paragraph.lines) == 1 and "amount" in kinds and not kinds & {"time", "tick", "date"}
    )


def _table_headers(lines: Sequence[Passage]) -> Iterator[set[str]]:
    """For each line that comes with its cells, the headers of the rows around it too."""
    for _, run in groupby(lines, lambda line: any(name for name, _ in line.cells)):
        rows = list(run)
        headers = {name for row in rows for name, _ in row.cells if name}
        yield from (headers for _ in rows)


def _is_a_header(cells: Sequence[str]) -> bool:
    """A row's figures look like the hours of a grid, whose header also has a column for the item."""
    kinds = [column(cell) for cell in cells]
    grid = "name" in kinds or all(kind or not cell for kind, cell in zip(kinds, cells, strict=True))
    return sum(kind is not None and (grid or kind != "hour") for kind in kinds) > max(1, len(cells) / 2)


def _cells(text: str, spaced_header: str) -> list[str]:
    inner = text[1:].removesuffix("|") if text.startswith("|") else text
    cells = [cell.strip() for cell in re.split(r"[|;\t]", inner)]
    return cells if len(cells) > 1 else _aligned(text, spaced_header) or cells


def _aligned(text: str, header: str) -> list[str]:
    """The cells of a table laid out with spaces, if each starts where a header does, or every header has just one."""
    above, cells = list(_SPACED_CELL.finditer(header)), list(_SPACED_CELL.finditer(text))
    placed = {cell.start(): cell[0] for cell in cells}
    within = not any(cell.start() < each.start() < cell.end() for cell in cells for each in above)
    if len(above) > 2 and len(cells) > 1 and within and placed.keys() <= {each.start() for each in above}:
        return [placed.get(each.start(), "") for each in above]
    under = [[each for each in above if each.start() < cell.end() and cell.start() < each.end()] for cell in cells]
    return [cell[0] for cell in cells] if len(above) > 2 and under == [[each] for each in above] else []


def _are_quantities(texts: Sequence[str]) -> bool:
    """Places in a list rise, or step by one and start again. Hours go with a route, and are seldom so low."""
    numbers = [int(found[1]) for found in map(_LEADING_NUMBER.match, texts) if found]
    steps = list(pairwise(numbers))
    rising = all(one < other for one, other in steps)
    stepping = len(set(numbers)) > 1 and all(other in (1, one, one + 1) for one, other in steps) and numbers[0] == 1
    routed = any(token.text in ROUTES for text in texts for token in tokens_of(text))
    return not (rising or stepping or routed) and (1 in numbers or max(numbers) <= 5)


def _goes_on(before: Passage, line: Passage) -> bool:
    """Joining two lines that are apart costs a doubt. Parting a sentence could lose its "não"."""
    above, below = fold(before.text), fold(line.text)
    rest = re.sub(r"^[-* ]*(horarios?|aprazamento|checagem|situacao|status)\b", "", below)
    kinds = {each.kind for each in tokens_of(rest) if not (each.kind == "word" and len(each.text) <= 3)}
    if (
        kinds - {"joint"}
        and kinds <= _ONLY_MARKS
        and not above.endswith(".")
        and re.search(r"\d ?(m?g|ml|ui)\b|\b(\d\d?)/\2 ?h$", above)
    ):
        return True  # the times and checks of the order above
    if above.endswith((".", "!", ":")) or above.startswith("#"):
        return False
    if _NUMBERED.match(line.text) or (line.text[0].isupper() and _DATED_TITLE.match(below)):
        return False  # joined, its number would be a count, and its date would be lost
    if above.endswith(": nao") and line.text[0].isupper() and _TITLE_ALONE.fullmatch(below):
        return False  # a form's answer, and then a heading
    if _BREAKS_OFF.search(above) or line.text[0].islower():
        return True
    closed = {each.kind for each in tokens_of(above)[-2:]} & {"tick", "blank"}
    prose = len(re.findall(r"[a-z]{2,}", above)) >= 9
    return len(above) >= _WRAPS_FROM and prose and not closed and not _STARTS_ENTRY.match(below)


def _row(line: Passage, cells: Cells, headers: Collection[str], codes: Collection[str]) -> Paragraph:
    whose = [f"{header}: {value}" for header, value in cells if column(header) in ("guide", "patient")]
    # An empty cell may not come with the row. Only a table of procedures or exams needs no quantity.
    unfilled = not any(re.match("procedimento|exame", fold(header)) for header, _ in cells)
    said, unanswered = row_said(cells, headers, codes), is_unanswered(cells, headers)
    accounted = accounts_for_use(cells)
    return Paragraph(
        said, [line], row=True, fields=whose, unfilled=unfilled, unanswered=unanswered, accounted=accounted
    )
