"""The rules' names, and the glosa codes (TISS table 38) that they give."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lastro import Wording
from lastro.flows.audit.bill import Kind


@dataclass(frozen=True, slots=True)
class GlosaCode:
    """One cause of refusal. TISS 4.03 replaced many codes, and some depend on the kind of item."""

    usual: str
    by_kind: Mapping[Kind, str] = field(default_factory=dict)
    since_4_03: "GlosaCode | None" = None

    def pick(self, tiss_version: str, kind: Kind) -> str:
        if self.since_4_03 and tiss_version >= "4.03":
            return self.since_4_03.pick(tiss_version, kind)
        return self.by_kind.get(kind, self.usual)


def _replaced(old: str, new: str) -> GlosaCode:
    return GlosaCode(old, since_4_03=GlosaCode(new))


NOT_VALID_XML = GlosaCode("5001")
WRONG_HASH = GlosaCode("5014")
REPEATED_GUIDE = GlosaCode("1308")
PERIOD_ALREADY_BILLED = _replaced("1739", "3232")
LATE = _replaced("1701", "3214")
WRONG_TOTAL = GlosaCode("1805")
OVERPRICED = GlosaCode("1705")
NOT_CONTRACTED = GlosaCode("3142")
INVALID_CODE = GlosaCode(
    "2401",
    {Kind.PROCEDURE: "1801", Kind.MATERIAL: "2001", Kind.DRUG: "2101", Kind.OPME: "2201"},
    since_4_03=GlosaCode("3253", {Kind.PROCEDURE: "1801"}),
)
BILLED_TWICE = _replaced("1702", "3209")
FEE_BILLED_TWICE = GlosaCode("2607")
IN_PACKAGE = GlosaCode(
    "3108",
    {Kind.MATERIAL: "2011", Kind.DRUG: "2111", Kind.OPME: "2211", Kind.OTHER: "2413"},
    since_4_03=GlosaCode("3211"),
)
IN_RATE = GlosaCode("2404", {Kind.MATERIAL: "2010", Kind.DRUG: "2110"}, since_4_03=GlosaCode("3207"))
IN_MAIN_PROCEDURE = _replaced("1817", "3202")
SAME_ACCESS = GlosaCode("2605")
OTHER_ACCESS = GlosaCode("1837")
FACTOR_NOT_AGREED = GlosaCode("1716")
SURCHARGE_NOT_AGREED = GlosaCode("1746")
OUTSIDE_URGENT_HOURS = _replaced("1703", "3309")
NOT_URGENT = _replaced("1828", "3309")
ROOM_GIVES_NO_SURCHARGE = GlosaCode("1747")
ITEM_TAKES_NO_SURCHARGE = _replaced("1833", "3260")
MEMBER_NOT_RECORDED = GlosaCode("2603")
MEMBER_NOT_ALLOWED = GlosaCode("2604")
NOT_AUTHORISED = GlosaCode("1818")
NO_SENHA = _replaced("1403", "3306")
WRONG_SENHA = _replaced("1406", "3306")
SENHA_EXPIRED = GlosaCode("1414")
AUTHORISED_AFTERWARDS = GlosaCode("1814")
ABOVE_AUTHORISED = _replaced("1820", "3210")
ABOVE_THE_STAY = _replaced("1914", "3189")
NO_EXTENSION = GlosaCode("1917")
TWO_ROOMS = GlosaCode("1910")
BEFORE_ADMISSION = _replaced("1605", "3225")
AFTER_DISCHARGE = GlosaCode("1607")
NOT_PRESCRIBED = _replaced("1709", "3213")
NOT_CHECKED = GlosaCode("1710", {Kind.PROCEDURE: "1811"})
ABOVE_RECORD = GlosaCode("2516")
NOT_USED = GlosaCode(
    "1809",
    {Kind.MATERIAL: "2014", Kind.DRUG: "2114", Kind.OPME: "2207"},
    since_4_03=GlosaCode("3197", {Kind.PROCEDURE: "1809"}),
)
NOT_RECORDED = GlosaCode("1811")
NO_INVOICE = _replaced("2203", "3255")
OUTSIDE_PROTOCOL = GlosaCode("3040")
MISSING_DOCUMENT = _replaced("3052", "3230")
BY_AUDIT = _replaced("3018", "3234")  # a person's refusal, which no rule gives

_CATALOGUE: list[tuple[str, str, str, tuple[GlosaCode, ...]]] = [
    ("R01", "Fails the schema", "Arquivo fora do XSD", (NOT_VALID_XML,)),
    ("R02", "Wrong hash", "Hash incorreto", (WRONG_HASH,)),
    ("R03", "Guide already presented", "Guia já apresentada", (REPEATED_GUIDE,)),
    ("R04", "Period already billed", "Período já cobrado em outra parcial", (PERIOD_ALREADY_BILLED,)),
    ("R05", "Sent after the deadline", "Cobrança fora do prazo", (LATE,)),
    ("R06", "Wrong line total", "Total da linha incorreto", (WRONG_TOTAL,)),
    ("R07", "Price above the contract", "Preço acima do contrato", (OVERPRICED,)),
    ("R08", "Item not under contract", "Item não contratado", (NOT_CONTRACTED,)),
    ("R09", "Invalid code", "Código inválido", (INVALID_CODE,)),
    ("R10", "Billed twice", "Cobrança em duplicidade", (BILLED_TWICE, FEE_BILLED_TWICE)),
    ("R11", "Included in a package", "Incluso em pacote", (IN_PACKAGE,)),
    ("R12", "Included in a daily rate or fee", "Incluso em diária ou taxa", (IN_RATE,)),
    ("R13", "Part of the main procedure", "Incluso no procedimento principal", (IN_MAIN_PROCEDURE,)),
    ("R14", "Same access, not reduced", "Mesma via, sem redução", (SAME_ACCESS,)),
    ("R15", "Different access, not reduced", "Via diferente, sem redução", (OTHER_ACCESS,)),
    ("R16", "Factor not agreed", "Fator não pactuado", (FACTOR_NOT_AGREED, SURCHARGE_NOT_AGREED)),
    ("R17", "Urgency surcharge not due", "Adicional de urgência indevido", (OUTSIDE_URGENT_HOURS, NOT_URGENT)),
    (
        "R18",
        "Room surcharge not due",
        "Adicional de acomodação indevido",
        (ROOM_GIVES_NO_SURCHARGE, ITEM_TAKES_NO_SURCHARGE),
    ),
    (
        "R19",
        "Team member unrecorded or not allowed",
        "Equipe sem registro ou não prevista",
        (MEMBER_NOT_RECORDED, MEMBER_NOT_ALLOWED),
    ),
    ("R20", "Not authorised", "Sem autorização, ou senha errada", (NOT_AUTHORISED, NO_SENHA, WRONG_SENHA)),
    (
        "R21",
        "Authorisation not in force",
        "Senha vencida, ou autorização posterior",
        (SENHA_EXPIRED, AUTHORISED_AFTERWARDS),
    ),
    ("R22", "Quantity above the authorised", "Quantidade acima da autorizada", (ABOVE_AUTHORISED,)),
    ("R23", "More daily rates than days", "Diárias acima da permanência", (ABOVE_THE_STAY,)),
    ("R24", "Days without an extension", "Diárias sem prorrogação", (NO_EXTENSION,)),
    ("R25", "Two rooms on one day", "Duas acomodações no mesmo dia", (TWO_ROOMS,)),
    ("R26", "Dated outside the stay", "Data fora da internação", (BEFORE_ADMISSION, AFTER_DISCHARGE)),
    ("R27", "Not prescribed", "Sem prescrição", (NOT_PRESCRIBED,)),
    ("R28", "Prescribed and not checked", "Prescrito e não checado", (NOT_CHECKED,)),
    ("R29", "Quantity above the record", "Quantidade acima do registro", (ABOVE_RECORD,)),
    ("R30", "Recorded as not done", "Registrado como não realizado", (NOT_USED,)),
    ("R31", "No record of execution", "Sem registro de execução", (NOT_RECORDED,)),
    ("R32", "OPME without an invoice", "OPME sem nota fiscal", (NO_INVOICE,)),
    ("R33", "Outside the clinical protocol", "Fora do protocolo clínico", (OUTSIDE_PROTOCOL,)),
    ("R34", "Document missing or unreadable", "Documento ausente ou ilegível", (MISSING_DOCUMENT,)),
]
TITLES = {rule: Wording(f"audit.{rule}", en=en, pt=pt) for rule, en, pt, _ in _CATALOGUE}
CODES = {rule: codes for rule, _, _, codes in _CATALOGUE}
