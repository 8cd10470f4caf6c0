"""A new flow to start from: a copy of `starter`, under another name."""

import keyword
import re
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from shutil import rmtree

from lastro.core.errors import Problem

_STARTER = Path(__file__).with_name("starter")

_BAD_NAME = Problem(
    "new_bad_name",
    en=('"{name}" cannot name a flow.', "Start with a letter, and use only a-z, digits and _, as in travel_refunds."),
    pt=('"{name}" não serve de nome a um fluxo.', "Comece por letra, e use só a-z, dígitos e _, como em reembolsos."),
)
_TAKEN = Problem(
    "new_name_taken",
    en=("{name} is already the name of a Python module or of a flow.", "Choose another."),
    pt=("{name} já é o nome de um módulo do Python ou de um fluxo.", "Escolha outro."),
)
_EXISTS = Problem(
    "folder_exists",
    en=("{folder} already exists, and was left untouched.", "Choose another name, or move it away."),
    pt=("{folder} já existe, e não foi alterado.", "Escolha outro nome, ou mova-o."),
)
_UNWRITABLE = Problem(
    "folder_unwritable",
    en=("{folder} could not be written: {cause}.", "Use a folder that you can write to."),
    pt=("Não foi possível gravar {folder}: {cause}.", "Use uma pasta em que possa gravar."),
)


def scaffold(name: str) -> list[Path]:
    """Make the folder in the current one, from where `NAME.flow:flow` can be imported. A hyphen becomes `_`."""
    from importlib.metadata import entry_points

    module = name.replace("-", "_")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", module) or keyword.iskeyword(module):
        raise _BAD_NAME(name=name)
    folder = Path(module)
    is_module = module in sys.stdlib_module_names or find_spec(module) or Path(f"{module}.py").exists()
    if not folder.exists() and (is_module or module in entry_points(group="lastro.flows").names):
        raise _TAKEN(name=module)
    paths = [each for each in sorted(_STARTER.rglob("*.*")) if each.is_file() and each.suffix != ".pyc"]
    files = {
        path.relative_to(_STARTER): path.read_bytes().replace(b'"starter"', f'"{module}"'.encode()) for path in paths
    }
    return write_new_folder(folder, files)


def write_new_folder(folder: Path, files: Mapping[Path, bytes]) -> list[Path]:
    """All of it or nothing, and never over what is there."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir()
    except FileExistsError:
        raise _EXISTS(folder=folder) from None
    except OSError as error:
        raise _UNWRITABLE(folder=folder, cause=error.strerror) from error
    try:
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    except OSError as error:
        rmtree(folder, ignore_errors=True)
        raise _UNWRITABLE(folder=folder, cause=error.strerror) from error
    return [folder / path for path in files]
