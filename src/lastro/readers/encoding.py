"""Bytes to text, trusting the bytes over what the file says of itself."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"""<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_UNDECODED = re.compile("[\udc80-\udcff]")
# Windows-1252 leaves five bytes undefined, which Windows itself reads as Latin-1.
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_PORTUGUESE = re.compile("[áàâãéêíóôõúçÁÀÂÃÉÊÍÓÔÕÚÇ]")
_IN_A_WORD = re.compile("(?<=[A-Za-z])[áâãéêíóôõúç](?=[a-zãõ])|(?<=[A-Z])[ÁÂÃÉÊÍÓÔÕÚÇ](?=[A-ZÃÕ])")
# Word keeps the signs of its Symbol font at private code points, where a limit would lose its "less than".
_SYMBOLS = {
    0xF000 + code: sign for code, sign in zip(b" +-<=>abm\xa3\xb0\xb1\xb3\xb4\xb7\xb9", " +-<=>αβµ≤°±≥×•≠", strict=True)
}


def decode(data: bytes) -> str:
    """By byte-order mark, else UTF-16 or UTF-8 where the bytes are that, else as declared, else Windows-1252."""
    if wide := _wide_encoding(data):
        return data.decode(wide, "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    mixed = data.decode(errors="surrogateescape")
    if _PORTUGUESE.search(mixed):  # UTF-8 with lines pasted in from an older program
        return _UNDECODED.sub(lambda byte: _WINDOWS[ord(byte[0]) - 0xDC00], mixed)
    return _as_declared(data) or _as_single_bytes(data)


def from_symbol_font(text: str) -> str:
    return text.translate(_SYMBOLS)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:400:2], data[1:400:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > 0.7 * len(high) and low.count(0) < 0.1 * len(low):
            return encoding
    return None


def _as_declared(data: bytes) -> str | None:
    if not (declared := _DECLARED.search(data, 0, 2048)):
        return None
    try:
        name = codecs.lookup(declared[1].decode()).name
        # What is declared as Latin-1 is nearly always Windows-1252, and the bytes have ruled out Unicode.
        return None if name.startswith("utf") or name == "iso8859-1" else data.decode(name)
    except (LookupError, UnicodeError):
        return None


def _as_single_bytes(data: bytes) -> str:
    """Windows-1252, unless the accents only make sense in Excel's "CSV (MS-DOS)" or "CSV (Macintosh)"."""
    sample = data[: 1 << 16]
    best = max("cp1252", "cp850", "mac-roman", key=lambda name: len(_IN_A_WORD.findall(sample.decode(name, "replace"))))
    return codecs.charmap_decode(data, "strict", _WINDOWS)[0] if best == "cp1252" else data.decode(best)
