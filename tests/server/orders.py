"""A small flow of an operator's own, for the API's tests."""

from pathlib import Path
from typing import Literal

from pydantic import HttpUrl

from lastro import File, Flow, Money, Step, Value, role
from lastro.reviews import Ask, Choice


class Hook(Value):
    url: HttpUrl


class Order(Value):
    amount: Money
    urgency: Literal["low", "high"] = "low"
    papers: tuple[File, ...] = ()
    warehouse: str = "main"
    export_to: Path | None = None
    hooks: tuple[Hook, ...] = ()


class Priced(Value):
    text: str


class Paid(Value):
    text: str


@role(reads=["papers", "documents"], never="pay")
def pricer(order: Order, step: Step) -> Priced:
    papers = [step.open(file).text for file in order.papers]
    policy = [hit.citation.quote for hit in step.search("discount").hits]
    return Priced(text=" ".join([str(order.amount), order.warehouse, *papers, *policy]))


@role(never="price")
def payer(order: Order, priced: Priced) -> Paid | Ask:
    paid = Paid(text=priced.text)
    return Ask(f"Pay {priced.text}?", approve=Choice("It is paid.", paid), to="finance") if order.amount > 100 else paid


orders = Flow("orders", roles=[pricer, payer], goal=Paid)
