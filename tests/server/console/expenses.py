"""A flow of an operator's own, which cites whatever it is given."""

from typing import Literal

from lastro import Citation, Effect, File, Flow, Money, Step, Value, role
from lastro.reviews import Ask, Choice

HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


class Claim(Value):
    amount: Money
    receipts: tuple[File, ...] = ()
    words: str = ""
    tags: tuple[str, ...] = ()
    urgency: Literal["low", "high"] = "low"
    insured: bool = True


class Refund(Value):
    due: Money
    note: str = ""
    proof: tuple[Citation, ...] = ()


@role(reads=["receipts"], never="pay")
def checker(claim: Claim, step: Step) -> Refund | Ask:
    sources = map(step.open, claim.receipts)
    proof = [next(s.cite(p).quoting(claim.words) for p in s.passages() if claim.words in p.text) for s in sources]
    refund = Refund(due=claim.amount, note=claim.words, proof=tuple(proof))
    if claim.amount < 10:
        return refund
    approve = Choice(f"Pays {claim.amount}.", refund)
    question = f"Refund {claim.amount}? {claim.words}"
    return Ask(question, approve=approve, edit=Refund, evidence=proof, amount=claim.amount, to="auditor")


@role(effect=Effect(), never="check")
def bank_transfer(claim: Claim) -> Refund:
    raise TimeoutError


expenses = Flow("expenses", roles=[checker], goal=Refund)
transfers = Flow("transfers", roles=[bank_transfer], goal=Refund)


def claim(lastro, amount, words="", **files):
    """Each keyword is a file's extension."""
    receipts = tuple(File.of(f"receipt.{extension}", data) for extension, data in files.items())
    return lastro.run(expenses, Claim(amount=amount, words=words, receipts=receipts))


def disagree(lastro, **restriction):
    for source, value, day in (("lms", "night", "2020-01-10"), ("payroll", "morning", "2020-03-05")):
        own = restriction if source == "payroll" else {}
        lastro.sources.add([{"sourceId": source, "sourceType": "DATABASE", "authorityLevel": "VERIFIED", **own}])
        fact = {"type": "FACT", "subjectId": "employee:7", "predicate": "shift", "object": value}
        lastro.facts.add([fact | {"observedAt": day, "validFrom": day}], source=source)
