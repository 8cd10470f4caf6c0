"""The forms of the flows that audit a hospital bill, and of the one that reads a contract."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Annotated, Any

import pydantic
from pydantic import TypeAdapter

from lastro.cases.case import Case
from lastro.cases.catalog import contents_of
from lastro.cases.files import File
from lastro.cases.flow import Flow
from lastro.cases.inputs import INVALID
from lastro.core.errors import Problem
from lastro.core.values import Value
from lastro.core.wording import Reason
from lastro.flows.audit import Audits, Request, read_files
from lastro.flows.audit.contracts import Contracts
from lastro.flows.audit.exchange.appeal import Change, Received, read_changes
from lastro.flows.audit.exchange.schema import schemas_for
from lastro.flows.audit.rules.own import rules_in
from lastro.server import sight
from lastro.server.forms.fields import Field, fields_of, validated
from lastro.server.forms.form import Fixed, Form, Values
from lastro.server.uploads import sources_of
from lastro.workspace import Lastro

_REQUEST = TypeAdapter(Request)
_DOCUMENTS = [name for name, info in Request.model_fields.items() if info.annotation == tuple[File, ...]]
_OPERATORS = ("xsd", "rules")

_ONLY_DOCUMENTS = Reason.in_both(
    en="Only documents can be added to an audit. For another bill or option, start a new one.",
    pt="Só documentos podem ser acrescentados a uma auditoria. Para outra conta ou opção, inicie uma nova.",
)
_CONFIRMED = Problem(
    "contract_already_confirmed",
    en=("The terms of {file} are already confirmed.", "To correct them, send it with `again`."),
    pt=("Os termos de {file} já estão confirmados.", "Para corrigi-los, envie-o com `again`."),
)


class _Answer(Value):
    demonstrativo: File
    deadline: date | None = None
    days: Annotated[int | None, pydantic.Field(ge=0, le=3650)] = None
    notified: date | None = None
    appeals: File | None = None
    changes: tuple[Change, ...] = ()


class _Contract(Value):
    documents: Annotated[tuple[File, ...], pydantic.Field(min_length=1)]
    readers: tuple[str, ...] = ()
    again: bool = False


def request_fields(fixed: Fixed) -> tuple[Field, ...]:
    return fields_of(Request.model_fields, fixed=[*fixed, *_OPERATORS, "late"])


def request_of(name: str, fixed: Fixed, values: Values) -> Request:
    """What was sent, with the operator's documents, rules and schemas."""
    own = {key: read_files(several(value)) if key in _DOCUMENTS else value for key, value in _plain(fixed).items()}
    rules = [rule for module in several(fixed.get("rules", ())) for rule in rules_in(module, contents_of(module))]
    request: Request = validated(name, _REQUEST, values | own | {"rules": rules})
    if folder := fixed.get("xsd"):
        [bill] = sources_of([request.bill])
        return Request.model_validate(dict(request) | {"xsd": schemas_for(bill, folder)})
    return request


def audit(name: str, title: Reason, flow: Flow, fixed: Fixed) -> Form:
    def queue(lastro: Lastro, values: Values) -> Case:
        return Audits(lastro, detach=True).run(request_of(name, fixed, values))

    def amend(lastro: Lastro, case: str, values: Values) -> Case:
        if values.keys() - _DOCUMENTS:
            raise INVALID(where=name, problems=[_ONLY_DOCUMENTS])
        files = validated(name, TypeAdapter(dict[str, tuple[File, ...]]), values)
        late = {part: [replace(file, kind=part) for file in each] for part, each in files.items()}
        return Audits(lastro, detach=True).supply(case, replace=True, by=None, **late)

    return Form(name, title, request_fields(fixed), queue, amend)


def check(name: str, title: Reason, flow: Flow, fixed: Fixed) -> Form:
    def queue(lastro: Lastro, values: Values) -> Case:
        return lastro.cases.submit(flow, request_of(name, fixed, values))

    return Form(name, title, _for_a_hospital(fixed), queue)


def appeal(name: str, title: Reason, flow: Flow, fixed: Fixed) -> Form:
    def queue(lastro: Lastro, values: Values) -> Case:
        own = {key: values.pop(key) for key in _Answer.model_fields if key in values}
        answer: _Answer = validated(name, TypeAdapter(_Answer), own)
        filled = read_changes(*sources_of([answer.appeals])) if answer.appeals else ()
        said = {key: value for key, value in answer if key != "appeals"} | {"changes": (*filled, *answer.changes)}
        request = request_of(name, {key: value for key, value in fixed.items() if key != "xsd"}, values)
        return lastro.cases.submit(flow, request, Received.model_validate(said))

    return Form(name, title, (*fields_of(_Answer.model_fields), *_for_a_hospital(fixed)), queue)


def contract(name: str, title: Reason, flow: Flow, fixed: Fixed) -> Form:
    def run(lastro: Lastro, values: Values) -> Case:
        asked: _Contract = validated(name, TypeAdapter(_Contract), values)
        listing = Contracts(lastro).propose(asked.documents, readers=asked.readers, again=asked.again)
        if not listing.case:
            raise _CONFIRMED(file=asked.documents[0].name)
        sight.require(lastro, listing.case.id)
        return listing.case

    return Form(name, title, fields_of(_Contract.model_fields), run)


def _for_a_hospital(fixed: Fixed) -> tuple[Field, ...]:
    """Nobody is asked for a decision there."""
    return tuple(field for field in request_fields(fixed) if field.name != "review_above")


def _plain(fixed: Fixed) -> Mapping[str, Any]:
    return {key: value for key, value in fixed.items() if key not in _OPERATORS}


def several(value: str | Sequence[str]) -> Sequence[str]:
    return [value] if isinstance(value, str) else value
