"""What routes share in answering: JSON, a case that was queued, and doing a request once under its key."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Any

from fastapi import Depends, Header, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from lastro.cases.case import Case
from lastro.cases.files import File
from lastro.server import sight
from lastro.server.callers import Lang
from lastro.server.following import until_at_rest
from lastro.server.results import result_text
from lastro.server.site import Caller
from lastro.server.uploads import given_in, is_form

_KEY = Header(
    alias="Idempotency-Key",
    min_length=1,
    max_length=255,
    description="For 24 hours, the same request with the same key is answered again and not done again.",
)
_WAIT = Query(ge=0, le=60, description="Seconds to wait for the case to end or to need a person, before answering.")


class Json(Response):
    media_type = "application/json"

    def render(self, content: object) -> bytes:
        return content if isinstance(content, bytes) else json.dumps(content).encode()


@dataclass(frozen=True)
class _Once:
    caller: Caller
    key: str | None
    request: bytes

    def __call__(self, work: Callable[[], dict[str, Any]], status: int = 200) -> Json:
        """What has an `error` went in only in part."""
        answer, headers = self.answer(work)
        return Json(answer, 207 if "error" in answer else status, headers)

    def answer(self, work: Callable[[], Any]) -> tuple[Any, dict[str, str]]:
        if self.key is None:
            return work(), {}
        kept, is_replay = self.caller.lastro.idempotency.once(
            self.key, self.request, lambda: json.dumps(work()).encode()
        )
        return json.loads(kept), {"Idempotent-Replayed": "true"} if is_replay else {}


async def _once(request: Request, key: Annotated[str | None, _KEY] = None) -> _Once:
    """Who asks is part of the request, so that a key cannot fetch an answer that was made for someone else."""
    caller: Caller = request.state.caller
    if key is None:
        return _Once(caller, None, b"")
    body = await given_in(request) if is_form(request) else sha256(await request.body()).hexdigest()
    query = sorted(each for each in request.query_params.multi_items() if each[0] not in ("wait", "lang"))
    asked = [caller.name, sorted(caller.roles), request.method, request.scope["path"], query, body]
    return _Once(caller, key, json.dumps(asked, sort_keys=True, default=_named).encode())


Once = Annotated[_Once, Depends(_once)]


@dataclass(frozen=True)
class _Queuing:
    once: Once
    language: Lang
    wait: Annotated[float, _WAIT] = 0

    async def __call__(self, work: Callable[[], Case]) -> Json:
        """Do what queues a case, and answer with that case as it then stands."""
        caller = self.once.caller

        def queue() -> tuple[str, bool]:
            return (case := work()).id, case.repeated

        def describe() -> bytes:
            case = sight.case(caller.lastro, id)
            case.repeated = repeated
            return result_text(caller.lastro, case, self.language).encode()

        (id, repeated), headers = await run_in_threadpool(self.once.answer, queue)
        await until_at_rest(caller.lastro, id, self.wait, go_on=lambda: not caller.site.stopping.is_set())
        return Json(await run_in_threadpool(describe), 202, headers | {"Location": f"/v1/cases/{id}"})


Queuing = Annotated[_Queuing, Depends(_Queuing)]


def _named(file: File) -> tuple[str, str]:
    return file.name, file.sha256
