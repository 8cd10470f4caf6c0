"""Two flows over one assessment: explaining a permit, and releasing it on a person's signature."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from typing import Any, ClassVar

from lastro import CannotTell, Citation, Effect, Flow, Profile, Reason, Step, Value, Wording, role
from lastro.capabilities import Withheld
from lastro.flows.permit import words as say
from lastro.flows.permit.assessment import Assessment, assess, citations_of, sentence
from lastro.flows.permit.base import ROLES, Base, code_of
from lastro.flows.permit.evidence import Finding, RuleRef
from lastro.flows.permit.scope import terms_of
from lastro.reviews import Approval

OWNER = "safety"
NORMS = ("documents", "norms", "normas")
"""The collections in which the NRs' own text is looked for."""

_SIGN = Wording(
    "permit.sign",
    en="Release {permit}? All {count} checks are met, and they are made again when you sign.",
    pt="Liberar {permit}? As {count} verificações foram atendidas, e serão refeitas quando você assinar.",
)
_WITHHELD = Wording("permit.withheld", en="{headline} {reasons:sentences}", pt="{headline} {reasons:sentences}")
_CHANGED = Wording(
    "permit.changed",
    en="{permit} was not released: its evidence changed as it was being signed. Ask again.",
    pt="{permit} não foi liberada: a evidência mudou durante a assinatura. Peça de novo.",
)
_UNCITED = Wording(
    "permit.uncited", en="It is called releasable on no evidence.", pt="Foi dada como liberável sem evidência."
)
_ALTERED = Wording(
    "permit.altered",
    en="The explanation changes a finding, or quotes a rule that no finding applies.",
    pt="A explicação altera uma constatação, ou cita regra que nenhuma delas aplica.",
)
_NOT_AS_SIGNED = Wording(
    "permit.not_as_signed",
    en="The release is not of the permit that was cleared, or lacks its evidence or a signature.",
    pt="A liberação não é da permissão verificada, ou lhe falta a evidência ou a assinatura.",
)


class Request(Value):
    permit: str
    at: str | None = None
    known_at: str | None = None
    seen: str = ""
    """Private. The digest of the assessment when it was asked for. The clock can change that while no fact does."""


class ReleaseRequest(Value):
    """It takes no times: a release is always of now."""

    permit: str
    seen: str = ""
    attempt: int = 1


class Quoted(Value):
    rule: RuleRef
    citation: Citation


class Explanation(Value):
    answer_fields: ClassVar = ("assessment.decision", "assessment.findings.topic", "assessment.findings.outcome")
    """Private."""

    assessment: Assessment
    quotes: tuple[Quoted, ...]
    """The NRs' own words, for the rules whose edition is in the base."""


class Cleared(Value):
    assessment: Assessment


class Release(Value):
    permit: str
    case: str
    signed_by: str
    at: datetime
    covers: tuple[str, ...]
    """Private. The crew, the requirements and the window that were signed for, each as a predicate and its value."""

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(Release.model_fields))


class Released(Release):
    citations: tuple[Citation, ...]
    """The facts that it rested on. Only its own case keeps them, under that case's access roles."""


@role(reads=["facts"], never="release a permit, or take a side in a conflict")
def assessor(request: Request, step: Step) -> Assessment:
    base = Base.of_step(step, request.at, request.known_at)
    assessment = assess(base, base.permit(request.permit))
    if assessment.decision == "requires_review":
        for each in assessment.obstacles:
            step.leave_open(sentence(each))
    return assessment


@assessor.accept
def releases_only_on_evidence(assessment: Assessment) -> Iterator[Reason]:
    if assessment.decision == "releasable" and not any(each.citations for each in assessment.findings):
        yield _UNCITED()


@role(reads=NORMS, never="change a finding")
def librarian(request: Request, assessment: Assessment, step: Step) -> Explanation:
    rules = dict.fromkeys(each.rule for each in assessment.findings if each.rule)
    quotes = []
    step.set_aside_uncited()
    for edition in step.documents(at=request.at or step.now()):
        if wanted := [each for each in rules if _is_text_of(each, f"{edition.id} {edition.title}", edition.label)]:
            source = step.open(edition)
            first = {passage.clause: passage for passage in reversed(source.passages())}
            quotes += [
                Quoted(rule=each, citation=source.cite(first[each.item])) for each in wanted if each.item in first
            ]
    return Explanation(assessment=assessment, quotes=tuple(quotes))


@librarian.accept
def only_adds_the_rules(explanation: Explanation, assessment: Assessment) -> Iterator[Reason]:
    applied = {each.rule for each in assessment.findings}
    if explanation.assessment != assessment or any(each.rule not in applied for each in explanation.quotes):
        yield _ALTERED()


@role(reads=["facts"], never="let a permit through with a check that is not met")
def gatekeeper(request: ReleaseRequest, step: Step) -> Cleared | CannotTell:
    base = Base.of_step(step)
    assessment = assess(base, base.permit(request.permit))
    return Cleared(assessment=assessment) if assessment.decision == "releasable" else CannotTell(_why_not(assessment))


@gatekeeper.accept
def leaves_no_obstacle(cleared: Cleared) -> Iterator[Reason]:
    yield from map(sentence, cleared.assessment.obstacles)


def _question(cleared: Cleared) -> Reason:
    return _SIGN(permit=code_of(cleared.assessment.permit), count=len(cleared.assessment.findings))


@role(
    reads=["facts"],
    never="release what a person has not signed",
    effect=Effect(idempotent=True, send_within=60),
    approval=Approval(question=_question),
)
def releaser(cleared: Cleared, step: Step) -> Released:
    permit, evidence = cleared.assessment.permit, tuple(citations_of(cleared.assessment.findings))
    if done := [each for each in releases(step, permit) if each.case == step.case]:
        return Released(**dict(done[0]), citations=evidence)
    # The engine has re-read the facts and asked the gate. Only this sees what the clock alone has changed.
    if (now := assess(Base.of_step(step), permit)).decision != "releasable":
        raise Withheld(_why_not(now))
    signer = next(each.by for each in reversed(step.decisions) if each.choice == "approve")
    covers = tuple(terms_of(Base.of_step(step), permit))
    release = Release(permit=permit, case=step.case, signed_by=signer, at=step.now(), covers=covers)
    if now != cleared.assessment or not step.claim([(release, [_key(permit, len(list(releases(step, permit))))])]):
        raise Withheld(_CHANGED(permit=code_of(permit)))
    return Released(**dict(release), citations=evidence)


@releaser.accept
def is_what_was_signed(release: Released, cleared: Cleared) -> Iterator[Reason]:
    signed_for = cleared.assessment.permit, citations_of(cleared.assessment.findings)
    if (release.permit, [*release.citations]) != signed_for or not release.signed_by:
        yield _NOT_AS_SIGNED()


def releases(step: Step, permit: str) -> Iterator[Release]:
    """Oldest first. A permit that is revalidated has several."""
    for number in count():
        if not (found := step.claimed(Release, [_key(permit, number)])):
            return
        yield from found.values()


def beyond(base: Base, release: Release) -> Finding | None:
    """What the permit has gained since it was signed."""
    added = {term: each for term, each in terms_of(base, release.permit).items() if term not in release.covers}
    if not added:
        return None
    changes = [base.name(str(each.value)) if each.predicate in ROLES else term for term, each in added.items()]
    reason = say.ABOUT(who=code_of(release.permit), what=say.SIGNATURE(), reason=say.UNSIGNED(changes=changes))
    citations = tuple(each.cite() for each in added.values())
    return Finding(outcome="missing", topic="signature", subject=release.permit, reason=reason, citations=citations)


permit = Flow(
    "permit",
    roles=[assessor, librarian],
    goal=Explanation,
    owner=OWNER,
    purpose="Say whether a permit can be released.",
)
permit_release = Flow(
    "permit-release", roles=[gatekeeper, releaser], goal=Released, owner=OWNER, purpose="Release a permit, once signed."
)


@permit.intake
def _about_a_check(request: Request, step: Step) -> Profile:
    base = Base.of_step(step, request.at, request.known_at)
    return profile(base, base.permit(request.permit), request.at or "", request.known_at or "")


@permit_release.intake
def _about_a_release(request: ReleaseRequest, step: Step) -> Profile:
    base = Base.of_step(step)
    return profile(base, base.permit(request.permit))


def profile(base: Base, permit: str, *qualifiers: str) -> Profile:
    people = sorted({str(link.value) for links in base.crew(permit).values() for link in links})
    return Profile(key=" ".join([permit, *qualifiers]), label=code_of(permit), subjects=people, criticality="critical")


def _why_not(assessment: Assessment) -> Reason:
    return _WITHHELD(headline=assessment.headline, reasons=[*map(sentence, assessment.obstacles)])


def _key(permit: str, number: int) -> str:
    return f"permit/release/{number}/{permit}"


def _is_text_of(rule: RuleRef, name: str, label: str | None) -> bool:
    """Another edition may number its items otherwise, so a text that names its own must name the rule's."""
    if not (norm := re.fullmatch(r"NR-0*(\d+)", rule.norm)):
        return False
    is_named = re.search(rf"(?i)(?<![a-z])NR[\s_-]*0*{norm[1]}(?!\d)", name)
    return bool(is_named) and (not label or _numbers(rule.edition) <= _numbers(label))


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", text.replace(".", "")))
