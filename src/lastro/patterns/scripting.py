"""A model that follows a script, for tests and examples. It needs no extra, key or server."""

import json
import threading
from collections.abc import Sequence

from pydantic_core import to_json

from lastro.cases.outcomes import CannotTell
from lastro.core.language_models import Model, Prices
from lastro.patterns.exchange import CANNOT_TELL, Channel, Failure, Reply, Request, ToolCall, Turn, estimate


class ScriptExhausted(BaseException):
    """Not an `Exception`, so that it fails the test in place of being retried."""


class _Script(Channel):
    provider, on_this_machine = "scripted", True

    def __init__(self, replies: Sequence[object]) -> None:
        self.requests: list[Request] = []
        self._replies, self._lock = replies, threading.Lock()

    def send(self, request: Request, max_tokens: int | None) -> Reply:
        with self._lock:
            self.requests.append(request)
            if (asked := len(self.requests)) > len(self._replies):
                raise ScriptExhausted(f"the model was asked {asked} times, and has {len(self._replies)} replies")
        reply = self._replies[asked - 1]
        turn = _turn(reply(request) if callable(reply) else reply, request.brief.kinds)
        tokens = estimate(turn.text + "".join(call.arguments for call in turn.calls))
        return Reply(turn, (request.tokens, min(tokens, max_tokens or tokens)), tokens > (max_tokens or tokens))


class ScriptedModel(Model):
    """Gives its replies in order, through the same checks, budget and record as a real model.

    A reply is a value of the role's type, a `CannotTell`, a `tool_call` or a list of them, bytes for raw text, an
    exception for a failed request, or a function from the request to any of those. One request too many fails the test.
    """

    def __init__(
        self,
        *replies: object,
        name: str = "scripted",
        prices: Prices | None = None,
        local: bool = True,
        fallback: Model | None = None,
    ) -> None:
        super().__init__(name, prices=prices, local=local, fallback=fallback, backend=_Script(replies))

    @property
    def requests(self) -> list[Request]:
        """What it was asked. Each has its `text`, and its `brief.tools`."""
        return list(self.backend.requests)


def tool_call(name: str, /, **arguments: object) -> ToolCall:
    return ToolCall(name=name, arguments=to_json(arguments).decode())


def _turn(reply: object, kinds: Sequence[str]) -> Turn:
    match reply:
        case Exception():
            raise Failure(f"{type(reply).__name__}: {reply}")
        case BaseException():
            raise reply
        case ToolCall():
            return Turn(by="model", calls=(reply,))
        case [ToolCall(), *_]:
            return Turn(by="model", calls=tuple(each for each in reply if isinstance(each, ToolCall)))
        case bytes():
            return Turn(by="model", text=reply.decode())
        case CannotTell():
            kind, reply = CANNOT_TELL, str(reply.reason)
        case _:
            kind = next((each for each in kinds if each.partition(":")[0] == type(reply).__name__), kinds[0])
    return Turn(by="model", text=json.dumps({"result": {"kind": kind, "value": json.loads(to_json(reply))}}))
