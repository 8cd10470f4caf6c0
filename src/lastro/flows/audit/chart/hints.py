"""What a sentence that was not understood may say of the billed items. It backs nothing, and may hold a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import time

from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.entries import Act, Entry
from lastro.flows.audit.chart.headings import Context
from lastro.flows.audit.chart.items import Catalogue
from lastro.flows.audit.chart.remarks import DRUGS, SUPPLIES, THINGS, Remark, is_known, remark_of
from lastro.flows.audit.chart.sentences import is_usual
from lastro.flows.audit.chart.tokens import Token, tokens_of

_OF_DRUGS, _OF_THINGS, _RETRACTS = (re.compile(rf"\b(?:{each})\b") for each in (v.OF_DRUGS, v.OF_THINGS, v.RETRACTS))
_RELENTS, _LATER, _NOT_OURS = (re.compile(rf"\b(?:{each})\b") for each in (v.RELENTS, v.LATER, v.NOT_THE_HOSPITALS))
_CORRECTS = re.compile(rf"\b(?:{v.CORRECTS})\b")
_DENIES = re.compile(rf"\b(?:{v.RETRACTS}|{v.NOT_THE_HOSPITALS}|{v.ELSEWHERE}|sem|nem|falt\w+|perd\w+|desprez\w+)\b")
_ONLY_POINTS_BACK = {"as", "a", "tambem", "e", "igual", "outra", "outro", "nova", "novo"}
_THE_ORDERS = re.compile(rf"\b(?:{v.THE_ORDERS})\b")
_NAMES_A_DAY = re.compile(r"\b(?:ontem|anteontem|amanha|vespera|anterior|seguinte|passad[oa]|\w+-feira|dia \d+)\b")


class Hints:
    def __init__(self, catalogue: Catalogue, context: Context, entries: Sequence[Entry]) -> None:
        """`entries` are those read so far, and grow as the file is read."""
        self._catalogue, self._context, self._entries = catalogue, context, entries
        self.last: Sequence[Entry] = ()
        """Those of the last sentence that named an item, while what follows may still be about it."""

    def not_harmless(self, base: Entry, folded: str, tokens: Sequence[Token], remark: Remark) -> Iterator[Entry]:
        """A sentence that is not explained may go on about any item above it. No word has to say that it does."""
        at = next((each.value for each in tokens if each.kind == "time"), base.noted)
        days = self._context.days_of(at, after=base.noted, own_date=False) if base.place.dated else ()
        base = replace(base, loose=True, days=tuple(dict.fromkeys((*base.days, *days))))
        kinds = set(remark.kinds)
        if not remark.explained:
            nursing = not base.place.medical
            if _THE_ORDERS.search(folded) or (at and remark.acts and nursing and not remark.routine):
                kinds.add(DRUGS)
            named = self._of_the_day(base, Act.GIVEN, Act.WITHHELD, Act.SUSPENDED, Act.UNCHECKED)
            if remark.routine:  # in any words, what closely follows a refusal may tell how it ended
                named = [each for each in named if each.act is Act.WITHHELD and _is_soon(each.at or each.noted, at)]
            above = (
                each
                for each in named
                if each.place.sheet == base.place.sheet or (nursing and each.act in (Act.WITHHELD, Act.SUSPENDED))
            )
            yield from (replace(base, code=code) for code in dict.fromkeys(each.code for each in above) if code)
        if kinds:
            yield replace(base, kinds=tuple(sorted(kinds)))

    def unclear(
        self, base: Entry, tokens: Sequence[Token], folded: str, *, placed: bool, own_date: bool
    ) -> Iterator[Entry]:
        mentions = [each.value for each in tokens if each.kind == "item"]
        times = [each.value for each in tokens if each.kind == "time"] or [base.noted]
        days = {*base.days, *filter(None, self._context.dates_in(folded))} if base.days else set()
        if placed:
            days |= {self._context.days_of(at, after=times[0], own_date=own_date)[0] for at in times}
        if _NAMES_A_DAY.search(folded):
            days, placed = set(), False
        readable = placed and len(days) == 1 and base.read_by == "text"
        base = replace(base, gainsays=denies(tokens) or bool(_DENIES.search(folded)))
        for mention in mentions:
            for each in mention.candidates:
                sure = readable and mention.certain and len(mention.candidates) == 1
                yield replace(base, code=each.item.code, act=Act.UNCLEAR, days=tuple(sorted(days)), readable=sure)
        base = replace(base, days=tuple(sorted(days)))
        words = [each.text for each in tokens if each.kind == "word" and not is_usual(each)]
        if others := remark_of(" ".join(words)).kinds - {SUPPLIES}:
            yield replace(base, kinds=tuple(sorted(others)), loose=True)
        # Beside a billed item, a word that is not known may name another by a brand.
        kinds = {DRUGS if each.item.drug else THINGS for mention in mentions for each in mention.candidates}
        joined = any(each.kind == "joint" or each.text == "+" for each in tokens)
        if not kinds or (joined and not all(map(is_known, words))):
            yield replace(base, kinds=tuple(sorted(kinds)) or (DRUGS,))

    def taken_back(self, base: Entry, folded: str, tokens: Sequence[Token]) -> Iterator[Entry]:
        """A correction may undo any dose of the day, and the patient's own drug was not the hospital's to bill."""
        if named := {each.item.code for token in tokens if token.kind == "item" for each in token.value.candidates}:
            yield from doubted(base, self.last if _CORRECTS.search(folded) else ())  # it may stand for the one before
            if _RETRACTS.search(folded):
                yield from doubted(base, [each for each in self._of_the_day(base, Act.GIVEN) if each.code in named])
        elif _RETRACTS.search(folded):
            yield from doubted(base, [*self.last, *self._of_the_day(base, Act.GIVEN, Act.WITHHELD)])
        elif _NOT_OURS.search(folded):
            yield from doubted(base, self.last)

    def _of_the_day(self, base: Entry, *acts: Act) -> list[Entry]:
        return [each for each in self._entries if each.act in acts and set(each.days) & set(base.days)]

    def about_nothing(
        self, base: Entry, folded: str, tokens: Sequence[Token], remark: Remark, *, follows: bool
    ) -> Iterator[Entry]:
        """It names no billed item, and may still take back a dose, or tell of one more."""
        hinted = list(self._catalogue.hinted(tokens))
        folded, cared = re.subn(v.CARE, "", folded)
        folded, handled = re.subn(v.HANDLING, "", folded)
        if cared or handled:
            tokens = tokens_of(folded)
            hinted = hinted if handled else list(self._catalogue.hinted(tokens))
        yield from (replace(base, code=item.code) for item in hinted)
        if _RELENTS.search(folded):
            relented = self._of_the_day(base, Act.WITHHELD, Act.SUSPENDED)
            yield from (replace(base, code=code) for code in dict.fromkeys(each.code for each in relented) if code)
        if remark.explained and not remark.kinds:
            return
        of_drugs = not remark.explained and (bool(_OF_DRUGS.search(folded)) or speaks_of_a_dose(tokens))
        denied = denies(tokens)
        doubts = any(each.text in ("nao", "?") for each in tokens)
        drugs = {each.item.code for each in self._catalogue.items if each.item.drug}
        gainsaid = list(self.last) if denied or (doubts and (follows or of_drugs or len(tokens) <= 2)) else []
        if (denied or doubts) and of_drugs:
            gainsaid += [each for each in self._of_the_day(base, Act.GIVEN) if each.code in drugs]
        yield from doubted(base, gainsaid)
        if remark.explained:
            return
        # It may check the last item or repeat it, or tell that what was refused was taken after all.
        timed = any(each.kind == "time" for each in tokens)
        again = list(self.last) if timed and (follows or _only_points_back(tokens)) else []
        if follows and _LATER.search(folded):
            again += [each for each in self.last if each.act is not Act.GIVEN]
        yield from (replace(base, code=code) for code in dict.fromkeys(each.code for each in again) if code)
        given = any(each.value is Act.GIVEN or each.kind == "tick" for each in tokens)
        if of_drugs or given:
            yield replace(base, kinds=(DRUGS,))
        if given or handled or _OF_THINGS.search(folded):
            yield replace(base, kinds=(THINGS,))


def doubted(base: Entry, entries: Sequence[Entry]) -> Iterator[Entry]:
    for code, days in dict.fromkeys((each.code, each.days[:1]) for each in entries if each.code):
        yield replace(base, code=code, act=Act.UNCLEAR, days=days, gainsays=True)


def denies(tokens: Sequence[Token]) -> bool:
    return any(each.value in (Act.WITHHELD, Act.SUSPENDED) for each in tokens)


def _only_points_back(tokens: Sequence[Token]) -> bool:
    """Beside its time it has only ditto marks, or words such as "também às"."""
    rest = [each for each in tokens if each.kind not in ("time", "joint")]
    return bool(rest) and all(each.kind == "stray" or each.text in _ONLY_POINTS_BACK for each in rest)


def speaks_of_a_dose(tokens: Sequence[Token]) -> bool:
    return any(
        each.kind in ("tick", "frequency")
        or (each.kind == "amount" and each.value[1] in ("mg", "ui", "meq"))
        or each.text in v.ROUTES.keys() - {"oral", "sc", "iv"}
        or (each.kind == "word" and bool(v.FORMS.get(each.text)))
        for each in tokens
    )


def _is_soon(before: time | None, after: time | None) -> bool:
    return not (before and after) or 0 <= after.hour - before.hour <= 1
