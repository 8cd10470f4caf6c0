"""xAPI statements: which of them are a passed training, and which take one back."""

import json
from collections.abc import Iterable
from typing import Any

from lastro.core.clock import from_micros
from lastro.knowledge.connectors.certificates import People, certificate
from lastro.knowledge.connectors.declaration import Xapi
from lastro.knowledge.connectors.items import Item
from lastro.knowledge.connectors.misfits import Misfit
from lastro.knowledge.events.mappings import value_at
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.lens import Lens

_VOIDED = "http://adlnet.gov/expapi/verbs/voided"
_FINISHING = ("completed", "mastered")
_QUOTED = ("id", "actor", "verb", "object", "result", "timestamp")


class Statements:
    def __init__(self, feed: Xapi, lens: Lens, items: Iterable[Item]) -> None:
        self._feed, self._lens = feed, lens
        self._people = People(lens, feed.source_id, {name for item in items for name in self._names(item.given)})

    def __call__(self, item: Item) -> None:
        statement = item.given
        verb, target = _needed(statement, "verb.id"), value_at(statement, "object.id")
        if verb == _VOIDED:
            item.voids = _needed(statement, "object.id").lower()
            return
        if not (activity := self._feed.activities.get(str(target))) or not self._is_passed(statement, verb):
            return
        item.key = _needed(statement, "id").lower()
        when = "timestamp" if statement.get("timestamp") else "stored"
        moment = fields.instant(_needed(statement, when), when, self._lens.zone)
        day, today = (from_micros(each).astimezone(self._lens.zone).date() for each in (moment, self._lens.now))
        if not (names := self._names(statement)):
            raise Misfit("xAPI", "actor.account | actor.mbox", "actor", statement.get("actor"))
        account = value_at(statement, "actor.account.name")
        person = self._people.called(names, None if account is None else str(account))
        quote = json.dumps({name: statement[name] for name in _QUOTED if name in statement}, ensure_ascii=False)
        stated = certificate(person, activity, day, None, today=today)
        item.statements = [each._replace(quote=quote, external_id=item.key) for each in stated]

    def _is_passed(self, statement: Any, verb: str) -> bool:
        """To have completed a course is not to have passed it, unless the result or the connector says so."""
        success, name = value_at(statement, "result.success"), verb.rpartition("/")[2]
        if success is False or value_at(statement, "result.completion") is False:
            return False
        return not {verb, name}.isdisjoint(self._feed.verbs) or (success is True and name in _FINISHING)

    def _names(self, statement: Any) -> list[str]:
        """Only what identifies an actor. Its `name` is free text, which two people may share."""
        account, mbox, *others = (
            value_at(statement, f"actor.{path}") for path in ("account.name", "mbox", "openid", "mbox_sha1sum")
        )
        names = [f"{self._feed.source_id}:{account}", account] if account else []
        names += [mbox, str(mbox).removeprefix("mailto:")] if mbox else []
        return [str(name) for name in (*names, *others) if name]


def _needed(statement: Any, path: str) -> str:
    if isinstance(value := value_at(statement, path), str) and value and value.isprintable():
        return value
    raise Misfit("xAPI", path, "statement", statement)
