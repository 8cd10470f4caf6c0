"""The rules as files: those that ship, and a site's own, which are kept as facts and replace them norm by norm."""

import os
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from lastro import Lastro, Problem, Value, Wording
from lastro.facts import When
from lastro.flows.permit.base import Base, plain
from lastro.flows.permit.evidence import RuleRef
from lastro.flows.permit.rules import AnyRule
from lastro.flows.permit.rules.rule import Code, Dated, Rule
from lastro.formats import fault_of, load_yaml
from lastro.readers import Source, files_under
from lastro.reports import write_files

SITE = "site"
KEPT_AS = "permitRules:site"
SOURCE = {
    "sourceId": "permit-rules",
    "sourceType": "USER",
    "authorityLevel": "VERIFIED",
    "freshness": "2y",
    "owner": "safety",
}

_INVALID = Problem(
    "permit_rules_invalid",
    en=("{file}, at {place}: {cause}.", "Mend it. `lastro permit rules --out DIR` writes the rules in force."),
    pt=("{file}, em {place}: {cause}.", "Corrija. `lastro permit rules --out PASTA` grava as regras em vigor."),
)
_SAME_NORM = Wording("permit.rules_same_norm", en="another file is also {norm}", pt="outro arquivo também é {norm}")
_NO_ACTIVITY = Wording(
    "permit.rules_no_activity",
    en="no file has {code} among its `activities`",
    pt="nenhum arquivo tem {code} entre as suas `activities`",
)
_GAP = Problem(
    "permit_rules_gap",
    en=(
        "The file for {norm} replaces the whole norm, and has no rule in force today for {items}.",
        "Keep each rule, with `until`, up to the start of its successor. To drop one, list its item in `waives`.",
    ),
    pt=(
        "O arquivo de {norm} substitui a norma inteira, e não tem regra em vigor hoje para {items}.",
        "Mantenha cada regra, com `until`, até o início da sucessora. Para dispensar uma, ponha o item em `waives`.",
    ),
)
_NO_FILES = Problem(
    "permit_rules_absent",
    en=("{path} has no .yaml file.", "Start from `lastro permit rules --out DIR`."),
    pt=("{path} não tem arquivo .yaml.", "Comece por `lastro permit rules --out PASTA`."),
)
_UNSIGNED = Problem(
    "permit_rules_unsigned",
    en=("Someone must answer for the rules.", "Give --by NAME."),
    pt=("Alguém deve responder pelas regras.", "Informe --by NOME."),
)


class Edition(Dated):
    name: str


class Policy(Value):
    model_config = ConfigDict(extra="forbid")

    anniversary_counts: bool
    open_statuses: tuple[Code, ...]
    closed_statuses: tuple[Code, ...]
    active_statuses: tuple[Code, ...]
    inactive_statuses: tuple[Code, ...]


class Norm(Value):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    norm: str = Field(pattern=r"^[\w-]{1,60}$")
    editions: tuple[Edition, ...] = Field(min_length=1)
    activities: dict[Code, tuple[Code, ...]] = Field(default_factory=dict)
    """The activities that it brings in, each with its other names."""
    scope: tuple[Code, ...] = Field((), alias="for")
    policy: Policy | None = None
    rules: tuple[AnyRule, ...]
    waives: tuple[str, ...] = ()
    """The items of the shipped file that it leaves out on purpose."""

    @model_validator(mode="after")
    def _has_policy_in_its_place(self) -> Self:
        if (self.norm == SITE) != (self.policy is not None):
            raise ValueError("`policy` belongs in the file whose norm is `site`, which must have it")
        return self

    def edition_on(self, day: date) -> Edition | None:
        return max((each for each in self.editions if each.holds_on(day)), key=lambda each: each.first, default=None)

    def covers(self, rule: Rule, activities: set[str]) -> bool:
        scope = rule.activities or self.scope
        return not activities.isdisjoint(scope) if scope else bool(activities)


class InForce(NamedTuple):
    norm: Norm
    rule: AnyRule
    ref: RuleRef


class Rulebook:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = dict(sorted(texts.items()))
        self.norms = [_parse(f"{name}.yaml", text) for name, text in self.texts.items()]
        self.policy = next(each.policy for each in self.norms if each.policy)

    @classmethod
    def of(cls, base: Base) -> Self:
        own = {name: each.value for name, each in base.about(KEPT_AS).items() if isinstance(each.value, str)}
        return cls(_shipped() | own)

    def activity(self, name: str) -> str | None:
        named = (
            code for norm in self.norms for code, others in norm.activities.items() if plain(name) in (code, *others)
        )
        return next(named, None)

    def on(self, day: date) -> Iterator[InForce]:
        for norm in self.norms:
            if edition := norm.edition_on(day):
                for rule in filter(lambda each: each.holds_on(day), norm.rules):
                    yield InForce(
                        norm, rule, RuleRef(norm=norm.norm, item=rule.item, edition=edition.name, says=rule.says)
                    )

    def gaps(self, day: date, activities: set[str]) -> list[RuleRef]:
        """The shipped rules for these activities that, on that day, are neither replaced nor waived."""

        def asked(book: Rulebook) -> dict[tuple[object, ...], RuleRef]:
            return {
                (norm.norm, activity, *rule.matter): ref
                for norm, rule, ref in book.on(day)
                for activity in sorted(activities)
                if norm.covers(rule, {activity})
            }

        kept, waived = asked(self), {(norm.norm, item) for norm in self.norms for item in norm.waives}
        dropped = (ref for matter, ref in asked(Rulebook(_shipped())).items() if matter not in kept)
        return list(dict.fromkeys(ref for ref in dropped if (ref.norm, ref.item) not in waived))

    def periods(self, day: date) -> dict[str, tuple[int, RuleRef]]:
        """For each training, the fewest months that any rule gives it."""
        found = [(f"training:{r.course}", (r.months, ref)) for _, r, ref in self.on(day) if r.check == "training"]
        return dict(sorted(found, key=lambda each: -each[1][0]))

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        return write_files(folder, {f"{name}.yaml": text.encode() for name, text in self.texts.items()})


def rules_of(lastro: Lastro, at: When | None = None) -> tuple[Rulebook, date]:
    """With the day that `at` stands for."""
    base = Base.of(lastro, at)
    return Rulebook.of(base), base.moment.date()


def adopt_rules(lastro: Lastro, path: str | os.PathLike[str], *, by: str) -> list[str]:
    """Make a file or a folder the site's rules, all or none. Gives the norms that changed."""
    if not by.strip():
        raise _UNSIGNED()
    sources = [Source.read(each) for each in files_under([path]) if each.suffix.lower() in (".yaml", ".yml")]
    if not sources:
        raise _NO_FILES(path=path)
    base, texts = Base.of(lastro), dict[str, str]()
    for source in sources:
        if (name := _parse(source.name, source.text).norm) in texts:
            raise _INVALID(file=source.name, place="norm", cause=_SAME_NORM(norm=name))
        texts[name] = source.text.replace("\r\n", "\n")
    before = Rulebook.of(base).texts
    _check_activities(book := Rulebook(before | texts))
    if gaps := book.gaps(base.moment.date(), {code for norm in book.norms for code in norm.activities}):
        raise _GAP(norm=gaps[0].norm, items=list(dict.fromkeys(ref.item for ref in gaps if ref.norm == gaps[0].norm)))
    own = {name: text for name, text in texts.items() if text != before.get(name) or name in base.about(KEPT_AS)}
    lastro.sources.add([SOURCE])
    record = {"type": "BUSINESS_RULE", "subjectId": KEPT_AS, "owner": by, "observedAt": lastro.now().isoformat()}
    records = [record | {"predicate": name, "object": text} for name, text in own.items()]
    for refusal in lastro.facts.add(records, source=SOURCE["sourceId"], reinstate=True).refused:
        raise refusal.error
    return sorted(name for name, text in own.items() if text != before.get(name))


def _check_activities(book: Rulebook) -> None:
    """A misspelt activity would switch its rule off."""
    known = {code for norm in book.norms for code in norm.activities}
    for norm in book.norms:
        for code in sorted({*norm.scope, *(code for rule in norm.rules for code in rule.activities)} - known):
            raise _INVALID(file=f"{norm.norm}.yaml", place="for", cause=_NO_ACTIVITY(code=code))


@cache
def _shipped() -> dict[str, str]:
    found = files("lastro.flows.permit").joinpath("norms").iterdir()
    return {each.name.removesuffix(".yaml"): each.read_text("utf-8") for each in found}


@cache
def _parse(file: str, text: str) -> Norm:
    given: Any = load_yaml(file, text)
    try:
        return Norm.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        place = " > ".join(str(each + 1 if isinstance(each, int) else each) for each in first["loc"])
        raise _INVALID(file=file, place=place or "norm", cause=fault_of(first)) from None
