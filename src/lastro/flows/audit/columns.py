"""The columns of the three tables that an audit reads, with the headers that people give them."""

from collections import defaultdict
from collections.abc import Iterable

from lastro import Reason, Wording
from lastro.readers import Column, Table

IGNORED = Wording(
    "audit.ignored_columns", en="{files}: columns not read: {columns}.", pt="{files}: colunas não lidas: {columns}."
)

_NUMBER = ("", "numero ", "nº ", "n ", "nr ", "nro ", "num ", "cd ", "cod ")
GUIDE = Column(
    "guia",
    "code",
    synonyms=(
        "guide",
        *(f"{number}guia{whose}" for number in _NUMBER for whose in ("", " prestador", " no prestador")),
    ),
)
_UNIT = Column("unidade", synonyms=("unidade medida", "unid medida", "un medida", "unid", "und", "un", "um", "unit"))
_TABLE = Column("tabela", "code", synonyms=("codigo tabela", "cod tabela", "tab", "table"))
CODE = Column(
    "codigo",
    "code",
    required=True,
    synonyms=(
        *("cod", "codigo tuss", "cod tuss", "tuss", "codigo item", "cod item"),
        *("codigo procedimento", "cod procedimento", "codigo servico", "code"),
    ),
)
_DATE = Column(
    "data",
    "date",
    required=True,
    synonyms=("data execucao", "data realizacao", "data atendimento", "data administracao", "data hora", "dt", "date"),
)
_QUANTITIES = ("qtd", "qtde", "qt", "quant", "quantidade executada", "qtd executada", "quantity", "qty")
_UNIT_PRICES = ("preco unitario", "valor unit", "vl unitario", "vl unit", "vlr unitario", "vlr unit", "unit price")
_FACTORS = ("red acresc", "fator red acresc")

BILL = (
    GUIDE,
    Column("sequencial", "code", synonyms=("sequencial item", "sequencia", "seq", "sequence")),
    _TABLE,
    CODE,
    Column("descricao", synonyms=("descricao procedimento", "descricao item", "desc", "description")),
    _DATE,
    Column("quantidade", "number", required=True, synonyms=(*_QUANTITIES, "quantidade cobrada")),
    Column("valor_unitario", "number", synonyms=(*_UNIT_PRICES, "unitario", "preco")),
    Column("valor_total", "number", synonyms=("total", "vl total", "vlr total", "total item", "valor cobrado")),
    Column("valor", "number"),
    Column("fator", "number", synonyms=("reducao acrescimo", "fator reducao acrescimo", "factor", *_FACTORS)),
    _UNIT,
    Column("codigo_despesa", "code", synonyms=("cod despesa",)),
    Column("grau_participacao", "code", synonyms=("grau part", "participacao")),
    Column("profissional", synonyms=("executante", "crm")),
    Column("hora_inicial", synonyms=("hora inicio", "hora")),
    Column("hora_final", synonyms=("hora fim",)),
    Column("via_acesso", synonyms=("via de acesso",)),
    Column("carater_atendimento", synonyms=("carater",)),
    Column("registro_anvisa", "code", synonyms=("anvisa",)),
    Column("senha", "code", synonyms=("senha autorizacao",)),
    Column("total_guia", "number", synonyms=("valor total geral", "valor total guia")),
)
PRICES = (
    _TABLE,
    CODE,
    Column(
        "valor",
        "number",
        required=True,
        synonyms=(*_UNIT_PRICES, "valor unitario", "preco", "valor contratado", "valor acordado", "vl", "vlr", "price"),
    ),
    Column("clausula", synonyms=("clausula contratual", "clausula contrato", "clause")),
    Column(
        "vigencia_inicio",
        "date",
        synonyms=(
            *("inicio", "data inicio", "data inicial", "data inicio vigencia", "vigencia inicial"),
            *("dt inicio", "dt ini vigencia", "dt inicio vigencia", "valido desde", "valid from"),
        ),
    ),
    Column(
        "vigencia_fim",
        "date",
        synonyms=(
            *("fim", "data fim", "data final", "data fim vigencia", "vigencia final"),
            *("termino", "termino vigencia", "vigencia ate", "valido ate", "valid until"),
            *("dt fim", "dt fim vigencia", "data termino"),
        ),
    ),
)
EVENTS = (
    GUIDE,
    CODE,
    _DATE,
    Column("quantidade", "number", synonyms=(*_QUANTITIES, "quantidade administrada", "quantidade utilizada")),
    Column("situacao", synonyms=("status", "estado", "checagem")),
    _UNIT,
    Column("via_acesso", synonyms=("via de acesso",)),
    Column("hora_inicio", synonyms=("hora inicial",)),
    Column("hora_fim", synonyms=("hora final",)),
    Column("carater", synonyms=("carater atendimento",)),
    Column("equipe", synonyms=("equipe cirurgica",)),
    Column("acomodacao_plano", synonyms=("acomodacao do plano", "acomodacao contratada")),
)
INVOICES = (
    GUIDE,
    CODE,
    Column("quantidade", "number", synonyms=_QUANTITIES),
    Column("valor_unitario", "number", synonyms=(*_UNIT_PRICES, "custo unitario")),
)


def ignored(table: Table) -> tuple[str, ...]:
    """A description is expected, and decides nothing."""
    return tuple(header for header in table.other_headers if not header.casefold().startswith("descri"))


def notes_on_ignored(tables: Iterable[tuple[str, Table]]) -> list[Reason]:
    """One for each set of columns, however many files have it."""
    files = defaultdict(list)
    for name, table in tables:
        files[ignored(table)].append(name)
    return [IGNORED(files=names, columns=headers) for headers, names in files.items() if headers]
