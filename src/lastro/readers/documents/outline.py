"""Nesting paragraphs under their clauses and headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lastro.readers.documents.blocks import ITEM, Block, ends_sentence, is_title, without_asides
from lastro.readers.documents.markers import Marker, is_below
from lastro.readers.documents.numbering import Paragraph

_PLAIN_TITLE_WORDS = 8


@dataclass(slots=True)
class Section:
    """A clause, or what stands under a heading, up to the next one."""

    parent: "Section | None" = None
    opening: Block | None = None
    """The heading, or the paragraph that has the clause's number."""
    marker: Marker | None = None
    title: str = ""
    clause: str | None = None
    body: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    @property
    def level(self) -> int:
        return self.opening.level if self.opening else 0

    @property
    def family(self) -> str:
        return self.marker.family if self.marker else "heading"

    def lineage(self) -> list["Section"]:
        """From the outermost section down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]


def outline(paragraphs: Sequence[Paragraph]) -> list[Section]:
    """The sections in reading order. The first is what comes before any heading."""
    sections = [Section()]
    labels = [each.marker.family for each in paragraphs if each.marker]
    # A file that is itself one annex numbers its clauses as any document does.
    is_one_part = labels[:1] == ["part"] and labels.count("part") == 1
    has_headings = any(each.block.level > 1 for each in paragraphs)
    for index, paragraph in enumerate(paragraphs):
        block, marker = paragraph.block, paragraph.marker
        if not (marker or block.level or (not has_headings and _looks_like_heading(paragraphs, index))):
            sections[-1].body.append(block)
            continue
        titled = block.level or not marker or marker.family in ("part", "division") or _is_only_a_title(paragraph)
        section = Section(opening=block, marker=marker, title=" ".join(block.text.split()) if titled else "")
        # A subtitle with no number belongs wherever the clause right under it does.
        placed_as = section if marker or block.level else Section(marker=_clause_at(paragraphs, index + 1))
        parent = sections[-1]
        while parent.parent and (not _contains(parent, placed_as) or _is_subtitle(parent, section)):
            parent = parent.parent
        section.parent = parent
        parent.children.append(section)
        if marker and marker.family != "division" and not (is_one_part and marker.family == "part"):
            section.clause = f"{_scope(parent, marker)} {marker.label}".strip()
        sections.append(section)
    return sections


def _is_only_a_title(paragraph: Paragraph) -> bool:
    """A short clause that lacks its full stop is still a clause, so a longer title has to stand out."""
    words = without_asides(paragraph.words)
    if paragraph.block.bold or words.isupper():
        return is_title(words.removesuffix("."))
    is_caption = paragraph.marker is not None and paragraph.marker.family == "caption"
    return is_title(words) and (is_caption or len(words.split()) <= _PLAIN_TITLE_WORDS)


def _scope(parent: Section, marker: Marker) -> str:
    """What a label needs before it to be unique: its annex, and for a § its clause."""
    families = ("part", "clause", "article") if marker.family == "paragraph" else ("part",)
    scopes = [each.clause for each in parent.lineage() if each.clause and each.family in families]
    return scopes[-1] if scopes and marker.family != "part" else ""


def _contains(outer: Section, inner: Section) -> bool:
    if outer.level and inner.level:
        return outer.level < inner.level
    if outer.family == "part" or inner.family == "part":
        return inner.family != "part" or (outer.level == 1 and not outer.marker)
    if outer.marker and inner.marker:
        return _numbering_contains(outer.marker, inner.marker)
    if outer.marker:
        return outer.family == "division" or bool(outer.level)
    if outer.level or not inner.marker:
        return bool(outer.level)
    above = outer.parent
    return _heads_clauses(outer, inner.marker) and (not above or not above.parent or _contains(above, inner))


def _is_subtitle(*sections: Section) -> bool:
    """Whether each is a title that has neither a number nor a level, so that none can be below another."""
    return not any(each.marker or each.level for each in sections)


def _clause_at(paragraphs: Sequence[Paragraph], index: int) -> Marker | None:
    marker = paragraphs[index].marker
    return marker if marker and marker.family in ("clause", "article") else None


def _numbering_contains(outer: Marker, inner: Marker) -> bool:
    if outer.family == "division":
        return inner.family != "division" or outer.number < inner.number
    if outer.family in ("paragraph", "caption"):
        return False
    if inner.family in ("paragraph", "caption"):
        return True
    return outer.family == inner.family and is_below(inner.number, outer.number)


def _heads_clauses(heading: Section, marker: Marker) -> bool:
    """A title with no number heads the clauses right under it, until the numbering climbs above theirs."""
    first = heading.children[0].marker if heading.children else marker
    return not heading.body and first is not None and len(marker.number) >= len(first.number)


def _looks_like_heading(paragraphs: Sequence[Paragraph], index: int) -> bool:
    """A few words between clauses, or in capitals or bold, where the format marks no headings."""
    block = paragraphs[index].block
    words = without_asides(block.text)
    if block.cells or block.literal or block.listed or ITEM.match(words) or index + 1 == len(paragraphs):
        return False
    leads_clause = _clause_at(paragraphs, index + 1) and words[:1].isupper() and not re.search(r"\d", words)
    if not (block.bold or words.isupper() or leads_clause) or ends_sentence(words) or not is_title(words):
        return False
    if not re.search(r"[^\W\d]{4}", words) or ":" in words:
        return False
    before, after = paragraphs[index - 1].block, paragraphs[index + 1].block
    interrupts = ITEM.match(after.text) or after.text[:1].islower() or (index and before.text.endswith((":", ";")))
    return not interrupts and (not index or bool(before.cells) or before.text.endswith((".", ")")))
