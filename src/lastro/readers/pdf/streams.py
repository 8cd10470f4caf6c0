"""A look at a PDF before PDFium's, which ends the process when a page does not fit in memory."""

import re
import zlib
from contextlib import suppress

from lastro.readers.limits import DRAWING_MB, MAX_PAGE_MB, TOO_COMPLEX

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_NOT_DRAWING = re.compile(rb"/Subtype\s*/Image|/Length1|/EmbeddedFile")
_MOST_GROWTH = 1032  # of deflated data


def check_streams(file: str, data: bytes) -> None:
    limit, end = MAX_PAGE_MB << 20, 0
    while (found := _STREAM.search(data, end)) and (stop := data.find(b"endstream", found.end())) >= 0:
        options, packed, end = data[end : found.start()].rpartition(b" obj")[2], data[found.end() : stop], stop
        if len(packed) * _MOST_GROWTH > limit and not _NOT_DRAWING.search(options):
            with suppress(zlib.error):
                if len(zlib.decompressobj().decompress(packed, limit + 1)) > limit:
                    raise TOO_COMPLEX(file=file, limit=MAX_PAGE_MB, what=DRAWING_MB())
