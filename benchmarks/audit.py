"""Time `lastro audit` on a synthetic lot, against a process that only parses the same files.

Targets: 10,000 lines against 50,000 prices in at most 30 times the baseline and under 500 MB; ten times the lines in
at most twelve times the time. `--quick` measures the growth from 1,000 lines to 10,000, and not on to 100,000.
"""

import argparse
import json
import random
import sys
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from timing import LASTRO, measure, median

LINES, PRICES, GUIDES, DAYS = 10_000, 50_000, 100, 10
MAX_RATIO, MAX_MB, MAX_GROWTH = 30, 500, 12
ADMISSION = date(2026, 9, 1)

BASELINE = """
import csv, sys
from lxml import etree
etree.parse(sys.argv[1])
for path in sys.argv[2:]:
    with open(path, encoding="utf-8", newline="") as file:
        list(csv.reader(file, delimiter=";"))
"""

EXPENSE = """\
     <ans:despesa>
      <ans:sequencialItem>{sequence}</ans:sequencialItem>
      <ans:codigoDespesa>03</ans:codigoDespesa>
      <ans:servicosExecutados>
       <ans:dataExecucao>{day}</ans:dataExecucao>
       <ans:codigoTabela>19</ans:codigoTabela>
       <ans:codigoProcedimento>{code}</ans:codigoProcedimento>
       <ans:quantidadeExecutada>{quantity}</ans:quantidadeExecutada>
       <ans:unidadeMedida>036</ans:unidadeMedida>
       <ans:reducaoAcrescimo>1.00</ans:reducaoAcrescimo>
       <ans:valorUnitario>{unit}</ans:valorUnitario>
       <ans:valorTotal>{total}</ans:valorTotal>
       <ans:descricaoProcedimento>Material sintético {code}</ans:descricaoProcedimento>
      </ans:servicosExecutados>
     </ans:despesa>
"""
GUIDE = """\
   <ans:guiaResumoInternacao>
    <ans:cabecalhoGuia><ans:numeroGuiaPrestador>{number}</ans:numeroGuiaPrestador></ans:cabecalhoGuia>
    <ans:dadosInternacao>
     <ans:tipoFaturamento>4</ans:tipoFaturamento>
     <ans:dataInicioFaturamento>{first}</ans:dataInicioFaturamento>
     <ans:dataFinalFaturamento>{last}</ans:dataFinalFaturamento>
    </ans:dadosInternacao>
    <ans:valorTotal><ans:valorTotalGeral>{total}</ans:valorTotalGeral></ans:valorTotal>
    <ans:outrasDespesas>
{expenses}    </ans:outrasDespesas>
   </ans:guiaResumoInternacao>
"""
LOT = """\
<?xml version="1.0" encoding="ISO-8859-1"?>
<ans:mensagemTISS xmlns:ans="http://www.ans.gov.br/padroes/tiss/schemas">
 <ans:cabecalho><ans:Padrao>4.01.00</ans:Padrao></ans:cabecalho>
 <ans:prestadorParaOperadora><ans:loteGuias><ans:numeroLote>1</ans:numeroLote><ans:guiasTISS>
{guides} </ans:guiasTISS></ans:loteGuias></ans:prestadorParaOperadora>
 <ans:epilogo><ans:hash>00000000000000000000000000000000</ans:hash></ans:epilogo>
</ans:mensagemTISS>
"""


def write_lot(folder: Path, lines: int) -> dict[str, str]:
    """Write the three files, with one line in twenty each overpriced, overcounted and unrecorded. Return the totals."""
    chance = random.Random(lines)
    prices = {70_000_000 + index: Decimal(chance.randrange(100, 50_000)).scaleb(-2) for index in range(PRICES)}
    codes = list(prices)
    chart = ["guia;codigo;descricao;data;quantidade;situacao"]
    guides = []
    totals = dict.fromkeys(("billed", "due", "refused", "pending"), Decimal(0))
    for number in range(1, GUIDES + 1):
        expenses, before = [], totals["billed"]
        for sequence, code in enumerate(chance.sample(codes, lines // GUIDES), 1):
            day, done, fault = ADMISSION + timedelta(chance.randrange(DAYS)), chance.randint(1, 4), chance.randrange(20)
            unit, quantity = prices[code] + (fault == 0), done + (fault == 1)
            total = unit * quantity
            expenses.append(
                EXPENSE.format(sequence=sequence, day=day, code=code, quantity=quantity, unit=unit, total=total)
            )
            totals["billed"] += total
            if fault == 2:
                totals["pending"] += total
                continue
            chart.append(f"{number:04};{code};Material sintético {code};{day:%d/%m/%Y};{done};utilizado")
            totals["due"] += prices[code] * done
            totals["refused"] += total - prices[code] * done
        stay = {"first": ADMISSION, "last": ADMISSION + timedelta(DAYS)}
        guides.append(
            GUIDE.format(number=f"{number:04}", total=totals["billed"] - before, expenses="".join(expenses), **stay)
        )

    table = ["tabela;codigo;descricao;valor;clausula;vigencia_inicio;vigencia_fim"] + [
        f"19;{code};Material sintético {code};{str(price).replace('.', ',')};7.1;01/01/2026;31/12/2026"
        for code, price in prices.items()
    ]
    folder.mkdir()
    (folder / "bill.xml").write_text(LOT.format(guides="".join(guides)), encoding="latin-1")
    (folder / "prices.csv").write_text("\n".join(table), encoding="utf-8")
    (folder / "chart.csv").write_text("\n".join(chart), encoding="utf-8")
    return {name: f"{amount:.2f}" for name, amount in totals.items()}


def run_lot(folder: Path, lines: int, repeats: int) -> dict[str, dict[str, float]]:
    """Each audit gets a new store, since a repeated one would be answered from the first."""
    expected = write_lot(folder, lines)
    bill, prices, chart, output = (folder / name for name in ("bill.xml", "prices.csv", "chart.csv", "output.json"))
    baselines, audits = [], []
    for repeat in range(repeats):
        baselines += [measure(BASELINE, bill, prices, chart, output=output) for _ in range(3)]
        options = ["--contract", prices, "--chart", chart, "--db", folder / f"{repeat}.db", "--json"]
        audits.append(measure(LASTRO, "audit", bill, *options, output=output))
    with output.open(encoding="utf-8") as file:
        start = file.read(1 << 16)
    found, _ = json.JSONDecoder().raw_decode(start, start.index("{", start.index('"totals"')))
    if found != expected:
        sys.exit(f"The audit of {lines} lines gave {found}, and the lot was built to give {expected}.")
    return {"baseline": median(baselines), "audit": median(audits)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    small, large = (LINES // 10, LINES) if options.quick else (LINES, LINES * 10)
    with tempfile.TemporaryDirectory() as scratch:
        lots = {
            lines: run_lot(Path(scratch, str(lines)), lines, 1 if options.quick or lines > LINES else 3)
            for lines in (small, large)
        }
    audit, baseline = lots[LINES]["audit"], lots[LINES]["baseline"]
    result = {
        "ratio": round(audit["seconds"] / baseline["seconds"], 1),
        "cpu_ratio": round(audit["cpu_seconds"] / baseline["cpu_seconds"], 1),
        "peak_mb": round(audit["peak_mb"]),
        "growth": round(lots[large]["audit"]["seconds"] / lots[small]["audit"]["seconds"], 1),
        "cpu_growth": round(lots[large]["audit"]["cpu_seconds"] / lots[small]["audit"]["cpu_seconds"], 1),
    }
    met = result["ratio"] <= MAX_RATIO and result["peak_mb"] < MAX_MB and result["growth"] <= MAX_GROWTH
    if options.json:
        print(json.dumps({**result, "targets_met": met, "lots": lots}, indent=2))
        return
    print(f"{LINES:,} lines, {PRICES:,} prices: {audit['seconds']:.2f} s; parsing alone: {baseline['seconds']:.2f} s")
    print(f"ratio   {result['ratio']:>6} (CPU {result['cpu_ratio']})   at most {MAX_RATIO}")
    print(f"memory  {result['peak_mb']:>6} MB   under {MAX_MB}")
    print(f"growth  {result['growth']:>6} (CPU {result['cpu_growth']})   at most {MAX_GROWTH}, up to {large:,} lines")


if __name__ == "__main__":
    main()
