"""The columns of the three tables that an audit reads, with the headers that people give them."""

from lastro.readers import Column

_GUIDE = Column(
    "guia", "code", synonyms=("numeroGuiaPrestador", "numero guia", "nº guia", "n guia", "nr guia", "num guia", "guide")
)
_TABLE = Column("tabela", "code", synonyms=("codigo tabela", "cod tabela", "tab", "table"))
_CODE = Column(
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

BILL = (
    _GUIDE,
    Column("sequencial", "code", synonyms=("sequencial item", "sequencia", "seq", "sequence")),
    _TABLE,
    _CODE,
    Column("descricao", synonyms=("descricao procedimento", "descricao item", "desc", "description")),
    _DATE,
    Column("quantidade", "number", required=True, synonyms=(*_QUANTITIES, "quantidade cobrada")),
    Column("valor_unitario", "number", synonyms=(*_UNIT_PRICES, "unitario", "preco")),
    Column("valor_total", "number", synonyms=("total", "vl total", "vlr total", "total item", "valor cobrado")),
    Column("valor", "number"),
    Column("fator", "number", synonyms=("reducao acrescimo", "fator reducao acrescimo", "factor")),
    Column("codigo_despesa", "code", synonyms=("cod despesa",)),
    Column("grau_participacao", "code", synonyms=("grau part", "participacao")),
    Column("profissional", synonyms=("executante", "crm")),
    Column("total_guia", "number", synonyms=("valor total geral", "valor total guia")),
)
PRICES = (
    _TABLE,
    _CODE,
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
        synonyms=("inicio", "data inicio", "data inicial", "data inicio vigencia", "vigencia inicial", "valid from"),
    ),
    Column(
        "vigencia_fim",
        "date",
        synonyms=(
            *("fim", "data fim", "data final", "data fim vigencia", "vigencia final"),
            *("termino", "termino vigencia", "vigencia ate", "valido ate", "valid until"),
        ),
    ),
)
EVENTS = (
    _GUIDE,
    _CODE,
    _DATE,
    Column("quantidade", "number", synonyms=(*_QUANTITIES, "quantidade administrada", "quantidade utilizada")),
    Column("situacao", synonyms=("status", "estado", "checagem")),
)
