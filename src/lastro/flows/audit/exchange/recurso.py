"""An appeal as `recursoGlosa` messages."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from lastro import Problem, Value
from lastro.flows.audit.bill import add
from lastro.flows.audit.exchange.appeal import Appeal, Position
from lastro.flows.audit.exchange.received import GuideId, Protocol
from lastro.flows.audit.exchange.schema import Xsd, sources_of
from lastro.flows.audit.exchange.writing import (
    ROLES,
    TABLES,
    UP_TO_DIGITS,
    Form,
    Provider,
    envelope,
    money,
    procedure,
    tag,
)
from lastro.flows.audit.message import Element
from lastro.readers import Source

_GUIDES_A_MESSAGE = 100

UNFIT_GLOSA = Problem(
    "tiss_unfit_glosa",
    en=(
        "The appeal of {glosa} needs {element}, which the demonstrativo lacks or gives in a form that TISS refuses.",
        "Ask the payer for a valid demonstrativo, or leave this one out with 0 in the --appeals table.",
    ),
    pt=(
        "O recurso de {glosa} precisa de {element}, que falta no demonstrativo ou vem em forma que o TISS recusa.",
        "Peça à operadora um demonstrativo válido, ou deixe esta de fora com 0 na tabela de --appeals.",
    ),
)


class Filing(Value):
    """The hospital's number for the appeal. The rest replaces what the demonstrativo gives, or lacks."""

    number: str = ""
    transaction: str = ""
    """`sequencialTransacao`. By default, `number`."""
    protocol: str = ""
    payer_name: str = ""
    provider_name: str = ""


def recurso(appeal: Appeal, filing: Filing, *, at: datetime, xsd: Xsd = None) -> dict[str, bytes]:
    """The XML by file name; none if nothing is appealed.

    A message appeals either a protocol or up to 100 of its guides. Those after the first get -2, -3 in their numbers.
    """
    schemas = sources_of(xsd, appeal.tiss_version)
    files = {}
    for count, batch in enumerate(_batches(appeal.positions), 1):
        suffix = f"-{count}" if count > 1 else ""
        numbers = {name: value + suffix for name in ("number", "transaction") if (value := getattr(filing, name))}
        protocol = appeal.protocols[batch[0][0].protocol]
        own = filing.model_copy(update=numbers)
        files[f"recurso{suffix}.xml"] = _message(batch, protocol, own, appeal.tiss_version, at, schemas)
    return files


def _batches(positions: Sequence[Position]) -> Iterator[list[list[Position]]]:
    """Each message's entries. An entry is a protocol's glosa, a guide's, or those of a guide's items."""
    messages: defaultdict[object, defaultdict[object, list[Position]]] = defaultdict(lambda: defaultdict(list))
    for each in positions:
        if each.appealed:
            messages[each.protocol, each.refusal.guide is None][each.refusal.guide, each.refusal.level].append(each)
    for message in messages.values():
        entries = list(message.values())
        yield from (entries[at : at + _GUIDES_A_MESSAGE] for at in range(0, len(entries), _GUIDES_A_MESSAGE))


def _message(
    entries: list[list[Position]],
    protocol: Protocol,
    filing: Filing,
    version: str,
    at: datetime,
    schemas: Sequence[Source],
) -> bytes:
    form, first = Form(), entries[0][0]
    provider = Provider(protocol.provider.by, protocol.provider.code, filing.provider_name or protocol.provider.name)
    for position in (position for entry in entries for position in entry):
        if unfit := next(_unfit_elements(position, protocol, version), None):
            raise UNFIT_GLOSA(glosa=position.name, element=unfit)
    if first.refusal.guide is None:
        code, words = tag("codigoGlosaProtocolo", first.refusal.codes[0]), first.justification
        options = [tag("recursoProtocolo", code, tag("justificativaProtocolo", words))]
    else:
        options = [_guide(guide, entry, version) for entry in entries if (guide := entry[0].refusal.guide)]
    appeal = tag(
        "guiaRecursoGlosa",
        tag("registroANS", protocol.payer),
        form.field("numeroGuiaRecGlosaPrestador", filing.number, "--number", 20),
        form.name("nomeOperadora", filing.payer_name or protocol.payer_name, "--payer-name"),
        tag("objetoRecurso", 2 if first.refusal.guide else 1),
        provider.as_contracted(form, version),
        tag("numeroLote", protocol.lot),
        form.field("numeroProtocolo", filing.protocol or protocol.number, "--protocol-number", 12, UP_TO_DIGITS),
        tag("opcaoRecurso", options),
        money("valorTotalRecursado", add(position.appealed for entry in entries for position in entry)),
        tag("dataRecurso", at.date()),
    )
    origin, transaction = provider.in_header(form), form.transaction(filing.transaction, filing.number)
    form.close()
    return envelope(
        tag("prestadorParaOperadora", tag("recursoGlosa", appeal)),
        kind="RECURSO_GLOSA",
        transaction=transaction,
        origin=origin,
        destination=tag("registroANS", protocol.payer),
        version=version,
        at=at,
        schemas=schemas,
    )


def _guide(guide: GuideId, positions: Sequence[Position], version: str) -> Element | None:
    return tag(
        "recursoGuia",
        tag("numeroGuiaOrigem", guide.number),
        tag("numeroGuiaOperadora", guide.payer_number),
        tag("senha", guide.senha),
        tag("opcaoRecursoGuia", (_glosa(each, code, version) for each in positions for code in each.refusal.codes)),
    )


def _glosa(position: Position, code: str, version: str) -> Element | None:
    if (item := position.refusal.item) is None:
        return tag("recursoGuiaCompleta", tag("codGlosaGuia", code), tag("justificativaGuia", position.justification))
    return tag(
        "itensGuia",
        tag("sequencialItem", item.sequence) if version >= "3.04" else None,
        tag("dataInicio", item.day),
        procedure("procRecurso", item.table, item.code, item.description or item.code),
        tag("grauParticipacao", item.role) if item.role in ROLES else None,
        tag("codGlosaItem", code),
        money("valorRecursado", position.appealed),
        tag("justificativaItem", position.justification),
    )


def _unfit_elements(position: Position, protocol: Protocol, version: str) -> Iterator[str]:
    guide, item = position.refusal.guide, position.refusal.item
    fits = {
        "registroANS": re.fullmatch("[0-9]{6}", protocol.payer),
        "dadosContratado": 0 < len(protocol.provider.code) <= 14,
        "numeroLote": 0 < len(protocol.lot) <= 12,
        "codigoGlosa": all(re.fullmatch("[0-9]{4}", code) for code in position.refusal.codes),
        "numeroGuiaOrigem": not guide or 0 < len(guide.number) <= 20,
        "sequencialItem": not item or item.sequence is not None or version < "3.04",
        "codigoTabela": not item or item.table in TABLES,
        "codigoProcedimento": not item or 0 < len(item.code) <= 10,
    }
    return (element for element, fit in fits.items() if not fit)
