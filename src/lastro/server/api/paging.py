"""Pages of a list that is worked out whole. Lists that are read from an index are paged in `sight`."""

import json
from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends

from lastro.server.api.asking import After, Limit
from lastro.server.api.replies import Json
from lastro.server.sight import BAD_CURSOR, PAGE_SIZE, cursor_of

T = TypeVar("T")


@dataclass(frozen=True)
class _Paging:
    after: After = None
    limit: Limit = PAGE_SIZE

    def __call__(
        self, name: str, items: Iterable[T], *, key: Callable[[T], list[int | str]], each: Callable[[T], Any]
    ) -> Json:
        """A page starts past a key and not at a position, so what comes or goes meanwhile makes it skip nothing."""
        left = sorted(items, key=key)
        if self.after:
            try:
                start = json.loads(urlsafe_b64decode(self.after + "=="))
                left = [item for item in left if key(item) > start]
            except (TypeError, ValueError, RecursionError):
                raise BAD_CURSOR() from None
        cursor = cursor_of(key(left[self.limit - 1])) if len(left) > self.limit else None
        return Json({name: [*map(each, left[: self.limit])], "more": cursor is not None, "next": cursor})


Paging = Annotated[_Paging, Depends(_Paging)]
