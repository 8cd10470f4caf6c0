"""Work permits. A check and a release always read current data, so they run within the request."""

from collections.abc import Iterable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Response

from lastro.cases.case import Case
from lastro.cases.files import File
from lastro.core.wording import Language
from lastro.flows import permit as permits
from lastro.flows.permit import standing, watching
from lastro.flows.permit.rulebook import adopt_rules, rules_of
from lastro.flows.permit.runs import assessment_of, awaiting_signature, check_json, release_json
from lastro.flows.permit.uploads import require_whole, write_templates
from lastro.flows.permit.watching import notices_json
from lastro.knowledge.facts.fields import length_of
from lastro.server import downloads, forms, sight
from lastro.server.api import shapes
from lastro.server.api.asking import AsRole, At, Body, KnownAt, Upload, acting, sent, takes
from lastro.server.api.replies import Json, Once
from lastro.server.callers import Administrator, Attester, Curator, Decider, Lang, Reader, Runner
from lastro.server.site import Caller
from lastro.server.uploads import scratch

router = APIRouter(prefix="/permits", tags=["permits"])

_Rules = shapes.having("Rules", rules=list[shapes.Object], changed=list[str], files=list[str])
_Notices = shapes.having("Notices", notices=list[shapes.Case])
_Loaded = shapes.having("Loaded", files=list[shapes.Object], verified_by=str | None)


class Assessment(shapes.Case):
    decision: Literal["releasable", "blocked", "requires_review"]
    reasons: list[shapes.Object]
    release: shapes.Object | None


class Signature(Body):
    reason: str
    """What you saw, such as the site inspected."""


class RuleFiles(Upload):
    files: tuple[File, ...]


class Sheets(Upload):
    files: tuple[File, ...]
    """Filled templates, each under its template's name."""
    verified: bool = False
    """You checked them against the papers."""
    until: str | None = None


@router.post("/{permit}/check", response_model=Assessment | shapes.Case)
def check_permit(
    caller: Runner, permit: str, language: Lang, at: At = None, known_at: KnownAt = None, as_role: AsRole = None
) -> Json:
    """Whether it can be released, with every reason cited. It releases nothing."""
    forms.find(caller, permits.permit.name)
    lastro = acting(caller, as_role)
    return Json(check_json(lastro, permits.check(lastro, permit, at=at, known_at=known_at), language))


@router.post("/{permit}/release", response_model=Assessment)
def release_permit(caller: Runner, permit: str, language: Lang, as_role: AsRole = None) -> Json:
    """Ask for the signature that releases it, if every check is met."""
    lastro = acting(caller, as_role)
    case = forms.find(caller, permits.permit_release.name).start(lastro, {"permit": permit})
    return Json(release_json(case, assessment_of(lastro, permit), language))


@router.post("/{permit}/sign", response_model=Assessment)
def sign_permit(caller: Decider, permit: str, body: Signature, language: Lang) -> Json:
    """Sign a release that someone else asked for. Every check is made again at this moment."""
    lastro = caller.lastro
    waiting, review = awaiting_signature(lastro, permit)
    sight.decide(caller, review, "approve", reason=body.reason)
    return Json(release_json(lastro.cases.resume(waiting), assessment_of(lastro, permit), language))


@router.get("/expiring", response_model=shapes.having("Expiring", expiring=list[shapes.Object]))
def list_expiring(caller: Reader, language: Lang, within: str = "30d", at: At = None, as_role: AsRole = None) -> Json:
    """The trainings, exams, authorisations and equipment that run out soon."""
    found = standing.expiring(acting(caller, as_role), length_of(within, "within"), at=at)
    return Json({"expiring": [each.to_json(language) for each in found]})


@router.get("/notices", response_model=_Notices)
def list_permit_notices(caller: Reader, language: Lang) -> Json:
    """The permits affected by a change, and those released on knowledge that was since corrected."""
    return _notices(caller, watching.notices(caller.lastro), language)


@router.post("/watch", response_model=_Notices)
def watch_permits(caller: Administrator, language: Lang, as_role: AsRole = None) -> Json:
    """From now on, have changes and the clock open a case for each permit affected. Look at them all now."""
    forms.find(caller, permits.permit.name)
    return _notices(caller, watching.watch(acting(caller, as_role)), language)


@router.get("/rules", response_model=_Rules)
def list_permit_rules(caller: Reader, at: At = None) -> Json:
    """The rules in force, and the names of their files."""
    return _rules(caller, at, changed=[])


@router.get("/rules/{file}", response_class=Response, responses=shapes.BYTES)
def download_permit_rules(caller: Reader, file: str) -> Response:
    """One norm's rules, such as NR-35.yaml, to change them."""
    if text := rules_of(caller.lastro)[0].texts.get(file.removesuffix(".yaml")):
        return downloads.download(file, text.encode())
    raise downloads.NO_SUCH_FILE(owner="/v1/permits/rules", name=file)


@router.post("/rules", response_model=_Rules, openapi_extra=takes(RuleFiles))
def load_permit_rules(caller: Curator, body: Annotated[RuleFiles, Depends(sent(RuleFiles))]) -> Json:
    """Make these files the site's rules, all or none."""
    with scratch() as folder:
        folder.put_all(body.files)
        return _rules(caller, None, changed=adopt_rules(caller.lastro, folder.path, by=caller.name))


@router.get("/templates", response_class=Response, responses=shapes.BYTES)
def download_permit_templates(caller: Reader) -> Response:
    """The blank spreadsheets, as a zip."""
    with scratch() as folder:
        return downloads.zipped("modelos.zip", {each.name: each.read_bytes() for each in write_templates(folder.path)})


@router.post("/sheets", response_model=_Loaded, openapi_extra=takes(Sheets))
def load_permit_sheets(
    caller: Attester, body: Annotated[Sheets, Depends(sent(Sheets))], once: Once, as_role: AsRole = None
) -> Json:
    """Take in filled templates. They count for a release once a person has verified them."""

    def load() -> shapes.Object:
        by = caller.name if body.verified else None
        with scratch() as folder:
            loaded = permits.load(
                acting(caller, as_role), *folder.put_all(body.files), verified_by=by, until=body.until
            )
            require_whole(loaded)
            return {"files": folder.hidden([each.to_json() for each in loaded]), "verified_by": by}

    return once(load)


def _rules(caller: Caller, at: str | None, *, changed: list[str]) -> Json:
    book, day = rules_of(caller.lastro, at)
    rules = [each.ref.model_dump() for each in book.on(day)]
    return Json({"rules": rules, "changed": changed, "files": [f"{name}.yaml" for name in book.texts]})


def _notices(caller: Caller, cases: Iterable[Case], language: Language) -> Json:
    return Json(notices_json((each for each in cases if sight.may_see(caller.lastro, each.id)), language))
