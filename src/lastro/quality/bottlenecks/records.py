"""What the store keeps of a study, for a flow's checklist: its size and its worst step, and no case of the log."""

from datetime import datetime

from lastro.core.values import Value
from lastro.quality.bottlenecks.study import Study
from lastro.quality.runs import store_of
from lastro.workspace import Lastro


class Measurement(Value):
    at: datetime
    file: str
    cases: int
    steps: int
    waits: int
    """How many could be measured."""
    worst: str | None


def keep(lastro: Lastro, flow: str, study: Study) -> None:
    measurement = Measurement(
        at=lastro.now(),
        file=study.file,
        cases=study.cases,
        steps=len(study.steps),
        waits=sum(len(step.wait.each) for step in study.steps),
        worst=study.steps[0].name if study.lost else None,
    )
    with store_of(lastro).transaction() as transaction:
        transaction.query(
            "INSERT INTO process_studies VALUES (:tenant, :flow, :body)"
            " ON CONFLICT (tenant, flow) DO UPDATE SET body = excluded.body",
            flow=flow,
            body=measurement.model_dump_json(),
        )


def measured(lastro: Lastro, flow: str) -> Measurement | None:
    rows = store_of(lastro).query("SELECT body FROM process_studies WHERE tenant = :tenant AND flow = :flow", flow=flow)
    return Measurement.model_validate_json(rows[0][0]) if rows else None
