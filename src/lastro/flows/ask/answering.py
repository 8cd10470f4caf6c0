"""Intent, entity, retrieval, freshness, answer."""

from dataclasses import replace

from lastro import Lastro, Problem, Reason, Wording
from lastro.facts import FactHit, When
from lastro.flows.ask.from_facts import Teller, statement
from lastro.flows.ask.question import Name, Question, read
from lastro.flows.ask.reply import Reply, Statement
from lastro.flows.ask.subjects import Subjects, resolve
from lastro.flows.permit.base import PERMIT, Base, code_of
from lastro.flows.permit.evidence import DISPUTE, sides_of
from lastro.flows.permit.times import first_instant
from lastro.flows.permit.words import DECISION
from lastro.formats import fold

_LONGEST = 2000
_MOST_PASSAGES = 5
_MOST_CHOICES = 10

_NO_QUESTION = Problem(
    "ask_no_question",
    en=("A question needs words, and at most {most} characters.", 'For example: lastro ask "Is WP-10231 blocked?"'),
    pt=(
        "A pergunta precisa de palavras, e de até {most} caracteres.",
        'Por exemplo: lastro ask "Qual o status da WP-1?"',
    ),
)
_WHICH = Wording(
    "ask.which",
    en='Who is "{name}": {choices}? Ask again with the full name or the id.',
    pt='Quem é "{name}": {choices}? Pergunte de novo com o nome completo ou a matrícula.',
)
_WHO = Wording(
    "ask.who",
    en="Who is it about? Name the person or the permit, or give --about.",
    pt="De quem se trata? Cite a pessoa ou a permissão, ou use --about.",
)
_NOT_UNDERSTOOD = Wording(
    "ask.not_understood",
    en='"{words}" was not understood, so what follows may not answer the question. Ask again in other words.',
    pt='"{words}" não foi entendido, e o que segue pode não responder à pergunta. Pergunte com outras palavras.',
)
_NO_LISTS = Wording(
    "ask.no_lists",
    en="A question cannot list people. Name the person or the permit. `lastro permit expiring` lists what runs out"
    " soon, and `lastro permit watch` the permits affected by what has.",
    pt="Uma pergunta não lista pessoas. Cite a pessoa ou a permissão. `lastro permit expiring` lista o que vai vencer,"
    " e `lastro permit watch`, as permissões afetadas pelo que venceu.",
)
_NOBODY = Wording(
    "ask.nobody",
    en='There is no record of a person or a permit called "{name}".',
    pt='Não há registro de pessoa ou permissão chamada "{name}".',
)
_NOTHING_ON = Wording(
    "ask.nothing_on", en="There is no evidence of that for {who}.", pt="Não há evidência disso para {who}."
)
_NOTHING = Wording(
    "ask.nothing", en="The base has no evidence that answers this.", pt="A base não tem evidência que responda a isto."
)
_ON = Wording("ask.on", en="On {day:date}:", pt="Em {day:date}:")
_BY_TODAY = Wording(
    "ask.by_today",
    en="This is what is known today about that time. For what was known then, use --known-at.",
    pt="Isto é o que se sabe hoje sobre aquela data. Para o que se sabia na época, use --known-at.",
)
_FACT = Wording("ask.fact", en="{what}: {value}", pt="{what}: {value}")
_DROPPED = Wording(
    "ask.dropped", en="A sentence of the model was left out. {why}", pt="Uma frase do modelo foi retirada. {why}"
)
_NOT_WRITTEN = Wording(
    "ask.not_written",
    en="The model gave no answer that the passages back, so here they are.",
    pt="O modelo não deu resposta que os trechos sustentem, e por isso eles vão aqui.",
)


def ask(
    lastro: Lastro, text: str, *, about: str | None = None, at: When | None = None, known_at: When | None = None
) -> Reply:
    """`about` is the person or the permit that "he" or "it" stands for. A time in the question counts from `at`."""
    if len(text) > _LONGEST or not any(map(str.isalnum, text)):
        raise _NO_QUESTION(most=_LONGEST)
    asking = lastro.knowledge.asking(text, at=at, known_at=known_at)
    reply = _reply(lastro, Base.of(lastro, at, known_at), text, about)
    asking.record_answer(
        reply.outcome,
        ((each.text, each.citations) for each in reply.statements),
        how=reply.how,
        at=reply.at,
        consulted=reply.consulted,
        subjects=reply.subjects,
        case=reply.case,
    )
    return reply


def _reply(lastro: Lastro, base: Base, text: str, about: str | None) -> Reply:
    question = read(text, base.moment.date())
    if question.asks_for_a_list:
        return Reply("clarify", (Statement(_NO_LISTS()),))
    ids: tuple[str, ...] = ()
    if question.intent:
        named = (*question.names, *([Name(tuple(about.split()), is_proper=True)] if about and about.strip() else ()))
        subjects = resolve(base, named)
        ids = (*subjects.found, *(each.id for _, choices in subjects.unclear for each in choices))
        if reply := _from_facts(lastro, base, question, subjects):
            return replace(reply, intent=question.intent, subjects=ids)
    then = base.on(question.period.last) if question.period else base
    return replace(_from_documents(lastro, then, text), subjects=ids)


def _from_facts(lastro: Lastro, base: Base, question: Question, subjects: Subjects) -> Reply | None:
    if subjects.other_words and not (question.topics or question.codes or question.intent == "reasons"):
        return None  # the status of a payment is not that of a training
    for name, choices in subjects.unclear:
        listed = [f"{each.name} ({code_of(each.id)})" if each.name else each.id for each in choices[:_MOST_CHOICES]]
        return Reply("clarify", (Statement(_WHICH(name=name.text, choices=listed)),), choices=tuple(choices))
    unknown = tuple(Statement(_NOBODY(name=each.text)) for each in subjects.unknown)
    if not subjects.found:
        if question.has_pronoun and question.topics and not unknown:
            return Reply("clarify", (Statement(_WHO()),))
        is_general = all(_is_in_documents(lastro, base, each) for each in subjects.unknown)
        return None if is_general else Reply("no_evidence", unknown)
    times = _times(base, question)
    told = [[Teller(lastro, then, question).tell(subject) for subject in subjects.found] for then in times]
    if [[s.text for s in each] for each in told[0]] == [[s.text for s in each] for each in told[-1]]:
        times, told = times[-1:], told[-1:]
    statements: list[Statement] = []
    for then, answers in zip(times, told, strict=True):
        statements += [Statement(_ON(day=then.moment.date()))] * (question.intent != "history")
        statements += _decisions(answers)
        for subject, answer in zip(subjects.found, answers, strict=True):
            statements += answer or [Statement(_NOTHING_ON(who=base.name(subject)))]
    is_hindsight = question.intent != "history" and times[-1].moment < base.now and not times[-1].known_at
    reply = Reply(
        "answered" if any(map(any, told)) else "no_evidence",
        (*unknown, *statements),
        at=times[-1].moment,
        notes=(_BY_TODAY(),) * is_hindsight,
    )
    if not subjects.other_words:
        return reply
    caveat = Statement(_NOT_UNDERSTOOD(words=", ".join(each.text for each in subjects.other_words)))
    is_whole = all(each.startswith(f"{PERMIT}:") for each in subjects.found)  # a decision rests on every check
    return replace(reply, outcome=reply.outcome if is_whole else "clarify", statements=(caveat, *reply.statements))


def _decisions(answers: list[list[Statement]]) -> list[Statement]:
    """Of several permits, all before the reasons of any, or the first one's would be read as the answer."""
    codes = {each.code for each in DECISION.values()}
    found = [each for answer in answers for each in answer if each.text.code in codes]
    return found if len(found) > 1 else []


def _is_in_documents(lastro: Lastro, base: Base, name: Name) -> bool:
    """A capitalised word may as well be a term of some norm."""
    found = lastro.search(name.text, at=base.at, known_at=base.known_at, mode="lexical", limit=1, recorded=False)
    return any(fold(name.text) in fold(hit.citation.quote) for hit in found.hits if not isinstance(hit, FactHit))


def _times(base: Base, question: Question) -> list[Base]:
    """A period is answered for its start and its end, since things may have changed within it."""
    if not (period := question.period) or question.intent == "history":
        return [base]
    instants = [period.last] if period.first == period.last else [first_instant(period.first, base.zone), period.last]
    is_then = question.as_known_then and not base.known_at
    return [base.on(each, known_at=each if is_then else None) for each in instants]


def _from_documents(lastro: Lastro, base: Base, text: str) -> Reply:
    found = lastro.search(text, at=base.at, known_at=base.known_at, limit=_MOST_PASSAGES, recorded=False)
    consulted, nothing = tuple(hit.citation for hit in found.hits), (Statement(_NOTHING()),)
    reply = Reply("no_evidence", nothing, "passages", at=base.moment, notes=found.notes, consulted=consulted)
    if not found.answered:
        return reply
    statements = tuple(
        _fact(lastro, base, hit)
        if isinstance(hit, FactHit)
        else Statement(Reason.of(hit.citation.quote), (hit.citation,))
        for hit in found.hits
    )
    reply = replace(reply, outcome="answered", statements=statements)
    passages = [hit.citation for hit in found.hits if not isinstance(hit, FactHit)]
    if not (lastro.model and passages):
        return reply

    from lastro.flows.ask.writing import Brief, written_answer

    case = lastro.run(written_answer, Brief(question=text, passages=tuple(passages)))
    kept, dropped = (case.result.kept, case.result.dropped) if case.result else ((), ())
    notes = (*reply.notes, *(_DROPPED(why=each) for each in dropped), *(each.reason for each in case.open_points))
    if not kept:
        return replace(reply, notes=(_NOT_WRITTEN(), *notes), case=case.id)
    written = tuple(Statement(Reason.of(each.text), (each.citation,)) for each in kept)
    return replace(reply, statements=written, how="model", notes=notes, case=case.id)


def _fact(lastro: Lastro, base: Base, hit: FactHit) -> Statement:
    what, answer = hit.record.locator, hit.answer
    if answer.status == "conflict":
        return statement(lastro, base, DISPUTE(what=what, sides=sides_of(answer.evidence)), answer.cite())
    return statement(lastro, base, _FACT(what=what, value=hit.record.value), [hit.citation])
