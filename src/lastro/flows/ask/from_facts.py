"""Status, expiry, reasons and history, worded by code from the same findings that decide a permit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from lastro import Citation, Lastro, Reason, Wording
from lastro.flows.ask.question import Question
from lastro.flows.ask.reply import Origin, Statement
from lastro.flows.permit import Finding
from lastro.flows.permit.assessment import assess, is_finished, sentence
from lastro.flows.permit.base import PERMIT, Base, code_of, plain
from lastro.flows.permit.credentials import KINDS
from lastro.flows.permit.runs import last_release
from lastro.flows.permit.standing import standing
from lastro.flows.permit.times import shown
from lastro.flows.permit.words import thing

_RELEASED = Wording("ask.released", en="It was released by {by} on {when}.", pt="Foi liberada por {by} em {when}.")
_UNSIGNED = Wording("ask.unsigned", en="Nobody has signed its release.", pt="Ninguém assinou sua liberação.")
_ABSENT = Wording("ask.absent", en="{who}, {what}: there is no evidence.", pt="{who}, {what}: não há evidência.")
_VERSION = Wording(
    "ask.version",
    en="On {when}, {source} said that {what} is {value} ({status}).",
    pt="Em {when}, {source} informou que {what} é {value} ({status}).",
)
_WITHDRAWN = Wording(
    "ask.withdrawn", en="On {when}, {source} withdrew {what}.", pt="Em {when}, {source} retirou {what}."
)


@dataclass(frozen=True)
class Teller:
    lastro: Lastro
    base: Base
    question: Question

    def tell(self, subject: str) -> list[Statement]:
        """Empty where there is no evidence."""
        if self.question.intent == "history":
            return list(self._history(subject))
        if subject.startswith(f"{PERMIT}:"):
            return list(self._permit(subject)) if self.base.about(subject) else []
        if self._is_about_permits():
            every = self.base.permits_of(subject)
            current = [each for each in every if not is_finished(self.base, each)]
            return [statement for each in current or every for statement in self._permit(each)]
        return self._person(subject)

    def _person(self, subject: str) -> list[Statement]:
        """What was asked and is not on record comes first, or the rest would pass for its answer."""
        found = [each for each in standing(self.base, subject) if self._is_asked(each.topic)]
        held = [(kind, plain(code)) for kind, _, code in (each.topic.partition(":") for each in found)]
        asked = list(
            product([each for each in self.question.topics if each in KINDS] or [""], self.question.codes or [""])
        )
        absent = [(kind, code) for kind, code in asked if not any(kind in ("", k) and code in ("", c) for k, c in held)]
        if absent == asked:
            return []
        who, things = self.base.name(subject), (thing(f"{kind}:{code}") if kind else code for kind, code in absent)
        return [*(Statement(_ABSENT(who=who, what=each)) for each in things), *map(self._said, found)]

    def _is_about_permits(self) -> bool:
        topics = self.question.topics
        return "permit" in topics or (self.question.intent == "reasons" and not (topics or self.question.codes))

    def _is_asked(self, topic: str) -> bool:
        """`topic` may also be a predicate."""
        kind, _, code = topic.partition(".")[0].partition(":")
        kinds, codes = [each for each in self.question.topics if each in KINDS], self.question.codes
        is_general = kind == "aso" and not code and kind in kinds
        return (not kinds or kind in kinds) and (not codes or is_general or plain(code) in codes)

    def _permit(self, permit: str) -> Iterator[Statement]:
        assessment = assess(self.base, permit)
        yield Statement(assessment.headline)
        if released := last_release(self.lastro, permit, at=self.base.at, known_at=self.base.known_at):
            yield Statement(_RELEASED(by=released.signed_by, when=shown(released.at, self.base.zone)))
        elif not assessment.obstacles:
            yield Statement(_UNSIGNED())
        findings: Sequence[Finding] = assessment.reasons
        if self.question.codes or set(self.question.topics) & set(KINDS):
            findings = [each for each in assessment.findings if each.outcome != "met" or self._is_asked(each.topic)]
        elif self.question.intent in ("status", "expiry"):
            own = ("status", "window", "activity")
            findings = [
                each
                for each in assessment.findings
                if each.outcome != "met"
                or (each.subject == permit and each.topic in own)
                or (self.question.intent == "expiry" and each.until)
            ] or findings
        yield from map(self._said, findings)

    def _history(self, subject: str) -> Iterator[Statement]:
        period, zone = self.question.period, self.base.zone
        for version in self.lastro.facts.history(subject, known_at=self.base.known_at):
            record, recorded = version.record, min(each.recorded_at for each in version.statements)
            is_then = not period or period.first <= recorded.astimezone(zone).date() <= period.last
            if is_then and not record.is_advisory and self._is_asked(record.predicate):
                what = f"{code_of(subject)} {record.predicate}"
                said = {"when": shown(recorded, zone), "source": record.source.id, "what": what}
                is_gone = record.value is None
                text = _WITHDRAWN(**said) if is_gone else _VERSION(**said, value=record.value, status=record.status)
                yield statement(self.lastro, self.base, text, [record.cite()])

    def _said(self, finding: Finding) -> Statement:
        return statement(self.lastro, self.base, sentence(finding), finding.citations)


def statement(lastro: Lastro, base: Base, text: Reason, facts: Iterable[Citation]) -> Statement:
    """With each source, and the age of what it said."""
    citations = tuple(facts)
    records = [lastro.facts.show(each.version, at=base.at, known_at=base.known_at).record for each in citations]
    oldest = {each.source.id: each for each in sorted(records, key=lambda each: (each.freshness == "STALE", each.age))}
    origins = tuple(Origin(source, record.age, record.freshness) for source, record in sorted(oldest.items()))
    return Statement(text, citations, origins)
