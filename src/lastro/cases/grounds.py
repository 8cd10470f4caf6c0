"""What a step's work rests on in the knowledge base, and the trust gate that an effect passes on all of it."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from lastro.cases import library
from lastro.cases.events import Task
from lastro.cases.library import Ground, Library
from lastro.cases.log import Log
from lastro.cases.questions import Matter, Offer
from lastro.cases.shown import Shown
from lastro.cases.state import State
from lastro.core.evidence import Citation
from lastro.core.wording import Wording

_MOST_NAMED = 10

_UNTRUSTED = Wording(
    "untrusted",
    en="{role} was not carried out, because it would rest on evidence that cannot be relied on. {reasons:sentences}"
    " Try again once that is mended?",
    pt="{role} não foi executado, porque se apoiaria em evidência que não é confiável. {reasons:sentences}"
    " Tentar de novo depois de corrigida?",
)


def of_step(shown: Shown, cited: Iterable[Citation]) -> list[Ground]:
    """What it cites of the base and, unless it set that aside, whatever else the base gave it."""
    used = [each for each in cited if (each.source, each.version) in shown.kept]
    if not shown.uncited_aside:
        known = {(each.source, each.version) for each in used}
        used += [each for each in shown.values if (each.source, each.version) not in known]
    return [Ground(each, shown.kept[each.source, each.version]) for each in dict.fromkeys(used)]


def objection(log: Log, base: Library, task: Task, given: Iterable[Citation], to: str | None) -> Matter | None:
    """What to ask a person if the steps behind an effect, or its inputs, rest on anything that fails the gate now."""
    state = log.state
    reads = [work.read for each in _behind(state, task) if (work := state.work.get(each))] if state.has_read else []
    grounds = {ground for ref in reads if ref for ground in library.grounds(log.payloads, ref)}
    dated = {(ground.citation.source, ground.citation.version) for ground in grounds}
    grounds.update(Ground(each, None) for each in given if (each.source, each.version) not in dated)
    failures = [
        failure
        for at, group in groupby(sorted(grounds, key=lambda g: (g.at or "", g.citation.locator)), lambda g: g.at)
        for failure in base.knowledge.trust.check((ground.citation for ground in group), at=at).failures
    ]
    if not failures:
        return None
    text = _UNTRUSTED(role=task.role, reasons=[failure.reason for failure in failures[:_MOST_NAMED]])
    return Matter("untrusted", text, [Offer.retry(), Offer.give_up()], to, [failure.citation for failure in failures])


def _behind(state: State, task: Task) -> Iterator[Task]:
    """The tasks that made its inputs or handed it out, with their delegates, and so on back."""
    seen, todo = {task}, [task]
    while todo:
        yield (each := todo.pop())
        near = [author for slot, _ in each.inputs for author in state.authors(each, slot)]
        near += work.delegated if (work := state.work.get(each)) else ()
        near += [asker for asker, work in state.work.items() if each in work.delegated] if each.key else ()
        todo += set(near) - seen
        seen.update(near)
