"""Templates, with words and figures in the reader's language."""

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse

from lastro.core.errors import LastroError
from lastro.core.text import visible
from lastro.core.wording import Language, Reason, format_value
from lastro.server import problems
from lastro.server.console import choices, links, own_flows, rewording, steps, vocabulary
from lastro.server.console.naming import Names

STATIC = Path(__file__).parent / "static"


def render(request: Request, template: str, status: int | None = None, /, **values: object) -> HTMLResponse:
    """Besides `values`, a template has `request`, `me` (the caller), `language`, `t` and the macros in `ui`.

    By default the status is that of the value `error`, if there is one.
    """
    error = values.get("error")
    status = status or (problems.status_of(error) if isinstance(error, LastroError) else 200)
    page = _environment(problems.language(request)).get_template(template)
    text = page.render(request=request, me=getattr(request.state, "caller", None), **values)
    return HTMLResponse(visible(text).encode(errors="replace"), status)


@cache
def _environment(language: Language) -> jinja2.Environment:
    def translated(en: str, pt: str, /, **values: object) -> str:
        text = pt if language == "pt" else en
        return text.format(**values) if values else text

    def say(reason: Reason | str) -> str:
        return rewording.said(vocabulary.plainly(Reason.of(reason)), language)

    def stored_reason(stored: Mapping[str, Any]) -> str | None:
        """None for a user's own value that only has the same two keys."""
        with suppress(TypeError, ValueError, ArithmeticError):
            return say(Reason(**stored))
        return None

    def figure(value: Decimal | int | str | None, style: str) -> str:
        return "—" if value is None else format_value(value, style, language)

    def day(value: date | str | None) -> str:
        return "—" if value is None else format_value(value, "date", language)

    @jinja2.pass_context
    def moment(context: Mapping[str, Any], value: datetime | str | None, seconds: bool = False) -> str:
        """In the tenant's time zone."""
        if value is None:
            return "—"
        instant = datetime.fromisoformat(value) if isinstance(value, str) else value
        state = context["request"].state
        if not hasattr(state, "zone"):
            state.zone = state.caller.lastro.settings.zone()
        local = instant.astimezone(state.zone)
        return f"{day(local)} {local:%H:%M:%S}" if seconds else f"{day(local)} {local:%H:%M}"

    @jinja2.pass_context
    def flow_title(context: Mapping[str, Any], flow: str) -> str:
        return say(_own_label(context, flow, flow) or vocabulary.word("flow", flow))

    @jinja2.pass_context
    def step(context: Mapping[str, Any], role: str, flow: str) -> str:
        return say(_own_label(context, flow, role) or steps.title_of(flow, role))

    @jinja2.pass_context
    def field(context: Mapping[str, Any], name: str) -> str:
        """A field of the page's case."""
        flow = getattr(context.get("case"), "flow", None)
        return say(_own_label(context, flow, name) or vocabulary.word("field", name))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        say=say,
        hint=lambda error: vocabulary.for_a_browser(say(error.hint)),
        headline=lambda question: vocabulary.headline(say(question)),
        flow=flow_title,
        step=step,
        field=field,
        reason=stored_reason,
        as_json=partial(json.dumps, indent=2, ensure_ascii=False),
        day=day,
        moment=moment,
        money=lambda value: figure(value, "money").replace(" ", "\N{NO-BREAK SPACE}"),
        number=lambda value: figure(value, "number"),
        place=lambda cited: say(vocabulary.place_of(links.citation_of(cited))),
        word=lambda name, kind: say(vocabulary.word(kind, name)),
        choice=lambda name, review: say(choices.name_of(name, [review])),
        shared_choice=lambda name, reviews: say(choices.name_of(name, reviews)),
        causes=lambda name, review: say(choices.causes_of(name, review)),
        role=lambda name: say(vocabulary.word("recipient", name)) if vocabulary.knows("recipient", name) else name,
        predicate=lambda name: say(vocabulary.predicate(name)),
        subject=jinja2.pass_context(lambda context, id: _names(context, language).subject(id)),
        stated=jinja2.pass_context(lambda context, value: _names(context, language).stated(value)),
        options=lambda names, kind: [(name, say(vocabulary.word(kind, name))) for name in names],
    )
    environment.tests["known"] = lambda name, kind: vocabulary.knows(kind, name)
    environment.globals.update(
        language=language, t=translated, url=links.url, evidence_url=links.evidence_url, asset=_asset
    )
    environment.globals["ui"] = environment.get_template("ui.html").module
    return environment


def _names(context: Mapping[str, Any], language: Language) -> Names:
    """One for the whole page."""
    state = context["request"].state
    if not hasattr(state, "names"):
        state.names = Names.of(state.caller.lastro, language)
    names: Names = state.names
    return names


def _own_label(context: Mapping[str, Any], flow: str | None, name: str) -> Reason | None:
    caller = context.get("me")
    return own_flows.labels_of(caller, flow).get(name) if caller and flow else None


@cache
def _asset(name: str) -> str:
    return f"/static/{name}?v={sha256((STATIC / name).read_bytes()).hexdigest()[:8]}"
