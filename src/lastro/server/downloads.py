"""Sending files."""

import io
from collections.abc import Mapping
from mimetypes import guess_type
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from starlette.responses import Response

from lastro.core.errors import Problem
from lastro.server.uploads import file_name

NO_SUCH_FILE = Problem(
    "file_not_found",
    en=("{owner} has no file {name}.", "List its files, or wait until it has a result."),
    pt=("{owner} não tem o arquivo {name}.", "Liste os seus arquivos, ou aguarde até haver resultado."),
)


def download(name: str, data: bytes) -> Response:
    """Always saved and never shown, since an uploaded page must not run on this origin."""
    disposition = f"attachment; filename*=UTF-8''{quote(file_name(name), safe='')}"
    headers = {
        "Content-Disposition": disposition,
        "Content-Security-Policy": "default-src 'none'; sandbox",
        "Content-Type": guess_type(file_name(name))[0] or "application/octet-stream",  # no charset: it is not ours
    }
    return Response(data, headers=headers)


def zipped(name: str, files: Mapping[str, bytes]) -> Response:
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for each, data in files.items():
            archive.writestr(each, data)
    return download(name, buffer.getvalue())
