"""Finding a flow by name: among those given, the installed ones, or in a module."""

import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from typing import TYPE_CHECKING

from lastro.capabilities.declaration import Capability
from lastro.capabilities.registry import AnyCapability
from lastro.cases.flow import Flow
from lastro.core.errors import LastroError, Problem

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_BUILT_IN = "lastro.flows."

NOT_FOUND = Problem(
    "flow_not_found",
    en=("There is no flow {flow}.", "Name one of {known}, or MODULE:NAME from the folder that holds the module."),
    pt=(
        "Não existe o fluxo {flow}.",
        "Informe um destes: {known}; ou MÓDULO:NOME, a partir da pasta que contém o módulo.",
    ),
)
_NOT_LOADED = Problem(
    "flow_not_loaded",
    en=(
        "The module {module} could not be imported: {cause}.",
        "Name it without .py, run the command from the folder that holds it, or mend it.",
    ),
    pt=(
        "Não foi possível importar o módulo {module}: {cause}.",
        "Informe-o sem .py, rode o comando na pasta que o contém, ou corrija-o.",
    ),
)


class Catalog:
    def __init__(self, flows: Iterable[Flow | str] = ()) -> None:
        self._flows: dict[str, Flow] = {}
        for flow in flows:
            self.find(flow)

    def add(self, flow: Flow) -> Flow:
        self._flows[flow.name] = flow
        return flow

    def find(self, flow: Flow | str) -> Flow:
        """A flow, its name, or `MODULE:NAME`."""
        if isinstance(flow, Flow):
            return self.add(flow)
        module, _, attribute = flow.rpartition(":")
        found = contents_of(module).get(attribute) if module else self._flows.get(flow)
        if not found and (entry := _installed().get(flow)):
            found = entry.load()
        if not isinstance(found, Flow):
            raise NOT_FOUND(flow=flow, known=sorted({*self._flows, *_installed()}))
        found.module = module or found.module
        return self.add(found)

    def of_case(self, name: str, module: str) -> Flow:
        """The flow that a case was opened with. A script is never imported, since that would run it."""
        if name not in self._flows and module not in ("", "__main__"):
            for value in _found_in(module):
                if isinstance(value, Flow) and value.name == name:
                    return value  # not added: another module may have a flow of the same name
        return self.find(name)


def home_of(flow: Flow) -> str:
    """The module to store, for `of_case`. Of a built-in flow it is only the package, whose insides may move."""
    return ".".join(flow.module.split(".")[:3]) if flow.module.startswith(_BUILT_IN) else flow.module


def capabilities_in(given: Iterable[AnyCapability | str]) -> Iterator[AnyCapability]:
    """A text names a module, and stands for every capability at its top level."""
    for each in given:
        if isinstance(each, str):
            yield from (value for value in contents_of(each).values() if isinstance(value, Capability))
        else:
            yield each


def _found_in(home: str) -> Iterator[object]:
    yield from contents_of(home).values()
    if home.startswith(_BUILT_IN):
        for inner in walk_packages(getattr(sys.modules[home], "__path__", ()), f"{home}."):
            yield from contents_of(inner.name).values()


def _installed() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group="lastro.flows")}


def contents_of(module: str) -> dict[str, object]:
    if module not in sys.modules and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return dict(vars(import_module(module)))
    except LastroError:
        raise
    except Exception as error:
        raise _NOT_LOADED(module=module, cause=f"{type(error).__name__}: {error}") from error
