"""Rules that users write. A request names them by what they are, and only a process that has loaded them runs them."""

import hashlib
import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import partial
from importlib import import_module

from lastro import Citation, Problem, Reason, Wording
from lastro.flows.audit import doubts
from lastro.flows.audit.bill import Guide, Line
from lastro.flows.audit.catalogue import GlosaCode
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.evidence import Event, Price
from lastro.flows.audit.request import OwnRule
from lastro.flows.audit.rules.frame import PASSED, Audit, Check, Hold, Left, Outcome, Propose, Refuse, Rule, Stage
from lastro.flows.audit.rules.record import unless_machine_read
from lastro.formats import to_cents

MODULES_VARIABLE = "LASTRO_AUDIT_RULES"


@dataclass(frozen=True, slots=True, kw_only=True)
class Billed:
    """A line, after the catalogue's rules."""

    line: Line
    guide: Guide
    lines: Sequence[Line]
    """All those of its guide."""
    prices: Sequence[Price]
    events: Sequence[Event]
    amount: Decimal
    quantity: Decimal
    """What has not been refused."""


@dataclass(frozen=True, slots=True)
class Objection:
    amount: Decimal
    reason: Reason | str
    citations: Sequence[Citation]
    """At least one, from among the `Billed`'s lines, prices and events."""
    _: KW_ONLY
    ask: bool = False
    """Whether a person must confirm it."""


Judge = Callable[[Billed], Objection | None]
_LOADED: dict[OwnRule, Judge] = {}

BAD_RULE = Problem(
    "audit_bad_rule",
    en=(
        'The rule "{id}" with the glosa code "{code}" cannot be declared.',
        "Give it a capital letter other than R and a number, such as H01, and four digits of TISS table 38.",
    ),
    pt=(
        'Não se pode declarar a regra "{id}" com o código de glosa "{code}".',
        "Dê a ela uma letra maiúscula que não seja R e um número, como H01, e quatro dígitos da tabela 38 do TISS.",
    ),
)
SAME_ID = Problem(
    "audit_same_rule_id",
    en=("Two rules are called {id}.", "Give each its own id."),
    pt=("Duas regras se chamam {id}.", "Dê a cada uma o seu identificador."),
)
NO_RULES = Problem(
    "audit_no_rules",
    en=("The module {module} has no rule.", "Declare each at its top level, with @own_rule."),
    pt=("O módulo {module} não tem regras.", "Declare cada uma no nível principal dele, com @own_rule."),
)
NOT_LOADED = Problem(
    "audit_rule_not_loaded",
    en=(
        "The rule {id} is not loaded here, or has changed since the case was opened.",
        "Name its module in LASTRO_AUDIT_RULES, with its folder in PYTHONPATH, or audit the bill again with --rules.",
    ),
    pt=(
        "A regra {id} não está carregada aqui, ou mudou desde a abertura do caso.",
        "Indique o módulo em LASTRO_AUDIT_RULES, com a pasta em PYTHONPATH, ou audite de novo com --rules.",
    ),
)
OBJECTED = Wording("audit.objected", en="{title}: {reason}", pt="{title}: {reason}")
RAISED = Wording("audit.rule_raised", en="it raised {error}", pt="ela lançou {error}")
UNCITED = Wording("audit.rule_uncited", en="it cites nothing that it was shown", pt="ela não cita nada do que viu")
BAD_AMOUNT = Wording(
    "audit.rule_bad_amount",
    en="it must give an Objection of a Decimal from R$ 0.01 to the {left:money} that is left",
    pt="ela deve dar uma Objection com um Decimal de R$ 0,01 até os {left:money} que restam",
)
FAULTY_RULE = doubts.doubt(
    "faulty_rule",
    to=doubts.AUDITOR,
    en=("The rule {id} could not be applied: {fault}.", "a rule of your own failed. Mend it, and audit again."),
    pt=("A regra {id} não pôde ser aplicada: {fault}.", "uma regra própria falhou. Corrija-a, e audite de novo."),
)
ASKED = doubts.doubt(
    "own_rule_asks",
    to=doubts.AUDITOR,
    en=("The rule {id} leaves it to a person.", "a rule of your own proposes a glosa. Confirm it or not."),
    pt=("A regra {id} deixa a decisão a uma pessoa.", "uma regra própria propõe uma glosa. Confirme-a ou não."),
)


def own_rule(id: str, title: str, *, code: str, code_4_03: str | None = None) -> Callable[[Judge], OwnRule]:
    """Declare a rule to put in `Request.rules`. Its function gives an `Objection` to a line, or None."""
    for each in (code, code_4_03 or code):
        if not (re.fullmatch("[A-QS-Z][0-9]{1,4}", id) and re.fullmatch("[0-9]{4}", each)):
            raise BAD_RULE(id=id, code=each)

    def declare(judge: Judge) -> OwnRule:
        declared = OwnRule(id=id, title=title, code=code, code_4_03=code_4_03 or code, fingerprint=_fingerprint(judge))
        _LOADED[declared] = judge
        return declared

    return declare


def rules_in(module: str, contents: Mapping[str, object]) -> list[OwnRule]:
    """Those at a module's top level."""
    if not (rules := [each for each in contents.values() if isinstance(each, OwnRule)]):
        raise NO_RULES(module=module)
    return list(dict.fromkeys(rules))


def loaded(declared: Sequence[OwnRule]) -> Iterator[Rule]:
    if any(each not in _LOADED for each in declared):  # as in a worker
        for module in os.environ.get(MODULES_VARIABLE, "").split():
            with suppress(ImportError):
                import_module(module)
    for position, each in enumerate(declared):
        if each not in _LOADED:
            raise NOT_LOADED(id=each.id)
        if any(other.id == each.id for other in declared[:position]):
            raise SAME_ID(id=each.id)
        yield Rule(each.id, Stage.OWN, partial(_prepare, each))


def _prepare(declared: OwnRule, audit: Audit) -> Check:
    lines = audit.bill.lines_by_guide()

    def check(claim: Claim, left: Left) -> Outcome:
        billed = Billed(
            line=claim.line,
            guide=claim.guide,
            lines=lines[claim.line.guide],
            prices=claim.prices,
            events=claim.record.events,
            amount=left.amount,
            quantity=left.quantity,
        )
        try:
            objection = _LOADED[declared](billed)
            fault = None if objection is None else _fault_in(objection, billed)
        except Exception as error:  # noqa: BLE001 - the line is held; the message may quote the chart
            objection, fault = None, RAISED(error=type(error).__name__)
        if fault:
            return Hold(FAULTY_RULE(id=declared.id, fault=fault))
        return _refusing(declared, objection, billed) if objection else PASSED

    return check


def _fault_in(objection: object, billed: Billed) -> Reason | None:
    if not (isinstance(objection, Objection) and isinstance(objection.amount, Decimal)):
        return BAD_AMOUNT(left=billed.amount)
    if not 0 < to_cents(objection.amount) <= billed.amount:
        return BAD_AMOUNT(left=billed.amount)
    shown = [each.citation for rows in (billed.prices, billed.events, billed.lines) for each in rows]
    return None if objection.citations and all(each in shown for each in objection.citations) else UNCITED()


def _refusing(declared: OwnRule, objection: Objection, billed: Billed) -> Outcome:
    cited = tuple(objection.citations)
    refusal = Refuse(
        GlosaCode(declared.code, since_4_03=GlosaCode(declared.code_4_03)),
        OBJECTED(title=declared.title, reason=objection.reason),
        billed.amount - to_cents(objection.amount),
        grounds=cited,
    )
    if objection.ask:
        return Propose(refusal, ASKED(id=declared.id))
    return unless_machine_read(refusal, [event for event in billed.events if event.citation in cited])


def _fingerprint(judge: Judge) -> str:
    """Of its whole module, since a helper or a constant there changes what it does, and of what it closes over."""
    try:
        text = inspect.getsource(inspect.getmodule(judge) or judge)
    except (OSError, TypeError):  # typed at a prompt
        text = repr((judge.__code__.co_code, judge.__code__.co_consts, judge.__code__.co_names))
    closed_over = inspect.getclosurevars(judge).nonlocals
    return hashlib.sha256(repr((text, judge.__qualname__, judge.__defaults__, closed_over)).encode()).hexdigest()
