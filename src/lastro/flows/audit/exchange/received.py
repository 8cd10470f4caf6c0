"""A demonstrativo de análise de conta, as the hospital receives it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from lastro import Citation, Money, Problem, Reason, Value, Wording
from lastro.flows.audit.bill import ZERO, add
from lastro.flows.audit.cells import sequence_of
from lastro.flows.audit.exchange.writing import Provider
from lastro.flows.audit.message import Element, Message, check_hash, content_of, find, find_all, name, text
from lastro.readers import Source

Level = Literal["item", "guide", "protocol"]

_DEMONSTRATIVOS = "operadoraParaPrestador/demonstrativosRetorno/demonstrativoAnaliseConta"
_CITABLE = ("detalhesGuia", "motivoGlosaGuia", "GlosaProtocolo", "valorLiberadoGuia", "valorLiberadoProtocolo")
_AMOUNT = re.compile(r"[-+]?(\d{1,12}([.,]\d{0,2}0*)?|[.,]\d{1,2})", re.ASCII)

NOT_A_DEMONSTRATIVO = Problem(
    "tiss_not_a_demonstrativo",
    en=("{file} holds {layout}, not a TISS demonstrativo.", "Ask the payer for the XML with {path}."),
    pt=("{file} contém {layout}, e não um demonstrativo TISS.", "Peça à operadora o XML com {path}."),
)
BAD_FIELD = Problem(
    "tiss_bad_demonstrativo",
    en=('{file}, line {line}: {field} is missing or unreadable ("{value}").', "Ask the payer for the file again."),
    pt=('{file}, linha {line}: {field} está ausente ou ilegível ("{value}").', "Peça o arquivo de novo à operadora."),
)
WRONG_HASH = Wording(
    "tiss.demonstrativo_hash",
    en="The demonstrativo's hash does not match its contents, so it may have been edited.",
    pt="O hash do demonstrativo não confere com o conteúdo, que pode ter sido editado.",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Detail:
    """A line of the bill, as the payer repeats it."""

    sequence: int | None
    day: date
    table: str
    code: str
    description: str
    role: str


@dataclass(frozen=True, slots=True, kw_only=True)
class GuideId:
    number: str
    payer_number: str
    senha: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Refusal:
    """A glosa. That of a guide or a protocol is for whatever the glosas below it do not explain."""

    codes: tuple[str, ...]
    """Empty if the payer gave no cause. Only a guide's may have several."""
    amount: Money
    informed: Money
    released: Money
    """The payer's figures for the whole item, guide or protocol."""
    guide: GuideId | None = None
    item: Detail | None = None
    said: str = ""
    citation: Citation

    @property
    def unpaid(self) -> Decimal:
        return max(self.informed - self.released, ZERO)

    @property
    def level(self) -> Level:
        return "item" if self.item else "guide" if self.guide else "protocol"


@dataclass(frozen=True, slots=True, kw_only=True)
class Protocol:
    number: str
    lot: str
    issued: date
    payer: str
    payer_name: str
    provider: Provider
    refusals: tuple[Refusal, ...]


class Demonstrativo(Value):
    tiss_version: str
    protocols: tuple[Protocol, ...]
    notes: tuple[Reason, ...] = ()


class _Message(Message):
    def _find_body(self) -> Element:
        if find(self.root, _DEMONSTRATIVOS) is None:
            raise NOT_A_DEMONSTRATIVO(file=self.file, layout=content_of(self.root), path=_DEMONSTRATIVOS)
        return self.root

    def protocols(self) -> Iterator[Protocol]:
        for demonstrativo in find_all(self.root, _DEMONSTRATIVOS):
            for protocol in find_all(demonstrativo, "dadosConta/dadosProtocolo"):
                causes = find_all(protocol, "GlosaProtocolo")
                guides = find_all(protocol, "relacaoGuias")
                below = [refusal for guide in guides for refusal in self._of_guide(guide, covered=bool(causes))]
                yield Protocol(
                    number=text(protocol, "numeroProtocolo"),
                    lot=text(protocol, "numeroLotePrestador"),
                    issued=self._date(demonstrativo, "cabecalhoDemonstrativo/dataEmissao"),
                    payer=text(demonstrativo, "cabecalhoDemonstrativo/registroANS"),
                    payer_name=text(demonstrativo, "cabecalhoDemonstrativo/nomeOperadora"),
                    provider=_provider(find(demonstrativo, "dadosPrestador/dadosContratado")),
                    refusals=(*below, *self._rest(protocol, "Protocolo", causes, below, guide=None)),
                )

    def _of_guide(self, element: Element, *, covered: bool) -> list[Refusal]:
        """`covered` says that a cause was given further up, for whatever has none of its own."""
        guide = GuideId(
            number=text(element, "numeroGuiaPrestador"),
            payer_number=text(element, "numeroGuiaOperadora"),
            senha=text(element, "senha"),
        )
        causes = find_all(element, "motivoGlosaGuia")
        refusals = [each for item in find_all(element, "detalhesGuia") for each in self._of_item(item, guide)]
        refusals = [each for each in refusals if each.codes or not (causes or covered)]
        return [*refusals, *(self._rest(element, "Guia", causes, refusals, guide) if causes or not covered else ())]

    def _of_item(self, item: Element, guide: GuideId) -> Iterator[Refusal]:
        informed, released = self._amount(item, "valorInformado"), self._amount(item, "valorLiberado")
        amounts: dict[str, Decimal] = {}
        for glosa in find_all(item, "relacaoGlosa"):
            code = text(glosa, "tipoGlosa")
            amounts[code] = amounts.get(code, ZERO) + self._amount(glosa, "valorGlosa")
        amounts[""] = amounts.get("", ZERO) + max(informed - released - add(amounts.values()), ZERO)
        sequence = text(item, "sequencialItem")
        for code, amount in amounts.items():
            if amount:
                yield Refusal(
                    codes=(code,) if code else (),
                    amount=amount,
                    informed=informed,
                    released=released,
                    guide=guide,
                    item=Detail(
                        sequence=sequence_of(sequence, None),
                        day=self._date(item, "dataRealizacao"),
                        table=text(item, "procedimento/codigoTabela"),
                        code=text(item, "procedimento/codigoProcedimento"),
                        description=text(item, "procedimento/descricaoProcedimento"),
                        role=text(item, "grauParticipacao"),
                    ),
                    citation=self.cite(item),
                )

    def _rest(
        self, element: Element, level: str, causes: list[Element], below: list[Refusal], guide: GuideId | None
    ) -> Iterator[Refusal]:
        informed, released = (self._amount(element, f"valor{which}{level}") for which in ("Informado", "Liberado"))
        if (amount := max(informed - released - refused_by(below), ZERO)) or causes:
            yield Refusal(
                codes=tuple(dict.fromkeys(filter(None, (text(cause, "codigoGlosa") for cause in causes)))),
                amount=amount,
                informed=informed,
                released=released,
                guide=guide,
                said=" ".join(text(cause, "descricaoGlosa") for cause in causes).strip(),
                citation=self.cite([*causes, *find_all(element, f"valorLiberado{level}")][0]),
            )

    def _amount(self, element: Element, path: str) -> Decimal:
        if not _AMOUNT.fullmatch(written := text(element, path)):
            raise self._bad_field(element, path)
        return Decimal(written.replace(",", ".")).quantize(ZERO)

    def _date(self, element: Element, path: str) -> date:
        try:
            return date.fromisoformat(text(element, path)[:10])
        except ValueError:
            raise self._bad_field(element, path) from None

    def _bad_field(self, element: Element, path: str) -> Exception:
        line = next(iter(find_all(element, path)), element).sourceline
        return BAD_FIELD(file=self.file, line=line, field=f"{name(element)}/{path}", value=text(element, path)[:40])


def refused_by(refusals: Iterable[Refusal]) -> Decimal:
    """Some payers repeat an item's whole glosa under each of its codes. No item loses more than was left unpaid."""
    totals: dict[Citation, Decimal] = {}
    for each in refusals:
        totals[each.citation] = min(totals.get(each.citation, ZERO) + each.amount, each.unpaid)
    return add(totals.values())


def _provider(element: Element | None) -> Provider:
    if element is None or not len(element):
        return Provider()
    by = {"cnpjContratado": "CNPJ", "cpfContratado": "CPF"}.get(name(element[0]), Provider().by)
    return Provider(by, (element[0].text or "").strip(), text(element, "nomeContratado"))


def read_demonstrativo(source: Source) -> Demonstrativo:
    message = _Message(source, citable=_CITABLE)
    notes = (WRONG_HASH(),) if check_hash(message.root) == "mismatch" else ()
    return Demonstrativo(tiss_version=message.version, protocols=tuple(message.protocols()), notes=notes)
