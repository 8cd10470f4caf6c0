"""A contract's terms, which are also the shape of the terms file. Its keys are Portuguese, like a price table's.

No percentage has a default: what the contract does not say, the audit does not assume.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from lastro import Citation, Value, Wording
from lastro.flows.audit.bill import within
from lastro.flows.audit.identifiers import key, same_or_blank
from lastro.flows.audit.terms.fields import Day, Days, Flag, Hour, Invalid, Items, Margin, Number, Percent, Scope, Text

_ENDS_FIRST = Wording(
    "terms.ends_first", en="vigencia_fim is before vigencia_inicio.", pt="vigencia_fim vem antes de vigencia_inicio."
)
_NEEDS = Wording("terms.needs", en="With {key}, it needs {other} too.", pt="Com {key}, é preciso informar {other}.")
_WITH_MARGINS = Wording(
    "terms.with_margins",
    en="uco goes with ajuste_uco, and filme with ajuste_filme (0 where there is none).",
    pt="uco pede ajuste_uco, e filme pede ajuste_filme (0 se não houver).",
)


class Term(Value):
    clausula: Text = Field(min_length=1)
    vigencia_inicio: Day | None = None
    vigencia_fim: Day | None = None
    """Both ends count, and one that is missing is open."""
    substitui: Text = ""
    """The clause that an addendum rewrites. Its term of this type (of several, that on the same items) ends."""
    confirmado: Flag = True
    """False in a proposal. An unconfirmed term backs no refusal."""
    lido_por: Literal["texto", "ocr", "modelo"] = "texto"
    ver_tambem: tuple[Text, ...] = ()
    """The other clauses that it was read from."""
    citacao: Citation | None = None
    """The reader of the file sets it: the contract's passage where the file gives one, else the term's own place."""

    @model_validator(mode="after")
    def _dates_make_sense(self) -> Self:
        if self.vigencia_inicio and self.vigencia_fim and self.vigencia_fim < self.vigencia_inicio:
            raise Invalid(_ENDS_FIRST())
        if self.substitui and not self.vigencia_inicio:
            raise Invalid(_NEEDS(key="substitui", other="vigencia_inicio"))
        return self

    @property
    def subject(self) -> object:
        """What tells it from the other terms of its type in one clause."""
        return None

    def in_force(self, day: date) -> bool:
        return within(day, self.vigencia_inicio, self.vigencia_fim)


T = TypeVar("T", bound=Term)


class AboutItems(Term):
    itens: Scope

    @property
    def subject(self) -> object:
        return self.itens


class _AboutCode(Term):
    codigo: Text

    @property
    def subject(self) -> object:
        return key(self.codigo)


class Package(_AboutCode):
    """What is not billed beside the package `codigo`, whose price is in the price table."""

    tipo: Literal["pacote"] = "pacote"
    inclui: Scope
    exclui: Scope = Items()
    dias: Annotated[Days, Field(ge=1)] | None = None
    """How many days it covers, its own being the first. Without it, the whole guide."""


class Inclusion(AboutItems):
    """What the daily rates or fees in `itens` include, on the days that they are billed."""

    tipo: Literal["inclusao"] = "inclusao"
    inclui: Scope
    exclui: Scope = Items()


class PartOf(AboutItems):
    """Procedures that are steps of those in `itens`."""

    tipo: Literal["parte_de_procedimento"] = "parte_de_procedimento"
    inclui: Scope
    dias_depois: Days = 0
    """For visits after a surgery. With none, only in the same act."""


class AccessReduction(AboutItems):
    """The share paid for a team's further procedures in one act. The dearest is paid in full."""

    tipo: Literal["via_de_acesso"] = "via_de_acesso"
    mesma_via: Percent
    via_diferente: Percent


class Ladder(AboutItems):
    """The share paid for a team's procedures in one act, from the dearest down. The last step repeats."""

    tipo: Literal["escalonamento"] = "escalonamento"
    percentuais: tuple[Percent, ...] = Field(min_length=2)


Weekday = Literal["segunda", "terca", "quarta", "quinta", "sexta", "sabado", "domingo"]


class Urgency(AboutItems):
    tipo: Literal["urgencia"] = "urgencia"
    acrescimo: Percent
    das: Hour | None = None
    ate: Hour | None = None
    """The hours of every day. With no hours, weekdays or holidays, an urgent act earns it at any time."""
    dias_da_semana: tuple[Weekday, ...] = ()
    feriados: tuple[Day, ...] = ()
    em_feriados: Flag = False
    """Holidays earn it. Until `feriados` lists the year's, no day is known not to be one."""
    criterio: Literal["mais_da_metade", "inicio", "qualquer_parte"] | None = None
    """For an act that crosses the window's edge. Without it, such an act is left to a person."""
    exige_urgencia: Flag = True
    """False where elective acts earn it too."""

    @model_validator(mode="after")
    def _both_hours(self) -> Self:
        if (self.das is None) != (self.ate is None):
            raise Invalid(_NEEDS(key="das", other="ate") if self.das else _NEEDS(key="ate", other="das"))
        return self


class RoomSurcharge(AboutItems):
    tipo: Literal["acomodacao"] = "acomodacao"
    acrescimo: Percent
    acomodacoes: tuple[Text, ...] = Field(min_length=1)
    """The plan's room types that earn it, such as `apartamento`."""


class TeamShares(AboutItems):
    tipo: Literal["equipe"] = "equipe"
    percentuais: dict[Text, Percent]
    """Of the procedure's price, by `grauPart`. The surgeon (00) has all of it."""


class Assistants(AboutItems):
    tipo: Literal["auxiliares"] = "auxiliares"
    quantidade: Annotated[int, Field(ge=0, le=4)]


class AgreedFactor(AboutItems):
    """Any other multiplier that the provider may apply, such as for video surgery or for a newborn."""

    tipo: Literal["fator"] = "fator"
    fator: Annotated[Number, Field(gt=0)]
    motivo: str = ""

    @property
    def subject(self) -> object:
        return self.itens, self.motivo


class TablePrice(AboutItems):
    """The price of `itens` is that of an imported table, with a margin."""

    tipo: Literal["tabela"] = "tabela"
    referencia: Literal["cmed", "brasindice", "simpro"]
    coluna: Text
    """Which of the table's prices, such as `PF 18%` or `PMC`."""
    ajuste: Margin
    arquivo: str = ""
    """The edition that the contract fixes. Without it, the one in force on the day."""


class CbhpmPrice(AboutItems):
    """The porte's value, plus the UCO units, plus the film, each with its own margin."""

    tipo: Literal["cbhpm"] = "cbhpm"
    portes: dict[Text, Number] = Field(min_length=1)
    ajuste_porte: Margin
    uco: Number | None = None
    ajuste_uco: Margin | None = None
    filme: Number | None = None
    """For a square metre. A code that needs a value that the contract lacks has no price."""
    ajuste_filme: Margin | None = None
    arquivo: str = ""

    @model_validator(mode="after")
    def _each_with_its_margin(self) -> Self:
        if (self.uco is None) != (self.ajuste_uco is None) or (self.filme is None) != (self.ajuste_filme is None):
            raise Invalid(_WITH_MARGINS())
        return self


class Opme(AboutItems):
    """These items need an invoice."""

    tipo: Literal["opme"] = "opme"
    taxa: Percent | None = None
    """Handling. With it, the price is the invoice's plus this share; without it, the price table's."""


class Deadline(Term):
    tipo: Literal["prazo"] = "prazo"
    para: Literal["faturamento", "recurso", "autorizacao"]
    """To present a bill, to appeal a glosa, or to get an urgent case authorised after the service."""
    dias: Days
    """Calendar days."""
    a_partir_de: Literal["atendimento", "alta"] | None = None
    """For billing. An admission's bill that is late by one reading and not by the other is left to a person."""

    @property
    def subject(self) -> object:
        return self.para


class PriorAuthorisation(AboutItems):
    """These items need the payer's authorisation."""

    tipo: Literal["autorizacao"] = "autorizacao"


class DischargeDay(Term):
    tipo: Literal["diaria_de_alta"] = "diaria_de_alta"
    paga: Flag


class VialWaste(AboutItems):
    tipo: Literal["sobra"] = "sobra"
    paga: Flag
    """Whether an opened vial is paid whole."""


class BillingUnit(_AboutCode):
    """What one billed unit holds: 500 `mg`."""

    tipo: Literal["unidade"] = "unidade"
    dose: Annotated[Number, Field(gt=0)]
    unidade: str


class Rounding(Term):
    tipo: Literal["arredondamento"] = "arredondamento"
    modo: Literal["comercial", "abnt", "truncar"]
    """Halves up, halves to even, or down."""
    em: Literal["linha", "preco_unitario"] = "linha"


class ItemPrice(_AboutCode):
    """A row of a price table that is printed in the contract. A later one for the same item ends it."""

    tipo: Literal["preco"] = "preco"
    valor: Number
    tabela: Text = ""
    descricao: Text = ""

    def follows(self, other: Self) -> bool:
        later = (self.vigencia_inicio or date.min) > (other.vigencia_inicio or date.min)
        return later and same_or_blank(self.tabela, other.tabela)


class TableEdition(Term):
    """The days on which an imported table holds."""

    tipo: Literal["edicao"] = "edicao"
    clausula: Text = "-"
    arquivo: Text
    vigencia_inicio: Day


class Pack(_AboutCode):
    """Which row of an imported table a billed code is, and how many billed units that row's pack holds."""

    tipo: Literal["embalagem"] = "embalagem"
    clausula: Text = "-"
    unidades: Annotated[Number, Field(gt=0)]
    codigo_na_tabela: Text = ""


class Revocation(Term):
    """An addendum that ends every term of the clause in `substitui`."""

    tipo: Literal["revogacao"] = "revogacao"
    substitui: Text = Field(min_length=1)


AnyTerm = Annotated[
    Package
    | Inclusion
    | PartOf
    | AccessReduction
    | Ladder
    | Urgency
    | RoomSurcharge
    | TeamShares
    | Assistants
    | AgreedFactor
    | TablePrice
    | CbhpmPrice
    | Opme
    | Deadline
    | PriorAuthorisation
    | DischargeDay
    | VialWaste
    | BillingUnit
    | Rounding
    | ItemPrice
    | TableEdition
    | Pack
    | Revocation,
    Field(discriminator="tipo"),
]


class Terms(Value):
    termos: tuple[AnyTerm, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.termos)

    def of(self, kind: type[T], day: date | None = None) -> list[T]:
        """The terms of a type, with the ends that addenda give them. With a day, those in force on it."""
        amended = self._amended([term for term in self.termos if isinstance(term, kind)])
        return [term for term in amended if day is None or term.in_force(day)]

    def as_amended(self) -> list[Term]:
        """All of them, in order."""
        return self._amended(list(self.termos))

    def _amended(self, terms: Sequence[T]) -> list[T]:
        addenda = [term for term in self.termos if term.substitui and term.confirmado]
        prices = defaultdict(list)
        for price in terms:
            if isinstance(price, ItemPrice) and price.confirmado:
                prices[price.subject].append(price)
        amended = []
        for term in terms:
            starts = [each.vigencia_inicio for each in addenda if _replaces(each, term, terms)]
            if isinstance(term, ItemPrice):
                starts += [each.vigencia_inicio for each in prices[term.subject] if each.follows(term)]
            if first := min(filter(None, starts), default=None):
                last = min(first - timedelta(1), term.vigencia_fim or date.max)
                amended.append(term.model_copy(update={"vigencia_fim": last}))
            else:
                amended.append(term)
        return amended


def _replaces(addendum: Term, term: Term, terms: Sequence[Term]) -> bool:
    later = (addendum.vigencia_inicio or date.min) > (term.vigencia_inicio or date.min)
    if addendum.substitui != term.clausula or not later:
        return False
    if type(addendum) is not type(term):
        return isinstance(addendum, Revocation)
    of_its_type = (each for each in terms if type(each) is type(term))
    subjects = {each.subject for each in of_its_type if each.clausula == term.clausula and each is not addendum}
    return addendum.subject == term.subject or len(subjects) == 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Listed:
    """A row of an imported table: a price, or CBHPM's parts of one."""

    citation: Citation
    value: Decimal | None = None
    """Of the whole pack, in the column that the term names. None where that cell is empty."""
    units: Decimal | None = None
    """How many billed units the pack holds. None where the table does not say, and then the row backs no refusal."""
    porte: str = ""
    porte_share: Decimal = Decimal(1)
    """The 0.04 of "0,04 de 1A"."""
    uco: Decimal = Decimal(0)
    film: Decimal = Decimal(0)
