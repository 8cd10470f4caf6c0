"""One document's terms, as far as code can read them. Whatever else looks like a term is listed."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from lastro.flows.audit.cells import brazilian
from lastro.flows.audit.terms.file import is_addendum
from lastro.flows.audit.terms.proposal import fees, prices, supplies
from lastro.flows.audit.terms.proposal.drafts import Draft, Unread, Why
from lastro.flows.audit.terms.proposal.sentences import (
    AMOUNT,
    Sentence,
    items_of,
    plainly,
    sentences_of,
    whole,
)
from lastro.flows.audit.terms.proposal.validity import (
    amended_clause,
    general_rise,
    is_about_validity,
    period_of,
    readjusted_on,
)
from lastro.flows.audit.terms.syntax import Entry, to_term
from lastro.formats import fold
from lastro.readers import Passage, Source

Reader = Callable[[Sentence], Iterator[Entry]]

_OF_PLAIN_STATEMENTS: tuple[Reader, ...] = (
    *(fees.access, fees.ladder, fees.team, fees.urgency, fees.room, fees.cbhpm),
    *(supplies.reference_table, supplies.opme, supplies.prior_authorisation, prices.in_a_sentence),
)
_OF_ANY_SENTENCE: tuple[Reader, ...] = (supplies.deadline, supplies.discharge_day, supplies.vial_waste)
_SPREAD_OVER_CLAUSES = ("via_de_acesso", "equipe", "cbhpm")

_EXCEPTION = r"\b(?:nao|exceto|salvo|excetu\w+|excecao|ressalvad\w+|desde que|limitad\w+|nunca|vedad\w+|multa|juros)\b"
_LOOKS_LIKE_A_TERM = re.compile(
    r"\d ?%|r\$|por cento|\bdias\b|\d ?h(?:oras|s)?\b|\d{8}|\bdobr|metade|pacote|inclu[si]|compreende|brasindice|simpro"
    r"|cmed|cbhpm|\buco\b|via de acesso|acrescimo|deflator|desconto"
    r"|reajust|arredond|efeitos a partir|vigen|vigor|prorrog|revogad|nota fiscal|autorizacao previa|diaria|fracion"
    rf"|nao (?:sera|serao|sao|e) (?:pag|cobrad|remunerad|devid)|auxiliar|{AMOUNT}"
)


class Reading:
    """What one document says. `first` and `last` are the days on which it says that it holds."""

    def __init__(self, source: Source, label: str = "") -> None:
        """`label` goes before each clause's number, since an addendum numbers its clauses anew."""
        self._source, self._label = source, label
        self.is_addendum = source.parsed(is_addendum)
        self.drafts: list[Draft] = []
        self.unread: list[Unread] = []
        self.rises: list[Draft] = []
        """An addendum's percentages over the prices before it."""
        self.changes: list[date] = []
        """The days from which a readjustment that was not understood makes the prices before it doubtful."""
        passages = source.passages()
        self.first, self.last = period_of([each for passage in passages for each in sentences_of(passage)])
        for passage in passages:
            self._read(passage)
        self._join()

    def _read(self, passage: Passage) -> None:
        if row := prices.in_a_row(passage):
            self.drafts.append(self._draft(row, passage, passage.text))
        elif not passage.cells and (stretches := list(prices.in_lines(passage))):
            for text, entry in stretches:
                if entry:
                    self.drafts.append(self._draft(entry, passage, text))
                elif text.strip():
                    self._read_sentence(Sentence(text, plainly(text), whole(passage).context, passage), [])
        else:
            bundles = [] if passage.cells else list(supplies.bundle(whole(passage)))
            self.drafts += [self._dated(entry, whole(passage)) for entry in bundles]
            for sentence in sentences_of(passage):
                self._read_sentence(sentence, bundles)

    def _read_sentence(self, sentence: Sentence, bundles: list[Entry]) -> None:
        if self.is_addendum and (rise := general_rise(sentence)):
            self.rises.append(self._dated(rise, sentence))
            return
        hedged = sentence.has(_EXCEPTION) and not bundles
        readers = _OF_ANY_SENTENCE if hedged else (*_OF_PLAIN_STATEMENTS, *_OF_ANY_SENTENCE)
        entries = [entry for read in readers for entry in read(sentence)]
        if self.is_addendum and sentence.has("revogad") and (clause := amended_clause(sentence)) and not hedged:
            entries.append({"tipo": "revogacao", "substitui": clause})
        # A figure that no term accounts for is a part of the sentence that was not understood.
        understood = (entries or bundles) and sentence.figures <= _accounted_for([*entries, *bundles])
        if (
            understood
            and sentence.text.count("%") == len(sentence.percents)
            and len(sentence.dates) <= sentence.has(r"partir|\b(?:em|desde) \d")
        ):
            self.drafts += [self._dated(entry, sentence) for entry in entries]
        elif not hedged and (items := items_of(sentence)):
            for item in items:
                self._read_sentence(item, bundles)
        elif sentence.has("reajust") and (day := readjusted_on(sentence, self.first, in_addendum=self.is_addendum)):
            self.changes.append(day)
            self._leave("rise", sentence)
        elif re.search(AMOUNT, sentence.text) and not sentence.percents:
            self._leave("price", sentence)
        elif _LOOKS_LIKE_A_TERM.search(sentence.text) and not self._gave_the_period(sentence):
            self._leave("exception" if sentence.has("exceto|salvo|excetu|ressalvad") else "wording", sentence)

    def _gave_the_period(self, sentence: Sentence) -> bool:
        return (
            is_about_validity(sentence) and not sentence.figures and bool({self.first, self.last} & {*sentence.dates})
        )

    def _draft(self, entry: Entry, passage: Passage, words: str) -> Draft:
        place = passage.clause or next(reversed(passage.headings), "") or passage.locator
        citation = self._source.cite(passage).quoting(words.strip())
        return Draft(entry, f"{self._label} {place}".strip(), citation, passage.ocr)

    def _dated(self, entry: Entry, sentence: Sentence) -> Draft:
        if sentence.dates:
            entry = entry | {"vigencia_inicio": sentence.dates[0].isoformat()}
        if self.is_addendum and entry["tipo"] != "preco" and (clause := amended_clause(whole(sentence.passage))):
            entry = {"substitui": clause} | entry
        return self._draft(entry, sentence.passage, sentence.written)

    def _leave(self, why: Why, sentence: Sentence) -> None:
        """What an addendum rewrites no longer holds, even where its new words were not understood."""
        if self.is_addendum and (clause := amended_clause(sentence)):
            self.drafts.append(
                self._draft({"tipo": "revogacao", "substitui": clause}, sentence.passage, sentence.written)
            )
        self.unread += self._draft({}, sentence.passage, sentence.written).unread(why)

    def _join(self) -> None:
        """Put together the terms that come in parts, and list those that remain incomplete."""
        joined: list[Draft] = []
        for draft in self.drafts:
            alike = (each for each in joined if _complete_each_other(each.entry, draft.entry))
            if draft.entry["tipo"] in _SPREAD_OVER_CLAUSES and (first := next(alike, None)):
                first.entry = _merged(first.entry, draft.entry)
                first.others.append(draft)
            else:
                joined.append(draft)
        self.drafts = []
        for draft in joined:
            if draft.entry["tipo"] == "cbhpm":
                self._settle_margins(draft)
            try:
                to_term({"vigencia_inicio": date.min} | draft.written())
                self.drafts.append(draft)
            except ValidationError:
                self.unread += draft.unread("incomplete")

    def _settle_margins(self, draft: Draft) -> None:
        """A value stands as written where no margin is stated, unless a margin may be in what was not understood."""
        entry, general = draft.entry, draft.entry.pop("ajuste_geral", None)
        if any(
            re.search(r"(?:cbhpm|porte|uco).*%|%.*(?:cbhpm|porte|uco)", fold(each.citation.quote))
            for each in self.unread
        ):
            entry.pop("itens", None)
        entry.setdefault("ajuste_porte", general or "0")
        for part in ("uco", "filme"):
            if part not in entry:
                entry.pop(f"ajuste_{part}", None)
            elif general and f"ajuste_{part}" not in entry:  # the contract does not say whether it reaches this part
                del entry[part]
                stating = (each for each in (draft, *draft.others) if part in fold(each.citation.quote))
                self.unread += [Unread("incomplete", each.clause, each.citation) for each in stating]
            else:
                entry.setdefault(f"ajuste_{part}", "0")


def numbers_in(value: Any) -> set[Decimal]:
    """Those among an entry's values, without their signs."""
    if isinstance(value, dict | list):
        return {
            number for each in (value.values() if isinstance(value, dict) else value) for number in numbers_in(each)
        }
    return {brazilian(each) for each in re.findall(r"\d+(?:,\d+)?", str(value))}


def _accounted_for(entries: list[Entry]) -> set[Decimal]:
    numbers = numbers_in([{name: value for name, value in entry.items() if name != "itens"} for entry in entries])
    shares = [entry for entry in entries if entry["tipo"] in ("via_de_acesso", "equipe")]
    return numbers | {100 - each for each in numbers_in(shares)} | ({Decimal(100)} if shares else set())


def _complete_each_other(one: Entry, other: Entry) -> bool:
    def agree(first: Any, second: Any) -> bool:
        if isinstance(first, dict) and isinstance(second, dict):
            return all(agree(first[name], second[name]) for name in first.keys() & second.keys())
        return bool(first == second)

    same_scope = "itens" not in one or "itens" not in other or one["itens"] == other["itens"]
    return same_scope and agree(one, other) and one.get("vigencia_inicio") == other.get("vigencia_inicio")


def _merged(one: Entry, other: Entry) -> Entry:
    shared = {name: one[name] | other[name] for name in ("portes", "percentuais") if name in one and name in other}
    return one | other | shared
