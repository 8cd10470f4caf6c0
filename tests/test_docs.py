"""The manual's examples run, print what they say, and link to what exists."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from lastro.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
CHECKED = sorted(name for name, text in PAGES.items() if "\n# > " in text)


@pytest.mark.parametrize("page", CHECKED)
def test_examples_print_what_the_page_says(page, tmp_path):
    program = "\n".join(re.findall(r"^```python\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE))
    (tmp_path / "example.py").write_text(program, "utf-8")
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "example.py"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert done.stdout.splitlines() == re.findall(r"^# > (.*)", program, re.MULTILINE), done.stderr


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
    def names(group, path):
        for name, command in group.commands.items():
            yield from names(command, f"{path} {name}") if hasattr(command, "commands") else [f"{path} {name}"]

    manual = "\n".join(PAGES.values())
    assert [name for name in names(typer.main.get_command(app), "lastro") if name not in manual] == []
