"""Citations: how a conclusion points at what backs it."""

import re
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, Any

from pydantic import Field, GetCoreSchemaHandler
from pydantic_core import core_schema

_OMITTED_IF_NONE = Field(exclude_if=lambda value: value is None)
_INSIDE = re.compile(r"(?<=[^\W_])(?=[^\W_])|(?<=\d)(?=[.,]\d)|(?<=\d[.,])(?=\d)")
"""A place within a word or a number."""


@dataclass(frozen=True, slots=True)
class Citation:
    """An address that a person can open, with the words found there."""

    source: str
    """The document's id, by default its file name."""
    version: str
    locator: str
    """The place, unique within the source and the same in every language."""
    quote: str
    """The source's own text."""
    _: KW_ONLY
    page: Annotated[int | None, _OMITTED_IF_NONE] = None
    row: Annotated[int | None, _OMITTED_IF_NONE] = None
    """The number that a spreadsheet shows."""
    clause: Annotated[str | None, _OMITTED_IF_NONE] = None
    """The document's own number, such as "35.4.2.2"."""

    def quoting(self, words: str) -> "Citation":
        """The same place, with only the words that matter."""
        return replace(self, quote=words)

    def shortened(self, size: int) -> "Citation":
        """With at most `size` characters of its quote, cut between words where it has any."""
        ends = (end for end in range(min(size, len(self.quote)), 0, -1) if not _INSIDE.match(self.quote, end))
        return self.quoting(self.quote[: next(ends, size)])

    def is_quoted_in(self, text: str) -> bool:
        """Whether the quote is in the text as whole words and numbers, however its lines are broken.

        So "500" is not in "1.500,00", and an empty quote is in nothing.
        """
        if not self.quote or self.quote.isspace():
            return False
        return _has_whole(text, self.quote) or _has_whole(" ".join(text.split()), " ".join(self.quote.split()))

    def to_json(self) -> dict[str, Any]:
        return {name: value for name in self.__slots__ if (value := getattr(self, name)) is not None}

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        # The reference must name the wrapper, or a model's second citation field would get the bare dataclass.
        schema: Any = dict(handler.resolve_ref_schema(handler(source)))
        return core_schema.with_info_after_validator_function(_report, schema, ref=schema.pop("ref", None))


class Found:
    """A validation context that gathers the citations anywhere in a value, at no cost of a second walk."""

    def __init__(self) -> None:
        self.citations: list[Citation] = []


def _has_whole(text: str, part: str) -> bool:
    start = text.find(part)
    while start >= 0 and (_INSIDE.match(text, start) or _INSIDE.match(text, start + len(part))):
        start = text.find(part, start + 1)
    return start >= 0


def _report(citation: Citation, info: core_schema.ValidationInfo) -> Citation:
    if isinstance(info.context, Found):
        info.context.citations.append(citation)
    return citation
