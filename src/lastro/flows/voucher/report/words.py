"""The labels of the closing report and of the terminal summary, in both languages."""

from lastro import reports
from lastro.flows.voucher.advice import TITLES
from lastro.flows.voucher.amounts import BRL, reais
from lastro.flows.voucher.closing import Proposal

_LABELS = reports.labels(
    "voucher",
    [
        ("title", "Meal vouchers: closing", "Vale-refeição: fechamento"),
        ("month", "Month", "Competência"),
        ("source", "Source", "Origem"),
        ("zone", "Zone", "Fuso"),
        ("mode", "Books", "Contabiliza"),
        ("consumo", "consumption", "consumo"),
        ("carga", "card loads", "cargas"),
        ("case", "Case", "Caso"),
        ("dry_run", "Dry run: nothing was sealed or sent.", "Simulação: nada foi selado nem enviado."),
        ("summary", "Summary", "Resumo"),
        ("recebido", "Received", "Recebido"),
        ("lancado", "Posted", "Lançado"),
        ("pendente", "Pending", "Pendente"),
        ("retido", "Held", "Retido"),
        ("duplicado", "Duplicate", "Duplicado"),
        ("ignorado", "Ignored", "Ignorado"),
        (
            "conservation",
            "Received = posted + pending + held + duplicate + ignored, in count and value. Values are gross: a reversal"
            " adds to them. Currencies are never converted.",
            "Recebido = lançado + pendente + retido + duplicado + ignorado, em quantidade e valor. Os valores são"
            " brutos: estornos somam. Moedas nunca são convertidas.",
        ),
        ("net_posted", "Net in the ledger", "Líquido no razão"),
        ("count", "Transactions", "Transações"),
        ("value", "Value", "Valor"),
        ("currency", "Currency", "Moeda"),
        ("days", "By day", "Por dia"),
        ("chart", "Expected against found, by day", "Esperado e encontrado, por dia"),
        ("net", "purchases less reversals, in R$", "compras menos estornos, em R$"),
        ("day", "Day", "Dia"),
        ("expected", "Expected", "Esperado"),
        ("found", "Found", "Encontrado"),
        ("difference", "Difference", "Diferença"),
        ("expected_count", "Expected count", "Qtd. esperada"),
        ("state", "State", "Situação"),
        ("day.ok", "matches", "confere"),
        ("day.tolerado", "within tolerance", "na tolerância"),
        ("day.divergente", "divergent", "divergente"),
        ("day.nao_reconciliado", "not reconciled", "não reconciliado"),
        ("matters", "For a person", "Para uma pessoa"),
        ("motive", "Motive", "Motivo"),
        ("advice", "What to do", "O que fazer"),
        ("id", "Id", "Id"),
        ("employee", "Employee", "Colaborador"),
        ("more", "The spreadsheet lists every item.", "A planilha lista todos os itens."),
        ("proposals", "Proposals", "Propostas"),
        (
            "reconsulta",
            "Read again from {inicio:date} until before {fim:date}.",
            "Reconsultar de {inicio:date} até antes de {fim:date}.",
        ),
        (
            "mapeamento",
            'Book "{colaborador_id}" to cost centre {centro_custo}, as "{parecido_com}" is.',
            'Lançar "{colaborador_id}" no centro de custo {centro_custo}, como "{parecido_com}".',
        ),
        (
            "guessed",
            "A guess of the model {modelo}: check it, and name it with --only.",
            "Palpite do modelo {modelo}: confira, e indique-o com --only.",
        ),
        ("periodo_aberto", "Post {de} in {para}, once approved.", "Lançar {de} em {para}, mediante aprovação."),
        ("to_apply", "To carry them out:", "Para executá-las:"),
        ("alerts", "Notes", "Observações"),
        ("batches", "Batches", "Lotes"),
        ("batch", "Batch", "Lote"),
        ("protocol", "Protocol or file", "Protocolo ou arquivo"),
        ("batch.simulado", "dry run", "simulado"),
        ("batch.a_aprovar", "not approved", "sem aprovação"),
        ("batch.selado", "sealed", "selado"),
        ("batch.exportado", "exported", "exportado"),
        ("batch.nao_confirmado", "not read back", "não confirmado"),
        ("batch.acomodando", "may yet appear", "ainda pode aparecer"),
        ("batch.ressurgido", "given up, yet in the ERP", "abandonado, mas no ERP"),
        ("batch.ausente", "missing", "ausente"),
        ("batch.rejeitado", "refused", "rejeitado"),
        ("batch.divergente", "differs", "diferente"),
        ("batch.duplicado", "duplicated", "duplicado"),
        ("batch.lancado", "posted", "lançado"),
        ("entries", "Entries", "Lançamentos"),
        ("debit", "Debit", "Débito"),
        ("credit", "Credit", "Crédito"),
        ("centre", "Cost centre", "Centro de custo"),
        ("history", "History", "Histórico"),
        ("reference", "Reference", "Referência"),
    ],
)

ENTRY_COLUMNS = ("batch", "day", "debit", "credit", "centre", "value", "history", "reference")


class Words(reports.Words):
    labels = _LABELS

    def cents(self, cents: int, currency: str = BRL) -> str:
        return self.money(reais(cents)) if currency == BRL else f"{currency} {self.amount(reais(cents))}"

    def motive(self, motive: str) -> str:
        return self.say(TITLES[motive]())

    def proposal(self, proposal: Proposal) -> str:
        labels = [proposal.tipo, *(["guessed"] if "modelo" in proposal.detalhes else [])]
        return " ".join(self.say(self.labels[label](**proposal.detalhes)) for label in labels)
