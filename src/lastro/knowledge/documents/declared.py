"""What is said of a document by an option, an inventory's row or its own front matter. All three are read alike."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from datetime import date
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, Literal, TypedDict

from lastro.core.errors import InputError, LastroError, Problem
from lastro.core.period import When, parse_when
from lastro.core.text import fold
from lastro.core.wording import Reason, Wording
from lastro.knowledge.documents.redaction import is_expression
from lastro.knowledge.facts.fields import Unfit
from lastro.knowledge.scope import Names, names

Status = Literal["approved", "draft", "superseded"]


class Declared(TypedDict, total=False):
    owner: str | None
    authority: str | None
    classification: str | None
    collection: str | None
    readers: Names | None
    """Roles. "*" is the whole tenant."""
    sensitive: Names | None
    cleared: Names | None
    valid_from: When | None
    valid_until: When | None
    review_every: int | str | None
    """Days, or text such as "6 months" and "anual"."""
    reviewed_on: When | None
    status: str | None
    subjects: Names | None
    """The people whom it is about, by semantic id."""


SYNONYMS = {
    "owner": ("dono", "responsavel", "area responsavel", "proprietario"),
    "authority": ("autoridade",),
    "classification": ("classificacao", "sigilo", "confidencialidade"),
    "collection": ("colecao",),
    "readers": ("reader", "leitor", "leitores", "quem pode ler", "permissao", "acesso"),
    "sensitive": ("sensivel", "sensiveis", "campos sensiveis", "dados sensiveis", "sensitive fields"),
    "cleared": ("liberados", "liberado para", "cleared roles"),
    "valid_from": (
        "vigencia inicio", "inicio da vigencia", "vigencia de", "valido de", "valido desde", "vigente desde",
    ),
    "valid_until": (
        "vigencia fim", "fim da vigencia", "vigencia ate", "valido ate", "vigente ate", "validade", "valid to",
    ),
    "review_every": ("review interval", "review days", "revisar a cada", "cadencia de revisao", "periodicidade"),
    "reviewed_on": ("last reviewed", "last review", "ultima revisao", "data da ultima revisao", "revisado em"),
    "status": ("situacao",),
    "subjects": ("titular", "titulares", "data subjects"),
}  # fmt: skip

_AUTHORITIES = {
    "AUTHORITATIVE": "authoritative oficial official",
    "TRUSTED": "trusted confiavel",
    "VERIFIED": "verified verificado verificada",
    "UNVERIFIED": "unverified naoverificado naoverificada",
}
_CLASSIFICATIONS = {
    "public": "publico publica",
    "internal": "interno interna usointerno",
    "confidential": "confidencial sigiloso sigilosa",
    "restricted": "restrito restrita secret secreto secreta",
}
STATUS_WORDS: dict[Status, str] = {
    "approved": "approved published active current final aprovado aprovada publicado publicada vigente emvigor ativo",
    "draft": "draft drafts wip inreview rascunho rascunhos minuta minutas emrevisao emelaboracao emaprovacao",
    "superseded": "superseded obsolete revoked superado superada superados superadas substituido"
    " substituida obsoleto obsoleta obsoletos obsoletas revogado revogada revogados revogadas cancelado cancelada",
}
_EVERYONE = frozenset({"*", "all", "everyone", "todos"})
_NOBODY = frozenset({"", "na", "none", "nobody", "tbd", "ninguem", "nenhum", "semdono", "adefinir"})
_INTERVALS = {
    7: "weekly semanal", 30: "monthly mensal", 61: "bimestral", 91: "quarterly trimestral", 182: "semestral",
    365: "yearly annual annually anual", 730: "bienal",
}  # fmt: skip
_UNITS = {
    1: "d day days dia dias", 7: "w week weeks semana semanas", 365 / 12: "m mo month months mes meses",
    365: "y a year years ano anos",
}  # fmt: skip
_LONGEST_INTERVAL = 36_500
_GUARDING = ("readers", "sensitive", "classification", "valid_from", "valid_until")
_ALIKE = 0.83

_BAD_VALUE = Problem(
    "bad_declaration",
    en=("{where}, {name}: {cause}", "Correct the value and add the document again."),
    pt=("{where}, {name}: {cause}", "Corrija o valor e adicione o documento de novo."),
)
_MISSPELT = Problem(
    "declaration_misspelt",
    en=('{where} has "{key}", which means nothing here. Is it "{name}"?', "Rename it, or give {name} as an option."),
    pt=('{where} tem "{key}", que não tem efeito aqui. Seria "{name}"?', "Renomeie, ou informe {name} como opção."),
)
_NOT_ONE_OF = Wording(
    "documents.not_one_of", en='"{value}" is not one of {choices}.', pt='"{value}" não é um destes: {choices}.'
)
_NOT_AN_INTERVAL = Wording(
    "documents.not_an_interval",
    en='"{value}" is not an interval such as 90 days, 6 months or yearly.',
    pt='"{value}" não é um intervalo como 90 dias, 6 meses ou anual.',
)
_NOT_AN_EXPRESSION = Wording(
    "documents.not_an_expression",
    en="{value} is not a regular expression: {cause}.",
    pt="{value} não é uma expressão regular: {cause}.",
)
_NOT_NAMES = Wording(
    "documents.not_names", en='"{value}" is not a name or a list of names.', pt='"{value}" não é um nome nem uma lista.'
)
_NOT_ONE_NAME = Wording("documents.not_one_name", en='"{value}" is not one name.', pt='"{value}" não é um nome só.')
_AND_HINT = Wording("documents.and_hint", en="{message} {hint}", pt="{message} {hint}")


def understood(values: Mapping[str, Any], problem: Callable[[str, Reason], LastroError]) -> dict[str, Any]:
    """Each value in the form that is kept, without the blank ones. `problem` makes the error for a field."""
    found = {}
    for name, value in values.items():
        if value is not None and value != [] and value != () and str(value).strip():
            try:
                found[name] = _READERS[name](value)
            except Unfit as error:
                raise problem(name, error.cause) from None
    return {name: value for name, value in found.items() if value is not None}


def from_options(options: Declared) -> dict[str, Any]:
    if unknown := options.keys() - SYNONYMS.keys():
        raise TypeError(f"Unknown options: {', '.join(sorted(unknown))}")
    return understood(options, lambda name, cause: _BAD_VALUE(where="docs add", name=name, cause=cause))


def from_front_matter(file: str, metadata: Mapping[str, Any], *, ignoring: Collection[str]) -> dict[str, Any]:
    """Notes use `status` for many things, so one that is not known here says nothing."""
    if not metadata:
        return {}
    values = {name: value for key, value in metadata.items() if (name := _FIELDS.get(_squeezed(key)))}
    check_spelling(file, metadata, declared=(*values, *ignoring))
    if not status_named(str(values.get("status"))):
        values.pop("status", None)
    if any(_squeezed(str(metadata.get(key))) in ("true", "yes", "sim") for key in ("draft", "rascunho")):
        values["status"] = "draft"
    elif any(metadata.get(key) for key in ("superseded", "superseded_by", "supersededBy", "substituido_por")):
        values["status"] = "superseded"
    # Its own readers are read even so, to tell that they were overridden.
    values = {name: value for name, value in values.items() if name == "readers" or name not in ignoring}
    return understood(values, lambda name, cause: _BAD_VALUE(where=file, name=name, cause=cause))


def check_spelling(where: str, keys: Iterable[str], *, declared: Container[str]) -> None:
    """A key that nearly says who may read, or when it holds, is refused: passed over, it would open the document."""
    for key in keys:
        if (name := _nearly(str(key))) and name not in declared:
            raise _MISSPELT(where=where, key=key, name=name)


def declares(key: str) -> bool:
    return _squeezed(key) in _FIELDS or _nearly(key) is not None


@lru_cache(maxsize=1024)
def _nearly(key: str) -> str | None:
    if (written := _squeezed(key)) in _FIELDS:
        return None
    alike = [each for each, name in _FIELDS.items() if name in _GUARDING and each[:1] == written[:1]]
    return next((_FIELDS[each] for each in get_close_matches(written, alike, 1, _ALIKE)), None)


@lru_cache(maxsize=64)
def is_secret(classification: str) -> bool:
    return _classification(classification) in ("confidential", "restricted")


def status_named(text: str) -> Status | None:
    return next((status for status, words in STATUS_WORDS.items() if _squeezed(text) in words.split()), None)


@lru_cache(maxsize=1024)
def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(text))


def _parts(value: Any) -> list[str]:
    """From a list, or from text with commas or semicolons. An expression is never cut."""
    items = value if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]
    parts = []
    for item in items:
        if isinstance(item, bool) or not isinstance(item, str | int):
            raise Unfit(_NOT_NAMES(value=str(value)))
        parts += re.findall(r"\s*(/.+?/(?=\s*(?:[,;\n]|$))|[^,;\n]+)", str(item))
    return [part for each in parts if (part := each.strip())]


def _text(value: Any) -> str:
    text = ", ".join(_parts(value)) if isinstance(value, list | dict | bool) else str(value)
    return " ".join(text.split()).removeprefix("[[").removesuffix("]]")


def _owner(value: Any) -> str | None:
    return None if _squeezed(str(value)) in _NOBODY else _text(value)


def _roles(value: Any) -> tuple[str, ...]:
    if not (roles := names(_parts(value))):
        raise Unfit(_NOT_NAMES(value=value))
    return tuple(sorted(roles))


def _readers(value: Any) -> tuple[str, ...]:
    roles = _roles(value)
    return () if _EVERYONE.issuperset(roles) else roles


def _collection(value: Any) -> str:
    if len(found := _roles(value)) > 1:
        raise Unfit(_NOT_ONE_NAME(value=value))
    return found[0]


def _sensitive(value: Any) -> tuple[str, ...]:
    rules = _parts(value)
    for rule in filter(is_expression, rules):
        try:
            re.compile(rule[1:-1])
        except re.error as error:
            raise Unfit(_NOT_AN_EXPRESSION(value=rule, cause=error)) from None
    return () if rules in (["none"], ["nenhum"]) else tuple(sorted(set(rules)))


def _one_of(choices: Mapping[Any, str]) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        for choice, words in choices.items():
            if _squeezed(str(value)) in words.split():
                return str(choice)
        raise Unfit(_NOT_ONE_OF(value=value, choices=list(choices)))

    return read


def _classification(value: Any) -> str:
    """Organisations have their own levels, so any name is taken."""
    known = (name for name, words in _CLASSIFICATIONS.items() if _squeezed(str(value)) in words.split())
    return next(known, _text(value).casefold())


def _when(value: Any) -> date:
    try:
        return parse_when(value if isinstance(value, date) else str(value))
    except InputError as error:
        raise Unfit(_AND_HINT(message=error.message, hint=error.hint)) from None


def _days(value: Any) -> int:
    found = re.fullmatch(r"(\d{0,6}) ?([a-z]*)", fold(str(value)))
    count, word = found.groups() if found else ("", "")
    table: Mapping[Any, str] = _UNITS if count else _INTERVALS
    unit = next((days for days, words in table.items() if (word or "d") in words.split()), 0)
    if not 0 < (days := round(int(count or 1) * unit)) <= _LONGEST_INTERVAL:
        raise Unfit(_NOT_AN_INTERVAL(value=value))
    return int(days)


_FIELDS = {_squeezed(key): name for name, synonyms in SYNONYMS.items() for key in (name, *synonyms)}
_READERS: dict[str, Callable[[Any], object]] = {
    "owner": _owner,
    "authority": _one_of(_AUTHORITIES),
    "classification": _classification,
    "collection": _collection,
    "readers": _readers,
    "sensitive": _sensitive,
    "cleared": _roles,
    "valid_from": _when,
    "valid_until": _when,
    "review_every": _days,
    "reviewed_on": _when,
    "status": _one_of(STATUS_WORDS),
    "subjects": lambda value: tuple(sorted(set(_parts(value)))),
}
