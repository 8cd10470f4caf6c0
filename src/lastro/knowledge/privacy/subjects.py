"""How a data subject is named, hashed and recognised."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lastro.store.payloads import Payloads

_BOUNDARY = rb"(?![A-Za-z0-9_]|[-./][A-Za-z0-9])"


def hashes_of(payloads: Payloads, subjects: Iterable[str]) -> tuple[str, ...]:
    """What stands for each of them where no content may be kept."""
    named = [subjects] if isinstance(subjects, str) else subjects
    return tuple(sorted({payloads.ref(f"subject/{each.strip().casefold()}") for each in named}))


@dataclass(frozen=True)
class Subject:
    id: str

    def is_among(self, ids: Iterable[str]) -> bool:
        return self.id.casefold() in map(str.casefold, ids)

    def is_named_in(self, content: bytes | str) -> bool:
        """Only a semantic id, with its colon, is looked for: a bare "104" is in too much that is not about anyone."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        return ":" in self.id and self._pattern.search(data) is not None

    @cached_property
    def _pattern(self) -> re.Pattern[bytes]:
        spellings = b"|".join(re.escape(each.encode()) for each in {self.id, json.dumps(self.id)[1:-1]})
        return re.compile(rb"(?:(?<![A-Za-z0-9_])|(?<=\\[nt]))(?:%b)%b" % (spellings, _BOUNDARY), re.IGNORECASE)
