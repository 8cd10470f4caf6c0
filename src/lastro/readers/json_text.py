"""A file of JSON as plain values."""

from collections.abc import Callable
from typing import Any

from lastro.core import exact_json
from lastro.readers.refusals import EMPTY
from lastro.readers.syntax import invalid


def load_json(
    file: str, text: str, *, fraction: Callable[[str], Any] = exact_json.plain_number, first_line: int = 1
) -> Any:
    text = text.rstrip("\0\x1a")  # how old Windows programs end a file
    if not text.strip():
        raise EMPTY(file=file)
    try:
        return exact_json.loads(text, fraction=fraction)
    except exact_json.NotJson as error:
        raise invalid(file, "JSON", text, error.pos, error.cause, first_line=first_line) from None
