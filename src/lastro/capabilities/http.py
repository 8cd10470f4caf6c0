"""The HTTP client of every connector: bounded, polite, and honest about what may have been sent."""

import os
import threading
import time
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urljoin, urlsplit

from lastro.capabilities.failures import Forbidden, OutcomeUnknown, Unavailable
from lastro.capabilities.registry import under_way
from lastro.capabilities.replies import Reply
from lastro.core import exact_json
from lastro.core.clock import Clock
from lastro.core.errors import LastroError, Problem
from lastro.core.hosts import is_loopback

if TYPE_CHECKING:
    import httpx

_SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
_PASSING = frozenset({408, 425, 429, 500, 502, 503, 504})
_TURNED_AWAY = frozenset({401, 403})
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_MOST_REDIRECTS = 5
_SHORTEST_SECRET = 8  # hiding a shorter one would damage ordinary text

_BAD_URL = Problem(
    "http_url",
    en=("A connector's address cannot be used.", "Write http(s)://HOST/PATH, with no user or password in it."),
    pt=("O endereço de um conector não serve.", "Escreva http(s)://HOST/CAMINHO, sem usuário nem senha."),
    kind=Forbidden,
)
_ELSEWHERE = Problem(
    "http_other_host",
    en=("A request for {url} was pointed at another host, and not made.", "If it has moved, change the address."),
    pt=("Um pedido a {url} foi apontado para outro host, e não foi feito.", "Se ele mudou, troque o endereço."),
    kind=Forbidden,
)
_ONLY_READS = Problem(
    "http_only_reads",
    en=("{name} only reads, and may not {method}.", "Declare effect=True, or pass safe=True if nothing changes."),
    pt=("{name} só lê, e não pode fazer {method}.", "Declare effect=True, ou passe safe=True se nada muda."),
    kind=Forbidden,
)
_NO_TOKEN = Problem(
    "http_token",
    en=("{variable} holds no usable token for {url}.", "Set that environment variable to the token alone."),
    pt=("{variable} não contém um token válido para {url}.", "Defina essa variável de ambiente só com o token."),
    kind=Unavailable,
)
_FAILED = Problem(
    "http_failed",
    en=("{method} {url} failed: {cause}.", "Nothing was changed there. Check the address, the token and the system."),
    pt=("{method} {url} falhou: {cause}.", "Nada mudou lá. Confira o endereço, o token e o sistema."),
    kind=Unavailable,
)
_IN_DOUBT = Problem(
    "http_outcome_unknown",
    en=("{method} {url} may or may not have taken effect: {cause}.", "Look at the target before sending it again."),
    pt=("{method} {url} pode ou não ter tido efeito: {cause}.", "Confira no destino antes de enviar de novo."),
    kind=OutcomeUnknown,
)


class _NoReply(Exception):
    def __init__(self, cause: str, *, left: bool = True, passing: bool = True) -> None:
        super().__init__(cause)
        self.left, self.passing = left, passing


@dataclass(eq=False)
class Http:
    """One outside system. Keep one for each, so that its connections and its rate limit are shared between threads.

    A request that only reads is retried, and fails as `Unavailable`. Any other is sent once, and fails as
    `Unavailable` only if it surely changed nothing, else as `OutcomeUnknown`.
    """

    url: str
    _: KW_ONLY
    token_env: str | None = None
    """The environment variable with the token, read at each request."""
    token_header: str = "Authorization"
    token_prefix: str = "Bearer "
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    timeout: float = 30.0
    """Seconds of silence, and seconds for a reply's whole body."""
    max_bytes: int = 32 * 2**20
    attempts: int = 4
    backoff: float = 0.5
    longest_wait: float = 60.0
    """A longer `Retry-After` is not slept: the failure carries it."""
    per_second: float | None = None
    clock: Clock | None = None
    """By default, that of the workspace which calls the capability."""
    _next_turn: int = field(default=0, init=False, repr=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False, repr=False)

    def __post_init__(self) -> None:
        if not _origin(self.url):
            raise _BAD_URL()

    def get(self, path: str = "", **options: Any) -> Reply:
        return self.request("GET", path, **options)

    def post(self, path: str = "", **options: Any) -> Reply:
        return self.request("POST", path, **options)

    def request(
        self,
        method: str,
        path: str = "",
        *,
        params: Mapping[str, str | int] | None = None,
        json: object = None,
        headers: Mapping[str, str] | None = None,
        accept: Collection[int] = (),
        safe: bool | None = None,
    ) -> Reply:
        """`path` goes after `url`, or is a whole address on the same host, such as a link to the next page.

        Statuses other than 2xx raise, unless they are in `accept`. `safe=True` says that a POST only reads.
        """
        import httpx

        method = method.upper()
        url = httpx.URL(self._address(path))
        body = None if json is None else exact_json.dumps(json).encode()
        request = self._client.build_request(
            method,
            url.copy_merge_params(params) if params else url,
            content=body,
            headers={**({"Content-Type": "application/json"} if body else {}), **self.headers, **(headers or {})},
        )
        if self.token_env:
            request.headers[self.token_header] = self.token_prefix + self._token()
        reads = method in _SAFE_METHODS if safe is None else safe
        return self._read(request, accept) if reads else self._write(request, accept)

    def close(self) -> None:
        if client := vars(self).pop("_client", None):
            client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, request: "httpx.Request", accept: Collection[int]) -> Reply:
        attempt = 0
        while True:
            attempt += 1
            try:
                reply = self._follow(request)
            except _NoReply as failure:
                cause, passing, asked = str(failure), failure.passing, None
            else:
                if _is_accepted(reply, accept):
                    return reply
                cause, passing, asked = _status(reply), reply.status in _PASSING, reply.retry_after(self._time.now())
            if not passing or attempt >= self.attempts or (asked or 0) > self.longest_wait:
                error = _failure(_FAILED, request, cause)
                assert isinstance(error, Unavailable)
                error.retry_after = asked
                raise error
            self._time.sleep(min(self.backoff * 2 ** (attempt - 1), self.longest_wait) if asked is None else asked)

    def _follow(self, request: "httpx.Request") -> Reply:
        for _ in range(_MOST_REDIRECTS + 1):
            self._wait_turn()
            reply = self._exchange(request)
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return reply
            moved = self._on_this_host(reply.headers["location"], str(request.url))
            request = self._client.build_request(
                request.method, moved, content=request.content, headers=request.headers
            )
        raise _NoReply(f"more than {_MOST_REDIRECTS} redirects", passing=False)

    def _write(self, request: "httpx.Request", accept: Collection[int]) -> Reply:
        caller, capability = under_way.get() or (None, None)
        if capability and not capability.effect:
            raise _ONLY_READS(name=capability.name, method=request.method)
        self._wait_turn()
        if caller:
            caller.check_deadline()
        may_have_acted = True
        try:
            reply = self._exchange(request)
            is_refusal = reply.status in _TURNED_AWAY or (reply.status in accept and 400 <= reply.status < 500)
            may_have_acted, cause = not is_refusal, _status(reply)
            if _is_accepted(reply, accept):
                return reply
        except _NoReply as failure:
            may_have_acted, cause = failure.left, str(failure)
        finally:
            if caller:
                caller.acted |= may_have_acted
        raise _failure(_IN_DOUBT if may_have_acted else _FAILED, request, cause)

    def _exchange(self, request: "httpx.Request") -> Reply:
        import httpx

        content = bytearray()
        try:
            response = self._client.send(request, stream=True)
            try:
                give_up = time.monotonic() + self.timeout
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > self.max_bytes:
                        raise _NoReply(f"the reply is larger than {self.max_bytes} bytes", passing=False)
                    if time.monotonic() > give_up:
                        raise _NoReply(f"the reply took more than {self.timeout:g} s")
            finally:
                response.close()
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            never_left = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)
            cause = self._hidden(f"{type(error).__name__} {error}".strip().rstrip(".").encode()).decode()
            raise _NoReply(cause, left=not never_left) from None
        headers = {name: self._hidden(value.encode()).decode() for name, value in response.headers.items()}
        return Reply(_shown(str(request.url)), response.status_code, headers, self._hidden(bytes(content)))

    def _address(self, path: str) -> str:
        if path.lower().startswith(("http://", "https://")):
            return self._on_this_host(path, self.url)
        base, mark, query = self.url.partition("?")
        joint = "&" if "?" in path else "?"
        return f"{base.rstrip('/')}/{path.lstrip('/')}{mark and joint}{query}" if path else self.url

    def _on_this_host(self, link: str, base: str) -> str:
        try:
            if _origin(address := urljoin(base, link)) == _origin(self.url):
                return address
        except ValueError:
            pass
        raise _ELSEWHERE(url=_shown(self.url))

    def _token(self) -> str:
        token = os.environ.get(self.token_env or "", "").strip()
        if not (token and token.isascii() and token.isprintable()):  # the library's own error would quote it
            raise _NO_TOKEN(variable=self.token_env, url=_shown(self.url))
        return token

    def _hidden(self, content: bytes) -> bytes:
        """Servers do echo a token, and whatever they say may be stored."""
        token = os.environ.get(self.token_env or "", "").strip()
        return content.replace(token.encode(), b"[token]") if len(token) >= _SHORTEST_SECRET else content

    def _wait_turn(self) -> None:
        if self.per_second:
            with self._lock:
                now = self._time.micros()
                turn = max(self._next_turn, now)
                self._next_turn = turn + int(1e6 / self.per_second)
            self._time.sleep((turn - now) / 1e6)

    @property
    def _time(self) -> Clock:
        call = under_way.get()
        return self.clock or (call[0].clock if call else Clock())

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        is_local = is_loopback(urlsplit(self.url).hostname)  # no proxy could reach it
        return httpx.Client(timeout=self.timeout, trust_env=not is_local, headers={"Accept": "application/json"})


def _origin(url: str) -> tuple[str, str, int] | None:
    """None for an address that is not plain HTTP, or that holds a password."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc:
            return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        pass
    return None


def _is_accepted(reply: Reply, accept: Collection[int]) -> bool:
    return 200 <= reply.status < 300 or reply.status in accept


def _status(reply: Reply) -> str:
    return f"HTTP {reply.status} {reply.excerpt}".strip().rstrip(".")


def _failure(problem: Problem, request: "httpx.Request", cause: str) -> LastroError:
    return problem(method=request.method, url=_shown(str(request.url)), cause=cause)


def _shown(url: str) -> str:
    return url.partition("?")[0]
