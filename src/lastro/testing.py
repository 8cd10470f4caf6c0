"""Test doubles for your own flows: a clock that you move, and a role or a model that follows a script."""

import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from lastro.cases.roles import Role
from lastro.core.clock import Clock, to_micros
from lastro.patterns.scripting import ScriptedModel, ScriptExhausted, tool_call

__all__ = ["Crash", "FakeClock", "Script", "ScriptedModel", "scripted", "tool_call"]


class FakeClock(Clock):
    """Stands still until it is moved. Sleeping moves it at once, so retries and settling times cost no real time."""

    def __init__(self, start: datetime = datetime(2026, 1, 1, 12, tzinfo=UTC)) -> None:
        self._micros = to_micros(start)
        self._lock = threading.Lock()

    def micros(self) -> int:
        return self._micros

    def sleep(self, seconds: float) -> None:
        self.advance(seconds=seconds)

    def advance(self, **duration: float) -> None:
        """Takes the keywords of `timedelta`, as in `advance(days=3)`."""
        with self._lock:
            self._micros += to_micros(timedelta(**duration))


class Crash(BaseException):
    """Raise it in a role to stand for the death of the process: nothing is recorded, and the lease is left behind."""


class Script(Role):
    """A role that gives prepared outputs in order. `calls` holds the arguments that it got."""

    calls: list[dict[str, Any]]
    remaining: list[object]


def scripted(role: Role, *outputs: object) -> Script:
    """The same role, with its declarations and criteria, and outputs in place of its body.

    An exception is raised, and anything else is returned. A call beyond the last output fails the test.
    """

    def play(**arguments: Any) -> object:
        script.calls.append(arguments)
        if not script.remaining:
            raise ScriptExhausted(f"{role.name} was called {len(script.calls)} times, and has {len(outputs)} outputs")
        output = script.remaining.pop(0)
        if isinstance(output, BaseException):
            raise output
        return output

    script = Script(**{**vars(role), "body": replace(role.body, function=play)})
    script.calls, script.remaining = [], list(outputs)
    return script
