"""A list's count as Word and HTML show it."""

_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"),
    (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip


def count_as(count: int, style: str) -> str:
    """`style` is the way that the list writes one: 1, 01, 1º, a, A, i or I."""
    if style in ("a", "A") and 0 < count < 200:
        return chr(ord(style) + (count - 1) % 26) * ((count - 1) // 26 + 1)
    if style in ("i", "I") and 0 < count < 4000:
        numeral = ""
        for value, letters in _ROMAN:
            times, count = divmod(count, value)
            numeral += letters * times
        return numeral if style == "I" else numeral.lower()
    return f"{count:02}" if style == "01" else f"{count}º" if style == "1º" else str(count)
