"""One erasure, inside one transaction: find what must go, refuse if anything holds it, and take it out."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from lastro.cases import controls
from lastro.cases import events as e
from lastro.cases.log import Log
from lastro.cases.state import FINAL
from lastro.core.clock import from_micros
from lastro.core.errors import Problem
from lastro.core.wording import Reason, Wording
from lastro.inbox import demand_erasure
from lastro.knowledge import survey
from lastro.knowledge.documents.history import History
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.privacy import retention
from lastro.knowledge.privacy.holdings import Holdings, change_each
from lastro.knowledge.privacy.references import NO_REFERENCES, References, texts
from lastro.knowledge.privacy.subjects import Subject, hashes_of
from lastro.knowledge.shelf import Desk
from lastro.store import idempotency, sweeping
from lastro.store.lookup import among

KEPT_OF_A_TENANT = frozenset({"tenants", "knowledge_heads", "events", "cases", "effects", "erasures"})
"""Hashes, ids and codes: the chains, the keys that must not be done twice, and the receipts. All else is emptied."""

_OF_CASES = ("events", "cases", "effects")
_VERSION = re.compile(rb"\bk-\d+-\d+-[0-9a-f]{6}\b|\b[0-9a-f]{16}\b")
_MOST_HOLDS = 10
_PAGE = 5000

HELD = Problem(
    "erasure_held",
    en=(
        "Nothing was erased. {holds:sentences}",
        "Finish or cancel open cases, and wait out or change retention rules.",
    ),
    pt=("Nada foi apagado. {holds:sentences}", "Conclua ou cancele os casos abertos, e aguarde ou mude a retenção."),
)
_OPEN = Wording("privacy.open_case", en="Case {case} is still open.", pt="O caso {case} ainda está aberto.")
_CASE = Wording("privacy.case", en="Case {case}", pt="O caso {case}")


@dataclass
class Taken:
    removed: dict[str, int] = field(default_factory=dict)
    cases: list[str] = field(default_factory=list)
    affected: list[str] = field(default_factory=list)
    still_named_in: list[str] = field(default_factory=list)

    @property
    def is_nothing(self) -> bool:
        return not (any(self.removed.values()) or self.cases or self.still_named_in)


class Sweep:
    def __init__(self, desk: Desk, write: Write, receipt: str) -> None:
        self._desk, self._write, self._receipt = desk, write, receipt
        self._transaction, self._store = write.transaction, desk.own.store
        sweeping.hold_payloads(self._store.database, self._transaction)
        self._catalogue, self._tables = desk.own.current(), sweeping.tenant_tables(self._store.database)
        self._references = References(self._transaction, write.payloads)
        self._rules = {rule.name: rule for rule in retention.rules(self._catalogue) if rule.kind == "flow"}

    def tenant(self) -> Taken:
        lens, logs = self._write.lens, self._logs(self._whole_cases())
        facts = (retention.fact_holds(lens, survey.every_in(lens, bounds)) for bounds in survey.subject_ranges(lens))
        self._refuse_if_held(logs, self._catalogue.histories.values(), chain.from_iterable(facts))
        self._close(logs)
        removed = {}
        for table in sorted(self._tables.keys() - KEPT_OF_A_TENANT):
            [(removed[table],)] = self._transaction.query(f'SELECT COUNT(*) FROM "{table}" WHERE tenant = :tenant')
            self._transaction.query(f'DELETE FROM "{table}" WHERE tenant = :tenant')
        return Taken({table: count for table, count in removed.items() if count}, [log.case for log in logs])

    def subject(self, subject: Subject) -> Taken:
        holdings = Holdings.find(self._write, self._catalogue, subject)
        naming, shown, searches = self._read_payloads(holdings)
        roots = self._roots_of_cases()
        reached = {case: self._references.reached_from(roots[case]) for case in self._whole_cases()}
        [about] = hashes_of(self._write.payloads, [subject.id])
        cases = {case for case, refs in reached.items() if about in roots[case] or not naming.isdisjoint(refs)}
        logs = self._logs(self._with_forks(cases | self._cases_that_used(holdings), reached))
        quoting = set[str]()
        if holdings.take_precedents(self._write.lens, {log.case for log in logs}):
            before, (_, shown, searches) = shown, self._read_payloads(holdings)
            quoting = shown - before
        lens, lines = self._write.lens, sorted({each.row.line for each in holdings.records})
        facts = retention.fact_holds(lens, lens.every("l.line IN :keys", keys=lines), holdings.versions)
        self._refuse_if_held(logs, holdings.documents, facts)

        idempotency.forget_answers(self._transaction)
        needed = self._needed(roots)
        holdings.remove(self._write)
        queries = self._transaction.query("SELECT body FROM queries WHERE tenant = :tenant")
        asked = [ref for (ref,) in queries if ref in searches]
        change_each(self._transaction, "DELETE FROM queries", "body", asked)
        demands = demand_erasure.forget_holding(self._transaction, naming)
        taken = self._erase_cases(logs, roots, needed | naming)
        taken.removed |= {"demands": demands} if demands else {}
        counts = {"documents": holdings.documents, "records": {each.id for each in holdings.records}}
        taken.removed |= {
            name: len(found) for name, found in (counts | {"events": holdings.events, "searches": asked}).items()
        }
        taken.affected = sorted(case for case, refs in reached.items() if case not in taken.cases and refs & shown)
        taken.still_named_in = list(self._still_named(holdings, naming))
        taken.still_named_in += (f"case {case}" for case in taken.affected if reached[case] & quoting)
        return taken

    def expired_cases(self, cases: Iterable[str]) -> Taken:
        logs = [log for log in self._logs(cases) if not any(self._case_holds([log]))]
        for _ in self._references.contents():
            pass
        roots = self._roots_of_cases()
        return self._erase_cases(logs, roots, self._needed(roots))

    def _read_payloads(self, holdings: Holdings) -> tuple[set[str], set[str], set[str]]:
        """Those that name the subject or are one of its documents, those that point at what goes, and its searches."""
        naming, shown, searches = set(), set(), set()
        versions = {each.encode() for each in holdings.versions}
        queries = {ref for (ref,) in self._transaction.query("SELECT body FROM queries WHERE tenant = :tenant")}
        for ref, content in self._references.contents():
            if holdings.subject.is_named_in(content):
                naming.add(ref)
            if versions and not versions.isdisjoint(_VERSION.findall(content)):
                shown.add(ref)
            if ref in queries and (
                ref in naming or ref in shown or holdings.is_called_in(json.loads(content)["question"])
            ):
                searches.add(ref)
        editions = (change.says for each in holdings.documents for change in each.editions.values())
        naming.update(facts["ref"] for facts in editions if "ref" in facts)
        return naming, shown, searches

    def _cases_that_used(self, holdings: Holdings) -> set[str]:
        sql = "SELECT case_id, source, version FROM evidence_uses WHERE tenant = :tenant AND version IN :keys"
        sources = {each.id for each in holdings.documents} | {each.source.id for each in holdings.records}
        cited = {
            case for case, source, _ in among(self._transaction, sql, sorted(holdings.versions)) if source in sources
        }
        sql = "SELECT case_id FROM reactions WHERE tenant = :tenant AND event IN :keys"
        return cited | {case for (case,) in among(self._transaction, sql, holdings.events)}

    def _with_forks(self, cases: set[str], whole: Collection[str]) -> set[str]:
        """A fork has its parent's work, and no record of its own of what that work cited."""
        openings = self._transaction.query(
            "SELECT case_id, body FROM events WHERE tenant = :tenant AND seq = 1 AND body LIKE '%forked_from%'"
        )
        parents = {case: json.loads(body).get("forked_from") for case, body in openings}
        while forks := {case for case, parent in parents.items() if parent in cases} - cases:
            cases = cases | forks
        return cases.intersection(whole)

    def _erase_cases(self, logs: list[Log], roots: dict[str, set[str]], candidates: set[str]) -> Taken:
        """Remove those of the candidates that nothing needs once these cases are erased."""
        self._close(logs)
        cases = [log.case for log in logs]
        for table in ("reviews", "queries", "evidence_uses", "evidence_overturns"):
            change_each(self._transaction, f"DELETE FROM {table}", "case_id", cases)
        demand_erasure.forget_of_cases(self._transaction, cases)
        gone = (candidates & self._references.onward.keys()) - self._needed(
            {case: roots[case] for case in self._whole_cases()}
        )
        change_each(self._transaction, "DELETE FROM payloads", "ref", gone)
        for ref in gone:
            del self._references.onward[ref]
        return Taken({"payloads": len(gone)}, cases)

    def _needed(self, roots: dict[str, set[str]]) -> set[str]:
        tables = {table: columns for table, columns in self._tables.items() if table not in _OF_CASES}
        return self._references.reached_from(self._references.of_tables(tables).union(*roots.values()))

    def _roots_of_cases(self) -> dict[str, set[str]]:
        roots: dict[str, set[str]] = {}
        case, seq = "", 0
        while page := self._transaction.query(
            "SELECT case_id, seq, body FROM events WHERE tenant = :tenant AND (case_id, seq) > (:case, :seq)"
            " ORDER BY case_id, seq LIMIT :page",
            case=case,
            seq=seq,
            page=_PAGE,
        ):
            for case, seq, body in page:  # noqa: B007 - the last is where the next page starts
                roots.setdefault(case, set()).update(self._references.named_in(body))
        return roots

    def _whole_cases(self) -> list[str]:
        return [id for (id,) in self._transaction.query("SELECT id FROM cases WHERE tenant = :tenant AND note <> ''")]

    def _logs(self, cases: Iterable[str]) -> list[Log]:
        logs = []
        for case in sorted(cases):
            logs.append(controls.load(self._store, self._desk.clock, case))
            sweeping.keep_alive(self._transaction)
        return logs

    def _close(self, logs: list[Log]) -> None:
        for log in logs:
            log.add(e.Erased(at=self._write.at, receipt=self._receipt))
            log.append(self._transaction)
        change_each(
            self._transaction, "UPDATE cases SET note = '', intake_key = NULL", "id", (log.case for log in logs)
        )

    def _refuse_if_held(self, logs: list[Log], documents: Iterable[History], facts: Iterable[Reason]) -> None:
        held = chain(
            self._case_holds(logs), retention.document_holds(self._catalogue, documents, self._write.at), facts
        )
        if holds := list(islice(held, _MOST_HOLDS)):
            raise HELD(holds=holds)

    def _case_holds(self, logs: Iterable[Log]) -> Iterator[Reason]:
        for log in logs:
            rule = self._rules.get(log.state.opened.flow)
            if log.state.status not in FINAL or log.state.doubts:
                yield _OPEN(case=log.case)
            elif rule and (until := log.events[-1].at + rule.micros) > self._write.at:
                day = from_micros(until).astimezone(self._write.lens.zone)
                yield retention.HELD_UNTIL(what=_CASE(case=log.case), day=day)

    def _still_named(self, holdings: Holdings, naming: set[str]) -> Iterator[str]:
        if not naming.isdisjoint(self._references.onward):
            yield "table payloads"
        for table in sorted(self._tables.keys() - NO_REFERENCES - {"events"}):
            if any(map(holdings.subject.is_named_in, texts(self._transaction, table, self._tables[table]))):
                yield f"table {table}"
        yield from (f"record {id}" for id in holdings.records_that_name(self._write.lens))
        yield from (f"document {id}" for id in holdings.documents_that_name(self._transaction, self._catalogue))
