"""The terms file as text: YAML or JSON to typed terms and back, with errors that name the line."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any, get_args

import yaml
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from lastro import Citation, Problem, Reason, Value, Wording
from lastro.flows.audit.terms.fields import Day, Flag, Invalid, Items, Text
from lastro.flows.audit.terms.model import AnyTerm, Term
from lastro.formats import compose_yaml
from lastro.readers import Source

Entry = dict[str, Any]
"""A term as the file writes it."""

KINDS: dict[str, type[Term]] = {each.model_fields["tipo"].default: each for each in get_args(get_args(AnyTerm)[0])}

_TERMS_KEY = re.compile(r"""(?m)^["']?termos["']?\s*:|"termos"\s*:\s*\[""")


BAD_TERMS = Problem(
    "terms_invalid",
    en=(
        "{file}, line {line}: {cause}",
        "Correct that line. docs/reference/audit-inputs.md lists the keys of each term.",
    ),
    pt=(
        "{file}, linha {line}: {cause}",
        "Corrija a linha. docs/reference/audit-inputs.md lista as chaves de cada termo.",
    ),
)

_CUT_BY_A_COMMA = Wording(
    "terms.cut_by_a_comma",
    en='{key} has no value. Between braces, a value with a comma needs quotes, as in "90,50".',
    pt='{key} não tem valor. Entre chaves, um valor com vírgula pede aspas, como "90,50".',
)
_MISSING = Wording("terms.missing", en="{key} is missing. Add it.", pt="Falta {key}. Acrescente.")
_UNKNOWN = Wording(
    "terms.unknown", en='"{value}" is not known here. Use {known}.', pt='"{value}" não é aceito aqui. Use {known}.'
)
_MISFIT = Wording(
    "terms.misfit", en='{key} cannot be "{value}". Write {form}.', pt='{key} não pode ser "{value}". Escreva {form}.'
)
_FORMS = {
    "date": Wording("terms.form.date", en="a date such as 31/12/2026", pt="uma data como 31/12/2026"),
    "time": Wording("terms.form.time", en="an hour such as 19:00", pt="um horário como 19:00"),
    "decimal": Wording("terms.form.number", en="a number such as 30 or 12,50", pt="um número como 30 ou 12,50"),
    "int": Wording("terms.form.whole", en="a whole number", pt="um número inteiro"),
    "bool": Wording("terms.form.flag", en="sim or não", pt="sim ou não"),
    "tuple": Wording("terms.form.list", en="a list such as [a, b]", pt="uma lista como [a, b]"),
    "greater": Wording("terms.form.larger", en="a larger number", pt="um número maior"),
    "less": Wording("terms.form.smaller", en="a smaller number", pt="um número menor"),
    "too": Wording("terms.form.longer", en="more entries", pt="mais itens"),
    "string": Wording("terms.form.text", en="some text", pt="um texto"),
    "": Wording("terms.form.keys", en="keys with their values", pt="chaves com seus valores"),
}


class Signature(Value):
    por: Text
    em: Text
    """An ISO 8601 instant."""
    revisao: Text


class Heading(Value):
    """What the file says of all its terms."""

    vigencia_inicio: Day | None = None
    vigencia_fim: Day | None = None
    confirmado: Flag = True
    confirmacao: Signature | None = None
    documentos: dict[Text, Text] = {}  # noqa: RUF012 - Pydantic copies it
    """The name of each document that the terms were read from, by its version."""
    nao_lidas: tuple[Entry, ...] = ()
    """The clauses that look like a term, and were not understood."""
    termos: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Written:
    term: Term
    entry: Entry
    place: Citation
    """Its lines in the file."""


@dataclass(frozen=True, slots=True)
class TermsFile:
    heading: Heading
    terms: tuple[Written, ...]


def is_terms_file(source: Source) -> bool:
    """By its name too, so that a misspelt first key is an error, and never a contract with no terms."""
    if source.name.lower().endswith((".yaml", ".yml", ".json")):
        return bool(re.search("(?i)termo|terms|tipo|clausula", source.text))
    return b"termos" in source.data and _has_the_key(source)


def read_terms_file(source: Source) -> TermsFile:
    return _Reader(source).read()


def to_term(entry: Mapping[str, Any]) -> Term:
    """Raises `ValidationError`, which `explain` puts in words."""
    return _adapter().validate_python(entry)


def explain(error: ValidationError) -> tuple[Sequence[str | int], Reason]:
    """The path to the first thing wrong, and what to do. A misspelt key comes before the one that it leaves missing."""
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    kind = KINDS.get(str(first["loc"][0])) if first["loc"] else None
    path = first["loc"][1:] if kind else first["loc"]
    return path, _cause(first, path, Items if len(path) > 1 else kind or Heading)


def write_terms_file(heading: Mapping[str, Any], entries: Sequence[Entry]) -> str:
    """YAML for a person to edit: a key a line, and each term after its number."""
    lines = [f"{name}: {_inline(value)}" for name, value in heading.items() if not isinstance(value, list)]
    for name, listed in {"termos": entries, **heading}.items():
        if name == "termos" or (isinstance(listed, list) and listed):
            lines += ["", f"{name}:" if listed else f"{name}: []"]
            for number, entry in enumerate(listed, 1):
                lines += [f"  # {number}"] * (name == "termos")
                lines += [*_block(entry), ""]
    return "\n".join(lines).rstrip() + "\n"


class _Reader:
    """Every scalar stays text, so that the code 0071630, the hour 19:00 and the clause 7.10 arrive as written."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def read(self) -> TermsFile:
        root = compose_yaml(self._source.name, self._source.text)
        if not isinstance(root, yaml.MappingNode):
            raise BAD_TERMS(file=self._source.name, line=1, cause=_MISSING(key="termos"))
        try:
            heading = Heading.model_validate(self._value(root))
        except ValidationError as error:
            raise self._refusal(root, *explain(error)) from error
        nodes = _under(root, "termos").value
        return TermsFile(heading, tuple(map(self._written, nodes, heading.termos)))

    def _written(self, node: yaml.Node, entry: Any) -> Written:
        if not isinstance(entry, dict):
            raise self._refusal(node, (), _MISSING(key="tipo"))
        try:
            term = to_term(entry)
        except ValidationError as error:
            raise self._refusal(node, *explain(error)) from error
        last = node
        while isinstance(last, yaml.CollectionNode) and not last.flow_style and last.value:  # a block ends at the next
            last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
        start = node.start_mark.index
        end = last.end_mark.index if last.end_mark.index > start else node.end_mark.index
        return Written(term, entry, self._source.cite_text(start, start + len(self._source.text[start:end].rstrip())))

    def _value(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return [self._value(each) for each in node.value]
        if not isinstance(node, yaml.MappingNode):
            return None if node.tag.endswith(":null") else node.value
        fields: Entry = {}
        for name, value in node.value:
            if node.flow_style and value.value == "" and not getattr(value, "style", None):
                raise self._refusal(name, (), _CUT_BY_A_COMMA(key=name.value))
            fields[str(name.value)] = self._value(value)
        return {name: value for name, value in fields.items() if value is not None}

    def _refusal(self, node: yaml.Node, path: Sequence[str | int], cause: Reason) -> Exception:
        for step in path:
            node = _under(node, step)
        return BAD_TERMS(file=self._source.name, line=node.start_mark.line + 1, cause=cause)


def _has_the_key(source: Source) -> bool:
    return not source.data.startswith((b"%PDF", b"PK")) and bool(
        (found := _TERMS_KEY.search(source.text)) and re.search(r"""tipo["']?\s*:""", source.text[found.end() :])
    )


def _under(node: yaml.Node, step: str | int) -> yaml.Node:
    """The child of that name or position, or the node itself where it has none."""
    children = dict(enumerate(node.value)) if isinstance(node, yaml.SequenceNode) else {}
    named = {str(name.value): value for name, value in node.value} if isinstance(node, yaml.MappingNode) else {}
    child: yaml.Node = named.get(str(step)) or (children.get(step, node) if isinstance(step, int) else node)
    return child


def _cause(error: ErrorDetails, path: Sequence[str | int], owner: type[Value]) -> Reason:
    kind, context = error["type"], error.get("ctx", {})
    key = next((step for step in reversed(path) if isinstance(step, str)), "tipo")
    if isinstance(invalid := context.get("error"), Invalid):
        return invalid.reason
    if kind in ("missing", "union_tag_not_found"):
        return _MISSING(key=key)
    if kind == "extra_forbidden":
        return _unknown(key, list(owner.model_fields))
    if kind == "union_tag_invalid":
        return _unknown(context["tag"], list(KINDS))
    if kind == "literal_error":
        return _unknown(str(error["input"]), re.findall("'(.*?)'", context["expected"]))
    if kind == "value_error":  # a day or an hour of the right form that does not exist
        kind = "time" if key in ("das", "ate") else "date"
    form = next(form for start, form in _FORMS.items() if kind.startswith(start))
    return _MISFIT(key=key, value=str(error["input"])[:60], form=form())


def _unknown(value: str, known: list[str]) -> Reason:
    return _UNKNOWN(value=value, known=get_close_matches(value, known, 1, 0.75) or known)


def _block(entry: Entry) -> Iterator[str]:
    for index, (name, value) in enumerate(entry.items()):
        yield f"  {' ' if index else '-'} {name}: {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(name)}: {_inline(each)}" for name, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, str) and re.fullmatch(r"\w[\w./-]*", value) and value.lower() != "null":
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)


@cache
def _adapter() -> TypeAdapter[Term]:
    return TypeAdapter(AnyTerm)
