"""Reading `lastro.toml`. Every error names the file, the key and the fix."""

import difflib
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from lastro.cases.inputs import read_typed
from lastro.core.errors import InputError, Problem
from lastro.core.wording import Reason, Wording
from lastro.readers import Source
from lastro.server import config, refusals
from lastro.server.config import Config
from lastro.server.config_fixes import fix_for

DEFAULT_FILE = Path("lastro.toml")

_PATHS = {
    "audit": ("xsd", "contract", "protocol", "tuss"),
    "voucher": (
        *("provedor.arquivos", "erp.pasta", "totais_esperados"),
        *("cadastros.contas", "cadastros.centros_custo", "cadastros.colaboradores"),
    ),
}
_TABLES = (Config, config.Server, config.Models, config.Mail, config.Tenant, config.Webhook)

INVALID = Problem(
    "config_invalid",
    en=("{file}, {key}: {problem}", "{fix}"),
    pt=("{file}, {key}: {problem}", "{fix}"),
)
OTHER_NAME = Problem(
    "config_flow_name",
    en=("{code} is the flow {name}.", "Call its table [flows.{name}]."),
    pt=("{code} é o fluxo {name}.", "Chame a tabela de [flows.{name}]."),
)
_NOT_TOML = Problem(
    "config_not_toml",
    en=("{file} is not TOML: {cause}.", "Mend it there. Write a Windows path in single quotes, as in 'C:\\lastro'."),
    pt=(
        "{file} não é TOML: {cause}.",
        "Corrija nesse ponto. Escreva caminhos do Windows entre aspas simples: 'C:\\lastro'.",
    ),
)
UNKNOWN_KEY = Wording("config.unknown", en="there is no such key.", pt="essa chave não existe.")
_MISSING = Wording("config.missing", en="it is missing.", pt="está faltando.")
_UNFIT = Wording("config.unfit", en="this value cannot be used.", pt="este valor não pode ser usado.")
_ADD = Wording("config.add", en="Add it.", pt="Acrescente-a.")
_MEANT = Wording("config.meant", en="Did you mean `{key}`?", pt="Você quis dizer `{key}`?")
_REMOVE = Wording(
    "config.remove",
    en="Remove it, or move it to its table. docs/reference/server.md lists the keys.",
    pt="Remova-a, ou leve-a para a tabela certa. docs/reference/server.md lista as chaves.",
)
_NOT_AN_OBJECT = Wording(
    "config.not_an_object", en="Name a file with one JSON object.", pt="Informe um arquivo com um objeto JSON."
)


def read_config(file: Path) -> Config:
    document = _parsed(file)
    folder = file.resolve().parent
    for key, name, entry in _flow_entries(document):
        _anchor(name, entry, folder)
        if "input" in entry:
            with blaming(file, f"{key}.input"):
                entry.update(_inputs(name, folder / str(entry.pop("input"))) | entry)
    if isinstance(language := _table(document, "models").get("language"), dict):
        language["settings"] = {key: _number(value) for key, value in _table(language, "settings").items()}
    with blaming(file, ""):
        return Config.model_validate(document, context=folder)


def public_url(file: Path | None) -> str | None:
    """It reads no more than `[server]`, so it needs none of the secrets."""
    if not (file or DEFAULT_FILE.exists()):
        return None
    with blaming(file := file or DEFAULT_FILE, "server"):
        return config.Server.model_validate(_parsed(file).get("server", {})).url


def code_of(file: Path, flow: str) -> str | None:
    """The `MODULE:NAME` that it gives a flow. It needs none of the secrets."""
    entries = _flow_entries(_parsed(file))
    return next((str(entry["code"]) for _, name, entry in entries if name == flow and "code" in entry), None)


def require_tenant(file: Path | None, tenant: str) -> None:
    """Raises if the server would refuse this tenant's credentials. It needs none of the secrets."""
    declared = _table(_parsed(file or DEFAULT_FILE), "tenants") if file or DEFAULT_FILE.exists() else {}
    if declared and tenant not in declared:
        raise refusals.UNDECLARED_TENANT(tenant=tenant, known=list(declared))


@contextmanager
def blaming(file: Path, key: str) -> Iterator[None]:
    """Turns what goes wrong with a key's value into an error about that key."""
    try:
        yield
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and is the more useful of the two.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        problem, fix = _explained(first)  # never the value, which may be a secret in the wrong place
        where = ".".join(
            str(part + 1 if isinstance(part, int) else part) for part in (key, *first["loc"]) if part != ""
        )
        raise INVALID(file=file, key=where.removesuffix(".[key]"), problem=problem, fix=fix) from None
    except InputError as error:
        if INVALID.describes(error):
            raise
        raise INVALID(file=file, key=key or "models", problem=error.message, fix=error.hint) from error


def likely(key: str, known: Sequence[str]) -> Reason:
    close = difflib.get_close_matches(key, [each for each in known if each != key], 1)
    return _MEANT(key=close[0]) if close and key not in known else _REMOVE()


def _parsed(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(Source.read(file).text, parse_float=str)  # digits, since some are money
    except (ValueError, RecursionError) as error:
        raise _NOT_TOML(file=file, cause=error) from None


def _explained(error: ErrorDetails) -> tuple[Reason, Reason]:
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return UNKNOWN_KEY(), likely(str(error["loc"][-1]), [key for table in _TABLES for key in table.model_fields])
    if error["type"] == "missing":
        return _MISSING(), _ADD()
    return _UNFIT(), fix_for(error)


def _flow_entries(document: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    tenants = _table(document, "tenants")
    for prefix, holder in {"": document, **{f"tenants.{name}.": _table(tenants, name) for name in tenants}}.items():
        flows = _table(holder, "flows")
        yield from ((f"{prefix}flows.{name}", name, _table(flows, name)) for name in flows)


def _inputs(flow: str, file: Path) -> dict[str, Any]:
    """A JSON file as the flow's command would take it."""
    inputs = read_typed(Source.read(file))
    if not isinstance(inputs, dict):
        raise InputError(_UNFIT(), _NOT_AN_OBJECT())
    _anchor(flow, inputs, file.parent)
    return inputs


def _anchor(flow: str, entry: dict[str, Any], folder: Path) -> None:
    """Make paths absolute, since the server and its workers may run anywhere."""

    def anchored(value: object) -> object:
        if isinstance(value, list):
            return list(map(anchored, value))
        return str((folder / Path(value).expanduser()).resolve()) if value and isinstance(value, str) else value

    for path in _PATHS.get(flow, ()):
        table, _, key = path.rpartition(".")
        if key in (holder := _table(entry, table) if table else entry):
            holder[key] = anchored(holder[key])


def _number(value: object) -> object:
    return float(value) if isinstance(value, str) and re.fullmatch(r"-?\d+\.\d+", value) else value


def _table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    """Empty for what is not a table, which validation then explains."""
    found = holder.get(key)
    return found if isinstance(found, dict) else {}
