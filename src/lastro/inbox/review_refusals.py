"""Why a decision is not recorded."""

from lastro.core.errors import Problem

UNKNOWN = Problem(
    "review_not_found",
    en=("There is no review {review}.", "Run `lastro review list`, with the same --db and --tenant."),
    pt=("Não existe a revisão {review}.", "Rode `lastro review list`, com os mesmos --db e --tenant."),
)
ALREADY_DECIDED = Problem(
    "review_decided",
    en=("Review {review} was already decided: {by} chose {choice}.", "Run `lastro review show {review}` to see why."),
    pt=(
        "A revisão {review} já foi decidida: {by} escolheu {choice}.",
        "Rode `lastro review show {review}` para ver o motivo.",
    ),
)
REPLACED = Problem(
    "review_outdated",
    en=(
        "Review {review} changed after you opened it (version {version}, now {current}).",
        "Run `lastro review show {newer}` and decide again.",
    ),
    pt=(
        "A revisão {review} mudou depois de aberta (versão {version}, agora {current}).",
        "Rode `lastro review show {newer}` e decida de novo.",
    ),
)
WITHDRAWN = Problem(
    "review_withdrawn",
    en=(
        "Review {review} is outdated: its case changed, was cancelled or was superseded.",
        "Run `lastro review list` to see what is open now.",
    ),
    pt=(
        "A revisão {review} perdeu a validade: o caso mudou, foi cancelado ou foi substituído.",
        "Rode `lastro review list` para ver o que está aberto.",
    ),
)
UNKNOWN_CHOICE = Problem(
    "review_choice",
    en=("Review {review} has no choice {choice}.", "Choose one of: {choices}."),
    pt=("A revisão {review} não tem a opção {choice}.", "Escolha uma destas: {choices}."),
)
UNSIGNED = Problem(
    "review_unsigned",
    en=("A decision on {review} needs a name and a reason.", "Give both --by and --reason."),
    pt=("Uma decisão sobre {review} precisa de nome e motivo.", "Informe --by e --reason."),
)
OWN_REQUEST = Problem(
    "review_own_request",
    en=("{by} requested this case, and cannot decide review {review}.", "Ask someone else to decide it."),
    pt=("{by} abriu este caso e não pode decidir a revisão {review}.", "Peça a outra pessoa que decida."),
)
ANSWER_NEEDED = Problem(
    "review_answer_needed",
    en=(
        "The choice {choice} needs an answer.",
        "Give it as JSON with --answer. `lastro review show {review}` has its fields.",
    ),
    pt=(
        "A opção {choice} precisa de uma resposta.",
        "Informe-a em JSON com --answer. `lastro review show {review}` mostra os campos.",
    ),
)
ANSWER_UNEXPECTED = Problem(
    "review_answer_unexpected",
    en=(
        "The choice {choice} takes no answer, so yours would be ignored.",
        "Drop --answer, or make a choice that takes one.",
    ),
    pt=(
        "A opção {choice} não aceita resposta, e a sua seria ignorada.",
        "Retire --answer, ou escolha uma opção que aceite resposta.",
    ),
)
ANSWER_INVALID = Problem(
    "review_answer_invalid",
    en=(
        "The answer to {review} is not valid. {problems:sentences}",
        "The review is still open: mend the answer and decide again.",
    ),
    pt=(
        "A resposta a {review} não é válida. {problems:sentences}",
        "A revisão continua aberta: corrija a resposta e decida de novo.",
    ),
)
