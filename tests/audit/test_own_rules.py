import sys
from decimal import Decimal

import pytest

from lastro import Citation, InputError, Lastro
from lastro.flows.audit import Objection, audit, own_rule
from tests.audit.backgrounds import outcomes
from tests.audit.builders import bill, event, events, expense, price, prices

MODULE = """
from decimal import Decimal
from lastro.flows.audit import Objection, own_rule

@own_rule("H01", "Desconto", code="1705")
def discount(billed):
    return Objection(Decimal(5), "Desconto pactuado.", [billed.prices[0].citation])
"""


def rule_of(judge):
    return (own_rule("H01", "Teto", code="1820", code_4_03="3210")(judge),)


def test_a_users_rule_refuses_from_what_the_catalogue_left(run):
    def half(billed):
        return Objection(billed.amount / 2, "Metade.", [billed.line.citation]) if billed.quantity > 1 else None

    documents = bill(expense(3), expense(day="2026-09-18"), version="4.03.00"), prices(price())
    result = run(*documents, events(event(2), event(day="2026-09-18")), rules=rule_of(half))

    assert outcomes(result) == ["indevido R29 2516 100.00 H01 3210 100.00", "devido"]
    assert "Teto: Metade." in result["items"][0]["reason"]
    assert "H01" in result["items"][1]["passed"]


@pytest.mark.parametrize(
    ("judge", "complaint"),
    [
        (lambda billed: Objection(billed.amount + 1, "Mais.", [billed.line.citation]), "R$ 100.00 that is left"),
        (lambda billed: Objection(1.5, "Float.", [billed.line.citation]), "a Decimal"),
        (lambda billed: Objection(billed.amount, "Nada.", []), "cites nothing"),
        (lambda billed: Objection(billed.amount, "Outro.", [Citation("a.pdf", "1", "page 1", "x")]), "cites nothing"),
        (lambda billed: billed.prices[9], "raised IndexError"),
        (lambda billed: Objection(billed.amount, "Talvez.", [billed.line.citation], ask=True), "leaves it to a person"),
    ],
)
def test_a_rule_that_oversteps_fails_or_asks_refuses_nothing(run, judge, complaint):
    [item] = run(rules=rule_of(judge))["items"]

    assert item["verdict"] == "inconclusivo"
    assert complaint in item["reason"]


def test_rules_are_part_of_the_cases_identity(tmp_path, request_of):
    def discount(amount):
        return rule_of(lambda billed: Objection(Decimal(amount), "Desconto.", [billed.line.citation]))

    with Lastro(tmp_path / "lastro.db") as lastro:
        cases = [lastro.run(audit, request_of(rules=rules)) for rules in ((), discount(5), discount(5), discount(7))]

        assert [case.result.totals.refused for case in cases] == [0, 5, 5, 7]
        assert len({case.id for case in cases}) == 3


def test_a_request_cannot_bring_in_a_rule_that_is_not_loaded(run):
    [rule] = rule_of(lambda _: None)

    with pytest.raises(InputError, match="H01 is not loaded here"):
        run(rules=(rule.model_copy(update={"fingerprint": "0"}),))


def test_a_rule_cannot_take_an_id_of_the_catalogue():
    with pytest.raises(InputError, match="cannot be declared"):
        own_rule("R07", "Preço", code="1705")


def test_the_command_takes_a_module_of_rules(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    given = {"bill.xml": bill(expense()), "prices.csv": prices(price()), "chart.csv": events(event())}
    for name, text in {**given, "house_rules.py": MODULE}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    arguments = "audit bill.xml --contract prices.csv --chart chart.csv --out out --rules house_rules --json"
    _, result = command(*arguments.split())

    assert outcomes(result) == ["indevido H01 1705 5.00"]
    assert "Desconto: Desconto pactuado." in (tmp_path / "out/report.html").read_text(encoding="utf-8")
