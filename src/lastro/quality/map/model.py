"""What a map says, in one language. A design file has the same shape."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, StringConstraints, ValidationInfo

from lastro.core.errors import Problem
from lastro.core.values import Value

Aspect = Literal["guidance", "knowledge", "sources", "procedure", "tools", "continuity"]
Kind = Literal["person", "agent", "role", "model", "record", "system", Aspect]
Status = Literal["exercised", "declared", "proposed"]
"""By a recorded case, by a flow's code alone, or by a design."""

ASPECTS: tuple[Aspect, ...] = get_args(Aspect)

_NO_VIEW = Problem(
    "map_view_not_found",
    en=("The map of {title} has no view inside {name}.", "Name one of these: {known}."),
    pt=("O mapa de {title} não tem vista por dentro de {name}.", "Informe um destes: {known}."),
)


def _in_one_language(value: object, info: ValidationInfo) -> object:
    if isinstance(value, dict) and value and value.keys() <= {"en", "pt"}:
        value = value.get(info.context, next(iter(value.values())))
    return str(value) if type(value) in (int, float) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), BeforeValidator(_in_one_language)]
"""A design may give it as `{en, pt}`."""


class Proof(Value):
    case: str
    """The newest that exercised it."""
    event: int
    cases: int = 1
    """How many did, of those that were read."""


class Claim(Value):
    id: Text
    status: Status = "proposed"
    proof: Proof | None = None
    source: Text | None = None


class Component(Claim):
    name: Text
    kind: Kind
    purpose: Text
    contribution: Text | None = None
    inside: Text | None = None
    """The component that it is a part of. Without one, it is in the system view."""


class Relation(Claim):
    origin: Text = Field(alias="from")
    target: Text = Field(alias="to")
    label: Text
    kind: Literal["information", "control", "knowledge", "dependency", "reply", "return"] = "information"
    how: Text
    started_by: Text
    authority: Text
    result: Text
    failure: Text
    check: Text

    @property
    def runs_back(self) -> bool:
        return self.kind in ("reply", "return")


class Stage(Value):
    title: Text
    at: Text
    """A relation or a component."""
    input: Text
    transformation: Text
    output: Text
    exception: Text


class Source(Value):
    id: Text
    title: Text
    version: Text | None = None
    description: Text


@dataclass(frozen=True)
class View:
    of: Component | None
    """None for the whole system."""
    components: list[Component]
    relations: list[Relation]

    @property
    def lacks(self) -> list[Aspect]:
        return [each for each in ASPECTS if self.of and all(part.kind != each for part in self.components)]


class Map(Value):
    title: Text
    version: Text | None = None
    purpose: Text | None = None
    audience: Text | None = None
    scope: Text | None = None
    out_of_scope: Text | None = None
    components: tuple[Component, ...] = Field(min_length=1, max_length=5000)
    relations: tuple[Relation, ...] = ()
    path: tuple[Stage, ...] = ()
    sources: tuple[Source, ...] = ()
    limits: tuple[Text, ...] = ()

    def views(self) -> list[View]:
        """The system, then the inside of each component that has parts.

        A relation that leaves a component from one of its parts is in the system view too, from that component.
        """
        home = {each.id: each.inside for each in self.components}
        relations: dict[str | None, list[Relation]] = {}
        for relation in self.relations:
            relations.setdefault(home[relation.origin] or home[relation.target], []).append(relation)
            origin, target = (home[end] or end for end in (relation.origin, relation.target))
            if origin != target and (origin, target) != (relation.origin, relation.target):
                relations.setdefault(None, []).append(relation.model_copy(update={"origin": origin, "target": target}))
        views = []
        for whole in (None, *(each for each in self.components if each.id in home.values())):
            within = whole.id if whole else None
            drawn = relations.get(within, [])
            ends = {within, *(end for each in drawn for end in (each.origin, each.target))}
            views.append(View(whole, [c for c in self.components if c.inside == within or c.id in ends], drawn))
        return views

    def view(self, inside: str | None = None) -> View:
        """The system, or the inside of the component with this name or id."""
        system, *others = self.views()
        wholes = [(view.of, view) for view in others if view.of]
        named = {name: view for of, view in wholes for name in (of.name, of.id, of.id.removeprefix("role:"))}
        if inside and inside not in named:
            raise _NO_VIEW(title=self.title, name=inside, known=[view.of.name for view in others if view.of] or "—")
        return named[inside] if inside else system

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)
