"""What every request passes before any route is looked for, so that no route can forget it."""

from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lastro.core.wording import shows_internals
from lastro.server import problems, refusals
from lastro.server.access.roles import ADMIN
from lastro.server.site import Caller, Site
from lastro.server.throttle import Throttle

SESSION_COOKIE = "lastro_session"
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")

PUBLIC = frozenset({"/healthz", "/openapi.json", "/sign-in", "/sign-in/link"})
PUBLIC_FILES = "/static/public/"
"""Only what the sign-in page needs."""

_ANONYMOUS_BODY = 16_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
    " font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Gate:
    """Checks the host, the credential, the rate, the origin and the size, in that order, and explains any failure."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site, self._limits = app, site, site.config.server
        public = urlsplit(self._limits.url or "")
        self._hosts = {"localhost", *map(str.lower, self._limits.hosts), *filter(None, [public.hostname])}
        self._headers = _HEADERS | (
            {"Strict-Transport-Security": "max-age=31536000"} if public.scheme == "https" else {}
        )
        self._rate = Throttle(site.clock, self._limits.requests_per_minute, timedelta(minutes=1))
        self._anonymous_rate = Throttle(site.clock, self._limits.anonymous_per_minute, timedelta(minutes=1))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request, started = Request(scope), False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                for name, value in self._headers.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            detour = await self._admit(request, receive)
            await (detour or self._app)(scope, self._limited(request, receive), send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            if started:
                raise
            reply = await run_in_threadpool(problems.explain, request, error)
            await reply(scope, receive, send_guarded)

    async def _admit(self, request: Request, receive: Receive) -> Response | None:
        path = request.scope["path"]
        request.state.caller = None
        if path == "/healthz":  # a load balancer asks under a name of its own, and must always be answered
            return None
        if not self._is_own(request.headers.get("host", "")):
            raise refusals.WRONG_HOST()
        if caller := await self._identify(request):
            request.state.caller = caller
            shows_internals.set(ADMIN in caller.roles)  # for this request's task, and the threads that it uses
            self._rate.spend(f"{caller.tenant} {caller.credential.id}")
        else:
            self._anonymous_rate.spend(address_of(request))
        if caller is None and not is_public(path):
            if request.method == "GET" and (path == "/" or problems.wants_page(request)):
                return RedirectResponse(_sign_in_and_return(request), 303)
            if problems.wants_page(request) and self._is_same_origin(request):
                request.state.unsent = await self._unsent(request, receive)
            raise refusals.UNAUTHENTICATED()
        is_token = caller is not None and caller.credential.kind == "token"
        if request.method not in SAFE_METHODS and not is_token and not self._is_same_origin(request):
            raise refusals.FORGED()
        if "\0" in path or b"%00" in request.scope["query_string"]:  # PostgreSQL cannot compare such a text
            raise refusals.MALFORMED(problems="%00")
        return None

    async def _unsent(self, request: Request, receive: Receive) -> dict[str, str]:
        """The fields of a form that outlived its session, so that a page can give back what was typed."""
        if request.headers.get("content-type", "").lower().startswith("application/x-www-form-urlencoded"):
            with suppress(problems.Refusal):
                body = await Request(request.scope, self._limited(request, receive)).body()
                return dict(parse_qsl(body.decode(errors="replace")))
        return {}

    async def _identify(self, request: Request) -> Caller | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return await run_in_threadpool(self._site.identify, "token", token.strip())
        if session := request.cookies.get(SESSION_COOKIE):
            return await run_in_threadpool(self._site.identify, "session", session)
        return None

    def _is_own(self, header: str) -> bool:
        """A stranger can point a name of theirs at this machine, to pass for its origin. An address is safe."""
        name, _, port = header.lower().rpartition(":")
        name = (name if port.isdecimal() else header.lower()).strip("[]")
        try:
            return name in self._hosts or bool(ip_address(name))
        except ValueError:
            return False

    def _is_same_origin(self, request: Request) -> bool:
        """What sends neither header is not a browser, and carries nobody's cookie unawares."""
        if fetched_from := request.headers.get("sec-fetch-site"):
            return fetched_from in ("same-origin", "none")
        origin = request.headers.get("origin")
        return origin is None or origin == self._limits.url or origin.partition("://")[2] == request.headers["host"]

    def _limited(self, request: Request, receive: Receive) -> Receive:
        """Counts what arrives, since a streamed body declares no length. Uploads go to disk, and the rest to memory."""
        is_upload = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
        megabytes = self._limits.max_upload_mb if is_upload else self._limits.max_body_mb
        limit = megabytes * 1_000_000 if request.state.caller else _ANONYMOUS_BODY
        refusal = problems.Refusal(refusals.TOO_LARGE(kilobytes=limit // 1000))
        declared, received = request.headers.get("content-length", ""), 0
        if declared.isdecimal() and int(declared) > limit:
            raise refusal

        async def receive_counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise refusal
            return message

        return receive_counting


def is_public(path: str) -> bool:
    name = path.removeprefix(PUBLIC_FILES)
    return path in PUBLIC or (name != path and not any(mark in name for mark in ("/", "\\", "..")))


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def _sign_in_and_return(request: Request) -> str:
    here = f"{request.url.path}?{request.url.query}".rstrip("?")
    return "/sign-in" if here == "/" else f"/sign-in?{urlencode({'next': here})}"
