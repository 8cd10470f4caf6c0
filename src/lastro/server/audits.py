"""What the API and the console both do with an audit or an appeal, for a caller."""

from starlette.responses import Response

from lastro.core.errors import Problem
from lastro.flows.audit import Audits
from lastro.flows.audit.exchange.appeal import Appeal
from lastro.flows.audit.exchange.demonstrativo import Issue, demonstrativo
from lastro.flows.audit.exchange.recurso import Filing, recurso
from lastro.server import downloads, refusals, results, sight
from lastro.server.access.roles import decides_for
from lastro.server.site import Caller

_NOTHING_APPEALED = Problem(
    "tiss_nothing_appealed",
    en=("Case {case} appeals no glosa.", "Name a case of the flow tiss-appeal whose result appeals some."),
    pt=("O caso {case} não recorre de nenhuma glosa.", "Informe um caso do fluxo tiss-appeal com algum recurso."),
)


def auditing(caller: Caller, case: str) -> Audits:
    """These settle what the audit's reviews ask, so they are for whoever may decide those."""
    sight.require(caller.lastro, case)
    owner = caller.lastro.cases.flow("audit").owner
    if not decides_for(caller.roles, owner):
        raise refusals.ROLE_NOT_HELD(roles=[owner])
    return Audits(caller.lastro, detach=True)


def demonstrativo_of(caller: Caller, case: str, issue: Issue) -> Response:
    sight.require(caller.lastro, case)
    return downloads.download("demonstrativo.xml", demonstrativo(caller.lastro, case, issue, xsd=schemas_of(caller)))


def recurso_of(caller: Caller, case: str, filing: Filing) -> Response:
    found, now = sight.case(caller.lastro, case), results.local_now(caller.lastro)
    appeal = found.result if found.flow == "tiss-appeal" else None
    messages = recurso(appeal, filing, at=now, xsd=schemas_of(caller)) if isinstance(appeal, Appeal) else {}
    if not messages:
        raise _NOTHING_APPEALED(case=case)
    return downloads.download(*messages.popitem()) if len(messages) == 1 else downloads.zipped("recurso.zip", messages)


def schemas_of(caller: Caller) -> str | None:
    return caller.site.config.flow_settings(caller.tenant, "audit").get("xsd")
