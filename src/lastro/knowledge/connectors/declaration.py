"""A connector as the operator declares it: data, checked in full before any of it is kept."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from lastro.capabilities import Forbidden, Http
from lastro.core.values import Value
from lastro.core.wording import Wording
from lastro.knowledge.documents.declared import SYNONYMS, understood
from lastro.knowledge.events.mappings import EventMapping
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Fields, Unfit

KINDS = ("http", "trainings", "xapi", "cloudevents", "documents")
"""In the order in which they run: those that can name people, those that need the names, and then the slowest."""

_SECRET_WORDS = ("authorization", "token", "secret", "password", "apikey", "api-key", "api_key", "cookie")

_NOT_A_TIME = Wording(
    "connectors.not_a_time",
    en='write a time such as "5m", "24h" or "30d"',
    pt='escreva um prazo como "5m", "24h" ou "30d"',
)
_SECRET = Wording(
    "connectors.secret",
    en='"{name}" would be stored. Name an environment variable in "tokenEnv" instead',
    pt='"{name}" ficaria guardado. Indique uma variável de ambiente em "tokenEnv"',
)
_NO_NEXT = Wording(
    "connectors.no_next",
    en='say in "next" where a reply has the cursor',
    pt='diga em "next" onde a resposta traz o cursor',
)
_URL_OR_PATH = Wording(
    "connectors.url_or_path", en='give a "url" or a "path", and not both', pt='informe "url" ou "path", e não os dois'
)
_BAD_URL = Wording(
    "connectors.bad_url",
    en='write the "url" as http(s)://HOST/PATH, with no user or password',
    pt='escreva a "url" como http(s)://HOST/CAMINHO, sem usuário nem senha',
)
_READ_WHOLE = Wording(
    "connectors.read_whole",
    en='a file is read whole, so "refresh" is true or false',
    pt='um arquivo é lido inteiro, então "refresh" é true ou false',
)


def _span(text: str) -> str:
    try:
        fields.span({"time": text}, "time")
    except Unfit:
        raise ValueError(_NOT_A_TIME()) from None
    return text


def _without_secrets(given: dict[str, Any]) -> dict[str, Any]:
    for name in given:
        if name.lower().endswith(_SECRET_WORDS):
            raise ValueError(_SECRET(name=name))
    return given


Span = Annotated[str, AfterValidator(_span)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Names = Name | Annotated[list[Name], Field(min_length=1)]
Query = Annotated[dict[str, str | int], AfterValidator(_without_secrets)]
Ascii = Annotated[str, Field(pattern=r"^[ -~]*$")]
Hours = Annotated[float, Field(gt=0, le=10_000)]


class _Part(Value):
    model_config = ConfigDict(alias_generator=to_camel)


class Paging(_Part):
    """`param` is sent, and `next` and `totalPages` are paths in a reply. A link with no `next` is in the header."""

    by: Literal["page", "offset", "cursor", "link"]
    param: Name | None = None
    next: Name | None = None
    total_pages: Name | None = None
    first: Literal[0, 1] = 1

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.by == "cursor" and not self.next:
            raise ValueError(_NO_NEXT())
        return self


class Since(_Part):
    """The next run sends as `param` the greatest `field` of the items that this one took in."""

    param: Name
    field: Name


class Refresh(_Part):
    """How to ask about one subject. `{code}` is its id without the kind, and `{subject}` is all of it."""

    path: str = ""
    params: Query = Field({})
    items: str = ""


class Activity(_Part):
    course: Annotated[str, Field(pattern="^[A-Z0-9]+$")]
    hours: Hours | None = None
    practical_hours: Hours | None = None
    training: Literal["INITIAL", "PERIODIC"] | None = Field(None, alias="kind")


class Base(_Part):
    name: Annotated[str, Field(pattern=r"^[\w.-]{1,100}$")]
    every: Span = "15m"
    path: str | None = None

    @property
    def digest(self) -> str:
        return sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()[:12]

    def micros(self, field: str) -> int | None:
        return fields.span({field: getattr(self, field, None)}, field)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)


class Feed(Base):
    """JSON from a `url`, or from the file or folder at `path`."""

    source_id: Name
    url: str | None = None
    token_env: Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")] | None = None
    token_header: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")] = "Authorization"
    token_prefix: Ascii = "Bearer "
    headers: Annotated[dict[str, Ascii], AfterValidator(_without_secrets)] = Field({})
    params: Query = Field({})
    timeout: Annotated[float, Field(gt=0, le=300)] = 30
    attempts: Annotated[int, Field(ge=1, le=10)] = 3
    per_second: Annotated[float, Field(gt=0)] | None = None
    items: str = ""
    paging: Paging | None = None
    since: Since | None = None
    reread_every: Span | None = None
    reply_schema: dict[str, Any] | None = Field(None, alias="schema")
    operation: Name | None = None
    refresh: Refresh | bool = False

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        if (self.url is None) == (self.path is None):
            raise ValueError(_URL_OR_PATH())
        if self.url is not None:
            try:
                Http(self.url)
            except Forbidden:
                raise ValueError(_BAD_URL()) from None
            _without_secrets({each.partition("=")[0]: None for each in self.url.partition("?")[2].split("&")})
        elif isinstance(self.refresh, Refresh):
            raise ValueError(_READ_WHOLE())
        if self.reply_schema is not None:
            from lastro.knowledge.connectors.misfits import check_schema

            check_schema(self.reply_schema)
        return self


class Api(Feed):
    kind: Literal["http"]
    id: Names = "id"
    facts: Annotated[list[dict[str, Any]], Field(min_length=1)]
    complete: bool = False

    def mappings(self) -> list[EventMapping]:
        """An item is mapped as the `data` of an event, so there is one language for both."""
        shared = {"name": self.name, "type": "*", "source": "*", "sourceId": self.source_id}
        made = []
        for fact in self.facts:
            scope = {key: fact[key] for key in ("each", "when") if key in fact}
            template = {"type": "FACT", "validFrom": None} | {key: fact[key] for key in fact if key not in scope}
            made.append(EventMapping.parse(shared | scope | {"facts": [template]}))
        return made


class CloudEvents(Feed):
    kind: Literal["cloudevents"]
    refresh: Literal[False] = False


class Xapi(Feed):
    kind: Literal["xapi"]
    activities: Annotated[dict[str, Activity], Field(min_length=1)]
    verbs: list[Name] = Field(["passed"])
    items: str = "statements"
    paging: Paging | None = Paging(by="link", next="more")
    since: Since | None = Since(param="since", field="stored")
    refresh: bool = False


class Trainings(Base):
    kind: Literal["trainings"]
    source_id: Name
    path: str
    dates: Literal["completed", "expiry"] | None = None
    courses: dict[str, Activity] = Field({})
    columns: dict[
        Literal[
            "matricula",
            "nome",
            "curso",
            "realizacao",
            "validade",
            "aproveitado_de",
            "carga_horaria",
            "horas_praticas",
            "tipo",
            "situacao",
        ],
        Name,
    ] = Field({})


class Folder(Base):
    """Documents, with the options of `docs add` that can hold for a whole folder."""

    kind: Literal["documents"]
    path: Annotated[str, Field(pattern=r"\S")]
    inventory: Name | None = None
    """From the folder."""
    owner: Name | None = None
    collection: Name | None = None
    authority: Name | None = None
    classification: Name | None = None
    readers: Names | None = None
    sensitive: Names | None = None
    cleared: Names | None = None
    review_every: Name | int | None = None

    @property
    def source_id(self) -> None:
        """Each document is a source of its own."""

    def options(self) -> dict[str, Any]:
        given = {name: value for name, value in self if name in SYNONYMS}
        return understood(given, lambda name, why: fields.REFUSED(place=f"{self.name}, {to_camel(name)}", cause=why))


OfFacts = Api | CloudEvents | Xapi | Trainings
Connector = OfFacts | Folder
_ADAPTER: TypeAdapter[Connector] = TypeAdapter(Annotated[Connector, Field(discriminator="kind")])


def parse(given: Fields, folder: Path | None = None) -> Connector:
    """Raises `Unfit`. A `path` is taken from `folder`, since workers run elsewhere."""
    fields.choice(given, "kind", KINDS)
    if folder and isinstance(path := given.get("path"), str) and path.strip():
        given = {**given, "path": str((folder / path).resolve())}
    try:
        connector = _ADAPTER.validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:])) or str(given.get("name"))
        raise fields.invalid(field, first) from None
    if isinstance(connector, Api):
        connector.mappings()
    elif isinstance(connector, Folder):
        connector.options()
    return connector
