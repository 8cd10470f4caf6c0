"""The record of each search and each answer: who asked what and when, of which revision, and what they were given."""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any

from lastro.core.clock import from_micros
from lastro.core.evidence import Citation
from lastro.core.wording import Reason
from lastro.inbox.reviews import Decision
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.knowledge.scope import Names, Scope
from lastro.knowledge.shelf import Catalogue, Desk
from lastro.store import Store, Transaction
from lastro.store.payloads import Payloads

if TYPE_CHECKING:
    from lastro.knowledge.search.results import Results

_PAGE = 500
_LAST_INSTANT = 253_402_214_400_000_000  # the eve of the year 10000


class Asking:
    """A question, and the base as it stood when it was put. Nothing is written until it has its hits or its answer.

    Evidence is kept as addresses, without quotes, so the record never outlives a permission to read it.
    """

    def __init__(self, desk: Desk, catalogues: Sequence[Catalogue], scope: Scope, text: str) -> None:
        self._desk, self._now = desk, desk.clock.micros()
        known_at = max(self._now, *(each.revision.recorded_at for each in catalogues))
        self._question = {
            "question": text,
            "roles": sorted(scope.roles),
            "collections": None if scope.collections is None else sorted(scope.collections),
            "at": from_micros(min(scope.at, _LAST_INSTANT)).isoformat(),
            "known_at": from_micros(known_at if scope.known_at is None else scope.known_at).isoformat(),
            "revision": catalogues[0].revision.number,
            "global_revision": catalogues[-1].revision.number,
        }

    def record_hits(self, results: "Results", case: str | None) -> None:
        hits = [_address(hit.citation) | {"score": hit.score} for hit in results.hits]
        body = {"mode": results.mode, "answered": results.answered, "hits": hits}
        _keep(self._desk, self._question | body, case, self._now)

    def record_answer(
        self,
        outcome: str,
        statements: Iterable[tuple[Reason, Sequence[Citation]]],
        *,
        how: str,
        at: datetime | None = None,
        consulted: Iterable[Citation] = (),
        subjects: Iterable[str] = (),
        case: str | None = None,
    ) -> None:
        """Of each statement only the code is kept. Erasing any of the `subjects`, or the `case`, erases the record."""
        said = [(text.code, citations) for text, citations in statements]
        used = dict.fromkeys((*consulted, *(each for _, citations in said for each in citations)))
        answer = {
            "outcome": outcome,
            "subjects": list(subjects),
            "statements": [{"code": code, "citations": list(map(_address, cited))} for code, cited in said],
        }
        body = {"mode": how, "answered": outcome == "answered", "hits": list(map(_address, used)), "answer": answer}
        _keep(self._desk, self._question | body | ({"at": at.isoformat()} if at else {}), case, self._now)


def _address(citation: Citation) -> dict[str, Any]:
    return {name: value for name, value in citation.to_json().items() if name != "quote"}


def _keep(desk: Desk, body: Mapping[str, object], case: str | None, now: int) -> None:
    payloads = Payloads(desk.own.store)
    row = {"id": f"q-{secrets.token_hex(8)}", "by": desk.principal.name, "case": case, "now": now}
    ref = payloads.stage(json.dumps(body).encode())

    def write(transaction: Transaction) -> None:
        payloads.save(transaction)
        transaction.query("INSERT INTO queries VALUES (:tenant, :now, :id, :by, :case, :ref)", ref=ref, **row)

    # A search changes nothing, and a case's own next step syncs it, so it is not worth a wait for the disk.
    desk.own.store.write(write, sync=False)


def recorded_queries(
    desk: Desk, *, by: str | None = None, case: str | None = None, roles: Names | None = None, limit: int = 50
) -> list[dict[str, Any]]:
    """The newest first, each with what people went on to decide in its case.

    A search made with a role that the reader lacks is left out, since its hits name what the reader may not see.
    """
    held, store = desk.roles(roles), desk.own.store
    readable = (query for query in newest_first(store, by, case) if held.issuperset(query["roles"]))
    lens = Lens.open(desk, roles=held)
    return [_as_shown(lens, query) | {"decisions": _decisions(store, query)} for query in islice(readable, limit)]


def _as_shown(lens: Lens, query: dict[str, Any]) -> dict[str, Any]:
    """A statement's code can give a value away, so it needs every fact behind the answer to be readable still."""
    cited = (hit["version"] for hit in query["hits"] if KNOWLEDGE_ID.fullmatch(hit["version"]))
    if "answer" in query and not all(any(each.readable for each in lens.statements_of(id)[-1:]) for id in cited):
        return query | {"answer": query["answer"] | {"statements": None}}
    return query


def newest_first(store: Store, by: str | None, case: str | None) -> Iterator[dict[str, Any]]:
    where = (" AND asked_by = :by" if by else "") + (" AND case_id = :case" if case else "")
    asked_at, last = _LAST_INSTANT, ""
    while rows := store.query(
        "SELECT asked_at, id, asked_by, case_id, content FROM queries"
        " JOIN payloads ON payloads.tenant = :tenant AND ref = body"
        f" WHERE queries.tenant = :tenant AND (asked_at, id) < (:asked_at, :last){where}"
        " ORDER BY asked_at DESC, id DESC LIMIT :page",
        asked_at=asked_at,
        last=last,
        by=by,
        case=case,
        page=_PAGE,
    ):
        for asked_at, last, asked_by, case_id, body in rows:
            when = from_micros(asked_at).isoformat()
            yield {"id": last, "asked_at": when, "by": asked_by, "case": case_id, **json.loads(body)}


def _decisions(store: Store, query: dict[str, Any]) -> list[dict[str, Any]]:
    if not query["case"]:
        return []
    rows = store.query(
        "SELECT decision FROM reviews WHERE tenant = :tenant AND case_id = :case AND decision IS NOT NULL"
        " ORDER BY opened_at",
        case=query["case"],
    )
    decisions = (Decision.model_validate_json(Payloads(store)[ref]) for (ref,) in rows)
    return [
        decision.model_dump(mode="json", exclude={"answer"})
        for decision in decisions
        if decision.at.isoformat() >= query["asked_at"]
    ]
