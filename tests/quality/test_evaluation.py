import json
import linecache
import re
from itertools import product
from math import comb

import pytest

from lastro import CannotTell, Flow, InputError, Lastro, Money, Value, role
from lastro.patterns import model_role
from lastro.quality.evaluation import intervals
from lastro.quality.evaluation.records import recorded
from lastro.quality.evaluation.service import Version, evaluate
from lastro.testing import ScriptedModel
from tests.quality import claims
from tests.quality.claims import Claim, Verdict, with_bug, write_case, write_policy

JUDGING, PAYING, STINGY = (f"tests.quality.claims:{name}" for name in ("judging", "paying", "stingy"))
BOTH = "delivers: {researcher: {amount: 80}, analyst: {due: 80.00, label: part}}"
UNKNOWN = "kind: no_answer\nstatus: partial\noutcomes: {researcher: cannot_tell}"

on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


class Eligible(Value):
    amount: Money


class Denied(Value):
    why: str


class Priced(Value):
    limit: Money


class Letter(Value):
    text: str


@pytest.fixture
def cases(tmp_path):
    write_policy(tmp_path / "cases" / "knowledge")
    return tmp_path / "cases"


def mark_of(flow, cases, db, **options):
    with Lastro(db) as lastro:
        [mark] = evaluate(lastro, Version(flow), cases, **options).evaluation.marks
    return mark


def test_only_the_counts_reach_the_real_store(cli, cases, db):
    write_case(cases / "unapproved", "status: waiting\noutcomes: {payer: asks}")
    write_case(cases / "approved", "decisions: {payer: approve}\noutcomes: {payer: withheld}")
    write_case(cases / "answered", "decisions: {payer: approve}\ngiven: {payer: {number: R1}}\nresult: {number: R1}")
    write_case(cases / "unknown", UNKNOWN, item="hotel")

    assert cli(f"eval {PAYING} cases --json")["passed"] == 4

    assert claims.PAID == []
    with Lastro(db) as lastro:
        assert (lastro.cases.list(), lastro.reviews.list(), lastro.documents.inventory()) == ([], [], [])
        [record] = recorded(lastro, "paying")
    assert (record.ok, record.kinds) == (True, {"typical": 3, "no_answer": 1})
    assert record.checked == {"researcher": ("no_answer",), "payer": ("typical",)}


@on_sqlite
def test_the_first_wrong_handoff_is_blamed_and_the_threshold_decides_the_exit(cli, cases):
    write_case(cases / "above", BOTH)
    write_case(cases / "unknown", UNKNOWN, item="hotel")

    failed = cli(f"eval {STINGY} cases --json", code=1)

    assert failed["blamed"] == {"researcher": 1}
    assert failed["cases"][0]["faults"][0] == "researcher.amount: expected 80, found 70.00"
    assert "primeira entrega errada: researcher" in cli(f"eval {STINGY} cases --threshold 0.5 --lang pt")


@on_sqlite
def test_blame_says_which_earlier_roles_went_unchecked(cases, db):
    write_case(cases / "above", "result: {due: 80}")
    mark = mark_of(claims.stingy, cases, db)
    assert (mark.blamed, mark.unchecked) == ("analyst", ("researcher",))


@on_sqlite
@pytest.mark.parametrize("expected", ["result: {due: 80}", "status: completed", "outcomes: {analyst: delivered}"])
def test_a_role_that_never_ran_is_not_blamed_for_the_one_that_gave_up(cases, db, expected):
    write_case(cases / "above", expected)
    flow = with_bug(claims.judging, "researcher", lambda _: CannotTell("Tired."))
    assert mark_of(flow, cases, db).blamed == "researcher"


@on_sqlite
@pytest.mark.parametrize(
    ("spoil", "expected"),
    [(lambda _: 1 / 0, "status: waiting"), (lambda _: "nonsense", UNKNOWN)],
    ids=["raises", "unfit"],
)
def test_a_breakdown_never_passes_for_an_honest_ending(cases, db, spoil, expected):
    write_case(cases / "unknown", expected, item="hotel")
    assert mark_of(with_bug(claims.judging, "researcher", spoil), cases, db).blamed == "researcher"


@on_sqlite
def test_one_role_is_judged_on_given_inputs_whatever_comes_before_it(cli, cases):
    citation = {"source": "travel.md", "version": "1", "locator": "clause 1", "quote": "up to 80.00"}
    write_case(cases / "above", f"{BOTH}\ngiven: {{researcher: {json.dumps({'amount': 80, 'citation': citation})}}}")
    write_case(cases / "unknown", UNKNOWN, item="hotel")

    alone = cli(f"eval {STINGY} cases --role analyst --json")

    assert (alone["total"], alone["cases"][0]["calls"]) == (1, 1)
    assert cli(f"eval {STINGY} cases --role researcher --json", code=1)["passed"] == 1
    assert "eval_role_unchecked" in cli(f"eval {STINGY} cases --role analist", code=2)


@on_sqlite
@pytest.mark.parametrize(
    ("expected", "said"),
    [
        ("", "expects nothing"),
        ("resutl: {due: 80}", "resutl"),
        ("result: {deu: 80}", "no field deu"),
        ("result: {}", "would match anything"),
        ("result: {label: hole}", "can never be hole"),
        ("result: {due: eighty}", "can never be eighty"),
        ("result: {due: true}", "can never be true"),
        ("result: [80]", "can never be"),
        ("status: completed\nresult:", "can never be null"),
        ("delivers: {analist: {due: 80}}", "names analist"),
        ("delivers: {researcher: {citation: {quote: {contains: ''}}}}", "would match anything"),
        ("outcomes: {analyst: fine}", "outcomes.analyst"),
        ("result: {due: 1}\nresult: {due: 80}", "result is given twice"),
        ("result: {due: 80", "not valid YAML"),
    ],
)
def test_a_mistyped_expectation_is_an_error(cli, cases, expected, said):
    write_case(cases / "typo", expected)
    output = cli(f"eval {JUDGING} cases --threshold 0", code=2)
    assert said in output
    assert "expected.yaml" in output


@on_sqlite
def test_an_empty_set_and_a_misnamed_file_are_errors(cli, cases):
    assert "eval_no_cases" in cli(f"eval {JUDGING} cases", code=2)
    assert "eval_no_set" in cli(f"eval {JUDGING}", code=2)
    write_case(cases / "above", BOTH)
    (cases / "knowledge" / "fact.jsonl").touch()
    assert "fact.jsonl" in cli(f"eval {JUDGING} cases", code=2)
    (cases / "above" / "expected.yaml").rename(cases / "above" / "expect.yaml")
    assert "this file is missing" in cli(f"eval {JUDGING} cases", code=2)


@on_sqlite
def test_versions_of_the_knowledge_and_of_the_code_are_compared_case_by_case(cli, cases, tmp_path):
    write_case(cases / "above", BOTH)
    write_case(cases / "unknown", UNKNOWN, item="hotel")
    write_policy(tmp_path / "old", limit="60.00")

    now = cli(f"eval {JUDGING} cases --against-knowledge old --json")
    assert (now["comparison"]["better"], now["comparison"]["verdict"]) == (["above"], "undecided")
    assert "Now fail: above." in cli(f"eval {STINGY} cases --against {JUDGING}", code=1)

    assert "eval_no_model_role" in cli(f"eval {JUDGING} cases --against-model openai:gpt-5", code=2)

    (tmp_path / "saved.json").write_text(json.dumps(now))
    (cases / "unknown" / "input.json").write_text('{"item": "flight", "amount": 1}')
    later = cli(f"eval {STINGY} cases --against saved.json --json", code=1)["comparison"]
    assert (later["worse"], later["left_out"]) == (["above"], ["unknown"])


@on_sqlite
def test_six_cases_that_all_turn_tell_one_model_from_another(cases, db):
    @model_role(never="guess")
    def judge(claim: Claim) -> Verdict:
        """Say what is due."""

    for number in range(6):
        write_case(cases / str(number), "result: {due: 80}")
    flow = Flow("judged", roles=[judge], goal=Verdict)
    right, wrong = (ScriptedModel(*[{"due": due, "label": "part"}] * 6) for due in ("80", "8"))

    with Lastro(db) as lastro:
        report = evaluate(lastro, Version(flow, right), cases, against=Version(flow, wrong))

    assert (report.comparison.difference, report.comparison.verdict) == (1, "better")


def test_the_interval_of_a_share_is_the_exact_one():
    assert intervals.of_share(3, 3) == pytest.approx((0.025 ** (1 / 3), 1))
    assert intervals.of_share(5, 10) == pytest.approx((0.1871, 0.8129), abs=1e-4)


@pytest.mark.parametrize("total", [1, 3, 10])
def test_the_interval_of_a_difference_covers_the_truth_however_few_the_cases(total):
    outcomes = {(b, w): intervals.of_difference(b, w, total) for b in range(total + 1) for w in range(total + 1 - b)}
    for gain, loss in product([step / 20 for step in range(21)], repeat=2):
        covered = sum(
            comb(total, b) * comb(total - b, w) * gain**b * loss**w * (1 - gain - loss) ** (total - b - w)
            for (b, w), (low, high) in outcomes.items()
            if low - 1e-9 <= gain - loss <= high + 1e-9
        )
        assert gain + loss > 1 or covered >= 0.95


def branching(*, turns=False, raises=False):
    @role(never="compute")
    def triage(claim: Claim) -> Eligible | Denied:
        return Eligible(amount=claim.amount) if (claim.item == "taxi") != turns else Denied(why="No.")

    @role(never="sort")
    def pricer(eligible: Eligible) -> Priced:
        if raises:
            raise ValueError("boom")
        return Priced(limit=eligible.amount)

    @role(never="price")
    def analyst(priced: Priced) -> Verdict:
        return Verdict(due=priced.limit, label="whole")

    @role(never="pay")
    def writer(denied: Denied) -> Letter:
        return Letter(text=denied.why)

    return Flow("branching", roles=[triage, pricer, analyst, writer], goal=Verdict | Letter)


@on_sqlite
@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ("taxi", "result: {due: 95}"),
        ("taxi", "delivers: {triage: {amount: 95}}"),
        ("taxi", "outcomes: {triage: delivered, analyst: delivered}"),
        ("wine", "result: {text: No.}"),
        ("wine", "outcomes: {pricer: not_run}"),
    ],
)
def test_a_wrong_branch_is_blamed_on_the_role_that_chose_it(cases, db, item, expected):
    write_case(cases / "one", expected, item=item)
    assert mark_of(branching(), cases, db).passed

    mark = mark_of(branching(turns=True), cases, db)

    found, wanted = ("Denied", "Eligible") if item == "taxi" else ("Eligible", "Denied")
    assert (mark.blamed, mark.faults[0].say()) == ("triage", f"triage delivered {found}, and not {wanted}.")


@on_sqlite
def test_a_role_that_raises_is_reported_with_its_exception_and_its_line(cases, db):
    write_case(cases / "one", "result: {due: 95}")
    said = mark_of(branching(raises=True), cases, db).faults[0].say()

    file, line = re.fullmatch(r"pricer: .* ValueError: boom\. At (.+), line (\d+)\.", said).groups()
    assert 'raise ValueError("boom")' in linecache.getline(file, int(line))


@on_sqlite
def test_a_label_alone_does_not_make_a_kind_of_case(cases, db):
    write_case(cases / "a-copy", f"kind: edge\n{BOTH}")
    write_case(cases / "answered", f"kind: no_answer\n{BOTH}", amount="99.00")
    write_case(cases / "typical", BOTH)
    with Lastro(db) as lastro:
        assert evaluate(lastro, Version(claims.judging), cases).record.kinds == {"typical": 3}


def test_a_case_is_the_same_case_after_its_input_type_gains_a_field(tmp_path):
    class Noted(Claim):
        note: str = ""

    def letters(kind):
        def writer(claim) -> Letter:
            return Letter(text=claim.item)

        writer.__annotations__["claim"] = kind
        return Version(Flow("letters", roles=[role(never="pay")(writer)], goal=Letter))

    write_case(tmp_path / "cases" / "taxi", "result: {text: taxi}")
    with Lastro(tmp_path / "lastro.db") as lastro:
        report = evaluate(lastro, letters(Noted), tmp_path / "cases", against=letters(Claim))

    assert (len(report.comparison.pairs), report.comparison.left_out) == (1, ())


def test_a_fault_in_an_expected_file_is_told_in_portuguese(tmp_path):
    write_case(tmp_path / "cases" / "taxi", "status: done")

    with pytest.raises(InputError) as refusal:
        mark_of(claims.judging, tmp_path / "cases", tmp_path / "lastro.db")

    assert "status: deve ser um destes" in refusal.value.message.say("pt")
