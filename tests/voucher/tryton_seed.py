"""Give an empty Tryton database a company, accounts and cost centres. It runs in Tryton's own environment.

Usage: python tryton_seed.py CONFIG DATABASE URL. It prints the URL, the company's id and a key for the API, as JSON.
"""

import json
import sys
from datetime import date
from decimal import Decimal

from trytond import config

configuration, database, url = sys.argv[1:]
config.update_etc(configuration)

from trytond.pool import Pool  # noqa: E402 - it reads the configuration
from trytond.transaction import Transaction, TransactionError  # noqa: E402


def seed(pool):
    def create(model, **values):
        return pool.get(model).create([values])[0]

    real = create("currency.currency", name="Real", code="BRL", symbol="R$", rounding=Decimal("0.01"), digits=2)
    company = create("company.company", party=create("party.party", name="Synthetic Ltda").id, currency=real.id)
    [admin] = pool.get("res.user").search([("login", "=", "admin")])
    admin.write([admin], {"companies": [("add", [company.id])], "company": company.id})
    with Transaction().set_context(company=company.id):
        expense = create("account.account.type", name="Expense", statement="income", expense=True, company=company.id)
        asset = create("account.account.type", name="Asset", statement="balance", assets=True, company=company.id)
        for code, kind in (("1234", expense), ("4321", asset)):
            create("account.account", name=f"Account {code}", code=code, type=kind.id, company=company.id)
        create("account.account", name="A heading, which takes no postings", code="1", company=company.id)

        [moves] = pool.get("ir.sequence.type").search([("name", "=", "Account Move")])
        sequence = create("ir.sequence.strict", name="Moves", sequence_type=moves.id, company=company.id)
        year = create(
            "account.fiscalyear",
            name="2025",
            start_date=date(2025, 1, 1),
            end_date=date(2025, 12, 31),
            company=company.id,
            move_sequence=sequence.id,
        )
        year.create_period([year])
        periods = pool.get("account.period")
        periods.close(periods.search([("start_date", "<", date(2025, 3, 1))], order=[("start_date", "ASC")]))
        create("account.journal", name="Meal vouchers", code="VR", type="general")

        root = create("analytic_account.account", name="Cost centres", type="root", company=company.id)
        for code in ("5678", "5679", "5680"):
            centre = {"name": f"Centre {code}", "code": code, "type": "normal", "root": root.id, "parent": root.id}
            create("analytic_account.account", company=company.id, **centre)
    application = create("res.user.application", user=admin.id, application="rest")
    application.validate_([application])
    return {"url": url, "company": company.id, "key": application.key}


pool = Pool(database)
pool.init()
extras = {}
while True:
    try:
        with Transaction().start(database, 0, **extras):
            seeded = seed(pool)
        break
    except TransactionError as error:  # it asks for a lock, which only a new transaction can take
        error.fix(extras)
print(json.dumps(seeded))
