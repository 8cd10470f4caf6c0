"""The check's roles, each with the criterion by which its work is accepted."""

from collections.abc import Iterator
from typing import Any, ClassVar

from lastro import Budget, Flow, Problem, Profile, Reason, Step, Value, Wording, role
from lastro.checking import Checker, Excerpt, Finding, LocalEntailer, claims_in, excerpts_of, judge, judge_of
from lastro.flows.factcheck.request import Pairs, Request
from lastro.flows.factcheck.revision import revise, text_of
from lastro.formats import Language

_HITS_A_CLAIM = 5
_MOST_CLAIMS = 5000
_BUDGET = Budget(calls=50_000)

_UNDECIDED = Wording(
    "factcheck.undecided",
    en="Claims that a person must check: {count}.",
    pt="Afirmações que uma pessoa precisa conferir: {count}.",
)
_UNREAD = Wording("factcheck.unread", en="{file}: {note}", pt="{file}: {note}")
_UNCITED = Wording(
    "factcheck.uncited",
    en="“{text}” is called {verdict} with no citation.",
    pt="“{text}” recebeu o parecer {verdict} sem citação.",
)
_TEXT_LOST = Wording("factcheck.text_lost", en="The draft's text was lost.", pt="O texto do rascunho se perdeu.")
_UNASKED = Wording(
    "factcheck.unasked",
    en="A passage came twice, or from a base that was not to be searched.",
    pt="Um trecho veio duas vezes, ou de uma base que não era para consultar.",
)
_REWRITTEN = Wording(
    "factcheck.rewritten",
    en="The report changes a finding, or a claim that its sources support.",
    pt="O relatório altera um parecer, ou uma afirmação que as fontes sustentam.",
)
_NO_SOURCES = Problem(
    "factcheck_no_sources",
    en=(
        "There is nothing to check {file} against.",
        "Give --source FILE, or a --collection that has documents in force.",
    ),
    pt=(
        "Não há com o que confrontar {file}.",
        "Informe --source ARQUIVO, ou uma --collection com documentos vigentes.",
    ),
)
_EMPTY_COLLECTION = Problem(
    "factcheck_empty_collection",
    en=(
        "The collection {name} has no document in force that you may read.",
        "See `lastro docs list`, --at and --as-role.",
    ),
    pt=("A coleção {name} não tem documento vigente que você possa ler.", "Veja `lastro docs list`, --at e --as-role."),
)
_TOO_LONG = Problem(
    "factcheck_too_long",
    en=("{file} has more than {limit:number} claims.", "Check it in parts."),
    pt=("{file} tem mais de {limit:number} afirmações.", "Confira-o por partes."),
)


class DraftText(Value):
    text: str


class Retrieved(Value):
    excerpts: tuple[Excerpt, ...]


class Findings(Value):
    answer_fields: ClassVar = ("claims.text", "claims.verdict")
    """Private."""

    claims: tuple[Finding, ...]

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {"claims": [finding.to_json(language) for finding in self.claims]}


class Report(Findings):
    revised: str

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return super().to_json(language) | {"revised": self.revised}


@role(reads=["draft"], never="judge a claim")
def reader(request: Request, step: Step) -> DraftText:
    """Turn the draft into text."""
    return DraftText(text=text_of(step.open(request.draft)))


@reader.accept
def keeps_the_text(draft: DraftText, request: Request, step: Step) -> Iterator[Reason]:
    if not draft.text.strip() and step.open(request.draft).passages():
        yield _TEXT_LOST()


@role(reads=["*"], never="conclude")
def researcher(request: Request, draft: DraftText, step: Step) -> Retrieved:
    """Search the knowledge base for each claim."""
    claims = claims_in(draft.text) if request.collections else ()
    excerpts: list[Excerpt] = []
    for claim in claims:
        found = step.search(claim.statement.text, collections=request.collections, at=request.at, limit=_HITS_A_CLAIM)
        excerpts += excerpts_of(found)
    return Retrieved(excerpts=tuple(dict.fromkeys(excerpts)))


@researcher.accept
def brings_only_what_was_asked(retrieved: Retrieved, request: Request) -> Iterator[Reason]:
    excerpts = retrieved.excerpts
    if len(set(excerpts)) < len(excerpts) or (excerpts and not request.collections):
        yield _UNASKED()


@role(reads=["draft", "sources"], delegates=[judge], never="take a claim for true because it is plausible")
def examiner(request: Request, draft: DraftText, retrieved: Retrieved, step: Step) -> Findings:
    """Give each claim a verdict, with its reason and its passage."""
    sources = [step.open(file) for file in request.sources]
    findings = _checker(request.entailer, step).check_text(draft.text, [*sources, *retrieved.excerpts])
    for source in (step.open(request.draft), *sources):
        for note in source.document().notes:
            step.leave_open(_UNREAD(file=source.name, note=note))
    if undecided := sum(finding.verdict == "undecided" for finding in findings):
        step.leave_open(_UNDECIDED(count=undecided))
    return Findings(claims=tuple(findings))


@role(delegates=[judge], never="check a hypothesis against another pair's premise")
def pair_examiner(given: Pairs, step: Step) -> Findings:
    pairs = ((pair.hypothesis, [pair.premise]) for pair in given.pairs)
    return Findings(claims=tuple(_checker(given.entailer, step).check_each(pairs)))


@examiner.accept
@pair_examiner.accept
def cites_what_it_rules_on(findings: Findings) -> Iterator[Reason]:
    for finding in findings.claims:
        if finding.verdict in ("supported", "contradicted") and not finding.citations:
            yield _UNCITED(text=finding.text, verdict=finding.verdict)


@role(never="fill a gap, or write words of its own")
def writer(draft: DraftText, findings: Findings) -> Report:
    """Mark each change in the draft."""
    return Report(claims=findings.claims, revised=revise(draft.text, findings.claims))


@writer.accept
def keeps_the_findings(report: Report, draft: DraftText, findings: Findings) -> Iterator[Reason]:
    is_sound = all(finding.verdict == "supported" for finding in findings.claims)
    if report.claims != findings.claims or (is_sound and report.revised != draft.text):
        yield _REWRITTEN()


factcheck = Flow(
    "factcheck",
    roles=[reader, researcher, examiner, writer],
    goal=Report,
    purpose="Say of each claim in a draft whether its sources back it, and revise the draft.",
    budget=_BUDGET,
    owner="author",
)
factcheck_pairs = Flow("factcheck-pairs", roles=[pair_examiner], goal=Findings, budget=_BUDGET, owner="author")


@factcheck.intake
def admit(request: Request, step: Step) -> Profile:
    """Refuse what cannot be read before a case opens."""
    if not (request.sources or request.collections):
        raise _NO_SOURCES(file=request.draft.name)
    if sum(1 for _ in claims_in(text_of(step.open(request.draft)))) > _MOST_CLAIMS:
        raise _TOO_LONG(file=request.draft.name, limit=_MOST_CLAIMS)
    for file in request.sources:
        step.open(file).document()
    for name in request.collections:
        if not step.documents(name, at=request.at or step.now()):
            raise _EMPTY_COLLECTION(name=name)
    return Profile()


def _checker(entailer: str | None, step: Step) -> Checker:
    return Checker(judge=judge_of(step), entailer=LocalEntailer(entailer) if entailer else None, progress=step.progress)
