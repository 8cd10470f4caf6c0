"""What a check is asked to do."""

import os
import re
from typing import Annotated

from pydantic import Field

from lastro import Citation, File, Problem, Value
from lastro.checking import entailer_in_environment
from lastro.formats import OperatorOnly, exact_json
from lastro.readers import Source

_BAD_PAIR = Problem(
    "factcheck_bad_pair",
    en=(
        "{file}, line {line}, is not a pair.",
        'Write one JSON object a line, with the texts "premise" and "hypothesis".',
    ),
    pt=(
        "{file}, linha {line}, não é um par.",
        'Escreva um objeto JSON por linha, com os textos "premise" e "hypothesis".',
    ),
)


class Request(Value):
    draft: File
    sources: tuple[File, ...] = ()
    collections: tuple[str, ...] = ()
    """Those of the knowledge base that are sources too."""
    at: str | None = None
    """When their documents must be in force. By default, now."""
    entailer: Annotated[str | None, OperatorOnly] = Field(default_factory=entailer_in_environment)
    """The entailment model, for a case that has no language model."""


class Pair(Value):
    premise: Citation
    hypothesis: str


class Pairs(Value):
    pairs: tuple[Pair, ...]
    entailer: Annotated[str | None, OperatorOnly] = Field(default_factory=entailer_in_environment)


def read_pairs(path: str | os.PathLike[str]) -> Pairs:
    source, pairs = Source.read(path), []
    for number, line in enumerate(re.split(r"\r\n?|\n", source.text), 1):
        if not line.strip():
            continue
        try:
            fields = exact_json.loads(line)
            premise, hypothesis = (fields[name].encode().decode() for name in ("premise", "hypothesis"))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise _BAD_PAIR(file=source.name, line=number) from error
        pairs.append(
            Pair(premise=Citation(source.name, source.version, f"line {number}", premise), hypothesis=hypothesis)
        )
    return Pairs(pairs=tuple(pairs))
