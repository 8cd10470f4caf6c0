"""What the trust gate says. None of it quotes a value, since whoever asks may not be allowed to read one."""

from lastro.core.wording import Wording

PASSED = Wording("trust.passed", en="{what} can be relied on.", pt="{what} é confiável.")
MISSING = Wording(
    "trust.missing", en="{what} is not in the base as it is cited.", pt="{what} não está na base como foi citado."
)
NOT_A_FACT = Wording(
    "trust.not_a_fact",
    en="{what} is an inference, a recommendation, feedback or an agent's word, and not a fact.",
    pt="{what} é inferência, recomendação, feedback ou afirmação de agente, e não um fato.",
)
REVOKED = Wording("trust.revoked", en="{what} was revoked.", pt="{what} foi revogado.")
SUPERSEDED = Wording(
    "trust.superseded", en="{what} was replaced or withdrawn.", pt="{what} foi substituído ou retirado."
)
EXPIRED = Wording("trust.expired", en="{what} is past its validity.", pt="{what} está fora da validade.")
NOT_YET = Wording("trust.not_yet", en="{what} is not yet valid.", pt="{what} ainda não está em vigor.")
DISPUTED = Wording("trust.disputed", en="Another source disputes {what}.", pt="Outra fonte contesta {what}.")
OVERRULED = Wording(
    "trust.overruled",
    en="{what} lost a conflict with another source.",
    pt="{what} foi preterido em um conflito com outra fonte.",
)
UNVERIFIED = Wording(
    "trust.unverified",
    en="{what} is {authority}, and must be {needed} or higher.",
    pt="{what} é {authority}, e precisa ser {needed} ou superior.",
)
STALE = Wording(
    "trust.stale",
    en="{what} is stale: it is {age} old, and the limit is {limit}.",
    pt="{what} está desatualizado: tem {age}, e o limite é {limit}.",
)
OVERDUE = Wording("trust.overdue", en="The review of {what} is overdue.", pt="A revisão de {what} está atrasada.")
UNCHECKED_SCAN = Wording(
    "trust.unchecked_scan",
    en="{what} was read from an image, and nobody has checked it. Compare a sample with the original, then run"
    " `lastro docs reviewed`.",
    pt="{what} foi lido de uma imagem, e ninguém conferiu. Compare uma amostra com o original e rode"
    " `lastro docs reviewed`.",
)
UNKNOWN_FRESHNESS = Wording(
    "trust.unknown_freshness",
    en="Nothing says for how long {what} stays fresh. Give its source a freshness, or have a person certify it.",
    pt="Nada diz por quanto tempo {what} é atual. Declare o freshness da fonte, ou peça a alguém que o certifique.",
)
LOW_SCORE = Wording(
    "trust.low_score",
    en="{what} scores {score:number}, and must score {needed:number}.",
    pt="{what} tem nota {score:number}, e precisa de {needed:number}.",
)
