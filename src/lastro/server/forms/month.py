"""The form for a month of hospital lots, which opens a case for each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from lastro.cases.files import File
from lastro.core.values import Value
from lastro.core.wording import Reason
from lastro.flows.audit import Audits, Request
from lastro.flows.audit.month import Month, audit_month, read_month
from lastro.server.forms import built_in, hospital
from lastro.server.forms.fields import Field, fields_of, read, validated
from lastro.server.forms.form import Fixed
from lastro.server.forms.offer import find
from lastro.server.site import Caller
from lastro.workspace import Lastro

_IN_THE_ZIP = ("contract", "chart", "protocol")


class _Zip(Value):
    month: File


@dataclass(frozen=True)
class MonthForm:
    fields: tuple[Field, ...]
    fixed: Fixed

    name = "month"
    title = Reason.in_both(en="Audit a month of bills", pt="Auditar as contas de um mês")

    @classmethod
    def of(cls, caller: Caller) -> "MonthForm":
        """The zip, and the audit's options."""
        own = [replace(each, label=built_in.label_of(each.name) or each.label) for each in fields_of(_Zip.model_fields)]
        options = [each for each in find(caller, "audit").fields if each.name not in ("bill", *_IN_THE_ZIP)]
        return cls((*own, *options), caller.site.config.flow_settings(caller.tenant, "audit"))

    def start(self, lastro: Lastro, given: Mapping[str, Any]) -> Month:
        """Queue a case for each lot. Sent again, it gives the totals of those that have a report."""
        values = read(self.name, self.fields, given)
        sent: _Zip = validated(self.name, TypeAdapter(_Zip), {"month": values.pop("month")})
        own = {part: [*map(Path, hospital.several(self.fixed.get(part, ())))] for part in _IN_THE_ZIP}

        def request_for(lot: File) -> Request:
            return hospital.request_of(self.name, self.fixed, values | {"bill": lot})

        return audit_month(Audits(lastro, detach=True), read_month(sent.month, **own), request_for)
