"""The facts, as a tool that a model may call."""

import json
from collections.abc import Iterator

from lastro.cases.facts import FACTS
from lastro.cases.roles import role
from lastro.cases.step import Step
from lastro.core.evidence import Citation
from lastro.core.values import Value
from lastro.knowledge.facts.answers import Answer
from lastro.patterns.tools import Lookup, Query, Tool

_NAME = "name"
_MOST_NAMESAKES = 10


class Said(Value):
    subject: str
    predicate: str
    status: str
    value: str | None
    freshness: str
    reliable: bool
    citations: tuple[Citation, ...]


class Found(Value):
    facts: tuple[Said, ...]
    withheld: int
    """Facts left out because the requester may not read them, or because the model is remote."""


def facts_tool(*prefixes: str, name: str = "facts") -> Tool:
    """Offer the facts whose predicates start with these, or all. They may be cited. Finding by name needs "name"."""
    wanted = prefixes or ("",)
    finds_names = any(_NAME.startswith(each.casefold()) for each in wanted)

    def answers(text: str, step: Step) -> Iterator[Answer]:
        known = {key: each for prefix in wanted for key, each in step.facts.about(text, prefix).items()}
        yield from known.values()
        if finds_names and not known:
            yield from (step.facts.get(each.id, _NAME) for each in step.facts.find(text)[:_MOST_NAMESAKES])

    @role(name=name, reads=[f"{FACTS}/{each}".rstrip("/") for each in wanted], never="conclude")
    def facts(query: Query, step: Step) -> Found:
        """Get what is known now about the subject whose id is the query, such as employee:EMP-104.

        A name gives at most the subjects that may bear it: ask again with the id, and never guess between two. Conclude
        nothing from a fact that is not `reliable`. If any is `withheld`, a missing fact may still exist.
        """
        subject = query.text.strip()
        found = [each for each in answers(subject, step) if each.evidence]
        shown = [each for each in found if not (query.for_remote_model and _is_confined(each, step))]
        withheld = len(found) - len(shown) + len(step.facts.hidden(subject, *wanted))
        return Found(facts=tuple(_said(each, step) for each in shown), withheld=withheld)

    return Lookup(facts)


def _is_confined(answer: Answer, step: Step) -> bool:
    return bool(step.confined((each.source, each.version) for each in answer.cite()))


def _said(answer: Answer, step: Step) -> Said:
    value, is_known = answer.value, answer.status == "known"
    return Said(
        subject=answer.subject,
        predicate=answer.predicate,
        status=answer.status,
        value=value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False),
        freshness=answer.freshness,
        reliable=is_known and step.facts.trust(*answer.cite()).passed,
        citations=tuple(answer.cite()),
    )
