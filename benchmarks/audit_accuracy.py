"""Audit synthetic admissions with planted faults of every rule, and count what `lastro audit` gets wrong.

Targets: with structured evidence, no false glosa and no fault missed; with text charts and no model, no false glosa.
It exits with 1 if one is not met. `--keep DIR` leaves the files, and `--json` lists each disagreement.
"""

import argparse
import contextlib
import io
import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from admissions import files, generate, nursing
from admissions.model import Admission
from admissions.scoring import COUNTS, Score
from lxml import etree

from lastro import cli

SCHEMAS = Path(__file__).resolve().parents[2] / "shared" / "data" / "tiss-xsd"
TARGETS = {"structured": ("false", "missed", "wrongly_paid"), "text": ("false",)}


def measure(setting: str, seed: int, count: int, folder: Path, xsd: Path | None) -> dict[str, Any]:
    score, styles = Score(), list(nursing.STYLES)
    by_style = {style: Score() for style in styles if setting == "text"}
    for index in range(count):
        admission = generate.admission(seed, index)
        # The plots go round in tens, so each round starts one style further on.
        style = styles[(index + index // len(generate.PLOTS)) % len(styles)] if by_style else None
        place = folder / setting / admission.name
        arguments = files.write(admission, place, style)
        if xsd:
            _validate(admission, place, xsd)
            arguments.append(f"--xsd={xsd}")
        report = _audit([*arguments, f"--db={place / 'lastro.db'}"])
        score.add_file(admission, report, ["R01", "R02"] if xsd else ["R02"])
        lines = [line for each in admission.in_the_lot for line in each.guide.in_sequence]
        for line, item in zip(lines, report["items"], strict=True):
            score.add_line(admission, line, item)
            if style and line.item.kind in nursing.KINDS:
                by_style[style].add_line(admission, line, item)
    return {
        "totals": _counts(score.totals, "lines"),
        "by_rule": {rule: _counts(counts) for rule, counts in sorted(score.by_rule.items())},
        "by_style": {style: _counts(each.totals, "lines") for style, each in by_style.items()},
        "met": not any(score.totals[error] for error in TARGETS[setting]),
        "disagreements": score.disagreements,
    }


def _counts(counts: Counter[str], *more: str) -> dict[str, int]:
    return {name: counts[name] for name in (*COUNTS, *more)}


def _audit(arguments: list[str]) -> dict[str, Any]:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        code = cli.main(["audit", *arguments, "--json", "--lang=en"])
    if code:
        raise SystemExit(f"lastro audit {' '.join(arguments)}\n{output.getvalue()}")
    return json.loads(output.getvalue())


@cache
def _schema(xsd: Path, version: str) -> etree.XMLSchema:
    [path] = xsd.rglob(f"tissV{version.replace('.', '_')}.xsd")
    return etree.XMLSchema(etree.parse(path, etree.XMLParser(no_network=True)))


def _validate(admission: Admission, place: Path, xsd: Path) -> None:
    """Every lot is valid, but for a bill that was broken on purpose."""
    schema = _schema(xsd, admission.version)
    for path in place.rglob("*.xml"):
        broken = path.name == "bill.xml" and "R01" in admission.file_faults
        if schema.validate(etree.parse(path)) == broken:
            raise SystemExit(f"The generator is wrong about {path}: {schema.error_log or 'it is valid'}")


def _show(setting: str, result: dict[str, Any]) -> None:
    totals = result["totals"]
    print(f"\n{setting}: {totals['lines']} lines, target {'met' if result['met'] else 'NOT MET'}")
    print(f"{'':12}" + "".join(f"{name.replace('_', ' '):>14}" for name in COUNTS))
    for name, counts in {"all lines": totals, **result["by_rule"]}.items():
        print(f"{name:12}" + "".join(f"{counts[count]:14}" for count in COUNTS))
    for name, counts in {"all lines": totals, **result["by_style"]}.items():
        if lines := counts["lines"]:
            print(f"{name}: {counts['false']} false, {counts['inconclusive'] / lines:.1%} of {lines} inconclusive")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--admissions", type=int, default=100)
    parser.add_argument("--quick", action="store_const", const=10, dest="admissions", help="10 admissions")
    parser.add_argument("--setting", choices=list(TARGETS), help="only this one")
    parser.add_argument("--xsd", type=Path, default=SCHEMAS, help="the folder of TISS schemas")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the admissions")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    os.environ.pop("LASTRO_MODEL", None)
    xsd = options.xsd if options.xsd.is_dir() else None
    if not xsd:
        print(f"No schemas in {options.xsd}: the lots are not validated, and R01 is not measured.", file=sys.stderr)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        results = {
            setting: measure(setting, options.seed, options.admissions, options.keep or Path(scratch), xsd)
            for setting in ([options.setting] if options.setting else TARGETS)
        }
    if options.json:
        print(json.dumps({"seed": options.seed, "admissions": options.admissions, "validated": bool(xsd), **results}))
    else:
        for setting, result in results.items():
            _show(setting, result)
    return 0 if all(result["met"] for result in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
