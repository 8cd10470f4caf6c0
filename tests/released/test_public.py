"""Each package says whether it is public, and what users are shown needs nothing private."""

import ast
import re
from importlib import import_module

import pytest

from scripts import record
from scripts.record import public
from scripts.references import ROOT

SOURCE = ROOT / "src"
PAGES = [path for pattern in ("*.md", "docs/**/*.md", "examples/**/*.md") for path in ROOT.glob(pattern)]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def private_imports(program, own=None):
    """Of what is neither a public module nor in the `__all__` of one. `own` is a package that it may reach into."""
    for node in ast.walk(ast.parse(program)):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            module, _, last = name.rpartition(".")
            is_exported = module in public.MODULES and last in import_module(module).__all__
            is_allowed = is_exported or name in public.MODULES or (own and name.startswith(own))
            if name.startswith("lastro.") and not is_allowed:
                yield name


def test_each_package_says_whether_it_is_public():
    wrong = []
    for path in SOURCE.rglob("__init__.py"):
        name, text = ".".join(path.parent.relative_to(SOURCE).parts), path.read_text("utf-8")
        is_public = name in public.MODULES
        if (text.startswith('"""Private.'), "__all__" in text) != (not is_public, is_public):
            wrong.append(name)
    assert not wrong, 'A public package has `__all__`. Any other has none, and its docstring begins "Private."'


def test_the_manual_lists_the_public_modules():
    listed = re.findall(r"^\| `(lastro[\w.]*)` \|", (ROOT / "docs/python.md").read_text("utf-8"), re.MULTILINE)
    assert {*listed, "lastro.flows"} == set(public.MODULES)


def test_what_users_are_shown_imports_nothing_private():
    scripts = ("examples/**/*.py", "deploy/**/*.py", "src/lastro/quality/starter/**/*.py")
    programs = {path: path.read_text("utf-8") for pattern in scripts for path in ROOT.glob(pattern)}
    programs |= {path: "\n".join(BLOCK.findall(path.read_text("utf-8"))) for path in PAGES}
    assert [(path.name, name) for path, program in programs.items() for name in private_imports(program)] == []


def test_the_flows_import_nothing_private_but_one_another():
    programs = {path: path.read_text("utf-8") for path in (SOURCE / "lastro/flows").rglob("*.py")}
    found = [(path.name, name) for path, text in programs.items() for name in private_imports(text, "lastro.flows.")]
    assert found == []


@pytest.mark.parametrize(
    "program", ["import lastro.store", "from lastro import cases", "from lastro.flows.audit.flow import audit"]
)
def test_a_private_import_would_be_noticed(program):
    assert list(private_imports(program))


def test_what_the_manual_calls_is_in_the_record():
    """By the names that it gives its variables. `lastro` is the package as well as a workspace."""
    promised = {re.match(r"[\w.]+", line)[0] for line in record.PARTS["python"]()} | set(public.MODULES)
    variables = {"lastro": "lastro.Lastro", "step": "lastro.Step", "case": "lastro.Case"}
    given = {giver: label for label, giver in public.GIVEN.items()}
    missing = set()
    for path in (*PAGES, *ROOT.glob("examples/**/*.py")):
        for call in re.findall(r"(?<![\w./])((?:lastro|step|case)(?:\.\w+)+)\(", path.read_text("utf-8")):
            variable, *attributes = call.split(".")
            name = variables[variable]
            for attribute in attributes:
                if name in given or name in variables.values():
                    name = f"{given.get(name, name)}.{attribute}"
            if not {name, call} & promised:
                missing.add(call)
    assert missing == set()
