"""Why what a chart's text says of an item's day settles nothing."""

from lastro.flows.audit.doubts import AUDITOR, CONTRACTS, RECORDS, doubt

NOT_UNDERSTOOD = doubt(
    "chart_not_understood",
    to=AUDITOR,
    en=(
        "The chart speaks of this item in a passage that was not fully understood.",
        "a passage of the chart was not fully understood. Read the cited passage.",
    ),
    pt=(
        "O prontuário trata deste item em um trecho que não foi inteiramente compreendido.",
        "um trecho do prontuário não foi inteiramente compreendido. Leia o trecho citado.",
    ),
)
UNKNOWN_PATIENT = doubt(
    "chart_unknown_patient",
    to=RECORDS,
    en=(
        "The chart's page may be of another patient or guide.",
        "the pages cannot be tied to the guide. Ask for a chart with the guide's number on them.",
    ),
    pt=(
        "A página do prontuário pode ser de outro paciente ou de outra guia.",
        "não se sabe de que guia são as páginas. Peça o prontuário com o número da guia.",
    ),
)
CONTRADICTORY = doubt(
    "chart_contradictory",
    to=RECORDS,
    en=("Two records of what may be one dose disagree.", "the records disagree. Ask which holds."),
    pt=("Dois registros do que pode ser a mesma dose divergem.", "os registros divergem. Pergunte qual vale."),
)
REPEATED = doubt(
    "chart_repeated",
    to=AUDITOR,
    en=(
        "The chart has {least:number} for certain, and other entries that may repeat those.",
        "a dose may be written twice. Count the cited entries.",
    ),
    pt=(
        "O prontuário tem {least:number} com certeza, e outros registros que podem repetir esses.",
        "uma dose pode estar anotada duas vezes. Conte os registros citados.",
    ),
)
WASTE = doubt(
    "chart_waste",
    to=CONTRACTS,
    en=(
        "The doses take part of a unit, and no confirmed term of the contract says who pays for the rest.",
        "part of a vial was used. Give the contract's term on waste (sobra).",
    ),
    pt=(
        "As doses usam parte de uma unidade, e nenhum termo confirmado do contrato diz quem paga a sobra.",
        "parte de um frasco foi usada. Informe o termo do contrato sobre a sobra.",
    ),
)
MIDNIGHT = doubt(
    "chart_midnight",
    to=AUDITOR,
    en=(
        "The chart and the bill may date the same doses on different sides of midnight.",
        "doses may belong to the day before or after. Count them over the whole stay.",
    ),
    pt=(
        "O prontuário e a conta podem datar as mesmas doses de lados diferentes da meia-noite.",
        "há doses que podem ser do dia anterior ou do seguinte. Conte-as em toda a internação.",
    ),
)
MAY_BE_MORE = doubt(
    "chart_may_be_more",
    to=AUDITOR,
    en=(
        "The chart falls short of the bill, and has a passage that may record the rest.",
        "a passage may record the item in other words. Read the cited passage.",
    ),
    pt=(
        "O prontuário não cobre o cobrado, e tem um trecho que pode registrar o restante.",
        "um trecho pode registrar o item com outras palavras. Leia o trecho citado.",
    ),
)
ONLY_ORDERED = doubt(
    "chart_only_ordered",
    to=RECORDS,
    en=(
        "The chart has an order for this item, and does not say what became of each dose.",
        "an order without its checks. Ask for the nursing record of those days.",
    ),
    pt=(
        "O prontuário traz a prescrição deste item, e não diz o que houve com cada dose.",
        "prescrição sem a checagem. Peça o registro de enfermagem desses dias.",
    ),
)
EARLIER_DOSES = doubt(
    "chart_earlier_doses",
    to=RECORDS,
    en=(
        "The chart says that it was stopped or once not given, and nothing of the rest of the day.",
        "a suspension or a refusal, with no record of the other hours. Ask for the nursing record of those days.",
    ),
    pt=(
        "O prontuário diz que foi suspenso ou deixou de ser dado uma vez, e nada diz do resto do dia.",
        "suspensão ou recusa, sem registro dos outros horários. Peça o registro de enfermagem desses dias.",
    ),
)
SILENT = doubt(
    "chart_silent",
    to=AUDITOR,
    en=(
        "What is missing from the chart's text proves nothing here: it may be in other words, pages or handwriting.",
        "the chart's text does not show it, and may still record it. Look for it in the chart.",
    ),
    pt=(
        "A ausência no texto do prontuário nada prova aqui: pode constar em outras palavras ou páginas, ou à mão.",
        "o texto do prontuário não o mostra, e ainda pode registrá-lo. Procure-o no prontuário.",
    ),
)
