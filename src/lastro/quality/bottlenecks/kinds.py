"""Who does each step, where, of what nature and on what evidence. Only what a person wrote down: nothing is guessed."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from lastro.core.text import fold
from lastro.core.wording import Reason, Wording
from lastro.readers import Column, Row, Source

Nature = Literal["rule", "judgement", "lookup"]
Verdict = Literal["candidate", "needs_no_agent", "lacks_evidence", "unknown"]

COLUMNS = (
    Column("owner", synonyms=("responsavel",)),
    Column("system", synonyms=("sistema",)),
    Column("nature", synonyms=("natureza", "natureza_etapa")),
    Column("queryable", synonyms=("consultavel", "dado_consultavel")),
    Column("checkable", synonyms=("conferivel", "resultado_conferivel")),
)

_YES_OR_NO = {
    **dict.fromkeys(("yes", "sim", "y", "s", "true", "verdadeiro", "1"), True),
    **dict.fromkeys(("no", "nao", "n", "false", "falso", "0"), False),
}
_NATURES = {
    **dict.fromkeys(("rule", "regra", "deterministic rule", "regra deterministica"), "rule"),
    **dict.fromkeys(("judgement", "judgment", "julgamento", "julgamento sobre texto"), "judgement"),
    **dict.fromkeys(("lookup", "consulta", "consulta a varias fontes"), "lookup"),
}
_NOT_YES_OR_NO = Wording(
    "bottlenecks.not_yes_or_no",
    en='"{value}" is not yes or no. Leave it blank if it is not known.',
    pt='"{value}" não é sim nem não. Deixe em branco se não se sabe.',
)
_NOT_A_NATURE = Wording(
    "bottlenecks.not_a_nature",
    en='"{value}" is not rule, judgement or lookup. Leave it blank if it is not known.',
    pt='"{value}" não é regra, julgamento nem consulta. Deixe em branco se não se sabe.',
)
_CHOICES: dict[str, tuple[Mapping[str, Any], Wording]] = {
    "nature": (_NATURES, _NOT_A_NATURE),
    "queryable": (_YES_OR_NO, _NOT_YES_OR_NO),
    "checkable": (_YES_OR_NO, _NOT_YES_OR_NO),
}
_TWICE = Wording(
    "bottlenecks.step_twice", en="Row {row} describes the same step.", pt="A linha {row} descreve a mesma etapa."
)
_UNCLEAR = Wording(
    "bottlenecks.unclear",
    en="The log's rows do not give one known value of {column} for these steps, so it was not used: {steps}.",
    pt="As linhas do registro não dão um só valor conhecido de {column} para estas etapas, e ele não foi usado: "
    "{steps}.",
)
_NOT_IN_THE_LOG = Wording(
    "bottlenecks.not_in_the_log",
    en="{file} describes steps that the log does not have: {steps}.",
    pt="{file} descreve etapas que não estão no registro: {steps}.",
)
_UNREAD = Wording(
    "bottlenecks.unread",
    en="Columns of {file} that were not read: {names}.",
    pt="Colunas de {file} que não foram lidas: {names}.",
)


@dataclass(frozen=True)
class Kind:
    owners: tuple[str, ...] = ()
    systems: tuple[str, ...] = ()
    nature: Nature | None = None
    queryable: bool | None = None
    """The data that it needs exists in a form that can be queried."""
    checkable: bool | None = None
    """There is a way to check what it produces."""

    @property
    def verdict(self) -> Verdict:
        if self.queryable is False or self.checkable is False:
            return "lacks_evidence"
        if self.nature == "rule":
            return "needs_no_agent"
        return "candidate" if self.nature and self.queryable and self.checkable else "unknown"

    def to_json(self) -> dict[str, Any]:
        evidence = {"queryable": self.queryable, "checkable": self.checkable}
        said = {"owners": list(self.owners), "systems": list(self.systems), "nature": self.nature}
        return said | {"evidence": evidence, "verdict": self.verdict}


def from_log(rows: Mapping[str, Collection[Row]]) -> tuple[dict[str, Kind], list[Reason]]:
    """From each step's rows. A system's export may mean something else by `natureza`, so an odd value is a note."""
    kinds, unclear = {}, dict[str, list[str]]()
    for step, own in rows.items():
        agreed = {}
        for column, (meanings, _) in _CHOICES.items():
            values = {meanings.get(key_of(text)) for text in {row[column] for row in own} if text}
            if len(values) > 1 or None in values:
                unclear.setdefault(column, []).append(step)
            elif values:
                agreed[column] = values.pop()
        kinds[step] = Kind(_names(own, "owner"), _names(own, "system"), **agreed)
    return kinds, [_UNCLEAR(column=column, steps=steps) for column, steps in unclear.items()]


def with_table(kinds: Mapping[str, Kind], source: Source, step: Column) -> tuple[dict[str, Kind], list[Reason]]:
    """A row for each step. What it fills in prevails over the log."""
    table, known = source.table([step, *COLUMNS]), {key_of(name): name for name in kinds}
    found, seen, strangers = dict(kinds), dict[str, Row](), []
    for row in table:
        key = key_of(row[step.name])
        if seen.setdefault(key, row) is not row:
            raise row.problem(step.name, _TWICE(row=seen[key].number))
        given = _given(row)
        if key in known:
            found[known[key]] = replace(found[known[key]], **given)
        else:
            strangers.append(row[step.name])
    notes = [*table.notes]
    notes += [_NOT_IN_THE_LOG(file=source.name, steps=strangers)] if strangers else []
    notes += [_UNREAD(file=source.name, names=table.other_headers)] if table.other_headers else []
    return found, notes


def key_of(text: str) -> str:
    return fold(" ".join(text.split()))


def _given(row: Row) -> dict[str, Any]:
    given: dict[str, Any] = {f"{column}s": _names([row], column) for column in ("owner", "system") if row[column]}
    for column, (meanings, refusal) in _CHOICES.items():
        if text := row[column]:
            if key_of(text) not in meanings:
                raise row.problem(column, refusal(value=text))
            given[column] = meanings[key_of(text)]
    return given


def _names(rows: Iterable[Row], column: str) -> tuple[str, ...]:
    """The most frequent first, each in its first spelling."""
    spellings, counts = dict[str, str](), Counter[str]()
    for text, count in Counter(row[column] for row in rows if row[column]).items():
        counts[spellings.setdefault(key_of(text), " ".join(text.split()))] += count
    return tuple(name for name, _ in counts.most_common())
