"""What surrounds every page: the static files, the choice of language, and errors."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from lastro.core.errors import LastroError
from lastro.core.wording import Language
from lastro.server import problems
from lastro.server.callers import Anyone
from lastro.server.console.entering import ANSWER
from lastro.server.console.links import local
from lastro.server.console.rendering import STATIC, render

router = APIRouter()

_YEAR = int(timedelta(days=365).total_seconds())
_TYPED = ("reason", "request", "expects", "context", "result", "dependency", "text", "question", "value")
"""The fields in which people write. The others hold tokens, ids and passwords."""
_TYPES = {".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".woff2": "font/woff2"}
"""Windows takes these from its registry, where they are often wrong, and a browser then refuses the file."""


class Assets(StaticFiles):
    """Pages name each file with the hash of its contents, so a browser may keep it."""

    def __init__(self) -> None:
        super().__init__(directory=STATIC)

    def file_response(self, full_path: Any, *args: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *args, **options)
        response.headers["Cache-Control"] = f"private, max-age={_YEAR}"
        if kind := _TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = kind
        return response


@router.post("/account/language")
def choose_language(
    caller: Anyone, language: Annotated[Language, Form()], next: Annotated[str, Form()] = "/"
) -> Response:
    return remembering(language, RedirectResponse(local(next), 303))


def error_page(request: Request, error: LastroError, status: int) -> Response:
    if (unsent := getattr(request.state, "unsent", None)) is not None:
        typed = [text for name, text in unsent.items() if name in _TYPED or name.startswith(ANSWER)]
        came_from = request.headers.get("referer", "").partition(f"//{request.url.netloc}")[2]
        return render(request, "session_ended.html", status, typed=typed, next=local(came_from))
    return render(request, "error.html", status, error=error, status_code=status)


def remembering(language: Language, response: Response) -> Response:
    response.set_cookie(problems.LANGUAGE_COOKIE, language, max_age=_YEAR, httponly=True, samesite="lax")
    return response
