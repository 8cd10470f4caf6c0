"""The prices that a contract prints: in a ruled table, in lines, or in a sentence."""

import re
from collections.abc import Iterator

from lastro.flows.audit.terms.proposal.sentences import AMOUNT, CODE, Sentence, codes_in
from lastro.flows.audit.terms.syntax import Entry
from lastro.formats import dates_in, fold
from lastro.readers import Passage

_CODE_HEADER = re.compile(r"^cod|tuss")
_PRICE_HEADER = re.compile(r"valor|preco|r\$|^vl")
_NOT_IN_REAIS = re.compile(r"\b(?:ch|uco|us|chs)\b")
_FORMER = re.compile("anterior|antigo")
_ROW_START = re.compile(rf"(?:(?<![\w.,])(00|18|19|20|22|90|98)[\s|]+)?{CODE.pattern}")
_ROW_REST = re.compile(rf"[\s|–-]+([^\W\d].*?)[\s|.:–-]*(?:R[$S] ?)?(?<![\d.,])({AMOUNT})[\s|;.]*?(?:\n|$)", re.DOTALL)
_TWO_DECIMALS = re.compile(r"\d,\d\d\b(?! ?(?:%|m[lgm]|g\b|cm))")
_NOT_THE_ITEMS_PRICE = r"copartic|participacao|franquia|exceden|subsequent|primeira hora|caixa|embalagem|reembols"
_CONDITIONAL = (
    r"%|\bate\b|limit|maxim|minim|acima|superior|inferior|acresc|adicional|desconto|multa|\bnao\b|quando|\bcaso"
)


def in_a_row(passage: Passage) -> Entry | None:
    """A row with several prices does not say which is due."""
    cells = [(fold(header), " ".join(value.split())) for header, value in passage.cells]
    codes = [value for header, value in cells if _CODE_HEADER.search(header) and "tabela" not in header]
    prices = [(header, value) for header, value in cells if _PRICE_HEADER.search(header) and not _FORMER.search(header)]
    if len(codes) != 1 or len(prices) != 1 or _NOT_IN_REAIS.search(prices[0][0]):
        return None
    amount = re.fullmatch(rf"(?:R\$ ?)?({AMOUNT})", prices[0][1])
    if not amount or not re.fullmatch(r"[\w.-]*\d[\w.-]*", codes[0]):
        return None
    entry = _price(
        next(iter(codes_in(codes[0])), codes[0]),
        amount[1],
        table=next((value for header, value in cells if "tab" in header and value.isdigit()), ""),
        description=next((value for _, value in cells if re.search(r"[^\W\d]{4}", value)), ""),
    )
    for header, value in cells:
        if re.search(r"%|fator|obs|condic", header) and value.strip("-–"):
            return None
        if days := dates_in(value) if re.search("vig|inicio|fim|valid|partir|termino", header) else []:
            names = ["vigencia_fim"] if re.search("fim|termino|ate|validade", header) else ["vigencia_inicio"]
            names = names if len(days) == 1 else ["vigencia_inicio", "vigencia_fim"]
            entry |= {name: day.isoformat() for name, day in zip(names, days, strict=False)}
    return entry


def in_lines(passage: Passage) -> Iterator[tuple[str, Entry | None]]:
    """Each stretch from a code to the next, with its price if it reads `code description amount`."""
    text = passage.text
    starts = list(_ROW_START.finditer(text))
    opens_a_line = [
        each
        for each in starts
        if re.search(rf"(?:^|\n|{AMOUNT}|[vV]alor\W*(?:R\$\W*)?)\s*$", text[: each.start()][-40:])
    ]
    if not starts or len(opens_a_line) < len(starts):
        return
    in_reais = not _NOT_IN_REAIS.search(fold(" ".join((*passage.headings[-1:], text[: starts[0].start()]))))
    yield text[: starts[0].start()], None
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=True):
        rest = _ROW_REST.match(text[start.end() : end])
        stop = start.end() + rest.end() if rest else end
        if rest and in_reais and not _TWO_DECIMALS.search(rest[1]):
            entry = _price(codes_in(start[2])[0], rest[2], table=start[1] or "", description=" ".join(rest[1].split()))
            yield text[start.start() : stop], entry
            yield text[stop:end], None
        else:
            yield text[start.start() : end], None


def in_a_sentence(sentence: Sentence) -> Iterator[Entry]:
    """One amount, after the only code that comes before it."""
    before = re.sub(r"ate \d+ dias", "", sentence.text.partition("r$")[0])
    codes = [] if sentence.has(_NOT_THE_ITEMS_PRICE) else codes_in(before)
    if len(sentence.amounts) == 1 and len(codes) == 1 and not re.search(_CONDITIONAL, before) and not sentence.percents:
        yield _price(codes[0], sentence.amounts[0])


def _price(code: str, amount: str, *, table: str = "", description: str = "") -> Entry:
    entry = {
        "tipo": "preco",
        "tabela": table,
        "codigo": code,
        "descricao": description,
        "valor": amount.replace(".", ""),
    }
    return {name: value for name, value in entry.items() if value}
