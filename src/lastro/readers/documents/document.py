"""A draft's passages, with what the document says of itself."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import PurePath
from typing import Any

from lastro.readers.documents.blocks import Block, Draft, is_title
from lastro.readers.documents.cutter import cut
from lastro.readers.documents.markers import marker_of
from lastro.readers.documents.model import Document

_HISTORY = re.compile(r"(?im)^(publica[cç][aã]o|altera[cç][oõ]es|atualiza[cç][oõ]es)\b")
_ACT = re.compile(
    r"(?m)^(?:Portaria|Lei|Decreto|Resolução|Instrução Normativa)"
    r"[^\n(]{0,40}?\d,? (?:de )?\d{1,2}º? (?:de )?\w+ de \d{4}"
)
_STATED = re.compile(
    r"(?im)(?:^|[|(,–-] ?)((?:vers[aã]o|revis[aã]o|edi[cç][aã]o|version|revision|edition|rev\.)"
    r":? ?(?:n\.?[º°]:? ?)?v?\d(?:[\w./-]*\w)?|\d+ ?[ªa] edi[cç][aã]o)"
)


def document_from(name: str, draft: Draft) -> Document:
    metadata = draft.metadata
    passages = cut(draft.blocks)
    if semantic_id := _first_text(metadata, "semanticId", "semantic_id", "semantic-id"):
        passages = [replace(passage, semantic_id=semantic_id) for passage in passages]
    aliases = metadata.get("aliases") or metadata.get("alias") or []
    aliases = aliases if isinstance(aliases, list) else str(aliases).split(",")
    return Document(
        _first_text(metadata, "title", "titulo") or draft.title or _title(draft.blocks) or PurePath(name).stem,
        passages,
        metadata=metadata,
        aliases=tuple(str(alias).strip() for alias in aliases if alias),
        edition=_first_text(metadata, "edition", "edicao", "version", "versao") or _edition(draft),
        links=draft.links,
        margins=draft.margins,
        notes=draft.notes,
    )


def _first_text(metadata: Any, *keys: str) -> str | None:
    return next((str(metadata[key]) for key in keys if isinstance(metadata.get(key), str | int | float)), None)


def _title(blocks: Sequence[Block]) -> str:
    if not blocks or blocks[0].cells or _is_numbered(blocks[0]):
        return ""
    first = blocks[0]
    title = " ".join([first.text, *(block.text for block in takewhile(lambda each: each.runs_on, blocks[1:4]))])
    stands_out = first.level == 1 or (not first.level and (first.bold or first.text.isupper()) and is_title(title))
    return title if stands_out else ""


def _edition(draft: Draft) -> str | None:
    """The last act in a history of amendments, or a stated version, before the first clause or in the margins."""
    opening = takewhile(lambda block: not _is_numbered(block), islice(draft.blocks, 80))
    lines = [line for block in opening for line in (*(name for name, _ in block.cells), block.text)]
    if _HISTORY.search(text := "\n".join(lines)) and (acts := _ACT.findall(text)):
        return str(acts[-1])
    stated = _STATED.search("\n".join([*lines[:15], *draft.margins]))
    return stated[1] if stated else None


def _is_numbered(block: Block) -> bool:
    marker = None if block.cells else marker_of(block.text)
    return marker is not None and marker.family != "part"
