"""A contract's terms, which a person reads, corrects or drops one by one, and then confirms together."""

from dataclasses import dataclass, field

from fastapi import APIRouter, Request
from pydantic import TypeAdapter, ValidationError
from starlette.responses import RedirectResponse, Response

from lastro.cases.case import Case
from lastro.core.errors import InputError, Problem
from lastro.core.wording import Language
from lastro.flows.audit.terms.proposal.flow import Agreed
from lastro.flows.audit.terms.proposal.reading import Proposal
from lastro.flows.audit.terms.syntax import Entry, explain, to_term
from lastro.flows.audit.terms.words import WHY, gist
from lastro.inbox.reviews import Review
from lastro.server import problems, refusals, sight
from lastro.server.callers import Decider, Lang
from lastro.server.console import cases
from lastro.server.console.posted import Fields, Posted
from lastro.server.console.result_pages import View, question_brief, result_page
from lastro.server.console.results.term_fields import boxes_of, corrected
from lastro.server.site import Caller
from lastro.server.uploads import parse_json

router = APIRouter()

_TYPED = TypeAdapter(dict[int, dict[str, str]])

_UNFIT = Problem(
    "console_term_unfit",
    en=("Term {number}: {cause}", "Nothing was confirmed yet."),
    pt=("Termo {number}: {cause}", "Nada foi confirmado ainda."),
)
_NO_REASON = Problem(
    "console_terms_no_reason",
    en=("Confirming needs a reason.", "Say what you checked."),
    pt=("Para confirmar, é preciso um motivo.", "Diga o que você conferiu."),
)


@dataclass
class _Draft:
    """What the person has done so far. It travels in the form, and nothing is stored until they confirm."""

    typed: dict[int, dict[str, str]] = field(default_factory=dict)
    dropped: set[int] = field(default_factory=set)
    opened: int | None = None
    edited: int | None = None
    reason: str = ""
    changed: dict[int, Entry] = field(default_factory=dict)

    @classmethod
    def of(cls, form: Fields) -> "_Draft":
        try:
            typed = _TYPED.validate_python(parse_json(form["typed"] or "{}"))
        except ValidationError:
            raise refusals.MALFORMED(problems="typed") from None
        if edited := _number(form["edited"]):
            typed[edited] = form.under("term.")
        dropped = set(filter(None, map(_number, form.texts("drop"))))
        return cls(typed, dropped, _number(form["open"]), edited, form["reason"])

    def correct(self, proposal: Proposal, language: Language) -> None:
        """A correction that does not fit is refused, and opened again."""
        for number in sorted(self.typed, key=lambda each: each == self.edited):
            if 0 < number <= len(proposal.terms) and number not in self.dropped:
                entry = corrected(proposal.terms[number - 1], self.typed[number], language)
                try:
                    to_term(entry)
                except ValidationError as error:
                    self.opened = number
                    raise _UNFIT(number=number, cause=explain(error)[1]) from None
                if entry != proposal.terms[number - 1]:
                    self.changed[number] = entry


@result_page("contract")
def page(request: Request, caller: Caller, case: Case) -> View | None:
    if not (proposal := case.get(Proposal)):
        return None
    draft, language = getattr(request.state, "draft", _Draft()), problems.language(request)
    agreed = case.get(Agreed)
    entries = dict(enumerate(agreed.termos, 1)) if agreed else dict(enumerate(proposal.terms, 1)) | draft.changed
    terms = {number: to_term(entry) for number, entry in entries.items()}
    values = {
        "terms": terms,
        "changed": [] if agreed else draft.changed,
        "gist": gist,
        "boxes_of": lambda term: boxes_of(term, language),
        "unread": [(each, WHY.get(str(each.get("motivo")), WHY["wording"])()) for each in proposal.unread],
        "documents": proposal.documents.values(),
        "review": next(filter(caller.may_decide, case.reviews), None),
        "is_confirmed": bool(agreed),
        "draft": draft,
    }
    return View("results/terms.html", values)


@question_brief("contract")
def way_to_the_terms(caller: Caller, case: Case, review: Review) -> View:
    return View("inbox/terms.html", {"answers_elsewhere": True})


@router.post("/cases/{case}/terms")
def work_on(request: Request, caller: Decider, case: str, form: Posted, language: Lang) -> Response:
    """Open a term, keep a correction, or confirm them all."""
    found = sight.case(caller.lastro, case)
    review = sight.review(caller.lastro, form["review"])
    if not (review.case == case and found.flow == "contract" and (proposal := found.get(Proposal))):
        raise refusals.NO_ROUTE()
    draft = request.state.draft = _Draft.of(form)
    try:
        draft.correct(proposal, language)
        if not form["confirm"]:
            return cases.show(request, caller, case)
        if not draft.reason:
            raise _NO_REASON()
        kept = tuple(draft.changed.get(n, each) for n, each in enumerate(proposal.terms, 1) if n not in draft.dropped)
        answer = None if kept == proposal.terms else Agreed(termos=kept, nao_lidas=proposal.unread)
        sight.decide(caller, review.id, "edit" if answer else "approve", reason=draft.reason, answer=answer)
    except InputError as error:
        return cases.show(request, caller, case, error=error)
    return RedirectResponse(f"/cases/{case}", 303)


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None
