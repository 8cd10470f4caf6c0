"""Questions with known answers, from JSON Lines, a spreadsheet, or a BEIR set's queries and judgments."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lastro.core import exact_json
from lastro.core.errors import Problem
from lastro.readers import Column, Source
from lastro.readers.files import read_lines

_COLUMNS = (
    Column("question", required=True, synonyms=("pergunta", "text", "query")),
    Column("document", "code", synonyms=("documento", "fonte", "source")),
    Column("items", "code", synonyms=("item", "itens", "clause", "clauses", "clausula", "clausulas")),
    Column("quote", synonyms=("trecho", "citacao")),
    Column("id", "code", synonyms=("_id",)),
)

_BAD_QUESTION = Problem(
    "question_unreadable",
    en=(
        "{place} is not a question with its known answer.",
        'Give "question", and "document", "items" or "quote" as text. "document": null says that there is no answer.',
    ),
    pt=(
        "{place} não é uma pergunta com a resposta conhecida.",
        'Informe "question", e "document", "items" ou "quote" como texto. "document": null diz que não há resposta.',
    ),
)
_BAD_JUDGMENT = Problem(
    "judgment_unreadable",
    en=("{place} is not a judgment.", "Write the question's id, the document's id and a whole grade, with tabs."),
    pt=("{place} não é um julgamento.", "Escreva o id da pergunta, o do documento e uma nota inteira, com tabulações."),
)
_NO_QUESTIONS = Problem(
    "no_questions",
    en=(
        "{file} has no question with a known answer.",
        "Write twenty or thirty. With --qrels, check that the ids match.",
    ),
    pt=("{file} não tem pergunta com resposta conhecida.", "Escreva vinte ou trinta. Com --qrels, confira os ids."),
)


class Answer(NamedTuple):
    """A passage is this answer if it agrees with every part that is given."""

    document: str = ""
    """An id, or its beginning: NR-35 stands for NR-35_2025.pdf."""
    item: str = ""
    """A clause's number, or a locator."""
    quote: str = ""
    grade: int = 1


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    text: str
    answers: tuple[Answer, ...] = ()
    """Any of them is right. With none, the base should say that it has no answer."""


def read_questions(file: str | os.PathLike[str], qrels: str | os.PathLike[str] | None = None) -> list[Question]:
    """With `qrels`, the answers come from there, and a question that it does not judge is left out."""
    path, judged = Path(file), None if qrels is None else _judgments(Path(qrels))
    questions = []
    for number, record in _records(path):
        id = str(record.get("id") or record.get("_id", number))
        text = record.get("question", record.get("text"))
        answers = _answers(record) if judged is None else judged.get(id, ())
        if not isinstance(text, str) or not text.strip() or answers is None:
            raise _BAD_QUESTION(place=f"{path}:{number}")
        if answers or judged is None:
            questions.append(Question(id, text, answers))
    if not questions:
        raise _NO_QUESTIONS(file=path)
    return questions


def _records(path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        for row in Source.read(path).table(_COLUMNS):
            yield row.number, {column.name: row[column.name] for column in _COLUMNS} | {"_id": row.number}
        return
    for number, line in read_lines(path):
        try:
            record = exact_json.loads(line, fraction=exact_json.plain_number)
        except ValueError:
            record = None
        yield number, record if isinstance(record, dict) else {}


def _answers(record: Mapping[str, Any]) -> tuple[Answer, ...] | None:
    """None if the record says nothing of its answer, which is not the same as saying that there is none."""
    document, items, quote = (record.get(key) or "" for key in ("document", "items", "quote"))
    if isinstance(items, str):
        items = re.split(r"[;,\n]", items)
    is_text = isinstance(items, list) and all(isinstance(each, str) for each in (document, quote, *items))
    if not is_text or not record.keys() & {"document", "items", "quote"}:
        return None
    answers = (Answer(document.strip(), item, quote.strip()) for item in [*filter(None, map(str.strip, items))] or [""])
    return tuple(answer for answer in answers if answer != Answer())


def _judgments(path: Path) -> dict[str, tuple[Answer, ...]]:
    judged: dict[str, tuple[Answer, ...]] = {}
    for place, (number, line) in enumerate(read_lines(path)):
        match line.strip().split("\t"):
            case [question, document, grade] if re.fullmatch(r"-?\d+", grade):
                if int(grade) > 0:
                    judged[question] = (*judged.get(question, ()), Answer(document, grade=int(grade)))
            case [_, _, _] if place == 0:
                pass  # the header
            case _:
                raise _BAD_JUDGMENT(place=f"{path}:{number}")
    return judged
