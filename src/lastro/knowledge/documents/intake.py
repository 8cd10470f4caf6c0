"""One `docs add`: documents are read outside any transaction, and committed whole, a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lastro.core.errors import InputError, Problem
from lastro.core.period import Period
from lastro.core.wording import Wording
from lastro.knowledge.documents import news
from lastro.knowledge.documents.admission import SUPERSEDED, Admission, Plan
from lastro.knowledge.documents.arrivals import NOT_THEIRS, Arrival, Offer, path_text
from lastro.knowledge.documents.history import Change, History, details
from lastro.knowledge.documents.report import Entry, Report
from lastro.knowledge.documents.series import supersessions
from lastro.knowledge.index.postings import count_terms, write_postings
from lastro.knowledge.index.rows import write_rows
from lastro.knowledge.revisions import next_revision
from lastro.knowledge.shelf import Desk, Progress
from lastro.store import Transaction
from lastro.store.payloads import Payloads

_BATCH_ROWS = 5000
_BATCH_BYTES = 8 << 20
_MOST_RACES = 20

_ENDS_ANOTHER = Problem(
    "document_ends_restricted",
    en=("{id} would supersede a document that you may not read in full.", "Leave it to someone who may."),
    pt=("{id} substituiria um documento que você não pode ler por inteiro.", "Deixe isso para quem pode."),
)
_SAME_ID = Problem(
    "document_id_twice",
    en=("{file} has the id {id}, which was just given to another.", "Give each its own id, or its own validity."),
    pt=("{file} tem o id {id}, que acabou de ser dado a outro.", "Dê a cada um seu próprio id, ou sua vigência."),
)
_CONTENDED = Problem(
    "documents_contended",
    en=("Other processes keep changing these documents.", "Run the command again when they have finished."),
    pt=("Outros processos não param de alterar estes documentos.", "Repita o comando quando eles terminarem."),
)
_LATER_EDITION = Wording(
    "documents.later_edition",
    en="{by} is a later edition ({edition}), and took its place. Give their validities to keep both in use.",
    pt="{by} é uma edição posterior ({edition}), e tomou o seu lugar. Informe as vigências para usar as duas.",
)
_UNTIL_LATER = Wording(
    "documents.until_later_edition",
    en="It answers only outside the validity of {by}, a later edition ({edition}).",
    pt="Só responde fora da vigência de {by}, uma edição posterior ({edition}).",
)
_NO_LONGER_LISTED = Wording(
    "documents.no_longer_listed",
    en="{file} no longer has {count} of its documents, such as {ids}. They stay until revoked or its folder is added.",
    pt="{file} não tem mais {count} de seus documentos, como {ids}. Ficam até revogá-los ou adicionar a pasta dele.",
)


class _Overtaken(Exception):
    """Another writer changed a document between its plan and its commit."""


class Intake:
    def __init__(self, desk: Desk, admission: Admission, report: Report) -> None:
        self._desk, self._admission, self._report = desk, admission, report
        self._catalogue = desk.own.current()
        self._batch: dict[str, Plan] = {}
        self._rows = self._bytes = 0
        self._taken: dict[str, Period] = {}
        self._superseded: set[str] = set()
        self._retired: set[tuple[str, str]] = set()
        self._sender: frozenset[str] | None = None

    def take(self, offer: Offer, progress: Progress | None, *, unattended: bool = False) -> None:
        """`unattended` takes a folder with no document for one that is not mounted, and removes nothing from it."""
        self._sender = offer.sender
        for done, file in enumerate(offer.files):
            for count, arrival in enumerate(offer.arrivals(file, self._catalogue.histories)):
                if progress and count % 500 == 0:
                    progress(f"{file.name}:{count}" if count else file.name, done, len(offer.files))
                if arrival.source.name in self._batch or self._rows >= _BATCH_ROWS or self._bytes >= _BATCH_BYTES:
                    self._commit()
                self._consider(arrival)
        self._commit()
        if unattended and not self._taken:
            offer.folders = []
        self._withdraw(offer)
        self._explain_supersessions()

    def _consider(self, arrival: Arrival, *, again: bool = False) -> None:
        id = arrival.source.name
        try:
            plan = self._admission.plan(arrival, self._catalogue)
            if self._sender is not None:
                self._require_permission(plan, self._sender)
            if not again and id in self._taken and not self._taken[id].without([plan.period]):
                raise _SAME_ID(file=arrival.place, id=id)
        except InputError as error:
            self._report.leave_out(arrival.place, error, found=arrival.found)
            if SUPERSEDED.describes(error):
                self._retired.add((id, arrival.path))
            return
        self._taken[id] = plan.period
        if plan.changes:
            self._batch[id] = plan
            self._rows += sum(len(indexed.rows) if indexed else 1 for _, indexed in plan.changes)
            self._bytes += len(arrival.source.data)
        else:
            self._report.entries.append(plan.entry)

    def _require_permission(self, plan: Plan, sender: frozenset[str]) -> None:
        """An upload ends no document that its sender may not read in full, by its id or as a later edition."""
        if plan.seen and not plan.seen.card.opens_fully_to(sender):  # it came while the upload was being read
            raise NOT_THEIRS(id=plan.entry.id)
        if plan.series:
            histories = self._catalogue.histories_after(change for change, _ in plan.changes)
            ended = {change.document for change in supersessions(histories.values(), {plan.series})} - {plan.entry.id}
            if not all(histories[id].card.opens_fully_to(sender) for id in ended):
                raise _ENDS_ANOTHER(id=plan.entry.id)

    def _commit(self) -> None:
        for _ in range(_MOST_RACES):
            plans, self._batch, self._rows, self._bytes = list(self._batch.values()), {}, 0, 0
            if not plans:
                return
            try:
                self._write(plans)
            except _Overtaken:
                for plan in plans:
                    self._consider(plan.arrival, again=True)
            else:
                self._report.entries += (plan.entry for plan in plans)
                self._catalogue = self._desk.own.current()
        raise _CONTENDED()

    def _write(self, plans: Sequence[Plan]) -> None:
        store = self._desk.own.store
        payloads = Payloads(store)
        for plan in plans:
            if plan.keeps_file:
                payloads.stage(plan.arrival.source.data)
        versions = [indexed for plan in plans for _, indexed in plan.changes if indexed]
        postings = count_terms([terms for indexed in versions for terms in indexed.terms])
        self._desk.own.current()  # leaves little to catch up on while others wait
        with store.transaction() as transaction:
            revision = next_revision(transaction, self._desk.clock.micros())
            self._catalogue = self._desk.own.current()
            if any(self._catalogue.histories.get(plan.entry.id) is not plan.seen for plan in plans):
                raise _Overtaken
            payloads.save(transaction)
            first_row = write_rows(transaction, [row for indexed in versions for row in indexed.rows])
            if len(postings):
                write_postings(transaction, postings, first_row)
            changes = list(_numbered(plans, first_row))
            changes += self._supersessions(changes, {plan.series for plan in plans if plan.series})
            news.record(self._desk, transaction, changes, revision)

    def _supersessions(self, changes: Iterable[Change], series: set[str]) -> list[Change]:
        if not series:
            return []
        found = list(supersessions(self._catalogue.histories_after(changes).values(), series))
        self._superseded.update(change.document for change in found)
        return found

    def _withdraw(self, offer: Offer) -> None:
        """What has left a folder, or is now declared superseded, stops answering. Its versions stay."""
        if not (offer.folders or offer.read_whole or self._retired):
            return
        gone = _Gone(offer, self._retired)
        histories = self._desk.own.current().histories.values()
        ending = [history.id for history in histories if gone.may_reach(history) and any(gone.changes(history))]
        self._report.notes += (
            _NO_LONGER_LISTED(file=Path(path).name, count=len(ids), ids=ids[:3]) for path, ids in gone.unlisted.items()
        )
        if ending:
            with self._desk.own.store.transaction() as transaction:
                self._end(transaction, gone, ending)

    def _end(self, transaction: Transaction, gone: "_Gone", ids: Sequence[str]) -> None:
        revision = next_revision(transaction, self._desk.clock.micros())
        histories = self._desk.own.current().histories
        changes = [change for id in ids for change in gone.changes(histories[id])]
        news.record(self._desk, transaction, changes, revision)
        self._report.entries += (Entry(id, histories[id].latest.version or "", "removed") for id in ids)

    def _explain_supersessions(self) -> None:
        entries, histories = self._report.entries, self._desk.own.current().histories
        untouched = self._superseded - self._taken.keys()
        entries += (Entry(id, histories[id].latest.version or "", "updated") for id in sorted(untouched))
        for place, entry in enumerate(entries):
            history = histories[entry.id]
            if history.successor:
                answers = bool(history.timeline())
                note = (_UNTIL_LATER if answers else _LATER_EDITION)(**history.standing.says)
                entries[place] = entry._replace(
                    outcome=entry.outcome if answers else "superseded", notes=(*entry.notes, note)
                )


class _Gone:
    """Tells which versions have lost their file. A folder is the whole truth of what is under it."""

    def __init__(self, offer: Offer, retired: set[tuple[str, str]]) -> None:
        self._offer, self._retired = offer, retired
        self._paths = {*offer.read_whole, *(path for _, path in retired)}
        self._present = {path_text(file.resolve()) for file in offer.files}
        self._folders = tuple(path_text(folder / "x")[:-1] for folder in offer.folders)
        self.unlisted: dict[str, list[str]] = {}
        """The documents that a corpus outside those folders no longer has."""

    def may_reach(self, history: History) -> bool:
        """A quick look, since it is taken at every document of the tenant."""
        return len(history.changes) > 1 or history.changes[0].path in self._paths or bool(self._folders)

    def changes(self, history: History) -> Iterator[Change]:
        for version, period, _ in history.timeline():
            path = history.path_of(version)
            in_folder = path.startswith(self._folders)
            unlisted = path in self._offer.read_whole and history.id not in self._offer.read_whole[path]
            if (history.id, path) in self._retired:
                yield Change(history.id, "superseded", None, period.start, period.end)
            elif in_folder and (unlisted or (path not in self._present and not Path(path).exists())):
                yield Change(history.id, "removed", None, period.start, period.end, details=details(path=path))
            elif unlisted:
                self.unlisted.setdefault(path, []).append(history.id)


def _numbered(plans: Sequence[Plan], first_row: int) -> Iterator[Change]:
    for plan in plans:
        for change, indexed in plan.changes:
            yield change._replace(first_row=first_row, shape=indexed.shape) if indexed else change
            first_row += len(indexed.rows) if indexed else 0
