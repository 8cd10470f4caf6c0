"""All that a language model does here: word advice, and guess at mappings. It is shown no amount and no transaction."""

import re
from collections.abc import Iterator

from lastro import CannotTell, Reason, Step, Value, Wording
from lastro.flows.voucher.advice import Suggestion, Suggestions, usual_wording
from lastro.flows.voucher.closing import Closing
from lastro.flows.voucher.master import Master
from lastro.formats import Language, format_value
from lastro.patterns import model_role

_MOST_UNKNOWN = 50
_CANDIDATES = 5
_BLANK = re.compile(r"\{detail(?::(\w+))?\}")
_FIXED = re.compile(r"\{[^}]*\}|\w+(?:[._]\w++)+|\d+|R\$")

_ALTERED = Wording(
    "voucher.advice_altered",
    en="The advice on {motive} must keep exactly these placeholders and settings, and add no figure: {fixed}.",
    pt="A orientação sobre {motive} deve manter exatamente estes marcadores e ajustes, sem novos números: {fixed}.",
)
_NOT_A_CANDIDATE = Wording(
    "voucher.not_a_candidate",
    en='"{known}" is not among the candidates for "{unknown}".',
    pt='"{known}" não está entre os candidatos para "{unknown}".',
)


class Phrase(Value):
    en: str
    pt: str


class Advice(Value):
    by_motive: dict[str, Phrase]


class Candidates(Value):
    by_unknown_id: dict[str, tuple[str, ...]]


class Guesses(Value):
    by_unknown_id: dict[str, str]


class Reworded(Advice):
    pass


@model_role(never="add a step, a figure or a setting", optional=True)
def adviser(advice: Advice) -> Reworded | CannotTell:
    """Reword each piece of advice for an accounting clerk, in English and in Brazilian Portuguese.

    Keep its meaning, every {placeholder} and the name of every setting.
    """
    return CannotTell("The usual wording stands.")


@adviser.accept
def keeps_what_is_fixed(reworded: Reworded, advice: Advice) -> Iterator[Reason]:
    for motive, usual in advice.by_motive.items():
        new = reworded.by_motive.get(motive, usual)
        for before, after in ((usual.en, new.en), (usual.pt, new.pt)):
            if not after.strip() or set(_FIXED.findall(after)) != set(_FIXED.findall(before)):
                yield _ALTERED(motive=motive, fixed=_FIXED.findall(before))


@model_role(never="choose a cost centre", optional=True)
def guesser(candidates: Candidates) -> Guesses | CannotTell:
    """For each unknown employee id, name the candidate that is plainly the same id, mistyped. Leave out the others."""
    return CannotTell("There is no model to guess.")


@guesser.accept
def picks_candidates(guesses: Guesses, candidates: Candidates) -> Iterator[Reason]:
    for unknown, known in guesses.by_unknown_id.items():
        if known not in candidates.by_unknown_id.get(unknown, ()):
            yield _NOT_A_CANDIDATE(known=known, unknown=unknown)


def with_wording(closing: Closing, step: Step) -> Closing:
    """The model words the templates, and code then fills in their blanks."""
    usual = {each.motivo: Phrase(**usual_wording(each.motivo)) for each in closing.assuntos}
    reworded = step.delegate(adviser, Advice(by_motive=usual)).result() if step.model and usual else None
    if not isinstance(reworded, Reworded):
        return closing
    matters = []
    for each in closing.assuntos:
        new = reworded.by_motive.get(each.motivo, usual[each.motivo])
        advice = Reason.in_both(en=_filled(new.en, each.detalhe, "en"), pt=_filled(new.pt, each.detalhe, "pt"))
        matters.append(each.model_copy(update={"recomendacao": advice}))
    return closing.model_copy(update={"assuntos": tuple(matters)})


def with_guesses(found: Suggestions, unmapped: tuple[str, ...], master: Master, step: Step) -> Suggestions:
    """For the ids that code could not place. The cost centre is the employee's own, and never the model's word."""
    if not step.model:
        return found
    from difflib import get_close_matches

    centres: dict[str, set[str | None]] = {}
    for each in master.colaboradores:
        centres.setdefault(each.id_externo, set()).add(None if each.rateio else each.centro_custo)
    only = {name: centre for name, (centre, *others) in centres.items() if centre and not others}
    left = sorted(set(unmapped) - centres.keys() - {"", *(each.colaborador_id for each in found.mapeamentos)})
    near = {
        name: tuple(alike) for name in left[:_MOST_UNKNOWN] if (alike := get_close_matches(name, only, _CANDIDATES))
    }
    guesses = step.delegate(guesser, Candidates(by_unknown_id=near)).result() if near else None
    if not isinstance(guesses, Guesses):
        return found
    guessed = (
        Suggestion(colaborador_id=name, parecido_com=other, centro_custo=only[other], modelo=step.model.name)
        for name, other in guesses.by_unknown_id.items()
    )
    return Suggestions(mapeamentos=(*found.mapeamentos, *guessed))


def _filled(template: str, detail: str, language: Language) -> str:
    return _BLANK.sub(lambda blank: format_value(detail, blank[1] or "", language), template)
