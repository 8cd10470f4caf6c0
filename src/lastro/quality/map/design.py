"""A map that is written as JSON or YAML, before any code exists."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches

import yaml
from pydantic import ValidationError

from lastro.core.errors import InputError, Problem
from lastro.core.wording import Language
from lastro.quality.map.model import Map
from lastro.quality.map.words import Say, together
from lastro.readers import Source
from lastro.readers.json_text import load_json
from lastro.readers.yaml_text import compose_yaml, load_yaml

SUFFIXES = (".json", ".yaml", ".yml")

Place = tuple[str | int, ...]
Fault = tuple[Place, str]

_MOST_FAULTS = 10
_MOST_IN_A_VIEW = 300
_KINDS = {
    "missing": "missing", "extra_forbidden": "unknown", "string_type": "text", "string_too_short": "text",
    "string_unicode": "text",
    "tuple_type": "list", "too_short": "empty", "model_type": "mapping",
}  # fmt: skip

_INVALID = Problem(
    "design_invalid",
    en=("{file} is not a valid design.\n{faults}", "Mend each place. docs/reference/quality.md lists the fields."),
    pt=(
        "{file} não é um desenho válido.\n{faults}",
        "Corrija cada ponto. Os campos estão em docs/reference/quality.md.",
    ),
)


def read_design(source: Source, language: Language = "en") -> Map:
    say = Say(language)
    written = (load_json if source.name.lower().endswith(".json") else load_yaml)(source.name, source.text)
    try:
        design = Map.model_validate(written, context=language)
        if not (faults := list(_loose_ends(design, say)) or list(_crowded(design, say))):
            return design.model_copy(update={"limits": tuple(dict.fromkeys((say("limit.design"), *design.limits)))})
    except ValidationError as error:
        faults = list(_misshapen(error, say))
    tree = None
    with suppress(InputError):  # not all JSON is YAML
        tree = compose_yaml(source.name, source.text)
    lines = [
        say("fault", line=_line(tree, place), place=_spelled(place), fault=fault)
        for place, fault in faults[:_MOST_FAULTS]
    ]
    lines += [say("fault.more", count=len(faults) - _MOST_FAULTS)] if len(faults) > _MOST_FAULTS else []
    raise _INVALID(file=source.name, faults="\n".join(lines))


def _misshapen(error: ValidationError, say: Say) -> Iterator[Fault]:
    errors = error.errors()
    for each in errors:
        place = each["loc"]
        if each["type"] == "too_short" and any(other["loc"][:-1][: len(place)] == place for other in errors):
            continue  # it is empty only of valid entries
        if each["type"] == "literal_error":
            yield place, say("fault.choice", choices=each["ctx"]["expected"].replace(" or ", ", "))
        else:
            yield place, say(f"fault.{_KINDS[each['type']]}") if each["type"] in _KINDS else each["msg"]


def _loose_ends(design: Map, say: Say) -> Iterator[Fault]:
    def refer(place: Place, id: str | None, known: list[str], what: str) -> Iterator[Fault]:
        if id is not None and id not in known:
            near = get_close_matches(id, known, n=1)
            yield place, together(say(f"fault.no_{what}", id=id), near and say("fault.near", id=near[0]))

    components, sources = [each.id for each in design.components], [each.id for each in design.sources]
    seen: set[str] = set()
    for section, claims in (("components", design.components), ("relations", design.relations)):
        for index, claim in enumerate(claims):
            if claim.id in seen:
                yield (section, index, "id"), say("fault.repeated", id=claim.id)
            seen.add(claim.id)
            if claim.proof or claim.status != "proposed":
                yield (section, index, "proof" if claim.proof else "status"), say("fault.proven")
            yield from refer((section, index, "source"), claim.source, sources, "source")
    for index, id in enumerate(sources):
        if id in sources[:index]:
            yield ("sources", index, "id"), say("fault.repeated", id=id)
    wholes = [each.id for each in design.components if not each.inside]
    for index, component in enumerate(design.components):
        yield from refer(("components", index, "inside"), component.inside, wholes, "whole")
    for index, relation in enumerate(design.relations):
        yield from refer(("relations", index, "from"), relation.origin, components, "component")
        yield from refer(("relations", index, "to"), relation.target, components, "component")
    for index, stage in enumerate(design.path):
        yield from refer(("path", index, "at"), stage.at, sorted(seen), "claim")


def _crowded(design: Map, say: Say) -> Iterator[Fault]:
    if any(len(view.components) + len(view.relations) > _MOST_IN_A_VIEW for view in design.views()):
        yield ("components",), say("fault.crowded", most=_MOST_IN_A_VIEW)


def _spelled(place: Place) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).lstrip(".") or "/"


def _line(node: yaml.Node | None, place: Place) -> int:
    """Of the place, or of the nearest thing around it that is written."""
    line = 0
    for part in place:
        if isinstance(node, yaml.MappingNode) and (pairs := [each for each in node.value if each[0].value == part]):
            key, node = pairs[-1]
            line = key.start_mark.line
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
            line = node.start_mark.line
        else:
            break
    return line + 1
