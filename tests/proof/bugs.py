"""Bugs to plant in the engine. `python -m tests.proof.bugs BUG ARGUMENTS` is the `lastro` command with one of them."""

import sys
from contextlib import contextmanager, suppress
from unittest.mock import patch

from lastro import LastroError, Step
from lastro.cases import safeguards
from lastro.cases.state import State
from lastro.cli import main
from lastro.store.sqlite import SQLite
from lastro.workspace import Lastro

_on_decision = Lastro._on_decision


def _send_again(recorder, attempt, effect, doubt):
    safeguards._intend(recorder, attempt, effect, doubt.key)
    return True


def _swallow_failure(self, review):
    with suppress(LastroError):
        _on_decision(self, review)


@contextmanager
def _commit_each_statement(self):
    with self._writing:
        try:
            yield self._writer
        except Exception as error:
            raise self._explain(error) from error


BUGS = {
    "blind resend": patch.object(safeguards, "_settle", _send_again),
    "no approval": patch.object(safeguards, "_needs", lambda *_: False),
    "no wake-up": patch.object(State, "_wake", lambda *_: None),
    "no send deadline": patch.object(Step, "check_deadline", lambda _: None),
    "lost decision": patch.object(Lastro, "_on_decision", _swallow_failure),
    "no transactions": patch.object(SQLite, "transaction", _commit_each_statement),
}

if __name__ == "__main__":
    with BUGS[sys.argv[1]]:
        sys.exit(main(sys.argv[2:]))
