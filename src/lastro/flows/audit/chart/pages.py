"""What a document says of pages that it does not have."""

import re
from collections.abc import Iterator, Sequence

from lastro import Reason, Wording
from lastro.formats import fold
from lastro.readers import Passage

_NUMBERED = re.compile(r"\b(?:pagina|pag|folha|fl)[.:]? ?(\d{1,3}) ?(?:de|/) ?(\d{1,3})\b(?!/)")
_CONTINUES = re.compile(r"\b(?:continua|segue|vide|ver) (?:n[oa] |em )?(?:verso|(?:proxima|outra) (?:folha|pagina))\b")

MISSING_PAGES = Wording(
    "audit.chart_missing_pages",
    en='It says "{words}", and lacks pages. Ask for the whole document.',
    pt='Ele diz "{words}", e faltam páginas. Peça o documento inteiro.',
)


def missing_pages(lines: Sequence[Passage]) -> Iterator[Reason]:
    folded = [(line, fold(line.text)) for line in lines]
    numbered = [found for _, text in folded if (found := _NUMBERED.search(text))]
    last = max((line.page or 1 for line in lines), default=1)
    held = max(last, len({found[1] for found in numbered}))
    beyond = [found[0] for found in numbered if int(found[2]) > held]
    beyond += [found[0] for line, text in folded if (line.page or 1) == last and (found := _CONTINUES.search(text))]
    yield from (MISSING_PAGES(words=words) for words in beyond[:1])
