"""`lastro facts`: the commands that only read."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lastro.cli.options import AsRole, At, KnownAt
from lastro.cli.session import NOTHING, Session, Words, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.facts.answers import Answer, Settlement
    from lastro.knowledge.facts.history import Version
    from lastro.knowledge.facts.records import Record
    from lastro.knowledge.facts.search import FactHit

app = typer.Typer(help="Add facts, and ask what was known, when, and from whom.")

KnowledgeId = Annotated[str, typer.Argument(metavar="KNOWLEDGE_ID")]

_RECORDS = Wording(
    "cli.facts.records",
    en="Record|Subject|Predicate|Value|Validity|Source|Freshness|Status|Recorded",
    pt="Registro|Sujeito|Predicado|Valor|Validade|Fonte|Atualidade|Situação|Registrado",
)
_RELATIONS = Wording(
    "cli.facts.relations",
    en="Step|From|Relation|To|Source|Freshness",
    pt="Passo|De|Relação|Para|Fonte|Atualidade",
)
_ENTITIES = Wording("cli.facts.entities", en="Subject|Name", pt="Sujeito|Nome")
_UNKNOWN = Wording("cli.facts.unknown", en="unknown", pt="desconhecido")
_CONFLICT = Wording("cli.facts.conflict", en="the sources disagree", pt="as fontes divergem")
_STALE = Wording(
    "cli.facts.stale",
    en="Stale: this is the last known value, from {age} ago.",
    pt="Desatualizado: este é o último valor conhecido, de {age} atrás.",
)
_BY_POLICY = Wording(
    "cli.facts.by_policy",
    en="A conflict was settled for {id} by the policy: {how}.",
    pt="Um conflito foi resolvido a favor de {id} pela política: {how}.",
)
_BY_PERSON = Wording(
    "cli.facts.by_person",
    en="{by} settled a conflict for {id}, until {until:date}: {reason}",
    pt="{by} resolveu um conflito a favor de {id}, até {until:date}: {reason}",
)
_ADVISORY = Wording("cli.facts.advisory", en="Not facts:", pt="Não são fatos:")
_DECIDE = Wording(
    "cli.facts.decide", en="To decide: lastro review show {review}", pt="Para decidir: lastro review show {review}"
)
_DECIDE_BY_ID = Wording(
    "cli.facts.decide_by_id",
    en="To decide: lastro facts settle KNOWLEDGE_ID --by NAME --reason TEXT",
    pt="Para decidir: lastro facts settle KNOWLEDGE_ID --by NOME --reason TEXTO",
)
_STATED = Wording("cli.facts.stated", en="As the source gave it:", pt="Como a fonte informou:")
_ACTS = {
    "certification": Wording(
        "cli.facts.certification",
        en="Certified by {by}, until {until:date}: {reason}",
        pt="Certificado por {by}, até {until:date}: {reason}",
    ),
    "revocation": Wording(
        "cli.facts.revocation",
        en="Revoked by {by} on {at:date}: {reason}",
        pt="Revogado por {by} em {at:date}: {reason}",
    ),
}
_TRUST = Wording("cli.facts.trust", en="Trust: {score} ({parts}).", pt="Confiança: {score} ({parts}).")
_MOST_STATEMENTS = 5


@command(app)
def get(
    session: Session,
    subject: str,
    predicate: Annotated[str | None, typer.Argument(help="Left out, all of them.")] = None,
    at: At = None,
    known_at: KnownAt = None,
    roles: AsRole = None,
) -> None:
    """Say what the sources say of a subject, how old that is, and whether they agree."""
    facts = session.lastro.facts
    if predicate is None:
        answers = list(facts.about(subject, at=at, known_at=known_at, roles=roles).values())
    else:
        answers = [facts.get(subject, predicate, at=at, known_at=known_at, roles=roles)]
    if session.json:
        session.print_json({"facts": [a.to_json() for a in answers]} if predicate is None else answers[0].to_json())
        return
    for answer in answers:
        _print_answer(session, answer)
    if not answers:
        session.say(NOTHING())


@command(app)
def show(session: Session, id: KnowledgeId, roles: AsRole = None) -> None:
    """Open a cited record: what its source said, what became of it, and whether an action may rest on it now."""
    print_version(session, session.lastro.facts.show(id, roles=roles))


@command(app)
def history(
    session: Session,
    subject: str,
    predicate: Annotated[str | None, typer.Argument(help="Left out, all of them.")] = None,
    known_at: KnownAt = None,
    roles: AsRole = None,
) -> None:
    """List every version from every source, in the order recorded."""
    versions = session.lastro.facts.history(subject, predicate, known_at=known_at, roles=roles)
    print_records(session, {"records": [each.to_json() for each in versions]}, [each.record for each in versions])


@command(app)
def conflicts(
    session: Session,
    settled: Annotated[bool, typer.Option("--settled", help="Also those that were settled.")] = False,
    known_at: KnownAt = None,
    roles: AsRole = None,
) -> None:
    """List where sources disagree, with each side."""
    found = session.lastro.facts.conflicts(settled=settled, known_at=known_at, roles=roles)
    if session.json:
        session.print_json({"conflicts": [conflict.to_json() for conflict in found]})
        return
    for conflict in found:
        session.say(conflict.subject, conflict.predicate, f"({_validity(conflict.to_json())})", style="bold")
        _print_table(session, conflict.records)
        waiting = _DECIDE(review=conflict.review) if conflict.review else _DECIDE_BY_ID()
        session.say(_settled(conflict.settlement) if conflict.settlement else waiting)
    if not found:
        session.say(NOTHING())


@command(app)
def related(
    session: Session,
    subject: str,
    predicates: Annotated[list[str] | None, typer.Argument(metavar="[RELATION]...", help="Follow only these.")] = None,
    direction: Annotated[Literal["out", "in", "both"], typer.Option(help="Which way to follow them.")] = "both",
    depth: Annotated[int, typer.Option(min=1, max=10, help="At most this many steps.")] = 2,
    limit: Annotated[int, typer.Option(min=1, help="At most this many relations.")] = 1000,
    at: At = None,
    known_at: KnownAt = None,
    roles: AsRole = None,
) -> None:
    """Follow a subject's relations."""
    relations, more = session.lastro.facts.walk(
        subject, *predicates or (), direction=direction, depth=depth, limit=limit, at=at, known_at=known_at, roles=roles
    )
    rows = [(str(each.depth), *each[:3], each.record.source.id, _freshness(each.record)) for each in relations]
    session.listing({"relations": [each.to_json() for each in relations], "more": more}, _RELATIONS, rows, more=more)


@command(app)
def find(
    session: Session,
    name: Annotated[list[str], typer.Argument(help="A name, part of one, an alias or a code.")],
    kind: Annotated[str | None, typer.Option(help="Such as employee.")] = None,
    at: At = None,
    known_at: KnownAt = None,
    roles: AsRole = None,
) -> None:
    """Find the semantic ids for a name."""
    found = session.lastro.facts.find(" ".join(name), kind=kind, at=at, known_at=known_at, roles=roles)
    session.listing({"entities": [each._asdict() for each in found]}, _ENTITIES, [(e.id, e.name or "") for e in found])


def print_records(session: Session, document: object, records: Sequence["Record"]) -> None:
    session.listing(document, _RECORDS, (_row(session, each) for each in records))


def print_fact_hit(session: Session, place: int, hit: "FactHit") -> None:
    record = hit.record
    session.say(f"{place}.", record.locator, "=", _shown(record.value), style="bold")
    session.say(
        f"{record.source.id} ({record.authority}), {_freshness(record)}, {record.status}, {record.id}", indent=3
    )
    if hit.answer.status == "conflict":
        session.say(_CONFLICT(), style="bold", indent=3)


def print_version(session: Session, version: "Version") -> None:
    record = version.record
    if session.json:
        session.print_json(session.lastro.facts.describe(version, session.language))
        return
    [check] = session.lastro.trust.check([record.cite()])
    session.say(record.locator, "=", _shown(record.value), f"({record.type})", style="bold")
    _print_table(session, [record])
    session.say(_STATED())
    for statement in version.statements[-_MOST_STATEMENTS:]:
        row = statement.row
        session.say(f"{row.file or row.upload}:{row.place}", row.quote, indent=2)
    for name, wording in _ACTS.items():
        if act := getattr(record, name):
            session.say(wording(**act._asdict() | {"at": session.day(act.at)}))
    parts = [f"{name} {part}" for name, part in check.parts._asdict().items()]
    session.say(_TRUST(score=check.score, parts=parts), *check.problems or [check.reason])


def _print_answer(session: Session, answer: "Answer") -> None:
    from lastro.knowledge.facts.fields import spoken

    words: dict[str, Words] = {"known": _shown(answer.value), "unknown": _UNKNOWN(), "conflict": _CONFLICT()}
    session.say(f"{answer.subject} {answer.predicate}:", words[answer.status], style="bold")
    if answer.status == "known" and answer.freshness == "STALE" and answer.age:
        session.say(_STALE(age=spoken(answer.age)), style="bold")
    if answer.settlement:
        session.say(_settled(answer.settlement))
    if answer.records:
        _print_table(session, answer.records)
    if answer.advisory:
        session.say(_ADVISORY())
        _print_table(session, answer.advisory)


def _print_table(session: Session, records: Sequence["Record"]) -> None:
    """Without the subject and the predicate, which stand above it."""
    whole = [session.columns(_RECORDS), *(_row(session, each) for each in records)]
    header, *rows = ([row[0], *row[3:]] for row in whole)
    session.table(header, rows)


def _row(session: Session, record: "Record") -> list[str]:
    return [
        record.id,
        record.subject,
        record.predicate,
        _shown(record.value),
        _validity(record.to_json()),
        f"{record.source.id} ({record.type if record.is_advisory else record.authority})",
        _freshness(record),
        record.status,
        session.moment(record.recorded_at, seconds=True),
    ]


def _settled(settlement: "Settlement") -> Words:
    if settlement.decision:
        return _BY_PERSON(id=settlement.chosen, **settlement.decision._asdict())
    return _BY_POLICY(id=settlement.chosen, how=settlement.how)


def _freshness(record: "Record") -> str:
    from lastro.knowledge.facts.fields import spoken

    return f"{record.freshness}, {spoken(record.age)}"


def _validity(document: dict[str, Any]) -> str:
    return f"{document['validFrom'] or '…'} – {document['validUntil'] or '…'}"


def _shown(value: object) -> str:
    return value if isinstance(value, str) else "-" if value is None else json.dumps(value, ensure_ascii=False)
