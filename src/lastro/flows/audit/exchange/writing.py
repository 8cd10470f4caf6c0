"""Writing a TISS message: its characters, its envelope and its hash."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from lxml import etree

from lastro import Problem, Wording
from lastro.flows.audit.exchange.schema import validate
from lastro.flows.audit.message import NAMESPACE, Element, hashed_text
from lastro.readers import Source

ENCODING = "ISO-8859-1"
TABLES = ("00", "18", "19", "20", "22", "90", "98")
ROLES = tuple(f"{role:02}" for role in range(14))

Content = Element | Iterable[Element | None] | str | int | Decimal | date | None

_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u2032", "'")
    | dict.fromkeys("“”„\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013—\u2212•", "-")
    | {"≤": "<=", "≥": ">=", "→": "->", "\u03bc": "µ", "€": "EUR", "œ": "oe", "Œ": "OE", "\u2044": "/"}
)

MISSING = Problem(
    "tiss_missing_value",
    en=("The message needs {elements}, which the files do not give.", "Give {options}."),
    pt=("A mensagem precisa de {elements}, que os arquivos não trazem.", "Informe {options}."),
)
MALFORMED = Problem(
    "tiss_bad_value",
    en=('{element} cannot be "{value}": TISS takes {shape}.', "Give {option} a value of that form."),
    pt=('{element} não pode ser "{value}": o TISS aceita {shape}.', "Informe em {option} um valor nesse formato."),
)
INVALID = Problem(
    "tiss_invalid_message",
    en=(
        "Nothing was written, since the message would fail the XSD of TISS {version}. {violations:sentences}",
        "Correct the value in the option or the file that it comes from.",
    ),
    pt=(
        "Nada foi gravado, pois a mensagem não passaria no XSD do TISS {version}. {violations:sentences}",
        "Corrija o valor na opção ou no arquivo de que ele vem.",
    ),
)
CHARACTERS = Wording("tiss.characters", en="up to {size} characters", pt="até {size} caracteres")
DIGITS = Wording("tiss.digits", en="{size} digits", pt="{size} dígitos")
UP_TO_DIGITS = Wording("tiss.up_to_digits", en="up to {size} digits", pt="até {size} dígitos")
_SHAPES = {CHARACTERS: "[ -~¡-ÿ]{{1,{0}}}", DIGITS: "[0-9]{{{0}}}", UP_TO_DIGITS: "[0-9]{{1,{0}}}"}


class Form:
    """Checks the values that identify a message, so as to name all that are missing at once. It never cuts one."""

    def __init__(self) -> None:
        self._missing: dict[str, str] = {}

    def need(self, element: str, value: object, option: str) -> None:
        if not value:
            self._missing.setdefault(element, option)

    def field(self, element: str, value: str, option: str, size: int, shape: Wording = CHARACTERS) -> Element | None:
        self.need(element, value := value.strip(), option)
        if value and not re.fullmatch(_SHAPES[shape].format(size), value):
            raise MALFORMED(element=element, value=value[:40], shape=shape(size=size), option=option)
        return tag(element, value)

    def cnpj(self, element: str, value: str, option: str, version: str) -> Element | None:
        """Punctuation is dropped. Letters came with TISS 4.03."""
        bare = re.sub(r"[-./ ]", "", value).upper()
        if version >= "4.03" and re.fullmatch("[A-Z0-9]{12}[0-9]{2}", bare):
            return tag(element, bare)
        return self.field(element, bare, option, 14, DIGITS)

    def choice(self, element: str, value: str, option: str, choices: Sequence[str]) -> Element | None:
        if value not in choices:
            raise MALFORMED(element=element, value=value[:40], shape=list(choices), option=option)
        return tag(element, value)

    def transaction(self, given: str, number: str) -> Element | None:
        """By default the message's own number, whose absence is reported by itself."""
        return self.field("sequencialTransacao", given or number, "--transaction", 12) if given or number else None

    def name(self, element: str, value: str, option: str) -> Element | None:
        self.need(element, value := fitted(value, 70), option)
        return tag(element, value)

    def close(self) -> None:
        if self._missing:
            raise MISSING(elements=[*self._missing], options=[*dict.fromkeys(self._missing.values())])


@dataclass(frozen=True, slots=True)
class Provider:
    """As a message identifies it: by `CNPJ`, `CPF` or `codigoPrestadorNaOperadora`."""

    by: str = "codigoPrestadorNaOperadora"
    code: str = ""
    name: str = ""

    def in_header(self, form: Form) -> Element | None:
        return tag("identificacaoPrestador", form.field(self.by, self.code, "--provider", 14))

    def as_contracted(self, form: Form, version: str) -> Element | None:
        by = {"CNPJ": "cnpjContratado", "CPF": "cpfContratado"}.get(self.by, self.by)
        name = form.name("nomeContratado", self.name, "--provider-name") if version < "4" else None
        return tag("dadosContratado", tag(by, self.code), name)


def tag(name: str, *contents: Content) -> Element | None:
    """An element with its children or its value, or None when it would be empty."""
    element = etree.Element(f"{{{NAMESPACE}}}{name}", nsmap={"ans": NAMESPACE})
    for content in contents:
        if isinstance(content, Element):
            element.append(content)
        elif isinstance(content, str | int | Decimal | date):
            element.text = f"{content:f}" if isinstance(content, Decimal) else latin(str(content))
        elif content is not None:
            element.extend(child for child in content if child is not None)
    return element if len(element) or element.text else None


def money(name: str, amount: Decimal) -> Element | None:
    return tag(name, f"{amount:.2f}")


def procedure(name: str, table: str, code: str, description: str) -> Element | None:
    return tag(
        name,
        tag("codigoTabela", table),
        tag("codigoProcedimento", code),
        tag("descricaoProcedimento", fitted(description, 150)),
    )


def latin(text: str) -> str:
    """One line of ISO-8859-1. Receivers disagree on how to hash line breaks and padding, so there are none."""
    composed = unicodedata.normalize("NFC", " ".join(text.split())).translate(_LOOKALIKES)
    return " ".join("".join(map(_nearest, composed)).split())


def fitted(text: str, limit: int) -> str:
    """Converted first, since converting can lengthen it."""
    text = latin(text)
    return text if len(text) <= limit else f"{text[: limit - 3].rstrip()}..."


def envelope(
    body: Element | None,
    *,
    kind: str,
    transaction: Element | None,
    origin: Element | None,
    destination: Element | None,
    version: str,
    at: datetime,
    schemas: Sequence[Source],
) -> bytes:
    """The finished file. With `schemas`, one that they reject is an error."""
    header = tag(
        "cabecalho",
        tag(
            "identificacaoTransacao",
            tag("tipoTransacao", kind),
            transaction,
            tag("dataRegistroTransacao", at.date()),
            tag("horaRegistroTransacao", f"{at:%H:%M:%S}"),
        ),
        tag("origem", origin),
        tag("destino", destination),
        tag("Padrao", version),
    )
    root = tag("mensagemTISS", header, body)
    assert root is not None
    digest = hashlib.md5(hashed_text(root).encode(ENCODING), usedforsecurity=False).hexdigest()
    root.extend(each for each in [tag("epilogo", tag("hash", digest))] if each is not None)
    declaration = f'<?xml version="1.0" encoding="{ENCODING}"?>\n'
    data = (declaration + etree.tostring(root, encoding="unicode", pretty_print=True)).encode(ENCODING)
    if schemas and (violations := validate(Source("message.xml", data), schemas)):
        raise INVALID(version=version, violations=[each.reason for each in violations[:5]])
    return data


def _nearest(character: str) -> str:
    if unicodedata.category(character) in ("Cc", "Cf", "Mn"):
        return ""
    if character <= "ÿ":
        return character
    return (
        unicodedata.normalize("NFKD", character).translate(_LOOKALIKES).encode(ENCODING, "ignore").decode(ENCODING)
        or "?"
    )
