"""How much of an expense is refunded? A synthetic example, for you to turn into your own flow.

A role's parameters are all that it sees, and its return type is what it delivers. Their order follows from that.
"""

from collections.abc import Iterator

from lastro import CannotTell, Citation, File, Flow, Money, Step, Value, role
from lastro.readers import Column

POLICY_COLUMNS = [Column("category", required=True), Column("limit", "number", required=True)]


class Expense(Value):
    category: str
    amount: Money
    policy: File


class Limit(Value):
    amount: Money
    citation: Citation


class Verdict(Value):
    refunded: Money
    refused: Money
    citation: Citation


@role(reads=["policy"], never="decide what is refunded")
def researcher(expense: Expense, step: Step) -> Limit | CannotTell:
    """Find the policy's limit for this kind of expense."""
    policy = step.open(expense.policy).table(POLICY_COLUMNS)
    rows = [row for row in policy if row["category"] == expense.category]
    if len(rows) != 1:
        return CannotTell(f"The policy has {len(rows)} limits for {expense.category}, and one is needed.")
    return Limit(amount=rows[0]["limit"], citation=rows[0].cite())


@researcher.accept
def cites_this_category(limit: Limit, expense: Expense) -> Iterator[str]:
    """A criterion yields what is missing. Work that fails it goes back to its role, and reaches nobody else."""
    if expense.category not in limit.citation.quote:
        yield f"The cited row is not about {expense.category}."


@role(never="look for evidence")
def analyst(expense: Expense, limit: Limit) -> Verdict:
    """Refund up to the limit."""
    refunded = min(expense.amount, limit.amount)
    return Verdict(refunded=refunded, refused=expense.amount - refunded, citation=limit.citation)


@analyst.accept
def adds_up(verdict: Verdict, expense: Expense) -> Iterator[str]:
    if verdict.refunded + verdict.refused != expense.amount:
        yield "What is refunded and what is refused do not add up to the expense."


flow = Flow(
    "starter",
    roles=[researcher, analyst],
    goal=Verdict,
    purpose="Say how much of an expense is refunded, citing the policy.",
    owner="finance",  # who gets what the roles cannot settle
    version="1",  # raise it when a change should give new cases for the same inputs
)
