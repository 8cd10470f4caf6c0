"""What each step of Lastro's own flows is called in a timeline."""

from lastro.cases.events import UNDER
from lastro.core.wording import Reason
from lastro.server.console.vocabulary import word

_AUDIT = {
    "extractor": ("Read the bill", "Leitura da conta"),
    "chart_reader": ("Read the chart", "Leitura do prontuário"),
    "sheet_reader": ("Read a document of the chart", "Leitura de um documento do prontuário"),
    "interpreter": ("Interpret a note of the chart", "Interpretação de uma anotação do prontuário"),
    "collector": ("Gather the documents", "Reunião dos documentos"),
    "researcher": ("Find each item's price and record", "Busca do preço e do registro de cada item"),
    "analyst": ("Apply the rules", "Aplicação das regras"),
    "reviewer": ("Check each verdict again", "Reconferência de cada parecer"),
    "writer": ("Write the report", "Redação do relatório"),
    "usher": ("List what needs a person", "Separação do que precisa de uma pessoa"),
    "examiner": ("Take in a decision", "Registro de decisão"),
    "settler": ("Apply the decisions", "Aplicação das decisões"),
    "prospector": ("Look for what was not billed", "Busca do que não foi cobrado"),
    "adviser": ("Say what to correct", "Indicação do que corrigir"),
    "clerk": ("Read the glosas", "Leitura das glosas"),
    "advocate": ("Set each glosa beside the evidence", "Confronto de cada glosa com a evidência"),
}
_PERMIT = {
    "assessor": ("Check the requirements", "Verificação dos requisitos"),
    "librarian": ("Find the rules that apply", "Busca das normas aplicáveis"),
    "gatekeeper": ("Say whether the work may go ahead", "Parecer sobre a liberação"),
    "releaser": ("Release the permit", "Liberação da permissão"),
    "notifier": ("Give notice", "Envio do aviso"),
    "follower": ("Follow up", "Acompanhamento"),
}
_STEPS = {
    **dict.fromkeys(("audit", "tiss-check", "tiss-appeal"), _AUDIT),
    **dict.fromkeys(("permit", "permit-release", "permit-watch"), _PERMIT),
    "contract": {
        "reader": ("Read the contract", "Leitura do contrato"),
        "presenter": ("Propose the terms", "Proposta dos termos"),
        "registrar": ("File the confirmed terms", "Registro dos termos confirmados"),
    },
    "factcheck": {
        "reader": ("Read the text", "Leitura do texto"),
        "researcher": ("Search the sources", "Busca nas fontes"),
        "examiner": ("Check each claim", "Conferência de cada afirmação"),
        "writer": ("Mark the changes", "Marcação das alterações"),
    },
    "voucher": {
        "planner": ("Plan the month", "Planejamento do mês"),
        "fetcher": ("Fetch the transactions", "Extração das transações"),
        "registrar": ("Read the accounts and the employees", "Leitura dos cadastros"),
        "normaliser": ("Normalise the transactions", "Normalização das transações"),
        "reconciler": ("Reconcile the totals", "Conciliação dos totais"),
        "matcher": ("Look for mistyped employee ids", "Busca de matrículas digitadas com erro"),
        "bookkeeper": ("Prepare the entries", "Preparo dos lançamentos"),
        "rechecker": ("Read back earlier postings", "Releitura dos lançamentos anteriores"),
        "approver": ("Clear the posting", "Liberação do lançamento"),
        "sealer": ("Close the batches", "Fechamento dos lotes"),
        "sender": ("Send to the ERP", "Envio ao ERP"),
        "verifier": ("Verify in the ERP", "Conferência no ERP"),
        "importer": ("Confirm the import", "Confirmação da importação"),
        "monitor": ("Sum up the month", "Resumo do mês"),
    },
}


def title_of(flow: str, role: str) -> Reason:
    included, _, name = role.rpartition(UNDER)[2].rpartition("/")
    known = _STEPS.get(included.rpartition("/")[2] or flow, {}).get(name)
    return Reason.in_both(en=known[0], pt=known[1]) if known else word("step", name)
