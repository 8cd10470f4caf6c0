"""What the lines above say of a line: whose it is, of which day, and in what sort of sheet."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time, timedelta

from lastro.flows.audit.bill import name_digest
from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.columns import names_columns
from lastro.flows.audit.chart.entries import Act, Place
from lastro.flows.audit.chart.headers import QUANTITY
from lastro.flows.audit.chart.tokens import DATE, Token

_DAY = timedelta(1)
_MORNING, _NOON, _EVENING = time(7), time(12), time(18)
_MOST_WORDS_IN_HEADING = 12

_OTHER_DATE = re.compile(
    r"\b(?:nasc\w*|dn|internacao|internad[oa]|admissao|admitid[oa]|entrada|alta|emissao|emitido|impress\w+|gerado)"
    rf"(?: em)?[.:* ]*(?:{DATE})(?: (?:as )?\d\d:\d\d)?"
)
_GUIDE = re.compile(
    r"\bguia\b(?: (?:n[o.]*|numero|do|no|prestador|tiss|de internacao))*[:*| ]*([a-z]{0,3}[-.]?\d[\w./-]*)"
)
_CARD = re.compile(r"\b(?:carteira|carteirinha)\b(?: n[o.]*)?[:*| ]*(\d[\d.-]*)")
_PATIENT = re.compile(
    r"\b(?:paciente|nome|beneficiari[oa])\**:[*| ]*([a-z][a-z. ]*?)"
    r"(?= *(?:$|[^a-z. ]|\b(?:guia|leito|data|dn|nasc\w*|idade|carteira|prontuario|atendimento|convenio|sexo)\b))"
)
_ANOTHER_DAY = re.compile(r"\b(?:dia seguinte|\d+o? ?(?:dia|dih|dpo|po)|d\d+|dia \d\d?|\w+-feira|sabado|domingo)\b")
_IN_USE = re.compile(
    r"\b(?:materiais|medicamentos|medicacoes|drogas|farmacos|itens|insumos|opme|exames|procedimentos)"
    r" (?:utilizad|administrad|realizad|consumid|implantad)[oa]s\b|\b(?:gastos?|consumo) de sala\b"
    # Only as the whole heading: a word more may make it an average, an estimate or a kit.
    r"|^\W*(?:(?:folha|relatorio|registro) de )?(?:consumo|gastos?) (?:d[eo]|no) "
    r"(?:materiais(?: e medicamentos)?|medicamentos|centro cirurgico)[^a-z]*$"
    r"|^\W*(?:(?:centro|bloco) cirurgico\W+)?folha de (?:gastos?|consumo)(?:[^a-z]|data|sala)*$"
)
_ELSEWHERE = re.compile(rf"\b(?:{v.ELSEWHERE})\b")
_NO_ALLERGY = re.compile(r"\balergias?: nega\W*$|\bnega alergias?\W*$")
_PHARMACY = re.compile(r"\b(?:farmacia|dispensacao|devolucao)\b")
TITLE = re.compile(rf"\b(?:{v.SHEETS})\b")
_MEDICAL = re.compile(r"\b(?:evolucao|relatorio|anotac\w+|registros?) (?:medic|clinic)[oa]s?\b|\bpassagem de plantao")
_THEATRE = re.compile(
    r"\b(?:descricao|relatorio|boletim) (?:d[ae] )?(?:cirurgi(?:c[oa]|a)|operatori[oa])\b|\b(?:trans|intra)-?operatori"
)
_ANAESTHESIA = re.compile(r"\b(?:ficha|boletim|registro|folha) (?:de )?anestesi")


class Context:
    """Moves down a file, a paragraph at a time."""

    def __init__(self, file: str, around: date) -> None:
        self._file, self._around = file, around
        self._sheets = 0
        self.place = Place(sheet=file)
        self.patients: dict[str, None] = {}
        self.implied: Act | None = None
        self.counted = False
        self.elsewhere = False
        self.pharmacy = False
        """The sheet is `elsewhere` only for being the pharmacy's account of this patient."""
        self.theatre = False
        """The sheet is the record of an operation, written on its day."""
        self._timed_only = self._night = False
        self._starts: time | None = None
        self._latest: time | None = None

    def identify(self, text: str) -> bool:
        """Take in a patient, a guide or a card. What was known of another patient or guide ends there."""
        guide, card, patient = (found[1] if (found := each.search(text)) else "" for each in (_GUIDE, _CARD, _PATIENT))
        named = {"guide": guide.rstrip("."), "card": card, "patient": patient and name_digest(patient)}
        named = {name: value for name, value in named.items() if value}
        if any(getattr(self.place, name) not in ("", value) for name, value in named.items()):
            self.place = replace(self.place, guide="", card="", patient="")
        self.place = replace(self.place, **named)  # type: ignore[arg-type]
        if patient:
            self.patients[named["patient"]] = None
        return bool(named)

    def dates_in(self, text: str) -> list[date | None]:
        """None for one that does not exist."""
        return list(dict.fromkeys(map(self._date, re.findall(DATE, _OTHER_DATE.sub("", text)))))

    def read_heading(self, text: str, tokens: Sequence[Token]) -> bool:
        """Take in a paragraph that names no item, and say whether it is a heading."""
        words = [each for each in tokens if each.kind == "word"]
        stamped = bool(tokens) and tokens[0].kind in ("date", "time")
        titled = bool(TITLE.search(text))
        heading = len(words) <= _MOST_WORDS_IN_HEADING and (not text.endswith(".") or not words)
        days = self.dates_in(text)
        elsewhere = bool(_ELSEWHERE.search(_NO_ALLERGY.sub("", text)))
        if days and (stamped or (heading and not elsewhere and not re.search(r"\b(?:assinad|retorno)", text))):
            self.elsewhere = self.elsewhere and days[0] in self.place.days
            self.set_day(days, tokens)
        elif days or (heading and _ANOTHER_DAY.search(text)):
            self.doubt(days)
        if not heading:
            self.implied = self.implied if self._timed_only else None
            return False
        if re.search(rf"\b(?:{QUANTITY})\b", text) and not elsewhere:
            self.counted = True
        elif names_columns(text) or not words or tokens[0].kind == "time":
            pass
        elif titled or text.endswith(":") or not re.search(r"[:\d]", text) or (days and elsewhere and not stamped):
            self._open_section(text, titled=titled, elsewhere=elsewhere)
        if re.search(r"\b(?:noturno|noite|diurno|manha|tarde)\b", text):
            self._night = bool(re.search(r"\b(?:noturno|noite)\b", text))
        hours = [each.value for each in tokens if each.kind == "time"]
        if len(hours) == 2 and hours[1] <= hours[0] and (titled or days):
            self._starts = hours[0]
        return True

    def set_day(self, days: Sequence[date | None], tokens: Sequence[Token] = ()) -> None:
        first, last = days[0], days[-1]
        if not (first and last) or len(days) > 2 or last - first not in (timedelta(0), _DAY):
            self.place = replace(self.place, days=(), dated=False)
        elif self.place.days != tuple(days) or not self.place.dated:
            self.place = replace(self.place, days=tuple(dict.fromkeys((first, last))), dated=True)
            self._latest = self._starts = None
            self._night = False

    def doubt(self, days: Sequence[date | None]) -> None:
        """Another day was named, and what follows may be of either."""
        if not days or None in days or not self.place.days:
            self.place = replace(self.place, days=(), dated=False)
        elif not set(days) <= set(self.place.days):
            either = dict.fromkeys((*self.place.days, *filter(None, days)))
            self.place = replace(self.place, days=tuple(either), dated=False)

    def implies(self, tokens: Sequence[Token]) -> Act | None:
        return None if self._timed_only and not any(each.kind == "time" for each in tokens) else self.implied

    @property
    def lists_uses(self) -> bool:
        """Whether each line is an item used, as under "Materiais utilizados"."""
        return self.implied is Act.GIVEN and not self._timed_only

    def days_of(self, at: time | None, *, after: time | None, own_date: bool) -> tuple[date, ...]:
        """By the calendar, and then by the sheet. `after` is the first time on the same line."""
        day = self.place.days[0]
        spans = self._night or len(self.place.days) > 1 or self._starts is not None
        if at is None:
            return (day, day + _DAY) if spans and not own_date else (day,)
        wrapped = after is not None and at < after
        if not own_date:
            late = self._latest is not None and self._latest >= _EVENING
            wrapped |= at < self._starts if self._starts else (spans or late) and at < _NOON
        if wrapped:
            return day + _DAY, day
        return (day, day - _DAY) if at < _MORNING else (day,)

    def passed(self, at: time) -> None:
        self._latest = max(at, self._latest or at)

    def _open_section(self, text: str, *, titled: bool, elsewhere: bool) -> None:
        in_use, anaesthesia = bool(_IN_USE.search(text)), bool(_ANAESTHESIA.search(text))
        own = re.search(r"\b(?:por|do) (?:paciente|atendimento)\b", text) and (titled or not self.elsewhere)
        self.pharmacy = elsewhere and bool(own) and not _ELSEWHERE.search(_PHARMACY.sub("", text))
        self.elsewhere = elsewhere or (self.elsewhere and not titled)
        self._timed_only = anaesthesia and not in_use
        self.implied = Act.GIVEN if in_use or anaesthesia else Act.ORDERED if "prescricao" in text else None
        if titled:
            self._sheets += 1
            self.theatre = bool(_THEATRE.search(text) or (self.theatre and re.search(r"\bsala: |em sala: ", text)))
            self._latest, self.counted = None, False
            self.place = replace(self.place, sheet=f"{self._file}/{self._sheets}", medical=bool(_MEDICAL.search(text)))

    def _date(self, text: str) -> date | None:
        numbers = [int(each) for each in re.findall(r"\d+", text)]
        numbers[1:1] = [number for number, name in enumerate(v.MONTHS, 1) if re.search(rf"[ /]{name[:3]}", text)]
        day, month, *year = reversed(numbers) if numbers[0] > 31 else numbers
        years = [year[0] + (2000 if year[0] < 100 else 0)] if year else [self._around.year + n for n in (-1, 0, 1)]
        found = []
        for each in years:
            try:
                found.append(date(each, month, day))
            except ValueError:
                continue
        return min((each for each in found if 1900 < each.year < 2200), key=self._distance, default=None)

    def _distance(self, day: date) -> timedelta:
        return abs(day - self._around)
