"""The extent of an XLSB sheet, in which one cell in a far corner makes calamine reserve the whole rectangle."""

_ROW, _VALUES = 0, range(2, 12)
"""Record types. Each starts with its row or its column."""


def extent_of(part: bytes) -> tuple[int, int]:
    """The height and width up to the last cell with a value."""
    at = row = height = width = 0
    while at < len(part):
        kind, at = _number(part, at, 2)
        size, at = _number(part, at, 4)
        if kind == _ROW:
            row = int.from_bytes(part[at : at + 4], "little")
        elif kind in _VALUES:
            height, width = max(height, row + 1), max(width, int.from_bytes(part[at : at + 4], "little") + 1)
        at += size
    return height, width


def _number(part: bytes, at: int, most: int) -> tuple[int, int]:
    """Seven bits a byte, for as long as the eighth is set. Also gives where it ends."""
    number = 0
    for place, byte in enumerate(part[at : at + most]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return number, at + place + 1
    return number, at + most
