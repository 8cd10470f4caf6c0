"""The manual's examples run and print what they say, its commands parse, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from lastro.cli import main
from lastro.cli.app import app
from scripts import references
from tests.forking import printed_by

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in ("*.md", "docs/**/*.md", "examples/*/README.md")
    for path in sorted(ROOT.glob(pattern))
}
GENERATED = ("docs/commands.md", "docs/errors.md")
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    return [text for its, text in BLOCK.findall(PAGES[page]) if its == language]


def command_lines(page):
    """Those that are set apart to be typed, with or without a prompt, variables or the program's folder."""
    text = "".join(text for language, text in BLOCK.findall(PAGES[page]) if language != "python").replace("\\\n", " ")
    return re.findall(r"^ *(?:\$ |ExecStart=)?(?:\w+=\S+ )*(?:\S*[/\\])?lastro (.*)", text, re.MULTILINE)


def mentions(page):
    """Those within a sentence or a table, which may leave out what does not matter there."""
    spans = re.findall(r"`([^`]*)`", BLOCK.sub("", PAGES[page]))
    return [" ".join(span.split()[1:]) for span in spans if re.match(r"lastro\s", span)]


@pytest.fixture(scope="module")
def root():
    return typer.main.get_command(app)


def fault_in(line, command, *, whole):
    """By the command's own parser. Values are not converted, since the manual has placeholders for many."""
    words = shlex.split(re.sub(r"[\[\]]|\.\.\.| (?:[>|&;]|<\s).*", "", line), comments=True)
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        name = words.pop(0)
        if not (command := command.commands.get(name)):
            return f"no command {name}"
    if not whole:
        valued = {name for each in command.params if not getattr(each, "is_flag", True) for name in each.opts}
        bare = [
            word in valued and after.startswith("--") for word, after in zip(words, [*words[1:], "--"], strict=False)
        ]
        words = [f"{word}=X" if lacks else word for word, lacks in zip(words, bare, strict=True)]
    try:
        given, extra, _ = command.make_parser(typer.Context(command)).parse_args(words)
    except typer.TyperException as error:
        return str(error)
    if extra:
        return f"unexpected {extra[0]}"
    missing = [each.opts[0] for each in command.params if each.required and not given.get(each.name)]
    return f"missing {missing[0]}" if whole and missing and not given.get("help") else None


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_examples_print_what_the_page_says(page, tmp_path):
    program = "\n".join(blocks(page, "python"))
    if "examples/" in program:
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "example.py").write_text(program, "utf-8")
    assert printed_by(tmp_path / "example.py").splitlines() == re.findall(r"^# > (.*)", program, re.MULTILINE)


def test_commands_in_the_manual_parse(root):
    faults = [
        f"{page}: lastro {line}: {fault}"
        for page in PAGES
        for lines, whole in [(command_lines(page), True), (mentions(page), False)]
        for line in lines
        if (fault := fault_in(line, root, whole=whole))
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("case shw ID", "no command shw"),
        ("case show ID --ful", "--ful"),
        ("case show ID OTHER", "unexpected OTHER"),
        ("case show", "missing"),
        ("case show ID --db", "--db"),
    ],
)
def test_a_wrong_command_would_be_noticed(root, line, fault):
    assert fault in fault_in(line, root, whole=True)


def test_the_first_steps_in_portuguese_print_what_the_page_says(tmp_path, monkeypatch, capsys):
    page = "docs/primeiros-passos.md"
    shutil.copytree(ROOT / "examples/hospital", tmp_path / "examples/hospital")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LASTRO_LANG", "pt")
    printed = ""
    for line in command_lines(page):
        case = re.search(r"Caso (\w+):", printed)
        assert main([case[1] if word == "CASO" else word for word in shlex.split(line)]) == 0, capsys.readouterr()
        printed += capsys.readouterr().out
    shown = "".join(blocks(page, "text")).splitlines()
    assert shown
    assert [line for line in shown if line not in printed] == []


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_every_command_is_documented():
    written = "\n".join(
        text for page, text in PAGES.items() if page.startswith(("README", "docs/")) and page not in GENERATED
    )
    assert [each.command_path for each in references.commands() if each.command_path not in written] == []


def test_the_references_are_current():
    stale = [page for page, text in references.pages().items() if PAGES[page] != text]
    assert not stale, "Run `make docs`."


def test_no_two_errors_share_a_code():
    codes = [each.code for each in references.errors()]
    assert {code for code in codes if codes.count(code) > 1} == set()
