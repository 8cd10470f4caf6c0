"""From a question's names to the people and permits that it is about. It never guesses between two."""

from dataclasses import dataclass, field

from lastro.facts import Entity
from lastro.flows.ask.question import Name
from lastro.flows.permit.base import PERMIT, Base

_KINDS = ("employee:", f"{PERMIT}:")


@dataclass
class Subjects:
    found: list[str] = field(default_factory=list)
    unclear: list[tuple[Name, list[Entity]]] = field(default_factory=list)
    """Names that fit several, or that fit someone only in part."""
    unknown: list[Name] = field(default_factory=list)
    other_words: list[Name] = field(default_factory=list)
    """What names nobody, and so was not understood."""


def resolve(base: Base, names: tuple[Name, ...]) -> Subjects:
    subjects = Subjects()
    for name in names:
        fitting = _find(base, name.text)
        if len(name.words) > 1 or any(map(str.isdigit, name.text)):  # "João" is also part of "João Pereira"
            fitting = [each for each in fitting if each.exact] or fitting
        if len(fitting) == 1:
            subjects.found.append(fitting[0].id)
        elif fitting := fitting or _in_part(base, name):
            subjects.unclear.append((name, fitting))
        elif name.is_proper:
            subjects.unknown.append(name)
        else:
            subjects.other_words.append(name)
    subjects.found = list(dict.fromkeys(subjects.found))
    # "João (EMP-104)" has answered its own doubt.
    subjects.unclear = [each for each in subjects.unclear if {e.id for e in each[1]}.isdisjoint(subjects.found)]
    return subjects


def _in_part(base: Base, name: Name) -> list[Entity]:
    words = [word for word in name.words if word.istitle() or (word == name.words[0] and len(name.words) > 1)]
    return list({each.id: each for word in words for each in _find(base, word)}.values())


def _find(base: Base, text: str) -> list[Entity]:
    return [each for each in base.facts.find(text, known_at=base.known_at) if each.id.startswith(_KINDS)]
