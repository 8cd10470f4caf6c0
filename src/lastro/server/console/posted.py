"""What one of the console's own forms sent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends
from starlette.responses import RedirectResponse, Response

from lastro.cases.files import File
from lastro.core.errors import InputError, Problem
from lastro.server.callers import Given
from lastro.server.uploads import Entered

_NO_FILE = Problem(
    "console_no_file",
    en=("No file was sent.", "Choose one, and send it again."),
    pt=("Nenhum arquivo foi enviado.", "Escolha um, e envie de novo."),
)


@dataclass(frozen=True)
class Fields:
    """A field that is missing reads as blank, so that the service says what it lacks."""

    given: Given

    def __getitem__(self, name: str) -> str:
        return next(reversed(self.texts(name)), "")

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(each.strip() for each in self._entered(name) if isinstance(each, str))

    def under(self, prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): self[name] for name in self.given if name.startswith(prefix)}

    def files(self, name: str) -> tuple[File, ...]:
        return tuple(each for each in self._entered(name) if isinstance(each, File))

    def required_files(self, name: str) -> tuple[File, ...]:
        if not (files := self.files(name)):
            raise _NO_FILE()
        return files

    def _entered(self, name: str) -> Entered:
        return found if isinstance(found := self.given.get(name), Entered) else Entered()


Posted = Annotated[Fields, Depends()]
NOTHING = Fields({})


def attempt(act: Callable[[], str], show_again: Callable[[InputError], Response]) -> Response:
    """Go to the address that `act` gives or, if it is refused, stay on the page with the reason."""
    try:
        return RedirectResponse(act(), 303)
    except InputError as error:
        return show_again(error)
