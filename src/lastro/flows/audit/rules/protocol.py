"""What a clinical protocol puts in question. The answer is always a person's."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from math import ceil

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.bill import add, within
from lastro.flows.audit.cells import brazilian
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.documents import ABSENCES
from lastro.flows.audit.evidence import Status
from lastro.flows.audit.rules.frame import Audit, Left, Outcome, Pass, Prepared, Propose, Refuse, Skip, Stage, rule

_NUMBERS = {"um": 1, "uma": 1, "dois": 2, "duas": 2, "tres": 3, "quatro": 4, "cinco": 5, "seis": 6, "sete": 7}
_MILLIGRAMS = {"g": Decimal(1000), "mg": Decimal(1), "mcg": Decimal("0.001")}
_COUNT = rf"(?P<count>\d{{1,3}}(?:\.\d{{3}})+|\d{{1,6}}(?:,\d{{1,3}})?|{'|'.join(_NUMBERS)})"
_AT_MOST = (
    r"\b(?:no maximo|maxim[oa](?: diari[oa])?(?: e)?|limitad[oa]s? a|limite"
    r"|nao (?:\w+ ){0,5}(?:ultrapass\w+|exced\w+|mais)|apenas|somente|ate)(?: de|:)? "
)
_A_DAY = r"(?: ?/ ?dia| (?:por|ao) dia| diari[oa]s| em 24 ?h)"
_MOST_UNITS = re.compile(rf"{_AT_MOST}{_COUNT} (?:ampola|frasco|frascos?-ampola|comprimido|unidade|bolsa)s?{_A_DAY}")
_MOST_MASS = re.compile(rf"{_AT_MOST}{_COUNT} ?(?P<unit>g|mg|mcg){_A_DAY}")
_MOST_DOSES = re.compile(rf"{_AT_MOST}{_COUNT} (?:doses?|vez|vezes)\b(?P<daily>{_A_DAY})?|\bdose unica\b")
_LONGEST = re.compile(
    rf"(?:{_AT_MOST}|suspender (?:\w+ ){{0,3}}(?:em|apos) ){_COUNT} ?(?P<unit>dias?|horas|h)\b(?! (?:antes|da incisao))"
)
_STRENGTH = re.compile(r"(?<![\d.,])(\d{1,3}(?:\.\d{3})+|\d{1,6}(?:,\d{1,3})?) ?(g|mg|mcg)\b(?! ?/)", re.IGNORECASE)
_USING = r"(?:us[ae]r?\b|usad|utiliz|administr|prescr|indic|recomend|solicit|realiz|colh|permit|autoriz|cobert)"
_FORBIDDEN = re.compile(
    rf"\bnao (?:(?:se|e|sao|esta|estao|deve|devem|ser|ha|tem) )*{_USING}|\bcontra-?indicad|\b(?:vedad|proibid)[oa]"
)
_THE_EXCEPTION = re.compile(r"alerg|hipersensib|gesta|insuficiencia|\bem caso|\bpacientes? com\b|\bmais de\b|\bbolus\b")
"""A ban for a few patients, or on one way of giving it, casts no doubt on the usual case."""
_CONDITIONAL = re.compile(
    r"\b(?:somente|apenas|exclusivamente|so) (?:\w+ ){0,4}(?:se|em|para|quando|apos|com|mediante|n[oa]s?)\b"
    r"|\b(?:restrit[oa]s?|reservad[oa]s?|reservar|mediante)\b"
    r"|\b(?:exige|requer)\w* (?:\w+ )?(?:justific|parecer|autoriz)"
)

UNREAD_PROTOCOL = Wording("audit.unread_protocol", en="{files} could not be read.", pt="Não foi possível ler {files}.")
RESTRICTED = Wording(
    "audit.restricted",
    en="The cited protocol advises against this item, or sets a condition for it.",
    pt="O protocolo citado desaconselha este item, ou impõe uma condição para ele.",
)
ABOVE_THE_PROTOCOL = Wording(
    "audit.above_the_protocol",
    en="The cited protocol sets a limit, which would leave {kept:number} of this line's {quantity:number}.",
    pt="O protocolo citado fixa um limite, que deixaria {kept:number} de {quantity:number} nesta linha.",
)
CLINICAL_QUESTION = doubts.doubt(
    "clinical_question",
    to=doubts.AUDITOR,
    en=(
        "Only a clinical auditor can say whether it applies to this patient.",
        "a protocol puts the item in question. Have a doctor or a nurse read the cited passage and the chart.",
    ),
    pt=(
        "Só um auditor clínico pode dizer se isso vale para este paciente.",
        "um protocolo põe o item em questão. Peça a um médico ou enfermeiro que leia o trecho citado e o prontuário.",
    ),
)


@rule("R33", Stage.PERSON)
def within_the_protocol(audit: Audit) -> Prepared:
    background = audit.evidence.background
    if not background.protocols:
        return Skip(ABSENCES["protocol"]())
    guidance = defaultdict(list)
    for each in background.guidance:
        guidance[each.code].append(each)
    days = defaultdict(set)
    for use in audit.evidence.uses if guidance else ():
        for line in (audit.bill.lines[index] for index in use.lines):
            if line.day and line.code in guidance and any(event.done for event in use.events):
                days[line.guide, line.code].add(line.day)

    def check(claim: Claim, left: Left) -> Outcome:
        line = claim.line
        said = [
            each for each in guidance.get(line.code, ()) if line.day and within(line.day, each.first_day, each.last_day)
        ]
        limits = [
            (limit, each)
            for each in said
            if (limit := _limit(each.sentence, claim, sorted(days[line.guide, line.code]))) is not None
        ]
        if limits:
            limit, strictest = min(limits, key=lambda pair: pair[0])
            if (kept := max(limit - claim.taken, Decimal(0))) < left.quantity:
                reason = ABOVE_THE_PROTOCOL(kept=kept, quantity=left.quantity)
                refusal = left.cut_to(kept, catalogue.OUTSIDE_PROTOCOL, reason, grounds=(strictest.citation,))
                return Propose(refusal, CLINICAL_QUESTION())
        limiting = [each for _, each in limits]
        if against := [each.citation for each in said if each not in limiting and _restricts(each.sentence)]:
            return Propose(
                Refuse(catalogue.OUTSIDE_PROTOCOL, RESTRICTED(), grounds=(*against[:3],)), CLINICAL_QUESTION()
            )
        if limiting:
            return Pass(grounds=(limiting[0].citation,))
        return Skip(UNREAD_PROTOCOL(files=background.unread_protocols)) if background.unread_protocols else None

    return check


def _restricts(sentence: str) -> bool:
    return bool(_CONDITIONAL.search(sentence) or (_FORBIDDEN.search(sentence) and not _THE_EXCEPTION.search(sentence)))


def _limit(sentence: str, claim: Claim, days: Sequence[date]) -> Decimal | None:
    """The most billed units that the sentence allows on the line's day, given the days on which the item was used."""
    day, limits = claim.line.day or date.min, []
    if match := _MOST_UNITS.search(sentence):
        limits.append(_count(match["count"]))
    if (match := _MOST_MASS.search(sentence)) and (strength := _strength(claim.line.description)):
        limits.append(Decimal(ceil(_count(match["count"]) * _MILLIGRAMS[match["unit"]] / strength)))
    if (match := _MOST_DOSES.search(sentence)) and claim.record.done:
        # A dose may take several vials, so each of the chart's rows is one dose, whatever its quantity.
        earlier = 0 if match["daily"] or "dose unica diaria" in sentence else sum(each < day for each in days)
        doses = [event.done for event in claim.record.events if event.status is Status.DONE]
        limits.append(add(doses[: max(int(_count(match["count"] or "1")) - earlier, 0)]))
    if (match := _LONGEST.search(sentence)) and days and claim.record.done:
        # A course of 24 hours, or of one day, touches two dates.
        length = _count(match["count"]) / (1 if match["unit"].startswith("d") else 24)
        limits.append(claim.record.done if (day - days[0]).days < length + 1 else Decimal(0))
    return min(limits, default=None)


def _count(written: str) -> Decimal:
    return Decimal(_NUMBERS[written]) if written in _NUMBERS else brazilian(written)


def _strength(description: str) -> Decimal | None:
    """In milligrams, where the description gives one mass and no concentration."""
    masses = _STRENGTH.findall(description)
    return _count(masses[0][0]) * _MILLIGRAMS[masses[0][1].lower()] if len(masses) == 1 else None
