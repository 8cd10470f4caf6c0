"""What this installation has and lacks. Looking creates nothing, loads no model and fetches nothing."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from lastro.core.errors import MISSING_EXTRA, PIP_INSTALL, LastroError
from lastro.core.wording import Reason, Wording
from lastro.inference.entailment import LocalEntailer, entailer_in_environment
from lastro.inference.hub import is_at_hand
from lastro.inference.local import LocalEmbedder, LocalReranker
from lastro.inference.models import Models
from lastro.inference.prepared import Task, is_prepared
from lastro.readers.pdf import ocr
from lastro.store import existing
from lastro.store.migrate import format_of, latest_format

Status = Literal["ok", "missing", "unused", "broken"]

_ZONE = "America/Sao_Paulo"
_EXTRAS = {
    extra: Wording(f"installation.{extra}", en, pt)
    for extra, en, pt in (
        ("server", "The console, the API and MCP", "O console, a API e o MCP"),
        ("postgres", "A store on PostgreSQL", "Banco em PostgreSQL"),
        ("semantic", "Search by meaning", "Busca por significado"),
        ("llm", "Language models as roles", "Modelos de linguagem como papéis"),
        ("entailment", "A local judge for factcheck", "Um juiz local para o factcheck"),
    )
}
_GET_TESSERACT = {
    "win32": "winget install UB-Mannheim.TesseractOCR",
    "darwin": "brew install tesseract tesseract-lang",
}.get(sys.platform, "sudo apt-get install tesseract-ocr tesseract-ocr-por")

_RUN = Wording("installation.run", en="Run: {command}", pt="Rode: {command}")
_SCANS = Wording("installation.scans", en="Reading scans in Portuguese", pt="Leitura de digitalizações em português")
_NO_PORTUGUESE = Wording(
    "installation.no_portuguese", en="{program} lacks the language `por`", pt="Falta o idioma `por` em {program}"
)
_TICK_PORTUGUESE = Wording(
    "installation.tick_portuguese",
    en="Run: {command} --interactive --force, and tick Portuguese under the additional languages.",
    pt="Rode: {command} --interactive --force, e marque Portuguese entre os idiomas adicionais.",
)
_OFF = Wording("installation.off", en="Turned off, or its extra is missing", pt="Desligado, ou falta o seu extra")
_REMOTE = Wording("installation.remote", en="On a server, which was not asked", pt="Em um servidor, não consultado")
_FETCH = Wording(
    "installation.fetch",
    en="It is fetched on first use. Or run: hf download {model} --local-dir FOLDER, and name the folder in {variable}.",
    pt="É baixado no primeiro uso. Ou rode: hf download {model} --local-dir PASTA, e indique a pasta em {variable}.",
)
_NO_STORE = Wording(
    "installation.no_store", en="{store} will be created on first use", pt="{store} será criado no primeiro uso"
)
_STORE = Wording("installation.store", en="{store}, format {format}", pt="{store}, formato {format}")
_OLD_STORE = Wording(
    "installation.old_store",
    en="The next command migrates it to format {format}. First run: lastro backup FILE",
    pt="O próximo comando o migra para o formato {format}. Antes, rode: lastro backup ARQUIVO",
)


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    status: Status
    """`missing` is an optional part. `broken` stops ordinary commands."""
    detail: Reason
    fix: Reason | None = None


def parts(address: str) -> Iterator[Part]:
    """The store is the only thing that is contacted, and only read."""
    python = ".".join(map(str, sys.version_info[:3]))
    yield Part("lastro", "ok", Reason.of(f"{metadata.version('lastro')}, Python {python}"))
    yield _store(address)
    yield _time_zones()
    yield from map(_extra, _EXTRAS)
    yield _tesseract()
    models, entailer = Models.from_environment(), entailer_in_environment()
    yield _model("embedder", models.embedder, "embed")
    yield _model("reranker", models.reranker, "rerank")
    yield _model("entailer", LocalEntailer(entailer) if entailer else None, None)


def _store(address: str) -> Part:
    try:
        with existing(address) as database:
            if database is None or not (found := format_of(database)):
                return Part("store", "ok", _NO_STORE(store=database.name if database else address))
            advice = _OLD_STORE(format=latest_format()) if found < latest_format() else None
            return Part("store", "ok", _STORE(store=database.name, format=found), advice)
    except LastroError as error:
        return Part("store", "broken", error.message, error.hint)


def _time_zones() -> Part:
    try:
        ZoneInfo.no_cache(_ZONE)
    except ZoneInfoNotFoundError:
        return Part("zones", "broken", Reason.of(_ZONE), _RUN(command=f"{PIP_INSTALL} tzdata"))
    return Part("zones", "ok", Reason.of(_ZONE))


def _extra(extra: str) -> Part:
    wanted = [each for each in metadata.requires("lastro") or () if re.search(f"extra == ['\"]{extra}['\"]", each)]
    try:
        for requirement in wanted:
            metadata.distribution(re.split(r"[^\w.-]", requirement)[0])
    except metadata.PackageNotFoundError:
        return Part(extra, "missing", _EXTRAS[extra](), MISSING_EXTRA(extra=extra).hint)
    return Part(extra, "ok", _EXTRAS[extra]())


def _tesseract() -> Part:
    program = ocr.find_program()
    if program and ocr.has_portuguese(program):
        return Part("tesseract", "ok", _SCANS())
    fix = (_TICK_PORTUGUESE if os.name == "nt" else _RUN)(command=_GET_TESSERACT)
    return Part("tesseract", "missing", _NO_PORTUGUESE(program=program) if program else _SCANS(), fix)


def _model(name: str, chosen: object, task: Task | None) -> Part:
    if not isinstance(chosen, LocalEmbedder | LocalReranker | LocalEntailer):
        return Part(name, "ok", _REMOTE()) if chosen else Part(name, "unused", _OFF())
    if (task and is_prepared(chosen.model, task)) or is_at_hand(chosen.model):
        return Part(name, "ok", Reason.of(chosen.model))
    return Part(name, "missing", Reason.of(chosen.model), _FETCH(model=chosen.model, variable=f"LASTRO_{name.upper()}"))
