import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lastro import CannotTell, File, Flow, Lastro, LastroError, Step, Value, role
from lastro.checking import Checker, LocalEntailer, Opinion
from lastro.cli import main
from lastro.flows.factcheck import Request, factcheck
from lastro.testing import FakeClock, ScriptedModel

EXAMPLE = Path(__file__).parents[2] / "examples" / "agenda"
NOTE = "A Dra. Ana avaliou o paciente. Administrada dipirona 1 g às 14h. Solicitada tomografia."


def request(draft, **more):
    return Request(draft=File.of("draft.txt", draft.encode()), sources=[File.of("note.txt", NOTE.encode())], **more)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        code = main([*map(str, arguments), "--json"])
        return code, json.loads(capsys.readouterr().out)

    return command


def verdicts(printed):
    return [claim["verdict"] for claim in printed["claims"]]


def test_the_agenda_is_corrected_from_its_note(run, db):
    code, printed = run(
        "factcheck", EXAMPLE / "pauta.md", "--source", EXAMPLE / "nota.md", "--out", "new.md", "--db", db
    )
    assert (code, printed["status"], verdicts(printed)) == (0, "completed", ["supported", "unsupported", "supported"])
    plan = printed["claims"][1]["citations"][0]["quote"]
    assert plan.startswith("Discutiremos o lançamento")
    original = (EXAMPLE / "pauta.md").read_text("utf-8")
    expected = original.replace("O lançamento do aplicativo foi aprovado.", f"[Corrigido conforme nota.md: {plan}]")
    assert Path("new.md").read_text("utf-8") == printed["revised"].replace("\r\n", "\n") == expected


def test_the_example_goes_through_the_queue_and_back(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "agenda")
    commands = [
        line.split()[1:]
        for line in map(str.strip, (folder / "README.md").read_text("utf-8").splitlines())
        if line.startswith("lastro ")
    ]
    _, waiting, listed, worked, done = (
        json.loads(subprocess.check_output([sys.executable, "-m", "lastro", *command, "--json"], cwd=folder))
        for command in commands
    )
    assert (waiting["status"], [each["status"] for each in listed["demands"]]) == ("waiting", ["new"])
    assert [(each["id"], each["status"]) for each in worked["demands"]] == [(waiting["demands"][0], "answered")]
    assert (done["case"], done["status"]) == (waiting["case"], "completed")
    assert "[Corrigido conforme nota.md" in done["result"]["text"]
    assert "(20 min; fonte: nota.md)" in done["result"]["text"]


def test_a_gap_is_marked_and_never_filled(run):
    Path("draft.txt").write_text("The rent was paid. 3 desks were bought. The roof leaks.")
    Path("a.txt").write_text("We paid the rent.")
    Path("b.html").write_text("<p>We bought desks.</p>")
    _, printed = run("factcheck", "draft.txt", "--source", "a.txt", "b.html")
    assert (
        printed["revised"]
        == "The rent was paid. [No source for: 3 desks were bought.] [To be checked: The roof leaks.]"
    )
    assert printed["status"] == "partial"


def test_a_fact_about_another_thing_never_takes_a_claims_place(run):
    Path("draft.txt").write_text("Profit was $4,000 in 2023. The lease was signed.")
    Path("a.txt").write_text("Profit was $3,000 in 2022. The lease was rescinded.")
    _, printed = run("factcheck", "draft.txt", "--source", "a.txt")
    assert printed["revised"] == "[No source for: Profit was $4,000 in 2023.] [No source for: The lease was signed.]"


@pytest.mark.parametrize("source", ["a.md", "a.csv"])
def test_a_table_is_checked_by_row_and_keeps_its_shape(run, source):
    head = "| Bill | Amount | State |\n|---|--:|---|\n"
    Path("a.md").write_text(f"{head}| B-1 | $40.00 | paid |\n| B-2 | $75.00 | open |\n")
    Path("a.csv").write_text("Bill,Amount,State\nB-1,$40.00,paid\nB-2,$75.00,open\n")
    Path("draft.md").write_text(f"{head}| B-1 | $40 | paid |\n| B-2 | $75.00 | paid |\n| B-3 | | paid |\n")
    _, printed = run("factcheck", "draft.md", "--source", source)
    assert verdicts(printed) == ["supported", "contradicted", "unsupported"]
    assert printed["revised"].splitlines() == [
        *head.splitlines(),
        "| B-1 | $40 | paid |",
        f"| B-2 | $75.00 | [Corrected from {source}: open] |",
        "| [No source for: B-3] | | [No source for: paid] |",
    ]


def test_a_draft_in_a_folder_of_sources_does_not_support_itself(run):
    Path("notes").mkdir()
    Path("notes/draft.html").write_text("<h1>News</h1><p>The rent was paid.</p>")
    Path("notes/rent.csv").write_text("item;status\nrent;cancelled\n")
    _, printed = run("factcheck", "notes/draft.html", "--source", "notes")
    assert [(each["verdict"], each["citations"][0]["row"]) for each in printed["claims"]] == [("unsupported", 2)]


def test_the_knowledge_base_is_a_source_for_those_who_may_read_it(run):
    Path("draft.txt").write_text("O conselho aprovou a fusão.", "utf-8")
    Path("ata.txt").write_text("A fusão foi aprovada pelo conselho.", "utf-8")
    with Lastro() as lastro:
        lastro.documents.add("ata.txt", owner="board", collection="atas", readers=["board"], embed=False)
    assert run("factcheck", "draft.txt", "--collection", "atas")[1]["error"]["code"] == "factcheck_empty_collection"
    assert verdicts(run("factcheck", "draft.txt", "--collection", "atas", "--as-role", "board")[1]) == ["supported"]


def test_pairs_keep_their_order(run):
    pairs = [("Paid 2 bills.", "Paid 3 bills."), ("", ""), ("A ação foi paga.", "A ação foi paga."), ("", "")]
    Path("p.jsonl").write_text("".join(json.dumps({"premise": p, "hypothesis": h}) + "\r\n\r\n" for p, h in pairs))
    assert verdicts(run("factcheck", "--pairs", "p.jsonl")[1]) == [
        "contradicted",
        "undecided",
        "supported",
        "undecided",
    ]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["--pairs", "draft.txt"], "factcheck_bad_pair"),
        (["draft.txt"], "factcheck_no_sources"),
        (["draft.txt", "--source", "absent.txt"], "file_missing"),
        (["draft.txt", "--source", "draft.txt", "--out", "draft.txt"], "usage"),
        ([], "usage"),
    ],
)
def test_bad_input_opens_no_case(run, arguments, error):
    Path("draft.txt").write_text("The rent was paid.")
    code, printed = run("factcheck", *arguments)
    assert (code, printed["error"]["code"], run("case", "list")[1]["cases"]) == (2, error, [])


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        (Opinion(verdict="supported", quote="Administrada dipirona", reason="É o mesmo."), "supported"),
        (Opinion(verdict="supported", quote="O paciente recebeu dipirona", reason="É o mesmo."), "undecided"),
        (CannotTell("Não sei."), "undecided"),
    ],
)
def test_a_language_model_is_asked_only_what_code_leaves(db, reply, verdict):
    model = ScriptedModel(reply)
    draft = "Ana avaliou o paciente às 9h. O paciente recebeu dipirona. A tomografia foi realizada."
    with Lastro(db, model=model, clock=FakeClock()) as lastro:
        claims = lastro.run(factcheck, request(draft, entailer="never/loaded")).result.claims
    assert [claim.verdict for claim in claims] == ["unsupported", verdict, "unsupported"]
    assert "Solicitada" not in model.requests[0].text


def test_the_checker_is_an_acceptance_criterion_for_any_role(tmp_path):
    class Chart(Value):
        note: File

    @role(reads=["note"], never="invent")
    def summarizer(chart: Chart, step: Step) -> str:
        return "Foi administrada dipirona." if step.feedback else "A tomografia foi realizada."

    @summarizer.accept
    def is_backed(summary: str, chart: Chart, step: Step):
        return Checker().unbacked(summary, [step.open(chart.note)])

    with Lastro(tmp_path / "lastro.db") as lastro:
        case = lastro.run(Flow("sum", roles=[summarizer], goal=str), Chart(note=File.of("n.txt", NOTE.encode())))
        details = [detail for entry in lastro.cases.timeline(case.id) for detail in entry["details"]]
    assert case.result == "Foi administrada dipirona."
    assert details[0].startswith("“A tomografia foi realizada.” is not backed.")


def test_the_real_entailment_model_judges_what_code_leaves(tmp_path):
    try:
        LocalEntailer().weigh("a", "b")
    except LastroError as error:
        if error.code not in ("missing_extra", "model_not_fetched"):
            raise
        pytest.skip(str(error.message))
    draft = "O paciente recebeu dipirona. A tomografia foi realizada. O paciente gosta de dipirona."
    with Lastro(tmp_path / "lastro.db") as lastro:
        received, scanned, likes = lastro.run(factcheck, request(draft, entailer=LocalEntailer().model)).result.claims
    assert (received.verdict, received.by, scanned.verdict, scanned.by) == (
        "supported",
        "entailment",
        "unsupported",
        "code",
    )
    assert likes.verdict != "supported"
