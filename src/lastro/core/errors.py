"""Errors that say what happened, to what, and what to do next, under a stable code."""

import sys

from lastro.core.wording import Language, Reason, Wording


class LastroError(Exception):
    """Any failure that Lastro can explain. `code` is stable; the sentences may improve."""

    message: Reason
    hint: Reason

    def __init__(self, message: Reason | str, hint: Reason | str = "") -> None:
        super().__init__(message, hint)
        self.message = Reason.of(message)
        self.hint = Reason.of(hint)

    @property
    def code(self) -> str:
        return self.message.code

    def to_json(self, language: Language = "en") -> dict[str, str]:
        return {"code": self.code, "message": self.message.say(language), "hint": self.hint.say(language)}

    def __str__(self) -> str:
        return f"{self.code}: {self.message} {self.hint}"


class InputError(LastroError):
    """The caller can mend it: a bad file, option, id or decision. The command line exits with 2."""


class Mistake(LastroError):
    """It is in a role's code, so trying again cannot help."""


class NotSent(Exception):
    """Raised by an effect that is sure that nothing reached the target, which makes it safe to try again."""


class Withheld(NotSent):
    """Raised by an effect that has sent nothing and will not. It is not retried, and its reason is an open point."""

    reason: Reason

    def __init__(self, reason: Reason | str) -> None:
        super().__init__(reason)
        self.reason = Reason.of(reason)


class Problem:
    """One kind of error, as (what happened, what to do) in each language. Call it to get the exception."""

    def __init__(
        self, code: str, *, en: tuple[str, str], pt: tuple[str, str], kind: type[LastroError] = InputError
    ) -> None:
        self._message = Wording(code, en[0], pt[0])
        self._hint = Wording(f"{code}.hint", en[1], pt[1])
        self._kind = kind

    def describes(self, error: BaseException) -> bool:
        return isinstance(error, LastroError) and error.code == self._message.code

    def __call__(self, **values: object) -> LastroError:
        message = self._message(**values)
        return self._kind(message, Reason(self._hint.code, message.values))


# Another Python's pip would not find Lastro installed, and would look for a stranger's package of that name.
PIP_INSTALL = (f'"{sys.executable}"' if " " in sys.executable else sys.executable) + " -m pip install"
_GET_EXTRA = PIP_INSTALL.replace("{", "{{").replace("}", "}}") + ' "lastro[{extra}]"'

MISSING_EXTRA = Problem(
    "missing_extra",
    en=("This needs the `{extra}` extra, which is not installed.", f"Run: {_GET_EXTRA}"),
    pt=("Isto precisa do extra `{extra}`, que não está instalado.", f"Rode: {_GET_EXTRA}"),
    kind=LastroError,
)
