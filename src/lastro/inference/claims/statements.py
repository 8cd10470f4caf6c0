"""A sentence as code can read it: clauses, each with its words, who did what, and whether it says that it is so."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lastro.core.wording import Language
from lastro.inference.claims.lexicon import Mood
from lastro.inference.claims.quantities import Quantity
from lastro.inference.claims.verbs import Verb


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    plain: str
    start: int
    end: int
    verb: Verb | None = None
    quantity: Quantity | None = None

    @property
    def is_a_time(self) -> bool:
        """A date, a day, an hour or a year."""
        kind = self.quantity and self.quantity.kind
        is_year = kind == "number" and len(self.plain) == 4 and self.plain.isdecimal() and "1900" <= self.plain < "2100"
        return is_year or kind in ("date", "day", "time")


@dataclass(frozen=True, slots=True)
class Term:
    """A word that carries meaning, or a quantity."""

    token: Token
    key: str
    """Its act, or else its stem: what it shares with its other forms."""
    link: str
    """The preposition that governs its phrase. For a phrase with none, "doer", "done to" or "verb"."""
    phrase: int
    follows_of: bool = False


class Cue(NamedTuple):
    mood: Mood
    words: str

    def includes(self, token: Token | None) -> bool:
        return bool(token and token.text in self.words.split())


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    joint: str
    """The word or mark that opens it."""
    terms: Sequence[Term]
    verb: Token | None
    is_done: bool
    is_negated: bool
    auxiliaries: frozenset[str]
    cues: tuple[Cue, ...]

    @cached_property
    def moods(self) -> dict[Mood, str]:
        """Each with the first words that show it."""
        return dict(reversed(self.cues))

    @property
    def reports_an_act(self) -> bool:
        """As "the request was approved" does, and "it was requested" does not."""
        return self.is_done and bool(self.verb) and not any(cue.includes(self.verb) for cue in self.cues)

    @cached_property
    def keys(self) -> frozenset[str]:
        """Of its words."""
        return frozenset(term.key for term in self.terms if not term.token.quantity)

    @cached_property
    def topic(self) -> frozenset[str]:
        """What it is about: its words but the verb."""
        return frozenset(term.key for term in self.terms if not term.token.quantity and term.link != "verb")

    @property
    def act(self) -> str | None:
        return self.verb.verb.act if self.verb and self.verb.verb else None

    @property
    def is_finite(self) -> bool:
        """Its verb is in the past tense, and not a bare participle."""
        return bool(self.verb and self.verb.verb and self.verb.verb.form == "past")

    @property
    def may_be_a_rule(self) -> bool:
        """ "Invoices are paid monthly" does not say that one was."""
        return not self.auxiliaries.isdisjoint(("é", "sao", "is", "are")) and not self.is_finite

    def linked(self, link: str) -> frozenset[str]:
        return frozenset(term.key for term in self.terms if term.link == link and not term.token.quantity)


@dataclass(frozen=True)
class Statement:
    text: str
    language: Language
    clauses: Sequence[Clause]

    @cached_property
    def terms(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause.terms]

    @cached_property
    def moods(self) -> frozenset[Mood]:
        return frozenset(mood for clause in self.clauses for mood in clause.moods)

    @property
    def has_verb(self) -> bool:
        return any(clause.verb for clause in self.clauses)
