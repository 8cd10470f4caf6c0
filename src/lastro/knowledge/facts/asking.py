"""Reviews with no case, about records."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from lastro.core.evidence import Citation
from lastro.core.text import encodable
from lastro.core.wording import Reason
from lastro.inbox.reviews import Question, open_review
from lastro.knowledge.facts import questions
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import Key, Rows

Matter = Literal["conflict", "correction"]

_LONGEST_VALUE = 200


class Asked(NamedTuple):
    review: str
    kind: Matter
    key: Key
    records: list[str]
    status: str


def ask(write: Write, kind: Matter, topic: str, records: Sequence[Record], question: Question) -> None:
    (subject, predicate), payloads = records[0].key, write.payloads
    review = f"r-{payloads.ref(f'{kind} {topic} {write.revision}')[:12]}"
    open_review(
        write.transaction,
        review=review,
        case=None,
        topic=f"{kind}:{payloads.ref(topic)}",
        to=records[0].policy.reviewer,
        question=payloads.stage(question.model_dump_json().encode()),
        at=write.at,
    )
    shown = json.dumps(sorted(record.id for record in records))
    row = {"review": review, "kind": kind, "subject": subject, "predicate": predicate, "records": shown}
    write.insert("fact_reviews", [row | {"revision": write.revision}])


def asked_about(rows: Rows, key: Key, kind: Matter) -> list[Asked]:
    """Oldest first."""
    where = "f.subject = :subject AND f.predicate = :predicate AND f.kind = :kind ORDER BY f.revision"
    return _select(rows, where, subject=key[0], predicate=key[1], kind=kind)


def asked_in(rows: Rows, review: str) -> Asked | None:
    return next(iter(_select(rows, "f.review = :review", review=review)), None)


def openly(record: Record, text: object) -> Reason | str:
    """Everyone reads the inbox, so a restricted record is there by its id alone."""
    if record.audiences:
        return questions.RESTRICTED()
    words = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)
    return encodable(words[:_LONGEST_VALUE])


def cite_openly(record: Record) -> Citation:
    return Citation(record.source.id, record.id, "", "") if record.audiences else record.cite()


def _select(rows: Rows, where: str, **parameters: object) -> list[Asked]:
    found = rows.query(
        "SELECT f.review, f.kind, f.subject, f.predicate, f.records, r.status FROM fact_reviews f CROSS JOIN reviews r"
        f" WHERE f.tenant = :tenant AND r.tenant = :tenant AND r.id = f.review AND {where}",
        **parameters,
    )
    return [Asked(id, kind, (s, p), json.loads(records), status) for id, kind, s, p, records, status in found]
