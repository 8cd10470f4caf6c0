"""Whether a document may come in, and what its coming changes. Nothing here writes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import PurePath
from typing import Any

from lastro.core.errors import LastroError, Problem
from lastro.core.period import Period, last_instant
from lastro.core.wording import Reason, Wording
from lastro.knowledge.documents import kin
from lastro.knowledge.documents.arrivals import Arrival
from lastro.knowledge.documents.card import Card, encode_card
from lastro.knowledge.documents.declared import Status, declares, from_front_matter, is_secret, status_named
from lastro.knowledge.documents.editions import whole_source
from lastro.knowledge.documents.history import Change, History, details
from lastro.knowledge.documents.indexing import Indexed, index
from lastro.knowledge.documents.notes import CARRIED_OVER, notes_on
from lastro.knowledge.documents.redaction import redactor
from lastro.knowledge.documents.report import Entry
from lastro.knowledge.documents.series import series_of
from lastro.knowledge.shelf import Catalogue
from lastro.readers import Document
from lastro.readers.encoding import decode
from lastro.readers.kinds import kind_of
from lastro.store.payloads import Payloads

_LONGEST_ID = 500
_CARD_FIELDS = {each.name for each in fields(Card)}
_NO_CARD = Card("")
_MARK = re.compile(r"(?i)(draft|rascunho|minuta|obsolet[oa]|superad[oa]|revogad[oa])s?|obsolete|superseded")

_BAD_ID = Problem(
    "bad_document_id",
    en=("{file} has an id that is blank, too long or has control characters.", "Give it a short, readable id."),
    pt=("{file} tem um id vazio, longo demais ou com caracteres de controle.", "Dê a ele um id curto e legível."),
)
_OWNERLESS = Problem(
    "document_ownerless",
    en=("{file} has no owner.", "Name who answers for it with --owner, in its front matter or in an inventory."),
    pt=(
        "{file} não tem responsável.",
        "Informe quem responde por ele com --owner, no front matter ou em um inventário.",
    ),
)
_DRAFT = Problem(
    "document_draft",
    en=("{file} is a draft: {sign}.", "Add the approved text. If this is it, add it with --status approved."),
    pt=("{file} é um rascunho: {sign}.", "Adicione o texto aprovado. Se for este, use --status approved."),
)
SUPERSEDED = Problem(
    "document_superseded",
    en=(
        "{file} is a superseded copy: {sign}.",
        "To keep it for the dates when it held, add it with --status approved and --valid-until.",
    ),
    pt=(
        "{file} é uma versão superada: {sign}.",
        "Para mantê-lo nas datas em que valeu, adicione-o com --status approved e --valid-until.",
    ),
)
_REVOKED = Problem(
    "document_revoked",
    en=(
        "{file} has the text of {id}, which was revoked: {reason}",
        "Take it out of the folder, or add it with --reinstate.",
    ),
    pt=("{file} tem o texto de {id}, que foi revogado: {reason}", "Tire-o da pasta, ou adicione-o com --reinstate."),
)
_NO_READERS = Problem(
    "document_needs_readers",
    en=("{file} is {classification} and names no readers.", "Give --readers ROLE,ROLE, or '*' for the whole tenant."),
    pt=("{file} é {classification} e não define leitores.", "Informe --readers PAPEL,PAPEL, ou '*' para todos."),
)
_BACKWARDS = Problem(
    "validity_backwards",
    en=("{file} would be valid from {first} until {last}, which is never.", "Check the two dates."),
    pt=("{file} valeria de {first} até {last}, ou seja, nunca.", "Confira as duas datas."),
)
_DECLARED = Wording("documents.declared_so", en="it is declared so", pt="foi declarado assim")
_MARKED = Wording("documents.marked", en='it is marked "{mark}"', pt='está marcado como "{mark}"')
_OLD_VERSION = Wording(
    "documents.old_version", en="it is a replaced version of {id}", pt="é uma versão já substituída de {id}"
)


@dataclass(slots=True)
class Plan:
    """What to write for one document, if its history is still the one that was `seen`."""

    arrival: Arrival
    seen: History | None
    entry: Entry
    period: Period
    changes: list[tuple[Change, Indexed | None]] = field(default_factory=list)
    series: str | None = None
    keeps_file: bool = False


@dataclass(frozen=True)
class Admission:
    options: Mapping[str, Any]
    reinstate: bool
    now: int

    def plan(self, arrival: Arrival, catalogue: Catalogue) -> Plan:
        """Raises `InputError` with the reason for turning it away. A version already kept is not read again."""
        source = arrival.source
        if not source.name.strip() or len(source.name) > _LONGEST_ID or re.search("[\0-\x1f]", source.name):
            raise _BAD_ID(file=arrival.place)
        history = catalogue.histories.get(source.name)
        kept = history.editions.get(source.version) if history else None
        says = kept.says if kept else _details_of(arrival, catalogue)
        given = {**arrival.listed, **self.options}
        own = from_front_matter(arrival.place, says.get("metadata", {}), ignoring=given.keys())
        declared = own | given
        original = None if history else kin.original_of(catalogue, arrival)
        card = _card(arrival, history or original, declared)
        if not (kept or self.reinstate) and (revoked := kin.revoked_in(catalogue, arrival, says.get("text"))):
            raise _revoked(arrival, revoked)
        self._check_standing(arrival, catalogue, card, declared.get("status"), is_new=not kept)
        earlier = original.editions[source.version] if original else kept
        period = _period(arrival, catalogue, declared) or (earlier and earlier.period) or Period()

        entry = Entry(source.name, source.version, "unchanged")
        plan = Plan(arrival, history, entry, period, series=says.get("series"))
        if history and card.sensitive != history.card.sensitive:
            plan.changes += _indexed_again(catalogue, history, card)
        if not (history and kept and self._stands(arrival, history, kept, period)):
            dates = period.start, period.end
            edition = Change(source.name, "edition", source.version, *dates, encode_card(card), arrival.path)
            indexed = None if kept else index(source, card.sensitive, file=arrival.file)
            plan.changes.append((edition._replace(details=details(**says)), indexed))
            plan.keeps_file = not kept and "ref" in says
        elif card != history.card:
            plan.changes.append((Change(source.name, "described", card=encode_card(card)), None))
        plan.changes += ((change, None) for change in self._reviews(source.name, catalogue, history, declared))
        notes = [CARRIED_OVER(id=original.id)] if original else []
        plan.entry = _entry(plan, says, card, (*notes, *notes_on(arrival, history, card, own, declared)))
        if history and kept and history.path_of(source.version) != arrival.path:
            plan.changes.append((Change(source.name, "described", source.version, path=arrival.path), None))
        return plan

    def _check_standing(
        self, arrival: Arrival, catalogue: Catalogue, card: Card, status: Status | None, *, is_new: bool
    ) -> None:
        sign = _DECLARED()
        if status is None and is_new and arrival.file:
            known = arrival.source.name in catalogue.histories
            if mark := next(filter(_MARK.fullmatch, _marks(arrival, by_name=not known)), None):
                status, sign = status_named(mark), _MARKED(mark=mark)
            if not known and arrival.source.name == arrival.file and (id := kin.replaced_in(catalogue, arrival, card)):
                status, sign = "superseded", _OLD_VERSION(id=id)
        if status in ("draft", "superseded"):
            raise (_DRAFT if status == "draft" else SUPERSEDED)(file=arrival.place, sign=sign)

    def _stands(self, arrival: Arrival, history: History, kept: Change, period: Period) -> bool:
        """Whether a version that was added before needs no new entry. What was put aside returns only if asked to."""
        if history.is_revoked(kept):
            if not self.reinstate:
                raise _revoked(arrival, history)
            return False
        if period != kept.period:
            return False
        if history.successor and kept is history.latest:
            return not self.reinstate
        return any(piece.version == kept.version for piece in history.timeline())

    def _reviews(
        self, id: str, catalogue: Catalogue, history: History | None, declared: Mapping[str, Any]
    ) -> Iterator[Change]:
        if day := declared.get("reviewed_on"):
            earlier = [change for change in history.changes if change.kind == "reviewed"] if history else []
            at = min(last_instant(day, catalogue.zone), self.now)
            if all(each.says.get("on") != str(day) and each.happened_at < at for each in earlier):
                yield Change(id, "reviewed", details=details(at=at, on=str(day)))


def _details_of(arrival: Arrival, catalogue: Catalogue) -> dict[str, Any]:
    """What is kept of a version beside its passages."""
    source = arrival.source
    document = source.document()
    says = {
        "title": document.title,
        "edition": document.edition,
        "aliases": document.aliases,
        "metadata": document.metadata or _plain_front_matter(arrival),
        "ocr_pages": sorted({passage.page or 1 for passage in document.passages if passage.ocr}),
    }
    if arrival.file:
        says |= {"file": arrival.file, "text": kin.text_digest(document), **series_of(arrival.file, document)}
    if arrival.file or len(document.passages) > 1:  # a lone passage is its own original
        says["ref"] = Payloads(catalogue.store).ref(source.data)
    return {name: value for name, value in says.items() if value}


def _plain_front_matter(arrival: Arrival) -> Mapping[str, Any]:
    """A text file has none as a format. Where one starts as Markdown would and declares something, it is meant."""
    from lastro.readers.documents.markdown import read_markdown

    if not arrival.file or kind_of(arrival.file, arrival.source.data) != "text":
        return {}
    head, closed, _ = re.sub(r"\r\n?", "\n", decode(arrival.source.data)).lstrip().partition("\n---")
    if closed and head.startswith("---") and any(map(declares, re.findall(r"(?m)^([^:\n]+):", head))):
        return read_markdown(arrival.place, f"{head}\n---\n").metadata
    return {}


def _revoked(arrival: Arrival, history: History) -> LastroError:
    revocation = history.last("revoked") or history.standing
    return _REVOKED(file=arrival.place, id=history.id, reason=revocation.says["reason"])


def _card(arrival: Arrival, history: History | None, declared: Mapping[str, Any]) -> Card:
    """What nobody declares stays as it was, so that adding a folder again never widens who reads a file in it."""
    given = {name: value for name, value in declared.items() if name in _CARD_FIELDS}
    if "review_every" in declared:
        given["review_days"] = declared["review_every"]
    card = replace(history.card if history else _NO_CARD, **given)
    if not card.owner:
        raise _OWNERLESS(file=arrival.place)
    was_accepted = history is not None and history.card == card
    if is_secret(card.classification) and not (card.readers or card.sensitive or "readers" in declared or was_accepted):
        raise _NO_READERS(file=arrival.place, classification=card.classification)
    return card


def _period(arrival: Arrival, catalogue: Catalogue, declared: Mapping[str, Any]) -> Period | None:
    first, last = declared.get("valid_from"), declared.get("valid_until")
    if first is None and last is None:
        return None
    period = Period.between(first, last, catalogue.zone)
    if period.start >= period.end:
        raise _BACKWARDS(file=arrival.place, first=first, last=last)
    return period


def _marks(arrival: Arrival, *, by_name: bool) -> Iterator[str]:
    """Where people write "draft": a folder, either end of a file's name, a running header, or above the text."""
    document: Document = arrival.source.document()
    if by_name:
        name = re.findall(r"[^\W\d_]{2,}", PurePath(arrival.file or "").stem)
        yield from (*arrival.folders, *name[:1], *name[-1:])
    first = document.passages[0]
    opening = "" if first.cells or first.clause else first.plain.partition("\n")[0]
    for line in (*document.margins, opening, *([] if document.title in str(arrival.file) else [document.title])):
        yield from map(str.strip, re.split(r"\s[-–—|]\s|[()\[\]]", line))


def _indexed_again(catalogue: Catalogue, history: History, card: Card) -> Iterator[tuple[Change, Indexed]]:
    for version, edition in history.editions.items():
        source = whole_source(catalogue.store, history, version)
        yield Change(history.id, "indexed", version), index(source, card.sensitive, file=edition.says.get("file"))


def _entry(plan: Plan, says: Mapping[str, Any], card: Card, notes: tuple[Reason, ...]) -> Entry:
    if not plan.changes:
        return plan.entry._replace(notes=notes)
    is_read = not plan.seen or plan.entry.version not in plan.seen.editions
    edition = says.get("edition")
    return plan.entry._replace(
        outcome="updated" if plan.seen else "added",
        passages=len(plan.arrival.source.passages()) if is_read else 0,
        edition=edition and redactor(card.sensitive).text(edition),
        ocr_pages=tuple(says.get("ocr_pages", ())) if is_read else (),
        notes=notes,
    )
