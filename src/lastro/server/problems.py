"""The one place where an error becomes a reply: an RFC 9457 problem with the command line's code, or a page."""

import logging
import re
import secrets
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lastro.core.errors import InputError, LastroError
from lastro.core.faults import fault_of
from lastro.core.wording import Language, Wording, default_language, language_of
from lastro.server import refusals

MEDIA_TYPE = "application/problem+json"
LANGUAGE_COOKIE = "lastro_lang"

_CODES = {
    400: "host_refused",
    401: "unauthenticated sign_in_failed link_spent",
    403: "forbidden role_not_held csrf not_a_user demand_not_yours review_own_request fact_own_correction"
    " fact_side_unseen capability_denied undeclared_file case_restricted demand_not_sent_by_you"
    " knowledge_restricted demand_restricted earlier_case_restricted flow_restricted",
    404: "not_found document_not_here flow_not_offered",
    405: "method_not_allowed",
    409: "review_decided review_outdated review_withdrawn demand_taken demand_answered demand_withdrawn"
    " demand_not_taken demand_key_in_use case_ended case_contended documents_contended erasure_held"
    " idempotency_key_busy console_would_replace",
    410: "case_erased idempotency_answer_erased",
    413: "request_too_large",
    429: "too_many_requests",
    501: "missing_extra model_turned_off",
    502: "connector_failed http_failed model_unavailable",
    503: "store_failed",
}
STATUSES = {code: status for status, codes in _CODES.items() for code in codes.split()}
"""Of the other codes, one that ends in `_not_found` is 404, bad input is 422, and the rest are 500."""

_OPTION = re.compile(r"(?<![\w/-])--([a-z][a-z-]*)")
_COMMAND = re.compile(r"`lastro |--(db|tenant|global)\b")
_SEE_THE_API = Wording(
    "server.see_the_api",
    en="Check what you sent. /openapi.json describes the API.",
    pt="Confira o que enviou. /openapi.json descreve a API.",
)

_AT = Wording("request.fault_at", en="{place}: {fault}", pt="{place}: {fault}")

_logger = logging.getLogger("lastro")


def status_of(error: LastroError) -> int:
    if error.code in STATUSES:
        return STATUSES[error.code]
    return 500 if not isinstance(error, InputError) else 404 if error.code.endswith("_not_found") else 422


def language(request: Request) -> Language:
    """From `?lang=`, the console's cookie or `Accept-Language`, else the server's own."""
    accepted = request.headers.get("accept-language", "").split(",")
    for name in (request.query_params.get("lang", ""), request.cookies.get(LANGUAGE_COOKIE, ""), *accepted):
        if name.strip().lower().startswith(("pt", "en")):
            return language_of(name.strip())
    return default_language()


def wants_page(request: Request) -> bool:
    is_for_programs = request.scope["path"].split("/")[1:2] in (["v1"], ["mcp"], ["metrics"])
    return not is_for_programs and "text/html" in request.headers.get("accept", "")


def explain(request: Request, raised: Exception) -> Response:
    error, status = _explained(raised)
    if status >= 500 and status != 501:  # its own words may name a path, a host or the store, so only the log gets them
        trace = secrets.token_hex(6)
        _logger.error("Request %s failed: %s", trace, error.code, exc_info=raised)
        shown = refusals.FAILED(trace=trace)
    else:
        shown = error
    headers = headers_of(error) | (getattr(raised, "headers", None) or {})
    if wants_page(request):
        page: Response = request.app.state.error_page(request, shown, status)
        page.headers.update(headers)
        return page
    words = for_a_program(shown, language(request))
    problem = {
        "type": f"urn:lastro:problem:{error.code}",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": words["message"].encode(errors="replace").decode(),
        "code": error.code,
        "hint": words["hint"].encode(errors="replace").decode(),
    }
    return JSONResponse(problem, status, headers, MEDIA_TYPE)


def for_a_program(error: LastroError, language: Language) -> dict[str, str]:
    """Its JSON, with each option called by its field's name, and without advice on which command to run."""
    words = error.to_json(language)
    if not isinstance(error, InputError):  # that is for the operator to mend
        return words
    advice = [each for each in re.split(r"(?<=[.?]) ", words["hint"]) if not _COMMAND.search(each)]
    words["hint"] = " ".join(advice) or _SEE_THE_API().say(language)
    for part in ("message", "hint"):
        words[part] = _OPTION.sub(lambda option: f"`{option[1].replace('-', '_')}`", words[part])
    return words


class Refusal(HTTPException):
    """Carries an error through the framework's parsers, which would take any other for a malformed body."""

    def __init__(self, error: LastroError) -> None:
        super().__init__(status_of(error))
        self.error = error


def _explained(raised: Exception) -> tuple[LastroError, int]:
    match raised:
        case Refusal(error=error) | (LastroError() as error):
            return error, status_of(error)
        case RequestValidationError():
            found = [_AT(place=".".join(map(str, each["loc"])), fault=fault_of(each)) for each in raised.errors()[:5]]
            return refusals.MALFORMED(problems=found), 422
        case HTTPException(status_code=404):
            return refusals.NO_ROUTE(), 404
        case HTTPException(status_code=405):
            return refusals.WRONG_METHOD(), 405
        case HTTPException():
            return refusals.MALFORMED(problems=raised.detail.rstrip(".")), raised.status_code
    return refusals.FAILED(trace=""), 500


def headers_of(error: LastroError) -> dict[str, str]:
    if refusals.TOO_MANY.describes(error):
        return {"Retry-After": str(error.message.values["seconds"])}
    return {"WWW-Authenticate": "Bearer"} if status_of(error) == 401 else {}
