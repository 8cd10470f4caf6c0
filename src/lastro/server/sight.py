"""What a principal may see of cases, and of the reviews and demands that quote them.

A case reads with the roles of whoever opened it, and anything in it may repeat what it read. So its content is for
those who hold each of its roles that opens something, and to whom its flow is open. The API, the console and MCP all
ask here.
"""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from pydantic import TypeAdapter

from lastro.cases.case import Case, Summary
from lastro.cases.events import Status
from lastro.core.errors import InputError, Problem
from lastro.core.text import fold
from lastro.core.wording import Language
from lastro.inbox.demand_record import DemandRecord, DemandStatus
from lastro.inbox.reviews import Review
from lastro.knowledge.restrictions import opening_roles
from lastro.knowledge.scope import names
from lastro.server.access.roles import ADMIN
from lastro.store.paging import Key
from lastro.workspace import Lastro

if TYPE_CHECKING:
    from lastro.server.site import Caller

PAGE_SIZE = 100
_CASES_A_QUERY = 1000

RESTRICTED = Problem(
    "case_restricted",
    en=("Case {case} may hold what only the roles {roles} read.", "Leave it to someone who holds them."),
    pt=("O caso {case} pode conter o que só os papéis {roles} leem.", "Deixe-o para quem tem esses papéis."),
)
_CLOSED = Problem(
    "flow_restricted",
    en=("The cases of {flow} are not open to your roles.", "Ask the operator for a role that opens them."),
    pt=("Os casos de {flow} não estão abertos aos seus papéis.", "Peça ao operador um papel que os abra."),
)
_EARLIER_RESTRICTED = Problem(
    "earlier_case_restricted",
    en=(
        "This would take the place of case {case}, which may hold what only the roles {roles} read.",
        "Leave it to someone who holds them. An admin names them in `as_role`.",
    ),
    pt=(
        "Isto substituiria o caso {case}, que pode conter o que só os papéis {roles} leem.",
        "Deixe-o para quem tem esses papéis. Um admin os informa em `as_role`.",
    ),
)
_NOT_A_PARTY = Problem(
    "demand_restricted",
    en=("Demand {demand} is for its sender and its recipient.", "Ask one of them, or an admin."),
    pt=("A demanda {demand} é de quem a enviou e de quem a recebe.", "Peça a um deles, ou a um admin."),
)
BAD_CURSOR = Problem(
    "cursor_invalid",
    en=("`after` is not a place in this list.", "Give the `next` of the page before, unchanged."),
    pt=("`after` não é uma posição desta lista.", "Informe o `next` da página anterior, sem alterá-lo."),
)


class _Keyed(Protocol):
    @property
    def key(self) -> Key: ...


T = TypeVar("T", bound=_Keyed)


class Page(NamedTuple, Generic[T]):
    items: Sequence[T]
    next: str | None
    """The `after` of the next page. A page from which something was withheld is short, and may still have one."""

    def to_json(self, name: str, each: Callable[[T], dict[str, Any]]) -> dict[str, Any]:
        return {name: [*map(each, self.items)], "more": self.next is not None, "next": self.next}


def may_see(lastro: Lastro, case: str) -> bool:
    return _Eyes(lastro).sees(lastro.cases.summary(case))


def require_flow(lastro: Lastro, flow: str) -> None:
    if flow in lastro.principal.closed_flows:
        raise _CLOSED(flow=flow)


def require(lastro: Lastro, case: str) -> None:
    """Raises unless the case exists and the principal may see its content."""
    found = lastro.cases.summary(case)
    require_flow(lastro, found.flow)
    if lacking := _Eyes(lastro).lacks(found.roles):
        raise RESTRICTED(case=case, roles=sorted(lacking))


def require_successor(lastro: Lastro, case: str) -> None:
    """Raises unless a case of the principal's may supersede this one, which ends it and may inherit its decisions.

    Being an admin is not enough, since the new case would show them to everyone. A permit's check inherits nothing,
    and its latest answer must stand whoever asked.
    """
    earlier = lastro.cases.summary(case)
    lacking = (names(earlier.roles) - names(lastro.principal.roles)) & opening_roles(lastro.knowledge.desk)
    if lacking and earlier.flow not in ("permit", "permit-release"):
        raise _EARLIER_RESTRICTED(case=case, roles=sorted(lacking))


def case(lastro: Lastro, id: str) -> Case:
    require(lastro, id)
    _load_wording(lastro, id)
    return lastro.cases.get(id)


def review(lastro: Lastro, id: str) -> Review:
    found = lastro.reviews.get(id)
    if found.case:
        require(lastro, found.case)
        _load_wording(lastro, found.case)
    elif ADMIN not in lastro.principal.roles:
        lastro.facts.require_standing(id)
    return found


def demand(lastro: Lastro, id: str) -> DemandRecord:
    """It is for its recipient and its sender. For one that a case sent, that is whoever may see the case."""
    found = lastro.demands.get(id)
    if not _Eyes(lastro).is_party_to(found):
        if found.case:
            require(lastro, found.case)
        raise _NOT_A_PARTY(demand=id)
    _load_wording(lastro, found.history[-1].case)
    return found


def decide(
    caller: "Caller", id: str, choice: str, *, reason: str, answer: object = None, precedent: bool = True
) -> Review:
    """Decide a review that the caller may see and that is theirs to decide, in the credential's name."""
    lastro = caller.lastro
    caller.require_decider(review(lastro, id))
    roles = caller.roles | (opening_roles(lastro.knowledge.desk) if ADMIN in caller.roles else frozenset())
    return lastro.reviews.decide(
        id, choice, by=caller.name, reason=reason, answer=answer, precedent=precedent, roles=sorted(roles)
    )


def cases(
    lastro: Lastro,
    *,
    flow: str | None = None,
    status: Status | None = None,
    after: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Summary]:
    """The newest first. One whose content is withheld is listed without its label."""
    eyes, page = _Eyes(lastro), _page(lastro.cases.list, after, limit, flow=flow, status=status)
    return Page([each if eyes.sees(each) else replace(each, label="") for each in page.items], page.next)


def reviews(lastro: Lastro, *, to: str | None = None, after: str | None = None, limit: int = PAGE_SIZE) -> Page[Review]:
    """Those that wait for a decision."""
    eyes = _Eyes(lastro)
    page = _page(lastro.reviews.list, after, limit, to=to, withhold=eyes.is_kept_from)
    shown = eyes.among({each.id: each.case for each in page.items})
    seen = [each for each in page.items if each.id in shown]
    for each in {review.question.text.code: review.case for review in seen}.values():
        _load_wording(lastro, each)
    return Page(seen, page.next)


def reviews_seen(lastro: Lastro, reviews: Mapping[str, str | None]) -> set[str]:
    """Which of these reviews, each given with its case, the principal may open."""
    return _Eyes(lastro).among(reviews)


def demands(
    lastro: Lastro,
    *,
    to: str | None = None,
    status: DemandStatus | None = None,
    after: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[DemandRecord]:
    """The open ones first, and the oldest first."""
    eyes, page = _Eyes(lastro), _page(lastro.demands.list, after, limit, to=to, status=status)
    seen = [each for each in page.items if eyes.is_party_to(each)]
    for each in {record.history[-1].case for record in seen if record.history[-1].points}:
        _load_wording(lastro, each)
    return Page(seen, page.next)


def case_json(lastro: Lastro, id: str, language: Language, *, full: bool = False) -> dict[str, Any]:
    """A case's fields and its timeline. A traceback tells of the server's code and paths, so it is an admin's."""
    fields, timeline = case(lastro, id).to_json(language), lastro.cases.timeline(id, language=language, full=full)
    if ADMIN not in lastro.principal.roles:
        for entry in timeline:
            entry.pop("traceback", None)
    return fields | {"timeline": timeline}


class _Eyes:
    """One principal's, for the length of one request."""

    def __init__(self, lastro: Lastro) -> None:
        self._lastro, self._held = lastro, names(lastro.principal.roles)

    def lacks(self, roles: frozenset[str]) -> frozenset[str]:
        others = frozenset() if ADMIN in self._held else names(roles) - self._held
        return others and others & self._opening

    def is_kept_from(self, flow: str, roles: frozenset[str]) -> bool:
        return flow in self._lastro.principal.closed_flows or bool(self.lacks(roles))

    def sees(self, case: Summary) -> bool:
        return not self.is_kept_from(case.flow, case.roles)

    def is_party_to(self, record: DemandRecord) -> bool:
        if ADMIN in self._held or fold(record.to) in map(fold, self._held):
            return True
        if record.case:
            return self.sees(self._lastro.cases.summary(record.case))
        return fold(record.history[0].by) == fold(self._lastro.principal.name)

    def among(self, reviews: Mapping[str, str | None]) -> set[str]:
        if ADMIN in self._held:
            return set(reviews)
        ids = sorted({case for case in reviews.values() if case})
        pages = (ids[start : start + _CASES_A_QUERY] for start in range(0, len(ids), _CASES_A_QUERY))
        cases = (each for page in pages for each in self._lastro.cases.summaries(page))
        seen = {each.id for each in cases if self.sees(each)}
        return {id for id, case in reviews.items() if (case in seen if case else self._sees_facts_of(id))}

    def _sees_facts_of(self, review: str) -> bool:
        try:
            self._lastro.facts.require_standing(review)
        except InputError:
            return False
        return True

    @cached_property
    def _opening(self) -> frozenset[str]:
        return opening_roles(self._lastro.knowledge.desk)


def _page(read: Callable[..., Sequence[T]], after: str | None, limit: int, **filters: object) -> Page[T]:
    found = read(after=_key(after) if after else None, limit=limit + 1, **filters)
    return Page(found[:limit], cursor_of(found[limit - 1].key) if len(found) > limit else None)


def cursor_of(key: object) -> str:
    return urlsafe_b64encode(json.dumps(key).encode()).decode().rstrip("=")


_KEY = TypeAdapter(Key)


def _key(cursor: str) -> Key:
    try:
        key = _KEY.validate_json(urlsafe_b64decode(cursor + "=="))
    except ValueError:
        raise BAD_CURSOR() from None
    if not key.id.isprintable() or max(abs(key.opened_at), abs(key.rank)) >= 2**63:
        raise BAD_CURSOR()
    return key


def _load_wording(lastro: Lastro, case: str | None) -> None:
    """A flow words its own reasons, once it is imported."""
    with suppress(InputError):
        if case:
            lastro.cases.flow_of(case)
