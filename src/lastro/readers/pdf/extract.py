"""Pages out of PDFium: their words, their rules, and an image of those that have no text."""

import ctypes
import re
import threading
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lastro.core.errors import Problem
from lastro.readers.encoding import from_symbol_font
from lastro.readers.limits import MAX_PAGE_OBJECTS, MAX_PAGES, OBJECTS, TOO_COMPLEX
from lastro.readers.pdf.page import Page, Rect, Word, lines_from
from lastro.readers.pdf.streams import check_streams
from lastro.readers.refusals import DAMAGED, ENCRYPTED

_LOCK = threading.Lock()  # PDFium may not be entered from two threads, even for different files
_WORD_OR_BREAK = re.compile(r"[^\s\x00\x02\ufffe]+[\x02\ufffe]?|\n")
_UNMAPPED = re.compile("[\x01\x03-\x08\x0e-\x1f\ue000-\uefff\ufffd]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_TIDY = _LIGATURES | {0x02: "-", 0xFFFE: "-", 0xAD: "-"}
_BOLD = re.compile(rb"(?i)bold|black|heavy|cmbx")
_THIN = 3.0
_OCR_DPI, _OCR_MAX_PIXELS = 300, 5000

TOO_MANY_PAGES = Problem(
    "pdf_too_long",
    en=("{file} has more than {limit:number} pages.", "Split it into smaller files."),
    pt=("{file} tem mais de {limit:number} páginas.", "Divida-o em arquivos menores."),
)

_Placer = Callable[[float, float, float, float], Rect]


def pages_of(file: str, data: bytes) -> Iterator[tuple[Page, bytes | None]]:
    """Each page, and its image where that has to be recognised."""
    check_streams(file, data)
    try:
        with _LOCK:
            document = pdfium.PdfDocument(data)
            count = len(document)
        try:
            if count > MAX_PAGES:
                raise TOO_MANY_PAGES(file=file, limit=MAX_PAGES)
            for index in range(count):
                with _LOCK, closing(document[index]) as page:
                    if raw.FPDFPage_CountObjects(page.raw) > MAX_PAGE_OBJECTS:
                        raise TOO_COMPLEX(file=file, limit=MAX_PAGE_OBJECTS, what=OBJECTS())
                    result = _read(page, index + 1)
                yield result
        finally:
            with _LOCK:
                document.close()
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (ENCRYPTED if locked else DAMAGED)(file=file) from error


def size_of(data: bytes, number: int) -> tuple[float, float, int]:
    """The width and height of a page as it is shown, and how many pages there are."""
    with _LOCK, closing(pdfium.PdfDocument(data)) as document:
        width, height = document.get_page_size(number - 1)
        return width, height, len(document)


def picture_of(data: bytes, number: int, *, pixels: int) -> Any:
    """A page as a Pillow image, with so many pixels on its longer side."""
    with (
        _LOCK,
        closing(pdfium.PdfDocument(data)) as document,
        closing(document[number - 1]) as page,
        closing(page.render(scale=pixels / max(page.get_size()))) as bitmap,
    ):
        return bitmap.to_pil().copy()


def _read(page: Any, number: int) -> tuple[Page, bytes | None]:
    width, height = page.get_size()
    place = _placer(page)
    with closing(page.get_textpage()) as textpage:
        text = _text(textpage)
        lines = lines_from(_runs(textpage.raw, text, place))
    rules: list[Rect] = []
    pictured, drawn, texts, invisible = 0.0, 0, 0, 0
    for handle, matrix in _objects(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix()):
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            texts += 1
            invisible += raw.FPDFTextObj_GetTextRenderMode(handle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            rect = place(*matrix.on_rect(*_bounds(handle)))
            pictured += (rect.right - rect.left) * rect.height / (width * height)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            drawn += 1
            rules += _rules(handle, matrix, place)
    letters = sum(len(line.text) for line in lines)
    recognised_before = invisible > texts / 2
    # A scan may carry a typed stamp or signature line, and some printers draw letters as shapes.
    is_scan = (pictured > 0.6 and letters < 400) or (letters < 20 and (pictured > 0.05 or drawn > 100))
    needs_ocr = (is_scan and not recognised_before) or len(_UNMAPPED.findall(text)) > 0.2 * len(text)
    return Page(number, width, height, lines, rules, ocr=recognised_before), _image(page) if needs_ocr else None


def _placer(page: Any) -> _Placer:
    """From PDF's coordinates, which start at the bottom left of the unrotated sheet, to those of the page as shown."""
    left, bottom, right, top = page.get_bbox()
    placers: dict[int, _Placer] = {
        0: lambda x0, y0, x1, y1: Rect(x0 - left, top - y1, x1 - left, top - y0),
        90: lambda x0, y0, x1, y1: Rect(y0 - bottom, x0 - left, y1 - bottom, x1 - left),
        180: lambda x0, y0, x1, y1: Rect(right - x1, y0 - bottom, right - x0, y1 - bottom),
        270: lambda x0, y0, x1, y1: Rect(top - y1, right - x1, top - y0, right - x0),
    }
    return placers[page.get_rotation()]


def _text(textpage: Any) -> str:
    """One character for each of PDFium's, so that an index into one is an index into the other."""
    count = textpage.count_chars()
    text: str = textpage.get_text_range()
    if len(text) == count:
        return text
    codes = (raw.FPDFText_GetUnicode(textpage.raw, index) for index in range(count))
    return "".join("\ufffd" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else chr(code) for code in codes)


def _runs(textpage: Any, text: str, place: _Placer) -> list[list[Word]]:
    first, last, font = raw.FS_RECTF(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    runs: list[list[Word]] = [[]]
    for found in _WORD_OR_BREAK.finditer(text):
        word = found[0]
        if word != "\n":
            raw.FPDFText_GetLooseCharBox(textpage, found.start(), first)
            raw.FPDFText_GetLooseCharBox(textpage, found.end() - 1, last)
            raw.FPDFText_GetFontInfo(textpage, found.start(), font, len(font), None)
            rect = place(
                min(first.left, last.left),
                min(first.bottom, last.bottom),
                max(first.right, last.right),
                max(first.top, last.top),
            )
            runs[-1].append(
                Word(
                    unicodedata.normalize("NFC", from_symbol_font(word.translate(_TIDY))),
                    rect,
                    bool(_BOLD.search(font.value)),
                )
            )
        if word[-1] in "\n\x02\ufffe":  # the last two are PDFium's marks for a hyphen that ends a line
            runs.append([])
    return runs


def _objects(parent: Any, count: Any, get: Any, matrix: Any) -> Iterator[tuple[Any, Any]]:
    for index in range(count(parent)):
        handle = get(parent, index)
        if raw.FPDFPageObj_GetType(handle) == raw.FPDF_PAGEOBJ_FORM:
            inner = _matrix(handle).multiply(matrix)
            yield from _objects(handle, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner)
        else:
            yield handle, matrix


def _rules(path: Any, matrix: Any, place: _Placer) -> list[Rect]:
    """A thin shape, as Word draws borders, or the straight sides of an outline."""
    whole = place(*matrix.on_rect(*_bounds(path)))
    if min(whole.height, whole.right - whole.left) <= _THIN:
        return [whole]
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    if not raw.FPDFPath_GetDrawMode(path, fill, stroke) or not stroke.value:
        return []
    matrix = _matrix(path).multiply(matrix)
    x, y = ctypes.c_float(), ctypes.c_float()
    points = []
    for index in range(min(raw.FPDFPath_CountSegments(path), 2000)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((*matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment)))
    return [
        place(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
        for (x0, y0, _), (x1, y1, kind) in pairwise(points)
        if kind == raw.FPDF_SEGMENT_LINETO and min(abs(x1 - x0), abs(y1 - y0)) < 1
    ]


def _matrix(handle: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(handle: Any) -> list[float]:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *sides)
    return [side.value for side in sides]


def _image(page: Any) -> bytes:
    """The page as a PGM, which Tesseract reads and which needs no imaging library to write."""
    scale = min(_OCR_DPI / 72, _OCR_MAX_PIXELS / max(page.get_size()))
    bitmap = page.render(scale=scale, grayscale=True, force_bitmap_format=raw.FPDFBitmap_Gray)
    pixels = bytes(bitmap.buffer)
    rows = (pixels[start : start + bitmap.width] for start in range(0, len(pixels), bitmap.stride))
    return b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + b"".join(rows)
