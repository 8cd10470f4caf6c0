"""Words for people, and guesses for them to confirm. Nothing here bears on an amount, a key or a match."""

import re
from collections import defaultdict
from collections.abc import Iterable

from lastro import Reason, Value, Wording
from lastro.flows.voucher.master import Master
from lastro.formats import fold

_PADDING = re.compile(r"[^a-z0-9]|(?<![0-9])0+(?=[0-9])")

# For each motive: its title, and what to do about it.
_MOTIVES = {
    "mapeamento": (
        ("Unmapped employee", "Colaborador sem centro de custo"),
        'Give "{detail}" one cost centre valid on that day, in the master data or in ajustes.colaboradores.',
        'Dê a "{detail}" um centro de custo válido no dia, no cadastro ou em ajustes.colaboradores.',
    ),
    "moeda_invalida": (
        ("Other currency", "Outra moeda"),
        "The currency is {detail}. Have the provider correct it, declare provedor.moeda, or give the amount in reais"
        " in ajustes.valores_brl.",
        "A moeda é {detail}. Peça a correção ao provedor, declare provedor.moeda, ou informe o valor em reais em"
        " ajustes.valores_brl.",
    ),
    "divergencia": (
        ("Day does not match its total", "Dia não confere com o total"),
        "Read {detail:date} again or correct its total. To post it as it is, list it in ajustes.dias_liberados.",
        "Reconsulte {detail:date} ou corrija o total. Para lançar como está, inclua-o em ajustes.dias_liberados.",
    ),
    "conta_invalida": (
        ("Unknown account", "Conta inválida"),
        "Account {detail} is not in the chart, is inactive or takes no postings. Mend it or the parameters.",
        "A conta {detail} não está no plano, está inativa ou não recebe lançamentos. Corrija-a ou os parâmetros.",
    ),
    "conta_nao_informada": (
        ("Account not set", "Conta não informada"),
        "Set {detail} in the ERP's parameters or in cadastros.parametros.",
        "Informe {detail} nos parâmetros do ERP ou em cadastros.parametros.",
    ),
    "centro_custo_invalido": (
        ("Unknown cost centre", "Centro de custo inválido"),
        "Cost centre {detail} does not exist or is inactive. Mend it or the employee's record.",
        "O centro de custo {detail} não existe ou está inativo. Corrija-o ou o cadastro do colaborador.",
    ),
    "politica_desconhecida": (
        ("Unknown split policy", "Política de rateio desconhecida"),
        'politica_rateio is "{detail}". Set por_colaborador or fixo in cadastros.parametros.',
        'politica_rateio é "{detail}". Informe por_colaborador ou fixo em cadastros.parametros.',
    ),
    "periodo_fechado": (
        ("Closed period", "Período fechado"),
        "{detail} is not open. Have it opened, or set ajustes.lancar_em_periodo_aberto, which asks for approval.",
        "{detail} não está aberto. Peça a abertura, ou use ajustes.lancar_em_periodo_aberto, que pede aprovação.",
    ),
    "estorno_sem_original": (
        ("Reversal without its original", "Estorno sem original"),
        'The original, "{detail}", is in no batch. Post it first, or find out which it is from the provider.',
        'A original, "{detail}", não está em lote algum. Lance-a antes, ou identifique-a com o provedor.',
    ),
    "estorno_de_ignorada": (
        ("Reversal of what was never booked", "Estorno do que nunca foi lançado"),
        'The original, "{detail}", is cancelled, refused, pending or ignored, so there is nothing to reverse. If it'
        " stays so, list the reversal in ajustes.ignorar.",
        'A original, "{detail}", está cancelada, recusada, pendente ou ignorada, e não há o que estornar. Se ficar'
        " assim, inclua o estorno em ajustes.ignorar.",
    ),
    "estorno_excede_original": (
        ("Reversal above its original", "Estorno acima do original"),
        'It is more than what can still be reversed of "{detail}". Take it up with the provider.',
        'Passa do que ainda pode ser estornado de "{detail}". Trate com o provedor.',
    ),
    "conflito": (
        ("One id, two contents", "Mesmo id, conteúdos diferentes"),
        "The provider gave different transactions under this id. Read again, or ask which is right.",
        "O provedor entregou transações diferentes com este id. Reconsulte, ou pergunte qual vale.",
    ),
    "alterada_apos_selar": (
        ("Changed after it was sealed", "Alterada depois de selada"),
        "It went into batch {detail} with other content. Adjust the ledger by hand, then list it in ajustes.ignorar.",
        "Entrou no lote {detail} com outro conteúdo. Ajuste o razão à mão, e inclua-a em ajustes.ignorar.",
    ),
    "sumiu": (
        ("Sealed, and gone from the provider", "Selada, e sumiu do provedor"),
        "It went into batch {detail}, and the provider no longer has it in this month. Ask why, or name every export in"
        " provedor.arquivos. If it is void, adjust the ledger by hand, then list it in ajustes.ignorar.",
        "Entrou no lote {detail}, e o provedor não a tem mais neste mês. Pergunte o motivo, ou indique todos os"
        " extratos em provedor.arquivos. Se não vale, ajuste o razão à mão, e inclua-a em ajustes.ignorar.",
    ),
    "outra_origem": (
        ("Month sealed under another name", "Mês selado com outro nome"),
        "The same ids and content were sealed with provedor set to {detail}. Restore those settings or, if this really"
        " is another source, set ajustes.origem_distinta.",
        "Os mesmos ids e conteúdos foram selados com provedor igual a {detail}. Restaure esses ajustes ou, se a origem"
        " é mesmo outra, use ajustes.origem_distinta.",
    ),
    "status_desconhecido": (
        ("Unknown status", "Status desconhecido"),
        'Say what the status "{detail}" means in provedor.situacoes.',
        'Diga o que o status "{detail}" significa em provedor.situacoes.',
    ),
    "valor_invalido": (
        ("Unreadable amount", "Valor inválido"),
        '"{detail}" is not surely a positive amount in centavos. Declare provedor.decimal, or have it corrected.',
        '"{detail}" não é, com certeza, um valor positivo em centavos. Declare provedor.decimal, ou peça a correção.',
    ),
    "valor_negativo": (
        ("Negative purchase", "Compra negativa"),
        "Its amount is {detail:money}. A refund must come as estornada, with an id_original. Have the provider correct"
        " it, or settle it by hand and list it in ajustes.ignorar.",
        "O valor é {detail:money}. Um reembolso deve vir como estornada, com id_original. Peça a correção ao provedor,"
        " ou resolva à mão e inclua-a em ajustes.ignorar.",
    ),
    "data_invalida": (
        ("Unreadable date", "Data inválida"),
        '"{detail}" is not an ISO date. Declare provedor.formato_data, or have it corrected.',
        '"{detail}" não é uma data ISO. Declare provedor.formato_data, ou peça a correção.',
    ),
    "sem_id": (
        ("No id", "Sem id"),
        "Name the field that holds the id in provedor.campos, or have the record corrected.",
        "Indique o campo do id em provedor.campos, ou peça a correção do registro.",
    ),
    "outro_modo": (
        ("Month booked in the other mode", "Mês lançado no outro modo"),
        'This month was booked with modo "{detail}". Booking both loads and consumption would double the expense.',
        'Este mês foi lançado com modo "{detail}". Lançar cargas e consumo dobraria a despesa.',
    ),
    "consulta_incompleta": (
        ("Provider not read in full", "Consulta incompleta"),
        "Run again once the provider gives every page.",
        "Execute de novo quando o provedor entregar todas as páginas.",
    ),
    "cadastros_indisponiveis": (
        ("Master data unavailable", "Cadastros indisponíveis"),
        "Run again once the ERP gives its master data.",
        "Execute de novo quando o ERP entregar os cadastros.",
    ),
    "tolerancia_mensal": (
        ("Small differences add up", "Pequenas diferenças se acumulam"),
        "The days within tolerance differ by {detail:money} in all. Look for a rounding rule at the source.",
        "Os dias dentro da tolerância diferem em {detail:money} ao todo. Procure um arredondamento na origem.",
    ),
    "lote_rejeitado": (
        ("Batch refused by the ERP", "Lote rejeitado pelo ERP"),
        "Mend the cause and run again, which makes a new batch. The ERP said: {detail}",
        "Corrija a causa e execute de novo, o que gera outro lote. O ERP disse: {detail}",
    ),
    "lote_acomodando": (
        ("Batch answered with errors, and may yet appear", "Lote respondido com erros, ainda pode aparecer"),
        "Do not post it by hand. Run again once erp.acomodacao has passed. The ERP said: {detail}",
        "Não o lance à mão. Execute de novo depois de erp.acomodacao. O ERP disse: {detail}",
    ),
    "lote_ressurgido": (
        ("Batch given up, and in the ERP after all", "Lote abandonado, que afinal está no ERP"),
        "Its transactions have since gone into another batch. Remove this one from the ERP, or reverse it there and"
        " list it in ajustes.ignorar.",
        "Suas transações já entraram em outro lote. Remova este do ERP, ou estorne-o lá e inclua-o em ajustes.ignorar.",
    ),
    "lote_ausente": (
        ("Batch missing from the ERP", "Lote ausente do ERP"),
        "The ERP took it as {detail}, and does not have it. If it is surely gone, list it in ajustes.reenviar.",
        "O ERP o aceitou como {detail}, e não o tem. Se de fato sumiu, inclua-o em ajustes.reenviar.",
    ),
    "lote_divergente": (
        ("Batch differs in the ERP", "Lote diferente no ERP"),
        "What the ERP holds is not what was sent ({detail}). Compare the two, and correct the ERP.",
        "O que o ERP tem não é o que foi enviado ({detail}). Compare os dois, e corrija o ERP.",
    ),
    "lote_duplicado": (
        ("Batch duplicated in the ERP", "Lote duplicado no ERP"),
        "The ERP holds another copy besides {detail}. Reverse or remove that one there.",
        "O ERP tem outra cópia além de {detail}. Estorne-a ou remova-a lá.",
    ),
    "lote_nao_confirmado": (
        ("Batch not read back", "Lote não confirmado"),
        "The ERP answered ({detail}), and could not then be asked for the batch. Run again to confirm it.",
        "O ERP respondeu ({detail}), e depois não pôde ser consultado. Execute de novo para confirmar.",
    ),
    "lote_selado": (
        ("Batch sealed, not yet posted", "Lote selado, ainda não lançado"),
        "Do not post it by hand. Run again, which asks the ERP before it sends anything twice.",
        "Não o lance à mão. Execute de novo: o ERP é consultado antes de qualquer reenvio.",
    ),
    "lote_exportado": (
        ("Batch to import", "Lote a importar"),
        "Import {detail} into the ERP once, then confirm it in the review.",
        "Importe {detail} no ERP uma vez, e confirme na revisão.",
    ),
    "lote_a_aprovar": (
        ("Batch not approved", "Lote sem aprovação"),
        "It is sent once someone approves the run.",
        "É enviado quando alguém aprovar a execução.",
    ),
}
TITLES = {name: Wording(f"voucher.title.{name}", *title) for name, (title, _, _) in _MOTIVES.items()}
_RECOMMENDATIONS = {name: Wording(f"voucher.advice.{name}", en, pt) for name, (_, en, pt) in _MOTIVES.items()}


class Suggestion(Value):
    colaborador_id: str
    parecido_com: str
    centro_custo: str
    modelo: str | None = None
    """The language model that guessed it, if code did not find it."""


class Suggestions(Value):
    mapeamentos: tuple[Suggestion, ...]


def recommend(motive: str, detail: str) -> Reason:
    return _RECOMMENDATIONS[motive](detail=detail)


def usual_wording(motive: str) -> dict[str, str]:
    return {"en": _RECOMMENDATIONS[motive].en, "pt": _RECOMMENDATIONS[motive].pt}


def suggest(unmapped: Iterable[str], master: Master) -> Suggestions:
    """Where an unknown id is one employee's id or registration number, but for case, punctuation and leading zeros."""
    alike: defaultdict[str, set[tuple[str, str | None]]] = defaultdict(set)
    for each in master.colaboradores:
        for name in filter(None, (each.id_externo, each.matricula)):
            alike[_bare(name)].add((each.id_externo, None if each.rateio else each.centro_custo))
    only = ((name, *min(matches)) for name in unmapped if len(matches := alike[_bare(name)]) == 1)
    return Suggestions(
        mapeamentos=tuple(
            Suggestion(colaborador_id=name, parecido_com=other, centro_custo=centre)
            for name, other, centre in only
            if centre and name not in ("", other)
        )
    )


def _bare(name: str) -> str:
    return _PADDING.sub("", fold(name))
