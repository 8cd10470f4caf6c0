"""One subject: what is known of it, what was known then, its relations, its history, and corrections."""

from contextlib import suppress
from typing import Any, NamedTuple

from fastapi import APIRouter, Request
from starlette.responses import Response

from lastro.core.errors import InputError, LastroError, Problem
from lastro.core.period import parse_when
from lastro.core.wording import Language
from lastro.knowledge.facts.answers import Answer
from lastro.knowledge.facts.corrections import waits
from lastro.server import problems
from lastro.server.callers import Curator, Lang, Reader
from lastro.server.console.entering import figure
from lastro.server.console.links import url
from lastro.server.console.naming import Names
from lastro.server.console.posted import Posted, attempt
from lastro.server.console.rendering import render
from lastro.server.console.rewording import DAY
from lastro.server.console.slices import slice_of
from lastro.server.site import Caller
from lastro.server.uploads import parse_json

router = APIRouter(prefix="/entity")

_MOST_RELATIONS = 60

_UNKNOWN = Problem(
    "entity_not_found",
    en=("Nothing is known of {subject}.", "Search for it by name."),
    pt=("Nada se sabe de {subject}.", "Procure pelo nome."),
)
_UNLIKE = Problem(
    "console_unlike_value",
    en=('"{text}" is not the kind of value that this has.', "Write it like the present one."),
    pt=('"{text}" não é do tipo de valor que isto tem.', "Escreva-o como o valor atual."),
)


class Comparison(NamedTuple):
    predicate: str
    then: Answer | None
    now: Answer | None

    @property
    def differs(self) -> bool:
        return _gist(self.then) != _gist(self.now)


@router.get("")
def show(request: Request, caller: Reader, subject: str = "") -> Response:
    return _page(request, caller, subject)


@router.post("/correct")
def correct(request: Request, caller: Curator, form: Posted, language: Lang, subject: str = "") -> Response:
    """It changes nothing until someone else validates it."""
    facts = caller.lastro.facts

    def act() -> str:
        record = facts.show(form["record"]).record
        is_denial = bool(form["deny"])
        value = record.value if is_denial else _like(record.value, form["value"], language)
        facts.correct(*record.key, value, reason=form["reason"], deny=is_denial, valid_from=form["valid_from"] or None)
        return url("/knowledge/entity", subject=record.subject)

    return attempt(act, lambda error: _page(request, caller, subject, error))


@router.post("/validate")
def validate(request: Request, caller: Curator, form: Posted, subject: str = "") -> Response:
    def act() -> str:
        validated = caller.lastro.facts.validate(form["record"], by=caller.name, reason=form["reason"])
        return url("/knowledge/entity", subject=validated.record.subject)

    return attempt(act, lambda error: _page(request, caller, subject, error))


def _page(request: Request, caller: Caller, subject: str, error: LastroError | None = None) -> Response:
    facts = caller.lastro.facts
    at, known_at = (request.query_params.get(name) or None for name in ("at", "known_at"))
    if not subject.isprintable():
        raise _UNKNOWN(subject="?")
    history, incoming = facts.history(subject), facts.relations(subject, direction="in", at=at)
    if not (history or incoming):
        raise _UNKNOWN(subject=subject)
    now, then = facts.about(subject, at=at), facts.about(subject, at=at, known_at=known_at) if known_at else {}
    said = [each for each in now.values() if each.records]
    return render(
        request,
        "knowledge/entity.html",
        subject=subject,
        at=at,
        known_at=known_at and parse_when(known_at),
        names=Names.of(caller.lastro, problems.language(request), at),
        answers=[each for each in said if each.records[0].type != "RELATIONSHIP" or each.status != "known"],
        outgoing=facts.relations(subject, at=at),
        incoming=incoming[:_MOST_RELATIONS],
        more_incoming=max(len(incoming) - _MOST_RELATIONS, 0),
        compared=[Comparison(name, then.get(name), now.get(name)) for name in sorted({*then, *now})],
        corrections=[each.record for each in history if waits(each.record)],
        history=slice_of(request, history[::-1]),
        is_day=lambda value: isinstance(value, str) and DAY.fullmatch(value),
        error=error,
    )


def _gist(answer: Answer | None) -> object:
    return (answer.status, [each.value for each in answer.evidence]) if answer and answer.records else None


def _like(present: Any, text: str, language: Language) -> Any:
    """The text as a value of the same type, since the text "8" and the number 8 would be taken to disagree."""
    with suppress(InputError):
        match present:
            case bool() if text in ("true", "false"):
                return text == "true"
            case int() | float() if not isinstance(present, bool):
                number = parse_json(figure(text, language))
                if not isinstance(number, str | bool | list | dict | None):
                    return number
            case str() if text:
                return parse_when(text).isoformat() if DAY.fullmatch(present) else text
    raise _UNLIKE(text=text)
