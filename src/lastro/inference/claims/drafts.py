"""The claims in a draft, each with its place."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from lastro.core.wording import Language
from lastro.inference.claims import lexicon
from lastro.inference.claims.reading import read
from lastro.inference.claims.sentences import Span, sentences_in
from lastro.inference.claims.statements import Clause, Statement
from lastro.inference.claims.tables import Cell, as_text

_LONGEST_LABEL = 6


@dataclass(frozen=True)
class Claim:
    start: int
    end: int
    statement: Statement
    in_context: Statement | None = None
    """Its whole sentence, read under its heading, as a source's is. A source that says just that backs it too."""
    lead: str = ""
    cells: tuple[Cell, ...] = ()
    """If it is a table's row."""


def claims_in(draft: str) -> Iterator[Claim]:
    """Each sentence or row, or each half of a sentence that joins two statements. Greetings and questions are none."""
    language = lexicon.language_of_text(draft)
    spans = list(sentences_in(draft))
    for span, after in zip_longest(spans, spans[1:]):
        if span.cells:
            row = partial(read, as_text(span.cells), language=language, is_row=True)
            yield Claim(span.start, span.end, row(), row(lead=span.lead), span.lead, span.cells)
            continue
        text = draft[span.start : span.end]
        statement = read(text, language=language)
        is_label = span is spans[0] and after and len(statement.terms) <= _LONGEST_LABEL and not text.endswith(".")
        is_greeting = text.endswith(",") and 0 < len(statement.terms) <= 3 and not statement.clauses[0].act
        if not statement.terms or text.endswith("?") or is_greeting:
            continue
        if opens_list := text.rstrip("*_").endswith(":"):
            is_carried = after and after.lead == text and _completes_its_lead(draft, after, language)
            if is_carried or len(statement.terms) < 2 or not _asserts(statement):
                continue
        is_news = _has_amount(statement) or any(each.is_done for each in statement.clauses)
        if span.is_title and not (is_news or opens_list):
            continue
        if (is_label or span.is_fenced) and not _asserts(statement):
            continue
        in_context = read(text, lead=span.lead, language=language)
        if _completes_its_lead(draft, span, language):
            whole = read(f"{span.lead.rstrip(':*_')} {text}", language=language)
            yield Claim(span.start, span.end, whole, in_context, span.lead)
            continue
        for start, end in _halves(statement):
            half = statement if end - start == len(text) else read(text[start:end], language=statement.language)
            yield Claim(span.start + start, span.start + end, half, in_context, span.lead)


def _is_bare(statement: Statement) -> bool:
    return not any(clause.verb or clause.auxiliaries for clause in statement.clauses)


def _has_amount(statement: Statement) -> bool:
    return any(term.token.quantity and term.token.quantity.kind in ("money", "percent") for term in statement.terms)


def _asserts(statement: Statement) -> bool:
    return not _is_bare(statement) or _has_amount(statement)


def _completes_its_lead(draft: str, span: Span, language: Language) -> bool:
    """As an item under "Approved:" does. The two are then one claim."""
    if not span.lead or span.cells or span.is_fenced or not read(span.lead, language=language).has_verb:
        return False
    item = read(draft[span.start : span.end], language=language)
    return bool(item.terms) and _is_bare(item) and not item.text.endswith("?")


def _halves(statement: Statement) -> Iterator[tuple[int, int]]:
    start = 0
    if lexicon.WHOLE_SENTENCE.isdisjoint(statement.moods):
        for before, clause in zip(statement.clauses, statement.clauses[1:], strict=False):
            if before.joint in ("", *lexicon.COORDINATING) and (subject := _own_subject(statement.text, clause)):
                yield start, before.end
                start = subject
    yield start, len(statement.text)


def _own_subject(text: str, clause: Clause) -> int | None:
    """Where a clause that can stand alone begins, after its "and"."""
    first = clause.terms[0].token if clause.terms else None
    if clause.joint not in lexicon.COORDINATING or not (first and clause.verb) or first.plain in lexicon.ANAPHORS:
        return None
    opening = text[clause.start : first.start].split()
    if not clause.start < first.start < clause.verb.start or not clause.auxiliaries.isdisjoint(map(str.lower, opening)):
        return None
    after = text.lower().index(opening[1].lower() if opening[0] == "," else opening[0].lower(), clause.start)
    rest = text[after:].split(maxsplit=1)[-1]
    return len(text) - len(rest)
