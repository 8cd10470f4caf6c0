"""What a run is asked to do. The names are those of the configuration file."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, ConfigDict, Discriminator, Field, JsonValue, Tag, model_validator

from lastro import File, Money, Reason, Value
from lastro.formats import OperatorOnly

T = TypeVar("T")

FieldName = Literal[
    "id", "valor", "data", "status", "moeda", "colaborador_id", "estabelecimento", "id_original", "mcc", "tipo",
    "taxa", "desconto", "hora", "saldo",
]  # fmt: skip
Status = Literal["aprovada", "estornada", "ignorada"]


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(
            Reason.in_both(
                en="name an IANA zone, such as America/Sao_Paulo", pt="informe um fuso da IANA, como America/Sao_Paulo"
            )
        ) from None
    return name


def _month(text: str) -> str:
    if not re.fullmatch(r"(19|20)[0-9]{2}-(0[1-9]|1[0-2])", text):
        raise ValueError(
            Reason.in_both(
                en="write the year and then the month, such as 2025-11", pt="escreva o ano e depois o mês, como 2025-11"
            )
        )
    return text


Zone = Annotated[str, AfterValidator(_zone)]
Month = Annotated[str, AfterValidator(_month)]
Amount = Annotated[Money, Field(ge=0)]
Seconds = Annotated[float, Field(ge=0, le=3600)]
ListOrFile = Annotated[
    Annotated[tuple[T, ...], Tag("list")] | Annotated[File, Tag("file")],
    Discriminator(lambda value: "list" if isinstance(value, list | tuple) else "file"),
]


class Record(Value):
    """Master data, as an ERP may send it: with more fields than these, and with codes as numbers."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, str_strip_whitespace=True)


class Account(Record):
    codigo: str
    nome: str | None = None
    ativa: bool = True
    analitica: bool = True
    """It takes postings."""


class CostCentre(Record):
    codigo: str
    nome: str | None = None
    ativo: bool = True


class Share(Record):
    centro_custo: str
    peso: Annotated[Decimal, Field(gt=0, max_digits=15, decimal_places=6)]


class Employee(Record):
    """One assignment. An employee who moved, or is shared between cost centres, may have several."""

    id_externo: str
    matricula: str | None = None
    centro_custo: str | None = None
    rateio: tuple[Share, ...] = ()
    vigencia_inicio: date | None = None
    vigencia_fim: date | None = None
    """Inclusive."""


class Parameters(Record):
    conta_despesa: str | None = None
    conta_contrapartida: str | None = None
    politica_rateio: str | None = None
    """`por_colaborador`, the default, or `fixo`."""
    rateio: tuple[Share, ...] | None = None
    conta_taxa: str | None = None
    conta_salarios: str | None = None
    conta_recuperacao: str | None = None


class OwnParameters(Parameters):
    model_config = ConfigDict(extra="forbid")


class LocalMaster(Value):
    """Each part that is given replaces the ERP's."""

    contas: ListOrFile[Account] | None = None
    centros_custo: ListOrFile[CostCentre] | None = None
    colaboradores: ListOrFile[Employee] | None = None
    parametros: OwnParameters = OwnParameters()
    periodos_fechados: tuple[Month, ...] = ()


class Expected(Value):
    """A day's total according to someone else: purchases less reversals, in reais."""

    data: date
    valor: Money
    quantidade: int | None = None
    ids: tuple[str, ...] | None = None


class Connection(Value):
    url: Annotated[str, OperatorOnly] = ""
    token_env: str | None = None
    token_cabecalho: str = "Authorization"
    por_segundo: Annotated[float, Field(gt=0)] | None = None
    prazo: Annotated[Seconds, Field(gt=0)] | None = None
    """For one reply."""
    opcoes: dict[str, JsonValue] = Field(default_factory=dict)
    """For a connector of your own."""


class ProviderConfig(Connection):
    tipo: str = "http"
    arquivos: tuple[File, ...] = ()
    nome: str = ""
    conta: str = ""
    """With `nome`, it tells this source's transaction ids from any other's. Neither may change once it has run."""
    tamanho_pagina: Annotated[int, Field(ge=1, le=100_000)] = 100
    releituras: Annotated[int, Field(ge=0, le=20)] = 4
    campos: dict[FieldName, str] = Field(default_factory=dict)
    parametros: dict[Literal["inicio", "fim", "pagina", "tamanho", "cursor"], str] = Field(default_factory=dict)
    resposta: dict[Literal["dados", "pagina", "total_paginas", "total", "proximo_cursor"], str] = Field(
        default_factory=dict
    )
    situacoes: dict[str, Status] = Field(default_factory=dict)
    moeda: str | None = None
    status: str | None = None
    colaborador: str | None = None
    """With `moeda` and `status`, what holds for a record that does not say."""
    sem_id: bool = False
    """The exports have no ids, so each row is known by its content."""
    fuso: Zone | None = None
    decimal: Literal[",", "."] | None = None
    em_centavos: bool = False
    gastos_negativos: bool = False
    formato_data: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.tipo == "http" and bool(self.url) == bool(self.arquivos):
            raise ValueError(Reason.in_both(en="give either `url` or `arquivos`", pt="informe `url` ou `arquivos`"))
        return self


class ErpConfig(Connection):
    tipo: str = "http"
    idempotente: bool = False
    acomodacao: Seconds | None = None
    """The longest that the ERP may take to show a batch whose reply was lost."""
    transacoes_por_lote: Annotated[int, Field(ge=1, le=50_000)] | None = None
    pasta: str = ""
    empresa: int | None = None
    diario: str = ""
    cnpj: str = ""


class Adjustments(Value):
    """What a person has decided about items that were held."""

    colaboradores: dict[str, str] = Field(default_factory=dict)
    """A cost centre for each employee that the master data cannot place."""
    valores_brl: dict[str, Annotated[Money, Field(gt=0)]] = Field(default_factory=dict)
    dias_liberados: tuple[date, ...] = ()
    lancar_em_periodo_aberto: bool = False
    ignorar: tuple[str, ...] = ()
    reenviar: tuple[str, ...] = ()
    """Batches that a person knows not to be in the ERP, though it took them."""
    origem_distinta: bool = False
    """This source is not another one renamed, though they have a transaction in common."""


class Config(Value):
    competencia: Month
    fuso: Zone = "America/Sao_Paulo"
    provedor: ProviderConfig
    erp: ErpConfig
    modo: Literal["consumo", "carga"] = "consumo"
    cadastros: LocalMaster = LocalMaster()
    totais_esperados: ListOrFile[Expected] | None = ()
    tolerancia_dia: Amount = Decimal("0.01")
    tolerancia_mes: Amount = Decimal("0.10")
    aprovacao_acima_de: Amount | None = None
    agrupamento: Literal["transacao", "centro_custo"] = "transacao"
    conta_transitoria: str | None = None
    """Takes the expense of unmapped employees, who are otherwise held."""
    ajustes: Adjustments = Adjustments()
    confirmados: dict[str, str] = Field(default_factory=dict)
    """The mappings that `apply` confirmed, for this run to keep."""
    simulacao: bool = False
    execucao: str = ""
    """Private. Tells one run from another, since each reads the provider again."""
    origem: Annotated[str, OperatorOnly] = ""
    """Private. The file that this was read from."""

    @property
    def source(self) -> str:
        """Private."""
        return " ".join(filter(None, (self.provedor.nome, self.provedor.conta)))

    @property
    def label(self) -> str:
        """Private. The same for every run on one month of one source."""
        return f"{self.competencia} ({self.source})" if self.source else self.competencia
