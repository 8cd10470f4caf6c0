"""Real `lastro` commands on one store, the bank that they pay, and what must hold when they are done."""

import json
import subprocess
import sys
import time
from pathlib import Path

from lastro import Lastro
from tests.proof import payments
from tests.proof.bank import Bank

ROOT = Path(__file__).parents[2]
FLOW = f"{payments.__name__}:flow"
PATIENCE = 120
"""Seconds to wait for anything. Only a failing test takes that long."""
FOR_EVER = 3600
"""A lease that no test outlasts, so that nothing is owed to its running out."""


class Command(subprocess.Popen):
    def __init__(self, arguments, log):
        self._log = log
        with log.open("wb") as errors:
            super().__init__([sys.executable, "-m", *arguments], cwd=ROOT, stdout=subprocess.PIPE, stderr=errors)

    @property
    def log(self):
        return self._log.read_text("utf-8")

    def output(self, code=0):
        printed, _ = self.communicate(timeout=PATIENCE)
        assert self.returncode == code, f"{printed}\n{self.log}"
        return json.loads(printed)

    def end(self):
        self.kill()
        self.wait()
        self.stdout.close()


class Fleet:
    def __init__(self, db, folder, *, bug=None, latency=0.0):
        self.db, self.folder, self.commands = db, folder, []
        self._program = ["tests.proof.bugs", bug] if bug else ["lastro"]
        self.lastro = Lastro(db, principal="requester")
        self.bank = Bank(latency)

    def start(self, *arguments):
        line = [*self._program, *map(str, arguments), "--db", self.db, "--json"]
        self.commands.append(Command(line, self.folder / f"{len(self.commands)}.log"))
        return self.commands[-1]

    def worker(self, *options, lease=FOR_EVER):
        return self.start("worker", "--lease", lease, *options)

    def run(self, invoice, **fields):
        path = self.folder / f"{invoice}.json"
        path.write_text(self._invoice(invoice, fields).model_dump_json())
        return self.start("run", FLOW, "--input", path)

    def submit(self, invoice, **fields):
        return self.lastro.cases.submit(FLOW, self._invoice(invoice, fields)).id

    def status(self, case):
        return self.lastro.cases.get(case).status

    def until(self, condition):
        """Fails at once if a command that nobody waited for has failed."""
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            for command in self.commands:
                assert command.returncode is not None or not command.poll(), f"a process fell over: {command.log}"
            assert time.monotonic() < deadline, f"it never happened: {[each.log for each in self.commands]}"
            time.sleep(0.02)
        return found

    def caught(self, *holds):
        """Wait for each of these calls, and give the process that made the first."""
        self.until(lambda: all(hold.call for hold in holds))
        return self.process(holds[0].call.pid)

    def process(self, pid):
        return next(command for command in reversed(self.commands) if command.pid == pid)

    def check_paid_once(self, *invoices):
        assert max(self.bank.payments.values()) == 1, "an effect was repeated"
        assert set(self.bank.payments) == set(invoices), "the wrong invoices were paid"
        completed = self.lastro.cases.list(status="completed")
        assert len(completed) == len(invoices), "a case was lost"
        for case in completed:
            self.lastro.cases.verify(case.id)
            assert not self.lastro.cases.replay(case.id).departures, "the log does not replay"

    def close(self):
        for command in self.commands:
            command.end()
        self.bank.close()
        self.lastro.close()

    def _invoice(self, invoice, fields):
        return payments.Invoice(id=invoice, bank_port=self.bank.server_port, **fields)
