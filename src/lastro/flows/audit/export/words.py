"""The labels of the page, the spreadsheet and the terminal summary, in both languages."""

import re
from collections.abc import Iterable
from itertools import groupby

from lastro import Citation, reports
from lastro.flows.audit.catalogue import TITLES
from lastro.flows.audit.deciding.rulings import BY_A_PERSON, Signature
from lastro.flows.audit.documents import Document
from lastro.flows.audit.doubts import count_lines
from lastro.flows.audit.report import Item, cause_name

_LABELS = reports.labels(
    "audit",
    [
        ("title", "Hospital bill audit", "Auditoria de conta hospitalar"),
        ("case", "Case", "Caso"),
        ("bill", "Bill", "Conta"),
        ("issued", "Issued", "Emissão"),
        ("lot", "Lot", "Lote"),
        ("provider", "Provider", "Prestador"),
        ("payer", "Payer (ANS)", "Operadora (ANS)"),
        ("tiss_version", "TISS version", "Versão TISS"),
        ("hash", "Hash", "Hash"),
        ("hash_matches", "matches", "confere"),
        ("hash_differs", "does not match", "não confere"),
        ("summary", "Summary", "Resumo"),
        ("billed", "Billed", "Cobrado"),
        ("due", "Due", "Devido"),
        ("refused", "Refused", "Glosado"),
        ("pending", "Pending", "Pendente"),
        ("indevido", "Refused items", "Itens glosados"),
        ("inconclusivo", "Pending items", "Itens pendentes"),
        ("devido", "Items due", "Itens devidos"),
        ("by_cause", "Glosas by cause", "Glosas por motivo"),
        ("open", "Still open", "Pendências"),
        ("not_run", "Rules not run", "Regras não aplicadas"),
        ("notes", "Notes", "Observações"),
        ("documents", "Documents", "Documentos"),
        ("evidence", "Cited rows and clauses", "Linhas e cláusulas citadas"),
        ("items", "Items", "Itens"),
        ("item", "Item", "Item"),
        ("guide", "Guide", "Guia"),
        ("sequence", "Sequence", "Sequencial"),
        ("table", "Table", "Tabela"),
        ("code", "Code", "Código"),
        ("description", "Description", "Descrição"),
        ("team_role", "Team role", "Grau de participação"),
        ("role.00", "surgeon", "cirurgião"),
        ("role.01", "first assistant", "primeiro auxiliar"),
        ("role.02", "second assistant", "segundo auxiliar"),
        ("role.03", "third assistant", "terceiro auxiliar"),
        ("role.04", "fourth assistant", "quarto auxiliar"),
        ("role.05", "instrumentalist", "instrumentador"),
        ("role.06", "anaesthetist", "anestesista"),
        ("date", "Date", "Data"),
        ("quantity", "Quantity billed", "Quantidade cobrada"),
        ("quantity_short", "Qty", "Qtd."),
        ("supported", "Quantity supported", "Quantidade comprovada"),
        ("unit_price", "Unit price billed", "Valor unitário cobrado"),
        ("agreed_price", "Unit price agreed", "Valor unitário contratado"),
        ("verdict", "Verdict", "Parecer"),
        ("glosa_code", "Glosa code", "Código de glosa"),
        ("reason", "Reason", "Motivo"),
        ("rule", "Rule", "Regra"),
        ("lines", "Lines", "Linhas"),
        ("passed", "Rules passed", "Regras atendidas"),
        ("contract", "Contract", "Contrato"),
        ("clause", "Clause", "Cláusula"),
        ("chart", "Chart", "Prontuário"),
        ("grounds", "Other grounds", "Outros fundamentos"),
        ("authorisations", "Authorisations", "Autorizações"),
        ("history", "Earlier lot", "Lote anterior"),
        ("tuss", "TUSS table", "Tabela TUSS"),
        ("invoices", "Invoices", "Notas fiscais"),
        ("protocol", "Protocol", "Protocolo"),
        ("file", "File", "Arquivo"),
        ("version", "Version (SHA-256)", "Versão (SHA-256)"),
        ("collection", "collection", "coleção"),
        ("from", "from", "desde"),
        ("until", "until", "até"),
        ("always", "no dates set", "sem datas definidas"),
        ("rows", "Rows", "Linhas"),
        ("auditor", "Auditor", "Auditor"),
        ("billing", "Billing", "Faturamento"),
        ("contracts", "Contracts", "Contratos"),
        ("medical_records", "Medical records", "Arquivo médico"),
        ("review", "Review", "Revisão"),
        ("cause", "Cause", "Causa"),
        ("decision", "Decision", "Decisão"),
        ("to_pay", "Amount to pay", "Valor a pagar"),
        ("code_to_use", "Glosa code to use", "Código da glosa"),
        ("why", "Why", "Justificativa"),
        ("reference", "Reference", "Referência"),
        ("to.pay", "pay", "pagar"),
        ("to.refuse", "refuse", "glosar"),
        ("to.part", "pay in part", "pagar em parte"),
        ("to.hold", "hold", "manter pendente"),
        ("to.confirm", "confirm", "confirmar"),
        (
            "how_to_decide",
            "Choose, and say why. To pay in part, give the amount. Then run: lastro bill decide CASE --sheet FILE",
            "Escolha e justifique. Para pagar em parte, dê o valor. Rode: lastro bill decide CASO --sheet ARQUIVO",
        ),
        ("decisions", "Decided by people", "Decisões de pessoas"),
        ("decided_by", "Decided by", "Decidido por"),
        ("proposed", "Proposed glosa", "Glosa proposta"),
        ("precedent", "Precedent", "Precedente"),
        ("by_a_person", "Auditor's decision", "Decisão do auditor"),
        ("signed_by", "Signed off by", "Assinado por"),
        ("unsigned", "Draft: not signed off.", "Minuta: ainda sem assinatura."),
        ("above_limit", "Above the review limit", "Acima da alçada"),
        ("rules_used", "Rules applied", "Regras aplicadas"),
        (
            "scope",
            "Pending amounts are not refused: they wait for a document or a decision. The rules that could not run are "
            "listed below.",
            "Valores pendentes não são glosas: aguardam um documento ou uma decisão. As regras que não puderam ser "
            "aplicadas constam abaixo.",
        ),
    ],
)
_PORTUGUESE_PLACES = {
    "columns": "colunas",
    "row": "linha",
    "line": "linha",
    "lines": "linhas",
    "paragraph": "parágrafo",
    "page": "página",
    "table": "tabela",
}
_PLACE = re.compile(rf"(?:^|(?<=[!,\d] )|(?<=!))({'|'.join(_PORTUGUESE_PLACES)})(?= \d)")


class Words(reports.Words):
    labels = _LABELS

    def lines(self, count: int) -> str:
        return self.say(count_lines(count))

    def signed(self, signature: Signature | None) -> str:
        if not signature:
            return self["unsigned"]
        at = signature.at
        return f"{self['signed_by']} {signature.by}, {self.day(at.date())} {at:%H:%M %z}."

    def causes(self, item: Item) -> str:
        """What the audit held or refused it for, as `lastro bill decide` names them."""
        return ", ".join(
            dict.fromkeys([*map(cause_name, item.audited.doubts), *(each.rule for each in item.objections)])
        )

    def proposal(self, item: Item) -> str:
        """What a pending line would be refused, if a person confirmed it."""
        glosas = item.verdict.proposal.glosas if item.verdict.proposal else ()
        return ", ".join(f"{self.money(glosa.amount)} ({glosa.code})" for glosa in glosas)

    def rule(self, rule: str) -> str:
        """A user's own rule has its title in the reasons that it gives."""
        if rule == BY_A_PERSON:
            return self["by_a_person"]
        return f"{rule} {self.say(TITLES[rule]())}" if rule in TITLES else rule

    def team(self, roles: Iterable[str]) -> str:
        labels = ((f"role.{role:0>2}", role) for role in roles)
        return ", ".join(
            self[label] if label in _LABELS else f"{self['team_role'].lower()} {role}" for label, role in labels
        )

    def edition(self, document: Document) -> str:
        """Where in the knowledge base it is, and when it is in force. Empty for a file."""
        ends = (("from", document.first_day), ("until", document.last_day))
        period = " ".join(f"{self[label]} {self.day(day)}" for label, day in ends if day) or self["always"]
        return f"{self['collection']} {document.collection}, {period}" if document.collection else ""

    def place(self, citation: Citation) -> str:
        """Where in its file a citation is."""
        if citation.clause:
            return f"{self['clause'].lower()} {citation.clause}" if citation.clause[0].isdigit() else citation.clause
        if self.language == "en":
            return citation.locator
        return _PLACE.sub(lambda word: _PORTUGUESE_PLACES[word[0]], citation.locator)

    def places(self, citations: Iterable[Citation]) -> str:
        """Several citations in one line, each file named once."""
        files = groupby(citations, key=lambda citation: citation.source)
        return "; ".join(f"{file}, {', '.join(map(self.place, places))}" for file, places in files)
