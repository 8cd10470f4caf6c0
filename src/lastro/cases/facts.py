"""`step.facts`: the facts that a role declared, with each answer remembered and open to citation."""

import json
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, TypedDict, Unpack
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from lastro.cases.consulting import UNDECLARED, written
from lastro.cases.library import NOW, Library, Reading
from lastro.cases.shown import Shown
from lastro.core.errors import Mistake, Problem
from lastro.core.evidence import Citation
from lastro.core.period import When
from lastro.core.wording import Reason, Wording
from lastro.knowledge.facts.answers import Answer
from lastro.knowledge.facts.graph import Direction, Relation, Walk
from lastro.knowledge.facts.history import Version
from lastro.knowledge.facts.records import Record
from lastro.knowledge.scope import Names
from lastro.knowledge.service import Knowledge

if TYPE_CHECKING:
    from lastro.knowledge.facts.entities import Entity
    from lastro.knowledge.trust import Judgement

FACTS = "facts"
"""In `reads`, all the facts. `facts/training` is those whose predicate starts with "training"."""

_UNSUPPORTED = Problem(
    "opinion_unsupported",
    en=("What the role {role} says of {predicate} was not stored. {reasons:sentences}", "Cite what it was shown."),
    pt=("O que o papel {role} diz de {predicate} não foi gravado. {reasons:sentences}", "Cite o que ele recebeu."),
    kind=Mistake,
)
_INVALID = Problem(
    "opinion_invalid",
    en=("What the role {role} says of {predicate} was not stored. {cause}", "Mend its call to `infer` or `recommend`."),
    pt=(
        "O que o papel {role} diz de {predicate} não foi gravado. {cause}",
        "Corrija a chamada a `infer` ou `recommend`.",
    ),
    kind=Mistake,
)
_NO_OPTION = Wording("opinion_no_option", en="There is no option {names}.", pt="Não existe a opção {names}.")
_NOT_CITATIONS = Wording(
    "opinion_not_citations",
    en='"evidence" must be a citation or a list of citations.',
    pt='"evidence" deve ser uma citação ou uma lista de citações.',
)
_PARAMETERS = {"subjectId": "subject", "object": "value", "validUntil": "until", "promptVersion": "prompt_version"}
_NO_EVIDENCE = Wording("opinion_no_evidence", en="It has no evidence.", pt="Não há evidência.")


class Opinion(TypedDict, total=False):
    until: When | None
    """Without it, an inference lasts an hour and a recommendation has no end."""
    confidence: float | None
    model: str
    """The language model that said it, if one did, with its `prompt_version`."""
    prompt_version: str
    readers: Names
    """Access roles. It is kept anyway from those who may not read what the step was shown of the knowledge base."""


class AsOf(TypedDict, total=False):
    at: When | None
    known_at: When | None


class StepFacts:
    """The queries of `Lastro().facts`, with the requester's access roles, and a way to leave an opinion there."""

    def __init__(self, library: Library, shown: Shown) -> None:
        self._library, self._shown = library, shown
        parts = (name.casefold().partition("/") for name in shown.reads)
        self._prefixes = tuple(sorted(prefix for first, _, prefix in parts if first == FACTS))

    def get(self, subject: str, predicate: str, **as_of: Unpack[AsOf]) -> Answer:
        self._require(predicate)
        answer: Answer = self._ask("get", [subject, predicate], {**as_of})
        return answer

    def about(self, subject: str, prefix: str = "", **as_of: Unpack[AsOf]) -> dict[str, Answer]:
        self._require(prefix)
        return dict(self._ask("about", [subject, prefix], {**as_of}))

    def hidden(self, subject: str, *prefixes: str, **as_of: Unpack[AsOf]) -> list[str]:
        self._require(*prefixes)
        return list(self._ask("hidden", [subject, *prefixes], {**as_of}))

    def relations(
        self, subject: str, *predicates: str, direction: Direction = "out", **as_of: Unpack[AsOf]
    ) -> list[Relation]:
        self._require(*predicates or [""])
        return list(self._ask("relations", [subject, *predicates], {"direction": direction, **as_of}))

    def walk(
        self,
        start: str,
        *predicates: str,
        direction: Direction = "both",
        depth: int = 2,
        limit: int = 1000,
        **as_of: Unpack[AsOf],
    ) -> Walk:
        self._require(*predicates or [""])
        return Walk(
            *self._ask("walk", [start, *predicates], {"direction": direction, "depth": depth, "limit": limit, **as_of})
        )

    def history(self, subject: str, predicate: str | None = None, **as_of: Unpack[AsOf]) -> list[Version]:
        self._require(predicate or "")
        return list(self._ask("history", [subject, predicate], {**as_of}))

    def find(self, name: str, *, kind: str | None = None, **as_of: Unpack[AsOf]) -> list["Entity"]:
        self._require("name")
        return list(self._ask("find", [name], {"kind": kind, **as_of}))

    def subjects(self, kind: str, **as_of: Unpack[AsOf]) -> list[str]:
        self._require("")
        return list(self._ask("subjects", [kind], {**as_of}))

    def trust(self, *citations: Citation, **as_of: Unpack[AsOf]) -> "Judgement":
        """What the gate before an effect would say of these now."""
        return self._library.knowledge.trust.check(citations, **as_of)

    def infer(
        self,
        subject: str,
        predicate: str,
        value: object,
        *,
        evidence: Citation | Iterable[Citation],
        **more: Unpack[Opinion],
    ) -> Record:
        """Store an inference, in the name of this role and case. It never supplies a value or passes the trust gate.

        The `evidence` must have been shown to the step. Saying the same again in the same case stores nothing.
        """
        return self._opine("INFERENCE", subject, predicate, value, evidence, more)

    def recommend(
        self,
        subject: str,
        predicate: str,
        value: object,
        *,
        evidence: Citation | Iterable[Citation],
        **more: Unpack[Opinion],
    ) -> Record:
        """Like `infer`, for what someone should do."""
        return self._opine("RECOMMENDATION", subject, predicate, value, evidence, more)

    @property
    def zone(self) -> ZoneInfo:
        """Where a date without a time is a whole day."""
        return self._library.knowledge.settings.zone()

    def _require(self, *predicates: str) -> None:
        for predicate in predicates:
            if not predicate.casefold().startswith(self._prefixes):
                raise UNDECLARED(role=self._shown.role, name=f"{FACTS}/{predicate}".rstrip("/"))

    def _opine(
        self,
        type: str,
        subject: str,
        predicate: str,
        value: object,
        evidence: Citation | Iterable[Citation],
        more: Opinion,
    ) -> Record:
        from lastro.knowledge import opinions
        from lastro.knowledge.facts.fields import Unfit

        shown, case = self._shown, self._library.case
        if unknown := more.keys() - Opinion.__optional_keys__:
            raise _INVALID(role=shown.role, predicate=predicate, cause=_NO_OPTION(names=sorted(unknown)))
        if not case:
            raise TypeError("A trigger runs before there is a case, so it may not infer or recommend")
        self._require(predicate)
        evidence = [evidence] if isinstance(evidence, Citation) or not isinstance(evidence, Iterable) else [*evidence]
        if not all(isinstance(each, Citation) for each in evidence):
            raise _INVALID(role=shown.role, predicate=predicate, cause=_NOT_CITATIONS())
        if reasons := shown.faults(evidence) if evidence else [_NO_EVIDENCE()]:
            raise _UNSUPPORTED(role=shown.role, predicate=predicate, reasons=reasons)
        # Without their quotes, which stay with whoever may open the case or the source.
        places = sorted({(each.source, each.version, each.locator) for each in evidence})
        said = {
            "type": type,
            "subjectId": subject,
            "predicate": predicate,
            "object": value.model_dump(mode="json") if isinstance(value, BaseModel) else value,
            "validUntil": written(more.get("until")),
            "confidence": more.get("confidence"),
            "model": more.get("model", "none"),
            "promptVersion": more.get("prompt_version", "none"),
            "inputReferences": [dict(zip(("source", "version", "locator"), each, strict=True)) for each in places],
        }
        seen = [*shown.kept, *((each.source, each.version) for each in shown.citations)]
        desk, readers = self._library.knowledge.desk, more.get("readers", ())
        try:
            record = opinions.record(desk, said, case=case, role=shown.role, seen=seen, readers=readers)
        except Unfit as unfit:
            raise _INVALID(role=shown.role, predicate=predicate, cause=_by_parameter(unfit.cause)) from None
        shown.show([record.cite()])
        return record

    def _ask(self, method: str, arguments: list[Any], options: dict[str, Any]) -> Any:
        at = written(options.pop("at", None))
        options["known_at"] = written(options.get("known_at"))
        reading = Reading("facts", json.dumps([method, arguments, options]), at or NOW)
        result = self._library.timed(lambda: ask(self._library.knowledge, reading), self._shown.moments)
        self._shown.readings.setdefault(reading, digest_of(result))
        parts = list(_parts(result))
        self._shown.show((record.cite() for part in parts for record in _records(part)), at)
        self._shown.values += [citation for part in parts for citation in _evidence(part)]
        return result


def _by_parameter(cause: Reason) -> Reason:
    """About the parameter that the role gave, and not the record's field that it fills."""
    name = _PARAMETERS.get(str(cause.values.get("field")))
    return Reason(cause.code, {**cause.values, "field": name}) if name else cause


def ask(knowledge: Knowledge, reading: Reading, known_at: When | None = None) -> Any:
    method, arguments, options = json.loads(reading.name)
    options |= {"at": known_at if reading.at == NOW else reading.at, "known_at": options["known_at"] or known_at}
    return getattr(knowledge.facts, method)(*arguments, **options)


def digest_of(result: Any) -> str:
    """It changes with what a role could conclude from the result, and not with the mere passing of time.

    Nor with what is not a fact, or a role that stores an inference would outdate its own work.
    """
    if isinstance(result, dict):
        result = {predicate: answer for predicate, answer in result.items() if answer.records}
    said = [
        part.digest if isinstance(part, Answer) else [_state(each) for each in _records(part)] or part
        for part in _parts(result)
        if not (isinstance(part, Version) and part.record.is_advisory)
    ]
    return blake2b(json.dumps(said).encode(), digest_size=16).hexdigest()


def _parts(result: Any) -> Iterator[Any]:
    match result:
        case Answer():
            yield result
        case dict():
            yield from result.values()
        case Walk():
            yield from (*result.relations, result.truncated)
        case _:
            yield from result


def _records(part: object) -> tuple[Record, ...]:
    if isinstance(part, Answer):
        return (*part.records, *part.advisory)
    return (part.record,) if isinstance(part, Relation | Version) else ()


def _evidence(part: object) -> list[Citation]:
    """What stands behind a value that the role was given. To be told that nothing is known rests on no record."""
    if isinstance(part, Answer):
        return [] if part.status == "unknown" else part.cite()
    return [part.record.cite()] if isinstance(part, Relation) else []


def _state(record: Record) -> list[object]:
    return [record.id, record.status, record.freshness, record.authority, bool(record.certification)]
