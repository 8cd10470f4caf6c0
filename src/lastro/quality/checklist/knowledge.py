"""Whether someone answers for each source and keeps it current, and answers lead back to it."""

from typing import NamedTuple

from lastro.cases import events as e
from lastro.cases.facts import FACTS
from lastro.cases.files import File
from lastro.core.evidence import Citation
from lastro.core.wording import Reason, Wording
from lastro.knowledge.facts.rulebook import BUILT_IN
from lastro.knowledge.scope import is_within, names
from lastro.quality.checklist.subject import ENOUGH_RUNS, Answer, Subject, is_placeholder, some, types_in
from lastro.quality.runs import Run, is_erased

_RESTRICTED = Wording("check.restricted", en="a restricted document", pt="um documento restrito")
_NO_SOURCES = Wording(
    "check.no_sources",
    en="No role declares a file, a collection, facts or a capability. What its code reads by itself is not seen.",
    pt="Nenhum papel declara arquivo, coleção, fatos ou capacidade. O que seu código lê por si não é visto.",
)
_DECLARE_SOURCES = Wording(
    "check.declare_sources",
    en="If a role consults anything, have it do so through `Step`, and name it in `reads` or `calls`.",
    pt="Se um papel consulta algo, que o faça por `Step`, e o nomeie em `reads` ou `calls`.",
)
_NONE_IN_BASE = Wording(
    "check.none_in_base",
    en="The knowledge base has nothing that the flow reads. It does not know who looks after: {names}.",
    pt="A base de conhecimento nada tem do que o fluxo lê. Ela não sabe quem cuida de: {names}.",
)
_ALSO_OUTSIDE = Wording(
    "check.also_outside",
    en="{found} The flow also uses files or systems outside the base, of which nothing is declared: {names}.",
    pt="{found} O fluxo também usa arquivos ou sistemas fora da base, dos quais nada se declara: {names}.",
)
_REGISTER = Wording(
    "check.register",
    en="Put what lasts beyond one case in the base: `lastro docs add --owner --review-every`, or `lastro sources add`.",
    pt="Ponha na base o que dura mais que um caso: `lastro docs add --owner --review-every`, ou `lastro sources add`.",
)
_OWNERLESS = Wording("check.ownerless", en="Nobody answers for: {names}.", pt="Ninguém responde por: {names}.")
_NAME_OWNERS = Wording(
    "check.name_owners",
    en='Add each again, a source with an "owner" and a document with --owner.',
    pt='Adicione cada um de novo, a fonte com "owner" e o documento com --owner.',
)
_OWNED = Wording(
    "check.owned",
    en="Each source in the base has its address, format and owner: {names}.",
    pt="Cada fonte da base tem endereço, formato e responsável: {names}.",
)
_UNSCHEDULED = Wording(
    "check.unscheduled",
    en="With no period of review, or nobody to do it: {names}.",
    pt="Sem periodicidade de revisão, ou sem responsável por ela: {names}.",
)
_SCHEDULE = Wording(
    "check.schedule",
    en='Add each again, a source with "freshness" and "owner", and a document with --review-every.',
    pt='Adicione cada um de novo, a fonte com "freshness" e "owner", e o documento com --review-every.',
)
_OVERDUE = Wording("check.overdue", en="The review is overdue for: {names}.", pt="A revisão está atrasada em: {names}.")
_REVIEW = Wording(
    "check.review",
    en="Have its owner review each, and record that with `lastro docs reviewed`.",
    pt="Peça ao responsável que revise cada um, e registre isso com `lastro docs reviewed`.",
)
_SCHEDULED = Wording(
    "check.scheduled",
    en="Each source in the base has a period and an owner, and no document is overdue: {names}.",
    pt="Cada fonte da base tem periodicidade e responsável, e nenhum documento está atrasado: {names}.",
)
_CANNOT_CITE = Wording(
    "check.cannot_cite",
    en="The flow reads sources, but its result has no place for a citation: {goals}.",
    pt="O fluxo lê fontes, mas seu resultado não tem lugar para citação: {goals}.",
)
_NOTHING_TO_CITE = Wording(
    "check.nothing_to_cite",
    en="The result has no place for a citation, and no role reads a file or the base.",
    pt="O resultado não tem lugar para citação, e nenhum papel lê arquivo ou a base.",
)
_CITE = Wording(
    "check.cite",
    en="Put each `Citation` in the result, with a criterion that asks for it. Where there is none, use `CannotTell`.",
    pt="Ponha cada `Citation` no resultado, com um critério que a exija. Onde não houver, use `CannotTell`.",
)
_NO_ANSWERS = Wording(
    "check.no_answers",
    en="The result can hold citations, but no recorded case has given one.",
    pt="O resultado comporta citações, mas nenhum caso registrado trouxe alguma.",
)
_RUN_A_CASE = Wording("check.run_a_case", en="Run a typical case.", pt="Rode um caso típico.")
_UNCITED = Wording(
    "check.uncited",
    en="{count} of {of} recorded results cite nothing and leave no point open, as in case {case}.",
    pt="{count} de {of} resultados registrados nada citam nem deixam pendência, como no caso {case}.",
)
_SELDOM_CITED = Wording(
    "check.seldom_cited",
    en="Only {count} of {of} recorded results cite. The others leave a point open, which may be about anything.",
    pt="Só {count} de {of} resultados registrados citam. Os demais deixam pendência, que pode tratar de outra coisa.",
)
_CITED = Wording(
    "check.cited",
    en="Of {of} recorded results, {count} cite passages that were checked, as in case {case}. "
    "Any others declare an open point.",
    pt="De {of} resultados registrados, {count} citam trechos conferidos, como no caso {case}. "
    "Os demais, se houver, declaram pendência.",
)


class _Source(NamedTuple):
    """One in the base, which admits none without an address and a format."""

    name: Reason | str
    has_owner: bool
    has_period: bool
    is_overdue: bool = False


def sources_owned(subject: Subject) -> Answer:
    sources = _sources(subject)
    if ownerless := [each.name for each in sources if not each.has_owner]:
        return Answer("fail", _OWNERLESS(names=some(ownerless)), _NAME_OWNERS())
    return _unless_outside(subject, sources, _OWNED)


def sources_reviewed(subject: Subject) -> Answer:
    sources = _sources(subject)
    if unscheduled := [each.name for each in sources if not (each.has_period and each.has_owner)]:
        return Answer("fail", _UNSCHEDULED(names=some(unscheduled)), _SCHEDULE())
    if overdue := [each.name for each in sources if each.is_overdue]:
        return Answer("fail", _OVERDUE(names=some(overdue)), _REVIEW())
    return _unless_outside(subject, sources, _SCHEDULED)


def answers_cite(subject: Subject) -> Answer:
    flow = subject.flow
    if not any(Citation in types_in(slot.annotation) for slot in flow.goal):
        if not flow.reads:
            return Answer("unknown", _NOTHING_TO_CITE(), _CITE())
        return Answer("fail", _CANNOT_CITE(goals=[slot.label for slot in flow.goal]), _CITE())
    goals = {slot.name for slot in flow.goal}
    cites = {run.case: found for run in subject.runs if (found := _cites(run, goals)) is not None}
    cited = [case for case, found in cites.items() if found]
    if silent := [run.case for run in subject.runs if run.status == "completed" and cites.get(run.case) is False]:
        # A result may say in its own fields that there is no passage, which only a habit of never citing rules out.
        evidence = _UNCITED(count=len(silent), of=len(cites), case=silent[0])
        return Answer("fail" if len(silent) >= ENOUGH_RUNS and not cited else "unknown", evidence, _CITE())
    if not cited:
        return Answer("unknown", _NO_ANSWERS(), _RUN_A_CASE())
    if len(cited) <= len(cites) / 2:
        return Answer("unknown", _SELDOM_CITED(count=len(cited), of=len(cites)), _CITE())
    return Answer("pass", _CITED(of=len(cites), count=len(cited), case=cited[0]))


def _cites(run: Run, goals: set[str]) -> bool | None:
    """None where the case has no result, or it was erased."""
    results = [event for event in run.events if isinstance(event, e.Delivered) and event.slot in goals]
    if not results or is_erased(run.events):
        return None
    return any(run.notes[event.note].evidence for event in results if event.note in run.notes)


def _unless_outside(subject: Subject, sources: list[_Source], all_is_well: Wording) -> Answer:
    flow = subject.flow
    if not (flow.reads or flow.calls):
        return Answer("unknown", _NO_SOURCES(), _DECLARE_SOURCES())
    if not sources:
        return Answer("unknown", _NONE_IN_BASE(names=some(sorted(flow.reads | flow.calls))), _REGISTER())
    found = all_is_well(names=some([each.name for each in sources]))
    files = [slot.label for slot in flow.inputs.values() if flow.reads and File in types_in(slot.annotation)]
    if outside := [*files, *sorted(flow.calls)]:
        return Answer("unknown", _ALSO_OUTSIDE(found=found, names=some(outside)), _REGISTER())
    return Answer("pass", found)


def _sources(subject: Subject) -> list[_Source]:
    """Those that the flow's `reads` name outright, and those that its recorded cases were shown."""
    lastro, reads = subject.lastro, names(subject.flow.reads)
    notes = (run.notes.get(event.note) for run in subject.runs for event in run.events if event.note)
    shown = {source for note in notes if note for source, _ in note.shown}
    reads_facts = any(name.partition("/")[0] == FACTS for name in reads)
    documents = [
        _Source(
            item.id if item.readable else _RESTRICTED(),
            not is_placeholder(item.card.owner),
            item.card.review_days is not None,
            "overdue" in item.flags,
        )
        for item in (lastro.documents.inventory(restricted=True) if reads else ())
        if is_within(item.card.collection, reads) or ("*" in reads and item.id in shown)
        if item.status in ("in_force", "not_yet")
    ]
    return documents + [
        _Source(source.id, not is_placeholder(source.owner), source.freshness is not None)
        for source in (lastro.sources.all() if reads_facts else ())
        if (FACTS in reads or source.id in shown) and not (source.revoked or source.id in BUILT_IN)
    ]
