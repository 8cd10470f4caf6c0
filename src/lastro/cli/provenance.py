"""`lastro case reproduce` and `lastro case evidence`: what a case took from the knowledge base."""

import typer

from lastro.cli.options import AsRole, CaseId
from lastro.cli.session import Session
from lastro.core.wording import Wording

_STEPS = Wording(
    "cli.provenance.steps",
    "Event|Role|Flow|Knowledge|Policies|Capabilities|Readings",
    "Evento|Papel|Fluxo|Conhecimento|Políticas|Capacidades|Leituras",
)
_REREAD = {
    "reproduced": Wording("cli.provenance.reproduced", "{what}: reproduced", "{what}: reproduzida"),
    "erased": Wording(
        "cli.provenance.reread_erased", "{what}: differs, after an erasure", "{what}: difere, após um apagamento"
    ),
    "differs": Wording("cli.provenance.differs", "{what}: DIFFERS", "{what}: DIFERE"),
}
_CHANGED = Wording(
    "cli.provenance.changed_since", "{reading} (another answer today)", "{reading} (hoje a resposta é outra)"
)


def reproduce(session: Session, case: CaseId) -> None:
    """Show the versions behind each step of a case, and read again as known then. Exits with 1 if that differs."""
    from lastro.cases.reproduction import reproduction_json

    steps = session.lastro.cases.reproduce(case)
    outcomes = {each.outcome for step in steps for each in step.readings}
    if session.json:
        session.print_json(reproduction_json(case, steps))
    else:
        rows = []
        for step in steps:
            said = ((_REREAD[each.outcome](what=each.label), each.changed_since) for each in step.readings)
            readings = "\n".join(session.text(_CHANGED(reading=words) if changed else words) for words, changed in said)
            revision = str(step.knowledge.revision) if step.knowledge else ""
            called = "\n".join(f"{name} {version}" for name, version in step.capabilities.items())
            rows.append(
                (str(step.seq), step.role, step.flow_version, revision, step.policy_version or "", called, readings)
            )
        session.table(_STEPS, rows)
    if "differs" in outcomes:
        raise typer.Exit(1)


def evidence(session: Session, case: CaseId, roles: AsRole = None) -> None:
    """Follow a case's result and decisions back to their sources. With --json it is W3C PROV-JSON."""
    found = session.acting(roles=roles).cases.evidence(case)
    if session.json:
        session.print_json(found.to_prov())
        return
    for depth, relation, node in found.outline():
        about = [
            f"{name} {node.attributes[name]}" for name in ("version", "authority", "status") if name in node.attributes
        ]
        session.say(
            f"{relation} {node.type} {node.label}".strip() + (f" [{', '.join(about)}]" if about else ""),
            indent=2 * depth,
        )
