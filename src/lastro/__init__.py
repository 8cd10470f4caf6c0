"""Back-office cases run through narrow roles, with evidence that a person can open."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lastro.cases.case import Case as Case
    from lastro.cases.chunks import Chunks as Chunks
    from lastro.cases.files import File as File
    from lastro.cases.flow import Flow as Flow
    from lastro.cases.notes import OpenPoint as OpenPoint
    from lastro.cases.outcomes import CannotTell as CannotTell
    from lastro.cases.outcomes import SendBack as SendBack
    from lastro.cases.policies import Budget as Budget
    from lastro.cases.policies import Effect as Effect
    from lastro.cases.policies import Profile as Profile
    from lastro.cases.policies import Retry as Retry
    from lastro.cases.policies import Rounds as Rounds
    from lastro.cases.roles import role as role
    from lastro.cases.step import Step as Step
    from lastro.core.errors import InputError as InputError
    from lastro.core.errors import LastroError as LastroError
    from lastro.core.errors import Problem as Problem
    from lastro.core.evidence import Citation as Citation
    from lastro.core.principal import Principal as Principal
    from lastro.core.values import Money as Money
    from lastro.core.values import Value as Value
    from lastro.core.wording import Reason as Reason
    from lastro.core.wording import Wording as Wording
    from lastro.workspace import Lastro as Lastro

# Names load on first use, so that the command line starts without Pydantic or a database driver.
_HOMES = {
    "cases.case": ("Case",),
    "cases.chunks": ("Chunks",),
    "cases.files": ("File",),
    "cases.flow": ("Flow",),
    "cases.notes": ("OpenPoint",),
    "cases.outcomes": ("CannotTell", "SendBack"),
    "cases.policies": ("Budget", "Effect", "Profile", "Retry", "Rounds"),
    "cases.roles": ("role",),
    "cases.step": ("Step",),
    "core.errors": ("InputError", "LastroError", "Problem"),
    "core.evidence": ("Citation",),
    "core.principal": ("Principal",),
    "core.values": ("Money", "Value"),
    "core.wording": ("Reason", "Wording"),
    "workspace": ("Lastro",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"lastro.{module}"), name)
    raise AttributeError(f"module 'lastro' has no attribute {name!r}")
