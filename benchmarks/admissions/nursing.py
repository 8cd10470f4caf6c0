"""The ward's record in several styles. Each tells a person of every dose given, though not always by its name."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import groupby
from random import Random
from typing import Any

from .items import Item
from .model import DONE, PRESCRIBED, Entry
from .pdf import Block

KINDS = ("drug", "material", "procedure")
STAFF = ("Rosângela M.", "Cleide S.", "Wellington P.", "Patrícia A.")
ROUTINE = (
    "Pcte em BEG, LOTE, eupneico em AA, AVP em MSE pérvio, s/ sinais flogísticos.",
    "SSVV: PA 120x80, FC 78, FR 18, Tax 36,4, Sat 97%.",
    "Aceitou parcialmente a dieta. Diurese presente, evacuação ausente.",
    "Encaminhado ao banho de aspersão c/ auxílio. Grades elevadas.",
    "Segue aos cuidados da enfermagem, sem queixas no momento.",
)
GIVEN = {
    "drug": (
        "Adm. {what} CPM",
        "Administrado {what}",
        "Feito {what} conforme prescrição médica",
        "Instalado {what}, sem intercorrências",
        "Medicado c/ {what}",
        "Realizado {what}",
        "{what} administrado, sem reações",
        "Pcte não refere melhora, feito {what}",
    ),
    "material": ("Utilizado {what}", "Trocado {what}", "Realizado cuidado, gasto {what}", "Usado {what}"),
    "procedure": ("Realizado {what}", "Feito {what}, aguarda resultado", "Retornou do setor após {what}"),
}
WITHHELD = (
    "Não realizado {what}, pcte fora do leito",
    "Pcte recusou {what}, enf. ciente",
    "{what} suspenso pelo plantonista",
    "Não foi feito {what} pois pcte não aceitou",
    "{what} em falta, comunicado enfermeira",
    "Seria feito {what}, porém pcte dormindo",
)
UNNAMED = ("Medicado CPM", "Feita medicação de horário", "Administrados itens do horário conforme prescrição")


def system_log(entries: list[Entry], chance: Random) -> Iterator[Block]:
    """An electronic record's printout: a row an event, with the pharmacy's descriptions."""
    yield "RELATÓRIO DE CHECAGEM ELETRÔNICA"
    rows = [["Data/hora", "Item", "Qtde", "Situação", "Profissional"]]
    for entry in sorted(entries, key=lambda entry: entry.at):
        done = {"drug": "Administrado", "material": "Utilizado", "procedure": "Realizado"}[entry.item.kind]
        status = {DONE: done, PRESCRIBED: "Prescrito"}.get(entry.status) or chance.choice(["Suspenso", "Recusado"])
        at = entry.at + timedelta(minutes=chance.randrange(20))
        description = entry.item.description.upper()
        rows.append([f"{at:%d/%m/%Y %H:%M}", description, str(entry.quantity), status, chance.choice(STAFF)])
    yield rows


def unruled_log(entries: list[Entry], chance: Random) -> Iterator[Block]:
    """The same from an older system, in columns of spaces."""
    title, rows = system_log(entries, chance)
    yield title
    yield from ("    ".join(row) for row in rows)


def weekly_map(entries: list[Entry], chance: Random) -> Iterator[Block]:
    """A row an item and a column a day, four days to a table."""
    yield from timed_notes(unordered := _unordered(entries), chance)
    entries = [entry for entry in entries if entry not in unordered]
    days = sorted({entry.at.date() for entry in entries})
    for start in range(0, len(days), 4):
        shown = days[start : start + 4]
        yield "MAPA DE MEDICAÇÃO E CUIDADOS"
        rows = [["Prescrição", *(f"{day:%d/%m}" for day in shown)]]
        for _, uses in _grouped((each for each in entries if each.at.date() in shown), lambda entry: entry.item.code):
            by_day = dict(_grouped(uses, lambda entry: entry.at.date()))
            cells = ("  ".join(_marks(by_day.get(day, []), chance)) for day in shown)
            rows.append([_order(by_day[min(by_day)]), *cells])
        yield rows


def ruled_sheet(entries: list[Entry], chance: Random) -> Iterator[Block]:
    """A prescription a day, whose times nursing checks in the last column."""
    yield from timed_notes(unordered := _unordered(entries), chance)
    for day, of_day in _grouped((each for each in entries if each not in unordered), lambda entry: entry.at.date()):
        yield f"PRESCRIÇÃO MÉDICA E CHECAGEM - {day:%d/%m/%Y}"
        rows = [["Item", "Prescrição", "Horários / checagem"]]
        for number, (_, uses) in enumerate(_grouped(of_day, lambda entry: entry.item.code), 1):
            rows.append([str(number), _order(uses), "  ".join(_marks(uses, chance)) or "-"])
        yield rows


def typed_sheet(entries: list[Entry], chance: Random) -> Iterator[Block]:
    """The same with no rules, for a day that runs from 07:00, and with materials and exams listed apart."""
    yield from timed_notes(unordered := _unordered(entries), chance)
    for day, of_day in _grouped((each for each in entries if each not in unordered), _nursing_day):
        yield f"Prescrição do dia {day:%d/%m/%Y}"
        drugs = [entry for entry in of_day if entry.item.drug]
        for number, (_, uses) in enumerate(_grouped(drugs, lambda entry: entry.item.code), 1):
            yield f"{number}) {_order(uses)} ...... {'  '.join(_marks(uses, chance))}"
        if others := [entry for entry in of_day if not entry.item.drug]:
            yield f"Gastos e exames - {day:%d/%m/%Y}"
            for entry in others:
                status = {DONE: "realizado", PRESCRIBED: "solicitado"}.get(entry.status, "cancelado")
                status = "utilizado" if status == "realizado" and entry.item.kind == "material" else status
                yield f"{entry.at:%H:%M} {entry.item.description} - {entry.quantity} un - {status}"


def timed_notes(entries: list[Entry], chance: Random) -> Iterator[Block]:
    """A technician's notes, a line an hour, with the ward's abbreviations and brand names."""
    for day, of_day in _grouped(entries, lambda entry: entry.at.date()):
        yield from _orders(day, of_day)
        yield f"ANOTAÇÃO DE ENFERMAGEM {day:%d/%m/%y}"
        for at, together in _grouped(_happened(of_day), lambda entry: entry.at):
            said = " ".join(f"{_sentence(entry, chance)}." for entry in together)
            routine = f" {chance.choice(ROUTINE)}" if chance.random() < 0.3 else ""
            yield f"{_hour(at, chance)} - {said}{routine} TE {chance.choice(STAFF)} COREN-SP 123456"


def shift_prose(entries: list[Entry], chance: Random) -> Iterator[Block]:
    """One paragraph a shift. The night's runs past midnight, and a repeated dose is often not named again."""
    for day, of_day in _grouped(entries, _nursing_day):
        yield from _orders(day, of_day)
        for night, of_shift in _grouped(_happened(of_day), lambda entry: not 7 <= entry.at.hour < 19):
            yield f"Evolução de enfermagem - {day:%d/%m/%Y} - plantão {'noturno' if night else 'diurno'}"
            told = [_story(uses, chance) for _, uses in _grouped(of_shift, lambda entry: entry.item.code)]
            yield " ".join([f"Recebo paciente no leito. {ROUTINE[0]}", *told, chance.choice(ROUTINE[1:])])
            yield f"Enf. {chance.choice(STAFF)} COREN-SP 654321"


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Any]) -> list[tuple[Any, list[Entry]]]:
    ordered = sorted(entries, key=lambda entry: (key(entry), entry.at))
    return [(value, list(group)) for value, group in groupby(ordered, key)]


def _nursing_day(entry: Entry) -> date:
    return (entry.at - timedelta(hours=7)).date()


def _happened(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.status != PRESCRIBED]


def _unordered(entries: list[Entry]) -> list[Entry]:
    """The doses of drugs that nobody prescribed, which have no line on a prescription to be checked on."""
    ordered = {entry.item for entry in entries if entry.status == PRESCRIBED}
    return [entry for entry in entries if entry.item.drug and entry.item not in ordered]


def _orders(day: date, entries: list[Entry]) -> Iterator[Block]:
    ordered = {entry.item for entry in entries if entry.status == PRESCRIBED}
    if ordered:
        yield f"PRESCRIÇÃO MÉDICA {day:%d/%m/%Y}"
    for number, (_, uses) in enumerate(_grouped((e for e in entries if e.item in ordered), lambda e: e.item.code), 1):
        yield f"{number}. {_order(uses)}"


def _order(uses: list[Entry]) -> str:
    item, doses = uses[0].item, _happened(uses)
    if not item.drug:
        return item.description
    how_often = {2: "12/12h", 3: "8/8h", 4: "6/6h"}.get(len(doses) or uses[0].quantity, "1x/dia")
    return f"{_dose(item, doses[0].quantity if doses else 1, item.drug.name, ' ')} {how_often}"


def _marks(uses: list[Entry], chance: Random) -> list[str]:
    done = chance.choice(["{} ok", "{} OK", "{} checado", "{} (RM)", "{} feito"])
    withheld = chance.choice(["({}) recusou", "{} susp.", "{} não feito", "{} NR"])
    return [(done if use.status == DONE else withheld).format(f"{use.at:%H:%M}") for use in _happened(uses)]


def _dose(item: Item, units: int, name: str, space: str) -> str:
    assert item.drug
    return f"{name} {item.drug.strength * units}{space}{item.drug.unit} {item.drug.route}"


def _named(entry: Entry, chance: Random) -> str:
    item, colloquial = entry.item, chance.random() < 0.2
    if not item.drug:
        name = item.spoken if colloquial else item.description.lower()
        return f"0{entry.quantity} {name}" if item.kind == "material" else name
    name = item.drug.brand if colloquial else item.drug.name.lower()
    if chance.random() < 0.15:
        container = {"comprimido": "cp", "ampola": "amp"}.get(item.drug.form, "fr")
        return f"{entry.quantity} {container} de {name} {item.drug.route}"
    return _dose(item, entry.quantity, name, chance.choice(["", " "]))


def _sentence(entry: Entry, chance: Random) -> str:
    if entry.status == DONE and entry.item.drug and chance.random() < 0.08:
        return chance.choice(UNNAMED)
    wording = chance.choice(GIVEN[entry.item.kind] if entry.status == DONE else WITHHELD)
    sentence = wording.format(what=_named(entry, chance))
    return sentence[0].upper() + sentence[1:]


def _story(uses: list[Entry], chance: Random) -> str:
    sentences = []
    for before, use in zip([None, *uses], uses, strict=False):
        hour = _hour(use.at, chance)
        if before and before.status == use.status == DONE and chance.random() < 0.5:
            sentences.append(chance.choice([f"Repetido às {hour}.", f"Novamente às {hour}.", f"Idem às {hour}."]))
        else:
            sentence = _sentence(use, chance)
            sentences.append(chance.choice([f"{sentence} às {hour}.", f"Às {hour}: {sentence}."]))
    return " ".join(sentences)


def _hour(at: datetime, chance: Random) -> str:
    return chance.choice([f"{at:%H:%M}", f"{at.hour}h", f"{at:%Hh%M}", f"{at:%H}hs"])


STYLES = {
    style.__name__: style
    for style in (system_log, unruled_log, weekly_map, ruled_sheet, typed_sheet, timed_notes, shift_prose)
}
