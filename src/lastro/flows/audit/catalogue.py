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


WRONG_TOTAL = GlosaCode("1805")
OVERPRICED = GlosaCode("1705")
NOT_CONTRACTED = GlosaCode("3142")
BEFORE_ADMISSION = GlosaCode("1605", since_4_03=GlosaCode("3225"))
AFTER_DISCHARGE = GlosaCode("1607")
NOT_CHECKED = GlosaCode("1710", {Kind.PROCEDURE: "1811"})
ABOVE_RECORD = GlosaCode("2516")
NOT_USED = GlosaCode(
    "1809",
    {Kind.MATERIAL: "2014", Kind.DRUG: "2114", Kind.OPME: "2207"},
    since_4_03=GlosaCode("3197", {Kind.PROCEDURE: "1809"}),
)
NOT_RECORDED = GlosaCode("1811")

TITLES = {
    rule: Wording(f"audit.{rule}", en=en, pt=pt)
    for rule, en, pt in [
        ("R02", "Wrong hash", "Hash incorreto"),
        ("R06", "Wrong line total", "Total da linha incorreto"),
        ("R07", "Price above the contract", "Preço acima do contrato"),
        ("R08", "Item not under contract", "Item não contratado"),
        ("R16", "Factor not agreed", "Fator não pactuado"),
        ("R26", "Dated outside the stay", "Data fora da internação"),
        ("R28", "Prescribed and not checked", "Prescrito e não checado"),
        ("R29", "Quantity above the record", "Quantidade acima do registro"),
        ("R30", "Recorded as not done", "Registrado como não realizado"),
        ("R31", "No record of execution", "Sem registro de execução"),
        ("R33", "Outside the clinical protocol", "Fora do protocolo clínico"),
    ]
}
