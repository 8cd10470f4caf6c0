"""A language model's reading of the sentences that code did not understand, held to their words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field

from lastro import CannotTell, Citation, Step, Value
from lastro.checking import Checker, judge_of
from lastro.flows.audit.chart.entries import Act, Entry, Item
from lastro.flows.audit.chart.items import Catalogue
from lastro.flows.audit.chart.sentences import NotUnderstood, chosen, units_in
from lastro.flows.audit.chart.tokens import tokens_of
from lastro.patterns import model_role

CLASSIFICATION = "restricted"
"""A chart is health data, whatever the knowledge base would call a file."""


class Question(Value):
    item: str
    sentence: str


class Told(Value):
    status: Literal["given", "not_given"]
    name: str = Field(description="The item's name, copied from the sentence.")
    dose: str = Field(description='The dose or quantity, copied from the sentence, as "2 g". Empty if it has none.')
    time: str = Field(description='The time, copied from the sentence, as "14h". Empty if it has none.')


class Answer(Value):
    doses: tuple[Told, ...] = Field(min_length=1)


@model_role(never="judge the bill, or infer what the sentence does not state", optional=True)
def interpreter(question: Question) -> Answer | CannotTell:  # type: ignore[empty-body]
    """The sentence is from a Brazilian patient's chart. List each time that it says the item was given, done or used,
    and each time that it says it was not.

    You cannot tell if it only orders, plans, offers or supposes it, if it speaks of another day, patient or place of
    care, or if it does not say how many times.
    """


def interpret(entries: Sequence[Entry], items: Sequence[Item], step: Step) -> dict[Entry, list[Entry]]:
    """What takes the place of each entry whose every dose the claim checker finds in its sentence."""
    described = {item.code: item for item in items}
    asked = {
        entry: step.delegate(interpreter, Question(item=described[entry.code].description, sentence=_sentence(entry)))
        for entry in entries
    }
    answers = {entry: answer for entry, each in asked.items() if isinstance(answer := each.result(), Answer)}
    read = {}
    for entry, answer in answers.items():
        try:
            read[entry] = [_entry(told, entry, described[entry.code]) for told in answer.doses]
        except NotUnderstood:
            continue
    claims = [(entry, _claim(told)) for entry in read for told in answers[entry].doses]
    findings = Checker(judge=judge_of(step)).check_each((claim, [_whole(entry)]) for entry, claim in claims)
    failed = {entry for (entry, _), finding in zip(claims, findings, strict=True) if finding.verdict != "supported"}
    return {entry: found for entry, found in read.items() if entry not in failed}


def _entry(told: Told, entry: Entry, item: Item) -> Entry:
    """The model points at words. Code matches the item, and does the arithmetic."""
    whole = _whole(entry)
    if not all(whole.quoting(words).is_quoted_in(whole.quote) for words in (told.name, told.dose, told.time) if words):
        raise NotUnderstood
    catalogue = Catalogue([item])
    tokens = catalogue.marked(tokens_of(whole.quote))
    mention = next((each.value for each in catalogue.marked(tokens_of(told.name)) if each.kind == "item"), None)
    times = [each.value for each in tokens_of(told.time) if each.kind == "time"]
    if not (mention and mention.candidates) or len(times) != bool(told.time):
        raise NotUnderstood
    units = units_in(tokens_of(told.dose), chosen(mention, tokens), counted=True)
    if told.status == "given" and item.drug and units is None:
        raise NotUnderstood
    act = Act.GIVEN if told.status == "given" else Act.WITHHELD
    return replace(entry, act=act, at=times[0] if times else None, units=units, read_by="model", readable=False)


def _claim(told: Told) -> str:
    verb = "foi administrado" if told.status == "given" else "não foi administrado"
    return " ".join(filter(None, (told.name, told.dose, verb, told.time and f"às {told.time}"))) + "."


def _sentence(entry: Entry) -> str:
    return " ".join(citation.quote for citation in entry.citations)


def _whole(entry: Entry) -> Citation:
    return entry.citations[0].quoting(_sentence(entry))
