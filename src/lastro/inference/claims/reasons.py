"""Why a claim got its verdict."""

from lastro.core.wording import Wording
from lastro.inference.claims.lexicon import Mood


def _wording(name: str, en: str, pt: str) -> Wording:
    return Wording(f"claim.{name}", en, pt)


_MOODS: dict[Mood, tuple[str, str]] = {
    "cancelled": (
        "The source records a refusal, a cancellation or a postponement (“{words}”).",
        "A fonte registra recusa, cancelamento ou adiamento (“{words}”).",
    ),
    "conditional": (
        "The source makes it depend on a condition (“{words}”).",
        "A fonte impõe uma condição (“{words}”).",
    ),
    "future": (
        "The source puts it in the future (“{words}”), and a plan does not show that it was done.",
        "A fonte fala no futuro (“{words}”), e o que está previsto não prova o que foi feito.",
    ),
    "scheduled": (
        "The source has it only as planned (“{words}”), and a plan does not show that it was done.",
        "A fonte traz apenas uma previsão (“{words}”), e o que está previsto não prova o que foi feito.",
    ),
    "intended": (
        "The source has it only as asked for, intended or pending (“{words}”).",
        "A fonte traz apenas um pedido, uma intenção ou uma pendência (“{words}”).",
    ),
    "uncertain": (
        "The source has it only as a possibility (“{words}”).",
        "A fonte traz apenas uma possibilidade (“{words}”).",
    ),
    "reported": (
        "The source only reports that someone says so (“{words}”).",
        "A fonte apenas relata o que alguém diz (“{words}”).",
    ),
    "partial": (
        "The source says so only in part, or with a reservation (“{words}”).",
        "A fonte só o afirma em parte, ou com ressalva (“{words}”).",
    ),
}
MOODS = {mood: _wording(mood, *sentences) for mood, sentences in _MOODS.items()}
"""In the order in which they are told."""
PROVED = _wording("proved", "The source says the same.", "A fonte diz o mesmo.")
ENTAILED = _wording(
    "entailed",
    "The entailment model finds that it follows from the source ({percent}%), and no guard objects.",
    "O modelo de implicação conclui que decorre da fonte ({percent}%), e nenhuma verificação se opõe.",
)
REFUTED = _wording(
    "refuted",
    "The entailment model finds that the source contradicts it ({percent}%).",
    "O modelo de implicação conclui que a fonte o contradiz ({percent}%).",
)
NOT_ENTAILED = _wording(
    "not_entailed",
    "The entailment model finds nothing in the nearest passages that says so.",
    "O modelo de implicação não acha, nos trechos mais próximos, nada que o afirme.",
)
UNSURE = _wording("unsure", "The entailment model is not sure.", "O modelo de implicação não tem certeza.")
JUDGED = _wording("judged", "In the language model's judgment: {reason}", "No juízo do modelo de linguagem: {reason}")
NOT_JUDGED = _wording(
    "not_judged", "The language model gave no verdict. {cause}", "O modelo de linguagem não deu parecer. {cause}"
)
TOO_LONG = _wording(
    "too_long", "It is too long to be checked as one claim.", "É longo demais para ser conferido como uma só afirmação."
)
MISQUOTED = _wording(
    "misquoted",
    "The language model backed its verdict with words that are not in the sources, or not about this.",
    "O modelo de linguagem apoiou seu parecer em palavras que não estão nas fontes, ou que não tratam disto.",
)
NO_JUDGE = _wording(
    "no_judge",
    "Code can neither prove nor refute it, and no model is set to judge it.",
    "O código não consegue provar nem refutar, e não há modelo definido para julgar.",
)
NO_PASSAGE = _wording(
    "no_passage", "No passage of the sources was found for it.", "Não se achou nas fontes nenhum trecho sobre isso."
)
CONFLICT = _wording("conflict", "The sources disagree. {against}", "As fontes divergem. {against}")
REVERSED = _wording(
    "reversed",
    "The source goes on to say something that may undo or correct it.",
    "A fonte diz, adiante, algo que pode desfazê-lo ou corrigi-lo.",
)
FRAMED = _wording(
    "framed",
    "The source has it under “{words}”, so it may not be a record of what happened.",
    "A fonte o traz sob “{words}”, e pode não ser um registro do que ocorreu.",
)
OCR = _wording(
    "ocr",
    "{reason} It was read from an image: check the figures on the page.",
    "{reason} O texto foi lido de uma imagem: confira os números na página.",
)
OTHER_QUANTITY = _wording(
    "other_quantity", "The source says “{given}”, not “{claimed}”.", "A fonte diz “{given}”, e não “{claimed}”."
)
ABSENT = _wording("absent", "The source does not give “{claimed}”.", "A fonte não traz “{claimed}”.")
UNBOUND = _wording(
    "unbound",
    "It is not clear that the source says “{claimed}” of the same thing.",
    "Não está claro que a fonte diga “{claimed}” da mesma coisa.",
)
DENIED = _wording("denied", "The source denies it.", "A fonte o nega.")
AFFIRMED = _wording("affirmed", "The source affirms what the claim denies.", "A fonte afirma o que o texto nega.")
OTHER_ACT = _wording(
    "other_act",
    "The source says “{given}”, which does not show “{claimed}”.",
    "A fonte diz “{given}”, o que não prova “{claimed}”.",
)
NOT_DONE = _wording("not_done", "The source does not say that it was done.", "A fonte não diz que isso foi feito.")
OTHER_DOER = _wording(
    "other_doer",
    "In the source it is “{given}” who does it, not “{claimed}”.",
    "Na fonte, quem o faz é “{given}”, e não “{claimed}”.",
)
