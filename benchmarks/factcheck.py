"""Precision and recall of `supported`, for each set-up that is installed, on labelled pairs.

Targets, with the entailment model: precision 0.97 with recall 0.6 on InferBR. In every set-up: no planned or cancelled
act supported as done. The threshold and the guards were chosen on InferBR's dev.jsonl, and test.jsonl is held out.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections import Counter
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

from lastro import Citation, Lastro
from lastro.checking import Checker, LocalEntailer, entailer_in_environment
from lastro.flows.factcheck.flow import factcheck_pairs
from lastro.flows.factcheck.request import Pair, Pairs

ROOT = Path(__file__).parent.parent
SETS = {"InferBR test": "inferbr/test.jsonl", "back office": "backoffice.jsonl"}
SURE = 0.9


def labelled(folder, sample):
    for name, file in SETS.items():
        if (folder / file).is_file():
            rows = [json.loads(line) for line in (folder / file).read_text("utf-8").splitlines() if line.strip()]
            rows = random.Random(0).sample(rows, sample) if sample and sample < len(rows) else rows
            yield name, [(row["premise"], row["hypothesis"], row["label"] == "entailment") for row in rows]


def cited(premise):
    return Citation("pairs", "1", "premise", premise)


def by_checker(checker, pairs):
    return [checker.check(hypothesis, [cited(premise)]).verdict for premise, hypothesis, _ in pairs]


def by_model_alone(entailer, pairs):
    sure = (entailer.weigh(premise, hypothesis).entailment >= SURE for premise, hypothesis, _ in pairs)
    return ["supported" if each else "unsupported" for each in sure]


def by_language_model(model, pairs):
    given = Pairs(pairs=[Pair(premise=cited(premise), hypothesis=hypothesis) for premise, hypothesis, _ in pairs])
    with tempfile.TemporaryDirectory() as folder, Lastro(Path(folder, "lastro.db"), model=model) as lastro:
        return [claim.verdict for claim in lastro.run(factcheck_pairs, given).result.claims]


def measure(verdicts_of, pairs):
    started = time.process_time()
    verdicts = verdicts_of(pairs)
    counts = Counter((verdict, is_true) for verdict, (*_, is_true) in zip(verdicts, pairs, strict=True))
    right, wrong, true = counts["supported", True], counts["supported", False], sum(pair[2] for pair in pairs)
    return {
        "pairs": len(pairs),
        "supported": right + wrong,
        "wrongly_supported": wrong,
        "precision": round(right / (right + wrong), 3) if right + wrong else None,
        "recall": round(right / true, 3) if true else None,
        "true_called_contradicted": counts["contradicted", True],
        "undecided": verdicts.count("undecided"),
        "cpu_seconds": round(time.process_time() - started, 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, default=ROOT.parent / "shared/data/entailment", help=", ".join(SETS.values())
    )
    parser.add_argument("--sample", type=int, help="At most this many pairs of each set, drawn with a fixed seed.")
    parser.add_argument("--model", default=os.environ.get("LASTRO_MODEL"), help="Also measure this language model.")
    parser.add_argument("--quick", action="store_true", help="Code on every pair, and models on 6 of each set.")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    setups = {"code": partial(by_checker, Checker())}
    if name := entailer_in_environment():
        entailer = SimpleNamespace(weigh=cache(LocalEntailer(name).weigh))  # the next two mostly ask the same
        setups["code and entailment"] = partial(by_checker, Checker(entailer=entailer))
        setups["entailment alone"] = partial(by_model_alone, entailer)
    if options.model:
        setups["code and language model"] = partial(by_language_model, options.model)
    results = [
        {"set": name, "setup": setup, **measure(verdicts_of, pairs)}
        for setup, verdicts_of in setups.items()
        for name, pairs in labelled(options.data, 6 if options.quick and setup != "code" else options.sample)
    ]
    if not results:
        parser.error(f"{options.data} has neither {' nor '.join(SETS.values())}. Name their folder with --data.")
    print(json.dumps({"results": results}) if options.json else "\n".join(map(str, results)))


if __name__ == "__main__":
    main()
