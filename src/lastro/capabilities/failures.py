"""The ways a call fails. What matters most in each is whether anything may have happened outside."""

from lastro.core.errors import InputError, LastroError, NotSent


class Forbidden(InputError, NotSent):
    """The call was not allowed, so it was not made. Trying again would change nothing."""


class Unavailable(LastroError, NotSent):
    """No usable answer, and surely no effect: the request never left, was turned away, or only read."""

    retry_after: float | None = None
    """Seconds that the other side asked to be left alone, if it did."""


class OutcomeUnknown(LastroError):
    """The effect may or may not have happened. Ask the target before sending it again."""
