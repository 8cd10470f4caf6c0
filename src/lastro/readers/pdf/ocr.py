"""Scanned pages through Tesseract, if it is installed."""

import os
import shutil
import subprocess
from itertools import groupby
from pathlib import Path

from lastro.core.errors import Problem
from lastro.readers.pdf.page import Page, Rect, Word, lines_from

_SECONDS = 300
_PAGE, _LINE, _WORD = "1", "4", "5"  # levels in Tesseract's table

MISSING = Problem(
    "ocr_missing",
    en=(
        "{file} is scanned, and reading it needs Tesseract with Portuguese.",
        "Install Tesseract and its `por` language, and put it on the PATH.",
    ),
    pt=(
        "{file} é digitalizado, e para lê-lo é preciso o Tesseract com português.",
        "Instale o Tesseract e o idioma `por`, e coloque-o no PATH.",
    ),
)
FAILED = Problem(
    "ocr_failed",
    en=("Tesseract could not read {file}.", "Check that the file opens, or scan it again."),
    pt=("O Tesseract não conseguiu ler {file}.", "Confira se o arquivo abre, ou digitalize-o de novo."),
)


def find_program() -> str | None:
    windows = Path(os.environ.get("PROGRAMFILES", "")) / "Tesseract-OCR"  # its installer does not touch the PATH
    return shutil.which("tesseract") or (shutil.which("tesseract", path=windows) if windows.is_absolute() else None)


def has_portuguese(program: str) -> bool:
    try:
        return b"por" in subprocess.run([program, "--list-langs"], capture_output=True, timeout=30).stdout.split()
    except (OSError, subprocess.TimeoutExpired):
        return False


def recognise(file: str, image: bytes, *, first_page: int = 1) -> list[Page]:
    """The pages of an image, of which a TIFF may have several."""
    if not (program := find_program()):
        raise MISSING(file=file)
    try:
        done = subprocess.run(
            [program, "stdin", "stdout", "-l", "por", "-c", "tessedit_create_tsv=1"],
            input=image,
            capture_output=True,
            timeout=_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads slow it down on a busy machine
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise FAILED(file=file) from error
    if done.returncode:
        raise (MISSING if b"por.traineddata" in done.stderr else FAILED)(file=file)
    rows = [row.split("\t") for row in done.stdout.decode(errors="replace").splitlines()[1:]]
    pages = groupby((row for row in rows if len(row) == 12), key=lambda row: row[1])
    return [_page(number, list(rows)) for number, (_, rows) in enumerate(pages, first_page)]


def _page(number: int, rows: list[list[str]]) -> Page:
    runs: list[list[Word]] = []
    sheet = line = Rect(0, 0, 1, 1)
    for level, *_, left, top, width, height, _confidence, text in rows:
        rect = Rect(int(left), int(top), int(left) + int(width), int(top) + int(height))
        if level == _PAGE:
            sheet = rect
        elif level == _LINE:
            line = rect
            runs.append([])
        elif level == _WORD and text.strip():
            runs[-1].append(Word(text.strip(), rect._replace(top=line.top, bottom=line.bottom)))
    return Page(number, sheet.right, sheet.bottom, lines_from(runs), ocr=True)
