"""A small sample of `benchmarks/audit_accuracy.py`, and proof that it can fail."""

import ast
import importlib
from pathlib import Path

import pytest

from lastro.flows.audit.chart.tally import Tally
from lastro.flows.audit.pricing import surcharges
from lastro.flows.audit.recheck import worth

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture
def benchmark(monkeypatch):
    pytest.importorskip("fpdf")
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module("audit_accuracy")


def test_the_generator_imports_nothing_of_the_product():
    nodes = [node for path in BENCHMARKS.glob("admissions/**/*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    packages = {module.partition(".")[0] for module in modules}
    assert "decimal" in packages
    assert not packages & {"lastro", "tests", "audit_accuracy", "importlib"}


def test_every_rule_has_faults_and_look_alikes(benchmark):
    admissions = [benchmark.generate.admission(1, index) for index in range(30)]
    lines = [line for admission in admissions for line in admission.guide.lines]
    planted = {fault[:3] for line in lines for fault in (*line.cuts, *line.voids, line.question) if fault}
    rules = {f"R{number:02}" for number in range(3, 35)}
    assert planted == rules
    assert {rule for line in lines for rule in line.resembles} == rules
    assert {rule for admission in admissions for rule in admission.file_faults} == {"R01", "R02"}


def test_with_structured_evidence_every_amount_is_right(benchmark, tmp_path, shared_data):
    totals = benchmark.measure("structured", 1, 6, tmp_path, shared_data / "tiss-xsd")["totals"]
    assert min(totals["faults"], totals["look_alikes"]) > 100
    assert [totals[count] for count in ("false", "missed", "wrongly_paid", "inconclusive")] == [0, 0, 0, 0]


def test_with_text_charts_no_glosa_is_false(benchmark, tmp_path):
    result = benchmark.measure("text", 1, 7, tmp_path, None)
    assert result["totals"]["false"] == 0
    assert all(each["lines"] for each in result["by_style"].values())
    assert result["by_style"]["system_log"]["inconclusive"] < result["by_style"]["system_log"]["lines"] / 4


def test_a_reader_that_refuses_whatever_it_did_not_find_is_caught(benchmark, tmp_path, monkeypatch):
    monkeypatch.setattr(Tally, "_against_refusing", lambda *_: None)
    result = benchmark.measure("text", 1, 5, tmp_path, None)
    assert result["totals"]["false"]
    assert not result["met"]


def test_a_bug_that_both_reckonings_share_is_caught(benchmark, tmp_path, monkeypatch):
    monkeypatch.setattr(surcharges, "_inside", lambda *_: True)
    monkeypatch.setattr(worth, "_in_the_window", lambda *_: True)
    result = benchmark.measure("structured", 1, 4, tmp_path, None)
    assert result["by_rule"]["R17"]["wrongly_paid"]
    assert not result["met"]
