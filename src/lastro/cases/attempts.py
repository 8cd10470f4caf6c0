"""One call into a role's code, and the threads that run several at once."""

import contextvars
import queue
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lastro.cases.acceptance import Gate, Parcel
from lastro.cases.assignments import Suspended
from lastro.cases.delegation import Delegation
from lastro.cases.demanding import Referral
from lastro.cases.disagreements import Treatment, treat
from lastro.cases.events import Intent, Task, Why
from lastro.cases.outcomes import OUTCOMES, Ask, CannotTell, Demand, Disagreement, SendBack
from lastro.cases.questions import Matter
from lastro.cases.tracing import role_span
from lastro.core.clock import Clock
from lastro.core.errors import NotSent

Result = Parcel | CannotTell | SendBack | Matter | Referral | Treatment | Suspended | Exception | None
"""None means that reconciling found nothing."""

_sending: set[str] = set()
"""Intents whose call is still running in this process, though it may have been given up on."""


class Overrun(TimeoutError):
    """The call took longer than it was allowed. Its thread cannot be stopped, so its result is ignored."""


@dataclass(slots=True, eq=False)
class Attempt:
    """A role's turn, made ready by the runner. `call` touches nothing of the case, so it can run on any thread."""

    task: Task
    why: Why
    gate: Gate
    clock: Clock
    precedence: Sequence[str]
    started: int
    timeout: float | None = None
    intent: Intent | None = None
    """Set when the call sends an effect."""
    repeats: bool = False
    """The effect may have arrived before, whatever becomes of this call."""
    doubt: Intent | None = None
    """Set when the call asks the target about one."""
    delegation: Delegation | None = None

    def call(self) -> Result:
        try:
            with role_span(self.task.role, self.gate.step.case):
                output = self._reconcile(self.doubt) if self.doubt else self._work()
            if self.delegation and self.delegation.waits:  # it has not seen all that it asked for
                return Suspended()
            return None if self.doubt and output is None else self._inspect(output)
        except Suspended as suspension:
            return suspension
        except SystemExit as error:
            return RuntimeError(f"the role called sys.exit({error.code})")
        except Exception as error:  # noqa: BLE001 - the runner records it
            return error

    def _work(self) -> object:
        gate = self.gate
        if not self.intent:
            return gate.role.body(gate.inputs, gate.step)
        _sending.add(self.intent.id)
        try:
            if self.clock.micros() > self.intent.send_by:
                raise NotSent("the deadline for sending passed before the call began")
            return gate.role.body(gate.inputs, gate.step)
        finally:
            _sending.discard(self.intent.id)

    def _reconcile(self, doubt: Intent) -> object:
        still_sending = doubt.id in _sending
        found = self.gate.role.hooks["reconcile"](self.gate.inputs, self.gate.step)
        if found is None and still_sending and self.started >= doubt.settled_at:
            raise Overrun("the call that sends it is still running")
        return found

    def _inspect(self, output: object) -> Result:
        gate = self.gate
        if not isinstance(output, OUTCOMES):
            return gate.accept(output)
        if gate.role.effect:  # whatever it means, it is no proof that nothing was sent
            raise RuntimeError(f"the effect returned {output}")
        if isinstance(output, Ask):
            matter = Matter.asked_by(gate, output)
            return matter.by_precedent(gate) or matter
        if isinstance(output, Demand):
            return Referral.made_by(gate, output)
        if isinstance(output, Disagreement):
            return treat(gate, output, self.precedence)
        if isinstance(output, SendBack):
            gate.role.need(output.delivery)
            if output.if_overruled is not None:
                return replace(output, if_overruled=gate.accept(output.if_overruled))
        return output


class Threads:
    """The attempts of one case that are under way."""

    def __init__(self) -> None:
        self.deadlines: dict[Attempt, float | None] = {}
        self._results: queue.SimpleQueue[tuple[Attempt, Result | BaseException]] = queue.SimpleQueue()

    def start(self, attempt: Attempt) -> None:
        self.deadlines[attempt] = None if attempt.timeout is None else time.monotonic() + attempt.timeout
        # A daemon, unlike a pool's thread, lets the process end while an overrun call hangs.
        threading.Thread(target=contextvars.copy_context().run, args=(self._run, attempt), daemon=True).start()

    def finished(self, patience: float) -> list[tuple[Attempt, Result]]:
        """Wait up to `patience` seconds for an attempt to end or overrun, and give all that have."""
        now = time.monotonic()
        wait = min([patience, *(deadline - now for deadline in self.deadlines.values() if deadline is not None)])
        ended: dict[Attempt, Result] = {}
        try:
            while True:
                attempt, result = self._results.get(timeout=0 if ended else max(wait, 0))
                if isinstance(result, BaseException) and not isinstance(result, Exception | Suspended):
                    raise result
                ended[attempt] = result
        except queue.Empty:
            now = time.monotonic()
        for attempt, deadline in self.deadlines.items():
            if deadline is not None and deadline <= now:
                ended.setdefault(attempt, Overrun(f"no answer within {attempt.timeout:.3g} s"))
        current = [(attempt, result) for attempt, result in ended.items() if attempt in self.deadlines]
        for attempt, _ in current:
            del self.deadlines[attempt]
        return current

    def _run(self, attempt: Attempt) -> None:
        try:
            self._results.put((attempt, attempt.call()))
        except BaseException as error:  # noqa: BLE001 - raised again on the runner's thread
            self._results.put((attempt, error))
