"""How every command names a flow: NAME, where lastro.toml or the store knows it, or MODULE:NAME."""

import os
import sys
from collections.abc import Container
from pathlib import Path
from typing import TYPE_CHECKING

from lastro.cli.session import Session
from lastro.core.errors import InputError

if TYPE_CHECKING:
    from lastro.cases.flow import Flow


def flow_named(session: Session, given: str) -> "Flow":
    """For a command that needs its code. Failing lastro.toml and the installed flows, that of its newest case."""
    from lastro.cases.catalog import NOT_FOUND

    cases = session.lastro.cases
    if ":" in given:
        return cases.flow(given)
    try:
        return _in_config(session, given) or cases.flow(given)
    except InputError as error:
        if NOT_FOUND.describes(error) and (newest := cases.list(flow=given, limit=1)):
            return cases.flow_of(newest[0].id)
        raise


def name_of(session: Session, given: str, known: Container[str] = ()) -> str:
    """For a command that needs only its name. The code of one that has cases, or is `known`, need not be at hand."""
    if given in known or session.lastro.cases.list(flow=given, limit=1):
        return given
    return flow_named(session, given).name


def _in_config(session: Session, name: str) -> "Flow | None":
    file = Path(os.environ.get("LASTRO_CONFIG") or "lastro.toml")
    if not file.exists():
        return None
    from lastro.server.config_file import OTHER_NAME, blaming, code_of

    if not (code := code_of(file, name)):
        return None
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    if (flow := session.lastro.cases.flow(code)).name != name:  # which the server and the workers would refuse
        with blaming(file, f"flows.{name}"):
            raise OTHER_NAME(code=code, name=flow.name)
    return flow
