"""Following a case as it runs. Between looks at the store, no thread is held."""

from collections.abc import AsyncIterator, Callable
from time import monotonic
from typing import Any

import anyio
from starlette.concurrency import run_in_threadpool

from lastro.cases.state import FINAL
from lastro.core.wording import Language
from lastro.workspace import Lastro

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0


async def follow(
    lastro: Lastro, case: str, after: int, language: Language, *, go_on: Callable[[], bool] = lambda: True
) -> AsyncIterator[dict[str, Any]]:
    """The timeline's entries past number `after`, until the case has ended or `go_on`, asked at each look, says no."""

    def look() -> tuple[list[dict[str, Any]], bool]:
        is_last = not go_on() or lastro.cases.summary(case).status in FINAL  # first, so that no entry is missed
        has_news = lastro.cases.length(case) > after
        return list(lastro.cases.timeline(case, language=language)[after:]) if has_news else [], is_last

    pause = _FIRST_PAUSE
    while True:
        entries, is_last = await run_in_threadpool(look)
        for entry in entries:
            after = entry["seq"]
            yield entry
        if is_last:
            return
        await anyio.sleep(pause := _FIRST_PAUSE * 4 if entries else min(pause * 2, _LONGEST_PAUSE))


async def until_at_rest(lastro: Lastro, case: str, seconds: float, *, go_on: Callable[[], bool]) -> None:
    """Until it ends or waits for someone, for that long at most."""
    deadline, pause = monotonic() + seconds, _FIRST_PAUSE
    while (left := deadline - monotonic()) > 0 and go_on():
        if (await run_in_threadpool(lastro.cases.summary, case)).status not in ("queued", "running"):
            return
        await anyio.sleep(min(left, pause := min(pause * 1.5, _LONGEST_PAUSE)))
