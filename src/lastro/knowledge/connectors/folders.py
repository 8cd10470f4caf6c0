"""A folder of documents, added as `docs add` would add it, with the care that a run which nobody watches needs."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from lastro.core.errors import InputError, LastroError, Problem
from lastro.knowledge.connectors.declaration import Folder
from lastro.knowledge.documents.admission import Admission
from lastro.knowledge.documents.arrivals import Arrival, Offer, path_text
from lastro.knowledge.documents.history import History
from lastro.knowledge.documents.intake import Intake
from lastro.knowledge.documents.report import LeftOut, Report
from lastro.knowledge.search.vectors import embed_missing
from lastro.knowledge.shelf import Desk
from lastro.readers import files_under

_UNAVAILABLE = Problem(
    "folder_unavailable",
    en=(
        "{folder} cannot be read, or holds no document. Nothing was removed.",
        "Check that it is mounted and readable. To take its last documents out, use `lastro docs revoke`.",
    ),
    pt=(
        "{folder} não pode ser lida, ou não tem nenhum documento. Nada foi removido.",
        "Confira se ela está montada e pode ser lida. Para retirar seus últimos documentos, use `lastro docs revoke`.",
    ),
    kind=LastroError,
)
_LEADS_OUT = Problem(
    "document_link_outside",
    en=("{file} is a link to something outside its folder.", "Put a copy in its place."),
    pt=("{file} é um link para algo fora da sua pasta.", "Ponha uma cópia no lugar dele."),
)
_TAKEN = Problem(
    "document_id_taken",
    en=(
        "{file} would replace {id}, which came from somewhere else.",
        "Rename it, or if it is the same document, add it once with `lastro docs add`.",
    ),
    pt=(
        "{file} substituiria {id}, que veio de outro lugar.",
        "Renomeie-o ou, se for o mesmo documento, adicione-o uma vez com `lastro docs add`.",
    ),
)


def keep_in_step(desk: Desk, connector: Folder) -> Report:
    """Raises if the folder cannot be read or holds no document, and then nothing was removed."""
    folder, report = Path(connector.path), Report()
    try:
        if not (files_under([folder]) and folder.is_dir()):
            raise _UNAVAILABLE(folder=folder)
    except InputError as error:
        raise _UNAVAILABLE(folder=folder) from error
    admission = Admission(connector.options(), reinstate=False, now=desk.clock.micros())
    inventory = folder / connector.inventory if connector.inventory else None
    offer = _Confined(folder, report, inventory, admission)
    Intake(desk, admission, report).take(offer, None, unattended=True)
    if not (offer.files and (report.entries or report.refused)):
        raise _UNAVAILABLE(folder=folder)
    report.notes += embed_missing(desk, None)
    return report


class _Confined(Offer):
    """Whoever can write to the folder reaches neither the server's other files nor the tenant's other documents."""

    def __init__(self, folder: Path, report: Report, inventory: Path | None, admission: Admission) -> None:
        super().__init__([folder], report, id=None, inventory=inventory, options=admission.options)
        self._folder = folder.resolve()

    def arrivals(self, file: Path, histories: Mapping[str, History]) -> Iterator[Arrival]:
        if not file.resolve().is_relative_to(self._folder):
            self._report.refused.append(LeftOut(path_text(file), _LEADS_OUT(file=path_text(file))))
            return
        for arrival in super().arrivals(file, histories):
            history = histories.get(arrival.source.name)
            if history and not Path(history.path).is_relative_to(path_text(self._folder)):
                self._report.refused.append(LeftOut(arrival.place, _TAKEN(file=arrival.place, id=history.id)))
            else:
                yield arrival
