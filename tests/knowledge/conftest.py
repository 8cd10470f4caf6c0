from pathlib import Path

import pytest

from lastro import Lastro
from lastro.testing import FakeClock


class Base:
    """A workspace and a working folder, with no model loaded. It is 1 January 2026 until the clock is moved."""

    def __init__(self, lastro, clock):
        self.lastro, self.clock, self.documents = lastro, clock, lastro.documents

    def write(self, name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add(self, *paths, owner="SESMT", **options):
        return self.documents.add(*paths, owner=owner, embed=False, **options)

    def put(self, name, content, **options):
        """Write a file and add it, which must work."""
        report = self.add(self.write(name, content), **options)
        assert not report.refused
        return report.entries[0]

    def search(self, text, **options):
        return self.lastro.search(text, mode="lexical", **options)

    def sources(self, text, **options):
        return sorted({hit.citation.source for hit in self.search(text, **options).hits})

    def quotes(self, text, **options):
        return [hit.citation.quote for hit in self.search(text, **options).hits]

    def listed(self, id, **options):
        return self.documents.get(id, **options).to_json()

    def of(self, tenant):
        return Base(self.lastro.acting_as("ana", tenant=tenant), self.clock)


@pytest.fixture
def base(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clock = FakeClock()
    with Lastro(db, principal="ana", clock=clock) as lastro:
        yield Base(lastro, clock)


@pytest.fixture
def cli(cli, base):
    def run(line, code=0):
        for command, without_models in (("docs add", " --no-embed"), ("search", " --mode lexical")):
            line += without_models if line.startswith(command) else ""
        return cli(line, code)

    return run
