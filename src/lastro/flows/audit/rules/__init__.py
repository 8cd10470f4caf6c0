"""The rules of the catalogue, in the order in which they run."""

from lastro.flows.audit.rules import price, record, stay, total
from lastro.flows.audit.rules.frame import Rule

_LISTED = [
    stay.within_the_stay,
    price.under_contract,
    record.recorded,
    record.not_recorded_as_undone,
    record.not_only_prescribed,
    total.adds_up,
    record.within_the_record,
    price.within_the_price,
    price.agreed_factor,
]
RULES: dict[str, Rule] = {rule.id: rule for rule in sorted(_LISTED, key=lambda rule: rule.stage)}
