"""The map as HTML: a page that stands alone, or its body for the console."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

import jinja2
from markupsafe import Markup

from lastro.core.text import encodable, visible
from lastro.core.wording import Language
from lastro.quality.map.layout import lay_out
from lastro.quality.map.model import Claim, Map, Relation
from lastro.quality.map.words import Say


def as_page(drawn: Map, language: Language = "en") -> str:
    """Its policy lets nothing run or load but its own style and script."""
    style, script = asset("map.css"), asset("map.js")
    policy = f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}"
    page = _templates().get_template("page.html")
    body = as_body(drawn, language)
    text = page.render(map=drawn, say=Say(language), policy=policy, style=style, script=script, body=body)
    return visible(text)


def as_body(drawn: Map, language: Language = "en", *, cases_at: str | None = None) -> Markup:
    """It needs map.css and map.js. With `cases_at`, each case that it cites is a link under that address."""
    claims: list[Claim] = [*drawn.components, *drawn.relations]
    touching: dict[str, list[Relation]] = {each.id: [] for each in drawn.components}
    for relation in drawn.relations:
        for end in {relation.origin, relation.target}:
            touching[end].append(relation)
    views = drawn.views()
    text = _templates().get_template("body.html").render(
        map=drawn,
        say=Say(language),
        views=views,
        view_of={view.of.id: number for number, view in enumerate(views) if view.of},
        by_id={each.id: each for each in claims},
        anchor={each.id: f"part-{number}" for number, each in enumerate(claims, 1)},
        sources={each.id: (f"source-{number}", each.title) for number, each in enumerate(drawn.sources, 1)},
        touching=touching,
        lay_out=lay_out,
        cases_at=cases_at,
    )  # fmt: skip
    return Markup(encodable(text))


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FunctionLoader(asset)
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
