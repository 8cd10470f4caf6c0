"""`lastro drift`: read the descriptions, compare those that overlap, and keep one alert open for each disagreement."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, get_args

from lastro.capabilities.registry import AnyCapability
from lastro.core.errors import Problem
from lastro.core.wording import Language, Reason
from lastro.knowledge.alerts import open_alerts
from lastro.knowledge.drift import COUNTS, manifests, words
from lastro.knowledge.drift.comparison import Comparison, Finding
from lastro.knowledge.drift.model import Description, Kind
from lastro.knowledge.drift.openapi import read_openapi
from lastro.knowledge.drift.places import Node
from lastro.knowledge.drift.typedoc import read_typedoc
from lastro.knowledge.facts.ledger import writing
from lastro.knowledge.shelf import Desk
from lastro.readers import Source, files_under
from lastro.readers.documents.openapi import is_openapi
from lastro.readers.documents.typedoc import is_typedoc
from lastro.readers.files import read_bytes

_SUFFIXES = (".json", ".yaml", ".yml")
_LISTS = {"actions": manifests.read_actions, "capabilities": manifests.read_registry, "replies": manifests.read_replies}
_PROVIDERS = ("code", "openapi", "registry", "typedoc")

_UNKNOWN = Problem(
    "drift_unknown_file",
    en=(
        "{file} does not describe a system.",
        'Give OpenAPI, TypeDoc\'s JSON, or JSON or YAML with a list of "actions", "capabilities" or "replies".',
    ),
    pt=(
        "{file} não descreve um sistema.",
        'Informe OpenAPI, o JSON do TypeDoc, ou JSON ou YAML com uma lista de "actions", "capabilities" ou "replies".',
    ),
)
_TOO_FEW = Problem(
    "drift_too_few",
    en=("It takes two descriptions to compare, and there are {count}.", "Name another file, or --capabilities MODULE."),
    pt=(
        "São precisas duas descrições para comparar, e há {count}.",
        "Informe outro arquivo, ou --capabilities MÓDULO.",
    ),
)


@dataclass(frozen=True)
class Report:
    comparisons: Sequence[Comparison]
    notes: Sequence[Reason]

    @property
    def findings(self) -> list[Finding]:
        """Sure renames first, since they are the easiest to mend and the hardest to see. Guessed ones come last."""
        found = (each for comparison in self.comparisons for each in comparison.findings if each.is_drift)
        return sorted(found, key=lambda each: (each.is_guess, each.change != "renamed"))

    @property
    def minor(self) -> list[Finding]:
        return [each for comparison in self.comparisons for each in comparison.findings if not each.is_drift]

    def to_json(self, language: Language = "en", *, minor: bool = False) -> dict[str, Any]:
        return {
            "findings": [each.to_json(language) for each in self.findings],
            "minor_count": len(self.minor),
            **({"minor": [each.to_json(language) for each in self.minor]} if minor else {}),
            "compared": [
                {"left": each.left.name, "right": each.right.name, **each.counts} for each in self.comparisons
            ],
            "notes": [note.say(language) for note in self.notes],
        }


def check(
    desk: Desk, paths: Iterable[str | os.PathLike[str]], capabilities: Sequence[AnyCapability], seen: Iterable[Source]
) -> Report:
    """`seen` are lists of replies. Nothing that is read here can be called."""
    given = list(_read(paths))
    at_hand = [manifests.read_replies(Node.of(each)) for each in seen]
    at_hand += [manifests.read_code(capabilities)] if capabilities else []
    if len(everything := [*given, *at_hand]) < len(("left", "right")):
        raise _TOO_FEW(count=len(everything))
    comparisons = _compare(everything)
    _alert(desk, comparisons)
    compared = {side for each in comparisons for side in (each.left, each.right)}
    return Report(comparisons, [words.ALONE(name=each.name) for each in given if each not in compared])


def _read(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Description]:
    files: dict[Path, bool] = {}
    for path in map(Path, paths):
        inside = (each for each in files_under([path]) if each == path or each.suffix.lower() in _SUFFIXES)
        files |= {each: each == path for each in sorted(inside, key=_naturally)}
    names = Counter(file.name for file in files)
    for file, was_named in files.items():
        if file.suffix.lower() not in _SUFFIXES and not read_bytes(file).lstrip().startswith((b"{", b"openapi")):
            raise _UNKNOWN(file=file)
        root = Node.of(Source(file.name if names[file.name] == 1 else file.as_posix(), read_bytes(file)))
        if is_openapi(root.value):
            yield read_openapi(root)
        elif is_typedoc(root.value):
            yield read_typedoc(root)
        elif key := next((key for key in _LISTS if isinstance(root[key].value, list | dict)), None):
            yield _LISTS[key](root)
        elif was_named:
            raise _UNKNOWN(file=file)


def _naturally(path: Path) -> list[str]:
    """Version 2.9 comes before 2.10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.as_posix())]


def _compare(descriptions: Sequence[Description]) -> list[Comparison]:
    """Each version with the next, and the latest versions with one another."""
    series: list[list[Description]] = []
    for each in descriptions:
        if earlier := next((versions for versions in series if _is_next_version(versions[-1], each)), None):
            earlier.append(each)
        else:
            series.append([each])
    latest = sorted((versions[-1] for versions in series), key=lambda each: get_args(Kind).index(each.kind))
    across = [
        Comparison(left, right)
        for left, right in combinations(latest, 2)
        if left.kind != right.kind and (right.kind != "replies" or left.kind == "openapi")
    ]
    for description in latest:
        _find_unkept([each for each in across if each.left is description and each.right.kind in _PROVIDERS])
    in_time = [Comparison(*pair) for versions in series for pair in pairwise(versions)]
    return [*in_time, *(each for each in across if each.pairs or each.unkept)]


def _is_next_version(earlier: Description, later: Description) -> bool:
    if earlier.kind != later.kind or later.kind == "replies":
        return False
    shared = len(Comparison(earlier, later).pairs)
    is_most = 2 * shared >= min(len(earlier.operations), len(later.operations))
    return shared > 0 and (is_most or earlier.title == later.title != "")


def _find_unkept(comparisons: Sequence[Comparison]) -> None:
    """A promise is kept by code or by an API. Documentation keeps it only where neither was given."""
    if providers := [each for each in comparisons if each.right.kind != "typedoc"] or comparisons:
        kept = {old for each in providers for old, _ in each.pairs}
        closest = max(providers, key=lambda each: len(each.pairs))
        closest.unkept = [each for each in closest.left.operations if each.is_promised and each not in kept]


def _alert(desk: Desk, comparisons: Sequence[Comparison]) -> None:
    """An alert closes when the same two descriptions are compared again and agree."""
    catalogue = desk.own.current()
    was_open = [each.about for each in open_alerts(desk.own.store) if each.kind == "KNOWLEDGE_DRIFT"]
    found = {_topic(each): (each.counts, _messages(each)) for each in comparisons}
    with writing(desk) as write:
        for topic, (counts, messages) in found.items():
            for about in was_open:
                if about.startswith(topic) and about not in messages:
                    write.all_clear("KNOWLEDGE_DRIFT", about)
            for about, message in messages.items():
                write.alert("KNOWLEDGE_DRIFT", about, message)
            if catalogue.settings_of(COUNTS).get(topic) != json.dumps(counts):
                write.declare(COUNTS, topic, counts)


def _topic(comparison: Comparison) -> str:
    left, right = comparison.left, comparison.right
    return f"drift {_digest(left.name, left.title, right.name, right.title)}"


def _messages(comparison: Comparison) -> dict[str, Reason]:
    messages = {}
    for each in comparison.findings:
        if each.is_drift:
            about = f"{_topic(comparison)} {_digest(each.change, each.part, each.operation, each.name, each.new)}"
            left, right = (words.SIDE(**citation.to_json()) for citation in each.citations)
            messages[about] = words.ALERT(what=each.message, left=left, right=right)
    return messages


def _digest(*parts: str | None) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:16]
