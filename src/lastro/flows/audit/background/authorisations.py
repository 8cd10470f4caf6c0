"""The payer's authorisations, from a table or from TISS messages, each tied to the guides that it is for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lastro import Problem, Reason, Wording
from lastro.flows.audit import columns
from lastro.flows.audit.background.model import Authorisation, Standing
from lastro.flows.audit.bill import ZERO, Bill, Guide
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.message import Element, Message, content_of, find, find_all, name, text
from lastro.flows.audit.tiss import read_date, read_number
from lastro.formats import fold
from lastro.readers import Column, Row, Source, Table

_COLUMNS = (
    columns.GUIDE,
    Column("senha", "code", synonyms=("senha autorizacao",)),
    replace(columns.CODE, required=False),
    Column("quantidade", "number", synonyms=("quantidade autorizada", "qtd autorizada", "qtde autorizada", "qtd")),
    Column("diarias", "number", synonyms=("diarias autorizadas", "qtd diarias autorizadas", "dias autorizados")),
    Column("data_autorizacao", "date", synonyms=("autorizado em", "emissao", "data")),
    Column("validade", "date", synonyms=("data validade", "data validade senha", "validade senha", "valido ate")),
    Column("situacao", synonyms=("status",)),
)
_GRANTED = re.compile(r"((parcialmente )?(autoriz|aprov|liber|prorrog)ad[oa]( parcialmente)?)?")
_DENIED = re.compile(r"(neg|recus|cancel|nao autoriz)ad[oa]|indeferid[oa]")
_BY_TISS_STATUS: dict[str, Standing] = {"1": "granted", "7": "granted", "3": "denied", "6": "denied"}
_ANSWERS = ".//statusSolicitacao/.."
_ITEMS = ("servicoAutorizado", "servicosAutorizadosOPME")
_DAYS = ("qtdDiariasAutorizadas", "diariasAutorizadas")

NOT_AN_AUTHORISATION = Problem(
    "audit_not_an_authorisation",
    en=(
        "{file} holds {layout}, and no authorisation.",
        "Give --authorisations the payer's TISS answers (autorizacaoServicos or situacaoAutorizacao), or a table.",
    ),
    pt=(
        "{file} contém {layout}, e nenhuma autorização.",
        "Informe em --authorisations as respostas TISS (autorizacaoServicos ou situacaoAutorizacao), ou uma tabela.",
    ),
)
MISSING_COLUMNS = Problem(
    "audit_authorisation_columns",
    en=("{file} is not a table of authorisations.", "It needs a column guia or senha, and one of codigo or diarias."),
    pt=("{file} não é uma tabela de autorizações.", "Ela precisa da coluna guia ou senha, e de codigo ou diarias."),
)
EMPTY_FILE = Wording(
    "audit.empty_authorisations",
    en="{file} has no authorisations in it. Check that it is the right file, and that it was exported whole.",
    pt="{file} não traz autorização alguma. Confira se é o arquivo certo, e se foi exportado por inteiro.",
)
WHOSE = Wording("audit.whose", en="The row has no guia and no senha.", pt="A linha não tem guia nem senha.")
NEGATIVE = Wording("audit.negative", en="It cannot be negative.", pt="Não pode ser negativo.")


@dataclass(frozen=True, slots=True)
class _Addressed:
    answer: Authorisation
    numbers: tuple[str, ...]
    card: str = ""
    """Only on an extension in TISS, which does not name the admission that it extends."""


class _Reply(Message):
    def _find_body(self) -> Element:
        if find(self.root, _ANSWERS) is None:
            raise NOT_AN_AUTHORISATION(file=self.file, layout=content_of(self.root))
        return self.root


def authorisations_for(bill: Bill, sources: Sequence[Source]) -> tuple[Authorisation, ...]:
    given = [each for source in sources for each in source.parsed(_read)]
    marks = defaultdict(set)
    for index, guide in enumerate(bill.guides if given else ()):
        for kind, number in _marks(guide):
            marks[kind, number].add(index)

    def guides_of(each: _Addressed) -> set[int]:
        return marks["senha", key(each.answer.senha)].union(*(marks["guide", key(number)] for number in each.numbers))

    known = {index for each in given for index in guides_of(each)}
    tied = []
    for each in given:
        if guides := guides_of(each):
            tied.append(replace(each.answer, guides=tuple(sorted(guides))))
        elif each.answer.standing != "denied" and (guides := marks["card", key(each.card)] & known):
            # It may be of another stay, so it can add to what is allowed, and its dates and senha prove nothing.
            tied.append(replace(each.answer, guides=tuple(sorted(guides)), senha="", issued=None, expires=None))
    return tuple(tied)


def notes_on_authorisations(sources: Sequence[Source]) -> list[Reason]:
    """The files that hold none, and what was left out of the tables."""
    tables = [(source.name, source.parsed(_table)) for source in sources if not source.is_xml]
    empty = [EMPTY_FILE(file=source.name) for source in sources if not source.parsed(_read)]
    return [*empty, *(note for _, table in tables for note in table.notes), *columns.notes_on_ignored(tables)]


def _marks(guide: Guide) -> list[tuple[str, str]]:
    """What an answer may know it by. A dash is no number, and would match every answer that has none."""
    numbers = [("guide", number) for number in (guide.number, guide.payer_number, guide.admission)]
    numbers += [("senha", guide.senha.number if guide.senha else ""), ("card", guide.card)]
    return [(kind, key(number)) for kind, number in numbers if key(number)]


def _read(source: Source) -> list[_Addressed]:
    return _from_tiss(source) if source.is_xml else [_from_row(row) for row in source.parsed(_table)]


def _table(source: Source) -> Table:
    table = source.table(_COLUMNS)
    if table.columns.isdisjoint(("guia", "senha")) or table.columns.isdisjoint(("codigo", "diarias")):
        raise MISSING_COLUMNS(file=source.name)
    return table


def _from_row(row: Row) -> _Addressed:
    if not (row["guia"] or row["senha"]):
        raise row.problem("guia", WHOSE())
    for column in ("quantidade", "diarias"):
        if (row[column] or 0) < 0:
            raise row.problem(column, NEGATIVE())
    status = fold(row["situacao"] or "")
    standing: Standing = "granted" if _GRANTED.fullmatch(status) else "denied" if _DENIED.fullmatch(status) else "open"
    answer = Authorisation(
        senha=row["senha"] or "",
        code=key(row["codigo"] or ""),
        quantity=row["quantidade"],
        days=row["diarias"],
        issued=row["data_autorizacao"],
        expires=row["validade"],
        standing="denied" if standing == "granted" and row["quantidade"] == 0 and not row["diarias"] else standing,
        citation=row.cite(),
    )
    return _Addressed(answer, (row["guia"],) if row["guia"] else ())


def _from_tiss(source: Source) -> list[_Addressed]:
    message = _Reply(source, citable=("dadosAutorizacao", *_ITEMS, *_DAYS))
    return [each for answer in find_all(message.root, _ANSWERS) for each in _answered(answer, message)]


def _answered(element: Element, message: Message) -> Iterator[_Addressed]:
    if (heading := find(element, "dadosAutorizacao")) is None:
        return
    whole = Authorisation(
        senha=text(heading, "senha"),
        issued=read_date(text(heading, "dataAutorizacao")),
        expires=read_date(text(heading, "dataValidadeSenha")),
        standing=_BY_TISS_STATUS.get(text(element, "statusSolicitacao"), "open"),
        citation=message.cite(heading),
    )
    days = [each for tag in _DAYS for each in element.itersiblings(f"{{*}}{tag}")]
    answers = [
        whole,
        *(replace(whole, days=read_number(text(each, ".")), citation=message.cite(each)) for each in days),
    ]
    for item in (item for tag in _ITEMS for item in find_all(element, f".//{tag}")):
        quantity = read_number(text(item, "quantidadeAutorizada"))
        answers.append(
            replace(
                whole,
                code=key(text(item, "procedimento/codigoProcedimento")),
                quantity=quantity,
                days=ZERO if days else None,  # a daily rate listed among the items is already in the days
                standing="denied" if whole.standing == "granted" and quantity == 0 else whole.standing,
                citation=message.cite(item),
            )
        )
    numbers = tuple(filter(None, (text(heading, "numeroGuiaPrestador"), text(heading, "numeroGuiaOperadora"))))
    extends = any(name(each) == "autorizacaoProrrogacao" for each in element.iterancestors())
    card = text(element, "dadosBeneficiario/numeroCarteira") if extends else ""
    yield from (_Addressed(answer, numbers, card) for answer in answers)
