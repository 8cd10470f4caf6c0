"""A tenant's time zone, glossary, sample plans, and what remote models may see."""

import json
from collections.abc import Iterable
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from lastro.core.errors import Problem
from lastro.core.text import fold
from lastro.knowledge.revisions import next_revision
from lastro.knowledge.shelf import Desk

GLOSSARY = "glossary"
REMOTE_LEVELS = ("internal", "public")

_BAD_ZONE = Problem(
    "bad_zone",
    en=('"{zone}" is not a time zone.', "Give a name such as America/Sao_Paulo or America/Manaus."),
    pt=('"{zone}" não é um fuso horário.', "Informe um nome como America/Sao_Paulo ou America/Manaus."),
)
_BLANK = Problem(
    "glossary_blank",
    en=("A glossary entry needs a term and a meaning.", 'For example: lastro glossary add PT "permissão de trabalho"'),
    pt=("Um verbete precisa de termo e significado.", 'Por exemplo: lastro glossary add PT "permissão de trabalho"'),
)
_UNKNOWN_TERM = Problem(
    "glossary_term_not_found",
    en=("The glossary has no {term}.", "Run `lastro glossary list` to see what it has."),
    pt=("O glossário não tem {term}.", "Rode `lastro glossary list` para ver o que ele tem."),
)


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise _BAD_ZONE(zone=name) from error


class Settings:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def zone(self) -> ZoneInfo:
        """Where a date without a time is a whole day."""
        return self._desk.own.current().zone

    def set_zone(self, name: str) -> None:
        """For the dates given from now on. Validities already recorded keep their instants."""
        zone_named(name)
        self._write("time", {"zone": name})

    def remote_levels(self) -> list[str]:
        """The classifications that a model outside the organisation may be sent."""
        written = self._desk.own.current().settings_of("models").get("remote")
        return list(json.loads(written) if written else REMOTE_LEVELS)

    def set_remote_levels(self, levels: Iterable[str]) -> None:
        """It holds from each case's next request on. With none, no stored knowledge leaves."""
        named = [levels] if isinstance(levels, str) else levels
        self._write("models", {"remote": json.dumps(sorted({level.strip().casefold() for level in named} - {""}))})

    def sample_plans(self) -> dict[str, dict[str, Any]]:
        """Private. By flow. `lastro.samples` gives them their meaning."""
        return {flow: json.loads(plan) for flow, plan in sorted(self._desk.own.current().settings_of("sample").items())}

    def set_sample_plan(self, flow: str, plan: dict[str, Any] | None) -> None:
        """Private."""
        self._write("sample", {flow: json.dumps(plan) if plan else None})

    def glossary(self) -> dict[str, str]:
        """The tenant's own terms with their meanings. A search for either also looks for the other."""
        return dict(sorted(self._desk.own.current().settings_of(GLOSSARY).items()))

    def define(self, term: str, meaning: str) -> None:
        term, meaning = " ".join(term.split()), " ".join(meaning.split())
        if not (any(map(str.isalnum, term)) and any(map(str.isalnum, meaning))):
            raise _BLANK()
        self._write(GLOSSARY, {**dict.fromkeys(self._spellings(term)), term: meaning})

    def undefine(self, term: str) -> None:
        if not (spellings := self._spellings(term)):
            raise _UNKNOWN_TERM(term=term)
        self._write(GLOSSARY, dict.fromkeys(spellings))

    def _spellings(self, term: str) -> list[str]:
        return [known for known in self.glossary() if fold(known) == fold(term)]

    def _write(self, kind: str, values: dict[str, str | None]) -> None:
        with self._desk.own.store.transaction() as transaction:
            revision = next_revision(transaction, self._desk.clock.micros())
            transaction.query_many(
                "INSERT INTO knowledge_settings VALUES (:tenant, :number, :recorded_at, :kind, :name, :value)",
                ({**revision._asdict(), "kind": kind, "name": name, "value": value} for name, value in values.items()),
            )
