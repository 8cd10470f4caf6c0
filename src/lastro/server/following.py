"""Following a case as it runs. Between looks at the store, no thread is held."""

import json
from collections.abc import AsyncIterator, Callable
from functools import partial
from time import monotonic
from typing import Any

import anyio
from starlette.concurrency import run_in_threadpool

from lastro.cases.case import Summary
from lastro.cases.state import FINAL
from lastro.core.wording import Language
from lastro.server.site import Caller
from lastro.workspace import Lastro

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0
_KEEP_ALIVE = 15.0


async def follow(
    caller: Caller, case: str, after: int, language: Language, *, go_on: Callable[[], bool] = lambda: True
) -> AsyncIterator[dict[str, Any]]:
    """The timeline's entries past number `after`, until the case has ended or `go_on`, asked at each look, says no."""
    lastro = caller.lastro

    def look() -> tuple[list[dict[str, Any]], bool]:
        is_last = not go_on() or lastro.cases.summary(case).status in FINAL  # first, so that no entry is missed
        has_news = lastro.cases.length(case) > after
        entries = list(lastro.cases.timeline(case, language=language)[after:]) if has_news else []
        return ([], True) if entries and not caller.is_live() else (entries, is_last)

    pause = _FIRST_PAUSE
    while True:
        entries, is_last = await run_in_threadpool(look)
        for entry in entries:
            after = entry["seq"]
            yield entry
        if is_last:
            return
        await anyio.sleep(pause := _FIRST_PAUSE * 4 if entries else min(pause * 2, _LONGEST_PAUSE))


async def server_sent_events(
    caller: Caller, case: str, after: int, language: Language, *, seconds: float
) -> AsyncIterator[str]:
    """For that long at most, and only while the credential is valid and the server is not stopping."""
    lastro, deadline = caller.lastro, monotonic() + seconds

    def is_welcome(until: float) -> bool:
        return monotonic() < until and not caller.site.stopping.is_set() and caller.is_live()

    def ending() -> Summary | None:
        summary = lastro.cases.summary(case)
        return summary if summary.status in FINAL and lastro.cases.length(case) <= after else None

    while True:
        go_on = partial(is_welcome, min(deadline, monotonic() + _KEEP_ALIVE))
        async for entry in follow(caller, case, after, language, go_on=go_on):
            after = entry["seq"]
            yield f"event: entry\nid: {after}\ndata: {json.dumps(entry)}\n\n"
        if ended := await run_in_threadpool(ending):
            yield f"event: end\ndata: {json.dumps(ended.to_json())}\n\n"
        if ended or not await run_in_threadpool(is_welcome, deadline):
            return
        yield ": still here\n\n"  # a proxy closes a silent connection


async def until_at_rest(lastro: Lastro, case: str, seconds: float, *, go_on: Callable[[], bool]) -> None:
    """Until it ends or waits for someone, for that long at most."""
    deadline, pause = monotonic() + seconds, _FIRST_PAUSE
    while (left := deadline - monotonic()) > 0 and go_on():
        if (await run_in_threadpool(lastro.cases.summary, case)).status not in ("queued", "running"):
            return
        await anyio.sleep(min(left, pause := min(pause * 1.5, _LONGEST_PAUSE)))
