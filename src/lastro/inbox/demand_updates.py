"""Preparing an update to a demand, which needs no store, and handing it back if it could not be written."""

import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from lastro.core.errors import LastroError
from lastro.core.text import fold
from lastro.core.wording import Language, Reason
from lastro.inbox import demand_refusals as refusals
from lastro.inbox.demand_record import Action, Attachment, Update
from lastro.readers import Source
from lastro.store.database import STORE_FAILED

Files = Iterable[Source | str | os.PathLike[str]]

_LONGEST_ROLE = 200


@dataclass(frozen=True)
class Prepared:
    """An update with the contents of its files."""

    update: Update
    contents: Sequence[bytes] = field(default=(), repr=False)

    @classmethod
    def of(cls, action: Action, demand: str | None, *, at: datetime, files: Files = (), **fields: Any) -> "Prepared":
        """With no `demand`, it gets a new id."""
        attached: dict[str, tuple[Attachment, bytes]] = {}
        for file in [files] if isinstance(files, str | os.PathLike) else files:
            source, path = (file, None) if isinstance(file, Source) else (Source.read(file), str(Path(file).absolute()))
            attachment = Attachment(name=_text(source.name), sha256=sha256(source.data).hexdigest(), path=path)
            if attached.setdefault(source.name, (attachment, source.data))[1] != source.data:
                raise refusals.NAMED_TWICE(name=source.name)
        fields = {name: _text(value) if isinstance(value, str) else value for name, value in fields.items()}
        update = Update(
            id=secrets.token_hex(8),
            demand=demand or f"d-{secrets.token_hex(6)}",
            action=action,
            at=at,
            files=tuple(attachment for attachment, _ in attached.values()),
            **fields,
        )
        return cls(_complete(update), [data for _, data in attached.values()])

    @classmethod
    def again(cls, update: Update) -> "Prepared":
        """From an update that was handed back, with its files read once more."""
        contents = [Source.read(file.path).data if file.path else b"" for file in update.files]
        for file, data in zip(update.files, contents, strict=True):
            if sha256(data).hexdigest() != file.sha256:
                raise refusals.FILE_CHANGED(name=file.path or file.name)
        return cls(_complete(update), contents)

    @property
    def stored(self) -> Update:
        """Without the paths, which mean nothing on another machine."""
        files = tuple(file.model_copy(update={"path": None}) for file in self.update.files)
        return self.update.model_copy(update={"files": files})

    @contextmanager
    def or_handed_back(self) -> Iterator[None]:
        """Turn a failure of the store into `NotSaved`."""
        try:
            yield
        except LastroError as error:
            if STORE_FAILED.describes(error):
                raise NotSaved(self, error.message) from error
            raise


class NotSaved(LastroError):
    """The write failed, or was not there when read back. `demands.apply(error.prepared)` tries it again, harmlessly."""

    prepared: Prepared

    def __init__(self, prepared: Prepared, cause: Reason) -> None:
        update = prepared.update
        error = refusals.NOT_SAVED(
            demand=update.demand, cause=cause, update=update.model_dump_json(exclude_defaults=True)
        )
        super().__init__(error.message, error.hint)
        self.prepared = prepared

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return super().to_json(language) | {
            "update": self.prepared.update.model_dump(mode="json", exclude_defaults=True)
        }


def points(text: Reason | str | None) -> tuple[Reason, ...]:
    if isinstance(text, Reason):
        return (text,)
    return (Reason.of(_text(text)),) if text and text.strip() else ()


def _text(text: str) -> str:
    """A terminal in another encoding hands over characters that JSON cannot hold."""
    return text.strip().encode(errors="replace").decode()


def _complete(update: Update) -> Update:
    needed = {
        "add": ("--to", fold(update.role)),
        "ask": ("--question", update.points),
        "clarify": ("--text", update.text or update.expects or update.files),
        "depend": ("--dependency", update.points),
        "answer": ("--result", update.text),
        "withdraw": ("--reason", update.text),
    }
    option, given = needed.get(update.action, ("--as-role", update.role))
    if not (given and update.by):
        raise refusals.BLANK(option="--by" if given else option)
    if max(len(update.role), len(fold(update.role))) > _LONGEST_ROLE:  # it goes into an index
        raise refusals.LONG_RECIPIENT(most=_LONGEST_ROLE)
    return update
