"""What a request sends, from JSON or from a form, as plain values and `File`s. Nothing here reads a path."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from lastro.cases.files import File
from lastro.core import exact_json
from lastro.core.errors import LastroError
from lastro.core.values import AmbiguousNumber, is_ambiguous
from lastro.core.wording import Reason
from lastro.readers import Source
from lastro.server.refusals import MALFORMED

_FORM_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")
_DEEPEST = 64
_LONGEST_NAME = 200
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


class Entered(list[str | File]):
    """What a form gave under one name, which is text whatever the field's type."""


async def given_in(request: Request) -> dict[str, Any]:
    """By field. In JSON a file is `{"name", "base64"}`. A form's blank fields are left out."""
    if not is_form(request):
        body = await request.body()
        given = await run_in_threadpool(lambda: _with_files(parse_typed(body or b"{}")))
        if not isinstance(given, dict):
            raise MALFORMED(problems="the body must be a JSON object")
        return given
    if not hasattr(request.state, "entered"):
        request.state.entered = await _entered(request)
    return dict(request.state.entered)


def is_form(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith(_FORM_TYPES)


async def _entered(request: Request) -> dict[str, Entered]:
    entered: dict[str, Entered] = {}
    form = await request.form()
    for name, value in form.multi_items():
        if isinstance(value, str):
            found: str | File | None = storable(value) if value.strip() else None
        elif (data := await value.read()) or value.filename:
            found = await run_in_threadpool(File.of, file_name(value.filename or name), data)
        else:
            found = None
        if found and name != "csrf":
            entered.setdefault(name, Entered()).append(found)
    await form.close()
    return entered


def parse_json(text: bytes | str, fraction: Callable[[str], Any] = exact_json.plain_number) -> Any:
    """With no digit of a number lost, and nothing that a store could not keep."""
    try:
        return storable(exact_json.loads(text, fraction=fraction))
    except exact_json.NotJson as error:
        raise MALFORMED(problems=f"it is not JSON ({error})") from None


def parse_typed(text: bytes | str) -> Any:
    """For inputs and answers, where a number may be money."""
    return parse_json(
        text, lambda digits: (AmbiguousNumber if is_ambiguous(Decimal(digits)) else exact_json.plain_number)(digits)
    )


def file_name(sent: str) -> str:
    """Without its folders, and fit to be created on any system."""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", sent)[-1]).strip(". ")
    name = name.encode()[-_LONGEST_NAME:].decode(errors="ignore") or "file"
    return f"_{name}" if _DEVICE.match(name) else name


def contents(file: File) -> bytes:
    assert file.source
    return file.source.data


def sources_of(files: Iterable[File]) -> list[Source]:
    return [Source(file.name, contents(file)) for file in files]


class Folder:
    """Uploads on disk, for the services that read files a piece at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def put(self, file: File) -> Path:
        path = self.path / file_name(file.name)
        if path.exists() and path.read_bytes() != contents(file):
            raise MALFORMED(problems=f"two files are called {path.name}")
        path.write_bytes(contents(file))
        return path

    def put_all(self, files: Iterable[File]) -> list[Path]:
        return list(dict.fromkeys(map(self.put, files)))

    def hidden(self, value: Any) -> Any:
        """The same JSON, with each file called only by its name."""
        if isinstance(value, dict):
            return {name: self.hidden(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [*map(self.hidden, value)]
        return re.sub(re.escape(str(self.path)) + r"[/\\]?", "", value) if isinstance(value, str) else value


@contextmanager
def scratch() -> Iterator[Folder]:
    """A folder that goes when the block ends, and that no error names."""
    with TemporaryDirectory(prefix="lastro-") as path:
        folder = Folder(Path(path).resolve())
        try:
            yield folder
        except LastroError as error:
            said = (Reason(each.code, folder.hidden(each.values)) for each in (error.message, error.hint))
            error.message, error.hint = said
            raise


def storable(value: Any, depth: int = 0) -> Any:
    """The same JSON value, unless it holds something that a store could not keep."""
    if depth > _DEEPEST:
        raise MALFORMED(problems="it is nested too deeply")
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise MALFORMED(problems="a text holds a null character or half of a surrogate pair")
    for each in (*value, *value.values()) if isinstance(value, dict) else value if isinstance(value, list) else ():
        storable(each, depth + 1)
    return value


def _with_files(value: Any) -> Any:
    match value:
        case {"name": str(name), "base64": str(text)} if len(value) == 2:
            try:
                return File.of(file_name(name), b64decode("".join(text.split()), validate=True))
            except ValueError:
                raise MALFORMED(problems=f"the contents of {name} are not base64") from None
        case dict():
            return {name: _with_files(each) for name, each in value.items()}
        case list():
            return [*map(_with_files, value)]
    return value
