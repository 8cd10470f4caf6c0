"""A zip in memory, be it a month of bills, a workbook or a Word document. Nothing of it is written to disk."""

import io
import unicodedata
import zipfile
import zlib

from lastro.core.errors import LastroError, Problem
from lastro.readers.limits import MAX_ZIP_FILES, MAX_ZIP_MB, MAX_ZIP_MEMBER_MB
from lastro.readers.refusals import DAMAGED, ENCRYPTED

_ENTRY = b"PK\x01\x02"
_HAS_PASSWORD, _NAME_IN_UTF8 = 0x1, 0x800
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others cannot be unpacked a bounded piece at a time
_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError, OverflowError)

EXPANDS_TOO_FAR = Problem(
    "file_expands_too_far",
    en=(
        "{file} unpacks to more than {files:number} files or {size:number} MB, or has a part above {one} MB.",
        "Split it, or copy only the part in use into a new file.",
    ),
    pt=(
        "{file} descompactado passa de {files:number} arquivos ou {size:number} MB, ou de {one} MB em uma só parte.",
        "Divida-o, ou copie só a parte usada para um arquivo novo.",
    ),
)
NAMED_TWICE = Problem(
    "zip_named_twice",
    en=("{file} has two files named {name}.", "Unpack it, and keep the right one."),
    pt=("{file} tem dois arquivos chamados {name}.", "Descompacte-o, e fique com o certo."),
)
ODD_PACKING = Problem(
    "zip_packing",
    en=("{file} is packed in a way that is not read here.", "Unpack the zip, and give its files."),
    pt=("{file} foi compactado de um modo que não é lido aqui.", "Descompacte o zip, e informe os arquivos."),
)


class Archive:
    """The files of a zip. One that is damaged or too large raises `InputError`."""

    def __init__(self, file: str, data: bytes) -> None:
        self._file = file
        if data.count(_ENTRY) > 20 * MAX_ZIP_FILES:  # before listing them, with room for those of zips within
            raise expands_too_far(file=file)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ERRORS as error:
            raise DAMAGED(file=file) from error
        members = [each for each in self._zip.infolist() if not each.filename.endswith(("/", "\\"))]
        sizes = [each.file_size for each in members] or [0]
        if len(sizes) > MAX_ZIP_FILES or sum(sizes) > MAX_ZIP_MB << 20 or max(sizes) > MAX_ZIP_MEMBER_MB << 20:
            raise expands_too_far(file=file)
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in members:
            if (name := _name_of(member)) and self._members.setdefault(name, member) is not member:
                raise NAMED_TWICE(file=file, name=name)

    @property
    def names(self) -> list[str]:
        """Relative paths, with `/` between their parts and no `..`."""
        return list(self._members)

    def read(self, name: str) -> bytes:
        """Never more than the zip declares: a file that understates its size fails its checksum."""
        if not (member := self._members.get(name)):
            raise DAMAGED(file=self._file)
        if member.flag_bits & _HAS_PASSWORD:
            raise ENCRYPTED(file=self._file)
        if member.compress_type not in _PACKINGS:
            raise ODD_PACKING(file=self._file)
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except _ERRORS as error:
            raise DAMAGED(file=self._file) from error


def expands_too_far(*, file: str) -> LastroError:
    return EXPANDS_TOO_FAR(file=file, files=MAX_ZIP_FILES, size=MAX_ZIP_MB, one=MAX_ZIP_MEMBER_MB)


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _NAME_IN_UTF8:
        # Without saying so, macOS writes UTF-8, and Windows the DOS code page, which in Brazil is 850.
        try:
            name = name.encode("cp437").decode()
        except UnicodeDecodeError:
            name = name.encode("cp437").decode("cp850")
        except UnicodeEncodeError:  # Python 3.12 has found the real name in an extra field
            pass
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))
