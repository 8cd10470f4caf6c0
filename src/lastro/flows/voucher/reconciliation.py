"""Stage 5: each day against what someone else says that it should be."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Literal

from lastro import Citation, File, Money, Problem, Step, Value, Wording
from lastro.flows.voucher.amounts import read_cents, reais
from lastro.flows.voucher.config import Config, Expected
from lastro.flows.voucher.day_order import check_day_order
from lastro.flows.voucher.query import month_of
from lastro.flows.voucher.transactions import Day, Normalised, is_counted
from lastro.readers import Column, Source

_MOST_IDS = 100

_TWO_TOTALS = Problem(
    "voucher_two_totals",
    en=("totais_esperados has two different totals for {day:date}.", "Keep one for each day."),
    pt=("totais_esperados tem dois totais diferentes para {day:date}.", "Mantenha um por dia."),
)
_NO_TOTALS = Problem(
    "voucher_no_totals",
    en=(
        "{file} has no total for a day of {month}.",
        "Give that month's totals, or remove totais_esperados to post without reconciling.",
    ),
    pt=(
        "{file} não tem total para nenhum dia de {month}.",
        "Informe os totais desse mês, ou retire totais_esperados para lançar sem reconciliar.",
    ),
)
_NOT_CENTAVOS = Wording("voucher.not_centavos", en="It has a fraction of a centavo.", pt="Há fração de centavo.")
_NOT_A_COUNT = Wording("voucher.not_a_count", en="A count is a whole number.", pt="A quantidade é um número inteiro.")


class DayCheck(Value):
    data: date
    total_transacoes: Money
    total_esperado: Money | None
    diferenca: Money | None
    """Expected less found. It is reported, and never booked."""
    status: Literal["ok", "divergente", "nao_reconciliado"]
    quantidade: int
    quantidade_esperada: int | None = None
    ids_faltando: tuple[str, ...] = ()
    ids_sobrando: tuple[str, ...] = ()
    liberado: bool = False
    """A person chose to post it although it diverges."""
    citacao: Citation | None = None
    """The row of the expected total, in its own file or as the configuration listed it."""

    @property
    def verdict(self) -> str:
        """`status`, with a difference within tolerance told from none."""
        return "tolerado" if self.status == "ok" and self.diferenca else self.status

    @property
    def is_held(self) -> bool:
        return self.status == "divergente" and not self.liberado


class Reconciliation(Value):
    por_dia: tuple[DayCheck, ...]
    diferenca_tolerada: Money
    """What the days within tolerance differ by, added up whatever the sign."""
    excede_tolerancia_mes: bool
    fora_do_mes: tuple[date, ...]
    """Days of other months that were given a total."""
    totais_esperados: File | None = None
    """What the days cite where the configuration listed the totals. It is here so that a person can open it."""

    def having(self, status: str) -> list[DayCheck]:
        return [day for day in self.por_dia if day.status == status]


class _CitedTotal(Expected):
    citacao: Citation


def expected_totals(config: Config, step: Step) -> dict[date, Expected]:
    given, by_day = config.totais_esperados or (), dict[date, Expected]()
    for each in _read(step.open(given), config.competencia) if isinstance(given, File) else given:
        first = by_day.setdefault(each.data, each)
        is_same = (first.valor, first.quantidade, first.ids) == (each.valor, each.quantidade, each.ids)
        if not is_same and month_of(each.data) == config.competencia:
            raise _TWO_TOTALS(day=each.data)
    return by_day


def listed_totals(config: Config) -> File | None:
    """Those that the configuration lists, as a table that a day's check can cite."""
    if isinstance(totals := config.totais_esperados, File) or not totals:
        return None
    rows = (f"{each.data};{each.valor:.2f};{'' if each.quantidade is None else each.quantidade}\n" for each in totals)
    return File.of("config-totais_esperados.csv", "".join(["data;valor;quantidade\n", *rows]).encode())


def reconcile(normalised: Normalised, config: Config, step: Step) -> Reconciliation:
    expected, found = expected_totals(config, step), {day.data: day for day in normalised.dias}
    if normalised.totais_esperados:
        rows = step.open(normalised.totais_esperados).table([Column("data", "date", required=True)])
        first_rows = {row["data"]: row for row in reversed(list(rows))}
        expected = {day: _CitedTotal(**dict(each), citacao=first_rows[day].cite()) for day, each in expected.items()}
    outside = {day for day in expected if month_of(day) != config.competencia}
    days = [
        _check(day, found.get(day), expected.get(day), config, step) for day in sorted({*expected, *found} - outside)
    ]
    tolerated = sum((abs(day.diferenca or Decimal(0)) for day in days if day.status == "ok"), Decimal(0))
    return Reconciliation(
        por_dia=tuple(days),
        diferenca_tolerada=tolerated,
        excede_tolerancia_mes=tolerated > config.tolerancia_mes,
        fora_do_mes=tuple(sorted(outside)),
        totais_esperados=normalised.totais_esperados,
    )


def _check(day: date, found: Day | None, expected: Expected | None, config: Config, step: Step) -> DayCheck:
    total, count = (reais(found.liquido), found.quantidade) if found else (Decimal(0), 0)
    if not expected:
        return DayCheck(
            data=day,
            total_transacoes=total,
            total_esperado=None,
            diferenca=None,
            status="nao_reconciliado",
            quantidade=count,
        )
    wanted = ids = set(expected.ids or ())
    if expected.ids is not None:
        ids = {each.id_origem for each in step.read(found.transacoes) if is_counted(each)} if found else set()
    difference = expected.valor - total
    agrees = abs(difference) <= config.tolerancia_dia and expected.quantidade in (None, count) and ids == wanted
    return DayCheck(
        data=day,
        total_transacoes=total,
        total_esperado=expected.valor,
        diferenca=difference,
        status="ok" if agrees else "divergente",
        quantidade=count,
        quantidade_esperada=expected.quantidade,
        ids_faltando=tuple(sorted(wanted - ids)[:_MOST_IDS]),
        ids_sobrando=tuple(sorted(ids - wanted)[:_MOST_IDS]),
        liberado=not agrees and day in config.ajustes.dias_liberados,
        citacao=expected.citacao if isinstance(expected, _CitedTotal) else None,
    )


def _read(source: Source, month: str) -> Iterable[Expected]:
    columns = [
        Column("data", "date", required=True, synonyms=("dia",)),
        Column("valor", "number", required=True, synonyms=("total", "total_esperado", "valor_esperado")),
        Column("quantidade", "number", synonyms=("qtd", "transacoes")),
    ]
    table = source.table(columns, whole=True)
    written = source.table([replace(columns[0], kind="text"), *columns[1:]])
    texts = {(row.sheet, row.number): row["data"] for row in written}
    check_day_order(((row, texts.get((row.sheet, row.number), "")) for row in table), "data", month)
    if all(month_of(row["data"]) != month for row in table):
        raise _NO_TOTALS(file=source.name, month=month)
    for row in table:
        if (cents := read_cents(row["valor"])) is None:
            raise row.problem("valor", _NOT_CENTAVOS())
        if (count := row["quantidade"]) is not None and count != int(count):
            raise row.problem("quantidade", _NOT_A_COUNT())
        yield _CitedTotal(data=row["data"], valor=reais(cents), quantidade=count, citacao=row.cite())
