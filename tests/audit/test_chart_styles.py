"""Synthetic charts in several styles, with what was truly given (model-labelled). `pytest -s` prints the shares."""

from collections import Counter
from pathlib import Path

from tests.audit import builders
from tests.audit.test_chart_text import ITEMS, counts

CATALOGUE = {
    **{name: ITEMS[name] for name in ("dipirona", "propofol", "ondansetrona", "trocarte")},
    "cefazolina": ("90000007", "Cefazolina 1 g, frasco-ampola"),
    "omeprazol": ("90000008", "Omeprazol 40 mg, frasco-ampola"),
    "tramadol": ("90000009", "Tramadol 100 mg, ampola"),
    "enoxaparina": ("90000010", "Enoxaparina 40 mg, seringa"),
    "equipo": ("70000011", "Equipo macrogotas"),
    "compressa": ("70000012", "Compressa de gaze estéril"),
}
GIVEN = {
    "ward-narrative.txt": {
        17: {"omeprazol": 1, "dipirona": 3, "ondansetrona": 1, "enoxaparina": 1, "cefazolina": 0},
        18: {"omeprazol": 1, "tramadol": 1, "dipirona": 0},
    },
    "electronic-sheet.md": {
        17: {"cefazolina": 6, "dipirona": 3, "omeprazol": 1, "tramadol": 0, "enoxaparina": 0},
        18: {"omeprazol": 1, "ondansetrona": 2},
    },
    "theatre.txt": {
        17: {
            "cefazolina": 2,
            "propofol": 2,
            "ondansetrona": 2,
            "dipirona": 2,
            "trocarte": 3,
            "compressa": 5,
            "equipo": 1,
        }
    },
    "telegraphic.txt": {
        17: {"omeprazol": 1, "dipirona": 2, "enoxaparina": 1, "equipo": 1},
        18: {"omeprazol": 1, "dipirona": 2, "cefazolina": 1},
    },
    "system-log.txt": {
        17: {"dipirona": 2, "cefazolina": 2, "equipo": 2, "tramadol": 0},
        18: {"omeprazol": 1, "ondansetrona": 0, "enoxaparina": 0},
    },
    "shift-summary.txt": {
        17: {"cefazolina": 3, "dipirona": 2, "ondansetrona": 1, "tramadol": 0, "omeprazol": 1},
        18: {"dipirona": 2, "enoxaparina": 1, "omeprazol": 0, "compressa": 2},
    },
}
PRICES = builders.prices(*(builders.price(code=code) for code, _ in CATALOGUE.values()))


def expense(name, quantity, day):
    code, description = CATALOGUE[name]
    table, kind = ("20", "02") if code.startswith("9") else ("19", "03")
    return builders.expense(quantity, code=code, description=description, day=f"2026-09-{day}", table=table, kind=kind)


def test_no_style_gives_a_false_glosa_or_a_false_payment(run):
    faults, outcomes = [], Counter()
    for file, days in GIVEN.items():
        chart = {file: (Path(__file__).parent / "charts" / file).read_bytes()}
        for excess, complete in ((0, False), (0, True), (1, False), (1, True)):
            truth = [(name, n, day) for day, given in days.items() for name, n in given.items() if n + excess]
            bill = builders.bill(*(expense(name, n + excess, day) for name, n, day in truth))
            result = run(bill, PRICES, chart, chart_complete=complete)
            for (name, given, day), (due, refused, pending) in zip(truth, counts(result), strict=True):
                outcomes["overbilled" if excess else "right", "pending" if pending else "decided"] += 1
                if refused > excess or due > given:
                    faults.append((file, name, day, excess, complete, due, refused))
    print(sorted(outcomes.items()))
    assert not faults
    assert outcomes["right", "decided"] > outcomes["right", "pending"]
    assert outcomes["overbilled", "decided"]
