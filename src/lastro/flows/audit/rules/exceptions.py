"""A clause that nobody understood may be the exception to a term that was."""

import re
from dataclasses import replace

from lastro.flows.audit import doubts
from lastro.flows.audit.bill import Line
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.pricing.evidence import Agreement
from lastro.flows.audit.rules.frame import Propose, Refuse
from lastro.formats import fold

_BY_THE_PRICE_TABLE = ("R07", "R08")
_SHORTEST_WORD = 4
_KINDS = {"diaria", "taxa", "material", "medicamento", "pacote", "exame", "servico", "cloridrato"}
"""Words that start a description, and name no item."""

MAY_BE_AN_EXCEPTION = doubts.doubt(
    "unread_clause",
    to=doubts.CONTRACTS,
    en=(
        "Clause {clauses} names this item, was not understood, and may treat it differently.",
        "a clause that was not understood names the item. Read it, then confirm the glosa or not.",
    ),
    pt=(
        "A cláusula {clauses} menciona este item, não foi entendida, e pode tratá-lo de outro modo.",
        "uma cláusula não entendida menciona o item. Leia-a, e confirme a glosa ou não.",
    ),
)


class Exceptions:
    def __init__(self, contract: Agreement) -> None:
        self._clauses = [(each, {*_words(each.text), *_codes(each.text)}) for each in contract.unread_clauses]
        self._terms = {term.citacao for term in contract.terms.termos} if self._clauses else set()

    def __bool__(self) -> bool:
        return bool(self._clauses)

    def weigh(self, rule: str, refusal: Refuse, line: Line) -> Refuse | Propose:
        """A refusal that rests on the contract is only proposed where such a clause names the item or its code."""
        if rule not in _BY_THE_PRICE_TABLE and self._terms.isdisjoint(refusal.grounds):
            return refusal
        names = {key(line.code), *[word for word in _words(line.description) if word not in _KINDS][:1]}
        if not (naming := [clause for clause, words in self._clauses if names & words]):
            return refusal
        cited = replace(refusal, grounds=(*refusal.grounds, *(each.citation for each in naming if each.citation)))
        return Propose(cited, MAY_BE_AN_EXCEPTION(clauses=[*dict.fromkeys(each.name for each in naming)]))


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[a-z]+", fold(text)) if len(word) >= _SHORTEST_WORD]


def _codes(text: str) -> list[str]:
    return [key(code) for code in re.findall(r"\d[\d.-]{3,}\d", text)]
