"""Synthetic admissions under a contract with terms. Each item makes its own bill line, price row and chart row."""

import json
from dataclasses import dataclass, field
from decimal import Decimal

import pytest

from tests.audit import builders
from tests.audit.builders import DAY, tags

MAIN, SECOND, THIRD = "31000001", "31000002", "31000003"
CHART_COLUMNS = ("via_acesso", "hora_inicio", "hora_fim", "equipe", "acomodacao_plano", "carater")


@dataclass
class Item:
    """`expense` is (table, codigoDespesa); without it, a procedure. A price or a status of None gives no row."""

    code: str = MAIN
    price: str | None = "1000.00"
    factor: str = "1.00"
    unit: str | None = None
    total: str | None = None
    quantity: int = 1
    day: str = DAY
    hours: tuple = (None, None)
    access: str | None = None
    team: tuple = ()
    expense: tuple | None = None
    status: str | None = "realizado"
    done: int | None = None
    chart: dict = field(default_factory=dict)

    def xml(self):
        unit = self.unit or self.price or "10.00"
        amounts = {"total": self.total, "factor": self.factor, "code": self.code, "day": self.day}
        if self.expense:
            return builders.expense(self.quantity, unit, table=self.expense[0], kind=self.expense[1], **amounts)
        more = tags(horaInicial=self.hours[0], horaFinal=self.hours[1], viaAcesso=self.access)
        for role, who in self.team:
            more += tags(identEquipe=tags(identificacaoEquipe=tags(grauPart=role, numeroConselhoProfissional=who)))
        end = "</procedimentoExecutado>"
        return builders.procedure(self.quantity, unit, **amounts).replace(end, more + end)

    def row(self):
        more = ";".join(self.chart.get(column, "") for column in CHART_COLUMNS)
        return f"0001;{self.code};{self.day};{self.done or self.quantity};{self.status};{more}\n"


def documents(terms, *items, urgent=True, version="4.01.00", **files):
    """(bill, contract, chart). Terms get the clauses 5.1, 5.2… unless they name one."""
    character = "" if urgent is None else tags(caraterAtendimento=2 if urgent else 1)
    guide = builders.guide(*(item.xml() for item in items)).replace(
        "<dadosInternacao>", "<dadosInternacao>" + character
    )
    priced = {item.code: item.price for item in items if item.price}
    contract = {
        "prices.csv": builders.prices(
            builders.price(code="1"), *(builders.price(value, code=code) for code, value in priced.items())
        ),
        "termos.json": json.dumps({"termos": [{"clausula": f"5.{n}", **term} for n, term in enumerate(terms, 1)]}),
        **{f"{name}.csv": text for name, text in files.items()},
    }
    if not terms:
        del contract["termos.json"]
    rows = dict.fromkeys(item.row() for item in items if item.status)
    chart = f"guia;codigo;data;quantidade;situacao;{';'.join(CHART_COLUMNS)}\n0001;1;{DAY};1;realizado;;;;;;\n"
    return builders.lot(guide, version=version), contract, chart + "".join(rows)


def cases(**named):
    return pytest.mark.parametrize(("terms", "items", "expected"), named.values(), ids=named)


def outcome(item):
    """Either "pending", or what is due with the glosa codes: "500 2605"."""
    assert "second reading" not in item["reason"], item["reason"]
    return "pending" if Decimal(item["pending"]) else " ".join([item["due"].removesuffix(".00"), *item["glosa_codes"]])


def outcomes(result):
    return [outcome(item) for item in result["items"]]


def not_run(result):
    return {each["rule"] for each in result["rules_not_run"]}
