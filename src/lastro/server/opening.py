"""From `lastro.toml` to a working site, the same for the server and the workers. A mistake stops it from starting."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from lastro.cases.catalog import Catalog, capabilities_in, contents_of
from lastro.cases.files import Contents, File
from lastro.cases.flow import Flow
from lastro.cases.leases import LEASE_SECONDS
from lastro.core.errors import Problem
from lastro.knowledge.facts import fields
from lastro.readers import files_under
from lastro.server.config import Config, Tenant
from lastro.server.config_file import DEFAULT_FILE, INVALID, OTHER_NAME, UNKNOWN_KEY, blaming, likely, read_config
from lastro.server.site import Site
from lastro.workspace import Lastro

_TWO_CODES = Problem(
    "config_flow_twice",
    en=("Another table gives the flow {name} other code.", "Tenants share a flow's code, so give it once."),
    pt=("Outra tabela dá outro código ao fluxo {name}.", "Os tenants dividem o código de um fluxo: informe-o uma vez."),
)


@contextmanager
def open_site(
    file: Path | None = None,
    db: str | None = None,
    *,
    model: str | None = None,
    flows: Iterable[str] = (),
    lease: float = LEASE_SECONDS,
) -> Iterator[Site]:
    """With no `file`, it is `lastro.toml` in the working folder if there is one, and else the built-in flows."""
    config = read_config(file or DEFAULT_FILE) if file or DEFAULT_FILE.exists() else Config()
    file = file or DEFAULT_FILE
    if file.exists() and (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    for name, value in config.models.model_dump(exclude={"language"}, exclude_none=True).items():
        os.environ.setdefault(f"LASTRO_{name.upper()}", value)
    with blaming(file, "capabilities"):
        capabilities = list(capabilities_in(config.capabilities)) or None
    declared: list[Flow | str] = [*_flows(file, config), *flows]
    with Lastro(
        db, flows=declared, lease=lease, model=model or config.models.language, capabilities=capabilities
    ) as lastro:
        for name, tenant in config.tenants.items():
            _declare(file, tenant, lastro.acting_as(file.name, tenant=name))
        yield Site(lastro, config)


def _flows(file: Path, config: Config) -> list[Flow]:
    """Those that the file names, once their code has loaded and their settings fit."""
    catalog, codes, found = Catalog(), dict[str, str](), []
    tables = {"": config.flows} | {f"tenants.{name}.": each.flows for name, each in config.tenants.items()}
    for prefix, entries in tables.items():
        for name, entry in entries.items():
            with blaming(file, f"{prefix}flows.{name}"):
                found.append(flow := catalog.find(entry.code or name))
                if flow.name != name:
                    raise OTHER_NAME(code=entry.code or name, name=flow.name)
                if entry.code and codes.setdefault(name, entry.code) != entry.code:
                    raise _TWO_CODES(name=name)
    for tenant in config.tenants or [""]:
        own = config.tenants[tenant].flows if tenant else {}
        for name in {*config.flows, *own} & {*config.flows_of(tenant)}:
            key = f"tenants.{tenant}.flows.{name}" if name in own else f"flows.{name}"
            _check_settings(file, key, catalog.find(name), config.flow_settings(tenant, name))
    return found


def _check_settings(file: Path, key: str, flow: Flow, settings: dict[str, Any]) -> None:
    bases = [slot.base for slot in flow.inputs.values() if not slot.optional or len(flow.inputs) == 1]
    request = bases[0] if len(bases) == 1 and isinstance(bases[0], type) and issubclass(bases[0], BaseModel) else None
    known = [*flow.inputs, *(request.model_fields if request else ())]
    is_built_in = flow.module.startswith("lastro.flows.")
    if is_built_in and flow.name == "audit":
        _check_audit(file, key, settings)
    for name in settings:
        if name not in known:
            raise INVALID(file=file, key=f"{key}.{name}", problem=UNKNOWN_KEY(), fix=likely(name, known))
    if is_built_in and flow.name == "voucher" and request:
        with blaming(file, key):
            request.model_validate(_with_a_month(settings), context=Contents(folder=Path(), typed=True))


def _check_audit(file: Path, key: str, settings: dict[str, Any]) -> None:
    if "xsd" in settings:
        with blaming(file, f"{key}.xsd"):
            files_under([str(settings["xsd"])])
    if "rules" in settings:
        from lastro.flows.audit.rules.own import rules_in

        with blaming(file, f"{key}.rules"):
            for module in TypeAdapter(list[str]).validate_python(settings["rules"]):
                rules_in(module, contents_of(module))


def _with_a_month(settings: dict[str, Any]) -> dict[str, Any]:
    """A request gives the month and, where the provider has no URL, its exports."""
    provider = settings.get("provedor", {})
    if isinstance(provider, dict) and not provider.get("url"):
        provider = {"arquivos": [File.of("export.csv", b"")], **provider}
    return {"competencia": "2000-01", **settings, "provedor": provider}


def _declare(file: Path, tenant: Tenant, lastro: Lastro) -> None:
    """It writes only what changed, so every process may do it at each start."""
    key = f"tenants.{lastro.tenant}"
    if tenant.zone and tenant.zone != lastro.settings.zone().key:
        with blaming(file, f"{key}.zone"):
            lastro.settings.set_zone(tenant.zone)
    if tenant.sources:
        with blaming(file, f"{key}.sources"):
            revoked = {source.id for source in lastro.sources.all() if source.revoked}  # a restart reinstates none
            entries = [entry for _, entry in fields.entries(tenant.sources, "sources")]
            lastro.sources.add([entry for entry in entries if str(entry.get("sourceId")) not in revoked])
    if tenant.connectors:
        with blaming(file, f"{key}.connectors"):
            lastro.connectors.add(tenant.connectors)
