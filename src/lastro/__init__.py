"""Back-office cases run through narrow roles, with evidence that a person can open."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lastro.core.errors import InputError as InputError
    from lastro.core.errors import LastroError as LastroError
    from lastro.core.errors import Problem as Problem
    from lastro.core.evidence import Citation as Citation
    from lastro.core.values import Money as Money
    from lastro.core.values import Value as Value
    from lastro.core.wording import Reason as Reason
    from lastro.core.wording import Wording as Wording

# Names load on first use, so that the command line starts without Pydantic or a database driver.
_HOMES = {
    "core.errors": ("InputError", "LastroError", "Problem"),
    "core.evidence": ("Citation",),
    "core.values": ("Money", "Value"),
    "core.wording": ("Reason", "Wording"),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"lastro.{module}"), name)
    raise AttributeError(f"module 'lastro' has no attribute {name!r}")
