"""Search beside LanceDB and PyTorch: how well it ranks, how fast it is among many tenants, and how fast it reranks.

The two sides of every timing take turns, and medians are compared.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", TOKENIZERS_PARALLELISM="false")

import lancedb
import numpy as np
from lancedb.index import FTS, Bitmap

from lastro import Lastro
from lastro.formats import fold
from lastro.inference.local import LocalReranker
from lastro.knowledge.search.questions import Question, read_questions
from lastro.search import Embedder, Models

HERE = Path(__file__).parent
TENANTS = 50
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
SENTENCES = (
    "A organização deve assegurar que o trabalhador receba o treinamento antes de iniciar a atividade.",
    "Os equipamentos são inspecionados no recebimento, antes de cada uso e pelo menos uma vez por ano.",
    "A permissão vale por um turno, e só pode ser revalidada se a equipe e as condições forem as mesmas.",
)

Options = argparse.Namespace
Report = dict[str, Any]


def in_turns(sides: dict[str, Callable[..., object]], inputs: Iterable[tuple[Any, ...]]) -> Report:
    """By each clock, the median milliseconds of each side, and Lastro's over each other's."""
    spent: dict[str, list[Any]] = {name: [] for name in sides}
    for given in inputs:
        for name, work in sides.items():
            began = time.perf_counter(), time.process_time()
            work(*given)
            spent[name].append(1000 * np.subtract((time.perf_counter(), time.process_time()), began))
    report = {}
    for index, clock in enumerate(("wall", "processor")):
        ms = {name: float(np.median(times, axis=0)[index]) for name, times in spent.items()}
        ratios = {name: round(ms["lastro"] / ms[name], 3) for name in ms if name != "lastro"}
        report[clock] = {"ms": {name: round(ms[name], 2) for name in ms}, "ratio": ratios}
    return report


def write_corpus(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def synthetic_passages(count: int, random: np.random.Generator) -> list[str]:
    """30 to 70 words each, from 50,000 whose frequencies fall as in a language without its hundred commonest."""
    vocabulary = np.array(["".join(parts) for parts in random.choice(SYLLABLES, (50_000, 4))], object)
    weights = 1 / np.arange(100, 100 + len(vocabulary))
    words = vocabulary[random.choice(len(vocabulary), (count, 70), p=weights / weights.sum())]
    return [" ".join(row[:length]) for row, length in zip(words, random.integers(30, 71, count), strict=True)]


def scale(folder: Path, options: Options) -> Report:
    """Each passage is a document, and a fifth of them are restricted to a role that the caller lacks.

    LanceDB runs with its full-text index alone, and again with bitmap indexes on the two columns of the filter.
    """
    size, queries, additions = (2_500, 50, 5) if options.quick else (200_000, 500, 50)
    random = np.random.default_rng(1)
    rows = [
        {"_id": f"p{n}", "tenant": f"t{n % TENANTS}", "readers": "rh" if n // TENANTS % 5 == 4 else "*", "text": text}
        for n, text in enumerate(synthetic_passages(size + additions, random))
    ]
    rows, later = rows[:size], rows[size:]
    plain, indexed = (lancedb.connect(folder / "lance").create_table(name, rows) for name in ("plain", "indexed"))
    for table in (plain, indexed):
        table.create_index("text", config=FTS(language="Portuguese"))
    for column in ("tenant", "readers"):
        indexed.create_index(column, config=Bitmap())

    with Lastro(folder / "scale.db", models=Models()) as lastro:
        tenants = {f"t{n}": lastro.acting_as("benchmark", tenant=f"t{n}") for n in range(TENANTS)}

        def add(tenant: str, corpus: Path, *_: object) -> None:
            if tenants[tenant].documents.add(corpus, owner="benchmark", embed=False).refused:
                raise RuntimeError("a passage was refused")

        def ours(tenant: str, text: str) -> None:
            if not tenants[tenant].search(text, mode="lexical").hits:
                raise RuntimeError("nothing was found")

        def theirs(table: Any, tenant: str, text: str) -> None:
            found = table.search(text, query_type="fts").where(f"tenant = '{tenant}' AND readers = '*'", prefilter=True)
            found.select(["_id", "text", "_score"]).limit(10).to_list()

        def asking(rows: Iterable[dict[str, str]]) -> list[tuple[str, str]]:
            return [(row["tenant"], " ".join(random.choice(row["text"].split(), 6, replace=False))) for row in rows]

        for n, tenant in enumerate(tenants):
            add(tenant, write_corpus(folder / f"{tenant}.jsonl", rows[n::TENANTS]))
        searches = {"lastro": ours, "lancedb": partial(theirs, plain), "lancedb_bitmaps": partial(theirs, indexed)}
        first = in_turns(searches, asking(rows[:TENANTS]))
        query = in_turns(searches, asking(random.choice([row for row in rows if row["readers"] == "*"], queries)))
        new = [(row["tenant"], write_corpus(folder / f"{row['_id']}.jsonl", [row]), row) for row in later]
        adders = {
            "lancedb": lambda *given: plain.add([given[-1]]),
            "lancedb_bitmaps": lambda *given: indexed.add([given[-1]]),
        }
        adding = in_turns({"lastro": add} | adders, new)
        after = in_turns(searches, asking(later))
    return {"passages": size, "query": query, "first_query": first, "add_one": adding, "query_after_adding": after}


def reranking(_folder: Path, _options: Options) -> Report | str:
    """Thirty passages a question, as at most a search reranks. In processor time, with one thread a pair."""
    if not (find_spec("torch") and find_spec("transformers")):
        return "not run: the baseline needs `pip install torch==2.13.0 transformers`"
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)  # more would spend processor time waiting for each other
    reranker = LocalReranker()
    tokenizer = AutoTokenizer.from_pretrained(reranker.model)
    model = AutoModelForSequenceClassification.from_pretrained(reranker.model).eval()

    @torch.inference_mode()
    def unbatched(question: str, passages: Sequence[str]) -> list[float]:
        pairs = (tokenizer(question, passage, truncation=True, return_tensors="pt") for passage in passages)
        return [model(**pair).logits.item() for pair in pairs]

    random = np.random.default_rng(1)
    inputs = [
        (question.text, [" ".join(random.choice(SENTENCES, random.integers(2, 7))) for _ in range(30)])
        for question in read_questions(HERE / "nr_questions.jsonl")[:6]
    ]
    difference = np.abs(np.subtract(reranker.score(*inputs[0]), unbatched(*inputs[0]))).mean()
    timing = in_turns({"lastro": reranker.score, "pytorch": unbatched}, inputs[1:])["processor"]
    faster = round(1 / timing["ratio"]["pytorch"], 2)
    return timing | {"times_faster": faster, "log_odds_difference": round(float(difference), 2)}


def lancedb_ndcg(folder: Path, corpus: Path, questions: Sequence[Question], embedder: Embedder | None) -> float:
    """Its Portuguese full-text search, or with an embedder its hybrid search."""
    rows = [json.loads(line) for line in corpus.read_text("utf-8").splitlines()]
    if embedder:
        vectors = embedder.embed_passages([row["text"] for row in rows])
        rows = [row | {"vector": vector} for row, vector in zip(rows, vectors, strict=True)]
    table = lancedb.connect(tempfile.mkdtemp(dir=folder)).create_table("passages", rows)
    table.create_index("text", config=FTS(language="Portuguese"))

    def ndcg(question: Question) -> float:
        text = question.text.replace('"', " ")
        if embedder:
            found = table.search(query_type="hybrid").vector(embedder.embed_query(question.text)).text(text)
        else:
            found = table.search(text, query_type="fts")
        grades = {answer.document: answer.grade for answer in question.answers}
        gains = [grades.get(id, 0) for id in found.limit(10).to_arrow()["_id"].to_pylist()]
        ours, ideal = (
            sum(gain / np.log2(place) for place, gain in enumerate(each[:10], 2))
            for each in (gains, sorted(grades.values(), reverse=True))
        )
        return ours / ideal

    return round(statistics.fmean(map(ndcg, questions)), 4)


def public_sets(folder: Path, options: Options) -> Report | str:
    """nDCG@10 on each BEIR folder, as the questions were typed and without their accents."""
    if not (sets := sorted(options.data.glob("retrieval/*/qrels.tsv"))):
        return f"not run: no retrieval/*/qrels.tsv under {options.data}"
    models, report = Models() if options.quick else Models.from_environment(), {}
    step = options.every or (8 if options.quick else 1)
    for qrels in sets:
        name, corpus = qrels.parent.name, qrels.with_name("corpus.jsonl")
        typed = read_questions(qrels.with_name("queries.jsonl"), qrels)[step - 1 :: step]
        spellings = {"typed": typed, "no_accents": [replace(each, text=without_accents(each.text)) for each in typed]}
        with Lastro(folder / "sets.db", tenant=name, models=models) as lastro:
            lastro.documents.add(corpus, owner="benchmark")
            systems = {
                mode: lambda asked, mode=mode: lastro.knowledge.evaluate(asked, mode=mode).figures["ndcg@10"]
                for mode in modes(models)
            }
            systems["lancedb_fts"] = partial(lancedb_ndcg, folder, corpus, embedder=None)
            if models.embedder:
                systems["lancedb_hybrid"] = partial(lancedb_ndcg, folder, corpus, embedder=models.embedder)
            report[name] = {"questions": len(typed)}
            for system, measure in systems.items():
                report[name][system] = {spelling: measure(asked) for spelling, asked in spellings.items()}
                print(name, system, report[name][system], file=sys.stderr)
    return report


def norms(folder: Path, options: Options) -> Report | str:
    """Technicians' questions on the NRs: those that the defaults were tuned on, and any kept beside the PDFs."""
    if not (files := sorted(options.data.glob("nr/*.pdf"))):
        return f"not run: no nr/*.pdf under {options.data}"
    models = Models.from_environment()
    sets = {"tuning": HERE / "nr_questions.jsonl", "held_out": options.data / "nr" / "questions.jsonl"}
    with Lastro(folder / "norms.db", models=models) as lastro:
        lastro.documents.add(*files, owner="benchmark")
        return {
            name: {mode: lastro.knowledge.evaluate(read_questions(file), mode=mode).summary() for mode in modes(models)}
            for name, file in sets.items()
            if file.exists()
        }


def modes(models: Models) -> list[str]:
    return ["lexical", *["hybrid"] * bool(models.embedder), *["rerank"] * bool(models.reranker)]


def without_accents(text: str) -> str:
    return "".join(c if c.isascii() else fold(c).upper() if c.isupper() else fold(c) for c in text)


PARTS = {part.__name__: part for part in (scale, reranking, norms, public_sets)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer passages and questions, and no model")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; repeatable")
    parser.add_argument(
        "--data", type=Path, default=HERE.parents[1] / "shared" / "data", help="with nr/ and retrieval/"
    )
    parser.add_argument("--every", type=int, metavar="N", help="ask only every Nth question of the public sets")
    parser.add_argument("--dir", help="where to keep the stores; a RAM disk would hide the cost of syncing")
    options = parser.parse_args()
    report = {}
    for name in options.only or (("scale", "public_sets") if options.quick else PARTS):
        with tempfile.TemporaryDirectory(dir=options.dir) as folder:
            report[name] = PARTS[name](Path(folder), options)
    print(json.dumps(report, indent=None if options.json else 2))


if __name__ == "__main__":
    main()
