"""`lastro permit`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.cases import print_case
from lastro.cli.options import AsRole, At, By, Detach, KnownAt
from lastro.cli.session import Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.cases.case import Case
    from lastro.core.evidence import Citation
    from lastro.flows.permit import Assessment, Finding
    from lastro.flows.permit.flow import Release

app = typer.Typer(help="Check, release and watch work permits.")

PermitId = Annotated[str, typer.Argument(metavar="ID", help="Such as WP-10231.")]

_MARKS = {"met": "+", "failed": "x"}
_LONGEST_QUOTE = 160

_CASE = Wording("cli.permit.case", en="Case {case}", pt="Caso {case}")
_RELEASED = Wording(
    "cli.permit.released",
    en="Released by {by} on {at:date}, in case {case}.",
    pt="Liberada por {by} em {at:date}, no caso {case}.",
)
_SIGN = Wording(
    "cli.permit.sign",
    en="It waits for another person's signature: `lastro permit sign {id} --by NAME --reason TEXT`.",
    pt="Aguarda a assinatura de outra pessoa: `lastro permit sign {id} --by NOME --reason TEXTO`.",
)
_NOT_RELEASED = Wording("cli.permit.not_released", en="Not released.", pt="Não foi liberada.")
_WRITTEN = Wording("cli.permit.written", en="Written: {files}", pt="Gravados: {files}")
_ADOPTED = Wording("cli.permit.adopted", en="Changed: {norms}.", pt="Alteradas: {norms}.")
_RULES = Wording("cli.permit.rules", en="Norm|Item|Edition|Rule", pt="Norma|Item|Edição|Regra")
_LOADED = Wording(
    "cli.permit.loaded",
    en="{file}: {count} records, {withdrawn} withdrawn, {conflicts} in conflict.",
    pt="{file}: {count} registros, {withdrawn} retirados, {conflicts} em conflito.",
)
_UNVERIFIED = Wording(
    "cli.permit.unverified",
    en="What is new counts for a release only once it is loaded with --verified-by NAME.",
    pt="O que é novo só vale para liberar depois de carregado com --verified-by NOME.",
)
_NO_NOTICES = Wording("cli.permit.no_notices", en="No open notices.", pt="Nenhum aviso em aberto.")
_CLOSE = Wording(
    "cli.permit.close",
    en="Once it is seen to: `lastro review decide {review} --choice approve --reason TEXT --by NAME`.",
    pt="Depois de tratado: `lastro review decide {review} --choice approve --reason TEXTO --by NOME`.",
)
_NONE_EXPIRE = Wording("cli.permit.none_expire", en="Nothing runs out in that time.", pt="Nada vence nesse prazo.")
_ASKED_BY = Wording("cli.permit.asked_by", en="Permits: {permits}", pt="Permissões: {permits}")
_ADVICE = Wording("cli.permit.advice", en="Recommendation, not a fact: {text}", pt="Recomendação, não é fato: {text}")


@command(app)
def check(
    session: Session,
    id: PermitId,
    at: At = None,
    known_at: KnownAt = None,
    everything: Annotated[bool, typer.Option("--all", help="Also show the checks that are met.")] = False,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Say whether a permit can be released, with every reason cited. It releases nothing."""
    from lastro.flows import permit
    from lastro.flows.permit import runs
    from lastro.flows.permit.runs import check_json

    lastro = session.acting(by, as_role)
    case = permit.check(lastro, id, at=at, known_at=known_at, detach=detach)
    if session.json:
        session.print_json(check_json(lastro, case, session.language))
        return
    if not (explanation := case.result):
        print_case(session, case)
        return
    assessment = explanation.assessment
    released, unsigned = runs.coverage(lastro, case)
    session.say(assessment.headline, style="bold")
    for finding in assessment.findings if everything else assessment.reasons:
        _print_finding(session, finding, [each.citation for each in explanation.quotes if each.rule == finding.rule])
    _print_release(session, released)
    if unsigned:
        _print_finding(session, unsigned)
    session.say(_CASE(case=case.id))


@command(app)
def release(session: Session, id: PermitId, by: By = None, as_role: AsRole = None) -> None:
    """Ask for the signature that releases a permit, if every check is met."""
    from lastro.flows import permit
    from lastro.flows.permit.runs import assessment_of

    lastro = session.acting(by, as_role)
    _print_outcome(session, permit.release(lastro, id), assessment_of(lastro, id))


@command(app)
def sign(
    session: Session,
    id: PermitId,
    by: Annotated[str, typer.Option(metavar="NAME", help="Who signs. Not whoever asked for the release.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What they saw, such as the site inspected.")],
    as_role: AsRole = None,
) -> None:
    """Sign a release. Every check and the trust gate are asked again at this moment."""
    from lastro.flows import permit
    from lastro.flows.permit.runs import assessment_of

    lastro = session.acting(by, as_role)
    _print_outcome(session, permit.sign(lastro, id, by=by, reason=reason), assessment_of(lastro, id))


@command(app)
def rules(
    session: Session,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the files here, to change them.")] = None,
    load: Annotated[Path | None, typer.Option(metavar="PATH", help="Make this file or folder the rules.")] = None,
    by: By = None,
    at: At = None,
) -> None:
    """List the rules in force, write them as files, or load changed ones."""
    from lastro.flows.permit.rulebook import adopt_rules, rules_of

    lastro = session.lastro
    changed = adopt_rules(lastro, load, by=lastro.principal.name if by is None else by) if load else []
    book, day = rules_of(lastro, at)
    written, found = book.save(out) if out else [], [each.ref for each in book.on(day)]
    if session.json:
        listed = [each.model_dump() for each in found]
        session.print_json({"rules": listed, "changed": changed, "files": [*map(str, written)]})
    elif load or out:
        session.say(_ADOPTED(norms=changed or "-") if load else _WRITTEN(files=written))
    else:
        session.table(_RULES, [(r.norm, r.item, r.edition, r.says) for r in found])


@command(app)
def templates(session: Session, out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write them.")]) -> None:
    """Write blank spreadsheets, for a site that has no systems."""
    from lastro.flows.permit.uploads import write_templates

    written = write_templates(out)
    if session.json:
        session.print_json({"files": [*map(str, written)]})
    else:
        session.say(_WRITTEN(files=written))


@command(app)
def load(
    session: Session,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Filled templates, or their folder.")],
    verified_by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who checked them against the papers.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Until when that holds. [default: 30 days]")] = None,
    as_role: AsRole = None,
) -> None:
    """Take in filled templates. They count for a release once a named person has verified them."""
    from lastro.flows import permit
    from lastro.flows.permit.uploads import require_whole

    loaded = permit.load(session.acting(roles=as_role), *paths, verified_by=verified_by, until=until)
    require_whole(loaded)
    if session.json:
        session.print_json({"files": [each.to_json() for each in loaded], "verified_by": verified_by})
        return
    for file, _, report, gone in loaded:
        session.say(_LOADED(file=file.name, count=report.outcomes.total(), withdrawn=gone, conflicts=report.conflicts))
        for note in (each for each in report.notes if each.code != "facts.blank_cells"):
            session.say(note, indent=2)
    if not verified_by:
        session.say(_UNVERIFIED())


@command(app)
def watch(session: Session, as_role: AsRole = None) -> None:
    """From now on, have changes and the clock open a case for each permit affected. Look at them all now."""
    from lastro.flows.permit import watching

    _print_notices(session, watching.watch(session.acting(roles=as_role)))


@command(app)
def notices(session: Session) -> None:
    """List the permits affected, and those released on knowledge that was since corrected."""
    from lastro.flows.permit import watching

    _print_notices(session, watching.notices(session.lastro))


@command(app)
def expiring(
    session: Session,
    within: Annotated[str, typer.Option(metavar="DURATION", help="How far ahead, such as 30d, 2w or 6mo.")] = "30d",
    at: At = None,
    as_role: AsRole = None,
) -> None:
    """List the trainings, exams, authorisations and equipment that run out soon."""
    from lastro.flows.permit import standing
    from lastro.knowledge.facts.fields import length_of

    found = standing.expiring(session.acting(roles=as_role), length_of(within, "--within"), at=at)
    if session.json:
        session.print_json({"expiring": [each.to_json(session.language) for each in found]})
        return
    for finding, permits, recommendation in found:
        _print_finding(session, finding)
        if permits:
            session.say(_ASKED_BY(permits=permits), indent=4)
        session.say(_ADVICE(text=recommendation), indent=4)
    if not found:
        session.say(_NONE_EXPIRE())


def print_citations(session: Session, citations: Iterable["Citation"]) -> None:
    for each in citations:
        quote = " ".join(each.quote.split())
        if quote.startswith("{"):  # a record's JSON, which the sentence has already put in words
            quote = ""
        short = quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE]}…"
        session.say(f"[{each.source}, {each.locator}, {each.version}] {short}".rstrip(), style="dim", indent=4)


def _print_finding(session: Session, finding: "Finding", quotes: Sequence["Citation"] = ()) -> None:
    from lastro.flows.permit.assessment import sentence

    session.say(_MARKS.get(finding.outcome, "?"), sentence(finding), indent=2)
    own = [each for each in finding.citations if each.locator.startswith(f"{finding.subject} ")]
    print_citations(session, [*(own or finding.citations), *quotes])


def _print_release(session: Session, released: "Release | None") -> None:
    if released:
        day = released.at.astimezone(session.lastro.settings.zone())
        session.say(_RELEASED(by=released.signed_by, at=day, case=released.case), style="bold")


def _print_outcome(session: Session, case: "Case", assessment: "Assessment") -> None:
    from lastro.flows.permit.runs import release_json

    released = case.result
    if session.json:
        session.print_json(release_json(case, assessment, session.language))
    elif released:
        _print_release(session, released)
    elif assessment.obstacles:
        session.say(_NOT_RELEASED(), assessment.headline, style="bold")
        for finding in assessment.obstacles:
            _print_finding(session, finding)
    elif any("approve" in each.choices for each in case.reviews):
        session.say(case.reviews[0].question.text, style="bold")
        session.say(_SIGN(id=assessment.permit.partition(":")[2]))
    else:
        print_case(session, case)


def _print_notices(session: Session, cases: Sequence["Case"]) -> None:
    from lastro.flows.permit.watching import Concern, notices_json

    if session.json:
        session.print_json(notices_json(cases, session.language))
        return
    found = [(case, concern) for case in cases if (concern := case.get(Concern))]
    for case, concern in found:
        session.say(concern.headline, style="bold")
        for finding in concern.assessment.findings:
            _print_finding(session, finding)
        for review in (each for each in case.reviews if "approve" in each.choices):
            session.say(_CLOSE(review=review.id), indent=2)
    if not found:
        session.say(_NO_NOTICES())
