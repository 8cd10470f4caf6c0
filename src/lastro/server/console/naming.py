"""Subjects and values, as people say them."""

import re
from dataclasses import dataclass
from typing import Any

from lastro.core.period import When
from lastro.core.wording import Language, format_value
from lastro.flows.permit.base import Base
from lastro.knowledge.facts.rows import SEMANTIC_ID
from lastro.server.console import vocabulary
from lastro.server.console.rewording import DAY
from lastro.workspace import Lastro

_MOMENT = re.compile(rf"({DAY.pattern})T(\d\d:\d\d)(?::[\d.]+)?(Z|[+-]\d\d:\d\d)?", re.ASCII)


@dataclass(frozen=True)
class Names:
    base: Base
    language: Language

    @classmethod
    def of(cls, lastro: Lastro, language: Language, at: When | None = None) -> "Names":
        return cls(Base.of(lastro, at), language)

    def subject(self, id: str) -> str:
        return self.base.name(id)

    def kind(self, id: str) -> str:
        return vocabulary.word("kind", id.partition(":")[0]).say(self.language)

    def predicate(self, name: str) -> str:
        return vocabulary.predicate(name).say(self.language)

    def is_subject(self, value: Any) -> bool:
        return isinstance(value, str) and bool(SEMANTIC_ID.fullmatch(value))

    def stated(self, value: Any) -> str:
        """Where there is no room for a link to the subject that it may name."""
        return f"{self.kind(value)}: {self.subject(value)}" if self.is_subject(value) else self.value(value)

    def value(self, value: Any) -> str:
        match value:
            case None:
                return "—"
            case bool():
                return vocabulary.word("truth", str(value)).say(self.language)
            case str() if vocabulary.knows("constant", value):
                return vocabulary.word("constant", value).say(self.language)
            case int() | float():
                return str(value).replace(".", "," if self.language == "pt" else ".")  # ungrouped: it may be a code
            case dict():
                return "; ".join(f"{self.predicate(name)}: {self.value(each)}" for name, each in value.items())
            case list():
                return ", ".join(map(self.value, value))
        if found := _MOMENT.fullmatch(text := str(value)):
            return " ".join(filter(None, (self.value(found[1]), found[2], found[3])))
        return format_value(text, "date", self.language) if DAY.fullmatch(text) else text
