"""A PostgreSQL server of one's own, on loopback, which may be brought down."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from tests.proof.fleet import PATIENCE

_INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
AVAILABLE = bool(os.name == "posix" and _INITDB and find_spec("procrastinate"))


class Server:
    def __init__(self):
        self._programs, self._folder = Path(_INITDB).resolve().parent, tempfile.mkdtemp(prefix="lastro-postgres-")
        self._owner = {"cwd": self._folder}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self._folder, "postgres")
            self._owner["user"] = "postgres"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = str(free.getsockname()[1])
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        options = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([self._programs / "initdb", *options], stdout=subprocess.DEVNULL, check=True, **self._owner)
        self.start()

    def start(self):
        address = ["-h", "127.0.0.1", "-p", self._port]
        log = Path(self._folder, "log")
        with log.open("ab") as errors:
            line = [self._programs / "postgres", "-D", "data", "-k", "", *address]
            self._process = subprocess.Popen(line, stderr=errors, **self._owner)
        deadline = time.monotonic() + PATIENCE
        while subprocess.run([self._programs / "pg_isready", "-q", "-U", "postgres", *address]).returncode:
            assert self._process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)

    def crash(self):
        """With no checkpoint, so that the next start has to recover."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait(PATIENCE)

    def close(self):
        self.crash()
        shutil.rmtree(self._folder)
