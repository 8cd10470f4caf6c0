"""Everyday slips with uploads, none of which may change an answer unnoticed."""

import json
from pathlib import Path

import pytest

from lastro import InputError
from tests.facts.site import JOAO, fact


def load(site, name, *records, **options):
    """Gives the report's notes."""
    Path(name).write_text("\n".join(map(json.dumps, records)), "utf-8")
    site.clock.advance(days=2)
    return " ".join(map(str, site.facts.add(name, **options).notes))


def test_an_old_file_added_again_undoes_no_correction_and_renews_no_age(site):
    old = fact("apto"), fact("apto"), fact(1, predicate="same")
    load(site, "jan.jsonl", *old)
    load(site, "feb.jsonl", fact("inapto"), fact(1, predicate="same"), fact(1, subject="employee:2"))
    assert "--reinstate" in load(site, "jan.jsonl", *old, complete="source")
    assert (site.get().value, site.facts.get(JOAO, "same").freshness) == ("inapto", "STALE")
    assert site.facts.about("employee:2")
    load(site, "jan.jsonl", *old, reinstate=True)
    assert site.get().value == "apto"


def test_a_file_that_is_written_over_may_return_to_what_it_once_said(site):
    for value in ("open", "closed", "open"):
        load(site, "export.jsonl", fact(value))
    assert (site.get().value, site.get().freshness) == ("open", "FRESH")


def test_a_statement_with_no_time_counts_from_its_import(site):
    site.put(fact("inapto"))
    site.put(fact("apto", observedAt="2020-01-01T00:00:00Z"))
    assert (site.report.counts["late"], site.get().value) == (1, "inapto")
    site.put(fact("apto", observedAt="2026-01-01T12:00:00Z"))  # by a clock that is a little behind
    assert site.get().value == "apto"


def test_a_revoked_value_does_not_return_with_other_dates(site):
    wrong = site.put(fact("apto"))
    site.facts.revoke(wrong, reason="fraud")
    assert site.put(fact("apto", validFrom="2025-06-01")) == wrong
    assert (site.get().status, "--reinstate" in str(site.report.notes[0])) == ("unknown", True)
    site.put(fact("apto", validFrom="2026-02-01"))
    assert site.get(at="2026-02-01").value == "apto"


@pytest.mark.parametrize("level", ["RESTRICTED", "confidencial"])
def test_a_secret_record_needs_readers_from_somewhere(site, level):
    assert "has no readers" in site.refusal(fact("x", classification=level))
    site.put(fact("x", predicate="p", classification=level, readers="*"))
    site.put(fact("x", predicate="q", classification=level), readers="medical")
    site.policy(readers=["medical"])
    site.put(fact("x", classification=level))
    assert list(site.facts.about(JOAO)) == ["p"]


def test_settling_a_conflict_takes_reading_every_side(site, cli):
    mine = site.put(fact("apto"))
    site.put(fact("inapto", "sst", readers="medical"))
    decide = f"review decide {site.lastro.reviews.list()[0].id} --choice lms --reason x --by Caio"
    assert "--as-role" in cli(decide, 2)
    with pytest.raises(InputError, match="fact_side_unseen"):
        site.facts.settle(mine, by="Caio", reason="x")
    assert site.get().status == "conflict"
    cli(f"{decide} --as-role medical")
    assert site.get().value == "apto"


def test_a_conflicts_question_names_the_period(site):
    site.put(fact("a"), fact("b", "sst", validFrom="2026-03-01", validUntil="2026-03-31"))
    assert "between 2026-03-01 and 2026-03-31" in str(site.lastro.reviews.list()[0].question.text)


def test_lines_that_contradict_each_other_are_named(site):
    assert "1/3" in load(site, "a.jsonl", fact("a"), fact("b", validFrom="2027-01-01"), fact("c"))
    assert load(site, "b.jsonl", fact("d"), fact("e", validFrom="2027-01-01")) == ""


def test_numbers_are_read_where_plain_and_rounding_is_told(site):
    cells = {"1.234,50": 1234.5, "1,234.50": 1234.5, "R$ 1.234,5": "1234.50", "-R$ 3": "-3.00", "1.500": "1.500"}
    rows = (f"{JOAO};p{number};{cell}" for number, cell in enumerate(cells))
    Path("a.csv").write_text("\n".join(["subjectId;predicate;object", *rows]), "utf-8")
    site.facts.add("a.csv", source="lms")
    assert [answer.value for answer in site.facts.about(JOAO).values()] == list(cells.values())
    assert load(site, "a.jsonl", fact(0.1 + 0.2)) == ""
    Path("b.jsonl").write_text(json.dumps(fact(0.5)).replace("0.5", "0.1234567890123456789012"), "utf-8")
    assert "rounded" in str(site.facts.add("b.jsonl").notes[0])
    assert '"object" is "nan"' in site.refusal(fact(float("nan")))
