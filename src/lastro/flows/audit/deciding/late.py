"""Documents that come after the audit: adding them to a request, and keeping them when the lot is audited again."""

from collections.abc import Mapping, Sequence

from lastro import File
from lastro.flows.audit.deciding import refusals
from lastro.flows.audit.request import Late, Request


def with_files(request: Request, files: Mapping[str, Sequence[File]], *, replace: bool) -> Request:
    """`files` are by the request's fields. With `replace`, each takes the place of its namesake."""
    for part, file in ((part, file) for part, late in files.items() for file in late):
        if _has(request, part, file):
            continue
        if (namesake := _namesake(request, part, file)) and not replace:
            raise refusals.NAME_TAKEN(file=file.name)
        before = [digest for each in request.late if namesake and each.sha256 == namesake for digest in each.replaces]
        replaced = (namesake, *before) if namesake else ()
        request = _with(request, file, Late(part=part, sha256=file.sha256, replaces=replaced))
    return request


def with_late_files_of(earlier: Request, request: Request) -> Request:
    """A new namesake prevails over a late file, and a part that now comes from the knowledge base takes none."""
    for late in earlier.late:
        file = next((each for each in getattr(earlier, late.part) if each.sha256 == late.sha256), None)
        from_the_base = late.part == "contract" and not request.contract and _had_its_own_contract(earlier, request)
        if not file or from_the_base or _has(request, late.part, file):
            continue
        if _namesake(request, late.part, file) in (None, *late.replaces):
            request = _with(request, file, late)
    return request


def _had_its_own_contract(earlier: Request, request: Request) -> bool:
    late = {each.sha256 for each in earlier.late}
    return request.contract_from is not None or any(file.sha256 not in late for file in earlier.contract)


def _has(request: Request, part: str, file: File) -> bool:
    return any(each.sha256 == file.sha256 for each in getattr(request, part))


def _namesake(request: Request, part: str, file: File) -> str | None:
    return next((each.sha256 for each in getattr(request, part) if each.name == file.name), None)


def _with(request: Request, file: File, late: Late) -> Request:
    files = {each.name: each for each in getattr(request, late.part)} | {file.name: file}
    return Request.model_validate(dict(request) | {late.part: tuple(files.values()), "late": (*request.late, late)})
