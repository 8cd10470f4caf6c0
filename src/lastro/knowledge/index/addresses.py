"""Terms that name a passage instead of describing it. A link is followed by looking its address up."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from lastro.knowledge.index.terms import Term, term, tokens
from lastro.readers import Link, Passage

_EXTENSION = re.compile(r"(?i)\.(mdx?|markdown|html?|pdf|docx|txt)$")
_ELSEWHERE = re.compile(r"(?i)[a-z][a-z0-9+.-]*:|//")


def clause_number(number: str) -> Term:
    """The clause with this number, in any document."""
    return term("clause", *tokens(number))


def symbol(semantic_id: str) -> Term:
    return term("symbol", *tokens(semantic_id))


def addresses(document: str, names: Iterable[str], passage: Passage, *, is_first: bool) -> Iterator[Term]:
    """`names` are those that a link may call the document by."""
    if passage.clause:
        yield clause_number(passage.clause)
        yield term("place", document, passage.clause)
    if passage.semantic_id:
        yield symbol(passage.semantic_id)
        yield symbol(passage.semantic_id.partition(":")[2])
    for name in names:
        if is_first:
            yield _note(name, "")
        if passage.headings:
            yield _note(name, passage.headings[-1])


def target(document: str, link: Link) -> Term | None:
    """Where a link in this document leads. None for another site."""
    if link.kind == "clause":
        return term("place", document, link.target)
    if link.kind == "symbol":
        return symbol(link.target)
    if link.kind == "url" and _ELSEWHERE.match(link.target):
        return None
    return _note(unquote(link.target) or document, "" if link.anchor.startswith("^") else unquote(link.anchor))


def _note(name: str, heading: str) -> Term:
    return term("note", *tokens(_EXTENSION.sub("", PurePosixPath(name).name)), "#", *tokens(heading))
