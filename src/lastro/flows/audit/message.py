"""A TISS message as XML: its envelope, its hash, and the places in it that can be cited."""

import hashlib
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from lxml import etree

from lastro import Citation, Problem
from lastro.flows.audit.bill import NEWEST_TISS, OLDEST_TISS, supported_version
from lastro.formats import load_xml
from lastro.readers import Source

Element = etree._Element

NAMESPACE = "http://www.ans.gov.br/padroes/tiss/schemas"
_TISS = f"{{{NAMESPACE}}}"
_ENVELOPES = ("mensagemTISS", "loteGuiasWS")
_NOT_MARKUP = r"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>"

UNKNOWN_LAYOUT = Problem(
    "bill_unknown_layout",
    en=(
        "{file} holds {layout}, which is not a bill that can be audited.",
        "Give a TISS loteGuias of guiaResumoInternacao, guiaSP-SADT, guiaHonorarios or guiaConsulta, or a table.",
    ),
    pt=(
        "{file} contém {layout}, que não é uma conta que se possa auditar.",
        "Informe um loteGuias de guiaResumoInternacao, guiaSP-SADT, guiaHonorarios ou guiaConsulta, ou uma tabela.",
    ),
)
WRONG_NAMESPACE = Problem(
    "bill_wrong_namespace",
    en=("{file}: {layout} is not in the TISS namespace.", "Export the lot again, in the namespace {namespace}."),
    pt=("{file}: {layout} não está no namespace do TISS.", "Exporte o lote de novo, no namespace {namespace}."),
)
UNKNOWN_VERSION = Problem(
    "bill_unknown_version",
    en=('{file} declares the TISS version "{version}".', "Export the lot in a version from {oldest} to {newest}."),
    pt=('{file} declara a versão TISS "{version}".', "Exporte o lote em uma versão de {oldest} a {newest}."),
)


class Message:
    """A lot of guides, unless a subclass finds another body. Anything else is refused by name."""

    def __init__(self, source: Source, *, citable: Collection[str]) -> None:
        """`citable` names the elements that `cite` may be asked for."""
        self.file = source.name
        self._source = source
        self.root = parse(source)
        self.body = self._find_body()
        self.version = version_of(self.root, file=self.file)
        # lxml tells where an element starts and not where it ends, and a quote must be the file's own text.
        elements = self.root.iter(*(f"{{*}}{name}" for name in citable))
        self._spans = dict(zip(elements, _spans(source.text, citable), strict=True))

    def cite(self, element: Element, *, without: Collection[str] = ()) -> Citation:
        """The element's text, up to the first child named in `without`."""
        start, end = self._spans[element]
        quote = self._source.text[start:end]
        for child in without:
            if (at := quote.find(f"{child}>")) > 0:
                quote = quote[: quote.rfind("<", 0, at)].rstrip() or quote
        return self._source.cite_text(start, start + len(quote))

    def line_of(self, element: Element) -> int:
        return self._source.line_at(self._spans[element][0])

    def _find_body(self) -> Element:
        root = self.root
        if name(root) not in _ENVELOPES:
            raise UNKNOWN_LAYOUT(file=self.file, layout=name(root))
        if not any(child.tag.startswith(_TISS) for child in root):
            raise WRONG_NAMESPACE(file=self.file, layout=name(root), namespace=NAMESPACE)
        lots = [*find_all(root, "prestadorParaOperadora/loteGuias"), *find_all(root, "loteGuias")]
        if len(lots) != 1:
            raise UNKNOWN_LAYOUT(file=self.file, layout=f"{len(lots)} loteGuias" if lots else content_of(root))
        return lots[0]


def name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def find_all(element: Element, path: str) -> list[Element]:
    return element.findall(path, {None: NAMESPACE})  # type: ignore[dict-item]


def find(element: Element, path: str) -> Element | None:
    return next(iter(find_all(element, path)), None)


def text(element: Element, path: str) -> str:
    found = find(element, path)
    return "" if found is None else (found.text or "").strip()


def leaves(element: Element) -> dict[str, str]:
    """The text of each TISS element below, by name. Many times faster than asking for each by its path."""
    return {leaf.tag[len(_TISS) :]: (leaf.text or "").strip() for leaf in element.iterdescendants(f"{_TISS}*")}


def version_of(root: Element, *, file: str) -> str:
    written = text(root, "cabecalho/Padrao") or text(root, "cabecalho/versaoPadrao")
    if not (version := supported_version(written)):
        raise UNKNOWN_VERSION(file=file, version=written[:20], oldest=OLDEST_TISS, newest=NEWEST_TISS)
    return version


def check_hash(root: Element) -> str | None:
    """The encoding under which the declared hash is right, `mismatch`, or None if there is no hash."""
    declared = find(root, "epilogo/hash") if name(root) == "mensagemTISS" else find(root, "hash")
    if declared is None:
        return None
    content = hashed_text(root)
    for encoding in ("ISO-8859-1", "UTF-8", "Windows-1252"):
        with suppress(UnicodeEncodeError):
            digest = hashlib.md5(content.encode(encoding), usedforsecurity=False).hexdigest()
            if digest == (declared.text or "").strip().lower():
                return encoding
    return "mismatch"


def hashed_text(root: Element) -> str:
    """What the hash covers: the text of every leaf, with nothing between."""
    parts = [part for part in root if name(part) not in ("epilogo", "hash", "Signature")]
    return "".join(leaf.text or "" for part in parts for leaf in part.iter() if not len(leaf))


def parse(source: Source) -> Element:
    return load_xml(source.name, source.text)


def content_of(root: Element) -> str:
    """What a message carries, as a path such as prestadorParaOperadora/recursoGlosa/guiaRecursoGlosa."""
    body = next((part for part in root if name(part) not in ("cabecalho", "epilogo")), root)
    path = [body]
    while len(path) < 3 and len(path[-1]):
        path.append(path[-1][0])
    return "/".join(map(name, path))


def _spans(content: str, names: Collection[str]) -> Iterator[tuple[int, int]]:
    """Where each element of these names starts and ends in well-formed XML, in the order of their start tags."""
    tag = rf"""<(?P<end>/)?(?:[^\s<>/:!?]++:)?(?P<name>{"|".join(names)})(?=[\s/>])(?:[^>"']|"[^"]*"|'[^']*')*+>"""
    spans: list[list[int]] = []
    unclosed: list[list[int]] = []
    for match in re.finditer(f"{tag}|{_NOT_MARKUP}", content, re.DOTALL):
        if match["end"]:
            unclosed.pop()[1] = match.end()
        elif match["name"]:
            spans.append([match.start(), match.end()])
            if not match[0].endswith("/>"):
                unclosed.append(spans[-1])
    return ((start, end) for start, end in spans)
