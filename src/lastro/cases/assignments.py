"""What a role holds after handing work to another."""

from dataclasses import dataclass
from typing import Any


class Suspended(BaseException):
    """Ends a role's turn until its delegates are done. Not an `Exception`, so that the role's own handlers miss it."""


@dataclass(frozen=True, slots=True)
class Assignment:
    _done: bool
    _result: Any = None

    def result(self) -> Any:
        """The delegate's delivery, or `CannotTell` if it had none, a person rejected it or the budget ran out.

        If the work is still to be done, the role's turn ends here. It is called again from its first line once
        everything that it has handed out is done, and the same `delegate` calls then have their results.
        """
        if not self._done:
            raise Suspended
        return self._result
