"""Which lines a decision in bulk is about."""

from collections.abc import Callable, Iterable

from lastro import Problem, Value
from lastro.flows.audit.deciding.keys import keyed
from lastro.flows.audit.report import Item, Report, cause_name

NO_SELECTION = Problem(
    "audit_no_selection",
    en=(
        "The decision names no lines.",
        "Give --item, --guide, --code, --cause or --rule, or --all for all that is open.",
    ),
    pt=(
        "A decisão não indica linhas.",
        "Informe --item, --guide, --code, --cause ou --rule, ou --all para tudo o que está em aberto.",
    ),
)
NO_SUCH_LINE = Problem(
    "audit_no_such_line",
    en=(
        "No line has {option} {value}. Nothing was decided.",
        "`lastro bill show CASE` lists the items and causes. Where a lot has several guides, an item is GUIDE/NUMBER.",
    ),
    pt=(
        "Nenhuma linha tem {option} {value}. Nada foi decidido.",
        "`lastro bill show CASO` lista os itens e as causas. Em um lote de várias guias, o item é GUIA/NÚMERO.",
    ),
)
NOTHING_OPEN = Problem(
    "audit_nothing_open",
    en=(
        "No open line meets all those conditions. Nothing was decided.",
        "To change lines that are already judged or decided, add --overrule.",
    ),
    pt=(
        "Nenhuma linha em aberto atende a todas essas condições. Nada foi decidido.",
        "Para alterar linhas já julgadas ou decididas, acrescente --overrule.",
    ),
)


class Selection(Value):
    """The lines that meet every condition given, each by any of its values."""

    items: tuple[str, ...] = ()
    """As `GUIDE/SEQUENCE`, or the sequence alone where the lot has one guide."""
    guides: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    """What the audit left the line pending for, such as `no_record`."""
    rules: tuple[str, ...] = ()
    """What refused it, or proposes to."""
    all_open: bool = False
    """Every line that is pending or waits for a person. It needs no other condition."""
    overrule: bool = False
    """Reach lines that are judged or decided too, as naming an item or a rule does."""

    @property
    def reaches_judged_lines(self) -> bool:
        """Private."""
        return self.overrule or (bool(self.items or self.rules) and not self.all_open)

    def among(self, report: Report) -> dict[str, Item]:
        """Private. By their keys. A value that no line has is an error, since it is most likely mistyped."""
        conditions: list[tuple[str, set[str], Callable[[Item], Iterable[str]]]] = [
            ("--item", {*self.items}, lambda item: (report.name_of(item), f"{item.guide}/{item.sequence}")),
            ("--guide", {*self.guides}, lambda item: (item.guide,)),
            ("--code", {*self.codes}, lambda item: (item.code,)),
            ("--cause", {*map(cause_name, self.causes)}, _causes),
            ("--rule", {rule.upper() for rule in self.rules}, _rules),
        ]
        conditions = [condition for condition in conditions if condition[1]]
        if not (conditions or self.all_open):
            raise NO_SELECTION()
        for option, values, of in conditions:
            if unknown := values.difference(*map(of, report.items)):
                raise NO_SUCH_LINE(option=option, value=sorted(unknown))

        def wanted(item: Item) -> bool:
            reached = self.reaches_judged_lines or bool(item.verdict.pending) or report.waits(item)
            return reached and all(not values.isdisjoint(of(item)) for _, values, of in conditions)

        if not (found := dict(keyed(report.items, wanted))):
            raise NOTHING_OPEN()
        return found


def _causes(item: Item) -> Iterable[str]:
    return map(cause_name, (*item.audited.doubts, *item.verdict.doubts))


def _rules(item: Item) -> Iterable[str]:
    return (glosa.rule.upper() for glosa in item.objections)
