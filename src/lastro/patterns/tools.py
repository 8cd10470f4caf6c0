"""What a model may call. Every tool is a role, so it has a step, and can have criteria, an effect and an approval."""

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import create_model

from lastro.capabilities.declaration import Capability
from lastro.capabilities.registry import AnyCapability
from lastro.cases.acceptance import Refusal
from lastro.cases.outcomes import CannotTell
from lastro.cases.policies import Approval, Effect
from lastro.cases.roles import Role, role
from lastro.cases.slots import Slot
from lastro.cases.step import Step
from lastro.core.evidence import Citation
from lastro.core.language_models import Model
from lastro.core.values import Value
from lastro.core.wording import Wording
from lastro.patterns.answers import Evidence, schema_of
from lastro.patterns.building import Known, description_of, typed
from lastro.patterns.exchange import ToolSpec
from lastro.patterns.requesting import is_local

_MAY_CALL = Wording(
    "tool_approval",
    en="A model asks to call {tool} with {arguments}. May it?",
    pt="Um modelo pede para chamar {tool} com {arguments}. Pode?",
)
WRONG_ARGUMENTS = Wording(
    "tool_arguments", en="The arguments do not fit: {problem}.", pt="Os argumentos não servem: {problem}."
)


@dataclass(frozen=True)
class Tool:
    """A role offered to a model, with an argument for each of its parameters."""

    role: Role

    @property
    def name(self) -> str:
        return re.sub(r"[^A-Za-z0-9_-]", "_", self.role.name)[:64]

    def delegates(self) -> Sequence[Role]:
        return [self.role]

    def spec(self, step: Step) -> ToolSpec | CannotTell:
        parameters = schema_of(self.role.body.parameters)
        return ToolSpec(name=self.name, description=description_of(self.role), parameters=parameters)

    def values(self, arguments: Mapping[str, Any], spec: ToolSpec, evidence: Evidence, model: Model) -> list[object]:
        """What to hand the role. Raises `Refusal` if the arguments do not fit."""
        parameters = self.role.body.parameters
        required = {name for name, slot in parameters.items() if not slot.optional}
        if not required <= {name for name in arguments if arguments[name] is not None} <= parameters.keys():
            raise Refusal([WRONG_ARGUMENTS(problem=f"it takes {', '.join(parameters) or 'none'}")])
        return [
            None if arguments.get(name) is None else evidence.read(slot, arguments[name])
            for name, slot in parameters.items()
        ]


class _Whole(Tool):
    """Its role takes all the arguments as one value."""

    def spec(self, step: Step) -> ToolSpec:
        parameters = self.role.needs[0].adapter.json_schema()
        return ToolSpec(name=self.name, description=description_of(self.role), parameters=parameters)

    def values(self, arguments: Mapping[str, Any], spec: ToolSpec, evidence: Evidence, model: Model) -> list[object]:
        return [evidence.read(self.role.needs[0], arguments)]


def tool(capability: AnyCapability, *, effect: Effect | None = None, approval: Approval | bool = False) -> Tool:
    """Offer a capability. One that changes something gets an `Effect`, whose hooks take `arguments`."""
    fields: dict[str, Any] = {
        name: (each.annotation, ... if each.default is each.empty else each.default)
        for name, each in capability.signature.parameters.items()
    }
    takes = create_model("Arguments", __base__=Value, **fields)
    gives: Any = create_model("Returned", __base__=Value, value=(capability.signature.return_annotation, ...))

    def call(known: Known, step: Step) -> object:
        return gives(value=step.call(capability, **dict(known["Arguments"])))

    function = typed(call, {"arguments": Slot.of(takes)}, [Slot.of(gives)])
    function.__doc__ = inspect.getdoc(capability.function)
    declare = role(
        name=re.sub("[/>]", "_", capability.name),
        never="do more than this one call",
        calls=[capability],
        effect=effect or (Effect() if capability.effect else None),
        approval=approval_of(capability.name, approval),
    )
    return _Whole(declare(function))


def approval_of(name: str, approval: Approval | bool) -> Approval | None:
    if approval is True:
        return Approval(question=lambda arguments: _MAY_CALL(tool=name, arguments=arguments.model_dump_json()))
    return approval or None


class Query(Value):
    text: str
    for_remote_model: bool


class Passages(Value):
    answered: bool
    hits: tuple[Citation, ...]
    withheld: int
    """Hits left out because the model is remote."""


class Lookup(Tool):
    """Its role takes a `Query`, which says whether what it finds may leave the organisation."""

    def spec(self, step: Step) -> ToolSpec:
        parameters = schema_of({"query": Slot.of(str)})
        return ToolSpec(name=self.name, description=description_of(self.role), parameters=parameters)

    def values(self, arguments: Mapping[str, Any], spec: ToolSpec, evidence: Evidence, model: Model) -> list[object]:
        text = evidence.read(Slot.of(str), arguments.get("query"))
        return [Query(text=text, for_remote_model=not any(map(is_local, model.chain())))]


def search_tool(*collections: str, name: str = "search", limit: int = 5) -> Tool:
    """Offer a search of these collections, and no others. Its hits may be cited."""

    @role(name=name, reads=collections, never="conclude")
    def search(query: Query, step: Step) -> Passages:
        """Find passages in the knowledge base. If `answered` is false, none is good enough to rely on."""
        found = step.search(query.text, limit=limit)
        cited = [hit.citation for hit in found.hits]
        confined = step.confined((each.source, each.version) for each in cited) if query.for_remote_model else {}
        hits = tuple(each for each in cited if (each.source, each.version) not in confined)
        return Passages(answered=found.answered and hits[:1] == (cited[0],), hits=hits, withheld=len(cited) - len(hits))

    return Lookup(search)


def as_tool(given: "Tool | Role | AnyCapability") -> Tool:
    if isinstance(given, Capability):
        return tool(given)
    return Tool(given) if isinstance(given, Role) else given
