"""One file of the chart, read by code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, time
from itertools import pairwise

from lastro import InputError
from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.columns import names_columns
from lastro.flows.audit.chart.entries import Act, Entry, Item, Reading
from lastro.flows.audit.chart.headings import TITLE, Context
from lastro.flows.audit.chart.hints import Hints, denies, doubted, speaks_of_a_dose
from lastro.flows.audit.chart.items import Catalogue
from lastro.flows.audit.chart.layout import Paragraph, paragraphs_of
from lastro.flows.audit.chart.pages import missing_pages
from lastro.flows.audit.chart.remarks import Remark, remark_of
from lastro.flows.audit.chart.routine import LETTERHEAD
from lastro.flows.audit.chart.sentences import Dose, NotUnderstood, doses_in
from lastro.flows.audit.chart.tokens import DATE, Token, tokens_of, unsigned
from lastro.formats import fold
from lastro.readers import Source

_LISTED = re.compile(r"^[-*•> ]*\d\d?(?:[.)]| ?[-–]) +(?=[^\W\d]|\d{5})")
_SUSPENDED, _NOON = Token("status", "suspenso", Act.SUSPENDED), time(12)
_MAY_TELL = re.compile(rf"\b(?:{v.OF_DRUGS}|{v.OF_THINGS})\b")
_TAKES_BACK = re.compile(rf"\b(?:{v.RETRACTS}|{v.RELENTS})\b")
_REMARK = re.compile(rf"\b(?:repet|medicad|idem|tomou|conforme|cpm|tod[oa]s)|^\W*(?:nao\W*$|{v.GIVEN})")
_BEFORE_ARRIVAL = re.compile(rf"\b(?:{v.BEFORE_ARRIVAL})\b")
_INSISTS = re.compile(r"\b(?:mant\w+|persist\w+|reiter\w+) (?:n?a )?recusa\b|\bassin\w+ (?:o )?termo de recusa")
_LETTERHEAD = re.compile(rf"\W*(?:{LETTERHEAD})\b")
_OPERATION = re.compile(r"(?i)^\W*(?:cirurgia|procedimento) (?=realizad[oa]\W*:)")
_LEADERS = re.compile(r"\.{3,} *(?=\d{1,3}$)")
_SINCE = re.compile(rf"\bdesde (?:o dia )?(?:{DATE})")
_ONLY_A_NAME = re.compile(r"(?:(?:[A-ZÀ-Ú][a-zà-ú]*\.?|d[aeo]s?)(?: |$)){2,}")


def read_sheet(source: Source, items: Sequence[Item], around: date) -> Reading:
    """`around` is a day of the stay, which gives its year to a date that has none."""
    try:
        lines, gaps = source.lines(), source.document().notes
    except InputError as error:
        return Reading(file=source.name, gaps=(error.message,))
    catalogue = Catalogue(items)
    reader = _Reader(source, catalogue, Context(source.version, around))
    for paragraph in paragraphs_of(lines, catalogue.codes):
        reader.read(paragraph)
    return Reading(
        file=source.name,
        entries=tuple(reader.settled()),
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
        self._hints = Hints(catalogue, context, self.entries)
        self._arrival: Entry | None = None
        """The sentence that told of care elsewhere, until a later note begins."""
        self._of_others = False
        """The paragraph has told of an unknown place or agent, whose acts its next sentences may be."""
        self._unmarked: set[Entry] = set()
        """Uses that only their list's heading tells of."""
        self._marked_sheets: set[str] = set()

    def settled(self) -> Iterator[Entry]:
        """Where other lines of a list have a quantity or a mark, one with neither may be stock that was not used."""
        for entry in self.entries:
            blank = entry.place.sheet in self._marked_sheets and entry in self._unmarked
            yield replace(entry, act=Act.UNCLEAR, units=None) if blank else entry

    def read(self, paragraph: Paragraph) -> None:
        context, folded = self.context, fold(paragraph.text)
        identified = context.identify(fold(" | ".join(paragraph.fields)) if paragraph.row else folded)
        sentences = [(each, self._tokens(each, paragraph)) for each in paragraph.sentences()]
        tokens = [token for _, own in sentences for token in own]
        if _is_the_usual_legend(tokens):
            return
        heading = titled = False
        if not any(each.kind == "item" for each in tokens) and not speaks_of_a_dose(tokens):
            titled = identified or bool(TITLE.search(folded)) or names_columns(folded)
            stock = paragraph.row and context.lists_uses and not titled and not context.dates_in(folded)
            heading = (stock or context.read_heading(folded, tokens)) and (titled or not _MAY_TELL.search(folded))
        elif (days := context.dates_in(folded)) and (paragraph.row or tokens[0].kind == "date"):
            context.set_day(days[:1])
        stamp = next((each.value for each in tokens[:2] if each.kind == "time"), None)
        self._begin(paragraph, tokens, stamp, titled=titled)
        # A line of a list names a thing of its own, and a heading tells of nothing.
        listed = (context.lists_uses or context.counted) and not folded.endswith(".")
        listed |= context.implied is Act.ORDERED and (paragraph.row or bool(_LISTED.match(paragraph.text)))
        title = heading and not stamp and ((titled and not _is_a_report(folded)) or bool(_LETTERHEAD.match(folded)))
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
            self.entries += list(self._hints.taken_back(base, fold(sentence), own))
            self.entries += self._given_elsewhere(base, "" if title else fold(sentence), follows=bool(position))
            if any(each.kind == "item" for each in own):
                dated = bool(context.dates_in(folded))
                self._hints.last = list(self._about_items(base, sentence, own, paragraph, own_date=dated))
                self.entries += self._hints.last
            elif position and self._only_confirms(own, sentence):
                [last] = self._hints.last
                all_day = last.act is Act.SUSPENDED and _rules_out_the_day([_SUSPENDED, *own], last.at or last.noted)
                self.entries.append(replace(last, citations=base.citations, all_day=all_day))
            else:
                remark = self._remark(sentence)
                self._of_others |= remark.by_others and not title
                if not (heading and (identified or not stamp) and not _is_a_remark(fold(sentence), own)):
                    self.prose = True
                    self.entries += self._hints.about_nothing(base, fold(sentence), own, remark, follows=bool(position))
                    if position and TITLE.search(fold(sentence)) and (named := context.dates_in(fold(sentence))):
                        context.doubt(named)  # a heading may have run into the note above it
                if not (listed or title or (heading and identified)):
                    self.entries += list(self._hints.not_harmless(base, fold(sentence), own, remark))
        if not any(each.kind == "item" for each in tokens):
            self._hints.last = ()
        self._of_others &= folded.endswith(":")
        if stamp:
            context.passed(stamp)

    def _begin(self, paragraph: Paragraph, tokens: Sequence[Token], stamp: time | None, *, titled: bool) -> None:
        context = self.context
        if self._arrival and (self._arrival.place.sheet != context.place.sheet or self._is_after_arrival(stamp)):
            self._arrival = None
        if context.lists_uses and not titled and (paragraph.unfilled or context.counted or _is_marked(tokens)):
            self._marked_sheets.add(context.place.sheet)

    def _given_elsewhere(self, base: Entry, folded: str, *, follows: bool) -> list[Entry]:
        if not _BEFORE_ARRIVAL.search(folded):
            return []
        self._arrival = base
        return list(doubted(base, self._hints.last if follows else ()))

    def _is_after_arrival(self, at: time | None) -> bool:
        """A note with no time of its own ends at the first that has one."""
        return bool(self._arrival and at and at > (self._arrival.noted or time.min))

    def _remark(self, sentence: str) -> Remark:
        text = unsigned(_LISTED.sub("", sentence), self._catalogue.heads).strip()
        return remark_of("" if _ONLY_A_NAME.fullmatch(text) and not text.endswith(".") else fold(text))

    def _tokens(self, sentence: str, paragraph: Paragraph) -> list[Token]:
        if self.context.theatre:  # in any other sheet, it may be an operation of another day
            sentence = _OPERATION.sub("", sentence)
        if self.context.lists_uses and not speaks_of_a_dose(tokens_of(sentence)):  # a dose's figure may be its hour
            sentence = _LEADERS.sub(" qtd ", sentence)
        tokens = self._catalogue.marked(tokens_of(unsigned(_LISTED.sub("", sentence), self._catalogue.heads)))
        if TITLE.match(fold(sentence).lstrip("#* ")) and not any(map(_tells, tokens)):
            return tokens_of(sentence)  # "Materiais e diárias" is a heading, and no daily rate
        if [each.kind for each in tokens[:2]] != ["number", "item"] or not tokens[0].text.isdigit():
            return tokens
        if any(each.kind == "frequency" for each in tokens):
            return tokens[1:]  # the order's number
        counts = self.context.counted or (self.context.lists_uses and paragraph.counts_first)
        return tokens if counts else [Token("stray", tokens[0].text), *tokens[1:]]

    def _about_items(
        self, base: Entry, sentence: str, tokens: Sequence[Token], paragraph: Paragraph, *, own_date: bool
    ) -> Iterator[Entry]:
        context, folded = self.context, fold(sentence)
        place, days = context.place, context.dates_in(folded)
        if len(days) == 1 and days[0] and days[0] not in place.days[:1]:
            # The lines below may be of this day, or still of the heading's.
            context.doubt(place.days[:1] if _SINCE.search(folded) else days)
            context.place, resumed = replace(place, days=(days[0],), dated=True), context.place
        else:
            resumed = place
        base = replace(base, place=context.place, days=context.place.days)
        placed = context.place.dated and len(days) <= 1 and None not in days
        placed &= not context.elsewhere or (context.pharmacy and paragraph.accounted)
        times = [each.value for each in tokens if each.kind == "time"]
        if self._arrival:  # only a time after the note's own shows that the dose was given here
            placed &= bool(self._arrival.noted and times) and all(map(self._is_after_arrival, times))
        elif self._of_others and not denies(tokens):
            placed &= bool(times) and min(times) >= (base.noted or time.min)
        try:
            if not placed or (base.read_by == "ocr" and any(each.kind in ("tick", "blank") for each in tokens)):
                raise NotUnderstood
            implied = context.implies(tokens)
            implied = None if paragraph.unanswered and implied is Act.GIVEN else implied
            doses = doses_in(tokens, implied=implied, counted=context.counted)
            if base.read_by == "ocr" and any(dose.at and not _has_a_status(tokens) for dose in doses):
                raise NotUnderstood  # a scan loses the difference between a tick and a circle
            if not (paragraph.row or context.implied) and any(_only_looked_at(dose, tokens) for dose in doses):
                raise NotUnderstood
        except NotUnderstood:
            self.prose = True
            yield from self._hints.unclear(base, tokens, folded, placed=placed, own_date=own_date)
        else:
            if not doses and {each.value for each in tokens if each.kind == "status"} == {Act.GIVEN}:
                yield replace(base, act=Act.GIVEN)  # of a drug that is not billed: the day's doses are on record
            first: dict[str, time | None] = {}
            for dose in doses:
                after = first.setdefault(dose.item.item.code, dose.at)
                on = context.days_of(dose.at or base.noted, after=after, own_date=own_date)
                dated = replace(base, days=on, at=dose.at, said=_word_for(dose.act, tokens))
                all_day = len(doses) == 1 and _rules_out_the_day(tokens, dose.at or base.noted)
                entry = replace(dated, code=dose.item.item.code, act=dose.act, units=dose.units, all_day=all_day)
                entry = replace(entry, recalled=any(each.text == "recebeu" for each in tokens))
                if context.lists_uses and not (_is_marked(tokens) or dose.at or _has_a_status(tokens)):
                    self._unmarked.add(entry)
                yield entry
            at_least = (dose.item.item.code for dose in doses if dose.at_least and dose.act is Act.GIVEN)
            yield from (replace(base, code=code) for code in at_least)
        yield from (replace(base, code=item.code) for item in self._catalogue.hinted(tokens))
        context.place = resumed

    def _only_confirms(self, tokens: Sequence[Token], sentence: str) -> bool:
        """As "Não administrada." does after a suspension, and "Paciente recusou." after a dose not given."""
        not_given = (Act.WITHHELD, Act.SUSPENDED)
        plain = all(each.value in not_given or each.kind == "harmless" or each.text in v.HARMLESS for each in tokens)
        rest, insists = _INSISTS.subn("ciente", fold(sentence))
        plain |= bool(insists) and remark_of(rest).explained
        return plain and denies(tokens) and len(self._hints.last) == 1 and self._hints.last[0].act in not_given


def _rules_out_the_day(tokens: Sequence[Token], at: time | None) -> bool:
    """Not given "hoje", or both suspended and not given before the day's doses were due."""
    acts = {each.value for each in tokens if each.kind == "status"}
    early = Act.SUSPENDED in acts and (at is None or at < _NOON)
    return Act.WITHHELD in acts and (early or any(each.text in ("hoje", "dia") for each in tokens))


def _word_for(act: Act, tokens: Sequence[Token]) -> str:
    """Tokens have lost their accents, so only a word that stands alone can be quoted."""
    words = {each.text for each in tokens if each.value is act and act in (Act.WITHHELD, Act.SUSPENDED)}
    return word if len(words) == 1 and " " not in (word := words.pop()) else ""


def _is_a_remark(folded: str, tokens: Sequence[Token]) -> bool:
    """Whether a short line is a remark, and no heading. A heading's participle is plural."""
    return any(each.search(folded) for each in (_TAKES_BACK, _REMARK)) or any(
        each.kind == "status" and not each.text.endswith("s") for each in tokens
    )


def _is_a_report(folded: str) -> bool:
    """Whether a line with a title's word tells what became of the orders, as "Prescrição cumprida" does."""
    return bool(re.search(r"\bprescricao (?:medica )?(?:\w+ )?\w+[ai]da\b", folded)) and not re.search(r"\d", folded)


def _is_marked(tokens: Sequence[Token]) -> bool:
    return any(each.kind in ("count", "number", "tick", "blank") or each.text == "x" for each in tokens)


def _only_looked_at(dose: Dose, tokens: Sequence[Token]) -> bool:
    """In a note, "ok" or "checado" tells of a use only beside a time: a drug's, or one just before the mark."""
    marks = [each for each in tokens if each.kind == "tick" or each.value is Act.GIVEN]
    if dose.act is not Act.GIVEN or any(each.kind == "status" and "checad" not in each.text for each in marks):
        return False
    if dose.item.item.drug:
        return dose.at is None
    named = next(index for index, each in enumerate(tokens) if each.kind == "item")
    return not any(one.kind == "time" and other in marks for one, other in pairwise(tokens[named:]))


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
