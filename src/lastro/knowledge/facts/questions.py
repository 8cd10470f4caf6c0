"""What the knowledge base asks of people. It imports little, since listing reviews needs its words."""

from lastro.core.wording import Wording

CONFLICT = Wording(
    "facts.conflict_question",
    en="The sources disagree on {about}, {when}. {sides:sentences} Which is right?",
    pt="As fontes divergem sobre {about}, {when}. {sides:sentences} Qual está certa?",
)
WHEN = {
    (False, False): Wording("facts.always", en="for every date", pt="em todas as datas"),
    (True, False): Wording("facts.from", en="from {first} on", pt="a partir de {first}"),
    (False, True): Wording("facts.until", en="until {last}", pt="até {last}"),
    (True, True): Wording("facts.between", en="between {first} and {last}", pt="entre {first} e {last}"),
}
"""By whether the period has a start, and an end."""
SOME_DATES = Wording("facts.some_dates", en="for restricted dates", pt="em datas restritas")
SAYS = Wording("facts.says", en="{source} says {value} ({id}).", pt="{source} diz {value} ({id}).")
RESTRICTED = Wording("facts.restricted", en="something restricted", pt="algo restrito")
CHOOSING = Wording(
    "facts.choosing",
    en="What {source} says holds for {days} days, or until a source says something new.",
    pt="O que {source} diz vale por {days} dias, ou até uma fonte dizer algo novo.",
)
CORRECTION = Wording(
    "facts.correction_question",
    en="{by} says that {about} is {value} ({id}): {reason}",
    pt="{by} diz que {about} é {value} ({id}): {reason}",
)
DENIAL = Wording(
    "facts.denial_question",
    en="{by} says that {about} is not {value} ({id}): {reason}",
    pt="{by} diz que {about} não é {value} ({id}): {reason}",
)
APPROVING = Wording(
    "facts.approving",
    en="The correction holds over what the sources say now.",
    pt="A correção prevalece sobre o que as fontes dizem hoje.",
)
REJECTING = Wording("facts.rejecting", en="Nothing changes.", pt="Nada muda.")
DISPUTED = Wording(
    "facts.disputed_alert",
    en="The sources {sources} disagree on {about}.",
    pt="As fontes {sources} divergem sobre {about}.",
)
