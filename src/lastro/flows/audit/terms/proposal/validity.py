"""When a contract or an addendum holds, and what an addendum changes."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date, timedelta

from lastro.flows.audit.terms.proposal.sentences import PERCENT, Sentence, signed
from lastro.flows.audit.terms.syntax import Entry

_VALIDITY = r"vigencia|\bvigor(?:a|am|ara|arao)?\b|vigera|\befeitos\b"
_INSTRUMENT = r"contrato|convenio|acordo|instrumento|termo|aditivo|alteracoes|^(?:a )?vigencia|prazo de vigencia"
_RENEWS = r"indeterminado|automatica|renova|prorrog"
_CLAUSE = re.compile(r"(?:clausula|item|subitem) (\d+(?:\.\d+)*)[ao]?\b(?=.{0,70}(?:passa|redacao|alterad|revogad))")
_CLAUSE_AFTER = re.compile(r"(?:altera\w*(?:-se)?|revogad[oa]) [oa] (?:clausula|item|subitem) (\d+(?:\.\d+)*)")
_RISES = re.compile(
    r"(?:valores|precos)(?P<rates> d[ae]s? diarias e(?: das)? taxas)?(?: contratados| vigentes| do contrato)?"
    r"(?: hospitalares)? (?:ficam|serao|sao) reajustados em"
)


def is_about_validity(sentence: Sentence) -> bool:
    return sentence.has(_VALIDITY) and sentence.has(_INSTRUMENT) and bool(sentence.dates)


def period_of(sentences: Sequence[Sentence]) -> tuple[date | None, date | None]:
    """One that renews itself has no end. An addendum that only extends the contract has no start."""
    stating = [each for each in sentences if is_about_validity(each) and not each.figures]
    first = last = None
    for sentence in stating:
        days = [day for day in sentence.dates if day not in sentence.part(_signing(sentence.text)).dates]
        if len(days) == 2 and days[0] < days[1]:
            first, last = first or days[0], days[1]
        elif len(days) == 1 and sentence.has(r"\bate (?:o dia )?\d"):
            last = days[0]
        elif len(days) == 1 and not first:
            months = re.search(r"(\d\d?) meses", sentence.text)
            first, last = days[0], _after_months(days[0], int(months[1])) if months else last
    renews = any(
        each.has(_RENEWS) and each.has("indeterminado|automatica") for each in sentences if each.is_about(_VALIDITY)
    )
    return first, None if renews else last


def amended_clause(sentence: Sentence) -> str | None:
    found = _CLAUSE_AFTER.search(sentence.text) or _CLAUSE.search(sentence.text, 1)
    return found[1] if found else None


def general_rise(sentence: Sentence) -> Entry | None:
    """A percentage over all the prices, or over the daily rates and fees."""
    found = _RISES.search(sentence.text)
    if not found or len(sentence.percents) != 1 or sentence.has("exceto|salvo|excetu") or len(sentence.dates) > 1:
        return None
    percent = PERCENT.search(sentence.text, found.end())
    if not percent or (signed(percent) or "").startswith("-"):
        return None
    return {"tipo": "preco", "percent": percent[1], "only_rates": bool(found["rates"])}


def readjusted_on(sentence: Sentence, first: date | None, *, in_addendum: bool) -> date | None:
    """Its own date, else the addendum's, else the contract's first anniversary."""
    if sentence.has(r"\b(?:nao|sem|nenhum)\b") or sentence.text == sentence.context:
        return None
    if sentence.dates or in_addendum or not first:
        return next(iter(sentence.dates), first)
    return _after_months(first, 12) + timedelta(1)


def _signing(text: str) -> str:
    """The words on when the contract was signed, whose date is not its validity."""
    return " ".join(re.findall(r"(?:firmado|celebrado|assinado) em \d\S*(?: de \w+ de \d+)?", text))


def _after_months(first: date, months: int) -> date:
    year, month = divmod(first.year * 12 + first.month - 1 + months, 12)
    return date(year, month + 1, min(first.day, monthrange(year, month + 1)[1])) - timedelta(1)
