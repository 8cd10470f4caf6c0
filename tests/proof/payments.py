"""The flow that real processes run. Each of its steps calls a bank on loopback, where a test can see it and hold it."""

import os
from contextlib import closing
from http.client import HTTPConnection

from lastro import Effect, Flow, Retry, Step, Value, role
from lastro.reviews import Approval

LIMIT = 100
"""A payment above it needs approval."""
DIED = 70
"""The exit code of a process that a poisonous invoice brought down."""


class Invoice(Value):
    id: str
    bank_port: int
    amount: int = LIMIT
    poisonous: bool = False
    receipt_bytes: int = 0


class Checked(Value):
    id: str


class Receipt(Value):
    text: str


class Filed(Value):
    id: str


def call(step, invoice):
    """Gives the number of payments that the bank has for the invoice."""
    with closing(HTTPConnection("127.0.0.1", invoice.bank_port, timeout=300)) as bank:
        bank.request("POST", f"/{step}/{invoice.id}/{os.getpid()}")
        return int(bank.getresponse().read())


def receipt(invoice):
    return Receipt(text=invoice.id.ljust(invoice.receipt_bytes))


@role(never="pay")
def checker(invoice: Invoice) -> Checked:
    call("check", invoice)
    if invoice.poisonous:
        os._exit(DIED)
    return Checked(id=invoice.id)


@role(
    never="choose an amount",
    effect=Effect(key=lambda invoice: f"pay:{invoice.id}", send_within=1, settle=2),
    approval=Approval(question=lambda: "Pay?", amount=lambda invoice: invoice.amount, above=LIMIT),
    retry=Retry(attempts=20, backoff=0.05),  # a loaded machine may miss so short a deadline
)
def payer(invoice: Invoice, checked: Checked, step: Step) -> Receipt:
    call("prepare", invoice)
    step.check_deadline()
    call("pay", invoice)
    return receipt(invoice)


@payer.reconcile
def look_up(invoice: Invoice) -> Receipt | None:
    return receipt(invoice) if call("look", invoice) else None


@role(never="pay")
def filer(invoice: Invoice, receipt: Receipt) -> Filed:
    call("file", invoice)
    return Filed(id=invoice.id)


flow = Flow("payments", roles=[checker, payer, filer], goal=Filed)
