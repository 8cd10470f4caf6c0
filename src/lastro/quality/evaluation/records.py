"""What the real store keeps of an evaluation: counts, and nothing from its cases."""

import sys
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from lastro.cases.flow import Flow
from lastro.core.clock import to_micros
from lastro.core.values import Value
from lastro.quality.runs import store_of
from lastro.workspace import Lastro


class Record(Value):
    id: str
    flow: str
    flow_version: str
    code: str = ""
    """What `code_of` gave."""
    role: str | None
    """The one role that was evaluated. None is the whole flow."""
    model: str | None
    at: datetime
    total: int
    passed: int
    threshold: float
    kinds: dict[str, int]
    """How many cases there were of each kind, by `sets.kinds_shown`."""
    checked: dict[str, tuple[str, ...]]
    """For each role, the kinds of case that expected something of it."""
    blamed: dict[str, int]
    compared: bool

    @property
    def ok(self) -> bool:
        return self.passed / self.total >= self.threshold


def code_of(flow: Flow) -> str:
    """A digest that changes with the flow's guidance, its own and its roles' modules, and the packages around them."""
    files: set[Path] = set()
    for name in {flow.module, *(role.body.function.__module__ for role in flow.roles.values())}:
        module = sys.modules.get(name)
        if (file := Path(getattr(module, "__file__", None) or "")).is_file():
            files.update(file.parent.rglob("*.py") if getattr(module, "__package__", None) else [file])
    guidance = sorted(each for backing in flow.backings for each in backing.guidance)
    sources = sorted(sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest() for file in files)
    return sha256(b"".join([repr(guidance).encode(), *sources])).hexdigest()[:16]


def keep(lastro: Lastro, record: Record) -> None:
    with store_of(lastro).transaction() as transaction:
        transaction.query(
            "INSERT INTO evaluations VALUES (:tenant, :id, :flow, :at, :body)",
            id=record.id,
            flow=record.flow,
            at=to_micros(record.at),
            body=record.model_dump_json(),
        )


def recorded(lastro: Lastro, flow: str, *, limit: int = 100) -> list[Record]:
    """The newest first."""
    rows = store_of(lastro).query(
        "SELECT body FROM evaluations WHERE tenant = :tenant AND flow = :flow ORDER BY ran_at DESC LIMIT :limit",
        flow=flow,
        limit=limit,
    )
    return [Record.model_validate_json(body) for (body,) in rows]
