"""Tools of an MCP server, each declared by name. Nothing else that the server offers is reachable."""

import os
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue, RootModel

from lastro.cases.acceptance import Refusal
from lastro.cases.outcomes import CannotTell
from lastro.cases.policies import Approval, Effect
from lastro.cases.roles import Role, invalid, role
from lastro.cases.step import Step
from lastro.core.errors import MISSING_EXTRA, NotSent
from lastro.core.language_models import Model
from lastro.core.values import Value
from lastro.core.wording import Wording
from lastro.patterns.answers import Evidence
from lastro.patterns.exchange import ToolSpec
from lastro.patterns.tools import WRONG_ARGUMENTS, Tool, approval_of

if TYPE_CHECKING:
    from mcp import Client

_MOST_PAGES = 100
_NOT_OFFERED = Wording(
    "mcp_tool_missing",
    en="The MCP server {server} has no tool {tool}.",
    pt="O servidor MCP {server} não tem a ferramenta {tool}.",
)


class Arguments(RootModel[dict[str, JsonValue]]):
    """As the server's own schema has them, in `root`."""


class Returned(Value):
    content: JsonValue
    is_error: bool


class Mcp:
    """A server that is started by `command`, or reached at `url`, once for each call.

    A started one gets only the basic environment and the variables named in `env`. `key_env` names the variable with
    the bearer token for `url`.
    """

    def __init__(
        self,
        *command: str,
        url: str | None = None,
        name: str = "mcp",
        env: Sequence[str] = (),
        key_env: str | None = None,
        timeout: float = 30.0,
    ) -> None:
        if bool(command) == bool(url):
            raise invalid(name, "it needs one way to reach its server", "Give it a command or a url")
        self.name, self._command, self._url = name, command, url
        self._env, self._key_env, self._timeout = env, key_env, timeout

        @role(name=f"{name}.describe", never="call a tool")
        async def describe(tool: str) -> ToolSpec | CannotTell:
            return await self._find(tool) or CannotTell(_NOT_OFFERED(server=name, tool=tool))

        self._describe = describe

    def tool(self, name: str, *, effect: Effect | bool, approval: Approval | bool = False) -> Tool:
        """The hooks of `effect` and `approval` take `arguments`."""
        usual = Effect(send_within=self._timeout, settle=self._timeout)

        @role(
            name=re.sub("[/>]", "_", name),
            never="do more than this one call",
            effect=usual if effect is True else effect or None,
            approval=approval_of(name, approval),
        )
        async def call(arguments: Arguments, step: Step) -> Returned:
            return await self._call(name, arguments.root, step)

        return _McpTool(call, name, self._describe)

    async def _find(self, name: str) -> ToolSpec | None:
        async with self._connected() as client:
            cursor = None
            for _ in range(_MOST_PAGES):
                page = await client.list_tools(cursor=cursor)
                if found := next((each for each in page.tools if each.name == name), None):
                    return ToolSpec(name=name, description=found.description or "", parameters=found.input_schema)
                if not (cursor := page.next_cursor):
                    break
        return None

    async def _call(self, name: str, arguments: dict[str, Any], step: Step) -> Returned:
        async with AsyncExitStack() as stack:
            try:
                client = await stack.enter_async_context(self._connected())
                step.check_deadline()
            except Exception as error:
                raise NotSent(f"{self.name} was not reached: {type(error).__name__}") from error
            result = await client.call_tool(name, arguments)
        text = "\n".join(getattr(part, "text", f"({part.type} left out)") for part in result.content)
        return Returned(content=result.structured_content or text, is_error=bool(result.is_error))

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator["Client"]:
        try:
            import httpx2
            from mcp import Client, StdioServerParameters
            from mcp.client.streamable_http import streamable_http_client
        except ModuleNotFoundError:
            raise MISSING_EXTRA(extra="llm") from None
        async with AsyncExitStack() as stack:
            server: Any
            if self._url:
                headers = {"Authorization": f"Bearer {os.environ[self._key_env]}"} if self._key_env else {}
                http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=self._timeout))
                server = streamable_http_client(self._url, http_client=http)
            else:
                passed = {name: os.environ[name] for name in self._env}
                server = StdioServerParameters(command=self._command[0], args=list(self._command[1:]), env=passed)
            yield await stack.enter_async_context(Client(server, read_timeout_seconds=self._timeout))


@dataclass(frozen=True)
class _McpTool(Tool):
    known_as: str
    describe: Role

    def delegates(self) -> Sequence[Role]:
        return [self.describe, self.role]

    def spec(self, step: Step) -> ToolSpec | CannotTell:
        """A step of its own, so that a conversation goes on with the description that it began with."""
        found: ToolSpec | CannotTell = step.delegate(self.describe, self.known_as, key=self.name).result()
        return found if isinstance(found, CannotTell) else found.model_copy(update={"name": self.name})

    def values(self, arguments: Mapping[str, Any], spec: ToolSpec, evidence: Evidence, model: Model) -> list[object]:
        from jsonschema import Draft202012Validator
        from referencing import Registry

        # An empty registry, so that a reference in the server's schema is never fetched.
        errors = Draft202012Validator(spec.parameters, registry=Registry()).iter_errors(arguments)
        if problems := [WRONG_ARGUMENTS(problem=error.message) for error in errors]:
            raise Refusal(problems)
        return [Arguments(dict(sorted(arguments.items())))]
