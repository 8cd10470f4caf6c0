"""What an HTTP server answered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from lastro.capabilities.failures import Unavailable
from lastro.core import exact_json
from lastro.core.errors import Problem

_EXCERPT = 200

_NOT_JSON = Problem(
    "http_not_json",
    en=("{url} did not answer with JSON: {cause}.", "Check the address. The answer began: {excerpt}"),
    pt=("{url} não respondeu com JSON: {cause}.", "Confira o endereço. A resposta começava com: {excerpt}"),
    kind=Unavailable,
)


@dataclass(frozen=True)
class Reply:
    url: str
    """Without its query, which may name a person."""
    status: int
    headers: Mapping[str, str] = field(repr=False)
    """With names in lower case."""
    content: bytes = field(repr=False)

    def json(self) -> Any:
        """A number with a fraction is a `Decimal`, never a float."""
        try:
            return exact_json.loads(self.content)
        except ValueError as error:
            raise _NOT_JSON(url=self.url, cause=error, excerpt=self.excerpt) from None

    @property
    def excerpt(self) -> str:
        return " ".join(self.content[:_EXCERPT].decode(errors="replace").split())

    def retry_after(self, now: datetime) -> float | None:
        """Private. Seconds to wait, if `Retry-After` holds whole seconds or a date. A past date means now."""
        text = self.headers.get("retry-after", "").strip()
        if text.isascii() and text.isdigit():
            return float(text)
        try:
            when = parsedate_to_datetime(text)
        except (ValueError, OverflowError):
            return None
        return max((when.replace(tzinfo=when.tzinfo or UTC) - now).total_seconds(), 0)
