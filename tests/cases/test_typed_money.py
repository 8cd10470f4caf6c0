"""An amount such as 1.200 is refused where a person wrote it, and nowhere else."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pytest
from pydantic import TypeAdapter

from lastro import Flow, InputError, Money, Value, role
from lastro.reviews import Ask, Choice
from lastro.server.console.entering import figure
from lastro.server.forms.fields import validated
from lastro.server.uploads import parse_typed


class Request(Value):
    amount: Money
    weight: Any = None


@dataclass(frozen=True)
class Share:
    amount: Money


@role(never="x")
def sharer(request: Request) -> Share:
    return Share(Decimal("0.4") * request.amount)


@role(never="x")
def asker(request: Request) -> Share | Ask:
    return Ask(
        "How much?",
        approve=Choice("Nothing is paid.", Share(Decimal(0))),
        reject=Choice("It stands.", Share(Decimal(1))),
        edit=Share,
    )


flow = Flow("sharing", roles=[sharer], goal=Share)


def read(lastro, tmp_path, text):
    (tmp_path / "in.json").write_text(text)
    return lastro.cases.read_inputs(flow, tmp_path / "in.json")["Request"]


@pytest.mark.parametrize("amount", ['"1.200"', "1.200", '"-950.000"'])
def test_an_input_file_may_not_say_it(lastro, tmp_path, amount):
    with pytest.raises(InputError) as refused:
        read(lastro, tmp_path, f'{{"amount": {amount}}}')
    assert "in.json is not valid. Request.amount: is ambiguous" in refused.value.message.say("en")
    assert "Escreva como 1200 ou como 1.20" in refused.value.message.say("pt")


@pytest.mark.parametrize("amount", ["1.20", "1200", "1200.000", "1.2000", "0.100"])
def test_what_has_one_reading_is_taken_and_other_numbers_stay_numbers(lastro, tmp_path, amount):
    request = read(lastro, tmp_path, f'{{"amount": "{amount}", "weight": 2.500}}')
    assert (request.amount, request.weight) == (Decimal(amount), 2.5)


@pytest.mark.parametrize(("language", "thousands", "doubtful"), [("en", "1,200", "1.200"), ("pt", "1.200", "1,200")])
def test_a_form_takes_only_the_thousands_of_its_language(language, thousands, doubtful):
    assert validated("form", TypeAdapter(Money), figure(thousands, language)) == 1200
    with pytest.raises(InputError, match="ambiguous"):
        validated("form", TypeAdapter(Money), figure(doubtful, language))


def test_a_request_may_not_say_it_even_as_a_number():
    with pytest.raises(InputError, match="ambiguous"):
        validated("body", TypeAdapter(Request), parse_typed('{"amount": 1.200}'))
    request = validated("body", TypeAdapter(Request), parse_typed('{"amount": 1.20, "weight": 2.500}'))
    assert request.model_dump_json() == '{"amount":"1.20","weight":2.5}'


def test_a_computed_amount_crosses_a_handoff(lastro):
    assert lastro.run(flow, Request(amount=Decimal("3.000"))).result == Share(Decimal("1.20"))


@pytest.mark.parametrize("computed", [{"amount": Decimal("1.200")}, Share(Decimal("1.200"))])
def test_an_answer_may_hold_it_as_a_decimal_but_not_as_text(lastro, computed):
    case = lastro.run(Flow("asking", roles=[asker], goal=Share), Request(amount=1))
    for typed in ({"amount": "1.200"}, parse_typed('{"amount": 1.200}')):
        with pytest.raises(InputError, match="ambiguous"):
            lastro.reviews.decide(case.reviews[0].id, "edit", by="Bia", reason="x", answer=typed)
    lastro.reviews.decide(case.reviews[0].id, "edit", by="Bia", reason="x", answer=computed)
    assert lastro.cases.resume(case.id).result == Share(Decimal("1.20"))
