"""`lastro.samples`: a regular draw of finished cases for a specialist, and what the specialist said of each.

A drawn case gets a review that its log knows nothing of: the verdict measures the flow, and changes no result.
"""

import heapq
import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from lastro.cases import controls
from lastro.cases.engine import Engine
from lastro.core.clock import from_micros, to_micros
from lastro.core.errors import Problem
from lastro.core.wording import Wording
from lastro.inbox.reviews import Decision, Option, Question, open_review
from lastro.store import Duplicate
from lastro.store.payloads import Payloads

_TOPIC = "sample/"

_BAD_PLAN = Problem(
    "sample_plan_invalid",
    en=("A sample needs a recipient, and a size and days of 1 or more.", "As in: --to specialist --size 5 --days 7"),
    pt=("Uma amostra precisa de destinatário, e de tamanho e dias a partir de 1.", "Como em: --to perito --size 5"),
)
_NO_PLAN = Problem(
    "sample_unplanned",
    en=("The flow {flow} has no sample plan.", "Run `lastro sample plan {flow} --to ROLE` first."),
    pt=("O fluxo {flow} não tem plano de amostragem.", "Rode antes `lastro sample plan {flow} --to PAPEL`."),
)
_QUESTION = Wording(
    "sample.question",
    en="Case {case} ({flow}) was drawn for a check of quality. Read it: is what it concluded right?",
    pt="O caso {case} ({flow}) foi sorteado para conferência de qualidade. Leia-o: a conclusão está certa?",
)
_OPTIONS = {
    "agree": Wording("sample.agree", en="It counts as right.", pt="Conta como certo."),
    "disagree": Wording(
        "sample.disagree",
        en="It counts as wrong. The case does not change: give the right answer as your reason.",
        pt="Conta como errado. O caso não muda: informe a resposta certa no motivo.",
    ),
    "cannot_tell": Wording("sample.cannot_tell", en="It counts as neither.", pt="Não conta como certo nem errado."),
}


class Plan(NamedTuple):
    to: str
    size: int
    days: int


class Sampled(NamedTuple):
    case: str
    flow: str
    review: str
    drawn_at: datetime
    decision: Decision | None

    @property
    def verdict(self) -> str | None:
        """`agree`, `disagree` or `cannot_tell`, once the specialist has answered."""
        return self.decision.choice if self.decision else None

    def to_json(self) -> dict[str, Any]:
        where = {"case": self.case, "flow": self.flow, "review": self.review}
        return where | {"drawn_at": self.drawn_at.isoformat(), "verdict": self.verdict}


class Samples:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._store, self._settings = engine, engine.store, engine.knowledge.settings

    def plans(self) -> dict[str, Plan]:
        return {flow: Plan(**fields) for flow, fields in self._settings.sample_plans().items()}

    def plan(self, flow: str, *, to: str, size: int = 5, days: int = 7) -> None:
        """Have workers send `to`, every so many days, `size` of the flow's cases that finished in them."""
        if not to.strip() or min(size, days) < 1:
            raise _BAD_PLAN()
        self._settings.set_sample_plan(flow, Plan(to.strip(), size, days)._asdict())

    def stop(self, flow: str) -> None:
        self._plan_of(flow)
        self._settings.set_sample_plan(flow, None)

    def draw(self, flow: str) -> list[Sampled]:
        """Draw now, among the cases that finished since the last draw. Each has the same chance."""
        plan, payloads = self._plan_of(flow), Payloads(self._store)
        earlier = self.verdicts(flow)
        since = to_micros(earlier[-1].drawn_at) if earlier else -1
        fresh = set(self._finished(flow, since)) - {each.case for each in earlier}
        # The tenant's salt is in the hash, so whoever submits a case cannot foresee the draw.
        chosen = heapq.nsmallest(plan.size, fresh, key=lambda case: payloads.ref(_TOPIC + case))
        now = self._engine.clock.micros()
        openings = {case: controls.load(self._store, self._engine.clock, case).opening for case in chosen}
        questions = {
            case: payloads.stage(_question(case, flow, opening.by).model_dump_json().encode())
            for case, opening in openings.items()
        }
        with suppress(Duplicate), self._store.transaction() as transaction:  # another process made the same draw
            payloads.save(transaction)
            for case, question in questions.items():
                topic = f"{_TOPIC}{flow}/{case}"
                open_review(
                    transaction,
                    review=f"s-{case}",
                    case=case,
                    topic=topic,
                    to=plan.to,
                    question=question,
                    at=now,
                    flow=flow,
                    roles=openings[case].roles,
                )
        return [each for each in self.verdicts(flow) if each.case in questions]

    def draw_due(self) -> dict[str, int]:
        """Private. For the duty: draw for each flow whose interval has passed."""
        now, drawn = self._engine.clock.now(), 0
        for flow, plan in self.plans().items():
            if all(now - each.drawn_at >= timedelta(days=plan.days) for each in self.verdicts(flow)[-1:]):
                drawn += len(self.draw(flow))
        return {"drawn": drawn}

    def verdicts(self, flow: str | None = None) -> list[Sampled]:
        """Every case that was drawn, the oldest draw first."""
        rows = self._store.query(
            "SELECT r.case_id, c.flow, r.id, r.opened_at, r.decision FROM reviews r"
            " JOIN cases c ON c.tenant = r.tenant AND c.id = r.case_id"
            " WHERE r.tenant = :tenant AND r.topic LIKE :topics ORDER BY r.opened_at, r.id",
            topics=f"{_TOPIC}%",
        )
        payloads = Payloads(self._store)
        return [
            Sampled(case, name, review, from_micros(at), ref and Decision.model_validate_json(payloads[ref]))
            for case, name, review, at, ref in rows
            if flow in (None, name)
        ]

    def _plan_of(self, flow: str) -> Plan:
        if plan := self.plans().get(flow):
            return plan
        raise _NO_PLAN(flow=flow)

    def _finished(self, flow: str, since: int) -> Iterator[str]:
        rows = self._store.query(
            "SELECT c.id, e.body FROM cases c"
            " JOIN events e ON e.tenant = c.tenant AND e.case_id = c.id AND e.seq = c.seq"
            " WHERE c.tenant = :tenant AND c.flow = :flow AND c.status IN ('completed', 'partial')"
            " AND c.superseded_by IS NULL AND c.note <> ''",
            flow=flow,
        )
        return (case for case, last_event in rows if json.loads(last_event)["at"] >= since)


def _question(case: str, flow: str, requester: str | None) -> Question:
    return Question(
        text=_QUESTION(case=case, flow=flow),
        options=tuple(Option(name=name, causes=causes()) for name, causes in _OPTIONS.items()),
        not_by=(requester,) if requester else (),
    )
