"""The passages that the index numbers, as they are stored."""

import json
from collections.abc import Sequence
from dataclasses import astuple, fields
from hashlib import blake2b

from lastro.readers import Link, Passage
from lastro.store import Store, Transaction
from lastro.store.lookup import among

_FIELDS = [field.name for field in fields(Passage)]


def encode(passage: Passage) -> dict[str, str]:
    """With a digest, by which the index's check knows a row that was changed."""
    values = {name: value for name in _FIELDS if (value := getattr(passage, name)) or name == "text"}
    body = json.dumps(values, ensure_ascii=False, default=astuple)
    return {"digest": blake2b(body.encode(), digest_size=8).hexdigest(), "body": body}


def write_rows(transaction: Transaction, encoded: Sequence[dict[str, str]]) -> int:
    """Give the number of the first. The caller holds the tenant's revision."""
    [(first,)] = transaction.query("SELECT COALESCE(MAX(number) + 1, 0) FROM passages WHERE tenant = :tenant")
    transaction.query_many(
        "INSERT INTO passages VALUES (:tenant, :number, :digest, :body)",
        ({"number": number, **row} for number, row in enumerate(encoded, first)),
    )
    return int(first)


def read_rows(store: Store, numbers: Sequence[int]) -> dict[int, Passage]:
    rows = among(store, "SELECT number, body FROM passages WHERE tenant = :tenant AND number IN :keys", numbers)
    return {number: _decode(body) for number, body in rows}


def read_span(store: Store, first: int, count: int) -> list[Passage]:
    rows = store.query(
        "SELECT body FROM passages WHERE tenant = :tenant AND number >= :first AND number < :end ORDER BY number",
        first=first,
        end=first + count,
    )
    return [_decode(body) for (body,) in rows]


def count_vectors(store: Store) -> int:
    """Of every model."""
    [(count,)] = store.query("SELECT COUNT(*) FROM passage_vectors WHERE tenant = :tenant AND LENGTH(vector) > 0")
    return int(count)


def _decode(body: str) -> Passage:
    values = json.loads(body)
    return Passage(
        **values
        | {
            "headings": tuple(values.get("headings", ())),
            "parents": tuple(values.get("parents", ())),
            "cells": tuple(map(tuple, values.get("cells", ()))),
            "links": tuple(Link(*link) for link in values.get("links", ())),
        }
    )
