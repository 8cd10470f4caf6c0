"""Before any rule: can it be trusted that the right people are being checked, and by the right rules?"""

from collections.abc import Iterator, Sequence

from lastro import Reason
from lastro.facts import Record
from lastro.flows.permit import words as say
from lastro.flows.permit.base import ROLES, Base, code_of
from lastro.flows.permit.credentials import KINDS
from lastro.flows.permit.evidence import DISPUTE, Finding, Outcome, joined, sides_of
from lastro.flows.permit.job import Job
from lastro.flows.permit.rulebook import KEPT_AS, SITE, InForce, Rulebook

ACTIVITY = ("INVOLVES", "activity")
TERMS = (*ROLES, "REQUIRES", *ACTIVITY, "startsAt", "endsAt")
"""Who does what and when, which is what a signature is given for."""

_PRESENCE = ("leave:", "status")


def links_hold(job: Job) -> Iterator[Finding]:
    """The links that say who is checked, and for what, must be trusted as well."""
    needs = [*job.involves, *job.requires.values()]
    links = [*(link for person in job.crew for link in person.links), *needs]
    lacking = [say.NOBODY()] * all("worker" not in each.roles for each in job.crew) + [say.NOTHING()] * (not needs)
    if lacking:
        others = [record for answer in job.base.about(job.id).values() for record in answer.records]
        yield _own(job, "missing", say.SCOPE(), lacking, links or others[:1])
    if links:
        people = [job.base.name(each.id) for each in job.crew]
        listed = say.LISTED(
            people=people, needs=[say.thing(str(each.value).removeprefix("activity:")) for each in needs]
        )
        if (finding := _vouched(job, say.SCOPE(), listed, links)).outcome != "met" or not lacking:
            yield finding


def nothing_hidden(job: Job) -> Iterator[Finding]:
    """A crew member, a leave or a revocation that the reader may not see would otherwise pass for none."""
    if job.base.hides(job.id, *TERMS, "status", *(("atmosphere.",) if job.involves else ())):
        yield _own(job, "missing", say.SCOPE(), [say.HIDDEN(who=code_of(job.id))], [*job.requires.values()])
    for person in job.crew:
        asked = (*KINDS, "job.") if job.involves else ()
        if job.base.hides(person.id, *_PRESENCE, *asked, *(f"{each}." for each in job.requires)):
            yield _own(job, "missing", say.SCOPE(), [say.HIDDEN(who=job.base.name(person.id))], person.links)


def nothing_lost(job: Job) -> Iterator[Finding]:
    """To distrust a source, or to fail to read it, does not say that a worker left or that nothing changed."""
    for subject, prefixes in {job.id: (*TERMS, "status"), **{each.id: _PRESENCE for each in job.crew}}.items():
        for lost in job.base.distrusted(subject, *prefixes):
            said = say.DISTRUSTED(source=lost.source.id, what=lost.locator, value=lost.value)
            yield _own(job, "missing", say.SCOPE(), [said], [lost])
        for predicate in (each for each in job.base.about(subject) if each.startswith("setAside:")):
            for mark in job.base.links(subject, predicate):
                said = say.SET_ASIDE(source=mark.source.id, who=job.base.name(subject))
                yield _own(job, "untrusted", say.SCOPE(), [said], [mark])


def terms_of(base: Base, permit: str) -> dict[str, Record]:
    return {f"{each.predicate} {each.value}": each for predicate in TERMS for each in base.links(permit, predicate)}


def rules_at_hand(job: Job, book: Rulebook, rules: Sequence[InForce], activities: set[str]) -> Iterator[Finding]:
    if job.requires and not job.involves:
        notice = _own(job, "met", say.RULES(), [say.NO_ACTIVITY()], [*job.requires.values()])
        yield notice.model_copy(update={"topic": "activity"})
    for gap in book.gaps(job.base.moment.date(), activities):
        yield _own(job, "missing", say.RULES(), [say.GAP(norm=gap.norm, item=gap.item)], job.involves)
    ruled = {
        code
        for norm, rule, _ in rules
        if norm.norm != SITE or norm.activities
        for code in rule.activities or norm.scope
    }
    for link in job.involves:
        if book.activity(code_of(str(link.value))) not in ruled:
            yield _own(job, "missing", say.RULES(), [say.NO_RULES(activity=link.value)], [link])
    for norm in book.norms:
        if not norm.edition_on(job.base.moment.date()) and any(norm.covers(each, activities) for each in norm.rules):
            yield _own(job, "missing", say.RULES(), [say.NO_EDITION(norm=norm.norm)], job.involves)
    for name in job.base.about(KEPT_AS):
        if records := job.base.links(KEPT_AS, name):
            finding = _vouched(job, say.RULES(), say.OWN_RULES(norm=name), records)
            yield finding.model_copy(update={"citations": tuple(c.shortened(80) for c in finding.citations)})


def _vouched(job: Job, what: Reason, said: Reason, records: Sequence[Record]) -> Finding:
    answers = (job.base.about(each.subject)[each.predicate] for each in records)
    disputes = [DISPUTE(what=a.predicate, sides=sides_of(a.evidence)) for a in answers if a.status == "conflict"]
    doubts = job.base.doubts(records)
    return _own(
        job, "disputed" if disputes else "untrusted" if doubts else "met", what, disputes + doubts or [said], records
    )


def _own(job: Job, outcome: Outcome, what: Reason, said: Sequence[Reason], records: Sequence[Record]) -> Finding:
    reason = say.ABOUT(who=code_of(job.id), what=what, reason=joined(said))
    citations = tuple(each.cite() for each in records)
    return Finding(outcome=outcome, topic="scope", subject=job.id, reason=reason, citations=citations)
