"""A record as it arrives, checked and put in the form that is kept."""

import json
import re
import reprlib
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from json.encoder import encode_basestring_ascii
from typing import Any, Literal, get_args
from unicodedata import normalize
from zlib import crc32

from lastro.core.period import Period
from lastro.core.text import fold
from lastro.core.wording import Reason, Wording
from lastro.knowledge.documents.declared import is_secret
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Fields, Unfit
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.rows import ADVISORY, ALIAS, SINGLE
from lastro.knowledge.facts.rulebook import CORRECTIONS, PRECEDENTS, RANKS, ROLES, KnowledgeSource

KnowledgeType = Literal[
    "DOCUMENTATION", "BUSINESS_RULE", "FACT", "STATE", "EVENT", "ENTITY", "RELATIONSHIP", "INFERENCE",
    "RECOMMENDATION", "DECISION", "EXTERNAL_DATA", "USER_FEEDBACK",
]  # fmt: skip
TYPES = dict.fromkeys(get_args(KnowledgeType))

CLOCK_SKEW = 300_000_000
"""How far a source's clock may be from ours."""

_ADVISORY_TYPES = ("INFERENCE", "RECOMMENDATION", "USER_FEEDBACK")
_OF_INFERENCE = ("model", "promptVersion", "inputReferences")
_PLAIN = frozenset({"type", "subjectId", "predicate", "object", "validFrom", "validUntil", "observedAt", "provenance"})
_ASSIGNED = frozenset({"knowledgeId", "tenantId", "version", "status", "createdAt", "updatedAt", "importedAt"})
_FIELDS = _PLAIN | _ASSIGNED | {"deleted", "readers", "classification", "owner", "reason", "confidence", *_OF_INFERENCE}
_TRACE = ("sourceReference", "retrievedAt", "transformation", "integrationId", "externalEntityId")
_PROVENANCE = frozenset(
    {"sourceId", "sourceType", "authorityLevel", "observedAt", "importedAt", "confidence", *_TRACE, *_OF_INFERENCE}
)
_LONGEST_OBJECT = 1 << 20
_LONG_NUMBER = re.compile(r"(?<![\d.,])(?=[\d.,]{17})\d+[.,]\d+")

_UNKNOWN_SOURCE = Wording(
    "facts.unknown_source",
    en="There is no source {source}. Declare it with `lastro sources add`.",
    pt="Não existe a fonte {source}. Declare-a com `lastro sources add`.",
)
_REVOKED_SOURCE = Wording(
    "facts.revoked_source", en="The source {source} is revoked.", pt="A fonte {source} foi revogada."
)
_ONLY_FEEDBACK = Wording(
    "facts.only_feedback",
    en="The source {source} takes only USER_FEEDBACK, which becomes a fact when it is validated.",
    pt="A fonte {source} só aceita USER_FEEDBACK, que vira fato quando é validado.",
)
_ONLY_DECISIONS = Wording(
    "facts.only_decisions", en="The source {source} takes only DECISION.", pt="A fonte {source} só aceita DECISION."
)
_AN_INFERENCE = Wording(
    "facts.an_inference",
    en="It comes from a model or an agent, so its type must be INFERENCE or RECOMMENDATION.",
    pt="Vem de um modelo ou agente, então o tipo deve ser INFERENCE ou RECOMMENDATION.",
)
_IGNORED = Wording(
    "facts.ignored_field", en='The field "{field}" means nothing here.', pt='O campo "{field}" não tem efeito aqui.'
)
_NO_READERS = Wording(
    "facts.needs_readers",
    en='It is {classification} and has no readers. Give "readers" to it, its source or its policy; "*" is everyone.',
    pt='É {classification} e não tem leitores. Defina "readers" nele, na fonte ou na política; "*" é para todos.',
)
_ROUNDED = Wording(
    "facts.rounded",
    en="Numbers with too many digits were rounded, first at line {line}. Give them as text to keep every digit.",
    pt="Números com dígitos demais foram arredondados, primeiro na linha {line}. Como texto, guardam todos os dígitos.",
)
_FUTURE = Wording(
    "facts.future",
    en="Some records were observed in the future. Their age runs from this import.",
    pt="Há registros observados no futuro. A idade deles conta a partir desta importação.",
)


@dataclass(slots=True)
class Arrival:
    type: str
    subject: str
    predicate: str
    value: Any
    object: str | None
    """The value as JSON, the same for equal values. None withdraws."""
    source: KnowledgeSource
    period: Period
    observed_at: int | None
    details: dict[str, Any]
    access: dict[str, Any]
    place: int = 0
    quote: str = ""

    @property
    def is_advisory(self) -> bool:
        return self.type in _ADVISORY_TYPES or self.source.type == "AGENT"

    @property
    def lane(self) -> str:
        if self.source.id == ROLES:  # one role does not speak over another
            return f"{ADVISORY}{self.type} {self.details.get('owner')}"
        if self.is_advisory:
            is_one_of_many = self.type in ("USER_FEEDBACK", "RELATIONSHIP")
            return f"{ADVISORY}{self.type} {crc32(canonical(self.value).encode()) if is_one_of_many else ''}"
        if self.type == "RELATIONSHIP":
            return str(self.value)
        return ALIAS + fold(self.value) if self.predicate == "alias" else SINGLE

    def checksum(self, line: int) -> int:
        """Of what it says. When, and in which file, does not count. Stores hold it, so it must never change."""
        details = {key: each for key, each in self.details.items() if key not in ("provenance", "sheet")}
        said = canonical(details) if details else "{}"
        return crc32(f"{line} {self.type} {self.object} {self.period.start} {self.period.end} {said}".encode())


def read_arrival(given: Any, lens: Lens, source: str | None, notes: dict[str, Reason]) -> Arrival:
    """Raises `Unfit`. `source` stands in for a missing provenance. What is odd but harmless is told in `notes`."""
    if not isinstance(given, dict):
        raise Unfit(fields.NOT_AN_OBJECT(what=str(given)[:40]))
    kind = given.get("type")
    if not isinstance(kind, str) or kind not in TYPES:
        kind = fields.choice(given, "type", TYPES)
    provenance = given.get("provenance")
    if provenance is None and source:
        provenance = {"sourceId": source}
    if not isinstance(provenance, dict):
        raise Unfit(fields.MISSING(field="provenance.sourceId"))
    value = given.get("object")
    arrival = Arrival(
        kind,
        fields.name(given, "subjectId"),
        fields.name(given, "predicate"),
        value,
        None if value is None else canonical(value),
        _source(fields.name(provenance, "sourceId"), kind, lens),
        fields.validity(given.get("validFrom") or None, given.get("validUntil") or None, lens.zone),
        _observed(given, provenance, lens, notes),
        {},
        {},
    )
    if kind == "RELATIONSHIP" or arrival.predicate == "alias":
        arrival.value = str(value) if type(value) is int else fields.name(given, "object")
        arrival.object = canonical(arrival.value)
    if value is None and not given.get("deleted"):
        raise Unfit(fields.MISSING(field="object"))
    if len(provenance) > 1 or kind == "INFERENCE" or not _PLAIN.issuperset(given):
        for field in (*fields.strangers(given, _FIELDS), *fields.strangers(provenance, _PROVENANCE)):
            notes.setdefault(field, _IGNORED(field=field))
        _read_the_rest(arrival, given, provenance)
    return arrival


def check_whole(arrival: Arrival, lens: Lens, notes: dict[str, Reason]) -> None:
    """What can be told only once an arrival has its quote and the upload's readers. Raises `Unfit`."""
    source = arrival.source
    if is_secret(level := arrival.access.get("classification") or source.classification):
        has_readers = "readers" in arrival.access or source.declared.get("readers")
        if not (has_readers or lens.rules.audiences(source.id, arrival.predicate)):
            raise Unfit(_NO_READERS(classification=level))
    if arrival.object and type(arrival.value) in (float, dict, list):
        for written in (each.replace(",", ".") for each in _LONG_NUMBER.findall(arrival.quote)):
            kept = canonical(float(written)) if len(written) < 300 else written
            if kept in arrival.object and written not in arrival.object and Decimal(kept) != Decimal(written):
                notes.setdefault(_ROUNDED.code, _ROUNDED(line=arrival.place))


def canonical(value: Any) -> str:
    """JSON in which 8 and 8.0, or the two ways to encode "ã", are written alike."""
    try:
        if type(value) is str:
            text = encode_basestring_ascii(value if value.isascii() else normalize("NFC", value))
        elif type(value) is int:
            text = str(value)
        else:
            text = _ENCODER.encode(_plain(value))
    except (TypeError, ValueError, RecursionError):
        raise fields.wrong("object", reprlib.repr(value), "json") from None
    if len(text) > _LONGEST_OBJECT:
        raise fields.wrong("object", text, "json")
    return text


_ENCODER = json.JSONEncoder(sort_keys=True, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return normalize("NFC", value)
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return f"{value:f}"
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _source(id: str, kind: str, lens: Lens) -> KnowledgeSource:
    if (source := lens.rules.sources.get(id)) is None:
        raise Unfit(_UNKNOWN_SOURCE(source=id))
    if source.revoked:
        raise Unfit(_REVOKED_SOURCE(source=id))
    if id == PRECEDENTS and kind != "DECISION":
        raise Unfit(_ONLY_DECISIONS(source=id))
    if id == CORRECTIONS and kind != "USER_FEEDBACK":
        raise Unfit(_ONLY_FEEDBACK(source=id))
    return source


def _observed(given: Fields, provenance: Fields, lens: Lens, notes: dict[str, Reason]) -> int | None:
    for part, field in ((given, "observedAt"), (provenance, "observedAt"), (provenance, "retrievedAt")):
        if value := part.get(field):
            if (observed := fields.instant(value, field, lens.zone)) <= lens.now + CLOCK_SKEW:
                return max(observed, _EARLIEST)
            notes[_FUTURE.code] = _FUTURE()  # taken at its word, it would stay fresh and outrank every correction
            break
    return None


_EARLIEST = -62_135_000_000_000_000  # some systems write the year 1 for "never", which no datetime can go below


def _read_the_rest(arrival: Arrival, given: Fields, provenance: Fields) -> None:
    both = {name: value for name, value in {**provenance, **given}.items() if value is not None}
    details = {name: both[name] for name in ("owner", "reason", *_OF_INFERENCE) if name in both}
    if not arrival.is_advisory and ("model" in both or str(both.get("sourceType")).upper() == "AGENT"):
        raise Unfit(_AN_INFERENCE())
    for field in _OF_INFERENCE if arrival.type == "INFERENCE" else ():
        if both.get(field, "") == "":
            raise Unfit(fields.MISSING(field=field))
    if "confidence" in both:
        details["confidence"] = fields.share(both, "confidence")
    if "authorityLevel" in both:
        details["authorityLevel"] = fields.choice(both, "authorityLevel", RANKS)
    if trace := {name: both[name] for name in _TRACE if name in both}:
        details["provenance"] = trace
    if fields.flag(both, "deleted"):
        if arrival.type == "USER_FEEDBACK" and arrival.object:
            details["deleted"] = True  # a user's denial withdraws nothing until it is validated
        else:
            arrival.object = None
    arrival.details = json.loads(canonical(details)) if details else {}
    arrival.access = read_access(both)


def read_access(given: Fields) -> dict[str, Any]:
    access: dict[str, Any] = {"readers": list(fields.roles(given))} if given.get("readers") else {}
    if classification := fields.optional_name(given, "classification"):
        access["classification"] = classification.casefold()
    return access
