"""A user's correction: feedback until it is validated, and only then a fact."""

from collections.abc import Iterator, Sequence

from lastro.inbox.reviews import Option, Question, withdraw_review
from lastro.knowledge.facts import conflicts, questions
from lastro.knowledge.facts.arrivals import Arrival
from lastro.knowledge.facts.asking import ask, asked_about, cite_openly, openly
from lastro.knowledge.facts.filing import Filing
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import SEMANTIC_ID, Key, knowledge_id
from lastro.knowledge.facts.rulebook import CORRECTIONS


def consider(write: Write, id: str) -> None:
    """Put new feedback before a person, once."""
    feedback = write.lens.statements_of(id)[-1]
    if any(asked.records == [id] for asked in asked_about(write.transaction, feedback.key, "correction")):
        return
    by = str(feedback.details.get("owner") or write.author)
    wording = questions.DENIAL if feedback.details.get("deleted") else questions.CORRECTION
    question = Question(
        text=wording(
            by=by,
            about=openly(feedback, feedback.locator),
            value=openly(feedback, feedback.value),
            id=feedback.id,
            reason=openly(feedback, feedback.details.get("reason", "-")),
        ),
        options=(
            Option(name="approve", causes=questions.APPROVING()),
            Option(name="reject", causes=questions.REJECTING()),
        ),
        evidence=tuple(map(cite_openly, [feedback, *_official(write, feedback)])),
        not_by=(by,),
    )
    ask(write, "correction", feedback.id, [feedback], question)


def waits(record: Record) -> bool:
    return record.status == "INGESTED" and record.source.type != "AGENT"


def audiences_reached(lens: Lens, key: Key) -> Iterator[Sequence[str]]:
    """Those of the records that a validation may revoke, replace or be chosen over."""
    for record in lens.every("l.subject = :s AND l.predicate = :p AND s.version = 1", s=key[0], p=key[1]):
        yield from () if record.is_advisory else record.audiences


def readers_for(lens: Lens, key: Key) -> list[str]:
    """A correction is as secret as what it corrects: for the roles in every audience, else the smallest."""
    audiences = [set(each) for each in audiences_reached(lens, key)]
    if not audiences:
        return []
    smallest = min(audiences, key=len)
    return sorted(smallest.intersection(*audiences) or smallest)


def stop_asking(write: Write, feedback: Record) -> None:
    for asked in asked_about(write.transaction, feedback.key, "correction"):
        if asked.records == [feedback.id]:
            withdraw_review(write.transaction, asked.review)


def validate(write: Write, feedback: Record, *, by: str, reason: str, is_person: bool) -> None:
    """A denial revokes the records that it denies. Any other correction is filed, and chosen over its rivals."""
    write.mark("validated", [(feedback.row.line, feedback.version)], by=by, reason=reason)
    stop_asking(write, feedback)
    official = _official(write, feedback)
    if feedback.details.get("deleted"):
        denied = [(each.row.line, each.version) for each in official if each.row.object == feedback.row.object]
        write.mark("revoked", denied, by=by, reason=reason)
    else:
        [filed] = Filing(write, feedback.id, reinstate=True).file([_as_fact(write, feedback, official)])
        [*_, fact] = write.lens.statements_of(knowledge_id(write.lens.tenant, filed.line, filed.version))
        until = write.at + feedback.policy.decision_lasts
        rivals = {side.id for dispute in conflicts.disputes(write.lens, fact.key) for side in dispute.sides}
        conflicts.choose(write, [fact], rivals, by=by, until=until, reason=reason)
        if is_person:
            write.mark("certified", [(filed.line, filed.version)], by=by, until=until, reason=reason)
    conflicts.reconsider(write, [feedback.key], {feedback.key: feedback.period})


def _official(write: Write, feedback: Record) -> list[Record]:
    latest = write.lens.of_key(feedback.key)
    return [record for record in latest if not record.is_advisory]


def _as_fact(write: Write, feedback: Record, official: list[Record]) -> Arrival:
    kind = official[0].type if official else "RELATIONSHIP" if feedback.predicate.isupper() else "FACT"
    is_id = isinstance(feedback.value, str) and SEMANTIC_ID.fullmatch(feedback.value)
    # The fact moves to another source, and must not shed the restriction of the one that it came through.
    readers = feedback.access.get("readers") or feedback.source.readers
    return Arrival(
        "FACT" if kind == "RELATIONSHIP" and not is_id else kind,
        *feedback.key,
        feedback.value,
        feedback.row.object,
        write.lens.rules.sources[CORRECTIONS],
        feedback.period,
        None,
        {"provenance": {"sourceReference": feedback.id}},
        feedback.access | ({"readers": list(readers)} if readers else {}),
        quote=feedback.row.quote,
    )
