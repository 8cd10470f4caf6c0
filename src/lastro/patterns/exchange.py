"""What goes to a language model and comes back, in a form that no provider owns and that a case can store."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from lastro.core.values import Value

CANNOT_TELL = "cannot_tell"
"""The kind of answer by which a model abstains."""

_CHARACTERS_A_TOKEN = 2.5  # low on purpose: JSON and Portuguese take more tokens than English prose


class ToolSpec(Value):
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema."""


class ToolCall(Value):
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""


class Turn(Value):
    """One message. A model's has an answer as its text, or calls, and never its reasoning."""

    by: Literal["user", "model", "tool"]
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    sources: tuple[tuple[str, str], ...] = ()
    """The (source, version) of the evidence in it."""
    guidance: tuple[tuple[str, str], ...] = ()
    """The (name, version) of the guidance in it."""


class Brief(Value):
    """What stands before the conversation in every request."""

    instructions: str
    guidance: tuple[tuple[str, str], ...]
    kinds: tuple[str, ...]
    """The types that the role delivers."""
    answer_schema: dict[str, Any]
    tools: tuple[ToolSpec, ...] = ()
    last: bool = False
    """No request will follow, so this one may use the budget's reserve."""


@dataclass(frozen=True)
class Request:
    brief: Brief
    turns: Sequence[Turn]

    @property
    def text(self) -> str:
        """All that the model is told, tools and schema aside."""
        said = (each for turn in self.turns for each in (turn.text, *(call.arguments for call in turn.calls)))
        return "\n".join([self.brief.instructions, *said])

    @property
    def tokens(self) -> int:
        """An estimate."""
        return estimate(self.text + self.brief.model_dump_json(include={"answer_schema", "tools"}))


@dataclass(frozen=True)
class Reply:
    turn: Turn
    tokens: tuple[int, int] | None
    """In and out, if the server counted them."""
    cut_short: bool = False


class Failure(Exception):
    """The model gave no reply. The text holds no key."""

    def __init__(self, cause: str, *, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting
        """The same request would fail again, as when it is too long."""


class Channel(ABC):
    """A way to reach one model."""

    provider: str
    on_this_machine: bool

    @abstractmethod
    def send(self, request: Request, max_tokens: int | None) -> Reply:
        """Raises `Failure`."""


def estimate(text: str) -> int:
    return int(len(text) / _CHARACTERS_A_TOKEN) + 1
