"""ERPs that are fed by hand: each batch is a file, which a person imports."""

import csv
import io
import re
from abc import abstractmethod
from itertools import groupby
from pathlib import Path

from lastro import InputError, Problem
from lastro.capabilities import Unavailable
from lastro.flows.voucher.amounts import reais
from lastro.flows.voucher.batches import Batch, Line, Reply
from lastro.flows.voucher.config import ErpConfig
from lastro.flows.voucher.connectors import LACKS
from lastro.flows.voucher.erps.base import Copy, Erp
from lastro.reports import Cell, as_csv_text, visible, workbook, write_files, write_table

HEADER = (
    "lote_id",
    "data",
    "conta_debito",
    "conta_credito",
    "centro_custo",
    "valor",
    "historico",
    "referencia_externa",
)

_CNPJ = re.compile(r"[0-9A-Z]{12}[0-9]{2}")
_NOT_WRITTEN = Problem(
    "voucher_not_exported",
    en=("The batch was not exported. {cause}", "Give erp.pasta a folder that you can write to."),
    pt=("O lote não foi exportado. {cause}", "Indique em erp.pasta uma pasta em que possa gravar."),
    kind=Unavailable,
)


class FileErp(Erp):
    """Subclass it, with a `suffix` and `render`, for a layout of your own."""

    exports = True
    settle = 0.0
    batch_size = 20_000
    suffix: str

    def __init__(self, config: ErpConfig) -> None:
        super().__init__(config)
        if not config.pasta:
            raise LACKS(field="erp.pasta", example='"pasta": "lotes"')

    @abstractmethod
    def render(self, batch: Batch) -> bytes: ...

    def send(self, batch: Batch) -> Reply:
        try:
            [path] = write_files(self.config.pasta, {batch.lote_id + self.suffix: self.render(batch)})
        except InputError as error:
            raise _NOT_WRITTEN(cause=error.message) from error
        return Reply(arquivo=str(path))

    def find(self, batch: Batch) -> list[Copy]:
        path = Path(self.config.pasta, batch.lote_id + self.suffix)
        return [Copy(protocolo=str(path))] if path.exists() else []


class Csv(FileErp, tipo="csv"):
    """As a Brazilian spreadsheet opens it."""

    suffix = ".csv"

    def render(self, batch: Batch) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=";")
        writer.writerow(HEADER)
        for line in batch.linhas:
            codes = map(as_csv_text, (line.conta_debito, line.conta_credito, line.centro_custo))
            words = map(as_csv_text, (line.historico, line.referencia_externa))
            writer.writerow([batch.lote_id, f"{line.data:%d/%m/%Y}", *codes, _with_comma(line), *words])
        return text.getvalue().encode("utf-8-sig")


class Xlsx(FileErp, tipo="xlsx"):
    suffix = ".xlsx"

    def render(self, batch: Batch) -> bytes:
        content = io.BytesIO()
        with workbook(content) as book:
            write_table(book, "Lançamentos", HEADER, (as_cells(batch, line) for line in batch.linhas), "pt")
        return content.getvalue()


class Dominio(FileErp, tipo="dominio"):
    """Records 0000, 6000 and 6100. The cost centre goes in the history, since 6110's fields are unconfirmed."""

    suffix = ".txt"

    def __init__(self, config: ErpConfig) -> None:
        super().__init__(config)
        self._cnpj = re.sub(r"[./ -]", "", config.cnpj).upper()
        if not is_cnpj(self._cnpj):
            raise LACKS(field="erp.cnpj", example='"cnpj": "12.ABC.345/01DE-35"')

    def render(self, batch: Batch) -> bytes:
        records = [["0000", self._cnpj]]
        for line in batch.linhas:
            centre = f" CC:{line.centro_custo}" if line.centro_custo and "CC:" not in line.historico else ""
            history = f"{line.historico}{centre} Doc:{line.referencia_externa}"
            entry = [f"{line.data:%d/%m/%Y}", line.conta_debito, line.conta_credito, _with_comma(line), "", history]
            records += [["6000", "X", "", "", ""], ["6100", *entry, "", "", ""]]
        text = "".join(f"|{'|'.join(_without('|', field) for field in record)}|\r\n" for record in records)
        return text.encode("latin-1", errors="replace")


class Hledger(FileErp, tipo="hledger"):
    suffix = ".journal"

    def render(self, batch: Batch) -> bytes:
        text = ["decimal-mark .\n"]
        for reference, group in groupby(batch.linhas, lambda line: line.referencia_externa):
            lines = list(group)
            code, description = _without("();", reference), _without(";|", lines[0].historico)
            text.append(f"\n{lines[0].data} * ({code}) {description}  ; lote: {batch.lote_id}\n")
            for line in lines:
                tag = f"  ; cc: {_without(',:[]', line.centro_custo)}" if line.centro_custo else ""
                debit, credit = (_without("()[];*!", each) for each in (line.conta_debito, line.conta_credito))
                text.append(f"    {debit}  {reais(line.centavos)} BRL{'' if line.credita_resultado else tag}\n")
                text.append(f"    {credit}  {reais(-line.centavos)} BRL{tag if line.credita_resultado else ''}\n")
        return "".join(text).encode()


def as_cells(batch: Batch, line: Line) -> list[Cell]:
    """Under `HEADER`."""
    accounts = line.conta_debito, line.conta_credito, line.centro_custo
    return [batch.lote_id, line.data, *accounts, reais(line.centavos), line.historico, line.referencia_externa]


def is_cnpj(text: str) -> bool:
    """With letters too, each of which counts as its ASCII code less 48."""

    def check_digit(body: str) -> str:
        remainder = sum((ord(each) - 48) * (2 + index % 8) for index, each in enumerate(reversed(body))) % 11
        return str(0 if remainder < 2 else 11 - remainder)

    return bool(_CNPJ.fullmatch(text)) and text[12:] == check_digit(text[:12]) + check_digit(text[:13])


def _with_comma(line: Line) -> str:
    return str(reais(line.centavos)).replace(".", ",")


def _without(marks: str, text: str) -> str:
    """On one line, and without the characters that mean something in the layout."""
    return visible(" ".join(text.translate(dict.fromkeys(map(ord, marks), " ")).split()))
