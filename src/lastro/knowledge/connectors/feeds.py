"""A feed's replies, from its files or, page by page and through the registry, from its address."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from lastro.capabilities import Http, Page, Pager, Reply, Unavailable, capability
from lastro.capabilities.registry import Caller
from lastro.core import exact_json
from lastro.core.errors import Problem
from lastro.knowledge.connectors.declaration import Feed, Refresh, Xapi
from lastro.knowledge.connectors.misfits import Misfit, check_fit
from lastro.knowledge.events.mappings import value_at
from lastro.knowledge.shelf import Desk
from lastro.readers import Source, files_under
from lastro.readers.json_text import load_json

_NEXT_LINK = re.compile(r'<([^>]*)>[^,<]*;\s*rel="?next\b', re.IGNORECASE)
_GONE = 404
_MOST_ITEMS = 500_000

_MISSING_PAGES = Problem(
    "connector_pages_missing",
    en=("{url} did not give pages {pages} as asked.", 'Check the connector\'s "paging".'),
    pt=("{url} não deu as páginas {pages} como pedido.", 'Confira o "paging" do conector.'),
    kind=Unavailable,
)


class Received(NamedTuple):
    place: str
    body: Any
    items: Sequence[Any]
    misfit: Misfit | None = None


def replies(desk: Desk, feed: Feed, since: str | None) -> Iterator[Received]:
    """Raises if the feed cannot be read to its end."""
    if feed.url is None:
        for file in files_under([feed.path or ""]):
            body = _in_file(Source.read(file), file)
            yield _received(
                feed, file.name, body, feed.items if isinstance(body, dict) and feed.items in body else None
            )
        return
    params = feed.params | ({feed.since.param: since} if feed.since and since else {})
    pager, count = Pager(), 0
    with _client(feed) as http:
        while pager.has_more and count <= _MOST_ITEMS:
            reply = _fetch(desk, feed, http, *_request(feed, params, pager, count))
            yield (received := _received(feed, f"{reply.url}, page {pager.number}", _body(reply), feed.items))
            if received.misfit and not received.items:
                return
            count += len(received.items)
            pager.turn(_page(feed, received, reply), hash(repr(received.items)))
    if pager.missing or pager.has_more:
        raise _MISSING_PAGES(url=reply.url, pages=pager.missing[:10] or [pager.number])


def about(desk: Desk, feed: Feed, how: Refresh, subject: str) -> Iterator[Received]:
    """Nothing, if the source does not know the subject."""

    def filled(text: str, *, in_path: bool = False) -> str:
        values = {"code": subject.partition(":")[2], "subject": subject}
        escaped = {name: quote(each, safe="").replace(".", "%2E") for name, each in values.items()}
        return re.sub(r"\{(code|subject)\}", lambda slot: (escaped if in_path else values)[slot[1]], text)

    params = {name: filled(str(value)) for name, value in how.params.items()}
    with _client(feed, attempts=1) as http:  # someone is waiting for the answer
        reply = _fetch(desk, feed, http, filled(how.path, in_path=True), params, accept=(_GONE,))
    if reply.status != _GONE:
        body = _body(reply)
        found = value_at(body, how.items) if how.items else body
        page: Any = found if isinstance(found, list) else [found]
        for key in reversed(feed.items.split(".") if feed.items else ()):
            page = {key: page}
        yield _received(feed, reply.url, page, feed.items, is_whole=False)


def greatest(values: Sequence[Any]) -> str | None:
    """Of numbers or of instants. Of anything else, such as opaque ids, the last."""
    texts = [str(each) for each in values if each not in (None, "")]
    for read in (Decimal, datetime.fromisoformat):
        with suppress(ValueError, TypeError, ArithmeticError):
            return max(texts, key=read)
    return texts[-1] if texts else None


def _client(feed: Feed, attempts: int | None = None) -> Http:
    version = {"X-Experience-API-Version": "1.0.3"} if isinstance(feed, Xapi) else {}
    options = feed.model_dump(include={"token_env", "token_header", "token_prefix", "timeout", "per_second"})
    return Http(feed.url or "", headers=version | feed.headers, attempts=attempts or feed.attempts, **options)


def _fetch(
    desk: Desk, feed: Feed, http: Http, path: str, params: Mapping[str, str | int], accept: tuple[int, ...] = ()
) -> Reply:
    """An operator's capability of the same name prevails, as over any other."""

    @capability(f"connector.{feed.name}", version=feed.digest, effect=False)
    def fetch(path: str, params: dict[str, str | int]) -> Reply:
        return http.get(path, params=params, accept=accept)

    reply: Reply = Caller(desk.capabilities, desk.principal, desk.clock).call(fetch, path, dict(params))
    return reply


def _request(
    feed: Feed, params: Mapping[str, str | int], pager: Pager, count: int
) -> tuple[str, Mapping[str, str | int]]:
    if not (paging := feed.paging):
        return "", params
    if paging.by == "link":
        return (pager.cursor, {}) if pager.cursor else ("", params)
    place = {"page": pager.number - 1 + paging.first, "offset": count}.get(paging.by, pager.cursor)
    return "", {**params, **({} if place is None else {paging.param or paging.by: place})}


def _page(feed: Feed, received: Received, reply: Reply) -> Page:
    if not (paging := feed.paging):
        return Page(received.items, is_last=True)
    if paging.by in ("page", "offset"):
        total = str(value_at(received.body, paging.total_pages or ""))
        return Page(received.items, total_pages=int(total) if total.isdecimal() else None)
    link = _NEXT_LINK.search(reply.headers.get("link", ""))
    following = value_at(received.body, paging.next) if paging.next else link and link[1]
    if following is None or following is False or following == "":
        return Page(received.items, is_last=True)
    return Page(
        received.items, next_cursor=urljoin(reply.url, str(following)) if paging.by == "link" else str(following)
    )


def _received(feed: Feed, place: str, body: Any, path: str | None, *, is_whole: bool = True) -> Received:
    """Without a `path`, the body is one item or a list of them."""
    items = value_at(body, path) if path else body
    if path is None and not isinstance(items, list):
        items = [items]
    try:
        if not isinstance(items, list):
            raise Misfit("items", f"{path}[]", "$", body)
        check_fit(body, feed.reply_schema if is_whole else _of_items(feed.reply_schema))
    except Misfit as misfit:
        return Received(place, body, items if isinstance(items, list) else (), misfit)
    return Received(place, body, items)


def _of_items(schema: dict[str, Any] | None) -> dict[str, Any] | None:
    """For a reply about one subject, which has none of what surrounds a page's items."""
    return schema and {key: each for key, each in schema.items() if key != "required"}


def _body(reply: Reply) -> Any:
    reply.json()  # which explains what is not JSON
    return exact_json.loads(reply.content, fraction=exact_json.plain_number)


def _in_file(source: Source, file: Path) -> Any:
    if file.suffix.lower() not in (".jsonl", ".ndjson"):
        return load_json(str(file), source.text)
    lines = enumerate(source.text.split("\n"), 1)
    return [load_json(str(file), line, first_line=number) for number, line in lines if line.strip()]
