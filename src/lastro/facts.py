"""What the facts answer with, and the times that they are asked for, for flows that reason over them."""

from lastro.core.period import When, parse_when
from lastro.knowledge.facts.answers import Answer
from lastro.knowledge.facts.entities import Entity
from lastro.knowledge.facts.intake import FactsAdded
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.search import FactHit
from lastro.knowledge.trust import Judgement

__all__ = ["Answer", "Entity", "FactHit", "FactsAdded", "Judgement", "Record", "When", "parse_when"]
