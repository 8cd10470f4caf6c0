"""What connectors say in alerts and of what they set aside. It imports little, since listing alerts needs it."""

from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Wording

UNAVAILABLE = Wording(
    "connectors.unavailable",
    en="The connector {name} could not read {source} ({cause}). `lastro connectors health` says more.",
    pt="O conector {name} não conseguiu ler {source} ({cause}). `lastro connectors health` diz mais.",
)
ITS_FOLDER = Wording("connectors.its_folder", en="its folder", pt="sua pasta")
MISFIT = Wording(
    "connectors.misfit",
    en="What {name} was sent no longer fits, and was set aside. [connector {name}, {rule}: {expected}]"
    " [aside {aside}, {place}: {found}]",
    pt="O que {name} recebeu não cabe mais, e foi posto de lado. [conector {name}, {rule}: {expected}]"
    " [de lado {aside}, {place}: {found}]",
)
REFUSALS = Wording(
    "connectors.refusals",
    en="Some of what {name} read was set aside. `lastro connectors aside` says why.",
    pt="Parte do que {name} leu foi posta de lado. `lastro connectors aside` diz por quê.",
)
UNFIT = Wording(
    "connectors.unfit",
    en="{place} has {found}, and the connector's {rule} asks for {expected}.",
    pt="{place} tem {found}, e {rule} do conector pede {expected}.",
)
AT = Wording("connectors.at", en="{place}: {cause}", pt="{place}: {cause}")
FAILED = Wording("connectors.failed", en="{message} {hint}", pt="{message} {hint}")
CONTRADICTS = Wording(
    "connectors.contradicts",
    en="It and {other} give different values of {predicate} for the same subject and time.",
    pt="Ele e {other} dão valores diferentes de {predicate} para o mesmo assunto e a mesma data.",
)
HIDDEN = Wording("connectors.hidden", en="Restricted to other roles.", pt="Restrito a outros papéis.")
UNEXPECTED = Problem(
    "connector_failed",
    en=("The connector met an unexpected {kind}.", "The log says where."),
    pt=("O conector encontrou um {kind} inesperado.", "O log diz onde."),
    kind=LastroError,
)
