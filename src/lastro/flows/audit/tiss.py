"""A lot of TISS guides, read as a bill."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from lastro import Problem
from lastro.flows.audit.bill import ONE, Bill, Guide, Kind, Line, Senha, Stay, Window, add, name_digest
from lastro.flows.audit.cells import sequence_of, time_of
from lastro.flows.audit.message import UNKNOWN_LAYOUT, Element, Message, check_hash, find, find_all, leaves, name, text
from lastro.formats import to_cents
from lastro.readers import Source


@dataclass(frozen=True, slots=True)
class _Layout:
    items: tuple[str, ...]
    total: str | None


_WITH_EXPENSES = _Layout(
    ("procedimentosExecutados/procedimentoExecutado", "outrasDespesas/despesa"), "valorTotal/valorTotalGeral"
)
_LAYOUTS = {
    "guiaSP-SADT": _WITH_EXPENSES,
    "guiaResumoInternacao": _WITH_EXPENSES,
    "guiaHonorarios": _Layout(("procedimentosRealizados/procedimentoRealizado",), "valorTotalHonorarios"),
    "guiaConsulta": _Layout(("dadosAtendimento",), None),
}
_CITABLE = {
    *("dadosInternacao", "dadosAutorizacao", "senha", "numeroGuiaPrestador"),
    *(path.rpartition("/")[2] for layout in _LAYOUTS.values() for path in (*layout.items, layout.total) if path),
}
_PROVIDER_NAMES = (
    "dadosExecutante/contratadoExecutante/nomeContratado",
    "contratadoExecutante/nomeContratado",
    "dadosContratadoExecutante/nomeContratadoExecutante",
)
_TEAMS = ("identEquipe", "equipeSadt", "profissionais")
_NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d{0,10})?|[.,]\d{1,10})", re.ASCII)
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(Z|[-+]\d\d:\d\d|T.*)?", re.ASCII)
_FINAL_BILL, _TOTAL_BILL = "2", "4"

BAD_FIELD = Problem(
    "bill_bad_field",
    en=(
        '{file}, line {line}: {field} is missing or unreadable in guide {guide} ("{value}").',
        "Correct it in the billing system and export the lot again.",
    ),
    pt=(
        '{file}, linha {line}: {field} está ausente ou ilegível na guia {guide} ("{value}").',
        "Corrija no sistema de faturamento e exporte o lote de novo.",
    ),
)


def read_tiss(source: Source) -> Bill:
    message = Message(source, citable=_CITABLE)
    guides: list[Guide] = []
    lines: list[Line] = []
    for element in (guide for group in find_all(message.body, "guiasTISS") for guide in group):
        if name(element) not in _LAYOUTS:
            raise UNKNOWN_LAYOUT(file=source.name, layout=name(element))
        reader = _GuideReader(message, element)
        own = list(reader.lines(guide=len(guides), first_id=len(lines)))
        guides.append(reader.guide(added=add(line.total for line in own)))
        lines += own
    provider = find(message.root, "cabecalho/origem/identificacaoPrestador/*")
    return Bill(
        tiss_version=message.version,
        provider=text(message.root, "cabecalho/origem/identificacaoPrestador/*"),
        provider_kind="" if provider is None else name(provider),
        provider_name=next(filter(None, (text(message.body, f"guiasTISS/*/{path}") for path in _PROVIDER_NAMES)), ""),
        sent=read_date(text(message.root, "cabecalho/identificacaoTransacao/dataRegistroTransacao")),
        payer=text(message.root, "cabecalho/destino/registroANS"),
        lot=text(message.body, "numeroLote"),
        hash=check_hash(message.root),
        guides=tuple(guides),
        lines=tuple(lines),
    )


class _GuideReader:
    def __init__(self, message: Message, element: Element) -> None:
        self._message = message
        self._element = element
        self._layout = _LAYOUTS[name(element)]
        self._number = text(element, "*/numeroGuiaPrestador") or text(element, "numeroGuiaPrestador")

    def guide(self, *, added: Decimal) -> Guide:
        total = find(self._element, self._layout.total) if self._layout.total else None
        heading = self._first("*/numeroGuiaPrestador", "numeroGuiaPrestador")
        character = self._text("*/caraterAtendimento")
        return Guide(
            number=self._number,
            layout=name(self._element),
            added=added,
            declared=None if total is None else self._amount(total, name(total), (total.text or "").strip()),
            citation=None if total is None else self._message.cite(total),
            stay=self._stay(),
            heading=None if heading is None else self._message.cite(heading),
            payer_number=self._text("dadosAutorizacao/numeroGuiaOperadora", "numeroGuiaOperadora"),
            admission=self._text("numeroGuiaSolicitacaoInternacao", "guiaSolicInternacao", "*/guiaPrincipal"),
            card=self._text("*/numeroCarteira"),
            patient=name_digest(self._text("*/nomeBeneficiario")),
            newborn=self._text("*/atendimentoRN") == "S",
            cnes=self._text("dadosExecutante/CNES", "contratadoExecutante/CNES", "*/cnesContratadoExecutante"),
            urgent={"1": False, "2": True}.get(character),
            billing=self._text("dadosInternacao/tipoFaturamento"),
            closing=self._text("dadosSaidaInternacao/motivoEncerramento"),
            window=self._window(),
            senha=self._senha(),
        )

    def lines(self, *, guide: int, first_id: int) -> Iterator[Line]:
        items = (item for path in self._layout.items for item in find_all(self._element, path))
        for position, item in enumerate(items):
            fields = leaves(item)
            if name(item) == "dadosAtendimento":  # a consultation is one unit at one price
                price = fields.get("valorProcedimento", "")
                fields |= {"quantidadeExecutada": "1", "valorTotal": price, "valorUnitario": price}
                fields["dataExecucao"] = fields.get("dataAtendimento", "")
            if not (code := fields.get("codigoProcedimento")):
                raise self._bad_field(item, "codigoProcedimento", "")
            table, sequence = fields.get("codigoTabela", ""), fields.get("sequencialItem", "")
            factor = read_number(fields.get("reducaoAcrescimo", ""))
            description = fields.get("descricaoProcedimento", "")
            kind = Kind.of(table=table, expense=fields.get("codigoDespesa", ""), code=code, description=description)
            team = [] if fields.keys().isdisjoint(_TEAMS) else _team(item)
            yield Line(
                id=first_id + position,
                guide=guide,
                sequence=sequence_of(sequence, position + 1),
                table=table,
                code=code,
                description=description,
                kind=kind if name(item) == "despesa" else Kind.PROCEDURE,
                day=read_date(fields.get("dataExecucao", "")),
                quantity=read_number(fields.get("quantidadeExecutada", "")),
                unit_price=read_number(fields.get("valorUnitario", "")),
                factor=factor if factor and factor > 0 else ONE,  # some producers write 0.00 for "none"
                total=self._amount(item, "valorTotal", fields.get("valorTotal", "")),
                team=" ".join(map("/".join, team)),
                team_roles=tuple(role for role, _ in team if role),
                professionals=tuple(who for _, who in team if who),
                starts=time_of(fields.get("horaInicial", "")),
                ends=time_of(fields.get("horaFinal", "")),
                anvisa=fields.get("registroANVISA", ""),
                access=fields.get("viaAcesso", ""),
                citation=self._message.cite(item, without=_TEAMS),  # the team's names and CPFs prove no amount
            )

    def _first(self, *paths: str) -> Element | None:
        return next((found for path in paths for found in find_all(self._element, path)), None)

    def _text(self, *paths: str) -> str:
        found = self._first(*paths)
        return "" if found is None else (found.text or "").strip()

    def _senha(self) -> Senha | None:
        if (block := self._first("dadosAutorizacao", "senha")) is None:
            return None
        return Senha(
            self._text("dadosAutorizacao/senha", "senha"),
            read_date(text(block, "dataAutorizacao")),
            read_date(text(block, "dataValidadeSenha")),
            self._message.cite(block),
        )

    def _window(self) -> Window | None:
        if (block := find(self._element, "dadosInternacao")) is None:
            return None
        first = read_date(text(block, "dataInicioFaturamento"))
        last = read_date(text(block, "dataFinalFaturamento") or text(block, "dataFimFaturamento"))
        if not (first and last and first <= last):
            return None
        starts, ends = time_of(text(block, "horaInicioFaturamento")), time_of(text(block, "horaFinalFaturamento"))
        return Window(first, last, starts, ends, self._message.cite(block, without=["declaracoes"]))

    def _stay(self) -> Stay | None:
        window = find(self._element, "dadosInternacao")
        if window is None or (billing := text(window, "tipoFaturamento")) not in (_FINAL_BILL, _TOTAL_BILL):
            return None
        first, last = read_date(text(window, "dataInicioFaturamento")), read_date(text(window, "dataFinalFaturamento"))
        if first and last and first > last:
            return None
        still_admitted = text(self._element, "dadosSaidaInternacao/motivoEncerramento").startswith("2")
        return Stay(
            admission=first if billing == _TOTAL_BILL else None,
            discharge=None if still_admitted else last,
            citation=self._message.cite(window, without=["declaracoes"]),  # birth and death certificates
        )

    def _amount(self, place: Element, field: str, written: str) -> Decimal:
        """Without its amounts a guide cannot even be held, so an unreadable one stops the audit."""
        if (amount := read_number(written)) is None:
            raise self._bad_field(place, field, written)
        return to_cents(amount)

    def _bad_field(self, place: Element, field: str, written: str) -> Exception:
        line = self._message.line_of(place)
        return BAD_FIELD(file=self._message.file, line=line, field=field, guide=self._number, value=written[:40])


def _team(item: Element) -> list[tuple[str, str]]:
    """Each member's role and registration."""
    return sorted(
        (
            member.get("grauPart") or member.get("grauParticipacao", ""),
            member.get("numeroConselhoProfissional") or member.get("codigoPrestadorNaOperadora", ""),
        )
        for member in (leaves(member) for tag in _TEAMS for member in find_all(item, tag))
    )


def read_number(written: str) -> Decimal | None:
    return Decimal(written.replace(",", ".")) if _NUMBER.fullmatch(written) else None


def read_date(written: str) -> date | None:
    match = _DATE.fullmatch(written)
    try:
        return date.fromisoformat(match[1]) if match else None
    except ValueError:
        return None
