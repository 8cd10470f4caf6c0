"""Word's styles and automatic numbers, which the file stores as rules and not as text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lastro.readers.documents.counters import count_as

_STYLES = {
    "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I",
    "decimalZero": "01", "ordinal": "1º", "ordinalText": "1º",
}  # fmt: skip
_LEVELS = range(9)


def value(element: Element | None, path: str) -> str | None:
    """The `val` of the element at a path: None if there is no such element, and "" if it has none."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "")


class Styles:
    def __init__(self, styles: Element) -> None:
        self._by_id = {style.get("styleId"): style for style in styles.iterfind("style")}

    def inherited(self, paragraph: Element, path: str) -> str | None:
        """A property as the paragraph sets it, or else its style or those that the style is based on."""
        found = (value(each, path) for each in (paragraph, *self.chain(value(paragraph, "pPr/pStyle"))))
        return next((each for each in found if each is not None), None)

    def chain(self, style_id: str | None) -> Iterator[Element]:
        for _ in range(20):  # styles may be based on each other in a circle
            if style_id not in self._by_id:
                return
            yield (style := self._by_id[style_id])
            style_id = value(style, "basedOn")


class Numbering:
    """Counts paragraphs as Word does. Ask for each paragraph's number once, in order."""

    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get("numId"): each for each in numbering.iterfind("num")}
        self._schemes = {each.get("abstractNumId"): each for each in numbering.iterfind("abstractNum")}
        self._counts: dict[Element, dict[int, int]] = {}
        self._restarted: set[tuple[Element, int]] = set()

    def number(self, paragraph: Element) -> str:
        instance = self._lists.get(self._styles.inherited(paragraph, "pPr/numPr/numId"))
        scheme = None if instance is None else self._scheme(instance)
        if instance is None or scheme is None:
            return ""
        levels = [_level(instance, scheme, depth) for depth in _LEVELS]
        depth = self._depth(paragraph, levels)
        # Lists of one scheme share its counts, and each restarts them only where it says so.
        counts = self._counts.setdefault(scheme, {})
        for above in range(depth + 1):
            restart = value(instance, f"lvlOverride[@ilvl='{above}']/startOverride")
            if restart and (instance, above) not in self._restarted:
                self._restarted.add((instance, above))
                counts[above] = int(restart)
            elif above not in counts:
                counts[above] = int(value(levels[above], "start") or 0)
            elif above == depth:
                counts[above] += 1
        for below in _LEVELS[depth + 1 :]:
            if value(levels[below], "lvlRestart") != "0":
                counts.pop(below, None)
        return _shown(levels, depth, counts)

    def _scheme(self, instance: Element) -> Element | None:
        scheme = self._schemes.get(value(instance, "abstractNumId"))
        if link := value(scheme, "numStyleLink"):
            return next((each for each in self._schemes.values() if value(each, "styleLink") == link), None)
        return scheme

    def _depth(self, paragraph: Element, levels: list[Element | None]) -> int:
        if stated := self._styles.inherited(paragraph, "pPr/numPr/ilvl"):
            return min(max(int(stated), 0), _LEVELS[-1])
        style = value(paragraph, "pPr/pStyle")
        return next((depth for depth in _LEVELS if style and value(levels[depth], "pStyle") == style), 0)


def _level(instance: Element, scheme: Element, depth: int) -> Element | None:
    own = instance.find(f"lvlOverride[@ilvl='{depth}']/lvl")
    return scheme.find(f"lvl[@ilvl='{depth}']") if own is None else own


def _shown(levels: list[Element | None], depth: int, counts: dict[int, int]) -> str:
    if value(levels[depth], "numFmt") == "bullet":
        return "•"
    all_digits = value(levels[depth], "isLgl") is not None

    def count(placeholder: re.Match[str]) -> str:
        level = int(placeholder[1]) - 1
        style = value(levels[level], ".//numFmt") or ""
        # 7.3 under "Cláusula sétima" is written with digits.
        plain = all_digits or (level < depth and style.startswith("ordinal"))
        return "" if style == "none" else count_as(counts.get(level, 1), "1" if plain else _STYLES.get(style, "1"))

    return re.sub("%([1-9])", count, value(levels[depth], "lvlText") or "").strip()
