import pytest

from lastro import File, Flow, Lastro, Step, Value, role
from lastro.flows.permit import permit
from lastro.reviews import Ask, Choice
from tests.cases.shop import Checked, Order, Quote

FLOW = f"{__name__}:flow"


class Attachment(Value):
    note: File


@role(reads=["note"], never="decide")
def pricer(order: Order, attachment: Attachment | None, step: Step) -> Quote:
    print("a role's own output")
    return Quote(amount=step.open(attachment.note).text if attachment else order.amount)


@role(never="decide")
def asker(order: Order, quote: Quote) -> Checked | Ask:
    return Ask(f"Buy {order.id}?", approve=Choice("It is bought.", Checked(amount=quote.amount)), edit=Checked)


flow = Flow("commands", roles=[pricer, asker], goal=Checked)


@pytest.fixture
def cli(cli, tmp_path):
    (tmp_path / "order.json").write_text('{"id": "[red]A\\u001b[2J", "amount": 1234567890123456.78}')
    return cli


def test_a_case_goes_from_a_file_through_a_review_to_its_result(cli):
    queued = cli(f"run {FLOW} --input order.json --detach --json")
    waiting = cli(f"run {FLOW} --input order.json --json")
    assert (queued["status"], waiting["status"], waiting["case"]) == ("queued", "waiting", queued["case"])

    [review] = cli("review list --json")["reviews"]
    assert (review["case"], review["choices"]) == (queued["case"], ["approve", "reject", "edit"])
    decision = f"review decide {review['id']} --choice approve --reason fine --by manager --json"
    assert cli(decision)["decision"]["by"] == "manager"
    assert cli(decision, code=2)["error"]["code"] == "review_decided"

    assert cli(f"case resume {queued['case']} --json")["result"] == {"amount": "1234567890123456.78"}
    assert cli(f"case verify {queued['case']} --json")["status"] == "completed"
    assert cli(f"case replay {queued['case']} --json")["departures"] == []
    timeline = cli(f"case show {queued['case']}")
    assert "got: Order from case, Quote from pricer" in timeline
    assert "manager chose approve" in timeline
    assert cli(f"case fork {queued['case']} --step asker --json")["status"] == "waiting"
    assert [each["status"] for each in cli("--json case list")["cases"]] == ["waiting", "completed"]


def test_users_text_stays_text_on_the_terminal(cli):
    [review] = cli(f"run {FLOW} --input order.json --json")["reviews"]
    for output in (cli("review list"), cli(f"review show {review}")):
        assert "Buy [red]A\ufffd[2J?" in output


def test_a_late_input_names_its_files_from_its_own_folder(cli, tmp_path):
    case = cli(f"run {FLOW} --input order.json --json")["case"]
    (tmp_path / "late").mkdir()
    (tmp_path / "late" / "note.txt").write_text("5")
    (tmp_path / "late" / "input.json").write_text('{"Attachment": {"note": "note.txt"}}')
    [review] = cli(f"case supply {case} --input late/input.json --json")["reviews"]
    assert cli(f"review show {review} --json")["proposal"] == {"amount": "5.00"}
    cli(f"review decide {review} --choice edit --reason less --by manager --answer '{{\"amount\": 4.5}}'")
    assert '"amount": "4.50"' in cli(f"case resume {case}")


def test_a_cancelled_case_says_so_in_portuguese(cli):
    case = cli(f"run {FLOW} --input order.json --json")["case"]
    assert "cancelado" in cli(f"case cancel {case} --lang pt")


@pytest.mark.parametrize(
    ("line", "content", "code", "words"),
    [
        (f"run {FLOW} --input bad.json", '{"id": 1,\n}', "file_syntax", "bad.json, line 2: this is not valid JSON"),
        (f"run {FLOW} --input bad.json", '{"amount": "1.005"}', "input_invalid", "Order.amount"),
        ("run nothing --input order.json", "", "flow_not_found", "nothing"),
        ("run no_such_module:flow --input order.json", "", "flow_not_loaded", "no_such_module"),
        ("case show nothing", "", "case_not_found", "nothing"),
        ("case list --db bad.json", "plain text, and not a database", "not_a_store", "bad.json"),
        ("case list --status lost", "", "usage", "lost"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(cli, tmp_path, line, content, code, words):
    (tmp_path / "bad.json").write_text(content)
    error = cli(f"{line} --json", code=2)["error"]
    assert (error["code"], words in error["message"], bool(error["hint"])) == (code, True, True)
    assert "Traceback" not in cli(line, code=2)


def test_a_worker_that_cannot_import_a_cases_flow_says_so(cli, db):
    lost = Flow("lost", roles=[pricer], goal=Quote)
    lost.module = "elsewhere"
    with Lastro(db) as lastro:
        case = lastro.cases.submit(lost, Order())
    assert case.id in cli("worker --until-idle --json", code=1)["error"]["message"]


@pytest.mark.parametrize("width", [30, 60, 80])
def test_a_narrow_terminal_cuts_no_id_and_no_line(cli, monkeypatch, width):
    case = cli(f"run {FLOW} --input order.json --json")["case"]
    monkeypatch.setenv("COLUMNS", str(width))
    listing = cli("case list")
    assert (case in listing, "commands" in listing, "waiting" in listing) == (True, True, True)
    assert max(len(line.rstrip()) for line in listing.splitlines()) <= width


def test_ctrl_c_while_the_command_is_starting_is_explained(cli, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("typer.main.get_command", interrupted)
    assert "Nothing was lost" in cli("case list", code=1)


@pytest.mark.parametrize("line", ["map {}:flow", "sample plan {}:flow", "metrics --flow {}:flow"])
def test_what_a_module_prints_as_it_is_imported_stays_out_of_the_json(cli, tmp_path, monkeypatch, line):
    module = f"noisy_{line.split()[0]}"
    (tmp_path / f"{module}.py").write_text("print('hello')\nfrom lastro.flows.permit import permit as flow\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(permit, "module", permit.module)  # finding a flow in a module notes that module on it
    assert "permit" in str(cli(f"{line.format(module)} --json"))
