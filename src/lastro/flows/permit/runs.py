"""Checking, releasing and signing, always on current data."""

from itertools import count
from typing import Any

from lastro import Case, Lastro, Problem
from lastro.facts import When, parse_when
from lastro.flows.permit.assessment import Assessment, assess
from lastro.flows.permit.base import Base, code_of
from lastro.flows.permit.evidence import Finding
from lastro.flows.permit.flow import Explanation, Release, ReleaseRequest, Request, beyond, permit, permit_release
from lastro.formats import Language

_ALL = 1_000_000

_NOT_ASKED = Problem(
    "permit_not_awaiting",
    en=(
        "No release of {id} is waiting for a signature.",
        "Someone else asks for it with `lastro permit release {id}`.",
    ),
    pt=("Nenhuma liberação de {id} aguarda assinatura.", "Outra pessoa a pede com `lastro permit release {id}`."),
)


def check(
    lastro: Lastro, id: str, *, at: When | None = None, known_at: When | None = None, detach: bool = False
) -> Case:
    """A case whose result is an `Explanation`. It releases nothing."""
    valid, known = (None if each is None else parse_when(each).isoformat() for each in (at, known_at))
    base = Base.of(lastro, valid, known)
    id = base.permit(id)
    if not detach:
        for earlier in _cases(lastro, permit.name, id, "running", "queued"):
            lastro.cases.resume(earlier)
    request = Request(permit=id, at=valid, known_at=known, seen=assess(base, id).digest)
    return (lastro.cases.submit if detach else lastro.run)(permit, request)


def release(lastro: Lastro, id: str) -> Case:
    """Ask for a signature, if every check is met. Once it is signed, the case's result is a `Released`."""
    base = Base.of(lastro)
    id = base.permit(id)
    assessment = assess(base, id)
    for attempt in count(1):
        case = lastro.run(permit_release, ReleaseRequest(permit=id, seen=assessment.digest, attempt=attempt))
        is_spent = case.repeated and not case.result and case.status in ("partial", "cancelled")
        if not (is_spent and assessment.decision == "releasable"):
            break
    return case


def sign(lastro: Lastro, id: str, *, by: str, reason: str) -> Case:
    """Approve the release that is waiting, and carry it out if everything still holds."""
    case, review = awaiting_signature(lastro, id)
    lastro.reviews.decide(review, "approve", by=by, reason=reason)
    return lastro.cases.resume(case)


def awaiting_signature(lastro: Lastro, id: str) -> tuple[str, str]:
    """The case of the release that is waiting, and its review."""
    id = Base.of(lastro).permit(id)
    for case in map(lastro.cases.get, _cases(lastro, permit_release.name, id, "waiting")):
        for review in (each for each in case.reviews if "approve" in each.choices):
            return case.id, review.id
    raise _NOT_ASKED(id=code_of(id))


def last_release(lastro: Lastro, id: str, *, at: When | None = None, known_at: When | None = None) -> Release | None:
    """The latest one by both times."""
    base = Base.of(lastro, at, known_at)
    limit = min(base.moment, base.on(base.known_at).moment)
    results = (lastro.cases.get(each).result for each in _cases(lastro, permit_release.name, id, "completed"))
    return max((each for each in results if each and each.at <= limit), key=lambda each: each.at, default=None)


def unsigned(
    lastro: Lastro, release: Release, *, at: When | None = None, known_at: When | None = None
) -> Finding | None:
    """Whoever or whatever the permit has gained since that release, which does not cover it."""
    return beyond(Base.of(lastro, at, known_at), release)


def coverage(lastro: Lastro, check: Case) -> tuple[Release | None, Finding | None]:
    """For a check that has its result, and by its times: the permit's last release, and what that does not cover."""
    asked = check.get(Request)
    assert asked
    released = last_release(lastro, asked.permit, at=asked.at, known_at=asked.known_at)
    return released, unsigned(lastro, released, at=asked.at, known_at=asked.known_at) if released else None


def check_json(lastro: Lastro, check: Case, language: Language = "en") -> dict[str, Any]:
    if not check.result:
        return check.to_json(language)
    released, uncovered = coverage(lastro, check)
    return {
        **check.to_json(language),
        **explanation_json(check.result, language),
        "unsigned": uncovered and uncovered.reason.say(language),
        "release": released and released.to_json(),
    }


def release_json(case: Case, assessment: Assessment, language: Language = "en") -> dict[str, Any]:
    released = {"release": case.result and case.result.to_json()}
    return case.to_json(language) | assessment.to_json(language) | released


def explanation_json(explanation: Explanation, language: Language = "en") -> dict[str, Any]:
    """Each reason cites its facts, and then the NR's own words."""
    document = explanation.assessment.to_json(language)
    for finding in (*document["reasons"], *document["checks"]):
        quoted = (each for each in explanation.quotes if each.rule.model_dump() == finding["rule"])
        finding["citations"] += [each.citation.to_json() for each in quoted]
    return document


def assessment_of(lastro: Lastro, id: str) -> Assessment:
    """As of now, with no case."""
    base = Base.of(lastro)
    return assess(base, base.permit(id))


def _cases(lastro: Lastro, flow: str, id: str, *statuses: Any) -> list[str]:
    found = (each for status in statuses for each in lastro.cases.list(flow=flow, status=status, limit=_ALL))
    return [each.id for each in found if each.label == code_of(id)]
