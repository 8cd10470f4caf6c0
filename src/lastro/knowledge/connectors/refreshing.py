"""Connectors as the refresh capability of their source. It imports little, since every workspace has one."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lastro.capabilities.declaration import capability
from lastro.capabilities.registry import AnyCapability, Registry
from lastro.knowledge.connectors import CONNECTOR
from lastro.knowledge.shelf import Desk

_Refreshes = dict[tuple[str, str], AnyCapability]


class TenantRegistry(Registry):
    """The operator's capabilities, and one more for each source that a connector of this tenant can refresh."""

    def __init__(self, operators: Registry, desk: Desk) -> None:
        self._desk, self._revision = replace(desk, capabilities=operators), -1
        self._of_connectors: _Refreshes = {}
        super().__init__(operators)

    @property
    def refreshes(self) -> _Refreshes:
        if self._desk.own.seen.number != self._revision:
            catalogue = self._desk.own.current()
            declared = map(json.loads, catalogue.settings_of(CONNECTOR).values())
            sources = {each["sourceId"] for each in declared if each.get("refresh")}
            self._of_connectors = {(catalogue.store.tenant, source): self._refresher(source) for source in sources}
            self._revision = catalogue.revision.number
        return self._of_connectors | self._of_operator

    @refreshes.setter
    def refreshes(self, registered: _Refreshes) -> None:
        self._of_operator = registered

    def _refresher(self, source: str) -> AnyCapability:
        tenant = self._desk.own.store.tenant

        @capability(f"connectors.refresh.{source}", version="1", effect=False, refreshes=source, tenant=tenant)
        def refresh(subject: str, predicate: str) -> list[Mapping[str, Any]]:
            from lastro.knowledge.connectors.service import Connectors

            return Connectors(self._desk).refresh(source, subject, predicate)

        return refresh
