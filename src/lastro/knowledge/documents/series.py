"""Telling that two files are editions of one document, and which is the later.

A wrong guess would silence a document, so both must state their edition and have the same title. Unless that title
starts with a code, such as NR 35, their file names must also differ only by the edition.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Any

from lastro.core.period import Period
from lastro.core.text import fold
from lastro.knowledge.documents.history import Change, History, details
from lastro.readers import Document

_MONTHS = ["jan", "fev", "mar", "abr", "mai", "jun", "jul", "ago", "set", "out", "nov", "dez"]
_SPELLED_DATE = re.compile(rf"(\d\d?)o? (?:de )?({'|'.join(_MONTHS)})\w* de (\d{{4}})")
_DAY_FIRST = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")
_CODED = re.compile(r"[A-Z]{2,5}(?:-[A-Z]{2,5})?[ -]?\d")
_EDITION_WORDS = re.compile(r"v|ver|versao|version|rev|revisao|revision|ed|edicao|edition|rc|alpha|beta|final")


def series_of(file: str, document: Document) -> dict[str, Any]:
    """The details by which `supersessions` compares a version with others. Empty if it states no edition."""
    label = fold(document.edition or "")
    if spelled := _SPELLED_DATE.search(label):
        scale, rank = "date", [int(spelled[3]), _MONTHS.index(spelled[2]) + 1, int(spelled[1])]
    elif typed := _DAY_FIRST.search(label):
        scale, rank = "date", [int(part) for part in reversed(typed.groups())]
    elif number := re.search(r"\d{1,9}(?:[.-]\d{1,9})*", label):
        rank = [int(part) for part in re.findall(r"\d+", number[0])]
        scale = "date" if rank[0] >= 1900 else "number"
    else:
        return {}
    own = {*_words(label), *map(str, rank)}
    named = [] if _CODED.match(document.title) else _words(PurePath(file).stem)
    name = [word for word in named if word not in own and not _EDITION_WORDS.fullmatch(word)]
    return {"series": " ".join([scale, *_words(document.title), "/", *name]), "rank": rank}


def supersessions(histories: Iterable[History], series: set[str]) -> Iterator[Change]:
    """In these series, end each edition for the periods in which a later one answers to the same readers.

    An edition that was given a last day is left to it.
    """
    families: dict[object, list[tuple[list[int], History, Period, Change]]] = {}
    for history in histories:
        for piece in history.timeline():
            if '"series"' in (piece.edition.details or "") and (says := piece.edition.says).get("series") in series:
                family = families.setdefault((says["series"], history.card.collection, history.card.readers), [])
                family.append((says["rank"], history, piece.period, piece.edition))
    for family in families.values():
        family.sort(key=lambda member: member[0], reverse=True)
        for rank, history, period, edition in family:
            left = [] if edition.period and edition.period.has_end else [period]
            for later_rank, later, covered, successor in family:
                if later_rank > rank and later is not history:
                    why = details(by=later.id, edition=successor.says["edition"])
                    for part in filter(covered.overlaps, left):
                        start, end = max(part.start, covered.start), min(part.end, covered.end)
                        yield Change(history.id, "superseded", None, start, end, details=why)
                    left = [rest for part in left for rest in part.without([covered])]


def _words(text: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in re.findall(r"[a-z]+|\d+", fold(text))]
