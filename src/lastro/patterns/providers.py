"""One request through Pydantic AI. No other module imports it."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import cast
from urllib.parse import urlsplit

from pydantic_ai import messages as m
from pydantic_ai import models
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelHTTPError, UserError
from pydantic_ai.output import OutputMode, OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from lastro.cases.roles import run_to_end
from lastro.core.errors import Problem
from lastro.core.hosts import is_loopback
from lastro.core.language_models import Model
from lastro.patterns.exchange import Channel, Failure, Reply, Request, ToolCall, Turn

_ANSWER = "final_answer"
_ABOUT_THE_REQUEST = (400, 413, 422)
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_SHORTEST_SECRET = 8
# Pydantic AI parts a whole <think> block from the text. Some servers send only one of its two tags.
_REASONING = re.compile(r"\A(?!\s*\{).*</think>|\A\s*<think>.*", re.DOTALL)
_NO_TAGS = ("<\0think>", "<\0/think>")
"""Left to part the reasoning itself, it would drop a tag that is never closed, and give what follows as text."""

_UNUSABLE = Problem(
    "model_unusable",
    en=("The model {model} cannot be used: {cause}", "Check its name (PROVIDER:MODEL), its package and its key."),
    pt=("Não é possível usar o modelo {model}: {cause}", "Confira o nome (PROVEDOR:MODELO), o pacote e a chave."),
)
_OFF_LOOPBACK = Problem(
    "model_off_loopback",
    en=("{model} is not served on this machine, and {variable} is set.", "Use a scripted model, or unset it."),
    pt=("{model} não é servido nesta máquina, e {variable} está definida.", "Use um modelo de roteiro, ou remova-a."),
)


class Provider(Channel):
    """Making one raises `InputError` for a wrong name, a missing package or a missing key, and sends nothing."""

    def __init__(self, model: Model) -> None:
        self._model = model
        try:
            self._client = _client(model)
        except (UserError, ImportError, ValueError) as error:
            raise _UNUSABLE(model=model.name, cause=self._without_keys(str(error))) from None
        self.provider, address = self._client.system, self._client.base_url
        loopback = is_loopback(urlsplit(address or "").hostname)
        # These listen here and pass the request on.
        self.on_this_machine = loopback and self.provider != "litellm" and not model.name.endswith("cloud")
        in_process = self.provider in ("function", "test")
        if os.environ.get(variable := "LASTRO_LOOPBACK_MODELS_ONLY") and not (loopback or in_process):
            raise _OFF_LOOPBACK(model=model.name, variable=variable)

    def send(self, request: Request, max_tokens: int | None) -> Reply:
        try:
            response = run_to_end(self._ask(request, max_tokens))
        except ModelHTTPError as error:
            lasting = error.status_code in _ABOUT_THE_REQUEST
            # The refusal of a key quotes part of it.
            detail = f" {self._without_keys(str(error.body))}" if lasting else ""
            raise Failure(f"HTTP {error.status_code}{detail}", lasting=lasting) from None
        except UserError as error:
            raise Failure(self._without_keys(str(error))) from None
        except Exception as error:  # noqa: BLE001 - each provider's client has its own, and they may quote a reply
            raise Failure(type(error).__name__) from None
        usage = response.usage
        counted = (usage.input_tokens, usage.output_tokens) if usage.input_tokens else None
        return Reply(_turn(response), counted, response.finish_reason == "length")

    async def _ask(self, request: Request, max_tokens: int | None) -> m.ModelResponse:
        brief, mode = request.brief, self._mode(request)
        parameters = models.ModelRequestParameters(
            function_tools=[
                ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=tool.parameters)
                for tool in brief.tools
            ],
            output_mode=mode,
            output_object=OutputObjectDefinition(brief.answer_schema, _ANSWER),
            output_tools=[
                ToolDefinition(
                    name=_ANSWER,
                    description="End with this.",
                    parameters_json_schema=brief.answer_schema,
                    kind="output",
                )
            ],
            allow_text_output=mode != "tool",
        )
        settings = cast(ModelSettings, {**self._model.settings, **({"max_tokens": max_tokens} if max_tokens else {})})
        async with self._client:
            # Its own instrumentation would put the content in spans.
            return await model_request(
                self._client,
                list(_messages(brief.instructions, request.turns)),
                model_settings=settings,
                model_request_parameters=parameters,
                instrument=False,
            )

    def _mode(self, request: Request) -> OutputMode:
        """A small model keeps to a grammar far better than it calls a tool."""
        has_grammar = self._model.url or (
            self.on_this_machine and self._client.profile.get("supports_json_schema_output")
        )
        return self._model.output or ("native" if has_grammar and not request.brief.tools else "auto")

    def _without_keys(self, text: str) -> str:
        for name, value in os.environ.items():
            if value and (
                name == self._model.key_env or (_SECRET_NAME.search(name) and len(value) >= _SHORTEST_SECRET)
            ):
                text = text.replace(value, "…")
        return text[:500]


def _client(model: Model) -> models.Model:
    if isinstance(model.backend, models.Model):
        return model.backend
    if model.backend:
        raise ValueError("the case was opened with a backend that this process was not given.")
    if model.url is None:
        return models.infer_model(model.name)
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    key = os.environ.get(model.key_env) if model.key_env else None
    if model.key_env and not key:
        raise ValueError(f"{model.key_env} is not set.")
    # Unlike OpenAI's own provider, this one never falls back on OPENAI_API_KEY, which is not for this server.
    provider = OpenAICompatibleProvider(
        "openai_compatible",
        base_url=model.url,
        api_key=key,
        profile={
            "supports_json_schema_output": True,
            "native_output_requires_schema_in_instructions": True,
            "thinking_tags": _NO_TAGS,
        },
    )
    return OpenAIChatModel(model.name, provider=provider)


def _messages(instructions: str, turns: Sequence[Turn]) -> Iterator[m.ModelMessage]:
    ids = (f"call{number:05}" for number in count(1))  # nine letters and digits suit every provider
    unanswered: list[m.ToolCallPart] = []
    for by_model, group in groupby(turns, lambda turn: turn.by == "model"):
        if by_model:
            turn = next(group)
            unanswered = [m.ToolCallPart(call.name, call.arguments, next(ids)) for call in turn.calls]
            yield m.ModelResponse([*unanswered] if unanswered else [m.TextPart(turn.text or "(nothing)")])
            continue
        parts: list[m.ModelRequestPart] = []
        for turn in group:
            if turn.by == "tool":
                call = unanswered.pop(0)
                parts.append(m.ToolReturnPart(call.tool_name, turn.text, call.tool_call_id))
            else:
                parts.append(m.UserPromptPart(turn.text))
        yield m.ModelRequest(parts, instructions=instructions)


def _turn(response: m.ModelResponse) -> Turn:
    """Only the calls or else the answer. Thinking, and whatever was said beside a call, are dropped here."""
    calls = [
        ToolCall(name=part.tool_name, arguments=part.args_as_json_str())
        for part in response.parts
        if isinstance(part, m.ToolCallPart)
    ]
    if tools := tuple(call for call in calls if call.name != _ANSWER):
        return Turn(by="model", calls=tools)
    text = "".join(part.content for part in response.parts if isinstance(part, m.TextPart))
    return Turn(by="model", text=calls[0].arguments if calls else _REASONING.sub("", text))
