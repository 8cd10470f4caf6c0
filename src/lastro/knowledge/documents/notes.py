"""What whoever adds a document should hear, though it went in."""

from collections.abc import Iterator, Mapping
from typing import Any

from lastro.core.period import Period
from lastro.core.wording import Reason, Wording
from lastro.knowledge.documents.arrivals import Arrival
from lastro.knowledge.documents.card import Card
from lastro.knowledge.documents.history import History
from lastro.knowledge.documents.redaction import redactor
from lastro.readers import Document

CARRIED_OVER = Wording(
    "documents.carried_over",
    en="It has the same content as {id}, and keeps that document's card and validity.",
    pt="Tem o mesmo conteúdo de {id}, e mantém a ficha e a vigência desse documento.",
)
_READERS_KEPT = Wording(
    "documents.readers_kept",
    en="Only {readers} may read it, as before. --readers '*' opens it to the whole tenant.",
    pt="Só {readers} pode lê-lo, como antes. --readers '*' o abre a todos.",
)
_READERS_OVERRIDDEN = Wording(
    "documents.readers_overridden",
    en="Its front matter names other readers, and was overridden: {readers}.",
    pt="O front matter define outros leitores, e foi desconsiderado: {readers}.",
)
_NOW_UNDATED = Wording(
    "documents.now_undated",
    en="It has no validity, so it replaces the earlier versions for every date. Add it with --valid-from to keep them.",
    pt="Sem vigência, ele substitui as versões anteriores em todas as datas. Use --valid-from para mantê-las.",
)
_OTHER_FILE = Wording(
    "documents.other_file",
    en="The earlier version came from {path}. If this is another document, give it its own --id.",
    pt="A versão anterior veio de {path}. Se este é outro documento, dê a ele um --id próprio.",
)
_GOES_BACK = Wording(
    "documents.goes_back",
    en="This version had been replaced, and now answers again. If it is an old copy, add {path} again.",
    pt="Esta versão tinha sido substituída, e volta a responder. Se é uma cópia antiga, adicione {path} de novo.",
)
_WAS_REVOKED = Wording(
    "documents.was_revoked",
    en="This is a new text, and it answers. The earlier ones stay revoked: {reason}",
    pt="Este é um texto novo, e responde. Os anteriores continuam revogados: {reason}",
)
_OPENS_EARLIER = Wording(
    "documents.opens_earlier",
    en="Its new readers can also read the earlier versions, which were for {readers}.",
    pt="Os novos leitores também podem ler as versões anteriores, que eram de {readers}.",
)
_MASKED = Wording("documents.masked", en="Passages masked: {counts}.", pt="Trechos mascarados: {counts}.")
_COLUMNS = Wording("documents.masked_columns", en="Columns masked: {names}.", pt="Colunas mascaradas: {names}.")


def notes_on(
    arrival: Arrival, history: History | None, card: Card, own: Mapping[str, Any], declared: Mapping[str, Any]
) -> Iterator[Reason]:
    """`own` is what its front matter says, and `declared` is that with the inventory and the options over it."""
    if own.get("readers") and own["readers"] != card.readers:
        yield _READERS_OVERRIDDEN(readers=own["readers"])
    version = arrival.source.version
    is_new = not history or version not in history.editions
    if is_new:
        yield from arrival.source.document().notes
        if card.readers and "readers" not in declared:
            yield _READERS_KEPT(readers=card.readers)
    if history and is_new:
        yield from _on_a_new_version(arrival, history, card, declared)
    elif history and (answering := [each.version for each in history.timeline()]) and version not in answering:
        yield _GOES_BACK(path=history.path_of(answering[-1]))
    if arrival.file and card.sensitive and (is_new or (history and history.card.sensitive != card.sensitive)):
        yield from _on_masking(arrival.source.document(), card.sensitive)


def _on_a_new_version(arrival: Arrival, history: History, card: Card, declared: Mapping[str, Any]) -> Iterator[Reason]:
    if history.latest.period != Period() and not {"valid_from", "valid_until"} & declared.keys():
        yield _NOW_UNDATED()
    if history.id == arrival.file and history.path != arrival.path:
        yield _OTHER_FILE(path=history.path)
    if history.standing.kind == "revoked":
        yield _WAS_REVOKED(reason=history.standing.says["reason"])
    before = history.card
    if before.owner == card.owner and before.readers and not (card.readers and {*card.readers} <= {*before.readers}):
        yield _OPENS_EARLIER(readers=before.readers)


def _on_masking(document: Document, rules: tuple[str, ...]) -> Iterator[Reason]:
    """Each rule has its count, so that one which found nothing stands out."""
    yield _MASKED(counts=[f"{rule} {redactor((rule,)).reach(document)}" for rule in rules])
    if names := redactor(rules).columns(document):
        yield _COLUMNS(names=names)
