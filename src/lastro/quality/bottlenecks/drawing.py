"""A study in words, as rows for a table and as a page."""

from collections.abc import Iterator

from lastro.core.wording import Language, Reason, Wording
from lastro.quality.bottlenecks.kinds import Kind
from lastro.quality.bottlenecks.study import Study
from lastro.quality.figures import NO_DATA, duration, number, over, percent

TITLE = Wording("bottlenecks.title", en="Bottlenecks in {file}", pt="Gargalos em {file}")
COLUMNS = Wording(
    "bottlenecks.columns",
    en="Step|Time lost|Median wait|90% wait up to|Median work|Came back|Cases|A day",
    pt="Etapa|Tempo perdido|Espera mediana|90% esperam até|Trabalho mediano|Retrabalho|Casos|Por dia",
)
KIND_COLUMNS = Wording(
    "bottlenecks.kind_columns",
    en="Step|Owner|System|Nature|Data can be queried|Result can be checked|For an agent",
    pt="Etapa|Responsável|Sistema|Natureza|Dado consultável|Resultado conferível|Para um agente",
)
WAITING = Wording("bottlenecks.waiting", en="waiting", pt="espera")
REDOING = Wording("bottlenecks.redoing", en="work done again", pt="trabalho refeito")
METHOD = Wording(
    "bottlenecks.method",
    en="A wait is calendar time, nights and weekends included, in which nobody worked on the case before the step. "
    "The wait before a case's first step is not in the log.",
    pt="Espera é o tempo corrido, com noites e fins de semana, em que ninguém trabalhou no caso antes da etapa. "
    "A espera antes da primeira etapa de um caso não consta do registro.",
)
_SPAN = Wording(
    "bottlenecks.span",
    en="Cases: {cases:number}, from {first:date} to {last:date}. {finding}",
    pt="Casos: {cases:number}, de {first:date} a {last:date}. {finding}",
)
_WORST = Wording(
    "bottlenecks.worst",
    en="“{step}” loses the most time: {percent:number}% of all waiting and rework.",
    pt="“{step}” é onde mais se perde tempo: {percent:number}% de toda a espera e retrabalho.",
)
_NOTHING_LOST = Wording(
    "bottlenecks.nothing_lost",
    en="The log shows no waiting and no rework.",
    pt="O registro não mostra espera nem retrabalho.",
)
_UNDESCRIBED = Wording(
    "bottlenecks.undescribed",
    en="Times do not tell which steps suit an agent. For that, give a table of steps with the columns step, owner, "
    "system, nature, queryable and checkable.",
    pt="Os tempos não dizem quais etapas servem a um agente. Para isso, informe uma tabela de etapas com as colunas "
    "etapa, responsável, sistema, natureza, consultável e conferível.",
)
_WORDS = {
    value: Wording(f"bottlenecks.kind.{str(value).lower()}", en=english, pt=portuguese)()
    for value, english, portuguese in (
        (None, "not stated", "não informado"),
        (True, "yes", "sim"),
        (False, "no", "não"),
        ("rule", "rule", "regra"),
        ("judgement", "judgement", "julgamento"),
        ("lookup", "lookup", "consulta"),
        ("candidate", "candidate", "candidata"),
        ("needs_no_agent", "needs none", "dispensa"),
        ("lacks_evidence", "lacks evidence", "falta evidência"),
        ("unknown", "cannot tell", "não se sabe"),
    )
}
_MOST_NAMES = 3


def headline(study: Study) -> Reason:
    worst = study.steps[0]
    finding = _WORST(step=worst.name, percent=percent(worst.lost / study.lost)) if study.lost else _NOTHING_LOST()
    return _SPAN(cases=study.cases, first=study.first_day, last=study.last_day, finding=finding)


def rows(study: Study) -> Iterator[list[Reason]]:
    """Under `COLUMNS`."""
    for step in study.steps:
        yield [
            Reason.of(step.name),
            duration(step.lost) if step.wait.each or step.redone else NO_DATA(),
            over(duration(step.wait.median), len(step.wait.each)) if step.wait.each else NO_DATA(),
            duration(step.wait.p90),
            duration(step.work.median),
            step.rework.words,
            number(step.cases),
            number(step.cases / study.days),
        ]


def kind_rows(study: Study) -> list[list[Reason]]:
    """Under `KIND_COLUMNS`. There are none unless something was said of some step."""
    if all(step.kind == Kind() for step in study.steps):
        return []
    return [[Reason.of(step.name), *_described(step.kind)] for step in study.steps]


def notes(study: Study) -> list[Reason]:
    return [*study.notes, METHOD(), *([] if kind_rows(study) else [_UNDESCRIBED()])]


def _described(kind: Kind) -> Iterator[Reason]:
    for names in (kind.owners, kind.systems):
        more = f" +{len(names) - _MOST_NAMES}" if len(names) > _MOST_NAMES else ""
        yield Reason.of(", ".join(names[:_MOST_NAMES]) + more) if names else _WORDS[None]
    yield from (_WORDS[each] for each in (kind.nature, kind.queryable, kind.checkable, kind.verdict))


def bars(study: Study) -> list[tuple[float, float]]:
    """Each step's waiting and rework, as shares of the longest bar."""
    longest = study.steps[0].lost or 1
    return [(step.waited / longest, step.redone / longest) for step in study.steps]


def page(study: Study, language: Language = "en") -> str:
    from lastro.reports import Words, render_page

    return render_page(
        "lastro.quality.bottlenecks",
        Words(language),
        title=TITLE(file=study.file).say(language),
        headline=headline(study).say(language),
        columns=COLUMNS().say(language).split("|"),
        rows=[[cell.say(language) for cell in row] for row in rows(study)],
        kind_columns=KIND_COLUMNS().say(language).split("|"),
        kind_rows=[[cell.say(language) for cell in row] for row in kind_rows(study)],
        bars=bars(study),
        legend=(WAITING().say(language), REDOING().say(language)),
        notes=[note.say(language) for note in notes(study)],
    )
