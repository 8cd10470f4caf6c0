"""The review sheet of report.xlsx: what marks its rows, and reading the decisions that a person fills in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from lastro import Problem, Reason, Wording
from lastro.flows.audit.cells import shown
from lastro.flows.audit.deciding.keys import digest, keyed, parts_of
from lastro.flows.audit.deciding.refusals import faults_in
from lastro.flows.audit.deciding.rulings import ACTIONS, Action, Entry, Ruling, typed_amount
from lastro.flows.audit.export.words import Words
from lastro.flows.audit.report import Item, Report
from lastro.formats import fold, to_cents
from lastro.readers import Source

TO_FILL = ("decision", "to_pay", "code_to_use", "why")

_READ = ("sequence", "billed", *TO_FILL, "reference")
_LANGUAGES = (Words("en"), Words("pt"))
_COLUMNS = {fold(words[name]): name for words in _LANGUAGES for name in _READ}
_CHOICES: dict[str, Action] = {fold(words[f"to.{each}"]): each for words in _LANGUAGES for each in ACTIONS}
_CHOICES["part"] = "part"
_MOST_FAULTS = 10
_LOWEST_HEADER = 20

NOT_THE_SHEET = Problem(
    "audit_not_the_sheet",
    en=("{file} has no review sheet with all its columns.", "Fill in the report.xlsx that --out writes, keeping them."),
    pt=(
        "{file} não tem a planilha de revisão com todas as colunas.",
        "Preencha o report.xlsx de --out, sem excluí-las.",
    ),
)
OTHER_CASE = Problem(
    "audit_sheet_of_another_case",
    en=(
        "{file} is of case {theirs}, not {case}. Nothing was decided.",
        "Hand it to its own case, or get this one's with `lastro bill show {case} --out DIR`.",
    ),
    pt=(
        "{file} é do caso {theirs}, e não do {case}. Nada foi decidido.",
        "Devolva-o ao caso dele, ou obtenha o deste com `lastro bill show {case} --out PASTA`.",
    ),
)
OUTDATED = Problem(
    "audit_sheet_outdated",
    en=(
        "{file} is out of date: the line on row {row} has changed since it was written. Nothing was decided.",
        "Get the current sheet with `lastro bill show {case} --out DIR`, and copy your decisions into it.",
    ),
    pt=(
        "{file} está desatualizado: o item da linha {row} mudou depois que ele foi gravado. Nada foi decidido.",
        "Obtenha a planilha atual com `lastro bill show {case} --out PASTA`, e copie nela as suas decisões.",
    ),
)
BAD_ROWS = Problem(
    "audit_sheet_bad_rows",
    en=("{file} has mistakes in {count:number} of its rows. {faults:sentences}", "Nothing was decided. Mend them all."),
    pt=("{file} tem erros em {count:number} das linhas. {faults:sentences}", "Nada foi decidido. Corrija todos."),
)
UNFILLED = Problem(
    "audit_sheet_unfilled",
    en=("{file} has no decision.", "Fill in the column Decision of the sheet Review, and save the file."),
    pt=("{file} não traz decisão.", "Preencha a coluna Decisão da planilha Revisão, e salve o arquivo."),
)
_ROW = Wording("audit.sheet.row", en="Row {row}: {fault}", pt="Linha {row}: {fault}")
_NO_CHOICE = Wording(
    "audit.sheet.no_choice",
    en="The decision must be pay, refuse, pay in part, hold or confirm.",
    pt="A decisão deve ser pagar, glosar, pagar em parte, manter pendente ou confirmar.",
)
_NO_REASON = Wording("audit.sheet.no_reason", en="The decision has no reason.", pt="Falta a justificativa da decisão.")
_NO_AMOUNT = Wording("audit.sheet.no_amount", en='"{text}" is not an amount.', pt='"{text}" não é um valor.')
_MISMATCHED = Wording(
    "audit.sheet.mismatched",
    en="Its reference is missing, or not its item's. Sort whole rows, and change only the tinted columns.",
    pt="A referência falta, ou não é a do item. Ordene linhas inteiras, e altere só as colunas em destaque.",
)
_TWICE = Wording("audit.sheet.twice", en="The item is decided on two rows.", pt="O item é decidido em duas linhas.")


class _Fault(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


def reference(case: str, key: str, item: Item) -> str:
    """Each row says whose it is and what it showed, so it survives sorting, filtering and deleting other rows."""
    ruling = item.ruling
    return f"{case}.{key}.{digest(ruling.by, ruling.at.timestamp(), ruling.choice, ruling.due) if ruling else 0}"


def read_decisions(source: Source, report: Report, case: str, *, by: str, at: datetime) -> list[Entry]:
    """Those that the case does not have yet, so handing a sheet back twice changes nothing."""
    now, faults = {parts_of(key)[0]: (key, item) for key, item in keyed(report.items)}, []
    rulings: dict[str, Ruling] = {}
    for number, row in _rows(source):
        theirs, shown_key, *_ = f"{row['reference']}.".split(".")
        if shown_key and theirs != case:
            raise OTHER_CASE(file=source.name, theirs=theirs, case=case)
        key, item = now.get(parts_of(shown_key)[0], ("", None))
        if shown_key and not item:
            raise OUTDATED(file=source.name, row=number, case=case)
        if not any(row[name] != "" for name in TO_FILL):
            continue
        try:
            if key in rulings:
                raise _Fault(_TWICE())
            rulings[key] = _ruling(row, item, by, at)
        except _Fault as fault:
            faults.append(_ROW(row=number, fault=fault.reason))
            continue
        if item and row["reference"] != reference(case, key, item) and not _is_taken(rulings[key], item):
            raise OUTDATED(file=source.name, row=number, case=case)
    if faults:
        raise BAD_ROWS(file=source.name, count=len(faults), faults=faults[:_MOST_FAULTS])
    if not rulings:
        raise UNFILLED(file=source.name)
    items, lines = dict(now.values()), defaultdict(list)
    for key, ruling in rulings.items():
        if not _is_taken(ruling, items[key]):
            lines[ruling].append(key)
    return [Entry(ruling, tuple(keys)) for ruling, keys in lines.items()]


def _rows(source: Source) -> Iterator[tuple[int, dict[str, object]]]:
    """Every row under the header, those that a filter hides included."""
    for sheet in source.sheets() if source.is_table else ():
        for start, header in enumerate(sheet.rows, 1):
            places = {_COLUMNS.get(fold(cell)): index for index, cell in enumerate(header) if isinstance(cell, str)}
            if places.keys() >= {*_READ}:
                for number, cells in enumerate(sheet.rows[start:], start + 1):
                    yield number, {name: cells[places[name]] if places[name] < len(cells) else "" for name in _READ}
                return
            if start == _LOWEST_HEADER:
                break
    raise NOT_THE_SHEET(file=source.name)


def _ruling(row: dict[str, object], item: Item | None, by: str, at: datetime) -> Ruling:
    if not item or shown(row["sequence"]) != str(item.sequence) or _amount(row["billed"]) != item.billed:
        raise _Fault(_MISMATCHED())
    if not (action := _CHOICES.get(fold(shown(row["decision"])))):
        raise _Fault(_NO_CHOICE())
    if not (reason := shown(row["why"])):
        raise _Fault(_NO_REASON())
    due, code = _amount(row["to_pay"]), shown(row["code_to_use"]) or None
    ruling = Ruling(choice=action, by=by, reason=reason, at=at, due=due, code=code)
    for fault in faults_in(ruling, item):
        raise _Fault(fault)
    return ruling if due is None else replace(ruling, due=to_cents(due))


def _is_taken(ruling: Ruling, item: Item) -> bool:
    if not (held := item.ruling):
        return False
    if item.first and ruling.choice == "pay" and (held.causes or held.choice == "confirm"):
        held = replace(held, choice="pay", causes=())  # as it was given, before another decision changed the line
    return replace(held, at=ruling.at) == ruling


def _amount(cell: object) -> Decimal | None:
    if cell == "":
        return None
    if isinstance(cell, float):
        return Decimal(shown(cell))
    if (typed := typed_amount(str(cell))) is None:
        raise _Fault(_NO_AMOUNT(text=cell))
    return typed
