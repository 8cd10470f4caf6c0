"""The engine's names, in the words of the people who use the console."""

import re

from lastro.core.evidence import Citation
from lastro.core.wording import Reason

_WORDS: dict[str, dict[str, tuple[str, str]]] = {
    "status": {
        "queued": ("Queued", "Na fila"),
        "running": ("In progress", "Em andamento"),
        "waiting": ("Waiting", "Aguardando"),
        "completed": ("Completed", "Concluído"),
        "partial": ("With open points", "Com pendências"),
        "cancelled": ("Cancelled", "Cancelado"),
    },
    "flow": {
        "audit": ("Bill audit", "Auditoria de conta"),
        "tiss-check": ("Check before sending", "Conferência antes do envio"),
        "tiss-appeal": ("Appeal of glosas", "Recurso de glosa"),
        "contract": ("Contract terms", "Termos de contrato"),
        "factcheck": ("Text check", "Conferência de texto"),
        "permit": ("Work permit check", "Verificação de permissão"),
        "permit-release": ("Work permit release", "Liberação de permissão"),
        "permit-watch": ("Work permit watch", "Acompanhamento de permissão"),
        "voucher": ("Meal voucher closing", "Fechamento de vale-refeição"),
    },
    "choice": {
        "approve": ("Approve", "Aprovar"),
        "reject": ("Reject", "Rejeitar"),
        "edit": ("Correct", "Corrigir"),
        "hold": ("Keep pending", "Manter pendente"),
    },
}
_PLACES = {"page": "página", "lines": "linhas", "line": "linha", "row": "linha", "paragraph": "parágrafo"}
_PLACE = re.compile(rf"\b({'|'.join(_PLACES)})(?= [0-9])")


def word(kind: str, name: str) -> Reason:
    """A name that is not known here, such as one from a user's own flow, is only tidied."""
    if known := _WORDS.get(kind, {}).get(name):
        return Reason.in_both(en=known[0], pt=known[1])
    tidy = re.sub(r"[_-]+", " ", name).strip()
    return Reason.of(tidy[:1].upper() + tidy[1:])


def place_of(citation: Citation) -> Reason:
    place = citation.clause or citation.locator.replace("!row ", ", row ")
    if citation.page and not place.startswith("page "):
        place = f"{place}, page {citation.page}"
    return Reason.in_both(en=place, pt=_PLACE.sub(lambda found: _PLACES[found[0]], place))
