"""Markdown as Obsidian and Docusaurus write it. A passage is an unbroken stretch of the file itself."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lastro.readers.documents.blocks import Block, Draft, runs_on, table_rows
from lastro.readers.documents.html import read_html
from lastro.readers.documents.model import Link
from lastro.readers.refusals import DAMAGED
from lastro.readers.yaml_text import load_yaml

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_UNQUOTED = re.compile(r"(?m)((?::|^\s*-) +)((?:\[\[[^\[\n]*\]\]|\{\{).*?) *$")  # wikilinks and templates
_WIKILINK = re.compile(r"!?\[\[([^\[\]|#]*?)(?:#([^\[\]|]*?))?(?:\\?\|([^\[\]]*))?\]\]")
_CODE_OR_COMMENT = re.compile(
    r"(?ms)(^[ \t>]*(`{3,}|~{3,}).*?^[ \t>]*\2|`[^`\n]+`)|%%.*?%%|<!--.*?-->|\{/\*.*?\*/\}|\{#[\w-]+\}|(?<= )\^[\w-]+$"
    r"|^import [^\n]*['\"];?$|^(?:import \{|export (?:const|default|function|let)\b).*?(?=\n\n\S|\Z)"
    r"|^[ \t]*:::+(?P<kind>\w*)(?P<title>[^\n]*)"
)
_CALLOUT = re.compile(r"\[!(\w+)\][+-]? *(.*)")
_TAG = re.compile(r"</?[A-Za-z][\w.-]*(?:\s[^<>]*)?/?>")
_ONLY_LAYOUT = re.compile(r"[\s>=*_-]*")
_TYPICAL_WRAP = 60
_MAX_NESTING = 50
_MAX_UNCLOSED = 100  # each is searched to the end of the text


def read_markdown(file: str, text: str) -> Draft:
    text = re.sub(r"\r\n?", "\n", text)
    if text.rpartition("-->")[2].count("<!--") + text.rpartition("*/}")[2].count("{/*") > _MAX_UNCLOSED:
        raise DAMAGED(file=file)
    metadata: dict[str, Any] = {}
    if (front := _FRONT_MATTER.match(text)) and re.search(r"(?m)^[\w\"' -]+:|\A\Z", front[1] or ""):
        quoted = _UNQUOTED.sub(lambda found: found[1] + json.dumps(found[2]), front[1] or "")
        if isinstance(loaded := load_yaml(file, quoted, first_line=2) or {}, dict):
            metadata, text = loaded, text[front.end() :]
    blocks = list(_Reader(text, is_mdx=file.lower().endswith(".mdx")).blocks())
    if front and metadata and not blocks:  # a note may be all properties
        blocks = [Block(front[1].strip(), literal=True, address="front matter")]
    links = _wikilinks(json.dumps(metadata, ensure_ascii=False).replace('[["', ""))
    return Draft(blocks, metadata=metadata, links=tuple(dict.fromkeys(links)))


class _Reader:
    def __init__(self, text: str, *, is_mdx: bool) -> None:
        self._source = text
        self._admonitions: dict[int, str] = {}
        self._lines = _CODE_OR_COMMENT.sub(self._blanked, text).split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
        self._parser.enable(["table", "strikethrough"]).disable(["code"] if is_mdx else [])
        self._references: dict[str, Any] = {}
        self._end = self._tables = 0
        self._callout = ""

    def blocks(self) -> Iterator[Block]:
        tokens = self._parser.parse("\n".join(self._lines), self._references)
        if any(token.level >= _MAX_NESTING - 1 for token in tokens):
            raise RecursionError  # the parser has dropped what lies deeper
        depth, number = 0, ""
        for index, token in enumerate(tokens):
            first, last = token.map or (0, 0)
            if token.type in ("list_item_open", "list_item_close"):
                depth, number = depth + token.nesting, f"{token.info}{token.markup} " if token.info else ""
            elif token.type == "blockquote_close":
                self._callout = ""
            elif token.type == "heading_open" and (words := tokens[index + 1].content.partition("\n")[0]):
                heading = replace(self._inline(tokens[index + 1].content), level=int(token.tag[1]))
                yield self._placed(heading, first, first + 1, skip=self._lines[first].find(words[0]))
            elif token.type == "paragraph_open":
                yield from self._paragraph(tokens[index + 1].content, first, number, listed=depth > 0)
                number = ""
            elif token.type in ("fence", "code_block") and token.content.strip():
                yield self._placed(Block(token.content.strip(), literal=True), first, last)
            elif token.type == "html_block":
                yield from self._html(token.content, first, last)
            elif token.type == "table_open":
                yield from self._table(tokens, index)

    def _blanked(self, found: re.Match[str]) -> str:
        """Spaces in place of what a reader never sees, so that everything else keeps its position."""
        if found[1]:
            return found[0]
        if found["kind"] is not None:
            self._admonitions[found.start()] = found["title"].strip(" []") or found["kind"]
        return re.sub(r"[^\n]", " ", found[0])

    def _placed(self, block: Block, first: int, last: int, *, skip: int = 0) -> Block:
        """The block with the file's own text of these lines."""
        visible = "\n".join(self._lines[first:last])[max(skip, 0) :]
        start = self._starts[first] + max(skip, 0) + len(visible) - len(visible.lstrip())
        end = start + len(visible.strip())
        joint, self._end = self._source[self._end : start], end
        admonition = next((title for at, title in reversed(self._admonitions.items()) if at < start), "")
        shown = self._source[start:end]
        return replace(
            block,
            raw=shown if shown == visible.strip() else " ".join(visible.split()),  # a comment is never quoted
            joint=joint if _ONLY_LAYOUT.fullmatch(joint) else "\n",
            apart=not _ONLY_LAYOUT.fullmatch(joint) and ("\n\n" in joint or joint.count("\n") > 1),
            under=self._callout or admonition,
        )

    def _paragraph(self, content: str, first: int, number: str, *, listed: bool) -> Iterator[Block]:
        before = ""
        for index, line in enumerate(content.split("\n")):
            callout = None if index else _CALLOUT.match(line)
            if callout:
                self._callout = callout[2] or callout[1]
            block = self._inline(self._callout if callout else line)
            if block.text or block.links:
                wrapped = bool(before) and runs_on(before, block.text, filled=len(before) > _TYPICAL_WRAP)
                block = replace(block, text=("" if index else number) + block.text, listed=listed, runs_on=wrapped)
                placed = self._placed(block, first + index, first + index + 1)
                yield replace(placed, apart=True) if callout else placed
                before = block.text

    def _inline(self, source: str) -> Block:
        words, links, bold, struck, all_bold = [], [], 0, 0, True
        for token in self._parser.parseInline(source.strip(), self._references)[0].children or ():
            if token.type == "link_open":
                target, _, anchor = self._parser.normalizeLinkText(str(token.attrs["href"])).partition("#")
                links.append(Link("url", target, anchor))
            bold += token.nesting * (token.tag == "strong")
            struck += token.nesting * (token.tag == "s")
            if token.type == "text" and not struck:
                links += _wikilinks(token.content)
                words.append(_WIKILINK.sub(lambda link: link[3] or link[1] or link[2] or "", token.content))
                all_bold &= bold > 0 or not token.content.strip()
            elif token.type in ("code_inline", "image"):
                words.append(token.content)
            elif token.type == "softbreak" or token.content.startswith("<br"):
                words.append(" ")
        return Block(" ".join("".join(words).split()), bold=all_bold and bool(words), links=tuple(links))

    def _html(self, content: str, first: int, last: int) -> Iterator[Block]:
        if "<table" in content.lower():
            self._tables += 1
            for block in read_html(content).blocks:
                yield replace(block, address=re.sub(r"^table \d+", f"table {self._tables}", block.address), apart=True)
        elif html.unescape(_TAG.sub("", content)).strip():
            yield self._placed(self._inline(_TAG.sub(" ", content)), first, last)

    def _table(self, tokens: Sequence[Token], start: int) -> Iterator[Block]:
        rows: list[list[Block]] = []
        lines: list[int] = []
        for token in (tokens[index] for index in range(start, len(tokens))):
            if token.type == "table_close":
                break
            if token.type == "tr_open" and token.map:
                rows.append([])
                lines.append(token.map[0])
            elif token.type == "inline":
                rows[-1].append(self._inline(token.content))
        self._tables += 1
        for row in table_rows([[cell.text for cell in cells] for cells in rows], self._tables, headers=1):
            index = int(row.address.rpartition(" ")[2]) - 1
            links = tuple(link for cell in rows[index] for link in cell.links)
            yield self._placed(replace(row, links=links), lines[index], lines[index] + 1)


def _wikilinks(text: str) -> list[Link]:
    return [Link("wiki", link[1].strip(), (link[2] or "").strip()) for link in _WIKILINK.finditer(text)]
