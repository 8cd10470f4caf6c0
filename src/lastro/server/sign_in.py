"""Signing in and out, and choosing a password. Each page is a `Form`, which the console dresses."""

import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import jinja2
from fastapi import APIRouter, FastAPI, Request
from fastapi import Form as Posted
from starlette.responses import HTMLResponse, RedirectResponse, Response

from lastro.core.errors import InputError, LastroError
from lastro.core.wording import Reason, Wording
from lastro.server import problems, refusals
from lastro.server.access.users import SHORTEST_PASSWORD
from lastro.server.callers import Anyone, TheSite
from lastro.server.gate import SESSION_COOKIE, address_of
from lastro.server.site import Caller, Site

router = APIRouter(include_in_schema=False)

Text = Annotated[str, Posted()]

_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")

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

_PLAIN = jinja2.Template(
    """<!doctype html><html lang="{{ language }}"><meta charset="utf-8"><title>Lastro</title>
<main><h1>{{ form.title.say(language) }}</h1>
{% if form.error %}<p role="alert">{{ form.error.message.say(language) }} {{ form.error.hint.say(language) }}{% endif %}
<form method="post" action="{{ form.action }}">
{% for name, value in form.hidden.items() %}<input type="hidden" name="{{ name }}" value="{{ value }}">{% endfor %}
{% for each in form.inputs %}<p><label>{{ each.label.say(language) }} <input required name="{{ each.name }}"
 type="{{ each.type }}" autocomplete="{{ each.autocomplete }}" value="{{ each.value }}"></label>{% endfor %}
<p><button>{{ form.submit.say(language) }}</button></form></main></html>""",
    autoescape=True,
)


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


def install(app: FastAPI) -> None:
    app.include_router(router)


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
    page: Response = getattr(request.app.state, "form_page", _plain_page)(request, replace(form, error=error))
    if error:
        page.status_code = problems.status_of(error)
        page.headers.update(problems.headers_of(error))
    return page


def _plain_page(request: Request, form: Form) -> Response:
    return HTMLResponse(_PLAIN.render(form=form, language=problems.language(request)))


def _enter(request: Request, site: Site, session: str, next: str) -> Response:
    if earlier := request.state.caller:
        site.sessions.end(earlier.credential)
    reply = RedirectResponse(next if _LOCAL_PATH.fullmatch(next) else "/", 303)
    is_secure = (site.config.server.url or request.url.scheme).startswith("https")
    reply.set_cookie(SESSION_COOKIE, session, httponly=True, samesite="lax", secure=is_secure)
    return reply
