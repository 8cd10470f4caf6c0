"""The pages of a PDF or a scan as pictures, so that the browser never opens the file itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from PIL import Image
from pypdfium2 import PdfiumError

from lastro.core.errors import Problem
from lastro.readers import Source
from lastro.readers.pdf import extract

_PIXELS = 1800
_SCANS = ("PNG", "JPEG", "TIFF")

_NO_PAGE = Problem(
    "page_not_found",
    en=("Page {page} of {file} cannot be shown.", "Open the citation again, or download the file."),
    pt=("A página {page} de {file} não pode ser exibida.", "Abra a citação de novo, ou baixe o arquivo."),
)


def size_of(source: Source, page: int) -> tuple[float, float, int]:
    """A page's width and height, and how many pages there are."""
    with _showing(source, page):
        if source.is_pdf:
            return extract.size_of(source.data, page)
        scan = _scan(source, page)
        return scan.width, scan.height, getattr(scan, "n_frames", 1)


def png_of(source: Source, page: int) -> bytes:
    with _showing(source, page):
        picture = extract.picture_of(source.data, page, pixels=_PIXELS) if source.is_pdf else _scan(source, page)
        picture = picture.convert("RGB")
        picture.thumbnail((_PIXELS, _PIXELS))
        picture.save(png := BytesIO(), "PNG", compress_level=1)
        return png.getvalue()


def _scan(source: Source, page: int) -> Image.Image:
    scan = Image.open(BytesIO(source.data), formats=_SCANS)
    scan.seek(page - 1)
    return scan


@contextmanager
def _showing(source: Source, page: int) -> Iterator[None]:
    try:
        yield
    except (PdfiumError, OSError, EOFError, ValueError, Image.DecompressionBombError) as error:
        raise _NO_PAGE(file=source.name, page=page) from error
