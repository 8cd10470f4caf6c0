"""Stage 3: accounts, cost centres, employees and periods, from the ERP and from spreadsheets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import accumulate, islice, repeat
from typing import Any

from lastro import File, Reason, Step, Wording
from lastro.flows.voucher.config import Account, CostCentre, Employee, LocalMaster, Parameters, Record, Share
from lastro.flows.voucher.query import next_month
from lastro.formats import fold
from lastro.readers import Column, Row, Source

Split = tuple[tuple[str, int], ...]
"""Cost centres with their weights, in the order of their codes."""

_MONTHS_AHEAD = 24
_YES = ("sim", "s", "true", "verdadeiro", "1", "x", "yes", "ativa", "ativo", "a", "analitica")
_NO = ("nao", "n", "false", "falso", "0", "no", "inativa", "inativo", "sintetica")
_NAME = Column("nome", synonyms=("descricao",))

_NOT_YES_OR_NO = Wording("voucher.yes_or_no", en='Write "sim" or "não".', pt='Escreva "sim" ou "não".')
_BAD_WEIGHT = Wording(
    "voucher.bad_weight",
    en="A weight is above zero, with at most six decimals.",
    pt="O peso é maior que zero, com até seis casas decimais.",
)


class Master(Record):
    contas: tuple[Account, ...] = ()
    centros_custo: tuple[CostCentre, ...] = ()
    colaboradores: tuple[Employee, ...] = ()
    parametros: Parameters = Parameters()
    periodos_fechados: tuple[str, ...] = ()
    periodos_abertos: tuple[str, ...] | None = None
    """Where the ERP lists them, no other month is open."""
    falha: Reason | None = None
    """Private. Why the ERP's could not be read."""

    def is_open(self, month: str) -> bool:
        """Private."""
        return month not in self.periodos_fechados and (self.periodos_abertos is None or month in self.periodos_abertos)

    def first_open(self, month: str) -> str | None:
        """Private."""
        months = accumulate(repeat(month), lambda earlier, _: next_month(earlier))
        return next(filter(self.is_open, islice(months, _MONTHS_AHEAD)), None)


def with_local(master: Master, local: LocalMaster, step: Step) -> Master:
    readers: dict[str, Callable[[Source], Iterable[Record]]] = {
        "contas": _accounts,
        "centros_custo": _cost_centres,
        "colaboradores": _employees,
    }
    parts: dict[str, Any] = {
        name: tuple(read(step.open(given))) if isinstance(given, File) else given
        for name, read in readers.items()
        if (given := getattr(local, name)) is not None
    }
    parts["parametros"] = master.parametros.model_copy(update={k: v for k, v in local.parametros if v is not None})
    parts["periodos_fechados"] = (*master.periodos_fechados, *local.periodos_fechados)
    return master.model_copy(update=parts)


class Staff:
    """Where each employee's spending goes, on a given day."""

    def __init__(self, master: Master) -> None:
        self._parameters = master.parametros
        self._assignments: defaultdict[str, list[Employee]] = defaultdict(list)
        for each in master.colaboradores:
            self._assignments[each.id_externo].append(each)

    def is_dated(self, employee: str) -> bool:
        return any(each.vigencia_inicio or each.vigencia_fim for each in self._assignments.get(employee, ()))

    def place(self, employee: str, day: date) -> tuple[str, Split]:
        """Their registration number and their split, which is empty if there is none or more than one."""
        current = [
            each
            for each in dict.fromkeys(self._assignments.get(employee, ()))
            if (each.vigencia_inicio or day) <= day <= (each.vigencia_fim or day)
        ]
        number = (current[0].matricula or "") if current else ""
        if self._parameters.politica_rateio == "fixo":
            return number, _split(self._parameters.rateio or ())
        if all(each.rateio for each in current):
            return number, _split(share for each in current for share in each.rateio)
        centres = {None if each.rateio else each.centro_custo for each in current}
        return number, ((centre, 1),) if len(centres) == 1 and (centre := centres.pop()) else ()


def _split(shares: Iterable[Share]) -> Split:
    weights: defaultdict[str, int] = defaultdict(int)
    for share in shares:
        weights[share.centro_custo] += int(share.peso.scaleb(6))
    return tuple(sorted(weights.items()))


def _accounts(source: Source) -> Iterator[Account]:
    code = Column("codigo", "code", required=True, synonyms=("conta", "codigo_reduzido", "codigo_conta"))
    for row in source.table([code, _NAME, Column("ativa", synonyms=("ativo",)), Column("analitica")]):
        yield Account(codigo=row["codigo"], nome=row["nome"], ativa=_is(row, "ativa"), analitica=_is(row, "analitica"))


def _cost_centres(source: Source) -> Iterator[CostCentre]:
    code = Column("codigo", "code", required=True, synonyms=("centro_custo", "cc"))
    for row in source.table([code, _NAME, Column("ativo", synonyms=("ativa",))]):
        yield CostCentre(codigo=row["codigo"], nome=row["nome"], ativo=_is(row, "ativo"))


def _employees(source: Source) -> Iterator[Employee]:
    columns = [
        Column("id_externo", "code", required=True, synonyms=("colaborador_id", "colaborador", "id")),
        Column("centro_custo", "code", required=True, synonyms=("cc",)),
        Column("matricula", "code"),
        Column("peso", "number", synonyms=("percentual", "rateio")),
        Column("vigencia_inicio", "date"),
        Column("vigencia_fim", "date"),
    ]
    for row in source.table(columns):
        try:
            shares = () if row["peso"] is None else (Share(centro_custo=row["centro_custo"], peso=row["peso"]),)
        except ValueError:
            raise row.problem("peso", _BAD_WEIGHT()) from None
        yield Employee(rateio=shares, **{each.name: row[each.name] for each in columns if each.name != "peso"})


def _is(row: Row, column: str) -> bool:
    if (word := fold(row[column] or "sim")) not in (*_YES, *_NO):
        raise row.problem(column, _NOT_YES_OR_NO())
    return word in _YES
