"""The sentences of the protocols that name a billed item."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lastro import InputError
from lastro.flows.audit.background.model import Guidance
from lastro.flows.audit.bill import Bill, Kind, Line
from lastro.flows.audit.documents import Paper
from lastro.formats import fold

_SENTENCE_END = re.compile(r"[.;]\s+|\n\s*\n|\n(?=\s*[-*•])")
_WORD = re.compile(r"[a-z0-9]+")
_SHORTEST_CODE = 5
# Salts, forms and packs, which many unrelated items share.
_COMMON = re.compile(
    r"(cloridrato|dicloridrato|sulfato|fosfato|acetato|citrato|brometo|butilbrometo|maleato|succinato|sodic[oa]|acido"
    r"|solucao|injetavel|frasco|ampola|comprimido|capsula|bolsa|descartavel|esteril|medicamento|material|item|kit"
    r"|exame|dosagem|pesquisa|para|com|sem|por|dos|das|mcg)s?"
)
_HEADS = re.compile("soro|cloreto|sonda|cateter|agulha|seringa|equipo|luva|fio|tela|tomografia|ultrassonografia")
"""Words that name a family, so that the next one is needed too."""


def guidance_for(bill: Bill, papers: Sequence[Paper]) -> tuple[tuple[Guidance, ...], tuple[str, ...]]:
    """With the names of the files that could not be read."""
    names = defaultdict(list)
    for line in {(line.code, line.description): line for line in bill.lines}.values() if papers else ():
        for first, *others in _names(line):
            names[first].append((set(others), line.code))
    found: list[Guidance] = []
    unread = []
    for paper in papers:
        try:
            passages = paper.source.passages()
        except InputError:
            passages = ()
        unread += [] if passages else [paper.source.name]
        for passage in passages:
            for sentence in [passage.plain] if passage.cells else _SENTENCE_END.split(passage.plain):
                words = set(_WORD.findall(plain := fold(sentence)))
                codes = {code for word in words for others, code in names.get(word, ()) if others <= words}
                found += [
                    Guidance(
                        code=code,
                        sentence=plain,
                        first_day=paper.first_day,
                        last_day=paper.last_day,
                        citation=paper.source.cite(passage),
                    )
                    for code in sorted(codes)
                ]
    return tuple(found), tuple(unread)


def _names(line: Line) -> Iterator[Sequence[str]]:
    """Each is the words that a sentence must have. A protocol names its own surgery everywhere, so only by code."""
    if len(line.code) >= _SHORTEST_CODE:
        yield [line.code.lower()]
    is_exam = line.kind is Kind.PROCEDURE and line.code.startswith("4")
    if is_exam or line.kind in (Kind.DRUG, Kind.MATERIAL, Kind.OPME):
        words = [word for word in re.findall(r"[a-z]{3,}", fold(line.description)) if not _COMMON.fullmatch(word)]
        if words:
            yield words[: 2 if _HEADS.fullmatch(words[0]) else 1]
