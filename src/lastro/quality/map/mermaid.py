"""One view of a map, as a Mermaid flowchart."""

import re

from lastro.core.text import visible
from lastro.core.wording import Language
from lastro.quality.map.model import Component, Relation, View
from lastro.quality.map.words import Say

_SHAPES = {"person": "([{}])", "record": "[({})]", "continuity": "[({})]", "system": "[[{}]]"}
# Mermaid reads Markdown and HTML even in quotes, and takes any line with "direction TB" for a statement.
_MEANINGFUL = re.compile(r"[^\w ,]|(?<![^\W_])_|_(?![^\W_])|(?<=direction) ")


def as_mermaid(view: View, language: Language = "en") -> str:
    say = Say(language)

    def quoted(text: str, claim: Component | Relation) -> str:
        return f'"{_escaped(text)}<br>{_escaped(say.standing(claim))}"'

    nodes = {each.id: f"n{number}" for number, each in enumerate(view.components, 1)}
    lines = [
        nodes[each.id] + _SHAPES.get(each.kind, "[{}]").format(quoted(each.name, each)) for each in view.components
    ]
    lines += [
        f"{nodes[each.origin]} {'-->' if each.proof else '-.->'}|{quoted(each.label, each)}| {nodes[each.target]}"
        for each in view.relations
    ]
    if unproven := [nodes[each.id] for each in view.components if not each.proof]:
        lines += ["classDef unproven stroke-dasharray: 5 4", f"class {','.join(unproven)} unproven"]
    return "flowchart TB\n" + "".join(f"    {line}\n" for line in lines)


def _escaped(text: str) -> str:
    return _MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", " ".join(visible(text).split()))
