"""A completed training as facts, and the person whose it is."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property

from lastro.core.wording import Wording
from lastro.knowledge.connectors.declaration import Activity
from lastro.knowledge.connectors.items import Statement
from lastro.knowledge.facts import entities
from lastro.knowledge.facts.fields import Unfit
from lastro.knowledge.facts.lens import Lens

_KIND = "employee"

_STRANGER = Wording(
    "connectors.stranger",
    en="No single employee is known as {names}. Add one of these as the person's alias.",
    pt="Não há um único empregado conhecido como {names}. Cadastre um destes como alias da pessoa.",
)
_FUTURE = Wording(
    "connectors.future",
    en="The training is dated {day:date}, which has not come yet.",
    pt="O treinamento tem a data de {day:date}, que ainda não chegou.",
)
_BACKWARDS = Wording(
    "connectors.backwards",
    en="The training expires ({until:date}) before it was completed ({day:date}).",
    pt="O treinamento vence ({until:date}) antes de ter sido realizado ({day:date}).",
)


class People:
    def __init__(self, lens: Lens, source: str, names: Collection[str]) -> None:
        """`names` are all that will be asked about."""
        self._lens, self._source, self._resolve = lens, source, entities.Resolver(lens, names)

    def called(self, names: Sequence[str], code: str | None = None, *, may_be_new: bool = False) -> str:
        """The employee whose `code` it is, or who alone has one of these names or aliases."""
        own = f"{_KIND}:{code.removeprefix(f'{_KIND}:')}" if code else None
        if own and own in self._known:
            return own
        for name in names:
            with suppress(Unfit):
                if (subject := self._resolve(name, self._source)) in self._known:
                    return subject
        if own and may_be_new:
            return own
        raise Unfit(_STRANGER(names=names))

    @cached_property
    def _known(self) -> set[str]:
        return set(entities.of_kind(self._lens, _KIND))


def certificate(
    person: str,
    activity: Activity,
    completed: date | None,
    until: date | None,
    *,
    today: date,
    reused: date | None = None,
) -> Iterator[Statement]:
    """All of it holds from the day of completion until the next one."""
    if completed and completed > today:
        raise Unfit(_FUTURE(day=completed))
    if completed and until and until < completed:
        raise Unfit(_BACKWARDS(day=completed, until=until))
    series, since = f"training:{activity.course}", completed and completed.isoformat()
    said = {
        "completedAt": since,
        "validUntil": until and until.isoformat(),
        "oldestReusedAt": reused and reused.isoformat(),
        "hours": activity.hours,
        "practicalHours": activity.practical_hours,
        "kind": activity.training,
    }
    for name, value in said.items():
        if value is not None:
            record = {"type": "FACT", "subjectId": person, "predicate": f"{series}.{name}", "object": value}
            yield Statement(record | {"validFrom": since}, series)
