"""`lastro.privacy`: erasure, its receipts, and the retention rules that hold it back."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from lastro.cases.engine import Engine
from lastro.cases.erasure.sweep import Sweep, Taken
from lastro.core.clock import from_micros
from lastro.core.errors import Problem
from lastro.core.wording import Language
from lastro.knowledge.facts.ledger import writing
from lastro.knowledge.privacy import receipts, retention
from lastro.knowledge.privacy.receipts import Receipt
from lastro.knowledge.privacy.subjects import Subject, hashes_of
from lastro.store import sweeping
from lastro.store.payloads import Payloads

_BLANK = Problem(
    "erasure_blank",
    en=("An erasure needs a subject and a reason.", "Give a semantic id such as employee:EMP-104, and --reason."),
    pt=("Um apagamento precisa de titular e motivo.", "Informe um id como employee:EMP-104, e --reason."),
)
_NOT_FOUND = Problem(
    "erasure_nothing_found",
    en=("Nothing was erased: this tenant has nothing under {id}.", "Check the id with `lastro facts find NAME`."),
    pt=("Nada foi apagado: este tenant não tem nada sob {id}.", "Confira o id com `lastro facts find NOME`."),
)
_REASON_NAMES = Problem(
    "erasure_reason_names",
    en=("The reason names the subject, and receipts are kept for ever.", "Give the number of the request instead."),
    pt=("O motivo cita o titular, e os recibos ficam para sempre.", "Informe o número do pedido."),
)


class _Undo(Exception):
    """Ends a transaction that was only to look."""


class Privacy:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._store, self._desk = engine, engine.store, engine.knowledge.desk

    def erase(self, subject: str, *, reason: str, by: str | None = None, dry_run: bool = False) -> Receipt:
        """Remove a person's facts, documents, events and searches, and the content of the cases about them.

        It cannot be undone. It raises, and removes nothing, while an open case or a retention rule holds any of it.
        """
        person = Subject(subject.strip())
        if not person.id:
            raise _BLANK()
        if person.is_named_in(reason):
            raise _REASON_NAMES()
        [hashed] = hashes_of(Payloads(self._store), [person.id])
        was_erased = bool(self.receipts(person.id))

        def work(sweep: Sweep) -> Taken:
            taken = sweep.subject(person)
            if taken.is_nothing and not was_erased:  # a receipt for a mistyped id would pass for the real thing
                raise _NOT_FOUND(id=person.id)
            return taken

        return self._erase("subject", work, reason, by, dry_run, hashed)

    def erase_tenant(self, *, reason: str, by: str | None = None, dry_run: bool = False) -> Receipt:
        """The same, for all of this tenant's content. Its chains and its receipts stay."""
        return self._erase("tenant", Sweep.tenant, reason, by, dry_run)

    def erase_expired(self) -> dict[str, int]:
        """Private. Erase the cases that have outlived a rule which says so."""
        expired = [
            case
            for rule in self.retention()
            if rule.kind == "flow" and rule.then_erase
            for (case,) in self._store.query(
                "SELECT id FROM cases WHERE tenant = :tenant AND flow = :flow AND note <> '' AND opened_at <= :before",
                flow=rule.name,
                before=self._desk.clock.micros() - rule.micros,
            )
        ]
        if not expired:
            return {"erased": 0}
        receipt = self._erase("retention", lambda sweep: sweep.expired_cases(expired), "retention", None, False)
        return {"erased": len(receipt.cases)}

    def receipts(self, subject: str | None = None) -> list[Receipt]:
        """Oldest first. A receipt holds only a hash of its subject, by which it is found."""
        wanted = None if subject is None else hashes_of(Payloads(self._store), [subject])
        return [each for each in receipts.receipts(self._store) if wanted is None or each.subject_hash in wanted]

    def retain_cases(self, flow: str, keep: str | None, *, then_erase: bool = False) -> None:
        """`keep` is a time such as "5y", from each case's last event. None takes the rule away."""
        retention.declare(self._desk, "flow", flow, keep, then_erase)

    def retain_documents(self, collection: str, keep: str | None) -> None:
        """The same, from each document's last version."""
        retention.declare(self._desk, "collection", collection.strip().casefold(), keep, False)

    def retention(self) -> list[retention.Rule]:
        return retention.rules(self._desk.own.current())

    def retention_json(self, language: Language) -> dict[str, Any]:
        """Private. With a note on each rule that matches nothing, as a misspelt one does."""
        rules, has_cases = self.retention(), "SELECT 1 FROM cases WHERE tenant = :tenant AND flow = :flow LIMIT 1"
        idle = retention.idle(self._desk.own.current(), lambda flow: bool(self._store.query(has_cases, flow=flow)))
        return {"rules": [rule._asdict() for rule in rules], "notes": [note.say(language) for note in idle]}

    def _erase(
        self,
        of: Literal["subject", "tenant", "retention"],
        work: Callable[[Sweep], Taken],
        reason: str,
        by: str | None,
        dry_run: bool,
        hashed: str | None = None,
    ) -> Receipt:
        if not reason.strip():
            raise _BLANK()
        self._engine.catch_up()  # news that is still on its way may be about what goes
        id = f"e-{secrets.token_hex(6)}"
        with suppress(_Undo), writing(self._desk) as write:
            taken = work(Sweep(self._desk, write, id))
            receipt = Receipt(
                id=id,
                of=of,
                subject_hash=hashed,
                by=by or write.author,
                reason=reason.strip(),
                at=from_micros(write.at),
                removed=taken.removed,
                cases=tuple(taken.cases),
                cases_affected=tuple(taken.affected),
                still_named_in=tuple(taken.still_named_in),
                dry_run=dry_run,
            )
            if is_undone := dry_run or (of == "retention" and not taken.cases):
                raise _Undo
            receipts.file(write, receipt)
        if not is_undone:
            sweeping.scrub(self._store.database)
        return receipt
