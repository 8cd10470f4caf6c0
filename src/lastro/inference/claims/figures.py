"""A quantity in its place in a clause: what it counts, and what it is said of."""

from dataclasses import dataclass
from decimal import Decimal

from lastro.inference.claims.quantities import Quantity
from lastro.inference.claims.statements import Clause, Term


@dataclass(frozen=True, eq=False)
class Figure:
    term: Term
    quantity: Quantity
    clause: Clause
    counts: str | None
    """The key of the word after a plain number, as in "4 anchors"."""
    follows: str | None
    """The key of the last word before it, verbs aside."""
    is_a_name: bool
    """It says which one, as in "invoice 4471" or "the budget of 2026"."""

    @property
    def _manner(self) -> tuple[bool, bool]:
        """To rise by 100, to 100 and from 100 are three things."""
        return self.term.link == "to", self.term.follows_of or self.term.link == "from"

    @property
    def is_a_period(self) -> bool:
        """A year or a month, and not a day."""
        is_a_month = self.quantity.kind == "date" and all(
            isinstance(each, tuple) and each[2] is None for each in self.quantity.readings
        )
        return is_a_month or (self.term.token.is_a_time and self.quantity.kind == "number")

    def agrees_with(self, claimed: "Figure") -> bool:
        same_things = self.counts == claimed.counts or not (self.counts and claimed.counts)
        return same_things and self.quantity.may_be(claimed.quantity)

    def is_rival_of(self, claimed: "Figure") -> bool:
        """It is another value for what could be the same thing."""
        same_role = self.counts == claimed.counts and self.is_a_name == claimed.is_a_name
        return same_role and self.quantity.excludes(claimed.quantity)

    def is_placed_as(self, claimed: "Figure", *, has_rivals: bool) -> bool:
        """Among several values, the equal one must also be said of the same thing, in the same way."""
        same_verb = self.clause.linked("verb") == claimed.clause.linked("verb")
        is_an_amount = claimed.quantity.kind in ("number", "money", "percent") and not claimed.is_a_name
        if same_verb and is_an_amount and self._manner != claimed._manner and self.clause.verb:
            return False
        if len(self.quantity.readings) != len(claimed.quantity.readings):
            return False
        if {self.term.link, claimed.term.link} & {
            "before",
            "after",
            "until",
            "since",
        } and self.term.link != claimed.term.link:
            return False
        return not has_rivals or (self.counts, self.follows, self.term.link) == (
            claimed.counts,
            claimed.follows,
            claimed.term.link,
        )


def are_of_different_things(one: Clause, other: Clause, *, by_time: bool = True, but: Term | None = None) -> bool:
    """Each says which invoice, instalment or period it speaks of, and it is not the same one."""
    mine, theirs = (
        [each for each in figures_in(clause) if each.is_a_name or (by_time and each.term.token.is_a_time)]
        for clause in (one, other)
    )
    for figure in (each.quantity for each in mine if each.term is not but):
        alike = [each.quantity for each in theirs if each.quantity.kind == figure.kind]
        if alike and not any(each.may_be(figure) or figure.may_be(each) for each in alike):
            return True
    return False


def figures_in(clause: Clause) -> list[Figure]:
    found, follows = [], None
    for index, term in enumerate(terms := clause.terms):
        if not (quantity := term.token.quantity):
            follows = follows if term.link == "verb" else term.key
            continue
        is_plain = quantity.kind == "number" and not quantity.unit
        is_led = index > 0 and terms[index - 1].phrase == term.phrase and not terms[index - 1].token.quantity
        is_year = any(isinstance(each, Decimal) and 1900 <= each < 2100 for each in quantity.readings)
        is_a_name = quantity.kind in ("code", "ordinal") or (
            is_plain and is_led and term.token.plain.replace(".", "").isdecimal() and (is_year or not term.follows_of)
        )
        after = next((each for each in terms[index + 1 : index + 2] if each.phrase == term.phrase), None)
        counts = after.key if after and is_plain and not is_a_name and not after.token.quantity else None
        found.append(Figure(term, quantity, clause, counts, follows, is_a_name))
    return found
