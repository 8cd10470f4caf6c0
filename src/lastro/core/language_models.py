"""Which language model to ask, at what price, and what a request to it used."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, PlainSerializer, TypeAdapter, ValidationError

from lastro.core.errors import Problem
from lastro.core.faults import fault_of
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording

_MILLION = 1_000_000
_STRICT = ConfigDict(extra="forbid")

_INVALID = Problem(
    "model_invalid",
    en=("{where} does not describe a model: {problem}.", 'Give a name such as openai:gpt-5, or {{"name": "…"}}.'),
    pt=("{where} não descreve um modelo: {problem}.", 'Informe um nome como openai:gpt-5, ou {{"name": "…"}}.'),
)
_NOT_UTF8 = Wording("model_invalid.encoding", en="it is not saved as UTF-8", pt="não está salvo em UTF-8")
_NOT_HTTP = Wording(
    "model_invalid.url",
    en="its url must start with http:// or https://",
    pt="sua url deve começar com http:// ou https://",
)
_SECRET = Problem(
    "model_secret",
    en=(
        "A model's description is stored with each case, and its {part} could hold a key.",
        "Leave that out, put the key in an environment variable, and give that variable's name as `key_env`.",
    ),
    pt=(
        "A descrição de um modelo é guardada com cada caso, e seu {part} poderia conter uma chave.",
        "Retire-o, ponha a chave em uma variável de ambiente, e informe o nome dela em `key_env`.",
    ),
)


class Prices(Value):
    """For a million tokens, in whichever one currency your budgets are."""

    input: Annotated[Decimal, Field(ge=0)]
    output: Annotated[Decimal, Field(ge=0)]

    def of(self, input_tokens: int, output_tokens: int) -> Decimal:
        """Private."""
        return (self.input * input_tokens + self.output * output_tokens) / _MILLION


class Usage(Value):
    """One answered request."""

    model: str
    input_tokens: int
    output_tokens: int
    cost: Decimal | None = None
    """None is unknown, which is not zero."""
    estimated: bool = False
    """The server did not count the tokens."""
    guidance: tuple[tuple[str, str], ...] = ()
    """The (name, version) of each text of guidance in the request."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


@dataclass(frozen=True)
class Model:
    """A language model. It names where its key is, and never holds one."""

    __pydantic_config__ = _STRICT

    name: str
    """A Pydantic AI name such as `openai:gpt-5`. With `url`, the server's own name for it."""
    _: KW_ONLY
    url: str | None = None
    """Of an OpenAI-compatible server."""
    key_env: str | None = None
    """The environment variable with the key for `url`."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Pydantic AI's `ModelSettings`, such as `temperature`, `max_tokens` and `timeout`."""
    prices: Prices | None = None
    fallback: "Model | None" = None
    """Asked when this one fails, or may not see what is in the request."""
    local: bool | None = None
    """Whether what it is sent stays in the organisation. By default, only if its server is on this machine."""
    output: Literal["tool", "native", "prompted"] | None = None
    """How it is made to answer in the role's type. By default, as suits the provider."""
    backend: Annotated[Any, PlainSerializer(bool)] = field(default=None, repr=False)
    """A Pydantic AI model of your own making. It cannot be stored, so each process must be given it."""

    def __post_init__(self) -> None:
        address = urlsplit(self.url or "")
        if "@" in address.netloc or address.query:
            raise _SECRET(part="url")
        if "extra_headers" in self.settings:
            raise _SECRET(part="extra_headers")
        if self.key_env and not (self.key_env.isidentifier() and self.key_env.isupper()):
            raise _SECRET(part="key_env")
        if self.url is not None and not (address.scheme in ("http", "https") and address.hostname):
            raise _INVALID(where=self.name, problem=_NOT_HTTP())

    @classmethod
    def of(cls, given: "Model | str | os.PathLike[str] | None") -> "Model | None":
        """Private. From a name, or the path of a `.json` file with these fields. Nothing, or `none`, is no model."""
        if given is None or isinstance(given, Model):
            return given
        name = os.fspath(given).strip()
        if not name.lower().endswith(".json"):
            return None if name.lower() in ("", "none") else Model(name)
        try:
            return cls.from_json(Path(name).read_text("utf-8-sig"))
        except ValidationError as error:
            first = error.errors()[0]
            field, fault = "".join(f"{part} " for part in first["loc"]), fault_of(first)
            problem = Reason.in_both(en=field + fault.say("en"), pt=field + fault.say("pt"))
            raise _INVALID(where=name, problem=problem) from None
        except (OSError, UnicodeError) as error:
            raise _INVALID(where=name, problem=getattr(error, "strerror", _NOT_UTF8())) from None

    @classmethod
    def from_json(cls, text: str) -> "Model":
        """Private."""
        return TypeAdapter(Model).validate_json(text)

    def to_json(self) -> str:
        """Private."""
        return json.dumps(TypeAdapter(Model).dump_python(self, mode="json", exclude_defaults=True), sort_keys=True)

    def chain(self) -> Iterator["Model"]:
        """Private. Itself, then its fallbacks."""
        yield self
        if self.fallback:
            yield from self.fallback.chain()
