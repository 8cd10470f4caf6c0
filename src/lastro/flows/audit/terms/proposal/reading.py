"""A contract and its addenda as one dated list of terms."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from pathlib import PurePath

from lastro import Citation, Value
from lastro.flows.audit.cells import brazilian
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.terms.file import is_addendum
from lastro.flows.audit.terms.model import ItemPrice, Term
from lastro.flows.audit.terms.proposal.document import Reading
from lastro.flows.audit.terms.proposal.drafts import Draft, Unread
from lastro.flows.audit.terms.syntax import Entry, TermsFile, to_term
from lastro.formats import CENT, fold, to_cents
from lastro.readers import Source

Helper = Callable[[Sequence[Unread]], list[Draft | None]]
"""Gives a term for each clause that code did not understand, or None."""

_ORDINALS = ("primeiro", "segundo", "terceiro", "quarto", "quinto", "sexto", "setimo", "oitavo", "nono", "decimo")
_NUMBERED = re.compile(rf"(?:(\d+)[o°]?|({'|'.join(_ORDINALS)})) (?:termo )?aditivo|aditivo (?:n[o°.]* ?)?0*(\d+)")


class Proposal(Value):
    documents: dict[str, str]
    """Each one's name, by its version."""
    terms: tuple[Entry, ...]
    unread: tuple[Entry, ...]


def propose(sources: Sequence[Source], *, earlier: TermsFile | None = None, helper: Helper | None = None) -> Proposal:
    """What somebody confirmed `earlier` stays as they left it, and its documents are not read again."""
    documents = dict(earlier.heading.documentos) if earlier else {}
    terms = [dict(each.entry) for each in earlier.terms] if earlier else []
    unread = list(earlier.heading.nao_lidas) if earlier else []
    readings = [Reading(each, _label(each)) for each in sources if each.version not in documents]
    last = max(filter(None, (to_term(entry).vigencia_fim for entry in terms)), default=None)
    for reading in sorted(readings, key=lambda each: (each.is_addendum, each.first or date.max)):
        if helper:
            _help(reading, helper)
        if reading.is_addendum and reading.last and last and last < reading.last:
            _extend(terms, last, reading.last)
        last = max(filter(None, (last, reading.last)), default=None)
        left = list(reading.unread)
        for draft in (*reading.rises, *reading.drafts):
            entry = _dated(draft, reading)
            if reading.is_addendum and "vigencia_inicio" not in entry:
                left += draft.unread("undated")
            elif "percent" in entry:
                own = {key(each.entry["codigo"]) for each in reading.drafts if each.entry["tipo"] == "preco"}
                terms += (raised := list(_raised(entry, terms, but=own)))
                left += [] if raised else draft.unread("price")
            else:
                terms.append(_replacing(entry, terms) if reading.is_addendum else entry)
        for day in reading.changes:
            _end_prices(terms, day)
        unread += [each.written() for each in dict.fromkeys(left)]
    for source in sources:
        if source.version not in documents:
            gaps = (Citation(source.name, source.version, "start", note.say("pt")) for note in source.document().notes)
            unread += [Unread("unreadable", source.name, gap).written() for gap in gaps]
        documents[source.version] = source.name
    terms.sort(key=lambda entry: entry["tipo"] == "preco")
    return Proposal(documents=documents, terms=tuple(terms), unread=tuple(unread))


def _label(source: Source) -> str:
    if not source.parsed(is_addendum):
        return ""
    first = source.passages()[0]
    found = _NUMBERED.search(fold(" ".join((source.document().title, *first.headings, first.plain[:120]))))
    number = found and (found[1] or found[3] or _ORDINALS.index(found[2]) + 1)
    return f"Aditivo {number}," if number else f"{PurePath(source.name).stem},"


def _help(reading: Reading, helper: Helper) -> None:
    asked = [each for each in reading.unread if each.why in ("wording", "exception")]
    for clause, draft in zip(asked, helper(asked), strict=True):
        if draft:
            reading.unread.remove(clause)
            reading.drafts.append(draft)


def _dated(draft: Draft, reading: Reading) -> Entry:
    """Its own dates, else its document's. One that starts after the document's end is left open."""
    entry = draft.written()
    citation = entry.pop("citacao")
    if reading.first:
        entry.setdefault("vigencia_inicio", reading.first.isoformat())
    if reading.last and entry.get("vigencia_inicio", "") <= reading.last.isoformat():
        entry.setdefault("vigencia_fim", reading.last.isoformat())
    return entry | {"citacao": citation}


def _extend(terms: Sequence[Entry], old: date, new: date) -> None:
    """The terms that ran to the contract's end run to its new end."""
    for entry in terms:
        if to_term(entry).vigencia_fim == old:
            entry["vigencia_fim"] = new.isoformat()


def _end_prices(terms: Sequence[Entry], day: date) -> None:
    """A line with no price waits for a person, and one priced too low would be refused."""
    for entry in terms:
        if isinstance(term := to_term(entry), ItemPrice) and _start(term) < day and term.in_force(day):
            entry["vigencia_fim"] = (day - timedelta(1)).isoformat()


def _replacing(entry: Entry, terms: Sequence[Entry]) -> Entry:
    """An addendum's term ends the latest on its subject, under whatever number that one now goes."""
    if entry["tipo"] in ("preco", "revogacao"):
        return entry
    term = to_term(entry)
    alike = [to_term(each) for each in terms if each["tipo"] == entry["tipo"]]
    before = [each for each in alike if each.subject == term.subject and _start(each) < _start(term)]
    return entry | {"substitui": max(before, key=_start).clausula} if before else entry


def _raised(rise: Entry, terms: Sequence[Entry], *, but: set[str]) -> Iterator[Entry]:
    """Each price in force when the rise starts, at its new value and cited at the rise."""
    day, factor = date.fromisoformat(rise["vigencia_inicio"]), 1 + brazilian(rise["percent"]) / 100
    prices = [term for entry in terms if isinstance(term := to_term(entry), ItemPrice) and _start(term) < day]
    latest = {(term.tabela, key(term.codigo)): term for term in sorted(prices, key=_start)}
    shared = {name: value for name, value in rise.items() if name not in ("percent", "only_rates")}
    for (_, code), old in latest.items():
        is_rate = old.tabela == "18" or old.codigo.startswith("6") or fold(old.descricao).startswith(("diaria", "taxa"))
        if code not in but and old.in_force(day - timedelta(1)) and (is_rate or not rise["only_rates"]):
            value = to_cents(old.valor * factor) if old.valor == old.valor.quantize(CENT) else old.valor * factor
            names = old.model_dump(include={"tabela", "codigo", "descricao"}, exclude_defaults=True)
            yield shared | names | {"valor": f"{value:f}".replace(".", ","), "ver_tambem": [old.clausula]}


def _start(term: Term) -> date:
    return term.vigencia_inicio or date.min
