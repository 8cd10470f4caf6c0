"""The words that change what a sentence asserts, and those that only join others. All are without accents."""

import re
from typing import Literal

from lastro.core.wording import Language

Mood = Literal["cancelled", "future", "scheduled", "intended", "conditional", "uncertain", "reported", "partial"]
"""A way of naming something without saying that it is so."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def pattern(text: str) -> re.Pattern[str]:
    """Alternatives with white space between them, in which `_` stands for a space and `*` for any ending."""
    return re.compile(r"\b(?:{})\b".format("|".join(text.split()).replace("_", " ").replace("*", r"\w*")))


_SOON = "(?:reuniao|semana|mes|ano|sessao|encontro|assembleia|trimestre|semestre|dia|segunda|terca|quarta|quinta|sexta)"
_MOODS: dict[Language, dict[Mood, str]] = {
    "pt": {
        "cancelled": """cancel* suspens* suspend* rejeit* rejeic* recus* reprov* desaprov* indefer* vet(?:ou|aram|ad*|o)
            revog* anul(?:ou|aram|ad*|acao) adi(?:ou|aram|ad*|amento|ar|amos) posterg* remarc* reagend* desmarc* desist*
            abort* interromp* estorn* rescind* rescis* descart* negad[oa]s? derrub* engavet* arquivad[oa]s? barrad[oa]s?
            contraindic* dispensad[oa]s? abandon(?:ou|aram) retirad[oa]s?_d[ae]_pauta sem_efeito sem_sucesso fracass*
            falh(?:ou|aram) faltou impedid* invalid* glosad* revert(?:eu|eram|id*) desfe(?:z|it*)
            desfizeram volt(?:ou|aram)_atras recu(?:ou|aram) sustad* sustou cassad* sem_fundos""",
        "future": rf"""sera serao seremos (?:vai|vao|vou|vamos|ia|iam|ira|irao)(?:_\w+)?_\w*[aeio]r amanha futuramente
            em_breve prestes proxim[oa]s?_{_SOON}* que_vem fic(?:ou|a|aram)_para""",
        "scheduled": r"""previst* preve* previsao agend(?:ad*|ou|aram|amos|amento|ar) programad* programou
            planej(?!amento)* marcad[oa]s?(?!_p(?:or|el[oa])) marcou pauta pautad*""",
        "intended": r"""solicit(?!ante)* ped(?:iu|iram|e|em|imos) pedid[oa]s?_d[eoa](?!_compra) foi_pedid[oa]
            requisit(?:ad*|ou|ar) requer* prescr(?:it*|ev*|icao) receitad* receitou indicad* indicou indicacao
            recomend* sug(?:er*|est*) propo(?:s|e|em|r|st*|mos) propus* pretend* intenc* quer querem queremos queria*
            quis desej(?:a|am|ava) dev(?:e|em|emos|eria*|ia) precis(?:a|am|amos|o|ava) necessari[oa]s? necessit*
            obrigatori* tem_que tem_de aguard* pendent* pendencia* espera(?:_se|m|mos|d[oa]s?|va)? promet*
            compromet(?:eu|e)_se se_compromet* tent(?:ou|a|aram|ativa*) cogit* fic(?:ou|aram)_de
            falta(?:m|va)?(?!_d[eoa]) a_(?:ser|serem|definir|confirmar|combinar|fazer|vencer) minuta rascunho
            em_(?:analise|estudo|avaliacao|discussao|negociacao|aberto|andamento|curso|tramitacao|votacao|aprovacao)
            proximos_passos encaminhamentos providencias plano_de_acao meta objetivo orcad* cotad* estimad*
            estimativa* convocad* convidad* orientad* favor_\w+r""",
        "conditional": r"""(?:^|,_|e_|mas_|so_|somente_|apenas_)se caso_(?:o|a|os|as|haja|nao|\w+[ae]m?_[oa])
            se_(?:o|a|os|as|nao|houver|for|forem|necessario) desde_que contanto a_menos_que salvo_se
            condicion(?:ad*|al*) sujeit[oa]s?_a[os]? depend(?:e|em|endo) assim_que for forem fosse fossem seja sejam
            seria seriam teria teriam iria iriam faria houver sob_condicao
            (?:quando|uma_vez|caso)_\w+[ai]d[oa]s?""",
        "uncertain": """talvez pode podem poderia* podera* possive* possibilidade provave* suspeit* hipotese aparent*
            parece* acredit* ach(?:a|am|o|amos)_que pens(?:a|am|ou) supost* duvid* incert* eventual* risco_de
            a_esclarecer nao_se_sabe boato* rumor* fictici* hipotetic* simulad* em_tese em_principio""",
        "reported": r"""aleg* (?:diz|disse|dizem|disseram|afirm*|declar(?:a|ou)|sustent*|garant(?:e|iu))_(?:que|ter)
            segundo_(?:o|a|os|as) ^segundo_\w+_,""",
        "partial": "quase parcial* em_parte parte_d[eoa]s? metade ressalvas? provisori* preliminar* exceto salvo",
    },
    "en": {
        "cancelled": """cancel* suspen* reject* refus* declined denied veto* revok* annul* postpon* defer* reschedul*
            called_off turned_down voted_down abort* abandon* withdr[ae]w* withheld revers(?:ed|al) rescind* void*
            halted scrapped shelved tabled discontinu* failed unsuccessful* on_hold overturn* ruled_out put_off
            missed bounced reverted retract* undone undid nullif* overrul* backed_out fell_through""",
        "future": r"""will shall ll won_t going_to about_to tomorrow soon upcoming (?:is|are|was|were)_to
            next_(?:meeting|week|month|year|quarter|session|\w+day)""",
        "scheduled": "schedul* plan(?:s|ned|ning) plan_to expect* due slated set_to booked agenda forecast*",
        "intended": """request* asked ordered prescri* recommend* suggest* propos* intend* intention want* wish*
            hope* aim(?:s|ed)? should must ought need(?:s|ed)? required? ha(?:s|ve)_to await* waiting pending promis*
            agreed_to meant_to tri(?:ed|es) attempt* consider(?:s|ed|ing) draft to_be yet_to to_do todo next_steps
            action_items goal target under_(?:review|discussion|consideration|way) in_progress underway estimat*
            quoted invited advised please""",
        "conditional": """if unless provided_that as_long_as subject_to conditional* contingent depend(?:s|ing) would
            whether assuming ^once ^had_(?:the|it|we|they) in_case""",
        "uncertain": """may might could can maybe perhaps possib* probabl* likely unlikely suspect* apparent* seem*
            appear(?:s|ed)_to believ* think* thought supposed* doubt* unclear uncertain* rumou?r* risk_of in_principle
            hypothetic* fiction*""",
        "reported": "alleg* reportedly according_to claim(?:s|ed)_(?:that|to|it|the|he|she|they) says? said",
        "partial": "almost nearly partial* partly in_part part_of half provisional* preliminar* tentative* except",
    },
}
MOODS = {language: {mood: pattern(text) for mood, text in moods.items()} for language, moods in _MOODS.items()}
WHOLE_SENTENCE: frozenset[Mood] = frozenset({"conditional", "reported"})

PREVENTS = pattern(
    """rejei* recus* reprov* desaprov* indefer* vet* negad* barrad* adi* posterg* remarc* reagend* desist* impedid*
    reject* refus* declined denied turned_down voted_down postpon* defer* reschedul* put_off"""
)
"""Of the words that cancel, those after which nothing was done."""
CALLS_OFF = pattern("cancel* suspen* desmarc* abort* called_off scrapped")
"""Those that stop an event, but end a contract or an order that was made."""
COMMITMENTS = words("pedido contrato reserva compra acordo assinatura order contract booking purchase agreement")
CORRECTS = pattern(
    r"""errata erratum corrigendum retifica* (?<!\w_)(?:correcao|correction)(?=\W{0,3}[:—–]) ^corrigindo
    na_verdade na_realidade alias ou_melhor leia.se desconsider* actually in_fact in_reality or_rather should_read
    disregard* scratch_that"""
)
WRONG = pattern(
    """fals[oa] mentira errad[oa] incorret[oa] engano equivoc* improcedente nul[oa] false untrue wrong incorrect
    mistake* erroneous"""
)

NEGATIONS = {
    "pt": pattern(
        """nao(?!_(?:so|apenas|somente)_) nunca jamais ninguem nenhum* nada nem tampouco nega negam negou negaram
        deix(?:ou|aram)_de inexist* (?:e|era)_(?:falso|mentira) ausencia ausente"""
    ),
    "en": pattern("not(?!_only) t never nobody none nothing neither nor cannot no(?!_\\d) deny denies false absent"),
}
NEGATORS = words("nao nunca jamais nem not t never no nega negam negou denies didn wasn weren hasn isn don")
OF_DENIAL = words("ainda nada ninguem nenhum nenhuma qualquer existe yet any none nobody nothing")

ARTICLES = {
    "pt": words("o a os as um uma uns umas"),
    "en": words("the a an"),
}
# Each preposition, under a name for those that mean the same.
_LINKS = {
    "pt": """of:de,do,da,dos,das in:em,no,na,nos,nas,num,numa to:para,pra,ao,aos,à,às by:por,pelo,pela,pelos,pelas
        with:com without:sem after:apos,depois before:antes during:durante until:ate since:desde about:sobre
        between:entre against:contra""",
    "en": """of:of in:in,on,at to:to for:for by:by with:with without:without after:after before:before during:during
        until:until since:since from:from about:about between:between against:against via:via""",
}
LINKS = {
    language: {word: entry.partition(":")[0] for entry in text.split() for word in entry.partition(":")[2].split(",")}
    for language, text in _LINKS.items()
}
CIRCUMSTANCES = words("in to with after during via by for from when")
"""Links whose phrases may come in any order."""
PERIODS = words("hora dia semana mes ano hour day week month year")
"""After an amount, these make it a rate."""
MEANS = words("unanimidade maioria via transferencia email escrito pix boleto telefone aclamacao meio transfer")
"""After "por" or "by", these say how, and not who."""
ADVERBS = words("ja tambem finalmente efetivamente devidamente already also finally duly unanimously successfully")

NOT_YET = words("ser serem sera serao seja sejam seria seriam be")
PAST_AUXILIARIES = words("foi foram fora was were been had")
AUXILIARIES = {
    "pt": words("foi foram fora sido ser sendo sao esta estao estava estavam era eram tem tinha tinham ha havia se é"),
    "en": words("is are was were be been being am has have had do does did there s"),
}
JOINTS = {
    "pt": words("e mas porem contudo entretanto que pois porque enquanto embora quando onde , ; :"),
    "en": words("and but however that which who because while although when where , ; :"),
}
COORDINATING = words("e mas porem contudo entretanto and but however ;")
BEFORE_A_DONE_INFINITIVE = words("apos ao conseguiu conseguiram acabou acabaram depois managed")
ANAPHORS = words(
    """isso isto esse essa este esta ele ela ato medida decisao resolucao depois posteriormente seguida entao porem
    contudo entretanto mas tarde mais dia seguinte this that it later then subsequently afterwards however but day
    next"""
)
SWEEPING = words(
    """todos todas cada sempre apenas somente unico unica unanimidade integralmente totalmente all each every always
    only unanimously fully entirely"""
)
EXCLUSIVE = words("so apenas somente unico unica sempre only always")

_OPPOSITES = """raise:lower buy:sell hire:dismiss direito:esquerdo direita:esquerda right:left antes:depois antes:apos
    before:after acima:abaixo above:below positivo:negativo positiva:negativa positive:negative valido:vencido
    valida:vencida valid:expired apto:inapto apta:inapta credito:debito credit:debit lucro:prejuizo profit:loss
    estavel:instavel stable:unstable regular:irregular maior:menor higher:lower aberto:fechado aberta:fechada
    open:closed ativo:inativo active:inactive mes:ano mensal:anual month:year monthly:yearly completo:incompleto
    pay:unpaid sign:unsigned approve:unapproved"""
OPPOSITES = frozenset(frozenset(pair.split(":")) for pair in _OPPOSITES.split())

_PORTUGUESE_SIGNS = re.compile(
    r"[ãõçáéíóúâêô]|\b(?:de|da|dos|das|em|na|nos|nas|o|os|um|uma|e|que|nao|com|sem|por|pel[oa]|para|foi|foram)\b"
    r"|(?:[ai]d[oa]s?|ou|cao|oes|mente|mento)\b"
)
_ENGLISH_SIGNS = re.compile(
    r"\b(?:the|of|in|on|at|to|and|is|are|was|were|be|been|has|have|had|will|not|with|by|it|we|they|did|that|paid)\b"
    r"|(?:\w\wed|ing|tion|ly|ies|n't|ment)\b|\b\w*(?:th|wh|ck|[^aeiou\W]y\b)"
)


def language_of_text(text: str, default: Language = "pt") -> Language:
    lower = text.lower()
    lead = len(_PORTUGUESE_SIGNS.findall(lower)) - len(_ENGLISH_SIGNS.findall(lower))
    return default if lead == 0 else "pt" if lead > 0 else "en"
