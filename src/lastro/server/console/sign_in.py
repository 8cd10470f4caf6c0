"""Signing in and out, and choosing a password."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Request
from fastapi import Form as Posted
from starlette.responses import RedirectResponse, Response

from lastro.core.errors import InputError, LastroError
from lastro.core.wording import Reason, Wording
from lastro.server import problems, refusals
from lastro.server.access.users import SHORTEST_PASSWORD
from lastro.server.callers import Anyone, TheSite
from lastro.server.console.frame import remembering
from lastro.server.console.links import local
from lastro.server.console.rendering import render
from lastro.server.gate import SESSION_COOKIE, address_of
from lastro.server.site import Caller, Site

router = APIRouter()

Text = Annotated[str, Posted()]


_SIGN_IN = Wording("sign_in.title", en="Sign in", pt="Entrar")
_NAME = Wording("sign_in.name", en="Name", pt="Usuário")
_PASSWORD = Wording("sign_in.password", en="Password", pt="Senha")
_GO_ON = Wording("sign_in.go_on", en="Continue as {name}", pt="Continuar como {name}")
_CHOOSE = Wording("sign_in.choose", en="Choose a password", pt="Escolha uma senha")
_CURRENT = Wording("sign_in.current", en="Current password", pt="Senha atual")
_NEW = Wording(
    "sign_in.new", en="New password ({least} characters or more)", pt="Nova senha ({least} caracteres ou mais)"
)
_AGAIN = Wording("sign_in.again", en="The new password again", pt="Repita a nova senha")
_SAVE = Wording("sign_in.save", en="Save", pt="Salvar")


@dataclass(frozen=True)
class Input:
    name: str
    type: Literal["text", "password"]
    label: Reason
    autocomplete: str
    value: str = ""


@dataclass(frozen=True)
class Form:
    title: Reason
    action: str
    submit: Reason
    inputs: tuple[Input, ...] = ()
    hidden: dict[str, str] = field(default_factory=dict)
    error: LastroError | None = None


@router.get("/sign-in")
def sign_in_page(request: Request, next: str = "/") -> Response:
    return _show(request, _sign_in_form(next))


@router.post("/sign-in")
def sign_in(request: Request, site: TheSite, name: Text = "", password: Text = "", next: Text = "/") -> Response:
    try:
        return _enter(request, site, site.sessions.by_password(name, password, address_of(request)), next)
    except InputError as error:
        return _show(request, _sign_in_form(next, name), error)


@router.get("/sign-in/link")
def link_page(request: Request, site: TheSite, code: str = "", next: str = "/") -> Response:
    """It only asks, since mail scanners and chat previews open links too."""
    if (holder := site.identify("link", code)) is None:
        return _show(request, _sign_in_form(), refusals.SPENT_LINK())
    hidden = {"code": code, "next": next}
    return _show(request, Form(_SIGN_IN(), "/sign-in/link", _GO_ON(name=holder.name), hidden=hidden))


@router.post("/sign-in/link")
def use_link(request: Request, site: TheSite, code: Text = "", next: Text = "/") -> Response:
    try:
        return _enter(request, site, site.sessions.by_link(code), next)
    except InputError as error:
        return _show(request, _sign_in_form(), error)


@router.post("/sign-out")
def sign_out(caller: Anyone) -> Response:
    caller.site.sessions.end(caller.credential)
    reply = RedirectResponse("/sign-in", 303)
    reply.delete_cookie(SESSION_COOKIE)
    return reply


@router.get("/account/password")
def password_page(request: Request, caller: Anyone) -> Response:
    return _show(request, _password_form(caller))


@router.post("/account/password")
def change_password(request: Request, caller: Anyone, current: Text = "", new: Text = "", again: Text = "") -> Response:
    form = _password_form(caller)
    try:
        if new != again:
            raise refusals.PASSWORDS_DIFFER()
        session = caller.site.sessions.change_password(caller.user, current, new, address_of(request))
    except InputError as error:
        return _show(request, form, error)
    return _enter(request, caller.site, session, "/")


def _sign_in_form(next: str = "/", name: str = "") -> Form:
    inputs = (
        Input("name", "text", _NAME(), "username", name),
        Input("password", "password", _PASSWORD(), "current-password"),
    )
    return Form(_SIGN_IN(), "/sign-in", _SIGN_IN(), inputs, {"next": next})


def _password_form(caller: Caller) -> Form:
    inputs = (
        *([Input("current", "password", _CURRENT(), "current-password")] if caller.user.password_hash else []),
        Input("new", "password", _NEW(least=SHORTEST_PASSWORD), "new-password"),
        Input("again", "password", _AGAIN(), "new-password"),
    )
    return Form(_CHOOSE(), "/account/password", _SAVE(), inputs, {"csrf": caller.csrf})


def _show(request: Request, form: Form, error: LastroError | None = None) -> Response:
    page = render(request, "sign_in.html", form=replace(form, error=error))
    if "lang" in request.query_params:
        remembering(problems.language(request), page)
    if error:
        page.status_code = problems.status_of(error)
        page.headers.update(problems.headers_of(error))
    return page


def _enter(request: Request, site: Site, session: str, next: str) -> Response:
    if earlier := request.state.caller:
        site.sessions.end(earlier.credential)
    reply = RedirectResponse(local(next), 303)
    is_secure = (site.config.server.url or request.url.scheme).startswith("https")
    reply.set_cookie(SESSION_COOKIE, session, httponly=True, samesite="lax", secure=is_secure)
    return reply
