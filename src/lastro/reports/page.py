"""One self-contained HTML file, fit to print and to send."""

from importlib.resources import files

from lastro.core.text import visible
from lastro.reports.words import Words


def render_page(package: str, words: Words, **values: object) -> str:
    """The package's page.html, which extends "frame.html" and fills its `title`, `style` and `body`."""
    from jinja2 import DictLoader, Environment, StrictUndefined

    homes = {"frame.html": "lastro.reports", "page.html": package}
    loader = DictLoader({name: files(home).joinpath(name).read_text(encoding="utf-8") for name, home in homes.items()})
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return visible(jinja.get_template("page.html").render(words=words, **values))
