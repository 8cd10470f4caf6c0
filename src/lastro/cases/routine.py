"""The duties that every tenant has. Answers never wait for them: they tell people and flows what time has changed."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Protocol

from lastro.knowledge.duties import Counts, Duty
from lastro.knowledge.service import Knowledge

if TYPE_CHECKING:
    from lastro.cases.erasure.service import Privacy
    from lastro.cases.reactions.service import Events
    from lastro.cases.sampling import Samples

_MINUTE = timedelta(minutes=1)
_TICKED = "ClockTicked"
_REST = 500  # so that each takes at most 0.2% of a core


class _Workspace(Protocol):
    knowledge: Knowledge

    @property
    def events(self) -> "Events": ...
    @property
    def privacy(self) -> "Privacy": ...
    @property
    def samples(self) -> "Samples": ...


def with_routine(duties: Iterable[Duty[Any]]) -> dict[str, Duty[Any]]:
    """One of the operator's replaces the one of the same name."""
    return {duty.name: duty for duty in (*_ROUTINE, *duties)}


def _freshness(workspace: _Workspace) -> Counts:
    from lastro.knowledge.refresh import keep_fresh

    return keep_fresh(workspace.knowledge.desk)


def _index(workspace: _Workspace) -> Counts:
    report = workspace.knowledge.versions.check_index()
    return {"versions": report.versions, "faults": len(report.faults) + report.missing_fact_entries}


def _tick(workspace: _Workspace) -> Counts:
    """An event for the flows that the mere passing of time concerns, where one is subscribed."""
    if not any(_TICKED in each.types for each in workspace.events.subscriptions()):
        return {"ticks": 0}
    now = workspace.knowledge.desk.clock.now().isoformat()
    workspace.events.add({"specversion": "1.0", "id": now, "source": "urn:lastro:clock", "type": _TICKED, "time": now})
    return {"ticks": 1}


_ROUTINE: tuple[Duty[_Workspace], ...] = (
    Duty("expiry", _MINUTE, lambda workspace: workspace.knowledge.facts.sweep()._asdict(), rest=_REST),
    Duty("freshness", _MINUTE, _freshness, rest=_REST),
    Duty("reactions", _MINUTE, lambda workspace: workspace.events.retry()),
    Duty("clock", timedelta(hours=1), _tick),
    Duty("sample", timedelta(hours=1), lambda workspace: workspace.samples.draw_due(), rest=_REST),
    Duty("retention", timedelta(days=1), lambda workspace: workspace.privacy.erase_expired()),
    Duty("index", timedelta(days=1), _index, takes_at_most=timedelta(hours=2), rest=_REST),
)
