"""A store of any size. A few cases really run, and the rest are copies of them that pass `case verify`."""

import random
from collections import defaultdict
from decimal import Decimal
from hashlib import sha256
from pathlib import Path

from lastro import Lastro
from lastro.core.principal import Principal
from lastro.store.payloads import Payloads
from serving.flows import LIMIT, Order

MANAGER = ("operator", "finance")
CLERK = ("operator", "sales")
"""Every order may quote a document kept for finance, so a clerk sees only the refunds."""
REFUNDS = 40
"""In a store of any size, so that the larger hides them better. All of them wait."""
WAITING_ONE_IN = 5
TOPICS = ("purchases", "travel", "refunds", "suppliers", "contracts", "inventory", "training", "overtime")

_AMOUNTS = 50
_BATCH = 5000
_MARK = "seed-{:07}"


def fill(db: str, folder: Path, size: int) -> None:
    with Lastro(db) as lastro:
        _add_documents(lastro, folder)
        paid = _Seed(lastro, 0, "orders", MANAGER, LIMIT)
        waiting = [_Seed(lastro, n, "orders", MANAGER, LIMIT + 100 * n) for n in range(1, _AMOUNTS + 1)]
        refund = _Seed(lastro, _AMOUNTS + 1, "refunds", CLERK, LIMIT + 1)  # the least money, so last in the queue
        copies = size - len(waiting) - 2
        seeds = [refund] * (REFUNDS - 1)
        seeds += (waiting[n % _AMOUNTS] for n in range(size // WAITING_ONE_IN - _AMOUNTS - REFUNDS))
        seeds += [paid] * (copies - len(seeds))
        random.Random(1).shuffle(seeds)
        for start in range(0, copies, _BATCH):
            tables = defaultdict(list)
            for number, seed in enumerate(seeds[start : start + _BATCH], start + 1):
                for table, row in seed.copy(number):
                    tables[table].append(row)
            with paid.store.transaction() as transaction:
                for table, rows in tables.items():
                    columns = ["tenant", *rows[0]]
                    sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES (:{', :'.join(columns)})"
                    transaction.query_many(sql, rows)
        for each in lastro.cases.list(limit=_AMOUNTS * 4):
            lastro.cases.verify(each.id)
        if "://" in db:  # as autovacuum would have, while the store grew
            with paid.store.database.transaction() as connection:
                connection.run_script("ANALYZE")


def _add_documents(lastro: Lastro, folder: Path) -> None:
    files = {topic: folder / f"{topic}.md" for topic in (*TOPICS, "salaries")}
    for topic, file in files.items():
        clauses = (f"## {n}. Level {n}\n\nApproval of {topic} at level {n} takes {n + 2} days." for n in range(1, 51))
        file.write_text("\n\n".join((f"# Synthetic policy on {topic}", *clauses)), "utf-8")
    lastro.documents.add(files.pop("salaries"), owner="ana", readers=["finance"], embed=False)
    lastro.documents.add(*files.values(), owner="ana", embed=False)


class _Seed:
    """A case that ran, with its rows."""

    def __init__(self, lastro: Lastro, number: int, flow: str, roles: tuple[str, ...], amount: int) -> None:
        self.store, self._mark = lastro.knowledge.desk.own.store, _MARK.format(number).encode()
        order = Order(number=self._mark.decode(), amount=Decimal(amount), desk=roles[-1])
        self._id = lastro.acting_as(Principal("ana", frozenset(roles))).run(f"serving.flows:{flow}", order).id
        self._payloads = Payloads(self.store)
        [self._case] = self._rows("cases", "id", "id flow intake_key note opened_at status seq head deadline")
        self._events = sorted(self._rows("events", "case_id", "seq body"), key=lambda row: row["seq"])
        self._reviews = self._rows(
            "reviews", "case_id", "id topic version recipient status overdue opened_at question rank audience"
        )

    def copy(self, number: int):
        """The rows of a case with its own id, intake key, label and question, opened that many minutes earlier."""
        payloads, ago = self._payloads, number * 60_000_000
        case = payloads.ref(f"case {number}")[:16]
        new = {self._id: case, self._case["intake_key"]: payloads.ref(f"subject {number}")}
        new |= {review["id"]: f"r-{case[:12]}" for review in self._reviews}
        for ref in (self._case["note"], *(review["question"] for review in self._reviews)):
            content = payloads[ref].replace(self._mark, str(number).encode())
            new[ref] = payloads.ref(content)
            yield "payloads", {"ref": new[ref], "content": content}

        def renamed(value):
            for old, name in new.items() if isinstance(value, str) else ():
                value = value.replace(old, name)
            return value

        def moved(row):
            return {name: renamed(value) for name, value in row.items()} | {"opened_at": row["opened_at"] - ago}

        head = case
        for event in self._events:
            body = renamed(event["body"])
            head = sha256(f"{head}\n{body}".encode()).hexdigest()
            yield "events", {"case_id": case, "seq": event["seq"], "body": body, "hash": head}
        yield "cases", moved(self._case) | {"head": head}
        for review in self._reviews:
            yield "reviews", moved(review) | {"case_id": case}

    def _rows(self, table: str, key: str, names: str) -> list[dict]:
        columns = names.split()
        sql = f"SELECT {', '.join(columns)} FROM {table} WHERE tenant = :tenant AND {key} = :id"
        return [dict(zip(columns, row, strict=True)) for row in self.store.query(sql, id=self._id)]
