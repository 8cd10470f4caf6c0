"""A document's lines as paragraphs: wrapped lines joined, and each table row said in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lastro import Citation
from lastro.flows.audit.chart.tokens import DATE, tokens_of
from lastro.flows.audit.chart.vocabulary import SHEETS
from lastro.formats import fold
from lastro.readers import Passage, Source

_WRAPS_FROM = 60
_NOT_UNDERSTOOD = "?"

_STARTS_ENTRY = re.compile(rf"[-*•#|>]|\d\d?[.)] |\d\d?[:h]|{DATE}|[a-z ]{{2,20}}:")
_NUMBERED = re.compile(r"\d\d?[.)] +[A-ZÀ-Ú]")
_DATED_TITLE = re.compile(rf"(?:{SHEETS})\b.*?(?:{DATE})")
_BREAKS_OFF = re.compile(r"(?:,|\b(?:nao|foi|foram|sera|ser|de|d[ao]|a|as|o|e|em|se|que|com|sem|para|por|recusou))$")
_LEFT_BLANK = re.compile(r"(?:__|\.\.\.|[-–—:|])\s*$|__")
_FILLED_IN = ("count", "done")
_ONLY_MARKS = {"time", "tick", "blank", "status", "joint"}
_SENTENCE_END = re.compile(r"(?<=[.!])(?<!\.\.)(?<!\b[A-Z]\.)(?<!^\d\.)(?<!^\d\d\.)\s+(?=[A-ZÀ-Ú\d])")
_ABBREVIATED = re.compile(r"(?i)\b(t[eé]c|enf|aux|dra?|ass|resp|qtde?|amp|comp|cf|conf|c[oó]d|obs|susp|adm)\.$")

QUANTITY = r"qtde?|qt|quant|quantidade"
_COLUMNS = {
    "count": rf"(?:{QUANTITY})(?: (?:utilizada|administrada|usada))?",
    "done": r"administrad[oa]|checad[oa]|checagem|realizad[oa]|utilizad[oa]|feito|check",
    "times": r"horas?|horarios?(?: e checagem| checagem)?|aprazamento(?: e checagem| checagem)?",
    "guide": r"(?:n[o ]*)?guia",
    "patient": r"paciente",
    "signer": r"assinatura|ass|rubrica|visto|responsavel|profissional|executante|coren|lote|n|no|seq|leito",
    "plain": r"data(?: e)?(?: hora)?|dia|item|codigo|cod|descricao|medicamentos?|medicacao|droga|farmaco"
    r"|materia(?:l|is)|produto|procedimento|exame|prescricao|dose|dosagem|via|freq|frequencia|posologia|intervalo"
    r"|situacao|status|obs|observac\w+|anotac\w+|evolucao|registro|apresentacao|unidade|un",
}


@dataclass(slots=True)
class Paragraph:
    text: str
    lines: list[Passage]
    row: bool = False
    fields: list[str] = field(default_factory=list)
    """What a row says of whose it is."""
    unfilled: bool = False
    """It has a place for a quantity or a mark, so it tells of no use without one."""

    def sentences(self) -> list[str]:
        sentences: list[str] = []
        for piece in [self.text] if self.row else _SENTENCE_END.split(self.text):
            if sentences and _ABBREVIATED.search(sentences[-1]):
                sentences[-1] += f" {piece}"
            else:
                sentences.append(piece)
        return sentences

    def cite(self, sentence: str, source: Source) -> tuple[Citation, ...]:
        """Its part of each line, and nothing else of the note."""
        start = -1 if self.row else self.text.find(sentence)
        citations, offset = [], 0
        for line in self.lines:
            whole = source.cite(line)
            part = (
                line.text if start < 0 else line.text[max(start - offset, 0) : max(start + len(sentence) - offset, 0)]
            )
            if part.strip():
                citations.append(narrow if (narrow := whole.quoting(part.strip())).is_quoted_in(line.text) else whole)
            offset += len(line.text) + 1
        return tuple(citations)


def paragraphs_of(lines: Sequence[Passage]) -> Iterator[Paragraph]:
    header: list[str] = []
    current: Paragraph | None = None
    for line in lines:
        cells = [cell.strip() for cell in re.split(r"[|;\t]", line.text.strip("|"))]
        if not re.search(r"[^\s|:=_*-]", line.text):
            continue
        if any(name for name, _ in line.cells):
            following = _row(line, line.cells)
        elif len(cells) > 1 and (sum(bool(_column(cell)) for cell in cells) > max(1, len(cells) / 2)):
            header = cells
            continue
        elif len(cells) == len(header):
            following = _row(line, list(zip(header, cells, strict=True)))
        elif current and not current.row and _goes_on(current.lines[-1], line):
            current.text += f" {line.text}"
            current.lines.append(line)
            continue
        else:
            unfilled = bool(_LEFT_BLANK.search(line.text)) or any(_column(each) in _FILLED_IN for each in header)
            header, following = [], Paragraph(line.text, [line], unfilled=unfilled)
        if current:
            yield current
        current = following
    if current:
        yield current


def names_columns(text: str) -> bool:
    """Whether a line is the header of a table that has no rules."""
    words = re.findall(r"[a-z]+", text)
    return len(words) > 1 and all(map(_column, words))


def _goes_on(before: Passage, line: Passage) -> bool:
    """Joining two lines that are apart costs a doubt. Parting a sentence could lose its "não"."""
    above, below = fold(before.text), fold(line.text)
    rest = re.sub(r"^[-* ]*(horarios?|aprazamento|checagem|situacao|status)\b", "", below)
    kinds = {each.kind for each in tokens_of(rest) if not (each.kind == "word" and len(each.text) <= 3)}
    if (
        kinds - {"joint"}
        and kinds <= _ONLY_MARKS
        and not above.endswith(".")
        and re.search(r"\d ?(m?g|ml|ui)\b", above)
    ):
        return True  # the times and checks of the order above
    if above.endswith((".", "!", ":")) or above.startswith("#"):
        return False
    if _NUMBERED.match(line.text) or (line.text[0].isupper() and _DATED_TITLE.match(below)):
        return False  # joined, its number would be a count, and its date would be lost
    if _BREAKS_OFF.search(above) or line.text[0].islower():
        return True
    closed = {each.kind for each in tokens_of(above)[-2:]} & {"tick", "blank"}
    prose = len(re.findall(r"[a-z]{2,}", above)) >= 9
    return len(above) >= _WRAPS_FROM and prose and not closed and not _STARTS_ENTRY.match(below)


def _column(header: str) -> str | None:
    name = " ".join(re.findall(r"[a-z0-9]+", fold(header)))
    if re.fullmatch(r"\d\d?(?:h| 00|h00)?", name):
        return "hour"
    return next((kind for kind, pattern in _COLUMNS.items() if re.fullmatch(pattern, name)), None)


def _row(line: Passage, cells: Sequence[tuple[str, str]]) -> Paragraph:
    said = " | ".join(filter(None, (_said(header, value) for header, value in cells if value)))
    whose = [f"{header}: {value}" for header, value in cells if _column(header) in ("guide", "patient")]
    # An empty cell may not come with the row. Only a table of procedures or exams needs no quantity.
    unfilled = not any(re.match("procedimento|exame", fold(header)) for header, _ in cells)
    return Paragraph(said, [line], row=True, fields=whose, unfilled=unfilled)


def _said(header: str, value: str) -> str:
    folded = fold(value)
    match _column(header):
        case "count":
            return f"qtd {value} {'' if re.fullmatch(QUANTITY, fold(header).strip('.*')) else 'utilizado'}"
        case "done":
            return {"sim": "feito", "s": "feito", "x": "✓", "nao": "não feito"}.get(folded, value)
        case "times":
            return re.sub(r"(?<![\w:/])([01]\d|2[0-4])(?![\w:/])", r"\1h", value)
        case "hour":
            return f"{re.findall(r'[0-9]+', header)[0]}h {value}"
        case "guide" | "patient":
            return ""
        case "signer":
            return value if any(each.kind == "status" or each.text == "nao" for each in tokens_of(value)) else ""
        case "plain":
            return "" if fold(header) == "item" and re.fullmatch(r"\d{1,3}", value) else value
    return f"{value} {_NOT_UNDERSTOOD}"
