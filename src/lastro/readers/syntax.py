"""A mistake in JSON, YAML or XML, told by its line and, where that shows it, by what a person did there."""

import re

from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Reason, Wording

INVALID = Problem(
    "file_syntax",
    en=("{file}, line {line}: this is not valid {format}: {cause}.", "Mend it there, or export the file again."),
    pt=("{file}, linha {line}: isto não é {format} válido: {cause}.", "Corrija nesse ponto, ou exporte de novo."),
)

_FENCE = Wording(
    "syntax.fence",
    en="it has the ``` of a pasted block; remove those lines",
    pt="há o ``` de um bloco colado; remova essas linhas",
)
_HARD_SPACE = Wording(
    "syntax.hard_space",
    en="it has a no-break space, as pasted text does; type the spaces again",
    pt="há um espaço não separável, típico de texto colado; digite os espaços de novo",
)
_CURLY = Wording(
    "syntax.curly", en='it has curly quotes; use straight ones (")', pt='há aspas curvas; use as retas (")'
)
_TAB = Wording("syntax.tab", en="it is indented with a tab; use spaces", pt="o recuo tem tabulação; use espaços")
_COLON = Wording("syntax.colon", en="a value with a colon needs quotes", pt="um valor com dois-pontos pede aspas")
_COMMENT = Wording("syntax.comment", en="it cannot have comments", pt="não pode haver comentários")
_COMMA = Wording(
    "syntax.comma", en="a comma follows the last item; remove it", pt="há uma vírgula após o último item; remova-a"
)
_BACKSLASH = Wording(
    "syntax.backslash",
    en="in double quotes a path takes / or \\\\, not \\",
    pt="entre aspas duplas, um caminho leva / ou \\\\, e não \\",
)
_SLIPS = (
    (("JSON", "YAML"), r"^```", _FENCE),
    (("JSON", "YAML"), r'"(?:[A-Za-z]:|\.\.?)\\[^\\]', _BACKSLASH),
    (("JSON",), r"(?:^|[:,\"]) ?\xa0", _HARD_SPACE),
    (("JSON",), r"(?:^|[:,{\[]) ?[“”]", _CURLY),
    (("JSON",), r"^(?://|/\*|#)", _COMMENT),
    (("YAML",), r"^\t", _TAB),
    (("YAML",), r"^(?:- )?\w+: [^\"'{\[]*: ", _COLON),
)


def invalid(file: str, format: str, text: str, offset: int, cause: Reason | str, *, first_line: int = 1) -> LastroError:
    """The error for what a parser found at an offset. Its own words give way to a slip that can be seen there."""
    before = re.split(r"\r\n?|\n", text[:offset])
    if isinstance(cause, str):
        line = before[-1][-500:] + re.split(r"[\r\n]", text[offset : offset + 500])[0]
        line = line.lstrip(" " if format == "YAML" else " \t")
        slips = (slip() for formats, sign, slip in _SLIPS if format in formats and re.search(sign, line))
        is_last = format == "JSON" and re.match(r",\s*[]}]", text[text.rfind(",", 0, offset + 1) :])
        cause = _COMMA() if is_last and "xpecting ','" not in cause else next(slips, cause)
    return INVALID(file=file, line=first_line + len(before) - 1, format=format, cause=cause)
