"""Which labels really open something, and which are references, list items, quantities or a table of contents."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lastro.readers.documents.blocks import Block, awaits_a_number, is_title, without_asides
from lastro.readers.documents.markers import Marker, follows, is_below, is_lettered, marker_of

_CONTENTS = re.compile(r"(?i)(sum[aá]rio|[ií]ndice|conte[uú]do|(table of )?contents):?")
_LEADER = re.compile(r"[._…·]( ?[._…·]){3,} ?\d{1,3}$")
_OF_THE_DOCUMENT = re.compile(r"(d[aoe]|ao|à|of|to) [A-Z].{0,100}(?<![.,;])")
_MAX_CONTENTS = 400


@dataclass(slots=True)
class Paragraph:
    block: Block
    marker: Marker | None
    mid_sentence: bool = False
    """Its label may be only where a line happened to break."""

    @property
    def words(self) -> str:
        """The text without its label."""
        marker = marker_of(self.block.text) if self.marker else None
        return marker.rest if marker else self.block.text


def paragraphs_of(blocks: Iterable[Block]) -> list[Paragraph]:
    """Join wrapped lines, drop tables of contents, and leave a marker only where it opens something."""
    paragraphs = _without_contents(_unwrapped(blocks))
    numbered = [each for each in paragraphs if each.marker and each.marker.family in ("clause", "article")]
    upcoming = iter([*(each.marker for each in numbered), None])
    sequence, ahead = _Sequence(), next(upcoming)
    kept: list[Paragraph] = []
    for paragraph in paragraphs:
        if paragraph.marker is ahead and ahead:
            ahead = next(upcoming)
        if paragraph.marker and not sequence.accepts(paragraph, kept[-1].block.text if kept else "", ahead):
            paragraph.marker = None
        if kept and not paragraph.marker and (paragraph.block.runs_on or _completes_label(kept[-1], paragraph)):
            kept[-1].block = kept[-1].block.followed_by(paragraph.block)
        else:
            kept.append(paragraph)
    return kept


def _unwrapped(blocks: Iterable[Block]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    before = ""
    for block in blocks:
        marker = None if block.cells or block.literal else marker_of(block.text)
        if marker and block.runs_on and awaits_a_number(before):
            marker = None
        if paragraphs and block.runs_on and not marker and len(paragraphs[-1].block.text) < 10_000:
            paragraphs[-1].block = paragraphs[-1].block.followed_by(block)
        else:
            paragraphs.append(Paragraph(block, marker, block.runs_on and (before[-1:].islower() or before[-1:] == ",")))
        before = block.text
    return paragraphs


def _completes_label(label: Paragraph, title: Paragraph) -> bool:
    """As "DO OBJETO" does under "CLÁUSULA PRIMEIRA"."""
    if not label.marker or not label.marker.named or title.block.cells or title.block.apart:
        return False
    bare = not label.words or (label.marker.family == "part" and re.fullmatch(r"d[ao] \S+( \S+)?", label.words))
    stands_out = title.block.bold or title.block.text.isupper() or label.marker.family == "division"
    return bool(bare and stands_out and is_title(title.block.text))


def _without_contents(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    last_seen = {each.marker.label: index for index, each in enumerate(paragraphs) if each.marker}
    kept: list[Paragraph] = []
    index = 0
    while index < len(paragraphs):
        paragraph = paragraphs[index]
        announced = bool(kept and _CONTENTS.fullmatch(kept[-1].block.text))
        end = index + 1 if _LEADER.search(paragraph.block.text[-40:]) and not paragraph.block.literal else None
        if paragraph.marker and last_seen[paragraph.marker.label] > index and not _is_mid_list(kept, paragraph.marker):
            end = _end_of_contents(paragraphs, index, last_seen, announced=announced) or end
        if not end:
            kept.append(paragraph)
        elif announced:
            kept.pop()
        if end and end < len(paragraphs):  # a passage is an unbroken stretch of the source
            paragraphs[end].block = replace(paragraphs[end].block, apart=True, runs_on=False)
        index = end or index + 1
    return kept


def _is_mid_list(kept: Sequence[Paragraph], marker: Marker) -> bool:
    before = kept[-1].marker if kept else None
    return before is not None and before.family == marker.family and is_title(before.rest)


def _end_of_contents(paragraphs: Sequence[Paragraph], start: int, last_seen: dict[str, int], *, announced: bool) -> int:
    """Where a run of titles ends, if they all come again later; else 0."""
    entries: dict[str, int] = {}
    restarts = False
    for index, paragraph in enumerate(paragraphs[start : start + _MAX_CONTENTS], start):
        if paragraph.marker and paragraph.marker.label in entries:
            restarts = paragraph.marker.label == next(iter(entries))
            break
        is_entry = is_title(paragraph.words.removesuffix(".") if announced and paragraph.marker else paragraph.words)
        if paragraph.block.cells or not is_entry or (paragraph.block.level and not paragraph.marker):
            break
        if paragraph.marker:
            entries[paragraph.marker.label] = index
    repeated = sum(last_seen[label] > index for label, index in entries.items())
    is_contents = len(entries) > 1 and (restarts or announced) and repeated >= 0.6 * len(entries)
    return max(entries.values()) + 1 if is_contents else 0


class _Sequence:
    """The numbering so far, which each label is weighed against."""

    def __init__(self) -> None:
        self._last: dict[str, Marker] = {}
        self._next_in_list = 0
        self._listing_parts = False

    def accepts(self, paragraph: Paragraph, before: str, ahead: Marker | None) -> bool:
        """`before` is the text before the paragraph, and `ahead` the next numbered label after it."""
        marker = paragraph.marker
        assert marker
        if marker.family == "part":
            accepted = self._opens_part(paragraph, marker, before, ahead)
        elif marker.family in ("caption", "division"):
            accepted = _is_heading(paragraph, marker)
        elif marker.named or len(marker.number) > 1:
            accepted = self._opens_clause(paragraph, marker)
        else:
            accepted = self._opens_top_level(paragraph, marker, before, ahead)
        if accepted:
            self._record(marker)
        return accepted

    def _record(self, marker: Marker) -> None:
        if marker.family == "part":
            self._last.clear()
        if marker.family != "paragraph":
            self._last.pop("paragraph", None)
        self._last[marker.family] = marker
        self._next_in_list, self._listing_parts = 0, False

    def _is_next(self, marker: Marker) -> bool:
        last = self._last.get(marker.family)
        return follows(last.number if last else (), marker.number)

    def _opens_part(self, paragraph: Paragraph, marker: Marker, before: str, ahead: Marker | None) -> bool:
        if paragraph.block.level:
            return True
        # A clause may list the annexes, and then the numbering goes on past them.
        goes_on = ahead is not None and set(ahead.number) != {1} and self._is_next(ahead) and ahead.family in self._last
        self._listing_parts = goes_on or (bool(marker.rest) and (before.endswith(":") or self._listing_parts))
        return not self._listing_parts and _is_heading(paragraph, marker)

    def _opens_clause(self, paragraph: Paragraph, marker: Marker) -> bool:
        if paragraph.block.level:
            return True
        capitalised = bool(re.match(r"""["“(\[*]*[A-ZÀ-Ú]""", marker.rest)) or (marker.named and not marker.rest)
        if paragraph.mid_sentence:
            return capitalised and self._is_next(marker) and not paragraph.block.text[0].islower()
        if capitalised or (marker.punctuated and (marker.named or marker.rest[:1].isdigit())):
            return not paragraph.block.text[0].islower() or (marker.punctuated and not paragraph.block.runs_on)
        return self._is_next(marker) and not marker.rest.startswith((",", ";")) and not paragraph.block.runs_on

    def _opens_top_level(self, paragraph: Paragraph, marker: Marker, before: str, ahead: Marker | None) -> bool:
        """A lone number opens a clause if it has subclauses or is next in turn, and is not an item of a list."""
        block, (number,) = paragraph.block, marker.number
        last = self._last.get("clause")
        if not re.match(r"[^\W\d]", marker.rest) or (marker.rest[0].islower() and not marker.punctuated):
            return False
        is_current = last is not None and last.number[0] == number
        if ahead and is_below(ahead.number, marker.number) and not is_current and not paragraph.mid_sentence:
            return True
        if is_lettered(marker.number):
            return False
        if block.level:
            return marker.punctuated or self._is_next(marker)
        stands_out = is_title(marker.rest) and (block.bold or without_asides(marker.rest).isupper())
        starts_list = number == 1 and bool(last or "article" in self._last or before.endswith(":") or block.listed)
        if (starts_list or number == self._next_in_list) and not (stands_out and self._is_next(marker)):
            self._next_in_list = number + 1
            return False
        return (self._is_next(marker) or (stands_out and marker.punctuated and not is_current)) and (
            stands_out or (marker.punctuated and not paragraph.mid_sentence)
        )


def _is_heading(paragraph: Paragraph, marker: Marker) -> bool:
    """Whether "Anexo I" or "Quadro 1" stands as a title, and is not the subject of a sentence."""
    block, word = paragraph.block, paragraph.block.text.partition(" ")[0]
    if block.level or (word.isupper() and not marker.rest[:1].islower()):
        return True
    if paragraph.mid_sentence or word.islower() or block.listed:
        return False
    if marker.rest[:1].islower():
        return bool(_OF_THE_DOCUMENT.fullmatch(paragraph.words))
    return not marker.rest.startswith(",") and (is_title(paragraph.words) or marker.family == "caption")
