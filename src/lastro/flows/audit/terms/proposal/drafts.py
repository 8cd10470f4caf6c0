"""Terms in the making, each with the words that it was read from, and the clauses that gave none."""

from dataclasses import dataclass, field
from typing import Literal

from lastro import Citation
from lastro.flows.audit.terms.syntax import Entry

Why = Literal["wording", "exception", "incomplete", "price", "rise", "undated", "unreadable"]


@dataclass
class Draft:
    entry: Entry
    clause: str
    citation: Citation
    ocr: bool = False
    others: list["Draft"] = field(default_factory=list)
    """The clauses that give the rest of it."""

    def written(self) -> Entry:
        also = list(dict.fromkeys(each.clause for each in self.others if each.clause != self.clause))
        scanned = any(each.ocr for each in (self, *self.others))
        entry = {"tipo": self.entry["tipo"], "clausula": self.clause} | ({"lido_por": "ocr"} if scanned else {})
        return entry | self.entry | ({"ver_tambem": also} if also else {}) | {"citacao": self.citation.to_json()}

    def unread(self, why: Why) -> list["Unread"]:
        return [Unread(why, each.clause, each.citation) for each in (self, *self.others)]


@dataclass(frozen=True)
class Unread:
    why: Why
    clause: str
    citation: Citation

    def written(self) -> Entry:
        return {"clausula": self.clause, "motivo": self.why, "citacao": self.citation.to_json()}
