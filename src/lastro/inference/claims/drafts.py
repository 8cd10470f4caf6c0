"""The claims in a draft, each with its place."""

from collections.abc import Iterator
from dataclasses import dataclass

from lastro.inference.claims import lexicon
from lastro.inference.claims.reading import read
from lastro.inference.claims.sentences import sentences_in
from lastro.inference.claims.statements import Clause, Statement

_LONGEST_LABEL = 6


@dataclass(frozen=True)
class Claim:
    start: int
    end: int
    statement: Statement
    in_context: Statement | None = None
    """Its whole sentence, read under its heading, as a source's is. A source that says just that backs it too."""


def claims_in(draft: str) -> Iterator[Claim]:
    """Each sentence, or each half of one that joins two statements. Titles, greetings and questions claim nothing."""
    language = lexicon.language_of_text(draft)
    for index, span in enumerate(sentences_in(draft)):
        text = draft[span.start : span.end]
        statement = read(text, language=language)
        is_bare = not any(clause.verb or clause.auxiliaries for clause in statement.clauses)
        is_label = is_bare and not index and len(statement.terms) <= _LONGEST_LABEL and span.end < len(draft.rstrip())
        is_title = (span.is_title and (text[-1] in ":*_" or not any(each.is_done for each in statement.clauses))) or (
            is_label and not text.endswith(".")
        )
        is_greeting = text.endswith(",") and 0 < len(statement.terms) <= 3 and not statement.clauses[0].act
        if is_title or not statement.terms or text.endswith("?") or is_greeting:
            continue
        in_context = read(text, lead=span.lead, language=language)
        if is_bare and span.lead and read(span.lead, language=language).has_verb:  # an item under "Approved:"
            yield Claim(span.start, span.end, read(f"{span.lead.rstrip(':*_')} {text}", language=language), in_context)
            continue
        for start, end in _halves(statement):
            half = statement if end - start == len(text) else read(text[start:end], language=statement.language)
            yield Claim(span.start + start, span.start + end, half, in_context)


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
