"""One file of the chart, read by code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, time
from itertools import pairwise

from lastro import InputError
from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.entries import Act, Entry, Item, Reading
from lastro.flows.audit.chart.headings import TITLE, Context
from lastro.flows.audit.chart.items import Catalogue
from lastro.flows.audit.chart.layout import Paragraph, names_columns, paragraphs_of
from lastro.flows.audit.chart.pages import missing_pages
from lastro.flows.audit.chart.sentences import NotUnderstood, doses_in
from lastro.flows.audit.chart.tokens import Token, tokens_of, unsigned
from lastro.formats import fold
from lastro.readers import Source

_LISTED = re.compile(r"^[-*•> ]*\d\d?(?:[.)]| [-–]) +(?=[^\W\d]|\d{5})")
_OF_DRUGS, _OF_THINGS, _RETRACTS = (re.compile(rf"\b(?:{each})\b") for each in (v.OF_DRUGS, v.OF_THINGS, v.RETRACTS))
_RELENTS, _LATER, _NOT_OURS = (re.compile(rf"\b(?:{each})\b") for each in (v.RELENTS, v.LATER, v.NOT_THE_HOSPITALS))
_CORRECTS = re.compile(rf"\b(?:{v.CORRECTS})\b")
_DENIES = re.compile(rf"\b(?:{v.RETRACTS}|{v.NOT_THE_HOSPITALS}|{v.ELSEWHERE}|sem|nem|falt\w+|perd\w+|desprez\w+)\b")
_ONLY_POINTS_BACK = {"as", "a", "tambem", "e", "igual", "outra", "outro", "nova", "novo"}
_SUSPENDED, _NOON = Token("status", "suspenso", Act.SUSPENDED), time(12)
_MAY_TELL = re.compile(f"{_OF_DRUGS.pattern}|{_OF_THINGS.pattern}")
_REMARK = re.compile(rf"\b(?:repet|medicad|idem|tomou|conforme|cpm|tod[oa]s)|^\W*(?:nao\W*$|{v.GIVEN})")
_NAMES_A_DAY = re.compile(r"\b(?:ontem|anteontem|amanha|vespera|anterior|seguinte|passad[oa]|\w+-feira|dia \d+)\b")


def read_sheet(source: Source, items: Sequence[Item], around: date) -> Reading:
    """`around` is a day of the stay, which gives its year to a date that has none."""
    try:
        lines, gaps = source.lines(), source.document().notes
    except InputError as error:
        return Reading(file=source.name, gaps=(error.message,))
    reader = _Reader(source, Catalogue(items), Context(source.version, around))
    for paragraph in paragraphs_of(lines):
        reader.read(paragraph)
    return Reading(
        file=source.name,
        entries=tuple(reader.entries),
        patients=tuple(reader.context.patients),
        prose=reader.prose,
        scanned=any(line.ocr for line in lines),
        gaps=(*gaps, *missing_pages(lines)),
    )


class _Reader:
    def __init__(self, source: Source, catalogue: Catalogue, context: Context) -> None:
        self._source, self._catalogue, self.context = source, catalogue, context
        self.entries: list[Entry] = []
        self.prose = False
        self._last: Sequence[Entry] = ()
        """Those of the last sentence that named an item, while what follows may still be about it."""

    def read(self, paragraph: Paragraph) -> None:
        context, folded = self.context, fold(paragraph.text)
        identified = context.identify(fold(" | ".join(paragraph.fields)) if paragraph.row else folded)
        sentences = [(each, self._tokens(each)) for each in paragraph.sentences()]
        tokens = [token for _, own in sentences for token in own]
        if _is_the_usual_legend(tokens):
            return
        heading = False
        if not any(each.kind == "item" for each in tokens) and not _speaks_of_a_dose(tokens):
            titled = identified or bool(TITLE.search(folded)) or names_columns(folded)
            heading = context.read_heading(folded, tokens) and (titled or not _MAY_TELL.search(folded))
        elif (days := context.dates_in(folded)) and (paragraph.row or tokens[0].kind == "date"):
            context.set_day(days[:1])
        stamp = next((each.value for each in tokens[:2] if each.kind == "time"), None)
        for position, (sentence, own) in enumerate(sentences):
            base = Entry(
                code="",
                act=Act.HINT,
                place=context.place,
                days=context.place.days,
                noted=stamp,
                read_by="ocr" if paragraph.lines[0].ocr else "text",
                citations=paragraph.cite(sentence, self._source),
            )
            self.entries += list(self._taken_back(base, fold(sentence), own))
            if any(each.kind == "item" for each in own):
                self._last = list(self._about_items(base, sentence, own, own_date=bool(context.dates_in(folded))))
                self.entries += self._last
            elif position and self._only_confirms(own):
                [last] = self._last
                all_day = last.act is Act.SUSPENDED and _rules_out_the_day([_SUSPENDED, *own], last.at or last.noted)
                self.entries.append(replace(last, citations=base.citations, all_day=all_day))
            elif not (heading and (identified or not stamp) and not _is_a_remark(fold(sentence), own)):
                self.prose = True
                self.entries += self._about_nothing(base, fold(sentence), own, follows=bool(position))
                if position and TITLE.search(fold(sentence)) and (named := context.dates_in(fold(sentence))):
                    context.doubt(named)  # a heading may have run into the note above it
        if not any(each.kind == "item" for each in tokens):
            self._last = ()
        if stamp:
            context.passed(stamp)

    def _tokens(self, sentence: str) -> list[Token]:
        tokens = self._catalogue.marked(tokens_of(unsigned(_LISTED.sub("", sentence), self._catalogue.heads)))
        if TITLE.match(fold(sentence).lstrip("#* ")) and not any(map(_tells, tokens)):
            return tokens_of(sentence)  # "Materiais e diárias" is a heading, and no daily rate
        if [each.kind for each in tokens[:2]] != ["number", "item"] or not tokens[0].text.isdigit():
            return tokens
        if any(each.kind == "frequency" for each in tokens):
            return tokens[1:]  # the order's number
        return tokens if self.context.counted else [Token("stray", tokens[0].text), *tokens[1:]]

    def _about_items(self, base: Entry, sentence: str, tokens: Sequence[Token], *, own_date: bool) -> Iterator[Entry]:
        context, folded = self.context, fold(sentence)
        place, days = context.place, context.dates_in(folded)
        if len(days) == 1 and days[0] and days[0] not in place.days[:1]:
            context.doubt(days)  # the lines below may be of this day, or still of the heading's
            context.place, resumed = replace(place, days=(days[0],), dated=True), context.place
        else:
            resumed = place
        base = replace(base, place=context.place, days=context.place.days)
        placed = context.place.dated and len(days) <= 1 and None not in days and not context.elsewhere
        try:
            if not placed or (base.read_by == "ocr" and any(each.kind in ("tick", "blank") for each in tokens)):
                raise NotUnderstood
            doses = doses_in(tokens, implied=context.implies(tokens), counted=context.counted)
            if base.read_by == "ocr" and any(dose.at and not _has_a_status(tokens) for dose in doses):
                raise NotUnderstood  # a scan loses the difference between a tick and a circle
        except NotUnderstood:
            self.prose = True
            yield from self._unclear(base, tokens, folded, placed=placed, own_date=own_date)
        else:
            if not doses and {each.value for each in tokens if each.kind == "status"} == {Act.GIVEN}:
                yield replace(base, act=Act.GIVEN)  # of a drug that is not billed: the day's doses are on record
            first: dict[str, time | None] = {}
            for dose in doses:
                after = first.setdefault(dose.item.item.code, dose.at)
                on = context.days_of(dose.at or base.noted, after=after, own_date=own_date)
                dated = replace(base, days=on, at=dose.at, said=_word_for(dose.act, tokens))
                all_day = len(doses) == 1 and _rules_out_the_day(tokens, dose.at or base.noted)
                yield replace(dated, code=dose.item.item.code, act=dose.act, units=dose.units, all_day=all_day)
        yield from (replace(base, code=item.code) for item in self._catalogue.hinted(tokens))
        context.place = resumed

    def _unclear(
        self, base: Entry, tokens: Sequence[Token], folded: str, *, placed: bool, own_date: bool
    ) -> Iterator[Entry]:
        mentions = [each.value for each in tokens if each.kind == "item"]
        times = [each.value for each in tokens if each.kind == "time"] or [base.noted]
        days = {*base.days, *filter(None, self.context.dates_in(folded))} if base.days else set()
        if placed:
            days |= {self.context.days_of(at, after=times[0], own_date=own_date)[0] for at in times}
        if _NAMES_A_DAY.search(folded):
            days, placed = set(), False
        readable = placed and len(days) == 1 and base.read_by == "text"
        base = replace(base, gainsays=_denies(tokens) or bool(_DENIES.search(folded)))
        for mention in mentions:
            for each in mention.candidates:
                sure = readable and mention.certain and len(mention.candidates) == 1
                yield replace(base, code=each.item.code, act=Act.UNCLEAR, days=tuple(sorted(days)), readable=sure)
        # Beside a billed item, it may name another by a brand.
        if any(each.kind == "joint" or each.text == "+" for each in tokens) or not any(
            each.candidates for each in mentions
        ):
            kinds = {each.item.drug for mention in mentions for each in mention.candidates} or {True}
            yield from (replace(base, days=tuple(sorted(days)), of_drugs=kind) for kind in sorted(kinds))

    def _only_confirms(self, tokens: Sequence[Token]) -> bool:
        """As "Não administrada." does after a suspension, and "Paciente recusou." after a dose not given."""
        not_given = (Act.WITHHELD, Act.SUSPENDED)
        plain = all(each.value in not_given or each.kind == "harmless" or each.text in v.HARMLESS for each in tokens)
        return plain and _denies(tokens) and len(self._last) == 1 and self._last[0].act in not_given

    def _taken_back(self, base: Entry, folded: str, tokens: Sequence[Token]) -> Iterator[Entry]:
        """A correction may undo any dose of the day, and the patient's own drug was not the hospital's to bill."""
        if any(each.kind == "item" for each in tokens):  # it is in doubt itself, and may stand for the one before
            yield from _doubted(base, self._last if _CORRECTS.search(folded) else ())
        elif _RETRACTS.search(folded):
            yield from _doubted(base, [*self._last, *self._of_the_day(base, Act.GIVEN, Act.WITHHELD)])
        elif _NOT_OURS.search(folded):
            yield from _doubted(base, self._last)

    def _of_the_day(self, base: Entry, *acts: Act) -> list[Entry]:
        return [each for each in self.entries if each.act in acts and set(each.days) & set(base.days)]

    def _about_nothing(self, base: Entry, folded: str, tokens: Sequence[Token], *, follows: bool) -> Iterator[Entry]:
        """It names no billed item, and may still take back a dose, or tell of one more."""
        hinted = list(self._catalogue.hinted(tokens))
        folded, cared = re.subn(v.CARE, "", folded)
        folded, handled = re.subn(v.HANDLING, "", folded)
        if cared or handled:
            tokens = tokens_of(folded)
            hinted = hinted if handled else list(self._catalogue.hinted(tokens))
        of_drugs = bool(_OF_DRUGS.search(folded)) or _speaks_of_a_dose(tokens)
        denies = _denies(tokens)
        doubts = any(each.text in ("nao", "?") for each in tokens)
        drugs = {each.item.code for each in self._catalogue.items if each.item.drug}
        doubted = list(self._last) if denies or (doubts and (follows or of_drugs or len(tokens) <= 2)) else []
        if (denies or doubts) and of_drugs:
            doubted += [each for each in self._of_the_day(base, Act.GIVEN) if each.code in drugs]
        yield from _doubted(base, doubted)
        # It may check the last item or repeat it, or tell that what was refused was taken after all.
        timed = any(each.kind == "time" for each in tokens)
        again = list(self._last) if timed and (follows or _only_points_back(tokens)) else []
        if follows and _LATER.search(folded):
            again += [each for each in self._last if each.act is not Act.GIVEN]
        if _RELENTS.search(folded):
            again += self._of_the_day(base, Act.WITHHELD, Act.SUSPENDED)
        yield from (replace(base, code=code) for code in dict.fromkeys(each.code for each in again) if code)
        given = any(each.value is Act.GIVEN or each.kind == "tick" for each in tokens)
        if of_drugs or given:
            yield base
        if given or handled or _OF_THINGS.search(folded):
            yield replace(base, of_drugs=False)
        yield from (replace(base, code=item.code) for item in hinted)


def _doubted(base: Entry, entries: Sequence[Entry]) -> Iterator[Entry]:
    for code, days in dict.fromkeys((each.code, each.days[:1]) for each in entries if each.code):
        yield replace(base, code=code, act=Act.UNCLEAR, days=days, gainsays=True)


def _denies(tokens: Sequence[Token]) -> bool:
    return any(each.value in (Act.WITHHELD, Act.SUSPENDED) for each in tokens)


def _rules_out_the_day(tokens: Sequence[Token], at: time | None) -> bool:
    """Not given "hoje", or both suspended and not given before the day's doses were due."""
    acts = {each.value for each in tokens if each.kind == "status"}
    early = Act.SUSPENDED in acts and (at is None or at < _NOON)
    return Act.WITHHELD in acts and (early or any(each.text in ("hoje", "dia") for each in tokens))


def _only_points_back(tokens: Sequence[Token]) -> bool:
    """Beside its time it has only ditto marks, or words such as "também às"."""
    rest = [each for each in tokens if each.kind not in ("time", "joint")]
    return bool(rest) and all(each.kind == "stray" or each.text in _ONLY_POINTS_BACK for each in rest)


def _word_for(act: Act, tokens: Sequence[Token]) -> str:
    """Tokens have lost their accents, so only a word that stands alone can be quoted."""
    words = {each.text for each in tokens if each.value is act and act in (Act.WITHHELD, Act.SUSPENDED)}
    return word if len(words) == 1 and " " not in (word := words.pop()) else ""


def _speaks_of_a_dose(tokens: Sequence[Token]) -> bool:
    return any(
        each.kind in ("tick", "frequency")
        or (each.kind == "amount" and each.value[1] in ("mg", "ui", "meq"))
        or each.text in v.ROUTES.keys() - {"oral", "sc", "iv"}
        or (each.kind == "word" and bool(v.FORMS.get(each.text)))
        for each in tokens
    )


def _is_a_remark(folded: str, tokens: Sequence[Token]) -> bool:
    """Whether a short line is a remark, and no heading. A heading's participle is plural."""
    return any(each.search(folded) for each in (_RETRACTS, _REMARK, _RELENTS)) or any(
        each.kind == "status" and not each.text.endswith("s") for each in tokens
    )


def _is_the_usual_legend(tokens: Sequence[Token]) -> bool:
    """It says that a tick is a dose given, which is how ticks are read."""
    telling = [each for each in tokens if each.kind in ("tick", "status", "item", "time")]
    meanings = [after.value for mark, after in pairwise(telling) if mark.kind == "tick"]
    plain = all(each.kind in ("tick", "status") for each in telling)
    return bool(tokens) and tokens[0].text == "legenda" and plain and set(meanings) == {Act.GIVEN}


def _tells(token: Token) -> bool:
    if token.kind == "item":
        return bool(token.value.certain or any(each.item.drug for each in token.value.candidates))
    return token.kind not in ("word", "joint", "date") or token.text == "nao"


def _has_a_status(tokens: Sequence[Token]) -> bool:
    return any(each.kind == "status" for each in tokens)
