"""Validation against the XSDs that the ANS publishes, which the user supplies."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from lxml import etree

from lastro import File, Problem, Reason, Wording
from lastro.flows.audit.message import Element, check_hash, name, parse, version_of
from lastro.formats import Language
from lastro.readers import Source

Xsd = str | os.PathLike[str] | Sequence[File] | None
"""A folder of schemas, or one version's files in memory."""

_MOST_EXPECTED = 6

NO_FOLDER = Problem(
    "tiss_no_xsd_folder",
    en=("{folder} is not a folder.", "Give --xsd the folder into which you unpacked the XSDs from the ANS."),
    pt=("{folder} não é uma pasta.", "Indique em --xsd a pasta em que você descompactou os XSD da ANS."),
)
NO_SCHEMA = Problem(
    "tiss_no_schema",
    en=(
        "There is no {main} in {folder}, so TISS {version} cannot be validated.",
        "Unpack that version's Componente de Comunicação, from the ANS, into the folder or one below it.",
    ),
    pt=(
        "Não há {main} em {folder}, e sem ele não se valida a versão TISS {version}.",
        "Descompacte o Componente de Comunicação dessa versão, da ANS, na pasta ou em uma abaixo dela.",
    ),
)
BAD_SCHEMA = Problem(
    "tiss_bad_schema",
    en=("{main} could not be loaded: {cause}", "Put all of the version's XSD files, unchanged, in one folder."),
    pt=("Não foi possível carregar {main}: {cause}", "Ponha todos os XSD da versão, sem alterações, em uma só pasta."),
)
MISSING_FILE = Wording("tiss.missing_xsd", en="it needs {file}.", pt="ele depende de {file}.")
VIOLATION = Wording("tiss.violation", en="Line {line}, {element}: {cause}", pt="Linha {line}, {element}: {cause}")
UNEXPECTED = Wording("tiss.unexpected", en="it is not expected here.", pt="não é esperado aqui.")
OUT_OF_PLACE = Wording(
    "tiss.out_of_place",
    en="it is not expected here. Expected: {expected}.",
    pt="não é esperado aqui. Esperado: {expected}.",
)
INCOMPLETE = Wording("tiss.incomplete", en="it lacks {expected}.", pt="falta {expected}.")
NOT_LISTED = Wording(
    "tiss.not_listed", en='"{value}" is not one of its codes.', pt='"{value}" não é um dos códigos aceitos.'
)
TOO_LONG = Wording("tiss.too_long", en="it has over {limit} characters.", pt="tem mais de {limit} caracteres.")
EMPTY = Wording("tiss.empty", en="it is empty.", pt="está vazio.")
BAD_FORMAT = Wording(
    "tiss.bad_format", en='"{value}" is not in its format ({rule}).', pt='"{value}" está fora do formato ({rule}).'
)


@dataclass(frozen=True, slots=True)
class Violation:
    line: int
    element: str
    cause: Reason

    @property
    def reason(self) -> Reason:
        return VIOLATION(line=self.line, element=self.element, cause=self.cause)


@dataclass(frozen=True, slots=True)
class Inspection:
    version: str
    violations: tuple[Violation, ...]
    hash: str | None
    """The encoding under which the declared hash is right, `mismatch`, or None where there is no hash."""

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        errors = [{"line": v.line, "element": v.element, "message": v.cause.say(language)} for v in self.violations]
        return {"valid": not errors, "tiss_version": self.version, "hash": self.hash, "errors": errors}


def inspect(message: Source, xsd: Xsd) -> Inspection:
    """Any TISS message, against its schema and its own hash."""
    root = parse(message)
    version = version_of(root, file=message.name)
    return Inspection(version, validate(message, sources_of(xsd, version)), check_hash(root))


def read_schemas(folder: str | os.PathLike[str], version: str) -> tuple[File, ...]:
    """One version's XSDs, from their own folder or from one that has a folder for each version."""
    if not Path(folder).is_dir():
        raise NO_FOLDER(folder=folder)
    paths = {path.name.lower(): path for path in sorted(Path(folder).rglob("*"), reverse=True)}
    home = paths[_main_file(paths, "tiss", version, folder=folder)].parent
    return tuple(File.read(path) for path in sorted(home.iterdir()) if path.suffix.lower() == ".xsd")


def sources_of(xsd: Xsd, version: str) -> list[Source]:
    files = read_schemas(xsd, version) if isinstance(xsd, str | os.PathLike) else xsd or ()
    return [file.source for file in files if file.source]


def schemas_for(message: Source, folder: str | os.PathLike[str]) -> tuple[File, ...]:
    """Those of the version that the message declares. None for what is not XML."""
    return read_schemas(folder, version_of(parse(message), file=message.name)) if message.is_xml else ()


def validate(message: Source, schemas: Sequence[Source]) -> tuple[Violation, ...]:
    """Where the message departs from the schema of the version that it declares, in the file's order."""
    root = parse(message)
    schema = _compile(schemas, root, version_of(root, file=message.name))
    if schema.validate(root):
        return ()
    skipped = message.text.partition("<")[0].count("\n")  # blank lines before the XML, which the parser never saw
    errors: Any = schema.error_log
    firsts: dict[tuple[int, str], str] = {}
    for error in errors:  # one bad value often breaks several facets
        firsts.setdefault((error.line + skipped, error.path), error.message)
    return tuple(_violation(line, complaint) for (line, _), complaint in firsts.items())


def _main_file(names: Collection[str], prefix: str, version: str, *, folder: object) -> str:
    """The version's own, else that of its next patch, which accepts the earlier ones."""
    main = f"{prefix}V{version.replace('.', '_')}.xsd"
    patch = re.compile(rf"{main[: -len('00.xsd')].lower()}\d\d\.xsd")
    if found := min((each for each in names if patch.fullmatch(each) and each >= main.lower()), default=None):
        return found
    raise NO_SCHEMA(main=main, folder=folder, version=version)


class _OnlyTheseFiles(etree.Resolver):
    """Answers every include by its file name, so that a schema reaches neither the network nor the disk."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self.missing: list[str] = []

    def resolve(self, url: str, _public_id: str, context: object) -> Any:  # type: ignore[override]
        file = PurePosixPath(url).name
        if file.lower() not in self._files and file.lower().endswith(".xsd"):
            self.missing.append(file)
        return self.resolve_string(self._files.get(file.lower(), b" "), context, base_url=file)


def _compile(schemas: Sequence[Source], root: Element, version: str) -> etree.XMLSchema:
    files = {PurePosixPath(each.name).name.lower(): each.data for each in schemas}
    main = _main_file(files, "tissWebServices" if name(root).endswith("WS") else "tiss", version, folder="--xsd")
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    parser.resolvers.add(resolver := _OnlyTheseFiles(files))
    try:
        return etree.XMLSchema(etree.fromstring(files[main], parser, base_url=main))
    except (etree.XMLSyntaxError, etree.XMLSchemaParseError) as error:
        cause = MISSING_FILE(file=resolver.missing[0]) if resolver.missing else str(error)[:200]
        raise BAD_SCHEMA(main=main, cause=cause) from error


def _violation(line: int, message: str) -> Violation:
    message = re.sub(r"\{https?://[^}]*}", "", message)
    match = re.match(r"Element '([^']*)'[^:]*: (.*)", message, re.DOTALL)
    return Violation(line, match[1], _cause(match[2])) if match else Violation(line, "?", Reason.of(message))


def _cause(message: str) -> Reason:
    """libxml2's usual complaints in the reader's language, and any other in its own words."""
    listed = re.search(r"Expected is (?:one of )?\( (.*) \)", message)
    expected = " | ".join(listed[1].split(", ")[:_MOST_EXPECTED]) if listed else ""
    if message.startswith("This element is not expected"):
        return OUT_OF_PLACE(expected=expected) if expected else UNEXPECTED()
    if message.startswith("Missing child"):
        return INCOMPLETE(expected=expected)
    if match := re.search(r"exceeds the allowed maximum length of '(\d+)'", message):
        return TOO_LONG(limit=match[1])
    if "has a length of '0'" in message or message.startswith("'' is not"):
        return EMPTY()
    if match := re.search(r"The value '(.*?)' is not an element of the set", message, re.DOTALL):
        return NOT_LISTED(value=match[1][:40])
    if match := re.search(r"'([^']*)' is not (?:a valid value of|accepted by) the [\w ]+ '(.*)'", message):
        return BAD_FORMAT(value=match[1][:40], rule=match[2])
    if match := re.search(r"\[facet '(\w+Digits)'] The value '(.*?)' has more .*\('(\d+)'\)", message):
        return BAD_FORMAT(value=match[2][:40], rule=f"{match[1]} {match[3]}")
    return Reason.of(message[:300])
