"""The manual's examples run and print what they say, its commands parse, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
from pydantic import TypeAdapter

from lastro.cli import main
from lastro.cli.app import app
from lastro.flows.voucher import Config
from lastro.patterns import Model
from scripts import references
from tests.forking import printed_by
from tests.typist import not_printed

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in ("*.md", "docs/**/*.md", "examples/*/README.md")
    for path in sorted(ROOT.glob(pattern))
}
GENERATED = ("docs/commands.md", "docs/errors.md")
BLOCK = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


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


@pytest.mark.parametrize("page", [page for page in PAGES if "lastro " in "".join(blocks(page, "sh"))])
def test_commands_print_what_the_page_says(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    language = "pt" if page == "docs/primeiros-passos.md" else "en"
    program = f"""
import os
from tests.typist import follow

os.environ.update(LASTRO_LANG={language!r}, COLUMNS="200")
follow({BLOCK.findall(PAGES[page])!r})
"""
    (tmp_path / "reader.py").write_text(program, "utf-8")
    printed_by(tmp_path / "reader.py")


def test_a_wrong_output_would_be_noticed():
    printed = "Case 12: waiting\nDue   R$ 5.00\n"
    assert not_printed("Case ...: waiting\n...\nDue R$ 5.00", printed) == []
    assert not_printed("Case ...: completed\nDue R$ 5,00", printed) == ["Case ...: completed", "Due R$ 5,00"]


def test_settings_that_name_outside_systems_are_valid():
    [month], [model] = blocks("docs/voucher.md", "json"), blocks("docs/reference/models.md", "json")
    assert Config.model_validate_json(month).erp.tipo == "http"
    assert TypeAdapter(Model).validate_json(model).fallback


def test_the_added_permit_rule_loads(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [rule] = blocks("docs/reference/permits.md", "yaml")
    assert main(["permit", "rules", "--out", "rules"]) == 0
    norm = Path("rules/NR-35.yaml")
    norm.write_text(norm.read_text("utf-8") + rule, "utf-8")
    assert main(["permit", "rules", "--load", "rules", "--by", "Ana"]) == 0
    assert main(["permit", "rules", "--at", "2027-01-01"]) == 0
    assert "We retrain every year." in capsys.readouterr().out


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if page.startswith("docs/") and f"({page})" not in PAGES["README.md"]] == []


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


def test_options_named_by_themselves_exist(root):
    def options(command):
        yield from (name for each in command.params for name in (*each.opts, *each.secondary_opts))
        for each in getattr(command, "commands", {}).values():
            yield from options(each)

    known = {"--help", *options(root)}
    pages = PAGES.keys() - {*GENERATED, "docs/benchmarks.md"}  # its options are those of scripts
    named = [(page, name) for page in sorted(pages) for name in re.findall(r"`(--[a-z-]+)", PAGES[page])]
    assert [(page, name) for page, name in named if name not in known] == []


def test_the_references_are_current():
    stale = [page for page, text in references.pages().items() if PAGES[page] != text]
    assert not stale, "Run `make docs`."


def test_no_two_errors_share_a_code():
    codes = [each.code for each in references.errors()]
    assert {code for code in codes if codes.count(code) > 1} == set()
