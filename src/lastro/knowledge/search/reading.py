"""Which passages a model should read, and in what form."""

import re

from lastro.knowledge.documents.editions import Edition
from lastro.knowledge.index.terms import tokens, words
from lastro.knowledge.search.view import Origin
from lastro.readers import Passage

_FEWEST_WORDS, _FEWEST_IN_A_ROW = 3, 8
_NUMBERING = re.compile(r"^\d{1,2}(?:\.\d{1,2})+\.?\s+(?:- )?|^\d{1,2}\.\s+")


def gains_from_a_vector(passage: Passage) -> bool:
    """Prose does. Codes, figures and the short rows of a table are found better by their exact words."""
    text = " ".join(value for _, value in passage.cells) if passage.cells else passage.plain
    count = sum(len(word.text) > 1 and word.text.isalpha() for word in words(tokens(text)))
    return count >= (_FEWEST_IN_A_ROW if passage.cells else _FEWEST_WORDS)


def for_a_model(origin: Origin, passage: Passage) -> str:
    """The passage under its document's title and its headings, without the numbering, which means nothing to a model.

    The title is as a reader with no role sees it, since one vector may serve readers who are cleared and who are not.
    """
    title = Edition(*origin, frozenset()).title
    above = (_calm(_NUMBERING.sub("", heading)) for heading in dict.fromkeys((title, *passage.headings)) if heading)
    return "\n".join((*above, _NUMBERING.sub("", passage.plain)))


def _calm(heading: str) -> str:
    """Tokenizers break words in capitals into letters, and lose their meaning."""
    return heading.capitalize() if sum(map(str.isupper, heading)) > sum(map(str.islower, heading)) else heading
