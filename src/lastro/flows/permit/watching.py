"""When knowledge changes or time passes: the permits affected, a case for each, and a notice."""

import logging
import uuid
from collections.abc import Iterable, Iterator
from typing import Any

from lastro import Case, Citation, Effect, Flow, Lastro, Profile, Reason, Step, Value, Wording, role
from lastro.capabilities import capability
from lastro.events import CloudEvent
from lastro.flows.permit.assessment import Assessment, assess, citations_of, is_finished, sentence
from lastro.flows.permit.base import PERMIT, Base, code_of
from lastro.flows.permit.flow import OWNER, Release, beyond, profile, releases
from lastro.flows.permit.rulebook import KEPT_AS, Rulebook
from lastro.flows.permit.times import shown
from lastro.formats import Language
from lastro.reviews import Ask, Choice

_AUDIT = "PermitAuditRequested"
_ALL = 1_000_000

_AFFECTED = Wording("permit.affected", en="{headline} {reasons:sentences}", pt="{headline} {reasons:sentences}")
_NO_LONGER = Wording(
    "permit.no_longer",
    en="{permit} was released by {by} on {when}, and no longer meets its checks.",
    pt="{permit} foi liberada por {by} em {when}, e não atende mais às verificações.",
)
_ON_OLDER_KNOWLEDGE = Wording(
    "permit.older_knowledge",
    en="{permit} was released by {by} on {when}, on knowledge that has since been corrected or disputed.",
    pt="{permit} foi liberada por {by} em {when}, com informação que depois foi corrigida ou contestada.",
)
_HANDLED = Wording(
    "permit.handled",
    en="The notice is closed. That releases nothing.",
    pt="O aviso é encerrado. Isso não libera nada.",
)
_OTHER_KEY = Wording(
    "permit.other_key",
    en="The notice does not have this effect's key, by which the site tells a repeat.",
    pt="O aviso não traz a chave deste efeito, pela qual a unidade reconhece uma repetição.",
)
_OTHER_CONCERN = Wording(
    "permit.other_concern",
    en="It closes the notice of another permit, or without the evidence that raised it.",
    pt="Encerra o aviso de outra permissão, ou sem a evidência que o motivou.",
)


class Concern(Value):
    """It is the whole input of its case, so the same trouble is one case however often it is found."""

    assessment: Assessment
    """Only the findings that are cause for it."""
    headline: Reason
    release: Release | None = None
    late: bool = False
    """By what is known now, the checks were not met even when it was released."""

    @property
    def text(self) -> Reason:
        return _AFFECTED(headline=self.headline, reasons=[*map(sentence, self.assessment.findings)])

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        found = self.assessment.to_json(language)
        return {name: found[name] for name in ("permit", "decision", "reasons")} | {
            "text": self.headline.say(language),
            "release": self.release and self.release.to_json(),
            "late": self.late,
        }


class Notice(Value):
    key: str


class Handled(Value):
    permit: str
    citations: tuple[Citation, ...]
    """What the person was shown."""


@capability("permit.notify", version="1", effect=True)
def notify(key: str, permit: str, text: dict[str, str]) -> None:
    """Tell the site, with the text by language. This one only logs: register your own under the same name."""
    logging.getLogger("lastro").warning("Work permit %s needs attention. See `lastro permit notices`.", permit)


@role(calls=[notify], never="stop or release a permit", effect=Effect(gated=False, idempotent=True))
def notifier(concern: Concern, step: Step) -> Notice:
    text = {"en": concern.text.say("en"), "pt": concern.text.say("pt")}
    step.call(notify, step.key, code_of(concern.assessment.permit), text)
    return Notice(key=step.key)


@notifier.accept
def is_under_its_key(notice: Notice, step: Step) -> Iterator[Reason]:
    if notice.key != step.key:
        yield _OTHER_KEY()


# It reads nothing itself: `reads` is what the functions below may read, in finding the permits affected.
@role(reads=["facts"], never="close a notice that nobody has seen")
def follower(concern: Concern) -> Handled | Ask:
    handled = Handled(permit=concern.assessment.permit, citations=tuple(citations_of(concern.assessment.findings)))
    return Ask(concern.text, approve=Choice(_HANDLED(), handled), evidence=handled.citations)


@follower.accept
def closes_what_was_raised(handled: Handled, concern: Concern) -> Iterator[Reason]:
    if (handled.permit, [*handled.citations]) != (concern.assessment.permit, citations_of(concern.assessment.findings)):
        yield _OTHER_CONCERN()


permit_watch = Flow(
    "permit-watch", roles=[notifier, follower], goal=Handled, owner=OWNER, purpose="Have a person see to a permit."
)


@permit_watch.intake
def _about(concern: Concern, step: Step) -> Profile:
    late = [concern.release.case] if concern.late and concern.release else []
    return profile(Base.of_step(step), concern.assessment.permit, *late)


@permit_watch.on("KnowledgeUpdated", "TrainingExpired")
def _on_change(event: CloudEvent, step: Step) -> Iterator[Concern]:
    base, subject = Base.of_step(step), event.subject or ""
    if not subject or (event.type == "KnowledgeUpdated" and event.data.get("change") == "SUPERSEDED"):
        return  # the record that replaced it has an event of its own
    if subject == KEPT_AS:
        affected = base.permits()
    else:
        affected = [subject] if subject.startswith(f"{PERMIT}:") else base.permits_of(subject)
    for permit in affected:
        yield from _present(step, base, permit)
        yield from _past(step, base, permit)


@permit_watch.on("ClockTicked", "KNOWLEDGE_STALE", _AUDIT)
def _on_time(event: CloudEvent, step: Step) -> Iterator[Concern]:
    base = Base.of_step(step)
    for permit in base.permits():
        yield from _present(step, base, permit)
        yield from _past(step, base, permit) if event.type == _AUDIT else ()


def _present(step: Step, base: Base, permit: str) -> Iterator[Concern]:
    """A permit still being filled in lacks things as a matter of course, so only a released one is watched for that."""
    if is_finished(base, permit):
        return
    release = max(releases(step, permit), key=lambda each: each.at, default=None)
    found = assess(base, permit)
    if release:
        # A test made just before entry grows old during the work, as it should.
        aging = {rule.predicate for _, rule, _ in Rulebook.of(base).on(base.moment.date()) if rule.check == "done"}
        findings = [each for each in found.obstacles if not (each.outcome == "unclear" and each.topic in aging)]
        findings += filter(None, [beyond(base, release)])
        told = [each for concern in _past(step, base, permit) for each in concern.assessment.findings]
        findings, headline = [each for each in findings if each not in told], _released(_NO_LONGER, release, base)
    else:
        findings, headline = [each for each in found.findings if each.outcome in ("failed", "disputed")], found.headline
    if findings:
        yield Concern(
            assessment=Assessment(permit=permit, findings=tuple(findings)), headline=headline, release=release
        )


def _past(step: Step, base: Base, permit: str) -> Iterator[Concern]:
    """Each release, judged for its own moment by what is known now. Evidence that has only aged is no correction."""
    for release in releases(step, permit):
        findings = tuple(
            each
            for each in assess(base.on(release.at), permit).findings
            if each.outcome in ("failed", "disputed", "missing") and each.topic != "status"
        )
        if findings:
            headline = _released(_ON_OLDER_KNOWLEDGE, release, base)
            yield Concern(
                assessment=Assessment(permit=permit, findings=findings), headline=headline, release=release, late=True
            )


def _released(wording: Wording, release: Release, base: Base) -> Reason:
    return wording(permit=code_of(release.permit), by=release.signed_by, when=shown(release.at, base.zone))


def watch(lastro: Lastro) -> list[Case]:
    """Subscribe the tenant, with the principal's access roles, look at every permit now, and give the open notices."""
    lastro.events.subscribe(permit_watch, roles=lastro.principal.roles)
    lastro.events.add({"specversion": "1.0", "id": uuid.uuid4().hex, "source": "urn:lastro:permit", "type": _AUDIT})
    return notices(lastro)


def notices(lastro: Lastro) -> list[Case]:
    """The cases that wait for a person, the newest first, after sending what no worker has. Each has a `Concern`."""
    for each in lastro.cases.list(flow=permit_watch.name, status="queued", limit=_ALL):
        lastro.cases.resume(each.id)
    waiting = lastro.cases.list(flow=permit_watch.name, status="waiting", limit=_ALL)
    return [lastro.cases.get(each.id) for each in waiting]


def notices_json(cases: Iterable[Case], language: Language = "en") -> dict[str, Any]:
    found = ((case, concern) for case in cases if (concern := case.get(Concern)))
    return {"notices": [case.to_json(language) | concern.to_json(language) for case, concern in found]}
